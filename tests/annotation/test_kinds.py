"""What every kind of criterion must provide. Each failure says what to add."""

import pytest

from annotation.kinds.base import Given, Kind
from annotation.kinds.registry import KINDS
from annotation.models import Criterion
from annotation.workspace.parts import PARTS

every_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


@every_kind
def test_its_name_fits_the_column(kind):
    room = Criterion._meta.get_field("kind").max_length
    assert len(kind.name) <= room, "SQLite would store this `name`, but Postgres would not."


@every_kind
def test_its_script_adds_a_widget_under_its_name(kind):
    script = PARTS[kind.script]
    assert script.exists(), f"Write its widget in {script}."
    assert f"KINDS.{kind.name} = " in script.read_text("utf-8"), "The script must add its kind."


@every_kind
def test_its_field_replaces_no_other_kinds(kind):
    fields = {id(other.field) for other in KINDS.values() if other.field_name == kind.field_name}
    assert len(fields) == 1, "A kind with its own `field` needs its own `field_name`."


@every_kind
def test_a_stored_answer_can_be_sent_back(kind):
    is_stored_as_sent = kind.field_name in Given._fields
    assert is_stored_as_sent or kind.as_sent is not Kind.as_sent, "Give it an `as_sent`."


@every_kind
def test_its_score_is_on_a_scale_or_says_what_it_means(kind):
    if kind.has_score:
        assert kind.is_scale != bool(kind.meaning), "Only a kind that is no scale has a `meaning`."
    else:
        assert not kind.is_scale, "Set `is_scale = False` on a kind that has no score."


@every_kind
def test_a_scale_that_researchers_can_add_starts_with_its_ends(kind):
    if kind.add_label and kind.is_scale:
        assert {"minimum", "maximum"} <= kind.starting_fields.keys(), "Add to `starting_fields`."
