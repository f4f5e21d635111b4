"""The kinds of criterion. Each also has a script, in static/workspace/kinds."""

from collections.abc import Iterable

from annotation.kinds.base import Kind
from annotation.kinds.choice import Choice
from annotation.kinds.post_edit import PostEdit
from annotation.kinds.rank import Rank
from annotation.kinds.roles import Roles
from annotation.kinds.scale import Scale
from annotation.kinds.spans import Spans
from annotation.kinds.translation import OwnTranslation
from annotation.models import Campaign, Criterion

KINDS: dict[str, type[Kind]] = {
    kind.name: kind for kind in (Scale, Spans, Rank, Choice, PostEdit, OwnTranslation, Roles)
}
WITH_STORED_SCORES = [name for name, kind in KINDS.items() if kind.has_stored_score]


def kind_of(criterion: Criterion) -> Kind:
    return KINDS[criterion.kind](criterion)


def main_scores(criteria: Iterable[Criterion]) -> list[Criterion]:
    """The criteria that results show unless another is asked for."""
    kinds = [kind for kind in map(kind_of, criteria) if kind.has_score]
    has_scale = any(kind.is_scale for kind in kinds)
    return [kind.criterion for kind in kinds if not (has_scale and kind.is_aside)]


def scales_of(campaign: Campaign) -> list[Criterion]:
    return [each for each in campaign.criteria.all() if kind_of(each).is_typed_scale]
