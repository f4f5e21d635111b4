"""Read the texts on a screen, for building a campaign and for the judge's workspace alike."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from django.db import connection

from annotation.formats.marks import Mark
from annotation.models import Item
from corpora.models import Correction, Segment, Translation
from ground.batching import batched
from ground.sql import marks

SEGMENTS_PER_QUERY = 900


class Layout(TypedDict, total=False):
    """A layout is fixed when its item is made, so that later data cannot change a rated screen."""

    systems: list[int]
    """For each slot, this names one of the systems that share it."""
    texts: list[str]
    """A practice item's or a withdrawn item's own translations, in place of `systems`."""
    source: str
    """The source that a withdrawn item showed."""
    before: list[int]
    after: list[int]
    gaps: list[int]
    """These neighbours are shown without a translation: there was none, or they have controls."""
    scattered: bool
    """The campaign has controls or repeats. Keeping it here saves a query on every claim."""
    columns: list[int | None]
    """This gives the slot that stands in each column. Without it, each judge's are shuffled."""
    page: int
    """A passage's screens that have the same number here can be rated as one page."""
    marks_differences: bool
    prefilled: list[list[Sequence[object]]]
    """For each slot, these `Mark`s are on the screen when it opens."""
    altered_slot: int
    """In this slot a control shows its `altered_text`, a damaged copy of the next slot's text."""
    writes: bool
    """The judge is asked for a translation, and for nothing else."""
    draft: int
    """Its text is this draft, which is to be rated or written again."""


def first_screen() -> Layout:
    """A source that has yet to be translated is shown with an empty text."""
    return {"writes": True, "texts": [""]}


class SlotText(NamedTuple):
    text: str
    before: list[str | None]
    after: list[str | None]


class ScreenText(NamedTuple):
    source: str
    before: list[str]
    after: list[str]
    slots: list[SlotText]
    writes: bool = False


@dataclass(frozen=True)
class Texts:
    sources: dict[int, str]
    translations: dict[tuple[int, int], str]
    """The keys are pairs of segment id and system id."""
    set_aside: set[int] = field(default_factory=set)
    corrected: set[int] = field(default_factory=set)

    def in_use(self, segment_ids: Iterable[int]) -> list[int]:
        """Those that have been neither deleted nor set aside."""
        return [each for each in segment_ids if each in self.sources and each not in self.set_aside]

    def slot(self, segment_id: int, system_id: int, layout: Layout) -> SlotText:
        def around(neighbours: list[int]) -> list[str | None]:
            hidden = layout.get("gaps", ())
            return [
                None if each in hidden else self.translations.get((each, system_id))
                for each in self.in_use(neighbours)
            ]

        return SlotText(
            self.translations[segment_id, system_id],
            around(layout.get("before", [])),
            around(layout.get("after", [])),
        )


def texts_of(items: Sequence[Item]) -> dict[int, ScreenText]:
    """Give each item's texts by its id. As a rule this takes one query for all the items."""
    texts = read_texts(
        {each for item in items for each in (item.segment_id, *neighbours_in(item.layout))},
        {each for item in items for each in item.layout.get("systems", ())},
    )
    if texts.corrected and _refresh_layouts(items):
        return texts_of(items)
    return {item.id: _screen(item, texts) for item in items}


def _refresh_layouts(items: Sequence[Item]) -> bool:
    """A correction made since the items were read must not put new text on an old screen."""
    stored = Item.objects.only("layout").in_bulk([item.id for item in items])
    outdated = [item for item in items if stored.get(item.id, item).layout != item.layout]
    for item in outdated:
        item.layout = stored[item.id].layout
    return bool(outdated)


def prefilled_in(layout: Layout) -> list[list[Mark]]:
    """Give each slot's marks, or no slots if the screen was not prefilled."""
    return [[Mark._make(mark) for mark in marks] for marks in layout.get("prefilled", ())]


def neighbours_in(layout: Layout) -> list[int]:
    return layout.get("before", []) + layout.get("after", [])


def read_texts(segment_ids: Collection[int], system_ids: Collection[int]) -> Texts:
    # This runs for every rating, and the ORM would take longer to build it than to run it.
    texts = Texts({}, {})
    with connection.cursor() as cursor:
        for batch in batched(segment_ids, SEGMENTS_PER_QUERY):
            cursor.execute(
                "SELECT s.id, s.source, s.is_set_aside, t.system_id, t.text,"
                f" (SELECT 1 FROM {Correction._meta.db_table} WHERE segment_id = s.id LIMIT 1)"
                f" FROM {Segment._meta.db_table} s"
                f" LEFT JOIN {Translation._meta.db_table} t ON t.segment_id = s.id"
                f" AND t.system_id IN ({marks(system_ids)})"
                f" WHERE s.id IN ({marks(batch)})",
                [*system_ids, *batch],
            )
            for segment_id, source, is_aside, system_id, text, is_corrected in cursor.fetchall():
                texts.sources[segment_id] = source
                if is_aside:
                    texts.set_aside.add(segment_id)
                if is_corrected:
                    texts.corrected.add(segment_id)
                if system_id is not None:
                    texts.translations[segment_id, system_id] = text
    return texts


def _screen(item: Item, texts: Texts) -> ScreenText:
    layout: Layout = item.layout
    before, after = texts.in_use(layout.get("before", [])), texts.in_use(layout.get("after", []))
    slots = [texts.slot(item.segment_id, each, layout) for each in layout.get("systems", ())]
    slots += [
        SlotText(text, [None] * len(before), [None] * len(after))
        for text in layout.get("texts", ())
    ]
    if (altered := layout.get("altered_slot")) is not None:
        slots[altered] = slots[altered]._replace(text=item.altered_text)
    return ScreenText(
        layout.get("source", texts.sources[item.segment_id]),
        [texts.sources[each] for each in before],
        [texts.sources[each] for each in after],
        slots,
        layout.get("writes", False),
    )
