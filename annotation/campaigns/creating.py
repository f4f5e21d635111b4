"""Start a campaign."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction

from annotation.building.blind_reference import Labels, copy_references, reference_systems
from annotation.building.budgeting import DEFAULT_OVERLAP
from annotation.building.builder import Builder
from annotation.building.sampling import segments_in
from annotation.campaigns.progress import CONTENTS
from annotation.campaigns.rounds import open_next_round
from annotation.kinds.registry import main_scores
from annotation.limits import check_and_save, check_settings
from annotation.models import Campaign, Criterion
from annotation.prefilling.sources import check_prefilling
from annotation.rubrics import presets
from corpora.models import Dataset, System
from ground.errors import InputError

MOST_SYSTEMS = 50


def create_campaign(dataset: Dataset, name: str, **options: Any) -> Campaign:
    """Define a campaign (see `define_campaign`), build its items and open it."""
    campaign = define_campaign(dataset, name, **options)
    build_or_discard(campaign)
    return campaign


def draft_campaign(
    dataset: Dataset,
    name: str,
    *,
    preset: str = presets.DEFAULT_PRESET,
    error_tags: bool = False,
    fluency_first: bool = False,
    overlap: float | None = None,
    systems_per_screen: int | None = None,
    **fields: Any,
) -> tuple[Campaign, list[Criterion]]:
    """Make a campaign and its rubric without storing them, or refuse settings that do not fit."""
    if not dataset.has_text:
        raise InputError("This dataset came with imported ratings and has no text to rate.")
    rubric = presets.preset_named(preset)
    texts = {
        "instructions": rubric.instructions,
        "consent_text": rubric.consent_text or presets.CONSENT_TEXT,
        "content_warning": rubric.content_warning or presets.CONTENT_WARNING,
    }
    campaign = Campaign(
        project_id=dataset.project_id,
        dataset=dataset,
        name=name.strip(),
        protocol=preset,
        is_ranking=rubric.is_ranking,
        systems_per_screen=(
            rubric.systems_per_screen if systems_per_screen is None else systems_per_screen
        ),
        state=Campaign.State.PREPARING,
        **texts | fields,
    )
    if overlap is None:
        overlap = 0 if campaign.budget is None else DEFAULT_OVERLAP
    # Where every item has several judges, there is no share to set apart.
    campaign.overlap = overlap if campaign.judges_per_item == 1 else 0
    criteria = presets.criteria_of(rubric, error_tags=error_tags, fluency_first=fluency_first)
    if campaign.control_share and any(criterion.is_nominal for criterion in criteria):
        raise InputError("Control items need a score to compare, and this protocol gives none.")
    is_ordered = any(not criterion.is_nominal for criterion in main_scores(criteria))
    if campaign.aim == Campaign.Aim.BEST and not is_ordered:
        raise InputError("Finding the best system needs a score, and this protocol gives none.")
    check_settings(campaign)
    return campaign, criteria


@transaction.atomic
def define_campaign(
    dataset: Dataset,
    name: str,
    *,
    systems: Iterable[System] | None = None,
    reference_as_system: Labels = False,
    **settings: Any,
) -> Campaign:
    """Store the settings and rubric. Judges see nothing until `build_campaign` has run.

    `systems` defaults to all.
    """
    campaign, criteria = draft_campaign(dataset, name, **settings)
    if systems is None:
        machines = dataset.systems.exclude(kind=System.Kind.REFERENCE)
        systems = [] if campaign.is_translating else machines
    check_and_save(campaign)
    for criterion in criteria:
        criterion.campaign = campaign
    Criterion.objects.bulk_create(criteria)
    enter_systems(campaign, list(systems), reference_as_system)
    if campaign.systems.count() < 1 + campaign.is_ranking and not campaign.is_translating:
        raise InputError(
            "A ranking needs at least two systems."
            if campaign.is_ranking
            else "Choose at least one system. If there is none, add translations to the dataset."
        )
    return campaign


def enter_systems(campaign: Campaign, systems: Sequence[System], references: Labels) -> None:
    """Call this in a transaction, because it may refuse after it has written."""
    if campaign.is_translating and (systems or references):
        raise InputError("This campaign’s judges write references, so it rates no system.")
    for system in systems:
        if system.dataset_id != campaign.dataset_id:
            raise InputError("Every system must belong to the campaign’s dataset.")
    systems = [*systems, *reference_systems(campaign.dataset, references)]
    added = set(systems) - set(campaign.systems.all())
    campaign.refresh_from_db(fields=["references_were_shown"])
    if campaign.references_were_shown and any(s.kind == System.Kind.REFERENCE for s in added):
        raise InputError(
            "This campaign’s judges have been shown references, so none can be rated blind in it. "
            "Start another campaign on the same segments, with other judges."
        )
    campaign.systems.add(*systems)
    if campaign.systems.count() > MOST_SYSTEMS:
        raise InputError(f"A campaign can have up to {MOST_SYSTEMS} systems.")
    check_prefilling(campaign)


def copy_blind_references(campaign: Campaign) -> None:
    for system in campaign.systems.filter(kind=System.Kind.REFERENCE):
        if "reference" in system.options:
            copy_references(system)


def build_campaign(campaign: Campaign, like: Campaign | None = None) -> None:
    copy_blind_references(campaign)
    if campaign.aim == Campaign.Aim.ORDER:
        Builder(campaign).add_segments(like)
    elif not campaign.rounds.filter(is_built=True).exists():
        open_next_round(campaign, campaign.systems.values_list("id", flat=True), like)
    _record_sample_size(campaign)
    if not campaign.passages.exists():
        raise InputError(_why_empty(campaign))
    preparing = Campaign.objects.filter(id=campaign.id, state=Campaign.State.PREPARING)
    preparing.update(state=Campaign.State.OPEN)
    campaign.refresh_from_db()
    CONTENTS.get(campaign)  # The items are counted now, so that its page need not.


def _record_sample_size(campaign: Campaign) -> None:
    """Record the size that the sample has, where fewer segments were there than were asked for."""
    held = segments_in(campaign).count()
    if held and campaign.sample_size is not None and campaign.budget is None:
        campaign.sample_size = held
        campaign.save(update_fields=["sample_size"])


def build_or_discard(campaign: Campaign, like: Campaign | None = None) -> None:
    try:
        build_campaign(campaign, like)
    except InputError:
        discard(campaign)
        raise


def discard(campaign: Campaign) -> None:
    """Delete it, with the blind references that nothing else uses."""
    blind = list(campaign.systems.filter(kind=System.Kind.REFERENCE))
    campaign.delete()
    for system in blind:
        if not system.campaigns.exists() and not system.candidates.exists():
            system.delete()


def _why_empty(campaign: Campaign) -> str:
    if campaign.budget is not None and campaign.budget < (
        least := campaign.systems.count()
        * max(campaign.judges_per_item, 1 + bool(campaign.overlap))
    ):
        return f"A budget of {campaign.budget} is too small: one segment can take {least} ratings."
    counts = ", ".join(
        f"{system.name}: {system.translations.count():,}" for system in campaign.systems.all()
    )
    tagged = f" tagged {campaign.sample_tag}" if campaign.sample_tag else ""
    if campaign.is_translating:
        return f"There is nothing to translate: the dataset has no segment{tagged}."
    differing = ", in at least two different ways" if campaign.is_ranking else ""
    return (
        f"There is nothing to rate: no segment{tagged} has been translated by all of the chosen "
        f"systems{differing}. Segments translated: {counts}."
    )
