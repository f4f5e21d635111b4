"""What a combination can be tuned on and scored by: a metric, or the judges' scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotation.models import Criterion
from corpora.models import Dataset
from evaluation.combination.tuning import Goal
from evaluation.frames.comparing import formula_of, shared_segments
from evaluation.frames.packed_scores import SystemCounts
from evaluation.frames.scores import dataset_metrics, packed_scores
from evaluation.frames.snapshot import Kind, settings_of
from evaluation.metrics import chrf
from evaluation.metrics.base import Counts, mean_of, of_each_row
from evaluation.models import DatasetMetric
from evaluation.scoring.learning import human_scores, is_penalty, teachers
from evaluation.stats.arrays import Floats, Ints
from evaluation.tables.labels import provenance
from ground.errors import InputError


@dataclass
class Measure:
    key: str
    label: str
    sign: int
    """This is -1 where lower is better."""
    source: DatasetMetric | Criterion
    dataset: Dataset
    note: str = ""

    @cached_property
    def formula(self) -> Callable[[Counts], float]:
        if isinstance(self.source, Criterion):
            return mean_of
        return formula_of(self.source, settings_of(self.dataset))

    def read(self, system_ids: Sequence[int]) -> tuple[dict[int, SystemCounts], dict[int, Floats]]:
        """Give the counts and the segments' own scores, for each system that has any."""
        if isinstance(self.source, DatasetMetric):
            if not (packed := packed_scores(self.source)):
                return {}, {}
            counts = packed.counts(system_ids)
            return counts, {id_: packed.values(id_)[1] for id_ in counts}
        means, counts, values = human_scores(self.source), {}, {}
        for id_ in system_ids:
            translated = self.dataset.segments.filter(translations__system=id_).order_by("id")
            rated = np.array(
                [n for n in translated.values_list("id", flat=True) if (id_, n) in means]
            )
            if len(rated):
                values[id_] = self.sign * np.array([means[id_, each] for each in rated.tolist()])
                ones = np.ones(len(rated))
                counts[id_] = SystemCounts(rated, np.column_stack([values[id_], ones]))
        return counts, values

    def goal(self, system_ids: Sequence[int]) -> tuple[Ints, Goal] | None:
        """Give the segments on which all these systems have a score, and the goal on those."""
        counts, values = self.read(system_ids)
        if len(counts) < len(system_ids) or not len(shared := shared_segments(counts.values())):
            return None
        columns = [values[id_][np.isin(counts[id_].segment_ids, shared)] for id_ in system_ids]
        table = np.stack([counts[id_].on(shared) for id_ in system_ids], axis=1)
        return shared, Goal(self.sign * np.column_stack(columns), table, self._of_totals)

    def _of_totals(self, totals: Floats) -> Floats:
        return np.asarray(self.sign * of_each_row(self.formula, totals))


def measures_of(dataset: Dataset) -> list[Measure]:
    """The default is first. The learned metric would carry held-out ratings into the tuning."""
    metrics = sorted(dataset_metrics(dataset), key=lambda metric: metric.key != chrf.METRIC.key)
    found = [
        Measure(metric.key, metric.label, 1 if metric.higher_is_better else -1, metric, dataset)
        for metric in metrics
        if metric.kind != Kind.LEARNED
    ]
    for criterion in teachers(dataset).filter(campaign__dataset=dataset):
        campaign, sign = criterion.campaign, -1 if is_penalty(criterion) else 1
        key, label = f"{campaign.name}:{criterion.key}", f"{criterion.name} in {campaign.name}"
        found.append(Measure(key, label, sign, criterion, dataset, provenance(campaign)))
    return found


def find_measure(measures: Sequence[Measure], wanted: str) -> Measure:
    """A campaign's name or a criterion's key is enough, where it can mean only one thing."""
    if not measures:
        raise InputError("There is nothing to tune on yet. It takes references or judges' scores.")
    if not (name := wanted.strip().casefold()):
        return measures[0]
    for found in (
        [each for each in measures if each.key == wanted],
        [each for each in measures if each.key.casefold() == name],
        [each for each in measures if name in each.key.casefold().rsplit(":", 1)],
    ):
        if len(found) == 1:
            return found[0]
    choices = ", ".join(measure.key for measure in measures)
    raise InputError(f"“{wanted}” does not name one thing to tune on. Choose from: {choices}.")
