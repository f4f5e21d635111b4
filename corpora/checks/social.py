"""Emoji, links and hashtags, which a translation should carry over."""

import unicodedata
from collections.abc import Callable, Iterator

import regex

from corpora.checks.pairs import EMOJI_PATTERN, HASHTAG, LINK, MENTION, Flag, Pair, quoted

_TYPOGRAPHY = frozenset("©®™‼⁉↔")  # pictographs to Unicode, but punctuation to a translator
_MOST_NAMED = 5


def check_emoji(pair: Pair) -> Iterator[Flag]:
    if not pair.is_all_prose:
        texts = pair.source.text, pair.target.text
        yield from _lost_or_added(texts, EMOJI_PATTERN, "emoji", _emoji_key)


def check_links(pair: Pair) -> Iterator[Flag]:
    if pair.is_all_prose:
        return
    source, target = pair.source, pair.target
    yield from _lost_or_added(
        (source.text, target.text), LINK, "link", lambda link: link.rstrip("/")
    )
    yield from _lost_or_added((source.unlinked, target.unlinked), MENTION, "mention", _mention_key)


def check_hashtags(pair: Pair) -> Iterator[Flag]:
    if pair.is_all_prose:
        return
    # A hashtag may be translated, so only their number must stay the same.
    source = HASHTAG.findall(pair.source.unlinked)
    target = list(HASHTAG.finditer(pair.target.unlinked))
    if len(source) > len(target):
        kept = {match[0] for match in target}
        lost = next((tag for tag in source if tag not in kept), source[0])
        yield Flag(f"The source’s hashtag {quoted(lost)} is missing.")
    elif len(source) < len(target):
        known = set(source)
        added = next((match for match in target if match[0] not in known), target[0])
        yield Flag(f"The hashtag {quoted(added[0])} is not in the source.", *added.span())


def _mention_key(mention: str) -> str:
    """Chinese and Japanese keyboards type full-width letters."""
    return unicodedata.normalize("NFKC", mention).casefold()


def _emoji_key(emoji: str) -> str:
    bare = emoji.replace("\ufe0f", "").replace("\ufe0e", "")
    return "" if bare in _TYPOGRAPHY else bare


def _lost_or_added(
    texts: tuple[str, str], pattern: regex.Pattern[str], noun: str, key: Callable[[str], str]
) -> Iterator[Flag]:
    source, target = (
        {key(match[0]): match for match in pattern.finditer(text) if key(match[0])}
        for text in texts
    )
    if lost := [match for name, match in source.items() if name not in target]:
        yield Flag(f"The source’s {noun} {_named(lost)} is missing.")
    if added := [match for name, match in target.items() if name not in source]:
        yield Flag(f"The {noun} {_named(added)} is not in the source.", *added[0].span())


def _named(matches: list[regex.Match[str]]) -> str:
    return quoted(" ".join(match[0] for match in matches[:_MOST_NAMED]), most=120)
