from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.views import APIView

from annotation.models import Campaign
from annotation.translating import references
from annotation.translating.advancing import set_accepted
from annotation.translating.standing import Outcome, Stage, Standing, drafts_of, standings
from ground.accounts.endpoints import Given, Pager, endpoint, operation, resource
from ground.errors import InputError
from ground.web.inputs import Inputs, row_id


class DraftSerializer(Inputs):
    id = serializers.IntegerField(source="draft.id")
    round = serializers.IntegerField(source="draft.number", help_text="0 if it came out of turn.")
    text = serializers.CharField()
    translator = serializers.CharField(source="translator.pseudonym")
    flags = serializers.ListField(source="draft.flags", child=serializers.DictField())
    judge = serializers.CharField(source="rating.judge.pseudonym", allow_null=True)
    score = serializers.FloatField(source="rating.score", allow_null=True)
    comment = serializers.CharField(source="rating.comment", allow_null=True)
    outcome = serializers.ChoiceField(Outcome.choices)


class StandingSerializer(Inputs):
    segment = serializers.CharField(source="segment.key")
    stage = serializers.ChoiceField(Stage.choices)
    drafts = DraftSerializer(source="steps", many=True)


class PromotionSerializer(Inputs):
    system = row_id(write_only=True, help_text="The system whose post-edits become references.")
    segments = serializers.IntegerField(read_only=True)


@endpoint("GET", "campaigns/{campaign_id}/drafts/", "api-drafts")
@operation(responses=StandingSerializer(many=True))
def drafts(campaign: Campaign, page: Pager) -> list[Standing]:
    """Where each segment of a translation campaign stands, with its drafts."""
    return page(list(standings(campaign)))


@resource("campaigns/{campaign_id}/drafts/{draft_id}/acceptance/", "api-draft-acceptance")
class Acceptance(APIView):
    @operation()
    def put(self, campaign: Campaign, draft_id: int, by: str) -> None:
        """Make this draft the reference, whatever the checks and judges said."""
        set_accepted(get_object_or_404(drafts_of(campaign), id=draft_id), by)

    @operation()
    def delete(self, campaign: Campaign, draft_id: int) -> None:
        set_accepted(get_object_or_404(drafts_of(campaign), id=draft_id), "")


@resource("campaigns/{campaign_id}/post-edit-references/", "api-post-edit-references")
class PostEditReferences(APIView):
    @operation(request=PromotionSerializer, responses=PromotionSerializer)
    def post(self, campaign: Campaign, given: Given) -> dict[str, int]:
        """Promote one system's post-edits to references, which will favour it."""
        if (system := campaign.systems.filter(id=given["system"]).first()) is None:
            raise InputError(f"The campaign has no system with the id {given['system']}.")
        return {"segments": references.promote_post_edits(campaign, system)}

    @operation()
    def delete(self, campaign: Campaign) -> None:
        references.withdraw_post_edits(campaign)
