"""Figures that set systems side by side. Each takes the rows of a result table."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from evaluation.figures.canvas import (
    BLUE,
    GREY,
    NEUTRAL,
    ORANGE,
    begin,
    digits_for,
    ink_on,
    label_rows,
    short,
)
from evaluation.figures.plots import Point, Tile, matrix_height, plot_intervals, plot_matrix

Rows = Sequence[Mapping[str, Any]]

MOST_SYSTEMS_IN_A_MATRIX = 24
MOST_ERRORS = 18


def draw_scores(
    figure: Figure, name: str, rows: Rows, measure: str, what: str, prefix: str
) -> None:
    """`measure` is the column to show, `what` its name and `prefix` that of its interval."""
    begin(figure, f"{name} by system", 1.05 + 0.25 * len(rows))
    axes = figure.subplots()
    points = [
        Point(row["system"], row[measure], row.get(f"{prefix}ci_low"), row.get(f"{prefix}ci_high"))
        for row in rows
    ]
    plot_intervals(axes, points, digits_for([point.value for point in points]))
    label = f"{what.capitalize()} and 95% interval"
    label += " (lower is better)" if rows[0].get("lower_is_better") else " (higher is better)"
    lines = [i for i, (a, b) in enumerate(pairwise(rows)) if a.get("cluster") != b.get("cluster")]
    for place in lines:
        axes.axhline(place + 0.5, color=GREY, linewidth=0.7, linestyle=(0, (4, 3)))
    if lines:
        label += "\nEvery system above a dashed line differs from every system below it"
    if any(point.low is None for point in points):
        label += "\nA point without a line has too few ratings or documents for an interval"
    figure.set_figheight(figure.get_figheight() + 0.15 * label.count("\n"))
    axes.set_xlabel(label)


def draw_distribution(figure: Figure, name: str, rows: Rows) -> None:
    systems = list(dict.fromkeys(row["system"] for row in rows))
    labels = list(dict.fromkeys(row["label"] for row in rows))
    shares = {(row["system"], row["label"]): row.get("share") or 0 for row in rows}
    begin(figure, f"{name}: distribution of ratings", 1.35 + 0.27 * len(systems))
    axes = figure.subplots()
    left = [0.0] * len(systems)
    for step, label in enumerate(labels):
        colour = colormaps["Blues"](0.12 + 0.85 * step / max(1, len(labels) - 1))
        widths = [shares.get((system, label), 0) for system in systems]
        places = range(len(systems))
        axes.barh(
            places,
            widths,
            0.76,
            left,
            color=colour,
            ec="white",
            lw=0.6,
            label=f" {short(label, 20)}",
        )
        for place, width in enumerate(widths):
            if width >= 0.055:
                centre = left[place] + width / 2
                style: dict[str, Any] = {"ha": "center", "va": "center", "color": ink_on(colour)}
                axes.text(centre, place, f"{100 * width:.0f}", size=7.5, **style)
            left[place] += width
    label_rows(axes, systems)
    axes.set(xlim=(0, 1), xlabel="Share of ratings")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    columns = max(1, min(len(labels), 84 // (min(20, max(map(len, labels))) + 5)))
    lines = -(-len(labels) // columns)
    columns = -(-len(labels) // lines)
    figure.set_figheight(figure.get_figheight() + 0.17 * (lines - 1))
    # A legend fills its columns first, and a scale reads along the line.
    bars = [bar for first in range(columns) for bar in axes.containers[first::columns]]
    _legend_above(axes, ncols=columns, handles=bars)


def _legend_above(axes: Any, **options: Any) -> None:
    spacing = {"handlelength": 1, "handletextpad": 0.3, "columnspacing": 0.9, "borderpad": 0}
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), fontsize=7.5, **spacing, **options)


def draw_head_to_head(figure: Figure, name: str, systems: Sequence[str], rows: Rows) -> None:
    shown = systems[:MOST_SYSTEMS_IN_A_MATRIX]
    digits = digits_for([4 * row["difference"] for row in rows])
    tiles = {}
    for row in rows:
        a, b, difference = row["system_a"], row["system_b"], row["difference"]
        for pair, value in (((a, b), difference), ((b, a), -difference)):
            text = f"{value:+z.{digits}f}".replace("-", "−")
            if row.get("significant"):
                tiles[pair] = Tile(f"{text}*", BLUE if row["winner"] == pair[0] else ORANGE)
            else:
                tiles[pair] = Tile(text, NEUTRAL)
    begin(figure, f"{name}: head to head", matrix_height(shown, shown) + 0.45)
    axes = figure.subplots()
    plot_matrix(axes, shown, shown, tiles)
    cut = f" (the best {len(shown)} of {len(systems)})" if len(shown) < len(systems) else ""
    axes.set_xlabel(f"Row minus column{cut}; * marks a significant difference")
    keys = {"Row is better": BLUE, "Row is worse": ORANGE, "Not shown to differ": NEUTRAL}
    _legend_above(axes, ncols=3, handles=[Patch(color=c, label=k) for k, c in keys.items()])


def draw_errors(figure: Figure, title: str, unit: str, rows: Rows) -> None:
    totals: dict[str, float] = {}
    for row in rows:
        totals[row["error"]] = totals.get(row["error"], 0) + row["count"]
    errors = sorted(totals, key=lambda error: (-totals[error], error))[:MOST_ERRORS]
    every_system = list(dict.fromkeys(row["system"] for row in rows))
    systems = every_system[:MOST_SYSTEMS_IN_A_MATRIX]
    rates = {(row["error"], row["system"]): row.get("per_100") or 0 for row in rows}
    highest = max(rates.values()) or 1
    tiles = {
        (error, system): Tile(f"{rate:.1f}", colormaps["Blues"](0.04 + 0.56 * rate / highest))
        for error in errors
        for system in systems
        for rate in [rates.get((error, system), 0)]
    }
    begin(figure, title, matrix_height(errors, systems) + 0.2)
    axes = figure.subplots()
    plot_matrix(axes, errors, systems, tiles)
    label = f"Count per 100 {unit}"
    if len(errors) < len(totals):
        label += f"; the {len(errors)} most common of {len(totals)} kinds"
    if len(systems) < len(every_system):
        label += f"; {len(systems)} of {len(every_system)} systems"
    axes.set_xlabel(label)
