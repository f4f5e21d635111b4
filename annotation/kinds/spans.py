"""Errors marked in the text, each with a severity. The score is the sum of their penalties."""

import json
from collections.abc import Callable, Iterable
from functools import cache, partial
from math import fsum

import numpy as np
from numpy.typing import NDArray

from annotation.formats.exported import ESA_SPANS
from annotation.formats.marks import Mark
from annotation.kinds.base import Given, Kind, Row, Shown
from annotation.kinds.mqm import SEVERITIES, penalty
from annotation.models import Criterion, Span
from ground.errors import InputError
from ground.tables import Cell
from ground.web.parsing import Message, Several, Text, Whole, one_of

MAX_SPANS = 100
CHUNK = 5000
# Sums are rounded, so that the order of the spans cannot break a tie.
DIGITS = 10


class MarkedSpanSerializer(Message):
    side = one_of(Span.Side.values, default="translation")
    start = Whole(default=0, min_value=0, help_text="In code points.")
    end = Whole(default=0, min_value=0, help_text="In code points, exclusive.")
    text = Text(required=False, help_text="If given, it must be the text at that place.")
    severity = Text()
    category = Text(default="")


class Spans(Kind):
    name = script = "spans"
    settings = ("options", "weights")
    imported_settings = ("weights",)
    field_name = "spans"
    field = Several(child=MarkedSpanSerializer(), required=False, max_length=MAX_SPANS)
    needs_texts = needs_units = has_marks = True
    has_typed_score = is_scale = False
    bin_edges = (0, 1, 2, 5, 10, 25)
    adjacent_within = 1
    meaning = "is the weighted error penalty for a segment"
    export_columns = ("errors", "second_errors", "weights")

    @property
    def severities(self) -> list[str]:
        return [key for key in SEVERITIES if key in self.criterion.weights]

    def check(self) -> None:
        if not self.severities:
            raise InputError(f"Give a weight to at least one of {', '.join(SEVERITIES)}.")
        categories = self.option_names
        known = {*SEVERITIES, *categories, *(f"{s}/{c}" for s in SEVERITIES for c in categories)}
        for key in self.criterion.weights.keys() - known:
            raise InputError(
                f"The weight “{key}” is not a severity, a category or severity/category."
            )

    def read(self, sent: list[Row] | None, shown: Shown) -> Row:
        if sent is None:
            raise self.refusal("needs a list of spans, empty if there are no errors")
        spans: dict[object, Row] = {}
        for number, span in enumerate(sent):
            if span["severity"] not in self.severities:
                raise InputError(f"A span's severity must be one of: {', '.join(self.severities)}.")
            if span["category"] not in (self.option_names or [""]):
                raise InputError("A span's category is not in the rubric.")
            # One error that is marked twice counts once. Omissions cannot be told apart.
            if span["side"] == "missing":
                spans[number] = span | {"start": 0, "end": 0, "text": ""}
            else:
                error = span["category"], span["side"], span["start"], span["end"]
                spans[error] = span | {"text": quoted(span, shown)}
        return {"spans": list(spans.values())}

    def fitted(self, marks: Iterable[Mark]) -> list[Mark]:
        """Make a program's marks into an answer that this rubric accepts, with one in a place."""
        gravest_first = ["critical", "major", "minor", "neutral"]
        categories = list(self.option_names) or [""]
        fitted: dict[object, Mark] = {}
        ordered = sorted(marks, key=lambda mark: gravest_first.index(mark.severity))
        for number, mark in enumerate(ordered[:MAX_SPANS]):
            milder = gravest_first[gravest_first.index(mark.severity) :]
            severity = next(s for s in (*milder, *self.severities) if s in self.severities)
            wanted = mark.category, mark.category.split("/")[0], "other", categories[-1]
            category = next(each for each in wanted if each in categories)
            # Without categories, judges cannot mark the source.
            place = ("missing", 0, 0, "") if mark.side == "source" and not category else mark[:4]
            key = number if place[0] == "missing" else place
            fitted.setdefault(key, Mark(*place, severity, category))
        return sorted(fitted.values())

    def as_sent(self, given: Given) -> list[Row]:
        return [mark._asdict() for mark in given.marks]

    @property
    def is_aside(self) -> bool:
        return self.criterion.key == ESA_SPANS

    def bounds(self, slot_count: int | None) -> tuple[float | None, None]:
        return (0 if min(self.criterion.weights.values(), default=0) >= 0 else None), None

    def score(self, given: Given) -> float | None:
        costs = (penalty(self.criterion.weights, m.category, m.severity) for m in given.marks)
        return None if given.not_applicable else round(fsum(costs), DIGITS)

    def scores(self, ids: NDArray[np.int64], values: NDArray[np.float64]) -> NDArray[np.float64]:
        return sums_over_marks(self.criterion, ids, cache(partial(penalty, self.criterion.weights)))

    @property
    def score_label(self) -> str:
        is_mqm = self.criterion.key == "mqm"
        return "MQM penalty" if is_mqm else f"Penalty for {self.criterion.name.lower()}"

    def task(self) -> tuple[str, None]:
        labels = "a category and a severity (MQM)" if self.criterion.options else "a severity"
        return f"marked error spans with {labels}", None

    def in_words(self, given: Given) -> str:
        names = self.option_names
        marked = (
            f"{f'“{mark.text}”' if mark.text else 'missing'} "
            f"({', '.join(filter(None, (mark.severity, names.get(mark.category, mark.category))))})"
            for mark in sorted(given.marks, key=lambda mark: mark.start)
        )
        return "; ".join(marked) or "no errors"

    def cells(self, given: Given) -> dict[str, Cell]:
        return {
            "errors": marks_as_json(given.marks),
            "weights": json.dumps(self.criterion.weights, sort_keys=True),
        }


def sums_over_marks(
    criterion: Criterion, ids: NDArray[np.int64], cost: Callable[[str, str], float]
) -> NDArray[np.float64]:
    """Add up `cost(category, severity)` for each answer.

    An answer is stored with its spans and never changed, so they can be read later.
    """
    spans = Span.objects.filter(answer__criterion=criterion)
    if len(ids) <= CHUNK:
        spans = Span.objects.filter(answer__in=ids.tolist())
    rows = spans.values_list("answer", "category", "severity").iterator(CHUNK)
    marks = np.fromiter(((answer, cost(*mark)) for answer, *mark in rows), dtype="i8, f8")
    marks = marks[np.isin(marks["f0"], ids)]
    distinct, places = np.unique(ids, return_inverse=True)
    sums = np.bincount(np.searchsorted(distinct, marks["f0"]), marks["f1"], len(distinct))
    return np.asarray(sums, dtype=np.float64).round(DIGITS)[places]


def marks_as_json(marks: Iterable[Mark]) -> str:
    return json.dumps([mark._asdict() for mark in marks], ensure_ascii=False)


def quoted(span: Row, shown: Shown) -> str:
    whole = shown.source if span["side"] == "source" else shown.translation
    if not span["start"] < span["end"] <= len(whole):
        raise InputError("A span must end after it starts, and within its text.")
    words = whole[span["start"] : span["end"]]
    if span.get("text", words) != words:
        raise InputError(
            "A span's offsets do not hold its text. Count code points, not UTF-16 units."
        )
    return words
