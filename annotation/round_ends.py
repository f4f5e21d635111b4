"""Notice when a round is nearly done, and ask for the next one."""

from datetime import timedelta

from django.db.models import Count, Exists, F, OuterRef, Sum
from django.utils import timezone

from annotation.models import Assignment, Campaign, Judgement, Round
from ground.jobs.models import Job
from ground.jobs.queue import enqueue, jobs_about

NEXT_ROUND = "next_round"
MOSTLY = 0.8
# A judge who has sent nothing for this long is taken to be offline, and is not waited for.
PATIENCE = timedelta(seconds=90)


def latest_round(campaign: Campaign) -> Round | None:
    return campaign.rounds.order_by("number").last()


def has_rounds_to_come(campaign: Campaign) -> bool:
    latest = latest_round(campaign)
    return bool(latest and not latest.is_last and not campaign.settled_at)


def is_nearly_done(campaign: Campaign) -> bool:
    """Whether the next round is due: this one is all handed out, and mostly rated.

    Neither a second rating nor the work of an offline judge is waited for.
    """
    latest = latest_round(campaign)
    if latest is None or latest.is_last or campaign.settled_at:
        return False
    if not latest.is_built:
        return True
    passages = campaign.passages.filter(round=latest.number)
    untaken = passages.filter(free_seats__gte=F("least_seats"))
    if untaken.filter(free_seats__gte=campaign.judges_per_item).exists():
        return False
    lately = timezone.now() - PATIENCE
    seats = Assignment.objects.filter(passage__in=passages, seat__isnull=False)
    at_work = seats.filter(finished_at=None, judge__last_seen_at__gte=lately)
    if seats.exclude(finished_at=None).exists():
        # Others have had time for a whole passage, so only fetching work is no sign of life.
        answers = Judgement.objects.filter(judge=OuterRef("judge"), received_at__gte=lately)
        at_work = at_work.filter(Exists(answers))
    in_hand = passages.filter(id__in=at_work.values("passage"))
    rated = Judgement.objects.filter(item__passage__in=in_hand, is_current=True)
    awaited: int = in_hand.aggregate(n=Sum("size", default=0))["n"]
    awaited -= rated.aggregate(n=Count("item", distinct=True))["n"]
    total: int = passages.aggregate(n=Sum("size", default=0))["n"]
    return bool(total - awaited >= MOSTLY * total)


def ask_for_next_round(campaign: Campaign) -> Job | None:
    """Queue the job that opens the next round, if that is due. It may be queued already."""
    if campaign.state != Campaign.State.OPEN or not is_nearly_done(campaign):
        return None
    asked = jobs_about(campaign).filter(kind=NEXT_ROUND, state__in=Job.ACTIVE).first()
    return asked or _queue_next_round(campaign)


def reconsider(campaign: Campaign) -> None:
    """Have a settled question looked at again, because other ratings now count."""
    if Campaign.objects.filter(id=campaign.id, settled_at__isnull=False).exists():
        _queue_next_round(campaign)


def _queue_next_round(campaign: Campaign) -> Job:
    title, params = f"Planning the next round of {campaign.name}", {"campaign": campaign.id}
    return enqueue(
        NEXT_ROUND, campaign.project, title=title, about=campaign, params=params, once=True
    )
