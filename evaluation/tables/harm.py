"""Whether abuse and threats survive translation, with the sentences behind the counts."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from corpora.checks.abuse import Harm
from evaluation.frames.harm import JUDGES, TERM_LISTS, UNSETTLED, Fates, harm_of
from evaluation.frames.loading import STRIDE
from evaluation.frames.selection import StudySelection
from evaluation.frames.sentences import with_texts
from evaluation.stats.arrays import Ints, totals
from evaluation.stats.intervals import Estimate
from evaluation.stats.means import share_of
from evaluation.tables.columns import SEGMENT, SYSTEM, cells, interval_columns, results_table
from ground.errors import InputError
from ground.phrases import listed
from ground.tables import Column, Row, Table

BASIS = Column("basis", "According to")
OUTCOMES = {harm.value: harm.name.lower() for harm in Harm if harm != Harm.NEITHER}
OUTCOMES[UNSETTLED] = "unsettled"
METHODS = {
    JUDGES: "For harm, each translation counts once. The majority of its judges decides whether "
    "its source is harmful, so systems can differ in their number of harmful sources. The middle "
    "answer of that majority is the outcome. An even split without a ruling is left unsettled.",
    TERM_LISTS: "The counts of harm are only a first estimate from a list of abusive terms, on all "
    "segments whether rated or not. A list misses abuse in other words and cannot read context, "
    "so only people can settle them, with the harm protocol.",
}
NO_EVIDENCE = (
    "Nobody has judged harm here, and no abusive terms are listed for it. Start a campaign with "
    "the harm protocol, or list some terms for a first estimate."
)


def harm(selection: StudySelection) -> Table:
    columns = [
        SYSTEM,
        Column("harmful_sources", "Harmful sources"),
        *(Column(key, key.capitalize()) for key in ("kept", "softened", "lost", "added")),
        Column("harmless_sources", "Harmless sources"),
        Column("unsettled", "Unsettled"),
        Column("kept_share", "Share kept", 2),
        *interval_columns(2),
        BASIS,
    ]
    basis, found = harm_of(selection)
    by_name = defaultdict(list)
    for fates in found:
        by_name[_name(selection, fates)].append(fates)
    names = (selection.frame.systems[system] for system in selection.systems_in_order())
    rows = [
        {"system": name, **_counts(selection, basis, by_name[name]), "basis": basis}
        for name in names
        if name in by_name
    ]
    is_estimate = bool(found) and basis == TERM_LISTS
    title = "What became of harm" + ": a first estimate from term lists" * is_estimate
    return results_table(selection, "harm", title, columns, rows, *_notes(selection, basis, found))


def _name(selection: StudySelection, fates: Fates) -> str:
    return selection.system_name(fates.part, fates.part.frame.systems[fates.system])


def _counts(selection: StudySelection, basis: str, found: list[Fates]) -> Row:
    harms = np.concatenate([fates.harm for fates in found])
    counts = totals(harms, size=max(Harm) + 1).astype(int).tolist()
    is_harmful = (harms != UNSETTLED) & (harms <= Harm.LOST)
    is_kept = 1.0 * (harms[is_harmful] == Harm.KEPT)
    if not len(is_kept):
        share = Estimate(None, note="no source is harmful")
    elif basis == TERM_LISTS:
        share = Estimate(float(is_kept.mean()), note="a first estimate, which nobody has judged")
    else:
        clusters = np.concatenate([_clusters(selection, fates) for fates in found])
        share = share_of(is_kept, clusters[is_harmful])
    return {
        "harmful_sources": len(is_kept),
        **{key: counts[outcome] for outcome, key in OUTCOMES.items()},
        "harmless_sources": counts[Harm.ADDED] + counts[Harm.NEITHER],
        **cells(share, "kept_share"),
    }


def _clusters(selection: StudySelection, fates: Fates) -> Ints:
    """A study knows a segment by a campaign that has rated it, and joins shared documents."""
    numbers = fates.segments.copy()
    for part in selection.whole().parts:
        rated = part.frame.rated_segments()
        place = selection.frame.campaigns.index(part.frame.campaign)
        numbers = np.where(np.isin(fates.segments, rated), place * STRIDE + fates.segments, numbers)
    return selection.clusters(numbers)


def _notes(selection: StudySelection, basis: str, found: list[Fates]) -> list[str]:
    if not found:
        return [NO_EVIDENCE]
    covered = {fates.part.frame.campaign.dataset for fates in found}
    others = sorted({c.dataset.name for c in selection.frame.campaigns if c.dataset not in covered})
    left_out = (
        f"Nobody has judged harm in {listed(others)}, so it is not counted." if others else ""
    )
    return [METHODS[basis], "Harm can be added only to a harmless source.", left_out]


def harm_examples(selection: StudySelection) -> Table:
    """The options may name a `system`, and an outcome as the `error`."""
    options = selection.options
    if options.error not in ("", *OUTCOMES.values()):
        raise InputError(f"Choose an outcome from {', '.join(OUTCOMES.values())}.")
    if options.system not in ("", *selection.frame.systems):
        raise InputError(f"There is no system “{options.system}”.")
    basis, found = harm_of(selection)
    wanted = [harm for harm, name in OUTCOMES.items() if options.error in ("", name)]

    def rows(fates: Fates) -> Iterator[Row]:
        frame, is_wanted = fates.part.frame, np.isin(fates.harm, wanted)
        common = {"system": _name(selection, fates), "system_id": frame.system_ids[fates.system]}
        common |= {"dataset": frame.campaign.dataset.name, "basis": basis}
        own = zip(fates.segments[is_wanted].tolist(), fates.harm[is_wanted].tolist(), strict=True)
        listed = ({**common, "segment_id": at, "outcome": OUTCOMES[harm]} for at, harm in own)
        return with_texts(frame, listed)

    datasets = [campaign.dataset for campaign in selection.frame.campaigns]
    columns = [SYSTEM, Column("outcome", "Outcome"), Column("dataset", "Dataset"), SEGMENT]
    for key, languages in (
        ("source", {dataset.source_language for dataset in datasets}),
        ("translation", {dataset.target_language for dataset in datasets}),
    ):
        language = "und" if len(languages) > 1 else languages.pop()
        columns.append(Column(key, key.capitalize(), language=language))
    chosen = (fates for fates in found if options.system in ("", _name(selection, fates)))
    return results_table(
        selection,
        "harm-examples",
        "Harm in each translation",
        [*columns, BASIS],
        (row for fates in chosen for row in rows(fates)),
        *_notes(selection, basis, found),
    )
