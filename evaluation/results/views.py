"""The results, with one page for each question that a paper answers."""

from collections import defaultdict
from dataclasses import replace
from itertools import islice
from typing import Any

from django.core.paginator import Paginator
from django.urls import reverse

from annotation.kinds.roles import ALL, VERDICTS
from evaluation.answers.answer import rows_of
from evaluation.answers.questions import QUESTIONS
from evaluation.frames import errors as error_cases
from evaluation.frames.points import metrics_of
from evaluation.frames.sentences import with_texts
from evaluation.frames.varieties import EVERY_BUCKET
from evaluation.results.charts import stacks
from evaluation.results.evidence import card
from evaluation.results.filters import Field
from evaluation.results.grids import Entry, Grid, Line, entry, listing, pivot, with_best, without
from evaluation.results.page import Context, ResultsPage, results_page
from evaluation.tables.assistance import ASSISTED_MEAN
from evaluation.tables.columns import label_of
from evaluation.tables.errors import example_rows
from evaluation.tables.labels import prefill_warning
from evaluation.tables.metric_scores import stale_note
from evaluation.tables.of_campaigns import table_of
from evaluation.tables.orders import order_note
from evaluation.tables.scores import coverage_note
from ground.tables import Row

EXAMPLES_ON_A_PAGE = 25
MOST_DISAGREEMENTS = 20
KAPPA_NAMES = {
    "kappa_quadratic": "Quadratic kappa",
    "kappa_linear": "Linear kappa",
    "kappa": "Kappa",
}
LEVELS = {
    "segment": "On single translations",
    "system": "On whole systems",
    "sample": "On whole systems, over the rated segments only",
}
ERROR_KINDS = {
    "tag": "Error tags",
    "category": "Marked errors by category",
    "severity": "Marked errors by severity",
    "researcher": "Errors that you tagged",
    "confirmed": "Findings that you confirmed",
    "finding": "Hints of the automatic checks",
}


@results_page("answers", "Answers", is_slow=True)
def answers(page: ResultsPage) -> Context:
    cards = [found for question in QUESTIONS if (found := card(page, question))]
    # Term lists can answer the question of harm where no judge was asked it.
    cards = [replace(c, url=page.url("harm")) if c.question == "harm" else c for c in cards]
    if not page.whole.ordered:
        cards.sort(key=lambda found: found.question != "harm")
    return {"cards": cards, "downloads": "answers"}


@results_page("scores", "Scores")
def scores(page: ResultsPage) -> Context:
    spread: dict[str, dict[str, float]] = defaultdict(dict)
    for row in rows_of(page.one, "distribution"):
        spread[row["system"]][row["label"]] = row["share"]
    coverage = coverage_note(page.one)
    return {
        "card": card(page, "best"),
        "scores": _scores_grid(page),
        "cautions": [coverage] * (not coverage.startswith("Every system")),
        "spread": stacks("The share of ratings at each score.", spread, are_shares=True),
        "distribution": page.table("distribution"),
        "ranking": page.table("ranking"),
        "post_editing": page.table("post-editing"),
        "downloads": "scores summary distribution figure:scores figure:distribution",
    }


def _scores_grid(page: ResultsPage) -> Grid:
    """The chosen criterion comes first, with its ranks. The others' means stand beside it."""
    table = page.table("scores")
    rows = list(table.rows) if page.one.ordered else []
    if not rows:
        return Grid(table.title, "System", [], [])
    criterion = page.one.ordered[0]
    columns = {label_of(criterion): [entry(row, "mean") for row in rows]}
    lower = {label_of(criterion): criterion.lower_is_better}
    if page.one.assisted(criterion):
        columns[ASSISTED_MEAN] = [entry(row, "assisted_mean", 2, "assisted_") for row in rows]
    if page.one.assisted_in_tests(criterion):
        lower = {ASSISTED_MEAN: criterion.lower_is_better}
    if page.one.options.basis == "z":
        columns["z-score"] = [entry(row, "z", 3, "z_") for row in rows]
    columns["Rank"] = [Entry(row.get("rank")) for row in rows]
    columns["Segments"] = [Entry(row["n"], None) for row in rows]
    for other in page.whole.ordered:
        own = {row["system"]: row for row in rows_of(page.whole, "scores", other.key)}
        if other.key != criterion.key and any(row["n"] for row in own.values()):
            name = (
                f"{label_of(other)} ({other.key})"
                if label_of(other) in columns
                else label_of(other)
            )
            columns[name] = [entry(own[row["system"]], "mean") for row in rows]
            lower[name] = other.lower_is_better
    lines = [
        Line(row["system"], entries, row.get("note") if row.get("ci_low") is not None else "")
        for row, *entries in zip(rows, *columns.values(), strict=True)
    ]
    grid = Grid(table.title, "System", list(columns), lines, table.notes)
    return _with_best_system(page, grid, lower)


def _with_best_system(
    page: ResultsPage, grid: Grid, lower: dict[str, bool], *, across: bool = False
) -> Grid:
    """A system that sat out hard segments can have the best plain mean, which then says nothing."""
    if any(map(page.one.has_sat_out, page.one.ordered)):
        lower = {heading: lower[heading] for heading in lower if heading == ASSISTED_MEAN}
    return with_best(grid, lower, across=across)


@results_page("comparisons", "Comparisons")
def comparisons(page: ResultsPage) -> Context:
    played = {(r["system_a"], r["system_b"]): r for r in rows_of(page.one, "head-to-head")}

    def line(row: Row) -> Line:
        own = played.get((row["system_a"], row["system_b"]), {})
        record = " / ".join(f"{own.get(outcome, 0):,}" for outcome in ("wins", "ties", "losses"))
        entries = [
            replace(entry(row, "difference"), count=row["n"]),
            Entry(
                f"yes, for {row['winner']}" if row["winner"] else "no", is_best=bool(row["winner"])
            ),
            _p_value(row),
            Entry(record),
            Entry(row["more_ratings"], None),
        ]
        return Line(row["system_a"], entries, f"against {row['system_b']}")

    table = page.table("comparisons")
    headings = ["Difference", "Significant", _p_label(page), "Wins / ties / losses", "More ratings"]
    notes = dict.fromkeys((*table.notes, *page.table("head-to-head").notes))
    best = card(page, "best")
    return {
        "card": best and replace(best, chart=None),
        "comparisons": listing(replace(table, notes=list(notes)), "System", headings, line),
        "downloads": "comparisons head-to-head figure:head-to-head",
    }


def _p_value(row: Any) -> Entry:
    is_tiny = row["p_value"] is not None and row["p_value"] < 0.001
    return Entry("<0.001" if is_tiny else row["p_value"], 3)


def _p_label(page: ResultsPage) -> str:
    return "p" if page.one.options.correction == "none" else "Corrected p"


@results_page("reliability", "Reliability")
def reliability(page: ResultsPage) -> Context:
    def line(row: Row) -> Line:
        counts = Entry(row["count"], None), Entry(row["n"], None)
        return Line(row["system"], [_percent(row, "share"), *counts])

    table = page.table("reliability")
    first = next(iter(table.rows), {})
    heading = f"{str(first.get('side')).capitalize()} {first.get('below')}"
    grid = listing(table, "System", [f"{heading}, %", heading, "Translations"], line)
    return {
        "card": card(page, "reliability"),
        "shares": _with_best_system(page, grid, {grid.headings[0]: True}),
        "threshold": first.get("below"),
        "downloads": "reliability figure:distribution",
    }


def _percent(row: Any, key: str) -> Entry:
    ends = (row.get(name) for name in (key, "ci_low", "ci_high"))
    value, low, high = (None if end is None else 100 * end for end in ends)
    return Entry(value, 1, low, high)


@results_page("slices", "Kinds of text")
def slices(page: ResultsPage) -> Context:
    def line(row: Row) -> Line:
        kind, _, value = str(row["option"]).partition("=")
        found = replace(entry(row, "mean"), count=row["n"])
        name = "unclear" if row["option"] == "register=unknown" else row["slice"]
        return Line(name, [found], row["by"], page.url("scores", **{kind: value}))

    def contrast(row: Any) -> Line:
        found = replace(entry(row, "difference"), is_best=row["significant"])
        found = replace(found, remark="significant" * row["significant"])
        return Line(f"{row['group_a']} minus {row['group_b']}", [found], row["split"])

    def system(row: Row) -> str:
        return str(row["system"])

    table, tests = page.table("slices"), page.table("contrasts")
    # A finding describes a translation and not a kind of text, so it is only a filter.
    rows = [row for row in table.rows if not str(row["option"]).startswith("finding=")]
    # Campaigns would only say again what their texts and directions have said.
    repeated = "campaign" * ({"text", "direction"} <= {row["split"] for row in tests.rows})
    tested = [row for row in tests.rows if row["split"] != repeated]
    is_lower = bool(page.criterion and page.criterion.lower_is_better)
    grid = pivot(table.title, "Kind of text", rows, line, system, table.notes)
    return {
        "card": card(page, "groups"),
        "contrasts": pivot(tests.title, "Difference", tested, contrast, system, tests.notes),
        "slices": _with_best_system(
            page, grid, dict.fromkeys(grid.headings, is_lower), across=True
        ),
        "downloads": "contrasts slices",
        **(_by_campaign(page, is_lower) if len(page.study.campaigns) > 1 else {}),
    }


def _by_campaign(page: ResultsPage, is_lower: bool) -> Context:
    def line(row: Row) -> Line:
        hint = ", ".join(str(row[key]) for key in ("direction_name", "scale", "slice") if row[key])
        url = reverse("campaign-results", args=[row["campaign_id"]])
        return Line(row["campaign"], [replace(entry(row, "mean"), count=row["n"])], hint, url)

    table = page.table("campaign-scores")
    grid = pivot(table.title, "Campaign", table.rows, line, lambda r: str(r["system"]), table.notes)
    return {
        "by_campaign": _with_best_system(
            page, grid, dict.fromkeys(grid.headings, is_lower), across=True
        ),
        "order_notes": [order_note(page.one, criterion) for criterion in page.one.ordered],
        "downloads": "contrasts slices campaign-scores orders",
    }


@results_page("varieties", "Varieties")
def varieties(page: ResultsPage) -> Context:
    def line(row: Any) -> Line:
        gap = replace(entry(row, "gap"), is_best=row["significant"])
        entries = [
            *(Entry(row[side], count=row[f"n_{side}"]) for side in ("matched", "mismatched")),
            replace(gap, remark="significant" * row["significant"]),
            _p_value(row),
        ]
        bucket = f"{row['bucket']} bucket" * (row["bucket"] != EVERY_BUCKET)
        name = row["system"] if row["variety"] else "All systems"
        return Line(name, entries, ", ".join(filter(None, (row["variety"], bucket))))

    headings = ["Matched", "Mismatched", "Gap", _p_label(page)]
    gaps = listing(page.table("variety-gaps"), "System", headings, line)
    return {"gaps": gaps, "downloads": "variety-gaps"}


@results_page("errors", "Errors")
def errors(page: ResultsPage) -> Context:
    def line(row: Row) -> Line:
        error, system = f"{row['kind']}:{row['error']}", str(row["system"])
        own = page.url("examples", error=error, system=system) if row["count"] else ""
        found = Entry(row["per_100"], 1, note=f"{row['count']:,} in {row['ratings']:,}", url=own)
        found = replace(found, remark="stands out" * bool(row.get("stands_out")))
        examples = page.url("examples", error=error)
        return Line(str(row["error"]).replace("/", " / "), [found], url=examples)

    table = table_of(page.whole, "errors")
    kinds = {row["kind"] for row in table.rows}
    # A dataset's findings have their own tab. They stand in here only for a study with no others.
    shown = kinds if kinds == {"finding"} and page.study.campaigns[1:] else kinds - {"finding"}
    grids = [
        pivot(f"{title}, per 100", "Error", rows, line, lambda r: str(r["system"]), table.notes)
        for kind, title in ERROR_KINDS.items()
        if kind in shown
        for rows in [[row for row in table.rows if row["kind"] == kind]]
    ]
    datasets = dict.fromkeys(campaign.dataset for campaign in page.study.campaigns)
    return {
        "card": card(page, "errors"),
        "kinds": grids,
        "datasets": [(dataset.id, dataset.name) for dataset in datasets if dataset.has_text],
        "downloads": "errors figure:errors",
    }


@results_page("examples", address="errors/examples/")
def examples(page: ResultsPage) -> Context:
    whole = page.whole
    options, systems = whole.options, {name: name for name in whole.frame.systems}
    cases = [(part, case) for part in whole.parts for case in error_cases.examples(part)]
    shown = Paginator(range(len(cases)), EXAMPLES_ON_A_PAGE).get_page(page.given.get("page"))
    rows = [
        _with_mark(whole.renamed(part, row)) | {"dataset": part.frame.campaign.dataset}
        for part in whole.parts
        for own in [[cases[at][1] for at in shown.object_list if cases[at][0] is part]]
        for row in with_texts(part.frame, example_rows(part, own))
    ]
    return {
        "page": shown,
        "examples": rows,
        "error": options.error.partition(":")[2] or options.error,
        "options": options,
        "system_field": Field("system", "System", {"": "All", **systems}, options.system),
        "downloads": "error-examples",
        "download_options": page.options(criterion="", error=options.error, system=options.system),
    }


def _with_mark(row: Row) -> Context:
    """Cut the sentence around its marked span, so that the page can highlight it in place."""
    side, start = str(row["side"]), int(row["start"] or 0)
    text, marked = str(row.get(side) or ""), str(row["detail"])
    if not marked or not text.startswith(marked, start):
        return {**row}
    return {
        **row,
        "detail": "",
        f"{side}_parts": (text[:start], marked, text[start + len(marked) :]),
    }


@results_page("roles", "Roles", is_slow=True)
def roles(page: ResultsPage) -> Context:
    def loss(row: Row) -> Line:
        share = replace(_percent(row, "lost_share"), count=row["marked"])
        remark = f"{row['added']:,} added" if row["added"] else ""
        return Line(names[str(row["role"])], [replace(share, remark=remark)])

    def total(row: Row) -> Line:
        shares = [Entry(row[key], 1) for key in ("precision", "recall", "f")]
        return Line(row["system"], [*(Entry(row[key], None) for key in VERDICTS), *shares])

    table = table_of(page.whole, "roles")
    names = next(column.names for column in table.columns if column.key == "role") or {}
    rows = sorted(table.rows, key=lambda row: [ALL, *names].index(str(row["role"])))
    wholes = [row for row in rows if row["role"] == ALL]
    headings = [*map(str.capitalize, VERDICTS), "Precision", "Recall", "F"]
    return {
        "card": card(page, "roles"),
        "losses": pivot("Share lost, %", "Role", rows, loss, lambda row: str(row["system"])),
        "verdicts": Grid("All verdicts", "System", headings, [*map(total, wholes)], table.notes),
        "downloads": "roles fillers",
    }


@results_page("harm", "Harm", is_slow=True)
def harm(page: ResultsPage) -> Context:
    def line(row: Row) -> Line:
        system = str(row["system"])
        counts = [
            Entry(row[outcome], None, url=page.url("harm", error=outcome, system=system) + "#list")
            for outcome in ("kept", "softened", "lost", "added")
        ]
        hint = f"{row['unsettled']:,} unsettled" if row["unsettled"] else ""
        return Line(
            system,
            [Entry(row["harmful_sources"], None), *counts, _percent(row, "kept_share")],
            hint,
        )

    options = page.whole.options
    table = table_of(page.narrowed(criterion="", system="", error=""), "harm")
    headings = ["Harmful sources", "Kept", "Softened", "Lost", "Added", "Kept, %"]
    found = table_of(page.whole, "harm-examples").rows
    return {
        "card": card(page, "harm"),
        "counts_of_harm": listing(table, "System", headings, line),
        "examples": list(islice(found, EXAMPLES_ON_A_PAGE)),
        "options": options,
        "project_id": page.study.campaigns[0].project_id,
        "downloads": "harm harm-examples",
    }


@results_page("metrics", "Metrics", is_slow=True)
def metrics(page: ResultsPage) -> Context:
    table = page.table("correlations")
    rows = [row for row in table.rows if row["n"]]
    compared = {row["metric"] for row in rows}
    known = [metric for part in page.one.parts for metric in metrics_of(part)]
    labels = {metric.key: metric.label for metric in known if metric.key in compared}
    if not labels:
        return {"stale": stale_note(known)}
    asked = page.given.get("metric", "")
    metric = asked if asked in labels else "chrf" if "chrf" in labels else next(iter(labels))
    chosen = page.narrowed(criterion=page.one.options.criterion, metric=metric)
    datasets = {campaign.name: campaign.dataset for campaign in page.study.campaigns}
    furthest: list[Any] = [
        {**row, "dataset": datasets.get(str(row.get("campaign")), page.study.campaigns[0].dataset)}
        for row in table_of(chosen, "disagreements").rows
    ]
    levels = [level for level in LEVELS if any(r["level"] == level for r in rows)]
    return {
        "card": card(page, "metric"),
        "prefill_warning": prefill_warning(page.study),
        "notes": table.notes,
        "levels": [_level_grid(rows, level, labels) for level in levels],
        "metric_field": Field("metric", "Metric", labels, metric),
        "metric_label": labels[metric],
        "has_scores": any(r["level"] == "segment" and r["metric"] == metric for r in rows),
        "disagreements": sorted(furthest, key=lambda row: -row["gap"])[:MOST_DISAGREEMENTS],
        "downloads": "correlations summary disagreements figure:metrics",
        "figure_options": {"criterion": page.one.options.criterion, "metric": metric},
    }


def _level_grid(rows: list[Row], level: str, labels: dict[str, str]) -> Grid:
    def line(row: Row) -> Line:
        unit = "translations" if level == "segment" else "systems"
        caution = ", may be trained on these ratings" * ("trained" in str(row["note"]))
        return Line(
            labels[str(row["metric"])], [entry(row, "value", 3)], f"{row['n']:,} {unit}{caution}"
        )

    own = [row for row in rows if row["level"] == level]
    grid = pivot(
        LEVELS[level],
        "Metric",
        own,
        line,
        lambda row: str(row["statistic"]).replace("_", " ").capitalize(),
    )
    grid = with_best(grid, dict.fromkeys(grid.headings, False))
    judges = [Entry(row.get("between_judges"), 3) for row in islice(own, len(grid.headings))]
    if any(found.value is not None for found in judges):
        grid.lines.append(Line("A judge", judges, "against the other judges"))
    return grid


@results_page("agreement", "Agreement")
def agreement(page: ResultsPage) -> Context:
    def pair(row: Row) -> Line:
        hint = ", ".join(filter(None, (str(row.get("campaign", "")), f"{row['n']:,} items")))
        return Line(f"{row['judge_a']} and {row['judge_b']}", [entry(row, "value", 3)], hint)

    def coefficient(row: Row) -> Line:
        counts = Entry(row["n"], None), Entry(row["judges"], None)
        return Line(row["name"], [entry(row, "value", 3), *counts], is_term=True)

    table, pairs = page.table("agreement"), page.table("judge-pairs")
    table = replace(table, rows=[row for row in table.rows if row["n"]], notes=table.notes[1:])
    return {
        "card": card(page, "agreement"),
        "agreement": listing(table, "Statistic", ["Value", "Items", "Judges"], coefficient),
        "pairs": pivot(
            pairs.title,
            "Judges",
            pairs.rows,
            pair,
            lambda row: KAPPA_NAMES[str(row["statistic"])],
            pairs.notes,
        ),
        "tags": without(table_of(page.whole, "tag-agreement"), "criterion"),
        "downloads": "agreement judge-pairs tag-agreement figure:agreement",
    }
