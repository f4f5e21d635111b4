"""When two cells that differ are the same name, id or sentence."""

import re
import unicodedata
from collections.abc import Callable, Set
from functools import lru_cache

from corpora.text.letters import INVISIBLE

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_DIGIT = re.compile(r"\d")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")


def same_text(first: str, second: str) -> bool:
    return first == second or _bare(first) == _bare(second)


def same_words(first: str, second: str) -> bool:
    """Other tools' files may quote or escape one sentence differently from row to row."""
    return first == second or _unpunctuated(first) == _unpunctuated(second)


def _unpunctuated(text: str) -> str:
    return "".join(mark for mark in _bare(text) if unicodedata.category(mark)[0] != "P")


def _bare(text: str) -> str:
    return unicodedata.normalize("NFC", "".join(visible(text).split()))


def visible(text: str) -> str:
    """Remove the zero-width marks that Burmese keyboards leave, and repeated spaces."""
    return " ".join(_INVISIBLE.sub("", text).split())


@lru_cache(maxsize=4096)
def plain_digits(text: str) -> str:
    """`၇` and `７` are `7`."""
    text = unicodedata.normalize("NFKC", visible(text))
    return _DIGIT.sub(lambda digit: str(int(digit[0])), text)


def plain_id(text: str) -> str:
    """`၇` and a data frame's `7.0` are both `7`. `007` is not."""
    text = plain_digits(text)
    return match[1] if (match := _WHOLE_NUMBER.fullmatch(text)) else text


@lru_cache(maxsize=4096)
def plain_name(text: str) -> str:
    """`Hla Hla`, `hla hla` and `HlaHla.` are one judge."""
    return _bare(plain_id(text)).casefold().removesuffix(".")


def other_spellings(
    names: set[str], known: Set[str], plain: Callable[[str], str] = plain_name
) -> dict[str, str]:
    """Map each new name to a known one that is spelt nearly alike and has no other use."""
    spare = {plain(name): name for name in sorted(known - names)}
    return {name: spare.pop(plain(name)) for name in sorted(names - known) if plain(name) in spare}
