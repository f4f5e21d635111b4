"""The direction of a table's rows: as a column states it, or as its names and texts show."""

from collections import defaultdict
from collections.abc import Sequence

from corpora.formats.grid import Row
from importing.reading.directions import (
    UNKNOWN,
    Direction,
    describe,
    direction_in,
    direction_of_text,
    filled_in,
    guess_languages,
    known_language,
)
from importing.reading.options import ReadOptions
from importing.reading.records import Choice, Question
from importing.reading.scripts import scripts_differ
from importing.reading.sheets import words
from importing.reading.sheets.contents import Columns, DraftColumn
from importing.reading.sheets.text_columns import header_parts


def rows_by_direction(columns: Columns, options: ReadOptions) -> dict[Direction, list[Row]]:
    """A row that states no direction has that of the row above it."""
    rows = columns[0].rows
    pair, source, target = map(
        columns.first, ("language-pair", "source-language", "target-language")
    )
    if pair:
        directions = {cell: direction_in(cell, options.languages)[0] for cell in set(pair.cells)}
        stated = [directions[cell] for cell in pair.cells]
    elif source or target:
        sides = [side.cells if side else [""] * len(rows) for side in (source, target)]
        codes = {name: name and (known_language(name) or name) for name in {*sides[0], *sides[1]}}
        stated = [(codes[one], codes[other]) for one, other in zip(*sides, strict=True)]
    elif not (stated := _by_scripts(columns, options)):
        return {UNKNOWN: list(rows)}
    found = set(stated) - {UNKNOWN}
    if len(found) < 2:
        return {found.pop() if found else UNKNOWN: list(rows)}
    groups, last = defaultdict(list), next(filter(any, stated))
    for row, direction in zip(rows, stated, strict=True):
        last = direction if any(direction) else last
        groups[last].append(row)
    return groups


def _by_scripts(columns: Columns, options: ReadOptions) -> list[Direction]:
    """Each row's direction, where a study's sheet has both and no column says which."""
    source, pair = columns.first("source"), options.pair
    if not source or not pair or options.expects != "study" or not scripts_differ(*pair):
        return []
    others = columns.of("reference", "translation", "target", "")
    target = next((c for c in others if c.is_prose and c.share_filled > 0.9), None)
    if not target or not 0.05 < source.share_in(pair[0]) < 0.95:
        return []

    def way(one: str, other: str) -> Direction:
        there, back = direction_of_text([one], pair), direction_of_text([other], pair)
        return there if there == back[::-1] else UNKNOWN

    ways = list(map(way, source.cells, target.cells))
    fewest = min(ways.count(pair), ways.count(pair[::-1]))
    return ways if fewest > max(1, len(ways) // 20) else []


def find_direction(
    columns: Columns, tab: str, file: str, options: ReadOptions
) -> tuple[Direction, list[Question]]:
    """The direction that the table itself shows, which is unknown for ratings without text."""
    pair: Sequence[str] = options.pair or ()
    texts = [
        c for c in columns.of("", "source", "reference", "translation", "target") if c.is_prose
    ]
    named = columns.first("source") or next(filter(_says_source, texts), None)
    plain = [c for c in texts if not c.role and not words.is_system_name(c.typed)]
    is_remark = [words.mentions(column.typed, words.COMMENTS) for column in plain]
    if not all(is_remark) or any(column.is_numeric for column in columns.of("", "score")):
        plain = [column for column, remark in zip(plain, is_remark, strict=True) if not remark]
    source = named or next(iter(plain), None)
    target = next((c for c in texts if c.role or words.is_system_name(c.typed)), None)
    by_tab, by_file = (_by_name(name, pair) for name in (tab, file))
    by_headers = _by_headers(
        [c for c in texts if c is source] + [c for c in texts if c is not source], pair
    )
    if not pair:
        pair = next((found for found in (by_tab, by_headers) if all(found)), ())
    elif set(by_file) != set(pair):
        by_file = UNKNOWN
    by_text = direction_of_text(source.sample, pair) if source and pair else UNKNOWN
    if target and pair and not named:
        by_target = direction_of_text(target.sample, pair)[::-1]
        is_plain = target.role in ("reference", "translation") and all(by_target)
        by_headers = by_target if is_plain else by_headers
        by_text = by_target if is_plain or not source else by_text
    if all(options.direction) and not named:
        # Columns that are named after their languages serve either direction.
        return by_tab, []
    if set(by_tab) != set(pair):
        order = [by_tab, by_text]
    else:
        order = [by_text, by_tab] if named else [by_tab]
    order += [by_headers, by_text, by_file] if named else [by_file, by_headers, by_text]
    if found := next((direction for direction in order if all(direction)), None):
        return found, []
    if not pair:
        others = [cell for column in texts if column is not source for cell in column.sample[:20]]
        english = options.expects != "ratings"
        guessed = guess_languages(source.sample if source else [], others, english=english)
        return filled_in(by_headers, guessed), []
    if not source or not source.sample or any(options.direction):
        return UNKNOWN, []
    choices = [
        Choice(describe(way), "directions", f"{tab or file}={','.join(way)}")
        for way in ((pair[0], pair[1]), (pair[1], pair[0]))
    ]
    return (pair[0], pair[1]), [Question("Which way does this go?", choices)]


def _by_name(name: str, pair: Sequence[str]) -> Direction:
    """A file called `no-id` is not Norwegian to Indonesian, so one language must be likely."""
    direction = direction_in(name, pair)[0]
    return direction if {"en", "my", *pair} & set(direction) else UNKNOWN


def _says_source(column: DraftColumn) -> bool:
    return any(words.role_named(part) == "source" for part in header_parts(column.typed))


def _by_headers(texts: Sequence[DraftColumn], pair: Sequence[str]) -> Direction:
    """Columns such as `English` and `Jinghpaw`, the source's first."""
    found = [
        next(
            (
                code
                for part in (column.typed, *header_parts(column.typed))
                if (code := known_language(part))
                and (code in pair or len(part) > 3 or part == code[:2])
            ),
            "",
        )
        for column in texts
    ]
    if not found or not found[0]:
        return UNKNOWN
    others = [code for code in (*found, *pair) if code and code != found[0]]
    if pair and found[0] not in pair:
        return UNKNOWN
    return found[0], next((code for code in others if not pair or code in pair), "")
