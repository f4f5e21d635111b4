"""JSON Lines, or one JSON array of objects, as a table."""

import json
import re
from collections.abc import Iterator
from typing import Any

from corpora.formats import limits
from corpora.formats.files import check_row_count
from corpora.formats.headers import normalise_header
from ground.errors import InputError
from ground.storable import UNSTORABLE

_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")


class _Number(str):
    """A number stays as it was written, so that the id 1.10 does not become 1.1."""


_DECODER = json.JSONDecoder(parse_int=_Number, parse_float=_Number, parse_constant=lambda _: None)


def read_objects(text: str, name: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The keys, and each object's line and values. Nested keys are joined with a dot."""
    header: list[str] = []
    columns: dict[str, int] = {}
    spellings: dict[str, int] = {}
    rows = []
    for row, value in read_values(text, name):
        if not isinstance(value, dict):
            raise InputError('Each row must be an object: {"source": "…"}.', file=name, row=row)
        cells: dict[int, str] = {}
        for key, cell in _flatten("", value):
            if UNSTORABLE.search(key + cell):
                raise InputError("There is a NUL or half of a character.", file=name, row=row)
            if key not in spellings:
                spellings[key] = columns.setdefault(normalise_header(key), len(columns))
                header.extend([key] * (len(columns) - len(header)))
            if cells.setdefault(spellings[key], cell) != cell:
                raise InputError(f'"{key}" is given twice.', file=name, row=row)
        rows.append((row, [cells.get(index, "") for index in range(len(header))]))
        if len(header) > limits.MAX_COLUMNS or len(header) * len(rows) > limits.MAX_CELLS:
            raise InputError("There are more keys than the limit allows.", file=name, row=row)
    return header, rows


def read_values(text: str, name: str, *, numbers_as_text: bool = True) -> Iterator[tuple[int, Any]]:
    """Each value of JSON Lines or of one array, with the line on which it starts."""
    check_row_count(text.count("\n"), name)
    decoder = _DECODER if numbers_as_text else json.JSONDecoder()
    text = text.rstrip()
    start = len(text) - len(text.lstrip())
    in_array = text.startswith("[", start) and text.endswith("]")
    position, end = (start + 1, len(text) - 1) if in_array else (0, len(text))
    line, counted = 1, 0
    while (gap := _BETWEEN_VALUES.match(text, position)) and gap.end() < end:
        line += text.count("\n", counted, gap.end())
        counted = gap.end()
        try:
            value, position = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            raise InputError(f"This is not valid JSON: {error.msg}.", file=name, row=line) from None
        except RecursionError:
            raise InputError("The JSON is nested too deeply.", file=name, row=line) from None
        except ValueError:
            raise InputError("A number has too many digits.", file=name, row=line) from None
        yield line, value


def _flatten(key: str, value: Any, depth: int = 0) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield key, value.replace("\r\n", "\n")
    elif isinstance(value, dict) and depth < 3:
        for inner, item in value.items():
            yield from _flatten(f"{key}.{inner}" if key else inner, item, depth + 1)
    elif isinstance(value, list) and all(type(item) is str for item in value):
        for number, item in enumerate(value, 1):
            yield (key if number == 1 else f"{key} {number}"), item
    else:
        yield key, "" if value is None else json.dumps(value, ensure_ascii=False)
