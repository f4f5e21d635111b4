"""How one text differs from another, by syllable in Burmese and by word where there are spaces."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

from corpora.text.cleaning import clean_burmese
from corpora.text.syllables import tap_units

SAME, ADDED, MISSING = "same", "added", "missing"


class Piece(NamedTuple):
    change: str
    text: str


def differences(base: str, text: str) -> list[Piece]:
    """The pieces that are the same or added make up `text`, and the missing ones are the base's.

    Spacing, and ways of typing a syllable that look alike, are no difference.
    """
    theirs, own = tap_units(base), tap_units(text)
    numbers: dict[str, int] = {}
    edits = Indel.opcodes(_numbered(base, theirs, numbers), _numbered(text, own, numbers))
    pieces: list[Piece] = []
    done = base_unit = own_unit = 0
    for block in edits.as_matching_blocks():
        if block.a > base_unit:
            pieces.append(Piece(MISSING, base[theirs[base_unit][0] : theirs[block.a - 1][1]]))
        if block.b > own_unit:
            start, end = own[own_unit][0], own[block.b - 1][1]
            pieces += Piece(SAME, text[done:start]), Piece(ADDED, text[start:end])
            done = end
        base_unit, own_unit = block.a + block.size, block.b + block.size
        end = own[own_unit][0] if own_unit < len(own) else len(text)
        pieces.append(Piece(SAME, text[done:end]))
        done = end
    return [piece for piece in pieces if piece.text]


def distinctive(texts: Sequence[str]) -> list[list[tuple[int, int]]]:
    """Give each text's stretches that at least half of the other texts lack, in code points."""
    numbers: dict[str, int] = {}
    units = [tap_units(text) for text in texts]
    coded = [_numbered(text, own, numbers) for text, own in zip(texts, units, strict=True)]
    lacking = [[0] * len(own) for own in units]
    for first in range(len(texts)):
        for second in range(first):
            for edit in Indel.editops(coded[first], coded[second]):
                if edit.tag == "delete":
                    lacking[first][edit.src_pos] += 1
                else:
                    lacking[second][edit.dest_pos] += 1
    fewest = max(len(texts) // 2, 1)
    stretches = []
    for own, counts in zip(units, lacking, strict=True):
        runs = groupby(zip(own, counts, strict=True), lambda pair: pair[1] >= fewest)
        marked = [[unit for unit, _ in run] for differs, run in runs if differs]
        stretches.append([(run[0][0], run[-1][1]) for run in marked])
    return stretches


def _numbered(text: str, units: list[tuple[int, int]], numbers: dict[str, int]) -> list[int]:
    return [numbers.setdefault(clean_burmese(text[a:b]), len(numbers)) for a, b in units]
