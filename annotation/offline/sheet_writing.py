"""Write a judge's rating sheet. It holds only what their page would show, in their language."""

import io
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.http import FileResponse
from django.utils import translation
from django.utils.translation import gettext as _

from annotation.campaigns.practice import feedback_for, practice_items
from annotation.judges.messages import language_for
from annotation.kinds.registry import scales_of
from annotation.models import Item, Judge, Judgement, SheetEntry
from annotation.offline import sheet_layout as layout
from annotation.offline.reserving import USUAL_DAYS, reserve_work
from annotation.rubrics.wording import worded
from annotation.screens import texts_of
from annotation.workspace.briefing import briefing
from annotation.workspace.history import distressing_sources
from ground.errors import InputError
from ground.tables.writers.workbook import BURMESE_FONT, write_cell

LONGEST_LIST = 11
LINE_POINTS, TALLEST_ROW = 20, 409
ASIDE_SCALE = 0.6
INSTRUCTIONS_WIDTH = 100

Words = dict[str, Any]


class _Column(NamedTuple):
    header: str
    width: int
    style: str
    validation: dict[str, Any] | None = None


_TEXT = {"num_format": "@", "text_wrap": True}
_TO_FILL = {"bg_color": "#FFF8DC", "border": 1, "border_color": "#C8C8C8"}
_STYLES: dict[str, dict[str, Any]] = {
    "number": {"align": "center"},
    "text": _TEXT,
    "heading": _TEXT | {"bold": True},
    "header": _TEXT | {"bold": True, "bottom": 1, "bg_color": "#EEEEEE"},
    "aside": _TEXT | {"font_color": "#666666", "font_size": 9},
    "score": _TO_FILL | {"align": "center"},
    "typed": _TO_FILL | _TEXT,
}


def rating_sheet(judge: Judge, screens: int | None = None, days: int = USUAL_DAYS) -> FileResponse:
    """Reserve work for the judge, and give all of it that they have not answered as XLSX."""
    import xlsxwriter

    if reason := layout.why_no_sheet(judge.campaign):
        raise InputError(reason)
    with translation.override(language_for(judge)):
        words = briefing(judge)
        words["scales"] = list(map(worded, scales_of(judge.campaign)))
        items = reserve_work(judge, screens, days).items
        entries = _entries(judge, items, words)
        file = io.BytesIO()
        with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
            book.set_properties({"created": datetime(2000, 1, 1)})
            shared = {"valign": "top", "font_name": BURMESE_FONT}
            styles = {name: book.add_format(shared | own) for name, own in _STYLES.items()}
            reasons = _write_instructions(
                book.add_worksheet(_("Instructions")), styles, judge, words
            )
            rows = list(_rows(judge, items, entries, len(words["scales"])))
            _write_ratings(book.add_worksheet(_("Ratings")), styles, rows, words, reasons)
    file.seek(0)
    name = f"daing-{judge.campaign_id}-{judge.pseudonym}.xlsx"
    return FileResponse(file, as_attachment=True, filename=name)


def _entries(judge: Judge, items: list[Item], words: Words) -> dict[int, SheetEntry]:
    """A screen keeps its code, so it counts once however many sheets it is on."""
    entries = [
        SheetEntry(
            judge=judge,
            item=item,
            code=layout.entry_code(judge, item.key, words["rubric"]),
            rubric=words["rubric"],
            consent_stamp=words["consent_stamp"],
        )
        for item in items
    ]
    SheetEntry.objects.bulk_create(entries, ignore_conflicts=True)
    return {entry.item_id: entry for entry in judge.sheet_entries.filter(rubric=words["rubric"])}


def _rows(
    judge: Judge, items: list[Item], entries: dict[int, SheetEntry], scales: int
) -> Iterator[list[Any]]:
    hidden, screens = set(distressing_sources(judge)), texts_of(items)

    def context(sources: list[str], translations: list[str | None]) -> str:
        pairs = (pair for pair in zip(sources, translations, strict=True) if pair[0] not in hidden)
        return "\n".join(text for pair in pairs for text in pair if text)

    shown = (item for item in items if screens[item.pk].source not in hidden)
    for number, item in enumerate(shown, 1):
        screen = screens[item.pk]
        for place, slot in enumerate(screen.slots):
            yield [
                *(number, screen.source, slot.text),
                *[None] * (scales + 2),
                *(context(screen.before, slot.before), context(screen.after, slot.after)),
                layout.row_code(entries[item.pk], place),
            ]


def _write_ratings(
    sheet: Any, styles: Words, rows: list[list[Any]], words: Words, reasons: str
) -> None:
    columns = [
        _Column("#", 6, "number"),
        _Column(f"{_('Original')}\n{layout.SOURCE}", 42, "text"),
        _Column(f"{_('Translation')}\n{layout.TRANSLATION}", 42, "text"),
        *(
            _Column(f"{_title(scale)}\n{layout.tag_of(scale['key'])}", 15, "score", _valid(scale))
            for scale in words["scales"]
        ),
        _Column(
            f"{_('Skip')}\n{layout.SKIP}", 14, "typed", {"validate": "list", "source": reasons}
        ),
        _Column(f"{_('Comment')}\n{layout.COMMENT}", 24, "typed"),
        _Column(_("Sentences before"), 90, "aside"),
        _Column(_("Sentences after"), 90, "aside"),
        _Column(layout.CODE, 24, "aside"),
    ]
    for place, column in enumerate(columns):
        style = styles[column.style]
        sheet.set_column(place, place, column.width)
        write_cell(sheet, 0, place, column.header, styles["header"])
        for line, row in enumerate(rows, 1):
            sheet.write_blank(line, place, None, style)
            write_cell(sheet, line, place, row[place], style)
        if column.validation:
            sheet.data_validation(1, place, len(rows), place, column.validation)
    for line, cells in enumerate([[column.header for column in columns], *rows]):
        heights = (
            _height(cell, column.width) * (ASIDE_SCALE if column.style == "aside" else 1)
            for cell, column in zip(cells, columns, strict=True)
        )
        sheet.set_row(line, max(heights))
    sheet.freeze_panes(1, 0)
    # Sorting from a header's button moves whole rows.
    sheet.autofilter(0, 0, len(rows), len(columns) - 1)


def _height(cell: object, width: int) -> int:
    """Estimate generously, since LibreOffice does not fit rows to their text on opening."""
    lines = sum(1 + int(1.2 * len(line)) // width for line in str(cell or "").split("\n"))
    return min(LINE_POINTS * lines, TALLEST_ROW)


def _title(scale: Words) -> str:
    return f"{scale['name']} ({_range(scale)})"


def _range(scale: Words) -> str:
    points = _("{lowest} to {highest}").format(
        lowest=int(scale["minimum"]), highest=int(scale["maximum"])
    )
    return f"{points}, {layout.NOT_APPLICABLE}" if scale["allows_not_applicable"] else points


def _valid(scale: Words) -> dict[str, Any]:
    low, high = int(scale["minimum"]), int(scale["maximum"])
    others = [layout.NOT_APPLICABLE] if scale["allows_not_applicable"] else []
    rule: dict[str, Any] = {"error_message": _range(scale)}
    if high - low < LONGEST_LIST:
        return rule | {"validate": "list", "source": [*range(low, high + 1), *others]}
    # A rule for numbers cannot admit a word, so there it only warns.
    rule["error_type"] = "warning" if others else "stop"
    return rule | {"validate": "integer", "criteria": "between", "minimum": low, "maximum": high}


def _write_instructions(sheet: Any, styles: Words, judge: Judge, words: Words) -> str:
    """Returns the range of cells that lists the reasons for skipping."""
    reasons = [_(label) for label in Judgement.SkipReason.labels]
    lines = [
        (text, style)
        for heading, *paragraphs in _sections(judge, words)
        for text, style in [
            (heading, "heading"),
            *((p, "text") for p in paragraphs if p),
            ("", "text"),
        ]
    ]
    lines += [(_("Why are you skipping it?"), "heading"), *((each, "text") for each in reasons)]
    sheet.set_column(0, 0, INSTRUCTIONS_WIDTH)
    sheet.hide_gridlines(2)
    for line, (text, style) in enumerate(lines):
        sheet.set_row(line, _height(text, INSTRUCTIONS_WIDTH))
        write_cell(sheet, line, 0, text, styles[style])
    return f"='{sheet.name}'!$A${len(lines) - len(reasons) + 1}:$A${len(lines)}"


def _sections(judge: Judge, words: Words) -> Iterator[list[str]]:
    """Each is a heading with its paragraphs."""
    yield [
        f"{_('Rate translations')} · {judge.pseudonym}",
        words["instructions"],
        _(
            "Fill in the yellow cells on the next tab, and send this file to the researcher. You "
            "can send a part, and send it again with more answers or with changes. Do not change "
            "the other cells, and sort only whole rows. This file is yours alone."
        ),
        _("If a text is cut off, make its row taller."),
        _("Rows with the same number belong together, so answer all of them.")
        * (judge.campaign.systems_per_screen > 1),
        words["content_warning"],
        _("These sample texts were written by a language model.") * words["is_model_written"],
    ]
    if words["consent_stamp"]:
        yield [_("Your consent"), words["consent_text"], _("By sending your answers, you agree.")]
    for scale in words["scales"]:
        points = [f"{point['value']}: {point['label']}" for point in scale["labels"]]
        if scale["allows_not_applicable"]:
            points.append(f"{layout.NOT_APPLICABLE}: {_('Not applicable')}")
        yield [_title(scale), scale["guidance"], *points]
    yield from _examples(judge, words)


def _examples(judge: Judge, words: Words) -> Iterator[list[str]]:
    """A sheet cannot give feedback, so practice items are shown with their answers."""
    items = practice_items(judge.campaign)
    screens = texts_of(items)
    for item in items:
        feedback, screen = feedback_for(item), screens[item.pk]
        expected = [
            "{}: {:g}–{:g}".format(scale["name"], *feedback["expected"][scale["key"]])
            for scale in words["scales"]
            if scale["key"] in feedback["expected"]
        ]
        own = feedback["text_my"] if translation.get_language() == "my" else ""
        texts = [screen.source, *(slot.text for slot in screen.slots)]
        yield [_("An example"), *texts, *expected, own or feedback["text"] or feedback["text_my"]]
