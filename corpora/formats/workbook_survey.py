"""Measure a spreadsheet before it is loaded: a few kilobytes can describe billions of cells."""

import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product
from zipfile import ZipFile

from defusedxml.ElementTree import DefusedXMLParser, fromstring

from corpora.formats import limits
from ground.errors import InputError

_ADDRESS = re.compile(r"([A-Za-z]{1,7})(\d{1,10})")


@dataclass
class Repairs:
    """What calamine reads as empty cells, by row and column from 1."""

    formulas: dict[tuple[int, int], str] = field(default_factory=dict)
    """These formulas have no saved result. They are texts like `=)` that a script wrote."""
    merged_down: list[tuple[int, int, int]] = field(default_factory=list)
    """The first row, last row and column of cells that were merged to share one value."""
    percentages: list[tuple[int, int]] = field(default_factory=list)
    """These cells are not empty, but show a hundred times their value."""


@dataclass
class _Part:
    """An XML parser's target that keeps the extent of one part of the archive."""

    shared_lengths: list[int]
    repairs: dict[str, Repairs]
    sheet: str = ""
    characters: int = 0
    percent_styles: frozenset[str] = frozenset()
    is_percent: bool = False
    merged: int = 0
    row: int = 0
    column: int = 0
    widest: int = 0
    rows_repeated: int = 1
    columns_repeated: int = 1
    cell_type: str = ""
    formula: str = ""
    has_value: bool = False
    length: int = 0
    pieces: list[str] = field(default_factory=list)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition("}")[2]
        self.pieces.clear()
        if name == "c":
            self.column += 1
            if address := _ADDRESS.fullmatch(attributes.get("r", "")):
                self.column, self.row = _column_number(address[1]), int(address[2])
            self.cell_type, self.formula = attributes.get("t", ""), ""
            self.length, self.has_value = 0, False
            self.is_percent = attributes.get("s") in self.percent_styles
        elif name == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif name == "si":
            self.length = 0
        elif name == "table":
            self.row = self.widest = 0
            self.sheet = next((v for key, v in attributes.items() if key.endswith("}name")), "")
        elif name == "mergeCell":
            match _ADDRESS.findall(attributes.get("ref", "")):
                case [(column, first), (last_column, last)] if column == last_column:
                    self._note_merge(int(first), int(last), _column_number(column))
        elif name == "table-row":
            self.rows_repeated = _count(attributes, "number-rows-repeated")
            self.row, self.column = self.row + self.rows_repeated, 0
        elif name in ("table-cell", "covered-table-cell"):
            self.columns_repeated = _count(attributes, "number-columns-repeated")
            self.column += self.columns_repeated
            if (spanned := _count(attributes, "number-rows-spanned")) > 1:
                self._note_merge(self.row, self.row + spanned - 1, self.column)
            self.has_value = any(key.endswith(("value-type", "formula")) for key in attributes)
            self.length = sum(len(text) for key, text in attributes.items() if "value" in key)
            self.is_percent = "percentage" in attributes.values()
        elif name == "s":
            self.length += _count(attributes, "c")

    def data(self, text: str) -> None:
        self.length += len(text)
        self.pieces.append(text)

    def end(self, tag: str) -> None:
        name = tag.rpartition("}")[2]
        if name == "v" and self.pieces:
            self.has_value = True
            if self.cell_type == "s":
                self.length = self.shared_lengths[int("".join(self.pieces))]
        elif name == "is":
            self.has_value = True
        elif name == "f":
            self.formula = "".join(self.pieces)
        elif name == "si":
            self.shared_lengths.append(self.length)
        elif name == "c" and self.formula and not self.has_value and self.cell_type != "str":
            self.repairs[self.sheet].formulas[self.row, self.column] = "=" + self.formula
            self._count_cell()
        elif name in ("c", "table-cell", "covered-table-cell") and self.has_value:
            self._count_cell()
            if self.is_percent:
                self.repairs[self.sheet].percentages += product(
                    range(self.row - self.rows_repeated + 1, self.row + 1),
                    range(self.column - self.columns_repeated + 1, self.column + 1),
                )

    def close(self) -> None:
        pass

    def _note_merge(self, first: int, last: int, column: int) -> None:
        self.merged += abs(last - first)
        if self.merged > limits.MAX_CELLS:
            raise InputError("The sheet has more merged cells than the limit allows.")
        self.repairs[self.sheet].merged_down.append((first, last, column))

    def _count_cell(self) -> None:
        self.widest = max(self.widest, self.column)
        self.characters += self.length * self.rows_repeated * self.columns_repeated
        if self.widest > limits.MAX_COLUMNS:
            problem = f"more columns than the limit of {limits.MAX_COLUMNS}"
        elif self.row > limits.MAX_ROWS or self.row * self.widest > limits.MAX_CELLS:
            problem = f"more cells than the limit of {limits.MAX_CELLS:,}"
        elif self.characters > limits.MAX_UNPACKED_BYTES:
            problem = "more text than the limit"
        else:
            return
        raise InputError(f"The sheet has {problem}. Delete any stray cells.", row=self.row)


def survey(archive: ZipFile) -> dict[str, Repairs]:
    """Refuse an oversized workbook, and return what each of its sheets needs once it is loaded."""
    members = archive.infolist()
    if sum(member.file_size for member in members) > limits.MAX_UNPACKED_BYTES:
        limit = limits.MAX_UNPACKED_BYTES // limits.MEGABYTE
        raise InputError(f"The spreadsheet unpacks to more than the limit of {limit:,} MB.")
    sheets = _sheet_parts(archive)
    shared = [item.filename for item in members if "sharedstrings" in item.filename.lower()]
    lengths: list[int] = []
    repairs: dict[str, Repairs] = defaultdict(Repairs)
    for path in shared:
        _scan(archive, path, _Part(lengths, repairs))
    characters, styles = 0, _percent_styles(archive)
    for name, path in sheets.items():
        part = _Part(lengths, repairs, name, characters, styles)
        characters = _scan(archive, path, part).characters
    return repairs


def _percent_styles(archive: ZipFile) -> frozenset[str]:
    if "xl/styles.xml" not in archive.namelist():
        return frozenset()
    styles = fromstring(archive.read("xl/styles.xml"))
    codes = {"9": "0%", "10": "0.00%"}
    codes |= {e.get("numFmtId"): e.get("formatCode", "") for e in styles.iterfind("{*}numFmts/*")}
    # A sign that is quoted or escaped is only text.
    formats = {key for key, code in codes.items() if "%" in re.sub(r'"[^"]*"|\\.', "", code)}
    cells = enumerate(styles.iterfind("{*}cellXfs/*"))
    return frozenset(str(place) for place, style in cells if style.get("numFmtId") in formats)


def _sheet_parts(archive: ZipFile) -> dict[str, str]:
    if "xl/workbook.xml" not in archive.namelist():
        return {"": "content.xml"}
    targets = {
        link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target")))[1:]
        for link in fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    }
    return {
        sheet.get("name"): targets[value]
        for sheet in fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and value in targets
    }


def _scan(archive: ZipFile, path: str, part: _Part) -> _Part:
    parser = DefusedXMLParser(target=part, forbid_dtd=True)
    with archive.open(path) as stream:
        while chunk := stream.read(limits.MEGABYTE):
            parser.feed(chunk)
    return part


def _count(attributes: dict[str, str], name: str) -> int:
    counts = (int(value) for key, value in attributes.items() if key.endswith("}" + name))
    return max(1, next(counts, 1))


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number
