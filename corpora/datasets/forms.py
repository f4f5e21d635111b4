from typing import Any

from django import forms


class ReferenceVarietiesForm(forms.Form):
    def __init__(self, sets: list[dict[str, Any]], data: Any = None) -> None:
        super().__init__(data)
        self.labels = [found["label"] for found in sets]
        for index, found in enumerate(sets):
            self.fields[f"variety_{index}"] = forms.CharField(
                label=f"Variety of “{found['label']}”",
                initial=found["variety"],
                max_length=50,
                required=False,
            )

    def varieties(self) -> dict[str, str]:
        return {label: self.cleaned_data[f"variety_{i}"] for i, label in enumerate(self.labels)}
