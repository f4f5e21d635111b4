from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from corpora.models import Dataset
from evaluation.word_candidates import tables
from evaluation.word_candidates.gathering import CANDIDATES
from evaluation.word_candidates.suggesting import is_in
from ground.accounts.routes import read_page
from ground.web.paging import page_of


@read_page("datasets/{dataset_id}/unknown-words/candidates/", "dataset-word-candidates")
def word_candidates(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    words = CANDIDATES.for_page(dataset)
    page = page_of(request, words or [])
    context: dict[str, object] = {
        "dataset": dataset,
        "words": words,
        "page": page,
        "rows": [
            (word, [(each, is_in(each.text, word.references)) for each in word.candidates])
            for word in page
        ],
    }
    if words:
        context["accuracy"] = tables.candidate_accuracy(dataset, {})
        context["notes"] = tables.candidate_notes(dataset, words)
    return render(request, "word_candidates/list.html", context)
