"""What every kind of criterion can do. The defaults suit an answer that is one typed number."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotation.formats.marks import Mark
from annotation.models import Answer, Criterion
from ground.errors import InputError
from ground.tables import Cell
from ground.web.inputs import Field
from ground.web.parsing import Whole

Row = dict[str, Any]


class Shown(NamedTuple):
    """The texts that an answer is about. They are empty unless the kind `needs_texts`."""

    source: str
    translation: str
    slot_count: int


class Given(NamedTuple):
    """One judge's stored answer to one question."""

    value: float | None
    not_applicable: bool
    marks: list[Mark]
    choices: list[str] | None
    text: str

    @classmethod
    def of(cls, answer: Answer) -> "Given":
        spans = sorted(answer.spans.all(), key=lambda span: span.pk)
        marks = [Mark._make(getattr(span, name) for name in Mark._fields) for span in spans]
        return cls(answer.value, answer.not_applicable, marks, answer.choices, answer.text)


class Kind:
    name: ClassVar[str]
    """It is stored in `Criterion.kind`, and names the kind in the workspace's scripts too."""
    script: ClassVar[str]
    """Its widget is the module of this name in `static/workspace/kinds`."""

    def __init__(self, criterion: Criterion) -> None:
        self.criterion = criterion

    # Editing the rubric

    settings: tuple[str, ...] = ()
    """The fields of the criterion that a researcher can set, besides its wording."""
    imported_settings: tuple[str, ...] = ()
    add_label = ""
    """If it has one, the rubric's page offers this kind, beginning with `starting_fields`."""
    starting_fields: ClassVar[Row] = {}

    @property
    def option_names(self) -> dict[str, str]:
        return {option["key"]: option["name"] for option in self.criterion.options}

    def check(self) -> None:
        """Raise InputError unless judges could answer the criterion as it is set."""

    # Validating an answer

    field_name = "value"
    """The answer's field in the sync API. Kinds that share the name must share the `field`."""
    field: Field = Whole(required=False, help_text="A point of a scale, or a rank from 1.")
    needs_texts = False
    needs_units = False
    """The judge's screen must say where each syllable or word starts and ends."""
    has_marks = False
    """`read` gives "spans", which come back as the answer's `marks`."""

    def read(self, sent: Any, shown: Shown) -> Row:
        """Return the Answer's columns, or raise InputError. A field left out is None."""
        lowest, highest = self.bounds(shown.slot_count)
        if sent is None or not (lowest or 0) <= sent <= (highest or 0):
            raise self.refusal(f"must be a whole number from {lowest:g} to {highest:g}")
        return {"value": sent}

    def read_together(self, rows: Sequence[Row]) -> None:
        """Adjust, in place, the answers about all the translations on one screen."""

    def as_sent(self, given: Given) -> Any:
        return getattr(given, self.field_name)

    def refusal(self, problem: str) -> InputError:
        return InputError(f"“{self.criterion.key}” {problem}.")

    # Scoring

    has_score = True
    has_stored_score = True
    """The score follows from the stored answer alone, so a ruling can take its place."""
    has_typed_score = True
    """The score is the number that the judge gave, and is not worked out from their answer."""
    is_scale = True
    """Scores lie between the criterion's own minimum and maximum, as a penalty or rank does not."""
    is_ranking = False
    """A score means something only beside the others on its screen."""
    bin_edges: tuple[float, ...] = ()
    """For scores that pile up at 0 and have a long tail."""
    adjacent_within: float | None = None

    @property
    def is_typed_scale(self) -> bool:
        """The judge gives a point of the criterion's own scale."""
        return self.is_scale and self.has_typed_score

    @property
    def is_aside(self) -> bool:
        """Beside a scale, its score is given only when it is asked for."""
        return False

    def bounds(self, slot_count: int | None) -> tuple[float | None, float | None]:
        """The lowest and highest score, where they are known."""
        return self.criterion.minimum, self.criterion.maximum

    def score(self, given: Given) -> float | None:
        return given.value

    def scores(self, ids: NDArray[np.int64], values: NDArray[np.float64]) -> NDArray[np.float64]:
        """As `score`, for many answers at once. `values` are their stored values."""
        return values

    # Describing and exporting

    meaning = ""
    """What the score is, for a kind on which lower is always better."""
    export_columns: tuple[str, ...] = ()
    """The columns that `cells` adds to the ratings table."""

    @property
    def score_label(self) -> str:
        return self.criterion.name

    def task(self) -> tuple[str, str | None]:
        """What judges did, as the words before and after the name. None leaves the name out."""
        return "answered", ""

    def in_words(self, given: Given) -> str:
        """Whatever the answer holds besides its score."""
        return given.text

    def cells(self, given: Given) -> dict[str, Cell]:
        return {}
