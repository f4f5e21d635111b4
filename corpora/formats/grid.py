"""Any table (CSV, TSV, XLSX, ODS, JSON Lines, pasted cells) as a header and numbered rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import NamedTuple

from corpora.formats import delimited, limits
from corpora.formats.files import InputFile, check_row_count, decode, trim
from corpora.formats.headers import meaning_of, normalise_header
from corpora.formats.json_lines import read_objects
from corpora.formats.workbook import is_workbook, read_sheets
from ground.errors import InputError
from ground.tables.writers.cells import unguard_formula

Known = Callable[[str], object]
"""Says whether a cell is a column name that the caller expects."""

_TOP_ROWS = 30
_HIDDEN = "The hidden sheet “{}” was not read. Unhide it if you need it."
_WHOLE_NUMBER = re.compile(r"\d+\.0")
_NUMBER = re.compile(r"[\d.,/-]*\d")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')


class Row(NamedTuple):
    number: int
    """This is the row's number as a spreadsheet program shows it."""
    cells: list[str]
    """One for each column, without outer spaces."""


@dataclass
class Tab:
    """A sheet of a workbook, or a whole file of text, before its header is found."""

    file: str
    rows: list[Row]
    name: str = ""
    delimiter: str = ""
    keys: list[str] | None = None
    """JSON names its columns apart from its rows."""
    formulas: frozenset[str] = frozenset()
    """These cells are formulas whose results the file lacks."""
    notes: Sequence[str] = ()
    """These are about the whole file."""


@dataclass
class CellGrid:
    file: str
    header: list[str]
    """The names are as they were typed. A column without a name is called `column 3`."""
    header_row: int | None
    """It is None where no row names the columns."""
    rows: list[Row]
    """Empty rows are left out."""
    delimiter: str = ""
    after_gaps: list[int] = field(default_factory=list)
    """The places of the columns that have an empty column to their left."""
    notes: list[str] = field(default_factory=list)
    """What was left out or assumed, to be shown to the user."""

    def error(self, message: str, row: int | None = None) -> InputError:
        return InputError(message, file=self.file, row=row)

    def unguarded(self) -> "CellGrid":
        """Remove the apostrophes that keep a CSV file's cells from being run as formulas."""
        if not self.delimiter:
            return self
        rows = [
            Row(row.number, list(map(unguard_formula, row.cells)))
            if "'" in "".join(row.cells)
            else row
            for row in self.rows
        ]
        return replace(self, header=list(map(unguard_formula, self.header)), rows=rows)


def read_grid(
    file: InputFile, known: Known = meaning_of, *, header_row: int | None = None
) -> CellGrid:
    """Read the file's likeliest table. `header_row=0` means that it has no header."""
    tabs = read_tabs(file, known)
    tab = max(tabs, key=lambda tab: min(2, find_header(tab.rows, known)[1]))
    grid = grid_of(tab, known, header_row)
    grid.notes += tab.notes
    if others := [f'"{other.name}"' for other in tabs if other is not tab]:
        grid.notes.append(f'Only the sheet "{tab.name}" was read, not {", ".join(others)}.')
    return grid


def read_tabs(file: InputFile, known: Known, *, quotes_are_text: bool = False) -> list[Tab]:
    """Every table in the file that has any cells."""
    if is_workbook(file):
        sheets = read_sheets(file).items()
        notes = [_HIDDEN.format(name) for name, sheet in sheets if not sheet]
        tabs = [
            Tab(file.name, rows, name, formulas=sheet.formulas, notes=notes)
            for name, sheet in sheets
            if sheet and (rows := _numbered(sheet.rows))
        ]
        if not tabs:
            raise file.error("The spreadsheet is empty.")
        return tabs
    text = decode(file)
    if file.suffix in (".jsonl", ".ndjson", ".json") or _JSON_START.match(text):
        keys, objects = read_objects(text, file.name)
        rows = [Row(number, [trim(cell) for cell in cells]) for number, cells in objects]
        tab = Tab(file.name, [row for row in rows if any(row.cells)], keys=keys)
    else:
        check_row_count(max(text.count("\n"), text.count("\r")), file.name)
        lines = delimited.split_lines(text)
        del text
        tab = _from_lines(lines, file, known, quotes_are_text)
    if not tab.rows and not tab.keys:
        raise file.error("The file is empty.")
    return [tab]


def grid_of(tab: Tab, known: Known, header_row: int | None = None) -> CellGrid:
    if tab.keys is not None:
        return _squared(CellGrid(tab.file, tab.keys, 0, tab.rows))
    grid = _with_header(tab.file, tab.rows, known, header_row)
    if tab.delimiter:
        grid.delimiter = tab.delimiter
        _check_row_lengths(grid)
    return _squared(grid)


def restore_whole_numbers(rows: Sequence[Row], column: int) -> bool:
    """Data frames write the ids 1, 2 as 1.0, 2.0. Beside any other id, `1.0` may be meant."""
    filled = [row.cells for row in rows if row.cells[column]]
    if not all(_WHOLE_NUMBER.fullmatch(cells[column]) for cells in filled):
        return False
    for cells in filled:
        cells[column] = cells[column].removesuffix(".0")
    return bool(filled)


def _from_lines(lines: Sequence[str], file: InputFile, known: Known, quotes_are_text: bool) -> Tab:
    delimiter = _find_delimiter(lines, known, file)
    if spacing := delimited.find_spacing(lines, delimiter, known):
        _check_width(lines, " ", file.name)
        return Tab(file.name, _numbered(delimited.spaced_records(lines, spacing)), delimiter=" ")
    quoted = not quotes_are_text and (delimiter != "\t" or delimited.tabs_are_quoted(lines))
    _check_width(lines, delimiter, file.name)
    rows = _numbered(delimited.records(lines, delimiter, quoted, file.name))
    return Tab(file.name, rows, delimiter=delimiter)


def _numbered(records: Iterable[Sequence[str]]) -> list[Row]:
    rows = []
    for number, typed in enumerate(records, 1):
        cells = list(map(trim if "\ufeff" in "".join(typed) else str.strip, typed))
        if any(cells):
            rows.append(Row(number, cells))
    return rows


def _check_width(lines: Sequence[str], delimiter: str, name: str) -> None:
    # Sentences hold commas too, so this only stops what would not fit in memory.
    if sum(line.count(delimiter) for line in lines) > limits.MAX_CELLS:
        raise InputError(f"There are more cells than the limit of {limits.MAX_CELLS:,}.", file=name)


def _find_delimiter(lines: Sequence[str], known: Known, file: InputFile) -> str:
    """The one that reveals most column names, or else gives rows of equal length."""
    top = [line[: 10 * limits.MAX_CHARACTERS] for line in islice(filter(None, lines), 200)]

    def merit(delimiter: str) -> tuple[int, bool, bool, bool]:
        cells: list[list[str]] = []
        try:
            cells.extend(islice(delimited.records(top, delimiter, True, ""), _TOP_ROWS))
        except InputError:
            cells = [line.split(delimiter) for line in top[:_TOP_ROWS]]
        rows = _numbered(cells)
        start, names = find_header(rows, known)
        widths = {len(row.cells) for row in rows[start:]}
        even = len(widths) == 1
        columns = zip(*(row.cells for row in rows[start:]), strict=False)
        has_numbers = any(all(map(_NUMBER.fullmatch, cells)) for cells in columns)
        # Prose is full of commas, so only a CSV file's name or its numbers make them separators.
        plausible = delimiter == "\t" or file.suffix == ".csv"
        plausible |= has_numbers and min(widths, default=0) > 2
        splits = even and widths != {1} and plausible
        return names, splits, even and (plausible or names > 0), delimiter == usual

    usual = "," if file.suffix == ".csv" else "\t"
    return max(delimited.DELIMITERS, key=merit)


def find_header(rows: Sequence[Row], known: Known) -> tuple[int, int]:
    """Find where the table starts, below any title, and count the known names in that row."""
    top = rows[:_TOP_ROWS]
    if not top:
        return 0, 0
    filled = [sum(map(bool, row.cells)) for row in top]
    usual = max(Counter(filled).items(), key=lambda item: (item[1], item[0]))[0]
    first_full = next(index for index, count in enumerate(filled) if count >= usual)
    best, most = (first_full if len(top[0].cells) < usual or filled[0] == 1 else 0), 0
    for index, row in enumerate(top):
        # A name that other rows repeat in its column is a value, such as the system "Google".
        others = [other.cells for other in top if _differ(row, other)]
        short = (
            cell
            for place, cell in enumerate(row.cells[: limits.MAX_COLUMNS])
            if 0 < len(cell) <= 100 and not any(o[place : place + 1] == [cell] for o in others)
        )
        names = len({normalise_header(cell) for cell in short if known(cell)})
        # One familiar word further down is a sentence, unless only titles are above it.
        below_titles = index <= first_full or (usual == 1 and index < 3)
        if names > most and (names > 1 or below_titles) and (most < 2 or index <= first_full):
            best, most = index, names
    return best, most


def _differ(row: Row, other: Row) -> bool:
    """A second row of names may repeat those of the first, but it has no numbers."""
    return row.cells != other.cells and any(map(_NUMBER.fullmatch, other.cells))


def _with_header(name: str, rows: list[Row], known: Known, header_row: int | None) -> CellGrid:
    if header_row is None:
        start, names = find_header(rows, known)
        named = names > 0
    else:
        named = header_row > 0
        start = next((i for i, row in enumerate(rows) if row.number >= header_row), len(rows))
        if start == len(rows):
            raise InputError("There is no header in this row.", file=name, row=header_row)
    if named:
        header = rows[start]
        body = [row for row in rows[start + 1 :] if row.cells != header.cells]
        grid = CellGrid(name, header.cells, header.number, body)
        if repeats := len(rows) - start - 1 - len(body):
            grid.notes.append(f"Rows that repeat the header were left out: {repeats:,}.")
    else:
        widths = Counter(len(row.cells) for row in rows[start : start + _TOP_ROWS])
        grid = CellGrid(name, [""] * widths.most_common(1)[0][0], None, rows[start:])
    if start:
        grid.notes.append(f"The text above row {rows[start].number} was taken as a title.")
    return grid


def _check_row_lengths(grid: CellGrid) -> None:
    """A separator or line break that was typed into a sentence moves text to the wrong column."""
    width = len(grid.header)
    for row in grid.rows:
        if len(row.cells) > width and any(row.cells[width:]):
            mark = {"\t": "tab", " ": "space"}.get(grid.delimiter, f'"{grid.delimiter}"')
            raise grid.error(
                f"This row has {len(row.cells)} cells, but the table has {width} columns. "
                f"Put quotation marks around a cell that holds a {mark}.",
                row.number,
            )
    while width > 1 and grid.header_row and not grid.header[width - 1]:
        width -= 1
    short = [row for row in grid.rows if len(row.cells) < width]
    for first, second in pairwise(short):
        if second.number == first.number + 1 and len(first.cells + second.cells) == width + 1:
            raise grid.error(
                "This row and the next look like one row, broken in two. Put quotation marks "
                "around a cell that holds a line break, or give each row all its cells.",
                first.number,
            )
    if short:
        grid.notes.append(
            f"Rows with fewer cells than the header: {len(short):,}, first row {short[0].number}. "
            "Their last columns were taken as empty."
        )


def _squared(grid: CellGrid) -> CellGrid:
    """Give every row the same cells, and drop columns that have neither name nor content."""
    width = max(len(grid.header), max((len(row.cells) for row in grid.rows), default=0))
    if width * len(grid.rows) > limits.MAX_CELLS:
        raise grid.error(f"There are more cells than the limit of {limits.MAX_CELLS:,}.")
    header = grid.header + [""] * (width - len(grid.header))
    for row in grid.rows:
        if len(row.cells) < width:
            row.cells.extend([""] * (width - len(row.cells)))
    kept = [i for i in range(width) if header[i] or any(row.cells[i] for row in grid.rows)]
    if len(kept) > limits.MAX_COLUMNS:
        raise grid.error(f"There are more columns than the limit of {limits.MAX_COLUMNS}.")
    if len(kept) < width:
        grid.rows = [Row(row.number, [row.cells[i] for i in kept]) for row in grid.rows]
    grid.after_gaps = [n for n, (left, i) in enumerate(pairwise(kept), 1) if i > left + 1]
    grid.header = [header[i] or f"column {i + 1}" for i in kept]
    return grid
