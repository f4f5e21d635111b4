"""Each system's score on each criterion: overall, as a distribution, and by slice."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from annotation.kinds.registry import kind_of
from annotation.models import Criterion
from evaluation.frames.options import (
    MEAN_SENTENCE,
    comparison_sentence,
    interval_sentence,
    pooling_sentence,
)
from evaluation.frames.scales import scale_of
from evaluation.frames.selection import StudySelection
from evaluation.stats.arrays import count_distinct, totals
from evaluation.stats.intervals import TOO_FEW
from evaluation.stats.means import weights_of
from evaluation.stats.scores import SegmentScores
from evaluation.tables.assistance import assistance_sentences, assisted_cells, assisted_columns
from evaluation.tables.columns import (
    CRITERION,
    SYSTEM,
    cells,
    detail,
    interval_columns,
    label_of,
    results_table,
)
from evaluation.tables.orders import order_note
from ground.phrases import counted, listed
from ground.tables import Cell, Column, Row, Table


def scores(selection: StudySelection) -> Table:
    columns = [
        CRITERION,
        SYSTEM,
        Column("n", "Segments"),
        Column("mean", "Mean", 2),
        *interval_columns(2),
        Column("z", "z", 3),
        detail("rank_low"),
        detail("rank_high"),
        Column("rank", "Rank"),
        Column("cluster", "Cluster"),
        *interval_columns(3, "z_", for_readers=False),
        *map(detail, ("ratings", "documents", "not_applicable", "lower_is_better", "method")),
        *assisted_columns(selection),
    ]
    rows = [row for criterion in selection.numeric for row in score_rows(selection, criterion)]
    return results_table(
        selection,
        "scores",
        "Human scores",
        columns,
        rows,
        *direction_notes(selection),
        coverage_note(selection),
        *(order_note(selection, criterion) for criterion in selection.ordered),
        MEAN_SENTENCE,
        *pooling_notes(selection),
        interval_sentence(selection.options),
        comparison_sentence(selection.options),
        *assistance_sentences(selection),
        "A rank runs from 1 + significant losses to the number of systems less significant wins. "
        "Every system in a cluster beats every system in the next.",
        rulings_note(selection),
    )


def score_rows(selection: StudySelection, criterion: Criterion) -> list[Row]:
    return selection.remember(("scores", criterion.id), lambda: list(_rows(selection, criterion)))


def _rows(selection: StudySelection, criterion: Criterion) -> Iterator[Row]:
    found, ratings = selection.scores(criterion), selection.ratings(criterion)
    names = selection.frame.systems
    not_applicable = totals(ratings.system, ratings.not_applicable, len(names))
    standings = selection.standings(criterion)
    clusters, campaigns = standings.clusters(), _campaigns_of(found.values())
    comparable = selection.comparable_means(criterion)
    for system in selection.systems_in_order(criterion):
        own = found.get(system)
        row: dict[str, Cell] = {
            "criterion": criterion.key,
            "system": names[system],
            "n": len(own) if own else 0,
            "ratings": int(own.ratings.sum()) if own else 0,
            "not_applicable": int(not_applicable[system]),
            "lower_is_better": criterion.lower_is_better,
            "is_stretched": criterion.id in selection.frame.stretched,
        }
        if own is None:
            yield {**row, "note": "never applicable" if not_applicable[system] else TOO_FEW}
        elif criterion.is_nominal:
            yield {**row, "note": "categories have no mean: see the distribution"}
        else:
            low, high = standings.rank_range(system)
            mean = own.mean().estimate().within(*selection.bounds(criterion))
            yield {
                **row,
                **cells(mean, "mean"),
                **cells(own.mean(use_z=True).estimate(), "z", "z_"),
                **assisted_cells(selection, criterion, system),
                "comparable_mean": comparable[system],
                "measure": selection.measure(criterion),
                "rank_low": low,
                "rank_high": high,
                "rank": str(low) if low == high else f"{low}–{high}",
                "cluster": clusters[system],
                "documents": count_distinct(selection.frame.clusters_of(own.segments)),
                "method": f"jackknife t over {selection.options.units}",
                "note": "; ".join(filter(None, (mean.note, _only_in(own, campaigns)))),
            }


def _campaigns_of(scores: Iterable[SegmentScores]) -> int:
    return len({campaign for own in scores for campaign in own.by_campaign()})


def _only_in(scores: SegmentScores, campaigns: int) -> str:
    own = _campaigns_of([scores])
    return f"rated in {own} of {campaigns} campaigns" * (own < campaigns)


def pooling_notes(selection: StudySelection, *, of_slices: bool = False) -> list[str]:
    """Says how several campaigns were joined. One campaign needs no such notes."""
    frame = selection.frame
    if len(frame.campaigns) == 1:
        return []
    notes = [pooling_sentence(selection.options)]
    if selection.options.weights == "campaigns" and (of_slices or selection.segments is not None):
        notes.append(
            "Where a campaign has under five segments of one kind, segments count equally instead."
        )
    notes += [frame.scale_notes.get(criterion.id, "") for criterion in selection.numeric]
    missing = {
        frame.systems[system]: None
        for found in map(selection.scores, selection.ordered)
        for campaigns in [_campaigns_of(found.values())]
        for system, own in found.items()
        if _only_in(own, campaigns)
    }
    if missing:
        notes.append(
            f"Not every campaign rated {listed(missing)}. Two systems are compared only in the "
            "campaigns that rated both, and their order allows for some campaigns being harder."
        )
    return list(filter(None, notes))


def direction_notes(selection: StudySelection) -> list[str]:
    notes = []
    for criterion in selection.ordered:
        if meaning := kind_of(criterion).meaning:
            notes.append(f"“{label_of(criterion)}” {meaning}: lower is better.")
        elif criterion.lower_is_better:
            notes.append(f"On “{criterion.name}”, lower is better.")
    return notes


def coverage_note(selection: StudySelection) -> str:
    """Means over different segments differ partly because the segments do."""
    scores = {c: found for c in selection.ordered if (found := selection.scores(c))}
    if not scores or len(selection.frame.systems) < 2:
        return ""
    uneven = [f"“{label_of(c)}”" for c in scores if selection.is_uneven(c)]
    sizes = {len(own) for found in scores.values() for own in found.values()}
    rated = {system for found in scores.values() for system in found}
    unrated = [name for place, name in enumerate(selection.frame.systems) if place not in rated]
    if uneven:
        where = f" for {listed(uneven)}" * (len(uneven) < len(scores))
        guide = "assisted means" if any(map(selection.assisted, scores)) else "comparisons"
        return (
            f"The systems were not all rated on the same segments{where}, so their means can "
            f"differ for that reason alone: go by the {guide}."
        )
    if unrated:
        return f"{listed(unrated)} {'has' if len(unrated) == 1 else 'have'} no ratings here."
    if any(len(found) < len(rated) for found in scores.values()):
        return ""
    same = counted(sizes.pop(), "segment") if len(sizes) == 1 else "segments for each criterion"
    return f"Every system was rated on the same {same}."


def rulings_note(selection: StudySelection) -> str:
    ruled = (selection.ratings(criterion) for criterion in selection.numeric)
    count = sum(count_distinct(ratings.screens()[ratings.is_ruled]) for ratings in ruled)
    if not count:
        return ""
    return f"Adjudication replaced the judges' ratings in {count} case{'s' * (count > 1)}."


def distribution(selection: StudySelection) -> Table:
    columns = [
        CRITERION,
        SYSTEM,
        detail("score"),
        Column("label", "Score"),
        Column("count", "Ratings"),
        Column("share", "Share", 3),
    ]
    rows = [row for c in selection.numeric for row in _distribution_rows(selection, c)]
    has_ranges = any(re.search("–| to ", str(row["label"])) for row in rows)
    note = (
        "A range holds its lower end. It holds its upper end only at the top of the scale."
        * has_ranges
    )
    return results_table(
        selection,
        "distribution",
        "Distribution of ratings",
        columns,
        rows,
        note,
        *pooling_notes(selection),
        rulings_note(selection),
    )


def _distribution_rows(selection: StudySelection, criterion: Criterion) -> Iterator[Row]:
    everything, ratings = (
        selection.frame.ratings[criterion.id],
        selection.ratings(criterion).scored(),
    )
    if not len(ratings):
        return
    bins = scale_of(criterion, everything.score).bins(everything.scored().score)
    places = np.searchsorted([low for low, _ in bins], ratings.score + 1e-10) - 1
    for system in selection.systems_in_order(criterion):
        is_own = ratings.system == system
        own, strata = np.maximum(places[is_own], 0), selection.strata(ratings.segment[is_own])
        counts = totals(own, size=len(bins))
        shares = counts / max(len(own), 1)
        if strata is not None:
            shares = totals(own, weights_of(len(own), strata), len(bins))
        for (low, label), count, share in zip(bins, counts.tolist(), shares.tolist(), strict=True):
            if counts.any():
                yield {
                    "criterion": criterion.key,
                    "system": selection.frame.systems[system],
                    "score": low,
                    "label": label,
                    "count": int(count),
                    "share": share,
                }


def slices(selection: StudySelection) -> Table:
    columns = [
        Column("by", "By"),
        Column("slice", "Slice"),
        CRITERION,
        SYSTEM,
        Column("n", "Segments"),
        Column("mean", "Mean", 2),
        *interval_columns(2),
    ]
    short, medium = selection.frame.slices.length_limits or (0, 0)
    return results_table(
        selection,
        "slices",
        "Scores by slice",
        columns,
        [row for criterion in selection.ordered for row in _slice_rows(selection, criterion)],
        *direction_notes(selection),
        f"A short source has up to {short} characters, and a long one over {medium}."
        if medium
        else "",
        interval_sentence(selection.options),
        *pooling_notes(selection, of_slices=True),
    )


def _slice_rows(selection: StudySelection, criterion: Criterion) -> Iterator[Row]:
    found, order = selection.scores(criterion), selection.standings(criterion).order
    for kind, values in selection.frame.slices.offered().items():
        for value in values:
            members = selection.frame.slices.members[kind][value]
            by, _, name = value.partition(":") if kind == "tag" else (kind, "", value)
            for system in order:
                own = found[system]
                inside = np.isin(own.segments, members)
                if inside.any():
                    mean = own.where(inside).as_slice().mean().estimate()
                    yield {
                        "by": by,
                        "slice": name,
                        "option": f"{kind}={value}",
                        "criterion": criterion.key,
                        "system": selection.frame.systems[system],
                        "n": int(inside.sum()),
                        **cells(mean.within(*selection.bounds(criterion)), "mean"),
                    }
