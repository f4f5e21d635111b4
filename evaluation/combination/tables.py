"""A combined system's results, from what `making.py` stored in its options."""

from collections.abc import Iterator, Mapping
from typing import Any

from corpora.models import Dataset, System
from evaluation.metrics.bootstrap import METHOD
from evaluation.stats.intervals import NEGLIGIBLE
from ground.errors import InputError
from ground.phrases import listed
from ground.tables import Column, Row, Table

ORACLE = "oracle"
NONE_YET = "No systems of this dataset have been combined."
HELD_OUT = (
    "Each translation was picked by a model that was made without its document. The best system "
    "and the oracle, which picks with the scores in sight, are found afresh for each metric, on "
    f"the segments where every system has a score. Intervals come from a {METHOD}."
)
DIFFERENCE = (
    Column("difference", "Difference from the best", 3),
    Column("ci_low", "95% from", 3),
    Column("ci_high", "95% to", 3),
)


def combinations_of(dataset: Dataset, name: str = "") -> list[System]:
    """The latest comes first."""
    found = dataset.systems.filter(kind=System.Kind.COMBINED).order_by("-id")
    if name and not (found := found.filter(name=name)):
        raise InputError(f"This dataset has no combined system called “{name}”.")
    return list(found)


def verdict(system: System) -> str:
    result = system.options["results"][0]
    best, gap = _input_names(system)[result["best"]], _difference(result)
    outcome = "does not beat"
    if result["sign"] * gap["difference"] > NEGLIGIBLE:
        is_clear = result["interval"] and gap["ci_low"] * gap["ci_high"] > 0
        outcome = "beats" if is_clear else "does not clearly beat"
    return (
        f"By {result['label']} on held-out documents, {system.name} {outcome} the best single "
        f"system, {best}. They score {result['score']:.3f} and "
        f"{result['systems'][result['best']]:.3f}, and the oracle {result['oracle']:.3f}."
        + f" Note: {result['note']}."
        * bool(result["note"])
    )


def history(system: System) -> str:
    options, left_out = system.options, system.options["left_out"]
    return (
        f"{system.name} was tuned on {options['results'][0]['label']} with "
        f"{options['method'].upper()}. Its results are for the texts and ratings as they were on "
        f"{system.created_at:%Y-%m-%d}."
        + (f" Too few scores kept {listed(left_out)} out of it." if left_out else "")
    )


def combination_table(dataset: Dataset, options: Mapping[str, str]) -> Table:
    systems = combinations_of(dataset, options.get("system", ""))
    columns = (
        Column("system", "System"),
        Column("metric", "Metric"),
        Column("score", "Score", 3),
        Column("role", "Role"),
        *DIFFERENCE,
        Column("n", "Segments"),
        Column("combination", "Combination", for_readers=len(systems) > 1),
        Column("note", "Note"),
    )
    rows = [row for system in systems for row in _score_rows(system)]
    notes = [*map(history, systems), HELD_OUT] if systems else [NONE_YET]
    return Table("combination", "Combined systems on held-out documents", columns, rows, notes)


def weights_table(dataset: Dataset, options: Mapping[str, str]) -> Table:
    systems = combinations_of(dataset, options.get("system", ""))
    rows: list[Row] = []
    for system in systems:
        names, inputs = _input_names(system), system.options["inputs"]
        for place, (feature, weight) in enumerate(system.options["weights"]):
            row = {"combination": system.name, "feature": feature, "weight": weight}
            if place < len(names):
                row |= {"feature": f"Is from {names[place]}", "picked": inputs[place]["picked"]}
            rows.append(row)
    columns = (
        Column("feature", "Feature"),
        Column("weight", "Weight", 3),
        Column("picked", "Times picked"),
        Column("combination", "Combination", for_readers=len(systems) > 1),
    )
    note = (
        "Each weight is the mean over the folds' models. Those of the systems are a head start, "
        "and the rest are for one standard deviation. They overlap, so one alone can mislead."
    )
    notes = [*map(history, systems), note] if systems else [NONE_YET]
    return Table("combination-weights", "What a combination picks by", columns, rows, notes)


def overview(system: System) -> Table:
    """The page has a row for each metric, and leaves the other systems to the download."""
    columns = (
        Column("label", "Metric"),
        Column("score", system.name, 3),
        Column("rival", "Best single system", 3),
        Column("name", "Which"),
        Column("oracle", "Oracle", 3),
        *DIFFERENCE,
        Column("n", "Segments"),
    )
    names, rows = _input_names(system), []
    for result in system.options["results"]:
        remarks = ", ".join(
            filter(None, ["lower is better" * (result["sign"] < 0), result["note"]])
        )
        label, best = result["label"] + f" ({remarks})" * bool(remarks), result["best"]
        cells = {"label": label, "rival": result["systems"][best], "name": names[best]}
        rows.append(result | cells | _difference(result))
    return Table("combination", "On held-out documents", columns, rows, [HELD_OUT])


def _input_names(system: System) -> list[str]:
    """A system has its present name, unless it has been deleted."""
    earlier = system.dataset.systems.filter(created_at__lte=system.created_at)
    names = dict(earlier.values_list("id", "name"))
    return [names.get(each["id"], each["name"]) for each in system.options["inputs"]]


def _difference(result: Mapping[str, Any]) -> dict[str, Any]:
    low, high = result["interval"] or (None, None)
    gap = result["score"] - result["systems"][result["best"]]
    return {"difference": gap, "ci_low": low, "ci_high": high}


def _score_rows(system: System) -> Iterator[Row]:
    names = _input_names(system)
    for result in system.options["results"]:
        rows = [{"system": system.name, "score": result["score"], "role": "combination"}]
        rows[0] |= _difference(result)
        for place, (name, score) in enumerate(zip(names, result["systems"], strict=True)):
            role = "best system" if place == result["best"] else "system"
            rows.append({"system": name, "score": score, "role": role})
        rows.append({"system": ORACLE, "score": result["oracle"], "role": ORACLE})
        shared = {"metric": result["key"], "n": result["n"], "note": result["note"]}
        yield from (row | shared | {"combination": system.name} for row in rows)


DATASET_TABLES = {"combination": combination_table, "combination-weights": weights_table}
