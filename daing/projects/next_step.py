"""Where a project stands on the way from data to results."""

from dataclasses import dataclass

from django.urls import reverse

from annotation.models import Campaign
from corpora.models import Dataset
from ground.accounts.models import Project

STAGES = ["Data", "Translations", "Judges", "Results"]


@dataclass(frozen=True)
class NextStep:
    stage: int
    advice: str
    action: str
    url: str


def next_step(
    project: Project, datasets: list[Dataset], campaigns: list[Campaign]
) -> NextStep | None:
    """Suggest what to do next, until the newest work has ratings. Both lists are newest first."""
    if not datasets:
        advice = "Start with your workbook, or just with the sentences to be translated."
        return NextStep(0, advice, "Import a file", reverse("dataset-upload", args=[project.pk]))
    dataset = datasets[0]
    if not campaigns or campaigns[0].created_at < dataset.created_at:
        if not dataset.systems.exists():
            advice = f"“{dataset}” has no translations yet. Upload, paste or fetch some."
            return NextStep(1, advice, "Add a system", reverse("system-add", args=[dataset.pk]))
        advice = f"“{dataset}” is ready to be rated. Choose the systems and the questions."
        return NextStep(2, advice, "Start a campaign", reverse("campaign-plan", args=[dataset.pk]))
    campaign = campaigns[0]
    if not campaign.judges.filter(judgements__isnull=False).exists():
        advice = f"Nobody has rated “{campaign}” yet. Send judges their links, or rate it yourself."
        return NextStep(2, advice, "Invite judges", reverse("campaign-judges", args=[campaign.pk]))
    return None
