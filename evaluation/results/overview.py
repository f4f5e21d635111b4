"""A project's campaigns side by side: one kind of text against another, and the two directions."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from typing import cast

from django.core.cache import cache
from django.db.models import QuerySet

from annotation.models import Campaign
from corpora.templatetags.languages import direction
from daing.accounts.models import Project
from daing.errors import InputError
from daing.tables import Column, Row, Table
from evaluation.exports.labels import provenance, provenance_sentence
from evaluation.results.agreement import agreement_rows
from evaluation.results.columns import CRITERION, SYSTEM, detail, interval_columns, label_of
from evaluation.results.options import Options, interval_sentence
from evaluation.results.scores import score_rows
from evaluation.results.selection import Selection
from evaluation.results.study import Study, state_of, study_for_page, study_of
from evaluation.stats.arrays import count_distinct

Part = tuple[list[Row], set[str], str]
"""One campaign's rows, the names of its tags, and its note on excluded judges."""

MOST_CAMPAIGNS = 8
KEPT_SECONDS = 24 * 3600
COLUMNS = [
    Column("campaign", "Campaign"),
    Column("dataset", "Dataset"),
    Column("direction", "Direction"),
    Column("slice", "Slice"),
    CRITERION,
    SYSTEM,
    Column("n", "Segments"),
    Column("mean", "Mean", 2),
    *interval_columns(2),
    Column("rank", "Rank"),
    Column("alpha", "Alpha", 3),
    *map(detail, ("rank_low", "rank_high", "scale", "lower_is_better", "judges")),
    *map(detail, ("provenance", "exclusions")),
    Column("note", "Note"),
]


def campaigns_of(project: Project) -> QuerySet[Campaign]:
    ready = project.campaigns.exclude(state__in=[Campaign.State.PREPARING, Campaign.State.DELETING])
    return ready.select_related("dataset").order_by("id")


def chosen_campaigns(project: Project, ids: Sequence[str]) -> list[Campaign]:
    """Those named, or else the latest."""
    known = {str(campaign.id): campaign for campaign in campaigns_of(project)}
    if unknown := [id_ for id_ in ids if id_ not in known]:
        raise InputError(f"This project has no campaign with the id “{unknown[0]}”.")
    if len(set(ids)) > MOST_CAMPAIGNS:
        raise InputError(f"Choose at most {MOST_CAMPAIGNS} campaigns to set side by side.")
    return [known[id_] for id_ in known if not ids or id_ in ids][-MOST_CAMPAIGNS:]


def overview(campaigns: Sequence[Campaign], split: str = "") -> tuple[Table, list[str]]:
    """The table, with each campaign split by the tag of that name, and the tags that there are."""
    return _joined(campaigns, [cast(Part, _cached(c, split, study_of)) for c in campaigns])


def overview_for_page(campaigns: Sequence[Campaign], split: str) -> tuple[Table, list[str]] | None:
    """None while jobs read ratings."""
    parts = [_cached(campaign, split, study_for_page) for campaign in campaigns]
    return None if None in parts else _joined(campaigns, cast(list[Part], parts))


def _joined(campaigns: Sequence[Campaign], parts: list[Part]) -> tuple[Table, list[str]]:
    rows: list[Row] = []
    tags: set[str] = set()
    notes = [
        interval_sentence(Options()),
        "Campaigns have their own judges and texts, so compare the order of systems across "
        "campaigns more readily than the scores.",
    ]
    for campaign, (own_rows, own_tags, exclusions) in zip(campaigns, parts, strict=True):
        dataset = campaign.dataset
        names: Row = {
            "campaign": campaign.name,
            "campaign_id": campaign.id,
            "dataset": dataset.name,
            "direction": f"{dataset.source_language}-{dataset.target_language}",
            "direction_name": "" if dataset.source_language == "und" else direction(dataset),
            "provenance": provenance(campaign),
            "exclusions": exclusions,
        }
        rows += [{**names, **row} for row in own_rows]
        tags.update(own_tags)
        cautions = exclusions, provenance_sentence(campaign)
        if own_rows and any(cautions):
            notes.append(f"{campaign.name}: {' '.join(filter(None, cautions))}")
    return Table("overview", "Campaigns side by side", COLUMNS, rows, notes), sorted(tags)


def _cached(
    campaign: Campaign, split: str, find: Callable[[Campaign], Study | None]
) -> Part | None:
    """Kept apart from the study, since a process holds fewer studies than a page compares."""
    state = hashlib.sha256(repr((state_of(campaign), split)).encode()).hexdigest()
    key = f"overview:{campaign.id}:{state}"
    found: Part | None = cache.get(key)
    if found is None and (study := find(campaign)):
        tags = study.slices.offered().get("tag", [])
        parts = [tag for tag in tags if tag.partition(":")[0] == split] or [""]
        rows = [row for tag in parts for row in _rows(Selection(study, Options(tag=tag)))]
        found = rows, {tag.partition(":")[0] for tag in tags}, study.exclusion_note
        cache.set(key, found, KEPT_SECONDS)
    return found


def _rows(selection: Selection) -> Iterator[Row]:
    for criterion in selection.ordered:
        scored = [row for row in score_rows(selection, criterion) if row["n"]]
        if not scored:
            continue
        low, high = criterion.minimum, criterion.maximum
        alpha = agreement_rows(selection, criterion)[0]
        for row in scored:
            yield {
                **row,
                "criterion_name": label_of(criterion),
                "slice": selection.options.tag,
                "scale": "" if low is None or high is None else f"{low:g} to {high:g}",
                "alpha": None if alpha["statistic"] == "self_alpha" else alpha["value"],
                "judges": count_distinct(selection.ratings(criterion).judge),
            }
