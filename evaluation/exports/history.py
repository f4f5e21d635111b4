"""What judges sent that is not in the scores: comments, skips, controls and changes of mind."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from annotation.kinds.registry import KINDS
from annotation.models import Answer, Campaign, Candidate, FormerCandidate, Item, Judgement
from annotation.ratings import exclusion_note
from evaluation.exports.rated import item_batches, marks_by_answer
from ground.tables import Column, Row, Table

_FIELDS = {
    "segment": "item__segment__key",
    "judge": "judge__pseudonym",
    "kind": "item__kind",
    "current": "is_current",
    "judge_excluded": "judge__is_excluded",
    "extra": "is_extra",
    "skip_reason": "skip_reason",
    "reports_reference": "reports_reference",
    "comment": "comment",
    "active_ms": "active_ms",
}
_WHO = [Column("segment", "Segment"), Column("systems", "Systems"), Column("judge", "Judge")]
_SAID = [
    Column("skip_reason", "Skipped because"),
    Column("reports_reference", "Reported the reference"),
    Column("comment", "Comment", language="my"),
]


def comments_table(campaign: Campaign, options: Mapping[str, str]) -> Table:
    def rows() -> Iterator[Row]:
        current = Judgement.objects.filter(is_current=True, judge__is_excluded=False)
        said = current.exclude(comment="", skip_reason="", reports_reference=False)
        said = said.filter(item__segment__is_set_aside=False)
        for _, items in item_batches(campaign):
            yield from _rows(said.filter(item__in=items), items).values()

    columns = [*_WHO, Column("kind", "Kind of item"), *_SAID]
    notes = list(filter(None, [exclusion_note(campaign)]))
    return Table("comments", "Comments and skips", columns, rows(), notes)


def judgements_table(campaign: Campaign, options: Mapping[str, str]) -> Table:
    """Without times of day, which could tell who a judge is."""

    def rows() -> Iterator[Row]:
        for _, items in item_batches(campaign):
            found = _rows(Judgement.objects.filter(item__in=items), items)
            answers = _answers(items)
            for pk, row in found.items():
                yield row | {"answers": json.dumps(answers[pk], ensure_ascii=False)}

    columns = [
        *_WHO,
        Column("kind", "Kind of item"),
        Column("current", "Current"),
        Column("judge_excluded", "Judge excluded"),
        Column("extra", "Extra"),
        Column("answers", "Answers", for_readers=False),
        Column("active_ms", "Active time (ms)"),
        *_SAID,
    ]
    notes = ["Every submission is here, also those that no score counts."]
    return Table("judgements", "All submissions", columns, rows(), notes)


def _rows(judgements: QuerySet[Judgement], items: Sequence[int]) -> dict[int, dict[str, Any]]:
    ordered = judgements.order_by("item__segment__position", "item", "judge", "id")
    # A control or a repeat has no candidates of its own.
    found = list(ordered.values_list("id", Coalesce("item__original", "item"), *_FIELDS.values()))
    slots: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    if found:
        fields = "item", "slot", "system__name"
        shown = Candidate.objects.filter(item__in=items).values_list(*fields)
        former = FormerCandidate.objects.filter(item__in=items, item__kind=Item.Kind.WITHDRAWN)
        for item, slot, name in sorted([*shown, *former.values_list(*fields)]):
            slots[item][slot].append(name)
    return {
        pk: dict(zip(_FIELDS, values, strict=True))
        | {"systems": "; ".join(" = ".join(names) for names in slots[item].values())}
        for pk, item, *values in found
    }


def _answers(items: Sequence[int]) -> dict[int, list[dict[str, Any]]]:
    marks = marks_by_answer(items)
    given = defaultdict(list)
    fields = "slot", "value", "not_applicable", "text", "choices"
    answers = Answer.objects.filter(judgement__item__in=items)
    for pk, judgement, key, kind, *values in answers.order_by(
        "slot", "criterion__position"
    ).values_list("id", "judgement", "criterion__key", "criterion__kind", *fields):
        pairs = zip(fields, values, strict=True)
        answer = {"criterion": key} | {
            name: value for name, value in pairs if value not in (None, "") and value is not False
        }
        if KINDS[kind].has_marks:
            answer["spans"] = [mark._asdict() for mark in marks.get(pk, [])]
        given[judgement].append(answer)
    return given
