"""Makes ahead of time the arrays that a dataset's pages read."""

from collections.abc import Iterator

from corpora.findings.arrays import kept_findings, prepare_findings
from corpora.kept_arrays import remove_unclaimed_files
from corpora.models import Dataset
from evaluation.results.layout import kept_layout, layout_of
from evaluation.scoring.packing import kept_scores
from evaluation.scoring.reading import dataset_metrics, packed_scores

# From this many segments, making the arrays takes longer than a page may.
LARGE = 1000


def prepare_arrays(dataset: Dataset) -> Iterator[None]:
    """Pauses after each, so that a job can be stopped."""
    layout_of(dataset)
    for metric in dataset_metrics(dataset):
        packed_scores(metric)
        yield
    prepare_findings(dataset)
    remove_unclaimed_files()


def needs_preparing(dataset: Dataset) -> bool:
    if not dataset.segments.filter(position__gte=LARGE).exists():
        return False
    scores = (kept_scores(metric) for metric in dataset_metrics(dataset) if metric.is_current)
    wanted = kept_layout(dataset), kept_findings(dataset), *scores
    return any(kept.load() is None for kept in wanted)
