"""What every dataset reader produces: segments as they were read, before they are stored."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain

from corpora.formats import limits
from corpora.formats.headers import FIRST_REFERENCE
from ground.errors import InputError
from importing.reading.matching import match_places


@dataclass(slots=True)
class ReadSegment:
    file: str
    row: int
    key: str = ""
    """It is empty where the file gives no id."""
    source: str = ""
    """Empty where the file only adds to a segment that is known by its id."""
    document: str = ""
    tags: dict[str, str] = field(default_factory=dict)
    references: dict[str, str] = field(default_factory=dict)
    translations: dict[str, str] = field(default_factory=dict)
    other_places: dict[str, tuple[str, int]] | None = None
    """This is the file and row of each reference or translation that is not beside its source."""

    def error(self, message: str, about: str = "") -> InputError:
        file, row = self.place_of(about)
        return InputError(message, file=file, row=row)

    def place_of(self, about: str) -> tuple[str, int]:
        return (self.other_places or {}).get(about, (self.file, self.row))

    def absorb(self, other: "ReadSegment") -> None:
        """Take in another row about the same segment."""
        if other.source != self.source:
            self.source = self._agreed(other, self.source, other.source, "a different source")
        if other.document != self.document:
            self.document = self._agreed(other, self.document, other.document, "another document")
        self.tags.update(other.tags)
        for kind, mine, theirs in (
            ("reference", self.references, other.references),
            ("translation", self.translations, other.translations),
        ):
            for name, text in theirs.items():
                if name not in mine:
                    mine[name] = text
                    self.other_places = self.other_places or {}
                    self.other_places[name] = other.place_of(name)
                elif mine[name] != text:
                    named = "" if name == FIRST_REFERENCE else f' for "{name}"'
                    raise self._conflict(other, f"a different {kind}{named}", name)

    def _agreed(self, other: "ReadSegment", mine: str, theirs: str, difference: str) -> str:
        if mine and theirs:
            raise self._conflict(other, difference)
        return mine or theirs

    def _conflict(self, other: "ReadSegment", difference: str, about: str = "") -> InputError:
        file, row = self.place_of(about)
        earlier = f"row {row}" if file == other.file else f"{file}, row {row}"
        what = f'The id "{self.key}"' if self.key else "This segment"
        return other.error(
            f"{what} is repeated with {difference} from that in {earlier}. "
            "Correct one of the rows, or give each segment its own id.",
            about,
        )


@dataclass
class Corpus:
    source_language: str
    target_language: str
    format: str = ""
    entries: list[ReadSegment] = field(default_factory=list)
    varieties: dict[str, str] = field(default_factory=dict)
    """This gives the variety of each reference label."""
    files_of: dict[str, str] = field(default_factory=dict)
    """This names the file of each reference label or system that has a file to itself."""
    notes: list[str] = field(default_factory=list)
    origin: str = ""
    is_widely_trained_on: bool = False

    def add(self, entries: Sequence[ReadSegment]) -> list[ReadSegment]:
        """Add one file's entries, and return for each the entry that now holds its segment."""
        holders = []
        by_key = {entry.key: entry for entry in self.entries if entry.key}
        unkeyed = [entry for entry in entries if not entry.key]
        earlier = list(self.entries) if unkeyed else []
        places = iter(
            match_places(
                [(entry.document, entry.source) for entry in earlier],
                [(entry.document, entry.source) for entry in unkeyed],
            )
        )
        for entry in entries:
            if entry.key:
                first = by_key.setdefault(entry.key, entry)
            else:
                first = entry if (place := next(places)) is None else earlier[place]
            holders.append(first)
            if first is not entry:
                first.absorb(entry)
                continue
            self.entries.append(entry)
            if len(self.entries) > limits.MAX_SEGMENTS:
                raise entry.error(TOO_MANY_SEGMENTS)
        return holders

    def error(self, entry: ReadSegment, about: str, message: str) -> InputError:
        """An error at the place where a reference or translation was read."""
        file, row = entry.place_of(about)
        return InputError(message, file=self.files_of.get(about, file), row=row)

    def system_names(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(e.translations for e in self.entries)))

    def reference_labels(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(e.references for e in self.entries)))


TOO_MANY_SEGMENTS = (
    f"There are more segments than the limit of {limits.MAX_SEGMENTS:,} for a dataset."
)


class SwappedLanguages(InputError):
    """The file fits the dataset's languages only the other way round."""


def with_text(entries: Collection[ReadSegment]) -> list[ReadSegment]:
    """The entries, or none if they are only ids."""
    return list(entries) if any(e.source or e.translations or e.references for e in entries) else []
