"""A file's names for its judges become private labels. Only pseudonyms ever leave Daing."""

import re

from annotation.models import Campaign
from importing.reading.rating_records import RatingsFile
from importing.reading.records import Part
from importing.reading.spelling import other_spellings

_PSEUDONYM = re.compile(r"J[0-9]{1,6}")


def choose_pseudonyms(file: RatingsFile, part: Part, campaign: Campaign) -> dict[str, str]:
    """Map the names of the file's new judges to pseudonyms, and take names out of segment ids."""
    known = dict(campaign.judges.values_list("name", "pseudonym")) if campaign.pk else {}
    typed = {rating.segment: rating.judge for rating in file.ratings}
    _match_spellings(file, set(known))
    names = [name for name in dict.fromkeys(r.judge for r in file.ratings) if name not in known]
    if all(map(_PSEUDONYM.fullmatch, names)) and set(known.values()).isdisjoint(names):
        new = {name: name for name in sorted(names, key=lambda name: int(name[1:]))}
    else:
        first = campaign.judges_invited + 1
        new = {name: f"J{number:02}" for number, name in enumerate(names, first)}
    if file.ids_begin_with_judge:
        pseudonyms = known | new
        part.rename_segments(
            {
                r.segment: pseudonyms[r.judge] + r.segment.removeprefix(typed[r.segment])
                for r in file.ratings
            }
        )
    return new


def _match_spellings(file: RatingsFile, known: set[str]) -> None:
    """A judge whose name is typed a little differently in a second file is still one judge."""
    renamed = other_spellings({rating.judge for rating in file.ratings}, known)
    for rating in file.ratings:
        rating.judge = renamed.get(rating.judge, rating.judge)
    file.judge_attributes = {renamed.get(n, n): tags for n, tags in file.judge_attributes.items()}
