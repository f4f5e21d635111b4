"""Translation edit rate (Snover et al., 2006), with exactly sacreBLEU's results.

The search is Tercom's: make the best shift of a run of words until none helps. It is faster here
because an unrestricted edit distance, computed in C, bounds what each shift can gain, so that
usually only the winner is measured within the beam.
"""

import math
from collections.abc import Sequence

from rapidfuzz.distance import LCSseq, Levenshtein

from evaluation.metrics.base import CountingScorer, Counts, Metric, Settings, one_by_one
from evaluation.metrics.beam import BEAM_WIDTH, Beam
from evaluation.metrics.tokens import as_letters, edit_tokeniser

LONGEST_SHIFT = 10
FARTHEST_SHIFT = 50
MOST_CANDIDATES = 1000

# The run's length, its start and its destination.
Shift = tuple[int, int, int]


def count_edits(translation: Sequence[str], reference: Sequence[str]) -> int:
    if not translation or not reference:
        return len(translation) + len(reference)
    ours, theirs = as_letters(translation, reference)
    is_short = len(theirs) < BEAM_WIDTH  # Then the beam restricts nothing.
    distance = Levenshtein.distance(ours, theirs) if is_short else -1
    if is_short and distance <= abs(len(ours) - len(theirs)) + 1:
        return distance
    # No order of the words does better than to match all that the two have in common. A shift
    # costs one edit, so within one edit of that floor it cannot lower the total.
    shared = LCSseq.similarity("".join(sorted(ours)), "".join(sorted(theirs)))
    good_enough = max(len(ours), len(theirs)) - shared + 1
    if is_short and distance <= good_enough:
        return distance
    beam = Beam(theirs, ours)
    shifts, allowance = 0, MOST_CANDIDATES
    while beam.distance > good_enough:
        candidates = _possible_shifts(beam, allowance)
        allowance -= len(candidates)
        if allowance <= 0 or not _make_best_shift(beam, candidates):
            break
        shifts += 1
    return shifts + beam.distance


def _possible_shifts(beam: Beam, allowance: int) -> list[Shift]:
    """List the runs with a wrong word that match the reference at a place that is wrong too."""
    ours, theirs = beam.translation, beam.reference
    partners, to_error, to_reference_error = beam.alignment()
    shifts: list[Shift] = []
    size = len(ours)
    for start, right_words in enumerate(to_error):
        if right_words >= LONGEST_SHIFT or start + right_words >= size:
            continue
        shortest = ours[start : start + right_words + 1]
        if shortest not in theirs:
            continue
        place = start - FARTHEST_SHIFT - 1 if start > FARTHEST_SHIFT else -1
        while 0 <= (place := theirs.find(shortest, place + 1)) <= start + FARTHEST_SHIFT:
            offset = partners[place] - start
            their_right_words = to_reference_error[place]
            length = (right_words if right_words > their_right_words else their_right_words) + 1
            while (
                length <= LONGEST_SHIFT
                and not 0 <= offset < length
                and start + length <= size
                and ours[start : start + length] == theirs[place : place + length]
            ):
                for partner in {
                    partners[place - 1] if place else -1,
                    *partners[place : place + length],
                }:
                    shifts.append((length, start, partner + 1))
                length += 1
        if len(shifts) >= allowance:
            break
    return shifts


def _make_best_shift(beam: Beam, shifts: list[Shift]) -> bool:
    """Ties go to the longest run, then the earliest, then the earliest destination."""
    ours, theirs = beam.translation, beam.reference
    hopeful = []
    for length, start, target in set(shifts):
        end = start + length
        rest = ours[:start] + ours[end:]
        place = target - length if target > end else target
        moved = f"{rest[:place]}{ours[start:end]}{rest[place:]}"
        least = Levenshtein.distance(moved, theirs)
        if least < beam.distance:
            hopeful.append((least, -length, start, target, place, moved))

    hopeful.sort()
    if hopeful and len(theirs) < BEAM_WIDTH:
        least, _, start, _, place, moved = hopeful[0]
        beam.move_to(moved, min(start, place), least)
        return True

    best, winner = (beam.distance, -math.inf, 0, 0), None
    for least, shortness, start, target, place, moved in hopeful:
        if (least, shortness, start, target) > best:
            break
        first, end = min(start, place), max(start, place) - shortness
        distance = beam.distance_of(moved, first, end)
        if (distance, shortness, start, target) < best:
            best, winner = (distance, shortness, start, target), (moved, first, distance)
    if winner:
        beam.move_to(*winner)
    return winner is not None


def edit_rate(counts: Counts) -> float:
    edits, length = counts
    return 100 * (edits / length if length else float(edits > 0))


def scorer(settings: Settings) -> CountingScorer:
    tokeniser = edit_tokeniser(settings)

    @one_by_one
    def count(translation: str, references: Sequence[str]) -> Counts:
        words = tokeniser.lower_case_words(translation)
        targets = [tokeniser.lower_case_words(text) for text in references]
        fewest = min(count_edits(words, target) for target in targets)
        return fewest, sum(map(len, targets)) / len(targets)

    return CountingScorer(
        f"case:lc|{tokeniser.signature}|norm:no|punct:yes|as:sacrebleu-2", count, edit_rate
    )


METRIC = Metric(
    "ter",
    "TER",
    "Words to insert, delete, change or move to reach the reference, per 100 of its words.",
    higher_is_better=False,
    bounds=(0, math.inf),
    scorer=scorer,
)
