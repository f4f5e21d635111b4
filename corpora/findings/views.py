from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from corpora.changes import follow_up
from corpora.checks.registry import Check
from corpora.findings import zawgyi
from corpora.findings.columns import columns_of
from corpora.findings.forms import AbusiveTermsForm
from corpora.findings.jobs import checks_are_unfinished
from corpora.findings.labels import KINDS
from corpora.findings.reading import FindingCount, count_findings, select_findings, tallies
from corpora.findings.terms import set_terms, terms_of
from corpora.models import Dataset, Finding, Translation
from corpora.text.languages import is_burmese
from ground.accounts.models import Project
from ground.accounts.routes import form_action, form_page, read_page
from ground.web.forms import errors_shown_on, posted
from ground.web.inputs import refuse_unknown
from ground.web.paging import page_of

PER_PAGE = 25


@dataclass(frozen=True)
class Panel:
    """One check's part of the chart."""

    check: Check
    bars: list[tuple[FindingCount, str]]
    """Each count comes with the width of its bar, as a percentage."""


@read_page("datasets/{dataset_id}/findings/", "dataset-findings")
def findings(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    refuse_unknown(request.GET, ("about", "check"))
    chosen = select_findings(dataset, request.GET)
    # Conversions have a page of their own, and would bury the rest.
    if not request.GET.get("check"):
        chosen = chosen.exclude(name="zawgyi")
    page = page_of(request, chosen.values_list("id", flat=True), PER_PAGE)
    counted = tallies(dataset)
    context = {
        "page": page,
        "shown": _with_texts(page),
        "panels": _chart([tally for tally in counted if tally.check != "zawgyi"]),
        "converted": sum(tally.findings for tally in counted if tally.check == "zawgyi"),
        "columns": columns_of(dataset),
        "checks": KINDS,
        "is_unfinished": checks_are_unfinished(dataset),
    }
    return _render(request, "findings/findings.html", dataset, context)


@form_action("datasets/{dataset_id}/findings/check/", "dataset-check")
def check_again(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    follow_up(dataset, "check")
    return redirect("dataset-findings", dataset.pk)


@read_page("datasets/{dataset_id}/findings/zawgyi/", "dataset-zawgyi")
def zawgyi_review(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    counts = count_findings(dataset, "zawgyi", "possibly-zawgyi")
    groups = {
        (column.key, name != "zawgyi"): (column, name != "zawgyi", counts[name, column.key])
        for column in columns_of(dataset)
        for name in ("zawgyi", "possibly-zawgyi")
        if counts[name, column.key]
    }
    context: dict[str, object] = {"groups": list(groups.values())}
    if groups:
        asked = (request.GET.get("about", ""), "suspect" in request.GET)
        column, suspect, _ = groups.get(asked) or next(iter(groups.values()))
        rows = zawgyi.suspect_rows(column) if suspect else zawgyi.converted_rows(column)
        page = page_of(request, zawgyi.for_review(column, rows), PER_PAGE)
        context |= {
            "column": column,
            "suspect": suspect,
            "page": page,
            "conversions": [zawgyi.conversion_of(column, row) for row in page],
            "may_convert": suspect and zawgyi.may_convert_singly(column),
        }
    return _render(request, "findings/zawgyi.html", dataset, context)


@form_page("projects/{project_id}/terms/", "project-terms")
def terms(request: HttpRequest, project: Project) -> HttpResponse:
    listed = terms_of(project)
    form = AbusiveTermsForm(posted(request), initial={"terms": "\n".join(listed)})
    if form.is_valid():
        with errors_shown_on(form):
            set_terms(project, form.cleaned_data["terms"].splitlines())
            messages.success(request, "Saved. The project’s datasets are checked against the list.")
            return redirect("project-terms", project.id)
    return render(
        request, "findings/terms.html", {"project": project, "form": form, "terms": listed}
    )


def _render(
    request: HttpRequest, template: str, dataset: Dataset, context: Mapping[str, object]
) -> HttpResponse:
    has_burmese = is_burmese(dataset.source_language) or is_burmese(dataset.target_language)
    return render(request, template, {"dataset": dataset, "has_burmese": has_burmese, **context})


def _chart(counted: list[FindingCount]) -> list[Panel]:
    highest = max((tally.per_100 for tally in counted), default=0)

    def width(tally: FindingCount) -> str:
        return f"{max(1, 100 * tally.per_100 / highest) if tally.findings else 0:.1f}"

    return [
        Panel(KINDS[name], [(tally, width(tally)) for tally in group])
        for name, group in groupby(counted, lambda tally: tally.check)
    ]


def _with_texts(finding_ids: Iterable[int]) -> list[tuple[Finding, str]]:
    """Each finding with the text that it is about."""
    chosen = Finding.objects.filter(id__in=list(finding_ids)).order_by("segment_id", "id")
    shown = list(chosen.select_related("segment", "reference", "system"))
    rows = Translation.objects.filter(
        segment__in={f.segment_id for f in shown}, system__in={f.system_id for f in shown}
    )
    outputs = {(row.segment_id, row.system_id): row.text for row in rows}

    def text_of(finding: Finding) -> str:
        if finding.system_id:
            return outputs.get((finding.segment_id, finding.system_id), "")
        return finding.reference.text if finding.reference else finding.segment.source

    return [(finding, text_of(finding)) for finding in shown]
