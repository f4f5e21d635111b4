"""Turn judges and hours into a design, and say what it is likely to show. Nothing is stored."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import Any

from annotation.building import sampling
from annotation.building.budgeting import DEFAULT_OVERLAP
from annotation.building.sampling import Pick
from annotation.campaigns.creating import draft_campaign
from annotation.campaigns.serializers import SCREEN_FIELDS
from annotation.kinds.registry import main_scores
from annotation.limits import LARGEST_NUMBER
from annotation.models import Campaign, Criterion
from annotation.rubrics import presets
from annotation.screens import read_texts
from corpora.models import Dataset, System
from evaluation.planner import pilots
from evaluation.stats.power import detectable
from ground.errors import InputError
from ground.phrases import counted

USUAL_JUDGES = 2
USUAL_HOURS = 2
SEGMENTS_LOOKED_AT = 400
PLANNING_ONLY = {"judges", "hours", "pilot"}
"""These are inputs of a proposal, and no settings of a campaign."""


@dataclass(frozen=True)
class Proposal:
    aim: str
    budget: int
    overlap: float
    judges: int
    segments: int
    covers_everything: bool
    translations_each: int
    hours_each: float
    seconds_per_translation: float
    criterion: Criterion | None
    detectable_difference: float | None
    pilot: Campaign | None
    is_speed_measured: bool
    is_spread_measured: bool

    @property
    def settings(self) -> dict[str, Any]:
        return {"aim": self.aim, "budget": self.budget, "overlap": self.overlap}

    @property
    def time_each(self) -> str:
        minutes = max(round(self.hours_each * 60), 1)
        return counted(minutes, "minute") if minutes < 90 else f"{self.hours_each:,.1f} hours"

    @property
    def difference_shown(self) -> str:
        """It has two figures, since it is only an estimate."""
        size = self.detectable_difference
        return "" if size is None else f"{float(f'{size:.2g}'):g}"

    @property
    def paragraphs(self) -> list[str]:
        return [" ".join(part) for part in (self._work(), self._reach(), self._grounds())]

    def _work(self) -> Iterator[str]:
        who = "The judge" if self.judges == 1 else f"Each of the {self.judges:,} judges"
        yield (
            f"{who} rates about {counted(self.translations_each, 'translation')}, "
            f"in about {self.time_each}."
        )
        segments = counted(self.segments, "segment")
        if self.covers_everything:
            yield f"That is enough to rate every system on all {segments}."
        else:
            yield f"That is enough to rate every system on about {segments}."
        if self.overlap:
            yield f"A second judge also rates {self.overlap:.0%} of them, to measure agreement."
        if self.aim == Campaign.Aim.BEST:
            yield (
                "Work goes in rounds. The systems that are furthest behind drop out, which leaves "
                "more for the leaders, and judges stop early if the question is settled."
            )

    def _reach(self) -> Iterator[str]:
        if self.criterion and self.detectable_difference is not None:
            low, high = self.criterion.minimum, self.criterion.maximum
            scale = "" if low is None or high is None else f" ({low:g} to {high:g})"
            yield (
                f"If two systems differ by {self.difference_shown} in {self.criterion.name}"
                f"{scale}, the study will show it about four times in five."
            )
            if self.aim == Campaign.Aim.BEST:
                yield "Rounds change this: leaders get more segments, but face a stricter test."
        else:
            yield (
                "To estimate the difference that it can detect takes a score, two systems, two "
                "documents and, for post-edits, a pilot."
            )

    def _grounds(self) -> Iterator[str]:
        pilot = f"comes from the pilot “{self.pilot}”"
        speed = pilot if self.is_speed_measured else "is a guess"
        yield f"The speed of {self.seconds_per_translation:.0f} seconds a translation {speed}."
        if self.detectable_difference is not None:
            yield f"The spread of the ratings {pilot if self.is_spread_measured else 'is a guess'}."
        if self.pilot is None:
            yield "A short campaign by the same protocol would serve as a pilot."


def propose(
    dataset: Dataset,
    *,
    judges: int | None = None,
    hours: float = USUAL_HOURS,
    pilot: Campaign | None = None,
    budget: int | None = None,
    aim: str = Campaign.Aim.ORDER,
    overlap: float | None = None,
    preset: str = presets.DEFAULT_PRESET,
    systems: Sequence[System] | None = None,
    reference_as_system: Sequence[str] = (),
    **design: Any,
) -> Proposal:
    """`hours` are each judge's, and a `budget` takes their place. The rest is as for a campaign."""
    checked = {key: design[key] for key in design.keys() & {*SCREEN_FIELDS, "control_share"}}
    # Any budget serves to find out whether such a campaign could start.
    _, criteria = draft_campaign(dataset, "Plan", preset=preset, aim=aim, budget=1, **checked)
    criterion = next((each for each in main_scores(criteria) if not each.is_nominal), None)
    if systems is None:
        systems = list(dataset.systems.exclude(kind=System.Kind.REFERENCE))
    ids, blind = [system.id for system in systems], len(set(reference_as_system))
    if len(ids) + blind < 1 + (aim == Campaign.Aim.BEST):
        raise InputError("Choose at least one system, or two to find the best.")
    picks = sampling.translated_by(dataset.id, ids, design.get("sample_tag", ""))
    if not picks:
        raise InputError("No segment that you chose has been translated by all of these systems.")
    whole_documents = bool(design.get("samples_documents"))
    distinct, characters = _typical_segment(picks, ids)
    # Where translated neighbours are shown, two systems seldom share a screen.
    cost = (len(ids) if whole_documents else distinct) + blind
    per_item = design.get("judges_per_item", 1)
    judges = judges or max(USUAL_JUDGES, per_item)
    if overlap is None or per_item > 1:
        overlap = DEFAULT_OVERLAP if judges > 1 and per_item == 1 else 0
    if judges < max(per_item, 1 + bool(overlap)):
        raise InputError("There are too few judges to rate each item, or the overlap, that often.")
    cost *= per_item + overlap

    pilot = pilot or pilots.usual_pilot(dataset, preset)
    measured = pilots.measured_seconds(pilot, criteria[0]) if pilot else None
    seconds = measured or pilots.guessed_seconds(preset, characters)
    with_checks = seconds * (1 + design.get("control_share", 0) + design.get("repeat_share", 0))
    budget = budget or min(math.floor(judges * hours * 3600 / with_checks), LARGEST_NUMBER)
    segments = min(math.floor(budget / cost), design.get("sample_size") or len(picks), len(picks))
    if not segments:
        raise InputError("That is too little work to rate every system on even one segment.")
    work_each = min(budget, segments * cost) / judges

    spread = pilots.measured_spread(pilot, criterion) if pilot and criterion else None
    assumed = spread or (criterion and pilots.guessed_spread(criterion, len(ids) + blind))
    documents = _documents_reached(picks, segments, whole=whole_documents)
    return Proposal(
        aim=aim,
        budget=budget,
        overlap=overlap,
        judges=judges,
        segments=segments,
        covers_everything=segments == len(picks),
        translations_each=round(work_each),
        hours_each=work_each * with_checks / 3600,
        seconds_per_translation=seconds,
        criterion=criterion,
        detectable_difference=(
            detectable(assumed, segments, documents, len(ids) + blind) if assumed else None
        ),
        pilot=pilot,
        is_speed_measured=measured is not None,
        is_spread_measured=spread is not None,
    )


def _typical_segment(picks: Sequence[Pick], system_ids: Sequence[int]) -> tuple[float, float]:
    """Gives the mean number of different translations of a segment, and its source's length."""
    count = min(len(picks), SEGMENTS_LOOKED_AT)
    some = [pick.id for pick in Random(1).sample(sorted(picks), count)]
    texts = read_texts(some, system_ids)
    distinct = {(segment, text) for (segment, _), text in texts.translations.items()}
    return len(distinct) / len(some), fmean(map(len, texts.sources.values()))


def _documents_reached(picks: Sequence[Pick], segments: int, *, whole: bool) -> int:
    """A segment that has no document counts as one."""
    sizes, share = Counter(pick.document or pick.id for pick in picks), segments / len(picks)
    reached = len(sizes) * share if whole else sum(min(n * share, 1) for n in sizes.values())
    return max(round(reached), 1)
