"""Find which segment each row is about, and gather the segments' texts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from operator import itemgetter

from corpora.formats import limits
from corpora.formats.grid import CellGrid, Row, restore_whole_numbers
from ground.errors import InputError
from importing.reading.corpus import TOO_MANY_SEGMENTS, ReadSegment
from importing.reading.options import ReadOptions
from importing.reading.rating_records import ONLY_SYSTEM
from importing.reading.sheets.contents import Columns, DraftColumn
from importing.reading.spelling import plain_digits, plain_id, plain_name, same_text

Systems = dict[str, str]
"""The system that a row names for each of its places. The one place of a long table is ``""``."""

_SUBNUMBERED = re.compile(r"\d+\.(?!0$)\d+")
_MOST_EXAMPLES = 20


class Spellings:
    """`Google` and `google` are one system, in every tab of a study."""

    def __init__(self) -> None:
        self.first: dict[tuple[str, str], str] = {}
        self.merged: dict[str, None] = {}

    def of(self, role: str, name: str, plain: str = "") -> str:
        first = self.first.setdefault((role, plain or plain_name(name)), name)
        if first != name:
            self.merged[f"“{name}” as “{first}”"] = None
        return first

    def notes(self) -> list[str]:
        examples = ", ".join(list(self.merged)[:_MOST_EXAMPLES])
        return [f"Other spellings of one name or id were merged: {examples}."] * bool(examples)


class SegmentReader:
    def __init__(
        self, grid: CellGrid, columns: Columns, options: ReadOptions, spellings: Spellings
    ):
        self.grid, self.options, self.spellings = grid, options, spellings
        self.place = {column.role: column.place for column in columns}
        self.named = {
            role: [(column.place, column.name) for column in columns.of(role)]
            for role in ("tag", "reference", "output", "system")
        }
        self.is_export, self.is_rated = bool(columns.of("detail")), columns.is_rated
        self.has_post_edits = any(column.name == "edit" for column in columns.of("detail"))
        self.names: dict[str, dict[str, str]] = defaultdict(dict)
        rated = {column.system for column in columns.of("score")}
        self.named["output"] += [found for found in self.named["reference"] if found[1] in rated]
        self.outputs = {name: self.name("system", name) for _, name in self.named["output"]}
        self.answer_places = [c.place for c in columns.of("judge", "criterion", "metric-name")]
        self.entries: dict[object, ReadSegment] = {}
        self.previous: tuple[ReadSegment, list[tuple[Row, Systems]]] | None = None
        """The last segment, and the rows in a run that it has had."""
        self.heading: ReadSegment | None = None
        self.system_cells = _cells_in(columns.of("system"))
        self.systems: dict[object, Systems] = {}
        self.is_long = (
            bool(self.answer_places or self.named["system"]) and len(columns.of("system")) < 2
        )
        self.texts_in = _cells_in(
            columns.of("segment", "document", "source", "reference", "output", "tag")
        )
        self.spelt: dict[object, ReadSegment] = {}
        """The entries of a long table, by the cells that gave them their id and texts."""
        self.has_added = False
        """This says whether the last row said anything new about its segment."""
        self.occurrences: Counter[object] = Counter()
        self.order: dict[object, dict[object, int]] = defaultdict(dict)
        self.varying: set[str] = set()
        self.gaps: Counter[str] = Counter()
        self.goes_by_order = not columns.of("segment", "source") and not columns.is_form
        self.ids_lost_point = self._restore_whole_numbers()
        self.ids_restart = self._ids_restart_in_each_document()
        # Beside 1.1, the ids 1 and 1.0 may be two segments.
        is_subnumbered = self.is_rated and any(map(_SUBNUMBERED.fullmatch, self._all("segment")))
        self.plain_id = plain_digits if is_subnumbered else plain_id
        self.has_every_reference = all(
            row.cells[place] for place, _ in self.named["reference"] for row in grid.rows
        )

    def _all(self, role: str) -> list[str]:
        return [row.cells[self.place[role]] for row in self.grid.rows] if role in self.place else []

    def cell(self, row: Row, role: str) -> str:
        return row.cells[self.place[role]] if role in self.place else ""

    def name(self, role: str, typed: str) -> str:
        """A name as it is stored. Daing's own export has told its names apart already."""
        if role == "segment" and not self.is_rated and typed[:1] != '"':
            return typed
        if typed not in (names := self.names[role]):
            names[typed] = typed if self.is_export or not typed else self._respelt(role, typed)
        return names[typed]

    def _respelt(self, role: str, typed: str) -> str:
        if self.grid.delimiter == "\t" and not self.options.quotes_are_text:
            typed = typed[1:-1] if len(typed) > 2 and typed[0] == typed[-1] == '"' else typed
        if role != "segment":
            return self.spellings.of(role, typed)
        return self.spellings.of(role, typed, self.plain_id(typed)) if self.is_rated else typed

    def _restore_whole_numbers(self) -> bool:
        if self.is_export or self.options.expects == "scores":
            return False
        if "document" in self.place:
            restore_whole_numbers(self.grid.rows, self.place["document"])
        return "segment" in self.place and restore_whole_numbers(
            self.grid.rows, self.place["segment"]
        )

    def _ids_restart_in_each_document(self) -> bool:
        """Every document begins with the same id. One id in two documents is otherwise a slip."""
        if "document" not in self.place or len(set(self._all("segment"))) == len(self.grid.rows):
            return False
        firsts: dict[str, set[str]] = {name: set() for name in self._all("document") if name}
        for document, key in zip(self._all("document"), self._all("segment"), strict=False):
            if document and len(key) < 4:
                firsts[document].add(plain_id(key))
        return len(firsts) > 1 and bool(set.intersection(*firsts.values()) & {"0", "1"})

    def systems_in(self, row: Row) -> Systems:
        typed = self.system_cells(row.cells)
        if typed not in self.systems:
            slots = self.named["system"]
            names = {slot: self.name("system", row.cells[place]) for place, slot in slots}
            self.systems[typed] = names or {"": self.options.system_name or ONLY_SYSTEM}
        return self.systems[typed]

    def system_of(self, column: DraftColumn, systems: Systems) -> str:
        """The system that a column is about, in a row that names these."""
        if (system := systems.get(column.system)) is None and column.system:
            return self.name("system", column.system)
        if not system:
            raise InputError("The system is empty. Fill it in on every row.")
        return system

    def again(self, row: Row, systems: Systems) -> ReadSegment | None:
        """The entry whose id and texts this row repeats exactly, as rows of a long table do."""
        if not self.spelt or not (entry := self.spelt.get(self.texts_in(row.cells))):
            return None
        self.has_added = False
        if "translation" in self.place:
            system, text = systems.get(""), row.cells[self.place["translation"]]
            self.has_added = system not in entry.translations
            if not system or not text or entry.translations.setdefault(system, text) != text:
                return None
            if self.has_added:
                entry.other_places = entry.other_places or {}
                entry.other_places[system] = self.grid.file, row.number
        self.previous = entry, [(row, systems)]
        return entry

    def entry_in(self, row: Row, systems: Systems) -> ReadSegment:
        cells, keeps_empty = row.cells, self.options.empty_is_output
        keeps_empty |= self.goes_by_order and self.options.adds_system
        translations = {
            systems.get(name) or self.outputs[name]: cells[place]
            for place, name in self.named["output"]
            if cells[place] or keeps_empty
        }
        if "translation" in self.place:
            system, text = systems.get("", ""), cells[self.place["translation"]]
            # Beside a score, an empty cell only spares the reader a text that was given above.
            # Daing's own post-edits give every text, and an empty one has an edit rate too.
            if system and (text or not self.is_rated or self.has_post_edits):
                translations[system] = text
            elif text:
                raise InputError("This translation has no system name.")
        return ReadSegment(
            self.grid.file,
            row.number,
            self.name("segment", self.cell(row, "segment")),
            self.cell(row, "source"),
            self.cell(row, "document"),
            {name: cells[place] for place, name in self.named["tag"] if cells[place]},
            {name: cells[place] for place, name in self.named["reference"] if cells[place]},
            translations,
        )

    def add(self, entry: ReadSegment, row: Row, systems: Systems) -> ReadSegment:
        """The entry that holds this row's segment, which is a new one or takes in this one."""
        if not entry.key and not entry.source and self._continues(row, systems):
            first, above = self.previous or (entry, [])
            if first is self.heading:
                first = self.entries.setdefault(self._identity(first, row, systems), first)
                self.heading = None
        else:
            is_keyed, above = bool(entry.key), []
            first = self.entries.setdefault(self._identity(entry, row, systems), entry)
            if is_keyed and self.is_long:
                self.spelt[self.texts_in(row.cells)] = first
        above.append((row, systems))
        self.previous, self.has_added = (first, above), True
        if first is not entry:
            size = _size_of(first)
            self._merge(first, entry)
            self.has_added = _size_of(first) > size
        elif len(self.entries) > limits.MAX_SEGMENTS:
            raise InputError(TOO_MANY_SEGMENTS)
        elif len(entry.translations) < len(self.named["output"]) and not self.named["system"]:
            self.gaps.update(n for n in self.outputs.values() if n not in entry.translations)
        return first

    def skip(self, entry: ReadSegment, row: Row, systems: Systems) -> None:
        """A row without a score keeps its place in the order, and may head the rows below it."""
        if self.goes_by_order:
            self._number(entry, self._about(row, systems))
        elif entry.key or entry.source:
            self.heading, self.previous = entry, (entry, [(row, systems)])

    def _about(self, row: Row, systems: Systems) -> tuple[str, ...]:
        return (*systems.values(), *(row.cells[place] for place in self.answer_places))

    def _continues(self, row: Row, systems: Systems) -> bool:
        """Merged cells: the id and the source are written once, above the systems' rows."""
        if not self.named["system"] or self.goes_by_order or not self.previous:
            return False
        about, above = self._about(row, systems), self.previous[1][-limits.MAX_SYSTEMS :]
        return all(self._about(*other) != about for other in above)

    def _identity(self, entry: ReadSegment, row: Row, systems: Systems) -> object:
        if entry.key and self.ids_restart:
            if not entry.document:
                raise InputError(
                    "The document is empty. Segment ids restart in each document, so fill it in "
                    "on every row."
                )
            entry.key = f"{entry.document}:{entry.key}"
        if entry.key:
            return entry.key
        about = self._about(row, systems)
        if self.goes_by_order:
            return self._number(entry, about)
        if not entry.source:
            if self.is_rated and "segment" in self.place:
                raise InputError("The segment is empty. Fill it in on every row.")
            raise InputError("The source is empty.")
        # Sentences repeat, so a second row for the same system and judge is a second segment.
        references = tuple(entry.references.values()) if self.has_every_reference else ()
        text = entry.document, entry.source, references
        self.occurrences[about, text] += 1
        return text, self.occurrences[about, text]

    def _number(self, entry: ReadSegment, about: object) -> str:
        """With neither id nor source, the order of each system's rows numbers the segments."""
        self.occurrences[about] += 1
        number = self.occurrences[about]
        if self.answer_places and (texts := entry.references or entry.translations):
            # Judges may have been given the same translations in different orders.
            known = self.order[tuple(texts)]
            number = known.setdefault(tuple(texts.values()), len(known) + 1)
        stored = self.options.stored_keys
        entry.key = stored[number - 1] if number <= len(stored) else str(number)
        return entry.key

    def _merge(self, first: ReadSegment, entry: ReadSegment) -> None:
        self.varying.update(n for n, tag in entry.tags.items() if first.tags.get(n, tag) != tag)
        if self.is_rated:
            _check_same_texts(first, entry)
        first.absorb(entry)

    def finish(self) -> list[ReadSegment]:
        entries, notes = list(self.entries.values()), self.grid.notes
        for name in sorted(self.varying):
            notes.append(f'"{name}" differs between rows of a segment, so it is no tag.')
            for entry in entries:
                entry.tags.pop(name, None)
        notes += [
            f'Empty cells of "{n}" count as not translated: {c:,}.' for n, c in self.gaps.items()
        ]
        if self.ids_restart:
            notes.append("Segment ids restart in each document, so both form the id.")
        if self.goes_by_order:
            self._check_count(entries)
            notes.append("There are no ids and no sources, so rows were matched by their order.")
        return entries

    def _check_count(self, entries: Sequence[ReadSegment]) -> None:
        if self.options.stored_keys and len(entries) != len(self.options.stored_keys):
            raise self.grid.error(
                f"There are {len(entries):,} rows for {len(self.options.stored_keys):,} segments. "
                'Give a row for every segment, in order, or add a "segment" column.'
            )


def _cells_in(columns: Sequence[DraftColumn]) -> Callable[[list[str]], object]:
    return itemgetter(*(column.place for column in columns)) if columns else lambda cells: ()


def _size_of(entry: ReadSegment) -> int:
    return len(entry.references) + len(entry.translations) + len(entry.tags) + bool(entry.source)


def _check_same_texts(first: ReadSegment, entry: ReadSegment) -> None:
    """Judges' rows may space one text differently. Ratings of two texts must not be averaged."""
    segment = f"Segment {first.key}" if first.key else "This segment"
    for part in ("document", "source"):
        earlier, text = getattr(first, part), getattr(entry, part)
        if earlier and text and not same_text(earlier, text):
            raise InputError(f"{segment} has another {part} in row {first.row}.")
        setattr(entry, part, earlier or text)
    for known, texts in (
        (first.references, entry.references),
        (first.translations, entry.translations),
    ):
        for name in known.keys() & texts.keys():
            if not same_text(known[name], texts[name]):
                if known is first.references:
                    raise InputError(f"{segment} has another reference in row {first.row}.")
                raise InputError(f"{segment} has two different translations by {name}.")
            texts[name] = known[name]
