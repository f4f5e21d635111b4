"""Sets each of a segment's translations against a reference, or against another system's."""

from typing import NamedTuple

from corpora.text.differences import SAME, Piece, differences
from evaluation.browser.listing import ShownSegment
from ground.errors import InputError


class Version(NamedTuple):
    key: str
    name: str
    text: str


class ShownDifference(NamedTuple):
    name: str
    pieces: list[Piece]

    @property
    def is_same(self) -> bool:
        return all(piece.change == SAME for piece in self.pieces)


class ShownComparison(NamedTuple):
    against: Version
    choices: list[Version]
    differences: list[ShownDifference]


def compare(shown: ShownSegment, against: str = "") -> ShownComparison | None:
    """`against` is a version's key. The default is the first reference, or else a system."""
    references = [row.reference for row in shown.references]
    systems = [
        Version(f"system:{own.system_id}", own.system.name, own.text)
        for own in (row.translation for row in shown.translations)
    ]
    choices = [
        Version(
            f"reference:{r.pk}", f"Reference {r.label}" if references[1:] else "Reference", r.text
        )
        for r in references
    ] + systems
    if not systems or len(choices) < 2:
        return None
    base = next((choice for choice in choices if against in ("", choice.key)), None)
    if base is None:
        known = ", ".join(choice.key for choice in choices)
        raise InputError(f"This segment has no text “{against}”. Choose from {known}.")
    found = [ShownDifference(s.name, differences(base.text, s.text)) for s in systems if s != base]
    return ShownComparison(base, choices, found)
