"""What a judge is told about the campaign. Its name is left out, since it may name systems."""

import zlib
from typing import Any

from annotation.models import Campaign, Judge
from annotation.rubrics.wording import CAMPAIGN_TEXTS, campaign_text, worded
from annotation.translating.reasons import loop_wording
from annotation.workspace.answers import rubric_version
from annotation.workspace.history import shows_references
from corpora.text.languages import is_burmese


def consent_version(campaign: Campaign) -> str:
    """It changes with the consent text in either language, and is empty where none is asked."""
    texts = campaign.consent_text + campaign.burmese.get("consent_text", "")
    return texts and f"{zlib.crc32(texts.encode()):08x}"


def briefing(judge: Judge) -> dict[str, Any]:
    """In the active language."""
    campaign, dataset = judge.campaign, judge.campaign.dataset
    criteria = list(campaign.criteria.all())
    return {
        "pseudonym": judge.pseudonym,
        "source": dataset.source_language,
        "target": dataset.target_language,
        "has_burmese": is_burmese(dataset.source_language) or is_burmese(dataset.target_language),
        "side_by_side": campaign.systems_per_screen > 1,
        "systems_per_screen": campaign.systems_per_screen,
        "marks_differences": campaign.marks_differences,
        "is_prefilled": campaign.prefills,
        "criteria": [worded(criterion) for criterion in criteria],
        "rubric": rubric_version(criteria),
        "consent_stamp": consent_version(campaign),
        "shows_references": shows_references(campaign),
        "is_model_written": dataset.is_model_written,
        "loop": loop_wording(campaign) if campaign.is_translating else None,
        "is_simulated": campaign.is_simulated,
        **{name: campaign_text(campaign, name) for name in CAMPAIGN_TEXTS},
    }
