"""Numbers written in digits, in any script."""

import re
import unicodedata
from decimal import Decimal

from corpora.text.numbers.mentions import Certainty, Mention, decimals

NUMERAL = (
    r"[0၀]\d{1,4}(?:[ -]\d{3,9})+(?![.,]?\d)"  # a phone number
    r"|\d{1,3}(?:(?:[ \u00a0\u202f'’]|, )\d{3})+(?![.,]?\d)"
    r"|\d+(?:[.,:း]\d+|၊\d{3}(?!\d))*"
)
SPACED_NUMERAL = (
    r"\d(?: (?:[.,:း] )?\d)+(?![.,]?\d)"
    r"|\d{1,3}(?: , \d{3})+(?: \. \d+)?(?!\d)|\d{1,3} \. \d{1,3}(?!\d)"
)
"""A number in a corpus that has a space after every syllable, or around every punctuation mark."""

_DIGIT = re.compile(r"\d")
_NUMERAL = re.compile(rf"(?=\d)(?:{NUMERAL})")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:[ \u00a0\u202f'’၊]|, ?)\d{2,3})*(?<=\d{3})(?:\.\d+)?")
_GROUPED_BY_POINTS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+,\d+")
_PLAIN = re.compile(r"\d+(?:\.\d+)?")
_IN_PIECES = re.compile(r"0\d+(?:[ -]\d+)+|\d(?: \d)+")
_SPACED_SEPARATOR = re.compile(" [.,:း] ")
_BARE_POINT_BEFORE = re.compile(r"(?<![^\s(=<>$-])\.$")
_CLOCK = re.compile(r"([01]?\d|2[0-4])[.:း]([0-5]\d)")
_HALF_OF_DAY = re.compile(r"\s?(?:[ap]\.?m\b|နာရီ|h\b|Uhr)", re.IGNORECASE)
_NAME_BEFORE = re.compile(r"(?:[A-Za-z]|[A-Z][A-Za-z]*-)$")
_YEAR_BEFORE = re.compile(r"(\d\d)\d\d\s?[-–/]\s?$")
_LOOK_BACK = 12
_MOST_DIGITS = 24


def read(text: str) -> list[Mention]:
    matches = _NUMERAL.finditer(text, first.start()) if (first := _DIGIT.search(text)) else ()
    return [numeral(text, *match.span(), decimal_comma=True) for match in matches]


def numeral(text: str, start: int, end: int, *, decimal_comma: bool = False) -> Mention:
    """Read what NUMERAL matched at this place."""
    written = text[start:end]
    if not written.isascii():
        written = "".join([str(unicodedata.decimal(sign, sign)) for sign in written])
    if is_spaced := bool(_SPACED_SEPARATOR.search(written)):
        written = written.replace(" ", "")
    before = text[max(0, start - _LOOK_BACK) : start]
    values = _whole_values(written, decimal_comma)
    parts: list[tuple[Decimal, ...]] = []

    if clock := _CLOCK.fullmatch(written):
        hour, minutes = int(clock[1]), int(clock[2])
        parts = [_hours(hour), decimals([minutes])] if minutes else [_hours(hour)]
    elif not values or is_spaced or " " in written or "-" in written:
        parts = [decimals([Decimal(piece)]) for piece in re.findall(r"\d+", written)]
    elif written.isdigit() and len(written) <= _MOST_DIGITS:
        if int(written) <= 24 and _HALF_OF_DAY.match(text, end):
            values += _hours(int(written))
        if len(written) == 2 and (year := _YEAR_BEFORE.search(before)):
            values.append(Decimal(year[1] + written))
        if _BARE_POINT_BEFORE.search(before):
            values.append(Decimal(f"0.{written}"))

    # The 19 of COVID-19 goes when the name is translated or shortened.
    certainty = Certainty.LIKELY if _NAME_BEFORE.search(before) else Certainty.CERTAIN
    return Mention(start, end, decimals(values), certainty, tuple(parts), in_digits=True)


def _whole_values(written: str, decimal_comma: bool) -> list[Decimal]:
    if written.isdecimal():
        return [Decimal(written)]
    values = []
    if _PLAIN.fullmatch(written) or _GROUPED.fullmatch(written) or _IN_PIECES.fullmatch(written):
        values.append(Decimal(re.sub(r"[^\d.]", "", written)))
    if (decimal_comma or not values) and _GROUPED_BY_POINTS.fullmatch(written):
        values.append(Decimal(written.replace(".", "").replace(",", ".")))
    return values


def _hours(hour: int) -> tuple[Decimal, ...]:
    return decimals([hour, hour - 12 if hour > 12 else hour + 12])
