"""Columns and cells that several tables have."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from annotation.kinds.registry import kind_of
from annotation.models import Criterion
from annotation.skips import skips_note
from evaluation.frames.selection import StudySelection
from evaluation.stats.intervals import Estimate
from ground.tables import Cell, Column, Row, Table

CAMPAIGN = Column("campaign", "Campaign")
CRITERION = Column("criterion", "Criterion")
SYSTEM = Column("system", "System")
SEGMENT = Column("segment", "Segment")
MEASURES = {
    "mean": ("mean", ""),
    "z": ("mean z-score", "z_"),
    "assisted_mean": ("assisted mean", "assisted_"),
}
"""Each column by which systems can be ranked has a name, and a prefix for its interval."""
SYSTEM_PAIR = (Column("system_a", "System A"), Column("system_b", "System B"))


def interval_columns(digits: int, prefix: str = "", *, for_readers: bool = True) -> list[Column]:
    return [
        Column(f"{prefix}ci_low", "95% low", digits, for_readers=for_readers),
        Column(f"{prefix}ci_high", "95% high", digits, for_readers=for_readers),
    ]


def label_of(criterion: Criterion) -> str:
    """Names the number. A criterion's own name is the question that judges were asked."""
    return kind_of(criterion).score_label


def detail(key: str) -> Column:
    """Makes a column that only the data files have."""
    return Column(key, key.replace("_", " ").capitalize(), for_readers=False)


def cells(found: Estimate, key: str = "value", prefix: str = "") -> dict[str, Cell]:
    """Makes the cells of a value and its interval. The one without a prefix also gives the note."""
    values = {key: found.value, f"{prefix}ci_low": found.low, f"{prefix}ci_high": found.high}
    return {**values} if prefix else {**values, "note": found.note}


def results_table(
    selection: StudySelection,
    name: str,
    title: str,
    columns: Sequence[Column],
    rows: Iterable[Row],
    *notes: str,
) -> Table:
    """Every table says which segments and which judges it leaves out."""
    uneven = selection.frame.uneven_segments
    skips = skips_note(
        len(uneven if selection.segments is None else np.intersect1d(uneven, selection.segments))
    )
    notes = (
        *notes,
        skips,
        selection.slice_note,
        selection.judges_note,
        selection.frame.exclusion_note,
    )
    table = Table(name, title, [*columns, Column("note", "Note")], rows, [n for n in notes if n])
    return with_criterion_names(selection, table)


def with_criterion_names(selection: StudySelection, table: Table) -> Table:
    names = {criterion.key: label_of(criterion) for criterion in selection.frame.criteria}
    columns = [replace(c, names=names) if c == CRITERION else c for c in table.columns]
    return replace(table, columns=columns)
