"""Reads the researcher's reviews. One is in force while its texts are those that they saw."""

from collections.abc import Collection, Sequence

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from corpora.models import Dataset, Finding, Review, Translation


def reviews_in_force(dataset: Dataset) -> QuerySet[Review]:
    """A corrected text ends its reviews, and undoing the correction brings them back."""
    same_translation = Translation.objects.filter(
        segment=OuterRef("segment"), system=OuterRef("system"), text=OuterRef("text")
    )
    return Review.objects.filter(
        Q(about=Finding.About.SOURCE)
        | Q(reference__is_current=True, reference__text=F("text"))
        | Q(Exists(same_translation)),
        dataset=dataset,
        segment__is_set_aside=False,
        source=F("segment__source"),
    ).order_by("id")


def dismissed_in(dataset: Dataset, segment_ids: Collection[int]) -> set[tuple[object, ...]]:
    """Each is a segment, a reference, a system and a check's name. Nearby segments' may be too."""
    if not segment_ids:
        return set()
    reviews = reviews_in_force(dataset).filter(
        kind=Review.Kind.DISMISSED, segment__id__range=(min(segment_ids), max(segment_ids))
    )
    return set(reviews.values_list("segment", "reference", "system", "name"))


def undismissed(dataset: Dataset, findings: Sequence[Finding]) -> list[Finding]:
    """Whatever stores findings leaves out the dismissed ones, so no reader has to."""
    dismissed = dismissed_in(dataset, {finding.segment_id for finding in findings})
    return [
        f for f in findings if (f.segment_id, f.reference_id, f.system_id, f.name) not in dismissed
    ]
