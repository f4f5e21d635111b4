"""The formats, and how a file's format is recognised from its name and its first lines."""

import re
from collections.abc import Callable, Sequence

import webencodings

from annotation.formats.scores import number_in
from corpora.formats import delimited
from corpora.formats.files import InputFile
from corpora.formats.workbook import is_workbook
from ground.errors import InputError
from importing.reading.corpus import Corpus
from importing.reading.formats import alt, frmt, metric_files, mqm, tmx, wmt, xliff
from importing.reading.formats.appraise import is_appraise_row, read_appraise
from importing.reading.formats.pearmut import read_pearmut
from importing.reading.options import ReadOptions
from importing.reading.published.registry import TEST_SETS
from importing.reading.rating_records import RatingsFile
from importing.reading.sheets.tables import name_finder
from importing.reading.sheets.words import role_named

TEXT_READERS: dict[str, Callable[[Sequence[InputFile], Corpus, ReadOptions], None]] = {
    "alt": alt.read,
    "frmt": frmt.read,
    "tmx": tmx.read,
    "xliff": xliff.read,
    "wmt": wmt.read,
}
RATING_READERS: dict[str, Callable[[InputFile, ReadOptions], RatingsFile]] = {
    "mqm": mqm.read_mqm,
    "appraise": read_appraise,
    "pearmut": read_pearmut,
}
FORMATS = {
    "table": "Table (CSV, TSV, XLSX, ODS, JSON)",
    "lines": "Line-aligned text",
    "alt": "Asian Language Treebank",
    "frmt": "FRMT",
    "tmx": "TMX",
    "xliff": "XLIFF",
    "wmt": "WMT XML",
    **{name: test_set.label for name, test_set in TEST_SETS.items()},
    "mqm": "MQM TSV",
    "appraise": "Appraise CSV",
    "pearmut": "Pearmut JSONL",
    "metric": "A metric's own output",
}
OTHER_NAMES = {
    **dict.fromkeys(("csv", "tsv", "xlsx", "ods", "jsonl", "json"), "table"),
    **{"text": "lines", "txt": "lines", "xlf": "xliff", "xml": "wmt", "wmt-xml": "wmt"},
}

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".json", ".xlsx", ".ods", ".xls")
_XML_SUFFIXES = {".tmx": "tmx", ".xlf": "xliff", ".xliff": "xliff", ".xml": "wmt"}
_XML_ROOTS = {"tmx": "tmx", "xliff": "xliff", "dataset": "wmt"}
_XML_ROOT = re.compile(r"<(?:\w+:)?(tmx|xliff|dataset)[\s>]")
_WRAPPED = re.compile(r'(?<![^\t\n])"(?:[^"\t]++|"")*+"(?![^\t\r\n])')
_SOURCE_ROLES = {"source", "in-source", "text"}
_SEVERITIES = {"no-error", "minor", "major", "neutral", "critical"}
_TOP_LINES = 30


def format_named(name: str) -> str:
    name = OTHER_NAMES.get(name, name)
    if name and name not in FORMATS:
        raise InputError(f'"{name}" is not a format. Choose from: {", ".join(FORMATS)}.')
    return name


def detect_format(file: InputFile, options: ReadOptions, *, is_alone: bool) -> str:
    """A workbook is called a table here. Only its cells can show that it is another tool's."""
    if is_workbook(file):
        return "table"
    if options.expects in ("study", "scores") and metric_files.recognises(file):
        return "metric"
    size = 8192 if options.expects == "texts" else 1_000_000
    # It is not strict, because the cut may fall inside a character. The reader decodes strictly.
    start = webencodings.decode(file.data[:size], "utf-8")[0].lstrip()
    if options.expects in ("study", "ratings"):
        if start[:1] in ("{", "[") and re.search(r'"annotation"\s*:', start):
            return "pearmut"
        lines = re.split("[\r\n]+", start[:200_000])[:_TOP_LINES]
        if tool := tool_of([re.split("\t" if "\t" in line else "[,;|]", line) for line in lines]):
            return tool
    if options.expects in ("ratings", "scores"):
        return "table"
    return _format_of_texts(file, start[:8192], options, is_alone=is_alone)


def tool_of(rows: Sequence[Sequence[str]]) -> str:
    """The other tool whose ratings these first rows are, if any."""
    for row in rows[:_TOP_LINES]:
        cells = [cell.strip('" ').casefold() for cell in row]
        if {"score", "rating", "criterion"} & set(cells):
            return ""
        if {"category", "severity"} <= set(map(mqm.role_of, cells)):
            return "" if {"adequacy", "fluency"} & set(cells) else "mqm"
        # A table's own cells may say "ref" or "neutral" just where another format does.
        roles = {role_named(cell[:100]) for cell in cells} - {""}
        has_key = roles & {"segment", "source"} and len(roles) > 1
        if has_key and all(number_in(cell) is None for cell in cells):
            return ""
        if _SEVERITIES & set(cells[8:9]):
            return "mqm"
        if is_appraise_row(cells):
            return "appraise"
    return ""


def _format_of_texts(file: InputFile, start: str, options: ReadOptions, *, is_alone: bool) -> str:
    if start.startswith("<") and (root := _XML_ROOT.search(start)):
        return _XML_ROOTS[root[1]]
    if file.suffix in _XML_SUFFIXES:
        return _XML_SUFFIXES[file.suffix]
    # The line breaks inside a cell do not end its row.
    rows = _WRAPPED.sub(lambda cell: " ".join(cell[0].splitlines()), start).splitlines()
    lines = [line for line in rows if line.strip()][:_TOP_LINES]
    known = name_finder(options)
    roles = [
        {known(cell.strip('" ')[:100]) for cell in re.split(r"[\t,;|]", line)} - {""}
        for line in lines[:5]
    ]
    has_header = any(len(found) > 1 and found & {"segment", *_SOURCE_ROLES} for found in roles)
    has_alt_ids = any(alt.parse_line(line) and line.count("\t") < 2 for line in lines[:5])
    if file.suffix != ".csv" and not has_header and has_alt_ids:
        return "alt"
    if frmt.NAME.search(file.stem):
        return "frmt"
    # NTREX keeps its document ids in a TSV file with one column.
    if not is_alone and file.suffix == ".tsv" and "\t" not in start:
        return "lines"
    if has_header or file.suffix in _TABLE_SUFFIXES or start.startswith('{"'):
        return "table"
    if options.expects == "study" and delimited.find_spacing(lines[:-1] or lines, "\t", known):
        return "table"
    has_tabs = 2 * sum("\t" in line.strip() for line in lines) > len(lines)
    headers = _SOURCE_ROLES | ({"reference", "translation"} if file.is_pasted else set())
    names_its_column = any(found & headers for found in roles[:1])
    return "table" if is_alone and (has_tabs or names_its_column) else "lines"
