"""Ways to spend a number of ratings on a test set whose ratings are all known."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

import numpy as np

from annotation.building.sampling import Pick, draw, group_into_passages
from annotation.building.spreading import round_budget, spread_order, within_budget
from benchmarks.budgets.rated_sets import RatedSet
from evaluation.stats.arrays import Floats, Mask
from evaluation.stats.assisted import Assisted, Predictors, assist
from evaluation.stats.scores import SegmentScores, by_system
from evaluation.stats.standings import Standings, standings

PASSAGE_LENGTH = 5
PEARMUT_WARM_UP, PEARMUT_SYSTEMS = 20, 3


@dataclass
class Replay:
    """One campaign: the translations that it has had rated so far, and what that cost."""

    data: RatedSet
    ratings: int = 0
    characters_read: int = 0
    rated: Mask = field(init=False)

    def __post_init__(self) -> None:
        self.rated = np.zeros(self.data.scores.shape, bool)

    def distinct(self, segment: int, systems: Sequence[int]) -> list[int]:
        return list(set(self.data.texts[segment, systems].tolist()))

    def rate(self, segment: int, systems: Sequence[int], *, shares_texts: bool = False) -> None:
        shown = self.distinct(segment, systems) if shares_texts else systems
        self.rated[segment, systems] = True
        self.ratings += len(shown)
        lengths = self.data.source_lengths[segment] + self.data.lengths[segment, shown]
        self.characters_read += int(lengths.sum())

    def scores(self) -> dict[int, SegmentScores]:
        segments, systems = cells = np.nonzero(self.rated)
        values = self.data.scores[cells]
        return by_system(systems, segments, self.data.documents[segments], values, values)

    def plain_means(self) -> Floats:
        return (self.data.scores * self.rated).sum(axis=0) / self.rated.sum(axis=0)

    def assisted(self, *, with_metrics: bool) -> Assisted | None:
        values = self.data.predictors if with_metrics else self.data.predictors[:, :, :1]
        predictors = Predictors(np.arange(len(values)), self.data.documents, values)
        return assist(self.scores(), predictors)

    def assisted_means(self, *, with_metrics: bool) -> Floats:
        found = self.assisted(with_metrics=with_metrics)
        return np.array(list(found.levels.values())) if found else self.plain_means()


Design = Callable[[RatedSet, int, int], Replay]
"""It takes a set, a number of ratings and a seed."""


def random_passages(data: RatedSet, ratings: int, seed: int) -> Replay:
    """A campaign of every segment, which is stopped early."""
    passages = group_into_passages(_picks(data), PASSAGE_LENGTH, seed)
    segments = [segment for passage in passages for segment in passage]
    return _in_full(data, segments[: ratings // len(_systems(data))])


def sample_size(data: RatedSet, ratings: int, seed: int) -> Replay:
    picks = draw(_picks(data), ratings // len(_systems(data)), seed, by_document=False)
    return _in_full(data, [pick.id for pick in picks])


def budget(data: RatedSet, ratings: int, seed: int) -> Replay:
    replay = Replay(data)
    _spend(replay, _order(data, seed), _systems(data), ratings)
    return replay


def rounds(
    data: RatedSet, ratings: int, seed: int, *, with_metrics: bool = False
) -> Iterator[tuple[Replay, Assisted | None, Standings]]:
    """Gives what a researcher would see after each round of a campaign that seeks the best."""
    replay, order, systems, done = Replay(data), _order(data, seed), _systems(data), 0
    while len(systems) > 1:
        allowed = round_budget(ratings - replay.ratings, len(systems), done)
        if not (count := _spend(replay, order, systems, allowed)):
            return
        order, done = order[count:], done + 1
        assisted = replay.assisted(with_metrics=with_metrics)
        found = standings(replay.scores(), assisted=assisted, is_sequential=True)
        yield replay, assisted, found
        systems = found.contenders(replay.ratings / ratings)


def pearmut(data: RatedSet, ratings: int, seed: int) -> Replay:
    """After 20 ratings each, three systems are drawn with chances of 1/rank, the top two equal."""
    replay, systems, random = Replay(data), _systems(data), np.random.default_rng(seed)
    chances = 1 / np.maximum(np.arange(1, len(systems) + 1), 2)
    segments = Random(seed).sample(range(len(data.scores)), len(data.scores))
    for done, segment in enumerate(segments):
        if done >= PEARMUT_WARM_UP:
            by_rank = np.argsort(-replay.plain_means())
            count = min(PEARMUT_SYSTEMS, len(by_rank))
            systems = random.choice(by_rank, count, replace=False, p=chances / chances.sum())
        if replay.ratings + len(systems) > ratings:
            break
        replay.rate(segment, systems)
    return replay


def _spend(replay: Replay, order: Sequence[int], systems: Sequence[int], ratings: int) -> int:
    costs = (len(replay.distinct(segment, systems)) for segment in order)
    count, _ = within_budget(costs, ratings, overlap=0)
    for segment in order[:count]:
        replay.rate(segment, systems, shares_texts=True)
    return count


def _in_full(data: RatedSet, segments: Sequence[int]) -> Replay:
    replay = Replay(data)
    for segment in segments:
        replay.rate(segment, _systems(data))
    return replay


def _order(data: RatedSet, seed: int) -> list[int]:
    return spread_order(data.documents.tolist(), data.tags.tolist(), seed)


def _picks(data: RatedSet) -> list[Pick]:
    return [Pick(n, n, str(n), str(document)) for n, document in enumerate(data.documents)]


def _systems(data: RatedSet) -> list[int]:
    return list(range(data.scores.shape[1]))
