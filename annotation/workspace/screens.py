"""What the browser is sent for an item: texts and a random key, and nothing that tells its kind."""

from collections.abc import Collection, Sequence
from typing import Any

from annotation.campaigns.practice import feedback_for
from annotation.models import Item
from annotation.screens import prefilled_in, texts_of
from annotation.translating.reasons import reasons_for
from annotation.workspace.caller import THEIR_JUDGEMENT, Caller
from annotation.workspace.ordering import in_rating_order
from annotation.workspace.tickets import ticket_for
from corpora.text.differences import distinctive
from corpora.text.syllables import tap_units
from ground import sql

PRACTICE = 0
"""Stands for a passage id, since practice items belong to none."""

_UNANSWERED = f"""
    SELECT {sql.columns_of(Item, "i")} FROM annotation_item i
    WHERE (SELECT 1 FROM {THEIR_JUDGEMENT}) IS NULL
"""


def unanswered_items(caller: Caller, passage_ids: Collection[int]) -> dict[int, list[Item]]:
    """By passage and in rating order, with any practice first."""
    query = f"""
        {_UNANSWERED} AND i.campaign_id = %s AND i.kind = 'practice'
        UNION ALL {_UNANSWERED} AND i.passage_id IN ({sql.marks(passage_ids)})
    """
    judge_id = caller.judge_id
    passages: dict[int, list[Item]] = {each: [] for each in (PRACTICE, *passage_ids)}
    for row in sql.rows(query, judge_id, caller.campaign_id, judge_id, *passage_ids):
        item = sql.instance(Item, row)
        passages[item.passage_id or PRACTICE].append(item)
    return {each: in_rating_order(items, judge_id) for each, items in passages.items() if items}


def screens_of(
    items: Sequence[Item], judge_id: int, secret: str, *, with_units: bool
) -> dict[int, dict[str, Any]]:
    """By item id. Units are the stretches of text that a tap selects, for marking spans."""
    screens = {}
    texts = texts_of(items) if items else {}
    for item in items:
        shown = texts[item.pk]
        slots: list[dict[str, Any]] = [
            {"text": slot.text, "before": slot.before, "after": slot.after} for slot in shown.slots
        ]
        screen: dict[str, Any] = {
            "key": str(item.key),
            "ticket": ticket_for(secret, item.key),
            "source": shown.source,
            "before": shown.before,
            "after": shown.after,
            "slots": slots,
        }
        if with_units:
            screen["units"] = tap_units(shown.source)
            for slot in slots:
                slot["units"] = tap_units(slot["text"])
        _add_layout(screen, item)
        if item.kind == Item.Kind.PRACTICE:
            screen["practice"] = feedback_for(item)
        if shown.writes:
            screen["writes"] = True
        screens[item.pk] = screen
    if with_drafts := [item for item in items if "draft" in item.layout]:
        for item_id, said in reasons_for(with_drafts, judge_id).items():
            if said is None:
                screens[item_id]["slots"][0]["text"] = ""
            else:
                screens[item_id] |= said
    return screens


def _add_layout(screen: dict[str, Any], item: Item) -> None:
    layout, slots = item.layout, screen["slots"]
    if "columns" in layout:
        screen["columns"] = layout["columns"]
    if "page" in layout:
        screen |= {"page": layout["page"], "row": item.segment_id}
    for slot, marks in zip(slots, prefilled_in(layout), strict=False):
        slot["prefilled"] = [mark._asdict() for mark in marks]
    if layout.get("marks_differences"):
        for slot, ranges in zip(slots, distinctive([each["text"] for each in slots]), strict=True):
            slot["differences"] = ranges
