"""Hand out a campaign that looks for the best system in rounds, each with fewer systems."""

import math
from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from annotation.building.budgeting import left_to_spend, spent
from annotation.building.builder import Builder
from annotation.building.spreading import ROUNDS, round_budget
from annotation.changes import campaign_changed
from annotation.models import Campaign, Round
from annotation.round_ends import latest_round
from ground.errors import InputError


def open_next_round(
    campaign: Campaign, system_ids: Collection[int], like: Campaign | None = None
) -> Round | None:
    """Build a round for these systems from the next segments, within what is left of the budget.

    It gives None when the campaign is settled, or no further segment fits. If the building of the
    latest round was interrupted, that round is finished instead.
    """
    campaign.refresh_from_db()
    if campaign.aim != Campaign.Aim.BEST or campaign.budget is None:
        raise InputError("Only a campaign that looks for the best system goes in rounds.")
    if campaign.settled_at:
        return None
    latest = latest_round(campaign)
    if latest is None or latest.is_built:
        systems = campaign.systems.filter(id__in=system_ids)
        if not system_ids or len(systems) != len(set(system_ids)):
            raise InputError("A round needs some of the campaign’s own systems.")
        done = latest.number if latest else 0
        allowance = _allowance(campaign, len(systems), done)
        with transaction.atomic():
            latest = campaign.rounds.create(number=done + 1, allowance=allowance)
            latest.systems.set(systems)
    Builder(campaign).add_segments(like)
    with transaction.atomic():
        campaign_changed(campaign)
        if campaign.items.filter(round=latest.number).exists():
            latest.is_built = True
            latest.save(update_fields=["is_built"])
            return latest
        latest.delete()
        campaign.rounds.filter(number=latest.number - 1).update(is_last=True)
    return None


def _allowance(campaign: Campaign, systems: int, done: int) -> int:
    used, left = spent(campaign), left_to_spend(campaign, systems)
    # Where the budget has been raised, the rounds so far count only for their share of it.
    return round_budget(left, systems, min(done, math.ceil(ROUNDS * used / (used + left or 1))))


@transaction.atomic
def settle(campaign: Campaign) -> None:
    """Tell judges that they can stop. Answers that arrive later still count."""
    Campaign.objects.filter(id=campaign.id, settled_at=None).update(settled_at=timezone.now())
    campaign.refresh_from_db(fields=["settled_at"])
    campaign_changed(campaign)


def reopen(campaign: Campaign) -> None:
    """Let rounds go on, because there is a new system or more budget, or the verdict has gone."""
    campaign.settled_at = None
    campaign.save(update_fields=["settled_at"])
    campaign.rounds.update(is_last=False)
    campaign_changed(campaign)
