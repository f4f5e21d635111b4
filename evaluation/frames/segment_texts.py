"""What a score is computed from, read a batch of segments at a time."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import QuerySet

from corpora.datasets.batches import batches_of_ids
from corpora.models import Dataset, Reference, Segment, System, Translation

VARIETY_METRICS = ("bleu", "chrf")

SEGMENTS_PER_BATCH = 200

IN_USE = ""
AUDITED = "audited"
UPLOADED = "uploaded"
VARIETY = "variety:"

References = tuple[str, ...]


class Text(NamedTuple):
    system_id: int
    segment_id: int
    source: str
    translation: str
    references: References


@dataclass
class SegmentTexts:
    id: int
    cluster: int
    source: str
    translations: dict[int, str] = field(default_factory=dict)
    references: dict[str, References] = field(default_factory=lambda: defaultdict(tuple))
    """Each set of references has a name. `UPLOADED` is there only if the audit changed it."""

    def texts(self) -> Iterator[Text]:
        for system_id, translation in self.translations.items():
            yield Text(
                system_id, self.id, self.source, translation, self.references.get(IN_USE, ())
            )


def scored_systems(dataset: Dataset) -> QuerySet[System]:
    return dataset.systems.exclude(kind=System.Kind.REFERENCE).order_by("id")


def original_systems(dataset: Dataset) -> QuerySet[System]:
    """A combined system only repeats these, so it would give some translations a second vote."""
    return scored_systems(dataset).exclude(kind=System.Kind.COMBINED)


def cluster_of(segment_id: int, document_id: int | None) -> int:
    """A segment without a document is its own unit in the statistics."""
    return document_id or -segment_id


def batches(dataset: Dataset) -> Iterator[list[SegmentTexts]]:
    return map(load_segments, batches_of_ids(dataset))


def load_segments(ids: Sequence[int]) -> list[SegmentTexts]:
    rows = Segment.objects.filter(id__in=ids).order_by("position")
    segments = {
        id_: SegmentTexts(id_, cluster_of(id_, document_id), source)
        for id_, document_id, source in rows.values_list("id", "document_id", "source")
    }
    translations = (
        Translation.objects.filter(segment__in=list(segments))
        .exclude(system__kind=System.Kind.REFERENCE)
        .order_by("system_id")
    )
    for segment_id, system_id, text in translations.values_list("segment_id", "system_id", "text"):
        segments[segment_id].translations[system_id] = text
    references = Reference.objects.filter(segment__in=list(segments))
    for reference in sorted(references, key=lambda reference: reference.label):
        for reference_set in _sets_with(reference):
            segments[reference.segment_id].references[reference_set] += (reference.text,)
    for segment in segments.values():
        if segment.references.get(UPLOADED) == segment.references.get(IN_USE):
            segment.references.pop(UPLOADED, None)
    return list(segments.values())


def _sets_with(reference: Reference) -> Iterator[str]:
    if not reference.text.strip():
        return
    if reference.version == 1:
        yield UPLOADED
    if reference.is_current and reference.status != Reference.Status.EXCLUDED:
        yield IN_USE
        if reference.status != Reference.Status.UNREVIEWED:
            yield AUDITED
        if reference.variety:
            yield VARIETY + reference.variety


def digest(*parts: object) -> str:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).hexdigest()


def fingerprint(*parts: str) -> int:
    """The hash fits a database's big integer. Stored text never holds NUL."""
    hashed = hashlib.blake2b("\0".join(parts).encode(), digest_size=8).digest()
    return int.from_bytes(hashed, "little", signed=True)
