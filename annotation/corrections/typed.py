"""Turn what a researcher typed into a change."""

from annotation.workspace.keyboards import in_unicode
from corpora.corrections import TEXTS, About, Change, Place, stored_values
from corpora.formats.limits import MAX_NAME_CHARACTERS
from corpora.models import Segment
from corpora.text.languages import is_burmese
from ground.errors import InputError
from ground.storable import is_storable

EDITABLE = (*TEXTS, About.TAG, About.DOCUMENT)


def language_of(segment: Segment, about: str) -> str:
    dataset = segment.dataset
    return dataset.source_language if about == About.SOURCE else dataset.target_language


def stored_value(segment: Segment, place: Place) -> str:
    """Raises InputError unless there is something to correct. Any tag can be added."""
    _, about, _, name = place
    stored = stored_values(segment.dataset, [segment.pk]).get(place)
    if about in TEXTS and not segment.dataset.has_text:
        raise InputError("This dataset has no text. Upload it with the segments’ ids.")
    if stored is None and about != About.TAG:
        raise InputError(f"This segment has no such {about}.")
    if stored is None and (":" in name or len(name) > MAX_NAME_CHARACTERS or not is_storable(name)):
        raise InputError(f"A tag’s name has up to {MAX_NAME_CHARACTERS} characters, and no colon.")
    return stored or ""


def typed_change(
    segment: Segment, place: Place, typed: str, before: str | None, note: str = ""
) -> list[Change]:
    """There is none if the value was left as it was, though a browser changes its line ends."""
    _, about, system, name = place
    stored = stored_value(segment, place)
    shown, typed = _tidy(stored if before is None else before), _tidy(typed)
    if typed == shown:
        return []
    is_burmese_text = about in TEXTS and is_burmese(language_of(segment, about))
    value = in_unicode(typed, shown) if is_burmese_text else typed
    original = "" if value == typed else typed
    return [Change(segment.pk, about, value, system, name, original, before, note)]


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()
