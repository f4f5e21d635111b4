"""Save the answers on a returned rating sheet. A wrong row holds up only its own screen."""

import hashlib
import json
import re
import unicodedata
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from functools import cache
from typing import Any, NamedTuple
from uuid import uuid4

from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation

from annotation.formats.scores import NOT_APPLICABLE, NOT_RATED, number_in
from annotation.kinds.registry import scales_of
from annotation.models import Campaign, Criterion, Judge, Judgement, SheetEntry
from annotation.offline import sheet_layout as layout
from annotation.offline.outcome import Problem, ReturnedFile
from annotation.offline.reserving import token_of
from annotation.screens import ScreenText, texts_of
from annotation.workspace.answers import rubric_version
from annotation.workspace.caller import lock_caller
from annotation.workspace.conflicts import milliseconds
from annotation.workspace.messages import MAX_JUDGEMENTS
from annotation.workspace.syncing import sync
from annotation.workspace.tickets import ticket_for
from corpora.formats import damage
from corpora.formats.files import InputFile
from corpora.formats.grid import grid_of, read_tabs
from corpora.formats.workbook import saved_at
from ground.batching import batched
from ground.errors import InputError

MOST_ROWS = 20_000
_NEEDED = (layout.CODE, layout.SOURCE, layout.TRANSLATION)
_OPTIONAL = (layout.SKIP, layout.COMMENT)
_CLOCK_ERROR = timedelta(days=2)
_UNKNOWN_CODE = (
    "Its code is missing or changed, or its screen was deleted or is newer than a restored backup."
)
_HEADER = "One column’s header must end with {}."
_CODE = re.compile(r"r[0-9a-f]{12,}-\d+")
_ESCAPE = re.compile("(?:_x005F)?_x[0-9A-F]{4}_")


class _Row(NamedTuple):
    number: int
    cells: dict[str, str]
    """The keys are the columns' tags."""

    @property
    def code(self) -> str:
        return self.cells[layout.CODE].lower()

    @property
    def typed(self) -> dict[str, str]:
        """Give the cells that the judge filled in."""
        own = ((tag, cell) for tag, cell in self.cells.items() if tag not in _NEEDED)
        return {tag: cell for tag, cell in own if cell.casefold() not in NOT_RATED}

    def error(self, message: str) -> InputError:
        return InputError(message, row=self.number)


class _Screen(NamedTuple):
    entry: SheetEntry
    row: int
    judgement: dict[str, Any]


class _Version(NamedTuple):
    """What tells one saved copy of a sheet from another, since copies may come in any order."""

    digest: str
    saved_at: datetime | None
    lacks_answers: bool
    """It leaves empty some screens that another copy has answered."""

    def is_older_than(self, entry: SheetEntry) -> bool:
        if self.digest in entry.files:
            return True
        if self.saved_at and entry.saved_at:
            return self.saved_at < entry.saved_at
        return bool(entry.judgement_key and self.lacks_answers and not self.saved_at)

    def note_in(self, entry: SheetEntry) -> None:
        entry.files = sorted({*entry.files, self.digest})
        entry.saved_at = max(filter(None, (entry.saved_at, self.saved_at)), default=None)


def take_sheet(campaign: Campaign, file: InputFile) -> ReturnedFile:
    scales = scales_of(campaign)
    outcome = ReturnedFile(file.name)
    by_code: dict[str, list[_Row]] = defaultdict(list)
    tags = [*_NEEDED, *_OPTIONAL, *(layout.tag_of(scale.key) for scale in scales)]
    for row in _rows_in(file, tags):
        by_code[row.code.partition("-")[0]].append(row)
    rubric = rubric_version(list(campaign.criteria.all()))
    entries = _entries(campaign, list(by_code), rubric)
    judge = _judge_of(campaign, list(entries.values()))
    outcome.judge = judge.pseudonym
    texts = texts_of([entry.item for entry in entries.values()])
    screens, emptied = [], 0
    for code, rows in by_code.items():
        entry, filled = entries.get(code), [row for row in rows if row.typed]
        if not filled:
            emptied += bool(entry and entry.judgement_key)
        elif entry is None:
            outcome.problems += [Problem(_UNKNOWN_CODE, row.number) for row in filled]
        elif entry.rubric != rubric:
            raise InputError("The scales have changed since this sheet was made. Make a new one.")
        else:
            try:
                judgement = _judgement(entry, filled, scales, texts[entry.item_id])
                screens.append(_Screen(entry, filled[0].number, judgement))
            except InputError as error:
                outcome.problems.append(Problem(error.message, error.row))
    # This comes last, because a sheet for another campaign or other scales lacks headers too.
    for tag in tags:
        if any(tag not in row.cells for rows in by_code.values() for row in rows):
            raise InputError(_HEADER.format(tag))
    version = _Version(_digest(file.data), _believable(saved_at(file), campaign), emptied > 0)
    _save(judge, screens, version, outcome)
    outcome.problems.sort(key=lambda problem: problem.row or 0)
    if emptied:
        outcome.notes.append(
            f"Screens that are empty here keep their earlier answers: {emptied:,}."
        )
    elif not screens and not outcome.problems:
        outcome.notes.append("No row is filled in. Was the file saved before it was sent?")
    return outcome


def _rows_in(file: InputFile, tags: list[str]) -> list[_Row]:
    def tag_in(header: str) -> str | None:
        return next((tag for tag in tags if header.casefold().endswith(tag.casefold())), None)

    def is_header(cells: list[str]) -> bool:
        return any(tag_in(cell) in _NEEDED for cell in cells)

    rows: list[_Row] = []
    for tab in read_tabs(file, tag_in):
        if len(tab.rows) > MOST_ROWS:
            raise InputError(f"A rating sheet can have up to {MOST_ROWS:,} rows.")
        header = next((row for row in tab.rows if is_header(row.cells)), None)
        if header is None:
            if any(_CODE.fullmatch(cell) for row in tab.rows for cell in row.cells):
                raise InputError("A tab of ratings has lost its row of headers. Put it back.")
            continue
        # A sort that takes in the header leaves it among the rows.
        tab.rows.sort(key=lambda row: row is not header)
        grid = grid_of(tab, tag_in, header.number)
        found = list(map(tag_in, grid.header))
        for tag in tags:
            if found.count(tag) > 1 or (tag in _NEEDED and tag not in found):
                raise grid.error(_HEADER.format(tag), header.number)
        rows += [
            _Row(row.number, {tag: cell for tag, cell in zip(found, row.cells, strict=True) if tag})
            for row in grid.rows
        ]
    if not rows:
        raise InputError(
            "This is neither an answer file nor a rating sheet with its row of headers. Ratings "
            "that were made elsewhere are imported on the project’s page."
        )
    return rows


def _entries(campaign: Campaign, codes: list[str], rubric: str) -> dict[str, SheetEntry]:
    """Find the entries by code, and make again those that a restored backup lacks."""
    stored = SheetEntry.objects.filter(judge__campaign=campaign).select_related("item")
    entries = stored.in_bulk(codes, field_name="code")
    if not (unknown := {code for code in codes if code and code not in entries}):
        return entries
    parts, judges = {code[: layout.ITEM_PART] for code in unknown}, list(campaign.judges.all())
    lost = [
        SheetEntry(judge=judge, item_id=item_id, code=code, rubric=rubric)
        for item_id, key in campaign.items.values_list("id", "key").iterator()
        if layout.item_part(key) in parts
        for judge in judges
        if (code := layout.entry_code(judge, key, rubric)) in unknown
    ]
    SheetEntry.objects.bulk_create(lost, ignore_conflicts=True)
    return entries | stored.in_bulk([entry.code for entry in lost], field_name="code")


def _judge_of(campaign: Campaign, entries: list[SheetEntry]) -> Judge:
    judges = list(campaign.judges.filter(pk__in={entry.judge_id for entry in entries}))
    if not judges:
        raise InputError(
            "This sheet was not made for a judge of this campaign, or its judge or screens are "
            "newer than a restored backup."
        )
    if len(judges) > 1:
        names = " and ".join(sorted(judge.pseudonym for judge in judges))
        raise InputError(f"This file has rows of {names}. Upload each judge’s own file.")
    return judges[0]


def _judgement(
    entry: SheetEntry, filled: list[_Row], scales: list[Criterion], screen: ScreenText
) -> dict[str, Any]:
    slots = {layout.row_code(entry, slot): slot for slot in range(len(screen.slots))}
    rows: dict[int, _Row] = {}
    for row in filled:
        if (slot := slots.get(row.code)) is None:
            raise row.error(_UNKNOWN_CODE)
        _check_texts(row, screen.source, screen.slots[slot].text)
        if rows.setdefault(slot, row).typed != row.typed:
            raise row.error(f"It is a copy of row {rows[slot].number}, with other answers.")
    ordered = sorted(rows.items())
    comments = dict.fromkeys(row.typed.get(layout.COMMENT) for _, row in ordered)
    judgement: dict[str, Any] = {"comment": "\n".join(filter(None, comments))}
    if skip := next((row for _, row in ordered if layout.SKIP in row.typed), None):
        if any(row.typed.keys() - _OPTIONAL for row in filled):
            raise skip.error("It is skipped, but has scores. Remove one or the other.")
        return judgement | {"skip_reason": _skip_reason(skip)}
    if len(rows) < len(slots):
        raise filled[0].error(f"All {len(slots)} rows with its number need their scores.")
    answers = [
        {"criterion": scale.key, "slot": slot, **answer}
        for slot, row in ordered
        for scale in scales
        if (answer := _answer(row, scale))
    ]
    return judgement | {"answers": answers}


def _check_texts(row: _Row, source: str, translated: str) -> None:
    """A score must not be stored for a text that was not beside it."""
    for tag, text in ((layout.SOURCE, source), (layout.TRANSLATION, translated)):
        cell = row.cells[tag]
        if _visible(cell) == _visible(text):
            continue
        if damage.looks_lost(cell):
            raise row.error(damage.LOST_BURMESE)
        if damage.looks_misread(cell):
            raise row.error(damage.MISREAD_BURMESE)
        raise row.error(
            f"The text under {tag} is not the one that was sent out. Was it edited, or were only "
            "some columns sorted?"
        )


def _visible(text: str) -> str:
    """Spreadsheets change spaces and control characters, and may spell the latter out."""
    composed = unicodedata.normalize("NFC", _ESCAPE.sub("", text))
    return "".join(each for each in composed if unicodedata.category(each)[0] not in "CZ")


def _answer(row: _Row, scale: Criterion) -> dict[str, Any] | None:
    cell = row.typed.get(layout.tag_of(scale.key))
    if cell is None:
        if scale.is_required:
            raise row.error(f"“{scale.name}” has no score.")
        return None
    if scale.allows_not_applicable and cell.casefold() in NOT_APPLICABLE:
        return {"not_applicable": True}
    low, high = scale.minimum or 0, scale.maximum or 0
    number = number_in(cell.removesuffix("%").rstrip() if (low, high) == (0, 100) else cell)
    if number is None or number % 1 or not low <= number <= high:
        raise row.error(
            f"“{scale.name}” must be a whole number from {low:g} to {high:g}, not “{cell[:40]}”."
        )
    return {"value": int(number)}


def _skip_reason(row: _Row) -> str:
    cell = row.typed[layout.SKIP]
    if reason := _reasons_by_wording().get(cell.casefold()):
        return reason
    raise row.error(f"“{cell[:40]}” is not a reason to skip. Choose one from the cell’s list.")


@cache
def _reasons_by_wording() -> dict[str, str]:
    reasons = {reason: reason for reason in Judgement.SkipReason.values}
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            for reason, label in Judgement.SkipReason.choices:
                reasons[translation.gettext(label).casefold()] = reason
    return reasons


def _digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()


def _believable(moment: datetime | None, campaign: Campaign) -> datetime | None:
    """Some programs keep the date that the sheet was given, and a clock may be wrong."""
    earliest, latest = campaign.created_at - _CLOCK_ERROR, timezone.now() + _CLOCK_ERROR
    return moment if moment and earliest < moment < latest else None


def _save(judge: Judge, screens: list[_Screen], version: _Version, outcome: ReturnedFile) -> None:
    fates: Counter[str] = Counter()
    for batch in batched(screens, MAX_JUDGEMENTS):
        fates.update(_save_batch(judge, list(batch), version, outcome))
    if fates["overtaken"]:
        outcome.notes.append(
            "This file is older, or was uploaded before, so later answers stand for "
            f"{fates['overtaken']:,} of its screens. To go back to it, change any comment and save "
            "it again as XLSX."
        )
    if fates["replaced"] and not version.saved_at:
        outcome.notes.append(
            "This file does not say when it was saved, and it replaced earlier answers for "
            f"{fates['replaced']:,} of its screens."
        )


@transaction.atomic
def _save_batch(
    judge: Judge, screens: list[_Screen], version: _Version, outcome: ReturnedFile
) -> list[str]:
    """Send what has changed since the last sheet. Lists the screens "overtaken" or "replaced"."""
    lock_caller(token := token_of(judge))
    entries = SheetEntry.objects.in_bulk([screen.entry.pk for screen in screens])
    changed, fates = [], []
    for screen in screens:
        entry, content = entries[screen.entry.pk], _digest(json.dumps(screen.judgement).encode())
        if content == entry.content or version.is_older_than(entry):
            outcome.already_saved += 1
            fates += ["overtaken"] * (content != entry.content)
            version.note_in(entry)
        else:
            changed.append((screen, entry, content))
    # The time settles a conflict with an answer from the judge's phone.
    made_at = version.saved_at and milliseconds(version.saved_at)
    # A sheet has no place for these, so what the phone gave stays. Hourly pay depends on the time.
    earlier = judge.judgements.filter(is_current=True, item__in=[e.item_id for _, e, _ in changed])
    kept = {
        each.item_id: {"active_ms": each.active_ms, "reports_reference": each.reports_reference}
        for each in earlier
    }
    judgements = [
        screen.judgement
        | kept.get(entry.item_id, {})
        | {"key": uuid4(), "item": screen.entry.item.key, "rubric": entry.rubric}
        | {"replaces": entry.judgement_key, "made_at": made_at}
        | {"ticket": ticket_for(judge.secret, screen.entry.item.key)}
        for screen, entry, _ in changed
    ]
    stamp = screens[-1].entry.consent_stamp
    request = {"judgements": judgements, "consent": bool(stamp), "consent_stamp": stamp}
    receipts = sync(token, request, is_by_file=True)["receipts"]
    for (screen, entry, content), receipt in zip(changed, receipts, strict=True):
        if receipt["status"] == "refused":
            outcome.problems.append(Problem(receipt["detail"], screen.row))
            continue
        outcome.saved += 1
        if "replaced_unseen" in receipt:
            fates.append("replaced")
        elif "current" in receipt:
            fates += ["overtaken"] * _differs(screen.judgement, receipt["current"])
        elif entry.judgement_key:
            fates.append("replaced")
        entry.judgement_key, entry.content = receipt["key"], content
        version.note_in(entry)
    fields = ["judgement_key", "content", "files", "saved_at"]
    SheetEntry.objects.bulk_update(entries.values(), fields)
    return fates


def _differs(sent: dict[str, Any], standing: dict[str, Any]) -> bool:
    """The phone may have given the same answers, with a comment or tags that the sheet lacks."""
    return (
        sent.get("skip_reason", "") != standing["skip_reason"]
        or sent["comment"] not in standing["comment"]
        or any(answer not in standing["answers"] for answer in sent.get("answers", ()))
    )
