"""Systems with no API, whose translations a researcher copies in by hand."""

from collections.abc import Collection, Sequence

from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, QuerySet

from corpora.changes import dataset_changed
from corpora.corrections import About, Change, real_changes, store_changes
from corpora.fetching.plans import last_segment_of, new_system_name
from corpora.formats.limits import MAX_CHARACTERS
from corpora.models import Dataset, Segment, System, Translation
from ground.batching import batched
from ground.errors import InputError
from ground.storable import is_storable

SUGGESTED_NAMES = ("Facebook", "Bing Standard", "Bing Formal", "Bing Casual")


def start_collecting(dataset: Dataset, name: str, variety: str = "") -> System:
    last_segment_of(dataset)
    name = new_system_name(dataset, name, "Collected")
    try:
        with transaction.atomic():
            return dataset.systems.create(name=name, kind=System.Kind.COLLECTED, variety=variety)
    except IntegrityError:
        raise InputError(f"The name “{name}” is taken.") from None


def require_collected(system: System) -> None:
    """Text typed into a fetched system would pass for the service's own."""
    if system.kind != System.Kind.COLLECTED:
        raise InputError(f"“{system.name}” is not a system that is collected by hand.")


def untranslated(system: System) -> QuerySet[Segment]:
    translations = Translation.objects.filter(system=system, segment=OuterRef("pk"))
    return system.dataset.segments.filter(~Exists(translations)).order_by("position")


def checked_text(text: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if len(text) > MAX_CHARACTERS or not is_storable(text):
        raise InputError(f"A translation must be text of at most {MAX_CHARACTERS:,} characters.")
    return text


def save_translation(
    system: System, segment: Segment, text: str, *, by: str = "", before: str | None = None
) -> None:
    """An empty text records that the system gave nothing. `before` is what its author saw."""
    change = Change(segment.pk, About.TRANSLATION, checked_text(text), system.pk, before=before)
    save_translations(system, [change], by)


def save_translations(system: System, changes: Sequence[Change], by: str) -> None:
    require_collected(system)
    stored = False
    try:
        for batch in batched(changes, 200):
            _store(system, batch, by)
            stored = True
    finally:
        if stored:
            dataset_changed(system.dataset)


def in_a_campaign(system: System, segment_ids: Collection[int]) -> set[int]:
    """Those whose translation judges may have seen. Campaigns are reached by relation."""
    held: set[int] = set()
    for ids in batched(segment_ids):
        for places in (system.candidates, system.former_candidates):
            # Filtering by the system first would read every place that it has.
            rows = places.model.objects.filter(item__segment__in=ids)
            pairs = rows.values_list("item__segment", "system")
            held.update(segment for segment, own in pairs if own == system.pk)
    return held


def campaign_message(segment_key: str) -> str:
    return (
        f"The translation of segment {segment_key} is in a campaign. Correct it on the segment’s "
        "page, which says how many ratings that affects."
    )


@transaction.atomic
def _store(system: System, batch: list[Change], by: str) -> None:
    dataset = system.dataset
    # This takes the dataset's lock, so no campaign can take a segment before the text is written.
    dataset_changed(dataset, start_jobs=False)
    changes = real_changes(dataset, batch)
    if corrections := [change for change in changes if change.before is not None]:
        if held := in_a_campaign(system, [change.segment for change in corrections]):
            raise InputError(campaign_message(Segment.objects.get(pk=min(held)).key))
        store_changes(dataset, corrections, by)
    Translation.objects.bulk_create(
        Translation(
            system=system, segment_id=new.segment, text=new.value, original_text=new.original
        )
        for new in changes
        if new.before is None
    )
