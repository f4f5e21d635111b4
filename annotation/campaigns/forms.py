import re
from typing import Any

from django import forms

from annotation.building.blind_reference import reference_labels
from annotation.campaigns import serializers
from annotation.fields import BURMESE_HELP, paragraph
from annotation.kinds.registry import scales_of
from annotation.models import Campaign
from annotation.prefilling.sources import sources_of
from annotation.rubrics.wording import CAMPAIGN_TEXTS
from corpora.models import Dataset, System
from ground.web.inputs import InputsForm

SCORE_RANGE = re.compile(r"^(-?\d{1,4})(?:\s*[-–]\s*(-?\d{1,4}))?$")
NEW_CAMPAIGN_FIELDS = (
    "name preset error_tags fluency_first sample_size judges_per_item seed samples_documents "
    "budget aim overlap "
    f"sample_tag context_size passage_length {' '.join(serializers.SCREEN_FIELDS)}"
)


def _percentage(label: str, help_text: str) -> forms.FloatField:
    return forms.FloatField(label=label, help_text=help_text, min_value=0, max_value=50, initial=0)


class SystemsForm(InputsForm):
    systems = forms.ModelMultipleChoiceField(
        System.objects.none(), widget=forms.CheckboxSelectMultiple, required=False
    )
    reference_as_system = forms.MultipleChoiceField(
        label="Rate references blind",
        help_text="Judges see each as one more system. That shows how good it is.",
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(
        self, data: Any, dataset: Dataset, campaign: Campaign | None = None, only: str = "systems"
    ) -> None:
        super().__init__(serializers.NewCampaignSerializer, data, only=only)
        if campaign and campaign.budget is not None:
            adding = InputsForm(serializers.CampaignSystemsSerializer, only="budget")
            self.fields["budget"], self.initial["budget"] = adding.fields["budget"], campaign.budget
        if named := self.fields.get("prefill_from"):
            sources = [(key, source.label) for key, source in sources_of(dataset).items()]
            self.fields["prefill_from"] = forms.ChoiceField(
                choices=[("", "Nothing: judges find every error"), *sources],
                label=named.label,
                help_text=named.help_text,
                required=False,
            )
        entered = list(campaign.systems.all()) if campaign else []
        self.offered = (
            dataset.systems.exclude(kind=System.Kind.REFERENCE)
            .exclude(id__in=[system.id for system in entered])
            .order_by("id")
        )
        self.fields["systems"].queryset = self.offered  # type: ignore[attr-defined]
        blind = {each.reference_label for each in entered}
        labels = [(label, label) for label in reference_labels(dataset) if label not in blind]
        self.offer("reference_as_system", labels)
        if not labels or (campaign and campaign.references_were_shown):
            del self.fields["reference_as_system"]


class NewCampaignForm(SystemsForm):
    like = forms.ModelChoiceField(
        Campaign.objects.none(),
        label="Use the segments of another campaign",
        help_text="In place of a sample, to compare two protocols on the same sentences.",
        empty_label="No",
        required=False,
    )
    control_percent = _percentage(
        "Control items (%)",
        "Damaged copies that test whether a judge is reading. Aim for 12 or more for each judge.",
    )
    repeat_percent = _percentage("Repeats (%)", "Screens shown twice, to measure consistency.")

    def __init__(self, data: Any, dataset: Dataset) -> None:
        super().__init__(data, dataset, only=NEW_CAMPAIGN_FIELDS)
        self.fields["aim"].required = False
        taken = set(dataset.project.campaigns.values_list("name", flat=True))
        names = (f"{dataset.name[:180]}, campaign {number}" for number in range(1, len(taken) + 2))
        self.initial = {"name": next(n for n in names if n not in taken), "systems": self.offered}
        others = dataset.campaigns.exclude(state__in=["preparing", "deleting"]).order_by("id")
        self.fields["like"].queryset = others  # type: ignore[attr-defined]
        if not others:
            del self.fields["like"]

    def options(self) -> dict[str, Any]:
        options = dict(self.cleaned_data)
        options["aim"] = options["aim"] or Campaign.Aim.ORDER
        options["control_share"] = options.pop("control_percent") / 100
        options["repeat_share"] = options.pop("repeat_percent") / 100
        return options


class SettingsForm(InputsForm):
    name = forms.CharField(max_length=200)
    instructions_my = paragraph("Instructions in Burmese", BURMESE_HELP, lang="my")
    consent_text_my = paragraph("Consent text in Burmese", lang="my")
    content_warning_my = paragraph("Content warning in Burmese", rows=2, lang="my")

    def __init__(self, data: Any, campaign: Campaign) -> None:
        initial = vars(campaign) | {f"{name}_my": text for name, text in campaign.burmese.items()}
        only = f"name judges_per_item budget overlap {' '.join(CAMPAIGN_TEXTS)}"
        super().__init__(serializers.CampaignChangeSerializer, data, only=only, initial=initial)
        texts = (field for name in CAMPAIGN_TEXTS for field in (name, f"{name}_my"))
        self.order_fields(["name", "judges_per_item", "budget", "overlap", *texts])
        if campaign.budget is None:
            del self.fields["budget"]
        if campaign.is_only_imported:
            self.fields = {"name": self.fields["name"]}

    def settings(self) -> dict[str, Any]:
        settings = dict(self.cleaned_data)
        burmese = {name: settings.pop(f"{name}_my", "") for name in CAMPAIGN_TEXTS}
        return settings | {"burmese": burmese}


class PracticeForm(InputsForm):
    segment = forms.CharField(
        label="Segment id",
        help_text="Best one that is not in the campaign, so that the feedback sways no rating.",
        max_length=500,
    )
    translation = forms.CharField(
        help_text="Paste a system’s translation, or write one with an error to learn from.",
        widget=forms.Textarea({"rows": 3}),
    )

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(serializers.PracticeItemSerializer, data, only="text text_my")
        self.campaign = campaign
        self.fields["translation"].widget.attrs["lang"] = campaign.dataset.target_language
        if campaign.systems_per_screen > 1:
            self.fields["translation"].label = "Translations"
            most = campaign.systems_per_screen
            self.fields["translation"].help_text = f"Up to {most}, one on each line."
        self.scales = scales_of(campaign)
        for scale in self.scales:
            self.fields[f"expected_{scale.id}"] = forms.RegexField(
                SCORE_RANGE,
                label=f"Fair scores for {scale.name}",
                help_text=f"One score or a range, such as {scale.minimum:g}–{scale.maximum:g}.",
                error_messages={"invalid": "Write one whole number, or two with a dash between."},
                required=False,
                strip=True,
            )
        self.order_fields(["segment", "translation", *(f"expected_{s.id}" for s in self.scales)])

    def item(self) -> dict[str, Any]:
        data = self.cleaned_data
        typed = data["translation"].replace("\r\n", "\n")
        lines = [line.strip() for line in typed.split("\n") if line.strip()]
        ranges = {scale.key: data[f"expected_{scale.id}"] for scale in self.scales}
        return {
            "segment_key": data["segment"],
            "translations": lines if self.campaign.systems_per_screen > 1 else [typed],
            "expected": {key: _range(text) for key, text in ranges.items() if text},
            "text": data["text"],
            "text_my": data["text_my"],
        }


def _range(text: str) -> list[int]:
    [(low, high)] = SCORE_RANGE.findall(text)
    return [int(low), int(high or low)]
