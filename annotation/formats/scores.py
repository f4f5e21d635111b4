"""Scores and scales, as people type them."""

import math
import re
import unicodedata
from collections.abc import Iterable

from ground.errors import InputError

LARGEST_SCORE = 1e12
NOT_APPLICABLE = frozenset({"n/a", "na", "n.a.", "n.a", "not applicable", "မသက်ဆိုင်", "မသက်ဆိုင်ပါ"})
NOT_RATED = frozenset({"", "-", "–", "—", "none", "null", "nan"})

# \d and float() both take Burmese digits.
_NUMBER = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?"
_SCORE = re.compile(_NUMBER)
_SCALE = re.compile(rf"\s*({_NUMBER})\s*(?:-|–|—|\.\.|to)\s*({_NUMBER})\s*")
_THOUSANDS = re.compile(r"[+-]?[^\D0၀]\d{0,2},\d{3}")


def number_in(text: str, decimal_mark: str = "") -> float | None:
    """A comma is a decimal mark, but `1,234` is a number only where `decimal_mark` says which."""
    if not text.isascii():
        # The letter wa is drawn like the Burmese zero, and is often typed for it.
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("ဝ", "၀")
    if "," in text and decimal_mark != "," and could_be_thousands(text):
        text = text.replace(",", "") if decimal_mark else ""
    if len(text) > 40 or not _SCORE.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return number if abs(number) <= LARGEST_SCORE else None


def could_be_thousands(text: str) -> bool:
    return _THOUSANDS.fullmatch(text) is not None


def json_number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return float(value) if abs(value) <= LARGEST_SCORE and math.isfinite(value) else None


def parse_scale(text: str) -> tuple[float, float]:
    match = _SCALE.fullmatch(text.replace("−", "-")[:100])
    low, high = map(number_in, match.groups()) if match else (None, None)
    if low is None or high is None or low >= high:
        raise InputError(f"“{text}” is not a scale. Give its lowest and highest score, as in 1-5.")
    return low, high


def parse_weights(pairs: Iterable[str]) -> dict[str, float]:
    weights = {}
    for pair in pairs:
        name, _, text = pair.rpartition("=")
        weight = number_in(text.strip())
        if not name.strip() or weight is None or weight < 0:
            raise InputError(f"“{pair}” is not a weight. Write it as in critical=25.")
        weights["-".join(name.lower().replace("!", "").split())] = weight
    return weights


def write_scale(low: float, high: float) -> str:
    """The ends are joined by "to", because a spreadsheet turns 1-5 into a date."""
    return f"{low:.15g} to {high:.15g}"
