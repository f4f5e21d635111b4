"""Delete a campaign, in short transactions so that other campaigns' judges never wait."""

from django.db import transaction
from django.db.models import QuerySet

from annotation.campaigns.creating import discard
from annotation.changes import campaign_changed
from annotation.models import Campaign, Judgement
from annotation.seats import lock_work
from corpora.changes import dataset_changed
from ground.bulk import delete_in_batches
from ground.errors import InputError
from ground.jobs.models import Job
from ground.jobs.queue import cancel, enqueue, jobs_about
from ground.jobs.running import report_progress

MOST_ROWS_AT_ONCE = 5000


def judgements_of(campaign: Campaign) -> QuerySet[Judgement]:
    return Judgement.objects.filter(judge__campaign=campaign)


def delete_campaign(campaign: Campaign, confirmation: str = "") -> Job | None:
    """If it has ratings, `confirmation` must be its name. A job deletes a large campaign."""
    with transaction.atomic():
        lock_work(campaign)
        if confirmation.strip() != campaign.name and judgements_of(campaign).exists():
            raise InputError(
                f"This campaign has ratings, which would be lost for good. To delete it, "
                f"confirm with its name: {campaign.name}"
            )
        # The judges are excluded, so that no table is made from half-deleted ratings.
        campaign.judges.update(token=None, is_excluded=True)
        campaign.state, campaign.join_token = Campaign.State.DELETING, None
        campaign.save(update_fields=["state", "join_token"])
        campaign_changed(campaign)
    for job in jobs_about(campaign).filter(state__in=Job.ACTIVE):
        cancel(job)
    if _rows_in(campaign) <= MOST_ROWS_AT_ONCE:
        finish_deleting(campaign)
        return None
    title = f"Deleting {campaign.name}"
    params = {"campaign": campaign.id}
    return enqueue("delete-campaign", campaign.project, title=title, params=params, once=True)


def finish_deleting(campaign: Campaign) -> None:
    total, done = _rows_in(campaign) + campaign.passages.count(), 0

    def count(deleted: int) -> None:
        nonlocal done
        done += deleted
        report_progress(done=done, total=total)

    for rows in (judgements_of(campaign), campaign.items.all(), campaign.passages.all()):
        delete_in_batches(rows, count)
    jobs_about(campaign).delete()
    dataset = campaign.dataset
    campaign_changed(campaign)
    discard(campaign)
    if not dataset.has_text and not dataset.campaigns.exists():
        dataset_changed(dataset, start_jobs=False)
        dataset.delete()


def _rows_in(campaign: Campaign) -> int:
    return judgements_of(campaign).count() + campaign.items.count()
