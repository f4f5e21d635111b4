"""Correct a dataset, and let its campaigns follow in the same transaction."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from django.db import transaction

from annotation.building.budgeting import trim_to_budget
from annotation.building.builder import Builder
from annotation.changes import campaign_changed
from annotation.corrections import items
from annotation.corrections.items import Screen, Values
from annotation.drafts import follow_drafts
from annotation.models import Campaign, Item, Passage
from annotation.round_ends import reconsider
from annotation.seats import lock_work, recount_seats
from corpora.changes import dataset_changed
from corpora.corrections import (
    About,
    Change,
    check_change,
    last_correction,
    real_changes,
    store_changes,
    stored_values,
)
from corpora.findings.checking import lock_dataset
from corpora.models import Dataset
from ground.batching import batched_by
from ground.errors import Conflict, InputError
from ground.phrases import counted

CHANGES_PER_BATCH = 100
SHOWN_TO_JUDGES = (About.SOURCE, About.TRANSLATION, About.SET_ASIDE)


class Unconfirmed(Conflict):
    """The change would affect more ratings than the researcher has been told of."""

    def __init__(self, ratings: int, fate: str = "stop counting") -> None:
        advice = "To confirm, give that number as “ratings”."
        super().__init__(f"{counted(ratings, 'rating')} would {fate}. {advice}", ratings=ratings)


def ratings_affected(dataset: Dataset, changes: Sequence[Change]) -> int:
    """How many ratings would stop counting."""
    total = 0
    for batch in _in_batches([change for change in changes if change.about in SHOWN_TO_JUDGES]):
        by_campaign, _ = _screens_touched(dataset, real_changes(dataset, batch))
        total += sum(items.ratings_lost(*each) for each in by_campaign.items())
    return total


def correct(
    dataset: Dataset,
    changes: Sequence[Change],
    *,
    by: str,
    confirmed: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> int:
    """Make the changes in short batches, and return how many ratings stopped counting.

    With `confirmed`, it raises `Unconfirmed` if more ratings than that would stop. `progress` is
    told the changes done and their total. Running it again finishes an interrupted run.
    """
    for change in changes:
        check_change(change)
    batches = list(_in_batches(changes))
    if confirmed is not None and len(batches) > 1:
        require_confirmation(ratings_affected(dataset, changes), confirmed)
        confirmed = None
    lost = done = 0
    try:
        for batch in batches:
            progress(done, len(changes))
            lost += _correct_batch(dataset, batch, by, confirmed)
            done += len(batch)
    finally:
        if done or not changes:  # With none left, an earlier run may have died before this.
            dataset_changed(dataset)
    return lost


def lock_campaigns(dataset: Dataset) -> None:
    """Judges are locked first, then campaigns, then the dataset, as everywhere else."""
    for campaign in dataset.campaigns.order_by("pk"):
        lock_work(campaign)
    list(dataset.campaigns.order_by("pk").select_for_update(no_key=True).values_list("pk"))
    lock_dataset(dataset)


def announce(campaign: Campaign, passage_ids: Sequence[int]) -> None:
    """Tell seats, results and judges' phones that these passages' screens have changed."""
    recount_seats(campaign, passage_ids)
    latest = last_correction(campaign.dataset_id)
    Passage.objects.filter(id__in=passage_ids).update(last_correction=latest)
    Campaign.objects.filter(id=campaign.id).update(last_correction=latest)
    campaign_changed(campaign)
    reconsider(campaign)


def require_confirmation(ratings: int, confirmed: int) -> None:
    if ratings > confirmed:
        raise Unconfirmed(ratings)


def _in_batches(changes: Sequence[Change]) -> Iterator[list[Change]]:
    """A segment's changes stay together, so that no screen is built for a half-corrected one."""
    return batched_by(changes, lambda change: change.segment, CHANGES_PER_BATCH)


def _screens_touched(
    dataset: Dataset, changes: Sequence[Change]
) -> tuple[dict[Campaign, list[Screen]], Values]:
    segment_ids = {change.segment for change in changes if change.about in SHOWN_TO_JUDGES}
    before = stored_values(dataset, segment_ids)
    after = before | {change.place: change.value for change in changes}
    campaigns = dataset.campaigns.exclude(state=Campaign.State.DELETING).in_bulk()
    by_campaign = defaultdict(list)
    for screen in items.screens_on(segment_ids, before, after):
        if campaign := campaigns.get(screen.item.campaign_id):
            by_campaign[campaign].append(screen)
    return by_campaign, after


@transaction.atomic
def _correct_batch(dataset: Dataset, batch: list[Change], by: str, confirmed: int | None) -> int:
    lock_campaigns(dataset)
    if opening := dataset.campaigns.filter(is_carried_on=True, state="preparing").first():
        raise InputError(f"“{opening}” is being opened to judges. Try again when it is open.")
    changes = real_changes(dataset, batch)
    by_campaign, after = _screens_touched(dataset, changes)
    lost = sum(items.ratings_lost(*each) for each in by_campaign.items())
    require_confirmation(lost, lost if confirmed is None else confirmed)
    if changes:
        store_changes(dataset, changes, by)
    for campaign, screens in by_campaign.items():
        items.settle(campaign, screens)
        items.renew_practice(campaign, screens, after)
        passages = _passages_of(screens)
        if passages and not campaign.is_only_imported:
            Builder(campaign, near=passages).offer_again(passages)
        follow_drafts(campaign, passages)
        announce(campaign, [*filter(None, passages.values())])
        trim_to_budget(campaign)
    return lost


def _passages_of(screens: Sequence[Screen]) -> dict[int, int | None]:
    """Map each segment to its passage. A ranking in which every system agrees has none."""
    passages: dict[int, int | None] = {}
    for item in (screen.item for screen in screens):
        if Item.Kind.REGULAR in (item.kind, item.former_kind):
            own = item.passage_id or item.former_passage_id
            passages[item.segment_id] = own or passages.get(item.segment_id)
    return passages
