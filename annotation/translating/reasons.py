"""Why a draft came back, as its translator is told. No reason names a system or gives a score."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext, gettext_noop

from annotation.drafts import Loop
from annotation.models import Campaign, Item
from annotation.rubrics.translating import REGISTERS
from annotation.translating.checking import NEVER_WAIVED
from annotation.translating.standing import FAILURES, Step, standings

REASONS = {
    "possibly-zawgyi": gettext_noop("It looks like Zawgyi, not Unicode."),
    "empty": gettext_noop("It has no words."),
    "copied": gettext_noop("It is a copy of the original."),
    "wrong-language": gettext_noop("Most of it is in another language."),
    "looping": gettext_noop("It repeats the same words."),
    "cut-off": gettext_noop("It seems unfinished, or too short."),
    "number": gettext_noop("A number differs from the original."),
    "script": gettext_noop("It has letters of another script."),
    "too-long": gettext_noop("It is far longer than the original."),
    "abusive-term": gettext_noop("An abusive word was added or lost."),
    "untranslated": gettext_noop("Some words are not translated."),
    "link": gettext_noop("A link or an address was added or lost."),
    "emoji": gettext_noop("An emoji was added or lost."),
    "hashtag": gettext_noop("A hashtag was added or lost."),
    "near-machine": gettext_noop("It is very close to a machine translation. Use your own words."),
    "perplexity": gettext_noop("Its spelling or word order is unusual."),
    "register": gettext_noop("It is not in the style that was asked for."),
    "rated-low": gettext_noop("Another judge found that it needs more work."),
    "may-stand": gettext_noop(
        "An automatic check can be wrong. If it is, send the same text again."
    ),
}


def loop_wording(campaign: Campaign) -> dict[str, Any]:
    """The page holds these in the judge's language, so that a screen need only name its reasons."""
    register = REGISTERS.get(Loop(**campaign.loop).register)
    return {
        "register": gettext(register) if register else "",
        "reasons": {name: gettext(reason) for name, reason in REASONS.items()},
    }


def reasons_for(items: Sequence[Item], judge_id: int) -> dict[int, dict[str, Any] | None]:
    """Give what is said against each item's draft, by the item's id.

    It is None where the judge takes over another's draft, and must not see it. They write their own
    text, because its first translator may be the one to rate that.
    """
    found = standings(items[0].campaign, [item.segment_id for item in items])
    steps = {step.draft.id: step for standing in found for step in standing.steps}
    return {
        item.id: _said_of(step, judge_id, to_translator=item.layout["writes"])
        for item in items
        if (step := steps.get(item.layout["draft"]))
    }


def _said_of(step: Step, judge_id: int, *, to_translator: bool) -> dict[str, Any] | None:
    if to_translator and step.translator.id != judge_id:
        return None
    reasons = list(dict.fromkeys((flag["check"], flag["text"]) for flag in step.draft.flags))
    if not (to_translator and step.outcome in FAILURES):
        return {"reasons": reasons}
    if rating := step.rating:
        return {"reasons": [("rated-low", "")], "tags": [*rating.tags], "comment": rating.comment}
    may_stand = NEVER_WAIVED.isdisjoint(check for check, _ in reasons)
    return {"reasons": reasons + [("may-stand", "")] * may_stand}
