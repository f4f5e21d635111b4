"""The pages of the metrics that run on request: similarity, neural metrics and the model judge."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpora.fetching.forms import option_fields
from corpora.fetching.plans import obstacle_to
from corpora.fetching.views import has_agreed
from corpora.models import Dataset
from evaluation.frames.segment_texts import scored_systems
from evaluation.metric_pages.model_api import (
    NeuralSerializer,
    NewOpinionsSerializer,
    SimilaritySerializer,
)
from evaluation.metric_pages.worst_scores import with_texts, worst_first
from evaluation.metrics import similarity
from evaluation.metrics.model_judge import SCORE, TASKS, ChatJudge, Task
from evaluation.metrics.neural.tools import TOOLS
from evaluation.models import DatasetMetric
from evaluation.scoring.meaning_findings import FINDING
from evaluation.scoring.model_judge import plan_judging, start_judging
from evaluation.scoring.neural import can_run, start_neural
from evaluation.scoring.similarity import similarity_metric, start_similarity
from ground.accounts.models import Role
from ground.accounts.routes import form_page, read_page
from ground.web.forms import errors_shown_on, posted
from ground.web.inputs import InputsForm
from ground.web.paging import page_of

MOST_LISTED = 500


class JudgingForm(InputsForm):
    systems = forms.TypedMultipleChoiceField(coerce=int, widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: Any, dataset: Dataset, task: Task, earlier: dict[str, Any]) -> None:
        systems = dict(scored_systems(dataset).values_list("id", "name"))
        only, initial = "systems campaigns_only with_references", earlier | {"systems": [*systems]}
        super().__init__(NewOpinionsSerializer, data, only=only, initial=initial)
        self.offer("systems", list(systems.items()))
        self.fields.update(option_fields(task.options))


@form_page("datasets/{dataset_id}/metrics/similarity/", "dataset-similarity")
def meaning(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    metric = similarity_metric(dataset)
    form = InputsForm(SimilaritySerializer, posted(request), initial=metric and metric.parameters)
    if form.is_valid():
        with errors_shown_on(form):
            start_similarity(dataset, form.cleaned_data["model"])
            return redirect("dataset-similarity", dataset.pk)
    context = {
        "dataset": dataset,
        "about": similarity.METRIC.description,
        "is_installed": similarity.is_installed(),
        "findings": dataset.findings.filter(name=FINDING).count(),
        "form": form,
    }
    return render(request, "metric_pages/similarity.html", context | _scores(request, metric))


@form_page("datasets/{dataset_id}/metrics/neural/", "dataset-neural")
def neural(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    tools = [(key, tool.label) for key, tool in TOOLS.items() if can_run(tool)]
    form = InputsForm(NeuralSerializer, posted(request))
    form.offer("metric", tools)
    if form.is_valid():
        with errors_shown_on(form):
            start_neural(dataset, **form.cleaned_data)
            return redirect("dataset-neural", dataset.pk)
    context = _models(request, dataset, DatasetMetric.Kind.NEURAL) | {"form": form, "tools": tools}
    return render(request, "metric_pages/neural.html", context)


@read_page("datasets/{dataset_id}/metrics/opinions/", "dataset-opinion")
def model_judge(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    context = _models(request, dataset, DatasetMetric.Kind.OPINION)
    return render(request, "metric_pages/model_judge.html", context)


@form_page("datasets/{dataset_id}/metrics/opinions/new/", "dataset-opinion-new", Role.EDITOR)
def ask_model(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    task = TASKS.get(request.GET.get("task", SCORE.key))
    if task is None:
        raise Http404
    like = request.GET.get("like", "")
    earlier = {metric.key: metric.parameters for metric in dataset.metrics.all()}.get(like, {})
    form, plan = JudgingForm(posted(request), dataset, task, earlier), None
    if form.is_valid() and "edit" not in request.POST:
        with errors_shown_on(form):
            given = dict(form.cleaned_data)
            options = {option.name: given.pop(option.name) for option in task.options}
            plan = plan_judging(dataset, task.key, options, **given)
            if has_agreed(request, plan.estimate):
                start_judging(plan)
                return redirect("dataset-opinion", dataset.pk)
    context = {
        "dataset": dataset,
        "task": task.key,
        "obstacle": obstacle_to(dataset, ChatJudge.name),
        "form": form,
        "plan": plan,
    }
    return render(request, "metric_pages/ask_model.html", context)


def _models(request: HttpRequest, dataset: Dataset, kind: str) -> dict[str, Any]:
    """List the metrics of a kind, with the scores of the chosen one or else the newest."""
    metrics = list(dataset.metrics.filter(kind=kind).order_by("-id"))
    chosen = [metric for metric in metrics if metric.key == request.GET.get("metric")]
    scores = _scores(request, next(iter(chosen or metrics), None))
    return {"dataset": dataset, "metrics": metrics, **scores}


def _scores(request: HttpRequest, metric: DatasetMetric | None) -> dict[str, Any]:
    if metric is None:
        return {}
    scores = worst_first(metric)
    page = page_of(request, list(scores.only("id")[:MOST_LISTED]), 20)
    return {
        "metric": metric,
        "count": scores.count(),
        "page": page,
        "scores": with_texts(list(page)),
    }
