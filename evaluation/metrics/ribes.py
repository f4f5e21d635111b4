"""RIBES (Isozaki et al., 2010), with the results of NTT's scorer, version 1.03.1."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from operator import lt

from evaluation.metrics.base import CountingScorer, Counts, Metric, Settings, one_by_one
from evaluation.metrics.tokens import word_tokeniser

ALPHA = 0.25
BETA = 0.10


def ribes(translation: Sequence[str], reference: Sequence[str]) -> float:
    positions = align(translation, reference)
    placed, length, wanted = len(positions), len(translation), len(reference)
    if placed < 2 and not placed == 1 == wanted:
        return 0.0
    brevity = math.exp(BETA * (1 - wanted / length)) if length < wanted else 1.0
    return ascending_share(positions) * math.pow(placed / length, ALPHA) * brevity


def ascending_share(positions: Sequence[int]) -> float:
    """Normalised Kendall's tau: the share of pairs that strictly ascend."""
    if all(map(lt, positions, positions[1:])):
        return 1.0
    seen: list[int] = []
    ascending = 0
    for position in positions:
        smaller = bisect_left(seen, position)
        ascending += smaller
        seen.insert(smaller, position)
    return ascending / math.comb(len(positions), 2)


def align(translation: Sequence[str], reference: Sequence[str]) -> list[int]:
    """The reference position of each word that can be placed, in the translation's order."""
    places = {word: place for place, word in enumerate(reference)}
    if len(places) == len(reference):
        positions = [places[word] for word in translation if word in places]
        if len(set(positions)) == len(positions):
            return positions
    # Each word is spelt as its last place in the reference, so that searches run in C.
    absent = len(reference)
    ours = "".join([chr(places.get(word, absent)) for word in translation])
    return _align_repeats(ours, "".join([chr(places[word]) for word in reference]))


def _align_repeats(ours: str, theirs: str) -> list[int]:
    """A repeated word is placed by the shortest context that is once in each text, left first."""
    positions, unsettled = list(map(theirs.find, ours)), []
    for index, word in enumerate(ours):
        if positions[index] >= 0 and (positions[index] != ord(word) or ours.count(word) > 1):
            # One neighbour settles nearly every case.
            left = ours[index - 1 : index + 1]
            before = theirs.find(left) if index else -1
            if before >= 0 and before == theirs.rfind(left) and ours.find(left) == ours.rfind(left):
                positions[index] = before + 1
                continue
            right = ours[index : index + 2]
            after = theirs.find(right) if len(right) == 2 else -1
            if (
                after >= 0
                and after == theirs.rfind(right)
                and ours.find(right) == ours.rfind(right)
            ):
                positions[index] = after
                continue
            positions[index] = -1
            if before >= 0 or after >= 0:
                unsettled.append(index)
    if unsettled:
        last = len(ours) - 1
        ahead = _unique_runs(ours, theirs, unsettled)
        behind = _unique_runs(ours[::-1], theirs[::-1], [last - i for i in unsettled[::-1]])
        for index in unsettled:
            on_left, on_right = behind.get(last - index), ahead.get(index)
            if on_left and (not on_right or on_left[0] <= on_right[0]):
                positions[index] = len(theirs) - 1 - on_left[1]
            elif on_right:
                positions[index] = on_right[1]
    return [position for position in positions if position >= 0]


def _unique_runs(ours: str, theirs: str, starts: list[int]) -> dict[int, tuple[int, int]]:
    """For each start, find the shortest run that is once in each text, and where they have it.

    A run that repeats still repeats without its first word, so `end` never has to move back.
    That keeps a long, looping output from taking quadratic time.
    """
    runs = {}
    end = 0
    for start in starts:
        end = max(end, start + 2)
        while end <= len(ours):
            run = ours[start:end]
            position = theirs.find(run)
            if (
                theirs.find(run, position + 1) < 0
                and ours.find(run) == start
                and ours.find(run, start + 1) < 0
            ):
                if position >= 0:
                    runs[start] = (len(run), position)
                break
            end += 1
    return runs


def scorer(settings: Settings) -> CountingScorer:
    tokeniser = word_tokeniser(settings)

    @one_by_one
    def count(translation: str, references: Sequence[str]) -> Counts:
        words = tokeniser.lower_case_words(translation)
        return max(ribes(words, tokeniser.lower_case_words(text)) for text in references), 1

    return CountingScorer(
        f"case:lc|{tokeniser.signature}|alpha:{ALPHA}|beta:{BETA}|as:ntt-1.03.1", count
    )


METRIC = Metric(
    "ribes",
    "RIBES",
    "Whether the words come in the reference's order.",
    digits=3,
    bounds=(0, 1),
    scorer=scorer,
)
