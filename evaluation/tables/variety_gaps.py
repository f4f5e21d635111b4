"""FRMT's human study: whether judges prefer translations that were made for their own variety."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from annotation.models import Criterion
from evaluation.frames.judge_varieties import Varieties, varieties_of
from evaluation.frames.options import CORRECTION_NAMES
from evaluation.frames.ratings import Ratings
from evaluation.frames.selection import StudySelection
from evaluation.frames.varieties import EVERY_BUCKET, largest_buckets
from evaluation.stats.arrays import Ints, Mask, codes, group_means, joined, one_per_group
from evaluation.stats.differences import comparable, difference
from evaluation.stats.scores import SegmentScores
from evaluation.tables.columns import (
    CRITERION,
    SYSTEM,
    cells,
    detail,
    interval_columns,
    results_table,
)
from evaluation.tables.contrasts import corrected, significance_columns
from evaluation.tables.scores import direction_notes, pooling_notes
from ground.tables import Cell, Column, Row, Table

EVERY_SYSTEM = "all"
_NOTHING_TO_COMPARE = (
    "This table needs ratings by judges of two varieties, and a system with one of them as its "
    "variety or in its name. Give the judges a tag called variety, or name their tag with the "
    "option split."
)


def variety_gaps(selection: StudySelection) -> Table:
    columns = [
        CRITERION,
        Column("bucket", "Bucket"),
        SYSTEM,
        Column("variety", "Asked for"),
        Column("matched", "Matched", 2),
        Column("mismatched", "Mismatched", 2),
        Column("gap", "Gap", 2),
        *interval_columns(2),
        *significance_columns(selection),
        *map(detail, ("n_matched", "n_mismatched", "paired", "p_uncorrected", "lower_is_better")),
    ]
    varieties = varieties_of(selection, selection.options.split) or varieties_of(selection)
    rows: list[Row] = []
    for criterion in selection.ordered:
        if varieties:
            rows += corrected(selection, list(_rows(selection, criterion, varieties)))
    notes = _notes(selection, varieties) if varieties and rows else [_NOTHING_TO_COMPARE]
    title = "Judges of the same variety, and of another"
    return results_table(selection, "variety-gaps", title, columns, rows, *notes)


def method_sentence(selection: StudySelection) -> str:
    return (
        "Raw scores from judges of the matching variety and of the others are compared by a "
        "two-sided cluster-robust t test, paired where they share enough segments, at the 0.05 "
        f"level with {CORRECTION_NAMES[selection.options.correction]}."
    )


def _notes(selection: StudySelection, varieties: Varieties) -> list[str]:
    sizes = ", ".join(f"{name}: {len(judges)}" for name, judges in varieties.judges.items())
    systems = selection.frame.systems
    unasked = [name for place, name in enumerate(systems) if place not in varieties.systems]
    return [
        "Matched is the mean from judges of the variety that the system was asked for, and "
        f"mismatched from the other judges, by their tag “{varieties.tag}” ({sizes}).",
        "A system's gap includes any difference in harshness between those groups. The row "
        f"“{EVERY_SYSTEM}” does not, since it compares each group's scores with its own. The "
        "judges are taken as fixed.",
        *pooling_notes(selection, of_slices=True),
        method_sentence(selection),
        f"Not asked for a judge's variety: {', '.join(unasked)}." * bool(unasked),
        *direction_notes(selection),
    ]


def _rows(
    selection: StudySelection, criterion: Criterion, varieties: Varieties
) -> Iterator[dict[str, Cell]]:
    frame, names = selection.frame, list(varieties.judges)
    of_judge, of_system = np.full(len(frame.judges), -1), np.full(len(frame.systems), -1)
    for number, judges in enumerate(varieties.judges.values()):
        of_judge[judges] = number
    for system, variety in varieties.systems.items():
        of_system[system] = names.index(variety)
    rated = selection.ratings(criterion).scored()
    rated = rated.where((of_judge[rated.judge] >= 0) & (of_system[rated.system] >= 0))
    buckets = {EVERY_BUCKET: None, **largest_buckets(frame.slices.members["tag"])}
    for bucket, segments in buckets.items():
        own = rated if segments is None else rated.where(np.isin(rated.segment, segments))
        group = of_judge[own.judge]
        is_match = group == of_system[own.system]
        # Harshness cancels only for a group that rated both its own variety and another.
        subjects = {
            (EVERY_SYSTEM, ""): np.isin(group, np.intersect1d(group[is_match], group[~is_match]))
        }
        for system in sorted(varieties.systems):
            subjects[frame.systems[system], varieties.systems[system]] = own.system == system
        for (name, variety), kept in subjects.items():
            sides: list[Mask] = [kept & is_match, kept & ~is_match]
            if not all(side.any() for side in sides):
                continue
            both = [_scores(selection, own.where(side), group[side]) for side in sides]
            matched, mismatched = comparable(*both)
            if not len(matched):
                continue  # No campaign has both sides.
            if segments is not None:
                matched, mismatched = matched.as_slice(), mismatched.as_slice()
            gap = difference(matched, mismatched)
            yield {
                "criterion": criterion.key,
                "bucket": bucket,
                "system": name,
                "variety": variety,
                "matched": matched.mean().value,
                "mismatched": mismatched.mean().value,
                **cells(gap.estimate, "gap"),
                "n_matched": len(matched),
                "n_mismatched": len(mismatched),
                "paired": gap.paired,
                "p_uncorrected": gap.p_value,
                "lower_is_better": criterion.lower_is_better,
            }


def _scores(selection: StudySelection, ratings: Ratings, groups: Ints) -> SegmentScores:
    """On a segment, each variety's judges count equally, however many ratings they gave."""
    cell = codes(joined(groups, ratings.segment))
    means, one = group_means(cell, ratings.score), one_per_group(cell, np.arange(len(cell)))
    pooled = replace(ratings.where(one), score=means, system=np.zeros_like(one))
    return selection.scores_in(pooled)[0]
