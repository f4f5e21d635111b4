"""Turn the errors that a program found into marks that a judge could have made."""

import re
from collections.abc import Iterable, Iterator

from annotation.formats.found_errors import FoundError
from annotation.formats.marks import Mark, category_key
from corpora.text.syllables import tap_units


def marks_for(errors: Iterable[FoundError], source: str, translation: str) -> Iterator[Mark]:
    """An error whose words are not in the text is left out, unless it is an omission."""
    taken: set[tuple[str, int]] = set()
    for error in errors:
        category = category_key(error.category)
        is_omission = category.endswith("omission")
        side, text = ("source", source) if is_omission else ("translation", translation)
        places = _places(error.text, text)
        if error.start is not None:
            places.sort(key=lambda place: abs(place[0] - (error.start or 0)))
        else:
            # Words that are quoted twice, and occur twice, are two errors.
            places.sort(key=lambda place: (error.text, place[0]) in taken)
        if places:
            start, end = places[0]
            taken.add((error.text, start))
            yield Mark(side, start, end, text[start:end], error.severity, category)
        elif is_omission:
            yield Mark("missing", 0, 0, "", error.severity, category)


def _places(quoted: str, text: str) -> list[tuple[int, int]]:
    """Where the words stand, whatever their spacing, widened to whole syllables or words."""
    letters = "".join(quoted.split())
    if not letters:
        return []
    offsets = [place for place, letter in enumerate(text) if not letter.isspace()]
    units = tap_units(text)
    exact: list[tuple[int, int]] = []
    widened: list[tuple[int, int]] = []
    for match in re.finditer(re.escape(letters), "".join(text.split())):
        start, end = offsets[match.start()], offsets[match.end() - 1] + 1
        if touched := [unit for unit in units if unit[0] < end and start < unit[1]]:
            place = touched[0][0], touched[-1][1]
            (exact if place == (start, end) else widened).append(place)
    return [*exact, *widened]
