"""The spreadsheet that a researcher downloads, fills in and uploads."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from corpora.collecting.systems import (
    campaign_message,
    checked_text,
    in_a_campaign,
    require_collected,
    save_translations,
    untranslated,
)
from corpora.corrections import About, Change
from corpora.formats import damage
from corpora.formats.files import InputFile
from corpora.formats.grid import CellGrid, read_grid
from corpora.formats.headers import meaning_of
from corpora.models import Segment, System, all_segments
from corpora.text.languages import is_burmese
from corpora.text.zawgyi import convert_column
from ground.errors import InputError
from ground.tables import Column, Table
from ground.tables.writers.cells import unguard_formula


def sheet_to_fill(system: System) -> Table:
    dataset = system.dataset
    columns = [
        Column("segment", "Segment"),
        Column("source", "Source", language=dataset.source_language),
        Column("translation", "Translation", language=dataset.target_language),
    ]
    pairs = untranslated(system).values_list("key", "source")
    rows = ({"segment": key, "source": source} for key, source in pairs)
    notes = ["The sentences are model-written."] if dataset.is_model_written else []
    return Table("collect", f"To translate with {system.name}", columns, rows, notes)


def upload_sheet(
    system: System, file: InputFile, *, replace: bool, by: str = ""
) -> tuple[int, list[str]]:
    """Save the filled rows, or none if one is wrong. Returns how many changed, and notes."""
    require_collected(system)
    grid = read_grid(file)
    rows = list(_filled_rows(system, grid))
    if not rows:
        raise grid.error("The translation column is empty.")
    received = texts = [text for _, _, text in rows]
    if is_burmese(system.dataset.target_language):
        texts = convert_column(received, is_output=True)
    existing = dict(system.translations.values_list("segment", "text"))
    held = in_a_campaign(system, [segment.pk for _, segment, _ in rows if segment.pk in existing])
    changed = []
    for (number, segment, original), text in zip(rows, texts, strict=True):
        if segment.pk in existing:
            if existing[segment.pk] == text:
                continue
            if segment.pk in held:
                raise grid.error(campaign_message(segment.key), number)
            if not replace:
                raise grid.error(
                    f"Segment {segment.key} already has another translation. Empty this cell, or "
                    "choose to replace what is there.",
                    number,
                )
        kept = original if original != text else ""
        changed.append(Change(segment.pk, About.TRANSLATION, text, system.pk, original=kept))
    save_translations(system, changed, by)
    converted = (
        ["The translations were in Zawgyi, and are now Unicode."] if texts != received else []
    )
    return len(changed), [*grid.notes, *converted]


def _filled_rows(system: System, grid: CellGrid) -> Iterator[tuple[int, Segment, str]]:
    meanings = [meaning_of(name) for name in grid.header]
    for needed in ("segment", "translation"):
        if meanings.count(needed) != 1:
            raise grid.error(f"The sheet needs one column called {needed}.", grid.header_row or 1)
    segments = {s.key: s for s in all_segments(system.dataset).only("key", "source")}
    by_number: dict[Decimal | None, list[Segment]] = defaultdict(list)
    for segment in segments.values():
        if (number := _as_number(segment.key)) is not None:
            by_number[number].append(segment)
    seen: dict[str, str] = {}
    for row in grid.unguarded().rows:
        cells = dict(zip(meanings, row.cells, strict=True))
        key, source = cells["segment"], cells.get("source", "")
        key = _original_key(key, source, by_number.get(_as_number(key), []))
        try:
            if text := checked_text(cells["translation"]):
                _check_row(segments.get(key), key, source, text)
                if key not in seen:
                    yield row.number, segments[key], text
                if seen.setdefault(key, text) != text:
                    raise InputError(f"Segment {key} is here twice, with different translations.")
        except InputError as error:
            raise grid.error(error.message, row.number) from None


def _as_number(text: str) -> Decimal | None:
    return Decimal(text) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", text) else None


def _is_source_of(segment: Segment, cell: str) -> bool:
    """A CSV that was saved again as a workbook keeps its apostrophes, and loses its zeros."""
    if (number := _as_number(segment.source)) is not None and number == _as_number(cell):
        return True
    return segment.source.split() in (cell.split(), unguard_formula(cell).split())


def _original_key(key: str, source: str, same_number: list[Segment]) -> str:
    """A spreadsheet that opens a CSV turns 007 into 7 and 1.10 into 1.1. The source tells which."""
    fitting = [s.key for s in same_number if source and _is_source_of(s, source)]
    return fitting[0] if len(fitting) == 1 else key


def _check_row(segment: Segment | None, key: str, source: str, text: str) -> None:
    if segment is None:
        raise InputError(f"This dataset has no segment “{key}”.")
    has_other_source = bool(source) and not _is_source_of(segment, source)
    for cell in [text, source] if has_other_source else [text]:
        if damage.looks_lost(cell) and not damage.looks_lost(segment.source):
            raise InputError(damage.LOST_BURMESE)
        if damage.looks_misread(cell):
            raise InputError(damage.MISREAD_BURMESE)
        if cell in damage.SPREADSHEET_ERRORS:
            raise InputError(f"The spreadsheet took a text for a formula and left {cell}.")
    if has_other_source:
        raise InputError(
            f"The source is not that of segment {key}. Was one column sorted by itself, or is the "
            "sheet for another dataset?"
        )
