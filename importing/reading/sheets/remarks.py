"""Read what stands beside a row's scores: errors, post-edits, comments and who the judge is."""

from annotation.formats.exported import EDITS, ERROR_TAGS, ESA_SPANS
from corpora.formats.grid import Row
from ground.errors import InputError
from importing.reading.rating_checks import MAX_CATEGORIES
from importing.reading.rating_records import CriterionRecord, RatingRecord
from importing.reading.sheets.cells import errors_in
from importing.reading.sheets.contents import Columns, DraftColumn
from importing.reading.sheets.ratings import RatingReader, Scored, Who
from importing.reading.sheets.segments import Systems
from importing.reading.sheets.system_names import systems_named

_KINDS = {ERROR_TAGS: "choice", ESA_SPANS: "spans", EDITS: "text"}


class RemarkReader:
    def __init__(self, columns: Columns, ratings: RatingReader) -> None:
        self.reader, self.file = ratings, ratings.file
        self.columns = columns.of("errors", "post-edit") + columns.of("comment", "judge-attribute")
        self.records: dict[tuple[Who, str], RatingRecord] = {}
        self.rows_of_more_errors: set[int] = set()
        """Each repeats an earlier row's score, only to add an error to it."""

    def read(self, row: Row, key: str, systems: Systems, scored: Scored) -> None:
        for column in self.columns:
            cell = row.cells[column.place]
            ratings = [rating for score, rating in scored if _is_about(column, score)]
            if column.role == "errors":
                # Beside a score, an empty cell means that the judge found no error.
                whos = dict.fromkeys((r.segment, r.system, r.judge) for r in ratings)
                for who in whos or ([self.reader.who(row, column, key, systems)] if cell else []):
                    record = self._add_errors(row, column, who)
                    scored += [] if ratings else [(column, record)]
            elif cell and column.role == "post-edit":
                record = self._record(row, self.reader.who(row, column, key, systems), EDITS)
                if record.edited not in ("", cell):
                    raise InputError(f"Row {record.row} has another post-edit of this translation.")
                record.edited = cell
                scored += [] if ratings else [(column, record)]
            elif cell and column.role == "comment":
                _comment(cell, ratings)
            elif cell:
                for rating in ratings:
                    self.file.judge_attributes.setdefault(rating.judge, {})[column.name] = cell

    def _record(self, row: Row, who: Who, criterion: str) -> RatingRecord:
        """A translation has one such record from each judge, and several rows may add to it."""
        if (who, criterion) not in self.records:
            kind = CriterionRecord(_KINDS[criterion], lower_is_better=criterion != ERROR_TAGS)
            if self.file.criteria.setdefault(criterion, kind).kind != kind.kind:
                raise InputError(f"A score cannot be called “{criterion}” here. Rename it.")
            self.records[who, criterion] = RatingRecord(row.number, *who, criterion)
            self.file.ratings.append(self.records[who, criterion])
        return self.records[who, criterion]

    def _add_errors(self, row: Row, column: DraftColumn, who: Who) -> RatingRecord:
        tags, marks = errors_in(row.cells[column.place])
        record = self._record(row, who, ESA_SPANS if column.has_spans else ERROR_TAGS)
        known = {*(record.marks or ()), *(record.choices or ())}
        if len(known) + len(tags) + len(marks) > MAX_CATEGORIES:
            raise InputError(f"A translation has more errors than the limit of {MAX_CATEGORIES}.")
        if record.row != row.number and not known >= {*tags, *marks}:
            self.rows_of_more_errors.add(row.number)
        if column.has_spans:
            record.marks = list(dict.fromkeys([*(record.marks or ()), *marks]))
        else:
            record.choices = list(dict.fromkeys([*(record.choices or ()), *tags]))
        return record


def _is_about(remark: DraftColumn, score: DraftColumn) -> bool:
    return (
        remark.system in ("", score.system)
        and remark.judge in ("", score.judge)
        and remark.segment in ("", score.segment)
    )


def _comment(text: str, ratings: list[RatingRecord]) -> None:
    """A note on a row of several systems goes to those that it names, or else to them all."""
    systems = list(dict.fromkeys(rating.system for rating in ratings))
    named = systems_named(text, systems) if len(systems) > 1 else set()
    for rating in ratings:
        if not named or rating.system in named:
            rating.comment = f"{rating.comment}\n{text}".strip()
