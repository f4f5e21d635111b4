"""What a judge did with each prefilled error.

An item keeps the errors that it opened with, so this follows from the answer however it was sent.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotation.formats.marks import Mark

KEPT, CHANGED, REMOVED, ADDED = OUTCOMES = ("kept", "changed", "removed", "added")


class ErrorFate(NamedTuple):
    name: str
    prefilled: Mark | None
    given: Mark | None


def outcomes(prefilled: Sequence[Mark], given: Sequence[Mark]) -> list[ErrorFate]:
    """Each error is paired at most once: first with its equal, then with one in the same place."""
    before, after, found = list(prefilled), list(given), []
    rules: list[tuple[str, Callable[[Mark, Mark], bool]]] = [
        (KEPT, lambda old, new: old == new),
        (CHANGED, lambda old, new: old[:3] == new[:3]),
        (CHANGED, _overlap),
    ]
    for name, matches in rules:
        for old in list(before):
            if new := next((each for each in after if matches(old, each)), None):
                found.append(ErrorFate(name, old, new))
                before.remove(old)
                after.remove(new)
    found += [ErrorFate(REMOVED, old, None) for old in before]
    return found + [ErrorFate(ADDED, None, new) for new in after]


def _overlap(old: Mark, new: Mark) -> bool:
    return old.side == new.side and old.start < new.end and new.start < old.end
