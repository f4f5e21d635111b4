"""Work out again who holds each passage, after any change other than a judge's own work."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from itertools import count

from django.db import transaction
from django.db.models import Count, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from annotation.models import Assignment, Campaign, Item, Judge, Judgement, Passage
from ground.batching import batched

LEASE = timedelta(hours=48)
# A judge who had finished does not know that there is more, so the researcher needs time to ask.
RETURN_LEASE = timedelta(days=14)


def seats_wanted(judges_per_item: int, path: str = "") -> Greatest:
    """How many judges a passage needs, in a query that reaches the passage by `path`."""
    return Greatest(f"{path}least_seats", judges_per_item, output_field=IntegerField())


def lock_work(campaign: Campaign) -> None:
    """Hold back every judge's sync until the caller's transaction ends. Call it first."""
    judges = Judge.objects.filter(campaign=campaign).order_by("pk")
    list(judges.select_for_update(no_key=True).values_list("pk"))


@transaction.atomic
def recount_seats(campaign: Campaign, passage_ids: Collection[int] | None = None) -> None:
    """Bring some passages, or all, into line with their items, judgements and judges.

    - A judge who had finished a passage gets any new items in it.
    - A judge who is revoked, excluded or has their completion code loses every unfinished passage.
    - Where fewer judges are now wanted, those who have not begun give way.
    - A free seat goes first to a judge who has already answered the whole passage.
    """
    lock_work(campaign)
    per_item = Campaign.objects.values_list("judges_per_item", flat=True).get(pk=campaign.pk)
    seats = seats_wanted(per_item)
    if passage_ids is None:
        passage_ids = list(campaign.passages.values_list("id", flat=True))
    for batch in batched(passage_ids, 500):
        count_items(batch)
        wanted = dict(Passage.objects.filter(id__in=batch).values_list("id", seats))
        complete = _judges_with_nothing_left(batch)
        _reopen_and_finish(batch, complete)
        gone = Q(judge__token=None) | Q(judge__is_excluded=True) | ~Q(judge__completed_at=None)
        _unseat(Assignment.objects.filter(gone, passage__in=batch, finished_at=None))
        _unseat_surplus_reserves(batch, wanted)
        _seat_those_with_nothing_left(batch, complete, wanted)
        taken = _counted(Assignment.objects.all(), "seat")
        Passage.objects.filter(id__in=batch).update(free_seats=Greatest(seats - taken, 0))
        # Its segments were all set aside or deleted.
        Passage.objects.filter(id__in=batch, size=0).update(free_seats=0)
    # Seats may now be free behind the place that each judge had reached.
    campaign.judges.update(claimed_up_to=0)


def count_items(passage_ids: Collection[int]) -> None:
    Passage.objects.filter(id__in=passage_ids).update(size=_counted(Item.objects.all(), "id"))


def release_seats(judge: Judge, *, finished_too: bool = False) -> int:
    """Offer the judge's unfinished passages to others, and return how many there were."""
    held = judge.assignments.all()
    return _release(judge, held if finished_too else held.filter(finished_at=None))


def release_passages(judge_id: int, passage_ids: Collection[int]) -> None:
    judge = Judge.objects.get(pk=judge_id)
    _release(judge, judge.assignments.filter(passage__in=passage_ids, finished_at=None))


def release_reserves(judge: Judge, passage_ids: Collection[int] | None = None) -> None:
    """Offer to others what the judge has fetched ahead and not begun: all of it, or some."""
    held = judge.assignments.filter(finished_at=None, is_reserve=True)
    _release(judge, held if passage_ids is None else held.filter(passage__in=passage_ids))


def mark_extra(judge_id: int, passage_ids: Collection[int], *, is_extra: bool) -> None:
    judgements = Judgement.objects.filter(judge=judge_id, item__passage__in=passage_ids)
    judgements.update(is_extra=is_extra)


@transaction.atomic
def _release(judge: Judge, assignments: QuerySet[Assignment]) -> int:
    lock_work(judge.campaign)
    passage_ids = _unseat(assignments)
    recount_seats(judge.campaign, passage_ids)
    return len(passage_ids)


def _unseat(assignments: QuerySet[Assignment]) -> list[int]:
    """End these holds, and return their passages."""
    standing_in = assignments.filter(is_stand_in=True, finished_at=None)
    ended = list(standing_in.values_list("passage", flat=True))
    standing_in.update(is_stand_in=False)
    seated = assignments.filter(seat__isnull=False)
    freed = list(seated.values_list("judge", "passage"))
    for judge_id in {judge_id for judge_id, _ in freed}:
        for batch in batched(passage for judge, passage in freed if judge == judge_id):
            mark_extra(judge_id, batch, is_extra=True)
    seated.update(seat=None)
    return ended + [passage_id for _, passage_id in freed]


def _counted(rows: QuerySet[Item] | QuerySet[Assignment], column: str) -> Coalesce:
    counts = rows.filter(passage=OuterRef("pk")).values("passage").annotate(n=Count(column))
    return Coalesce(Subquery(counts.values("n")), 0)


def _judges_with_nothing_left(passage_ids: Sequence[int]) -> dict[tuple[int, int], bool]:
    """Find who has answered every item of each passage, and whether they are excluded."""
    answers = Judgement.objects.filter(item__passage__in=passage_ids, is_current=True)
    rows = answers.values_list(
        "item__passage", "judge", "judge__is_excluded", "item__passage__size"
    ).annotate(answered=Count("*"))
    return {
        (passage_id, judge_id): is_excluded
        for passage_id, judge_id, is_excluded, size, answered in rows
        if answered == size
    }


def _reopen_and_finish(passage_ids: Sequence[int], complete: Collection[tuple[int, int]]) -> None:
    seats = Assignment.objects.filter(passage__in=passage_ids, seat__isnull=False)
    reopened: list[int] = []
    finished: list[int] = []
    for pk, passage_id, judge_id, size, finished_at in seats.values_list(
        "id", "passage", "judge", "passage__size", "finished_at"
    ):
        is_done = not size or (passage_id, judge_id) in complete
        if is_done != bool(finished_at):
            (finished if is_done else reopened).append(pk)
    now = timezone.now()
    seats.filter(id__in=reopened).update(finished_at=None, lease_until=now + RETURN_LEASE)
    seats.filter(id__in=finished).update(finished_at=now, is_reserve=False)


def _unseat_surplus_reserves(passage_ids: Sequence[int], wanted: Mapping[int, int]) -> None:
    seats = Assignment.objects.filter(passage__in=passage_ids, seat__isnull=False)
    seated = Counter(seats.values_list("passage", flat=True))
    surplus = []
    reserves = seats.filter(finished_at=None, is_reserve=True).order_by("-pk")
    for pk, passage_id in reserves.values_list("pk", "passage"):
        if seated[passage_id] > wanted[passage_id]:
            seated[passage_id] -= 1
            surplus.append(pk)
    _unseat(seats.filter(id__in=surplus))


def _seat_those_with_nothing_left(
    passage_ids: Sequence[int], complete: dict[tuple[int, int], bool], wanted: Mapping[int, int]
) -> None:
    seats: dict[int, dict[int, int | None]] = defaultdict(dict)
    held = Assignment.objects.filter(passage__in=passage_ids, seat__isnull=False)
    for passage_id, judge_id, seat in held.values_list("passage", "judge", "seat"):
        seats[passage_id][judge_id] = seat
    now, new, returned = timezone.now(), [], defaultdict(list)
    for (passage_id, judge_id), is_excluded in sorted(complete.items()):
        taken = seats[passage_id]
        if not is_excluded and judge_id not in taken and len(taken) < wanted[passage_id]:
            seat = taken[judge_id] = next(n for n in count(1) if n not in taken.values())
            new.append(
                Assignment(passage_id=passage_id, judge_id=judge_id, seat=seat, finished_at=now)
            )
            returned[judge_id].append(passage_id)
    for judge_id, ids in returned.items():
        Assignment.objects.filter(judge=judge_id, passage__in=ids).delete()
        mark_extra(judge_id, ids, is_extra=False)
    Assignment.objects.bulk_create(new)
