"""Everything that a campaign's results are computed from, held in memory until it changes."""

import re
import threading
from abc import ABC, abstractmethod
from collections import Counter, OrderedDict
from collections.abc import Callable, Collection, Hashable, Mapping
from functools import reduce
from typing import Any, TypeVar

import numpy as np

from annotation.campaigns.progress import CONTENTS
from annotation.changes import ratings_version
from annotation.models import Campaign, Criterion
from annotation.ratings import Repeat, as_counted, counted_answers, exclusion_note, repeated_ratings
from annotation.skips import uneven_segments
from corpora.findings.arrays import FINDINGS, findings_version
from corpora.models import Dataset, System
from evaluation.frames.answer_columns import ANSWERS, seconds_to_catch_up
from evaluation.frames.layout import LAYOUT, size_of
from evaluation.frames.packed_scores import SCORES
from evaluation.frames.predictors import centred_in_pools, scorers_of, scores_at, seconds_to_compare
from evaluation.frames.ratings import Ratings, in_fixed_order, ratings_of
from evaluation.frames.scores import dataset_metrics, packed_scores
from evaluation.frames.slices import Slices, chosen_judges, judge_groups, slices_of
from evaluation.frames.snapshot import take_snapshot
from evaluation.stats.arrays import Ints
from evaluation.stats.assisted import Predictors
from ground.derived.reading_once import once_per_reading
from ground.derived.store import Derived

T = TypeVar("T")

STRIDE = 2**40
"""Two campaigns may rate one segment, so a study adds this times the campaign's place to its id."""
MOST_REMEMBERED = 150
SECONDS_TO_READ_A_SEGMENT = 1 / 40_000
SECONDS_NEGLIGIBLE = 0.02


class Frame:
    """A frame never changes, so what is computed from it holds for as long as it exists."""

    def __init__(self) -> None:
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        # A page asks for its figures at once: one request computes, and the rest wait for it.
        self._lock = threading.RLock()

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._results:
                self._results[key] = compute()
            self._results.move_to_end(key)
            found: T = self._results[key]
            while len(self._results) > MOST_REMEMBERED:
                self._results.popitem(last=False)
            return found


class DatasetFrame(Frame):
    """A dataset's slices and metric scores, which its campaigns share."""

    def __init__(self, dataset: Dataset) -> None:
        super().__init__()
        self.layout, self.slices = LAYOUT.get(dataset), slices_of(dataset)
        snapshot = take_snapshot(dataset)
        self.metrics, self.is_scored = snapshot.metrics, snapshot.is_scored
        self.scores = {metric.key: packed_scores(metric) for metric in self.metrics}

    def predictors(self, campaign: Campaign, system_ids: list[int], rated: Ints) -> Predictors:
        """They cover the segments that the campaign drew from, and any others that it rated."""
        stored = campaign.pools.order_by("id")
        key = tuple(stored.values_list("id", flat=True))

        def in_use() -> list[Ints]:
            rows = stored.filter(id__in=key).values_list("segment_ids", flat=True)
            return [np.intersect1d(np.array(ids, np.int64), self.layout.ids) for ids in rows]

        pools = self.remember(("pools", key), in_use)
        others = reduce(np.setdiff1d, pools, np.unique(rated))

        def read() -> Predictors:
            scorers = self.remember(
                "scorers", lambda: scorers_of(campaign.dataset, self.metrics, self.scores)
            )
            segments = reduce(np.union1d, pools, others)
            values = centred_in_pools(scores_at(scorers, system_ids, segments), segments, pools)
            return Predictors(segments, self.layout.clusters_of(segments), values, list(scorers))

        # Each new rating could add to the others, and every copy is as large as the dataset.
        return read() if len(others) else self.remember(("predictors", key, *system_ids), read)


class StudyFrame(Frame, ABC):
    """The ratings that count in a study, of one campaign or of several."""

    campaigns: list[Campaign]
    criteria: list[Criterion]
    systems: list[str]
    judges: list[str]
    ratings: dict[int, Ratings]
    slices: Slices
    uneven_segments: list[int]
    exclusion_note: str
    scale_notes: Mapping[int, str] = {}
    """These say how a criterion's different scales were joined. The keys are criteria's ids."""
    stretched: Collection[int] = ()
    """The scores on these criteria are no longer on the campaigns' own scales."""
    predictors: Predictors | None = None
    """Only a sample that Daing drew within a budget is known to stand for its dataset."""

    @abstractmethod
    def clusters_of(self, segments: Ints) -> Ints:
        """Returns each segment's document. A segment without one gets a number of its own."""

    @abstractmethod
    def judges_tagged(self, tag: str) -> list[int]:
        """Returns their places in `judges`. A tag that no judge has is an InputError."""

    def judge_tags(self) -> list[str]:
        return sorted({tag for campaign in self.campaigns for tag in judge_groups(campaign)})

    def rated_segments(self) -> Ints:
        columns = [ratings.segment for ratings in self.ratings.values()]
        return np.unique(np.concatenate([np.zeros(0, np.int64), *columns]))

    def campaigns_of(self, segments: Ints) -> Ints:
        """Returns the place of each segment's campaign in `campaigns`."""
        return segments // STRIDE

    def related_campaigns(self) -> dict[str, int]:
        """Gives one number to the names of the campaigns that share documents."""
        return {campaign.name: place for place, campaign in enumerate(self.campaigns)}


class CampaignFrame(StudyFrame):
    """A campaign's ratings that count, with the systems and judges that they name."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__()
        self.campaign, self.campaigns = campaign, [campaign]
        self.criteria = list(campaign.criteria.all())

        # Ratings come first, so that the lists hold every judge, system and segment they name.
        table = as_counted(campaign, ANSWERS.get(campaign).columns)
        self.of_dataset = DATASET_FRAME.get(campaign.dataset)
        self.slices = self.of_dataset.slices
        self.exclusion_note = exclusion_note(campaign)
        self.uneven_segments = sorted(uneven_segments(campaign))
        entered = {*campaign.systems.values_list("id", flat=True), *np.unique(table["system"])}
        systems = [system for system in campaign.dataset.systems.all() if system.id in entered]
        self.system_ids, self.systems = _by_name([(system.id, system.name) for system in systems])
        self.rated_references = {s.name for s in systems if s.kind == System.Kind.REFERENCE}
        self.judge_ids, self.judges = _by_name(list(campaign.judges.values_list("id", "pseudonym")))

        table = in_fixed_order(table, self.system_ids, self.judge_ids)
        self.ratings = {c.id: ratings_of(c, table, self.uneven_segments) for c in self.criteria}
        if campaign.budget:
            rated = table["segment"].astype(np.int64)
            self.predictors = self.of_dataset.predictors(campaign, self.system_ids, rated)
            # A ranking omits the segments on which its systems agree, so the rest are no fair
            # sample of the dataset's scores, and a metric's liking for a system would not cancel.
            if campaign.is_ranking and CONTENTS.get(campaign).unanimous:
                self.predictors = self.predictors.without_scores()

    def clusters_of(self, segments: Ints) -> Ints:
        return self.of_dataset.layout.clusters_of(segments)

    def judges_tagged(self, tag: str) -> list[int]:
        ids = chosen_judges(self.campaign, tag)[0] or []
        return [place for place, id_ in enumerate(self.judge_ids) if id_ in ids]

    @property
    def repeats(self) -> list[Repeat]:
        return self.remember("repeats", lambda: list(repeated_ratings(self.campaign)))

    def times_of(self, criterion: Criterion) -> dict[int, int | None]:
        """Returns the milliseconds that each answer took: its share of its screen's time."""
        answers = counted_answers(self.campaign).filter(criterion=criterion)
        rows = list(answers.values_list("id", "judgement", "judgement__active_ms"))
        slots = Counter(judgement for _, judgement, _ in rows)
        return {pk: time and round(time / slots[judgement]) for pk, judgement, time in rows}


def in_reading_order(name: str) -> tuple[str, str]:
    """This key sorts J2 before J10."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), name), name


def _by_name(rows: list[tuple[int, str]]) -> tuple[list[int], list[str]]:
    rows.sort(key=lambda row: in_reading_order(row[1]))
    return [row[0] for row in rows], [row[1] for row in rows]


@once_per_reading
def _dataset_version(dataset: Dataset) -> object:
    return take_snapshot(dataset).state, findings_version(dataset)


def _campaign_version(campaign: Campaign) -> object:
    criteria = list(campaign.criteria.values_list())
    return _dataset_version(campaign.dataset), ratings_version(campaign), criteria


def _seconds_to_read_dataset(dataset: Dataset) -> float:
    each = size_of(dataset) * SECONDS_TO_READ_A_SEGMENT
    if each < SECONDS_NEGLIGIBLE or DATASET_FRAME.is_kept(dataset):
        return 0
    scores = [SCORES.is_kept(dataset, m) for m in dataset_metrics(dataset) if m.is_current]
    missing = [LAYOUT.is_kept(dataset), FINDINGS.is_kept(dataset), *scores].count(False)
    return missing * each


def _seconds_to_read_campaign(campaign: Campaign) -> float:
    comparing = seconds_to_compare(campaign.dataset) if campaign.budget else 0
    return seconds_to_catch_up(campaign) + _seconds_to_read_dataset(campaign.dataset) + comparing


DATASET_FRAME: Derived[DatasetFrame] = Derived(
    "dataset-frame",
    DatasetFrame,
    _dataset_version,
    _seconds_to_read_dataset,
    "Reading the scores",
    in_memory=4,
)
CAMPAIGN_FRAME = Derived(
    "campaign-frame",
    CampaignFrame,
    _campaign_version,
    _seconds_to_read_campaign,
    "Reading the ratings",
    in_memory=4,
)
