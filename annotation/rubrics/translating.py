"""The wording of the protocol in which judges write references, and rate each other's."""

from typing import Any

from django.utils.translation import gettext_noop

from annotation.kinds.translation import OwnTranslation

INSTRUCTIONS = gettext_noop(
    "Some screens ask you to translate the main sentence. Use your own words, and no machine "
    "translation. Other screens ask you to rate another person’s translation. If it needs more "
    "work, say why: its translator will read your comment."
)
CONSENT_TEXT = gettext_noop(
    "You are invited to write and rate translations for a research study. Taking part is your "
    "choice, and you can stop at any time. Your translations, ratings, comments and the time you "
    "spend are saved and may be published under a code, never under your name. This site does "
    "not save your IP address. You can ask the researcher to erase your work."
)
QUESTION: dict[str, Any] = {
    "key": "translation",
    "kind": OwnTranslation.name,
    "name": gettext_noop("Your translation"),
    "guidance": gettext_noop("Say all that the original says, and add nothing."),
}
REGISTERS = {
    "literary": gettext_noop("The translation must be in the literary style."),
    "spoken": gettext_noop("The translation must be in the spoken style."),
    "formal": gettext_noop("The translation must be formal."),
    "informal": gettext_noop("The translation must be informal."),
}
