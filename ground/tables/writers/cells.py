"""What every writer needs to know about a cell."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from ground.tables import Cell, Column, Row, Table

# Apostrophes already in front count too, so that adding one can always be undone.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@＝＋－＠]|[\t\r])")
_PLAIN_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?")


def value_of(row: Row, column: Column) -> Cell:
    return plain_value(row.get(column.key))


def plain_value(value: Cell) -> Cell:
    """Turn a NumPy value into Python's own. NaN and infinity become empty cells."""
    if value is None or isinstance(value, str):
        return value
    if hasattr(value, "item"):  # a NumPy scalar
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value


def guard_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would otherwise run as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and guard_formula(text[1:]) == text else text


def for_reader(value: Cell, column: Column) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return column.names.get(value, value)
    if column.digits is None:
        return str(value) if isinstance(value, int) else f"{value:.10g}"
    smallest = 10.0**-column.digits
    if column.key.startswith("p_") and value < smallest:
        return f"<{smallest:.{column.digits}f}"
    return f"{value:z.{column.digits}f}"


def reader_columns(table: Table) -> list[Column]:
    """List the columns meant for readers, without those known to be empty throughout."""
    columns = [column for column in table.columns if column.for_readers]
    rows = table.rows
    if not isinstance(rows, Sequence):
        return columns
    filled = [c for c in columns if any(value_of(row, c) not in (None, "") for row in rows)]
    return filled or columns


def with_joined_intervals(table: Table) -> Table:
    """In print, the two ends of an interval share one narrow column."""
    pairs = {
        low.key: (low, high)
        for low, high in pairwise(column for column in table.columns if column.for_readers)
        if low.key.endswith("ci_low") and high.key == low.key.replace("ci_low", "ci_high")
    }

    def joined(row: Row) -> Row:
        cells = dict(row)
        for key, ends in pairs.items():
            low, high = (for_reader(value_of(row, end), end).replace("-", "−") for end in ends)
            cells[key] = f"({low}, {high})" if low or high else None
        return cells

    highs = {high.key for _, high in pairs.values()}
    columns = [
        Column(column.key, "95% CI") if column.key in pairs else column
        for column in table.columns
        if column.key not in highs
    ]
    return replace(table.mapped(joined), columns=columns)


def is_numeric(column: Column, rows: Iterable[Row]) -> bool:
    kinds = {type(value_of(row, column)) for row in rows} - {type(None)}
    return kinds <= {int, float} if kinds else column.digits is not None
