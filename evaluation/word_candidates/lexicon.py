"""A bilingual word list, aligned on parallel text by how often two terms occur together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set

import numpy as np

from corpora.text.languages import scripts_of
from corpora.text.syllables import tap_units
from evaluation.unknown_words.spotting import UNSPACED_SCRIPTS, words_in

MOST_SYLLABLES = 7
# In a single sentence, every word occurs with every other.
FEWEST_MEETINGS = 2
LEAST_DICE = 0.3


def terms_in(text: str, language: str) -> set[str]:
    """Gives the words or, where a script has no spaces between words, each run of syllables."""
    words = [word.casefold() for word, _ in words_in(text) if not word[0].isdigit()]
    if UNSPACED_SCRIPTS.isdisjoint(scripts_of(language)):
        return set(words)
    return {
        word[start:end]
        for word in words
        for units in [tap_units(word)]
        for place, (start, _) in enumerate(units)
        for _, end in units[place : place + MOST_SYLLABLES]
    }


class Lexicon:
    def __init__(self, pairs: Iterable[tuple[set[str], set[str]]]) -> None:
        """Each pair holds the terms of a source and of its translation."""
        rows, numbers = defaultdict(list), dict[str, int]()
        self._targets = []
        for row, (source, target) in enumerate(pairs):
            for term in source:
                rows[term].append(row)
            own = [numbers.setdefault(term, len(numbers)) for term in target]
            self._targets.append(np.array(own, np.int32))
        self._rows = {term: own for term, own in rows.items() if len(own) >= FEWEST_MEETINGS}
        self._terms: list[str] = list(numbers)
        self._uses = np.bincount(self._in(range(len(self._targets))))
        self.known = sorted(self._rows, key=lambda term: (-len(self._rows[term]), term))
        """The commonest source terms come first."""

    def translation(self, term: str, hidden: Set[int]) -> str | None:
        """Finds the term with the highest Dice coefficient, as if the `hidden` pairs were gone."""
        rows = [row for row in self._rows.get(term, ()) if row not in hidden]
        targets, meetings = np.unique(self._in(rows), return_counts=True)
        targets, meetings = (each[meetings >= FEWEST_MEETINGS] for each in (targets, meetings))
        unseen = Counter(self._in(hidden).tolist())
        uses = self._uses[targets] - [unseen[target] for target in targets.tolist()]
        dice = 2 * meetings / (len(rows) + uses)
        if (best := float(dice.max(initial=0))) < LEAST_DICE:
            return None
        # A word's syllables occur wherever the word does, so the longest is the whole word.
        tied = (self._terms[int(target)] for target in targets[dice == best])
        return max(tied, key=lambda each: (len(each), each))

    def _in(self, rows: Iterable[int]) -> np.ndarray:
        return np.concatenate([np.zeros(0, np.int32), *(self._targets[row] for row in rows)])
