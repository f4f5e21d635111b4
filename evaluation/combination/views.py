from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpora.models import Dataset
from evaluation.combination.api import CombinationSerializer
from evaluation.combination.making import start_combining
from evaluation.combination.measures import measures_of
from evaluation.combination.tables import combinations_of, history, overview, verdict, weights_table
from evaluation.frames.segment_texts import original_systems
from ground.accounts.routes import form_page
from ground.web.forms import errors_shown_on, posted
from ground.web.inputs import InputsForm


class CombinationForm(InputsForm):
    tune_on = forms.ChoiceField(label="Tune on")
    systems = forms.MultipleChoiceField(
        label="Systems to choose among",
        help_text="With none ticked, it takes all that have the scores to tune on.",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, dataset: Dataset) -> None:
        super().__init__(CombinationSerializer, data)
        measures = [(measure.key, measure.label) for measure in measures_of(dataset)]
        systems = [(system.name, system.name) for system in original_systems(dataset)]
        self.offer("tune_on", measures)
        self.offer("systems", systems)
        self.is_possible = bool(measures) and len(systems) > 1 and dataset.has_text


@form_page("datasets/{dataset_id}/combine/", "dataset-combine")
def combine(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = CombinationForm(posted(request), dataset)
    if form.is_valid():
        with errors_shown_on(form):
            start_combining(dataset, **form.cleaned_data)
            return redirect("dataset-combine", dataset.id)
    made = [
        {
            "system": system,
            "verdict": verdict(system),
            "history": history(system),
            "scores": overview(system),
            "weights": weights_table(dataset, {"system": system.name}),
        }
        for system in combinations_of(dataset)
    ]
    context = {"dataset": dataset, "form": form, "combinations": made}
    return render(request, "combination/combine.html", context)
