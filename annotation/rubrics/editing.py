"""Edit a campaign's rubric. Wording and weights can always change; its shape only before work."""

import math
import re
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from annotation.changes import campaign_changed
from annotation.kinds.mqm import SEVERITIES
from annotation.kinds.registry import KINDS, kind_of
from annotation.kinds.scale import Scale
from annotation.kinds.spans import Spans
from annotation.models import Assignment, Campaign, Criterion, Item, Judgement
from annotation.rubrics.wording import as_typed, restate_range
from annotation.screens import prefilled_in
from annotation.seats import lock_work
from ground.errors import InputError

MOST_CRITERIA = 12
MOST_OPTIONS = 60
# These head other columns of the tables in which each criterion has one.
RESERVED_KEYS = frozenset({"system", "segment", "document", "judge", "criterion", "note", "n"})
ADDABLE_KINDS = {name: kind for name, kind in KINDS.items() if kind.add_label}


def editable_fields(criterion: Criterion) -> tuple[str, ...]:
    if criterion.campaign.is_only_imported:
        return "name", *kind_of(criterion).imported_settings
    return "name", "guidance", "burmese", *kind_of(criterion).settings


def is_in_use(campaign: Campaign) -> bool:
    """Work that was only handed out counts: its answers may be waiting on an offline phone."""
    return (
        Assignment.objects.filter(judge__campaign=campaign).exists()
        or Judgement.objects.filter(judge__campaign=campaign).exists()
    )


@transaction.atomic
def edit_criterion(criterion: Criterion, **fields: Any) -> None:
    campaign = criterion.campaign
    lock_work(campaign)
    shape, scale = _shape(criterion), (criterion.minimum, criterion.maximum)
    _fill(criterion, fields)
    if _shape(criterion) != shape and not campaign.is_only_imported:
        _refuse_if_in_use(campaign)
        _refit_prefilled(criterion)
    if (criterion.minimum, criterion.maximum) != scale:
        _forget_expected_scores(criterion)
        restate_range(campaign, scale, (criterion.minimum, criterion.maximum))
    criterion.save()
    campaign_changed(campaign)


@transaction.atomic
def add_criterion(
    campaign: Campaign, *, key: str = "", kind: str = Scale.name, **fields: Any
) -> Criterion:
    lock_work(campaign)
    _refuse_if_in_use(campaign)
    if campaign.is_ranking or campaign.is_only_imported or kind not in ADDABLE_KINDS:
        raise InputError("Scales and tags can be added, except to a ranking or imported ratings.")
    others = list(campaign.criteria.all())
    if len(others) >= MOST_CRITERIA:
        raise InputError(f"A rubric can have up to {MOST_CRITERIA} criteria.")
    position = max((each.position for each in others), default=-1) + 1
    starting = KINDS[kind].starting_fields
    criterion = Criterion(campaign=campaign, kind=kind, position=position, **starting)
    _fill(criterion, fields)
    criterion.key = key or slugify(criterion.name)[:40] or f"criterion-{position + 1}"
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", criterion.key):
        raise InputError("A key has up to 40 lower-case letters, digits, hyphens or underscores.")
    if criterion.key in RESERVED_KEYS | {each.key for each in others}:
        raise InputError(f"“{criterion.key}” already heads a column. Choose another name.")
    criterion.save()
    campaign_changed(campaign)
    return criterion


@transaction.atomic
def remove_criterion(criterion: Criterion) -> None:
    campaign = criterion.campaign
    lock_work(campaign)
    _refuse_if_in_use(campaign)
    if not campaign.criteria.exclude(id=criterion.id).filter(is_required=True).exists():
        raise InputError("A rubric needs at least one question that judges must answer.")
    if campaign.is_translating and criterion.key in ("translation", "score"):
        raise InputError("References cannot be made without a translation and its score.")
    _forget_expected_scores(criterion)
    if criterion.kind == Spans.name and campaign.prefills:
        raise InputError("This campaign’s errors are prefilled, so judges must be asked for them.")
    criterion.delete()
    campaign_changed(campaign)


def _shape(criterion: Criterion) -> tuple[object, ...]:
    """What decides whether an answer is valid, and what it means."""
    return (
        (criterion.minimum, criterion.maximum),
        (criterion.is_required, criterion.allows_not_applicable, criterion.is_asked_before_source),
        {option["key"] for option in criterion.options},
        SEVERITIES.keys() & criterion.weights.keys(),
    )


def _refuse_if_in_use(campaign: Campaign) -> None:
    if is_in_use(campaign):
        raise InputError(
            "Judges have begun with this rubric, so only its wording and weights can change. "
            "Clone the campaign to ask something else."
        )


def _refit_prefilled(criterion: Criterion) -> None:
    """A prefilled error of a category that is gone would make every answer that keeps it fail."""
    if criterion.kind != Spans.name:
        return
    items = list(criterion.campaign.items.filter(layout__has_key="prefilled").only("layout"))
    for item in items:
        item.layout["prefilled"] = [*map(Spans(criterion).fitted, prefilled_in(item.layout))]
    Item.objects.bulk_update(items, ["layout"], batch_size=100)


def _forget_expected_scores(criterion: Criterion) -> None:
    for item in criterion.campaign.items.filter(kind=Item.Kind.PRACTICE):
        if item.feedback.get("expected", {}).pop(criterion.key, None):
            item.save(update_fields=["feedback"])


def _fill(criterion: Criterion, fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        if name not in editable_fields(criterion):
            raise InputError(f"“{name}” cannot be set on this criterion.")
        setattr(criterion, name, _tidy(value))
    if not 0 < len(criterion.name) <= 200:
        raise InputError("Give the criterion a name of up to 200 characters.")
    if any(not math.isfinite(weight) or weight < 0 for weight in criterion.weights.values()):
        raise InputError("A weight must be a number of 0 or more.")
    if criterion.campaign.is_only_imported:
        return
    kind_of(criterion).check()
    _check_options(criterion)


def _tidy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tidy(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_tidy(each) for each in value]
    return as_typed(value) if isinstance(value, str) else value


def _check_options(criterion: Criterion) -> None:
    keys = [option["key"] for option in criterion.options]
    if len(keys) > MOST_OPTIONS:
        raise InputError(f"Give from 1 to {MOST_OPTIONS} tags or categories.")
    for option in criterion.options:
        if not re.fullmatch(r"[a-z0-9][a-z0-9/_-]{0,99}", option["key"]) or not option["name"]:
            raise InputError(f"“{option['key']}” needs a key in lower-case letters, and a name.")
        if keys.count(option["key"]) > 1:
            raise InputError(f"“{option['key']}” is listed twice.")
    for key in criterion.burmese.get("options", {}).keys() - {*keys}:
        raise InputError(f"There is Burmese wording for “{key}”, which is not in the list.")
