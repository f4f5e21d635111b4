"""Count what a campaign's work costs, and keep it within the budget.

The cost is in translations that judges rate. Controls, repeats and practice are not counted.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from django.db.models import Count, Exists, OuterRef, Q

from annotation.building import sampling
from annotation.building.planning import cost_of
from annotation.building.sampling import Pick
from annotation.building.spreading import spread_order, within_budget
from annotation.changes import campaign_changed
from annotation.models import Assignment, Campaign, Item, Judgement, made_as, translations_on
from annotation.seats import recount_seats, seats_wanted
from corpora.models import Segment
from ground.batching import batched
from ground.errors import InputError

DEFAULT_OVERLAP = 0.2
# A tag with more values, such as a date or an address, would only undo the spread over documents.
MOST_VALUES_OF_A_TAG = 30

NewPassage = tuple[list[int], bool]
"""Its segments, and whether a second judge also rates them."""


def spent(campaign: Campaign, in_round: int | None = None) -> int:
    """What the campaign's work will have cost once it is all rated."""
    items = campaign.items.all() if in_round is None else campaign.items.filter(round=in_round)
    items = items.filter(made_as(Item.Kind.REGULAR))
    # A rating that is no longer wanted, as of a text that was corrected, still took a judge's time.
    ratings = Judgement.objects.filter(item__in=items, is_current=True, skip_reason="")
    given = dict(ratings.values_list("item").annotate(Count("id")))
    seats = dict(campaign.passages.values_list("id", seats_wanted(campaign.judges_per_item)))
    return sum(
        translations_on(layout) * max(seats.get(passage_id, 0), given.get(item_id, 0))
        for item_id, passage_id, layout in items.values_list("id", "passage", "layout").iterator()
    )


def left_to_spend(campaign: Campaign, systems: int) -> int:
    """What is left of the budget, up to the most that the remaining segments could cost."""
    segments = len(sampling.available_picks(campaign))
    if campaign.sample_size is not None:
        segments = min(segments, campaign.sample_size - sampling.segments_in(campaign).count())
    judges = max(campaign.judges_per_item, 1 + campaign.overlap)
    most = math.ceil(segments * cost_of(campaign, systems) * judges)
    return max(min((campaign.budget or 0) - spent(campaign), most), 0)


def share_of(sizes: Sequence[int], share: float) -> Iterator[int]:
    """Choose indexes at even steps, so that their sizes make up the share of every beginning."""
    owed = 0.0
    for index, size in enumerate(sizes):
        owed += size * share
        if share and (owed >= size / 2 or not index):
            owed -= size
            yield index


def choose_overlap(campaign: Campaign) -> None:
    """Give the campaign its share of passages with two judges, keeping those that have them.

    Call it under `lock_work`, and then recount the seats.
    """
    items = campaign.items.filter(passage__isnull=False)
    sizes = dict(items.values_list("passage").annotate(Count("segment", distinct=True)))
    seated = campaign.passages.annotate(judges=Count("assignments__seat")).order_by("position")
    judges = dict(seated.values_list("id", "judges"))
    kept = [passage_id for passage_id, count in judges.items() if count > 1]
    others = [passage_id for passage_id in judges if judges[passage_id] < 2 and passage_id in sizes]
    lacking = campaign.overlap * sum(sizes.values()) - sum(sizes.get(each, 0) for each in kept)
    share = max(lacking, 0) / (sum(sizes[each] for each in others) or 1)
    chosen = [others[index] for index in share_of([sizes[each] for each in others], share)]
    campaign.passages.update(least_seats=1)
    for batch in batched(kept + chosen):
        campaign.passages.filter(id__in=batch).update(least_seats=2)


def runs_to_come(campaign: Campaign, like: Campaign | None) -> list[list[Pick]]:
    """Order the segments that the campaign lacks: singly, or in runs of whole documents."""
    picks = sorted(sampling.eligible_picks(campaign, like))
    if campaign.samples_documents:
        picks = sampling.draw(picks, len(picks), campaign.seed, by_document=True)
    else:
        strata = _strata(campaign, picks)
        order = spread_order([pick.document for pick in picks], strata, campaign.seed)
        picks = [picks[index] for index in order]
    picks = sampling.lacking_from(campaign, picks)
    if campaign.sample_size is not None and not like:
        picks = picks[: max(campaign.sample_size - sampling.segments_in(campaign).count(), 0)]
    if not campaign.samples_documents:
        return [[pick] for pick in picks]
    documents = groupby(picks, key=lambda pick: pick.document or pick.id)
    return [run for _, own in documents for run in sampling.cut([*own], campaign.passage_length)]


def _strata(campaign: Campaign, picks: Sequence[Pick]) -> list[tuple[str, ...]]:
    segments = Segment.objects.filter(dataset_id=campaign.dataset_id)
    tags = dict(segments.values_list("id", "tags").iterator())
    values = defaultdict(set)
    for pick in picks:
        for name, value in tags[pick.id].items():
            values[name].add(str(value))
    names = [name for name in values if len(values[name]) <= MOST_VALUES_OF_A_TAG]
    return [tuple(str(tags[pick.id].get(name, "")) for name in names) for pick in picks]


def passages_within(
    campaign: Campaign, runs: Sequence[list[Pick]], costs: Sequence[int], allowance: int
) -> list[NewPassage]:
    """Group the first runs that fit into passages, and say whether a second judge rates each.

    The passages keep the order of the runs, so a campaign that stops early is still well spread.
    """
    overlap = campaign.overlap if campaign.judges_per_item == 1 else 0
    count, doubled = within_budget(costs, allowance // campaign.judges_per_item, overlap)
    if campaign.samples_documents:
        count = _without_a_cut_document(runs, count)
    passages: list[NewPassage] = []
    filling: dict[bool, list[int]] = {}
    for index, run in enumerate(runs[:count]):
        is_doubled = index in doubled
        if (
            is_doubled not in filling
            or len(filling[is_doubled]) + len(run) > campaign.passage_length
        ):
            filling[is_doubled] = []
            passages.append((filling[is_doubled], is_doubled))
        filling[is_doubled] += [pick.id for pick in run]
    return passages


def _without_a_cut_document(runs: Sequence[list[Pick]], count: int) -> int:
    """The first document alone may be cut short, where the budget is too small for all of it."""
    cut = runs[count][0].document if count < len(runs) else None
    return sum(cut is None or run[0].document != cut for run in runs[:count]) or count


def keep_within_budget(campaign: Campaign, coming: Mapping[int, int] | None = None) -> None:
    """Trim the campaign, or refuse the change that it cannot make room for."""
    if excess := trim_to_budget(campaign, coming):
        raise InputError(
            f"That needs a budget of at least {(campaign.budget or 0) + excess:,}, because the "
            "work that judges have been given cannot be taken back."
        )


def trim_to_budget(campaign: Campaign, coming: Mapping[int, int] | None = None) -> int:
    """Drop the last passages that no judge has had until the rest fit, and return the excess.

    `coming` gives the translations that are about to be added, by passage. Call it under
    `lock_work`, in a transaction.
    """
    if campaign.budget is None:
        return 0
    added = Counter(coming)
    seats = dict(campaign.passages.values_list("id", seats_wanted(campaign.judges_per_item)))
    excess = spent(campaign) + sum(seats[p] * n for p, n in added.items()) - campaign.budget
    if excess <= 0:
        return 0
    shown = campaign.items.filter(kind=Item.Kind.REGULAR, passage__isnull=False)
    for passage_id, layout in shown.values_list("passage", "layout").iterator():
        added[passage_id] += translations_on(layout)
    answers = Judgement.objects.filter(judge__campaign=campaign)
    answered = {
        now or formerly
        for now, formerly in answers.values_list("item__passage", "item__former_passage").distinct()
    }
    unheld = campaign.passages.filter(~Exists(Assignment.objects.filter(passage=OuterRef("pk"))))
    dropped = []
    for passage_id in unheld.exclude(position=1).order_by("-position").values_list("id", flat=True):
        if excess > 0 and passage_id not in answered:
            dropped.append(passage_id)
            excess -= added[passage_id] * seats[passage_id]
    for batch in batched(dropped):
        campaign.items.filter(Q(passage__in=batch) | Q(former_passage__in=batch)).delete()
        campaign.passages.filter(id__in=batch).delete()
    recount_seats(campaign, [])
    campaign_changed(campaign)
    return max(excess, 0)
