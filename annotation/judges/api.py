from typing import Any

from django.conf import settings
from django.db import transaction
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from annotation.fields import switch, text
from annotation.judges import inviting, links, managing
from annotation.judges.erasing import erase_judge
from annotation.judges.messages import invitation
from annotation.models import Campaign, Judge
from ground.accounts.access import signed_in_user
from ground.accounts.endpoints import Given, Pager, endpoint, operation, resource
from ground.web.api import validated
from ground.web.inputs import Inputs

PRIVATE_TEXTS = ("name", "language", "participant", "exclusion_reason")


class JudgeSerializer(serializers.ModelSerializer[Judge]):
    """A project's viewers get no name, tags, participant id, exclusion reason, token or link."""

    link = serializers.SerializerMethodField()
    message = serializers.SerializerMethodField()

    class Meta:
        model = Judge
        fields = read_only_fields = (
            *("id", "pseudonym", "name", "token", "link", "enrolled_by_open_link", "may_audit"),
            *("is_excluded", "exclusion_reason", "draws_unicode", "consented_at", "last_seen_at"),
            *("language", "message", "tags", "participant", "completed_at"),
        )

    def get_link(self, judge: Judge) -> str | None:
        return links.personal_link(self.context["request"], judge)

    def get_message(self, judge: Judge) -> str | None:
        link = self.get_link(judge)
        return link and invitation(judge, link)

    def to_representation(self, instance: Judge) -> dict[str, Any]:
        shown = super().to_representation(instance)
        if not self.context["request"].can_edit:
            shown.update(dict.fromkeys(PRIVATE_TEXTS, ""), token=None, tags={})
        return shown


class InvitationSerializer(Inputs):
    name = text("Private label", longest=inviting.LONGEST_NAME)
    language = serializers.ChoiceField(
        settings.LANGUAGES,
        label="Language of their message and sheet",
        required=False,
        allow_blank=True,
        style={"blank": "Burmese if the dataset has it"},
    )
    may_audit = switch("May audit references")
    tags = serializers.DictField(
        child=serializers.CharField(),
        required=False,
        help_text="Facts by which results can be sliced, such as their `variety`.",
    )

    def validate_tags(self, tags: dict[str, str]) -> dict[str, str]:
        return inviting.checked_tags(tags)


class JudgeChangeSerializer(InvitationSerializer):
    is_excluded = serializers.BooleanField(required=False)
    exclusion_reason = text("Reason", "For the record. Do not name the judge in it.", longest=500)


class ErasureSerializer(Inputs):
    confirm = serializers.CharField(default="", help_text="Their pseudonym, if they have ratings.")
    keep_ratings = serializers.BooleanField(default=False, help_text="Erase all but their answers.")


class OpenLinkSerializer(Inputs):
    cap = serializers.IntegerField(help_text="How many judges may enrol. 0 ends the link.")
    link = serializers.CharField(read_only=True, allow_null=True)
    enrolled = serializers.IntegerField(read_only=True)


class ReleasedPassagesSerializer(Inputs):
    passages = serializers.IntegerField()


@resource("campaigns/{campaign_id}/judges/", "api-campaign-judges")
class Judges(APIView):
    @operation(responses=JudgeSerializer(many=True))
    def get(self, campaign: Campaign, page: Pager) -> list[Judge]:
        """Their work and quality are in the campaign's `judges` table."""
        return page(campaign.judges.order_by("id"))

    @operation(request=InvitationSerializer, responses={201: JudgeSerializer})
    def post(self, campaign: Campaign, given: Given) -> Judge:
        """Make a personal link."""
        return inviting.invite_judges(campaign, [given.pop("name", "")], **given)[0]


@resource("campaigns/{campaign_id}/judges/{judge_id}/", "api-campaign-judge")
class OneJudge(APIView):
    @operation(responses=JudgeSerializer)
    def get(self, campaign: Campaign, judge: Judge) -> Judge:
        return judge

    @operation(request=JudgeChangeSerializer, responses=JudgeSerializer)
    def patch(self, campaign: Campaign, judge: Judge, given: Given) -> Judge:
        """Label, exclude or restore a judge."""
        exclusion = (
            given.pop("is_excluded", judge.is_excluded),
            given.pop("exclusion_reason", judge.exclusion_reason),
        )
        with transaction.atomic():
            managing.describe_judge(judge, **given)
            if exclusion != (judge.is_excluded, judge.exclusion_reason):
                managing.set_excluded(judge, *exclusion)
        return judge

    @operation(parameters=[ErasureSerializer])
    def delete(self, request: Request, campaign: Campaign, judge: Judge) -> None:
        """Erase a judge for good."""
        asked = validated(ErasureSerializer, request)
        erase_judge(judge, asked["confirm"], keep_ratings=asked["keep_ratings"])


@resource("campaigns/{campaign_id}/judges/{judge_id}/link/", "api-campaign-judge-link")
class PersonalLink(APIView):
    @operation(responses=JudgeSerializer)
    def post(self, campaign: Campaign, judge: Judge) -> Judge:
        """Replace their link with a new one."""
        inviting.renew_link(judge)
        return judge

    @operation()
    def delete(self, campaign: Campaign, judge: Judge) -> None:
        """Revoke their link. Their ratings stay."""
        inviting.revoke_link(judge)


@endpoint(
    "POST", "campaigns/{campaign_id}/judges/{judge_id}/release/", "api-campaign-judge-release"
)
@operation(responses=ReleasedPassagesSerializer)
def release(campaign: Campaign, judge: Judge) -> dict[str, int]:
    """Offer their unfinished passages to others, or all of them if they are excluded."""
    return {"passages": managing.offer_work_to_others(judge)}


@endpoint("POST", "campaigns/{campaign_id}/judges/me/", "api-campaign-rate-alone")
@operation(responses=JudgeSerializer)
def rate_alone(request: Request, campaign: Campaign) -> Judge:
    """The judge as whom you rate your own campaign."""
    return inviting.own_judge(campaign, signed_in_user(request))


@resource("campaigns/{campaign_id}/judges/open-link/", "api-campaign-open-link")
class OpenLink(APIView):
    @operation(responses=OpenLinkSerializer)
    def get(self, request: Request, campaign: Campaign) -> dict[str, Any]:
        enrolled = campaign.judges.filter(enrolled_by_open_link=True).count()
        link = links.open_link(request, campaign)
        return {"cap": campaign.join_cap, "link": link, "enrolled": enrolled}

    @operation(request=OpenLinkSerializer, responses=OpenLinkSerializer)
    def put(self, request: Request, campaign: Campaign, given: Given) -> object:
        inviting.set_open_link(campaign, **given)
        return self.get(request, campaign_id=campaign.id)
