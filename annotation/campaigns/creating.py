"""Start a campaign."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction

from annotation.building.blind_reference import Labels, copy_references, reference_systems
from annotation.building.budgeting import DEFAULT_OVERLAP
from annotation.building.builder import Builder
from annotation.building.planning import cost_of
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
    systems: Iterable[System] | None = None,
    reference_as_system: Labels = False,
    preset: str = presets.DEFAULT_PRESET,
    error_tags: bool = False,
    fluency_first: bool = False,
    overlap: float | None = None,
    systems_per_screen: int | None = None,
    **fields: Any,
) -> tuple[Campaign, list[Criterion], list[System]]:
    """Make a campaign, its rubric and its systems without storing them, or refuse the settings.

    `systems` defaults to all.
    """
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
    if systems is None:
        machines = dataset.systems.exclude(kind=System.Kind.REFERENCE)
        systems = [] if campaign.is_translating else machines
    entered = _checked_systems(campaign, criteria, systems, reference_as_system)
    if len(entered) < 2 and (campaign.is_ranking or campaign.aim == Campaign.Aim.BEST):
        task = "A ranking" if campaign.is_ranking else "Finding the best"
        raise InputError(f"{task} needs at least two systems.")
    if not entered and not campaign.is_translating:
        raise InputError(
            "Choose at least one system. If there is none, add translations to the dataset."
        )
    return campaign, criteria, entered


@transaction.atomic
def define_campaign(dataset: Dataset, name: str, **settings: Any) -> Campaign:
    """Store the draft of a campaign. Judges see nothing until `build_campaign` has run."""
    campaign, criteria, systems = draft_campaign(dataset, name, **settings)
    check_and_save(campaign)
    for criterion in criteria:
        criterion.campaign = campaign
    Criterion.objects.bulk_create(criteria)
    _store_systems(campaign, systems)
    return campaign


def enter_systems(campaign: Campaign, systems: Sequence[System], references: Labels) -> None:
    earlier = list(campaign.systems.order_by("id"))
    entered = _checked_systems(campaign, campaign.criteria.all(), [*earlier, *systems], references)
    added = entered[len(earlier) :]
    campaign.refresh_from_db(fields=["references_were_shown"])
    if campaign.references_were_shown and any(s.kind == System.Kind.REFERENCE for s in added):
        raise InputError(
            "This campaign’s judges have been shown references, so none can be rated blind in it. "
            "Start another campaign on the same segments, with other judges."
        )
    _store_systems(campaign, added)


def _checked_systems(
    campaign: Campaign, criteria: Iterable[Criterion], systems: Iterable[System], references: Labels
) -> list[System]:
    """Give each of the systems once, and then those that stand for the references."""
    entered = list(dict.fromkeys(systems))
    if campaign.is_translating and (entered or references):
        raise InputError("This campaign’s judges write references, so it rates no system.")
    if any(system.dataset_id != campaign.dataset_id for system in entered):
        raise InputError("Every system must belong to the campaign’s dataset.")
    entered += [s for s in reference_systems(campaign.dataset, references) if s not in entered]
    if len(entered) > MOST_SYSTEMS:
        raise InputError(f"A campaign can have up to {MOST_SYSTEMS} systems.")
    check_prefilling(campaign, criteria, entered)
    return entered


def _store_systems(campaign: Campaign, systems: Sequence[System]) -> None:
    System.objects.bulk_create(system for system in systems if system.pk is None)
    campaign.systems.add(*systems)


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
        check_budget(campaign, campaign.systems.count())
        raise nothing_to_rate(campaign, campaign.systems.all())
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


def check_budget(campaign: Campaign, systems: int) -> None:
    """Refuse a budget that may not pay for the first piece of work."""
    piece, segments = "one segment", 1
    if campaign.samples_documents:
        piece, segments = "one passage", campaign.passage_length
    # The overlap begins with the first piece only if it is at least a half.
    judges = max(campaign.judges_per_item, 1 + (campaign.overlap >= 0.5))
    least = segments * judges * cost_of(campaign, systems)
    if campaign.budget is not None and campaign.budget < least:
        raise InputError(
            f"A budget of {campaign.budget} is too small: {piece} can take {least} ratings."
        )


def nothing_to_rate(campaign: Campaign, systems: Iterable[System]) -> InputError:
    tagged = f" tagged {campaign.sample_tag}" if campaign.sample_tag else ""
    if campaign.is_translating:
        return InputError(f"There is nothing to translate: the dataset has no segment{tagged}.")
    counts = ", ".join(f"{each.name}: {each.translations.count():,}" for each in systems if each.pk)
    differing = ", in at least two different ways" if campaign.is_ranking else ""
    return InputError(
        f"There is nothing to rate: no segment{tagged} has been translated by all of the chosen "
        f"systems{differing}." + f" Segments translated: {counts}." * bool(counts)
    )
