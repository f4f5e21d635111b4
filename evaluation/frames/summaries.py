"""System-level results for one selection, computed once and kept until their scores change."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, cast

from corpora.models import Dataset
from evaluation.frames.comparing import Comparer, MetricComparison, without_unfinished
from evaluation.frames.layout import size_of
from evaluation.frames.metric_selection import SELECTING_OPTIONS, select
from evaluation.frames.packed_scores import SCORES, PackedScores
from evaluation.frames.segment_texts import (
    AUDITED,
    IN_USE,
    UPLOADED,
    VARIETY_METRICS,
    digest,
    scored_systems,
)
from evaluation.frames.slices import slices_of
from evaluation.frames.snapshot import Kind, take_snapshot
from evaluation.frames.varieties import Record, matched_scores, variety_control
from evaluation.models import DatasetMetric
from ground.derived.store import Derived
from ground.errors import InputError
from ground.jobs.running import report_progress

# No metric's key starts with a space.
TAGS, SLICE, CONTROL = " tags", " slice", " control"
SECONDS_FOR_A_TRANSLATION = 1 / 15_000

Results = dict[tuple[str, str], Any]
"""Each result is filed under its part's name and version."""


class MetricSummary(NamedTuple):
    comparisons: dict[str, MetricComparison]
    """There is one for each set of references that has scores."""
    varieties: list[Record]
    set_apart: dict[int, int]
    """This gives each unfinished system the number of its segments that have a score."""


class Summaries:
    """Gives the dataset's tables their numbers, for one choice of systems and segments."""

    def __init__(self, dataset: Dataset, options: Mapping[str, str]) -> None:
        self.snapshot = take_snapshot(dataset)
        self.dataset = self.snapshot.dataset
        self.selection = select(self.snapshot, options)
        self.names = {system.id: system.name for system in self.selection.systems}
        self.comparer = Comparer(self.dataset, self.snapshot.settings)
        self.current = [metric for metric in self.snapshot.metrics if metric.is_current]

        # A system's name can say which variety it was asked for.
        systems = [(system.name, system.variety) for system in self.snapshot.systems]
        whole = digest(systems, self.snapshot.inputs_of(Kind.REFERENCE))
        common = digest(whole, self.selection.findings_version())
        self.parts: dict[str, tuple[str, Callable[[], Any]]] = {
            metric.key: (
                digest(common, metric.id, metric.inputs, metric.version, metric.higher_is_better),
                partial(self._summarise, metric),
            )
            for metric in self.current
        }
        """Each part of the results has its version, and the function that computes it."""
        self.parts[CONTROL] = digest(common, self.snapshot.options.terms), self._summarise_control
        self.parts[SLICE] = common, self._describe_slice
        self.parts[TAGS] = whole, lambda: slices_of(self.dataset).offered().get("tag", [])
        self.options = {name: options[name] for name in SELECTING_OPTIONS if options.get(name)}
        self._results: Results | None = None

    def is_ready_for_page(self) -> bool:
        self._results = SUMMARIES.for_page(self.dataset, self.options)
        if self._results:
            self.notes()  # This raises what the job found wrong with the slice.
        return self._results is not None

    def notes(self) -> list[str]:
        """Says what the slice holds. A tag or finding that no segment has is an InputError."""
        described = self._get(SLICE)
        if "error" in described:
            raise InputError(described["error"])
        return list(described["notes"])

    def of(self, metric: DatasetMetric) -> MetricSummary:
        if not metric.is_current:
            return MetricSummary({}, [], {})
        return cast(MetricSummary, self._get(metric.key))

    def control(self) -> list[Record]:
        return cast(list[Record], self._get(CONTROL))

    def tags(self) -> list[str]:
        """Returns the tags that are worth offering as slices."""
        return cast(list[str], self._get(TAGS))

    def _get(self, part: str) -> Any:
        self._results = self._results or SUMMARIES.get(self.dataset, self.options)
        version, compute = self.parts[part]
        # The versions differ only if the dataset has changed since the snapshot was taken.
        return self._results[part, version] if (part, version) in self._results else compute()

    def _describe_slice(self) -> dict[str, Any]:
        try:
            return {"notes": self.selection.notes}
        except InputError as error:
            return {"error": str(error)}

    def _summarise(self, metric: DatasetMetric) -> MetricSummary:
        segment_ids = self.selection.segment_ids
        in_use = SCORES.get(self.dataset, metric)
        scored = in_use.counts(list(self.names), segment_ids)
        counts = {IN_USE: scored if self.selection.names_systems else without_unfinished(scored)}
        apart = {id_: len(scored[id_].segment_ids) for id_ in scored if id_ not in counts[IN_USE]}
        systems = [system for system in self.selection.systems if system.id not in apart]
        ids = [system.id for system in systems]
        if metric.scores.filter(reference_set=AUDITED).exists():
            counts[AUDITED] = PackedScores(self.dataset, metric, AUDITED).counts(ids, segment_ids)
        if metric.scores.filter(reference_set=UPLOADED).exists():
            counts[UPLOADED] = in_use.as_uploaded(metric).counts(ids, segment_ids)
        found = {name: self.comparer.compare(metric, own) for name, own in counts.items() if own}
        varieties: list[Record] = []
        if metric.key in VARIETY_METRICS:
            varieties += matched_scores(self.comparer, metric, systems, segment_ids)
        return MetricSummary(found, varieties, apart)

    def _summarise_control(self) -> list[Record]:
        selection = self.selection
        return list(variety_control(self.snapshot, selection.systems, selection.segment_ids))


def _versions(dataset: Dataset, options: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(part, version) for part, (version, _) in Summaries(dataset, options).parts.items()]


def _compute(dataset: Dataset, options: Mapping[str, str]) -> Results:
    """A part whose version is unchanged is not computed again."""
    summaries, earlier = Summaries(dataset, options), SUMMARIES.earlier(dataset, options) or {}
    described, results = summaries.parts[SLICE][1](), {}
    for part, (version, compute) in summaries.parts.items():
        # A slice that does not exist has no results, only the error that the page is to show.
        if part == SLICE or "error" not in described:
            results[part, version] = earlier.get((part, version)) or compute()
            report_progress()
    return results


def _seconds(dataset: Dataset, options: Mapping[str, str]) -> float:
    earlier = SUMMARIES.earlier(dataset, options) or {}
    if earlier.keys() >= set(_versions(dataset, options)):
        return 0
    return size_of(dataset) * (scored_systems(dataset).count() or 1) * SECONDS_FOR_A_TRANSLATION


SUMMARIES: Derived[Results] = Derived(
    "metric-summaries", _compute, _versions, _seconds, "Comparing the systems"
)
