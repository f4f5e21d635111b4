"""Everything that results are worked out from, read once and kept until it changes."""

import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from django.db.models import Count, Max, Sum

from annotation.models import Campaign, Judgement, Ruling
from annotation.ratings import Repeat, exclusion_note, rating_columns, repeated_ratings
from corpora.models import System
from evaluation.results.layout import checks_state, layout_of
from evaluation.results.ratings import (
    Ratings,
    in_fixed_order,
    ratings_of,
    with_items_reread,
)
from evaluation.results.slicing import Slices, slices_of
from evaluation.scoring.reading import scoring_state
from evaluation.stats.arrays import Floats, Ints

T = TypeVar("T")

STUDIES_KEPT = 4
RESULTS_KEPT = 150
MOST_JUDGEMENTS_CAUGHT_UP = 10_000


class State(NamedTuple):
    dataset: str
    rules: str
    """All that decides what a stored judgement counts for."""
    names: str
    judgements: int
    last_judgement: int


class Memo:
    """Results that hold for one state of the data."""

    def __init__(self, state: Hashable) -> None:
        self.state = state
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        # A page asks for its figures at once: one request computes, and the rest wait for it.
        self._lock = threading.RLock()

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._results:
                self._results[key] = compute()
            self._results.move_to_end(key)
            found: T = self._results[key]
            while len(self._results) > RESULTS_KEPT:
                self._results.popitem(last=False)
            return found


class Study(Memo):
    state: State
    _table: dict[str, Floats]

    def __init__(self, campaign: Campaign, state: State, earlier: "Study | None") -> None:
        super().__init__(state)
        self.campaign = campaign
        self.of_dataset: Memo = (
            earlier.of_dataset
            if earlier and earlier.state.dataset == state.dataset
            else Memo(state.dataset)
        )
        """What new ratings leave unchanged."""

        # Ratings come first, so that the lists hold every judge, system and segment they name.
        items = _items_judged_since(campaign, earlier.state, state) if earlier else None
        table = self._table = (
            with_items_reread(earlier._table, campaign, items)
            if earlier and items is not None
            else rating_columns(campaign)
        )
        self.criteria = list(campaign.criteria.all())
        self.exclusion_note = exclusion_note(campaign)
        entered = set(campaign.systems.values_list("id", flat=True)) | set(
            np.unique(table["system"])
        )
        systems = System.objects.filter(dataset=campaign.dataset_id).values_list("id", "name")
        self.system_ids, self.systems = _by_name([row for row in systems if row[0] in entered])
        self.judge_ids, self.judges = _by_name(list(campaign.judges.values_list("id", "pseudonym")))

        table = in_fixed_order(table, self.system_ids, self.judge_ids)
        self.ratings: dict[int, Ratings] = {c.id: ratings_of(c, table) for c in self.criteria}

    def documents_of(self, segments: Ints) -> Ints:
        layout = self.of_dataset.remember("layout", lambda: layout_of(self.campaign.dataset))
        return layout.clusters_of(segments)

    @property
    def slices(self) -> Slices:
        return self.of_dataset.remember("slices", lambda: slices_of(self.campaign.dataset))

    @property
    def repeats(self) -> list[Repeat]:
        return self.remember("repeats", lambda: list(repeated_ratings(self.campaign)))


_studies: OrderedDict[int, Study] = OrderedDict()
_loading = threading.Lock()


def study_of(campaign: Campaign) -> Study:
    """The campaign as it is now. This process keeps it for as long as nothing in it changes."""
    campaign = Campaign.objects.select_related("dataset").get(id=campaign.id)
    state = state_of(campaign)
    with _loading:
        study = _studies.pop(campaign.id, None)
        if study is None or study.state != state:
            study = Study(campaign, state, study)
        _studies[campaign.id] = study
        while len(_studies) > STUDIES_KEPT:
            _studies.popitem(last=False)
    return study


def state_of(campaign: Campaign) -> State:
    """Differs whenever any result might. It is read before the ratings, so is never newer."""
    dataset = campaign.dataset
    growth = {"count": Count("id"), "last": Max("id")}
    of_dataset = dataset.created_at, scoring_state(dataset), checks_state(dataset)
    judges = list(campaign.judges.order_by("id").values_list("id", "pseudonym", "is_excluded"))
    rules = (
        campaign.created_at,
        campaign.revision,
        Ruling.objects.filter(criterion__campaign=campaign).aggregate(Sum("value"), **growth),
        [judge for judge, _, is_excluded in judges if is_excluded],
        list(campaign.systems.order_by("id").values_list("id", "name")),
        list(campaign.criteria.values_list()),
    )
    work = Judgement.objects.filter(judge__campaign=campaign).aggregate(**growth)
    return State(repr(of_dataset), repr(rules), repr(judges), work["count"], work["last"] or 0)


def _items_judged_since(campaign: Campaign, then: State, now: State) -> list[int] | None:
    """None if more has changed than a few judgements being added."""
    if then.rules != now.rules or now.judgements - then.judgements > MOST_JUDGEMENTS_CAUGHT_UP:
        return None
    judgements = Judgement.objects.filter(judge__campaign=campaign)
    # On Postgres a judgement can become visible after one with a higher id.
    if judgements.filter(id__lte=then.last_judgement).count() != then.judgements:
        return None
    return list(set(judgements.filter(id__gt=then.last_judgement).values_list("item", flat=True)))


def _by_name(rows: list[tuple[int, str]]) -> tuple[list[int], list[str]]:
    """Ids and names in reading order, with J2 before J10."""
    rows.sort(key=lambda row: (re.sub(r"[0-9]+", lambda n: n[0].zfill(20), row[1]), row[1]))
    return [row[0] for row in rows], [row[1] for row in rows]
