"""Several campaigns' frames as one, with their systems, criteria and documents matched."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from annotation.ratings import exclusions_of
from evaluation.frames.common_scales import Asked, joined_criteria
from evaluation.frames.loading import (
    CAMPAIGN_FRAME,
    STRIDE,
    CampaignFrame,
    StudyFrame,
    in_reading_order,
)
from evaluation.frames.matching import corrections, matched
from evaluation.frames.ratings import Ratings
from evaluation.frames.shared_documents import shared_clusters
from evaluation.frames.slices import KINDS, Slices, in_order, judge_groups
from evaluation.frames.studies import OfStudy, Study
from evaluation.stats.arrays import Ints, count_distinct
from ground.jobs.running import report_progress
from ground.tables import Row


@dataclass(frozen=True)
class Member:
    """One campaign of a study, with the study's name for each of its systems and criteria."""

    frame: CampaignFrame
    systems: dict[str, str]
    criteria: dict[str, str]

    def renamed(self, row: Row) -> Row:
        names = dict.fromkeys(("system", "system_a", "system_b", "winner"), self.systems)
        names["criterion"] = self.criteria
        cells = {key: names[key].get(str(row[key]), row[key]) for key in names if key in row}
        return {**row, **cells}

    def own_options(self, options: Mapping[str, str]) -> dict[str, str] | None:
        """Puts options in the campaign's own terms. None means that it lacks what they name."""
        own = dict(options)
        for option, names in (("system", self.systems), ("criterion", self.criteria)):
            if wanted := options.get(option):
                own[option] = next((name for name in names if names[name] == wanted), "")
                if not own[option]:
                    return None
        return own


class JoinedFrame(StudyFrame):
    def __init__(self, study: Study) -> None:
        super().__init__()
        self.campaigns = list(study.campaigns)
        frames = []
        for campaign in self.campaigns:
            report_progress()
            frames.append(CAMPAIGN_FRAME.get(campaign))

        own_names = [dict(zip(f.system_ids, f.systems, strict=True)) for f in frames]
        names = matched(own_names, corrections("system", self.campaigns))
        self.systems = sorted({n for own in names for n in own.values()}, key=in_reading_order)
        self.members = [
            Member(frame, dict(zip(frame.systems, own.values(), strict=True)), {})
            for frame, own in zip(frames, names, strict=True)
        ]
        self.judges = [f"{judge} ({f.campaign.name})" for f in frames for judge in f.judges]
        self._join_criteria()

        self.uneven_segments = [
            place * STRIDE + segment
            for place, frame in enumerate(frames)
            for segment in frame.uneven_segments
        ]
        self.exclusion_note = exclusions_of(self.campaigns)
        self._join_segments(frames)

    def _join_criteria(self) -> None:
        own_keys = [{c.id: c.key for c in member.frame.criteria} for member in self.members]
        keys = matched(own_keys, corrections("criterion", self.campaigns))
        asked = defaultdict(list)
        for place, (member, own) in enumerate(zip(self.members, keys, strict=True)):
            for criterion in member.frame.criteria:
                ratings = self._renumbered(place, member.frame.ratings[criterion.id])
                name = member.frame.campaign.name
                asked[own[criterion.id]].append(Asked(place, name, criterion, ratings))
        found = [j for key in asked for j in joined_criteria(key, asked[key], len(self.systems))]
        self.criteria = [joined.criterion for joined in found]
        self.ratings = {
            j.criterion.id: Ratings.together([part.ratings for part in j.parts]) for j in found
        }
        self.scale_notes = {joined.criterion.id: joined.note for joined in found if joined.note}
        self.stretched = {joined.criterion.id for joined in found if joined.is_stretched}
        for joined in found:
            for part in joined.parts:
                self.members[part.place].criteria[part.criterion.key] = joined.criterion.key

    def _renumbered(self, place: int, ratings: Ratings) -> Ratings:
        return replace(
            ratings,
            item=place * STRIDE + ratings.item,
            segment=place * STRIDE + ratings.segment,
            system=self.system_places(place)[ratings.system],
            judge=self.first_judge(place) + ratings.judge,
        )

    def system_places(self, place: int) -> Ints:
        """Returns the place in the study of each system of one campaign."""
        names = self.members[place].systems.values()
        return np.array([self.systems.index(name) for name in names], dtype=np.int64)

    def first_judge(self, place: int) -> int:
        return sum(len(member.frame.judges) for member in self.members[:place])

    def _join_segments(self, frames: list[CampaignFrame]) -> None:
        """Only the rated segments are kept, since their datasets may be far larger."""
        rated, clusters = [], []
        members: dict[str, dict[str, list[Ints]]] = {kind: defaultdict(list) for kind in KINDS}
        for place, frame in enumerate(frames):
            own = frame.rated_segments()
            rated.append(place * STRIDE + own)
            clusters += frame.clusters_of(own).tolist()
            for kind, values in frame.slices.members.items():
                for value, ids in values.items():
                    members[kind][value].append(place * STRIDE + ids[np.isin(ids, own)])
        same = shared_clusters(list(dict.fromkeys(c.dataset for c in self.campaigns)))
        self._segments = np.concatenate(rated)
        self._clusters = np.array([same.get(each, each) for each in clusters], dtype=np.int64)
        slices = {
            kind: in_order(kind, {value: np.concatenate(ids) for value, ids in values.items()})
            for kind, values in members.items()
        }
        self.slices = Slices(slices, None)

    def clusters_of(self, segments: Ints) -> Ints:
        return self._clusters[np.searchsorted(self._segments, segments)]

    def judges_tagged(self, tag: str) -> list[int]:
        frames = [member.frame for member in self.members]
        having = [place for place, f in enumerate(frames) if tag in judge_groups(f.campaign)]
        return [
            self.first_judge(place) + judge
            for place in having or [0]
            for judge in frames[place].judges_tagged(tag)
        ]

    def related_campaigns(self) -> dict[str, int]:
        from scipy.cluster.hierarchy import DisjointSet

        related, places = DisjointSet(range(len(self.campaigns))), self.campaigns_of(self._segments)
        for first, other in np.unique([self._first_campaigns(), places], axis=1).T.tolist():
            related.merge(first, other)
        return {campaign.name: related[place] for place, campaign in enumerate(self.campaigns)}

    def count_shared_documents(self) -> int:
        is_shared = self._first_campaigns() != self.campaigns_of(self._segments)
        return count_distinct(self._clusters[is_shared])

    def _first_campaigns(self) -> Ints:
        """Returns, for each rated segment, the first campaign that has its document."""
        _, first, cluster = np.unique(self._clusters, return_index=True, return_inverse=True)
        return self.campaigns_of(self._segments[first][cluster])


JOINED_FRAME = OfStudy("frame", JoinedFrame, in_memory=2)
