from annotation.campaigns import growing
from annotation.campaigns.creating import build_campaign
from annotation.campaigns.deleting import finish_deleting
from annotation.models import Campaign
from ground.errors import InputError
from ground.jobs.running import Run


def run_build(run: Run) -> str:
    campaign = run.job.project.campaigns.filter(id=run.params["campaign"]).first()
    if campaign is None or campaign.state == Campaign.State.DELETING:
        return "The campaign was deleted."
    if add := growing.ADDITIONS.get(run.params["step"]):
        return add(campaign)
    like = run.job.project.campaigns.filter(id=run.params["like"]).first()
    if run.params["like"] and like is None:
        raise InputError("The campaign whose segments it was to take has been deleted.")
    build_campaign(campaign, like)
    return "The campaign is open."


def run_deletion(run: Run) -> str:
    deleting = run.job.project.campaigns.filter(state=Campaign.State.DELETING)
    if campaign := deleting.filter(id=run.params["campaign"]).first():
        finish_deleting(campaign)
    return "The campaign was deleted."
