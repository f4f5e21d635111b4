"""The drop-down lists above a page of results."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from evaluation.frames.loading import StudyFrame
from evaluation.frames.options import CHOICES
from evaluation.frames.slices import MAX_VALUES_OFFERED

METHOD_LABELS = {
    "test": "Test",
    "correction": "Correction",
    "basis": "Rank by",
    "units": "Independent units",
    "weights": "Weights",
}
FINDING_LABELS = {"any": "Has a finding", "none": "Has no finding"}


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    choices: dict[str, str]
    chosen: str

    @property
    def is_changed(self) -> bool:
        return self.chosen not in ("", next(iter(self.choices)))


def slice_fields(frame: StudyFrame, given: Mapping[str, str]) -> list[Field]:
    offered, fields = frame.slices.offered(), []
    for kind in frame.slices.members:
        chosen = given.get(kind, "")
        labels = FINDING_LABELS if kind == "finding" else CHOICES.get(kind, {})
        values = filter(None, [*offered.get(kind, ()), chosen])
        if choices := {value: labels.get(value, value.replace(":", ": ", 1)) for value in values}:
            fields.append(Field(kind, kind.capitalize(), {"": "All", **choices}, chosen))
    groups = frame.judge_tags()
    sizes = Counter(tag.partition(":")[0] for tag in groups)
    # An opening question adds one value to its choices, for those who prefer not to say.
    groups = [tag for tag in groups if sizes[tag.partition(":")[0]] <= MAX_VALUES_OFFERED + 1]
    if len(groups) > 1:
        choices = {tag: tag.replace(":", ": ", 1) for tag in groups}
        fields.append(Field("judges", "Judges", {"": "All", **choices}, given.get("judges", "")))
    return fields


def method_fields(frame: StudyFrame, given: Mapping[str, str]) -> list[Field]:
    return [
        Field(name, label, CHOICES[name], given.get(name, ""))
        for name, label in METHOD_LABELS.items()
        if name != "weights" or len(frame.campaigns) > 1
    ]
