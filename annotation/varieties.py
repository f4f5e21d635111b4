"""A variety is a form of a language, such as Brazilian Portuguese or spoken Burmese."""

import re

VARIETY = "variety"
"""A judge's variety is their tag of this name."""
# Three letters count as a language only before a region, or "non-standard" would be "standard".
_WITH_LANGUAGE = re.compile(r"[a-z]{2} .+|[a-z]{3} ([a-z]{2}|[0-9]{3})")


def is_same_variety(first: str, second: str) -> bool:
    """Case and punctuation do not matter, and `BR` is short for `pt-BR`."""
    shorter, longer = sorted((_words(first), _words(second)), key=len)
    has_language = bool(_WITH_LANGUAGE.fullmatch(" ".join(longer)))
    return bool(shorter) and (shorter == longer or (has_language and shorter == longer[1:]))


def ends_with_variety(name: str, variety: str) -> bool:
    words = _words(variety)
    return bool(words) and _words(name)[-len(words) :] == words


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s_()\[\].,/-]+", text.casefold())
