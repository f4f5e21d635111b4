"""Opening questions. A judge's answers become their tags, by which results can be sliced."""

from collections.abc import Mapping
from typing import NamedTuple, TypedDict

from django.db import transaction
from django.utils.translation import get_language, gettext

from annotation.judges.managing import set_tags
from annotation.models import Judge
from annotation.seats import lock_work
from annotation.varieties import VARIETY
from ground.errors import InputError

UNSTATED = "unstated"


class Question(TypedDict):
    """As it is stored. `choices_my` is empty, or has the Burmese of every choice."""

    name: str
    text: str
    text_my: str
    choices: list[str]
    choices_my: list[str]


class WordedQuestion(NamedTuple):
    name: str
    text: str
    choices: dict[str, str]
    """Each value has its label."""

    def labelled(self) -> list[tuple[str, str]]:
        # A template would take `choices.items` for a choice called "items".
        return list(self.choices.items())


def open_questions(judge: Judge) -> list[WordedQuestion]:
    """Give, in the active language, the questions that none of the judge's tags answers."""
    campaign = judge.campaign
    asked = {each["name"]: _worded(each) for each in campaign.questions}
    if campaign.varieties and VARIETY not in asked:
        labels = {"literary": gettext("Literary"), "spoken": gettext("Spoken")}
        choices = {each: labels.get(each, each) for each in campaign.varieties}
        asked[VARIETY] = WordedQuestion(
            VARIETY, gettext("Which variety will you judge for?"), choices
        )
    for name, question in asked.items():
        # Without a variety, a judge would be given no work.
        if name != VARIETY or not campaign.varieties:
            question.choices.setdefault(UNSTATED, gettext("I prefer not to say"))
    return [question for name, question in asked.items() if name not in judge.tags]


@transaction.atomic
def take_answers(judge: Judge, given: Mapping[str, str]) -> None:
    """Only open questions are read, so that a second copy of the form changes nothing."""
    lock_work(judge.campaign)
    judge.refresh_from_db(fields=["tags"])
    answers = {}
    for name, _, choices in open_questions(judge):
        if given.get(name) not in choices:
            raise InputError(f"Answer “{name}” with one of: {', '.join(choices)}.")
        answers[name] = given[name]
    set_tags(judge, judge.tags | answers)


def _worded(question: Question) -> WordedQuestion:
    text, values = question["text"], question["choices"]
    labels = values
    if get_language() == "my":
        text, labels = question["text_my"] or text, question["choices_my"] or values
    return WordedQuestion(question["name"], text, dict(zip(values, labels, strict=True)))
