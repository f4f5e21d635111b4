"""XLSX and ODS."""

import datetime
import io
import re
import zlib
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from defusedxml.ElementTree import ParseError
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from corpora.formats.files import InputFile
from corpora.formats.workbook_survey import Repairs, survey
from ground.errors import InputError

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SAVED_AT = re.compile(rb"<(?:dcterms:modified|dc:date)\b[^<>]*>([^<]+)<")
# A function or a cell's address tells a formula from a text such as `=)` that a script wrote.
_COMPUTES = re.compile(r"[A-Z]\(|\b[A-Z]{1,3}\$?\d+\b|^=[a-z]+\(")
_DAMAGE = (
    *(BadZipFile, CalamineError, ParseError, zlib.error),
    *(EOFError, LookupError, OSError, RuntimeError, TypeError, ValueError),
)


class Worksheet(NamedTuple):
    rows: list[list[str]]
    """They are text, and start at the first row. A percentage is 80%, as it is in a CSV file."""
    formulas: frozenset[str]
    """These cells of `rows` are formulas whose results the file lacks."""


def is_workbook(file: InputFile) -> bool:
    return file.data.startswith((_ZIP, _OLD_OFFICE))


def read_sheets(file: InputFile) -> dict[str, Worksheet | None]:
    """Give every sheet by its name. A hidden one is not read, and is None."""
    if file.data.startswith(_OLD_OFFICE):
        raise file.error("This is an old XLS file, or has a password. Save it as XLSX without one.")
    try:
        return _load(file)
    except InputError as error:
        raise file.error(error.message, error.row) from None
    except _DAMAGE:
        raise file.error("The file is damaged, or is not an XLSX or ODS spreadsheet.") from None


def saved_at(file: InputFile) -> datetime.datetime | None:
    """Say when the workbook claims that it was last saved. A time without a zone is read as UTC."""
    try:
        with ZipFile(io.BytesIO(file.data)) as archive:
            name = "meta.xml" if "meta.xml" in archive.namelist() else "docProps/core.xml"
            with archive.open(name) as properties:
                found = _SAVED_AT.findall(properties.read(100_000))
        moment = datetime.datetime.fromisoformat(found[0].decode())
    except _DAMAGE:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=datetime.UTC)


def _load(file: InputFile) -> dict[str, Worksheet | None]:
    with ZipFile(io.BytesIO(file.data)) as archive:
        repairs = survey(archive)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
    sheets: dict[str, Worksheet | None] = {}
    for sheet in workbook.sheets_metadata:
        if sheet.typ != SheetTypeEnum.WorkSheet:
            continue
        if sheet.visible != SheetVisibleEnum.Visible:
            sheets[sheet.name] = None
            continue
        values = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
            skip_empty_area=False, preserve_errors=True
        )
        rows = [[_as_text(value) for value in row] for row in values]
        for row, column in repairs[sheet.name].percentages:
            if isinstance(value := values[row - 1][column - 1], int | float):
                rows[row - 1][column - 1] = f"{100 * value:.12g}%"
        _repair(rows, repairs[sheet.name])
        for number, cells in enumerate(rows, 1):
            if "\0" in "".join(cells):
                raise InputError("There is a NUL character in a cell.", row=number)
        formulas = filter(_COMPUTES.search, repairs[sheet.name].formulas.values())
        sheets[sheet.name] = Worksheet(rows, frozenset(map(str.strip, formulas)))
    return sheets


def _repair(rows: list[list[str]], repairs: Repairs) -> None:
    for (row, column), formula in repairs.formulas.items():
        rows.extend([] for _ in range(row - len(rows)))
        rows[row - 1].extend([""] * (column - len(rows[row - 1])))
        rows[row - 1][column - 1] = formula
    for first, last, column in repairs.merged_down:
        merged = [cells for cells in rows[first - 1 : last] if len(cells) >= column]
        for cells in merged[1:]:
            # A row that holds nothing else stays empty.
            cells[column - 1] = merged[0][column - 1] if any(cells) else ""


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value.replace("\r\n", "\n")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, int | float | datetime.date | datetime.time | datetime.timedelta):
        return str(value)
    return str(getattr(value, "value", ""))
