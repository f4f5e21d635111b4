"""Serializer fields for JSON that a program sends often, such as a judge's answers.

They take only the JSON type that they declare, and a null counts as a field left out.
"""

from collections.abc import Sequence
from typing import Any

from rest_framework import serializers
from rest_framework.fields import empty

from ground.errors import InputError
from ground.storable import UNSTORABLE


class Message(serializers.Serializer[Any]):
    """One instance parses every request, because building its fields is what makes it slow."""

    def run_validation(self, data: Any = empty) -> dict[str, Any]:
        """Return the fields' values, or raise InputError for the first that is wrong."""
        if not isinstance(data, dict):
            raise InputError("Send a JSON object.")
        values = {}
        for name, field in self.fields.fields.items():
            given = data.get(name)
            if given is None and not field.required and field.default is empty:
                continue
            try:
                values[name] = field.run_validation(empty if given is None else given)
            except serializers.ValidationError as error:
                raise InputError(f"“{name}”: {_first(error.detail)}") from None
        return values


class Whole(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        if type(data) not in (int, float) or data % 1:
            raise serializers.ValidationError("It must be a whole number.")
        return int(data)


class Text(serializers.CharField):
    default_error_messages = {"max_length": "It is longer than {max_length} characters."}

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, **{"trim_whitespace": False, **options})

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        # Half an emoji, left by a keyboard's backspace, must not cost the whole message.
        return super().to_internal_value(UNSTORABLE.sub("", data))


class Several(serializers.ListField):
    def to_internal_value(self, data: Any) -> list[Any]:
        """A list that is too long is refused before its members are read."""
        if isinstance(data, list) and self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().to_internal_value(data)


def one_of(choices: Sequence[str], **options: Any) -> serializers.ChoiceField:
    messages = {"invalid_choice": f"It must be one of: {', '.join(choices)}."}
    return serializers.ChoiceField(choices, error_messages=messages, **options)


def _first(problems: Any) -> str:
    """A list reports its members' problems by their places."""
    return _first(next(iter(problems.values()))) if isinstance(problems, dict) else str(problems[0])
