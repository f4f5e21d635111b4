"""Decide which screens a passage needs. Nothing here touches the database."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from annotation.building.columns import Positions, Slot, split_evenly
from annotation.building.damaging import ATTEMPTS, damage
from annotation.models import Campaign
from annotation.screens import Layout, Texts, neighbours_in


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


def cost_of(campaign: Campaign, distinct: int) -> int:
    """How many translations a judge rates on a segment that has this many different ones."""
    if campaign.is_ranking and distinct == 1:
        return 0
    is_in_pairs = campaign.is_ranking and campaign.systems_per_screen == 2
    return distinct + distinct % 2 * is_in_pairs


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
    positions: Positions = field(default_factory=Positions)

    def plan(self, stored: Mapping[int, Sequence[PlannedScreen]]) -> list[PlannedScreen]:
        """Take a passage's screens by segment, and give those that are new or gain a system."""
        screens: list[PlannedScreen] = []
        if self.campaign.keeps_columns:
            screens = self._pages(stored)
        else:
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
        return cost_of(self.campaign, len(self._alike(segment_id)))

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
        if self.campaign.is_ranking and len(alike) > 1:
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
        if self.campaign.is_ranking:
            return self._rankings(segment_id, waiting, rated)
        return [
            self._screen(segment_id, self.positions.arrange(slots, self.random))
            for slots in split_evenly(waiting, self.campaign.systems_per_screen, self.random)
        ]

    def _appearance(self, segment_id: int, system_id: int, layout: Layout) -> Hashable:
        """Give all that a judge could see of a slot. Systems that are alike in it share one."""
        slot = self.texts.slot(segment_id, system_id, layout)
        if self.campaign.systems_per_screen > 1:
            return slot.text
        return slot.text, *slot.before, *slot.after, *neighbours_in(layout)

    def _rankings(
        self, segment_id: int, waiting: list[Slot], rated: list[Slot]
    ) -> list[PlannedScreen]:
        """Plan screens that show each waiting translation. Rated ones fill any room left."""
        room = self.campaign.systems_per_screen
        screens = []
        for slots in split_evenly(waiting, room - bool(rated), self.random):
            # With two on a screen, the odd one out meets a translation that has its own screen.
            rivals = rated or [each for each in waiting if len(slots) == 1 and each not in slots]
            slots += self.random.sample(rivals, min(len(rivals), room - len(slots)))
            screen = self._screen(segment_id, self.positions.arrange(slots, self.random))
            screen.is_shown = len(slots) > 1
            screens.append(screen)
        return screens

    def _pages(self, stored: Mapping[int, Sequence[PlannedScreen]]) -> list[PlannedScreen]:
        """Plan a passage so that each column of a page is one system's, and reads as a whole."""
        lacking = {
            segment_id: {s for s in self.system_ids if (segment_id, s) in self.texts.translations}
            - {system_id for screen in stored[segment_id] for system_id in screen.systems}
            for segment_id in self.texts.in_use(stored)
        }
        systems = [[each] for each in sorted(set().union(*lacking.values()))]
        screens = []
        for group in split_evenly(systems, self.campaign.systems_per_screen, self.random):
            columns = [system_id for [system_id] in self.positions.arrange(group, self.random)]
            page = self.random.getrandbits(31)
            for segment_id, wanted in lacking.items():
                alike: dict[str, Slot] = defaultdict(list)
                for system_id in filter(wanted.__contains__, columns):
                    alike[self.texts.translations[segment_id, system_id]].append(system_id)
                if alike:
                    screen = self._screen(segment_id, list(alike.values()))
                    slots = {system_id: slot for slot, system_id in screen.joining}
                    screen.layout |= {"page": page, "columns": [*map(slots.get, columns)]}
                    screens.append(screen)
        return screens

    def _screen(self, segment_id: int, slots: Sequence[Slot]) -> PlannedScreen:
        layout = self.surroundings[segment_id].copy()
        layout["systems"] = [systems[0] for systems in slots]
        gaps = [
            each
            for each in neighbours_in(layout)
            if self.campaign.systems_per_screen > 1
            or self._shows_only_source(each)
            or (each, slots[0][0]) not in self.texts.translations
        ]
        if gaps:
            layout["gaps"] = gaps
        if self.campaign.control_share or self.campaign.repeat_share:
            layout["scattered"] = True
        if len(slots) > 1:
            layout["columns"] = list(range(len(slots)))
        if self.campaign.marks_differences:
            layout["marks_differences"] = True
        if self.campaign.passage_per_page:
            layout["page"] = 0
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
