from typing import Any

from django import forms
from rest_framework import serializers

from corpora.models import Dataset, Reference
from evaluation.frames.segment_texts import digest, scored_systems
from evaluation.frames.varieties import asked_of, known_varieties
from evaluation.metrics.options import BETA_HELP, LARGEST_BETA, RAW_HELP, TOKENISER_HELP, TOKENISERS
from evaluation.metrics.registry import REFERENCE_METRICS
from evaluation.models import DatasetMetric
from evaluation.scoring.learning import teachers
from evaluation.scoring.options import LONGEST_VARIETY
from ground.web.inputs import Inputs, InputsForm

MOST_LABELS = 50


def _beta(**more: Any) -> serializers.IntegerField:
    return serializers.IntegerField(
        label="chrF's beta", help_text=BETA_HELP, min_value=1, max_value=LARGEST_BETA, **more
    )


def tokeniser_field(**more: Any) -> serializers.ChoiceField:
    return serializers.ChoiceField(
        list(TOKENISERS.items()),
        label="Tokeniser",
        help_text=TOKENISER_HELP,
        allow_blank=True,
        style={"blank": "The language’s own"},
        **more,
    )


class MetricSerializer(serializers.ModelSerializer[DatasetMetric]):
    kind = serializers.CharField()
    is_current = serializers.BooleanField()

    class Meta:
        model = DatasetMetric
        fields = ("id", "key", "label", "kind", "signature", "higher_is_better", "is_current")


class ScoringSerializer(Inputs):
    chrf_beta = _beta(source="options.chrf_beta", required=False)
    tokeniser = tokeniser_field(source="options.tokeniser", required=False)
    is_scored = serializers.BooleanField(read_only=True)
    metrics = MetricSerializer(many=True, read_only=True)


class LearnForm(forms.Form):
    def __init__(self, dataset: Dataset, *args: Any) -> None:
        super().__init__(*args)
        self.criteria = {criterion.id: criterion for criterion in teachers(dataset)}
        self.fields["criterion"] = forms.TypedChoiceField(
            label="Learn from",
            coerce=self._criterion,
            choices=[(id_, f"{c.campaign.name}: {c.name}") for id_, c in self.criteria.items()],
        )

    def _criterion(self, value: str) -> Any:
        return self.criteria[int(value)]


class VarietyTermsSerializer(Inputs):
    terms = serializers.IntegerField(read_only=True)
    file = serializers.FileField(
        write_only=True,
        label="Term list",
        help_text="A column for each variety and a row for each thing. Put | between the forms of "
        "a term. With a source column, a term counts only where the source has that word.",
    )


class VarietiesForm(forms.Form):
    """A field for each system, and for each reference label whose references are all alike."""

    def __init__(self, dataset: Dataset, *args: Any) -> None:
        super().__init__(*args)
        self.known = known_varieties(dataset)
        references = Reference.objects.filter(segment__dataset=dataset)
        by_label: dict[str, list[str]] = {}
        for label, variety in sorted(references.values_list("label", "variety").distinct()):
            by_label.setdefault(label, []).append(variety)
        alike = [(label, own[0]) for label, own in by_label.items() if len(own) == 1]
        self.labels = {
            self._add(
                f"reference-{digest(label)}", f"Reference “{label}” is written in", variety
            ): label
            for label, variety in alike[:MOST_LABELS]
        }
        self.systems = {
            self._add(f"system-{s.id}", f"{s.name} was asked for", asked_of(s, self.known)): s.name
            for s in scored_systems(dataset)
        }

    def _add(self, name: str, label: str, variety: str) -> str:
        self.fields[name] = forms.CharField(
            label=label,
            initial=variety,
            required=False,
            max_length=LONGEST_VARIETY,
            widget=forms.TextInput({"list": "varieties"}),
        )
        return name

    def changes(self, fields: dict[str, str]) -> dict[str, str]:
        return {
            subject: self.cleaned_data[name]
            for name, subject in fields.items()
            if name in self.data and name in self.changed_data
        }


class ScoreFilesSerializer(Inputs):
    translation = serializers.FileField(help_text="A text file with a line for each segment.")
    reference = serializers.ListField(child=serializers.FileField(), min_length=1, max_length=16)
    to = serializers.CharField(label="Language of the translation", initial="my", max_length=35)
    metric = serializers.ListField(child=serializers.ChoiceField(REFERENCE_METRICS), default=list)
    beta = _beta(default=2)
    tokeniser = tokeniser_field(default="")
    raw = serializers.BooleanField(
        label="Score Burmese as it stands",
        default=False,
        help_text=RAW_HELP,
    )


class ScoreFilesForm(InputsForm):
    reference = forms.FileField(help_text="With the same number of lines.")
    second_reference = forms.FileField(required=False, label="Second reference, if there is one")

    def __init__(self, *args: Any) -> None:
        super().__init__(
            ScoreFilesSerializer, *args, only="translation reference to beta tokeniser raw"
        )
        self.order_fields(["translation", "reference", "second_reference"])
