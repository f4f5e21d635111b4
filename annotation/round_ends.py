"""Notice when a round is nearly done, and ask for the next one."""

from datetime import timedelta

from django.db.models import Count, F, Q, Sum
from django.utils import timezone

from annotation.models import Campaign, Judgement, Round
from ground.jobs.models import Job
from ground.jobs.queue import enqueue, jobs_about

NEXT_ROUND = "next_round"
MOSTLY = 0.8
# A judge who has sent nothing for this long is taken to be offline, and is not waited for.
PATIENCE = timedelta(minutes=2)


def latest_round(campaign: Campaign) -> Round | None:
    return campaign.rounds.order_by("number").last()


def is_nearly_done(campaign: Campaign) -> bool:
    """Whether the next round is due: this one is all handed out, and mostly rated."""
    latest = latest_round(campaign)
    if latest is None or latest.is_last or campaign.settled_at:
        return False
    if not latest.is_built:
        return True
    passages = campaign.passages.filter(round=latest.number)
    # A second rating is not waited for, since there may be nobody to give it.
    if passages.filter(free_seats__gte=F("least_seats")).filter(
        free_seats__gte=campaign.judges_per_item
    ):
        return False
    answers = Judgement.objects.filter(
        item__passage__in=passages, is_current=True, judge__is_excluded=False
    )
    rated = dict(answers.values_list("item__passage").annotate(Count("item", distinct=True)))
    at_work = Q(
        assignments__seat__isnull=False,
        assignments__finished_at=None,
        assignments__judge__last_seen_at__gte=timezone.now() - PATIENCE,
    )
    sizes = dict(passages.filter(at_work).values_list("id", "size"))
    awaited = sum(size - rated.get(passage_id, 0) for passage_id, size in sizes.items())
    total = passages.aggregate(size=Sum("size"))["size"] or 0
    return bool(awaited <= (1 - MOSTLY) * total)


def ask_for_next_round(campaign: Campaign) -> None:
    """Queue the job that opens the next round, if that is due and nobody has asked yet."""
    asked = jobs_about(campaign).filter(kind=NEXT_ROUND, state__in=Job.ACTIVE)
    if not asked.exists() and is_nearly_done(campaign):
        title = f"Planning the next round of {campaign.name}"
        params = {"campaign": campaign.id}
        enqueue(NEXT_ROUND, campaign.project, title=title, about=campaign, params=params, once=True)
