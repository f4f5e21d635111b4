"""The wording of the preset scales."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext_noop

_QUESTIONS = (
    (
        "adequacy",
        gettext_noop("Adequacy"),
        gettext_noop("How much of the original’s meaning does the translation carry?"),
        (
            gettext_noop("None of it"),
            gettext_noop("A little"),
            gettext_noop("About half"),
            gettext_noop("Most of it"),
            gettext_noop("All of it"),
        ),
    ),
    (
        "fluency",
        gettext_noop("Fluency"),
        gettext_noop("How natural and correct is the translation, whatever it means?"),
        (
            gettext_noop("Unreadable"),
            gettext_noop("Hard to read"),
            gettext_noop("Awkward"),
            gettext_noop("Good"),
            gettext_noop("Flawless"),
        ),
    ),
    (
        "context",
        gettext_noop("Context"),
        gettext_noop(
            "Do word senses, pronouns, articles, tense and register fit the rest of the text?"
        ),
        (
            gettext_noop("Not at all"),
            gettext_noop("Poorly"),
            gettext_noop("Partly"),
            gettext_noop("Mostly"),
            gettext_noop("Fully"),
        ),
    ),
)

OVERALL_SCORE: dict[str, Any] = {
    "key": "score",
    "name": gettext_noop("Score"),
    "guidance": gettext_noop("How well does the translation express the original?"),
    "minimum": 0,
    "maximum": 100,
    "labels": {
        "0": gettext_noop("No meaning kept"),
        "33": gettext_noop("Some meaning kept"),
        "66": gettext_noop("Most meaning kept"),
        "100": gettext_noop("Perfect"),
    },
}

# WMT26 names bands of the scale. Each label stands at the foot of its band.
BANDED_SCORE: dict[str, Any] = OVERALL_SCORE | {
    "labels": {
        "0": gettext_noop("to 20: not acceptable"),
        "25": gettext_noop("to 40: borderline"),
        "45": gettext_noop("to 60: acceptable"),
        "65": gettext_noop("to 80: good"),
        "85": gettext_noop("to 100: very good"),
    },
}


def adequacy_fluency_context(points: Sequence[int | None]) -> tuple[dict[str, Any], ...]:
    """`points` says where on the scale each of the five labels goes, if anywhere."""
    return tuple(
        {
            "key": key,
            "name": name,
            "guidance": guidance,
            "minimum": points[0],
            "maximum": points[-1],
            "labels": {
                str(point): label
                for point, label in zip(points, labels, strict=True)
                if point is not None
            },
            "allows_not_applicable": key == "context",
        }
        for key, name, guidance, labels in _QUESTIONS
    )
