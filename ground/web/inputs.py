"""An action's inputs are declared once, as a serializer. Its form and its options follow from it.

The API and its schema use the serializer as it is. A page takes each field's `label`, `help_text`,
limits, choices and `initial` or `default`. A field's `style` holds what only one interface needs:

    widget   the widget on a page
    rows     the height of a text area, and `lang` for its language
    blank    the label of the empty choice in a list
    flag     the command's option, if it is not the field's name
    metavar  the word for its value in the command's help
"""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click
from django import forms
from rest_framework import serializers
from rest_framework.fields import empty

from ground.errors import InputError

Inputs = serializers.Serializer[Any]
Field = serializers.Field[Any, Any, Any, Any]
F = TypeVar("F", bound=Callable[..., Any])

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def optional_text(
    longest: int, label: str | None = None, help_text: str | None = None, **more: Any
) -> serializers.CharField:
    return serializers.CharField(
        max_length=longest,
        label=label,
        help_text=help_text,
        allow_blank=True,
        required=False,
        **more,
    )


def row_id(**more: Any) -> serializers.IntegerField:
    """The bound keeps a made-up id from overflowing the database's integers."""
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1, **more)


class InputsForm(forms.Form):
    """A form with the named fields of a serializer, or all that a request may send.

    A field that a subclass declares replaces the serializer's of that name, or comes after them.
    A form that edits something starts with the values `of` that thing.
    """

    def __init__(
        self, inputs: type[Inputs], *args: Any, only: str = "", of: object = None, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        derived = {
            name: self.fields.get(name) or _form_field(field)
            for name, field in _chosen(inputs, only).items()
        }
        self.fields = derived | self.fields
        self.initial.update({name: getattr(of, name) for name in self.fields if hasattr(of, name)})

    def offer(self, name: str, choices: Any) -> None:
        """Set the choices of a list, where they depend on the project's data."""
        self.fields[name].choices = choices  # type: ignore[attr-defined]


def command_options(inputs: type[Inputs], only: str = "") -> Callable[[F], F]:
    """Give a command an option for each of the named fields, or for all.

    An option that is left out is its field's default, or else None, False or an empty tuple.
    """

    def decorate(command: F) -> F:
        for name, field in reversed(_chosen(inputs, only).items()):
            flag = field.style.get("flag", f"--{name.replace('_', '-')}")
            command = click.option(flag, name, **_option_settings(field))(command)
        return command

    return decorate


def named_values(help_text: str) -> Callable[[F], F]:
    """Give a command a repeatable `--option KEY=VALUE`, which it gets as the dict `options`."""

    def read(context: click.Context, option: click.Parameter, pairs: list[str]) -> dict[str, str]:
        if wrong := [pair for pair in pairs if "=" not in pair]:
            raise InputError(f"Write --option {wrong[0]} as KEY=VALUE.")
        return {name: value.strip() for name, value in (pair.split("=", 1) for pair in pairs)}

    return click.option(
        "--option", "options", metavar="KEY=VALUE", multiple=True, callback=read, help=help_text
    )


def refuse_unknown(given: Iterable[str], known: Collection[str]) -> None:
    """Refuse a misspelt option, which would otherwise show all the data without a word."""
    for name in given:
        if name not in (*known, "page", "page_size"):
            raise InputError(f"There is no option “{name}”. Choose from: {', '.join(known)}.")


def _chosen(inputs: type[Inputs], only: str) -> dict[str, Field]:
    fields = inputs().fields
    names = only.split() or [name for name, field in fields.items() if not field.read_only]
    return {name: fields[name] for name in names}


def _default(field: Field) -> Any:
    default = None if field.default is empty else field.default
    return default() if callable(default) else default


def _form_field(field: Field) -> forms.Field:
    style = field.style
    initial = field.initial or _default(field)
    may_be_empty = field.allow_null or getattr(field, "allow_blank", False)
    shared: dict[str, Any] = {
        "label": field.label,
        "help_text": field.help_text or "",
        "initial": initial,
        "required": (field.required or bool(initial)) and not may_be_empty,
        "widget": style.get("widget"),
    }
    match field:
        case serializers.BooleanField():
            kind = forms.NullBooleanField if field.allow_null else forms.BooleanField
            shared["required"] = False
            return kind(**shared)
        case serializers.IntegerField() | serializers.FloatField():
            is_whole = isinstance(field, serializers.IntegerField)
            number: Any = forms.IntegerField if is_whole else forms.FloatField
            return number(min_value=field.min_value, max_value=field.max_value, **shared)  # type: ignore[no-any-return]
        case serializers.ChoiceField():
            blank = [("", style["blank"])] if "blank" in style else []
            return forms.ChoiceField(choices=[*blank, *field.choices.items()], **shared)
        case serializers.CharField():
            if "rows" in style:
                attributes: dict[str, Any] = {
                    key: style[key] for key in ("rows", "lang") if key in style
                }
                shared["widget"] = forms.Textarea(attributes)
            return forms.CharField(
                max_length=field.max_length, strip=field.trim_whitespace, **shared
            )
        case serializers.FileField():
            return forms.FileField(allow_empty_file=field.allow_empty_file, **shared)
    raise TypeError(f"A form must declare its own field for {field.field_name}.")


def _option_settings(field: Field) -> dict[str, Any]:
    sentences = (f"{field.label}.", field.help_text)
    settings: dict[str, Any] = {
        "help": " ".join(str(sentence) for sentence in sentences if sentence),
        "metavar": field.style.get("metavar"),
        "required": field.required,
    }
    if (default := _default(field)) is not None:
        settings["default"] = default
    value = field.child if isinstance(field, serializers.ListField) else field
    settings["multiple"] = value is not field
    match value:
        case serializers.BooleanField():
            return settings | {"is_flag": True}
        case serializers.FileField():
            return settings | {"type": EXISTING_FILE}
        case serializers.IntegerField():
            settings["type"] = click.IntRange(value.min_value, value.max_value)
        case serializers.ChoiceField():
            settings["type"] = click.Choice([*filter(None, value.choices)], case_sensitive=False)
            if default == "":
                del settings["default"]

    def checked(context: click.Context, option: click.Parameter, given: Any) -> Any:
        try:
            return given if given in (None, "", ()) else field.run_validation(given)
        except serializers.ValidationError as error:
            [reason, *_] = serializers.as_serializer_error(error).values()
            raise click.BadParameter(str(reason[0])) from None

    return settings | {"callback": checked}
