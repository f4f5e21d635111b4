from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from annotation.campaigns.serializers import CampaignSerializer
from annotation.corrections import carrying_on, scores, segments, zawgyi
from annotation.corrections.history import HistoryStep, history_of, newest_first, step_of
from annotation.corrections.inputs import (
    CarryOnSerializer,
    ConfirmationSerializer,
    CorrectionSerializer,
    ScoreSerializer,
    SegmentsChangeSerializer,
    ZawgyiChangeSerializer,
)
from annotation.corrections.texts import correct
from annotation.corrections.typed import typed_change
from annotation.models import Answer, Campaign
from corpora.corrections import About
from corpora.findings.api import ABOUT
from corpora.findings.columns import column_named
from corpora.findings.zawgyi import (
    Conversion,
    conversion_of,
    converted_rows,
    for_review,
    suspect_rows,
)
from corpora.models import Dataset, Segment
from ground.accounts.endpoints import Given, Pager, endpoint, operation, resource
from ground.jobs.api import JobSerializer
from ground.jobs.models import Job


class StepSerializer(serializers.Serializer[Any]):
    segment = serializers.CharField(source="segment.key", allow_null=True)
    about = serializers.CharField()
    what = serializers.CharField()
    system = serializers.IntegerField(allow_null=True)
    name = serializers.CharField()
    before = serializers.CharField()
    after = serializers.CharField()
    note = serializers.CharField()
    made_by = serializers.CharField()
    made_at = serializers.DateTimeField()


class ConversionSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(help_text="Of the segment, reference or translation.")
    segment = serializers.CharField()
    segment_id = serializers.IntegerField()
    original = serializers.CharField()
    unicode = serializers.CharField()
    is_converted = serializers.BooleanField(help_text="If false, `unicode` is a preview.")


@endpoint("GET", "datasets/{dataset_id}/corrections/", "api-corrections")
@operation(responses=StepSerializer(many=True))
def dataset_corrections(dataset: Dataset, page: Pager) -> list[HistoryStep]:
    """Every correction of the dataset’s segments, newest first."""
    return [step_of(row) for row in page(newest_first(dataset.corrections.all()))]


@resource("segments/{segment_id}/corrections/", "api-segment-corrections")
class SegmentCorrections(APIView):
    @operation(responses=StepSerializer(many=True))
    def get(self, segment: Segment) -> list[HistoryStep]:
        """The history of a segment and its imported scores, newest first."""
        return history_of(segment)

    @operation(request=CorrectionSerializer, responses=ConfirmationSerializer)
    def post(self, segment: Segment, given: Given, by: str) -> dict[str, int]:
        """Correct a source, reference, translation, tag or document."""
        about = given["about"]
        name = given["name"] or ("reference" if about == About.REFERENCE else "")
        place = segment.pk, about, given["system"], name
        changes = typed_change(segment, place, given["value"], given["before"], given["note"])
        return {"ratings": correct(segment.dataset, changes, by=by, confirmed=given["ratings"])}


@endpoint("POST", "datasets/{dataset_id}/segments/change/", "api-segments-change")
@operation(request=SegmentsChangeSerializer, responses=ConfirmationSerializer)
def change_segments(dataset: Dataset, given: Given, by: str) -> dict[str, int]:
    """Set segments aside, bring them back or delete them."""
    chosen = segments.chosen_segments(dataset, given["segments"], given["action"])
    ratings = segments.change_segments(
        dataset, chosen, given["action"], by=by, confirmed=given["ratings"], note=given["note"]
    )
    return {"ratings": ratings}


@endpoint(
    "POST", "segments/{segment_id}/answers/{answer_id}/corrections/", "api-answer-corrections"
)
@operation(request=ScoreSerializer, responses=ScoreSerializer)
def correct_score(segment: Segment, answer_id: int, given: Given, by: str) -> object:
    """Correct or remove an imported score. A segment lists the ids of its answers."""
    answer = get_object_or_404(Answer, pk=answer_id, judgement__item__segment=segment)
    removed = {"id": None, "value": None, "not_applicable": False}
    return scores.correct_score(answer, by=by, **given) or removed


@endpoint("POST", "campaigns/{campaign_id}/carry-on/", "api-carry-on")
@operation(request=CarryOnSerializer, responses=CampaignSerializer)
def carry_on(campaign: Campaign, given: Given) -> Campaign:
    """Open a campaign of imported ratings to judges. A large one is `preparing` for a while."""
    carrying_on.carry_on(campaign, **given)
    return campaign


@endpoint("POST", "campaigns/{campaign_id}/tagging-pass/", "api-tagging-pass")
@operation(responses={201: CampaignSerializer})
def start_tagging_pass(campaign: Campaign) -> Campaign:
    """Start a campaign on the same translations that asks only for error tags."""
    return carrying_on.start_tagging_pass(campaign)


@resource("datasets/{dataset_id}/zawgyi/", "api-zawgyi")
class Zawgyi(APIView):
    @operation(
        parameters=[
            OpenApiParameter("about", description=f"{ABOUT} The default is `source`."),
            OpenApiParameter("suspect", bool, description="List those that were not converted."),
        ],
        responses=ConversionSerializer(many=True),
    )
    def get(self, request: Request, dataset: Dataset, page: Pager) -> list[Conversion]:
        """Texts converted from Zawgyi, each beside its original."""
        column = column_named(dataset, request.query_params.get("about", "source"))
        is_suspect = request.query_params.get("suspect") in serializers.BooleanField.TRUE_VALUES
        rows = suspect_rows(column) if is_suspect else converted_rows(column)
        return [conversion_of(column, row) for row in page(for_review(column, rows))]

    @operation(request=ZawgyiChangeSerializer, responses={202: JobSerializer, 204: None})
    def post(self, dataset: Dataset, given: Given, by: str) -> Job | None:
        """Restore the original, or convert."""
        column = column_named(dataset, given["about"])
        action, ratings = given["change"], given["ratings"]
        if row_id := given.get("id"):
            zawgyi.change_one(column, action, row_id, by=by, confirmed=ratings)
            return None
        return zawgyi.start_column_change(column, action, by=by, confirmed=ratings)
