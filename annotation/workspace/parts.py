"""The optional parts of the judge's script. A campaign's judges are sent only those that it uses.

A part is a module in `static/workspace/kinds` or `extras`, which adds itself to the workspace when
it runs. A stylesheet of the same name comes with it. Both are kept for use offline.
"""

from collections.abc import Callable
from pathlib import Path

from django.conf import settings

from annotation.kinds.registry import KINDS, kind_of
from annotation.models import Campaign

SCRIPTS = settings.ASSETS_DIR / "static" / "workspace"

EXTRAS: dict[str, Callable[[Campaign], object]] = {
    "completion": lambda campaign: campaign.completion_code or campaign.completion_url,
    "columns": lambda campaign: campaign.systems_per_screen > 1 or campaign.passage_per_page,
    "differences": lambda campaign: campaign.marks_differences,
    "pages": lambda campaign: campaign.passage_per_page,
}
"""Each function says whether a campaign needs the module of that name in `extras`."""

PARTS: dict[str, Path] = {
    **{kind.script: SCRIPTS / "kinds" / f"{kind.script}.js" for kind in KINDS.values()},
    **{name: SCRIPTS / "extras" / f"{name}.js" for name in EXTRAS},
}


def parts_for(campaign: Campaign) -> frozenset[str]:
    kinds = (kind_of(criterion).script for criterion in campaign.criteria.all())
    return frozenset([*kinds, *(name for name, is_used in EXTRAS.items() if is_used(campaign))])


def stylesheets_of(parts: frozenset[str]) -> list[str]:
    """Their names as static files."""
    sheets = (path.with_suffix(".css") for name, path in PARTS.items() if name in parts)
    return [sheet.relative_to(SCRIPTS.parent).as_posix() for sheet in sheets if sheet.exists()]
