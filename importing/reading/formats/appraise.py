"""Appraise's CSV export, which has no header and keeps every revision."""

import json
import re
from collections import defaultdict
from typing import NamedTuple

from annotation.formats.marks import Mark, marks_from_json
from annotation.formats.scores import number_in
from corpora.formats.files import InputFile
from corpora.formats.grid import Row, read_grid
from ground.errors import InputError
from importing.reading.corpus import ReadSegment
from importing.reading.directions import known_language
from importing.reading.options import ReadOptions
from importing.reading.rating_records import CriterionRecord, RatingRecord, RatingsFile

_ITEM_TYPES = ("TGT", "BAD", "REF", "CHK")
_FEWEST_COLUMNS = 9
# A "#" adds the system or a mark to a document's name, but WMT joins the name's parts by "_#_".
_SUFFIX = re.compile("(?<![_#])#|#(?![_#])")


class _Line(NamedTuple):
    row: int
    user: str
    system: str
    item: str
    kind: str
    languages: tuple[str, str]
    score: float
    document: str
    is_whole_document: bool
    marks: list[Mark] | None
    ended: float

    @property
    def screen(self) -> tuple[str, ...]:
        return self.user, self.system, self.item, self.document

    @property
    def document_name(self) -> str:
        return _SUFFIX.split(self.document)[0]


def is_appraise_row(cells: list[str]) -> bool:
    return len(cells) >= _FEWEST_COLUMNS and cells[3].upper() in _ITEM_TYPES


def read_appraise(file: InputFile, options: ReadOptions) -> RatingsFile:
    grid = read_grid(file, header_row=0)
    rows = grid.rows
    if rows and not any(number_in(cell) is not None for cell in rows[0].cells):
        rows = rows[1:]  # a header that someone has added
    result = RatingsFile(file.name, "appraise", len(rows), notes=list(grid.notes))
    lines = []
    for row in rows:
        try:
            lines.append(_parse(row))
        except InputError as error:
            raise result.error(error.message, row.number) from None
    latest = _latest(result, _in_one_direction(result, lines, options))
    real = [line for line in latest if line.kind == "TGT"]
    repeats = {line.screen: line for line in latest if line.kind == "CHK"}
    _add_criteria(result, real)
    for line, segment in zip(real, _segment_keys(result, real, options), strict=True):
        result.segments.setdefault(
            segment, ReadSegment(file.name, line.row, segment, document=line.document_name)
        )
        repeat = repeats.pop(line.screen, None)
        for key in result.criteria:
            rating = _rating(line, segment, key)
            rating.second = _rating(repeat, segment, key) if repeat else None
            result.ratings.append(rating)
    for line in repeats.values():
        result.leave_out(line.row, "a repeat (CHK) with no first rating")
    return result


def _parse(row: Row) -> _Line:
    if not is_appraise_row(row.cells):
        raise InputError(
            "An Appraise row has at least nine cells, and the fourth is TGT, BAD, REF or CHK."
        )
    user, system, item, kind, source, target, score_text, *rest = row.cells
    if (score := number_in(score_text)) is None:
        raise InputError(f"The score “{score_text[:60]}” is not a number.")
    document, is_whole_document, marks = "", False, None
    if rest[1].casefold() in ("true", "false"):
        document, is_whole_document, rest = rest[0], rest[1].casefold() == "true", rest[2:]
    if len(rest) > 2 and number_in(rest[0]) is None:
        marks, rest = _spans(rest[0]), rest[1:]
    if len(rest) < 2 or (ended := number_in(rest[1])) is None:
        raise InputError("The start and end times are missing, or are not numbers.")
    languages = source.casefold(), target.casefold()
    details = score, document, is_whole_document, marks, ended
    return _Line(row.number, user, system, item, kind.upper(), languages, *details)


def _spans(cell: str) -> list[Mark]:
    try:
        spans = json.loads(cell or "[]")
    except (ValueError, RecursionError):
        raise InputError("The error spans are not valid JSON.") from None
    return marks_from_json(spans.get("mqm") if isinstance(spans, dict) else spans, None)


def _in_one_direction(result: RatingsFile, lines: list[_Line], options: ReadOptions) -> list[_Line]:
    """Scores from different language pairs must not be averaged together."""
    pairs = {
        pair: (known_language(pair[0]), known_language(pair[1]))
        for pair in dict.fromkeys(line.languages for line in lines if not _is_tutorial(line))
    }
    wanted = [
        pair
        for pair, (source, target) in pairs.items()
        if options.source_language in ("", source) and options.target_language in ("", target)
    ]
    if pairs and len(wanted) != 1:
        names = ", ".join("-".join(pair) for pair in pairs)
        raise result.error(f"The file has the language pairs {names}. Say which one to import.")
    kept = []
    for line in lines:
        if _is_tutorial(line):
            result.leave_out(line.row, "a tutorial")
        elif line.languages != wanted[0]:
            result.leave_out(line.row, "another language pair")
        else:
            result.languages = pairs[line.languages]
            kept.append(line)
    return kept


def _is_tutorial(line: _Line) -> bool:
    """WMT names these `ende-tutorial1`, as both system and document."""
    name = line.document or line.system
    return "tutorial" in name.casefold() and ("#" not in name or "tutorial" in line.system)


def _latest(result: RatingsFile, lines: list[_Line]) -> list[_Line]:
    latest: dict[tuple[str, ...], _Line] = {}
    for line in sorted(lines, key=lambda line: (line.ended, line.row)):
        if reason := _reason_to_leave_out(line):
            result.leave_out(line.row, reason)
            continue
        if earlier := latest.get(key := (line.kind, *line.screen)):
            result.leave_out(earlier.row, "replaced by the same judge's later rating")
        latest[key] = line
    return sorted(latest.values(), key=lambda line: (line.user, len(line.item), line.item))


def _reason_to_leave_out(line: _Line) -> str:
    if line.kind in ("BAD", "REF"):
        return f"a control ({line.kind})"
    if "#dup" in line.document or "#incomplete" in line.document:
        return "a document that only fills up a batch (#duplicate)"
    return "a score for a whole document" if line.is_whole_document else ""


def _add_criteria(result: RatingsFile, lines: list[_Line]) -> None:
    marks = [mark for line in lines for mark in line.marks or ()]
    has_categories = any(mark.category for mark in marks)
    # An MQM campaign asks for no score, and Appraise writes 0 for it.
    if not has_categories or any(line.score for line in lines):
        result.criteria["score"] = CriterionRecord(scale=(0, 100))
    if marks:
        key = "mqm" if has_categories else "spans"
        result.criteria[key] = CriterionRecord(kind="spans", lower_is_better=True)


def _segment_keys(result: RatingsFile, lines: list[_Line], options: ReadOptions) -> list[str]:
    """An item's number is a slot in one user's batch, unless the researcher knows otherwise."""
    keys = [line.item if options.shared_items else f"{line.user}:{line.item}" for line in lines]
    documents = [line.document_name for line in lines]
    by_key: dict[str, set[str]] = defaultdict(set)
    for key, document in zip(keys, documents, strict=True):
        by_key[key].add(document)
    if not options.shared_items:
        result.ids_begin_with_judge = True
        result.notes.append(
            "Each judge's item is its own segment. If the item numbers are the test set's "
            "segments, import with shared items to get agreement and paired tests."
        )
    if all(len(names) == 1 for names in by_key.values()):
        return keys
    return [f"{key}:{document}" for key, document in zip(keys, documents, strict=True)]


def _rating(line: _Line, segment: str, criterion: str) -> RatingRecord:
    rating = RatingRecord(line.row, segment, line.system, line.user, criterion)
    if criterion == "score":
        rating.value = line.score
    else:
        rating.marks = line.marks or []
    return rating
