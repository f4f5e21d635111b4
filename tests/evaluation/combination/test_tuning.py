from itertools import combinations, pairwise, product

import numpy as np
import pytest

from evaluation.combination.tuning import METHODS, Goal, line_search, oracle


def random_goal(chance, segments, systems):
    """The corpus score is a ratio of sums, so it is not the mean of the segments' scores."""
    counts = chance.integers(1, 30, (segments, systems, 2)).astype(float)
    return Goal(counts[..., 0] / counts[..., 1], counts, lambda totals: totals[:, 0] / totals[:, 1])


@pytest.mark.parametrize("has_ties", [False, True])
def test_the_line_search_finds_what_trying_every_crossing_finds(has_ties):
    chance = np.random.default_rng(1)
    for _ in range(100):
        shape = chance.integers(1, 8), chance.integers(2, 6)
        goal, lines = random_goal(chance, *shape), chance.normal(size=(2, *shape))
        heights, slopes = lines.round() if has_ties else lines
        crossings = {
            (own[a] - own[b]) / (slope[b] - slope[a])
            for own, slope in zip(heights, slopes, strict=True)
            for a, b in combinations(range(shape[1]), 2)
            if slope[a] != slope[b]
        }
        steps = [sum(ends) / 2 for ends in pairwise([-1e9, *sorted(crossings), 1e9])]
        found, *tried = (
            goal.score((heights + step * slopes).argmax(axis=1))
            for step in (line_search(heights, slopes, goal), *steps)
        )
        assert found == pytest.approx(max(tried))


def test_the_oracle_has_the_best_corpus_and_not_the_best_segments():
    chance, gains = np.random.default_rng(2), 0
    for _ in range(20):
        goal = random_goal(chance, 5, 3)
        best = max(goal.score(np.array(picks)) for picks in product(range(3), repeat=5))
        assert goal.score(oracle(goal, [])) == pytest.approx(best)
        gains += best > goal.score(goal.values.argmax(axis=1))
    assert gains


@pytest.mark.parametrize("method", METHODS.values())
def test_planted_weights_are_found(method):
    chance = np.random.default_rng(3)
    features = np.dstack([np.tile(np.eye(4), (400, 1, 1)), chance.normal(size=(400, 4, 3))])
    values = features @ [0, 0, 1, 0, 2, -1, 0]
    goal = Goal(values, values[..., None], lambda totals: totals[:, 0])
    weights = method(features[:200], goal.on(np.arange(200)))
    assert np.mean((features[200:] @ weights).argmax(axis=1) == values[200:].argmax(axis=1)) > 0.9
