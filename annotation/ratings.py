"""Which ratings count. Every table, figure and export asks here.

A rating counts if it is its judge's latest, its item is a regular one (not practice, a control,
a repeat or withdrawn), and its judge is not excluded. It counts for the candidates of its slot.
`annotation/corrections/items.py` withdraws items and candidates when their text is corrected.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from django.db.models import F, QuerySet

from annotation.kinds.registry import kind_of
from annotation.models import Answer, Campaign, Candidate, Item, Judge, Span
from annotation.rulings import rulings_of, values_in_force
from ground.columns import Columns, read_columns

CHUNK = 5000
FIELDS = {
    "answer": "id",
    "item": "judgement__item",
    "slot": "slot",
    "segment": "judgement__item__segment",
    "judge": "judgement__judge",
    "criterion": "criterion",
    "value": "value",
    "not_applicable": "not_applicable",
}


class Rating(NamedTuple):
    answer: int
    item: int
    slot: int
    segment: int
    system: int
    judge: int
    criterion: int
    value: float | None
    """What the judge gave, or for spans their weighted penalty."""
    ruling: float | None
    """Replaces the value in scores, but not in agreement."""
    not_applicable: bool
    is_copy: bool
    """Another system has the same screen and this same answer, which agreement counts once."""


class Repeat(NamedTuple):
    segment: int
    judge: int
    criterion: int
    first: float
    second: float


def counted_answers(campaign: Campaign, *, with_excluded: bool = False) -> QuerySet[Answer]:
    return _current_answers(campaign, Item.Kind.REGULAR, with_excluded)


def counted_spans(campaign: Campaign) -> QuerySet[Span]:
    return Span.objects.filter(answer__in=counted_answers(campaign))


def systems_by_screen(campaign: Campaign) -> dict[tuple[int, int], tuple[int, ...]]:
    """The systems behind each item and slot."""
    systems: dict[tuple[int, int], tuple[int, ...]] = {}
    candidates = Candidate.objects.filter(item__campaign=campaign)
    for item, slot, system in candidates.values_list("item", "slot", "system").iterator(CHUNK):
        others = systems.get((item, slot))
        systems[item, slot] = tuple(sorted((*others, system))) if others else (system,)
    return systems


def answer_columns(campaign: Campaign, items: Collection[int] | None = None) -> Columns:
    """A row for each current answer, excluded or not, and each system that it is about."""
    answers = counted_answers(campaign, with_excluded=True)
    if items is not None:
        answers = answers.filter(judgement__item__in=items)
    answers = answers.filter(judgement__item__candidates__slot=F("slot"))
    return _valued(campaign, answers, system="judgement__item__candidates__system")


def as_counted(campaign: Campaign, answers: Columns, *, with_excluded: bool = False) -> Columns:
    """Those that count, in order of answer and system, with any ruling that is in force."""
    judges = campaign.judges.all() if with_excluded else campaign.judges.filter(is_excluded=False)
    counts = np.isin(answers["judge"].astype(np.int64), list(judges.values_list("id", flat=True)))
    order = np.lexsort((answers["system"], answers["answer"]))
    order = order[counts[order]]
    table = {name: column[order] for name, column in answers.items()}

    rulings: dict[Any, float] = values_in_force(rulings_of(campaign))
    table["ruling"] = np.full(len(order), np.nan)
    rows = np.flatnonzero(np.isin(table["item"], [item for item, _, _ in rulings]))
    places = zip(*(table[n][rows].tolist() for n in ("item", "slot", "criterion")), strict=True)
    table["ruling"][rows] = [rulings.get(place, np.nan) for place in places]
    return table


def counted_ratings(campaign: Campaign, *, with_excluded: bool = False) -> Iterator[Rating]:
    """One for each answer and each system that it is about."""
    table = as_counted(campaign, answer_columns(campaign), with_excluded=with_excluded)
    table["is_copy"] = (np.diff(table["answer"], prepend=-1) == 0) * 1.0
    for row in np.column_stack([table[name] for name in Rating._fields]):
        *ids, value, ruling, not_applicable, is_copy = row.tolist()
        numbers = (None if math.isnan(number) else number for number in (value, ruling))
        yield Rating._make([*map(int, ids), *numbers, bool(not_applicable), bool(is_copy)])


def repeated_ratings(campaign: Campaign) -> Iterator[Repeat]:
    """What a judge gave a screen, and what they gave it when it was shown again."""
    repeats = Item.objects.filter(campaign=campaign, kind=Item.Kind.REPEAT)
    if not repeats.exists():
        return

    def rows(answers: QuerySet[Answer], item: str) -> Iterator[tuple[tuple[int, ...], float]]:
        table = _valued(campaign, answers, item=item)
        names = ("segment", "judge", "criterion", "item", "slot")
        order = np.argsort(table["answer"])
        order = order[~np.isnan(table["value"][order])]
        places = np.column_stack([table[name][order] for name in names]).astype(np.int64)
        return zip(map(tuple, places.tolist()), table["value"][order].tolist(), strict=True)

    earlier = counted_answers(campaign).filter(judgement__item__in=repeats.values("original"))
    firsts = dict(rows(earlier, "judgement__item"))
    later = _current_answers(campaign, Item.Kind.REPEAT, with_excluded=False)
    for place, second in rows(later, "judgement__item__original"):
        if place in firsts:
            yield Repeat._make([*place[:3], firsts[place], second])


def exclusion_note(campaign: Campaign) -> str:
    """What every table says about excluded judges. It names them only by pseudonym."""
    excluded = campaign.judges.filter(is_excluded=True).order_by("id")
    names = list(excluded.values_list("pseudonym", flat=True))
    if not names:
        return ""
    who = "1 judge" if len(names) == 1 else f"{len(names)} judges"
    return f"The researcher excluded {who} ({', '.join(names)}), whose ratings do not count."


def exclusions_of(campaigns: Sequence[Campaign]) -> str:
    """Gives each campaign's note on excluded judges, after its name if there are several."""
    if len(campaigns) == 1:
        return exclusion_note(campaigns[0])
    excluded = Judge.objects.filter(campaign__in=campaigns, is_excluded=True)
    having = set(excluded.values_list("campaign", flat=True))
    return " ".join(f"{c.name}: {exclusion_note(c)}" for c in campaigns if c.id in having)


def _current_answers(campaign: Campaign, kind: str, with_excluded: bool) -> QuerySet[Answer]:
    answers = Answer.objects.filter(
        judgement__is_current=True, judgement__item__campaign=campaign, judgement__item__kind=kind
    )
    return answers if with_excluded else answers.filter(judgement__judge__is_excluded=False)


def _valued(campaign: Campaign, answers: QuerySet[Answer], **more_fields: str) -> Columns:
    table = read_columns(answers, {**FIELDS, **more_fields})
    for kind in map(kind_of, campaign.criteria.all()):
        if kind.has_typed_score:
            continue
        own = (table["criterion"] == kind.criterion.id) & (table["not_applicable"] == 0)
        if own.any():
            ids = table["answer"][own].astype(np.int64)
            table["value"][own] = kind.scores(ids, table["value"][own])
    return table
