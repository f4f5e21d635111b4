"""Share translations out among screens, and give every system each position equally often."""

import math
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")
Slot = list[int]
"""The systems that gave one translation."""


def split_evenly(things: Sequence[T], most: int, random: Random) -> list[list[T]]:
    """Four become two and two, since a translation that stands alone is judged differently."""
    if most == 1:
        return [[each] for each in things]
    shuffled = random.sample(things, len(things))
    count = math.ceil(len(things) / most)
    return [shuffled[first::count] for first in range(count)]


class Positions:
    """Judges favour some places on a screen, so this counts where each system has stood."""

    def __init__(self) -> None:
        self._times: Counter[tuple[int, int, int]] = Counter()

    def arrange(self, slots: Sequence[Slot], random: Random) -> list[Slot]:
        """Ties are drawn by lot, so that no judge can follow a system from screen to screen."""
        width = len(slots)
        if width == 1:
            return list(slots)

        def cost(place: int, index: int) -> int:
            return sum(self._times[system, width, place] for system in slots[index])

        order = random.sample(range(width), width)
        pairs = [(a, b) for a in range(width) for b in range(a)]
        is_improving = True
        while is_improving:
            is_improving = False
            for a, b in pairs:
                if cost(a, order[b]) + cost(b, order[a]) < cost(a, order[a]) + cost(b, order[b]):
                    order[a], order[b], is_improving = order[b], order[a], True
        for place, index in enumerate(order):
            self._times.update((system, width, place) for system in slots[index])
        return [slots[index] for index in order]
