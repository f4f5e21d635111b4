"""Starts COMET, BLEURT or MetricX on a dataset, and keeps its scores up to date from then on."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.db import transaction

from corpora.fetching.accounts import require_model_allowed
from corpora.fetching.plans import last_segment_of
from corpora.models import Dataset, Translation
from corpora.models.references import references_in_use
from evaluation.frames.segment_texts import scored_systems
from evaluation.frames.snapshot import Kind, settings_of
from evaluation.metrics.base import Sample
from evaluation.metrics.neural.installed import command_of, default_model, how_to_set_up
from evaluation.metrics.neural.scorer import NeuralScorer, local_path, short_name
from evaluation.metrics.neural.tools import TOOLS, Tool
from evaluation.metrics.registry import METRICS
from evaluation.models import DatasetMetric
from evaluation.scoring.external import (
    REMOVED,
    columns_for_model,
    is_behind,
    neural_jobs,
    pending_samples,
    register_metric,
    score_pending,
)
from ground.errors import InputError
from ground.jobs.broker import queue_of
from ground.jobs.models import Job
from ground.jobs.queue import enqueue, jobs_about
from ground.jobs.running import Run

LOADING = "Loading the model. The first time, it may have to be downloaded."


def can_run(tool: Tool) -> bool:
    """Only a queue's own worker knows which tools it has."""
    return bool(queue_of(Kind.NEURAL) or command_of(tool))


def start_neural(
    dataset: Dataset,
    metric: str,
    model: str = "",
    without_references: bool = False,
    *,
    by_operator: bool = False,
) -> Job:
    tool = TOOLS[metric]
    last_segment_of(dataset)
    if not can_run(tool):
        raise InputError(how_to_set_up(tool))
    if not Translation.objects.filter(system__in=scored_systems(dataset)).exists():
        raise InputError("This dataset has no translations to score yet.")
    with_references = not without_references and references_in_use(dataset).exists()
    default = default_model(tool, with_references)
    model = model or default
    if not by_operator:
        # A checkpoint can run code when it is loaded.
        require_model_allowed(model, default)
    wanted = {"tool": tool.key, "model": str(local_path(model) or model)}
    with transaction.atomic():
        # A failed try, such as one with a mistyped model, would otherwise stay on the page.
        for failed in jobs_about(dataset).filter(kind=Kind.NEURAL, state=Job.State.FAILED):
            if not _metric_with(dataset, failed.params["parameters"]):
                failed.delete()
        return _enqueue(dataset, wanted | {"with_references": with_references})


def follow_changes(dataset: Dataset) -> None:
    for metric in dataset.metrics.filter(kind=Kind.NEURAL):
        latest = next(reversed(neural_jobs(metric)), None)
        if (
            can_run(TOOLS[metric.parameters["tool"]])
            and is_behind(dataset, latest)
            and any(pending_samples(metric))
        ):
            _enqueue(dataset, metric.parameters)


def run_neural(run: Run) -> str:
    dataset = run.job.project.datasets.filter(pk=run.params["dataset"]).first()
    if dataset is None:
        return REMOVED
    parameters = run.params["parameters"]
    known = METRICS[parameters["tool"]]
    scorer = NeuralScorer(TOOLS[known.key], replace(settings_of(dataset), parameters=parameters))
    run.progress(done=0, total=0, message=LOADING, checkpoint={"inputs": [dataset.revision]})
    metric = _metric_with(dataset, parameters)
    if metric is None or metric.signature != scorer.settings:
        # A model that does not work must fail before a metric is added, or any score dropped.
        scorer.on_wait = lambda _: run.check()
        scorer.score([Sample("Yes.", ("Yes.",) * scorer.with_references, "Yes.")])
        name = short_name(scorer.model) + ("" if scorer.with_references else "-no-ref")
        columns = columns_for_model(dataset, known, name, scorer.with_references)
        if metric:
            columns |= {"key": metric.key, "label": metric.label}
        with run.batch():
            metric = register_metric(
                dataset, **columns, signature=scorer.settings, parameters=parameters
            )
    run.progress(total=sum(1 for _ in pending_samples(metric)))
    score_pending(run, metric, scorer, pending_samples(metric))
    missing = run.job.checkpoint.get("missing")
    return f"Translations to which the model gave no score: {missing:,}." if missing else ""


def _metric_with(dataset: Dataset, parameters: Mapping[str, Any]) -> DatasetMetric | None:
    metrics = dataset.metrics.filter(kind=Kind.NEURAL)
    return next((metric for metric in metrics if metric.parameters == parameters), None)


def _enqueue(dataset: Dataset, parameters: Mapping[str, Any]) -> Job:
    tool, model = TOOLS[parameters["tool"]], short_name(parameters["model"])
    title = f"Scoring {dataset.name} with {tool.label} ({model})"
    params = {"dataset": dataset.pk, "parameters": parameters}
    return enqueue("neural", dataset.project, title=title, about=dataset, params=params, once=True)
