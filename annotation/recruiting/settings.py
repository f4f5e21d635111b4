"""How a campaign takes in judges: their ids, questions and varieties, and how their work ends."""

import math
from itertools import combinations
from typing import Any

from django.core.validators import URLValidator
from django.db import transaction
from django.db.models import Max
from rest_framework import serializers

from annotation.campaigns.changing import change_settings
from annotation.fields import setting, text
from annotation.judges.inviting import tag_name
from annotation.limits import check_and_save, refuse_if_imported
from annotation.models import Campaign
from annotation.seats import lock_work, recount_seats
from annotation.varieties import VARIETY, is_same_variety
from ground.errors import InputError
from ground.web.inputs import Inputs

MOST_QUESTIONS = 8
MOST_CHOICES = 30
MOST_VARIETIES = 6
PROLIFIC = "PROLIFIC_PID"


def _lines(label: str, most: int, **more: Any) -> serializers.ListField:
    child = serializers.CharField(max_length=100)
    return serializers.ListField(child=child, label=label, max_length=most, **more)


class QuestionSerializer(Inputs):
    name = serializers.RegexField(
        r"^[^:]+$",
        max_length=50,
        label="Short name",
        help_text="Results are sliced by this, such as “region”, “first language” or “variety”.",
        error_messages={"invalid": "Leave out the colon."},
    )
    text_my = text("Question in Burmese", longest=300)
    choices = _lines("Choices", MOST_CHOICES, min_length=2)
    choices_my = _lines("Choices in Burmese", MOST_CHOICES, required=False)
    text = serializers.CharField(label="Question", max_length=300)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        question = {"text_my": "", "choices_my": [], **attrs, "name": tag_name(attrs["name"])}
        count = len(question["choices"])
        if len(set(question["choices"])) < count:
            raise InputError(f"The question “{attrs['name']}” has a choice twice.")
        if len(question["choices_my"]) not in (0, count):
            raise InputError(f"Give all {count} choices of “{attrs['name']}” in Burmese, or none.")
        return question


class RecruitingSerializer(Inputs):
    participant_parameter = serializers.RegexField(
        r"^(?!lang$)[A-Za-z0-9_.-]+$",
        max_length=50,
        label="Name of the id in the address",
        help_text=f"For Prolific it is {PROLIFIC}. Leave it empty to record no id.",
        error_messages={"invalid": f"Give the name alone, such as {PROLIFIC}. “lang” is taken."},
        required=False,
        allow_blank=True,
    )
    work_limit = setting(
        "work_limit",
        "Most screens for each participant",
        "Work comes in whole passages, so some get fewer. Leave it empty for no limit.",
    )
    completion_code = text("Completion code", "It is shown when the work is done.", longest=100)
    completion_url = serializers.CharField(
        label="Completion address",
        help_text="A button leads there when the work is done.",
        max_length=500,
        validators=[URLValidator(["http", "https"], message="Give all of it, from https://")],
        required=False,
        allow_blank=True,
    )
    varieties = _lines(
        "Varieties that share the work",
        MOST_VARIETIES,
        help_text="Every passage goes to as many judges of one as of another.",
        required=False,
    )
    questions = serializers.ListField(
        child=QuestionSerializer(), max_length=MOST_QUESTIONS, required=False
    )


@transaction.atomic
def set_recruiting(campaign: Campaign, **changes: Any) -> None:
    """It takes the fields of `RecruitingSerializer`. Varieties may raise the judges per item."""
    refuse_if_imported(campaign)
    lock_work(campaign)
    campaign.refresh_from_db()
    if campaign.is_translating and any(changes[name] for name in changes if name != "questions"):
        raise InputError(
            "Translations go back to their translators for days, so this campaign can have "
            "opening questions, but no paid crowd and no work by variety."
        )
    if (limit := changes.get("work_limit")) not in (None, campaign.work_limit):
        _check_limit(campaign, limit)
    names = [question["name"] for question in changes.get("questions", ())]
    if len(set(names)) < len(names):
        raise InputError("Give each question a short name of its own.")
    if (varieties := changes.pop("varieties", campaign.varieties)) != campaign.varieties:
        _share_seats(campaign, varieties)
    vars(campaign).update(changes)
    _check_variety_question(campaign)
    check_and_save(campaign, "varieties", *changes)


def largest_passage(campaign: Campaign) -> int:
    size: int = campaign.passages.aggregate(most=Max("size", default=0))["most"]
    return size


def _check_limit(campaign: Campaign, limit: int) -> None:
    if limit < (size := largest_passage(campaign)):
        raise InputError(
            f"A judge rates a passage whole, and the longest has {size} screens. Allow at least "
            "that many, or start a campaign with fewer segments in a passage."
        )


def _check_variety_question(campaign: Campaign) -> None:
    """A variety that no judge could choose would leave its seats empty for good."""
    for choices in (each["choices"] for each in campaign.questions if each["name"] == VARIETY):
        for variety in campaign.varieties:
            if not any(is_same_variety(variety, choice) for choice in choices):
                raise InputError(f"Add “{variety}” to the choices of the question “{VARIETY}”.")


def _share_seats(campaign: Campaign, varieties: list[str]) -> None:
    if len(varieties) == 1 or any(is_same_variety(*pair) for pair in combinations(varieties, 2)):
        raise InputError("Give two or more different varieties, or none.")
    count = len(varieties) or 1
    Campaign.objects.filter(pk=campaign.pk).update(varieties=varieties)
    change_settings(campaign, judges_per_item=math.ceil(campaign.judges_per_item / count) * count)
    recount_seats(campaign, ())
