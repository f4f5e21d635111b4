"""The exports of Label Studio, Mechanical Turk and Qualtrics, made into ordinary tables."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from annotation.formats.exported import TAG_PREFIX
from corpora.formats import limits
from corpora.formats.grid import CellGrid, Row, Tab
from importing.reading.sheets.cells import listed
from importing.reading.sheets.contents import DraftColumn
from importing.reading.sheets.words import role_named

Record = dict[str, str]

_GIVEN = re.compile(r"(?:Input|Answer)\.")
_RADIO = re.compile(r"(Answer\..+)[._](-?\d+)(?:\.on)?")
_NUMBERED = re.compile(r"(.*\D)(\d{1,3})", re.DOTALL)
_MTURK_IDS = ("WorkerId", "AssignmentStatus")
_REFUSED = {"AssignmentStatus": "rejected", "was_cancelled": "true"}


def as_plain_table(grid: CellGrid) -> tuple[CellGrid, dict[int, str]]:
    """The table, and by row number the reasons for leaving out work that was not accepted."""
    if "annotations" in grid.header and any(name.startswith("data.") for name in grid.header):
        grid = _from_records(grid, _label_studio(grid))
    elif "WorkerId" in grid.header and any(name.startswith("Answer.") for name in grid.header):
        grid = _from_records(grid, _unstacked(_mechanical_turk(grid)))
    reasons: dict[int, str] = {}
    for name in _REFUSED.keys() & set(grid.header):
        place = grid.header.index(name)
        refused = [row for row in grid.rows if row.cells[place].casefold() == _REFUSED[name]]
        reasons |= {row.number: "work that was rejected or skipped" for row in refused}
        gone = set(map(id, refused))
        grid.rows = [row for row in grid.rows if id(row) not in gone]
    return grid, reasons


def _from_records(grid: CellGrid, records: Iterator[tuple[int, Record]]) -> CellGrid:
    rows = list(records)
    header = list(dict.fromkeys(name for _, record in rows for name in record))
    if len(header) > limits.MAX_COLUMNS or len(header) * len(rows) > limits.MAX_CELLS:
        raise grid.error("There are more questions than the limit on columns allows.")
    cells = [Row(number, [record.get(name, "") for name in header]) for number, record in rows]
    return replace(grid, header=header, rows=cells, after_gaps=[]) if header else grid


def _records(grid: CellGrid) -> Iterator[tuple[int, Record]]:
    return ((row.number, dict(zip(grid.header, row.cells, strict=True))) for row in grid.rows)


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _label_studio(grid: CellGrid) -> Iterator[tuple[int, Record]]:
    """Its full JSON has a task in each object, with the task's annotations inside."""
    for number, task in _records(grid):
        data = {name[5:]: cell for name, cell in task.items() if name.startswith("data.")}
        data.setdefault("id", task.get("id", ""))
        annotations = _objects(listed(task["annotations"]))
        if not annotations:
            yield number, data
        for annotation in annotations:
            judge = annotation.get("completed_by")
            judge = judge.get("email") or judge.get("id") if isinstance(judge, dict) else judge
            answers = defaultdict(list)
            for result in _objects(annotation.get("result")):
                answers[str(result.get("from_name"))].append(result.get("value"))
            cancelled = {"was_cancelled": "true"} if annotation.get("was_cancelled") else {}
            cells = {name: _answer(_objects(values)) for name, values in answers.items()}
            yield number, data | {"annotator": str(judge or "")} | cancelled | cells


def _answer(values: list[dict[str, Any]]) -> str:
    """As its CSV has it: typed text and a single choice are plain, and the rest is JSON."""
    match values:
        case [{"text": [*lines]}] | [{"choices": [_] as lines}]:
            return "\n".join(map(str, lines)).strip()
    return json.dumps(values, ensure_ascii=False)


def _mechanical_turk(grid: CellGrid) -> Iterator[tuple[int, Record]]:
    """Only the worker, the task's input and the answers matter among its thirty columns."""
    has_input = any(name.startswith("Input.") for name in grid.header)
    # A number that was put into the task is no answer, whatever it is called.
    numbers = {
        column.typed
        for place, name in enumerate(grid.header)
        if name.startswith("Input.") and not role_named(name[6:])
        if (column := DraftColumn(name, typed=name, place=place, rows=grid.rows)).is_numeric
    }
    for number, row in _records(grid):
        cells = {name: row[name] for name in row if _GIVEN.match(name) or name in _MTURK_IDS}
        for answers in _objects(listed(cells.pop("Answer.taskAnswers", ""))):
            for name, value in answers.items():
                choices = value if isinstance(value, dict) else {"": value}
                cells |= {f"Answer.{name}.{k}".rstrip("."): str(v) for k, v in choices.items()}
        record = {} if has_input else {"item": row.get("HITId", "")}
        for name, cell in cells.items():
            # A group of radio buttons has a column for each score, and one of them is true.
            if cell.casefold() in ("true", "false") and (radio := _RADIO.fullmatch(name)):
                name, cell = radio[1], radio[2] if cell.casefold() == "true" else ""
            short = _GIVEN.sub("", name, count=1)
            short = name if name[0] == "A" and f"Input.{short}" in cells else short
            short = TAG_PREFIX + short if name in numbers else short
            record[short] = record.get(short) or cell.replace("{}", "")
        yield number, record


def _unstacked(tasks: Iterator[tuple[int, Record]]) -> Iterator[tuple[int, Record]]:
    """A task with `source1` and `source2` is a row for each, with the answers of that number."""
    for number, task in tasks:
        parts = {name: _NUMBERED.fullmatch(name.removeprefix(TAG_PREFIX)) for name in task}
        places = [m[2] for m in parts.values() if m and role_named(m[1]) in ("source", "segment")]
        if len(set(places)) < 2:
            yield number, task
            continue
        shared = {name: cell for name, cell in task.items() if not parts[name]}
        for place in dict.fromkeys(places):
            own = {m[1]: task[name] for name, m in parts.items() if m and m[2] == place}
            yield number, shared | own


def with_one_header(tab: Tab) -> Tab:
    """Qualtrics has its questions in its second row, and their ids in its third."""
    if len(tab.rows) < 3 or not tab.rows[2].cells[0].startswith('{"ImportId"'):
        return tab
    places = [place for place, cell in enumerate(tab.rows[2].cells) if "QID" in cell]

    def asked(row: Row, first: str) -> Row:
        return Row(row.number, [first, *("".join(row.cells[i : i + 1]) for i in places)])

    rows = [asked(row, f"Respondent {row.number}") for row in tab.rows[3:]]
    return replace(tab, rows=[asked(tab.rows[1], "judge"), *rows])
