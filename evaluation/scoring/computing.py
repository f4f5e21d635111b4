"""Brings a dataset's segment scores up to date, computing only those whose texts have changed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter, itemgetter

from django.db import transaction

from corpora.datasets.batches import batches_of_ids
from corpora.models import Dataset, set_aside_in
from evaluation.frames.post_edits import PostEdits, are_simulated, post_edits
from evaluation.frames.segment_texts import (
    IN_USE,
    VARIETY,
    VARIETY_METRICS,
    References,
    SegmentTexts,
    fingerprint,
    load_segments,
)
from evaluation.frames.snapshot import EXTERNAL_KINDS, Kind, Snapshot, take_snapshot
from evaluation.metrics.base import Metric, Sample, Scorer, Settings
from evaluation.metrics.batches import Order, PackedScore, score_orders
from evaluation.metrics.registry import METRICS
from evaluation.models import DatasetMetric, ScoringOptions, SegmentScore
from evaluation.scoring.external import mark_stale
from evaluation.scoring.storage import ROWS_PER_WRITE, delete_metric, insert_scores
from ground.batching import batched
from ground.cores import spread

Progress = Callable[[int, int], None]
Place = tuple[str, int, int]
"""A metric's score is known by its set of references, its system and its segment."""
Wanted = dict[Sample, tuple[int, list[Place]]]
"""Each sample has the fingerprint of its texts, and the places that need its score.

Systems often agree, and the sets of references mostly hold the same texts.
"""


@dataclass
class _StaleMetric:
    row: DatasetMetric
    metric: Metric
    settings: Settings
    scorer: Scorer
    edits: PostEdits = field(default_factory=dict)

    @property
    def inputs(self) -> tuple[object, ...]:
        """Metrics that agree in this are given the same samples."""
        metric, by_variety = self.metric, self.metric.key in VARIETY_METRICS
        return metric.kind, metric.uses_source, metric.uses_references, by_variety

    def wanted(self, segments: list[SegmentTexts]) -> Wanted:
        """List every score that the segments should have."""
        wanted: Wanted = {}
        for segment in segments:
            source = segment.source if self.metric.uses_source else ""
            for system_id, translation in segment.translations.items():
                for reference_set, references in self._reference_sets(segment, system_id).items():
                    sample = Sample(translation, references, source, segment.cluster)
                    if sample not in wanted:
                        wanted[sample] = fingerprint(source, translation, *references), []
                    wanted[sample][1].append((reference_set, system_id, segment.id))
        return wanted

    def _reference_sets(self, segment: SegmentTexts, system_id: int) -> Mapping[str, References]:
        if self.metric.kind == Kind.POST_EDIT:
            edits = self.edits.get((system_id, segment.id))
            return {IN_USE: edits} if edits else {}
        if not self.metric.uses_references:
            return {IN_USE: ()}
        return {
            reference_set: references
            for reference_set, references in segment.references.items()
            if reference_set == IN_USE or self.metric.kind == Kind.REFERENCE
            if self.metric.key in VARIETY_METRICS or not reference_set.startswith(VARIETY)
        }

    @cached_property
    def mark(self) -> int:
        """A score's fingerprint mixes this with that of its texts, which all metrics share."""
        return fingerprint(self.scorer.settings)

    def missing(self, wanted: Wanted, stored: dict[Place, tuple[int, int]]) -> Wanted:
        """Leave out the scores that are up to date, and take those out of `stored`."""
        if not stored:
            return wanted
        missing: Wanted = {}
        for sample, (texts_mark, places) in wanted.items():
            for place in places:
                if place in stored and stored[place][0] == texts_mark ^ self.mark:
                    del stored[place]
                else:
                    missing.setdefault(sample, (texts_mark, []))[1].append(place)
        return missing


@dataclass
class _Batch:
    segments: list[SegmentTexts]
    outdated: dict[int, dict[Place, tuple[int, int]]]
    """Each metric's id has the fingerprint and the row of each score that must go."""
    missing: list[Wanted] = field(default_factory=list)
    orders: list[Order] = field(default_factory=list)


class Overtaken(Exception):
    """The dataset changed during a run, which must not then write over a later run's scores."""


def update_scores(dataset: Dataset, progress: Progress) -> None:
    """This may be stopped at any point: the next run keeps what this one stored."""
    while not (snapshot := take_snapshot(dataset)).is_scored:
        with suppress(Overtaken):
            return _ScoringRun(snapshot).finish(progress)
    return None


class _ScoringRun:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.dataset = snapshot, snapshot.dataset
        self.stale = list(_stale_metrics(snapshot))
        self.ids = {each.row.id for each in self.stale}

    def finish(self, progress: Progress) -> None:
        snapshot, dataset = self.snapshot, self.dataset
        external = [m for m in snapshot.metrics if m.kind in EXTERNAL_KINDS and not m.is_current]
        reference_counts: set[int] = set()
        for ids in batched(set_aside_in(dataset.pk).values_list("id", flat=True), 200):
            # Segments that are set aside are scored as if they had no translations.
            batch = self._plan([SegmentTexts(pk, 0, "") for pk in ids])
            self._store(batch, score_orders(batch.orders))
            mark_stale(external, batch.segments)
        batches = batches_of_ids(dataset) if self.stale or external else []
        done, total = 0, sum(map(len, batches))

        def heartbeat() -> None:
            progress(done, total)

        plans = (self._plan(load_segments(ids)) for ids in batches)
        for batch, scores in spread(
            score_orders, plans, len(batches), heartbeat, attrgetter("orders")
        ):
            segments = batch.segments
            self._store(batch, scores)
            mark_stale(external, segments)
            translated = (segment for segment in segments if segment.translations)
            reference_counts |= {len(segment.references.get(IN_USE, ())) for segment in translated}
            done += len(segments)
            progress(done, total)

        with self._unless_overtaken():
            for each in self.stale:
                if each.metric.kind == Kind.REFERENCE and each.metric.uses_references:
                    signature = each.scorer.signature(list(reference_counts - {0}))
                    dataset.metrics.filter(id=each.row.id).update(signature=signature)
            for row in (*(each.row for each in self.stale), *external):
                dataset.metrics.filter(id=row.id).update(inputs=snapshot.inputs_of(row.kind))
            ScoringOptions.objects.update_or_create(
                dataset=dataset, defaults={"inputs": snapshot.inputs_of(Kind.POST_EDIT)}
            )

    def _plan(self, segments: list[SegmentTexts]) -> _Batch:
        batch = _Batch(segments, {metric_id: {} for metric_id in self.ids})
        # Filtering by metric too would tempt the database to scan each metric's whole index.
        rows = SegmentScore.objects.filter(segment__in=[segment.id for segment in segments])
        for row in rows.values_list(
            "metric", "reference_set", "system", "segment", "fingerprint", "id"
        ):
            if row[0] in self.ids:
                batch.outdated[row[0]][row[1:4]] = row[4:]
        shared: dict[tuple[object, ...], Wanted] = {}
        for each in self.stale:
            if each.inputs not in shared:
                shared[each.inputs] = each.wanted(segments)
            missing = each.missing(shared[each.inputs], batch.outdated[each.row.id])
            batch.missing.append(missing)
            batch.orders.append(Order(each.metric.key, each.settings, list(missing)))
        return batch

    def _store(self, batch: _Batch, results: list[list[PackedScore | None]]) -> None:
        fresh = []
        for each, missing, scores in zip(self.stale, batch.missing, results, strict=True):
            metric_id, mark = each.row.id, each.mark
            rows = [
                (metric_id, *place, texts_mark ^ mark, *score, False)
                for (texts_mark, places), score in zip(missing.values(), scores, strict=True)
                if score
                for place in places
            ]
            if outdated := batch.outdated[metric_id]:
                for row in rows:
                    outdated.pop(row[1:4], None)
            # A system's scores are indexed and read together, so they are stored together.
            fresh += sorted(rows, key=itemgetter(2))
        unwanted = (row_id for own in batch.outdated.values() for _, row_id in own.values())
        for ids in batched(unwanted, ROWS_PER_WRITE):
            with self._unless_overtaken():
                SegmentScore.objects.filter(id__in=ids).delete()
        for new_rows in batched(fresh, ROWS_PER_WRITE):
            with self._unless_overtaken():
                insert_scores(new_rows)

    @contextmanager
    def _unless_overtaken(self) -> Iterator[None]:
        with transaction.atomic():
            unchanged = Dataset.objects.filter(id=self.dataset.id, revision=self.dataset.revision)
            remaining = DatasetMetric.objects.filter(id__in=self.ids)
            if not unchanged.exists() or remaining.count() < len(self.ids):
                raise Overtaken
            yield


def _stale_metrics(snapshot: Snapshot) -> Iterator[_StaleMetric]:
    """This also adds the metrics that now apply to the dataset, and deletes those that do not."""
    dataset, rows = snapshot.dataset, {row.key: row for row in snapshot.metrics}
    has_references = dataset.segments.filter(references__isnull=False).exists()
    for retired in snapshot.metrics:
        if retired.kind not in EXTERNAL_KINDS and retired.key not in METRICS:
            delete_metric(retired)
    for key, metric in METRICS.items():
        row = rows.get(key)
        if metric.kind in EXTERNAL_KINDS or (row and row.kind != metric.kind):
            continue
        applies: dict[str, object] = {
            Kind.REFERENCE: snapshot.systems and (has_references or not metric.uses_references),
            Kind.POST_EDIT: snapshot.post_edits,
            Kind.LEARNED: row,
        }
        if not applies[metric.kind]:
            if row:
                delete_metric(row)
        elif not (row and row.is_current):
            yield _prepared(snapshot, metric, row)


def _prepared(snapshot: Snapshot, metric: Metric, row: DatasetMetric | None) -> _StaleMetric:
    dataset = snapshot.dataset
    settings = replace(snapshot.settings, parameters=row.parameters if row else {})
    scorer = metric.scorer(settings)
    if row and metric.kind == Kind.LEARNED:  # Its signature tells how it was trained.
        return _StaleMetric(row, metric, settings, scorer)
    edits = post_edits(dataset) if metric.kind == Kind.POST_EDIT else {}
    signature = scorer.signature() if metric.uses_references else scorer.settings
    signature += "|ratings:simulated" if edits and are_simulated(dataset) else ""
    # With no inputs it counts as out of date while its scores change.
    columns = metric.columns | {"signature": signature, "inputs": ""}
    row, _ = dataset.metrics.update_or_create(key=metric.key, defaults=columns)
    return _StaleMetric(row, metric, settings, scorer, edits)
