"""Give a part's segments and systems the ids and names under which they are stored."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from corpora.models import Dataset, Reference, System, Translation, all_segments
from importing.planning.conversions import Converted
from importing.planning.recognising import SharesText, recognise
from importing.reading.corpus import ReadSegment
from importing.reading.matching import match_places
from importing.reading.rating_records import ONLY_SYSTEM
from importing.reading.records import Part
from importing.reading.spelling import other_spellings, plain_id


class StoredSegment(NamedTuple):
    id: int
    key: str
    source: str
    original: str
    document: str | None
    tags: dict[str, str]
    position: int
    is_set_aside: bool


def stored_segments(dataset: Dataset) -> list[StoredSegment]:
    if not dataset.pk:
        return []
    fields = "id", "key", "source", "original_source", "document__key", "tags", "position"
    rows = all_segments(dataset).order_by("position").values_list(*fields, "is_set_aside")
    return [StoredSegment(*row) for row in rows.iterator()]


def add_rated_entries(part: Part) -> None:
    """Give every rated segment an entry, also where the file has no text."""
    if not (file := part.ratings):
        return
    known = {entry.key for entry in part.corpus.entries} | part.unkeyed.keys()
    part.corpus.entries += [entry for key, entry in file.segments.items() if key not in known]


def settle_keys(
    part: Part,
    dataset: Dataset,
    stored: Sequence[StoredSegment],
    sources: Converted,
    *,
    add_similar: bool,
) -> None:
    """Afterwards every entry has a key, by which the ratings and scores name it."""
    if part.ratings and stored:
        _match_spelling_of_ids(part, {segment.key for segment in stored})
    entries = part.corpus.entries
    unkeyed = [entry for entry in entries if not entry.key]
    if unkeyed and stored:
        named = {entry.key for entry in entries}
        known = [segment for segment in stored if segment.key not in named]
        # The same sentence may be Zawgyi in one place and Unicode in the other.
        unicode = sources | {s.original: s.source for s in stored if s.original}
        old = [(s.document or "", unicode.get(s.source, s.source)) for s in known]
        new = [(e.document, unicode.get(e.source, e.source)) for e in unkeyed]
        places = (
            match_places(old, new)
            if add_similar
            else recognise(old, new, _sharing(dataset, known, unkeyed))
        )
        for entry, place in zip(unkeyed, places, strict=True):
            entry.key = "" if place is None else known[place].key
    if unkeyed:
        _number(entries, stored)
        part.redirect_answers({made_up: entry.key for made_up, entry in part.unkeyed.items()})


def settle_systems(part: Part, dataset: Dataset) -> dict[str, System]:
    """Spell the part's systems as the dataset does, and return all of the dataset's by name."""
    stored = {system.name: system for system in dataset.systems.all()} if dataset.pk else {}
    ratings = part.ratings.ratings if part.ratings else []
    names = {*part.corpus.system_names(), *(rating.system for rating in ratings)}
    renamed = other_spellings(names, stored.keys())
    if ratings and names == {ONLY_SYSTEM} and len(stored) == 1:
        renamed = {ONLY_SYSTEM: next(iter(stored))}
    if renamed:
        part.rename_systems(renamed)
    return stored


def _match_spelling_of_ids(part: Part, stored: set[str]) -> None:
    """An id that the dataset lacks may be one of its ids, written with other digits."""
    if part.ratings and part.ratings.ids_lost_point:
        pointed = (entry.key for entry in part.corpus.entries if f"{entry.key}.0" in stored)
        part.rename_segments({key: f"{key}.0" for key in pointed})
    keys = {entry.key for entry in part.corpus.entries if entry.key}
    if keys - stored:
        part.rename_segments(other_spellings(keys, stored, plain_id))


def _sharing(
    dataset: Dataset, known: Sequence[StoredSegment], unkeyed: Sequence[ReadSegment]
) -> SharesText:
    """A text that several rows of the file have, such as "OK", identifies none of them."""

    def texts_of(entry: ReadSegment) -> set[str]:
        return {*entry.references.values(), *entry.translations.values()} - {""}

    @cache
    def shared() -> set[tuple[int, int]]:
        counts = Counter(text for entry in unkeyed for text in texts_of(entry))
        rows = {t: n for n, entry in enumerate(unkeyed) for t in texts_of(entry) if counts[t] == 1}
        found = set()
        for model in (Reference, Translation) if rows else ():
            texts = model.objects.filter(segment__dataset=dataset).values_list("segment", "text")
            found |= {(rows[text], segment) for segment, text in texts.iterator() if text in rows}
        return found

    return lambda row, place: (row, known[place].id) in shared()


def _number(entries: Sequence[ReadSegment], stored: Sequence[StoredSegment]) -> None:
    old = {segment.key for segment in stored}
    taken = old | {entry.key for entry in entries}
    new = (entry for entry in entries if entry.key not in old)
    number = 0
    for position, entry in enumerate(new, stored[-1].position + 1 if stored else 1):
        if not entry.key:
            number = max(number + 1, position)
            while str(number) in taken:
                number += 1
            entry.key = str(number)
