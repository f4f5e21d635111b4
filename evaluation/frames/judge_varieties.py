"""Which variety each judge stands for, and which one each system was asked for."""

from typing import NamedTuple

from annotation.judges.questions import UNSTATED
from annotation.models import Campaign
from annotation.varieties import VARIETY, ends_with_variety, is_same_variety
from corpora.models import System
from evaluation.frames.options import Options
from evaluation.frames.selection import StudySelection
from evaluation.frames.slices import judge_groups
from evaluation.frames.varieties import asked_of, known_varieties

VARIETY_TAGS = (VARIETY, "register", "dialect", "locale", "region", "country")
"""A judge's variety is read from the first of these tags that matches two systems' varieties."""


class Varieties(NamedTuple):
    tag: str
    judges: dict[str, list[int]]
    """Each variety has its judges' places in the frame."""
    systems: dict[int, str]
    """The systems that were asked for a variety that some judge has are here by their places."""


def has_variety_tags(campaign: Campaign) -> bool:
    return any(group.partition(":")[0].lower() in VARIETY_TAGS for group in judge_groups(campaign))


def varieties_of(selection: StudySelection, tag: str = "") -> Varieties | None:
    """Without a `tag`, it gives None unless the study looks like one of varieties."""

    def find() -> Varieties | None:
        groups = selection.frame.judge_tags()
        names = sorted({group.partition(":")[0] for group in groups})
        if tag:
            return _by_tag(selection, tag, groups) if tag in names else None
        for name in (name for usual in VARIETY_TAGS for name in names if name.lower() == usual):
            found = _by_tag(selection, name, groups)
            if len(set(found.systems.values())) >= (1 if name == VARIETY else 2):
                return found
        return None

    return selection.frame.remember(("varieties", tag), find)


def _by_tag(selection: StudySelection, tag: str, groups: list[str]) -> Varieties:
    frame = selection.frame
    judges: dict[str, list[int]] = {}
    for name, _, value in (group.partition(":") for group in groups):
        if name == tag and value != UNSTATED:
            spelling = next((each for each in judges if is_same_variety(each, value)), value)
            judges.setdefault(spelling, []).extend(frame.judges_tagged(f"{tag}:{value}"))
    systems = {}
    whole = type(selection)(frame, Options())
    for part in whole.parts:
        dataset = part.frame.campaign.dataset
        known = known_varieties(dataset)
        for system in dataset.systems.filter(id__in=part.frame.system_ids):
            if variety := _variety_of(system, known, list(judges)):
                systems[frame.systems.index(whole.system_name(part, system.name))] = variety
    return Varieties(tag, judges, systems)


def _variety_of(system: System, known: list[str], of_judges: list[str]) -> str:
    """Returns it as the judges' tags spell it. `ref-pt-BR` names both PT and BR, and is BR."""
    if asked := asked_of(system, known) or asked_of(system, of_judges):
        found = [variety for variety in of_judges if is_same_variety(asked, variety)]
        return found[0] if len(found) == 1 else ""
    endings = (variety for variety in of_judges if ends_with_variety(system.name, variety))
    return max(endings, key=len, default="")
