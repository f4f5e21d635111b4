"""What follows from a skipped screen: another judge is asked, and its segment waits."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable

from django.db.models import Exists, F, OuterRef, QuerySet

from annotation.models import Assignment, Campaign, Item, Judgement
from annotation.seats import seats_wanted
from ground.phrases import counted

# A screen that this many judges could not rate, or found distressing, is spared the rest.
MOST_SKIPS = 3


def screens_to_offer(
    campaign_id: int,
    judges_per_item: int,
    *,
    to_judge: int | None = None,
    passage_ids: Iterable[int] | None = None,
    may_join: Callable[[set[int]], bool] = lambda judge_ids: True,
) -> dict[int, set[int]]:
    """The ids of the items that a skip has left short of a rating, by passage.

    Nothing is stored, so a change of mind, an exclusion or an erasure takes effect at once.
    `to_judge` leaves out the items that this judge has answered, and `may_join` those whose other
    judges leave no room for them.
    """
    skips = _skips(campaign_id).filter(item__passage__isnull=False)
    if to_judge:
        skips = skips.exclude(item__passage__author=to_judge)
    if passage_ids is not None:
        skips = skips.filter(item__passage__in=passage_ids)
    wanted = seats_wanted(judges_per_item, "item__passage__")
    places = set(skips.values_list("item", "item__passage", "item__passage__free_seats", wanted))
    if not places:
        return {}
    seated = defaultdict(set)
    seats = Assignment.objects.filter(passage__in=skips.values("item__passage"), seat__isnull=False)
    for passage_id, judge_id in seats.values_list("passage", "judge"):
        seated[passage_id].add(judge_id)
    rated: dict[int, set[int]] = defaultdict(set)
    skipped: dict[int, set[int]] = defaultdict(set)
    answers = _current().filter(item__in=skips.values("item"))
    for item_id, judge_id, reason in answers.values_list("item", "judge", "skip_reason"):
        (skipped if reason else rated)[item_id].add(judge_id)
    offered = defaultdict(set)
    for item_id, passage_id, free_seats, needed in sorted(places):
        raters = (seated[passage_id] - skipped[item_id]) | rated[item_id]
        is_short = free_seats + len(raters) < needed and len(skipped[item_id]) < MOST_SKIPS
        if is_short and to_judge not in rated[item_id] | skipped[item_id] and may_join(raters):
            offered[passage_id].add(item_id)
    return dict(offered)


def extend_distressing_skips(campaign: Campaign, segment_ids: Collection[int]) -> None:
    """Skip these segments' unanswered screens for each judge who found the segment distressing.

    Call it under `lock_work` when segments gain screens, and then recount the seats.
    """
    skips = Judgement.objects.filter(
        judge__campaign=campaign,
        item__segment__in=segment_ids,
        is_current=True,
        skip_reason=Judgement.SkipReason.DISTRESSING,
        # A new skip would show a later link what the sealed one holds.
        id__gt=F("judge__sealed_up_to"),
    )
    for skip in skips.select_related("item").order_by("id"):
        answer = Judgement.objects.filter(item=OuterRef("pk"), judge=skip.judge_id)
        screens = campaign.items.filter(segment=skip.item.segment_id, passage__isnull=False)
        Judgement.objects.bulk_create(
            Judgement(
                item=item,
                judge_id=skip.judge_id,
                skip_reason=skip.skip_reason,
                is_extra=skip.is_extra,
                received_at=skip.received_at,
                # It is older than any answer that may be waiting on their phone, so that one wins.
                made_at=min(skip.made_at, 1),
            )
            for item in screens.filter(~Exists(answer))
        )


def uneven_segments(campaign: Campaign) -> set[int]:
    """The segments that scores leave out, because a skip left some system unrated on them.

    Ranks are relative to their own screen, so a ranking leaves none out.
    """
    if campaign.is_ranking:
        return set()
    ratings = _current().filter(item=OuterRef("item"), skip_reason="")
    unrated = _skips(campaign.id).filter(~Exists(ratings))
    return set(unrated.values_list("item__segment", flat=True))


def skips_note(count: int) -> str:
    if not count:
        return ""
    return (
        f"{counted(count, 'segment')} {'is' if count == 1 else 'are'} left out of every system's "
        "score, because a skip left some system unrated there."
    )


def _current() -> QuerySet[Judgement]:
    return Judgement.objects.filter(is_current=True, judge__is_excluded=False)


def _skips(campaign_id: int) -> QuerySet[Judgement]:
    return _current().filter(
        judge__campaign=campaign_id, skip_reason__gt="", item__kind=Item.Kind.REGULAR
    )
