from django.core.paginator import Page
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.corrections.history import history_of
from annotation.corrections.segments import MOST_AT_ONCE
from corpora.models import Dataset, Segment, set_aside_in
from evaluation.browser.choices import RATING
from evaluation.browser.comparing import compare
from evaluation.browser.filtering import Filters, matching_ids, waiting_for_jobs
from evaluation.browser.forms import FilterForm
from evaluation.browser.listing import load_segments
from evaluation.browser.ratings import ratings_by_system, withdrawn_by_system
from evaluation.browser.reviews import tag_choices
from ground.accounts.routes import read_page
from ground.derived.reading_once import one_reading
from ground.web.forms import errors_shown_on
from ground.web.paging import page_of

PER_PAGE = 25


@read_page("datasets/{dataset_id}/browse/", "dataset-browse")
@one_reading()
def browse(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = FilterForm(dataset, request.GET)
    context: dict[str, object] = {"dataset": dataset, "form": form}
    if form.is_valid():
        if waiting_for := waiting_for_jobs(dataset, form.filters()):
            return render(request, "browser/browse.html", context | {"waiting_for": waiting_for})
        with errors_shown_on(form):
            filters = form.filters()
            page = page_of(request, matching_ids(dataset, filters), PER_PAGE)
            metric = filters.score if filters.score and RATING not in filters.score else "chrf"
            shown = load_segments(dataset, list(page), system=filters.system, metric=metric)
            context |= {"page": page, "segments": shown, "is_filtered": filters != Filters()}
            context |= _about_corrections(dataset, filters, page)
            return render(request, "browser/browse.html", context)
    return render(request, "browser/browse.html", context, status=400)


def _about_corrections(dataset: Dataset, filters: Filters, page: "Page[int]") -> dict[str, object]:
    """A filter's segments can be chosen all at once, where they fill more than a page."""
    paginator = page.paginator
    offers_all = filters != Filters() and PER_PAGE < paginator.count <= MOST_AT_ONCE
    return {
        "all_ids": ",".join(map(str, paginator.object_list[:MOST_AT_ONCE])) if offers_all else "",
        "is_set_aside": filters.set_aside,
        "set_aside": set_aside_in(dataset.pk).count(),
        "has_history": dataset.corrections.exists(),
    }


@read_page("segments/{segment_id}/", "segment")
def show_segment(request: HttpRequest, segment: Segment) -> HttpResponse:
    dataset = segment.dataset
    [shown] = load_segments(dataset, [segment.pk])
    ratings, withdrawn = ratings_by_system(segment), withdrawn_by_system(segment)
    translations = {row.translation.system_id: row for row in shown.translations}
    ordered = dataset.segments.order_by("position")
    before = ordered.filter(position__lt=segment.position).last()
    after = ordered.filter(position__gt=segment.position).first()
    context = {
        "dataset": dataset,
        "shown": shown,
        "segment": shown.segment,
        "before": before,
        "after": after,
        "steps": history_of(segment),
        "may_review": vars(request)["can_edit"] and not segment.is_set_aside,
        "tag_choices": tag_choices(dataset).items(),
        "comparison": compare(shown, request.GET.get("against", "")) if dataset.has_text else None,
        "systems": [
            (system, translations.get(system.pk), ratings.get(system.pk, []), withdrawn[system.pk])
            for system in dataset.systems.order_by("pk")
        ],
    }
    return render(request, "browser/segment.html", context)
