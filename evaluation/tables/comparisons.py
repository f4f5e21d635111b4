"""One system against another: tested differences, and wins and losses."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from annotation.kinds.registry import kind_of
from annotation.models import Criterion
from evaluation.frames.options import comparison_sentence, interval_sentence
from evaluation.frames.selection import StudySelection
from evaluation.stats.arrays import TIE_DIGITS, Floats, pairs_within, shared_places
from evaluation.stats.preferences import Contests, bradley_terry, win_rate
from evaluation.tables.assistance import assistance_sentences
from evaluation.tables.columns import (
    CRITERION,
    SYSTEM,
    SYSTEM_PAIR,
    cells,
    detail,
    interval_columns,
    results_table,
)
from evaluation.tables.scores import direction_notes, pooling_notes
from ground.tables import Column, Row, Table

OUTCOMES = (Column("wins", "Wins"), Column("ties", "Ties"), Column("losses", "Losses"))
WIN_RATE = Column("win_rate", "Win rate", 3)


def comparisons(selection: StudySelection) -> Table:
    columns = [
        CRITERION,
        *SYSTEM_PAIR,
        Column("difference", "A − B", 2),
        *interval_columns(2),
        Column("p_value", "p" if selection.options.correction == "none" else "Corrected p", 3),
        Column("significant", "Significant"),
        Column("n", "Segments"),
        Column("more_ratings", "More ratings"),
        *map(detail, ("winner", "p_uncorrected", "paired", "method")),
    ]
    names = selection.frame.systems
    rows: list[Row] = [
        {
            "criterion": criterion.key,
            "system_a": names[pair.first],
            "system_b": names[pair.second],
            **cells(pair.difference.estimate, "difference"),
            "p_value": pair.p_value,
            "significant": pair.winner is not None,
            "n": pair.difference.segments,
            "more_ratings": pair.more_ratings,
            "winner": None if pair.winner is None else names[pair.winner],
            "p_uncorrected": pair.difference.p_value,
            "paired": pair.difference.paired,
            "method": pair.difference.method,
        }
        for criterion in selection.ordered
        for pair in selection.standings(criterion).comparisons
    ]
    unpaired = sum(not row["paired"] and row["difference"] is not None for row in rows)
    return results_table(
        selection,
        "comparisons",
        "Differences between systems",
        columns,
        rows,
        *direction_notes(selection),
        comparison_sentence(selection.options),
        *assistance_sentences(selection),
        *pooling_notes(selection),
        "Where the difference is the same throughout, a sign test stands in for the t test."
        * any(row["method"] == "sign test" for row in rows),
        f"{unpaired} of these {len(rows)} comparisons are unpaired." if unpaired else "",
        f"{interval_sentence(selection.options)} They are not corrected for many comparisons.",
        "“More ratings” estimates how many, on new documents, would give the t test an 80% chance "
        "of separating the two, if the difference seen so far is the true one."
        * (not all(map(selection.is_sequential, selection.ordered))),
    )


def head_to_head(selection: StudySelection) -> Table:
    return results_table(
        selection,
        "head-to-head",
        "Head to head",
        [CRITERION, *SYSTEM_PAIR, *OUTCOMES, WIN_RATE],
        [row for c in selection.ordered for row in _head_to_head_rows(selection, c)],
        "How often A did better than B: on the segments that both have, or in a ranking, on the "
        "screens that showed both. A tie counts as half a win.",
        _adding_note(selection),
    )


def _adding_note(selection: StudySelection) -> str:
    note = "Wins, ties and losses are added up over the campaigns, so a larger one counts for more."
    return note * (len(selection.frame.campaigns) > 1)


def _head_to_head_rows(selection: StudySelection, criterion: Criterion) -> Iterator[Row]:
    names, found = selection.frame.systems, selection.scores(criterion)
    played = _contests(selection, criterion) if kind_of(criterion).is_ranking else None
    for a, b in permutations(selection.standings(criterion).order, 2):
        if played:
            outcomes = played.between(a, b)
        else:
            in_a, in_b = shared_places(found[a].segments, found[b].segments)
            lead = np.sign((found[a].raw[in_a] - found[b].raw[in_b]).round(TIE_DIGITS))
            outcomes = (1 - lead if criterion.lower_is_better else 1 + lead) / 2
        yield {
            "criterion": criterion.key,
            "system_a": names[a],
            "system_b": names[b],
            **_tally(outcomes),
            "win_rate": float(outcomes.mean()) if len(outcomes) else None,
            "note": "" if len(outcomes) else "they were never rated on the same segment",
        }


def ranking(selection: StudySelection) -> Table:
    columns = [
        CRITERION,
        SYSTEM,
        detail("comparisons"),
        *OUTCOMES,
        WIN_RATE,
        *interval_columns(3),
        Column("strength", "Strength", 2),
        *interval_columns(2, "strength_"),
    ]
    ranked = (c for c in selection.criteria if kind_of(c).is_ranking)
    return results_table(
        selection,
        "ranking",
        "Win rates and Bradley-Terry strengths",
        columns,
        [row for criterion in ranked for row in _ranking_rows(selection, criterion)],
        "Each ranking counts as a contest between every two of its systems. A tie is half a win, "
        "and systems with the same translation tie.",
        "Strengths are log-odds that average 0: a lead of 1 wins 73% of contests. Their "
        "intervals are cluster-robust sandwich intervals.",
        f"Win rates: {interval_sentence(selection.options)}",
        _adding_note(selection),
    )


def _ranking_rows(selection: StudySelection, criterion: Criterion) -> Iterator[Row]:
    played = _contests(selection, criterion)
    strengths = bradley_terry(played) if len(played.outcome) else {}
    for system in sorted(strengths, key=lambda s: -round(strengths[s].value or 0, TIE_DIGITS)):
        outcomes, rate = played.outcomes_of(system)[0], win_rate(played, system)
        yield {
            "criterion": criterion.key,
            "system": selection.frame.systems[system],
            "comparisons": len(outcomes),
            **_tally(outcomes),
            **cells(rate, "win_rate"),
            **cells(strengths[system], "strength", "strength_"),
            "note": strengths[system].note or rate.note,
        }


def _contests(selection: StudySelection, criterion: Criterion) -> Contests:
    ratings = selection.ratings(criterion).scored()
    a, b = pairs_within(ratings.judgements())
    outcomes = (1 + np.sign(ratings.score[b] - ratings.score[a])) / 2
    segments = ratings.segment[a]
    return Contests(
        ratings.system[a], ratings.system[b], outcomes, selection.clusters(segments), segments
    )


def _tally(outcomes: Floats) -> dict[str, int]:
    return {
        name: int((outcomes == outcome).sum())
        for name, outcome in (("wins", 1), ("ties", 0.5), ("losses", 0))
    }
