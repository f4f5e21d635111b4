"""The ratings that count, with everything that an export says about them.

They are read a few hundred screens at a time, so memory does not grow with the campaign.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import QuerySet

from annotation.formats.marks import Mark
from annotation.kinds.base import Given
from annotation.kinds.post_edit import PostEdit
from annotation.kinds.registry import kind_of
from annotation.kinds.spans import Spans
from annotation.models import Answer, Campaign, Candidate, Criterion, Item, Ruling, Span
from annotation.ratings import counted_answers
from annotation.rulings import Place, values_in_force
from annotation.screens import prefilled_in
from corpora.models import Segment, Translation
from evaluation.metrics import hter
from evaluation.metrics.base import CountingScorer, Sample, Score, Settings
from ground.tables import Cell

ITEMS_PER_BATCH = 800


class RatedSegment(NamedTuple):
    key: str
    document: str
    source: str
    tags: dict[str, str]


class Rated(NamedTuple):
    segment: RatedSegment
    system: str
    judge: str
    criterion: Criterion
    translation: str
    screen: int
    """Among the segment's screens, from 1."""
    slot: int
    given: Given
    second: Given | None
    ruling: float | None
    comment: str
    prefilled: list[Mark] | None
    """These errors were marked when the screen opened. It is None if it was not prefilled."""


AnswerKey = tuple[int, int, int, int]
"""Item, slot, judge and criterion."""


def campaign_segments(campaign: Campaign) -> QuerySet[Segment]:
    used = campaign.items.filter(kind=Item.Kind.REGULAR).values("segment")
    return Segment.objects.filter(id__in=used).order_by("position")


def item_batches(
    campaign: Campaign, only: Collection[int] | None = None
) -> Iterator[tuple[list[int], list[int]]]:
    """The ids of some segments, in the dataset's order, and of all the campaign's items on them."""
    rows = campaign.items.order_by("segment__position", "id").values_list("segment", "id")
    segments: list[int] = []
    items: list[int] = []
    for segment, item in rows.iterator(5000):
        if only is not None and segment not in only:
            continue
        if not segments or segments[-1] != segment:
            if len(items) >= ITEMS_PER_BATCH:
                yield segments, items
                segments, items = [], []
            segments.append(segment)
        items.append(item)
    if items:
        yield segments, items


def rated(campaign: Campaign, segment_ids: Collection[int] | None = None) -> Iterator[Rated]:
    """By segment, then system, judge and criterion."""
    reader = _Reader(campaign)
    for segments, items in item_batches(
        campaign, None if segment_ids is None else set(segment_ids)
    ):
        yield from reader.read(segments, items)


class _Reader:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.criteria = {criterion.id: criterion for criterion in campaign.criteria.all()}
        self.judges = dict(campaign.judges.values_list("id", "pseudonym"))
        self.systems = dict(campaign.dataset.systems.values_list("id", "name"))
        self.has_spans = any(kind_of(c).has_marks for c in self.criteria.values())

    def read(self, segment_ids: Sequence[int], items: Sequence[int]) -> Iterator[Rated]:
        found = Segment.objects.filter(id__in=segment_ids)
        segments = {
            pk: RatedSegment(key, document or "", source, tags)
            for pk, key, document, source, tags in found.values_list(
                "id", "key", "document__key", "source", "tags"
            )
        }
        translations = Translation.objects.filter(segment__in=segment_ids)
        texts = {
            (a, b): text for a, b, text in translations.values_list("segment", "system", "text")
        }
        counted = counted_answers(self.campaign).filter(judgement__item__in=items)
        by_place = defaultdict(list)
        for key, given, comment in self._given(counted, "judgement__item", items):
            by_place[key[:2]].append((key, given, comment))
        repeats = Answer.objects.filter(
            judgement__item__in=items,
            judgement__item__kind=Item.Kind.REPEAT,
            judgement__is_current=True,
        )
        seconds = {
            key: given for key, given, _ in self._given(repeats, "judgement__item__original", items)
        }
        ruled = values_in_force(Ruling.objects.filter(item__in=items))
        prefilled = self._prefilled(items)
        screens: dict[int, dict[int, int]] = defaultdict(dict)
        candidates = self._candidates(segment_ids, items)
        edits = [
            Sample(texts.get((segment, system), ""), (answer.text,))
            for segment, system, item, slot in candidates
            for key, given, _ in by_place[item, slot]
            if self.criteria[key[3]].kind == PostEdit.name
            for answer in filter(None, (given, seconds.get(key)))
        ]
        rates = dict(zip(edits, self._hter.score(edits), strict=True))
        for segment, system, item, slot in candidates:
            text = texts.get((segment, system), "")
            for key, given, comment in sorted(
                by_place[item, slot], key=lambda row: self._order(row[0])
            ):
                criterion = self.criteria[key[3]]
                second = seconds.get(key)
                yield Rated(
                    segments[segment],
                    self.systems[system],
                    self.judges[key[2]],
                    criterion,
                    text,
                    screens[segment].setdefault(item, len(screens[segment]) + 1),
                    slot,
                    self._scored(given, criterion, text, rates),
                    second and self._scored(second, criterion, text, rates),
                    ruled.get(Place(item, slot, criterion.id)),
                    comment,
                    prefilled.get((item, slot)) if criterion.kind == Spans.name else None,
                )

    def _prefilled(self, items: Sequence[int]) -> dict[tuple[int, int], list[Mark]]:
        rows = Item.objects.filter(id__in=items if self.campaign.prefill_from else ())
        return {
            (item, slot): marks
            for item, layout in rows.values_list("id", "layout")
            for slot, marks in enumerate(prefilled_in(layout))
        }

    def _candidates(self, segment_ids: Sequence[int], items: Sequence[int]) -> list[Any]:
        places = {segment: place for place, segment in enumerate(segment_ids)}
        rows = Candidate.objects.filter(item__in=items)
        return sorted(
            rows.values_list("item__segment", "system", "item", "slot"),
            key=lambda row: (places[row[0]], self.systems[row[1]], row[2]),
        )

    def _order(self, key: AnswerKey) -> tuple[int, str, int]:
        pseudonym = self.judges[key[2]]
        return len(pseudonym), pseudonym, self.criteria[key[3]].position

    def _given(
        self, answers: QuerySet[Answer], item: str, items: Sequence[int]
    ) -> Iterator[tuple[AnswerKey, Given, str]]:
        key = item, "slot", "judgement__judge", "criterion"
        fields = "value", "not_applicable", "choices", "text", "judgement__comment"
        rows = list(answers.values_list("id", *key, *fields))
        marks = marks_by_answer(items) if rows and self.has_spans else {}
        # A judge who enrolled after the export began is left for the next one.
        for row in (row for row in rows if row[3] in self.judges):
            yield row[1:5], Given(row[5], row[6], marks.get(row[0], []), *row[7:9]), row[9]

    def _scored(
        self, given: Given, criterion: Criterion, translation: str, rates: dict[Sample, Score]
    ) -> Given:
        if given.not_applicable or kind_of(criterion).has_typed_score:
            return given
        if criterion.kind == PostEdit.name:
            return given._replace(value=rates[Sample(translation, (given.text,))].value)
        return given._replace(value=kind_of(criterion).score(given))

    @cached_property
    def _hter(self) -> CountingScorer:
        return hter.scorer(Settings(self.campaign.dataset.target_language))


def marks_by_answer(items: Sequence[int]) -> dict[int, list[Mark]]:
    """Ask after reading the answers, or one saved meanwhile would seem to have no errors."""
    marks = defaultdict(list)
    spans = Span.objects.filter(answer__judgement__item__in=items).order_by("id")
    for row in spans.values_list("answer", *Mark._fields):
        marks[row[0]].append(Mark._make(row[1:]))
    return marks


def answer_cells(criterion: Criterion, given: Given) -> dict[str, Cell]:
    number = plain_number(given.value)
    return {
        "score": criterion.labels.get(str(number), number) if criterion.is_nominal else number,
        "note": "not applicable" if given.not_applicable else None,
        **kind_of(criterion).cells(given),
    }


def plain_number(value: float | None) -> Cell:
    return int(value) if value is not None and float(value).is_integer() else value
