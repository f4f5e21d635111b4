"""A table is defined once, then shown on a page or written to a file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

Cell = str | int | float | bool | None
Row = Mapping[str, Cell]


@dataclass(frozen=True)
class Column:
    key: str
    """CSV, XLSX and JSON use this header, and users' scripts depend on it."""
    label: str
    """Readers see this header, on pages and in LaTeX and Markdown."""
    digits: int | None = None
    """Readers see this many decimal places. Data files keep full precision."""
    language: str = ""
    """Set this where the cells are sentences, so that they get the right font."""
    for_readers: bool = True
    """False keeps a detail in the data files only."""
    names: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Readers see these names in place of the keys in the cells."""


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    columns: Sequence[Column]
    rows: Iterable[Row]
    """Read the rows once, since a large export streams them. A missing key is an empty cell."""
    notes: Sequence[str] = ()

    def mapped(self, change: Callable[[Row], Row]) -> "Table":
        """A table that streams its rows goes on streaming them."""
        rows = map(change, self.rows)
        return replace(self, rows=list(rows) if isinstance(self.rows, Sequence) else rows)
