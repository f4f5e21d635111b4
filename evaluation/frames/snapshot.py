"""Tells whether stored scores still describe the dataset as it is now."""

from dataclasses import dataclass
from functools import lru_cache

from corpora.models import Dataset, System
from evaluation.frames.post_edits import post_edit_versions
from evaluation.frames.segment_texts import digest, scored_systems
from evaluation.metrics.base import Settings
from evaluation.metrics.registry import METRICS
from evaluation.models import DatasetMetric, ScoringOptions

Kind = DatasetMetric.Kind
EXTERNAL_KINDS = (Kind.IMPORTED, Kind.SIMILARITY, Kind.OPINION, Kind.NEURAL)
"""Such scores cost money or time, so the scoring job neither makes nor deletes them."""


@dataclass(frozen=True)
class Snapshot:
    """This is taken before any text is read, so a change made meanwhile leaves the result stale."""

    dataset: Dataset
    options: ScoringOptions
    systems: list[System]
    metrics: list[DatasetMetric]
    post_edits: list[list[int]]

    @property
    def settings(self) -> Settings:
        return settings_of(self.dataset)

    def inputs_of(self, kind: str) -> str:
        """A metric of this kind is current if it was last checked against these inputs."""
        return digest(
            self.dataset.revision,
            "" if kind in EXTERNAL_KINDS else _scorer_settings(self.settings),
            self.post_edits if kind == Kind.POST_EDIT else [],
        )

    @property
    def is_scored(self) -> bool:
        """A dataset without text has nothing to score."""
        return all(metric.is_current for metric in self.metrics) and (
            not self.dataset.has_text or self.options.inputs == self.inputs_of(Kind.POST_EDIT)
        )

    @property
    def state(self) -> str:
        return digest(
            self.inputs_of(Kind.POST_EDIT),
            self.options.inputs,
            self.options.terms,
            [(system.id, system.variety) for system in self.systems],
            [(m.id, m.signature, m.higher_is_better, m.inputs, m.version) for m in self.metrics],
        )


def take_snapshot(dataset: Dataset) -> Snapshot:
    dataset = Dataset.objects.select_related("scoring_options").get(id=dataset.id)
    options = _options_of(dataset)
    order = {key: place for place, key in enumerate(METRICS)}
    metrics = sorted(dataset.metrics.all(), key=lambda m: (order.get(m.key, len(order)), m.key))
    snapshot = Snapshot(
        dataset, options, list(scored_systems(dataset)), metrics, post_edit_versions(dataset)
    )
    for metric in metrics:
        metric.is_current = metric.inputs == snapshot.inputs_of(metric.kind)
    return snapshot


def settings_of(dataset: Dataset) -> Settings:
    options = _options_of(dataset)
    return Settings(
        dataset.target_language,
        chrf_beta=options.chrf_beta,
        source_language=dataset.source_language,
        tokeniser=options.tokeniser,
    )


def _options_of(dataset: Dataset) -> ScoringOptions:
    return getattr(dataset, "scoring_options", None) or ScoringOptions(dataset=dataset)


@lru_cache(maxsize=64)
def _scorer_settings(settings: Settings) -> str:
    """These name the versions of sacreBLEU and of the rules, so that an upgrade scores again."""
    metrics = (metric for metric in METRICS.values() if metric.kind not in EXTERNAL_KINDS)
    return " ".join(metric.scorer(settings).settings for metric in metrics)
