"""Turn judges and hours into a design, and say what it is likely to show. Nothing is stored."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import Any

from annotation.building import sampling
from annotation.building.planning import cost_of
from annotation.building.sampling import Pick
from annotation.campaigns.creating import check_budget, draft_campaign, nothing_to_rate
from annotation.kinds.registry import main_scores
from annotation.limits import LARGEST_NUMBER
from annotation.models import Campaign, Criterion
from annotation.screens import read_texts
from corpora.models import Dataset, System
from corpora.models.references import references_in_use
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
    left_out: int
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
        if self.left_out:
            yield (
                f"The dataset has {counted(self.left_out, 'segment')} that cannot be used, for "
                "want of a translation or of a tag that you chose."
            )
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
    overlap: float | None = None,
    name: str = "Plan",
    **design: Any,
) -> Proposal:
    """`hours` are each judge's, and a `budget` takes their place. The rest is as for a campaign."""
    if overlap is None and judges == 1:
        overlap = 0
    # Any budget serves to find out whether such a campaign could start.
    draft, criteria, systems = draft_campaign(dataset, name, budget=1, overlap=overlap, **design)
    criterion = next((each for each in main_scores(criteria) if not each.is_nominal), None)
    judges = judges or max(USUAL_JUDGES, draft.judges_per_item)
    if judges < max(draft.judges_per_item, 1 + bool(draft.overlap)):
        raise InputError("There are too few judges to rate each item, or the overlap, that often.")
    picks = _picks_for(draft, systems)
    costs, characters = _some_segments(draft, picks, systems)
    if not any(costs):
        raise nothing_to_rate(draft, systems)
    cost = fmean(costs) * (draft.judges_per_item + draft.overlap)

    pilot = pilot or pilots.usual_pilot(dataset, draft.protocol)
    measured = pilots.measured_seconds(pilot, criteria[0]) if pilot else None
    seconds = measured or pilots.guessed_seconds(draft.protocol, characters)
    with_checks = seconds * (1 + draft.control_share + draft.repeat_share)
    budget = budget or min(math.floor(judges * hours * 3600 / with_checks), LARGEST_NUMBER)
    draft.budget = budget
    check_budget(draft, len(systems))
    segments = min(max(math.floor(budget / cost), 1), draft.sample_size or len(picks), len(picks))
    work_each = min(budget, segments * cost) / judges

    spread = pilots.measured_spread(pilot, criterion) if pilot and criterion else None
    assumed = spread or (criterion and pilots.guessed_spread(criterion, len(systems)))
    # A ranking learns nothing from a segment that it does not show.
    shown = math.ceil(segments * fmean(map(bool, costs)))
    documents = _documents_reached(picks, shown, whole=draft.samples_documents)
    return Proposal(
        aim=draft.aim,
        budget=budget,
        overlap=draft.overlap,
        judges=judges,
        segments=segments,
        covers_everything=segments == len(picks),
        left_out=dataset.segments.count() - len(picks),
        translations_each=round(work_each),
        hours_each=work_each * with_checks / 3600,
        seconds_per_translation=seconds,
        criterion=criterion,
        detectable_difference=(
            detectable(assumed, shown, documents, len(systems)) if assumed else None
        ),
        pilot=pilot,
        is_speed_measured=measured is not None,
        is_spread_measured=spread is not None,
    )


def _picks_for(draft: Campaign, systems: Sequence[System]) -> list[Pick]:
    """A blind reference gets its translations only when the campaign starts."""
    ids = [system.id for system in systems if not system.reference_label]
    picks = sampling.translated_by(draft.dataset_id, ids, draft.sample_tag)
    for label in filter(None, (system.reference_label for system in systems)):
        references = references_in_use(draft.dataset).filter(label=label)
        having = set(references.values_list("segment", flat=True))
        picks = [pick for pick in picks if pick.id in having]
    return picks


def _some_segments(
    draft: Campaign, picks: Sequence[Pick], systems: Sequence[System]
) -> tuple[list[int], float]:
    """Gives what each of some segments would cost, and the mean length of their sources."""
    count = min(len(picks), SEGMENTS_LOOKED_AT)
    some = [pick.id for pick in Random(1).sample(sorted(picks), count)]
    ids = [system.id for system in systems if not system.reference_label]
    texts = read_texts(some, ids)
    # Where translated neighbours are shown, two systems seldom share a screen.
    is_apart = draft.samples_documents and draft.context_size and draft.systems_per_screen == 1
    costs = []
    for pick in some:
        distinct = ids if is_apart else {texts.translations[pick, id_] for id_ in ids}
        costs.append(cost_of(draft, len(distinct) + len(systems) - len(ids)))
    return costs, sum(map(len, texts.sources.values())) / max(count, 1)


def _documents_reached(picks: Sequence[Pick], segments: int, *, whole: bool) -> int:
    """A segment that has no document counts as one."""
    sizes, share = Counter(pick.document or pick.id for pick in picks), segments / len(picks)
    reached = len(sizes) * share if whole else sum(min(n * share, 1) for n in sizes.values())
    return max(round(reached), 1)
