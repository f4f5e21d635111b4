"""One look for every figure. Meaning never rests on hue alone, so they survive a grey printer."""

import io
import re
import tempfile
import textwrap
import threading
import unicodedata
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import matplotlib
from fontTools import subset
from fontTools.ttLib import TTFont
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

WIDTH = 6.3
"""Inches: the text width of an A4 paper."""
INK, GREY, RULE = "#1c1c1c", "#666666", "#dddddd"
BLUE, ORANGE, NEUTRAL = "#0b5a94", "#f3bf63", "#f1f1f1"

_STYLE: dict[Any, Any] = {
    "font.size": 8.5,
    "text.color": INK,
    "text.parse_math": False,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": RULE,
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "svg.hashsalt": "daing",
}
# Without dates, the same data gives the same file.
_METADATA: dict[str, dict[str, Any]] = {
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None},
    "png": {},
}
_USUAL_CHARACTERS = (*range(0x20, 0x100), *range(0x3B1, 0x3CA), *range(0x2010, 0x2028), ord("−"))
"""These are Latin-1, the Greek letters that name statistics, punctuation and the minus sign."""
_POSTSCRIPT_NAME = 6
_lock = threading.Lock()
"""Matplotlib's settings and fonts are shared by every thread."""


def render(
    sketch: tuple[str, Sequence[Any]], footnote: str, extensions: Sequence[str], font: Path
) -> dict[str, bytes]:
    function, arguments = sketch
    with _lock, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        matplotlib.rcParams["font.family"] = _families(font)[0]
        layout = ConstrainedLayoutEngine(h_pad=0.07, w_pad=0.07)
        figure = Figure(figsize=(WIDTH, 2), layout=layout)
        resolve_name(f"evaluation.figures.{function}")(figure, *arguments)
        if footnote:
            lines = textwrap.wrap(footnote, 118)
            figure.set_figheight(figure.get_figheight() + 0.13 * len(lines))
            figure.supxlabel("\n".join(lines), x=0.01, ha="left", size=7, color=GREY)
        # Laid out once, so that every format shows the same and none depends on the others.
        if figure.axes:
            layout.execute(figure)
        figure.set_layout_engine(None)
        files = {extension: io.BytesIO() for extension in extensions}
        for extension, file in files.items():
            figure.savefig(file, format=extension, dpi=300, metadata=_METADATA[extension])
    return {extension: file.getvalue() for extension, file in files.items()}


@cache
def _families(woff2: Path) -> tuple[list[str], object]:
    """Give the fonts in the order that they are tried. Their folder lives as long as the cache."""
    # FreeType holds the files open to the end, and Windows then refuses to remove them.
    folder = tempfile.TemporaryDirectory(prefix="daing-font-", ignore_cleanup_errors=True)
    usual, burmese = Path(folder.name) / "usual.ttf", Path(folder.name) / "burmese.ttf"
    # Each PDF cuts its letters out of a font, which is far quicker if that font is small.
    with TTFont(font_manager.findfont("DejaVu Sans"), recalcTimestamp=False, lazy=True) as font:
        cutter = subset.Subsetter(subset.Options(glyph_names=True, notdef_outline=True))
        cutter.options.drop_tables += ["FFTM", "MATH"]
        cutter.populate(unicodes=_USUAL_CHARACTERS)
        cutter.subset(font)
        # An SVG knows a glyph by its font's name and its number, and the numbers have changed.
        for record in font["name"].names:
            if record.nameID == _POSTSCRIPT_NAME:
                record.string = "DejaVuSans-Usual"
        font.save(usual)
    # This is the pages' font, in a format that FreeType cannot read.
    with TTFont(woff2, recalcTimestamp=False) as font:
        font.flavor = None
        font.save(burmese)
    for path in (usual, burmese):
        entry = font_manager.FontEntry(str(path), name=path.stem, size="scalable")
        font_manager.fontManager.ttflist.append(entry)
    return [usual.stem, "DejaVu Sans", burmese.stem], folder


def begin(figure: Figure, title: str, height: float) -> None:
    figure.set_figheight(height + 0.1)
    figure.suptitle(short(title, 80), x=0.01, ha="left", size=10.5)


def nothing_to_draw(figure: Figure, reason: str) -> None:
    figure.set_figheight(0.9)
    figure.text(0.5, 0.55, textwrap.fill(reason, 90), ha="center", va="center", color=GREY)


def short(name: object, longest: int = 44) -> str:
    """Cut in the middle, because systems' names often differ only at the end."""
    text = " ".join(str(name).split())
    half = longest // 2
    return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"


def label_rows(axes: Axes, names: Sequence[object]) -> None:
    """The first name goes at the top."""
    axes.set_yticks(range(len(names)), [_two_lines(short(name)) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _two_lines(name: str) -> str:
    """Break a long name near its middle, after a slash, a hyphen or a space."""
    breaks = [match.end() for match in re.finditer("[/ -]", name)]
    if width_of(name) <= 34 or not breaks:
        return name
    middle = min(breaks, key=lambda place: abs(place - len(name) / 2))
    return f"{name[:middle].rstrip()}\n{name[middle:]}"


def width_of(text: str) -> int:
    """Count the letters. Marks above and below them take no room."""
    return sum(unicodedata.category(character) != "Mn" for character in text)


def ink_on(colour: Any) -> str:
    """Whichever of dark and white has more contrast, by relative luminance."""
    red, green, blue = (channel**2.2 for channel in to_rgb(colour))
    return INK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.24 else "white"


def digits_for(values: Sequence[float]) -> int:
    return 1 if max(map(abs, values), default=0) >= 20 else 2
