"""Fill in a rating sheet as a judge would."""

import csv
import io
import shutil
import subprocess
from zipfile import ZipFile

import openpyxl
from openpyxl.writer.excel import ExcelWriter

from tests.support import skip_unless_ci


class Sheet:
    def __init__(self, data):
        self.book = openpyxl.load_workbook(io.BytesIO(data))
        self.tab = self.book.worksheets[1]
        headers = [cell.value.split("\n")[-1].strip("[]") for cell in self.tab[1]]
        self.rows = [dict(zip(headers, row, strict=True)) for row in self.tab.iter_rows(min_row=2)]

    def column(self, name):
        return [row[name].value for row in self.rows]

    def fill(self, index, **values):
        """`skip` and `comment` stand for their columns."""
        for name, value in values.items():
            row = self.rows[index]
            (row.get(name) or row[f"#{name}"]).value = value
        return self

    def sort(self, by, only=None):
        order = sorted(range(len(self.rows)), key=self.column(by).__getitem__, reverse=True)
        for name in only or self.rows[0]:
            cells = [(row[name].value, row[name].data_type) for row in self.rows]
            for row, index in zip(self.rows, order, strict=True):
                row[name].value, row[name].data_type = cells[index]
        return self

    def saved(self):
        self.book.save(file := io.BytesIO())
        return file.getvalue()

    def saved_at(self, moment):
        self.book.properties.modified = moment.replace(tzinfo=None)
        ExcelWriter(self.book, ZipFile(file := io.BytesIO(), "w")).save()
        return file.getvalue()

    def as_csv(self):
        csv.writer(text := io.StringIO()).writerows(self.tab.values)
        return text.getvalue().encode()


def saved_by_libreoffice(data, folder, form):
    """`form` is what `soffice --convert-to` takes."""
    if not shutil.which("soffice"):
        skip_unless_ci("This test needs LibreOffice's soffice on PATH")
    (source := folder / "sheet.xlsx").write_bytes(data)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        form,
        "--outdir",
        folder / form[:3],
    ]
    subprocess.run([*command, source], check=True, capture_output=True, timeout=300)
    [saved] = (folder / form[:3]).iterdir()
    return saved
