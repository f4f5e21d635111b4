"""Everything that a researcher can say about an import, declared once for all three interfaces."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from rest_framework import serializers

from annotation.fields import switch
from annotation.formats.scores import parse_scale, parse_weights
from corpora.datasets.editing import MAX_NAME
from corpora.formats import limits
from corpora.models import Dataset
from corpora.text.languages import normalise_language
from evaluation.metric_pages.forms import tokeniser_field
from evaluation.metrics.options import available_tokeniser
from ground.errors import InputError
from ground.web.inputs import Inputs, optional_text
from importing.reading.options import (
    DECIMAL_MARKS,
    DIMENSIONS,
    ODD_SCORES,
    TAB_MEANINGS,
    ReadOptions,
)
from importing.reading.rating_records import REPEATS
from importing.reading.sheets.uses import ROLES

LONGEST_METRIC = 100


@dataclass(frozen=True)
class Choices(ReadOptions):
    """How to read the files, and where to put what they hold."""

    dataset: str = ""
    campaign: str = ""
    names: Mapping[str, str] = field(default_factory=dict)
    """Other names for the datasets and campaigns that the tabs would give."""
    replace: bool = False
    add_similar: bool = False
    origin: str = ""
    licence: str = ""
    seen_in_training: str = ""
    tokeniser: str = ""
    system: str = ""
    version: str = ""
    higher_is_better: bool = False
    without_references: bool = False
    by: str = ""
    """The researcher, for the history of corrections."""
    file_name: str = ""
    """The first file or folder that a command was given. It names a study that has no tabs."""
    names_plain_tabs: bool = False
    """A lone tab that is still called Sheet1 takes its file's name."""


def _text(label: str, help_text: str = "", longest: int = MAX_NAME, **style: str) -> Any:
    return optional_text(longest, label, help_text, style={"metavar": "NAME"} | style)


def _one_of(label: str, choices: Mapping[str, str], blank: str = "Ask me") -> Any:
    return serializers.ChoiceField(
        list(choices.items()), label=label, required=False, allow_blank=True, style={"blank": blank}
    )


class TextsByName(serializers.JSONField):
    """An object of texts. A multipart request sends it as JSON."""

    def to_internal_value(self, data: Any) -> dict[str, str]:
        text = serializers.CharField(allow_blank=True)
        pairs = serializers.DictField(child=text).run_validation(super().to_internal_value(data))
        return {text.run_validation(key): value for key, value in pairs.items()}


class ChoicesSerializer(Inputs):
    dataset = _text("Dataset name")
    campaign = _text("Campaign name", "Ratings are added to an imported campaign of this name.")
    names = TextsByName(
        required=False, help_text="From a tab to the name of its dataset and campaign."
    )
    replace = switch("Replace what differs", "Without this, a file that differs is refused.")
    add_similar = switch("Rows that resemble stored segments are new, and not corrections")

    languages = _text("Languages", "The two codes, in either order.", 80, metavar="en,my")
    source_language = _text("Translated from", "", 50, flag="--from", metavar="LANGUAGE")
    target_language = _text("Translated into", "", 50, flag="--to", metavar="LANGUAGE")
    directions = TextsByName(
        required=False, help_text="From a tab to its direction, as in `en,my`."
    )
    keep_languages = switch("The languages are right, even if they look swapped")
    keep_zawgyi = switch("Do not convert Zawgyi")

    format = _text("Format", "It is found from the files if left out.", 20)
    columns = TextsByName(
        required=False, help_text=f"From a header or file name to its use: {', '.join(ROLES)}."
    )
    sheet = _text("Read only this tab")
    header_row = serializers.IntegerField(
        label="Row of column names",
        help_text="It is found if left out. 0 means that there is none.",
        required=False,
        allow_null=True,
        min_value=0,
        max_value=limits.MAX_ROWS,
    )
    tabs_name = _one_of("What the tabs are", TAB_MEANINGS, "Tell from the file")
    headers_name = _text(
        "What the names above the scores are",
        f"One or more of {', '.join(DIMENSIONS)}, with commas between.",
        50,
        metavar="KIND",
    )
    quotes_are_text = switch("Quotation marks are part of the text, and never wrap a cell")
    empty_is_output = switch("An empty cell in a system’s column is its output, not a gap")
    decimal_mark = _one_of("Decimal mark", DECIMAL_MARKS)

    judge = _text("Judge", "Whose ratings they are, if the file does not say.")
    scale = _text("Scale", "Such as 1-5. A score outside it is refused.", 50, metavar="MIN-MAX")
    lower_is_better = switch("Lower scores are better")
    nominal = switch("The scores are categories with no order")
    odd_scores = _one_of("Scores that lie far from all the others", ODD_SCORES)
    repeats = _one_of("If a judge gave one translation two different scores", REPEATS)
    shared_items = switch("Appraise’s item numbers are the test set’s segments")
    reference = _text("Rated system that is the human reference", metavar="SYSTEM")
    weights = serializers.ListField(
        child=serializers.CharField(max_length=300),
        label="MQM weights",
        help_text="Only those that differ from the usual, as in critical=25.",
        required=False,
        style={"flag": "--weight", "metavar": "KEY=N"},
    )

    metric = _text("Metric", "Such as COMET. The file may name it.", LONGEST_METRIC)
    version = _text("Model or version", "It goes into the metric’s signature.", metavar="TEXT")
    system = _text("System", "Whose translations were scored, if the file does not say.")
    higher_is_better = switch("Higher scores are better")
    without_references = switch(
        "The metric uses no references", "Its scores then outlast a correction to a reference."
    )

    tokeniser = tokeniser_field(required=False)

    origin = _text("Where the text comes from", "", limits.MAX_CHARACTERS, metavar="TEXT")
    licence = _text("The text’s licence", metavar="TEXT")
    seen_in_training = _one_of(
        "Whether systems were trained on the text", dict(Dataset.SeenInTraining.choices)
    )


def choices_from(typed: Mapping[str, Any]) -> Choices:
    """Turn what was typed into choices. An empty value means the default."""
    given = {
        name: typed[name]
        for name in (own.name for own in fields(Choices))
        if typed.get(name) or (name == "header_row" and typed.get(name) == 0)
    }
    parsers: dict[str, Any] = {
        "scale": parse_scale,
        "tokeniser": available_tokeniser,
        "weights": parse_weights,
        "source_language": normalise_language,
        "target_language": normalise_language,
        "languages": _two_languages,
        "directions": lambda pairs: {part: _two_languages(both) for part, both in pairs.items()},
    }
    if given.get("lower_is_better") and given.get("higher_is_better"):
        raise InputError("Either lower or higher scores are better. Choose one.")
    return Choices(**given | {k: parsers[k](v) for k, v in given.items() if k in parsers})


def _two_languages(typed: str) -> tuple[str, str]:
    if len(codes := typed.split(",")) != 2:
        raise InputError(
            f"Give two languages with a comma between them, as in en,my, not “{typed}”."
        )
    return normalise_language(codes[0]), normalise_language(codes[1])
