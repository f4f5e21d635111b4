"""The lines of a test set in JSON Lines, each with its place for messages."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import webencodings

from corpora.formats.files import InputFile, decode
from corpora.formats.json_lines import read_values
from ground.errors import InputError
from ground.storable import UNSTORABLE
from importing.reading.records import LeftOut, ReadStudy

_KEY = re.compile(r'"(\w+)"\s*:')
# The first line of WMT's ratings holds some fifty translations.
_START_BYTES = 500_000


@dataclass(slots=True)
class PublishedLine:
    file: str
    row: int
    fields: Mapping[str, Any]

    def text(self, key: str, *, required: bool = False) -> str:
        if required and self.fields.get(key) is None:
            raise self.error(f"This line has no “{key}”.")
        return self.as_text(self.fields.get(key), key)

    def as_text(self, value: object, what: str) -> str:
        if isinstance(value, dict | list) or UNSTORABLE.search(text := str(value)):
            raise self.error(f"“{what}” is not text.")
        return "" if value is None else text.replace("\r\n", "\n").strip()

    def mapping(self, key: str) -> dict[str, Any]:
        value = self.fields.get(key) or {}
        if not isinstance(value, dict):
            raise self.error(f"“{key}” is not an object.")
        return {self.as_text(name, key): inner for name, inner in value.items()}

    def tags(self, *keys: str) -> dict[str, str]:
        return {key: value for key in keys if (value := self.text(key))}

    def error(self, message: str) -> InputError:
        return InputError(message, file=self.file, row=self.row)

    def leave_out(self, study: ReadStudy, reason: str) -> None:
        for earlier in reversed(study.left_out):
            if (earlier.file, earlier.reason) == (self.file, reason):
                if earlier.rows[-1] != self.row:
                    earlier.rows.append(self.row)
                return
        study.left_out.append(LeftOut(self.file, "", reason, [self.row]))


def keys_in(file: InputFile) -> set[str]:
    """The keys at the start of a JSON file, which say whose format it is."""
    # It is not strict, because the cut may fall inside a character.
    start: str = webencodings.decode(file.data[:_START_BYTES], "utf-8")[0].lstrip()
    return set(_KEY.findall(start)) if start.startswith(("{", "[")) else set()


def lines_of(file: InputFile) -> Iterator[PublishedLine]:
    for row, value in read_values(decode(file), file.name, numbers_as_text=False):
        if not isinstance(value, dict):
            raise file.error("Each line must be a JSON object.", row)
        yield PublishedLine(file.name, row, value)
