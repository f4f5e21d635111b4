"""What the writer and the reader of a rating sheet agree on.

Each header ends with a tag in brackets, so a column is found in any language and in any place.
"""

from annotation.kinds.registry import kind_of
from annotation.models import Campaign, Criterion, SheetEntry

CODE, SOURCE, TRANSLATION = "[#code]", "[#original]", "[#translation]"
SKIP, COMMENT = "[#skip]", "[#comment]"
NOT_APPLICABLE = "n/a"


def tag_of(criterion: Criterion) -> str:
    return f"[{criterion.key}]"


def row_code(entry: SheetEntry, slot: int) -> str:
    return f"{entry.code}-{slot + 1}"


def scales_of(campaign: Campaign) -> list[Criterion]:
    return list(filter(_fits_a_cell, campaign.criteria.all()))


def _fits_a_cell(criterion: Criterion) -> bool:
    return kind_of(criterion).is_scale and kind_of(criterion).has_typed_score


def why_no_sheet(campaign: Campaign) -> str:
    """This is empty if a sheet can hold all that the campaign requires."""
    for criterion in campaign.criteria.all():
        if criterion.is_asked_before_source:
            return f"A sheet cannot hide the original while “{criterion.name}” is answered."
        if criterion.is_required and not _fits_a_cell(criterion):
            return f"A sheet takes only scores on a scale, and “{criterion.name}” is not one."
    return "" if scales_of(campaign) else "A sheet takes only scores on a scale."
