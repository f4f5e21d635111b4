"""Write corrections, each with its row of history.

Judges' screens are a layer above. A change to a segment that a campaign holds goes through
`annotation.corrections.texts`, which calls `store_changes` and keeps ratings with their text.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import Max
from django.utils import timezone

from corpora.changes import dataset_changed
from corpora.findings.arrays import findings_changed
from corpora.formats import limits
from corpora.models import (
    CheckedSegment,
    Correction,
    Dataset,
    Finding,
    Reference,
    Segment,
    Translation,
)
from ground.errors import Conflict, InputError
from ground.storable import is_storable

About = Correction.About
TEXTS = (About.SOURCE, About.REFERENCE, About.TRANSLATION)
YES = "yes"
"""The value that sets a segment aside. An empty one brings it back."""

Place = tuple[int, str, int | None, str]


class Change(NamedTuple):
    segment: int
    about: str
    value: str
    """An empty value removes a tag, or takes the segment out of its document."""
    system: int | None = None
    name: str = ""
    """A reference's label or a tag's name."""
    original: str = ""
    """The text as received, where Zawgyi was converted."""
    before: str | None = None
    """What its author saw. If that has changed since, the change is refused."""
    note: str = ""
    is_conversion: bool = False
    """It only turns Zawgyi into Unicode or back, so a reference keeps its version and status."""

    @property
    def place(self) -> Place:
        return self.segment, self.about, self.system, self.name


class Outdated(Conflict):
    """Someone else changed the value after this change's author had read it."""


def last_correction(dataset_id: int) -> int:
    return Correction.objects.filter(dataset=dataset_id).aggregate(last=Max("id"))["last"] or 0


def check_change(change: Change) -> None:
    is_document = change.about == About.DOCUMENT
    longest = limits.MAX_ID_CHARACTERS if is_document else limits.MAX_CHARACTERS
    if len(change.value) > longest or not is_storable(change.value):
        raise InputError(f"A {change.about} must be text of at most {longest:,} characters.")
    if change.about in (About.SOURCE, About.REFERENCE) and not change.value.strip():
        raise InputError(f"A {change.about} cannot be empty.")
    if change.about == About.TAG and not change.name:
        raise InputError("A tag needs a name.")


def stored_values(dataset: Dataset, segment_ids: Iterable[int]) -> dict[Place, str]:
    """Everything about these segments that can be corrected."""
    segments = Segment.objects.filter(id__in=set(segment_ids))
    values: dict[Place, str] = {}
    ids = []
    for pk, dataset_id, source, document, tags, is_set_aside in segments.values_list(
        "id", "dataset", "source", "document__key", "tags", "is_set_aside"
    ):
        if dataset_id == dataset.pk:
            ids.append(pk)
            values[pk, About.SOURCE, None, ""] = source
            values[pk, About.DOCUMENT, None, ""] = document or ""
            values[pk, About.SET_ASIDE, None, ""] = YES if is_set_aside else ""
            values |= {(pk, About.TAG, None, name): value for name, value in tags.items()}
    references = Reference.objects.filter(segment__in=ids, is_current=True)
    for pk, label, text in references.values_list("segment", "label", "text"):
        values[pk, About.REFERENCE, None, label] = text
    translations = Translation.objects.filter(segment__in=ids)
    for pk, system, text in translations.values_list("segment", "system", "text"):
        values[pk, About.TRANSLATION, system, ""] = text
    return values


def real_changes(dataset: Dataset, changes: Sequence[Change]) -> list[Change]:
    """Those that change something, each with the stored value, or None, as its `before`.

    A change that was sent twice is therefore made once.
    """
    stored = stored_values(dataset, (change.segment for change in changes))
    real = []
    for change in {change.place: change for change in changes}.values():
        if (change.segment, About.SOURCE, None, "") not in stored:
            raise InputError("That segment has been deleted.")
        now = stored.get(change.place, "" if change.about == About.TAG else None)
        if change.value == now:
            continue
        if change.before is not None and change.before != (now or ""):
            raise Outdated(f"Someone has changed this {change.about} since you opened it.", now=now)
        real.append(change._replace(before=now))
    return real


def store_changes(dataset: Dataset, changes: Sequence[Change], by: str) -> None:
    """Call it under `lock_dataset` with what `real_changes` gave, and `dataset_changed` after."""
    dataset_changed(dataset, start_jobs=False)
    _forget_findings(changes)
    for change in changes:
        _write(dataset, change, by)
    Correction.objects.bulk_create(
        Correction(
            dataset=dataset,
            segment_id=change.segment,
            about=change.about,
            system_id=change.system,
            name=change.name,
            before=change.before or "",
            after=change.value,
            note=change.note,
            made_by=by,
        )
        for change in changes
    )
    left = [change.before for change in changes if change.about == About.DOCUMENT]
    drop_empty_documents(dataset, left)
    findings_changed(dataset)


def drop_empty_documents(dataset: Dataset, keys: Sequence[str | None]) -> None:
    dataset.documents.filter(key__in=keys, segments=None).delete()


def _forget_findings(changes: Sequence[Change]) -> None:
    """They point into the old text. The checks will look at these segments again."""
    places = {change.place for change in changes}
    segments = {change.segment for change in changes}
    rows = Finding.objects.filter(segment__in=segments)
    outdated = [
        pk
        for pk, segment, about, system, label in rows.values_list(
            "id", "segment", "about", "system", "reference__label"
        )
        if {(segment, about, system, label or ""), (segment, About.SET_ASIDE, None, "")} & places
    ]
    Finding.objects.filter(id__in=outdated).delete()
    CheckedSegment.objects.filter(segment__in=segments).delete()


def _write(dataset: Dataset, change: Change, by: str) -> None:
    segment, value = Segment.objects.filter(id=change.segment), change.value
    match change.about:
        case About.SOURCE:
            segment.update(source=value, original_source=change.original)
        case About.REFERENCE:
            _write_reference(change, by)
        case About.TRANSLATION:
            _write_translation(change)
        case About.TAG:
            tags = segment.values_list("tags", flat=True).get() | {change.name: value}
            if not value:
                del tags[change.name]
            segment.update(tags=tags)
        case About.DOCUMENT:
            document = dataset.documents.get_or_create(key=value)[0] if value else None
            segment.update(document=document)
        case About.SET_ASIDE:
            segment.update(is_set_aside=bool(value))
        case _:
            raise ValueError(f"A {change.about} cannot be written.")


def _write_translation(change: Change) -> None:
    text = {"text": change.value, "original_text": change.original}
    where = {"segment_id": change.segment, "system_id": change.system}
    if not Translation.objects.filter(**where).update(**text):
        Translation.objects.create(**where, **text)


def _write_reference(change: Change, by: str) -> None:
    new: dict[str, Any] = {"text": change.value, "original_text": change.original}
    rows = Reference.objects.filter(segment=change.segment, label=change.name, is_current=True)
    if old := rows.first():
        if change.is_conversion:
            rows.update(**new)
            return
        rows.update(is_current=False)
        new |= {"variety": old.variety, "version": old.version + 1, "note": change.note}
        new |= {"status": Reference.Status.CORRECTED, "origin": old.origin, "favours": old.favours}
        new |= {"reviewed_by": by, "reviewed_at": timezone.now()}
    Reference.objects.create(segment_id=change.segment, label=change.name, **new)
