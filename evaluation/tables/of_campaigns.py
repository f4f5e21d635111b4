"""Every table of a study's results, by name."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import overload

from annotation.models import Campaign
from evaluation.frames.joining import JOINED_FRAME
from evaluation.frames.loading import CAMPAIGN_FRAME
from evaluation.frames.options import read_options
from evaluation.frames.selection import JoinedSelection, Selection, StudySelection
from evaluation.frames.studies import Study, as_study
from evaluation.tables import (
    agreement,
    campaign_scores,
    combining,
    comparisons,
    contrasts,
    correlations,
    errors,
    harm,
    metric_scores,
    orders,
    post_editing,
    reliability,
    roles,
    scores,
    variety_gaps,
)
from ground.tables import Table

POOLED: dict[str, Callable[[StudySelection], Table]] = {
    "scores": scores.scores,
    "distribution": scores.distribution,
    "comparisons": comparisons.comparisons,
    "head-to-head": comparisons.head_to_head,
    "ranking": comparisons.ranking,
    "reliability": reliability.reliability,
    "contrasts": contrasts.contrasts,
    "variety-gaps": variety_gaps.variety_gaps,
    "errors": errors.errors,
    "harm": harm.harm,
    "harm-examples": harm.harm_examples,
    "roles": roles.roles,
    "slices": scores.slices,
    "campaign-scores": campaign_scores.campaign_scores,
    "orders": orders.orders,
}
"""Each of these serves a study of any number of campaigns."""
BUILDERS: dict[str, Callable[[Selection], Table]] = {
    "summary": metric_scores.summary,
    **POOLED,
    "post-editing": post_editing.post_editing,
    "agreement": agreement.agreement,
    "judge-pairs": agreement.judge_pairs,
    "tag-agreement": agreement.tag_agreement,
    "correlations": correlations.correlations,
    "disagreements": correlations.disagreements,
    "error-examples": errors.error_examples,
    "segment-scores": metric_scores.segment_scores,
}
JOINED: dict[str, Callable[[StudySelection], Table]] = {
    **POOLED,
    "summary": combining.joined_summary,
    "agreement": combining.averaged_agreement,
    "tag-agreement": partial(combining.averaged, agreement.tag_agreement, ("criterion", "tag")),
    "correlations": partial(
        combining.averaged, correlations.correlations, ("criterion", "metric", "level", "statistic")
    ),
}
"""These serve several campaigns. Any other table puts one campaign's rows after another's."""
# These have a row for each segment or error, so they are written as they are made.
STREAMED = {"error-examples", "harm-examples", "segment-scores"}


@overload
def select(subject: Campaign, given: Mapping[str, str]) -> Selection: ...
@overload
def select(subject: Study, given: Mapping[str, str]) -> StudySelection: ...
def select(subject: Campaign | Study, given: Mapping[str, str]) -> StudySelection:
    options, study = read_options(given), as_study(subject)
    if len(study.campaigns) > 1:
        return JoinedSelection(JOINED_FRAME.get(study), options)
    return Selection(CAMPAIGN_FRAME.get(study.campaigns[0]), options)


def table_of(selection: StudySelection, name: str) -> Table:
    def build() -> Table:
        if isinstance(selection, Selection):
            return BUILDERS[name](selection)
        if name in JOINED:
            return JOINED[name](selection)
        return combining.stacked_parts(selection, BUILDERS[name])

    key = ("table", name, selection.options)
    return build() if name in STREAMED else selection.frame.remember(key, build)


def _table(name: str, subject: Campaign | Study, given: Mapping[str, str]) -> Table:
    return table_of(select(as_study(subject), given), name)


CAMPAIGN_TABLES: dict[str, Callable[[Campaign | Study, Mapping[str, str]], Table]] = {
    name: partial(_table, name) for name in BUILDERS
}
