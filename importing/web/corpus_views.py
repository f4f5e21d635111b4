"""Take a corpus for the perplexity check. It is kept as a dataset that has only sources."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotation.translating.checking import MOST_CORPUS_ROWS
from corpora.checks.perplexity import FEWEST_TEXTS
from corpora.datasets.received import input_file
from corpora.formats.files import InputFile, distinct_names, read_lines
from corpora.models import Dataset
from ground.accounts.routes import form_action
from ground.errors import InputError
from ground.web.forms import cleaned
from importing.choices import choices_from
from importing.pipeline import import_files


class CorpusForm(forms.Form):
    corpus = forms.FileField()


@form_action("datasets/{dataset_id}/campaigns/translate/corpus/", "dataset-corpus")
def upload_corpus(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    chosen = {}
    try:
        file = input_file(cleaned(CorpusForm(request.POST, request.FILES))["corpus"])
        corpus = _import_corpus(dataset, file)
        chosen["corpus"] = corpus.id
        messages.success(request, f"The perplexity check will learn from the dataset “{corpus}”.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect(reverse("campaign-new-translate", args=[dataset.id], query=chosen))


def _import_corpus(dataset: Dataset, file: InputFile) -> Dataset:
    lines = list(dict.fromkeys(filter(None, read_lines(file))))[:MOST_CORPUS_ROWS]
    if len(lines) < FEWEST_TEXTS:
        raise file.error(f"A corpus needs {FEWEST_TEXTS} or more lines that differ.")
    # A name that is taken would add the lines to that dataset.
    taken = dataset.project.datasets.values_list("name", flat=True)
    choices = {
        "expects": "texts",
        "format": "lines",
        "columns": {file.name: "source"},
        "dataset": distinct_names([*taken, " ".join(file.stem[:150].split()) or "Corpus"])[-1],
        "source_language": dataset.target_language,
        "target_language": dataset.source_language,
    }
    kept = InputFile(file.name, "\n".join(lines).encode())
    return import_files(dataset.project, [kept], choices_from(choices)).dataset
