"""Keep each rating with the text that it was given to.

A rating counts for a system only while the segment is in use, and its source and that system's
translation are what the judge saw. Otherwise the system is a former candidate of the item. An
item that has a slot with no candidate left is withdrawn, because its slots were rated against
each other. Nothing is deleted, so undoing a correction makes the earlier ratings count again.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from django.db.models import Count

from annotation.models import Campaign, Candidate, FormerCandidate, Item
from annotation.ratings import counted_answers
from corpora.corrections import About, Place

Values = Mapping[Place, str]
Member = tuple[int, int]
"""A slot and a system."""


@dataclass
class Screen:
    """A regular or practice item, with the controls and repeats that were made from it."""

    item: Item
    copies: list[Item] = field(default_factory=list)
    present: set[Member] = field(default_factory=set)
    former: set[Member] = field(default_factory=set)
    source: str = ""
    texts: list[str] = field(default_factory=list)
    """What each slot showed."""
    valid: set[Member] = field(default_factory=set)
    """The members whose ratings count after the correction."""
    is_valid: bool = True

    @property
    def is_withdrawn(self) -> bool:
        return self.item.kind == Item.Kind.WITHDRAWN

    @property
    def is_practice(self) -> bool:
        return Item.Kind.PRACTICE in (self.item.kind, self.item.former_kind)

    @property
    def changes(self) -> bool:
        return self.valid != self.present or self.is_valid == self.is_withdrawn


def screens_on(segment_ids: Collection[int], before: Values, after: Values) -> list[Screen]:
    """Every campaign's screens on these segments, with what the change does to each."""
    items = list(Item.objects.filter(segment__in=segment_ids).order_by("id"))
    screens = {item.id: Screen(item) for item in items if item.original_id is None}
    for item in items:
        if item.original_id:
            screens[item.original_id].copies.append(item)
    for model, name in ((Candidate, "present"), (FormerCandidate, "former")):
        rows = model.objects.filter(item__segment__in=segment_ids)
        for item_id, slot, system in rows.values_list("item", "slot", "system"):
            if item_id in screens:
                getattr(screens[item_id], name).add((slot, system))
    # A text that was missing is being filled in, and the ratings were of that text all along.
    known = {**after, **{place: text for place, text in before.items() if _is_known(place, text)}}
    for screen in screens.values():
        _read_texts(screen, known)
        _decide(screen, after)
    return list(screens.values())


def _is_known(place: Place, text: str) -> bool:
    return bool(text) or place[1] != About.SOURCE


def _read_texts(screen: Screen, values: Values) -> None:
    segment, layout = screen.item.segment_id, screen.item.layout
    if screen.is_withdrawn and layout["source"]:
        screen.source, screen.texts = layout["source"], layout["texts"]
        return
    screen.source = values[segment, About.SOURCE, None, ""]
    members = screen.present or screen.former
    by_slot = {
        slot: values.get((segment, About.TRANSLATION, system, ""), "") for slot, system in members
    }
    slots = range(max(by_slot, default=-1) + 1)
    screen.texts = [by_slot.get(slot, "") for slot in slots] or layout["texts"]


def _decide(screen: Screen, values: Values) -> None:
    segment, members = screen.item.segment_id, screen.present | screen.former
    valid = {
        (slot, system)
        for slot, system in members
        if values.get((segment, About.TRANSLATION, system, ""), "") == screen.texts[slot]
    }
    screen.is_valid = (
        not values[segment, About.SET_ASIDE, None, ""]
        and values[segment, About.SOURCE, None, ""] == screen.source
        and {slot for slot, _ in valid} == {slot for slot, _ in members}
    )
    screen.valid = valid if screen.is_valid else set()


def ratings_lost(campaign: Campaign, screens: Collection[Screen]) -> int:
    """How many of the ratings that count would stop. Systems that share a slot each have one."""
    leaving: dict[tuple[int, int], int] = defaultdict(int)
    for screen in screens:
        for slot, _ in screen.present - screen.valid:
            leaving[screen.item.id, slot] += 1
    answers = counted_answers(campaign).filter(judgement__item__in={item for item, _ in leaving})
    counts = answers.values_list("judgement__item", "slot").annotate(Count("id"))
    return sum(leaving[item, slot] * count for item, slot, count in counts)


def settle(campaign: Campaign, screens: Collection[Screen]) -> None:
    """Store what `screens_on` decided."""
    changing = [screen for screen in screens if screen.changes]
    ids = [screen.item.id for screen in changing]
    Candidate.objects.filter(item__in=ids).delete()
    FormerCandidate.objects.filter(item__in=ids).delete()
    Candidate.objects.bulk_create(
        Candidate(item=screen.item, slot=slot, system_id=system)
        for screen in changing
        for slot, system in sorted(screen.valid)
    )
    FormerCandidate.objects.bulk_create(
        FormerCandidate(item=screen.item, slot=slot, system_id=system)
        for screen in changing
        for slot, system in sorted((screen.present | screen.former) - screen.valid)
    )
    for screen in changing:
        for item in (screen.item, *screen.copies):
            if screen.is_valid:
                _put_in_use(campaign, screen, item)
            else:
                _withdraw(screen, item)
            item.save(update_fields=["kind", "passage", "layout", "former_kind", "former_passage"])


def _withdraw(screen: Screen, item: Item) -> None:
    item.former_kind, item.kind = item.kind, Item.Kind.WITHDRAWN
    item.former_passage_id, item.passage_id = item.passage_id, None
    item.layout.pop("systems", None)
    item.layout |= {"source": screen.source, "texts": screen.texts}


def _put_in_use(campaign: Campaign, screen: Screen, item: Item) -> None:
    if item.kind == Item.Kind.WITHDRAWN:
        item.kind, item.former_kind = item.former_kind, ""
        item.passage_id, item.former_passage_id = item.former_passage_id, None
        del item.layout["source"]
    if not screen.valid:  # Practice items and drafts hold their own texts.
        return
    item.layout.pop("texts", None)
    if not campaign.is_only_imported:
        item.layout["systems"] = systems_to_show(screen.valid)


def systems_to_show(members: Collection[Member]) -> list[int]:
    """One system for each slot."""
    return list(dict(sorted(members)).values())


def renew_practice(campaign: Campaign, screens: Collection[Screen], after: Values) -> None:
    """A practice item that was withdrawn for its source is given again with the new source."""
    practice = [screen for screen in screens if screen.is_practice]
    in_use = [(s.item.segment_id, s.texts) for s in practice if s.is_valid]
    for screen in practice:
        item = screen.item
        is_set_aside = after[item.segment_id, About.SET_ASIDE, None, ""]
        if not is_set_aside and (item.segment_id, screen.texts) not in in_use:
            in_use.append((item.segment_id, screen.texts))
            campaign.items.create(
                segment_id=item.segment_id,
                kind=Item.Kind.PRACTICE,
                layout={key: value for key, value in item.layout.items() if key != "source"},
                feedback=item.feedback,
            )
