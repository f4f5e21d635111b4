"""Segments with their texts, findings and scores, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from corpora.findings.reviews import reviews_in_force
from corpora.findings.texts import fingerprint
from corpora.models import Dataset, Finding, Reference, Review, Segment, Translation
from evaluation.browser.reviews import tag_label
from evaluation.frames.scores import dataset_metrics, scores_of_segments
from ground.tables import Cell


class ShownScore(NamedTuple):
    metric: str
    label: str
    value: Cell
    digits: int


@dataclass
class ShownText:
    findings: list[Finding]
    reviews: list[Review]
    digest: str

    @property
    def checks(self) -> list[tuple[str, list[Finding], Review | None]]:
        """Each check comes with its findings, and with the review that confirms them."""
        confirmed = {r.name: r for r in self.reviews if r.kind == Review.Kind.CONFIRMED}
        return [
            (name, [f for f in self.findings if f.name == name], confirmed.get(name))
            for name in dict.fromkeys(finding.name for finding in self.findings)
        ]

    @property
    def dismissals(self) -> list[Review]:
        return [review for review in self.reviews if review.kind == Review.Kind.DISMISSED]

    @property
    def tags(self) -> list[tuple[str, Review]]:
        return [(tag_label(r.name), r) for r in self.reviews if r.kind == Review.Kind.TAG]


@dataclass
class ShownReference(ShownText):
    reference: Reference


@dataclass
class ShownTranslation(ShownText):
    translation: Translation
    scores: list[ShownScore]


@dataclass
class ShownSegment:
    segment: Segment
    source: ShownText
    references: list[ShownReference] = field(default_factory=list)
    translations: list[ShownTranslation] = field(default_factory=list)

    @property
    def tags(self) -> list[tuple[str, str]]:
        return sorted(self.segment.tags.items())


def load_segments(
    dataset: Dataset, ids: Sequence[int], *, system: int | None = None, metric: str | None = None
) -> list[ShownSegment]:
    """One page of segments, in the order given. `system` and `metric` leave out the others."""
    findings: dict[tuple[int, int | None, int | None], list[Finding]] = defaultdict(list)
    for finding in Finding.objects.filter(segment__in=ids).order_by("pk"):
        findings[finding.segment_id, finding.reference_id, finding.system_id].append(finding)
    reviews: dict[tuple[int, int | None, int | None], list[Review]] = defaultdict(list)
    for review in reviews_in_force(dataset).filter(segment__in=ids):
        reviews[review.segment_id, review.reference_id, review.system_id].append(review)

    def about(
        segment: Segment, text: str, reference: int | None = None, system: int | None = None
    ) -> tuple[list[Finding], list[Review], str]:
        place = segment.pk, reference, system
        return findings[place], reviews[place], fingerprint(segment.source, text)

    shown = {
        segment.pk: ShownSegment(segment, ShownText(*about(segment, segment.source)))
        for segment in Segment.objects.filter(pk__in=ids).select_related("document")
    }
    references = Reference.objects.filter(segment__in=ids, is_current=True)
    for reference in references.order_by("label"):
        own = shown[reference.segment_id]
        found = about(own.segment, reference.text, reference.pk)
        own.references.append(ShownReference(*found, reference))
    metrics = [m for m in dataset_metrics(dataset) if m.is_current and metric in (None, m.key)]
    scores = scores_of_segments(metrics, ids)
    translations = Translation.objects.filter(segment__in=ids).select_related("system")
    for row in (translations.filter(system=system) if system else translations).order_by("system"):
        own = shown[row.segment_id]
        found = about(own.segment, row.text, system=row.system_id)
        values = scores.get((row.segment_id, row.system_id), {})
        scored = [
            ShownScore(m.key, m.label, values[m.key], m.digits) for m in metrics if m.key in values
        ]
        own.translations.append(ShownTranslation(*found, row, scored))
    return [shown[pk] for pk in ids if pk in shown]
