"""The job that decides, from the ratings so far, which systems the next round rates."""

from annotation.building.budgeting import spent
from annotation.campaigns.rounds import open_next_round, reopen, settle
from annotation.models import Campaign
from annotation.round_ends import is_nearly_done
from evaluation.frames.loading import CAMPAIGN_FRAME
from evaluation.frames.options import Options
from evaluation.frames.selection import Selection
from ground.jobs.running import Run


def run_next_round(run: Run) -> str:
    running = Campaign.State.OPEN, Campaign.State.PAUSED
    campaign = run.job.project.campaigns.filter(
        id=run.params["campaign"], state__in=running
    ).first()
    if campaign and campaign.settled_at and not _results(campaign).is_settled:
        reopen(campaign)
    if campaign is None or campaign.state != Campaign.State.OPEN or not is_nearly_done(campaign):
        return "No round was due."
    selection = _results(campaign)
    if selection.is_settled:
        settle(campaign)
        return "The question is settled, so the judges can stop."
    if opened := open_next_round(campaign, _systems_to_rate(campaign, selection)):
        return f"Round {opened.number} is open."
    return "Nothing more fits the budget."


def _results(campaign: Campaign) -> Selection:
    return Selection(CAMPAIGN_FRAME.get(campaign), Options())


def _systems_to_rate(campaign: Campaign, selection: Selection) -> list[int]:
    entered, ids = set(campaign.systems.values_list("id", flat=True)), selection.frame.system_ids
    criterion = selection.deciding_criterion
    if criterion is None or not (found := selection.standings(criterion)).order:
        return sorted(entered)
    kept = found.contenders(spent(campaign) / (campaign.budget or 1))
    left_out = {ids[place] for place in found.order if place not in kept}
    return sorted(entered - left_out)
