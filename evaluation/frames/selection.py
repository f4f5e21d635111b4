"""A study's frame, narrowed by one set of options. Every table of results is built from it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from annotation.kinds.registry import kind_of, main_scores
from annotation.models import Campaign, Criterion
from evaluation.frames.joining import JoinedFrame
from evaluation.frames.loading import CampaignFrame, StudyFrame
from evaluation.frames.options import Options
from evaluation.frames.ratings import Ratings
from evaluation.frames.slices import KINDS, judges_note
from evaluation.stats.arrays import Ints
from evaluation.stats.assisted import Assisted, assist
from evaluation.stats.scores import SegmentScores, by_system, can_count_equally
from evaluation.stats.standings import Standings, levels_of, standings
from ground.errors import InputError
from ground.tables import Row

T = TypeVar("T")


class StudySelection(ABC):
    def __init__(self, frame: StudyFrame, options: Options) -> None:
        self.frame = frame
        self.options = options
        self._scores: dict[int, dict[int, SegmentScores]] = {}
        is_sliced = any(getattr(options, kind) for kind in KINDS)
        self.segments = frame.slices.chosen(options) if is_sliced else None
        self.slice_note = frame.slices.note(options) if is_sliced else ""
        self.judges = frame.judges_tagged(options.judges) if options.judges else None
        self.judges_note = judges_note(options.judges)
        self.criteria = [c for c in frame.criteria if options.criterion in ("", c.key)]
        if options.criterion and not self.criteria:
            known = ", ".join(criterion.key for criterion in frame.criteria)
            raise InputError(f"There is no criterion “{options.criterion}”. Choose from {known}.")
        shown = self.criteria if options.criterion else main_scores(self.criteria)
        self.numeric = [c for c in shown if kind_of(c).has_score]
        self.ordered = [c for c in self.numeric if not c.is_nominal]
        """On these criteria, one system can be better than another."""

    @property
    @abstractmethod
    def parts(self) -> list["Selection"]:
        """Each campaign's own selection keeps that campaign's names and scales."""

    def whole(self) -> Self:
        """Drops the choice of a criterion or a system, which would leave out whole campaigns."""
        return type(self)(self.frame, replace(self.options, criterion="", system=""))

    def renamed(self, part: "Selection", row: Row) -> Row:
        """Gives the systems and the criterion in a part's row their names in the study."""
        return row

    def system_name(self, part: "Selection", own_name: str) -> str:
        return str(self.renamed(part, {"system": own_name})["system"])

    def in_parts(self, criterion: Criterion) -> list[tuple["Selection", Criterion]]:
        """Returns each campaign that has the criterion, with its own form of it."""
        return [
            (part, own)
            for part in self.parts
            for own in part.numeric
            if self.renamed(part, {"criterion": own.key})["criterion"] == criterion.key
        ]

    @cached_property
    def common_options(self) -> Options:
        """These are the options without those that only choose a table's rows."""
        narrowing = ("criterion", "metric", "system", "error", "below", "split", "question")
        return replace(self.options, **dict.fromkeys(narrowing, ""))

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Computes once a step that several tables share, whichever rows each of them shows."""
        return self.frame.remember((key, self.common_options), compute)

    def ratings(self, criterion: Criterion) -> Ratings:
        ratings = self.frame.ratings[criterion.id]
        if self.judges is not None:
            ratings = ratings.where(np.isin(ratings.judge, self.judges))
        if self.segments is None:
            return ratings
        return ratings.where(np.isin(ratings.segment, self.segments))

    def clusters(self, segments: Ints) -> Ints:
        return self.frame.clusters_of(segments) if self.options.units == "documents" else segments

    def strata(self, segments: Ints) -> Ints | None:
        """Returns the segments' campaigns, if there are several and they are to count equally."""
        if len(self.frame.campaigns) == 1 or self.options.weights != "campaigns":
            return None
        campaigns_of = self.frame.campaigns_of
        if self.segments is not None and not can_count_equally(campaigns_of(np.unique(segments))):
            return None
        return campaigns_of(segments)

    def scores(self, criterion: Criterion) -> dict[int, SegmentScores]:
        if criterion.id not in self._scores:
            self._scores[criterion.id] = self.scores_in(self.ratings(criterion).scored())
        return self._scores[criterion.id]

    def scores_in(self, rated: Ratings) -> dict[int, SegmentScores]:
        columns = rated.system, rated.segment, self.clusters(rated.segment)
        found = by_system(*columns, rated.score, rated.z)
        return {system: self._with_campaigns(own) for system, own in found.items()}

    def _with_campaigns(self, scores: SegmentScores) -> SegmentScores:
        if len(self.frame.campaigns) == 1:
            return scores
        return replace(
            scores,
            campaigns=self.frame.campaigns_of(scores.segments),
            campaigns_count_equally=self.strata(scores.segments) is not None,
        )

    def assisted(self, criterion: Criterion) -> Assisted | None:
        def compute() -> Assisted | None:
            found = self.scores(criterion)
            if not (predictors := found and self.frame.predictors):
                return None
            if self.segments is not None:
                predictors = predictors.within(self.segments)
            return assist(found, replace(predictors, clusters=self.clusters(predictors.segments)))

        return self.remember(("assisted", criterion.id), compute)

    def assisted_in_tests(self, criterion: Criterion) -> Assisted | None:
        """Tests on ranks or on z-scores are of the ratings as they are."""
        is_default = (self.options.test, self.options.basis) == ("cluster", "raw")
        return self.assisted(criterion) if is_default else None

    def measure(self, criterion: Criterion) -> str:
        """Names the column of the scores table by which the systems are ranked."""
        if self.assisted_in_tests(criterion):
            return "assisted_mean"
        return "z" if self.options.basis == "z" else "mean"

    def campaigns_that_rated(self, criterion: Criterion) -> list[Campaign]:
        def find() -> list[Campaign]:
            places = np.unique(self.frame.campaigns_of(self.frame.ratings[criterion.id].segment))
            return [self.frame.campaigns[place] for place in places]

        return self.frame.remember(("campaigns", criterion.id), find)

    def is_sequential(self, criterion: Criterion) -> bool:
        return any(each.aim == Campaign.Aim.BEST for each in self.campaigns_that_rated(criterion))

    def is_uneven(self, criterion: Criterion) -> bool:
        """Whether some systems were rated on other segments than the rest."""
        rated = [own.segments for own in self.scores(criterion).values()]
        return not all(np.array_equal(rated[0], other) for other in rated)

    def has_sat_out(self, criterion: Criterion) -> bool:
        """Whether rounds have left systems with different segments, so that plain means mislead."""
        return self.is_sequential(criterion) and self.is_uneven(criterion)

    def comparable_means(self, criterion: Criterion) -> dict[int, float]:
        """Metrics are set against these, so no automatic score has a part in them."""
        found = self.scores(criterion)
        if self.has_sat_out(criterion):
            return levels_of(found, is_sequential=True)
        return {system: own.mean().value for system, own in found.items()}

    @property
    def deciding_criterion(self) -> Criterion | None:
        return next(filter(_ranks_systems, main_scores(self.frame.criteria)), None)

    @property
    def is_settled(self) -> bool:
        """Every system has been rated, and the leader has beaten all the others."""
        if (criterion := self.deciding_criterion) is None:
            return False
        found = self.standings(criterion)
        return len(found.order) == len(self.frame.systems) > 1 and not found.rivals()

    def standings(self, criterion: Criterion) -> Standings:
        return self.remember(
            ("standings", criterion.id),
            lambda: standings(
                self.scores(criterion),
                lower_is_better=criterion.lower_is_better,
                use_z=self.options.basis == "z",
                test=self.options.test,
                correction=self.options.correction,
                assisted=self.assisted_in_tests(criterion),
                is_sequential=self.is_sequential(criterion),
            ),
        )

    def systems_in_order(self, criterion: Criterion | None = None) -> list[int]:
        """The best on the criterion (by default the main one) is first, and unrated ones last."""
        criterion = criterion or self.deciding_criterion
        ranked = self.standings(criterion).order if criterion and _ranks_systems(criterion) else []
        return ranked + [s for s in range(len(self.frame.systems)) if s not in ranked]

    def bounds(self, criterion: Criterion) -> tuple[float | None, float | None]:
        """Returns the lowest and highest score that there can be, where that is known."""
        return kind_of(criterion).bounds(len(self.frame.systems))


class Selection(StudySelection):
    """The study is one campaign, so its dataset's texts and metrics are at hand too."""

    frame: CampaignFrame

    @property
    def parts(self) -> list["Selection"]:
        return [self]


class JoinedSelection(StudySelection):
    frame: JoinedFrame

    @cached_property
    def parts(self) -> list[Selection]:
        """A campaign has no part if it lacks the criterion, system or tag that the options name."""
        found = []
        for member in self.frame.members:
            if own := member.own_options(asdict(self.options)):
                with suppress(InputError):
                    found.append(Selection(member.frame, Options(**own)))
        return found

    def place_of(self, part: Selection) -> int:
        return self.frame.campaigns.index(part.frame.campaign)

    def renamed(self, part: Selection, row: Row) -> Row:
        return self.frame.members[self.place_of(part)].renamed(row)


def _ranks_systems(criterion: Criterion) -> bool:
    return kind_of(criterion).has_score and not criterion.is_nominal
