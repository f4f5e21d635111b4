"""The pages that show scores."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from corpora.findings.labels import label_of
from corpora.models import Dataset
from corpora.text.languages import is_burmese
from evaluation.answers.answer import named
from evaluation.frames.metric_selection import SELECTING_OPTIONS
from evaluation.frames.options import CHOICES
from evaluation.frames.scores import scores_of_segments
from evaluation.frames.snapshot import take_snapshot
from evaluation.frames.summaries import Summaries
from evaluation.metric_pages.forms import ScoringSerializer
from evaluation.metrics.bootstrap import METHOD
from evaluation.metrics.registry import known_metric
from evaluation.models import DatasetMetric
from evaluation.results.filters import FINDING_LABELS, Field
from evaluation.scoring.jobs import request_scoring
from evaluation.tables.metrics import (
    SET_APART,
    comparisons_table,
    ranking_changes,
    score_rows,
    set_apart_notes,
)
from ground.accounts.routes import read_page
from ground.tables import Row
from ground.web.inputs import InputsForm, refuse_unknown
from ground.web.paging import page_of

SEGMENTS_PER_PAGE = 25


def ready_summaries(dataset: Dataset, options: dict[str, str]) -> tuple[Summaries, bool]:
    """Leaves to a job whatever a page cannot wait for, and says whether it can be shown now."""
    summaries = Summaries(dataset, options)
    if not summaries.snapshot.is_scored:
        request_scoring(dataset)
    return summaries, summaries.is_ready_for_page()


@read_page("datasets/{dataset_id}/metrics/", "dataset-metrics")
def metrics(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    refuse_unknown(request.GET, (*SELECTING_OPTIONS, "metric"))
    options = {name: ",".join(request.GET.getlist(name)) for name in SELECTING_OPTIONS}
    options = {name: value for name, value in options.items() if value}
    summaries, is_ready = ready_summaries(dataset, options)
    snapshot = summaries.snapshot
    context: dict[str, Any] = {
        "dataset": dataset,
        "snapshot": snapshot,
        "selection": summaries.selection,
        "options": options,
        "is_waiting": not is_ready or not snapshot.is_scored,
        "options_form": InputsForm(ScoringSerializer, of=snapshot.options),
    }
    if is_ready and summaries.current:
        context |= _results(summaries, request.GET.get("metric", ""))
        context["slice_fields"] = _slice_fields(summaries, options)
    return render(request, "metric_pages/metrics.html", context)


def _slice_fields(summaries: Summaries, options: dict[str, str]) -> list[Field]:
    """The menus are made without reading every segment, which would take too long for a page."""
    dataset = summaries.dataset
    findings = sorted(dataset.findings.values_list("name", flat=True).distinct())
    choices = {
        "tag": {tag: tag.replace(":", ": ", 1) for tag in summaries.tags()},
        "register": CHOICES["register"] if is_burmese(dataset.source_language) else {},
        "length": CHOICES["length"],
        "finding": FINDING_LABELS | {name: label_of(name) for name in findings} if findings else {},
    }
    return [
        Field(kind, kind.capitalize(), {"": "", **own} | {"": "All"}, options.get(kind, ""))
        for kind, own in choices.items()
        if own
    ]


def _results(summaries: Summaries, wanted: str) -> dict[str, Any]:
    by_key = {metric.key: metric for metric in summaries.current}
    chosen = by_key.get(wanted) or by_key.get("chrf") or summaries.current[0]
    rows = {
        metric: {row["system"]: row for row in score_rows(summaries, metric)}
        for metric in summaries.current
    }
    chosen_rows = list(rows[chosen].values())
    comparisons = comparisons_table(summaries, [chosen])
    return {
        "conclusion": _conclusion(chosen, list(comparisons.rows)),
        "current": summaries.current,
        "stale": [metric for metric in summaries.snapshot.metrics if not metric.is_current],
        "chosen": chosen,
        "columns": [_column(metric, list(own.values())) for metric, own in rows.items()],
        "systems": [
            (name, [(metric, own[name]) for metric, own in rows.items()]) for name in rows[chosen]
        ],
        "reasons": sorted(
            {str(row["note"]) for own in rows.values() for row in own.values()} - {"", SET_APART}
        ),
        "set_apart": set_apart_notes(summaries, summaries.current),
        "notes": summaries.notes(),
        "method": METHOD,
        "segments": summaries.dataset.segments.count(),
        "comparisons": comparisons,
        "audit": _audit(chosen_rows),
        "ranking_changes": ranking_changes(summaries),
    }


def _conclusion(metric: DatasetMetric, pairs: list[Row]) -> str:
    """Each pair has its better system first, so the leader is never second."""
    behind = {row.get("system_b") for row in pairs}
    leading = [row for row in pairs if row.get("system_a") not in behind]
    if not leading or any(row.get("p_value") is None for row in leading):
        return ""
    close = [str(row["system_b"]) for row in leading if not row["significant"]]
    start = f"By {metric.label}, {leading[0]['system_a']} comes first"
    if close:
        return f"{start}, but cannot be told apart from {named(close)}."
    return f"{start}, significantly ahead of every other system that it has scored."


def _column(metric: DatasetMetric, rows: list[Row]) -> dict[str, Any]:
    known = known_metric(metric.key)
    return {
        "metric": metric,
        "n": max((int(row.get("n") or 0) for row in rows), default=0),
        "description": known.description if known else metric.get_kind_display() + ".",
    }


def _audit(rows: list[Row]) -> dict[str, Any] | None:
    """Sets the scores under each set of references side by side, if the audit made them differ."""
    titles = {"": "All references", "audited_": "Audited only", "uploaded_": "As uploaded"}
    sizes = {
        prefix: max((int(row.get(f"{prefix}n") or 0) for row in rows), default=0)
        for prefix in titles
    }
    shown = [prefix for prefix in titles if sizes[prefix] or not prefix]
    if len(shown) < 2:
        return None
    fields = ("score", "ci_low", "ci_high", "rank")
    return {
        "columns": [(titles[prefix], sizes[prefix]) for prefix in shown],
        "rows": [
            (row["system"], [{f: row.get(prefix + f) for f in fields} for prefix in shown])
            for row in rows
        ],
    }


@read_page("datasets/{dataset_id}/metrics/segments/", "dataset-segment-scores")
def segments(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    request_scoring(dataset)
    snapshot = take_snapshot(dataset)
    current = [metric for metric in snapshot.metrics if metric.is_current]
    page = page_of(request, dataset.segments.order_by("position"), SEGMENTS_PER_PAGE)
    scores = scores_of_segments(current, [segment.id for segment in page])
    groups = [
        (
            segment,
            [
                (system.name, [(own.get(metric.key), metric.digits) for metric in current])
                for system in snapshot.systems
                if (own := scores.get((segment.id, system.id)))
            ],
        )
        for segment in page
    ]
    context = {"dataset": dataset, "current": current, "page": page, "groups": groups}
    return render(request, "metric_pages/segments.html", context)
