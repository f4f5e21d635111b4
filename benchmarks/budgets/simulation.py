"""Do assisted intervals hold the truth, and do equal systems escape a winner, at every look?

Each study has a new dataset of 40 to 150 documents of very uneven length, two to six systems that
each suit some documents better, and three to eight judges from harsh to lenient. One metric is
fair, and another is misleading: it adds two deviations to one system, and follows that system's
quality backwards. In half the studies the systems are equal. The truth is a system's mean over all
possible documents and judges. Run with `python -m benchmarks.budgets.simulation`.
"""

import argparse
import os
from collections import defaultdict
from itertools import combinations
from statistics import fmean
from typing import TYPE_CHECKING

import django
import numpy as np

from benchmarks.coverage import DOCUMENT, HARSHNESS, NOISE, SEGMENT, SYSTEM_ON_DOCUMENT, TRANSLATION
from evaluation.stats.arrays import Floats

if TYPE_CHECKING:
    from benchmarks.budgets.rated_sets import RatedSet

SPREAD_OF_SYSTEMS = 0.3


def dataset(random: np.random.Generator, levels: Floats) -> "RatedSet":
    from benchmarks.budgets.rated_sets import RatedSet

    sizes = np.ceil(random.lognormal(1.7, 0.8, random.integers(40, 151))).astype(np.int64)
    documents = np.repeat(np.arange(len(sizes)), sizes)
    shape = len(documents), len(levels)
    quality = (
        levels
        + random.normal(0, DOCUMENT, (len(sizes), 1))[documents]
        + random.normal(0, SYSTEM_ON_DOCUMENT, (len(sizes), len(levels)))[documents]
        + random.normal(0, SEGMENT, (len(documents), 1))
        + random.normal(0, TRANSLATION, shape)
    )
    judges = random.normal(0, HARSHNESS, random.integers(3, 9))
    harshness = random.choice(judges - judges.mean(), (len(documents), 1))
    fair, misleading = quality + random.normal(0, 1, (2, *shape))
    misleading[:, -1] = 2 * misleading.std() - misleading[:, -1]
    scores = quality + harshness + random.normal(0, NOISE, shape)
    texts, ones = np.tile(np.arange(len(levels)), (len(documents), 1)), np.ones(shape, np.int64)
    predictors = np.stack([random.normal(0, 1, shape), fair, misleading], axis=2)
    return RatedSet("", documents, ones[:, 0], scores, texts, predictors, ones[:, 0], ones)


def simulate(studies: int) -> dict[str, list[bool]]:
    from benchmarks.budgets import designs
    from evaluation.stats.standings import standings

    seen = defaultdict(list)
    for seed in range(studies):
        random, are_equal = np.random.default_rng(seed), seed % 2 == 0
        levels = random.normal(0, SPREAD_OF_SYSTEMS * (not are_equal), random.integers(2, 7))
        data = dataset(random, levels)
        ratings = int(len(levels) * random.integers(40, 201))
        replay = designs.budget(data, ratings, seed)
        assisted = replay.assisted(with_metrics=True)
        campaigns = {
            "order": [(replay, assisted, standings(replay.scores(), assisted=assisted))],
            "best": list(designs.rounds(data, ratings, seed, with_metrics=True)),
        }
        for aim, looks in campaigns.items():
            for _, assisted, _ in looks:
                for system, truth in enumerate(levels):
                    found = assisted.estimate(system)
                    seen[aim, "A mean's interval holds the truth"] += _holds(found, truth)
                for a, b in combinations(range(len(levels)), 2):
                    found, truth = assisted.difference(a, b).estimate, levels[a] - levels[b]
                    seen[aim, "A difference's interval holds the truth"] += _holds(found, truth)
            winners = {found.order[0] for *_, found in looks if not found.rivals()}
            if are_equal:
                seen[aim, "Equal systems get a winner"].append(bool(winners))
                parted = (pair.winner is not None for *_, f in looks for pair in f.comparisons)
                seen[aim, "Any two equal systems are told apart"].append(any(parted))
            else:
                seen[aim, "A winner is named"].append(bool(winners))
                seen[aim, "A wrong winner is named"].append(bool(winners - {levels.argmax()}))
    return seen


def _holds(found, truth):
    return [] if found.low is None else [found.low <= truth <= found.high]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=4000)
    studies = parser.parse_args().studies
    os.environ["DJANGO_SETTINGS_MODULE"] = "daing.settings"
    django.setup()
    seen = simulate(studies)
    print("| How often | `aim=order` | `aim=best` |\n|---|---|---|")
    for outcome in dict.fromkeys(outcome for _, outcome in seen):
        order, best = (fmean(seen[aim, outcome]) for aim in ("order", "best"))
        print(f"| {outcome} | {order:.1%} | {best:.1%} |")


if __name__ == "__main__":
    main()
