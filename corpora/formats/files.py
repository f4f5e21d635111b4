"""From a file's bytes to its text and its lines."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

import webencodings

from corpora.formats import limits
from ground.errors import InputError

PASTED = "pasted text"
SAVE_AS_UNICODE = 'Save it as "CSV UTF-8", as UTF-8 text or as XLSX.'


@dataclass(frozen=True)
class InputFile:
    name: str
    data: bytes = field(repr=False)

    def __post_init__(self) -> None:
        check_size(len(self.data), self.name)

    @classmethod
    def from_path(cls, path: str | Path, name: str = "") -> "InputFile":
        name = name or str(path)
        try:
            check_size(Path(path).stat().st_size, name)
            with Path(path).open("rb") as stream:
                # A pipe reports no size, so the read has its own bound.
                return cls(name, stream.read(limits.MAX_BYTES + 1))
        except OSError as error:
            raise InputError(f"The file cannot be read: {error.strerror}.", file=name) from None

    @classmethod
    def pasted(cls, text: str) -> "InputFile":
        return cls(PASTED, text.encode("utf-8", "surrogatepass"))

    def error(self, message: str, row: int | None = None) -> InputError:
        return InputError(message, file=self.name, row=row)

    @property
    def is_pasted(self) -> bool:
        return self.name == PASTED

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem


def distinct_names(names: Sequence[str]) -> list[str]:
    """Number the repeats among the names of files or columns: `text`, `text (2)`."""
    taken: dict[str, str] = {}
    for name in names:
        free, number = name, 1
        while free.casefold() in taken:
            number += 1
            free = f"{name} ({number})"
        taken[free.casefold()] = free
    return list(taken.values())


def check_size(size: int, name: str = "") -> None:
    if size > limits.MAX_BYTES:
        raise InputError(
            f"This is more than the limit of {limits.MAX_BYTES // limits.MEGABYTE} MB. "
            "Split the data and import the parts one by one.",
            file=name,
        )


def decode(file: InputFile) -> str:
    """The text of a file in UTF-8, or in the encoding that its byte-order mark names."""
    try:
        text: str = webencodings.decode(file.data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        raise file.error(
            f"The file is not UTF-8 or UTF-16 text. {SAVE_AS_UNICODE}",
            error.object.count(b"\n", 0, error.start) + 1,
        ) from None
    if (position := text.find("\0")) >= 0:
        raise file.error(
            f"There is a NUL character, so the file is damaged or not text. {SAVE_AS_UNICODE}",
            text.count("\n", 0, position) + 1,
        )
    return text


def check_row_count(count: int, name: str) -> None:
    if count > limits.MAX_ROWS:
        raise InputError(f"There are more rows than the limit of {limits.MAX_ROWS:,}.", file=name)


def check_part_count(count: int, name: str) -> None:
    if count > limits.MAX_PARTS:
        things = "sheets, datasets or language pairs"
        raise InputError(
            f"There are more {things} than the limit of {limits.MAX_PARTS}.", file=name
        )


def trim(text: str) -> str:
    # Files that were joined end to end carry byte-order marks at the start of inner lines.
    return text.strip().lstrip("\ufeff")


def read_lines(file: InputFile) -> list[str]:
    """Every line, empty ones too, without outer spaces. U+2028 and its kind do not end a line."""
    text = decode(file)
    ending = "\n" if "\n" in text.rstrip() or "\r" not in text.rstrip() else "\r"
    check_row_count(text.count(ending), file.name)
    lines = text.split(ending)
    if not lines[-1].strip("\n"):
        lines.pop()
    return [trim(line) for line in lines]


def read_aligned(files: Sequence[InputFile]) -> list[list[str]]:
    """The lines of files that must match line for line. The lists are equally long."""
    columns = [read_lines(file) for file in files]
    lengths = [_length_without_empty_end(lines) for lines in columns]
    if all(len(lines) >= max(lengths) for lines in columns):
        return [lines[: max(lengths)] for lines in columns]
    filled = [[line for line in lines if line] for lines in columns]
    if len({len(lines) for lines in filled}) == 1:
        return filled
    odd = next(index for index, length in enumerate(lengths) if length != lengths[0])
    raise files[odd].error(
        f"The line counts differ: this file has {lengths[odd]:,} lines and {files[0].name} has "
        f"{lengths[0]:,}. Each needs one line for every segment.",
        min(lengths[odd], lengths[0]) + 1,
    )


def read_exactly(file: InputFile, count: int) -> list[str]:
    """One line for each of `count` segments. An empty line is an empty text."""
    lines = read_lines(file)
    length = _length_without_empty_end(lines)
    if length <= count <= len(lines):
        return lines[:count]
    if len(filled := [line for line in lines if line]) == count:
        return filled
    raise file.error(
        f"The line counts differ: there are {length:,} lines for {count:,} segments. "
        "Give one line for every segment, in order.",
        min(length, count) + 1,
    )


def _length_without_empty_end(lines: Sequence[str]) -> int:
    length = len(lines)
    while length and not lines[length - 1]:
        length -= 1
    return length
