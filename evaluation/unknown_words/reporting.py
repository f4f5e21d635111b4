"""Count each system's untranslated words over a whole dataset."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from corpora.datasets.batches import batches_of_ids
from corpora.models import Dataset, Reference, Segment, System, Translation
from corpora.text.languages import base_language
from evaluation.frames.layout import size_of
from evaluation.unknown_words.searching import Sighting, Texts, search
from evaluation.unknown_words.sorting import Vocabulary
from evaluation.unknown_words.spotting import Spotter
from ground.cores import spread
from ground.derived.store import Derived
from ground.jobs.running import report_progress

EXAMPLES = 3
SECONDS_TO_START = 0.5
SECONDS_FOR_A_SEGMENT = 1 / 1500


@dataclass
class UnknownWord:
    """A source word that one system left untranslated."""

    system_id: int
    word: str
    kind: str = ""
    count: int = 0
    reference_translates: int = 0
    reference_keeps: int = 0
    """This and the count above add up to less than `count` where segments have no reference."""
    nearest: list[str] = field(default_factory=list)
    segments: list[int] = field(default_factory=list)
    """The ids of the segments in which it was left."""

    @property
    def examples(self) -> list[int]:
        return self.segments[:EXAMPLES]


def _find_unknown_words(dataset: Dataset) -> list[UnknownWord]:
    """The most frequent come first."""
    if base_language(dataset.source_language) == base_language(dataset.target_language):
        return []
    spotter = Spotter(dataset.source_language, dataset.target_language)
    vocabulary = Vocabulary(spotter)
    found: dict[tuple[int, str], UnknownWord] = {}
    batches, done = batches_of_ids(dataset), 0
    total, texts = sum(map(len, batches)), (_texts(ids) for ids in batches)
    for segments, (sightings, words) in spread(partial(search, spotter), texts, len(batches)):
        vocabulary.add(words)
        for sighting in sightings:
            system_id, word = sighting.system_id, sighting.word
            # "Who" and "who" are one word, but "WHO" is another.
            key = system_id, word if word.isupper() else word.casefold()
            if key not in found:
                found[key] = UnknownWord(system_id=system_id, word=word)
            _count(found[key], sighting)
        done += len(segments)
        report_progress(done=done, total=total)
    _sort_into_kinds(list(found.values()), vocabulary)
    return sorted(found.values(), key=lambda row: (-row.count, row.word, row.system_id))


def _count(row: UnknownWord, sighting: Sighting) -> None:
    row.count += sighting.times
    if sighting.is_kept:
        row.reference_keeps += sighting.times
    elif sighting.is_kept is not None:
        row.reference_translates += sighting.times
    row.segments.append(sighting.segment_id)


def _sort_into_kinds(rows: list[UnknownWord], vocabulary: Vocabulary) -> None:
    """A word is of one kind, whichever system left it."""
    kept = {row.word for row in rows if row.reference_keeps}
    kinds = {
        word: vocabulary.sort(word, is_kept_by_reference=word in kept)
        for word in {row.word for row in rows}
    }
    for row in rows:
        row.kind, row.nearest = kinds[row.word]


def _texts(ids: Sequence[int]) -> list[Texts]:
    sources = Segment.objects.filter(id__in=ids).values_list("id", "source")
    segments = {pk: Texts(pk, source, [], []) for pk, source in sources}
    references = Reference.objects.in_use().filter(segment__in=list(segments))
    for segment_id, text in references.values_list("segment", "text"):
        segments[segment_id].references.append(text)
    outputs = Translation.objects.filter(segment__in=list(segments))
    outputs = outputs.exclude(system__kind=System.Kind.REFERENCE)
    for segment_id, system_id, text in outputs.values_list("segment", "system", "text"):
        segments[segment_id].translations.append((system_id, text))
    return [segments[pk] for pk in ids if pk in segments]


def _seconds(dataset: Dataset) -> float:
    return SECONDS_TO_START + size_of(dataset) * SECONDS_FOR_A_SEGMENT


UNKNOWN_WORDS = Derived(
    "unknown-words", _find_unknown_words, seconds=_seconds, title="Finding unknown words"
)
