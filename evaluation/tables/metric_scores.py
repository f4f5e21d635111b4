"""Automatic metrics set beside the human scores, for systems and for segments."""

import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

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
from ground.phrases import counted, listed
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


def summary(selection: Selection) -> Table:
    metrics = metrics_of(selection)
    by_size: dict[int, list[str]] = {}
    for metric in metrics:
        if found := system_scores(selection, metric):
            by_size.setdefault(next(iter(found.values())).n, []).append(metric.label)
    has_samples = any(sample_scores(selection, metric) for metric in metrics)
    lower = ", ".join(metric.label for metric in metrics if not metric.higher_is_better)
    return summary_table(
        selection,
        metric_columns(selection),
        *(
            f"{', '.join(labels)}: on the same {counted(size, 'segment')} for each system, "
            "rated or not."
            for size, labels in by_size.items()
        ),
        "A metric marked “sample” is on only the segments that the judges rated." * has_samples,
        *set_apart_notes(selection, metrics),
        f"Lower is better for {lower}." if lower else "",
        stale_note(metrics),
        rulings_note(selection),
        references=selection.frame.rated_references if metrics else (),
    )


def metric_columns(selection: Selection) -> dict[Column, dict[str, float]]:
    """Each column has its scores by system. Those on only the rated segments come last."""
    names, metrics = selection.frame.systems, metrics_of(selection)
    found = {Column(m.key, m.label, m.digits): system_scores(selection, m) for m in metrics}
    for metric in metrics:
        if sampled := sample_scores(selection, metric):
            column = Column(f"{metric.key}_sample", f"{metric.label} (sample)", metric.digits)
            found[column] = sampled
    return {
        column: {names[system]: result.score for system, result in results.items()}
        for column, results in found.items()
    }


def summary_table(
    selection: StudySelection,
    metrics: Mapping[Column, Mapping[str, Cell]],
    *notes: str,
    references: Collection[str] = (),
) -> Table:
    """The human scores and their notes come first. `references` were rated as systems."""
    names = selection.frame.systems
    rows: dict[str, dict[str, Cell]] = {
        names[system]: {"system": names[system]} for system in selection.systems_in_order()
    }
    columns, taken = [SYSTEM], {"system", "note"}
    for criterion in selection.ordered:
        key = _free_key(criterion.key, taken)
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
    for column, by_system in metrics.items():
        key = _free_key(column.key, taken)
        columns.append(replace(column, key=key))
        for name, value in by_system.items():
            rows[name][key] = value
    for name in references:
        _add_note(rows[name], "a reference is not scored by metrics")
    return results_table(
        selection,
        "summary",
        "Human scores and automatic metrics",
        columns,
        list(rows.values()),
        *direction_notes(selection),
        coverage_note(selection),
        interval_sentence(selection.options),
        *notes,
    )


def _add_note(row: dict[str, Cell], note: str) -> None:
    row["note"] = f"{row['note']}; {note}" if row.get("note") else note


def _free_key(key: str, taken: set[str]) -> str:
    """Researchers name criteria and imported metrics, so a name may already head a column."""
    while key in taken:
        key += "_"
    taken.update((key, f"{key}_ci_low", f"{key}_ci_high", f"{key}_n"))
    return key


def segment_scores(selection: Selection) -> Table:
    columns = [CRITERION, SEGMENT, SYSTEM, Column("mean", "Mean", 2), Column("z", "z", 3)]
    columns.append(Column("ratings", "Ratings"))
    taken = {"note", *(column.key for column in columns)}
    metrics = {_free_key(metric.key, taken): metric for metric in metrics_of(selection)}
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
