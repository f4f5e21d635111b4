"""Find a tab's header, which may take several rows, or come again above each of several blocks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from corpora.formats.grid import CellGrid, Known, Row, Tab, find_header, grid_of
from corpora.formats.headers import normalise_header
from importing.reading.scripts import sample_of, share_in_language
from importing.reading.sheets.cells import is_unscored, score_in
from importing.reading.sheets.words import (
    is_criterion_name,
    is_judge_name,
    is_system_name,
    role_named,
)

_MOST_TIERS = 3
_ROWS_COMPARED = 200
_ABOUT_THE_ROW = ("segment", "document", "source", "reference", "judge")


def blocks_of(tab: Tab, known: Known) -> list[Tab]:
    """Tables that stand one below another, each under its own title, are like tabs."""
    start, names = find_header(tab.rows, known)
    if tab.keys is not None or not names or not start:
        return [tab]
    header = tab.rows[start].cells
    titles = [index - 1 for index, row in enumerate(tab.rows) if row.cells == header]
    words = [set(tab.rows[index].cells) - {""} for index in titles]
    if any(len(title) != 1 for title in words) or len(set.union(*words)) < max(2, len(titles)):
        return [tab]
    return [
        replace(tab, name=f"{tab.name} {title.pop()}".strip(), rows=tab.rows[first + 1 : end])
        for title, (first, end) in zip(words, pairwise([*titles, len(tab.rows)]), strict=True)
    ]


def with_header(
    tab: Tab, known: Known, header_row: int | None, languages: Sequence[str]
) -> tuple[CellGrid, bool]:
    """The tab as a grid, and whether its header was put together from several rows."""
    rows = tab.rows
    if tab.keys is not None or header_row == 0:
        return grid_of(tab, known, header_row), False
    start, names = find_header(rows, known)
    if header_row:
        start = next((i for i, row in enumerate(rows) if row.number >= header_row), len(rows))
        if start == len(rows):
            return grid_of(tab, known, header_row), False
    elif not names and not _is_unlike_the_rest(rows[start], rows[start + 1 :], languages):
        grid = grid_of(tab, known, 0)
        grid.notes.append("No row names the columns, so the first row is data too.")
        return grid, False
    first = last = start
    while last - first + 1 < _MOST_TIERS and _continues_header(rows, first, last + 1, known):
        last += 1
    header = rows[last].cells
    for upper in reversed(rows[first:last]):
        header = _joined(upper.cells, header)
    while first and last - first + 1 < _MOST_TIERS and _groups(rows[first - 1], header):
        first -= 1
        header = _joined(rows[first].cells, header)
    if first < last:
        tiers = [row.cells for row in rows[first : last + 1]]
        body = [row._replace(cells=header) if row.cells in tiers else row for row in rows[last:]]
        tab = replace(tab, rows=rows[:first] + body)
    return grid_of(tab, known, rows[last].number), first < last


def _below(rows: Sequence[Row], place: int) -> list[str]:
    cells = (row.cells[place] for row in rows[:_ROWS_COMPARED] if place < len(row.cells))
    return sample_of(cell for cell in cells if not is_unscored(cell))


def _is_word_above_numbers(cell: str, below: Sequence[str]) -> bool:
    is_numeric = 2 * sum(score_in(text) is not None for text in below) > len(below)
    return is_numeric and not is_unscored(cell) and not score_in(cell)


def _is_unlike_the_rest(row: Row, rest: Sequence[Row], languages: Sequence[str]) -> bool:
    """A row of names has a word above numbers, or above another script."""
    for place, cell in enumerate(row.cells):
        if not cell or len(cell) > 40 or not (below := _below(rest, place)):
            continue
        if _is_word_above_numbers(cell, below):
            return True
        for language in filter(None, languages):
            is_odd = not share_in_language([cell], language)
            if is_odd and share_in_language(below, language) > 0.9 and cell[0].isalpha():
                return True
    return False


def _continues_header(rows: Sequence[Row], first: int, index: int, known: Known) -> bool:
    """Say whether this row names the columns that the row above it only groups."""
    if index + 1 >= len(rows):
        return False
    upper, lower = rows[index - 1].cells, rows[index].cells
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    has_groups = any(below and not above for above, below in pairs) or _has_repeats(upper)
    has_groups |= bool(upper[0]) and not lower[0]
    is_section_title = not any(lower[1:])
    if (
        is_section_title
        or not has_groups
        or any(len(cell) > 100 or score_in(cell) for cell in lower)
    ):
        return False
    rest = rows[index + 1 : index + 1 + _ROWS_COMPARED]
    columns = [(cell, _below(rest, place)) for place, cell in enumerate(lower) if cell]
    comes_again = any(row.cells == rows[first].cells for row in rest)
    if not comes_again and any(cell in below for cell, below in columns):
        return False
    are_known = len(columns) > 1 and all(known(cell) for cell, _ in columns)
    return are_known or any(_is_word_above_numbers(cell, below) for cell, below in columns)


def _has_repeats(names: Sequence[str]) -> bool:
    filled = [normalise_header(name) for name in names if name]
    return len(set(filled)) < len(filled)


def _groups(upper: Row, header: Sequence[str]) -> bool:
    """Say whether the row above the header names groups of its columns, and is no mere title."""
    places = [place for place, cell in enumerate(upper.cells) if cell]
    if places == [0] or any(len(cell) > 100 for cell in upper.cells):
        return False
    is_unnamed = [place >= len(header) or not header[place] for place in places]
    is_shared = [header[place : place + 1] == [upper.cells[place]] for place in places]
    if len(places) > 1 and (is_unnamed[0] or is_shared[0]) and not all(is_unnamed):
        return True
    # "Source: Facebook" is a title, and its cells stand side by side from the first column.
    is_spread = len(places) > 1 and places != list(range(len(places)))
    return is_spread or (_has_repeats(header) and len(places) > 1 and len(upper.cells) > 2)


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """Put each group's name before the names of its columns."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    counts = Counter(normalise_header(below) for _, below in pairs if below)
    repeated = [i for i, (_, below) in enumerate(pairs) if counts[normalise_header(below)] > 1]
    starts = [i for i, (above, below) in enumerate(pairs) if above and below and above != below]
    # A name that is centred over its group does not stand above the group's first column.
    shift = max(0, starts[0] - repeated[0]) if starts and repeated else 0
    groups = {start - shift: pairs[start][0] for start in starts}
    over_repeats = {
        groups.get(max((start for start in groups if start <= place), default=-1))
        for place in repeated
    }
    if len(over_repeats) < 2:
        # A heading such as "Results" adds nothing where it tells no columns apart.
        is_split = sum(role_named(below) in ("translation", "target") for below in lower) > 1
        groups = {
            place: name
            * (is_split or _is_a_name(name) or not any(map(str.isalpha, pairs[place][1])))
            for place, name in groups.items()
        }
    widest = max((end - start for start, end in pairwise(starts)), default=len(pairs))
    header, group, start = [], "", 0
    for place, (above, below) in enumerate(pairs):
        is_single = counts[normalise_header(below)] == 1
        if place in groups:
            group, start = groups[place], place
        elif (above and place not in starts) or (is_single and place - start >= widest):
            group = ""
        stands_alone = is_single and role_named(below) in _ABOUT_THE_ROW
        header.append(
            f"{group} {below}" if group and below and not stands_alone else below or above
        )
    return header


def _is_a_name(text: str) -> bool:
    return is_system_name(text) or is_judge_name(text) or is_criterion_name(text)
