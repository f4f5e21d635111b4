"""What any set of files is read into: a study in parts, and an account of how it was understood."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ground.errors import InputError
from importing.reading.corpus import Corpus, ReadSegment
from importing.reading.rating_records import RatingsFile

SHOWN_ROWS = 20


class ScoreRow(NamedTuple):
    number: int
    system: str
    """It is empty where the file names none."""
    segment: str | None
    """It is None where a system's rows simply come in the order of the segments."""
    value: float | None
    translation: str | None = None
    """Some tools repeat the text that they scored."""
    reference: str | None = None
    errors: str = ""
    """xCOMET also names errors. They are written by `found_errors.as_lines`."""


@dataclass
class MetricScores:
    name: str
    """It is empty where neither the researcher nor the file names the metric."""
    file: str
    rows: list[ScoreRow]
    uses_references: bool | None = None
    lower_is_better: bool | None = None
    """Both are None unless the file's format says."""


@dataclass
class Part:
    """One dataset in one direction, with whatever judges and metrics said of it."""

    name: str
    """The tab, dataset or language pair. It is empty where the files hold only one part."""
    corpus: Corpus
    """The direction and the texts. A language that nothing reveals is empty, and there are no
    entries where the files hold no text."""
    ratings: RatingsFile | None = None
    scores: list[MetricScores] = field(default_factory=list)
    unkeyed: dict[str, ReadSegment] = field(default_factory=dict)
    """Where rows have no ids, ratings and scores name a segment by a key of this. Its entry's own
    key is empty, because only the dataset can say which id it has."""

    @property
    def direction(self) -> tuple[str, str]:
        return self.corpus.source_language, self.corpus.target_language

    def by_key(self) -> dict[str, ReadSegment]:
        """The entries, by the keys that ratings and scores use for them."""
        return {entry.key: entry for entry in self.corpus.entries if entry.key} | self.unkeyed

    def rename_segments(self, keys: Mapping[str, str]) -> None:
        for entry in self.corpus.entries:
            entry.key = keys.get(entry.key, entry.key)
        self.redirect_answers(keys)

    def redirect_answers(self, keys: Mapping[str, str]) -> None:
        """Make the ratings and metric scores name their segments by other keys."""
        if file := self.ratings:
            for rating in file.ratings:
                rating.segment = keys.get(rating.segment, rating.segment)
            file.segments = {keys.get(key, key): entry for key, entry in file.segments.items()}
        for metric in self.scores:
            metric.rows = [
                row._replace(segment=keys.get(row.segment or "", row.segment))
                for row in metric.rows
            ]

    def rename_systems(self, names: Mapping[str, str]) -> None:
        for entry in self.corpus.entries:
            entry.translations = {names.get(n, n): text for n, text in entry.translations.items()}
        for rating in self.ratings.ratings if self.ratings else ():
            rating.system = names.get(rating.system, rating.system)
        for metric in self.scores:
            metric.rows = [r._replace(system=names.get(r.system, r.system)) for r in metric.rows]
        self.corpus.files_of = {names.get(n, n): file for n, file in self.corpus.files_of.items()}


@dataclass
class Piece:
    """What one table or file gave. Several pieces may turn out to be one part."""

    part: Part
    file: str
    tab: str = ""
    split: str = ""
    """The value of its dataset column."""


@dataclass
class SheetColumn:
    """One column of a table, or one file of lines, and what it is taken to hold."""

    header: str
    """No other column of the sheet has it, so it can be a key of `ReadOptions.columns`."""
    role: str = ""
    """A key of `importing.reading.sheets.uses.ROLES`."""
    name: str = ""
    """The reference, tag, criterion, metric or attribute, or the system of an `output`."""
    system: str = ""
    """The system that a score, comment, list of errors or post-edit is about."""
    judge: str = ""
    segment: str = ""
    """A form has a column for each segment, and a row for each judge."""

    @property
    def use(self) -> str:
        """What gives this reading in `ReadOptions.columns`, such as `score:fluency:Bing`."""
        details = [self.name]
        if self.role in ("score", "metric", "comment", "errors", "post-edit"):
            details = details if self.role in ("score", "metric") else []
            details += [self.system, self.judge, self.segment]
            # A system such as llama3:8b has a colon of its own.
            details = [detail.replace(":", "\\:") for detail in details]
        return ":".join([self.role, *details]).rstrip(":")


@dataclass
class Sheet:
    """How one table was understood, for the preview."""

    file: str
    name: str
    """The tab's name. It is empty outside a workbook."""
    columns: list[SheetColumn]
    header_row: int | None = None
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    """The first rows of data, each with its number and a cell for every column."""
    row_count: int = 0


class LeftOut(NamedTuple):
    file: str
    sheet: str
    reason: str
    rows: list[int]


class Choice(NamedTuple):
    label: str
    option: str
    """The field of `ReadOptions` that gives this answer."""
    value: str
    """As it is typed: `HEADER=USE` for `columns`, and `PART=en,my` for `directions`."""


class Question(NamedTuple):
    """Two readings are likely. The study holds the first choice's until the researcher answers."""

    text: str
    choices: list[Choice]
    file: str = ""
    row: int | None = None

    def refusal(self) -> InputError:
        """Put the question as an error, for a command or a program that cannot be asked."""
        flags = {"columns": "column", "directions": "direction"}
        ways = [
            f'{label}: --{flags.get(option, option).replace("_", "-")} "{value}".'
            for label, option, value in self.choices
        ]
        return InputError(" ".join([self.text, *ways]), file=self.file, row=self.row)


@dataclass
class ReadStudy:
    format: str = ""
    parts: list[Part] = field(default_factory=list)
    sheets: list[Sheet] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    """Every row that was read and gave nothing, of all the parts."""
    notes: list[str] = field(default_factory=list)
    """What was assumed about the files. A part's corpus and ratings have their own notes too."""
    questions: list[Question] = field(default_factory=list)
    error: InputError | None = None
    """Why the files cannot be imported. The sheets still show how far they were understood."""

    def leave_out(self, file: str, sheet: str, reasons: Mapping[int, str]) -> None:
        """`reasons` is by row number."""
        for reason in dict.fromkeys(reasons.values()):
            rows = sorted(row for row, why in reasons.items() if why == reason)
            self.left_out.append(LeftOut(file, sheet, reason, rows))

    def settled(self) -> "ReadStudy":
        """Call this before storing anything. It raises the first open question, or the error."""
        if self.questions:
            raise self.questions[0].refusal()
        if self.error:
            raise self.error
        return self
