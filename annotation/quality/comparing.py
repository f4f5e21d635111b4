"""Compare each judge's ratings with their own second look, and with the other judges'."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import StatisticsError, correlation, fmean
from typing import NamedTuple

from annotation.quality.merits import ScaledRating

FEWEST_TO_CORRELATE = 5


class Copy(NamedTuple):
    """A copy is a control or a repeat of the original item."""

    original: int
    damaged_slot: int | None = None
    """It is None for a repeat."""
    slots: int = 1


class Peers(NamedTuple):
    shared: int
    """This counts the screens that another judge rated too."""
    harshness: float | None
    gap: float | None
    correlation: float | None


def against_themselves(
    ratings: Sequence[ScaledRating], copies: Mapping[int, Copy]
) -> tuple[dict[int, list[float]], dict[int, list[float]]]:
    """Give each judge's drops on controls, and their gaps on repeats.

    A drop is how much lower the damaged text was rated, and a gap how far apart two ratings were.
    """
    merits = {rating[:4]: rating.merit for rating in ratings}
    drops: dict[tuple[int, int], list[float]] = defaultdict(list)
    gaps: dict[tuple[int, int], list[float]] = defaultdict(list)
    for judge, item, slot, criterion, merit in ratings:
        copy = copies.get(item)
        if copy and copy.damaged_slot == slot:
            # A screen of several translations shows the intact text beside the damaged one.
            intact = (item, (slot + 1) % copy.slots) if copy.slots > 1 else (copy.original, 0)
            if (intact_merit := merits.get((judge, *intact, criterion))) is not None:
                drops[judge, item].append(intact_merit - merit)
        elif copy and copy.damaged_slot is None:
            first = merits.get((judge, copy.original, slot, criterion))
            if first is not None:
                gaps[judge, item].append(abs(first - merit))
    return _means_by_judge(drops), _means_by_judge(gaps)


def against_peers(ratings: Sequence[ScaledRating], excluded: Collection[int]) -> dict[int, Peers]:
    """Excluded judges are compared with the rest, and no one is compared with them."""
    counted = [rating for rating in ratings if rating.judge not in excluded]
    by_screen = _totals((rating[1:4], rating.merit) for rating in counted)
    by_criterion = _totals(((rating.criterion,), rating.merit) for rating in counted)
    by_judge = _totals(((rating.criterion, rating.judge), rating.merit) for rating in counted)
    beside: dict[int, list[tuple[float, float]]] = defaultdict(list)
    overall: dict[int, list[float]] = defaultdict(list)
    shared: dict[int, set[int]] = defaultdict(set)
    for rating in ratings:
        total, count = by_criterion[rating.criterion,]
        own_total, own_count = by_judge[rating.criterion, rating.judge]
        if count == own_count:
            continue
        usual = (total - own_total) / (count - own_count)
        overall[rating.judge].append(usual - rating.merit)
        total, count = by_screen[rating[1:4]]
        if rating.judge not in excluded:
            total, count = total - rating.merit, count - 1
        if count:
            # Both are centred, or criteria with different means would pass for agreement.
            beside[rating.judge].append((rating.merit - usual, total / count - usual))
            shared[rating.judge].add(rating.item)
    return {
        judge: _peers(len(shared[judge]), beside[judge], lower) for judge, lower in overall.items()
    }


def _peers(shared: int, pairs: Sequence[tuple[float, float]], lower: Sequence[float]) -> Peers:
    if not pairs:
        # Passages are dealt at random with every system in each, so overall means compare fairly.
        return Peers(0, fmean(lower), None, None)
    differences = [others - own for own, others in pairs]
    own, others = ([round(pair[side], 9) for pair in pairs] for side in (0, 1))
    try:
        together = correlation(own, others) if shared >= FEWEST_TO_CORRELATE else None
    except StatisticsError:
        together = None
    return Peers(shared, fmean(differences), fmean(map(abs, differences)), together)


def _totals(
    pairs: Iterable[tuple[tuple[int, ...], float]],
) -> dict[tuple[int, ...], tuple[float, int]]:
    totals: dict[tuple[int, ...], tuple[float, int]] = defaultdict(lambda: (0.0, 0))
    for key, value in pairs:
        total, count = totals[key]
        totals[key] = total + value, count + 1
    return totals


def _means_by_judge(values: Mapping[tuple[int, int], list[float]]) -> dict[int, list[float]]:
    means: dict[int, list[float]] = defaultdict(list)
    for (judge, _), each in values.items():
        means[judge].append(fmean(each))
    return means
