"""The wording of the protocol that asks who did what to whom."""

from typing import Any

from django.utils.translation import gettext_noop

from annotation.kinds.roles import Roles
from annotation.models import MEANT

INSTRUCTIONS = gettext_noop(
    "First mark each event of the original: the word that says what is done or what is so, with "
    "any “not”. After each event, mark its roles, such as who did it and when. You mark a "
    "sentence only once. Then say for each translation whether each of these came through, and "
    "mark any that it added. Judge the meaning, not the style."
)
_ROLES = {
    "who": gettext_noop("Who"),
    "what": gettext_noop("What"),
    "to-whom": gettext_noop("To whom"),
    "when": gettext_noop("When"),
    "where": gettext_noop("Where"),
    "why": gettext_noop("Why"),
    "how": gettext_noop("How"),
}
QUESTION: dict[str, Any] = {
    "key": MEANT,
    "kind": Roles.name,
    "name": gettext_noop("Who did what to whom"),
    "guidance": gettext_noop(
        "In “The dog bit the man”, the event is “bit”, Who is “the dog”, and What is “the man”."
    ),
    "options": [{"key": key, "name": name} for key, name in _ROLES.items()],
    "minimum": 0,
    "maximum": 100,
    "allows_not_applicable": True,
}
