"""Errors that a program found. They are stored with its score, one on each line."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

OMISSION = "accuracy/omission"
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


def of_xcomet(entry: Mapping[str, Any]) -> str:
    """Give the lines for an entry of COMET's JSON.

    A span's `text` has been through a tokeniser, so the words are taken from their place.
    """
    translation, errors = str(entry["mt"]), []
    for span in entry.get("errors") or ():
        start, end, severity = int(span["start"]), int(span["end"]), str(span["severity"]).lower()
        if severity not in ("minor", "major", "critical") or not 0 <= start <= len(translation):
            raise ValueError(span)
        errors.append(FoundError(severity, "", translation[start:end], start))
    return as_lines(errors)


def from_lines(lines: str) -> list[FoundError]:
    matches = filter(None, map(_LINE.fullmatch, lines.splitlines()))
    return [FoundError(m[1], m[2], m[4], int(m[3]) if m[3] else None) for m in matches]
