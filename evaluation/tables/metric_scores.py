"""Automatic metrics set beside the human scores, for systems and for segments."""

import math
from collections.abc import Iterator, Mapping

from evaluation.frames.options import interval_sentence
from evaluation.frames.points import metric_at, metrics_of, points_of, sample_scores, system_scores
from evaluation.frames.selection import Selection, StudySelection
from evaluation.frames.sentences import keys_of
from evaluation.models import DatasetMetric
from evaluation.tables.columns import (
    CRITERION,
    SEGMENT,
    SYSTEM,
    interval_columns,
    label_of,
    results_table,
)
from evaluation.tables.scores import coverage_note, direction_notes, rulings_note, score_rows
from ground.phrases import listed
from ground.tables import Cell, Column, Row, Table


def stale_note(metrics: list[DatasetMetric]) -> str:
    stale = ", ".join(metric.label for metric in metrics if not metric.is_current)
    return f"Being recomputed, and so left empty: {stale}." if stale else ""


def set_apart_notes(selection: Selection, metrics: list[DatasetMetric]) -> list[str]:
    frame = selection.frame
    labels: dict[str, list[str]] = {}
    for metric in metrics:
        found = system_scores(selection, metric)
        unscored = (name for place, name in enumerate(frame.systems) if place not in found)
        apart = [name for name in unscored if name not in frame.rated_references]
        if found and apart:
            labels.setdefault(listed(apart), []).append(metric.label)
    return [
        f"Systems are set apart from {listed(own)} where too few of their segments have a "
        f"score: {names}."
        for names, own in labels.items()
    ]


def human_summary(
    selection: StudySelection,
) -> tuple[list[Column], dict[str, dict[str, Cell]], set[str]]:
    """Returns the columns of human scores, each system's row, and the keys that are taken."""
    names = selection.frame.systems
    rows: dict[str, dict[str, Cell]] = {
        names[system]: {"system": names[system]} for system in selection.systems_in_order()
    }
    columns, taken = [SYSTEM], {"system", "note"}
    for criterion in selection.ordered:
        key = free_key(criterion.key, taken)
        label = label_of(criterion)
        columns += [Column(key, label, 2), *interval_columns(2, f"{key}_")]
        columns.append(Column(f"{key}_n", f"Segments ({label})", for_readers=False))
        parts = ["ci_low", "ci_high", "n"]
        if selection.assisted(criterion):
            parts += ["assisted_mean", "assisted_ci_low", "assisted_ci_high"]
            columns.append(Column(f"{key}_assisted_mean", f"{label} (assisted)", 2))
            columns += interval_columns(2, f"{key}_assisted_")
        for score in score_rows(selection, criterion):
            row = rows[str(score["system"])]
            row[key] = score.get("mean")
            row |= {f"{key}_{part}": score.get(part) for part in parts}
            if score["note"]:
                _add_note(row, f"{label}: {score['note']}")
    return columns, rows, taken


def summary_table(
    selection: StudySelection, columns: list[Column], rows: Mapping[str, Row], *notes: str
) -> Table:
    """The notes on the human scores come before those given."""
    title = "Human scores and automatic metrics"
    first = (
        *direction_notes(selection),
        coverage_note(selection),
        interval_sentence(selection.options),
    )
    return results_table(selection, "summary", title, columns, list(rows.values()), *first, *notes)


def summary(selection: Selection) -> Table:
    names, metrics = selection.frame.systems, metrics_of(selection)
    columns, rows, taken = human_summary(selection)
    by_size: dict[int, list[str]] = {}
    for metric in metrics:
        key, found = free_key(metric.key, taken), system_scores(selection, metric)
        columns.append(Column(key, metric.label, metric.digits))
        for system, result in found.items():
            rows[names[system]][key] = result.score
        if found:
            by_size.setdefault(next(iter(found.values())).n, []).append(metric.label)
    samples = {metric: found for metric in metrics if (found := sample_scores(selection, metric))}
    for metric, found in samples.items():
        key = free_key(f"{metric.key}_sample", taken)
        columns.append(Column(key, f"{metric.label} (sample)", metric.digits))
        for system, result in found.items():
            rows[names[system]][key] = result.score
    for name in selection.frame.rated_references if metrics else ():
        _add_note(rows[name], "a reference is not scored by metrics")
    lower = ", ".join(metric.label for metric in metrics if not metric.higher_is_better)
    return summary_table(
        selection,
        columns,
        rows,
        *(
            f"{', '.join(labels)}: on the same {size:,} segment{'s' * (size != 1)} for each "
            "system, rated or not."
            for size, labels in by_size.items()
        ),
        "A metric marked “sample” is on only the segments that the judges rated." * bool(samples),
        *set_apart_notes(selection, metrics),
        f"Lower is better for {lower}." if lower else "",
        stale_note(metrics),
        rulings_note(selection),
    )


def _add_note(row: dict[str, Cell], note: str) -> None:
    row["note"] = f"{row['note']}; {note}" if row.get("note") else note


def free_key(key: str, taken: set[str]) -> str:
    """Researchers name criteria and imported metrics, so a name may already head a column."""
    while key in taken:
        key += "_"
    taken.update((key, f"{key}_ci_low", f"{key}_ci_high", f"{key}_n"))
    return key


def segment_scores(selection: Selection) -> Table:
    columns = [CRITERION, SEGMENT, SYSTEM, Column("mean", "Mean", 2), Column("z", "z", 3)]
    columns.append(Column("ratings", "Ratings"))
    taken = {"note", *(column.key for column in columns)}
    metrics = {free_key(metric.key, taken): metric for metric in metrics_of(selection)}
    columns += [Column(key, metric.label, metric.digits) for key, metric in metrics.items()]
    return results_table(
        selection,
        "segment-scores",
        "Scores for each segment",
        columns,
        _segment_rows(selection, metrics),
        *direction_notes(selection),
        stale_note(list(metrics.values())),
        rulings_note(selection),
    )


def _segment_rows(selection: Selection, metrics: dict[str, DatasetMetric]) -> Iterator[Row]:
    frame = selection.frame
    for criterion in selection.ordered:
        at = points_of(selection, criterion)
        scores = [metric_at(selection, m, at.system, at.segment) for m in metrics.values()]
        keys = keys_of(at.segment.tolist())
        columns = (at.system, at.segment, at.human, at.z, at.ratings, *scores)
        for system, segment, mean, z, ratings, *found in zip(
            *(column.tolist() for column in columns), strict=True
        ):
            yield {
                "criterion": criterion.key,
                "segment": keys[segment],
                "system": frame.systems[system],
                "mean": mean,
                "z": z,
                "ratings": int(ratings),
                **{k: None if math.isnan(v) else v for k, v in zip(metrics, found, strict=True)},
            }
