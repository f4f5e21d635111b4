"""Read every judge's answers as comparable numbers, controls and excluded judges included."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet
from rapidfuzz.distance import Levenshtein

from annotation.kinds.post_edit import PostEdit
from annotation.kinds.registry import kind_of
from annotation.models import Answer, Campaign, Criterion, Item, made_as
from annotation.screens import texts_of
from ground.batching import batched
from ground.columns import read_columns

EDITS_PER_BATCH = 500


class ScaledRating(NamedTuple):
    judge: int
    item: int
    slot: int
    criterion: int
    merit: float
    """Merit runs from 0 at the worst end of the scale to 100 at the best."""


def scaled_ratings_of(campaign: Campaign) -> list[ScaledRating]:
    ratings = []
    for criterion in campaign.criteria.filter(is_nominal=False):
        if not kind_of(criterion).has_score:
            continue
        answers = (
            Answer.objects.filter(criterion=criterion, judgement__is_current=True)
            .filter(not_applicable=False)
            .exclude(made_as(Item.Kind.PRACTICE, "judgement__item__"))
            .order_by("id")
        )
        values = dict(_values(criterion, answers))
        merits = _as_merits(criterion, values)
        rows = answers.values_list("id", "judgement__judge", "judgement__item", "slot")
        ratings += [
            ScaledRating(judge, item, slot, criterion.id, merits[answer])
            for answer, judge, item, slot in rows
            if answer in merits
        ]
    return ratings


def scale_of(criterion: Criterion, lowest: float, highest: float) -> tuple[float, float]:
    """Give a scale's lowest value and width. If it has no ends, those that were seen are used."""
    if criterion.minimum is not None and criterion.maximum is not None:
        lowest, highest = criterion.minimum, criterion.maximum
    return lowest, (highest - lowest) or 1


def _as_merits(criterion: Criterion, values: Mapping[int, float]) -> dict[int, float]:
    lowest, width = scale_of(
        criterion, min(values.values(), default=0), max(values.values(), default=0)
    )
    shares = ((answer, 100 * (value - lowest) / width) for answer, value in values.items())
    return {answer: 100 - share if criterion.lower_is_better else share for answer, share in shares}


def _values(criterion: Criterion, answers: QuerySet[Answer]) -> Iterator[tuple[int, float]]:
    if criterion.kind == PostEdit.name:
        return _edit_distances(answers)
    stored = read_columns(answers, {"id": "id", "value": "value"})
    ids = stored["id"].astype(np.int64)
    scores = kind_of(criterion).scores(ids, stored["value"])
    is_known = ~np.isnan(scores)
    return zip(ids[is_known].tolist(), scores[is_known].tolist(), strict=True)


def _edit_distances(answers: QuerySet[Answer]) -> Iterator[tuple[int, float]]:
    rows = answers.values_list("id", "judgement__item", "slot", "text").iterator()
    for batch in batched(rows, EDITS_PER_BATCH):
        screens = texts_of(list(Item.objects.filter(id__in=[item for _, item, *_ in batch])))
        for answer, item, slot, edit in batch:
            for shown in screens[item].slots[slot : slot + 1]:
                yield answer, Levenshtein.normalized_distance(shown.text, edit)
