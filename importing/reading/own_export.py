"""Read the further columns of Daing's own `ratings` table, on which results depend too."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from annotation.formats.exported import ESA_SPANS, MODEL_ASSISTED, MODEL_WRITTEN, SIMULATED
from annotation.formats.marks import Mark
from annotation.formats.scores import json_number, number_in, parse_scale
from ground.errors import InputError
from importing.reading.rating_records import CriterionRecord, RatingRecord, RatingsFile

_SIDES = ("translation", "source", "missing")
_WITH_MARKS = ("spans", "roles")
_MARK_TYPES = [str, int, int, str, str, str]


def criterion_from(cells: Mapping[str, str]) -> CriterionRecord:
    kind = cells.get("type", "").casefold()
    weights = weights_from(cells)
    return CriterionRecord(
        kind=kind if kind in ("spans", "roles", "rank", "text") else "scale",
        scale=parse_scale(cells["scale"]) if cells.get("scale") else None,
        lower_is_better=cells.get("better", "").casefold() == "lower",
        is_nominal=kind == "nominal",
        weights=weights if kind == "spans" else {},
    )


def weights_from(cells: Mapping[str, str]) -> dict[str, float]:
    weights = _json(cells, "weights", dict) or {}
    if any(json_number(weight) is None for weight in weights.values()):
        raise InputError("The “weights” must be numbers.")
    return weights


def read_provenance(result: RatingsFile, cell: str) -> None:
    result.is_simulated |= SIMULATED in cell
    if MODEL_ASSISTED in cell:
        result.prefill_from = cell.partition(MODEL_ASSISTED)[2].partition(";")[0][:100]
    result.is_model_written |= MODEL_WRITTEN in cell


def with_details(
    rating: RatingRecord, cells: Mapping[str, str], result: RatingsFile
) -> list[RatingRecord]:
    """The rating with its screen, repeat and ruling, then the error tags and spans beside it."""
    read_provenance(result, cells.get("provenance", ""))
    if cells.get("screen"):
        slot = _number(cells, "slot") or 0
        if slot not in range(1000):
            raise InputError("The “slot” must be a whole number from 0 to 999.")
        rating.screen = cells["screen"], int(slot)
    beside = []
    for key, choices in (_json(cells, "error_tags", dict) or {}).items():
        if not isinstance(choices, list) or not all(isinstance(tag, str) for tag in choices):
            raise InputError("The “error_tags” must be lists of names.")
        result.criteria.setdefault(key, CriterionRecord(kind="choice"))
        beside.append(
            replace(rating, criterion=key, value=None, not_applicable=False, choices=choices)
        )
    if cells.get("edit"):
        rating.edited, result.criteria[rating.criterion].kind = cells["edit"], "text"
    elif rating.value is None and not rating.not_applicable and not cells["score"]:
        return beside
    marked = rating
    if result.criteria[rating.criterion].kind not in _WITH_MARKS and cells.get("errors"):
        spans = CriterionRecord(kind="spans", lower_is_better=True, weights=weights_from(cells))
        result.criteria.setdefault(ESA_SPANS, spans)
        marked = replace(rating, criterion=ESA_SPANS, value=None, not_applicable=False)
        beside.append(marked)
    if (second := _number(cells, "second_score")) is not None:
        rating.second = replace(rating, value=second, not_applicable=False)
    if result.criteria[marked.criterion].kind in _WITH_MARKS:
        marked.marks = _marks(cells, "errors")
        if cells.get("second_errors"):
            marked.second = replace(marked, marks=_marks(cells, "second_errors"), second=None)
    rating.ruling = _number(cells, "ruling")
    return [rating, *beside]


def _number(cells: Mapping[str, str], column: str) -> float | None:
    text = cells.get(column, "")
    number = number_in(text)
    if text and number is None:
        raise InputError(f"The {column} “{text[:60]}” is not a number.")
    return number


def _json(cells: Mapping[str, str], column: str, kind: type) -> Any:
    if not cells.get(column):
        return None
    try:
        value = json.loads(cells[column])
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, kind):
        raise InputError(f"The “{column}” cell is not as Daing exported it.")
    return value


def _marks(cells: Mapping[str, str], column: str) -> list[Mark]:
    marks = []
    for span in _json(cells, column, list) or []:
        parts = [span.get(name) for name in Mark._fields] if isinstance(span, dict) else []
        if [type(part) for part in parts] != _MARK_TYPES or parts[0] not in _SIDES:
            raise InputError(f"The “{column}” cell is not as Daing exported it.")
        marks.append(Mark._make(parts))
    return marks
