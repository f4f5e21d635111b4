"""How well each automatic metric follows the judges, and where it does not."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from annotation.models import Criterion
from evaluation.frames.comparing import SystemScore
from evaluation.frames.options import interval_sentence
from evaluation.frames.points import (
    metric_at,
    metrics_for,
    metrics_of,
    points_of,
    sample_scores,
    system_scores,
)
from evaluation.frames.selection import Selection
from evaluation.frames.sentences import text_columns, with_texts
from evaluation.models import DatasetMetric
from evaluation.stats.arrays import TIE_DIGITS, Floats, Ints, centred_ranks, codes, joined, totals
from evaluation.stats.correlation import (
    CORRELATIONS,
    kendall,
    over_systems,
    pairwise_accuracy,
    pairwise_accuracy_within,
    pearson,
    spearman,
)
from evaluation.stats.intervals import Estimate
from evaluation.stats.metric_accuracy import soft_pairwise_accuracy, tie_calibrated_accuracy
from evaluation.tables.columns import (
    CRITERION,
    SEGMENT,
    SYSTEM,
    cells,
    interval_columns,
    results_table,
)
from evaluation.tables.labels import prefill_warning
from evaluation.tables.metric_scores import set_apart_notes, stale_note
from ground.tables import Column, Row, Table

METRIC = Column("metric", "Metric")
DISAGREEMENTS_LISTED = 20
UNSCORED = "it has scored none of these translations"
LEARNED = "it may have been trained on these ratings: see its held-out result"
PREFILLED = "it prefilled the errors that the judges saw, so this is overstated"

Estimates = dict[str, Estimate]


class Pairs(NamedTuple):
    x: Floats
    y: Floats
    clusters: Ints
    rivals: Ints
    """Translations are paired only with those that have the same number here."""
    systems: Ints


def correlations(selection: Selection) -> Table:
    columns = [
        CRITERION,
        METRIC,
        Column("level", "Level"),
        Column("statistic", "Statistic"),
        Column("value", "Value", 3),
        *interval_columns(3),
        Column("n", "n"),
        Column("between_judges", "Between judges", 3),
    ]
    rows = [row for criterion in selection.ordered for row in _all_rows(selection, criterion)]
    return results_table(
        selection,
        "correlations",
        "Metrics against the judges",
        columns,
        rows,
        "Scores where lower is better are reversed first, so a positive value always means "
        "agreement. Kendall's is tau-b.",
        "Pairwise accuracy is the share of pairs of systems that a metric orders as the judges "
        "do. At segment level it leaves out pairs that the judges tied, and a tie by the "
        "metric counts as half right.",
        "Tie-calibrated accuracy also asks a metric to tie what the judges tied, so a metric that "
        "ties everything scores the judges' share of ties. Soft pairwise accuracy is 1 when a "
        "metric is exactly as sure as the judges about each pair of systems. WMT uses both.",
        "The level “sample” is the system level with each metric on only the rated segments."
        * any(row["level"] == "sample" for row in rows),
        "At system level, the judges' means allow for the segments that a system sat out."
        * any(map(selection.has_sat_out, selection.ordered)),
        "“Between judges” sets one judge's rating against the mean of the other judges', in "
        "the same way.",
        f"{interval_sentence(selection.options)} At system level they are Fisher's, over systems, "
        "and Wilson's for accuracy.",
        prefill_warning(selection.frame.campaign),
        *set_apart_notes(selection, metrics_of(selection)),
        stale_note(metrics_of(selection)),
    )


def _all_rows(selection: Selection, criterion: Criterion) -> list[Row]:
    metrics = metrics_for(selection, criterion)

    def compute() -> list[Row]:
        # NumPy lets go of the interpreter, so a second core takes a third off the wait.
        with ThreadPoolExecutor(2) as pool:
            judges = pool.submit(_segment_level, _judges(selection, criterion))
            pairs = list(_against_judges(selection, criterion, metrics))
            found = pool.map(_segment_level, pairs), pool.map(_soft_accuracy, pairs)
            results = list(zip(pairs, *found, strict=True))
        return [
            row
            for metric, own in zip(metrics, results, strict=True)
            for row in _rows(selection, criterion, metric, own, judges.result())
        ]

    key = ("correlations", criterion.id, *(metric.key for metric in metrics))
    return selection.remember(key, compute) if metrics else []


def _against_judges(
    selection: Selection, criterion: Criterion, metrics: list[DatasetMetric]
) -> Iterator[Pairs]:
    at = points_of(selection, criterion)
    clusters = codes(selection.clusters(at.segment))
    for metric in metrics:
        human_sign, metric_sign = _signs(criterion, metric)
        scores = metric_at(selection, metric, at.system, at.segment)
        known = ~np.isnan(scores)
        x, y = metric_sign * scores[known], human_sign * at.human[known]
        yield Pairs(x, y, clusters[known], at.segment[known], at.system[known])


def _rows(
    selection: Selection,
    criterion: Criterion,
    metric: DatasetMetric,
    own: tuple[Pairs, Estimates, Estimate],
    judges: Estimates,
) -> Iterator[Row]:
    pairs, by_segment, soft_accuracy = own
    by_system, count = _system_level(selection, criterion, metric, system_scores(selection, metric))
    by_system["soft_pairwise_accuracy"] = soft_accuracy
    levels = [("segment", by_segment, len(pairs.x)), ("system", by_system, count)]
    if sampled := sample_scores(selection, metric):
        levels.append(("sample", *_system_level(selection, criterion, metric, sampled)))

    has_prefilled = metric.key == selection.frame.campaign.prefill_from
    for level, found, n in levels:
        for statistic, value in found.items():
            notes = value.note, LEARNED * (metric.kind == "learned"), PREFILLED * has_prefilled
            yield {
                "criterion": criterion.key,
                "metric": metric.key,
                "level": level,
                "statistic": statistic,
                **cells(value),
                "n": n,
                "between_judges": judges[statistic].value if level == "segment" else None,
                "note": "; ".join(filter(None, notes)) if n else UNSCORED,
            }


def _system_level(
    selection: Selection,
    criterion: Criterion,
    metric: DatasetMetric,
    corpus: dict[int, SystemScore],
) -> tuple[Estimates, int]:
    human_sign, metric_sign = _signs(criterion, metric)
    rated = selection.comparable_means(criterion)
    both = [system for system in rated if system in corpus]
    x = metric_sign * np.array([corpus[system].score for system in both], dtype=np.float64)
    y = human_sign * np.array([rated[system] for system in both]).round(TIE_DIGITS)
    found = {name: over_systems(name, x, y) for name in CORRELATIONS}
    return found | {"pairwise_accuracy": pairwise_accuracy(x, y)}, len(both)


def _soft_accuracy(pairs: Pairs) -> Estimate:
    return soft_pairwise_accuracy(pairs.x, pairs.y, pairs.systems, pairs.rivals)


def _signs(criterion: Criterion, metric: DatasetMetric) -> tuple[int, int]:
    return -1 if criterion.lower_is_better else 1, 1 if metric.higher_is_better else -1


def _segment_level(pairs: Pairs) -> Estimates:
    x, y, clusters, rivals, _ = pairs
    # Rank correlations need only the order, which is found once.
    a, b = codes(x), codes(y)
    return {
        "pearson": pearson(x, y, clusters),
        "spearman": spearman(a, b, clusters),
        "kendall": kendall(a, b, clusters),
        "pairwise_accuracy": pairwise_accuracy_within(x, y, rivals, clusters),
        "tie_calibrated_accuracy": tie_calibrated_accuracy(x, y, rivals, clusters),
    }


def _judges(selection: Selection, criterion: Criterion) -> Pairs:
    """Puts each judge in the metric's place, against the others who rated the same screen."""
    ratings = selection.ratings(criterion).originals()
    screens = ratings.screens()
    others = totals(screens)[screens] - 1
    rest = (totals(screens, ratings.given)[screens] - ratings.given)[others > 0]
    ratings, means = ratings.where(others > 0), (rest / others[others > 0]).round(TIE_DIGITS)
    rivals = joined(ratings.segment, ratings.judge)
    return Pairs(ratings.given, means, selection.clusters(ratings.segment), rivals, ratings.system)


def disagreements(selection: Selection) -> Table:
    columns = [
        CRITERION,
        METRIC,
        SEGMENT,
        SYSTEM,
        Column("human", "Judges", 2),
        Column("metric_score", "Metric's score", 2),
        Column("gap", "Gap", 0),
        Column("direction", "Direction"),
        *text_columns(selection.frame),
    ]
    rows = (
        row
        for criterion in selection.ordered
        for metric in metrics_for(selection, criterion)
        for row in _furthest(selection, criterion, metric)
    )
    return results_table(
        selection,
        "disagreements",
        "Where a metric and the judges disagree most",
        columns,
        list(with_texts(selection.frame, rows)),
        "The gap is between a translation's percentile by the metric and by the judges. Where "
        "the judges like what the metric does not, the reference may be at fault.",
    )


def _furthest(selection: Selection, criterion: Criterion, metric: DatasetMetric) -> Iterator[Row]:
    frame, at = selection.frame, points_of(selection, criterion)
    scores = metric_at(selection, metric, at.system, at.segment)
    known = np.flatnonzero(~np.isnan(scores))
    human_sign, metric_sign = _signs(criterion, metric)
    gaps = 50 * (
        metric_sign * centred_ranks(scores[known]) - human_sign * centred_ranks(at.human[known])
    )
    widest = np.argsort(-np.abs(gaps), kind="stable")[:DISAGREEMENTS_LISTED]
    for point, gap in zip(known[widest].tolist(), gaps[widest].tolist(), strict=True):
        system, segment = int(at.system[point]), int(at.segment[point])
        if gap:
            yield {
                "criterion": criterion.key,
                "metric": metric.key,
                "segment_id": segment,
                "system": frame.systems[system],
                "system_id": frame.system_ids[system],
                "human": float(at.human[point]),
                "metric_score": float(scores[point]),
                "gap": abs(gap),
                "direction": "the metric likes it more" if gap > 0 else "the judges like it more",
            }
