"""XLSX: typed cells, so that text is never taken for a number, a link or a formula."""

import re
import tempfile
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from ground.tables import Cell, Table
from ground.tables.writers.cells import value_of

ROWS_PER_SHEET = 1_048_575
"""This is Excel's limit, less the header. A longer table continues on further sheets."""
LONGEST_CELL = 32_767
BURMESE_FONT = "Myanmar Text"


def write_xlsx(table: Table) -> Iterator[bytes]:
    import xlsxwriter

    # The folder takes XlsxWriter's own scratch files with it, even if a row cannot be read.
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        workbook = xlsxwriter.Workbook(file, options)
        # The date is fixed, so that the same data gives the same file.
        workbook.set_properties({"title": table.title, "created": datetime(2000, 1, 1)})
        _fill(workbook, table)
        workbook.close()
        file.seek(0)
        while chunk := file.read(1 << 16):
            yield chunk


def _fill(workbook: Any, table: Table) -> None:
    name = re.sub(r"[^\w -]", "-", table.name)[:24] or "table"
    sheet = _add_sheet(workbook, table, name)
    notes = list(table.notes)
    for index, row in enumerate(table.rows):
        part, line = divmod(index, ROWS_PER_SHEET)
        if part and not line:
            sheet = _add_sheet(workbook, table, f"{name} {part + 1}")
        for place, column in enumerate(table.columns):
            value = value_of(row, column)
            if isinstance(value, str) and len(value) > LONGEST_CELL:
                notes.append(f"Row {index + 2}: “{column.key}” is cut short. CSV has all of it.")
            write_cell(sheet, line + 1, place, value)
    if notes:
        about = workbook.add_worksheet("About this table")
        about.set_column(0, 0, 110, workbook.add_format({"text_wrap": True}))
        for line, note in enumerate([table.title, *notes]):
            write_cell(about, line, 0, note)


def _add_sheet(workbook: Any, table: Table, name: str) -> Any:
    sheet = workbook.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    bold = workbook.add_format({"bold": True, "bottom": 1})
    for place, column in enumerate(table.columns):
        style: dict[str, str | bool] = {"valign": "top"}
        if column.language:
            # As Text, a sentence that is typed or edited here does not become a formula or a date.
            style |= {"text_wrap": True, "num_format": "@"}
        if column.language == "my":
            style["font_name"] = BURMESE_FONT
        width = 60 if column.language else max(len(column.key) + 3, 14)
        sheet.set_column(place, place, width, workbook.add_format(style))
        write_cell(sheet, 0, place, column.key, bold)
    return sheet


def write_cell(sheet: Any, line: int, place: int, value: Cell, *style: Any) -> None:
    if value is None or value == "":
        return
    if isinstance(value, bool):
        sheet.write_boolean(line, place, value, *style)
    elif not isinstance(value, str):
        sheet.write_number(line, place, value, *style)
    elif (text := value[:LONGEST_CELL]).startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy this into the file as markup. In pieces, it is escaped.
        sheet.write_rich_string(line, place, text[:1], text[1:2], text[2:], *style)
    else:
        sheet.write_string(line, place, text, *style)
