from typing import Any

from django import forms
from django.db.models import QuerySet
from rest_framework import serializers

from annotation.campaigns.forms import NewCampaignForm
from annotation.campaigns.serializers import NewCampaignSerializer
from annotation.models import Campaign
from corpora.models import Dataset
from evaluation.planner.proposing import USUAL_HOURS, USUAL_JUDGES
from ground.web.inputs import Inputs, InputsForm, row_id

# The proposal settles these, or they belong only to a campaign that is set up by hand.
NOT_ASKED = ("budget", "sample_size", "judges_per_item", "like")


class PlanSerializer(NewCampaignSerializer):
    name = serializers.CharField(max_length=200, required=False)
    judges = serializers.IntegerField(
        label="How many judges", min_value=1, max_value=1000, required=False, initial=USUAL_JUDGES
    )
    hours = serializers.FloatField(
        label="Hours that each can give",
        min_value=0.05,
        max_value=1000,
        required=False,
        initial=USUAL_HOURS,
    )
    pilot = row_id(required=False, help_text="A campaign that shows the speed and the spread.")
    like = None  # type: ignore[assignment]


class ProposalSerializer(Inputs):
    aim = serializers.CharField()
    budget = serializers.IntegerField()
    overlap = serializers.FloatField()
    segments = serializers.IntegerField(help_text="About this many, if no system is dropped.")
    translations_each = serializers.IntegerField()
    hours_each = serializers.FloatField()
    seconds_per_translation = serializers.FloatField()
    criterion = serializers.CharField(source="criterion.key", allow_null=True)
    detectable_difference = serializers.FloatField(allow_null=True)
    pilot = serializers.IntegerField(source="pilot.id", allow_null=True)
    is_speed_measured = serializers.BooleanField()
    is_spread_measured = serializers.BooleanField()
    paragraphs = serializers.ListField(child=serializers.CharField())


class PlanForm(NewCampaignForm):
    pilot = forms.ModelChoiceField(
        Campaign.objects.none(),
        help_text="Its speed and spread are used for the estimates.",
        empty_label="The latest with this dataset and protocol",
        required=False,
    )

    def __init__(self, data: Any, dataset: Dataset) -> None:
        super().__init__(data, dataset)
        self.fields |= InputsForm(PlanSerializer, only="judges hours").fields
        self.fields["aim"].widget = forms.RadioSelect(choices=Campaign.Aim.choices)
        self.fields["aim"].help_text = "Finding only the best takes fewer ratings."
        pilots = possible_pilots(dataset)
        self.fields["pilot"].queryset = pilots  # type: ignore[attr-defined]
        for name in NOT_ASKED if pilots else (*NOT_ASKED, "pilot"):
            self.fields.pop(name, None)


def possible_pilots(dataset: Dataset) -> QuerySet[Campaign]:
    unready = Campaign.State.PREPARING, Campaign.State.DELETING
    return dataset.project.campaigns.exclude(state__in=unready).order_by("id")
