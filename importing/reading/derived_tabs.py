"""Leave out a tab that copies or averages others, which would otherwise count as one more judge."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from statistics import fmean

from importing.reading.records import Piece, ReadStudy
from importing.reading.sheets import words

Scores = dict[tuple[str, ...], float]

_COPY = re.compile(r"\bcopy\b|\(\d+\)$", re.IGNORECASE)
# Min and Max are also the names of people.
_NAMES_OF_AVERAGES = [{name} for name in words.SUMMARIES - {"min", "max"}]
_ROUNDING = 0.051


def without_derived(pieces: Sequence[Piece], study: ReadStudy) -> list[Piece]:
    if len(pieces) < 2:
        return list(pieces)
    scores = list(map(_scores_of, pieces))
    everyones = defaultdict(list)
    for own in scores:
        for key, value in own.items():
            everyones[key].append(value)
    kept = []
    for piece, own in zip(pieces, scores, strict=True):
        originals = (s for p, s in zip(pieces, scores, strict=True) if not _is_called_a_copy(p))
        if own and _is_called_a_copy(piece) and own in originals:
            reason = "a copy of another sheet or file"
        elif own and _is_average(piece, own, everyones):
            reason = "an average of other sheets or files"
        else:
            kept.append(piece)
            continue
        rows = (rating.row for rating in piece.part.ratings.ratings) if piece.part.ratings else ()
        study.leave_out(piece.file, piece.tab, dict.fromkeys(rows, reason))
    return kept


def _scores_of(piece: Piece) -> Scores:
    """Segments go by their source too, since ids start again in each dataset."""
    sources = {key: entry.source for key, entry in piece.part.by_key().items()}
    return {
        (r.segment, sources.get(r.segment, ""), r.system, r.criterion, r.judge): r.value
        for r in (piece.part.ratings.ratings if piece.part.ratings else ())
        if r.value is not None
    }


def _is_called_a_copy(piece: Piece) -> bool:
    return any(map(_COPY.search, (piece.tab, PurePath(piece.file).stem)))


def _is_average(
    piece: Piece, own: Scores, everyones: Mapping[tuple[str, ...], list[float]]
) -> bool:
    """Whole scores may lie midway between two judges' by chance, so the name must then say so."""
    if 2 * sum(len(everyones[key]) > 2 for key in own) <= len(own):
        return False
    if set(words.words_in(piece.tab)) - words.SCORES in _NAMES_OF_AVERAGES:
        return True
    if all(float(value).is_integer() for value in own.values()):
        return False
    is_disputed = any(max(everyones[key]) - min(everyones[key]) >= 1 for key in own)
    return is_disputed and all(abs(own[key] - fmean(everyones[key])) < _ROUNDING for key in own)
