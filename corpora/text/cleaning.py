"""Give Burmese text that looks the same the same code points, for metrics and checks."""

import re
import unicodedata
from functools import lru_cache

from corpora.text.languages import is_burmese
from corpora.text.letters import (
    CLOSING_CONSONANT,
    DIGITS,
    INVISIBLE,
    KILLED,
    LETTERS,
    MYANMAR,
    SIGNS,
)
from corpora.text.visual_order import in_storage_order

CLEANING_VERSION = 2
"""Signatures hold this. Raise it whenever a rule here or in `visual_order` changes."""

_MYANMAR = re.compile(f"[{MYANMAR}]")
_DIGIT = re.compile(f"[{DIGITS}]")
_BEYOND_BURMESE = re.compile("[^\x00-\xff\u1000-\u104f\u2010-\u2027]")
_CHANGED_BY_NFC = ("\u1025\u102e", "\u1039\u1037", "\u103a\u1037")

# People type the visarga for the colon of a clock time, so it does not show a digit to be a letter.
_VOWEL_OR_MEDIAL = "[\u102b-\u1037\u1039-\u103e]"
_IS_A_LETTER = f"(?:{_VOWEL_OR_MEDIAL}|{CLOSING_CONSONANT})"

# Only neighbours known to be wrong are swapped. Sorting would break ကျွန်ုပ် and ယောက်ျား.
WRONG_NEIGHBOURS = (
    ("[\u102f\u1030]", "[\u102d\u102e\u1032]"),
    ("\u1036", "[\u102f\u1030]"),
    ("\u1037", "[\u102b-\u1032\u1036]"),
    ("\u1038", "[\u1036\u1037\u103a]"),
    ("[\u102d-\u1032\u1036]", "[\u103b-\u103e]"),
    ("\u103e", "[\u103b-\u103d]"),
    ("\u103d", "[\u103b\u103c]"),
)
# A search skips quickly to two signs in a row, and only there tries the alternatives.
_MISORDERED = re.compile(f"[{SIGNS}][{SIGNS}](?<={'|'.join(map(''.join, WRONG_NEIGHBOURS))})")
_REPEATED_SIGN = re.compile(f"([{SIGNS}])(?=\\1)")
_SIGN_RUN = re.compile(f"[{SIGNS}]{{2,8}}")

_LOOK_ALIKES = [
    (typed, re.compile(pattern), meant)
    for typed, pattern, meant in (
        ("ဥ", f"ဥ(?={KILLED})", "ဉ"),
        ("စျ", "စျ", "ဈ"),
        ("၄င်း", f"(?<![{DIGITS}])၄င်း", "၎င်း"),
        ("၇", f"၇(?={_IS_A_LETTER})", "ရ"),
        ("၀", f"၀(?={_IS_A_LETTER})", "ဝ"),
        ("၀", f"(?<=[{LETTERS}\u102b-\u1037\u103a-\u103e])၀(?![.,:]?[{DIGITS}])", "ဝ"),
        ("း၀", f"(?<=[^{DIGITS}]း)၀(?![.,:]?[{DIGITS}])", "ဝ"),
    )
]
_WA_IN_NUMBER = re.compile(
    f"[{DIGITS}](?:[{DIGITS}]|ဝ(?!{_IS_A_LETTER})|,(?=ဝ[ဝ{DIGITS}]{{2}})|\\.(?=ဝ[{DIGITS}]))+"
    f"|(?<![{MYANMAR}])ဝ(?=\\.?[{DIGITS}])"
    # Some corpora have a space after every syllable, and so after every digit.
    f"|(?<![{DIGITS}])[{DIGITS}](?: (?:[.,] )?[ဝ{DIGITS}](?![{LETTERS}{SIGNS}{DIGITS}]))+"
)


def clean(text: str, language: str) -> str:
    """Other languages are returned unchanged, so that their scores equal sacreBLEU's."""
    return clean_burmese(text) if is_burmese(language) else text


# The checks and the metrics ask for the same texts in turn.
@lru_cache(maxsize=4096)
def clean_burmese(text: str) -> str:
    if text.isascii():
        return text
    return clean_signs(in_storage_order(_visible(text)))


def clean_signs(text: str) -> str:
    """Do all of the clean-up except moving a sign to another consonant."""
    text = _composed(_visible(text))
    if not _MYANMAR.search(text):
        return text
    if _MISORDERED.search(text):
        text = _composed(_SIGN_RUN.sub(_in_order, text))
    text = _REPEATED_SIGN.sub("", text)
    for typed, pattern, meant in _LOOK_ALIKES:
        if typed in text:
            text = pattern.sub(meant, text)
    if "ဝ" in text and _DIGIT.search(text):
        text = _WA_IN_NUMBER.sub(lambda number: number[0].replace("ဝ", "၀"), text)
    return text


def _visible(text: str) -> str:
    for character in INVISIBLE:
        text = text.replace(character, "")
    return text


def _composed(text: str) -> str:
    """Python's own test for NFC gives up on any text with the vowel ီ, and then takes long."""
    if _BEYOND_BURMESE.search(text) or any(map(text.__contains__, _CHANGED_BY_NFC)):
        return unicodedata.normalize("NFC", text)
    return text


def _in_order(run: re.Match[str]) -> str:
    signs, swaps = run[0], 1
    while swaps:
        signs, swaps = _MISORDERED.subn(lambda pair: pair[0][::-1], signs)
    return signs
