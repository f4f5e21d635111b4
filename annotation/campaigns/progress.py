"""How much of a campaign's work is done, counted by passage so that it is quick at any size."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count, Exists, F, OuterRef, Q, Subquery, Sum

from annotation.models import Assignment, Campaign, Candidate, Item, Judgement
from annotation.seats import LEASE, seats_wanted
from annotation.skips import screens_to_offer
from ground.derived.store import Derived


@dataclass(frozen=True)
class Progress:
    wanted: int
    """Each screen counts once for each judge whom it needs. Practice does not count."""
    answered: int
    in_hand: int
    """Judges hold these screens, and have not answered them yet."""
    skipped: int
    awaiting_another: int
    """These screens were skipped, and are on offer to another judge."""
    extra: int
    """These answers are from judges who no longer hold the passage. They count in scores."""
    answered_by: dict[int, int]
    in_hand_by: dict[int, int]

    @property
    def percent(self) -> int:
        return 100 * self.answered // self.wanted if self.wanted else 0


@dataclass(frozen=True)
class Contents:
    segments: int
    items: int
    """This counts the regular screens that judges are shown."""
    controls: int
    repeats: int
    unanimous: int
    """These rankings are not shown, because every system gave the same text."""
    segments_by_system: dict[int, int]
    prefilled: int = 0
    """These screens open with a program's errors marked, if it found any."""

    @property
    def translations(self) -> int:
        return sum(self.segments_by_system.values())


def progress_of(campaign: Campaign) -> Progress:
    seated = Assignment.objects.filter(judge__campaign=campaign, seat__isnull=False)
    finished = seated.filter(finished_at__isnull=False).values_list("judge")
    answered = Counter(dict(finished.annotate(Sum("passage__size"))))
    in_hand: Counter[int] = Counter()
    current = Judgement.objects.filter(is_current=True)
    answer = current.filter(item=OuterRef("pk"), judge=OuterRef(OuterRef("judge")))
    begun = (
        Item.objects.filter(passage=OuterRef("passage"))
        .values("passage")
        .annotate(n=Count(Subquery(answer.values("pk"))))
    )
    unfinished = seated.filter(finished_at=None).annotate(begun=Subquery(begun.values("n")))
    begun_by_passage = defaultdict(list)
    for judge_id, passage_id, size, done in unfinished.values_list(
        "judge", "passage", "passage__size", "begun"
    ):
        answered[judge_id] += done or 0
        in_hand[judge_id] += size - (done or 0)
        begun_by_passage[passage_id].append(done or 0)
    surplus_answered, surplus_in_hand = _surplus(campaign, begun_by_passage)
    stand_ins = Assignment.objects.filter(judge__campaign=campaign, is_stand_in=True)
    stood_in = stand_ins.annotate(done=Subquery(begun.values("n"))).values_list("judge", "done")
    answered_by = answered.copy()
    for judge_id, done in stood_in:
        answered_by[judge_id] += done or 0
    offered = screens_to_offer(campaign.id, campaign.judges_per_item)
    unusual = current.filter(judge__campaign=campaign, item__passage__isnull=False)
    answers = Sum(F("size") * seats_wanted(campaign.judges_per_item))
    wanted = campaign.passages.aggregate(n=answers)["n"] or 0
    return Progress(
        wanted=wanted,
        answered=answered.total() - surplus_answered,
        in_hand=in_hand.total() - surplus_in_hand,
        awaiting_another=sum(map(len, offered.values())),
        answered_by=dict(answered_by),
        in_hand_by=dict(in_hand),
        **unusual.filter(Q(skip_reason__gt="") | Q(is_extra=True)).aggregate(
            skipped=Count("pk", filter=Q(skip_reason__gt="")),
            extra=Count("pk", filter=Q(is_extra=True)),
        ),
    )


def awaited_judges(campaign: Campaign) -> list[str]:
    """The judges for whom work is kept: added screens, returned drafts, or work for weeks."""
    # Only such a lease ends later than the judge's own last visit would have set it.
    kept = Assignment.objects.filter(
        judge=OuterRef("pk"),
        finished_at=None,
        seat__isnull=False,
        lease_until__gt=F("judge__last_seen_at") + LEASE,
    )
    judges = campaign.judges.filter(Exists(kept)).order_by("id")
    return list(judges.values_list("pseudonym", flat=True))


def _surplus(campaign: Campaign, begun: dict[int, list[int]]) -> tuple[int, int]:
    """The screens answered and in hand beyond those wanted, after judges per item was lowered.

    `begun` gives, by passage, how many screens each judge who is still at work has answered.
    """
    seats = seats_wanted(campaign.judges_per_item, "passage__")
    seated = Assignment.objects.filter(judge__campaign=campaign, seat__isnull=False)
    if not seated.filter(seat__gt=seats).exists():
        return 0, 0
    passages = seated.values_list("passage", "passage__size", seats).annotate(judges=Count("*"))
    answered = in_hand = 0
    for passage_id, size, wanted, judges in passages.filter(judges__gt=seats):
        partly = begun.get(passage_id, [])
        furthest_first = sorted(partly + [size] * (judges - len(partly)), reverse=True)
        answered += sum(furthest_first[wanted:])
        in_hand += sum(size - done for done in furthest_first[wanted:])
    return answered, in_hand


def _count_contents(campaign: Campaign) -> Contents:
    kinds = dict(campaign.items.values_list("kind").annotate(n=Count("*")))
    regular = campaign.items.filter(kind=Item.Kind.REGULAR)
    counts = regular.aggregate(
        segments=Count("segment", distinct=True),
        shown=Count("passage"),
        segments_shown=Count("segment", distinct=True, filter=Q(passage__isnull=False)),
    )
    is_imported = bool(campaign.is_only_imported)
    # Only screens of several translations can show one system twice for a segment.
    may_recur = campaign.systems_per_screen > 1
    segments = Count("item__segment", distinct=True) if may_recur else Count("*")
    candidates = Candidate.objects.filter(item__campaign=campaign)
    return Contents(
        segments=counts["segments"],
        items=kinds.get(Item.Kind.REGULAR, 0) if is_imported else counts["shown"],
        controls=kinds.get(Item.Kind.CONTROL, 0),
        repeats=kinds.get(Item.Kind.REPEAT, 0),
        unanimous=0 if is_imported else counts["segments"] - counts["segments_shown"],
        segments_by_system=dict(candidates.values_list("system").annotate(n=segments)),
        prefilled=regular.filter(layout__has_key="prefilled").count() if campaign.prefills else 0,
    )


CONTENTS = Derived(
    "contents",
    _count_contents,
    seconds=lambda campaign: campaign.items.count() / 200_000,
    title="Counting the items",
)
