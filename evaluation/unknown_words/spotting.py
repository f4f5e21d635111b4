"""Find the source words that stand unchanged in a translation."""

from collections.abc import Iterator
from functools import cache, lru_cache

import icu
import regex
from spellchecker import SpellChecker

from corpora.checks.pairs import CleanedText
from corpora.text.cleaning import clean
from corpora.text.languages import base_language, is_burmese, scripts_of
from corpora.text.letters import MYANMAR

# A longer run of a script without spaces is a phrase, and is cut into words.
LONGEST_UNSPACED_WORD = 24
UNSPACED_SCRIPTS = frozenset({"Mymr", "Thai", "Laoo", "Khmr", "Hani", "Hira", "Kana", "Tibt"})

_NUMBER = r"\d+(?:[.,:/]\d+)*"
_LATIN = r"\p{Latin}[\p{Latin}\p{M}]*"
_MYANMAR_LETTERS = (
    "\u1000-\u103f\u1050-\u108f\u109a-\u109d\ua9e0-\ua9ef\ua9fa-\ua9fe\uaa60-\uaa76\uaa7a-\uaa7f"
)
_TOKEN = regex.compile(
    rf"(?:\p{{Lu}}\.){{2,}}|{_LATIN}(?:-?[0-9]+|[-'’&]?{_LATIN})*+|{_NUMBER}(?:{_LATIN})?"
    rf"|[{_MYANMAR_LETTERS}]+|(?:[^\P{{L}}\p{{Latin}}{MYANMAR}]\p{{M}}*)+"
)
_POSSESSIVES = ("'s", "’s")
_BRACKETED = regex.compile(r"\([^()]{0,120}\)")


@lru_cache(maxsize=8)  # A source is read for each of its translations, and for its own words.
def words_in(prose: str) -> list[tuple[str, int]]:
    """Each word or number, with where it starts."""
    return [(_bare(match[0]), match.start()) for match in _TOKEN.finditer(prose)]


@lru_cache(maxsize=8)
def _spellings(prose: str) -> dict[str, str]:
    return {word.casefold(): word for word, _ in words_in(prose)}


def _bare(word: str) -> str:
    return word[:-2] if word.endswith(_POSSESSIVES) else word


def split_unspaced(run: str, language: str) -> list[str]:
    breaker, text = (
        icu.BreakIterator.createWordInstance(icu.Locale(language)),
        icu.UnicodeString(run),
    )
    breaker.setText(text)
    ends = list(breaker)
    return [str(text[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


@cache
def dictionary_of(language: str) -> dict[str, int]:
    """Lower-case words with their frequencies. Empty for most languages, Burmese among them."""
    code = base_language(language)
    if code not in SpellChecker.languages():
        return {}
    return dict(SpellChecker(code).word_frequency.dictionary)


class Spotter:
    def __init__(self, source_language: str, target_language: str) -> None:
        self.language, self.target_language = source_language, target_language
        self.scripts = scripts_of(source_language) or ("Latn",)
        self.is_unspaced = self.scripts[0] in UNSPACED_SCRIPTS
        self.shares_script = self.scripts[0] in scripts_of(target_language)
        letters = "".join(rf"\p{{Script={script}}}" for script in self.scripts)
        digits = "0-9" if "Latn" in self.scripts else ""
        self.own_letter = regex.compile(f"[{letters}{digits}]")

    def cleaned(self, text: str, language: str) -> CleanedText:
        """Burmese is cleaned on either side, so that a copied word matches however it was typed."""
        cleaning = self.target_language if is_burmese(self.target_language) else self.language
        return CleanedText(clean(text, cleaning), language)

    def left_in(self, output: str, source: CleanedText) -> list[str]:
        """List the source's words that the translation repeats, once for each time that it does."""
        if not self.own_letter.search(output):
            return []
        translation = self.cleaned(output, self.target_language)
        # A term in brackets after its translation is a gloss.
        prose = translation.prose if "(" in source.prose else _BRACKETED.sub(" ", translation.prose)
        found = [word for word in self._candidates(prose) if self.own_letter.search(word)]
        if not found:
            return []
        if self.is_unspaced:
            return [word for word in found if self.is_in(word, source)]
        spellings = _spellings(source.prose)
        shared = (spellings.get(word.casefold()) for word in found)
        # A word that both languages have, such as German "in", has not been left untranslated.
        target_words = dictionary_of(self.target_language) if self.shares_script else {}
        return [word for word in shared if word and word not in target_words]

    def is_in(self, word: str, text: CleanedText) -> bool:
        if self.is_unspaced and not word[0].isdigit():
            return word in text.unspaced
        return word.casefold() in _spellings(text.prose)

    def _candidates(self, prose: str) -> Iterator[str]:
        for word in map(_bare, _TOKEN.findall(prose)):
            if self.is_unspaced and len(word) > LONGEST_UNSPACED_WORD:
                yield from split_unspaced(word, self.language)
            else:
                yield word
