"""Stores external scores: those that are imported, or that a model gives when it is asked.

They cost money or time. So when a text changes, its score is marked stale and never deleted.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import F

from corpora.changes import follow_up
from corpora.findings.arrays import findings_changed
from corpora.models import Dataset, set_aside_in
from evaluation.frames.segment_texts import (
    IN_USE,
    SegmentTexts,
    Text,
    batches,
    fingerprint,
    load_segments,
)
from evaluation.frames.snapshot import Kind, take_snapshot
from evaluation.metrics.base import Metric, Sample, Score, Scorer
from evaluation.models import DatasetMetric, SegmentScore
from evaluation.scoring.storage import (
    ROWS_PER_WRITE,
    ScoreRecord,
    delete_metric,
    insert_scores,
    score_row,
)
from ground.batching import batched
from ground.errors import InputError
from ground.jobs.models import Job
from ground.jobs.queue import jobs_about
from ground.jobs.running import Run

REMOVED = "The metric was removed."

Pending = tuple[Sample, list[Text]]
"""Systems that gave the same translation of a segment share a sample, and so a score."""


def register_metric(
    dataset: Dataset,
    key: str,
    kind: str,
    signature: str,
    uses_references: bool = False,
    **display: Any,
) -> DatasetMetric:
    """Scores under another signature are not comparable, so a new one starts afresh.

    `display` holds the row's other columns, such as its label, which may change freely.
    """
    identity = {"signature": signature, "uses_references": uses_references}
    if dataset.metrics.filter(key=key).exclude(kind=kind).exists():
        raise InputError(f"This dataset already has another kind of metric called {key}.")
    for earlier in dataset.metrics.filter(key=key).exclude(**identity):
        delete_metric(earlier)
    inputs = take_snapshot(dataset).inputs_of(kind)
    return DatasetMetric.objects.update_or_create(
        dataset=dataset,
        key=key,
        defaults=display,
        create_defaults={**identity, **display, "kind": kind, "inputs": inputs},
    )[0]


def columns_for_model(
    dataset: Dataset, metric: Metric, model: str, uses_references: bool
) -> dict[str, Any]:
    """Each model's scores are a metric of their own, with a key that no other has."""
    taken = set(dataset.metrics.values_list("key", flat=True))
    names = (model[:80] if n == 1 else f"{model[:80]}-{n}" for n in count(1))
    name = next(name for name in names if f"{metric.key}:{name}" not in taken)
    own = {"key": f"{metric.key}:{name}", "label": f"{metric.label} ({name})"}
    return metric.columns | own | {"uses_references": uses_references}


def is_behind(dataset: Dataset, latest: Job | None, *settings: str) -> bool:
    """Say whether a model on this server should score again. A stopped job stays stopped.

    This costs nothing and sends nothing, so it needs no consent. The job notes its `inputs`.
    """
    dataset.refresh_from_db(fields=["revision"])
    return latest is None or (
        latest.state not in Job.STOPPED
        and latest.checkpoint.get("inputs") != [dataset.revision, *settings]
    )


def unscored_texts(metric: DatasetMetric) -> Iterator[list[Text]]:
    for segments in batches(metric.dataset):
        rows = SegmentScore.objects.filter(segment__in=[segment.id for segment in segments])
        stored = set(rows.values_list("metric", "system", "segment", "fingerprint"))
        yield [
            text
            for segment in segments
            for text in segment.texts()
            if (metric.id, *text[:2], external_fingerprint(metric, text)) not in stored
        ]


def pending_samples(
    metric: DatasetMetric, is_wanted: Callable[[Text], bool] = bool
) -> Iterator[Pending]:
    for texts in unscored_texts(metric):
        shared: dict[tuple[int, Sample], list[Text]] = defaultdict(list)
        for text in filter(is_wanted, texts):
            references = text.references if metric.uses_references else ()
            if references or not metric.uses_references:
                sample = Sample(text.translation, references, text.source)
                shared[text.segment_id, sample].append(text)
        yield from ((sample, own) for (_, sample), own in shared.items())


def score_pending(
    run: Run, metric: DatasetMetric, scorer: Scorer, pending: Iterable[Pending]
) -> None:
    """Store each batch before scoring the next, and queue the scoring job at the end or a stop.

    A missing score leaves no row, so the job's checkpoint counts those and names the last text.
    """
    try:
        for batch in batched(pending, scorer.batch_size):
            samples, texts = zip(*batch, strict=True)
            done = run.job.done
            scorer.on_wait = partial(_report_part, run, done)
            scores = scorer.score(samples)
            missing = run.job.checkpoint.get("missing", 0) + scores.count(None)
            checkpoint = run.job.checkpoint | {"missing": missing, "last": texts[-1][0][:2]}
            with run.batch(done=done + len(batch), message="", checkpoint=checkpoint):
                # The signature changes if a model refuses one of its settings.
                if not DatasetMetric.objects.filter(id=metric.id).update(signature=scorer.settings):
                    raise InputError(REMOVED)
                pairs = zip(texts, scores, strict=True)
                store_scores(metric, [(text, score) for own, score in pairs for text in own])
    finally:
        if Dataset.objects.filter(pk=metric.dataset_id).exists():
            scores_changed(metric.dataset)


def _report_part(run: Run, before: int, part: int) -> None:
    if before + part > run.job.done:
        run.progress(done=before + part, message="")
    else:
        run.check()


def store_scores(
    metric: DatasetMetric, scores: Sequence[tuple[Text, Score | float | None]]
) -> None:
    """A missing score is not stored, and nor is one whose text changed while it was computed."""
    by_segment: dict[int, dict[int, ScoreRecord]] = defaultdict(dict)
    for text, given in scores:
        score = Score.averaged(given) if isinstance(given, int | float) else given
        if score and math.isfinite(score.value):
            key = (metric.id, IN_USE, text.system_id, text.segment_id)
            row = score_row(key, external_fingerprint(metric, text), score)
            by_segment[text.segment_id][text.system_id] = row
    for ids in batched(list(by_segment), 100):
        with transaction.atomic():
            if not DatasetMetric.objects.filter(id=metric.id).update(version=F("version") + 1):
                raise InputError(f"{metric.label} was removed or replaced while it was scoring.")
            now = {
                text[:2]: external_fingerprint(metric, text)
                for segment in load_segments(ids)
                for text in segment.texts()
            }
            rows = (row for id_ in ids for row in by_segment[id_].values())
            insert_scores(
                [r for r in rows if now.get((r.system_id, r.segment_id)) == r.fingerprint]
            )
            set_aside = set_aside_in(metric.dataset_id).filter(id__in=ids)
            if waiting := list(set_aside.values_list("id", flat=True)):
                metric.scores.filter(segment__in=waiting).update(is_stale=True)


def mark_stale(metrics: list[DatasetMetric], segments: list[SegmentTexts]) -> None:
    """A stale score counts again if the change to its texts is undone."""
    if not metrics:
        return
    by_id = {metric.id: metric for metric in metrics}
    texts = {text[:2]: text for segment in segments for text in segment.texts()}
    rows = SegmentScore.objects.filter(segment__in=[segment.id for segment in segments])
    changes: dict[bool, list[int]] = {True: [], False: []}
    for row_id, metric_id, system_id, segment_id, mark, was_stale in rows.values_list(
        "id", "metric", "system", "segment", "fingerprint", "is_stale"
    ):
        if metric_id in by_id:
            text = texts.get((system_id, segment_id))
            is_stale = text is None or external_fingerprint(by_id[metric_id], text) != mark
            if is_stale != was_stale:
                changes[is_stale].append(row_id)
    for is_stale, row_ids in changes.items():
        for ids in batched(row_ids, ROWS_PER_WRITE):
            SegmentScore.objects.filter(id__in=ids).update(is_stale=is_stale)


def scores_changed(dataset: Dataset) -> Job:
    """Queue the scoring job."""
    return follow_up(dataset, "score")


def remove_metric(metric: DatasetMetric) -> None:
    if metric.kind in (Kind.REFERENCE, Kind.POST_EDIT):
        raise InputError(f"{metric.label} is computed by Daing itself, and cannot be removed.")
    ended = jobs_about(metric.dataset).exclude(state__in=Job.ACTIVE)
    ended.filter(kind="opinion", params__metric=metric.pk).delete()
    for job in neural_jobs(metric):
        job.delete()  # If it is running, this also stops its program.
    delete_metric(metric)
    if metric.kind == Kind.SIMILARITY:
        ended.filter(kind="similarity").delete()
        metric.dataset.findings.filter(name="meaning").delete()
        findings_changed(metric.dataset)


def neural_jobs(metric: DatasetMetric) -> list[Job]:
    """The oldest comes first. SQLite would compare the parameters by the order of their keys."""
    jobs = jobs_about(metric.dataset).filter(kind="neural").order_by("id")
    return [job for job in jobs if job.params["parameters"] == metric.parameters]


def external_fingerprint(metric: DatasetMetric, text: Text) -> int:
    references = text.references if metric.uses_references else ()
    return fingerprint(text.source, text.translation, *references)
