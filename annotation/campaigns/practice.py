"""Practice items: every judge rates them first, and is told how the researcher would have."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from annotation.building.neighbours import Neighbourhood
from annotation.kinds.registry import scales_of
from annotation.limits import refuse_if_imported
from annotation.models import Campaign, Item
from annotation.rubrics.wording import as_typed
from corpora.formats.limits import MAX_CHARACTERS
from corpora.models import Segment
from ground.errors import InputError

MOST_PRACTICE_ITEMS = 30


def feedback_for(item: Item) -> dict[str, Any]:
    """`expected` holds the lowest and highest fair score, by criterion key."""
    return {"expected": {}, "text": "", "text_my": "", **item.feedback}


def practice_items(campaign: Campaign) -> list[Item]:
    items = campaign.items.filter(kind=Item.Kind.PRACTICE).select_related("segment")
    return list(items.order_by("id"))


def suggested_segments(campaign: Campaign) -> list[Segment]:
    """Suggest a few segments from the start of the dataset that the campaign does not use."""
    first = list(campaign.dataset.segments.order_by("position")[:200])
    used = set(Item.objects.filter(segment__in=first).values_list("campaign", "segment"))
    return [segment for segment in first if (campaign.id, segment.id) not in used][:5]


@transaction.atomic
def add_practice_item(
    campaign: Campaign,
    segment_key: str,
    translations: Sequence[str],
    *,
    expected: Mapping[str, Sequence[float]] | None = None,
    text: str = "",
    text_my: str = "",
) -> Item:
    refuse_if_imported(campaign)
    segment = campaign.dataset.segments.filter(key=segment_key).first()
    if segment is None:
        raise InputError(f"The dataset has no segment “{segment_key}”.")
    if campaign.items.filter(kind=Item.Kind.PRACTICE).count() >= MOST_PRACTICE_ITEMS:
        raise InputError(f"A campaign can have up to {MOST_PRACTICE_ITEMS} practice items.")
    _check_translations(campaign, translations)
    _check_expected(campaign, expected or {})
    if not (expected or text or text_my):
        raise InputError("Give the scores that you expect or an explanation, or both.")
    size = campaign.context_size if segment.document_id else 0
    layout = Neighbourhood(size, document_id=segment.document_id).around(segment.id)
    layout["texts"] = list(translations)
    if campaign.marks_differences:
        layout["marks_differences"] = True
    ranges = {key: list(bounds) for key, bounds in (expected or {}).items()}
    return campaign.items.create(
        segment=segment,
        kind=Item.Kind.PRACTICE,
        layout=layout,
        feedback={"expected": ranges, "text": as_typed(text), "text_my": as_typed(text_my)},
    )


def remove_practice_item(item: Item, *, confirmed: bool = False) -> None:
    if item.kind != Item.Kind.PRACTICE:
        raise InputError("Only a practice item can be removed.")
    if not confirmed and item.judgements.exists():
        raise InputError("Judges have answered this item. Confirm that their answers may go too.")
    item.delete()


def _check_translations(campaign: Campaign, translations: Sequence[str]) -> None:
    fewest, most = 1 + campaign.is_ranking, campaign.systems_per_screen
    if not fewest <= len(translations) <= most:
        several = f"Give {fewest} to {most} translations, one on each line."
        raise InputError(several if most > 1 else "Give one translation.")
    if any(len(text) > MAX_CHARACTERS for text in translations):
        raise InputError(f"A translation can have up to {MAX_CHARACTERS:,} characters.")


def _check_expected(campaign: Campaign, expected: Mapping[str, Sequence[float]]) -> None:
    scales = {each.key: each for each in scales_of(campaign)}
    for key, (low, high) in expected.items():
        if key not in scales:
            raise InputError(f"The rubric has no scale “{key}”.")
        lowest, highest = scales[key].minimum or 0, scales[key].maximum or 0
        if not lowest <= low <= high <= highest:
            raise InputError(
                f"The expected {key} must be a range within {lowest:g} to {highest:g}, "
                "with the lower end first."
            )
