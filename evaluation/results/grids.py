"""Tables turned sideways for the screen, with each interval under its value."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ground.tables import Cell, Row, Table
from ground.web.templatetags.parts import shown

MOST_LINES = 200


@dataclass(frozen=True)
class Entry:
    value: Cell = None
    digits: int | None = 2
    low: Cell = None
    high: Cell = None
    note: Cell = ""
    """The note is shown where there is no interval."""
    url: str = ""
    count: Cell = None
    remark: str = ""
    is_best: bool = False

    @property
    def text(self) -> str:
        return "–" if self.value is None else shown(self.value, self.digits)

    @property
    def remarks(self) -> list[str]:
        interval = f"{shown(self.low, self.digits)} to {shown(self.high, self.digits)}"
        remarks = [str(self.note or "") if self.low is None else interval]
        if self.count:
            remarks.append(f"n = {shown(self.count)}")
        return [remark for remark in (*remarks, self.remark) if remark]


@dataclass(frozen=True)
class Line:
    label: Cell
    entries: list[Entry]
    hint: Cell = ""
    url: str = ""
    is_term: bool = False
    """The label is Daing's own word, which the glossary may explain."""


@dataclass(frozen=True)
class Grid:
    title: str
    corner: str
    headings: list[str]
    lines: list[Line]
    notes: Sequence[str] = ()

    @property
    def shown_lines(self) -> list[Line]:
        return self.lines[:MOST_LINES]

    @property
    def has_marks(self) -> bool:
        return any(entry.is_best for line in self.lines for entry in line.entries)

    @property
    def has_intervals(self) -> bool:
        return any(found.low is not None for line in self.lines for found in line.entries)


def entry(row: Row, key: str, digits: int | None = 2, prefix: str = "") -> Entry:
    low, high = row.get(f"{prefix}ci_low"), row.get(f"{prefix}ci_high")
    return Entry(row.get(key), digits, low, high, str(row.get("note") or "").partition(":")[0])


def pivot(
    title: str,
    corner: str,
    rows: Iterable[Row],
    line_of: Callable[[Row], Line],
    heading_of: Callable[[Row], str],
    notes: Sequence[str] = (),
) -> Grid:
    """`line_of` gives a row's line, holding that row's one entry."""
    headings: dict[str, None] = {}
    lines: dict[tuple[Cell, Cell], tuple[Line, dict[str, Entry]]] = {}
    for row in rows:
        line, heading = line_of(row), heading_of(row)
        headings[heading] = None
        lines.setdefault((line.label, line.hint), (line, {}))[1][heading] = line.entries[0]
    filled = [
        replace(line, entries=[entries.get(heading, Entry()) for heading in headings])
        for line, entries in lines.values()
    ]
    return Grid(title, corner, list(headings), filled, notes)


def listing(table: Table, corner: str, headings: list[str], line_of: Callable[[Row], Line]) -> Grid:
    return Grid(table.title, corner, headings, [line_of(row) for row in table.rows], table.notes)


def with_best(grid: Grid, lower_is_better: Mapping[str, bool], *, across: bool = False) -> Grid:
    """Marks the best value in each of the named columns, or across them in each line."""
    signs = [-1 if lower_is_better.get(heading) else 1 for heading in grid.headings]
    rivals: dict[int, dict[tuple[int, int], float]] = {}
    for row, line in enumerate(grid.lines):
        for column, found in enumerate(line.entries):
            if grid.headings[column] in lower_is_better and isinstance(found.value, int | float):
                own = rivals.setdefault(row if across else column, {})
                own[row, column] = signs[column] * round(found.value, 9)
    best = {
        place
        for own in rivals.values()
        for place, value in own.items()
        if value == max(own.values()) > min(own.values())
    }
    lines = [
        replace(
            line,
            entries=[replace(e, is_best=(row, at) in best) for at, e in enumerate(line.entries)],
        )
        for row, line in enumerate(grid.lines)
    ]
    return replace(grid, lines=lines)


def without(table: Table, *keys: str) -> Table:
    return replace(table, columns=[column for column in table.columns if column.key not in keys])
