"""What a researcher can say about their files. Whatever they leave out is found from the files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ground.errors import InputError

DIMENSIONS = {
    "system": "Systems",
    "criterion": "Criteria",
    "judge": "Judges",
    "segment": "Segments",
}
TAB_MEANINGS = {
    "dataset": "Each is a dataset",
    "judge": "Each is a judge",
    "system": "Each is a system",
    "criterion": "Each is a criterion",
    "nothing": "They are parts of one dataset",
}
DECIMAL_MARKS = {".": "1,234 is above a thousand", ",": "1,234 is between 1 and 2"}
ODD_SCORES = {"keep": "They are right", "leave-out": "They are slips, so leave them out"}


@dataclass(frozen=True)
class ReadOptions:
    expects: Literal["study", "texts", "ratings", "scores"] = "study"
    """What the files must hold. It also settles columns that could be read in two ways."""
    format: str = ""

    columns: Mapping[str, str] = field(default_factory=dict)
    """A use, by a header, by `SHEET!HEADER` or by the name of a file of lines."""
    header_row: int | None = None
    sheet: str = ""
    quotes_are_text: bool = False

    empty_is_output: bool = False
    keep_zawgyi: bool = False
    adds_system: bool = False
    """The files hold translations of segments that the dataset has already."""
    system_name: str = ""

    scale: tuple[float, float] | None = None
    lower_is_better: bool = False
    nominal: bool = False
    judge: str = ""
    """Whose ratings they are, for a table that does not say."""
    repeats: str = "refuse"
    """What to do where a judge gave one translation two different scores: a key of REPEATS."""
    shared_items: bool = False
    """Appraise's item numbers are the test set's segments, not slots in one judge's batch."""
    reference: str = ""
    """The rated system whose translations are the human reference."""
    weights: dict[str, float] = field(default_factory=dict)
    """MQM penalties that replace the usual ones."""

    source_language: str = ""
    target_language: str = ""
    """These two fix one direction, and rows in any other are left out."""
    keep_languages: bool = False
    languages: Sequence[str] = ()
    """The study's two languages, in either order."""
    directions: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """The source and target language of a part, by its name."""

    headers_name: str = ""
    """What the unfamiliar names above scores are: some of DIMENSIONS, with commas between."""
    tabs_name: str = ""
    """What the names of tabs, or of several files, are: a key of TAB_MEANINGS."""
    metric: str = ""
    """The name of the metric whose scores the files hold."""
    decimal_mark: str = ""
    """A key of DECIMAL_MARKS."""
    odd_scores: str = ""
    """What to do with scores that lie far from all the others: a key of ODD_SCORES."""

    stored_systems: Sequence[str] = ()
    """The systems of the dataset that is being added to, which headers may name."""
    stored_keys: Sequence[str] = ()
    """The ids in the dataset that is being added to, for files that go by line number."""

    @property
    def direction(self) -> tuple[str, str]:
        return self.source_language, self.target_language

    @property
    def pair(self) -> tuple[str, str] | None:
        """The two languages, where both are known."""
        if all(self.direction):
            return self.direction
        return (self.languages[0], self.languages[1]) if self.languages else None

    def direction_of(self, tab: str, file: str) -> tuple[str, str] | None:
        """The direction that was given for a tab or file, or for the part that it belongs to."""
        words = set(f"{file} {tab}".casefold().split())
        fitting = [name for name in self.directions if set(name.casefold().split()) <= words]
        exact = [name for name in (tab, file) if name in fitting]
        return self.directions[max(exact or fitting, key=len)] if fitting else None

    def check(self) -> None:
        """Refuse an option that cannot be meant."""
        for value, allowed in (
            (self.tabs_name, TAB_MEANINGS),
            (self.decimal_mark, DECIMAL_MARKS),
            (self.odd_scores, ODD_SCORES),
            *((name.strip(), DIMENSIONS) for name in self.headers_name.split(",")),
        ):
            if value and value not in allowed:
                raise InputError(f"“{value}” is not one of: {' '.join(allowed)}")
