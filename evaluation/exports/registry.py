"""Every table that can be downloaded. A feature adds its own by listing them in its tables.py."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from annotation.models import Campaign
from annotation.quality import tables as judges
from corpora.datasets import tables as datasets
from corpora.findings import tables as findings
from corpora.models import Dataset
from evaluation.answers.questions import answers_table
from evaluation.audit import tables as audit
from evaluation.combination import tables as combination
from evaluation.exports import tables as raw
from evaluation.frames.joining import JOINED_FRAME, Member
from evaluation.frames.studies import Study
from evaluation.scoring.freshness import refresh_scores
from evaluation.tables import of_campaigns as results
from evaluation.tables import of_datasets as scoring
from evaluation.tables.combining import Named, of_each, stacked
from evaluation.tables.labels import Subject, campaigns_in, datasets_of, labelled
from evaluation.unknown_words import tables as unknown_words
from evaluation.word_candidates import tables as word_candidates
from ground.errors import InputError
from ground.tables import Table

Options = Mapping[str, str]
Tables = dict[str, Callable[[Any, Options], Table]]

DATASET_TABLES: Tables = {
    **datasets.DATASET_TABLES,
    **scoring.DATASET_TABLES,
    **combination.DATASET_TABLES,
    **findings.DATASET_TABLES,
    **audit.DATASET_TABLES,
    **unknown_words.DATASET_TABLES,
    **word_candidates.DATASET_TABLES,
}
OF_STUDIES: Tables = {"answers": answers_table, **results.CAMPAIGN_TABLES}
"""Each of these takes a study as well as a campaign."""
CAMPAIGN_TABLES: Tables = {
    **OF_STUDIES,
    **judges.CAMPAIGN_TABLES,
    **raw.CAMPAIGN_TABLES,
}
WITH_METRICS = {
    *("metrics", "metric-comparisons", "segment-scores", "varieties", "combination"),
    *("answers", "summary", "correlations", "disagreements"),
}


def tables_of(subject: Subject) -> Tables:
    return DATASET_TABLES if isinstance(subject, Dataset) else CAMPAIGN_TABLES


def wants_comments(options: Options) -> bool:
    return options.get("comments") != "no"


def check_ready(subject: Subject) -> None:
    """Half of an import would give numbers that look right and are not."""
    for campaign in campaigns_in(subject):
        if campaign.state == Campaign.State.PREPARING:
            raise InputError(
                f"“{campaign}” is still being prepared. Let that finish, or run it again."
            )
        if campaign.state == Campaign.State.DELETING:
            raise InputError(f"“{campaign}” is being deleted.")
    for dataset in datasets_of(subject):
        if not dataset.is_ready:
            raise InputError(f"“{dataset}” is still being imported.")


def build_table(subject: Subject, name: str, options: Options) -> Table:
    """A campaign also answers for its dataset's tables, and a study for its campaigns'."""
    check_ready(subject)
    known = name.lower().replace("_", "-")
    has_metrics = known in WITH_METRICS
    for dataset in datasets_of(subject) if has_metrics else ():
        refresh_scores(dataset)
    if isinstance(subject, Study) and len(subject.campaigns) == 1:
        subject = subject.campaigns[0]
    if isinstance(subject, Study):
        if known in OF_STUDIES:
            return labelled(OF_STUDIES[known](subject, options), subject, has_metrics=has_metrics)
        return _stacked(subject, name, options, is_of_datasets=known not in CAMPAIGN_TABLES)
    for owner in (subject, *datasets_of(subject)):
        if known in tables_of(owner):
            table = tables_of(owner)[known](owner, options)
            if not wants_comments(options):
                table = replace(table, columns=[c for c in table.columns if c.key != "comment"])
            return labelled(table, owner, has_metrics=has_metrics)
    if isinstance(subject, Dataset) and known in CAMPAIGN_TABLES:
        raise InputError(f"“{name}” is a table of a campaign, not of a dataset.")
    raise InputError(f"There is no table “{name}”. Choose from: {', '.join(tables_of(subject))}.")


def _stacked(study: Study, name: str, options: Options, *, is_of_datasets: bool) -> Table:
    """Raw data keeps each campaign's own scales, and gets the study's names."""
    members = JOINED_FRAME.get(study).members
    if is_of_datasets:
        datasets = [member.frame.campaign.dataset_id for member in members]
        members = [members[datasets.index(dataset)] for dataset in dict.fromkeys(datasets)]

    def build(member: Member) -> Table:
        if (own := member.own_options(options)) is None:
            raise InputError("No campaign has the criterion or system that the options name.")
        return build_table(member.frame.campaign, name, own).mapped(member.renamed)

    return stacked([Named(m.frame.campaign.name, table) for m, table in of_each(members, build)])
