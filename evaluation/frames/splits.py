"""The ways in which a study's rated segments can be divided into groups."""

import re
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from annotation.models import Campaign
from corpora.text.languages import language_name
from evaluation.frames.loading import StudyFrame
from evaluation.stats.arrays import Ints

Groups = dict[str, Ints]


def splits_of(frame: StudyFrame) -> dict[str, Groups]:
    """Returns each split that has two groups or more. A tag hides a split of the same name."""
    return frame.remember("splits", lambda: _splits(frame))


def _splits(frame: StudyFrame) -> dict[str, Groups]:
    rated = frame.rated_segments()
    places = frame.campaigns_of(rated)

    def by_campaign(name_of: Callable[[Campaign], str]) -> Groups:
        names = [name_of(campaign) for campaign in frame.campaigns]
        return {
            name: rated[np.array([each == name for each in names])[places]]
            for name in dict.fromkeys(filter(None, names))
        }

    members = frame.slices.members
    tags: dict[str, Groups] = defaultdict(dict)
    for tag in frame.slices.offered().get("tag", ()):
        name, _, value = tag.partition(":")
        tags[name][value] = members["tag"][tag]
    built_in = {
        "text": by_campaign(_text),
        "direction": by_campaign(_direction),
        "register": {name: ids for name, ids in members["register"].items() if name != "unknown"},
        "length": members["length"],
        "campaign": by_campaign(lambda campaign: campaign.name),
    }
    found: dict[str, Groups] = {}
    for split, groups in (*tags.items(), *built_in.items()):
        groups = {name: own for name, ids in groups.items() if len(own := ids[np.isin(ids, rated)])}
        if len(groups) > 1:
            found.setdefault(split, groups)
    return found


def _direction(campaign: Campaign) -> str:
    languages = campaign.dataset.source_language, campaign.dataset.target_language
    return "" if "und" in languages else "-".join(languages)


def _text(campaign: Campaign) -> str:
    """The datasets “News EN-MY” and “News MY-EN” are both the text “News”."""
    dataset = campaign.dataset
    source, target = (
        f"({re.escape(code)}|{re.escape(language_name(code))})"
        for code in (dataset.source_language, dataset.target_language)
    )
    both = rf"(from[\W_]+)?{source}[\W_]*(into|to|2)?[\W_]*{target}"
    direction = rf"(?<![^\W_])({both}|(into|to)[\W_]+{target}|from[\W_]+{source})(?![^\W_])"
    return " ".join(re.sub(direction, " ", dataset.name, flags=re.I).split()).strip(" -_,:()[]")
