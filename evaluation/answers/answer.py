"""One answer to a researcher's question, and the phrases that several answers share."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from evaluation.frames.selection import StudySelection
from evaluation.tables.of_campaigns import table_of
from ground.phrases import counted, listed

MOST_NAMED = 5
UNEVEN = "The systems were not all rated on the same segments"


class Answer(NamedTuple):
    criterion: str
    sentence: str
    evidence: str
    """The table of this name holds the numbers behind the sentence."""
    figure: str = ""
    options: Mapping[str, str] = {}
    """These narrow the table and the figure to what the sentence is about."""


def rows_of(selection: StudySelection, table: str, criterion: str | None = None) -> list[Any]:
    rows = table_of(selection, table).rows
    return [row for row in rows if criterion is None or row["criterion"] == criterion]


def named(names: Sequence[str], noun: str = "other system") -> str:
    """Lists a few names in full, and counts the rest of a long list."""
    if len(names) <= MOST_NAMED:
        return listed(names)
    return listed([*names[: MOST_NAMED - 2], counted(len(names) - MOST_NAMED + 2, noun)])


def percent(share: float) -> str:
    """Keeps a decimal near either end, so that a share never reads as none or all by rounding."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.095 or 0.99 < share < 1 else f"{share:.0%}"


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
