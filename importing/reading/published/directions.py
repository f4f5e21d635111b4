"""Chooses which of a test set's language pairs to take, and gives each a part of the study."""

from collections.abc import Collection

from ground.errors import InputError
from importing.reading.corpus import Corpus, SwappedLanguages
from importing.reading.directions import Direction, agree, filled_in, known_language
from importing.reading.options import ReadOptions
from importing.reading.records import Part

_MOST_NAMED = 20


def parts_by_pair(pairs: Collection[str], options: ReadOptions, file: str) -> dict[str, Part]:
    """A pair is written as in `en-cs_CZ`. One that was not asked for gets no part."""
    known = {pair: _languages_of(pair) for pair in pairs}
    fixed = options.direction
    if any(fixed):
        chosen = _matching(known, fixed)
        if not chosen and _matching(known, fixed[::-1]):
            raise SwappedLanguages(f"The languages look swapped: {_listed(known)}", file=file)
    elif len(options.languages) == 2:
        one, other = options.languages
        chosen = _matching(known, (one, other)) | _matching(known, (other, one))
    else:
        chosen = known
    if not chosen:
        raise InputError(f"Nothing is in the languages asked for: {_listed(known)}", file=file)
    if len(chosen) == 1:
        ((pair, (source, target)),) = chosen.items()
        return {pair: Part("", Corpus(fixed[0] or source, fixed[1] or target))}
    return {pair: Part(pair, Corpus(*languages)) for pair, languages in chosen.items()}


def _languages_of(pair: str) -> tuple[str, str]:
    source, _, target = pair.partition("-")
    return known_language(source), known_language(target)


def _matching(known: dict[str, Direction], wanted: Direction) -> dict[str, Direction]:
    """`pt-BR` takes only Brazil's pair where there is one, and `pt` takes every region's."""
    exact = {pair: own for pair, own in known.items() if own == wanted}
    return exact or {
        pair: own for pair, own in known.items() if all(own) and agree(own, filled_in(wanted, own))
    }


def _listed(pairs: Collection[str]) -> str:
    return f"the file has {', '.join(sorted(pairs)[:_MOST_NAMED]) or 'no segments'}."
