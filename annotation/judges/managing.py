"""Label, exclude and restore judges."""

from django.db import transaction
from django.db.models import Q

from annotation.drafts import follow_drafts, segments_answered_by
from annotation.judges.inviting import checked_label
from annotation.models import Judge
from annotation.round_ends import reconsider
from annotation.seats import lock_work, recount_seats, release_seats
from annotation.varieties import VARIETY


def describe_judge(
    judge: Judge, *, name: str | None = None, tags: dict[str, str] | None = None, **fields: object
) -> None:
    if tags is not None:
        set_tags(judge, tags)
    if name is not None:
        judge.name = checked_label(name)
    vars(judge).update(fields)
    judge.save(update_fields=["name", *fields])


@transaction.atomic
def set_tags(judge: Judge, tags: dict[str, str]) -> None:
    """Where seats go by variety, a judge whose variety changes gives up their unfinished ones."""
    if judge.campaign.varieties and judge.tags.get(VARIETY) not in (None, tags.get(VARIETY)):
        release_seats(judge)
    judge.tags = tags
    judge.save(update_fields=["tags"])


@transaction.atomic
def set_excluded(judge: Judge, is_excluded: bool, reason: str = "") -> None:
    """Their ratings are kept, and count again when they are restored.

    The passages that they have not finished go to other judges.
    """
    lock_work(judge.campaign)
    judge.is_excluded, judge.exclusion_reason = is_excluded, reason.strip() if is_excluded else ""
    judge.save(update_fields=["is_excluded", "exclusion_reason"])
    recount_seats(judge.campaign, list(judge.assignments.values_list("passage", flat=True)))
    follow_drafts(judge.campaign, segments_answered_by(judge))
    reconsider(judge.campaign)


def passages_to_offer(judge: Judge) -> int:
    held = judge.assignments.filter(Q(seat__isnull=False) | Q(is_stand_in=True, finished_at=None))
    return (held if judge.is_excluded else held.filter(finished_at=None)).count()


def offer_work_to_others(judge: Judge) -> int:
    """Free the passages that they have not finished, or all of them if they are excluded."""
    return release_seats(judge, finished_too=judge.is_excluded)
