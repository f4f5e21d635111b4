"""The errors that the model judge or xCOMET found, for prefilling screens."""

from collections.abc import Collection
from functools import partial

from annotation.formats.found_errors import from_lines
from annotation.prefilling.sources import ErrorSource, Found
from annotation.screens import Texts
from corpora.models import Dataset, System
from evaluation.frames.segment_texts import SEGMENTS_PER_BATCH, load_segments
from evaluation.frames.snapshot import EXTERNAL_KINDS
from evaluation.models import DatasetMetric
from evaluation.scoring.external import external_fingerprint
from ground.batching import batched


def errors_of_metrics(dataset: Dataset) -> dict[str, ErrorSource]:
    metrics = dataset.metrics.filter(kind__in=EXTERNAL_KINDS).order_by("id")
    return {
        metric.key: ErrorSource(metric.label, partial(_found, metric), partial(_has_read, metric))
        for metric in metrics
        if metric.scores.filter(detail__gt="").exists()
    }


def _has_read(metric: DatasetMetric, system: System) -> bool:
    return metric.scores.filter(system=system.pk, is_stale=False).exists()


def _found(metric: DatasetMetric, segment_ids: Collection[int], _: Texts) -> Found:
    """Fingerprints are compared, since a correction marks scores as stale only afterwards."""
    found = {}
    for ids in batched(segment_ids, SEGMENTS_PER_BATCH):
        current = {
            (*text[:2], external_fingerprint(metric, text))
            for segment in load_segments(ids)
            for text in segment.texts()
        }
        rows = metric.scores.filter(segment__in=ids)
        for system, segment, mark, detail in rows.values_list(
            "system", "segment", "fingerprint", "detail"
        ):
            if (system, segment, mark) in current:
                found[segment, system] = from_lines(detail)
    return found
