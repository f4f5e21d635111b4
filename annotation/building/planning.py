"""Decide which screens a passage needs. Nothing here touches the database."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from annotation.building.damaging import ATTEMPTS, damage
from annotation.models import Campaign
from annotation.screens import Layout, Texts, neighbours_in

MOST_SIDE_BY_SIDE = 5


@dataclass
class PlannedScreen:
    segment_id: int
    layout: Layout
    item_id: int | None = None
    """It is None until the screen is stored."""
    is_shown: bool = True
    """A ranking of one translation is not shown. It is kept in case a later system differs."""
    systems: set[int] = field(default_factory=set)
    joining: list[tuple[int, int]] = field(default_factory=list)
    """These pairs of slot and system are the candidates that are still to be stored."""
    is_repeated: bool = False
    control: tuple[Layout, str] | None = None

    @property
    def is_new_work(self) -> bool:
        return self.item_id is None and self.is_shown

    def admit(self, slot: int, systems: Sequence[int]) -> None:
        self.joining += [(slot, each) for each in systems if each not in self.systems]
        self.systems.update(systems)


@dataclass(frozen=True)
class Planner:
    campaign: Campaign
    system_ids: Sequence[int]
    texts: Texts
    surroundings: Mapping[int, Layout]
    """This holds each segment's neighbours."""
    controlled: Collection[int]
    """The screens of these segments get controls."""
    donors: Sequence[tuple[int, str]]
    """Controls borrow words from these translations, which are paired with their segments' ids."""
    random: Random
    dropped: Mapping[int, Collection[int]]
    """For each segment, these systems are not in its round."""

    def plan(self, stored: Mapping[int, Sequence[PlannedScreen]]) -> list[PlannedScreen]:
        """Take a passage's screens by segment, and give those that are new or gain a system."""
        screens: list[PlannedScreen] = []
        for segment_id in self.texts.in_use(stored):
            old = stored[segment_id]
            screens += [*old, *self._plan_segment(segment_id, old)]
        new = [screen for screen in screens if screen.is_new_work]
        for screen in new:
            if screen.segment_id in self.controlled:
                screen.control = self._control_for(screen)
        # A control is seen once, so an original that was seen twice would give it away.
        others = [screen for screen in new if screen.segment_id not in self.controlled]
        share = self.campaign.repeat_share / (1 - self.campaign.control_share)
        for screen in self._some(others, share):
            screen.is_repeated = True
        return [screen for screen in screens if screen.joining]

    def cost(self, segment_id: int) -> int:
        """How many translations a judge would rate on a segment that is new to the campaign."""
        distinct = len(self._alike(segment_id))
        return 0 if self.campaign.side_by_side and distinct == 1 else distinct

    def _alike(self, segment_id: int) -> dict[Hashable, list[int]]:
        """Group the systems that would look the same to a judge."""
        around = self.surroundings[segment_id].copy()
        around["gaps"] = [each for each in neighbours_in(around) if self._shows_only_source(each)]
        alike: dict[Hashable, list[int]] = defaultdict(list)
        for system_id in self.system_ids:
            is_wanted = system_id not in self.dropped[segment_id]
            if is_wanted and (segment_id, system_id) in self.texts.translations:
                alike[self._appearance(segment_id, system_id, around)].append(system_id)
        return alike

    def _shows_only_source(self, neighbour: int) -> bool:
        return self.campaign.rates_single_segments or neighbour in self.controlled

    def _plan_segment(self, segment_id: int, old: Sequence[PlannedScreen]) -> list[PlannedScreen]:
        alike = self._alike(segment_id)
        if self.campaign.side_by_side and len(alike) > 1:
            # A place on a screen that no judge is shown ranks a system against nothing.
            old = [screen for screen in old if len(screen.layout["systems"]) > 1]
        placed = {system_id for screen in old for system_id in screen.systems}
        seen = set()
        for screen in old:
            for slot, shown in enumerate(screen.layout["systems"]):
                appearance = self._appearance(segment_id, shown, screen.layout)
                screen.admit(
                    slot, [each for each in alike.get(appearance, ()) if each not in placed]
                )
                seen.add(appearance)
        waiting, rated = [], []
        for appearance, systems in alike.items():
            unplaced = [each for each in systems if each not in placed]
            if unplaced and appearance not in seen:
                waiting.append(unplaced)
            else:
                rated.append(systems)
        if self.campaign.side_by_side:
            return self._rankings(segment_id, waiting, rated)
        return [self._screen(segment_id, [systems]) for systems in waiting]

    def _appearance(self, segment_id: int, system_id: int, layout: Layout) -> Hashable:
        """Give all that a judge could see of a slot. Systems that are alike in it share one."""
        slot = self.texts.slot(segment_id, system_id, layout)
        if self.campaign.side_by_side:
            return slot.text
        return slot.text, *slot.before, *slot.after, *neighbours_in(layout)

    def _rankings(
        self, segment_id: int, waiting: list[list[int]], rated: list[list[int]]
    ) -> list[PlannedScreen]:
        """Plan screens that show each waiting translation once. Rated ones fill any room left."""
        self.random.shuffle(waiting)
        count = math.ceil(len(waiting) / (MOST_SIDE_BY_SIDE - bool(rated)))
        screens = []
        for first in range(count):
            slots = waiting[first::count]
            slots += self.random.sample(rated, min(len(rated), MOST_SIDE_BY_SIDE - len(slots)))
            self.random.shuffle(slots)
            screen = self._screen(segment_id, slots)
            screen.is_shown = len(slots) > 1
            screens.append(screen)
        return screens

    def _screen(self, segment_id: int, slots: Sequence[Sequence[int]]) -> PlannedScreen:
        layout = self.surroundings[segment_id].copy()
        layout["systems"] = [systems[0] for systems in slots]
        gaps = [
            each
            for each in neighbours_in(layout)
            if self.campaign.side_by_side
            or self._shows_only_source(each)
            or (each, slots[0][0]) not in self.texts.translations
        ]
        if gaps:
            layout["gaps"] = gaps
        if self.campaign.control_share or self.campaign.repeat_share:
            layout["scattered"] = True
        screen = PlannedScreen(segment_id, layout)
        for slot, systems in enumerate(slots):
            screen.admit(slot, systems)
        return screen

    def _some(self, screens: Sequence[PlannedScreen], share: float) -> list[PlannedScreen]:
        # Rounding by chance keeps the share right overall, and even from passage to passage.
        count = math.floor(len(screens) * share + self.random.random())
        return self.random.sample(screens, min(count, len(screens)))

    def _control_for(self, screen: PlannedScreen) -> tuple[Layout, str] | None:
        systems = screen.layout["systems"]
        altered = self.random.randrange(len(systems))
        intact = systems[(altered + 1) % len(systems)]
        offered = self.random.sample(self.donors, min(len(self.donors), ATTEMPTS))
        text = damage(
            self.texts.translations[screen.segment_id, intact],
            [text for segment_id, text in offered if segment_id != screen.segment_id],
            self.campaign.dataset.target_language,
            self.random,
        )
        if text is None:
            return None
        layout = screen.layout.copy()
        layout["altered_slot"] = altered
        return layout, text
