"""The texts of a run of segments, each with a fingerprint of what its findings depend on."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from corpora.checks.segments import Text
from corpora.models import CheckedSegment, Reference, Segment, System, Translation


class StoredText(NamedTuple):
    about: str
    row_id: int
    text: str
    is_converted: bool
    system_id: int | None = None

    @property
    def key(self) -> str:
        return key_of(self.about, self.system_id or self.row_id)

    @property
    def content(self) -> Text:
        return Text(self.about, self.text, self.is_converted)


@dataclass(frozen=True, slots=True)
class SegmentToCheck:
    source: StoredText
    references: list[StoredText] = field(default_factory=list)
    translations: list[StoredText] = field(default_factory=list)
    outputs: dict[str, str] = field(default_factory=dict)
    """Outputs are by system name. References and combined systems are left out."""

    @property
    def id(self) -> int:
        return self.source.row_id

    def fingerprinted(self, rules: str) -> Iterator[tuple[StoredText, str]]:
        """`rules` stands for the version of the checks, the languages and the term list."""
        basis = (rules, self.source.text)
        yield self.source, fingerprint(*basis, self.source.is_converted, bool(self.outputs))
        outputs = sorted(self.outputs.items())
        for text in self.references:
            yield text, fingerprint(*basis, text.text, text.is_converted, *sum(outputs, ()))
        for text in self.translations:
            yield text, fingerprint(*basis, text.text, text.is_converted, text.row_id)


def key_of(about: str, owner_id: int) -> str:
    """Names a text within its segment by the id of the segment, the reference or the system."""
    return f"{about[0]}{owner_id}"


def fingerprint(*parts: object) -> str:
    return hashlib.blake2b("\0".join(map(str, parts)).encode(), digest_size=8).hexdigest()


def load_texts(ids: Sequence[int]) -> list[SegmentToCheck]:
    """Segments that have been deleted or set aside are left out."""
    rows = Segment.in_use.filter(id__in=ids).order_by("position")
    segments = {
        pk: SegmentToCheck(StoredText("source", pk, text, bool(original)))
        for pk, text, original in rows.values_list("id", "source", "original_source")
    }
    columns = ("segment_id", "id", "text", "original_text")
    references = Reference.objects.filter(segment_id__in=segments, is_current=True)
    for segment_id, pk, text, original in references.values_list(*columns):
        stored = StoredText("reference", pk, text, bool(original))
        segments[segment_id].references.append(stored)

    translations = Translation.objects.filter(segment_id__in=segments)
    for segment_id, pk, text, original, system_id, name, kind in translations.values_list(
        *columns, "system_id", "system__name", "system__kind"
    ):
        stored = StoredText("translation", pk, text, bool(original), system_id)
        segments[segment_id].translations.append(stored)
        if kind not in (System.Kind.REFERENCE, System.Kind.COMBINED):
            segments[segment_id].outputs[name] = text
    return list(segments.values())


def stored_fingerprints(segment_ids: list[int]) -> dict[int, dict[str, str]]:
    rows = CheckedSegment.objects.filter(segment_id__in=segment_ids)
    return defaultdict(dict, rows.values_list("segment_id", "fingerprints"))
