"""Tables with a row for each system, or pair of systems, and metric."""

from collections.abc import Iterator
from dataclasses import replace

from evaluation.frames.comparing import MetricComparison
from evaluation.frames.segment_texts import AUDITED, IN_USE, UPLOADED
from evaluation.frames.snapshot import Kind
from evaluation.frames.summaries import Summaries
from evaluation.metrics.bootstrap import METHOD
from evaluation.models import DatasetMetric
from evaluation.stats.corrections import CORRECTIONS
from evaluation.stats.intervals import ALPHA
from evaluation.tables.columns import cells
from ground.errors import InputError
from ground.phrases import counted, listed
from ground.tables import Cell, Column, Row, Table

STALE = "being recomputed"
SET_APART = "set apart: too few of its segments have this score"
OPINION = "a language model's opinion, not a human rating"
OTHER_REFERENCES = {
    AUDITED: "on audited references alone",
    UPLOADED: "on the references as uploaded",
}
CORRECTION_NAMES = {
    "holm": "Holm's correction within each metric",
    "bh": "Benjamini and Hochberg's correction within each metric",
    "none": "no correction for many comparisons",
}

INTERVAL = (Column("ci_low", "95% from", 3), Column("ci_high", "95% to", 3))
SCORE_COLUMNS = (
    Column("system", "System"),
    Column("metric", "Metric"),
    Column("score", "Score", 3),
    Column("signature", "Signature", for_readers=False),
    *INTERVAL,
    Column("n", "Segments"),
    Column("documents", "Documents", for_readers=False),
    Column("rank", "Rank"),
    Column("lower_is_better", "Lower is better", for_readers=False),
    Column("kind", "Kind", for_readers=False),
    *(
        column
        for reference_set, name in ((AUDITED, "Audited"), (UPLOADED, "As uploaded"))
        for column in (
            Column(f"{reference_set}_score", name, 3),
            *(
                replace(end, key=f"{reference_set}_{end.key}", for_readers=False)
                for end in INTERVAL
            ),
            Column(f"{reference_set}_n", f"{name}: segments"),
            Column(f"{reference_set}_rank", f"{name}: rank", for_readers=False),
        )
    ),
    Column("note", "Note"),
)


def metrics_table(summaries: Summaries) -> Table:
    metrics = summaries.snapshot.metrics
    rows = [row for metric in metrics for row in score_rows(summaries, metric)]
    notes = [*summaries.notes(), *set_apart_notes(summaries, metrics), *ranking_changes(summaries)]
    if rows:
        notes.append("Under each metric, systems are scored on the segments that they all have.")
        notes.append(f"95% intervals: {METHOD}.")
        notes += [f"{m.label}: {m.signature}" for m in metrics if m.is_current]
    elif summaries.snapshot.is_scored:
        notes.append("There are no scores: they need a system and references, or an import.")
    else:
        notes.append("The scores are still being computed.")
    return Table("metrics", "Automatic metrics", SCORE_COLUMNS, rows, notes)


def score_rows(summaries: Summaries, metric: DatasetMetric) -> Iterator[Row]:
    comparisons, _, apart = summaries.of(metric)
    by_system: dict[int, dict[str, Cell]] = {}
    for reference_set, comparison in comparisons.items():
        prefix, ranks = reference_set and f"{reference_set}_", _ranks(comparison)
        for system, found in comparison.scores.items():
            values = found.value, found.low, found.high, comparison.n, ranks[system]
            keys = (prefix + key for key in ("score", "ci_low", "ci_high", "n", "rank"))
            by_system.setdefault(system, {}).update(zip(keys, values, strict=True))
    main = comparisons.get(IN_USE)
    for system_id in dict.fromkeys([*by_system, *summaries.names]):
        own = by_system.get(system_id, {})
        if system_id in apart:
            note = SET_APART
        elif main and ("score" in own or not main.n):
            own["documents"], note = main.documents, main.note
        else:
            note = "none of its segments here has this score" if metric.is_current else STALE
        yield {
            "system": summaries.names[system_id],
            "metric": metric.key,
            "signature": metric.signature,
            "lower_is_better": not metric.higher_is_better,
            "kind": metric.kind,
            "note": "; ".join(filter(None, [OPINION * (metric.kind == Kind.OPINION), note])),
            **own,
        }


def set_apart_notes(summaries: Summaries, metrics: list[DatasetMetric]) -> list[str]:
    labels: dict[str, list[str]] = {}
    for metric in metrics:
        if apart := summaries.of(metric).set_apart:
            whole = counted(summaries.of(metric).comparisons[IN_USE].n, "segment")
            names = listed(f"{summaries.names[id_]} ({n:,} of {whole})" for id_, n in apart.items())
            labels.setdefault(names, []).append(metric.label)
    return [
        f"Set apart from {listed(own)}, so that the other systems keep their scores: {names}. To "
        "compare systems on the few segments that they share, choose them by name."
        for names, own in labels.items()
    ]


def _ranks(comparison: MetricComparison, among: MetricComparison | None = None) -> dict[int, int]:
    scores = {
        system: round(found.value or 0, 9)
        for system, found in comparison.scores.items()
        if system in (among or comparison).scores
    }
    return {system: list(scores.values()).index(score) + 1 for system, score in scores.items()}


def ranking_changes(summaries: Summaries) -> list[str]:
    """Returns a sentence for each order of the systems that other references would give."""
    changed: dict[tuple[str, str], list[str]] = {}
    for metric in summaries.current:
        found = summaries.of(metric).comparisons
        for name, words in OTHER_REFERENCES.items():
            if IN_USE in found and name in found:
                other = _ranks(found[name], among=found[IN_USE])
                if other != _ranks(found[IN_USE], among=found[name]):
                    where = f"{words} ({counted(found[name].n, 'segment')})"
                    changed.setdefault((where, _order(summaries, other)), []).append(metric.label)
    return [
        f"The ranking changes {where}. By {', '.join(labels)} it is: {order}."
        for (where, order), labels in changed.items()
    ]


def _order(summaries: Summaries, ranks: dict[int, int]) -> str:
    return ", ".join(f"{rank}. {summaries.names[system]}" for system, rank in ranks.items())


def comparisons_table(
    summaries: Summaries, metrics: list[DatasetMetric], correction: str = ""
) -> Table:
    correction = correction or "holm"
    if correction not in CORRECTIONS:
        raise InputError(f"The correction is one of {', '.join(CORRECTIONS)}.")
    digits = max((metric.digits for metric in metrics), default=3)
    columns = (
        Column("metric", "Metric", for_readers=len(metrics) > 1),
        Column("system_a", "System"),
        Column("system_b", "Against"),
        Column("difference", "Difference", digits),
        *(replace(end, digits=digits) for end in INTERVAL),
        Column("p_value", "p" if correction == "none" else "Corrected p", 3),
        Column("p_uncorrected", "p, uncorrected", 3, for_readers=False),
        Column("significant", "Significant"),
        Column("n", "Segments", for_readers=False),
        Column("note", "Note"),
    )
    rows = [row for metric in metrics for row in _comparison_rows(summaries, metric, correction)]
    method = f"Two-sided tests at {ALPHA}: {METHOD}, and {CORRECTION_NAMES[correction]}."
    notes = [*summaries.notes(), *set_apart_notes(summaries, metrics), method]
    notes.append("The intervals are not corrected.")
    return Table("metric-comparisons", "Differences in automatic metrics", columns, rows, notes)


def _comparison_rows(summaries: Summaries, metric: DatasetMetric, correction: str) -> Iterator[Row]:
    if not metric.is_current:
        yield {"metric": metric.key, "note": STALE}
    elif comparison := summaries.of(metric).comparisons.get(IN_USE):
        differences = comparison.differences
        corrected = CORRECTIONS[correction](
            [1 if p is None else p for _, p in differences.values()]
        )
        for (better, worse), p_value in zip(differences, corrected.tolist(), strict=True):
            gap, uncorrected = differences[better, worse]
            yield {
                "metric": metric.key,
                "system_a": summaries.names[better],
                "system_b": summaries.names[worse],
                **cells(gap, "difference"),
                "p_value": None if uncorrected is None else p_value,
                "p_uncorrected": uncorrected,
                "significant": p_value < ALPHA,
                "n": comparison.n,
                "note": comparison.note,
            }
