"""CharacTER (Wang et al., 2016): move runs of words, then count edits to characters.

The results are those of the `cer` package. Its search tries every move in every round, which on
a very long segment takes hours, so there the words move only within short aligned pieces.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from evaluation.metrics.base import CountingScorer, Counts, Metric, Settings, one_by_one
from evaluation.metrics.tokens import as_letters, edit_tokeniser

MOST_WORDS = 300
MOST_MATCHING_PAIRS = 3000
PIECE_LENGTH = 50


def character_edit_rate(translation: Sequence[str], reference: Sequence[str]) -> float:
    """The rate runs from 0, for the reference itself, to 1."""
    if not translation or not reference:
        return float(bool(translation or reference))
    ours, theirs = as_letters(translation, reference, keep_order=True)
    word_of = dict(zip(ours, translation, strict=True))
    moved = "".join(_reorder(*piece) for piece in _pieces(ours, theirs))
    text = " ".join(word_of[letter] for letter in moved)
    edits = Levenshtein.distance(text, " ".join(reference))
    return min(1.0, (edits + _cost_of_moves(ours, moved, translation)) / len(text))


def _pieces(ours: str, theirs: str) -> list[tuple[str, str]]:
    if (
        max(len(ours), len(theirs)) <= MOST_WORDS
        and sum(map(theirs.count, ours)) <= MOST_MATCHING_PAIRS
    ):
        return [(ours, theirs)]
    path = [
        (min(step.src_start + n, step.src_end), min(step.dest_start + n, step.dest_end))
        for step in Levenshtein.opcodes(ours, theirs)
        for n in range(max(step.src_end - step.src_start, step.dest_end - step.dest_start))
    ]
    cuts = [*path[::PIECE_LENGTH], (len(ours), len(theirs))]
    return [(ours[i:next_i], theirs[j:next_j]) for (i, j), (next_i, next_j) in pairwise(cuts)]


def _reorder(ours: str, theirs: str) -> str:
    if not theirs or ours == theirs:
        return ours
    places: dict[str, list[int]] = {}
    for place, word in enumerate(theirs):
        places.setdefault(word, []).append(place)
    # A running rate, not a count: `cer` lets its rounding decide whether a level move is made.
    rate = Levenshtein.distance(ours, theirs) / len(theirs)
    while moves := set(_moves(ours, theirs, places)):
        closeness, best = max((-Levenshtein.distance(moved, theirs), moved) for moved in moves)
        gain = rate + closeness / len(theirs)
        if gain <= 0:
            break
        ours, rate = best, rate - gain
    return ours


def _moves(ours: str, theirs: str, places: dict[str, list[int]]) -> Iterator[str]:
    for start, word in enumerate(ours):
        for place in places.get(word, ()):
            if place != start:
                end = start + _shared_length(ours, start, theirs, place)
                rest = ours[:start] + ours[end:]
                yield rest[:place] + ours[start:end] + rest[place:]


def _shared_length(first: str, start: int, second: str, place: int) -> int:
    length, limit = 1, min(len(first) - start, len(second) - place)
    while length < limit and first[start + length] == second[place + length]:
        length += 1
    return length


def _cost_of_moves(before: str, after: str, words: Sequence[str]) -> float:
    """Each run that moved to the right costs the mean length of its words."""
    cost, start = 0.0, 0
    while start < len(before):
        place = -1 if before[start] == after[start] else after.find(before[start], start + 1)
        length = 1
        if place >= 0:
            length = _shared_length(before, start, after, place)
            cost += sum(map(len, words[start : start + length])) / length
        start += length
    return cost


def scorer(settings: Settings) -> CountingScorer:
    tokeniser = edit_tokeniser(settings)

    @one_by_one
    def count(translation: str, references: Sequence[str]) -> Counts:
        words = tokeniser.words(translation)
        return 100 * min(character_edit_rate(words, tokeniser.words(r)) for r in references), 1

    return CountingScorer(f"case:mixed|{tokeniser.signature}|whole:{MOST_WORDS}|as:cer-1.2", count)


METRIC = Metric(
    "character",
    "CharacTER",
    "Characters to edit, after moving words, per 100 characters of the translation.",
    higher_is_better=False,
    scorer=scorer,
)
