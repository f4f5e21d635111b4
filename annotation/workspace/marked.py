"""Send a judge's own marking of a sentence with its other translations, so that it is done once.

The device remembers recent answers itself. This serves a system or a correction that comes later.
"""

from collections.abc import Sequence
from typing import Any

from annotation.kinds.base import Given
from annotation.kinds.roles import ADDED, Roles
from annotation.models import Answer, Item
from annotation.workspace.caller import Caller


def add_earlier_marks(
    caller: Caller, items: Sequence[Item], screens: dict[int, dict[str, Any]]
) -> None:
    answers = Answer.objects.filter(
        criterion__kind=Roles.name,
        judgement__item__segment__in={item.segment_id for item in items},
        judgement__judge=caller.judge_id,
        judgement__is_current=True,
        judgement__gt=caller.sealed_up_to,
    ).select_related("criterion", "judgement__item__segment")
    latest = {}
    for answer in answers.order_by("judgement__made_at", "id").prefetch_related("spans"):
        item = answer.judgement.item
        # A withdrawn item keeps the source that it showed, and marks fit no other.
        latest[item.segment_id, item.layout.get("source", item.segment.source)] = answer
    for item in items:
        if found := latest.get((item.segment_id, screens[item.pk]["source"])):
            fillers = Roles(found.criterion).as_sent(Given.of(found))
            screens[item.pk]["marked"] = [
                filler for filler in fillers if filler.pop("verdict") != ADDED
            ]
