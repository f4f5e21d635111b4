"""Change a campaign's settings and state."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from annotation.building.budgeting import choose_overlap, keep_within_budget
from annotation.campaigns.rounds import reopen
from annotation.changes import campaign_changed
from annotation.judges.signatures import follow_renaming
from annotation.limits import check_and_save, refuse_if_imported
from annotation.models import Campaign
from annotation.rubrics.wording import CAMPAIGN_TEXTS, as_typed
from annotation.seats import lock_work, recount_seats
from ground.errors import InputError

CHOSEN_STATES = (Campaign.State.OPEN, Campaign.State.PAUSED, Campaign.State.CLOSED)


def set_state(campaign: Campaign, state: str) -> None:
    """A paused campaign still takes the answers that judges have made. A closed one does not."""
    if state not in CHOSEN_STATES:
        raise InputError(f"The state must be one of {', '.join(CHOSEN_STATES)}.")
    if campaign.is_only_imported:
        raise InputError("These ratings were imported, so carry the campaign on to open it.")
    if not Campaign.objects.filter(id=campaign.id, state__in=CHOSEN_STATES).update(state=state):
        raise InputError("The campaign is still being built, or is being deleted.")
    campaign.state = state


@transaction.atomic
def change_settings(
    campaign: Campaign,
    *,
    name: str | None = None,
    judges_per_item: int | None = None,
    budget: int | None = None,
    overlap: float | None = None,
    burmese: Mapping[str, str] | None = None,
    **texts: Any,
) -> bool:
    """The names in `texts` and in `burmese` must be among CAMPAIGN_TEXTS.

    It gives up work that no longer fits the budget, and says whether the design has changed. If
    so, `growing.spend_budget` adds the work that now fits.
    """
    unknown = {*texts, *(burmese or ())} - {*CAMPAIGN_TEXTS}
    if unknown:
        raise InputError(f"There is no text called “{min(unknown)}”.")
    lock_work(campaign)
    campaign.refresh_from_db()
    old_name, seats, consent = campaign.name, campaign.judges_per_item, _consent(campaign)
    design = _design(campaign)
    if name is not None:
        campaign.name = name.strip()
    if judges_per_item is not None:
        campaign.judges_per_item = judges_per_item
    for field, text in texts.items():
        setattr(campaign, field, as_typed(text))
    own = campaign.burmese | {field: as_typed(text) for field, text in (burmese or {}).items()}
    campaign.burmese = {field: text for field, text in own.items() if text}
    check_and_save(campaign, "name", "judges_per_item", "burmese", *texts)
    if campaign.name != old_name:
        follow_renaming(campaign, old_name)
    if campaign.judges_per_item != seats:
        recount_seats(campaign)
    if overlap is not None and overlap != campaign.overlap:
        refuse_if_imported(campaign)
        campaign.overlap = overlap
        check_and_save(campaign, "overlap")
        choose_overlap(campaign)
        recount_seats(campaign)
    set_budget(campaign, budget)
    if design != _design(campaign):
        keep_within_budget(campaign)
        campaign.rounds.update(is_last=False)  # Another round may now fit.
    if _consent(campaign) != consent:
        # What they agreed to is no longer what is asked of them.
        campaign.judges.exclude(token=None).update(consented_at=None)
    campaign_changed(campaign)
    return design != _design(campaign)


def set_budget(campaign: Campaign, budget: int | None) -> None:
    if budget is None or budget == campaign.budget:
        return
    if campaign.budget is None:
        raise InputError("This campaign was started without a budget, and cannot be given one.")
    if budget > campaign.budget:
        reopen(campaign)
    campaign.budget = budget
    check_and_save(campaign, "budget")


def _design(campaign: Campaign) -> object:
    return campaign.budget, campaign.overlap, campaign.judges_per_item


def _consent(campaign: Campaign) -> tuple[str, str]:
    return campaign.consent_text, campaign.burmese.get("consent_text", "")
