"""A metric learned from human scores, in the manner of BEER (Stanojević and Sima'an, 2014).

Logistic regression learns which of two translations of one segment the judges preferred. Every
rated document is scored by a model that never saw it, so neither the result reported here nor a
later correlation with the same ratings is flattered by training on the test.
"""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any, TypedDict, cast

import numpy as np

from corpora.text.cleaning import CLEANING_VERSION
from evaluation.metrics.base import Metric, Sample, Score, Scorer, Settings
from evaluation.stats.arrays import Floats, Ints
from evaluation.stats.correlation import kendall
from evaluation.stats.intervals import NEGLIGIBLE, mean_interval
from ground.errors import InputError

FOLDS = 5
FEWEST_PAIRS = 30
FEWEST_DOCUMENTS = 3
INVERSE_REGULARISATION = 0.1


@dataclass(frozen=True)
class RatedTranslation:
    document: int
    segment: int
    translation: str
    human: float
    """Higher is better."""
    features: Sequence[float]
    chrf: float


class Training(TypedDict):
    centre: list[float]
    spread: list[float]
    weights: list[float]
    """Each weight is per standard deviation of its feature, and is learned from all the pairs."""
    fold_weights: list[list[float]]
    folds: dict[str, int]
    """Each document that gave pairs is mapped to the fold that left it out."""
    pairs: int
    examples: int
    results: dict[str, dict[str, dict[str, Any]]]
    """Estimates by statistic, then by metric."""


class LearnedScorer(Scorer):
    """Its parameters are a `Training`."""

    def __init__(self, settings: Settings) -> None:
        # The checks are slow to load, and `daing score` has no use for them.
        from corpora.checks.registry import CHECKS_VERSION
        from evaluation.metrics.features import Describer

        self.training = cast(Training, settings.parameters)
        self.describer = Describer(settings)
        rules = f"checks:{CHECKS_VERSION}.{CLEANING_VERSION}"
        self.settings = f"{self.describer.tokeniser.signature}|{rules}"

    def score(self, samples: Sequence[Sample]) -> list[Score]:
        described = zip(samples, self.describer.describe(samples), strict=True)
        return [Score.averaged(predict(self.training, row, s.document)) for s, row in described]


METRIC = Metric(
    "learned",
    "Learned",
    "A linear model trained on this project's own ratings.",
    LearnedScorer,
    digits=3,
    bounds=(-math.inf, math.inf),
    uses_source=True,
    kind="learned",
)


def train(examples: Sequence[RatedTranslation], least_gap: float) -> Training:
    """`least_gap` is how far apart two human scores must be to count as a preference."""
    better, worse = _clear_pairs(examples, least_gap)
    documents = np.array([example.document for example in examples], dtype=np.int64)
    paired_documents = list(dict.fromkeys(documents[better].tolist()))
    if len(better) < FEWEST_PAIRS or len(paired_documents) < FEWEST_DOCUMENTS:
        raise InputError(
            f"Too few ratings to learn from. It takes {FEWEST_PAIRS} pairs of translations that "
            f"the judges scored clearly apart, from {FEWEST_DOCUMENTS} documents or lone segments. "
            f"There are {len(better)}, from {len(paired_documents)}."
        )
    features = np.array([example.features for example in examples], dtype=np.float64)
    centre, spread = features.mean(axis=0), features.std(axis=0)
    spread[spread < NEGLIGIBLE] = 1
    scaled = (features - centre) / spread
    gaps = scaled[better] - scaled[worse]

    folds = {str(document): place % FOLDS for place, document in enumerate(paired_documents)}
    fold_of_pair = np.array([folds[str(document)] for document in documents[better]])
    training = Training(
        centre=centre.tolist(),
        spread=spread.tolist(),
        weights=fit_pairs(gaps),
        fold_weights=[fit_pairs(gaps[fold_of_pair != n]) for n in range(fold_of_pair.max() + 1)],
        folds=folds,
        pairs=len(better),
        examples=len(examples),
        results={},
    )
    scores = {
        "learned": np.array([predict(training, e.features, e.document) for e in examples]),
        "chrf": np.array([example.chrf for example in examples]),
    }
    # Kendall's tau as WMT defines it for such pairs: concordant less discordant, over all.
    agreement = {name: np.sign(own[better] - own[worse]) for name, own in scores.items()}
    agreement["difference"] = agreement["learned"] - agreement["chrf"]
    human = np.array([example.human for example in examples])
    training["results"] = {
        "pairs": {
            name: asdict(mean_interval(signs, documents[better]))
            for name, signs in agreement.items()
        },
        "segments": {name: asdict(kendall(own, human, documents)) for name, own in scores.items()},
    }
    return training


def predict(training: Training, features: Sequence[float], document: int) -> float:
    """The difference of two scores is the log odds that the judges would prefer the first."""
    fold = training["folds"].get(str(document))
    weights = training["weights"] if fold is None else training["fold_weights"][fold]
    columns = zip(weights, features, training["centre"], training["spread"], strict=True)
    return sum(weight * (value - centre) / spread for weight, value, centre, spread in columns)


def verdict(training: Training) -> str:
    gain = training["results"]["pairs"]["difference"]
    if gain["value"] <= 0:
        return "The learned metric does not beat chrF on held-out documents."
    if gain["low"] is None or gain["low"] <= 0:
        return (
            "The learned metric does not clearly beat chrF on held-out documents: "
            "it is ahead, but by no more than chance could give."
        )
    return "The learned metric beats chrF on held-out documents."


def _clear_pairs(examples: Sequence[RatedTranslation], least_gap: float) -> tuple[Ints, Ints]:
    """Two copies of one text teach nothing, however differently they were scored."""
    by_segment: dict[int, list[int]] = {}
    for index, example in enumerate(examples):
        by_segment.setdefault(example.segment, []).append(index)
    pairs = [
        (better, worse)
        for indices in by_segment.values()
        for worse, better in combinations(sorted(indices, key=lambda i: examples[i].human), 2)
        if examples[better].human - examples[worse].human >= max(least_gap - NEGLIGIBLE, NEGLIGIBLE)
        and examples[better].translation != examples[worse].translation
    ]
    columns = np.array(pairs, dtype=np.int64).reshape(-1, 2)
    return columns[:, 0], columns[:, 1]


def fit_pairs(gaps: Floats) -> list[float]:
    """Fit a logistic regression with an L2 penalty, in which each pair counts in both orders."""
    from scipy.optimize import minimize
    from scipy.special import expit

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        margins, trust = gaps @ weights, 2 * INVERSE_REGULARISATION
        loss = weights @ weights / 2 + trust * np.logaddexp(0, -margins).sum()
        return float(loss), weights - trust * (expit(-margins) @ gaps)

    start = np.zeros(gaps.shape[1])
    fitted = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", tol=1e-12)
    return [float(weight) for weight in fitted.x]
