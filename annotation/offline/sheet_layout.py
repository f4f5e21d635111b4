"""What the writer and the reader of a rating sheet agree on.

Each header ends with a tag in brackets, so a column is found in any language and in any place.
"""

from uuid import UUID

from annotation.kinds.registry import scales_of
from annotation.models import Campaign, Judge, SheetEntry
from annotation.workspace.tickets import ticket_for

CODE, SOURCE, TRANSLATION = "[#code]", "[#original]", "[#translation]"
SKIP, COMMENT = "[#skip]", "[#comment]"
NOT_APPLICABLE = "n/a"
ITEM_PART = 8


def tag_of(criterion_key: str) -> str:
    return f"[{criterion_key}]"


def item_part(item_key: UUID) -> str:
    # The letter keeps a spreadsheet from taking a code for a number.
    return f"r{item_key.hex}"[:ITEM_PART]


def entry_code(judge: Judge, item_key: UUID, rubric: str) -> str:
    """A backup that was made before the sheet can work it out again."""
    return item_part(item_key) + ticket_for(judge.secret, item_key, rubric)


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
