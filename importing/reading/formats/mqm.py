"""MQM TSV, as Google publishes it and Marot reads it: a row for each error."""

from collections.abc import Iterable

from annotation.formats.marks import Mark, category_key
from annotation.formats.mqm_cells import read_cell, read_sentence
from corpora.formats.files import InputFile
from corpora.formats.grid import CellGrid, read_grid, restore_whole_numbers
from corpora.formats.headers import alias_table, normalise_header
from ground.errors import InputError
from importing.reading import own_export
from importing.reading.corpus import ReadSegment
from importing.reading.formats.mqm_copies import Copies
from importing.reading.options import ReadOptions
from importing.reading.rating_records import CriterionRecord, RatingRecord, RatingsFile

_ROLES = alias_table(
    {
        "system": ["sys", "model"],
        "doc": ["document", "doc name"],
        "number": ["doc id", "doc seg id"],
        "id": ["seg id", "global seg id", "segment", "segment id"],
        "rater": ["judge", "annotator", "rater id"],
        "source": ["src"],
        "target": ["tgt", "translation"],
        "category": ["error category", "error type"],
        "severity": [],
        "comment": ["comments", "note"],
        "weights": [],
        "provenance": [],
    }
)
_USUAL_ORDER = list(dict.fromkeys(_ROLES.values()))[:9]
_NO_ERROR = ("no-error", "no error", "no_error")
_CONTROL = "hotw-test"
_SIDES = {"target": "translation", "source": "source"}

Place = tuple[str, str, str]
"""A segment's document, its number in the document, and its id in the test set."""


def role_of(header: str) -> str | None:
    return _ROLES.get(normalise_header(header))


def read_mqm(file: InputFile, options: ReadOptions) -> RatingsFile:
    grid = read_grid(file, role_of)
    roles = _roles(grid)
    result = RatingsFile(file.name, "mqm", len(grid.rows), notes=list(grid.notes))
    result.criteria["mqm"] = CriterionRecord(kind="spans", lower_is_better=True)
    # Daing's own export has its ids exactly as they are stored.
    if "provenance" not in roles:
        for role in roles.keys() & {"id", "number"}:
            result.ids_lost_point |= restore_whole_numbers(grid.rows, roles[role])
    rows = [(row.number, _by_role(row.cells, roles)) for row in grid.rows]
    keys = _segment_keys(_place(cells) for _, cells in rows)
    ratings: dict[tuple[str, str, str], RatingRecord] = {}
    copies = Copies(result)
    for row, cells in rows:
        for role in ("system", "rater", "severity"):
            if not cells[role] and cells["category"].casefold() not in _NO_ERROR:
                raise result.error(f"The {role} is empty.", row)
        who = keys[_place(cells)], cells["system"], cells["rater"]
        if who not in ratings:
            ratings[who] = RatingRecord(row, *who, "mqm", marks=[])
        _add_row(result, copies, ratings[who], row, cells)
    copies.settle()
    if rows:
        try:
            result.criteria["mqm"].weights = own_export.weights_from(rows[0][1])
        except InputError as error:
            raise result.error(error.message, rows[0][0]) from None
    result.ratings = list(ratings.values())
    return result


def _roles(grid: CellGrid) -> dict[str, int]:
    roles = {role: i for i, name in enumerate(grid.header) if (role := role_of(name))}
    if grid.header_row is None and len(grid.header) >= len(_USUAL_ORDER):
        return dict(zip(_USUAL_ORDER, range(len(grid.header)), strict=False))
    missing = [name for name in ("system", "rater", "category", "severity") if name not in roles]
    if "id" not in roles and "number" not in roles:
        missing.append("seg_id")
    if missing:
        raise grid.error(f"An MQM file needs the columns: {', '.join(missing)}.", grid.header_row)
    return roles


def _by_role(cells: list[str], roles: dict[str, int]) -> dict[str, str]:
    return {role: cells[i] if role in _SIDES else read_cell(cells[i]) for role, i in roles.items()}


def _place(cells: dict[str, str]) -> Place:
    return cells.get("doc", ""), cells.get("number", ""), cells.get("id", "")


def _segment_keys(places: Iterable[Place]) -> dict[Place, str]:
    """The test set's id where that is unique. Marot lets it be a constant."""
    distinct = list(dict.fromkeys(places))
    for parts in ((2,), (0, 1), (0, 2)):
        keys = {place: ":".join(filter(None, (place[i] for i in parts))) for place in distinct}
        if len(set(keys.values()) - {""}) == len(distinct):
            return keys
    return {place: ":".join(place) if any(place) else "" for place in distinct}


def _add_row(
    result: RatingsFile, copies: Copies, rating: RatingRecord, row: int, cells: dict[str, str]
) -> None:
    if (key := rating.segment) not in result.segments:
        result.segments[key] = ReadSegment(result.name, row, key, document=cells.get("doc", ""))
    own_export.read_provenance(result, cells.get("provenance", ""))
    severity = cells["severity"].casefold()
    if severity == _CONTROL:
        # The rater did see the segment, so it stays rated. The row's text has a planted error.
        result.leave_out(row, "a control with a planted error (HOTW-test)")
        return
    if (comment := cells.get("comment", "")) and comment not in rating.comment.split("\n"):
        rating.comment = f"{rating.comment}\n{comment}".strip()
    sides = {side: read_sentence(cells[role]) for role, side in _SIDES.items() if role in cells}
    mark = None
    if severity not in _NO_ERROR and cells["category"].casefold() not in _NO_ERROR:
        places = (_marked(side, pieces) for side, pieces in sides.items() if len(pieces) > 1)
        mark = Mark(*next(places, ("missing", 0, 0, "")), severity, category_key(cells["category"]))
        assert rating.marks is not None
        rating.marks.append(mark)
    for side, pieces in sides.items():
        copies.add(rating, row, side, "".join(pieces), mark)


def _marked(side: str, pieces: list[str]) -> tuple[str, int, int, str]:
    """Published files have the odd span that is never closed. It runs to the end."""
    before, *rest = pieces
    quoted = "".join(rest[:-1] or rest)
    return side, len(before), len(before) + len(quoted), quoted
