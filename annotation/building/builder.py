"""Write a campaign's passages and items, in batches short enough that judges never wait.

Each step adds only what is missing, so an interrupted build is finished by running it again.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import TypeVar

from django.db import transaction
from django.db.models import F, Max

from annotation.building import budgeting, sampling
from annotation.building.budgeting import NewPassage
from annotation.building.controls import segments_with_controls
from annotation.building.neighbours import Neighbourhood
from annotation.building.planning import PlannedScreen, Planner
from annotation.building.prefilling import Prefiller
from annotation.changes import campaign_changed
from annotation.models import Campaign, Candidate, Item, Passage, translations_on
from annotation.screens import SEGMENTS_PER_QUERY, first_screen, neighbours_in, read_texts
from annotation.seats import count_items, lock_work, recount_seats
from annotation.skips import extend_distressing_skips
from corpora.corrections import last_correction
from corpora.findings.checking import lock_dataset
from corpora.models import Segment, Translation, without_set_aside
from ground.batching import batched
from ground.errors import InputError
from ground.jobs.running import report_progress

ITEMS_PER_BATCH = 450
DONORS = 2000
RUNS_PER_COSTING = 200

StoredScreens = dict[int, list[PlannedScreen]]
Plans = dict[int | None, list[PlannedScreen]]
T = TypeVar("T")


class _TextsCorrected(Exception):
    """The dataset was corrected while a batch was being planned."""


class Builder:
    def __init__(self, campaign: Campaign, near: Collection[int] = ()) -> None:
        """A builder that is given `near` reads only the documents of those segments."""
        campaign.refresh_from_db()
        self.campaign = campaign
        self.system_ids = sorted(campaign.systems.values_list("id", flat=True))
        documents = Segment.objects.filter(id__in=near).values("document")
        where = {"document__in": documents} if near else {"dataset_id": campaign.dataset_id}
        self.neighbourhood = Neighbourhood(campaign.context_size, **where)
        self.last_correction = 0
        self.random = Random(f"{campaign.seed} {campaign.batches_built}")
        self.donors = self._donors() if campaign.control_share else []
        self.prefiller = Prefiller(campaign) if campaign.prefills else None
        per_passage = campaign.passage_length * len(self.system_ids)
        rounds = campaign.rounds.prefetch_related("systems") if campaign.budget else ()
        self.rounds = {each.number: each for each in rounds}
        self.latest_round = max(self.rounds, default=0)
        self.round_of: dict[int, int] = {}
        self.passages_per_batch = max(ITEMS_PER_BATCH // max(per_passage, 1), 1)

    def add_segments(self, like: Campaign | None = None) -> None:
        """Bring the campaign up to its sample size or budget, or to another's segments."""
        campaign = self.campaign
        if campaign.budget is not None:
            if new := self._passages_within(campaign.budget, like):
                sampling.record_pools(campaign, like)
                self._in_batches(new, self._add_passages)
            return
        picks = sampling.available_picks(campaign, like)
        if campaign.sample_size is not None and not like:
            wanted = campaign.sample_size - sampling.segments_in(campaign).count()
            picks = sampling.draw(
                picks, wanted, campaign.seed, by_document=campaign.samples_documents
            )
        passages = sampling.group_into_passages(picks, campaign.passage_length, campaign.seed)
        doubled = set(budgeting.share_of([len(ids) for ids in passages], campaign.overlap))
        self._in_batches(
            [(ids, index in doubled) for index, ids in enumerate(passages)], self._add_passages
        )

    def _passages_within(self, budget: int, like: Campaign | None) -> list[NewPassage]:
        """Take the next segments in the campaign's order, as far as the budget goes."""
        campaign = self.campaign
        runs = budgeting.runs_to_come(campaign, like)
        allowance = left = budget - budgeting.spent(campaign)
        if latest := self.rounds.get(self.latest_round):
            allowance = min(latest.allowance - budgeting.spent(campaign, latest.number), left)
        costs: list[int] = []
        for batch in batched(runs, RUNS_PER_COSTING):
            planner = self._planner([{pick.id: [] for run in batch for pick in run}])
            costs += [sum(planner.cost(pick.id) for pick in run) for run in batch]
            if sum(costs) > allowance:
                break
        if latest and not campaign.passages.filter(round=latest.number).exists():
            # A round takes at least one segment, or a small budget would never be spent.
            dearest = max(costs, default=0) * max(campaign.judges_per_item, 2)
            allowance = min(max(allowance, dearest), left)
        return budgeting.passages_within(campaign, runs, costs, max(allowance, 0))

    def translations_to_come(self) -> Counter[int]:
        """Count, by passage, the translations that `add_translations` would give judges."""
        coming: Counter[int] = Counter()
        passage_ids = self.campaign.passages.values_list("id", flat=True)
        for batch in batched(passage_ids, self.passages_per_batch):
            for passage_id, plan in self._plan_old(_stored_screens(passage__in=batch)).items():
                new = [screen.layout for screen in plan if screen.is_new_work]
                coming[passage_id or 0] = sum(map(translations_on, new))
        return coming

    def add_translations(self) -> None:
        """Give every system a place on the existing passages, wherever it has a translation."""
        campaign = self.campaign
        passage_ids = list(campaign.passages.order_by("position").values_list("id", flat=True))
        self._in_batches(passage_ids, self._fill_passages)
        if campaign.is_ranking:
            # Where all systems agreed there was nothing to rank. A new one may differ.
            shown = set(campaign.items.exclude(passage=None).values_list("segment", flat=True))
            picks = sampling.picks_of(sampling.segments_in(campaign))
            unshown = [pick for pick in picks if pick.id not in shown]
            passages = sampling.group_into_passages(unshown, campaign.passage_length, campaign.seed)
            self._in_batches([(ids, False) for ids in passages], self._add_passages)

    def offer_again(self, passage_ids: Mapping[int, int | None]) -> None:
        """Give corrected segments the screens that they lack, each in the passage that it had.

        Call it in the correction's transaction, which holds every lock.
        """
        stored = self._screens_on(passage_ids)
        old: dict[int | None, StoredScreens] = {}
        for segment_id, passage_id in passage_ids.items():
            old.setdefault(passage_id, {})[segment_id] = stored.get(segment_id, [])
        if unshown := old.pop(None, None):
            self._write_new_passages(self._plan([unshown]))
        self._store(self._plan_old(old))
        extend_distressing_skips(self.campaign, list(passage_ids))

    def _add_passages(self, passages: Sequence[NewPassage]) -> None:
        stored = self._screens_on([each for ids, _ in passages for each in ids])
        plan = self._plan_translating if self.campaign.is_translating else self._plan
        plans = plan([{each: stored.get(each, []) for each in ids} for ids, _ in passages])
        with transaction.atomic():
            self._lock_and_check_unchanged()
            self._write_new_passages(plans, {n for n, (_, twice) in enumerate(passages) if twice})

    def _fill_passages(self, passage_ids: Sequence[int]) -> None:
        plans = self._plan_old(_stored_screens(passage__in=passage_ids))
        if not any(plans.values()):
            return
        grown = [passage for passage, plan in plans.items() if passage and _has_new_work(plan)]
        segment_ids = {screen.segment_id for plan in plans.values() for screen in plan}
        with transaction.atomic():
            lock_work(self.campaign)
            self._lock_and_check_unchanged()
            self._store(plans)
            extend_distressing_skips(self.campaign, segment_ids)
            recount_seats(self.campaign, grown)

    def _screens_on(self, segment_ids: Collection[int]) -> StoredScreens:
        # The query names only the segments, so that it never scans the whole campaign.
        items = Item.objects.filter(segment__in=segment_ids).values_list("id", "campaign")
        own = [item_id for item_id, campaign_id in items if campaign_id == self.campaign.id]
        screens: StoredScreens = {}
        for passage in _stored_screens(id__in=own).values():
            for segment_id, its_screens in passage.items():
                screens.setdefault(segment_id, []).extend(its_screens)
        return screens

    def _in_batches(self, passages: Sequence[T], build: Callable[[list[T]], None]) -> None:
        done = 0
        for batch in batched(passages, self.passages_per_batch):
            while True:
                self.last_correction = last_correction(self.campaign.dataset_id)
                with suppress(_TextsCorrected):
                    build(batch)
                    break
            done += len(batch)
            report_progress(done=done, total=len(passages))

    def _donors(self) -> list[tuple[int, str]]:
        translations = Translation.objects.filter(system_id__in=self.system_ids)
        translations = without_set_aside(translations, self.campaign.dataset_id)
        return list(translations.order_by("id").values_list("segment_id", "text")[:DONORS])

    def _plan(self, passages: Sequence[StoredScreens]) -> list[list[PlannedScreen]]:
        planner = self._planner(passages)
        plans = [planner.plan(passage) for passage in passages]
        if self.prefiller:
            self.prefiller.fill([screen for plan in plans for screen in plan], planner.texts)
        return plans

    def _plan_old(self, passages: Mapping[int | None, StoredScreens]) -> Plans:
        return dict(zip(passages, self._plan(list(passages.values())), strict=True))

    def _plan_translating(self, passages: Sequence[StoredScreens]) -> list[list[PlannedScreen]]:
        """Each segment gets one empty screen, and `annotation.translating` adds the later ones."""
        planner = self._planner(passages)
        return [
            [
                PlannedScreen(each, planner.surroundings[each] | first_screen())
                for each in planner.texts.in_use(passage)
            ]
            for passage in passages
        ]

    def _planner(self, passages: Sequence[StoredScreens]) -> Planner:
        surroundings = {
            each: self.neighbourhood.around(each) for passage in passages for each in passage
        }
        layouts = [*surroundings.values()] + [
            screen.layout for passage in passages for old in passage.values() for screen in old
        ]
        shown = {*surroundings, *(each for layout in layouts for each in neighbours_in(layout))}
        texts = read_texts(shown, self.system_ids)
        controlled = segments_with_controls(self.campaign, shown)
        return Planner(
            self.campaign,
            self.system_ids,
            texts,
            surroundings,
            controlled,
            self.donors,
            self.random,
            self._dropped_from(surroundings),
        )

    def _dropped_from(self, segment_ids: Collection[int]) -> dict[int, set[int]]:
        """A segment stays in the round that it has, and a new one joins the latest."""
        self.round_of = dict.fromkeys(segment_ids, self.latest_round)
        for batch in batched(segment_ids if self.rounds else (), SEGMENTS_PER_QUERY):
            items = Item.objects.filter(segment__in=batch, round__gt=0)
            for segment_id, campaign_id, number in items.values_list(
                "segment", "campaign", "round"
            ):
                if campaign_id == self.campaign.id:
                    self.round_of[segment_id] = number
        dropped = {
            number: set(self.system_ids) - {system.id for system in each.systems.all()}
            for number, each in self.rounds.items()
        }
        return {each: dropped.get(number, set()) for each, number in self.round_of.items()}

    def _write_new_passages(
        self, plans: Sequence[list[PlannedScreen]], doubled: Collection[int] = ()
    ) -> None:
        """`doubled` holds the indexes of the plans that a second judge also rates."""
        campaign = self.campaign
        campaign.refresh_from_db(fields=["judges_per_item"])
        last = campaign.passages.aggregate(last=Max("position"))["last"] or 0
        work = [plan for plan in plans if _has_new_work(plan)]
        seats = [1 + (n in doubled) for n, plan in enumerate(plans) if _has_new_work(plan)]
        passages = Passage.objects.bulk_create(
            Passage(
                campaign=campaign,
                position=last + n,
                round=self.round_of[plan[0].segment_id],
                least_seats=least,
                free_seats=max(least, campaign.judges_per_item),
            )
            for n, (plan, least) in enumerate(zip(work, seats, strict=True), 1)
        )
        unshown = [screen for plan in plans if not _has_new_work(plan) for screen in plan]
        passage_ids = [passage.id for passage in passages]
        self._store({None: unshown, **dict(zip(passage_ids, work, strict=True))})

    def _lock_and_check_unchanged(self) -> None:
        """A batch is planned without locks, so it is stored only if its inputs still hold."""
        campaign = self.campaign
        unchanged = Campaign.objects.filter(id=campaign.id, batches_built=campaign.batches_built)
        unchanged = unchanged.exclude(state=Campaign.State.DELETING)
        if not unchanged.update(batches_built=F("batches_built") + 1):
            raise InputError("The campaign was being changed at the same time. Try again.")
        campaign_changed(campaign)
        lock_dataset(campaign.dataset)
        if last_correction(campaign.dataset_id) != self.last_correction:
            raise _TextsCorrected
        campaign.batches_built += 1

    def _store(self, plans: Plans) -> None:
        placed = [(passage, screen) for passage, screens in plans.items() for screen in screens]
        new = [(passage, screen) for passage, screen in placed if screen.item_id is None]

        def item(passage_id: int | None, screen: PlannedScreen, **fields: object) -> Item:
            return Item(
                campaign_id=self.campaign.id,
                passage_id=passage_id if screen.is_shown else None,
                segment_id=screen.segment_id,
                round=self.round_of[screen.segment_id],
                original_id=screen.item_id,
                **{"layout": screen.layout, **fields},
            )

        stored = Item.objects.bulk_create(item(*each) for each in new)
        copies = []
        for (passage_id, screen), original in zip(new, stored, strict=True):
            screen.item_id = original.id
            if screen.is_repeated:
                copies.append(item(passage_id, screen, kind=Item.Kind.REPEAT))
            if screen.control:
                layout, text = screen.control
                altered = {"layout": layout, "altered_text": text}
                copies.append(item(passage_id, screen, kind=Item.Kind.CONTROL, **altered))
        Item.objects.bulk_create(copies)
        count_items([*filter(None, plans)])
        Candidate.objects.bulk_create(
            Candidate(item_id=screen.item_id, slot=slot, system_id=system_id)
            for _, screen in placed
            for slot, system_id in screen.joining
        )


def _has_new_work(plan: Sequence[PlannedScreen]) -> bool:
    return any(screen.is_new_work for screen in plan)


def _stored_screens(**where: object) -> dict[int | None, StoredScreens]:
    """Read the stored screens that match, grouped by passage and then by segment."""
    passages: dict[int | None, StoredScreens] = {}
    screens: dict[int, PlannedScreen] = {}
    # Only regular items have candidates.
    rows = Item.objects.filter(candidates__isnull=False, **where).order_by("id")
    for item_id, passage_id, segment_id, layout, system_id in rows.values_list(
        "id", "passage_id", "segment_id", "layout", "candidates__system"
    ):
        if item_id not in screens:
            screens[item_id] = PlannedScreen(segment_id, layout, item_id)
            passages.setdefault(passage_id, {}).setdefault(segment_id, []).append(screens[item_id])
        screens[item_id].systems.add(system_id)
    return passages
