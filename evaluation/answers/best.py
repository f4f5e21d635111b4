"""Which system is best, and which cannot be told apart from it."""

from collections.abc import Iterator

import numpy as np

from annotation.models import Criterion
from evaluation.answers.answer import UNEVEN, Answer, joined, named
from evaluation.frames.options import Options
from evaluation.frames.selection import StudySelection
from evaluation.stats.arrays import count_distinct
from evaluation.stats.intervals import ONE_DOCUMENT
from evaluation.stats.standings import Comparison, Standings
from evaluation.tables.columns import MEASURES, label_of
from evaluation.tables.orders import order_note
from evaluation.tables.scores import score_rows

FEW_DOCUMENTS = 10


def best(selection: StudySelection) -> Iterator[Answer]:
    for criterion in selection.ordered:
        if selection.scores(criterion):
            sentence = joined(
                verdict(selection, criterion),
                _allowing_for_rounds(selection, criterion),
                _without_assistance(selection, criterion),
                order_note(selection, criterion),
                _whether_to_stop(selection, criterion),
            )
            yield Answer(criterion.key, sentence, "comparisons", "scores")


def verdict(selection: StudySelection, criterion: Criterion) -> str:
    found, names = selection.standings(criterion), selection.frame.systems
    leader, label = found.order[0], label_of(criterion)
    mean = _mean(selection, criterion, leader)
    if len(found.order) == 1:
        return f"Only {names[leader]} has been rated. On {label}, it has {mean}."
    if all(pair.p_value is None for pair in found.comparisons):
        return _too_few(found.comparisons, label)

    own = [pair for pair in found.comparisons if pair.first == leader]
    beaten = [names[pair.second] for pair in own if pair.winner == leader]
    if len(beaten) == len(own):
        others = "every other system" + " that has been rated" * (len(found.order) < len(names))
        return f"On {label}, {names[leader]} is significantly better than {others}. It has {mean}."
    if all(pair.winner is None for pair in found.comparisons):
        basis = " in their assisted means" * bool(selection.assisted_in_tests(criterion))
        return joined(
            f"On {label}, no two systems differ significantly{basis}, so none can be called the "
            "best.",
            _few_documents(selection, criterion) or _more_ratings(own, names),
        )
    return joined(
        f"On {label}, there is no single winner.",
        *_about_leader(names[leader], mean, own, names),
        f"It is significantly better than {named(beaten)}." if beaten else "",
        _ruled_out_by_others(found, own, names),
        _more_ratings(own, names),
    )


def _about_leader(leader: str, mean: str, own: list[Comparison], names: list[str]) -> Iterator[str]:
    close = [names[p.second] for p in own if p.winner is None and p.p_value is not None]
    but = f", but cannot be told apart from {named(close)}" if close else ""
    yield f"{leader} comes first, with {mean}{but}."
    # Systems that were rated on different segments can lose to one with a worse mean.
    if ahead := [names[pair.second] for pair in own if pair.winner == pair.second]:
        yield f"Compared directly, however, it is significantly worse than {named(ahead)}."
    if untested := [names[pair.second] for pair in own if pair.p_value is None]:
        yield f"There are too few ratings to compare it with {named(untested)}."


def _ruled_out_by_others(found: Standings, own: list[Comparison], names: list[str]) -> str:
    """A system with few ratings can lose to another, and yet not to the leader."""
    close = [pair.second for pair in own if pair.winner is None]
    beaten = [names[system] for system in close if found.rank_range(system)[0] > 1]
    if not beaten:
        return ""
    return f"Even so, {named(beaten)} cannot be the best, having lost to another system."


def _mean(selection: StudySelection, criterion: Criterion, system: int) -> str:
    rows = score_rows(selection, criterion)
    row = next(row for row in rows if row["system"] == selection.frame.systems[system])
    name, _ = MEASURES[measure := selection.measure(criterion)]
    article = "an" if measure == "assisted_mean" else "a"
    direction = " (lower is better)" * criterion.lower_is_better
    return f"{article} {name} of {row[measure]:.2f}{direction}"


def _allowing_for_rounds(selection: StudySelection, criterion: Criterion) -> str:
    """The figure beside the verdict may then show a dropped system with the best mean."""
    if not selection.has_sat_out(criterion) or selection.assisted_in_tests(criterion):
        return ""
    return f"{UNEVEN}: the order and the tests allow for that, and the means do not."


def _without_assistance(selection: StudySelection, criterion: Criterion) -> str:
    """A reader would otherwise meet two verdicts on the same ratings, with no reason for it."""
    if len(selection.frame.campaigns) == 1:
        return ""
    parts = selection.in_parts(criterion)
    names = [f"“{part.frame.campaign}”" for part, own in parts if part.assisted_in_tests(own)]
    if not names:
        return ""
    return (
        "This rests on the ratings alone, since a study has no assisted means. The results of "
        f"{named(names, 'other campaign')} use them, and may be more precise."
    )


def _whether_to_stop(selection: StudySelection, criterion: Criterion) -> str:
    """Rounds follow one criterion of one campaign, as the default options show it."""
    campaign, *others = selection.frame.campaigns
    is_deciding = selection.is_sequential(criterion) and criterion == selection.deciding_criterion
    if others or not is_deciding or selection.common_options != Options():
        return ""
    if selection.is_settled:
        return "The question is settled, so the judges can stop."
    if campaign.settled_at:
        return (
            "The question had been settled, but the ratings have changed since. To go on, raise "
            "the budget."
        )
    if campaign.rounds.filter(is_last=True).exists():
        return "The question is not settled, and the budget or the dataset is used up."
    return "The question is not settled. You may look again at any time: the tests allow for it."


def _too_few(pairs: list[Comparison], label: str) -> str:
    start = f"On {label}, there are too few ratings to name a winner"
    if any(pair.difference.estimate.note == ONE_DOCUMENT for pair in pairs):
        return (
            f"{start}: they come from one document. To describe that document alone, make "
            "segments the independent units under “Statistics”."
        )
    return f"{start}."


def _more_ratings(own: list[Comparison], names: list[str]) -> str:
    nearest = own[0]
    if not nearest.more_ratings:
        return ""
    return (
        f"If the gap between {names[nearest.first]} and {names[nearest.second]} is real, it would "
        f"take about {float(f'{nearest.more_ratings:.2g}'):,.0f} more ratings to show it."
    )


def _few_documents(selection: StudySelection, criterion: Criterion) -> str:
    """Hundreds of segments from a few documents look like more evidence than they are."""
    segments = np.unique(selection.ratings(criterion).segment)
    documents = count_distinct(selection.clusters(segments))
    if selection.options.test == "wmt" or documents >= min(FEW_DOCUMENTS, len(segments)):
        return ""
    return (
        f"The ratings cover only {documents} documents, so only a large difference could show. "
        "More documents would help more than more sentences from these."
    )
