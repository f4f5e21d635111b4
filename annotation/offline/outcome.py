from dataclasses import dataclass, field


@dataclass
class Problem:
    detail: str
    row: int | None = None

    def __str__(self) -> str:
        return f"Row {self.row}: {self.detail}" if self.row else self.detail


@dataclass
class ReturnedFile:
    """What became of one returned file. Its counts are of screens."""

    file: str
    judge: str | None = None
    """The pseudonym is None if the whole file was refused."""
    saved: int = 0
    already_saved: int = 0
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
