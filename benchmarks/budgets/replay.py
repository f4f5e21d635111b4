"""How close each design comes to what the full campaign found."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean, geometric_mean

import numpy as np

from benchmarks.budgets import designs
from benchmarks.budgets.rated_sets import RatedSet

MORE_RATINGS = 2.5
Figures = dict[str, float]


def squared_errors(data: RatedSet, ratings: int, seeds: range) -> Figures:
    """The errors are of the differences between systems, as a share of random passages'."""
    truth = data.scores.mean(axis=0)

    def means(seed: int) -> Iterator[tuple[str, np.ndarray]]:
        yield "Random passages", designs.random_passages(data, ratings, seed).plain_means()
        yield "`sample_size`", designs.sample_size(data, ratings, seed).plain_means()
        replay = designs.budget(data, ratings, seed)
        yield "`budget`, plain mean", replay.plain_means()
        yield "`budget`, assisted by likeness", replay.assisted_means(with_metrics=False)
        if data.predictors.shape[2] > 1:
            yield "`budget`, assisted by metrics too", replay.assisted_means(with_metrics=True)

    errors = [{name: (own - truth).var() for name, own in means(seed)} for seed in seeds]
    totals = {name: sum(each[name] for each in errors) for name in errors[0]}
    return {name: total / totals["Random passages"] for name, total in totals.items()}


def text_read(data: RatedSet, ratings: int, seeds: range) -> Figures:
    """A rating takes reading the source and one translation."""
    figures = {}
    for name, design in (
        ("Random passages", designs.random_passages),
        ("`budget`", designs.budget),
    ):
        replays = [design(data, ratings, seed) for seed in seeds]
        figures[f"{name}: ratings made"] = fmean(replay.ratings for replay in replays)
        read = fmean(replay.characters_read for replay in replays)
        figures[f"{name}: thousands of characters read"] = read / 1000
    return figures


def best_found(data: RatedSet, ratings: int, seeds: range) -> Figures:
    """The shares are in per cent, and no design has a metric."""
    best = data.scores.mean(axis=0).argmax()

    def plain(design: designs.Design, cost: float = 1) -> Callable[[int], int]:
        return lambda seed: design(data, int(ratings * cost), seed).plain_means().argmax()

    def by_rounds(seed: int) -> int:
        *_, (_, _, last) = designs.rounds(data, ratings, seed)
        return last.order[0]

    leaders = {
        "`sample_size`": plain(designs.sample_size),
        f"`sample_size`, with {MORE_RATINGS} times the ratings": plain(
            designs.sample_size, MORE_RATINGS
        ),
        "Pearmut's 1/rank rule": plain(designs.pearmut),
        "`aim=best`": by_rounds,
    }
    return {name: 100 * fmean(lead(s) == best for s in seeds) for name, lead in leaders.items()}


def print_tables(sets: Sequence[RatedSet], share: float, seeds: range) -> None:
    for title, measure, average, digits in (
        ("Squared error", squared_errors, geometric_mean, 2),
        ("Work", text_read, fmean, 0),
        ("Best system found, %", best_found, fmean, 1),
    ):
        columns = [measure(data, int(data.scores.size * share), seeds) for data in sets]
        print(f"\n| {title} | {' | '.join(data.name for data in sets)} | Average |")
        print("|---" * (len(sets) + 2) + "|")
        for name in max(columns, key=len):
            values = [column.get(name) for column in columns]
            values.append(None if None in values else average(values))
            cells = ("" if value is None else f"{value:.{digits}f}" for value in values)
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
