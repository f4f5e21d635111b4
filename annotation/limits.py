"""The limits on a campaign's settings, which hold for pages, the API and commands alike."""

from django.db import IntegrityError, transaction

from annotation.models import MEANT, Campaign
from ground.errors import InputError

LARGEST_NUMBER = 2**31 - 1
MOST_PER_SCREEN = 6

LIMITS: dict[str, tuple[float, float]] = {
    "judges_per_item": (1, 100),
    "budget": (1, LARGEST_NUMBER),
    "overlap": (0, 1),
    "sample_size": (1, LARGEST_NUMBER),
    "seed": (0, LARGEST_NUMBER),
    "passage_length": (1, 50),
    "systems_per_screen": (1, MOST_PER_SCREEN),
    "context_size": (0, 5),
    "control_share": (0, 0.5),
    "repeat_share": (0, 0.5),
    "join_cap": (0, 1000),
    "work_limit": (1, 100_000),
}
NOT_FOR_TRANSLATING = (
    *("judges_per_item", "budget", "overlap", "control_share", "repeat_share"),
    *("systems_per_screen", "passage_per_page", "prefill_from"),
)


def check_settings(campaign: Campaign) -> None:
    for name, (lowest, highest) in LIMITS.items():
        value = getattr(campaign, name)
        if value is not None and not lowest <= value <= highest:
            label = name.replace("_", " ").capitalize()
            raise InputError(f"{label} must be from {lowest:,} to {highest:,}, not {value}.")
    if not 0 < len(campaign.name) <= 200:
        raise InputError("Give the campaign a name of up to 200 characters.")
    if campaign.aim not in Campaign.Aim.values:
        raise InputError(f"The aim must be one of {', '.join(Campaign.Aim.values)}.")
    if campaign.aim == Campaign.Aim.BEST and campaign.budget is None:
        raise InputError("Give a budget, which the rounds that find the best system will share.")
    if campaign.systems_per_screen == 1 and campaign.is_ranking:
        raise InputError("A ranking needs at least two translations on a screen.")
    if campaign.systems_per_screen == 1 and campaign.marks_differences:
        raise InputError("Differences can be marked only with several translations on a screen.")
    shares_screens = campaign.systems_per_screen > 1 or campaign.passage_per_page
    if campaign.protocol == MEANT and shares_screens:
        raise InputError(
            "MEANT shows one translation at a time, so it takes neither several on a screen nor a "
            "passage as one page. A judge still marks each sentence only once."
        )
    if campaign.varieties and campaign.judges_per_item % len(campaign.varieties):
        raise InputError(
            f"The judges per item must be a multiple of {len(campaign.varieties)}, because that "
            "many varieties share the seats."
        )
    if campaign.sample_tag and ":" not in campaign.sample_tag:
        raise InputError("Write the tag as name:value, such as domain:news.")
    _check_loop(campaign)


def _check_loop(campaign: Campaign) -> None:
    if campaign.loop and not campaign.is_translating:
        raise InputError("Only the preset “translate” takes the settings of a loop.")
    corpus = campaign.loop.get("corpus")
    if corpus and not campaign.pk and not campaign.project.datasets.filter(id=corpus).exists():
        raise InputError("The corpus must be one of this project’s datasets.")
    for name in NOT_FOR_TRANSLATING if campaign.is_translating else ():
        if getattr(campaign, name) != getattr(Campaign(), name):
            label = name.replace("_", " ").capitalize()
            raise InputError(f"{label} cannot be set where judges write references.")


def check_and_save(campaign: Campaign, *fields: str) -> None:
    """Save the named fields, or the whole campaign if none is named."""
    check_settings(campaign)
    try:
        with transaction.atomic():
            campaign.save(update_fields=fields or None)
    except IntegrityError:
        raise InputError(f"This project already has a campaign called “{campaign.name}”.") from None


def refuse_if_imported(campaign: Campaign) -> None:
    if campaign.is_only_imported:
        raise InputError("These ratings were imported, so carry the campaign on first.")
