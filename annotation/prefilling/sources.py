"""Where prefilled errors can come from: the checks, and the metrics that name errors."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import NamedTuple

from django.conf import settings
from django.utils.module_loading import import_string

from annotation.formats.found_errors import FoundError
from annotation.kinds.spans import Spans
from annotation.models import Campaign, Criterion
from annotation.prefilling.checks import errors_by_checks
from annotation.screens import Texts
from corpora.models import Dataset, System
from ground.errors import InputError
from ground.phrases import listed

CHECKS = "checks"

Found = Mapping[tuple[int, int], list[FoundError]]
"""The keys are pairs of segment id and system id. A translation that was not read has none."""


class ErrorSource(NamedTuple):
    label: str
    find: Callable[[Collection[int], Texts], Found]
    """It is given the ids of some segments, and their texts."""
    has_read: Callable[[System], bool] = bool


def sources_of(dataset: Dataset) -> dict[str, ErrorSource]:
    # Metrics are a layer above this one. They hand down errors, and never scores.
    of_metrics: dict[str, ErrorSource] = import_string(settings.ERRORS_OF_METRICS)(dataset)
    return of_metrics | {
        CHECKS: ErrorSource("The automatic checks", partial(errors_by_checks, dataset))
    }


def check_prefilling(
    campaign: Campaign, criteria: Iterable[Criterion], systems: Iterable[System]
) -> None:
    if not campaign.prefills:
        return
    if not any(criterion.kind == Spans.name for criterion in criteria):
        raise InputError("Errors can be prefilled only where judges mark them: ESA, cESA or MQM.")
    sources = sources_of(campaign.dataset)
    if campaign.prefill_from not in sources:
        raise InputError(
            f"“{campaign.prefill_from}” has found no errors in this dataset to prefill. Choose "
            f"from: {', '.join(sources)}. Or first import xCOMET’s JSON, or ask a model for MQM."
        )
    source = sources[campaign.prefill_from]
    if unread := [each.name for each in systems if not source.has_read(each)]:
        raise InputError(
            f"{source.label} has not read {listed(unread)}, which would look better for having "
            "no errors marked. Score every system first, or prefill from the checks."
        )
