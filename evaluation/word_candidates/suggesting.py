"""Suggest translations of a word in three ways, select one, and see how often that is right."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from corpora.text.syllables import tap_units
from evaluation.word_candidates.lexicon import Lexicon, terms_in
from evaluation.word_candidates.transliteration import transliterations
from ground.tables import Row

METHODS = "transliteration", "edit-distance", "embedding"
"""Other things being equal, a later method's candidate is selected."""
TRANSLITERATION, EDIT_DISTANCE, EMBEDDING = METHODS
CANDIDATES = 3
NEIGHBOURS = 10
LETTERS_FOR_AN_EDIT, MOST_EDITS = 3, 3
MOST_EMBEDDED = 5000

Embed = Callable[[Sequence[str]], np.ndarray]


class Candidate(NamedTuple):
    method: str
    rank: int
    text: str
    known_word: str = ""


@dataclass(frozen=True)
class Word:
    text: str
    candidates: list[Candidate]
    selected: Candidate | None
    references: list[str]
    """These translate the sentences in which it was left, and do not keep the word itself."""


class Suggester:
    def __init__(
        self, pairs: Iterable[tuple[str, str]], languages: tuple[str, str], embed: Embed | None
    ) -> None:
        self.languages, self.embed = languages, embed
        source, target = languages
        self.lexicon = Lexicon((terms_in(s, source), terms_in(t, target)) for s, t in pairs)

    def suggest(self, word: str, is_name: bool, hidden: Set[int], references: list[str]) -> Word:
        """The parallel pairs that are `hidden`, and the references, give no candidate."""
        key = word.casefold()
        written = transliterations(word, *self.languages)
        found = [Candidate(TRANSLITERATION, rank, text) for rank, text in enumerate(written, 1)]
        for method, near in ((EDIT_DISTANCE, self._spelt_like), (EMBEDDING, self._meaning_like)):
            found += islice(self._through(method, near(key), hidden), CANDIDATES)

        def merit(candidate: Candidate) -> tuple[bool, bool, int, int]:
            is_written = is_name and candidate.method == TRANSLITERATION
            votes = sum(other.text == candidate.text for other in found)
            return candidate.known_word == key, is_written, votes, METHODS.index(candidate.method)

        return Word(word, found, max(found, key=merit, default=None), references)

    def _through(
        self, method: str, neighbours: Iterable[str], hidden: Set[int]
    ) -> Iterator[Candidate]:
        seen: set[str] = set()
        for known in neighbours:
            if (term := self.lexicon.translation(known, hidden)) and term not in seen:
                seen.add(term)
                yield Candidate(method, len(seen), term, known)

    def _spelt_like(self, key: str) -> list[str]:
        edits = min(len(key) // LETTERS_FOR_AN_EDIT, MOST_EDITS)
        near = process.extract(
            key, self.lexicon.known, scorer=OSA.distance, score_cutoff=edits, limit=NEIGHBOURS
        )
        return [known for known, _, _ in near]

    def _meaning_like(self, key: str) -> list[str]:
        if not (self.embed and self.lexicon.known):
            return []
        cosines = self._vectors @ self.embed([key])[0]
        nearest = np.argsort(-cosines, kind="stable")[:NEIGHBOURS]
        return [self.lexicon.known[place] for place in nearest]

    @cached_property
    def _vectors(self) -> np.ndarray:
        assert self.embed
        return self.embed(self.lexicon.known[:MOST_EMBEDDED])


def is_in(candidate: str, references: Iterable[str]) -> bool:
    """It must stand as whole words or whole syllables, however they are spaced."""
    wanted = _spaced(candidate)
    return any(wanted in _spaced(reference) for reference in references)


def _spaced(text: str) -> str:
    text = text.casefold()
    return f" {' '.join(text[start:end] for start, end in tap_units(text))} "


def accuracy(words: Sequence[Word]) -> Iterator[Row]:
    """Gives the shares of the words with references that each method gets right."""
    if not (words := [word for word in words if word.references]):
        return
    methods = sorted({c.method for word in words for c in word.candidates}, key=METHODS.index)
    offers = {m: [[c for c in w.candidates if c.method == m] for w in words] for m in methods}
    offers["selected"] = [[word.selected] if word.selected else [] for word in words]
    offers["oracle"] = [word.candidates for word in words]
    # A common syllable is in most sentences, so unrelated references show what luck alone gives.
    half = len(words) // 2
    others = [*words[half:], *words[:half]]
    for method, offered in offers.items():
        right, lucky = (
            [
                [is_in(candidate.text, word.references) for candidate in own]
                for own, word in zip(offered, judged, strict=True)
            ]
            for judged in (words, others)
        )
        yield {
            "method": method,
            "words": len(words),
            "offered": fmean(map(bool, offered)),
            "coverage": fmean(map(any, right)),
            "accuracy": fmean(any(own if method == "oracle" else own[:1]) for own in right),
            "chance": fmean(map(any, lucky)) if half else None,
        }
