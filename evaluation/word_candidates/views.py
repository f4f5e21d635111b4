from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from corpora.models import Dataset
from evaluation.word_candidates import tables
from evaluation.word_candidates.gathering import CANDIDATES
from ground.accounts.routes import read_page
from ground.web.paging import page_of


@read_page("datasets/{dataset_id}/unknown-words/candidates/", "dataset-word-candidates")
def word_candidates(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    found = CANDIDATES.for_page(dataset)
    words = found.words if found else None
    page = page_of(request, words or [])
    context: dict[str, object] = {"dataset": dataset, "words": words, "page": page}
    if words:
        context["accuracy"] = tables.candidate_accuracy(dataset, {})
        context["notes"] = tables.candidate_notes(dataset, words)
    return render(request, "word_candidates/list.html", context)
