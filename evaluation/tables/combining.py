"""A study's table from its campaigns' own, where their ratings cannot be pooled."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from evaluation.frames.selection import Selection, StudySelection
from evaluation.stats.intervals import Estimate
from evaluation.stats.means import mean_of_estimates
from evaluation.tables.agreement import agreement, meaning
from evaluation.tables.columns import CAMPAIGN, cells, label_of, with_criterion_names
from evaluation.tables.metric_scores import metric_columns, summary_table
from evaluation.tables.scores import pooling_notes
from ground.errors import InputError
from ground.phrases import counted
from ground.tables import Cell, Column, Row, Table

Builder = Callable[[Selection], Table]
Part = TypeVar("Part")
Built = TypeVar("Built")

AVERAGED = (
    "Each value is the mean of the campaigns' own, since judges and metrics' scales differ between "
    "them. Their margins are combined as independent, or added in full where they share documents."
)


class Named(NamedTuple):
    campaign: str
    table: Table


def of_each(parts: Sequence[Part], build: Callable[[Part], Built]) -> list[tuple[Part, Built]]:
    """An option may name a metric or a tag that only some of the campaigns have."""
    found, refusal = [], InputError("No campaign has all that the options name.")
    for part in parts:
        try:
            found.append((part, build(part)))
        except InputError as error:
            refusal = error
    if not found:
        raise refusal
    return found


def stacked(tables: Sequence[Named]) -> Table:
    """Puts one campaign's rows after another's, and adds a column that names the campaign."""
    columns: dict[str, Column] = {}
    for column in (column for _, table in tables for column in table.columns):
        known = columns.setdefault(column.key, column)
        if known.language != column.language:
            columns[column.key] = replace(known, language="und")
    columns.setdefault("campaign", CAMPAIGN)
    rows = ({**row, "campaign": name} for name, table in tables for row in table.rows)
    is_listed = all(isinstance(table.rows, Sequence) for _, table in tables)
    return replace(
        tables[0].table,
        columns=list(columns.values()),
        rows=list(rows) if is_listed else rows,
        notes=_notes(tables),
    )


def _notes(tables: Sequence[Named]) -> list[str]:
    """A note that only some campaigns have is given with their names."""
    owners = defaultdict(list)
    for name, table in tables:
        for note in table.notes:
            owners[note].append(name)
    return [
        note if len(names) >= len(tables) else f"{', '.join(names)}: {note}"
        for note, names in owners.items()
    ]


def stacked_parts(selection: StudySelection, build: Builder) -> Table:
    return with_criterion_names(selection, stacked(_renamed(selection, build)))


def _renamed(selection: StudySelection, build: Builder) -> list[Named]:
    return [
        Named(part.frame.campaign.name, table.mapped(partial(selection.renamed, part)))
        for part, table in of_each(selection.parts, build)
    ]


def averaged(build: Builder, keys: Sequence[str], selection: StudySelection) -> Table:
    """Rows with the same `keys` become one. Their `value` is averaged, and their counts add up."""
    tables, groups = _renamed(selection, build), selection.frame.related_campaigns()
    same: dict[tuple[Cell, ...], list[Any]] = defaultdict(list)
    for row in stacked(tables).rows:
        same[tuple(row[key] for key in keys)].append(row)
    rows = [_mean_row(own, groups, len(tables)) for own in same.values()]
    table = replace(tables[0].table, rows=rows, notes=[*_notes(tables), AVERAGED])
    return with_criterion_names(selection, table)


def _mean_row(rows: list[Any], groups: dict[str, int], campaigns: int) -> dict[str, Cell]:
    valued = [row for row in rows if row.get("value") is not None]
    row = {key: cell for key, cell in (valued or rows)[0].items() if key != "campaign"}
    if not valued:
        return row
    found = mean_of_estimates(
        [Estimate(r["value"], r["ci_low"], r["ci_high"], r["note"]) for r in valued],
        [groups[row["campaign"]] for row in valued],
    )
    # Segments and judges are new in each campaign, and systems are not.
    total = max if row.get("level") == "system" else sum
    row |= {key: total(r[key] for r in valued) for key in ("n", "judges", "used") if key in row}
    row |= cells(found)
    if between := [r["between_judges"] for r in valued if r.get("between_judges") is not None]:
        row["between_judges"] = fmean(between)
    only = f"from {len(valued)} of {counted(campaigns, 'campaign')}" * (len(valued) < campaigns)
    notes = found.note, *(r["note"] for r in valued), only
    return row | {"note": "; ".join(dict.fromkeys(filter(None, notes)))}


def averaged_agreement(selection: StudySelection) -> Table:
    """Each criterion's leading statistic is its first campaign's that has one between judges."""
    table = averaged(agreement, ("criterion", "statistic"), selection)
    leaders = [row for _, own in _renamed(selection, agreement) for row in own.rows if row["lead"]]
    leaders.sort(key=lambda row: (row["value"] is None, row["statistic"] == "self_alpha"))
    leads = {row["criterion"]: row["statistic"] for row in reversed(leaders)}
    rows: list[Row] = []
    notes = []
    for criterion in selection.numeric:
        own: list[Any] = [row for row in table.rows if row["criterion"] == criterion.key]
        for row in sorted(own, key=lambda row: row["statistic"] != leads[criterion.key]):
            is_lead = row["statistic"] == leads[criterion.key]
            found = Estimate(row["value"], row["ci_low"], row["ci_high"], row["note"])
            words = meaning(row["statistic"], found) if is_lead else ""
            rows.append({**row, "lead": is_lead, "meaning": words})
            notes += [f"{label_of(criterion)}: {words}"] * is_lead
    of_campaigns = tuple(str(row["meaning"]) for row in leaders)
    notes += [note for note in table.notes if not note.endswith(of_campaigns)]
    return replace(table, rows=rows, notes=notes)


def joined_summary(selection: StudySelection) -> Table:
    """The human scores are the study's, and a metric's score is the mean of the campaigns' own."""
    scores: dict[Column, dict[str, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
    for place, (part, columns) in enumerate(of_each(selection.parts, metric_columns)):
        for column, found in columns.items():
            for system, score in found.items():
                scores[column][selection.system_name(part, system)][place] = score
    means, notes = {}, []
    for column, by_system in scores.items():
        places = set().union(*by_system.values())
        means[column] = {
            system: fmean(own.values()) if len(own) == len(places) else None
            for system, own in by_system.items()
        }
        if len(places) < len(selection.parts):
            notes.append(f"{column.label} comes from {len(places)} of the campaigns.")
    return summary_table(
        selection,
        means,
        *pooling_notes(selection),
        "A metric's score is the mean of its scores in the campaigns that have it, and is left "
        "empty for a system that lacks one of them." * bool(scores),
        *notes,
    )
