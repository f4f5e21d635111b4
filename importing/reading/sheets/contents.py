"""A column while its role is being found: its header, and what a sample of its cells shows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import mean

from corpora.formats.grid import Row
from importing.reading.records import SheetColumn
from importing.reading.scripts import sample_of, share_in_language
from importing.reading.sheets.cells import is_unscored, score_in, scores_in
from importing.reading.spelling import visible

ID = re.compile(r"[\w.:-]*\d[\w.:-]*")
_MOMENT = re.compile(r"\d[\d/.: T-]{7,30}(?:[AP]M)?(?: ?[A-Z]{1,4}[\d+:-]*)?")
_REMARK = re.compile(
    r"\b(?:wrong|errors?|missing|awkward|unnatural|typos?|mistranslat\w+|incorrect|omitted"
    r"|omission|too literal|should be|word order|grammar)\b",
    re.IGNORECASE,
)


@dataclass(eq=False)
class DraftColumn(SheetColumn):
    typed: str = ""
    """The header as it stands in the sheet, where another column may have the same."""
    place: int = 0
    rows: Sequence[Row] = field(default=(), repr=False)
    is_chosen: bool = False
    """The researcher gave the role."""
    is_unsure: bool = False
    """Its header only says that it is in the target language."""
    scale: tuple[float, float] | None = None
    """The header states it, as in `Fluency (1-5)`."""

    _shares: dict[str, float] = field(default_factory=dict)

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def shown(self) -> SheetColumn:
        return SheetColumn(self.header, self.role, self.name, self.system, self.judge, self.segment)

    @cached_property
    def cells(self) -> list[str]:
        return [row.cells[self.place] for row in self.rows]

    @cached_property
    def sample(self) -> list[str]:
        return sample_of(self.cells)

    @cached_property
    def values(self) -> set[str]:
        return set(self.cells) - {""}

    @property
    def is_unnamed(self) -> bool:
        return bool(re.fullmatch(r"column \d+|Unnamed: \d+", self.typed))

    @property
    def share_filled(self) -> float:
        return 1 - self.cells.count("") / max(1, len(self.cells))

    @cached_property
    def numbers(self) -> list[float]:
        texts = (text for cell in self.sample if len(cell) < 5000 for text in scores_in(cell))
        return [score.value for text in texts if (score := score_in(text))]

    @cached_property
    def is_numeric(self) -> bool:
        """Most cells are enough, so that a slip in one is reported and does not hide the column."""
        filled = [cell for cell in self.sample[:40] if not is_unscored(visible(cell))]
        return 2 * sum(any(map(score_in, scores_in(cell))) for cell in filled) > len(filled)

    @cached_property
    def is_prose(self) -> bool:
        return (
            bool(self.sample) and not self.is_numeric and mean(map(_is_phrase, self.sample)) >= 0.5
        )

    @cached_property
    def ends_as_sentences(self) -> bool:
        return 2 * sum(map(ends_as_sentence, self.sample)) > len(self.sample)

    @cached_property
    def is_labels(self) -> bool:
        """Short names or codes, of the kind that systems and judges have."""
        is_short = all(len(cell) <= 60 and cell.count(" ") < 5 for cell in self.sample)
        return bool(self.sample) and is_short and not self.ends_as_sentences

    @property
    def is_ids(self) -> bool:
        return len(set(self.sample)) == len(self.sample) and all(map(ID.fullmatch, self.sample))

    @property
    def is_counter(self) -> bool:
        """Whole numbers that only ever go up, further than scores could by chance."""
        rising = self.numbers == sorted(set(self.numbers)) and all(map(str.isdecimal, self.sample))
        return rising and len(self.numbers) > 5

    @property
    def is_remarks(self) -> bool:
        return 2 * sum(bool(_REMARK.search(cell)) for cell in self.sample) > len(self.sample)

    @cached_property
    def has_spans(self) -> bool:
        """Label Studio lists the spans that a judge marked, each with its labels."""
        return any('"labels"' in cell and '"start"' in cell for cell in self.sample)

    def share_in(self, language: str) -> float:
        """Any prose could be in a language that nobody has named."""
        if language not in self._shares:
            share = share_in_language(self.sample, language) if language else self.is_prose
            self._shares[language] = share
        return self._shares[language]

    def follows(self, keys: Sequence[object]) -> bool:
        """Whether rows with the same key always have the same cell here."""
        seen: dict[object, str] = {}
        pairs = zip(keys, self.cells, strict=True)
        return all(seen.setdefault(key, cell) == cell for key, cell in pairs if cell)


class Columns(list[DraftColumn]):
    def of(self, *roles: str) -> list[DraftColumn]:
        """The columns with any of these roles. The empty role is that of a column still unknown."""
        return [column for column in self if column.role in roles]

    def first(self, role: str) -> DraftColumn | None:
        return next(iter(self.of(role)), None)

    def guess_again(self, *roles: str, instead: str = "") -> None:
        """Take these roles from their columns, except where the researcher gave them."""
        for column in self.of(*roles):
            column.role = column.role if column.is_chosen else instead

    @property
    def is_rated(self) -> bool:
        return bool(self.of("score", "errors", "post-edit"))

    @property
    def is_form(self) -> bool:
        """A form has a row for each judge, and its headers name the segments."""
        return any(column.segment for column in self)

    def keys(self, *roles: str) -> list[tuple[str, ...]]:
        """Each row's cells in those columns."""
        cells = [column.cells for column in self.of(*roles)]
        return list(zip(*cells, strict=True)) if cells else [()] * len(self[0].rows)

    def segment_keys(self) -> list[tuple[str, ...]]:
        """What tells each row's segment. An empty cell continues the segment above."""
        own = "segment" if self.of("segment") else "source"
        keys = self.keys("dataset", "document", own)
        if column := self.first(own):
            for index in range(1, len(keys)):
                keys[index] = keys[index] if column.cells[index] else keys[index - 1]
        return keys


def ends_as_sentence(text: str) -> bool:
    return text[-1:] in ("။", "。") or (" " in text and text[-1] in ".?!")


def _is_phrase(text: str) -> bool:
    is_long = " " in text or text[-1] in ".?!။。" or (not text.isascii() and len(text) > 12)
    return is_long and not _MOMENT.fullmatch(text)
