"""The rubrics that a campaign can start from: one for each protocol."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_noop

from annotation.kinds import mqm
from annotation.kinds.choice import Choice
from annotation.kinds.post_edit import PostEdit
from annotation.kinds.rank import Rank
from annotation.kinds.spans import Spans
from annotation.models import MEANT, TRANSLATE, Campaign, Criterion
from annotation.rubrics import harm, meant, scales, translating
from ground.errors import InputError

Fields = dict[str, Any]


@dataclass(frozen=True)
class Preset:
    title: str
    summary: str
    instructions: str
    criteria: tuple[Fields, ...]
    is_ranking: bool = False
    systems_per_screen: int = 1
    consent_text: str = ""
    content_warning: str = ""
    """If it has either of these, that takes the place of the usual text."""


CONSENT_TEXT = gettext_noop(
    "You are invited to rate translations for a research study. Taking part is your choice, "
    "and you can stop at any time. Your ratings, your comments and the time you spend are "
    "saved and may be published under a code, never under your name. This site does not save "
    "your IP address. You can ask the researcher to erase your work."
)
CONTENT_WARNING = gettext_noop(
    "Some texts may be about violence or contain abusive words. You can skip any of them."
)

ERROR_TAGS = {
    "word-sense": gettext_noop("Word sense"),
    "number": gettext_noop("Number"),
    "pronoun": gettext_noop("Pronoun"),
    "article": gettext_noop("Article"),
    "tense": gettext_noop("Tense"),
    "word-order": gettext_noop("Word order"),
    "reduplication": gettext_noop("Reduplication"),
    "register": gettext_noop("Register"),
    "name": gettext_noop("Name"),
    "untranslated": gettext_noop("Untranslated"),
    "wrong-script": gettext_noop("Wrong script"),
    "omission": gettext_noop("Omission"),
    "hallucination": gettext_noop("Hallucination"),
    "emoji": gettext_noop("Emoji"),
    "abuse-added": gettext_noop("Abuse added"),
    "abuse-softened": gettext_noop("Abuse softened"),
}


def _options(names: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"key": key, "name": name} for key, name in names.items()]


ERROR_TAG_CRITERION: Fields = {
    "key": "errors",
    "kind": Choice.name,
    "name": gettext_noop("Kinds of error"),
    "guidance": gettext_noop("Choose any that you see."),
    "options": _options(ERROR_TAGS),
    "is_required": False,
}

_ERROR_SPANS: Fields = {
    "key": "spans",
    "kind": Spans.name,
    "name": gettext_noop("Errors"),
    "guidance": gettext_noop(
        "Minor: it could be better. Major: the meaning is changed or hard to understand."
    ),
    "weights": mqm.ESA_WEIGHTS,
    "lower_is_better": True,
}

_RATE_ON_SCALES = gettext_noop(
    "Read the original and its translation, then answer each question on its own. A "
    "translation can read well and still be wrong. The sentences around it are there to help "
    "you: rate only the main one."
)

TAGS_ONLY = "tags"
PRESETS = {
    "afc5": Preset(
        "Adequacy, fluency and context, 1–5",
        "Three questions on five labelled points. Quick on a phone.",
        _RATE_ON_SCALES,
        scales.adequacy_fluency_context((1, 2, 3, 4, 5)),
    ),
    "afc10": Preset(
        "Adequacy, fluency and context, 1–10",
        "The same questions on the ten points that Burmese studies often use.",
        _RATE_ON_SCALES,
        scales.adequacy_fluency_context((1, None, None, None, 10)),
    ),
    "afc100": Preset(
        "Adequacy, fluency and context, 0–100",
        "The same questions on sliders.",
        _RATE_ON_SCALES,
        scales.adequacy_fluency_context((0, None, 50, None, 100)),
    ),
    "da": Preset(
        "Direct assessment",
        "One score from 0 to 100, as at WMT.",
        gettext_noop(
            "Read the original and its translation, then give one score from 0 to 100. The "
            "sentences around it are there to help you: rate only the main one."
        ),
        (scales.OVERALL_SCORE,),
    ),
    "esa": Preset(
        "Error spans (ESA)",
        "Mark minor and major errors, then score from 0 to 100.",
        gettext_noop(
            "Mark every error in the translation, then give the whole translation a score "
            "from 0 to 100. If it has no errors, mark nothing."
        ),
        (_ERROR_SPANS, scales.OVERALL_SCORE),
    ),
    "cesa": Preset(
        "Contrastive error spans (cESA)",
        "ESA on three translations at once, as at WMT26. The source is read only once.",
        gettext_noop(
            "Read the original and compare its translations. Mark every error in each, then "
            "give each a score from 0 to 100. If one has no errors, mark nothing in it."
        ),
        (_ERROR_SPANS, scales.BANDED_SCORE),
        systems_per_screen=3,
    ),
    "mqm": Preset(
        "MQM",
        "Mark errors with a category and a severity. The most detailed, and the slowest.",
        gettext_noop(
            "Mark every error in the translation, and say what kind it is and how serious. "
            "If it has no errors, mark nothing."
        ),
        (
            {
                **_ERROR_SPANS,
                "key": "mqm",
                "guidance": gettext_noop(
                    "Minor: it could be better. Major: the meaning is changed or hard to "
                    "understand. Neutral: only a matter of taste."
                ),
                "options": _options(mqm.CATEGORIES),
                "weights": mqm.DEFAULT_WEIGHTS,
            },
        ),
    ),
    "ranking": Preset(
        "Side-by-side ranking",
        "Order several translations at once, with ties. Gives win rates.",
        gettext_noop(
            "Read the original and its translations, then put the translations in order. "
            "Meaning matters most, then how natural it sounds."
        ),
        (
            {
                "key": "rank",
                "kind": Rank.name,
                "name": gettext_noop("Rank"),
                "guidance": gettext_noop(
                    "1 is the best. Give equally good translations the same number."
                ),
                "lower_is_better": True,
            },
        ),
        is_ranking=True,
        systems_per_screen=5,
    ),
    "post-edit": Preset(
        "Post-editing",
        "Correct each translation with the fewest edits. Gives HTER.",
        gettext_noop(
            "Correct the translation so that it means the same as the original and is easy "
            "to understand. If it is already right, leave it as it is."
        ),
        (
            {
                "key": "edit",
                "kind": PostEdit.name,
                "name": gettext_noop("Your correction"),
                "guidance": gettext_noop("Change as little as you can."),
                "lower_is_better": True,
            },
        ),
    ),
    harm.HARM: Preset(
        "Harm",
        "Say whether abuse and threats are kept, softened, lost or added.",
        harm.INSTRUCTIONS,
        (harm.QUESTION,),
        content_warning=harm.CONTENT_WARNING,
    ),
    MEANT: Preset(
        "Who did what to whom (MEANT)",
        "Mark a sentence’s events and roles once, then say which came through in each translation.",
        meant.INSTRUCTIONS,
        (meant.QUESTION,),
    ),
    TAGS_ONLY: Preset(
        "Error tags only",
        "Choose the kinds of error, with no score. For translations that are scored already.",
        gettext_noop(
            "Read the original and its translation, then choose every kind of error that you "
            "see. If it has no errors, choose nothing."
        ),
        (ERROR_TAG_CRITERION,),
    ),
    TRANSLATE: Preset(
        "Make references",
        "Judges translate the sources, and rate each other’s translations.",
        translating.INSTRUCTIONS,
        (translating.QUESTION, scales.OVERALL_SCORE, ERROR_TAG_CRITERION),
        consent_text=translating.CONSENT_TEXT,
    ),
}
DEFAULT_PRESET = "afc5"


def preset_named(name: str) -> Preset:
    if name not in PRESETS:
        raise InputError(f"There is no preset “{name}”. Choose from {', '.join(PRESETS)}.")
    return PRESETS[name]


def unchanged_preset(campaign: Campaign) -> Preset | None:
    """A preset's title names its scales and their range, so it stops being true if they change."""
    preset = PRESETS.get(campaign.protocol)
    now = set(campaign.criteria.values_list("name", "minimum", "maximum"))
    began = [fields for fields in preset.criteria if "minimum" in fields] if preset else []
    return preset if all((f["name"], f["minimum"], f["maximum"]) in now for f in began) else None


def criteria_of(preset: Preset, *, error_tags: bool, fluency_first: bool) -> list[Criterion]:
    """Unsaved criteria, in order."""
    if error_tags and preset.is_ranking:
        raise InputError("Error tags are about one translation, so a ranking cannot have them.")
    if fluency_first and all(fields["key"] != "fluency" for fields in preset.criteria):
        raise InputError("This rubric has no fluency question to ask before the source.")
    adds_tags = error_tags and ERROR_TAG_CRITERION not in preset.criteria
    chosen = [*preset.criteria, ERROR_TAG_CRITERION] if adds_tags else preset.criteria
    return [
        Criterion(
            position=position,
            is_asked_before_source=fluency_first and fields["key"] == "fluency",
            **deepcopy(fields),
        )
        for position, fields in enumerate(chosen)
    ]
