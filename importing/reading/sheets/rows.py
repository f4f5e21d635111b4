"""Read the rows of one table, whose columns have their roles, into a part."""

from collections.abc import Mapping

from corpora.formats.grid import CellGrid, Row
from ground.errors import InputError
from importing.reading import rating_checks
from importing.reading.corpus import Corpus, ReadSegment, with_text
from importing.reading.directions import Direction
from importing.reading.options import ReadOptions
from importing.reading.rating_records import RatingsFile
from importing.reading.records import Part
from importing.reading.references import varieties_of
from importing.reading.sheets.contents import Columns
from importing.reading.sheets.metric_scores import MetricReader
from importing.reading.sheets.numbers import Numbers
from importing.reading.sheets.ratings import RatingReader
from importing.reading.sheets.remarks import RemarkReader
from importing.reading.sheets.segments import SegmentReader, Spellings

NO_SCORE = "no score"
OUT_OF_SCORES = "a skipped screen keeps its segment out of the scores"


class RowReader:
    def __init__(
        self, grid: CellGrid, columns: Columns, options: ReadOptions, spellings: Spellings
    ):
        self.grid, self.columns, self.options = grid, columns, options
        self.segments = SegmentReader(grid, columns, options, spellings)
        numbers = Numbers(grid, columns, options)
        self.ratings = RatingReader(columns, self.segments, numbers)
        self.remarks = RemarkReader(columns, self.ratings)
        self.metrics = MetricReader(columns, self.segments, numbers)
        self.questions, self.is_form = numbers.questions, columns.is_form
        self.has_answers = columns.is_rated or bool(columns.of("metric"))
        self.unkeyed: dict[str, ReadSegment] = {}
        self.made_up_keys: dict[int, str] = {}
        self.left_out: dict[int, str] = {}
        """The reason for each row that gave nothing, by its number."""

    def read(self, direction: Direction, left_out_already: Mapping[int, str]) -> Part:
        used = set()
        for row in self.grid.rows:
            try:
                if reason := self._read_row(row):
                    self.left_out[row.number] = reason
                else:
                    used.add(row.number)
            except InputError as error:
                raise self.grid.error(error.message, row.number) from None
        # One row of another tool's export may have become several.
        self.left_out = {row: why for row, why in self.left_out.items() if row not in used}
        entries = self.segments.finish()
        self.ratings.finish()
        corpus = Corpus(*direction, "table", with_text(entries))
        corpus.varieties = varieties_of(self.columns)
        part = Part("", corpus, None, list(self.metrics.found.values()), self.unkeyed)
        if self.ratings.file.ratings:
            part.ratings = self._ratings(entries, {**left_out_already, **self.left_out}, len(used))
        return part

    def _read_row(self, row: Row) -> str:
        """Returns the reason for leaving it out, if it gives nothing."""
        if self.ratings.is_out_of_scores(row):
            return OUT_OF_SCORES
        segments, key = self.segments, ""
        is_rated = segments.is_rated and self.ratings.is_answered(row)
        is_answered = is_rated or self.metrics.columns
        systems = segments.systems_in(row)
        if (is_answered or not self.has_answers) and (holder := segments.again(row, systems)):
            key = holder.key
        else:
            entry = segments.entry_in(row, systems)
            if not is_answered and not self._is_worth_keeping(entry):
                segments.skip(entry, row, systems)
                return NO_SCORE if self.has_answers else "no text"
            if not self.is_form:
                holder = segments.add(entry, row, systems)
                key = holder.key or self._made_up_key(holder)
        if is_rated:
            self.remarks.read(row, key, systems, self.ratings.read(row, key, systems))
        if self.metrics.columns:
            self.metrics.read(row, key, systems)
        if is_answered or segments.has_added:
            return ""
        return NO_SCORE if self.has_answers else "it repeats an earlier row"

    def _is_worth_keeping(self, entry: ReadSegment) -> bool:
        """A row without a score still gives its texts, unless it is a remark below the table."""
        segments = self.segments
        if self.options.expects == "ratings":
            return False
        has_translation = bool(entry.references) or any(entry.translations.values())
        if segments.is_rated and "segment" in segments.place and not entry.key:
            return has_translation
        is_empty_output = "translation" in segments.place or segments.goes_by_order
        return bool(entry.source or has_translation or (entry.translations and is_empty_output))

    def _made_up_key(self, entry: ReadSegment) -> str:
        if id(entry) not in self.made_up_keys:
            # Where other rows have ids, a bare number could be one of theirs.
            has_ids = "segment" in self.segments.place
            key = f"row {entry.row}" if has_ids else str(len(self.unkeyed) + 1)
            self.made_up_keys[id(entry)], self.unkeyed[key] = key, entry
        return self.made_up_keys[id(entry)]

    def _ratings(
        self, entries: list[ReadSegment], left_out: dict[int, str], used: int
    ) -> RatingsFile:
        ratings = self.ratings.file
        if self.is_form:
            entries = [ReadSegment(ratings.name, r.row, r.segment) for r in ratings.ratings]
        ratings.find_segments({entry.key: entry for entry in entries if entry.key} | self.unkeyed)
        ratings.ids_lost_point = self.segments.ids_lost_point
        ratings.rows_read = used + len(left_out)
        is_typed = not self.segments.is_export
        self.questions += rating_checks.settle_ratings(ratings, self.options, is_typed=is_typed)
        for reason, rows in ratings.left_out.items():
            self.left_out |= dict.fromkeys(set(rows) - self.remarks.rows_of_more_errors, reason)
        ratings.left_out.clear()
        for row, reason in sorted((left_out | self.left_out).items()):
            ratings.leave_out(row, reason)
        return ratings
