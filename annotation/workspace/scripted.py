"""Rate from Python, through the same sync as a browser. The demo and the tests use this."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any
from uuid import uuid4

from annotation.kinds.registry import kind_of
from annotation.models import Criterion, Item, Judge, Judgement, translations_on
from annotation.workspace.messages import MAX_JUDGEMENTS
from annotation.workspace.syncing import sync
from ground.errors import InputError

Values = Mapping[str, Any]
"""By criterion key: a number, None for not applicable, tags, a text, spans, or ranks by slot.

Every slot gets that answer, unless the screen has several and it is a tuple with one for each.
"""


def claim_items(judge: Judge, want: int = 1) -> list[Item]:
    """The judge's unanswered items in rating order. Empty when no work is left."""
    reply = sync(judge.token or "", {"want": want, "consent": True})
    keys = [item["key"] for passage in reply["passages"] for item in passage["items"]]
    items = {str(key): item for key, item in Item.objects.in_bulk(keys, field_name="key").items()}
    return [items[key] for key in keys]


def record(judge: Judge, item: Item, values: Values, **details: Any) -> Judgement:
    """`details` are a judgement's other fields, such as comment, skip_reason and active_ms."""
    message = _message(item, values, list(judge.campaign.criteria.all())) | details
    _send(judge, [message])
    return Judgement.objects.get(key=message["key"])


def rate_all(
    judge: Judge,
    answer: Callable[[Item], Values],
    *,
    limit: int | None = None,
    active_ms: int | None = None,
) -> int:
    """Claim and answer until no work is left or `limit` is reached. Returns the number answered."""
    criteria = list(judge.campaign.criteria.all())
    done = 0
    while True:
        want = MAX_JUDGEMENTS if limit is None else min(MAX_JUDGEMENTS, limit - done)
        items = claim_items(judge, want)[:want]
        if not items:
            return done
        details = {"active_ms": active_ms}
        _send(judge, [_message(item, answer(item), criteria) | details for item in items])
        done += len(items)


def _send(judge: Judge, judgements: list[dict[str, Any]]) -> None:
    for receipt in sync(judge.token or "", {"judgements": judgements})["receipts"]:
        if receipt["status"] == "refused":
            raise InputError(receipt["detail"])


def _message(item: Item, values: Values, criteria: Sequence[Criterion]) -> dict[str, Any]:
    kinds = {criterion.key: kind_of(criterion) for criterion in criteria}
    answers: list[dict[str, Any]] = []
    slots = translations_on(item.layout)
    for key, value in values.items():
        is_by_slot = kinds[key].is_ranking or (slots > 1 and isinstance(value, tuple))
        for slot, own in enumerate(value if is_by_slot else [value] * slots):
            given = {"not_applicable": True} if own is None else {kinds[key].field_name: own}
            answers.append({"criterion": key, "slot": slot, **given})
    return {"key": str(uuid4()), "item": str(item.key), "answers": answers}
