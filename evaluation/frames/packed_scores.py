"""A metric's scores against one set of references, as arrays for each system."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from corpora.models import Dataset
from evaluation.frames.segment_texts import IN_USE, UPLOADED, scored_systems
from evaluation.models import DatasetMetric
from evaluation.stats.arrays import Floats, Ints
from ground.derived.store import Derived

PACKED = np.dtype("<f8")

NOISE_SHARE_OF_SPREAD = 0.01
# Half precision keeps three digits.
NOISE_SHARE_OF_SIZE = 0.001


@dataclass(frozen=True)
class SystemCounts:
    segment_ids: Ints
    """The ids are in ascending order."""
    counts: Floats

    def total(self, segment_ids: Ints) -> list[float]:
        """Adds up the counts of these segments, without converting each to a float first."""
        if len(segment_ids) == len(self.segment_ids) and self.counts.dtype.kind == "u":
            return list(np.einsum("ij->j", self.counts, dtype=np.float64).tolist())
        return list(self.on(segment_ids).sum(axis=0).tolist())

    def on(self, segment_ids: Ints) -> Floats:
        """The ids must be some of its own, in ascending order."""
        if len(segment_ids) == len(self.segment_ids):
            return self.counts.astype(np.float64)
        return self.counts[np.searchsorted(self.segment_ids, segment_ids)].astype(np.float64)


class PackedScores:
    def __init__(
        self, dataset: Dataset, metric: DatasetMetric, reference_set: str = IN_USE
    ) -> None:
        self._values: dict[int, tuple[Ints, Floats]] = {}
        self._counts: dict[int, SystemCounts] = {}
        fingerprints: list[int] = []
        of_set = metric.scores.filter(reference_set=reference_set, is_stale=False)
        for system_id in scored_systems(dataset).values_list("id", flat=True):
            scores = of_set.filter(system=system_id)
            fields = "segment", "value", "counts", "fingerprint"
            if rows := list(scores.order_by("segment").values_list(*fields)):
                segments, values, counts, own_fingerprints = zip(*rows, strict=True)
                fingerprints += own_fingerprints
                table = np.frombuffer(b"".join(counts), PACKED).reshape(len(rows), -1)
                self._add(system_id, np.array(segments), np.array(values), table)
        if fingerprints and metric.kind not in (metric.Kind.REFERENCE, metric.Kind.POST_EDIT):
            together = np.concatenate([values for _, values in self._values.values()])
            together = _without_rounding_noise(together, np.array(fingerprints))
            for system_id, (ids, _) in self._values.items():
                own, together = np.split(together, [len(ids)])
                self._add(system_id, ids, own, np.column_stack([own, np.ones(len(ids))]))

    def _add(self, system_id: int, ids: Ints, values: Floats, counts: Floats) -> None:
        self._values[system_id] = ids, values
        self._counts[system_id] = SystemCounts(ids, _narrowed(counts))

    def values(self, system_id: int) -> tuple[Ints, Floats]:
        """Returns segment ids, in ascending order, and their scores."""
        return self._values.get(system_id, (np.zeros(0, np.int64), np.zeros(0)))

    def counts(
        self, system_ids: Sequence[int], segment_ids: Collection[int] | None = None
    ) -> dict[int, SystemCounts]:
        """A system with no score on these segments is left out."""
        wanted = None if segment_ids is None else np.asarray(segment_ids, dtype=np.int64)
        found = {}
        for system_id in system_ids:
            if (own := self._counts.get(system_id)) and wanted is not None:
                inside = np.flatnonzero(np.isin(own.segment_ids, wanted))
                own = SystemCounts(own.segment_ids[inside], own.counts[inside])
            if own and len(own.segment_ids):
                found[system_id] = own
        return found

    def as_uploaded(self, metric: DatasetMetric) -> "PackedScores":
        """A score against the uploaded references is stored only where the audit changed them."""
        found = PackedScores(metric.dataset, metric, UPLOADED)
        for system_id, (ids, values) in self._values.items():
            counts = self._counts[system_id].counts
            if changed := found._counts.get(system_id):
                ids, first = np.unique(np.append(changed.segment_ids, ids), return_index=True)
                values = np.append(found.values(system_id)[1], values)[first]
                counts = np.vstack([changed.counts, counts])[first]
            found._add(system_id, ids, values, counts)
        return found


def _without_rounding_noise(values: Floats, fingerprints: Ints) -> Floats:
    """Gives the same texts one score, where their scores differ by next to nothing.

    A model's last digits depend on the batch that a text was in. A test would take a steady gap
    of that size for a real one, and rank identical outputs apart.
    """
    _, text = np.unique(fingerprints, return_inverse=True)
    lowest, highest = np.full(text.max() + 1, np.inf), np.full(text.max() + 1, -np.inf)
    np.minimum.at(lowest, text, values)
    np.maximum.at(highest, text, values)
    noise = max(NOISE_SHARE_OF_SPREAD * values.std(), NOISE_SHARE_OF_SIZE * np.abs(values).max())
    return np.where((highest - lowest)[text] <= noise, lowest[text], values)


def _narrowed(counts: Floats) -> Floats:
    """Most counts are small whole numbers, which take a quarter of the room."""
    narrow = counts.clip(0, 65535).astype(np.uint16)
    return narrow if np.array_equal(narrow, counts) else counts  # type: ignore[return-value]


def _version(dataset: Dataset, metric: DatasetMetric) -> dict[str, object]:
    return {name: getattr(metric, name) for name in ("id", "signature", "inputs", "version")}


def _is_unchanged(scores: PackedScores, dataset: Dataset, metric: DatasetMetric) -> bool:
    """A change may be undone, so scores that were read during one must not be kept."""
    return DatasetMetric.objects.filter(**_version(dataset, metric)).exists()


SCORES = Derived("scores", PackedScores, _version, should_keep=_is_unchanged)
