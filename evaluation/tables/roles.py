"""Which events and roles each system loses, by the verdicts of the MEANT protocol."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from annotation.formats.marks import Mark
from annotation.kinds.roles import ALL, VERDICTS, Roles, f_measure, total_worth
from annotation.models import Criterion
from annotation.ratings import counted_spans
from evaluation.frames.options import interval_sentence
from evaluation.frames.ratings import Ratings
from evaluation.frames.selection import StudySelection
from evaluation.stats.intervals import Estimate
from evaluation.stats.means import share_of
from evaluation.tables.columns import SYSTEM, cells, interval_columns, results_table
from ground.phrases import counted
from ground.tables import Column, Row, Table

METHOD = (
    "Each judge's verdict on an event or a role counts once, and rulings do not change it. What "
    "was wrong or missing is lost, and what was partial is half lost. Precision and F are over "
    "all segments together, so F may differ from the mean of the segments' scores."
)
Marks = dict[int, list[Mark]]
"""By the answer's id."""


def roles(selection: StudySelection) -> Table:
    asked = [criterion for criterion in selection.criteria if criterion.kind == Roles.name]
    names: dict[str, str] = {}
    marks: Marks = defaultdict(list)
    for part in selection.parts if asked else ():
        for criterion in (each for each in part.frame.criteria if each.kind == Roles.name):
            names = Roles(criterion).role_names | names
            spans = counted_spans(part.frame.campaign).filter(answer__criterion=criterion)
            for answer, *mark in spans.values_list("answer", *Mark._fields).iterator(5000):
                marks[answer].append(Mark._make(mark))
    names[ALL] = "All"
    columns = [
        SYSTEM,
        Column("role", "Role", names=names),
        Column("marked", "In the sources"),
        *(Column(verdict, verdict.capitalize()) for verdict in VERDICTS),
        Column("lost_share", "Share lost", 2),
        *interval_columns(2),
        Column("precision", "Precision", 1),
        Column("recall", "Recall", 1),
        Column("f", "F", 1),
    ]
    rows = [row for criterion in asked for row in _rows(selection, criterion, marks, list(names))]
    notes = [METHOD, interval_sentence(selection.options)]
    notes += [_unlike_note(selection.ratings(criterion), marks) for criterion in asked]
    title = "Events and roles that each system loses"
    return results_table(selection, "roles", title, columns, rows, *notes)


def _rows(
    selection: StudySelection, criterion: Criterion, marks: Marks, order: list[str]
) -> Iterator[Row]:
    ratings = selection.ratings(criterion).scored()
    said: dict[tuple[int, str], list[tuple[str, int]]] = defaultdict(list)
    places = ratings.answer, ratings.system, selection.clusters(ratings.segment)
    for answer, system, cluster in np.column_stack(places).tolist():
        for mark in marks[answer]:
            for role in (mark.category, ALL):
                said[system, role].append((mark.severity, cluster))
    for system in selection.systems_in_order(criterion):
        for role in (role for role in order if (system, role) in said):
            name = selection.frame.systems[system]
            yield {"system": name, "role": role, **_counts(said[system, role])}


def _counts(said: list[tuple[str, int]]) -> Row:
    """`said` holds each verdict with its cluster."""
    counts = Counter(verdict for verdict, _ in said)
    credit, in_source, in_translation = total_worth(counts.elements())
    lost = [(1 - VERDICTS[v].credit, cluster) for v, cluster in said if VERDICTS[v].in_source]
    share = Estimate(None, note="no source has it")
    if lost:
        losses, clusters = zip(*lost, strict=True)
        share = share_of(np.array(losses, float), np.array(clusters))
    return {
        "marked": in_source,
        **{verdict: counts[verdict] for verdict in VERDICTS},
        **cells(share, "lost_share"),
        "precision": 100 * credit / in_translation if in_translation else None,
        "recall": 100 * credit / in_source if in_source else None,
        "f": f_measure(credit, in_source + in_translation),
    }


def _unlike_note(ratings: Ratings, marks: Marks) -> str:
    """A judge can decline to go over the other translations after changing a sentence's marks."""
    markings = defaultdict(set)
    places = ratings.answer, ratings.segment, ratings.judge
    for answer, segment, judge in np.column_stack(places).tolist():
        own = sorted((m.start, m.end, m.category) for m in marks[answer] if m.side == "source")
        markings[segment, judge].add(tuple(own))
    unlike = {segment for (segment, _), own in markings.items() if len(own) > 1}
    return bool(unlike) * (
        f"In {counted(len(unlike), 'segment')}, a judge did not use the same marks for every "
        "system. Each translation is scored on the marks that it was judged by."
    )
