from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpora.datasets import deleting, editing
from corpora.datasets.api import VARIETY_HELP, DatasetSerializer, SystemSerializer
from corpora.datasets.contents import counts_of, systems_of
from corpora.datasets.forms import ReferenceVarietiesForm
from corpora.models import Dataset, System
from ground.accounts.models import Role
from ground.accounts.routes import form_page, read_page
from ground.errors import InputError
from ground.web.forms import errors_shown_on, posted
from ground.web.inputs import InputsForm


@read_page("datasets/{dataset_id}/", "dataset")
def show_dataset(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    context = {
        "dataset": dataset,
        "counts": counts_of(dataset),
        "systems": list(systems_of(dataset)),
        "campaigns": list(dataset.campaigns.exclude(state="preparing").order_by("-pk")),
    }
    return render(request, "datasets/dataset.html", context)


@form_page("datasets/{dataset_id}/settings/", "dataset-settings", Role.EDITOR)
def dataset_settings(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    is_about_varieties = "varieties" in request.POST
    form = InputsForm(
        DatasetSerializer, None if is_about_varieties else posted(request), of=dataset
    )
    sets = editing.reference_sets(dataset)
    varieties = ReferenceVarietiesForm(sets, request.POST if is_about_varieties else None)
    with errors_shown_on(varieties if is_about_varieties else form):
        if varieties.is_valid():
            editing.set_varieties(dataset, varieties.varieties())
        if form.is_valid():
            editing.update_dataset(dataset, **form.cleaned_data)
        if varieties.is_valid() or form.is_valid():
            messages.success(request, "The settings are saved.")
            return redirect("dataset-settings", dataset.pk)
    context = {"dataset": dataset, "form": form, "varieties": varieties, "help": VARIETY_HELP}
    return render(request, "datasets/settings.html", context)


@form_page("datasets/{dataset_id}/settings/delete/", "dataset-delete", Role.EDITOR)
def delete_dataset(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    name, error = dataset.name, ""
    if request.method == "POST":
        try:
            deleting.delete_dataset(dataset, confirmation=request.POST.get("confirm", ""))
        except InputError as refusal:
            error = str(refusal)
        else:
            messages.success(request, f"“{name}” is deleted.")
            return redirect("project", dataset.project_id)
    context = {
        "dataset": dataset,
        "error": error,
        "segments": dataset.segments.count(),
        "campaigns": dataset.campaigns.order_by("pk"),
        "ratings": deleting.rating_count(dataset),
    }
    return render(request, "datasets/delete.html", context)


@form_page("systems/{system_id}/", "system-settings", Role.EDITOR)
def system_settings(request: HttpRequest, system: System) -> HttpResponse:
    if "delete" in request.POST:
        deleting.delete_system(system)
        messages.success(request, f"“{system.name}” is deleted.")
        return redirect("dataset", system.dataset_id)
    form = InputsForm(SystemSerializer, posted(request), of=system)
    if form.is_valid():
        with errors_shown_on(form):
            editing.update_system(system, **form.cleaned_data)
            messages.success(request, f"“{system.name}” is saved.")
            return redirect("dataset", system.dataset_id)
    context = {
        "dataset": system.dataset,
        "system": system,
        "form": form,
        "campaigns": deleting.campaigns_with(system),
    }
    return render(request, "datasets/system.html", context)
