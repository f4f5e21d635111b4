"""Tell from the letters of some texts which language they can be in."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import regex

from corpora.text.languages import base_language, normalise_language, scripts_of
from ground.errors import InputError

_LETTER = regex.compile(r"\p{L}")
_LINK = regex.compile(r"https?://\S+|[#@]\S+")
_SAMPLE = 200


def sample_of(texts: Iterable[str]) -> list[str]:
    """Texts from all through a column, without the empty ones."""
    filled = list(filter(None, texts))
    return filled[:: len(filled) // _SAMPLE + 1]


def share_in_language(texts: Sequence[str], language: str) -> float:
    """The share of texts with letters that are written in the language's script."""
    own = _letters_of(language)
    # Any text may hold Latin names, but Latin text seldom holds another script.
    needed = 0.75 if "Latn" in scripts_of(language) else 0.2
    verdicts = []
    for text in texts:
        words = _LINK.sub("", text[:500])
        if letters := len(_LETTER.findall(words)):
            verdicts.append(len(own.findall(words)) >= needed * letters)
    return sum(verdicts) / len(verdicts) if verdicts else 0.0


def scripts_differ(one: str, other: str) -> bool:
    return not set(scripts_of(one)) & set(scripts_of(other))


@lru_cache(maxsize=1024)
def same_language(name: str, language: str, *, other: str = "") -> bool:
    """Whether a code or name, as a file gives it, means this language in any region.

    From pt-BR into pt-PT, the code of the `other` side does not.
    """
    try:
        code = normalise_language(name)
    except InputError:
        return False
    return code == language or (code != other and base_language(code) == base_language(language))


@lru_cache(maxsize=64)
def _letters_of(language: str) -> regex.Pattern[str]:
    scripts = "".join(rf"\p{{Script={script}}}" for script in scripts_of(language))
    try:
        return regex.compile(rf"(?=\p{{L}})[{scripts}]") if scripts else _LETTER
    except regex.error:
        return _LETTER
