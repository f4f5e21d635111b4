"""Who did what to whom: a source's events and roles, each with its fate in the translation.

An answer is stored as spans, whose category is the role and whose severity is the verdict. Their
order matters, because a role belongs to the last event before it.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotation.formats.marks import Mark
from annotation.kinds.base import Given, Kind, Row, Shown
from annotation.kinds.spans import DIGITS, MAX_SPANS, marks_as_json, quoted, sums_over_marks
from ground.errors import InputError
from ground.tables import Cell
from ground.web.parsing import Message, Several, Text, Whole, one_of

EVENT, ADDED = "event", "added"
ALL = "all"
"""Results give the sum over the roles under this name."""


class Worth(NamedTuple):
    credit: float
    in_source: int
    in_translation: int


VERDICTS = {
    "correct": Worth(1, 1, 1),
    "partial": Worth(0.5, 1, 1),
    "wrong": Worth(0, 1, 1),
    "missing": Worth(0, 1, 0),
    ADDED: Worth(0, 0, 1),
}


def total_worth(verdicts: Iterable[str]) -> Worth:
    return Worth._make(map(sum, zip(Worth(0, 0, 0), *map(VERDICTS.get, verdicts), strict=True)))


def f_measure(credit: float, fillers: float) -> float:
    """The harmonic mean of precision and recall, given the fillers of both texts together."""
    return round(200 * credit / fillers, DIGITS) if fillers else np.nan


class FillerSerializer(Message):
    role = Text(help_text="“event”, or one of the rubric’s roles in the last event before it.")
    verdict = one_of(list(VERDICTS))
    start = Whole(min_value=0, help_text="In the source’s code points, or if added, the output’s.")
    end = Whole(min_value=0, help_text="In code points, exclusive.")
    text = Text(required=False, help_text="If given, it must be the text at that place.")


class Roles(Kind):
    name = script = field_name = "roles"
    settings = ("options",)
    field = Several(child=FillerSerializer(), required=False, max_length=MAX_SPANS)
    needs_texts = needs_units = has_marks = True
    has_typed_score = False
    score_label = "MEANT"
    export_columns = ("errors", "second_errors")

    @property
    def role_names(self) -> dict[str, str]:
        return {EVENT: "Event", **self.option_names}

    def check(self) -> None:
        if not self.option_names or {EVENT, ALL} & self.option_names.keys():
            raise InputError(f"List one or more roles. The keys “{EVENT}” and “{ALL}” are taken.")

    def read(self, sent: list[Row] | None, shown: Shown) -> Row:
        marked = [filler for filler in sent or () if filler["verdict"] != ADDED]
        if not marked or marked[0]["role"] != EVENT:
            raise self.refusal("must begin with an event, or else be “not applicable”")
        spans: dict[object, Row] = {}
        event = None
        for filler in sent or ():
            role, verdict = filler["role"], filler["verdict"]
            place = filler["start"], filler["end"]
            if role not in self.role_names:
                raise self.refusal(f"takes only these roles: {', '.join(self.role_names)}")
            if role == EVENT and verdict != ADDED:
                event = place
            key = (None if verdict == ADDED else event), role, place
            if key in spans:
                raise self.refusal("has the same words twice in one role")
            side = "translation" if verdict == ADDED else "source"
            text = quoted(filler | {"side": side}, shown)
            spans[key] = Mark(side, *place, text, verdict, role)._asdict()
        return {"spans": list(spans.values())}

    def as_sent(self, given: Given) -> list[Row]:
        return [
            {"role": role, "verdict": verdict, "start": start, "end": end, "text": text}
            for _, start, end, text, verdict, role in given.marks
        ]

    def score(self, given: Given) -> float | None:
        credit, *fillers = total_worth(mark.severity for mark in given.marks)
        return f_measure(credit, sum(fillers)) if given.marks else None

    def scores(self, ids: NDArray[np.int64], values: NDArray[np.float64]) -> NDArray[np.float64]:
        credits = sums_over_marks(self.criterion, ids, lambda _, said: VERDICTS[said].credit)
        fillers = sums_over_marks(self.criterion, ids, lambda _, said: sum(VERDICTS[said][1:]))
        return np.fromiter(map(f_measure, credits.tolist(), fillers.tolist()), np.float64)

    def task(self) -> tuple[str, None]:
        return (
            "marked each source's events and roles, called each one correct, partial, wrong or "
            "missing in every translation, and marked any that were added (after MEANT, Lo and Wu, "
            "2011: a translation's score is their F-measure, with a partial match counting half)",
            None,
        )

    def in_words(self, given: Given) -> str:
        names = self.role_names
        return "; ".join(f"{names[m.category]} “{m.text}” ({m.severity})" for m in given.marks)

    def cells(self, given: Given) -> dict[str, Cell]:
        return {"errors": marks_as_json(given.marks)}
