"""Writes and deletes the rows of segment scores."""

from collections.abc import Sequence
from typing import NamedTuple

from evaluation.metrics.base import Score
from evaluation.metrics.batches import packed
from evaluation.models import DatasetMetric, SegmentScore
from ground.bulk import delete_in_batches, insert_rows
from ground.derived.store import forget

# SQLite has one writer, and a judge's rating waits for whoever that is.
ROWS_PER_WRITE = 900


class ScoreRecord(NamedTuple):
    """A SegmentScore's columns. Model instances would take as long to store as to compute."""

    metric_id: int
    reference_set: str
    system_id: int
    segment_id: int
    fingerprint: int
    value: float
    counts: bytes
    detail: str
    is_stale: bool = False


def score_row(key: tuple[int, str, int, int], mark: int, score: Score) -> ScoreRecord:
    return ScoreRecord(*key, mark, *packed(score))


def insert_scores(rows: Sequence[tuple[object, ...]]) -> None:
    """Each row is laid out as a ScoreRecord, and replaces any score with the same first four."""
    insert_rows(SegmentScore, ScoreRecord._fields, rows, replace_on=ScoreRecord._fields[:4])


def delete_metric(metric: DatasetMetric) -> None:
    # No longer current, so that half of its scores are never read as the whole.
    DatasetMetric.objects.filter(id=metric.id).update(inputs="")
    delete_in_batches(metric.scores.all(), size=ROWS_PER_WRITE)
    forget(metric.dataset, "scores", metric)
    metric.delete()
