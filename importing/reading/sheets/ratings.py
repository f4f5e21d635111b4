"""Read the scores that judges gave from a table's rows."""

from collections import defaultdict
from collections.abc import Sequence

from annotation.formats.scores import NOT_APPLICABLE
from corpora.formats import limits
from corpora.formats.grid import Row
from ground.errors import InputError
from importing.reading import own_export
from importing.reading.rating_records import (
    ONLY_CRITERION,
    ONLY_JUDGE,
    CriterionRecord,
    RatingRecord,
    RatingsFile,
)
from importing.reading.sheets import words
from importing.reading.sheets.cells import DATE, is_blank, lowest_of, scores_in
from importing.reading.sheets.contents import Columns, DraftColumn
from importing.reading.sheets.numbers import Numbers
from importing.reading.sheets.segments import SegmentReader, Systems
from importing.reading.spelling import visible

Who = tuple[str, str, str]
"""A segment, a system and a judge."""
Scored = list[tuple[DraftColumn, RatingRecord]]


class RatingReader:
    def __init__(self, columns: Columns, segments: SegmentReader, numbers: Numbers) -> None:
        self.segments, self.numbers, self.options = segments, numbers, segments.options
        self.file = RatingsFile(segments.grid.file, "table")
        self.scores, self.details = columns.of("score"), columns.of("detail")
        self.answers = columns.of("score", "errors", "post-edit")
        self.judges, self.criteria = columns.first("judge"), columns.first("criterion")
        self.has_respondents = columns.is_form and not columns.of("system")
        self.texts: dict[str, Sequence[str]] = {}
        self.worded: dict[str, list[tuple[RatingRecord, str]]] = defaultdict(list)
        self.tops: dict[str, float] = {}
        self.notes: dict[str, None] = {}

    def is_answered(self, row: Row) -> bool:
        for column in self.answers:
            if any(self._texts_in(row.cells[column.place])):
                return True
        details = self._details(row)
        return bool(details.get("error_tags") or details.get("edit")) or _is_inapplicable(details)

    def is_out_of_scores(self, row: Row) -> bool:
        return self._details(row).get("in_scores", "").casefold() in ("false", "no", "0")

    def _details(self, row: Row) -> dict[str, str]:
        return {column.name: row.cells[column.place] for column in self.details}

    def _texts_in(self, cell: str) -> Sequence[str]:
        """A cell's scores, in which one that was not given is empty."""
        if cell not in self.texts:
            is_worded = self.options.nominal or self.details
            divide = self.numbers.commas_divide
            texts = [visible(cell)] if is_worded else scores_in(cell, commas_divide=divide)
            # "None" is a likely name for a category, as in "no error".
            self.texts[cell] = [
                "" if is_blank(text) and not (is_worded and text.casefold() == "none") else text
                for text in texts
            ]
        return self.texts[cell]

    def who(self, row: Row, column: DraftColumn, key: str, systems: Systems) -> Who:
        if judge := column.judge or (self.judges and _filled(row, self.judges)):
            judge = self.segments.name("judge", judge)
        else:
            unnamed = f"Respondent {row.number}" if self.has_respondents else ONLY_JUDGE
            judge = self.options.judge or unnamed
        if not (column.segment or key):
            raise InputError(f"Nothing says which segment “{column.header}” is about.")
        return column.segment or key, self.segments.system_of(column, systems), judge

    def read(self, row: Row, key: str, systems: Systems) -> Scored:
        if self.details:
            return self._read_export(row, key, systems)
        scored = []
        for column in self.scores:
            cell = row.cells[column.place]
            texts = self._texts_in(cell)
            for place, text in enumerate(texts):
                if not text:
                    continue
                rating = RatingRecord(
                    row.number, *self.who(row, column, key, systems), self._criterion(row, column)
                )
                if len(texts) > 1 or (cell[0] == "[" and "{" not in cell):
                    rating.judge = self._listed_judge(rating.judge, place, len(texts))
                self._set_score(rating, text)
                self.file.ratings.append(rating)
                scored.append((column, rating))
        return scored

    def _criterion(self, row: Row, column: DraftColumn) -> str:
        key = column.name or ONLY_CRITERION
        if self.criteria:
            key = f"{words.criterion_key(_filled(row, self.criteria))} {column.name}".strip()
        if key not in self.file.criteria:
            is_reversed = words.mentions(key, words.LOWER_IS_BETTER)
            self.file.criteria[key] = CriterionRecord("scale", column.scale, is_reversed)
            self.notes |= {f"A lower {key} is taken as better.": None} if is_reversed else {}
        return key

    def _read_export(self, row: Row, key: str, systems: Systems) -> Scored:
        details, scored = self._details(row), []
        for column in self.scores:
            text = self._texts_in(row.cells[column.place])[0] or "n/a" * _is_inapplicable(details)
            criterion = (
                _filled(row, self.criteria) if self.criteria else column.name or ONLY_CRITERION
            )
            rating = RatingRecord(row.number, *self.who(row, column, key, systems), criterion)
            if criterion not in self.file.criteria:
                self.file.criteria[criterion] = own_export.criterion_from(details)
            if text:
                self._set_score(rating, text)
            found = own_export.with_details(rating, details | {"score": text}, self.file)
            self.file.ratings += found
            scored += [(column, record) for record in found]
        return scored

    def _listed_judge(self, judge: str, place: int, count: int) -> str:
        """The judges of a list of scores are listed too, or are known only by their place in it."""
        if len(self.file.ratings) >= limits.MAX_CELLS:
            raise InputError(f"There are more scores than the limit of {limits.MAX_CELLS:,}.")
        if judge == ONLY_JUDGE:
            self.notes["The first score of each list is Judge 1's, and so on."] = None
            return f"Judge {place + 1}"
        names = [name.strip(" '\"") for name in judge.strip("[]").replace(";", ",").split(",")]
        return names[place] if len(names) == count else judge

    def _set_score(self, rating: RatingRecord, text: str) -> None:
        rating.value, top = self.numbers.score(text, rating.row) or (None, None)
        if rating.value is None and text.casefold() in NOT_APPLICABLE:
            rating.not_applicable = True
        elif self.options.nominal or self.file.criteria[rating.criterion].is_nominal:
            self.worded[rating.criterion].append((rating, text))
        elif rating.value is None:
            advice = "Correct it or, if the scores are categories, import them as nominal."
            if DATE.fullmatch(text):
                advice = "A spreadsheet turns 9/10 into a date, so type the score alone."
            raise InputError(f"The {rating.criterion} “{text[:60]}” is not a number. {advice}")
        elif top and (usual := self.tops.setdefault(rating.criterion, top)) != top:
            raise InputError(f"The score “{text}” is not out of {usual:g}, as those above it are.")

    def finish(self) -> None:
        for key, answers in self.worded.items():
            if any(rating.value is None for rating, _ in answers):
                labels = sorted({text.casefold() for _, text in answers})
                self.file.criteria[key].labels = labels
                numbers = {label: float(number) for number, label in enumerate(labels, 1)}
                for rating, text in answers:
                    rating.value = numbers[text.casefold()]
        for key, top in self.tops.items():
            own = (rating for rating in self.file.ratings if rating.criterion == key)
            values = [rating.value for rating in own if rating.value is not None]
            self.file.criteria[key].scale = lowest_of(values, top), top
        self.segments.grid.notes += self.notes


def _filled(row: Row, column: DraftColumn) -> str:
    if not (cell := row.cells[column.place]):
        raise InputError(f"The {column.role} is empty. Fill it in on every row.")
    return cell


def _is_inapplicable(details: dict[str, str]) -> bool:
    return details.get("note", "").casefold() in NOT_APPLICABLE
