"""Search a batch of segments for untranslated words. Any process can do this."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evaluation.unknown_words.sorting import Vocabulary
from evaluation.unknown_words.spotting import Spotter


class Texts(NamedTuple):
    id: int
    source: str
    references: list[str]
    translations: list[tuple[int, str]]
    """Each has its system's id."""


class Sighting(NamedTuple):
    segment_id: int
    system_id: int
    word: str
    times: int
    is_kept: bool | None
    """This says whether a reference has the word too, and is None without references."""


def search(spotter: Spotter, segments: Sequence[Texts]) -> tuple[list[Sighting], Vocabulary]:
    vocabulary = Vocabulary(spotter)
    sightings = [each for segment in segments for each in _sightings(segment, vocabulary)]
    return sightings, vocabulary


def _sightings(segment: Texts, vocabulary: Vocabulary) -> Iterator[Sighting]:
    spotter = vocabulary.spotter
    source = spotter.cleaned(segment.source, spotter.language)
    left = Counter(
        (system_id, word)
        for system_id, translation in segment.translations
        for word in spotter.left_in(translation, source)
    )
    words = {word for _, word in left}
    vocabulary.read(source.prose, words)
    if not words:
        return
    references = [spotter.cleaned(text, spotter.target_language) for text in segment.references]
    kept = {word for word in words if any(spotter.is_in(word, each) for each in references)}
    for (system_id, word), times in left.items():
        yield Sighting(segment.id, system_id, word, times, word in kept if references else None)
