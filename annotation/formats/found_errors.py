"""Errors that a program found. They are stored with its score, one on each line."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_LINE = re.compile(r"(minor|major|critical) (.*?)(?: at ([0-9]{1,9}))?: ?(.*)")


class FoundError(NamedTuple):
    severity: str
    category: str
    text: str
    """These are the words at fault, as the program quoted them."""
    start: int | None = None
    """If the program said where they are, this tells apart words that occur twice."""


def as_lines(errors: Iterable[FoundError]) -> str:
    lines = (
        f"{severity} {category or 'other'}{'' if start is None else f' at {start}'}: {text}"
        for severity, category, text, start in errors
    )
    return re.sub(r"[\0\ud800-\udfff]", "", "\n".join(" ".join(line.split()) for line in lines))


def from_lines(lines: str) -> list[FoundError]:
    matches = filter(None, map(_LINE.fullmatch, lines.splitlines()))
    return [FoundError(m[1], m[2], m[4], int(m[3]) if m[3] else None) for m in matches]
