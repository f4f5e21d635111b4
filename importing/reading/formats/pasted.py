"""One column of cells, as it is copied from a spreadsheet."""

import re

from corpora.formats.delimited import split_lines
from corpora.formats.files import InputFile, decode, read_lines, trim

# A spreadsheet wraps a cell that holds a line break or a quotation mark, and doubles the marks.
_CELL = re.compile(r'"((?:[^"]++|"")*+)"(?=\n)\n|([^\n]*)\n')


def read_pasted(file: InputFile, count: int | None) -> list[str]:
    """The cells. Where `count` are expected and only the plain lines fit that, the lines."""
    lines = read_lines(file)
    text = "\n".join(split_lines(decode(file))).removesuffix("\n") + "\n"
    cells = [trim(_unwrapped(match)) for match in _CELL.finditer(text)]
    if count is None:
        return cells
    for found in (cells, lines):
        if len(found) >= count and not any(found[count:]):
            return found[:count]
    filled = list(filter(None, cells))
    is_double_spaced = not any(cells[1::2])
    # One empty cell and one cell of two lines would also come to the right number.
    if len(filled) == count and is_double_spaced:
        return filled
    raise file.error(
        f"The line counts differ: there are {len(cells):,} lines for {count:,} segments. Give one "
        "line for every segment, in order, or copy the cells from a spreadsheet.",
        min(len(cells), count) + 1,
    )


def _unwrapped(match: re.Match[str]) -> str:
    if match[1] is None or not ("\n" in match[1] or '""' in match[1]):
        return match[0]
    return match[1].replace('""', '"')
