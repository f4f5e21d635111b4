from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.findings.reviewing import remove_review
from corpora.models import Dataset, Review, Segment
from evaluation.browser.comparing import ShownComparison, compare
from evaluation.browser.filtering import matching_ids
from evaluation.browser.forms import FilterForm, FilterSerializer
from evaluation.browser.listing import ShownSegment, load_segments
from evaluation.browser.ratings import ratings_by_system
from evaluation.browser.reviews import NewReviewSerializer, save_review
from ground.accounts.endpoints import Given, Pager, endpoint, operation
from ground.errors import InputError


class SegmentFindingSerializer(serializers.Serializer[Any]):
    check = serializers.CharField(source="name")
    detail = serializers.CharField()
    start = serializers.IntegerField(allow_null=True)
    end = serializers.IntegerField(allow_null=True)


class ReviewSerializer(serializers.ModelSerializer[Review]):
    class Meta:
        model = Review
        fields = ("id", "kind", "name", "note", "made_by", "made_at")


class SegmentReferenceSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="reference.pk")
    name = serializers.CharField(source="reference.label")
    variety = serializers.CharField(source="reference.variety")
    origin = serializers.CharField(source="reference.origin")
    status = serializers.CharField(source="reference.status")
    text = serializers.CharField(source="reference.text")
    original = serializers.CharField(source="reference.original_text")
    findings = SegmentFindingSerializer(many=True)
    reviews = ReviewSerializer(many=True)
    digest = serializers.CharField()


class SegmentMetricSerializer(serializers.Serializer[Any]):
    metric = serializers.CharField()
    value = serializers.FloatField()


class SegmentTranslationSerializer(serializers.Serializer[Any]):
    system = serializers.CharField(source="translation.system.name")
    system_id = serializers.IntegerField(source="translation.system_id")
    text = serializers.CharField(source="translation.text")
    original = serializers.CharField(source="translation.original_text")
    findings = SegmentFindingSerializer(many=True)
    reviews = ReviewSerializer(many=True)
    digest = serializers.CharField()
    scores = SegmentMetricSerializer(many=True)


class SegmentSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="segment.pk")
    segment = serializers.CharField(source="segment.key")
    document = serializers.CharField(source="segment.document.key", allow_null=True)
    source = serializers.CharField(source="segment.source")  # type: ignore[assignment]
    original = serializers.CharField(source="segment.original_source")
    tags = serializers.DictField(source="segment.tags", child=serializers.CharField())
    is_set_aside = serializers.BooleanField(source="segment.is_set_aside")
    findings = SegmentFindingSerializer(source="source.findings", many=True)
    reviews = ReviewSerializer(source="source.reviews", many=True)
    references = SegmentReferenceSerializer(many=True)
    translations = SegmentTranslationSerializer(many=True)


class SegmentAnswerSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    can_be_corrected = serializers.BooleanField()
    criterion = serializers.CharField()
    value = serializers.FloatField(allow_null=True)
    words = serializers.CharField()
    ruling = serializers.FloatField(allow_null=True)


class SegmentRatingSerializer(serializers.Serializer[Any]):
    system = serializers.CharField()
    campaign = serializers.IntegerField(source="rating.campaign.pk")
    is_simulated = serializers.BooleanField(source="rating.campaign.is_simulated")
    prefill_from = serializers.CharField(source="rating.campaign.prefill_from")
    judge = serializers.CharField(source="rating.judge")
    comment = serializers.CharField(source="rating.comment")
    skipped = serializers.CharField(source="rating.skipped")
    answers = SegmentAnswerSerializer(source="rating.answers", many=True)


class RatedSegmentSerializer(SegmentSerializer):
    ratings = SegmentRatingSerializer(many=True)


class SegmentTextSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    name = serializers.CharField()
    text = serializers.CharField()


class PieceSerializer(serializers.Serializer[Any]):
    change = serializers.CharField(help_text="`same`, `added` or `missing`.")
    text = serializers.CharField()


class DifferenceSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    pieces = PieceSerializer(many=True)


class SegmentComparisonSerializer(serializers.Serializer[Any]):
    against = SegmentTextSerializer()
    choices = SegmentTextSerializer(many=True)
    differences = DifferenceSerializer(many=True)


@endpoint("GET", "datasets/{dataset_id}/segments/", "api-segments")
@operation(parameters=[FilterSerializer], responses=SegmentSerializer(many=True))
def segments(request: Request, dataset: Dataset, page: Pager) -> list[ShownSegment] | Response:
    """Search and filter a dataset's segments."""
    form = FilterForm(dataset, request.query_params, offers_tags=False)
    if not form.is_valid():
        return Response(form.errors, 400)
    filters = form.filters()
    return load_segments(dataset, page(matching_ids(dataset, filters)), system=filters.system)


@endpoint("GET", "segments/{segment_id}/", "api-segment")
@operation(responses=RatedSegmentSerializer)
def one_segment(segment: Segment) -> dict[str, Any]:
    """A segment with its references, translations, findings, scores and ratings."""
    [shown] = load_segments(segment.dataset, [segment.pk])
    by_system = ratings_by_system(segment)
    ratings = [
        {"system": system.name, "rating": rating}
        for system in segment.dataset.systems.order_by("pk")
        for rating in by_system.get(system.pk, ())
    ]
    return vars(shown) | {"ratings": ratings}


@endpoint("GET", "segments/{segment_id}/differences/", "api-segment-differences")
@operation(
    parameters=[OpenApiParameter("against", description="`system:ID` or `reference:ID`.")],
    responses=SegmentComparisonSerializer,
)
def segment_differences(request: Request, segment: Segment) -> ShownComparison:
    """How each system's translation differs from a reference, or from another system's."""
    [shown] = load_segments(segment.dataset, [segment.pk])
    if found := compare(shown, request.query_params.get("against", "")):
        return found
    raise InputError("This segment has no two translations to compare.")


@endpoint("POST", "segments/{segment_id}/reviews/", "api-reviews")
@operation(request=NewReviewSerializer, responses={201: ReviewSerializer})
def new_review(segment: Segment, given: Given, by: str) -> Review:
    """Tag an error in a translation, or confirm or dismiss what a check found in a text."""
    return save_review(segment, given, by)


@endpoint("DELETE", "segments/{segment_id}/reviews/{review_id}/", "api-review")
@operation()
def undo_review(segment: Segment, review: Review) -> None:
    """Remove a tag or a verdict. A dismissed finding comes back."""
    remove_review(review)
