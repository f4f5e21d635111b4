"""Makes ahead of time the arrays that a dataset's pages read."""

from collections.abc import Iterator

from corpora.models import Dataset
from evaluation.kept_arrays import is_kept, remove_unclaimed_files
from evaluation.results.layout import (
    CHECKS,
    LAYOUT,
    checks_of,
    checks_state,
    layout_of,
    layout_state,
)
from evaluation.scoring.packing import state_of, subject_of
from evaluation.scoring.reading import dataset_metrics, packed_scores


def prepare_arrays(dataset: Dataset) -> Iterator[None]:
    """Pauses after each, so that a job can be stopped."""
    layout_of(dataset)
    checks_of(dataset)
    for metric in dataset_metrics(dataset):
        yield
        packed_scores(metric)
    remove_unclaimed_files()


def has_arrays(dataset: Dataset) -> bool:
    states = {subject_of(m): state_of(m) for m in dataset_metrics(dataset) if m.is_current}
    return is_kept(
        dataset, {**states, LAYOUT: layout_state(dataset), CHECKS: checks_state(dataset)}
    )
