"""What people and tools put in a cell of scores or of errors."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from annotation.formats.marks import Mark, category_key
from annotation.formats.scores import NOT_APPLICABLE, NOT_RATED, number_in
from ground.storable import UNSTORABLE
from importing.reading.spelling import visible

_OUT_OF = re.compile(r"([\d.,]+) ?(?:/|out of) ?([\d.]+)", re.IGNORECASE)
# A form offers "5 - Excellent", "4 stars" or "Good (4)". A sentence may start with a number too.
_LABELLED = re.compile(
    r"(-?\d+)(?:(?: [-–:=] ?|[-–:=] | \()[^\W\d_][^\d.။]{0,80}|[.)]? [A-Za-z]+(?: [a-z]+)?)"
    r"|[^\d.။]{1,60} \((-?\d+)\)"
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:r?uary|ch|il|e|y|ust|\w{0,3}ber)?"
DATE = re.compile(
    rf"\d{{4}}-\d\d-\d\d.*|\d\d?([/.-])\d\d?\1\d{{2,4}}|\d\d?\.?[ -]{_MONTH}|{_MONTH}[ -]\d\d?"
    r"|(?:\d\d?-|0\d\. ?)[A-Z][a-z]{2}"
)
"""A spreadsheet program shows these, once it has taken a score such as 4/5 for a date."""
_STARS = re.compile("(?:[★⭐]\\ufe0f?){1,10}☆{0,9}")
_LONGEST_LIST = 1000
BARE_LIST = re.compile(r"\d{1,3}(?:,(?:\d\d?|100)){2,}")
_BETWEEN_SCORES = re.compile(r" ?[;|] ?|, | ")
_BETWEEN_TAGS = re.compile(r"[,;|\n၊]")
_NO_ERRORS = {*NOT_RATED, *NOT_APPLICABLE, "no error", "no errors", "no-error", "no", "ok", "0"}
_SEVERITIES = ("minor", "major", "critical", "neutral")


class CellScore(NamedTuple):
    value: float
    out_of: float | None = None


def is_blank(text: str) -> bool:
    return text.casefold() in NOT_RATED


@lru_cache(maxsize=4096)
def score_in(text: str, decimal_mark: str = ",") -> CellScore | None:
    text = text.removesuffix("။")
    if (value := number_in(text, decimal_mark)) is not None:
        return CellScore(value)
    if DATE.fullmatch(text):
        return None
    if _STARS.fullmatch(text):
        return CellScore(float(text.count("★") + text.count("⭐")))
    if text.endswith("%"):
        text = f"{text[:-1]}/100"
    if match := _OUT_OF.fullmatch(text):
        value, top = number_in(match[1], decimal_mark), number_in(match[2])
        return CellScore(value, top) if value is not None and top else None
    if (match := _LABELLED.fullmatch(text)) and (
        value := number_in(match[1] or match[2])
    ) is not None:
        return CellScore(value)
    return None


@lru_cache(maxsize=4096)
def scores_in(cell: str, *, commas_divide: bool = False) -> Sequence[str]:
    """A cell's scores, as text. It holds several where it lists those of several judges."""
    text = visible(cell)
    if text[:1] in ("[", "{") and (values := _from_json(text)) is not None:
        return values
    inner = text[1:-1] if text[:1] + text[-1:] in ("[]", "()") else text
    divides = commas_divide or inner != text or BARE_LIST.fullmatch(text)
    if len(inner) > _LONGEST_LIST or (not divides and score_in(text)):
        return [text]
    has_other_mark = re.search("[;|]", inner)
    parts = _BETWEEN_SCORES.split(
        inner if has_other_mark or not divides else re.sub(" ?, ?", ";", inner)
    )
    parts = [part.strip("'\"") for part in parts]
    is_list = all(number_in(part, ",") is not None or is_unscored(part) for part in parts)
    return parts if is_list else [text]


def lowest_of(scores: Sequence[float], highest: float) -> float:
    """Marks out of ten start at 1, unless one of them is lower. Percentages start at 0."""
    return 1 if 1 < highest < 100 and min(scores, default=1) >= 1 else 0


def is_unscored(text: str) -> bool:
    return text.casefold() in NOT_RATED or text.casefold() in NOT_APPLICABLE


def _from_json(text: str) -> list[str] | None:
    """Label Studio writes a score as `[{"rating": 5}]` or `{"choices": ["5"]}`."""
    values = []
    for item in listed(text) or ():
        if isinstance(item, dict):
            item = next((item[key] for key in ("rating", "number", "choices") if key in item), item)
            item = item[0] if isinstance(item, list) and len(item) == 1 else item
        if not isinstance(item, str | None):
            return None
        values.append(item or "")
    return values or None


def listed(text: str) -> list[Any] | None:
    """The items of a cell that is JSON, or a list as Python prints it. Numbers stay text."""
    if text[:1] not in ("[", "{"):
        return None
    for spelling in (text, text.replace("'", '"')):
        try:
            value = json.loads(spelling, parse_int=str, parse_float=str, parse_constant=str)
            # JSON can spell out a NUL or half of a character, which nothing can store or show.
            if "\\u0000" in text or UNSTORABLE.search(json.dumps(value, ensure_ascii=False)):
                return None
        except (ValueError, RecursionError):
            continue
        return value if isinstance(value, list) else [value]
    return None


def errors_in(cell: str) -> tuple[list[str], list[Mark]]:
    """The keys of the error tags in a cell, and its spans where it has Label Studio's."""
    names: list[object] = []
    marks = []
    items = listed(cell)
    for item in _BETWEEN_TAGS.split(cell) if items is None else items:
        if not isinstance(item, dict):
            names.append(item)
            continue
        labels = item.get("labels") or item.get("choices")
        labels = [str(label) for label in labels] if isinstance(labels, list) else []
        if mark := _mark(item, labels):
            marks.append(mark)
        else:
            names += labels
    words = (visible(str(name)).casefold() for name in names)
    keys = (re.sub("[ _]+", "-", word) for word in words if word not in _NO_ERRORS)
    return list(dict.fromkeys(keys)), marks


def _mark(span: dict[str, Any], labels: list[str]) -> Mark | None:
    ends = [str(span.get(end)) for end in ("start", "end")]
    if not all(end.isdecimal() and len(end) < 10 for end in ends):
        return None
    severity = next((s for s in map(str.casefold, labels) if s in _SEVERITIES), "undecided")
    category = next((label for label in labels if label.casefold() != severity), "")
    text = str(span.get("text") or "")
    return Mark("translation", int(ends[0]), int(ends[1]), text, severity, category_key(category))
