"""Which dataset and campaign each part of a study goes to. Nothing is saved here."""

import re
from dataclasses import dataclass, replace

from annotation.models import Campaign
from corpora.datasets.editing import MAX_NAME, checked_name
from corpora.models import Dataset, all_segments
from corpora.text.languages import base_language, language_name
from ground.accounts.models import Project
from ground.accounts.named import named
from ground.errors import InputError
from importing.choices import Choices
from importing.reading.records import Part, ReadStudy

UNKNOWN_LANGUAGE = "und"
DRAFT = "Being imported: "
"""A new dataset is hidden under this name until the whole study is stored."""
_PLAIN_TAB = re.compile(r"sheet ?\d*", re.IGNORECASE)


@dataclass
class Target:
    """A dataset or a campaign without an id is still to be made."""

    dataset: Dataset
    campaign: Campaign | None
    may_grow: bool
    """It is false where ratings or scores are only attached to the dataset."""


def with_known_dataset(project: Project, choices: Choices) -> Choices:
    """Tell the readers of the dataset that is being added to, where the choices name it."""
    campaign = _find_campaign(project, choices.campaign) if choices.campaign else None
    if choices.dataset and choices.expects in ("ratings", "scores"):
        named(project.datasets.filter(is_ready=True), choices.dataset)
    dataset = find_dataset(project, choices.dataset) if choices.dataset else None
    given = choices.source_language, choices.target_language
    if not (dataset := dataset or (campaign.dataset if campaign else None)):
        if choices.expects == "texts" and not (all(given) or choices.languages):
            raise InputError(
                f'There is no dataset "{choices.dataset}" yet, '
                "so give its source and target languages."
            )
        return choices
    if not dataset.has_text and choices.expects == "texts" and all(given):
        return choices
    source, target = (
        "" if code == UNKNOWN_LANGUAGE else code for code in _direction(given, dataset)
    )
    return replace(
        choices,
        source_language=source,
        target_language=target,
        stored_systems=list(dataset.systems.values_list("name", flat=True)),
        stored_keys=list(all_segments(dataset).order_by("position").values_list("key", flat=True)),
    )


def find_dataset(project: Project, name: str) -> Dataset | None:
    return project.datasets.filter(name=checked_name(name), is_ready=True).first()


def own_name(part: Part, study: ReadStudy, choices: Choices, fallback: str) -> str:
    """The name that the files themselves give a part."""
    tabs = {sheet.name for sheet in study.sheets}
    name = part.name or (tabs.pop() if len(tabs) == 1 else "")
    if not name or (choices.names_plain_tabs and not part.name and _PLAIN_TAB.fullmatch(name)):
        name = fallback
    return " ".join(name.split())[:MAX_NAME]


def target_of(project: Project, part: Part, name: str, is_alone: bool, choices: Choices) -> Target:
    """`name` is the part's own."""

    def chosen(given: str) -> str:
        joined = given if is_alone else f"{given} {name}"
        return checked_name(choices.names.get(name) or (joined if given else name))

    is_attached = bool(choices.dataset) and choices.expects in ("ratings", "scores")
    dataset_name = choices.dataset if is_attached else chosen(choices.dataset or choices.campaign)
    campaign_name = chosen(choices.campaign) if choices.campaign else dataset_name
    campaign = _find_campaign(project, campaign_name) if part.ratings else None
    dataset = find_dataset(project, dataset_name)
    if campaign:
        if dataset and choices.dataset and dataset != campaign.dataset:
            raise InputError(
                f"The campaign “{campaign}” is about the dataset “{campaign.dataset}”."
            )
        dataset = campaign.dataset
    elif dataset and choices.expects == "ratings" and not is_attached:
        dataset, dataset_name = None, _free_name(project, dataset_name)
    dataset = dataset or Dataset(project=project, name=dataset_name)
    found = part.direction
    is_turned = found == (dataset.target_language, dataset.source_language)
    if is_turned and not (dataset.has_text or part.ratings or part.scores):
        # Ratings without text could not show their direction, and now their text does.
        dataset.source_language, dataset.target_language = found
    dataset.source_language, dataset.target_language = _direction(found, dataset)
    part.corpus.source_language = dataset.source_language
    part.corpus.target_language = dataset.target_language
    if part.ratings and not campaign:
        campaign = Campaign(project=project, dataset=dataset, name=campaign_name)
    return Target(dataset, campaign, may_grow=not is_attached)


def _direction(given: tuple[str, str], dataset: Dataset) -> tuple[str, str]:
    """A later import can name the languages that the first did not."""
    stored = dataset.source_language, dataset.target_language
    codes = []
    for new, old in zip(given, stored, strict=True):
        is_known = old not in ("", UNKNOWN_LANGUAGE)
        if (
            is_known
            and new not in ("", UNKNOWN_LANGUAGE)
            and base_language(new) != base_language(old)
        ):
            raise InputError(
                f'The dataset "{dataset.name}" is {" to ".join(map(language_name, stored))}. '
                "A dataset has one direction, so give these files another dataset name."
            )
        codes.append(old if is_known else new or UNKNOWN_LANGUAGE)
    return codes[0], codes[1]


def _find_campaign(project: Project, name: str) -> Campaign | None:
    """One that an interrupted import left on a hidden dataset is cleared away, so it is absent."""
    campaigns = project.campaigns.exclude(dataset__is_ready=False, dataset__name__startswith=DRAFT)
    campaign = campaigns.select_related("dataset").filter(name=checked_name(name)).first()
    if campaign and campaign.state == Campaign.State.DELETING:
        raise InputError(f"“{name}” is being deleted. Wait for that, or choose another name.")
    if campaign and not campaign.imported_from:
        raise InputError(f"“{name}” is a campaign that judges rate here. Choose another name.")
    return campaign


def _free_name(project: Project, name: str) -> str:
    taken = set(project.datasets.values_list("name", flat=True))
    names = (f"{name[:190]} ({number})" for number in range(2, len(taken) + 2))
    return next(name for name in names if name not in taken)
