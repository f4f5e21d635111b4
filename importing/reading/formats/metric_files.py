"""The scores that metrics' own programs write, without a header."""

import json
import re
from pathlib import PurePosixPath

from annotation.formats.found_errors import of_xcomet
from annotation.formats.scores import number_in
from corpora.formats.files import InputFile, decode
from ground.errors import InputError
from importing.reading.options import ReadOptions
from importing.reading.records import MetricScores, ScoreRow
from importing.reading.sheets.cells import is_unscored

_SEGMENT_SCORES = ".seg.score"
_COMET_START = re.compile(rb'[^{\[]{0,100}\{\s*"[^"]*"\s*:\s*\[\s*(\{|\])')


def recognises(file: InputFile) -> bool:
    start = file.data[:5000].replace(b"\0", b"")
    is_comet = file.suffix == ".json" and _COMET_START.match(start) and b'"src"' in start
    return bool(is_comet) or file.name.lower().endswith((_SEGMENT_SCORES, ".sys.score"))


def read(file: InputFile, options: ReadOptions) -> MetricScores:
    if file.suffix == ".json":
        return MetricScores(options.metric or "COMET", file.name, _comet_rows(file))
    if not file.name.lower().endswith(_SEGMENT_SCORES):
        raise file.error("This has a score per system. Use the .seg.score file.")
    name = options.metric or PurePosixPath(file.name).name[: -len(_SEGMENT_SCORES)]
    return MetricScores(name, file.name, read_segment_scores(file, options.decimal_mark))


def read_segment_scores(file: InputFile, decimal_mark: str = "") -> list[ScoreRow]:
    lines = enumerate(decode(file).splitlines(), 1)
    rows = [(number, line.rsplit(None, 1)) for number, line in lines if line.strip()]
    return in_order(file.name, rows, decimal_mark)


def in_order(file: str, rows: list[tuple[int, list[str]]], decimal_mark: str) -> list[ScoreRow]:
    """Each row has a score, perhaps after a system's name, in the order of the segments."""
    if any(len(cells) > 2 for _, cells in rows):
        raise InputError("Add a header that names the segment, system and score.", file=file, row=1)
    if any("," in cells[-1] and number_in(cells[-1]) is not None for _, cells in rows):
        decimal_mark = decimal_mark or ","
    return [
        ScoreRow(number, "".join(system).strip(), None, _number(score, file, number, decimal_mark))
        for number, (*system, score) in rows
    ]


def _comet_rows(file: InputFile) -> list[ScoreRow]:
    try:
        return [
            ScoreRow(
                number,
                PurePosixPath(path).stem,
                None,
                _number(str(entry["COMET"]), file.name, number, ""),
                str(entry["mt"]),
                str(entry["ref"]) if "ref" in entry else None,
                of_xcomet(entry),
            )
            for path, entries in json.loads(decode(file)).items()
            for number, entry in enumerate(entries, 1)
        ]
    except (ValueError, OverflowError, KeyError, TypeError, RecursionError):
        raise file.error("This is not what comet-score --to_json writes.") from None


def _number(cell: str, file: str, row: int, decimal_mark: str) -> float | None:
    if is_unscored(cell := cell.strip()):
        return None
    if (value := number_in(cell, decimal_mark)) is None:
        advice = " Say which the decimal mark is: --decimal-mark." * bool(number_in(cell, ","))
        raise InputError(f'"{cell[:40]}" is not a score.{advice}', file=file, row=row)
    return value
