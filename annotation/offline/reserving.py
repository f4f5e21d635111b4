"""Keep work for a judge who will be out of reach, whether on their phone or on a sheet."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from annotation.models import Campaign, Item, Judge
from annotation.workspace.between_rounds import NEARLY_OUT_OF_WORK, rounds_go_on, turn_round
from annotation.workspace.caller import lock_caller
from annotation.workspace.claiming import claim_more, review_held_work
from annotation.workspace.screens import PRACTICE
from annotation.workspace.syncing import held_items
from ground.errors import InputError

USUAL_DAYS, MOST_DAYS = 21, 180
LARGEST_SHARE, MOST_SCREENS = 300, 2000


class Reserved(NamedTuple):
    items: list[Item]
    """These are unanswered, and in the order of rating."""
    until: datetime


def token_of(judge: Judge) -> str:
    if judge.token is None:
        raise InputError(f"{judge.pseudonym} has no link. Make them a new one first.")
    return judge.token


def reserve_work(judge: Judge, screens: int | None = None, days: int = USUAL_DAYS) -> Reserved:
    """Seat the judge on whole passages, until they hold `screens`, or else their even share.

    What they already hold counts, so asking twice takes no more.
    """
    with transaction.atomic():
        caller = lock_caller(token_of(judge))
        held = review_held_work(caller, (), timezone.now(), for_offline=False).size
    if caller.goes_in_rounds and caller.state == Campaign.State.OPEN and held <= NEARLY_OUT_OF_WORK:
        turn_round(caller, at_once=True)
    return _reserve(judge, screens, days)


@transaction.atomic
def _reserve(judge: Judge, screens: int | None, days: int) -> Reserved:
    caller, now = lock_caller(token_of(judge)), timezone.now()
    if caller.is_excluded:
        raise InputError(f"{judge.pseudonym} is excluded, and is given no work.")
    if caller.state != Campaign.State.OPEN:
        raise InputError("Work is given out only while the campaign is open.")
    if caller.is_settled:
        raise InputError("The campaign has found its best system, and needs no more ratings.")
    work = review_held_work(caller, (), now, for_offline=False)
    work.for_offline = screens is not None
    claim_more(work, screens or LARGEST_SHARE)
    Judge.objects.filter(pk=judge.pk).update(claimed_up_to=work.claimed_up_to)
    items: list[Item] = []
    for passage_id, unanswered in held_items(work, list(work.unanswered)).items():
        if passage_id != PRACTICE and len(items) < (screens or MOST_SCREENS):
            items += unanswered
    if not items and caller.goes_in_rounds and rounds_go_on(caller):
        raise InputError("This round’s work is all given out. There is more once it is rated.")
    if not items and not work.quota.allows_more(0):
        raise InputError(
            f"{judge.pseudonym} has done all the work that they may, or lacks one of the varieties "
            "that share the seats."
        )
    if not items:
        raise InputError(
            f"No work is free for {judge.pseudonym}. Release another judge’s passages, add "
            "segments, or raise the judges per item."
        )
    until = now + timedelta(days=days)
    kept = judge.assignments.filter(passage__in={item.passage_id for item in items})
    kept.update(is_reserve=False)
    kept.filter(lease_until__lt=until).update(lease_until=until)
    return Reserved(items, until)
