"""Whether a system does better on one kind of text, or with one group of judges, than another."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from annotation.models import Criterion
from evaluation.frames.options import CORRECTION_NAMES
from evaluation.frames.selection import StudySelection
from evaluation.frames.slices import MAX_VALUES_OFFERED
from evaluation.frames.splits import Groups, splits_of
from evaluation.stats.corrections import CORRECTIONS
from evaluation.stats.differences import Difference, comparable, difference, unpaired
from evaluation.stats.intervals import ALPHA, MIN_OBSERVATIONS
from evaluation.stats.means import Mean
from evaluation.stats.scores import SegmentScores
from evaluation.tables.columns import (
    CRITERION,
    SYSTEM,
    cells,
    detail,
    interval_columns,
    results_table,
)
from evaluation.tables.scores import direction_notes, pooling_notes
from ground.errors import InputError
from ground.tables import Cell, Column, Row, Table

# Every pair of groups is tested, so a split with more than this is given only when asked for.
MOST_GROUPS_UNASKED = 8


class Group(NamedTuple):
    scores: SegmentScores
    mean: Mean
    campaigns: set[int]
    """These campaigns have enough of the group's segments for a comparison within them."""


class Contrast(NamedTuple):
    first: str
    second: str
    first_mean: Mean
    second_mean: Mean
    gap: Difference
    is_within_campaigns: bool


Compare = Callable[[StudySelection, Criterion, int, Groups], Iterator[Contrast]]


def contrasts(selection: StudySelection) -> Table:
    columns = [
        CRITERION,
        SYSTEM,
        Column("split", "Split"),
        Column("group_a", "Group A"),
        Column("group_b", "Group B"),
        Column("mean_a", "Mean A", 2),
        Column("mean_b", "Mean B", 2),
        Column("difference", "A − B", 2),
        *interval_columns(2),
        *significance_columns(selection),
        *map(detail, ("n_a", "n_b", "p_uncorrected", "lower_is_better", "same_campaigns")),
    ]
    of_judges = _groups_of_judges(selection)
    splits = {selection.options.split: of_judges} if of_judges else _chosen(selection)
    compare = _between_judges if of_judges else _between_texts
    rows = [
        row
        for split, groups in splits.items()
        for criterion in selection.ordered
        for row in corrected(selection, list(_rows(selection, criterion, split, groups, compare)))
    ]
    return results_table(
        selection,
        "contrasts",
        f"Differences between {'groups of judges' if of_judges else 'kinds of text'}",
        columns,
        rows,
        *direction_notes(selection),
        method_sentence(selection.options.correction),
        "The judges are taken as fixed, so one harsh judge can make a difference between groups."
        * bool(of_judges),
        "Where the groups come from different campaigns, their judges and sentences may differ "
        "too, and that could explain a difference." * any(not r["same_campaigns"] for r in rows),
        *pooling_notes(selection, of_slices=True),
    )


def significance_columns(selection: StudySelection) -> list[Column]:
    """`corrected` fills these in, from each row's `p_uncorrected`."""
    label = "p" if selection.options.correction == "none" else "Corrected p"
    return [Column("p_value", label, 3), Column("significant", "Significant")]


def method_sentence(correction: str) -> str:
    return (
        "Each system's raw scores in two groups are compared by a two-sided cluster-robust t test, "
        f"at the 0.05 level with {CORRECTION_NAMES[correction]}"
        f"{' and split' * (correction != 'none')}."
    )


def _chosen(selection: StudySelection) -> dict[str, Groups]:
    splits, wanted = splits_of(selection.frame), selection.options.split
    if not wanted:
        return {
            name: groups
            for name, groups in splits.items()
            if len(groups) <= MOST_GROUPS_UNASKED
            and name != "length"
            and (name != "text" or len(groups) < len(splits.get("campaign", ())))
        }
    if wanted not in splits:
        offered = f"Choose from {', '.join(splits)}." if splits else "Nothing divides them."
        raise InputError(f"“{wanted}” does not divide the rated segments into groups. {offered}")
    return {wanted: splits[wanted]}


def _groups_of_judges(selection: StudySelection) -> Groups:
    """If the split is a tag of the judges and not of the text, each value has its judges."""
    frame, wanted = selection.frame, selection.options.split
    if not wanted or wanted in splits_of(frame):
        return {}
    tags = frame.judge_tags()
    own = [tag for tag in tags if tag.startswith(f"{wanted}:")][: MAX_VALUES_OFFERED + 1]
    return {tag.partition(":")[2]: np.array(frame.judges_tagged(tag)) for tag in own}


def _between_texts(
    selection: StudySelection, criterion: Criterion, system: int, groups: Groups
) -> Iterator[Contrast]:
    own = selection.scores(criterion)[system]
    parts = {name: own.where(np.isin(own.segments, ids)) for name, ids in groups.items()}
    found = {name: _group(scores) for name, scores in parts.items() if len(scores)}
    for first, second in combinations(found, 2):
        shared = found[first].campaigns & found[second].campaigns
        a, b = (_mean_within(found[name], shared) for name in (first, second))
        yield Contrast(first, second, a, b, unpaired(a, b), bool(shared) or own.campaigns is None)


def _between_judges(
    selection: StudySelection, criterion: Criterion, system: int, groups: Groups
) -> Iterator[Contrast]:
    rated = selection.ratings(criterion).scored()
    rated = rated.where(rated.system == system)
    parts = {name: rated.where(np.isin(rated.judge, judges)) for name, judges in groups.items()}
    found = {name: selection.scores_in(own)[system] for name, own in parts.items() if len(own)}
    for first, second in combinations(found, 2):
        a, b = comparable(found[first], found[second])
        if len(a):
            yield Contrast(first, second, a.mean(), b.mean(), difference(a, b), True)
        else:
            apart = found[first].mean(), found[second].mean()
            yield Contrast(first, second, *apart, unpaired(*apart), False)


def _rows(
    selection: StudySelection, criterion: Criterion, split: str, groups: Groups, compare: Compare
) -> Iterator[dict[str, Cell]]:
    for system in selection.standings(criterion).order:
        for first, second, a, b, gap, same in compare(selection, criterion, system, groups):
            yield {
                "criterion": criterion.key,
                "system": selection.frame.systems[system],
                "split": split,
                "group_a": first,
                "group_b": second,
                "mean_a": a.value,
                "mean_b": b.value,
                **cells(gap.estimate, "difference"),
                "n_a": a.count,
                "n_b": b.count,
                "p_uncorrected": gap.p_value,
                "lower_is_better": criterion.lower_is_better,
                "same_campaigns": same,
            }


def _group(scores: SegmentScores) -> Group:
    enough = {at for at, own in scores.by_campaign().items() if len(own) >= MIN_OBSERVATIONS}
    return Group(scores, scores.as_slice().mean(), enough)


def _mean_within(group: Group, campaigns: set[int]) -> Mean:
    """Campaigns that have both groups are preferred, since their judges are the same for both."""
    if not campaigns or group.scores.campaigns is None:
        return group.mean
    return group.scores.where(np.isin(group.scores.campaigns, list(campaigns))).mean()


def corrected(selection: StudySelection, rows: list[dict[str, Cell]]) -> list[Row]:
    tested = [row for row in rows if row["p_uncorrected"] is not None]
    p_values = np.array([row["p_uncorrected"] for row in tested], dtype=np.float64)
    adjusted = CORRECTIONS[selection.options.correction](p_values).tolist()
    for row, p_value in zip(tested, adjusted, strict=True):
        row |= {"p_value": p_value, "significant": p_value < ALPHA}
    return [{"p_value": None, "significant": False, **row} for row in rows]
