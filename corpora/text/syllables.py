"""Cut text into syllables for metrics, and into the units that a judge can tap."""

import regex

from corpora.text.letters import EMOJI, INVISIBLE, KILLED, MYANMAR, STACK

# Burmese consonants, then those that Mon, Karen and Shan add.
_CONSONANT = (
    "[\u1000-\u1022\u1050\u1051\u105a-\u105d\u1061\u1065\u1066\u106e-\u1070\u1075-\u1081\u108e]"
)
_SYLLABLE = rf"[{MYANMAR}](?:{STACK}{_CONSONANT}|\p{{M}}|{_CONSONANT}(?={KILLED}))*"
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Tibetan}"

_TOKEN = regex.compile(
    rf"{_SYLLABLE}|{EMOJI}|(?:\p{{Latin}}\p{{M}}*)+"
    rf"|(?:[^\P{{L}}\p{{Latin}}{MYANMAR}]\p{{M}}*)+|\S"
)
_SPACE_IN_BURMESE = regex.compile(rf"(?<=[{MYANMAR}])\s+(?=[{MYANMAR}])")

# The text is not cleaned here, so a syllable may hold invisible characters or ဥ typed for ဉ.
_HIDDEN = f"[{INVISIBLE}\u200d]*"
_SYLLABLE_AS_TYPED = (
    rf"[{MYANMAR}](?:{_HIDDEN}(?:{STACK}{_CONSONANT}|\p{{M}}"
    rf"|(?:{_CONSONANT}|ဥ)(?={_HIDDEN}{KILLED})))*"
)
_WORD_PART = rf"(?:[^\W_{MYANMAR}{_UNSPACED}]\p{{M}}*)+"
_TAP_UNIT = regex.compile(
    rf"{EMOJI}|[၀-၉]+(?:[.,][၀-၉]+)*(?!\p{{M}}|{_CONSONANT}{KILLED})|{_SYLLABLE_AS_TYPED}"
    rf"|[เแโใไເແໂໃໄ]?[{_UNSPACED}](?:\u17d2\p{{Khmer}}|[\p{{M}}ำຳ])*"
    rf"|{_WORD_PART}(?:(?:['’]|(?<=[0-9])[.,](?=[0-9])){_WORD_PART})*"
    rf"|[^\s{INVISIBLE}]\p{{M}}*"
)


def syllables(text: str) -> list[str]:
    """Burmese syllables, whatever the spacing. Clean the text first.

    Each digit and punctuation mark is a token, as in sylbreak. A Latin word, an emoji or a run of
    another script is one token.
    """
    # Otherwise `regex` gives up the interpreter's lock and takes it again for every token.
    tokens: list[str] = _TOKEN.findall(_SPACE_IN_BURMESE.sub("", text), concurrent=False)
    return tokens


def tap_units(text: str) -> list[tuple[int, int]]:
    """Half-open code point ranges of the syllables, words, numbers, emoji and marks of any text."""
    return [match.span() for match in _TAP_UNIT.finditer(text)]
