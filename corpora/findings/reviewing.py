"""The researcher tags an error, or confirms or dismisses a finding. None of these is a rating."""

from typing import Any

from django.db import transaction

from corpora.findings.arrays import findings_changed
from corpora.findings.checking import check_again, lock_dataset
from corpora.findings.reviews import reviews_in_force
from corpora.findings.texts import fingerprint
from corpora.models import Finding, Review, Segment
from ground.errors import InputError

Kind = Review.Kind
RECORD_OF_CONVERSION = "zawgyi"


@transaction.atomic
def add_review(
    segment: Segment,
    kind: str,
    name: str,
    *,
    system: int | None = None,
    reference: int | None = None,
    note: str = "",
    seen: str = "",
    by: str = "",
) -> Review:
    """With no system or reference it is about the source. `seen` is the texts' `fingerprint`.

    A verdict covers all that one check found in one text, and replaces the earlier verdict.
    """
    dataset = segment.dataset
    lock_dataset(dataset)
    segment.refresh_from_db()
    if segment.is_set_aside:
        raise InputError("This segment is set aside. Bring it back first.")
    about, text = _text_of(segment, system, reference)
    if seen and seen != fingerprint(segment.source, text):
        raise InputError("The text has been corrected since this page was opened. Read it again.")
    place: dict[str, Any] = {"segment": segment, "system_id": system, "reference_id": reference}
    place["name"] = name
    rivals = [Kind.TAG] if kind == Kind.TAG else [Kind.CONFIRMED, Kind.DISMISSED]
    review = reviews_in_force(dataset).filter(kind__in=rivals, **place).first()
    review = review or Review(
        dataset=dataset, about=about, source=segment.source, text=text, **place
    )
    if kind == Kind.TAG and not system:
        raise InputError("Errors are tagged on translations. Name a system.")
    if kind != Kind.TAG:
        _restore_findings(review)
        findings = Finding.objects.filter(**place).exclude(name=RECORD_OF_CONVERSION)
        review.findings = list(findings.order_by("id").values("detail", "start", "end"))
        if not review.findings:
            raise InputError(f"This text has no finding “{name}” to confirm or dismiss.")
        if kind == Kind.DISMISSED:
            findings.delete()
    review.kind, review.note, review.made_by = kind, note or review.note, by
    review.save()
    findings_changed(dataset)
    return review


@transaction.atomic
def remove_review(review: Review) -> None:
    lock_dataset(review.dataset)
    current = reviews_in_force(review.dataset).filter(pk=review.pk).first()
    Review.objects.filter(pk=review.pk).delete()
    if current and current.kind == Kind.DISMISSED:
        _restore_findings(current)
        # The rules or the terms may have changed since it was dismissed.
        check_again(review.segment)
    findings_changed(review.dataset)


def _text_of(segment: Segment, system: int | None, reference: int | None) -> tuple[str, str]:
    if system and reference:
        raise InputError("Name a system or a reference, and not both.")
    if not system and not reference:
        return Finding.About.SOURCE, segment.source
    about = Finding.About.TRANSLATION if system else Finding.About.REFERENCE
    found = (
        segment.translations.filter(system=system).first()
        if system
        else segment.references.filter(pk=reference or 0, is_current=True).first()
    )
    if found is None:
        raise InputError(f"This segment has no such {about}.")
    return about, found.text


def _restore_findings(review: Review) -> None:
    if review.kind == Kind.DISMISSED:
        fields = ("dataset_id", "segment_id", "about", "reference_id", "system_id", "name")
        place = {field: getattr(review, field) for field in fields}
        Finding.objects.bulk_create(Finding(**place, **own) for own in review.findings)
