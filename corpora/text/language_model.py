"""An n-gram language model, with interpolated Kneser-Ney smoothing, that says how usual a text is.

It counts the syllables of Burmese, and the characters of any other language.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

from corpora.text.cleaning import clean
from corpora.text.languages import is_burmese
from corpora.text.syllables import syllables

SYLLABLE_ORDER = 3
CHARACTER_ORDER = 6
DISCOUNT = 0.75
POSSIBLE_UNITS = 10_000
"""A unit that was never seen is taken to be one of this many."""
_EDGE = ""

Units = tuple[str, ...]


class LanguageModel:
    """Scoring changes the counts for a moment, so threads must not share a model."""

    def __init__(self, texts: Iterable[str], language: str) -> None:
        self.language = language
        self.order = SYLLABLE_ORDER if is_burmese(language) else CHARACTER_ORDER
        self._counts: Counter[Units] = Counter()
        self._totals: Counter[Units] = Counter()
        self._followers: Counter[Units] = Counter()
        # A text that is given twice is learnt once, so that it can be left out whole.
        self._learnt = set(filter(None, map(self.units, texts)))
        for units in self._learnt:
            self._count(units, 1)
        # Translations of one source share most of their n-grams.
        self._remembered = lru_cache(maxsize=10_000)(self._probability)

    def __len__(self) -> int:
        return len(self._learnt)

    def units(self, text: str) -> Units:
        folded = clean(text, self.language).casefold()
        return tuple(syllables(folded) if is_burmese(self.language) else " ".join(folded.split()))

    def perplexity(self, text: str, without: Iterable[str] = ()) -> float:
        """Give the perplexity per unit, as if the model had never learnt this text.

        Name in `without` other texts that must not help, such as the segment's own references.
        """
        units = self.units(text)
        left_out = {units, *map(self.units, without)} & self._learnt
        for each in left_out:
            self._count(each, -1)
        probability = self._probability if left_out else self._remembered
        logs = [math.log(probability(gram)) for gram in self._grams(units)]
        for each in left_out:
            self._count(each, 1)
        return math.exp(-sum(logs) / len(logs))

    def _grams(self, units: Units) -> Iterator[Units]:
        padded = (_EDGE,) * (self.order - 1) + units + (_EDGE,)
        return zip(*(padded[start:] for start in range(self.order)), strict=False)

    def _count(self, units: Units, step: int) -> None:
        for gram in self._grams(units):
            # A shorter n-gram counts the different units before it, not its own occurrences.
            while gram:
                before, context = self._counts.get(gram, 0), gram[:-1]
                self._counts[gram] = before + step
                self._totals[context] += step
                if before and before + step:
                    break
                self._followers[context] += step
                gram = gram[1:]

    def _probability(self, gram: Units) -> float:
        probability = 1 / POSSIBLE_UNITS
        for start in reversed(range(self.order)):
            context = gram[start:-1]
            if not (total := self._totals.get(context)):
                break
            seen = max(self._counts.get(gram[start:], 0) - DISCOUNT, 0)
            probability = (seen + DISCOUNT * self._followers[context] * probability) / total
        return probability
