"""Which rows of the result tables go into each figure. Matplotlib is not needed to ask."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from annotation.models import Criterion
from evaluation.tables.columns import MEASURES, label_of
from ground.tables import Column, Table

GetTable = Callable[[str], Table]
Options = Mapping[str, str]

# The rest of the agreement table would crowd the figure.
COEFFICIENTS = (
    *("alpha_nominal", "alpha_ordinal", "alpha_interval", "icc", "fleiss_kappa"),
    *("gwet_ac1", "gwet_ac2", "exact", "adjacent", "self_alpha"),
)
KAPPAS = {"kappa_linear": "Cohen's kappa (linear)", "kappa_quadratic": "Cohen's kappa (quadratic)"}
ERROR_KINDS = {
    "category": ("Errors by category", "ratings"),
    "tag": ("Errors that judges tagged", "ratings"),
    "severity": ("Errors by severity", "ratings"),
    "finding": ("Findings of the automatic checks", "segments"),
}


class Sketch(NamedTuple):
    """A drawing function, by its dotted name within this package, and its arguments."""

    function: str
    arguments: tuple[Any, ...]

    @property
    def is_empty(self) -> bool:
        return self.function == "canvas.nothing_to_draw"


def nothing(reason: str) -> Sketch:
    return Sketch("canvas.nothing_to_draw", (reason,))


def _rows(table: Table, criterion: Criterion, needed: str) -> list[Any]:
    own = (row for row in table.rows if row["criterion"] == criterion.key)
    return [row for row in own if row.get(needed) is not None]


def scores(table: GetTable, criterion: Criterion, options: Options) -> Sketch:
    if not (rows := _rows(table("scores"), criterion, "measure")):
        return nothing("Categories have no mean." if criterion.is_nominal else "No scores here.")
    measure = rows[0]["measure"]
    return Sketch("systems.draw_scores", (label_of(criterion), rows, measure, *MEASURES[measure]))


def distribution(table: GetTable, criterion: Criterion, options: Options) -> Sketch:
    if not (rows := _rows(table("distribution"), criterion, "share")):
        return nothing("No scores here.")
    return Sketch("systems.draw_distribution", (label_of(criterion), rows))


def head_to_head(table: GetTable, criterion: Criterion, options: Options) -> Sketch:
    if not (rows := _rows(table("comparisons"), criterion, "difference")):
        return nothing("A comparison needs ratings of two systems.")
    systems = [row["system"] for row in _rows(table("scores"), criterion, "mean")]
    return Sketch("systems.draw_head_to_head", (label_of(criterion), systems, rows))


def agreement(table: GetTable, criterion: Criterion, options: Options) -> Sketch:
    rows = _rows(table("agreement"), criterion, "value")
    if not (rows := [row for row in rows if row["statistic"] in COEFFICIENTS or row.get("lead")]):
        measured = [row for row in _rows(table("agreement"), criterion, "meaning") if row["n"]]
        reason = "Agreement needs translations that more than one judge has rated."
        return nothing(measured[0]["meaning"] if measured else reason)
    pairs = [row for row in _rows(table("judge-pairs"), criterion, "value") if row["lead"]]
    # Each campaign has its own J1, so several campaigns' pairs do not fit one matrix.
    pairs = [row for row in pairs if "campaign" not in row]
    kappa = KAPPAS.get(pairs[0]["statistic"] if pairs else "", "Cohen's kappa")
    return Sketch("agreement.draw_agreement", (label_of(criterion), rows, pairs, kappa))


def metrics(table: GetTable, criterion: Criterion, options: Options) -> Sketch:
    correlations = _rows(table("correlations"), criterion, "metric")
    keys = list(dict.fromkeys(row["metric"] for row in correlations))
    key = options.get("metric") or ("chrf" if "chrf" in keys else next(iter(keys), ""))
    if key not in keys:
        return nothing("No automatic metric has scored these translations.")
    by_segment, by_system = table("segment-scores"), table("summary")
    column = _metric_column(by_segment, key)
    if any(row.get("is_stretched") for row in _rows(table("scores"), criterion, "mean")):
        return nothing("The campaigns' scales differ, so draw this for one campaign at a time.")
    segments = [(row[column.key], row["mean"]) for row in _rows(by_segment, criterion, column.key)]
    if not segments:
        return nothing(f"{column.label} has scored none of these translations.")
    totals = {row["system"]: row.get(_metric_column(by_system, key).key) for row in by_system.rows}
    systems = [
        (row["system"], totals[row["system"]], row["comparable_mean"])
        for row in _rows(table("scores"), criterion, "mean")
        if totals.get(row["system"]) is not None
    ]
    found = {
        (r["level"], r["statistic"]): r.get("value") for r in correlations if r["metric"] == key
    }
    captions = (
        _caption("Kendall's τ", found.get(("segment", "kendall"))),
        _caption("Pearson's r", found.get(("system", "pearson"))),
    )
    arguments = label_of(criterion), column.label, segments, systems, captions
    return Sketch("agreement.draw_metric", arguments)


def _metric_column(table: Table, key: str) -> Column:
    """Where a criterion has the metric's name, the metric's comes later and gains a suffix."""
    return [column for column in table.columns if column.key.rstrip("_") == key.rstrip("_")][-1]


def _caption(statistic: str, value: float | None) -> str:
    if value is None:
        return "No correlation can be computed"
    return f"{statistic} = {value:z.2f}".replace("-", "−")


def errors(table: GetTable, criterion: Criterion, options: Options) -> Sketch:
    everything = list(table("errors").rows)
    for kind, (title, unit) in ERROR_KINDS.items():
        rows = [row for row in everything if row["kind"] == kind]
        if rows and options.get("kind", "") in ("", kind):
            return Sketch("systems.draw_errors", (title, unit, rows))
    if everything:
        return nothing("There are no errors of this kind here.")
    return nothing("No errors have been tagged, marked or found here.")
