"""Systems in order, with every pair tested, rank ranges and clusters."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from evaluation.stats.arrays import TIE_DIGITS, codes
from evaluation.stats.assisted import Assisted, levelled_means
from evaluation.stats.corrections import CORRECTIONS
from evaluation.stats.differences import (
    Difference,
    at_any_time,
    difference,
    more_ratings_needed,
    wmt_difference,
)
from evaluation.stats.intervals import ALPHA
from evaluation.stats.scores import SegmentScores

TESTS: dict[str, Callable[..., Difference]] = {"cluster": difference, "wmt": wmt_difference}


@dataclass(frozen=True)
class Comparison:
    first: int
    second: int
    difference: Difference
    p_value: float | None
    winner: int | None
    more_ratings: int | None


@dataclass(frozen=True)
class Standings:
    order: list[int]
    """The best system comes first."""
    comparisons: list[Comparison]

    def rank_range(self, system: int) -> tuple[int, int]:
        winners = [
            pair.winner
            for pair in self.comparisons
            if pair.winner is not None and system in (pair.first, pair.second)
        ]
        wins = winners.count(system)
        return len(winners) - wins + 1, len(self.order) - wins

    def rivals(self) -> list[int]:
        """Returns the systems that the leader has not been shown to beat, the nearest first."""
        leader = self.order[0]
        return [p.second for p in self.comparisons if p.first == leader and p.winner != leader]

    def contenders(self, share_spent: float) -> list[int]:
        """Returns the systems that are worth more ratings, if the aim is to find the best.

        The field shrinks at the pace of successive halving, and the leader is alone once it has
        beaten everyone. A rival that sits out a round comes back if others fall behind it. One
        with too few ratings for a test stays, as when a judge has gone offline with the rest.
        """
        places = max(2, math.ceil(len(self.order) ** (1 - share_spent)))
        leader = self.order[0]
        kept = [leader, *self.rivals()][:places]
        untested = [p.second for p in self.comparisons if p.first == leader and p.p_value is None]
        return kept + [system for system in untested if system not in kept]

    def clusters(self) -> dict[int, int]:
        """A new cluster starts where every system above beats every system below."""
        place = {system: index for index, system in enumerate(self.order)}
        reach = dict(place)
        for pair in self.comparisons:
            if pair.winner != pair.first:
                reach[pair.first] = max(reach[pair.first], place[pair.second])
        numbers, number, end = {}, 0, -1
        for system in self.order:
            number += place[system] > end
            end = max(end, reach[system])
            numbers[system] = number
        return numbers


def levels_of(
    systems: Mapping[int, SegmentScores], *, use_z: bool = False, is_sequential: bool = False
) -> dict[int, float]:
    """Returns the means, adjusted so that a system gains nothing by missing a hard campaign.

    Each mean in a campaign is fitted as a system's level plus a campaign's, which gives the plain
    means where every campaign has every system. A system that rounds have dropped gains nothing
    by missing hard segments either.
    """
    parts: dict[int, dict[int, SegmentScores]] = defaultdict(dict)
    for place, scores in enumerate(systems.values()):
        for at, own in scores.by_campaign().items():
            parts[at][place] = own
    count_equally = [scores.strata is not None for scores in systems.values()]
    cells = []
    for at, rated in parts.items():
        plain = {place: own.values(use_z).mean() for place, own in rated.items()}
        for place, mean in (levelled_means(rated, use_z) if is_sequential else plain).items():
            cells.append((place, at, mean, 1 if count_equally[place] else len(rated[place])))
    campaigns = len(parts)
    if not cells or (len(cells) == len(systems) * campaigns and not is_sequential):
        return {system: scores.mean(use_z=use_z).value for system, scores in systems.items()}
    system, campaign, means, weights = map(np.array, zip(*cells, strict=True))
    design = np.hstack((np.eye(len(systems))[system], np.eye(campaigns)[codes(campaign)]))
    root = np.sqrt(weights)
    fitted = np.linalg.lstsq(design * root[:, None], (means - means.mean()) * root, rcond=None)[0]
    levels = fitted[: len(systems)] + fitted[len(systems) :].mean() + means.mean()
    return dict(zip(systems, levels.tolist(), strict=True))


def standings(
    systems: Mapping[int, SegmentScores],
    *,
    lower_is_better: bool = False,
    use_z: bool = False,
    test: str = "cluster",
    correction: str = "holm",
    assisted: Assisted | None = None,
    is_sequential: bool = False,
) -> Standings:
    """`assisted` replaces the plain means and the test. Sequential tests allow repeated looks."""
    if assisted:
        levels = assisted.levels
    else:
        levels = levels_of(systems, use_z=use_z, is_sequential=is_sequential)

    def compare(a: int, b: int) -> Difference:
        gap = (
            assisted.difference(a, b)
            if assisted
            else TESTS[test](systems[a], systems[b], use_z=use_z)
        )
        return at_any_time(gap) if is_sequential else gap

    def badness(system: int) -> tuple[float, int]:
        mean = round(levels[system], TIE_DIGITS)
        return (mean if lower_is_better else -mean), system

    order = sorted(systems, key=badness)
    found = {pair: compare(*pair) for pair in combinations(order, 2)}
    tested = {pair: gap.p_value for pair, gap in found.items() if gap.p_value is not None}
    p_values = CORRECTIONS[correction](list(tested.values())).tolist()
    corrected = dict(zip(tested, p_values, strict=True))
    # An open pair has to pass the next step of the correction.
    still_open = sum(p_value >= ALPHA for p_value in p_values)
    level = ALPHA if correction == "none" else ALPHA / max(still_open, 1)
    comparisons = []
    for (a, b), gap in found.items():
        p_value = corrected.get((a, b))
        if p_value is not None and p_value < ALPHA:
            winner = a if gap.first_is_higher != lower_is_better else b
            comparisons.append(Comparison(a, b, gap, p_value, winner, None))
        else:
            more = None if is_sequential else more_ratings_needed(gap, level)
            comparisons.append(Comparison(a, b, gap, p_value, None, more))
    return Standings(order, comparisons)
