"""What the writer and the reader of a rating sheet agree on.

Each header ends with a tag in brackets, so a column is found in any language and in any place.
"""

from annotation.kinds.registry import scales_of
from annotation.models import Campaign, SheetEntry

CODE, SOURCE, TRANSLATION = "[#code]", "[#original]", "[#translation]"
SKIP, COMMENT = "[#skip]", "[#comment]"
NOT_APPLICABLE = "n/a"


def tag_of(criterion_key: str) -> str:
    return f"[{criterion_key}]"


def row_code(entry: SheetEntry, slot: int) -> str:
    return f"{entry.code}-{slot + 1}"


def why_no_sheet(campaign: Campaign) -> str:
    """This is empty if a sheet can hold all that the campaign requires."""
    scales = scales_of(campaign)
    for criterion in campaign.criteria.all():
        if criterion.is_asked_before_source:
            return f"A sheet cannot hide the original while “{criterion.name}” is answered."
        if criterion.is_required and criterion not in scales:
            return f"A sheet takes only scores on a scale, and “{criterion.name}” is not one."
    return "" if scales else "A sheet takes only scores on a scale."
