"""Suggest translations of a word in three ways, select one, and see how often that is right."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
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
    in_reference: bool | None = None


class Word(NamedTuple):
    text: str
    candidates: list[Candidate]
    selected: Candidate | None


class References:
    """The translations of the sentences in which a word was left, less those that keep it."""

    def __init__(self, word: str, texts: Iterable[str]) -> None:
        kept = _spaced(word)
        self._lines = "\n".join(line for line in map(_spaced, set(texts)) if kept not in line)

    def __bool__(self) -> bool:
        return bool(self._lines)

    def __contains__(self, candidate: str) -> bool:
        """It must stand as whole words or whole syllables, however they are spaced."""
        return _spaced(candidate) in self._lines


def _spaced(text: str) -> str:
    text = text.casefold()
    return f" {' '.join(text[start:end] for start, end in tap_units(text))} "


class Suggester:
    def __init__(
        self, pairs: Iterable[tuple[str, str]], languages: tuple[str, str], embed: Embed | None
    ) -> None:
        self.languages, self.embed = languages, embed
        source, target = languages
        self.lexicon = Lexicon((terms_in(s, source), terms_in(t, target)) for s, t in pairs)

    def suggest(self, word: str, is_name: bool, hidden: Set[int], references: References) -> Word:
        """The parallel pairs that are `hidden`, and the references, give no candidate."""
        key = word.casefold()
        written = transliterations(word, *self.languages)
        found = [Candidate(TRANSLITERATION, rank, text) for rank, text in enumerate(written, 1)]
        for method, near in ((EDIT_DISTANCE, self._spelt_like), (EMBEDDING, self._meaning_like)):
            found += islice(self._through(method, near(key), hidden), CANDIDATES)
        if references:
            found = [each._replace(in_reference=each.text in references) for each in found]

        def merit(candidate: Candidate) -> tuple[bool, bool, int, int]:
            is_written = is_name and candidate.method == TRANSLITERATION
            votes = sum(other.text == candidate.text for other in found)
            return candidate.known_word == key, is_written, votes, METHODS.index(candidate.method)

        return Word(word, found, max(found, key=merit, default=None))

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


def accuracy(judged: Iterable[tuple[Word, References]]) -> Iterator[Row]:
    """Gives the shares of the words with references that each method gets right."""
    if not (pairs := [(word, own) for word, own in judged if own]):
        return
    words, references = zip(*pairs, strict=True)
    methods = sorted({c.method for word in words for c in word.candidates}, key=METHODS.index)
    offers = {m: [[c for c in w.candidates if c.method == m] for w in words] for m in methods}
    offers["selected"] = [[word.selected] if word.selected else [] for word in words]
    offers["oracle"] = [word.candidates for word in words]
    # A common syllable is in most sentences, so unrelated references show what luck alone gives.
    half = len(words) // 2
    others = references[half:] + references[:half]
    for method, offered in offers.items():
        right = [[candidate.in_reference for candidate in own] for own in offered]
        lucky = [[c.text in other for c in own] for own, other in zip(offered, others, strict=True)]
        yield {
            "method": method,
            "words": len(words),
            "offered": fmean(map(bool, offered)),
            "coverage": fmean(map(any, right)),
            "accuracy": fmean(any(own if method == "oracle" else own[:1]) for own in right),
            "chance": fmean(map(any, lucky)) if half else None,
        }
