"""Starts the meaning similarity of a dataset, and keeps it up to date from then on."""

from dataclasses import replace

from django.db import transaction

from corpora.fetching.accounts import require_model_allowed
from corpora.fetching.plans import last_segment_of
from corpora.models import Dataset, Translation
from corpora.models.references import references_in_use
from evaluation.frames.segment_texts import scored_systems
from evaluation.frames.snapshot import settings_of
from evaluation.metrics import similarity
from evaluation.metrics.similarity import SimilarityScorer
from evaluation.models import DatasetMetric
from evaluation.scoring.external import (
    REMOVED,
    is_behind,
    pending_samples,
    register_metric,
    remove_metric,
    score_pending,
)
from evaluation.scoring.meaning_findings import compare_references, update_findings
from ground.jobs.models import Job
from ground.jobs.queue import enqueue, jobs_about
from ground.jobs.running import Run


def similarity_metric(dataset: Dataset) -> DatasetMetric | None:
    """Its parameters are the model and the chance level."""
    return dataset.metrics.filter(kind=DatasetMetric.Kind.SIMILARITY).first()


def start_similarity(dataset: Dataset, model: str) -> Job:
    model = model or similarity.DEFAULT_MODEL
    last_segment_of(dataset)
    similarity.require_installed()
    require_model_allowed(model, similarity.DEFAULT_MODEL)
    return _enqueue(dataset, model)


def follow_changes(dataset: Dataset) -> None:
    if not ((metric := similarity_metric(dataset)) and similarity.is_installed()):
        return
    model = metric.parameters["model"]
    jobs = jobs_about(dataset).filter(kind="similarity").order_by("-id")
    latest = next((job for job in jobs if job.params["model"] in ("", model)), None)
    if is_behind(dataset, latest, _scorer(dataset, model).settings):
        _enqueue(dataset, model="")


def run_similarity(run: Run) -> str:
    dataset = run.job.project.datasets.filter(pk=run.params["dataset"]).first()
    earlier = similarity_metric(dataset) if dataset else None
    current_model = earlier.parameters["model"] if earlier else ""
    model = run.params["model"] or current_model
    if dataset is None or not model:
        return REMOVED
    scorer = _scorer(dataset, model)
    run.progress(checkpoint={"inputs": [dataset.revision, scorer.settings]})
    if model != current_model:
        run.progress(message="Loading the model.")
        scorer.similarities([("", "")])  # A mistyped name must fail before any score is dropped.
    with transaction.atomic():
        if earlier and earlier.signature != scorer.settings:
            remove_metric(earlier)
        metric = register_metric(dataset, **similarity.METRIC.columns, signature=scorer.settings)
        _set_parameters(metric, model=model)
    if metric.parameters.get("chance") is None:
        _set_parameters(metric, chance=scorer.chance_level(_sample_pairs(dataset)))
    translations = Translation.objects.filter(system__in=scored_systems(dataset))
    total = translations.count() + references_in_use(dataset).count()
    run.progress(done=metric.scores.filter(is_stale=False).count(), total=total, message="")
    score_pending(run, metric, scorer, pending_samples(metric))
    compare_references(run, metric, scorer)
    return f"Findings about meaning: {update_findings(metric):,}."


def _scorer(dataset: Dataset, model: str) -> SimilarityScorer:
    return SimilarityScorer(replace(settings_of(dataset), parameters={"model": model}))


def _set_parameters(metric: DatasetMetric, **parameters: object) -> None:
    metric.parameters |= parameters
    DatasetMetric.objects.filter(pk=metric.pk).update(parameters=metric.parameters)


def _sample_pairs(dataset: Dataset) -> list[tuple[str, str]]:
    """Pair each sampled source with its first reference or, failing that, its first translation."""
    ids = list(dataset.segments.order_by("position").values_list("id", flat=True))
    chosen = similarity.spread_sample(ids)
    pairs: list[tuple[str, str]] = []
    for rows in (Translation.objects.order_by("-id"), references_in_use(dataset).order_by("-id")):
        pairs += rows.filter(segment__in=chosen).values_list("segment__source", "text")
    return list(dict(pairs).items())


def _enqueue(dataset: Dataset, model: str) -> Job:
    """With no model, the job takes whichever the metric has by the time it runs."""
    title = f"Comparing meanings in {dataset.name}"
    params = {"dataset": dataset.pk, "model": model}
    return enqueue(
        "similarity", dataset.project, title=title, about=dataset, params=params, once=True
    )
