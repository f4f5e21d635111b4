"""Check one screen's answers against the rubric, and turn them into rows."""

import zlib
from collections.abc import Sequence

from annotation.kinds.base import Kind, Row, Shown
from annotation.kinds.registry import kind_of
from annotation.kinds.translation import OwnTranslation
from annotation.models import Criterion
from annotation.screens import ScreenText
from ground.errors import InputError


def rubric_version(criteria: Sequence[Criterion]) -> str:
    """It changes when a number would mean something else, but not when only the wording does."""
    shape = sorted((each.key, each.kind, each.minimum, each.maximum) for each in criteria)
    return f"{zlib.crc32(repr(shape).encode()):08x}"


def read_answers(
    answers: Sequence[Row], criteria: Sequence[Criterion], screen: ScreenText | None
) -> list[Row]:
    """Return rows for Answer, with any spans under "spans". Some kinds need no `screen`."""
    writes = bool(screen and screen.writes)
    kinds = {c.key: kind_of(c) for c in criteria if (c.kind == OwnTranslation.name) == writes}
    source = screen.source if screen else ""
    translations = [slot.text for slot in screen.slots] if screen else [""]
    found: dict[tuple[str, int], Row] = {}
    for answer in answers:
        key, slot = answer["criterion"], answer["slot"]
        if key not in kinds:
            raise InputError(f"This screen has no criterion “{key}”.")
        if slot >= len(translations):
            raise InputError(f"“slot” must be from 0 to {len(translations) - 1}.")
        if (key, slot) in found:
            raise kinds[key].refusal("is answered twice")
        row = _row(answer, kinds[key], Shown(source, translations[slot], len(translations)))
        found[key, slot] = {"slot": slot, "criterion_id": kinds[key].criterion.pk, **row}

    for key, kind in kinds.items():
        given = [found[key, slot] for slot in range(len(translations)) if (key, slot) in found]
        if kind.criterion.is_required and len(given) < len(translations):
            raise kind.refusal("needs an answer")
        kind.read_together([row for row in given if "not_applicable" not in row])
    return list(found.values())


def _row(answer: Row, kind: Kind, shown: Shown) -> Row:
    if not answer["not_applicable"]:
        return kind.read(answer.get(kind.field_name), shown)
    if not kind.criterion.allows_not_applicable:
        raise kind.refusal("cannot be answered with “not applicable”")
    if "value" in answer:
        raise kind.refusal("has both a value and “not applicable”")
    return {"not_applicable": True}
