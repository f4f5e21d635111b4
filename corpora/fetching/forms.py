from collections.abc import Sequence
from typing import Any

from django import forms

from corpora.fetching.examples import example_datasets
from corpora.models import Dataset
from corpora.providers.base import Provider
from corpora.providers.options import Option
from corpora.providers.registry import WEB_PROVIDERS
from corpora.text.languages import is_burmese

LONGEST_LINE = 200


def option_fields(options: Sequence[Option]) -> dict[str, forms.Field]:
    """Fields only collect the text. The options themselves check it."""
    fields: dict[str, forms.Field] = {}
    for option in options:
        widget: forms.Widget = forms.TextInput()
        if option.choices:
            widget = forms.Select(choices=list(option.choices.items()))
        elif option.kind is not str:
            step = 1 if option.kind is int else "any"
            widget = forms.NumberInput({"min": option.minimum, "max": option.maximum, "step": step})
        elif option.maximum > LONGEST_LINE:
            widget = forms.Textarea({"rows": 7})
        fields[option.name] = forms.CharField(
            label=option.label,
            help_text=option.help,
            initial=option.default,
            required=False,
            widget=widget,
        )
    return fields


class FetchForm(forms.Form):
    name = forms.CharField(
        label="Name of the new system",
        max_length=200,
        required=False,
        help_text="Empty names it after the service and today's date.",
    )

    def __init__(self, data: Any, dataset: Dataset, provider: type[Provider]) -> None:
        super().__init__(data)
        self.fields.update(option_fields(provider.option_list))
        if not is_burmese(dataset.target_language):
            self.fields.pop("register", None)
        if dataset.target_language != "en":
            self.fields.pop("english", None)
        if "examples_from" in self.fields:
            others = [(other.name, other.name) for other in example_datasets(dataset)]
            self.fields["examples_from"].widget = forms.Select(choices=[("", "None"), *others])

    @property
    def options(self) -> dict[str, str]:
        return {name: value for name, value in self.cleaned_data.items() if name != "name"}


class AccountForm(forms.Form):
    key = forms.CharField(
        max_length=2000,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Stored encrypted and never shown again. Empty keeps the saved key.",
    )
    region = forms.CharField(
        max_length=50,
        required=False,
        help_text="Such as southeastasia. Empty for a global resource.",
    )
    url = forms.CharField(label="Address", max_length=500, required=False)
    per_minute = forms.IntegerField(min_value=1, max_value=10**9, required=False)

    def __init__(self, data: Any, provider: str, **kwargs: Any) -> None:
        super().__init__(data, prefix=provider, **kwargs)
        service = WEB_PROVIDERS[provider]
        self.fields["url"].widget.attrs["placeholder"] = service.default_url
        self.fields["url"].help_text = "Empty uses the service's own."
        pace = self.fields["per_minute"]
        pace.label = f"Most {service.limits.unit} a minute"
        pace.widget.attrs["placeholder"] = service.limits.per_minute or "No limit"
        if provider == "microsoft":
            pace.help_text = "The free tier allows 33,300."
        else:
            del self.fields["region"]
        # So that a change is what was typed, and not what a colleague has saved since.
        for name, field in self.fields.items():
            field.show_hidden_initial = name != "key"
