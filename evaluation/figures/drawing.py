"""Draw in any process. Matplotlib is slow to load, so only a process that draws loads it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

MODULES = ("evaluation.figures.agreement", "matplotlib.backends.backend_pdf")
"""Helpers can load these ahead of time."""


def draw(
    sketch: tuple[str, Sequence[Any]], note: str, extensions: Sequence[str], font: Path
) -> dict[str, bytes]:
    from evaluation.figures.canvas import render

    return render(sketch, note, extensions, font)
