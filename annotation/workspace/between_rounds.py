"""Keep a judge in work when a round runs out. None of this runs while they have plenty."""

from annotation.models import Campaign
from annotation.round_ends import ask_for_next_round, has_rounds_to_come, latest_round
from annotation.workspace.caller import Caller
from ground.jobs.running import run_job

NEARLY_OUT_OF_WORK = 3
LARGEST_BUDGET_AT_ONCE = 20_000


def turn_round(caller: Caller, *, at_once: bool) -> bool:
    """Ask for the next round if it is due, and say whether the judge should ask for work again.

    With `at_once`, for a judge who has nothing to do, a quick job does not wait for a worker.
    Call it outside any transaction.
    """
    campaign = Campaign.objects.get(pk=caller.campaign_id)
    job = ask_for_next_round(campaign)
    if not (job and at_once and (campaign.budget or 0) <= LARGEST_BUDGET_AT_ONCE):
        return False
    before = latest_round(campaign)
    run_job(job.pk)
    campaign.refresh_from_db(fields=["settled_at"])
    return bool(campaign.settled_at) or latest_round(campaign) != before


def rounds_go_on(caller: Caller) -> bool:
    return has_rounds_to_come(Campaign.objects.get(pk=caller.campaign_id))
