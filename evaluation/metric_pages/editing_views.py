"""The pages that add a metric, or change how one is computed."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from drf_spectacular.types import OpenApiTypes

from corpora.datasets.received import input_file
from corpora.findings.tables import registers_table
from corpora.models import Dataset
from evaluation.exports.downloads import Download, as_response
from evaluation.exports.zipping import zipped
from evaluation.metric_pages import forms
from evaluation.metric_pages.views import ready_summaries
from evaluation.metrics.base import Settings
from evaluation.metrics.learned import verdict
from evaluation.models import DatasetMetric
from evaluation.scoring.external import remove_metric
from evaluation.scoring.files import score_files
from evaluation.scoring.jobs import start_learning
from evaluation.scoring.options import label_varieties, set_scoring_options
from evaluation.scoring.terms import save_terms
from evaluation.scoring.tool_files import tool_files
from evaluation.tables.learned_metric import held_out_table, learned_metric_of, weights_table
from evaluation.tables.varieties import control_table, varieties_table
from ground.accounts.endpoints import endpoint, operation
from ground.accounts.routes import form_action, form_page, read_page
from ground.web.forms import cleaned, errors_shown_on, posted
from ground.web.inputs import InputsForm


@form_action("datasets/{dataset_id}/metrics/options/", "dataset-metric-options")
def change_options(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    given = cleaned(InputsForm(forms.ScoringSerializer, request.POST))
    set_scoring_options(dataset, **{name: new for name, new in given.items() if new is not None})
    messages.success(request, "The options are saved, and the scores are being made again.")
    return redirect("dataset-metrics", dataset.id)


@endpoint("GET", "datasets/{dataset_id}/metrics/inputs.zip", "api-dataset-metric-inputs")
@operation(responses={(200, "application/zip"): OpenApiTypes.BINARY})
@read_page("datasets/{dataset_id}/metrics/inputs.zip", "dataset-metric-inputs")
def download_tool_files(request: HttpRequest, dataset: Dataset) -> HttpResponseBase:
    """The input files of COMET, BLEURT and MetricX."""
    archive = zipped(tool_files(dataset).items())
    return as_response(Download("metric-inputs.zip", "application/zip", archive))


@form_action("metrics/{metric_id}/remove/", "metric-remove")
def remove(request: HttpRequest, metric: DatasetMetric) -> HttpResponse:
    remove_metric(metric)
    messages.success(request, f"Removed {metric.label} and its scores.")
    return redirect("dataset-metrics", metric.dataset_id)


@form_page("datasets/{dataset_id}/metrics/learned/", "dataset-learned-metric")
def learned(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = forms.LearnForm(dataset, posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            start_learning(dataset, form.cleaned_data["criterion"])
            return redirect("dataset-learned-metric", dataset.id)
    metric = learned_metric_of(dataset)
    context = {
        "dataset": dataset,
        "form": form,
        "metric": metric,
        "verdict": verdict(metric.parameters) if metric else "",
        "held_out": held_out_table(dataset, {}),
        "weights": weights_table(dataset, {}),
    }
    return render(request, "metric_pages/learned.html", context)


@form_page("datasets/{dataset_id}/metrics/varieties/", "dataset-varieties")
def varieties(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    action = request.POST.get("action")
    labels = forms.VarietiesForm(dataset, request.POST if action == "label" else None)
    sent = (request.POST, request.FILES) if action == "terms" else ()
    terms = InputsForm(forms.VarietyTermsSerializer, *sent)
    done = redirect("dataset-varieties", dataset.id)
    if labels.is_valid():
        label_varieties(dataset, labels.changes(labels.labels), labels.changes(labels.systems))
        messages.success(request, "The varieties are saved.")
        return done
    if terms.is_valid():
        with errors_shown_on(terms):
            save_terms(dataset, input_file(terms.cleaned_data["file"]))
            messages.success(request, "The term list is saved.")
            return done
    if action == "remove-terms":
        save_terms(dataset, None)
        messages.success(request, "The term list is removed.")
        return done
    summaries, is_ready = ready_summaries(dataset, {})
    context = {
        "dataset": dataset,
        "labels_form": labels,
        "terms_form": terms,
        "term_count": len(summaries.snapshot.options.terms),
        "is_waiting": not is_ready or not summaries.snapshot.is_scored,
        "scores": varieties_table(summaries) if is_ready else None,
        "registers": registers_table(dataset, {}),
        "control": control_table(summaries) if is_ready else None,
    }
    return render(request, "metric_pages/varieties.html", context)


@form_page("score/", "score-files")
def score_uploads(request: HttpRequest) -> HttpResponse:
    form = forms.ScoreFilesForm(posted(request), request.FILES or None)
    table = None
    if form.is_valid():
        given = form.cleaned_data
        with errors_shown_on(form):
            references = filter(None, (given["reference"], given["second_reference"]))
            table = score_files(
                input_file(given["translation"]),
                [input_file(upload) for upload in references],
                Settings(given["to"], given["raw"], given["beta"], tokeniser=given["tokeniser"]),
                while_waiting=True,
            )
    return render(request, "metric_pages/files.html", {"form": form, "scores": table})
