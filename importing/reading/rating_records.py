"""What every reader makes of a file: ratings, and an account of the rows that were left out."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from annotation.formats.exported import ESA_SPANS
from annotation.formats.marks import Mark
from ground.errors import InputError
from importing.reading.corpus import ReadSegment

ONLY_SYSTEM = "system"
ONLY_JUDGE = "judge"
ONLY_CRITERION = "score"
"""These stand in for the names that a file does not give."""
REPEATS = {
    "refuse": "Stop and show me the rows",
    "last": "Keep the later one",
    "mean": "Take their mean",
    "repeat": "Count the first; use the second to measure the judge's consistency",
}


@dataclass(slots=True)
class RatingRecord:
    row: int
    segment: str
    system: str
    judge: str
    criterion: str
    value: float | None = None
    not_applicable: bool = False
    marks: list[Mark] | None = None
    """An empty list means that the judge found no errors."""
    choices: list[str] | None = None
    comment: str = ""
    edited: str = ""
    """The translation as the judge corrected it."""
    second: "RatingRecord | None" = None
    """What the same judge said when shown it again."""
    ruling: float | None = None
    screen: tuple[str, int] | None = None
    """Where systems shared screens, this is the rating's screen in its segment, and its slot."""
    showing: int = 0
    """A ranking may show a translation on several screens. This says which of them."""

    @property
    def shown(self) -> tuple[str, str, int]:
        return self.segment, self.system, self.showing

    @property
    def answer(self) -> tuple[object, ...]:
        """What two rows must share to be the same rating. Spans speak for their own penalty."""
        value = self.value if self.marks is None else None
        return value, self.not_applicable, sorted(self.marks or ()), self.choices


@dataclass
class CriterionRecord:
    kind: str = "scale"
    scale: tuple[float, float] | None = None
    lower_is_better: bool = False
    is_nominal: bool = False
    labels: list[str] = field(default_factory=list)
    """Categories that were given as words. The first is stored as 1."""
    weights: dict[str, float] = field(default_factory=dict)
    """Stated by the file. Empty for the usual ones."""


@dataclass
class RatingsFile:
    name: str
    format: str
    rows_read: int = 0
    ratings: list[RatingRecord] = field(default_factory=list)
    criteria: dict[str, CriterionRecord] = field(default_factory=dict)
    segments: dict[str, ReadSegment] = field(default_factory=dict)
    """The segments that were rated, with whatever text the file has for them."""
    judge_attributes: dict[str, dict[str, str]] = field(default_factory=dict)
    """What the file says of each judge, such as their region."""
    left_out: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """Row numbers, by reason."""
    notes: list[str] = field(default_factory=list)
    languages: tuple[str, str] = ("", "")
    """Another tool's file may state its direction."""
    ids_begin_with_judge: bool = False
    ids_lost_point: bool = False
    """The file wrote every id like `7.0`, and they were read like `7`."""
    is_simulated: bool = False
    prefill_from: str = ""
    is_model_written: bool = False

    @property
    def rows_kept(self) -> int:
        return self.rows_read - sum(map(len, self.left_out.values()))

    def is_scored(self, rating: RatingRecord) -> bool:
        """Error tags and ESA's spans only accompany a rating."""
        is_accompanying = rating.criterion == ESA_SPANS and rating.marks is not None
        return rating.choices is None and not (is_accompanying and len(self.criteria) > 1)

    def find_segments(self, entries: Mapping[str, ReadSegment]) -> None:
        """Keep those of the entries that were rated. They are given by the ratings' keys."""
        rated = {rating.segment for rating in self.ratings}
        self.segments |= {key: entry for key, entry in entries.items() if key in rated}

    def leave_out(self, row: int, reason: str) -> None:
        self.left_out[reason].append(row)

    def error(self, message: str, row: int | None = None) -> InputError:
        return InputError(message, file=self.name, row=row)
