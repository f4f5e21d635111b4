"""The automatic scores that assist the means of a campaign with a budget."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import Q

from corpora.models import Dataset, Reference
from corpora.models.references import references_in_use
from evaluation.frames.layout import size_of
from evaluation.frames.packed_scores import PackedScores
from evaluation.frames.segment_texts import SegmentTexts, batches, original_systems, scored_systems
from evaluation.metrics.likeness import likeness
from evaluation.models import DatasetMetric
from evaluation.stats.arrays import Floats, Ints, values_at
from ground.derived.store import Derived
from ground.jobs.running import report_progress

LIKENESS_LABEL = "the likeness between the systems’ outputs"
SECONDS_FOR_AN_OUTPUT = 1 / 10_000
FROM_THE_RATINGS = (DatasetMetric.Kind.POST_EDIT, DatasetMetric.Kind.LEARNED)
"""Such scores know the rated segments better than the rest, which would bias the correction."""


class Likeness(NamedTuple):
    segments: Ints
    """The ids are in ascending order."""
    by_system: dict[int, Floats]

    def values(self, system_id: int) -> tuple[Ints, Floats]:
        return self.segments, self.by_system.get(system_id, np.full(len(self.segments), np.nan))


Scorers = Mapping[str, Likeness | PackedScores]
"""The keys are labels."""


def scorers_of(
    dataset: Dataset, metrics: Sequence[DatasetMetric], scores: Mapping[str, PackedScores | None]
) -> Scorers:
    """Judges post-edit, and report references, only on the segments that they rate.

    Scores against the references that come of this would make any sample look easy.
    """
    has_post_edits = references_in_use(dataset).filter(origin=Reference.Origin.POST_EDIT).exists()
    reviewed = Reference.objects.filter(~Q(status="unreviewed"), segment__dataset=dataset)
    is_audited = reviewed.filter(Q(version__gt=1) | Q(status=Reference.Status.EXCLUDED)).exists()
    found: dict[str, PackedScores] = {}
    for metric in metrics:
        if metric.kind in FROM_THE_RATINGS or not (own := scores[metric.key]):
            continue
        is_swayed = metric.uses_references and metric.kind != metric.Kind.IMPORTED
        if not (is_swayed and (has_post_edits or is_audited)):
            found[metric.label] = own
        elif metric.kind == metric.Kind.REFERENCE and not has_post_edits:
            found[metric.label] = own.as_uploaded(metric)
    return {LIKENESS_LABEL: LIKENESS.get(dataset), **found}


def scores_at(scorers: Scorers, system_ids: Sequence[int], segments: Ints) -> Floats:
    """The axes are segments, systems and scorers."""
    columns = [
        [values_at(*scorer.values(system_id), segments) for system_id in system_ids]
        for scorer in scorers.values()
    ]
    return np.array(columns).T


def centred_in_pools(values: Floats, segments: Ints, pools: Sequence[Ints]) -> Floats:
    """Segments had equal chances only with those that were in the same pools.

    So each such group is centred on its own means. Otherwise a metric's liking for a system on
    text that came late, and was hardly sampled, would pass for the luck of the draw.
    """
    if len(pools) < 2:
        return values
    membership = np.column_stack([np.isin(segments, pool) for pool in pools])
    for pattern in np.unique(membership, axis=0):
        rows = (membership == pattern).all(axis=1)
        known = np.maximum((~np.isnan(values[rows])).sum(axis=0), 1)
        values[rows] -= np.nansum(values[rows], axis=0) / known
    return values


def _read_likeness(dataset: Dataset) -> Likeness:
    originals = list(original_systems(dataset).values_list("id", flat=True))
    systems = list(scored_systems(dataset).values_list("id", flat=True))
    ids, parts = [], [np.zeros((0, len(systems)))]
    for batch in batches(dataset):
        ids += [segment.id for segment in batch]
        parts.append(_likeness_in(batch, originals, systems))
        report_progress()
    order = np.argsort(ids)
    columns = np.concatenate(parts)[order].T
    return Likeness(np.array(ids, np.int64)[order], dict(zip(systems, columns, strict=True)))


def _likeness_in(batch: list[SegmentTexts], originals: list[int], systems: list[int]) -> Floats:
    """A combined system has the likeness of the translation that it picked."""
    outputs = [[segment.translations.get(id_) for id_ in originals] for segment in batch]
    rows = []
    for segment, texts, values in zip(batch, outputs, likeness(outputs).tolist(), strict=True):
        by_text = dict(zip(texts, values, strict=True))
        rows.append([by_text.get(segment.translations.get(id_), np.nan) for id_ in systems])
    return np.array(rows).reshape(len(batch), len(systems))


def seconds_to_compare(dataset: Dataset) -> float:
    if LIKENESS.is_kept(dataset):
        return 0
    return size_of(dataset) * scored_systems(dataset).count() * SECONDS_FOR_AN_OUTPUT


LIKENESS = Derived("likeness", _read_likeness)
