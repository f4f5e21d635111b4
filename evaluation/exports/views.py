from typing import Any

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.kinds.registry import kind_of
from annotation.kinds.spans import Spans
from annotation.models import Campaign, Criterion, Judge
from annotation.ratings import counted_answers, repeated_ratings
from corpora.models import Dataset
from evaluation.exports import tables as raw
from evaluation.exports.descriptions import Offer, offered_tables
from evaluation.figures.catalogue import FIGURES
from evaluation.frames.studies import Study, as_study, campaigns_of, chosen_study
from evaluation.tables.columns import label_of
from evaluation.tables.labels import datasets_of
from ground.accounts.models import Project
from ground.accounts.routes import read_page

OF_AGREEMENT = ("agreement", "judge-pairs", "tag-agreement")
MQM_TSV = Offer("tool:mqm", "MQM TSV", "A row for each error, as Google publishes and Marot reads.")
MT_METRICS_EVAL = Offer(
    "tool:mt-metrics-eval", "mt-metrics-eval", "Texts and all scores, in its folder layout."
)


@read_page("datasets/{dataset_id}/export/", "dataset-exports")
def dataset_exports(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    context = {
        "dataset": dataset,
        "groups": [("Choose a table", offered_tables(dataset))],
        "campaigns": dataset.campaigns.order_by("-id")[:50],
    }
    return render(request, "exports/dataset.html", context)


@read_page("campaigns/{campaign_id}/export/", "campaign-exports")
def campaign_exports(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    context = {"layout": "layouts/campaign.html", "campaign": campaign, "name": campaign.name}
    return render(request, "exports/campaign.html", context | _offers(as_study(campaign)))


@read_page("projects/{project_id}/export/", "project-exports")
def study_exports(request: HttpRequest, project: Project) -> HttpResponse:
    context = {"layout": "layouts/project.html", "project": project, "name": project.name}
    offers = _offers(chosen_study(project)) if campaigns_of(project).exists() else {}
    return render(request, "exports/campaign.html", context | offers)


def _offers(study: Study) -> dict[str, Any]:
    judges = Judge.objects.filter(campaign__in=study.campaigns).values("campaign")
    is_alone = not judges.annotate(count=Count("id")).filter(count__gt=1).exists()
    unwanted = OF_AGREEMENT * (
        is_alone and not any(any(repeated_ratings(c)) for c in study.campaigns)
    )
    tables = [table for table in offered_tables(study) if table.name not in unwanted]
    figures = [
        Offer(f"figure:{n}", kind.title, "") for n, kind in FIGURES.items() if n not in unwanted
    ]
    data = "Raw data", [table for table in tables if table.name in raw.CAMPAIGN_TABLES]
    if not any(counted_answers(c).exists() for c in study.campaigns if not c.is_translating):
        return {"groups": [data]}
    criteria = list(Criterion.objects.filter(campaign__in=study.campaigns))
    tools = [MQM_TSV] * any(c.kind == Spans.name for c in criteria) + [MT_METRICS_EVAL]
    scored = {c.key: label_of(c) for c in criteria if kind_of(c).has_score}
    return {
        "has_ratings": True,
        "groups": [
            ("Result tables", [table for table in tables if table.name not in raw.CAMPAIGN_TABLES]),
            ("Figures", figures),
            data,
            ("For other tools", tools * (len(study.campaigns) == 1)),
        ],
        "criteria": list(scored.items()),
        "undescribed": [
            d for d in datasets_of(study) if d.has_text and not (d.origin and d.licence)
        ],
    }
