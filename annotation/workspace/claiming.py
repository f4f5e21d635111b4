"""Give a judge passages. Every query here is bounded by the judge's own work, not by the campaign.

A judge who is not heard from may be rating offline, so no seat is taken before its lease has run
out, and then only by a judge with nothing else to take. Work fetched ahead has a shorter lease and
is limited to an even share of what is left. A judge with more than that is asked to give some back
when another has none, and keeps the seats until their browser says that it has dropped the items.
A judge with nothing else to take stands in for those who skipped a screen, and needs no seat.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from itertools import count, islice
from typing import NamedTuple

from annotation.models import Assignment
from annotation.seats import LEASE, mark_extra
from annotation.skips import screens_to_offer
from annotation.workspace.caller import THEIR_JUDGEMENT, Caller
from annotation.workspace.pairing import next_in_overlap
from annotation.workspace.quotas import Quota
from ground import sql
from ground.bulk import insert_records

# Long enough to rate 200 items offline, at two minutes each.
RESERVE_LEASE = timedelta(hours=8)
# Paid participants who leave seldom come back, and those who replace them cannot wait.
PARTICIPANT_LEASE = timedelta(minutes=90)
# A lease is written again only when it is this old, so that most syncs need not write one.
RENEW_AFTER = timedelta(minutes=30)
# How many judges an open link is expected to bring soon, when work is shared out.
EXPECTED_NEWCOMERS = 10
MOST_PASSAGES_STOOD_IN_ON = 20

_UNANSWERED = f"""(
    SELECT COUNT(*) FROM annotation_item i WHERE i.passage_id = {{passage}} AND (
        SELECT 1 FROM {THEIR_JUDGEMENT}
    ) IS NULL
)"""
_NOT_SEATED = """(
    SELECT seat FROM annotation_assignment WHERE passage_id = {passage} AND judge_id = %s
) IS NULL"""


class _Seat(NamedTuple):
    passage_id: int
    number: int
    unanswered: int


@dataclass
class HeldWork:
    """The passages that a judge holds, in the order of work, with their unanswered items."""

    caller: Caller
    now: datetime
    for_offline: bool
    unanswered: dict[int, int]
    claimed_up_to: int
    spare: list[int] = field(default_factory=list)
    """The passages that they are asked to give back."""
    skipped_by_others: dict[int, set[int]] = field(default_factory=dict)
    """For each passage on which they only stand in, the ids of the items that they are given."""

    @property
    def size(self) -> int:
        return sum(self.unanswered.values())

    @cached_property
    def quota(self) -> Quota:
        return Quota(self.caller)


def _lease(caller: Caller, *, is_reserve: bool = False) -> timedelta:
    return PARTICIPANT_LEASE if caller.is_participant else RESERVE_LEASE if is_reserve else LEASE


def review_held_work(
    caller: Caller, worked_on: Collection[int], now: datetime, *, for_offline: bool
) -> HeldWork:
    """Finish the passages that are fully answered, and renew the leases of the rest."""
    assignments = sql.rows(
        f"""
        SELECT a.id, a.passage_id, a.seat IS NOT NULL OR a.is_stand_in, a.is_stand_in, a.is_reserve,
               a.lease_until < CASE WHEN a.is_reserve THEN %s ELSE %s END,
               {_UNANSWERED.format(passage="a.passage_id")}
        FROM annotation_assignment a
        WHERE a.judge_id = %s AND a.finished_at IS NULL
          AND (a.seat IS NOT NULL OR a.is_stand_in OR a.passage_id IN ({sql.marks(worked_on)}))
        """,
        sql.moment(now + _lease(caller, is_reserve=True) - RENEW_AFTER),
        sql.moment(now + _lease(caller) - RENEW_AFTER),
        caller.judge_id,
        caller.judge_id,
        *worked_on,
    )
    work = HeldWork(caller, now, for_offline, {}, caller.claimed_up_to)
    if stood_in_on := [
        passage_id for _, passage_id, _, is_stand_in, *_ in assignments if is_stand_in
    ]:
        work.skipped_by_others = _skipped_by_others(work, stood_in_on)
    finished: list[int] = []
    in_use: list[int] = []
    in_reserve: list[int] = []
    for assignment_id, passage_id, holds, is_stand_in, is_reserve, is_due, left in sorted(
        assignments
    ):
        unanswered = len(work.skipped_by_others.get(passage_id, ())) if is_stand_in else left
        if not unanswered:
            finished.append(assignment_id)
        elif holds and not caller.is_excluded:
            if for_offline or passage_id in worked_on or not work.unanswered:
                if is_due or is_reserve:
                    in_use.append(assignment_id)
            elif is_due:
                (in_reserve if is_reserve else in_use).append(assignment_id)
            work.unanswered[passage_id] = unanswered
    _set_time(finished, "finished_at", now)
    _set_time(in_use, "lease_until", now + _lease(caller))
    _set_time(in_reserve, "lease_until", now + _lease(caller, is_reserve=True), is_reserve=True)
    return work


def claim_more(work: HeldWork, want: int) -> None:
    """Claim whole passages until `want` items are held, or the judge has their share.

    A judge who asks for work to take offline is not held to a share.
    """
    if not want or not work.quota.allows_more(work.size):
        return
    while not work.unanswered:
        if not (_take_free_seats(work, 1) or _take_over_a_seat(work) or _stand_in(work, want)):
            return
    if work.size >= want:
        return
    share = want if work.for_offline else _even_share(work, want)
    if len(work.unanswered) > share:
        work.spare = _wanted_by_others(work, list(work.unanswered)[share:])
    while work.size < want and len(work.unanswered) < share:
        needed = math.ceil((want - work.size) * len(work.unanswered) / work.size)
        # Passages vary in length, so the estimate is trusted only as far as it has been tried.
        limit = min(needed, share - len(work.unanswered), 4 * len(work.unanswered))
        if not _take_free_seats(work, limit):
            return


def seat_again(work: HeldWork, passage_ids: set[int]) -> list[int]:
    """Give back the seats that a restored backup lacks. Where none is free, answers are extra.

    Returns the passages that were given since, and for which the judge's limit now has no room.
    """
    judge_id = work.caller.judge_id
    insert_records(Assignment, [{"passage_id": each, "judge_id": judge_id} for each in passage_ids])
    if work.caller.is_excluded:
        return []
    since, work.unanswered = work.unanswered, {}
    listed = ", ".join(map(str, passage_ids))
    _take(work, f"p.position > %s AND p.id IN ({listed})", 0, len(passage_ids))
    return list(since)[work.quota.fitting(list(since.values()), work.size) :]


def _even_share(work: HeldWork, want: int) -> int:
    """How many passages the judge may hold, so that every other judge can hold as many."""
    caller = work.caller
    [(judges, cap)] = sql.rows(
        """
        SELECT (SELECT COUNT(token) FROM annotation_judge
                WHERE campaign_id = c.id AND NOT is_excluded),
               CASE WHEN c.join_token IS NULL THEN 0 ELSE c.join_cap END
        FROM annotation_campaign c WHERE c.id = %s
        """,
        caller.campaign_id,
    )
    judges = max(judges, min(cap, judges + EXPECTED_NEWCOMERS))
    if judges <= caller.judges_per_item:
        return want
    # Counting stops where no share could limit the judge, even if later passages are shorter.
    enough = 4 * math.ceil(want * len(work.unanswered) / work.size)
    [(seats_left,)] = sql.rows(
        """
        SELECT (SELECT COALESCE(SUM(free_seats), 0) FROM (
                    SELECT free_seats FROM annotation_passage
                    WHERE campaign_id = %s AND free_seats > 0 ORDER BY position LIMIT %s
                ) AS free)
             + (SELECT COUNT(a.seat) FROM annotation_judge j
                JOIN annotation_assignment a ON a.judge_id = j.id AND a.finished_at IS NULL
                WHERE j.campaign_id = %s)
        """,
        caller.campaign_id,
        enough * judges,
        caller.campaign_id,
    )
    return math.ceil(int(seats_left) / int(judges))


def _wanted_by_others(work: HeldWork, passage_ids: list[int]) -> list[int]:
    """Find the passages fetched ahead that an idle judge could take, if nothing else is free."""
    found = sql.rows(
        f"""
        SELECT a.passage_id FROM annotation_assignment a
        WHERE a.judge_id = %s AND a.is_reserve AND a.passage_id IN ({sql.marks(passage_ids)})
          AND NOT EXISTS (SELECT 1 FROM annotation_passage
                          WHERE campaign_id = %s AND free_seats > 0)
          AND EXISTS (
            SELECT 1 FROM annotation_judge j
            WHERE j.campaign_id = %s AND j.token IS NOT NULL AND NOT j.is_excluded
              AND NOT EXISTS (SELECT 1 FROM annotation_assignment
                              WHERE judge_id = j.id AND finished_at IS NULL AND seat IS NOT NULL)
              AND (SELECT seat FROM annotation_assignment
                   WHERE passage_id = a.passage_id AND judge_id = j.id) IS NULL
          )
        ORDER BY a.id
        """,
        work.caller.judge_id,
        *passage_ids,
        *[work.caller.campaign_id] * 2,
    )
    return [passage_id for (passage_id,) in found]


def _take_free_seats(work: HeldWork, limit: int) -> bool:
    if not work.caller.overlap or work.caller.judges_per_item > 1:
        return _take_in_order(work, limit)
    shared, is_due = next_in_overlap(work.caller)

    def take_shared() -> bool:
        # It is out of order, so waiting for its lock could make two claims wait for each other.
        return bool(shared and _take(work, "p.id = %s", shared, 1, skip_locked=True))

    return (
        (is_due and take_shared())
        or _take_in_order(work, 1, "AND p.least_seats = 1")
        or take_shared()
    )


def _take_in_order(work: HeldWork, limit: int, only: str = "") -> bool:
    # Rows are locked in order of position, so two claims cannot wait for each other.
    reached = _take(work, f"p.position > %s {only}", work.claimed_up_to, limit)
    work.claimed_up_to = reached or work.claimed_up_to
    return bool(reached)


def _take(work: HeldWork, where: str, value: int, limit: int, *, skip_locked: bool = False) -> int:
    """Take free seats on the passages that match, and give the last one's position, or 0."""
    judge_id = work.caller.judge_id
    found = sql.rows(
        f"""
        SELECT p.id, p.position, {_UNANSWERED.format(passage="p.id")}
        FROM annotation_passage p
        WHERE p.campaign_id = %s AND p.free_seats > 0 AND {where}
          AND COALESCE(p.author_id, 0) <> %s AND {_NOT_SEATED.format(passage="p.id")}
          AND {work.quota.seat_condition("p.id")}
        ORDER BY p.position LIMIT %s {sql.locking("p", skip_locked=skip_locked)}
        """,
        judge_id,
        work.caller.campaign_id,
        value,
        *[judge_id] * 2,
        limit,
    )
    found = found[: work.quota.fitting([size for _, _, size in found], work.size)]
    if not found:
        return 0
    ids = [passage_id for passage_id, _, _ in found]
    if work.quota.was_overtaken(ids):
        return _take(work, where, value, limit, skip_locked=skip_locked)
    places = sql.marks(ids)
    sql.execute(
        f"UPDATE annotation_passage SET free_seats = free_seats - 1 WHERE id IN ({places})", *ids
    )
    taken = set(
        sql.rows(
            f"SELECT passage_id, seat FROM annotation_assignment WHERE passage_id IN ({places})",
            *ids,
        )
    )
    seats = [
        _Seat(passage_id, next(n for n in count(1) if (passage_id, n) not in taken), unanswered)
        for passage_id, _, unanswered in found
    ]
    _sit(work, seats, may_be_returning=any(seat is None for _, seat in taken))
    return int(found[-1][1])


def _take_over_a_seat(work: HeldWork) -> bool:
    """Take the seat that its holder would reach last, among those whose lease has run out.

    After the number of judges was lowered, a passage can have more such seats than it needs.
    """
    caller = work.caller
    # A holder whose row is locked is saving work at this moment, and is left alone.
    found = sql.rows(
        f"""
        SELECT a.id, a.judge_id, a.passage_id, a.seat, {_UNANSWERED.format(passage="a.passage_id")}
        FROM annotation_judge holder
        JOIN annotation_assignment a ON a.judge_id = holder.id AND a.finished_at IS NULL
        WHERE holder.campaign_id = %s AND a.seat IS NOT NULL AND a.lease_until < %s
          AND (SELECT COUNT(seat) FROM annotation_assignment WHERE passage_id = a.passage_id
               AND (finished_at IS NOT NULL OR lease_until >= %s))
              < (SELECT CASE WHEN least_seats > %s THEN least_seats ELSE %s END
                 FROM annotation_passage WHERE id = a.passage_id AND COALESCE(author_id, 0) <> %s)
          AND {_NOT_SEATED.format(passage="a.passage_id")}
          AND {work.quota.seat_condition("a.passage_id", "a.judge_id")}
        ORDER BY a.id DESC LIMIT 1 {sql.locking("holder, a", skip_locked=True)}
        """,
        caller.judge_id,
        caller.campaign_id,
        *[sql.moment(work.now)] * 2,
        *[caller.judges_per_item] * 2,
        *[caller.judge_id] * 2,
    )
    if not work.quota.fitting([size for *_, size in found], work.size):
        return False
    [(assignment_id, holder_id, passage_id, seat, unanswered)] = found
    Assignment.objects.filter(pk=assignment_id).update(seat=None)
    mark_extra(holder_id, [passage_id], is_extra=True)
    _sit(work, [_Seat(passage_id, seat, unanswered)], may_be_returning=True)
    return True


def _stand_in(work: HeldWork, want: int) -> bool:
    """Take screens that others skipped, from passages on which nobody else is standing in."""
    caller = work.caller
    offered = _skipped_by_others(work)
    if not offered:
        return False
    standing_in = Assignment.objects.filter(
        judge__campaign=caller.campaign_id,
        finished_at=None,
        is_stand_in=True,
        lease_until__gte=work.now,
    )
    taken = set(standing_in.values_list("passage", flat=True))
    free = (passage_id for passage_id in offered if passage_id not in taken)
    hold = {"is_stand_in": True, "is_reserve": False, "finished_at": None}
    chosen = list(islice(free, min(want, MOST_PASSAGES_STOOD_IN_ON)))
    for passage_id in chosen[: work.quota.fitting([len(offered[p]) for p in chosen], work.size)]:
        Assignment.objects.update_or_create(
            hold | {"lease_until": work.now + _lease(caller)},
            passage_id=passage_id,
            judge_id=caller.judge_id,
        )
        work.skipped_by_others[passage_id] = offered[passage_id]
        work.unanswered[passage_id] = len(offered[passage_id])
    return bool(work.unanswered)


def _skipped_by_others(work: HeldWork, passage_ids: list[int] | None = None) -> dict[int, set[int]]:
    caller = work.caller
    return screens_to_offer(
        caller.campaign_id,
        caller.judges_per_item,
        to_judge=caller.judge_id,
        passage_ids=passage_ids,
        may_join=work.quota.may_join,
    )


def _sit(work: HeldWork, seats: list[_Seat], *, may_be_returning: bool) -> None:
    judge_id = work.caller.judge_id
    if may_be_returning:
        ids = [seat.passage_id for seat in seats]
        lost = Assignment.objects.filter(judge=judge_id, passage__in=ids)
        mark_extra(judge_id, list(lost.values_list("passage", flat=True)), is_extra=False)
        lost.delete()
    rows = []
    for seat in seats:
        is_reserve = bool(work.unanswered) and not work.for_offline
        rows.append(
            {
                "passage_id": seat.passage_id,
                "judge_id": judge_id,
                "seat": seat.number,
                "is_reserve": is_reserve,
                "lease_until": work.now + _lease(work.caller, is_reserve=is_reserve),
                "finished_at": None if seat.unanswered else work.now,
            }
        )
        work.skipped_by_others.pop(seat.passage_id, None)
        if seat.unanswered:
            work.unanswered[seat.passage_id] = seat.unanswered
    insert_records(Assignment, rows)


def _set_time(
    assignment_ids: list[int], column: str, value: datetime, *, is_reserve: bool = False
) -> None:
    if assignment_ids:
        sql.execute(
            f"""
            UPDATE annotation_assignment SET is_reserve = %s, {column} = %s
            WHERE id IN ({sql.marks(assignment_ids)})
            """,
            is_reserve,
            sql.moment(value),
            *assignment_ids,
        )
