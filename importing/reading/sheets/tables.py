"""Read a file of tables: every tab, and in each every language pair and dataset."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import PurePath

from corpora.formats.files import check_part_count
from corpora.formats.grid import CellGrid, Row, Tab
from corpora.formats.headers import normalise_header
from ground.errors import InputError
from importing.reading.corpus import Corpus, SwappedLanguages
from importing.reading.directions import (
    OTHER_PAIR,
    Direction,
    agree,
    describe,
    filled_in,
    known_language,
)
from importing.reading.formats.metric_files import in_order
from importing.reading.options import ReadOptions
from importing.reading.records import (
    SHOWN_ROWS,
    MetricScores,
    Part,
    Piece,
    Question,
    ReadStudy,
    Sheet,
    SheetColumn,
)
from importing.reading.sheets import roles, words
from importing.reading.sheets.contents import Columns
from importing.reading.sheets.headers import blocks_of, with_header
from importing.reading.sheets.languages import find_direction, rows_by_direction
from importing.reading.sheets.other_rows import rows_that_do_not_count
from importing.reading.sheets.platforms import as_plain_table, with_one_header
from importing.reading.sheets.rows import RowReader
from importing.reading.sheets.segments import Spellings
from importing.reading.sheets.text_columns import role_by_language

_ASIDES = frozenset(
    {"summary", "averages", "means", "overview", "stats", "statistics", "readme", "instructions"}
    | {"guidelines", "rubric", "legend", "chart", "charts", "pivot"}
)
_OWN_EXPORTS = (["segment", "document", "source"], ["segment", "system", "translation"])


@dataclass(eq=False)
class _Table:
    """The rows of one tab that go in one direction."""

    tab: Tab
    grid: CellGrid
    columns: Columns
    direction: Direction
    questions: list[Question]
    left_out: dict[int, str]


def name_finder(options: ReadOptions) -> Callable[[str], str]:
    """Says what a cell would name, if it stood in a header."""
    chosen = {normalise_header(key.rpartition("!")[2]) for key in options.columns}
    chosen |= {normalise_header(options.metric)} - {""}
    source, target = options.pair or filled_in(options.direction, ("en", "my"))

    @lru_cache(maxsize=4096)
    def known(cell: str) -> str:
        if role := words.role_named(cell) or role_by_language(cell, (source, target)):
            return role
        is_short = len(words.words_in(cell)) < 5 and cell[-1:] not in ".။"
        is_score = is_short and options.expects != "texts" and words.is_criterion_name(cell)
        return "score" if is_score or normalise_header(cell) in chosen else ""

    return known


def read_tables(
    tabs: list[Tab], options: ReadOptions, study: ReadStudy, spellings: Spellings
) -> list[Piece]:
    file, known = tabs[0].file, name_finder(options)
    study.notes += [f"{file}: {note}" for note in tabs[0].notes if not options.sheet]
    if options.sheet and tabs[0].name:
        tabs = [tab for tab in tabs if tab.name == options.sheet]
        if not tabs:
            raise InputError(f'There is no sheet "{options.sheet}" with data.', file=file)
    tabs = [block for tab in tabs for block in blocks_of(with_one_header(tab), known)]
    check_part_count(len(tabs), file)
    long_enough = [
        tab for tab in tabs if tab.rows and tab.rows[-1].number >= (options.header_row or 0)
    ]
    tables = [
        table
        for tab in long_enough or tabs
        for table in _understand(tab, options, study, is_alone=len(tabs) == 1)
    ]
    tables = _in_direction(_with_data(tables, options), options, study)
    for tab in tabs:
        is_reported = any((gone.file, gone.sheet) == (file, tab.name) for gone in study.left_out)
        if not is_reported and not any(table.tab is tab for table in tables):
            reason = "a sheet in which no segments or ratings were recognised"
            for sheet in study.sheets:
                if (sheet.file, sheet.name) == (file, tab.name):
                    sheet.columns = [
                        SheetColumn(column.header, "ignore") for column in sheet.columns
                    ]
            study.leave_out(file, tab.name, dict.fromkeys((r.number for r in tab.rows), reason))
    for table in tables:
        for column in table.columns.of("output"):
            spellings.of("system", column.name)
        study.questions += [q._replace(file=table.grid.file) for q in table.questions]
    pieces = []
    for table in tables:
        pieces += _pieces(table, options, study, spellings)
        check_part_count(len(pieces), file)
    return pieces


def _understand(
    tab: Tab, options: ReadOptions, study: ReadStudy, *, is_alone: bool
) -> list[_Table]:
    place = tab.file if is_alone else f"{tab.file}, sheet “{tab.name}”"
    grid, is_tiered = with_header(
        replace(tab, file=place),
        name_finder(options),
        options.header_row,
        options.pair or ("en", "my"),
    )
    if options.expects != "texts" or grid.header[:3] in _OWN_EXPORTS:
        grid = grid.unguarded()
    grid, left_out = as_plain_table(grid)
    columns = roles.named_columns(grid, tab.name, options)
    groups = rows_by_direction(columns, options)
    check_part_count(len(groups), tab.file)
    tables: list[_Table] = []
    stem = PurePath(tab.file).stem
    for stated, rows in groups.items():
        own = replace(grid, rows=rows, notes=[] if tables else grid.notes)
        if len(groups) > 1:
            columns = roles.named_columns(own, tab.name, options)
        questions: list[Question] = []
        direction = stated if len(groups) > 1 else options.direction_of(tab.name, stem) or stated
        if not all(direction) and not (is_alone and all(options.direction)):
            found, questions = find_direction(columns, tab.name, stem, options)
            direction = filled_in(direction, found) if agree(direction, found) else direction
        is_wanted = agree(direction, options.direction) or options.keep_languages
        if is_wanted:
            direction = filled_in(options.direction, direction)
        reading = (known_language(direction[0]), known_language(direction[1]))
        about_roles = roles.find_roles(columns, own, reading, options, is_tiered=is_tiered)
        questions = (questions if columns.of("source") else []) + about_roles
        tables.append(_Table(tab, own, columns, direction, questions, {} if tables else left_out))
    shown = next((t for t in tables if agree(t.direction, options.direction)), tables[0])
    first_rows = [(row.number, list(row.cells)) for row in grid.rows[:SHOWN_ROWS]]
    columns_shown = [column.shown() for column in shown.columns]
    study.sheets.append(
        Sheet(tab.file, tab.name, columns_shown, grid.header_row, first_rows, len(grid.rows))
    )
    return tables


def _with_data(tables: list[_Table], options: ReadOptions) -> list[_Table]:
    """A workbook's notes, rubric and summary are no part of the study."""
    if len({id(table.tab) for table in tables}) == 1:
        return tables
    plain = [table for table in tables if _is_plainly_data(table, options)]
    readable = [t for t in tables if not roles.fault_of(t.columns, t.grid, options)]
    readable = [t for t in readable if not words.mentions(t.tab.name, _ASIDES | words.COMMENTS)]
    if not plain:
        return readable or tables[:1]
    headers = {tuple(table.grid.header) for table in plain}
    return [t for t in tables if t in plain or (t in readable and tuple(t.grid.header) in headers)]


def _is_plainly_data(table: _Table, options: ReadOptions) -> bool:
    columns = table.columns
    if not table.grid.rows or (options.expects == "ratings" and not columns.is_rated):
        return False
    texts = columns.of("reference", "output", "translation")
    if source := columns.first("source"):
        is_named = name_finder(options)(source.typed) not in ("", "score")
        return bool(texts) or source.is_chosen or is_named
    has_segments = columns.of("segment") or columns.is_form
    is_aside = words.mentions(table.tab.name, _ASIDES | words.SUMMARIES)
    return bool(has_segments and (texts or columns.of("score", "metric")) and not is_aside)


def _in_direction(tables: list[_Table], options: ReadOptions, study: ReadStudy) -> list[_Table]:
    """Where the researcher fixed a direction, rows in any other are left out."""
    wanted = [table for table in tables if agree(table.direction, options.direction)]
    if not wanted:
        first = tables[0]
        swapped = agree(first.direction, options.direction[::-1])
        raise (SwappedLanguages if swapped else InputError)(
            f"The languages {'look swapped' if swapped else 'differ'}: the file says "
            f"{describe(first.direction)}, but the dataset is {describe(options.direction)}.",
            file=first.grid.file,
            row=first.grid.rows[0].number if first.grid.rows else None,
        )
    for table in tables:
        if table not in wanted:
            numbers = (row.number for row in table.grid.rows)
            study.leave_out(table.tab.file, table.tab.name, dict.fromkeys(numbers, OTHER_PAIR))
    return wanted


def _pieces(
    table: _Table, options: ReadOptions, study: ReadStudy, spellings: Spellings
) -> list[Piece]:
    tab, grid, columns = table.tab, table.grid, table.columns
    direction = known_language(table.direction[0]), known_language(table.direction[1])
    if options.expects == "scores" and grid.header_row is None:
        rows = in_order(grid.file, list(grid.rows), options.decimal_mark)
        part = Part("", Corpus(*direction), scores=[MetricScores(options.metric, grid.file, rows)])
        return [Piece(part, tab.file, tab.name)]
    if fault := roles.fault_of(columns, grid, options):
        raise grid.error(fault, grid.header_row or None)
    left_out = table.left_out | rows_that_do_not_count(columns)
    counted = [row for row in grid.rows if row.number not in left_out]
    _refuse_formulas(table, counted)
    if not columns.of("segment", "source") and not columns.is_rated:
        counted = _with_empty_rows(counted, grid, options)
    pieces: list[Piece] = []
    for split, rows_of_split in _by_dataset(counted, columns, grid).items():
        reader = RowReader(replace(grid, rows=rows_of_split), columns, options, spellings)
        part = reader.read(direction, {} if pieces else left_out)
        study.questions += [question._replace(file=grid.file) for question in reader.questions]
        left_out |= reader.left_out
        pieces.append(Piece(part, tab.file, tab.name, split))
    study.leave_out(tab.file, tab.name, left_out)
    if unused_names := [c.header for c in columns.of("ignore") if c.sample and not c.is_chosen]:
        grid.notes.append(f"Columns not used: {', '.join(unused_names)}.")
    study.notes += [f"{grid.file}: {note}" for note in grid.notes]
    return pieces


def _refuse_formulas(table: _Table, rows: Sequence[Row]) -> None:
    used = [column for column in table.columns if column.role != "ignore"]
    for row in rows if table.tab.formulas else ():
        for column in used:
            if (cell := row.cells[column.place]) in table.tab.formulas:
                raise table.grid.error(
                    f"“{cell[:60]}” under “{column.header}” is a formula whose result was not "
                    "saved. Open the file in a spreadsheet program, and save it again.",
                    row.number,
                )


def _with_empty_rows(rows: list[Row], grid: CellGrid, options: ReadOptions) -> list[Row]:
    """Where rows go by their order, an empty row stands for a segment too."""
    first = (grid.header_row or 0) + 1
    numbers = range(first, first + len(options.stored_keys))
    if not rows or len(rows) >= len(numbers) or rows[-1].number != numbers[-1]:
        return rows
    by_number = {row.number: row for row in rows}
    return [by_number.get(number) or Row(number, [""] * len(grid.header)) for number in numbers]


def _by_dataset(rows: Sequence[Row], columns: Columns, grid: CellGrid) -> dict[str, list[Row]]:
    """A dataset's name may be written once, above its rows."""
    if not (column := columns.first("dataset")) or not rows:
        return {"": list(rows)}
    groups, spellings, name = defaultdict(list), Spellings(), ""
    for row in rows:
        name = spellings.of("dataset", row.cells[column.place] or name)
        groups[name].append(row)
    check_part_count(len(groups), grid.file)
    return groups
