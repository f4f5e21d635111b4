"""Store a batch of judgements, each exactly once, and write a receipt for each."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID

from annotation.drafts import follow_drafts
from annotation.kinds.base import Row
from annotation.kinds.registry import kind_of
from annotation.models import TRANSLATE, Answer, Campaign, Criterion, Item, Judgement, Span
from annotation.screens import ScreenText, texts_of
from annotation.workspace.answers import read_answers, rubric_version
from annotation.workspace.caller import THEIR_JUDGEMENT, Caller
from annotation.workspace.conflicts import milliseconds, settle
from annotation.workspace.history import as_sent, with_answers
from annotation.workspace.keyboards import in_unicode
from annotation.workspace.messages import LARGEST
from annotation.workspace.tickets import ticket_for
from corpora.text.languages import is_burmese
from ground import sql
from ground.bulk import insert_records
from ground.errors import InputError

UNKNOWN_ITEM = (
    "This item was not given to this judge, was removed, or is newer than a restored backup."
)


class Refusal(InputError):
    """The judge's page has its own words for `reason`, in the judge's language."""

    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason


@dataclass
class Saved:
    receipts: list[dict[str, Any]] = field(default_factory=list)
    count: int = 0
    passage_ids: set[int] = field(default_factory=set)
    forgotten: set[int] = field(default_factory=set)
    """These passages were given to the judge after the backup that has been restored."""


@dataclass
class _Target:
    """An item that the judge may answer, and their current judgement of it."""

    item_id: int
    passage_id: int | None
    is_extra: bool
    is_forgotten: bool
    stored_id: int | None
    current_key: UUID | None
    has_conflict: bool = False
    newest: Row | None = None
    screen: ScreenText | None = None


def save_judgements(caller: Caller, judgements: Sequence[Row], now: datetime) -> Saved:
    """Call this while the caller is locked. One refusal does not hold up the rest."""
    saved = Saved()
    if not judgements:
        return saved
    criteria = _criteria(caller)
    owners = _owners([each["key"] for each in judgements if each["key"]])
    targets = _targets(caller, [each for each in judgements if each["item"]], criteria)

    rows = []
    conflicts = []
    for judgement in judgements:
        key = judgement["key"]
        receipt: dict[str, Any] = {"key": str(key) if key else None, "status": "saved"}
        saved.receipts.append(receipt)
        if key and owners.get(key) == caller.judge_id:
            receipt["status"] = "duplicate"
            continue
        try:
            if "problem" in judgement:
                raise judgement["problem"]
            if key in owners:
                raise InputError("“key” must be a new UUID.")
            if not (target := targets.get(judgement["item"])):
                raise Refusal(UNKNOWN_ITEM, "unknown-item")
            row = _read(caller, judgement, criteria, target, now)
        except InputError as error:
            reason = error.reason if isinstance(error, Refusal) else "invalid"
            receipt.update(status="refused", reason=reason, detail=error.message)
            continue
        if _convert_zawgyi(caller, row, target.screen):
            receipt["zawgyi"] = True
        rows.append(row)
        owners[key] = caller.judge_id
        target.has_conflict |= target.current_key not in (None, row.get("replaces"))
        if not target.has_conflict:
            target.current_key, target.newest = key, row
        elif target.newest or (target.stored_id or 0) > caller.sealed_up_to:
            # Otherwise a sealed judgement stands, since settling with it would show what it holds.
            conflicts.append((receipt, key, row.get("replaces")))
        if target.passage_id:
            (saved.forgotten if target.is_forgotten else saved.passage_ids).add(target.passage_id)

    _store(rows, list(targets.values()))
    saved.count = len(rows)
    if rows and caller.protocol == TRANSLATE:
        follow_drafts(Campaign.objects.get(pk=caller.campaign_id))
    for receipt, key, replaces in conflicts:
        if settle(key, replaces):
            receipt["replaced_unseen"] = True
    repeated = [receipt for receipt in saved.receipts if receipt["status"] == "duplicate"]
    _say_what_stands(caller, repeated + [receipt for receipt, _, _ in conflicts], criteria)
    return saved


def _say_what_stands(caller: Caller, receipts: list[Row], criteria: list[Criterion]) -> None:
    """Add the item's current judgement to each receipt whose own judgement is not that one."""
    if not receipts:
        return
    overtaken = Judgement.objects.filter(key__in=[r["key"] for r in receipts], is_current=False)
    items = {str(key): item for key, item in overtaken.values_list("key", "item")}
    current = Judgement.objects.filter(
        judge=caller.judge_id, item__in=items.values(), is_current=True, pk__gt=caller.sealed_up_to
    )
    standing = {judgement.item_id: as_sent(judgement) for judgement in with_answers(current)}
    for receipt in receipts:
        if judgement := standing.get(items.get(receipt["key"], 0)):
            receipt["current"] = judgement | {"rubric": rubric_version(criteria)}


def _read(
    caller: Caller, judgement: Row, criteria: list[Criterion], target: _Target, now: datetime
) -> Row:
    if caller.state == Campaign.State.CLOSED:
        raise Refusal("The campaign was closed before this arrived.", "closed")
    is_skip, answers = bool(judgement["skip_reason"]), judgement["answers"]
    if is_skip and answers:
        raise InputError("A skipped item takes no answers.")
    if judgement["rubric"] and not is_skip and judgement["rubric"] != rubric_version(criteria):
        raise Refusal("The rubric changed after this was answered.", "rubric-changed")
    # A clock may have been changed while the answer waited, so the earlier estimate is believed.
    made_at = min(judgement.get("made_at") or LARGEST, milliseconds(now) - judgement["age_ms"])
    return judgement | {
        "item_id": target.item_id,
        "judge_id": caller.judge_id,
        "is_current": False,
        "is_extra": target.is_extra,
        "made_at": max(1, made_at),  # Only an imported judgement has 0.
        "received_at": sql.moment(now),
        "answers": [] if is_skip else read_answers(answers, criteria, target.screen),
    }


def _convert_zawgyi(caller: Caller, row: Row, screen: ScreenText | None) -> bool:
    """Returns whether anything was converted. What was typed is kept beside it."""
    typed = []
    if row["comment"] and any(map(is_burmese, (caller.source_language, caller.target_language))):
        typed.append((row, "comment", ""))
    if screen and is_burmese(caller.target_language):
        edits = (answer for answer in row["answers"] if "text" in answer)
        typed += [(edit, "text", screen.slots[edit["slot"]].text) for edit in edits]
    converted = False
    for record, column, prefilled in typed:
        unicode = in_unicode(record[column], prefilled)
        if unicode != record[column]:
            record[f"original_{column}"], record[column] = record[column], unicode
            converted = True
    return converted


def _store(rows: list[Row], targets: list[_Target]) -> None:
    replaced = []
    for target in targets:
        if target.newest:
            target.newest["is_current"] = True
            replaced += [target.stored_id] if target.stored_id else []
    if replaced:
        Judgement.objects.filter(pk__in=replaced).update(is_current=False)
    answers = [
        {**answer, "judgement_id": judgement_id}
        for row, judgement_id in zip(rows, insert_records(Judgement, rows), strict=True)
        for answer in row["answers"]
    ]
    spans = [
        {**span, "answer_id": answer_id}
        for answer, answer_id in zip(answers, insert_records(Answer, answers), strict=True)
        for span in answer.get("spans", ())
    ]
    insert_records(Span, spans)


def _criteria(caller: Caller) -> list[Criterion]:
    columns = sql.columns_of(Criterion, "c")
    query = f"SELECT {columns} FROM annotation_criterion c WHERE c.campaign_id = %s"
    return [sql.instance(Criterion, row) for row in sql.rows(query, caller.campaign_id)]


def _owners(keys: list[UUID]) -> dict[UUID, int]:
    found = sql.rows(
        f'SELECT "key", judge_id FROM annotation_judgement WHERE "key" IN ({sql.marks(keys)})',
        *(key.hex for key in keys),
    )
    return {sql.as_uuid(key): judge_id for key, judge_id in found}


def _targets(caller: Caller, given: list[Row], criteria: list[Criterion]) -> dict[UUID, _Target]:
    keys = [each["item"] for each in given]
    tickets = {(each["item"], each["ticket"]) for each in given}
    # Subqueries, because Postgres may join by reading all that the judge has ever done.
    current = f"FROM {THEIR_JUDGEMENT}"
    found = sql.rows(
        f"""
        SELECT i."key", i.id, i.campaign_id = %s AND 'practice' IN (i.kind, i.former_kind),
               i.passage_id,
               (SELECT seat IS NULL AND NOT is_stand_in FROM annotation_assignment
                WHERE passage_id = COALESCE(i.passage_id, i.former_passage_id) AND judge_id = %s),
               (SELECT id {current}), (SELECT "key" {current})
        FROM annotation_item i WHERE i."key" IN ({sql.marks(keys)})
        """,
        caller.campaign_id,
        *[caller.judge_id] * 3,
        *(key.hex for key in keys),
    )
    targets = {}
    for key, item_id, is_practice, passage_id, lost_seat, stored_id, stored_key in found:
        key, is_forgotten = sql.as_uuid(key), lost_seat is None and not is_practice
        if not is_forgotten or (key, ticket_for(caller.secret, key)) in tickets:
            current_key = stored_key and sql.as_uuid(stored_key)
            is_extra = is_forgotten or bool(lost_seat)
            targets[key] = _Target(
                item_id, passage_id, is_extra, is_forgotten, stored_id, current_key
            )
    if caller.systems_per_screen > 1 or any(kind_of(each).needs_texts for each in criteria):
        ids = [target.item_id for target in targets.values()]
        screens = texts_of(list(Item.objects.filter(pk__in=ids)))
        for target in targets.values():
            target.screen = screens[target.item_id]
    return targets
