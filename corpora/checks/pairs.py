"""What a check is given, and what it gives back."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import regex

from corpora.checks.terms import TermList
from corpora.text.languages import base_language, scripts_of
from corpora.text.letters import EMOJI, MYANMAR

# Languages that need no spaces are often written straight after a link.
_ENDS_A_LINK = MYANMAR + r"\u3000-\u30ff\uff00-\uffef\p{Han}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}"
LINK = regex.compile(
    rf"(?i:https?://|www\.)[^\s<>\"“”{_ENDS_A_LINK}]*[A-Za-z0-9/=_#%~-]"
    r"|(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]{1,64}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
)
# Neither can start inside a Latin word, but each may directly follow another of its kind.
HASHTAG = regex.compile(r"[#＃](?:(?<![A-Za-z0-9&#].)|(?<=[#＃]\w{1,99}.))(?=[\d_]*\p{L})\w+")
_HANDLE = "[A-Za-z0-9_Ａ-Ｚａ-ｚ０-９＿]"
MENTION = regex.compile(f"[@＠](?:(?<![A-Za-z0-9].)|(?<=[@＠]{_HANDLE}{{1,99}}.)){_HANDLE}+")
EMOJI_PATTERN = regex.compile(EMOJI)
_NOT_PROSE = regex.compile("|".join(p.pattern for p in (LINK, HASHTAG, MENTION, EMOJI_PATTERN)))
# Every hashtag, mention, address and emoji has one of these, which are far quicker to look for.
_SIGN_OF_MORE_THAN_PROSE = re.compile(
    "[#＃@＠©®\u203c-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001ffff]"
)

# Characters, spaces aside, that a script takes to say what English says in one. Only the figure
# for Myanmar is measured (the median on NTREX); the others are estimates.
_LENGTH_BY_SCRIPT = {"Mymr": 1.41, "Hani": 0.35, "Hang": 0.5, "Ethi": 0.65, "Hebr": 0.8}
_LENGTH_BY_SCRIPT |= {"Arab": 0.85, "Khmr": 1.3, "Taml": 1.3, "Mlym": 1.3, "Tibt": 1.3}
_LENGTH_BY_LANGUAGE = {"ja": 0.5, "vi": 0.95}


class CleanedText:
    """A cleaned text. A source is analysed once for all its translations."""

    def __init__(self, text: str, language: str) -> None:
        self.text, self.language, self.scripts = text, language, scripts_of(language)
        self.is_all_prose = not (
            _SIGN_OF_MORE_THAN_PROSE.search(text) or "://" in text or "www." in text.lower()
        )
        self.prose = text if self.is_all_prose else blanked(_NOT_PROSE, text)
        """This is the text without its links, hashtags, mentions and emoji."""

    @cached_property
    def unlinked(self) -> str:
        """This is the text without its links, in which # and @ mean something else."""
        return blanked(LINK, self.text)

    @cached_property
    def unspaced(self) -> str:
        return "".join(self.prose.split())

    @cached_property
    def length(self) -> float:
        """The text would take about this many characters in English, spaces aside."""
        usual = _LENGTH_BY_LANGUAGE.get(base_language(self.language))
        usual = usual or _LENGTH_BY_SCRIPT.get(self.scripts[0] if self.scripts else "", 1.0)
        if usual == 1.0:
            return len(self.unspaced)
        latin = len(self.unspaced.encode("ascii", "ignore")) if "Latn" not in self.scripts else 0
        return latin + (len(self.unspaced) - latin) / usual


@dataclass(frozen=True)
class Pair:
    source: CleanedText
    target: CleanedText
    terms: TermList = field(default_factory=TermList)

    @property
    def is_all_prose(self) -> bool:
        return self.source.is_all_prose and self.target.is_all_prose


@dataclass(frozen=True)
class Flag:
    detail: str
    start: int | None = None
    end: int | None = None
    """These give the place of the fault. They are None if it has no one place in the text."""


def blanked(pattern: re.Pattern[str] | regex.Pattern[str], text: str) -> str:
    """Replace each match with spaces, so that places in the text stay the same."""
    return str(pattern.sub(lambda match: " " * len(match[0]), text))


def quoted(text: str, most: int = 60) -> str:
    return f"“{text}”" if len(text) <= most else f"“{text[:most]}…”"
