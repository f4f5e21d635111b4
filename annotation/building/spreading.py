"""The arithmetic of a budget: which segments come first, and how many of them fit."""

import math
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from random import Random

GOLDEN_SECTION = (math.sqrt(5) - 1) / 2
ROUNDS = 6
LEAST_SEGMENTS_IN_A_ROUND = 8


def spread_order(
    documents: Sequence[Hashable | None], strata: Sequence[Hashable], seed: int
) -> list[int]:
    """Orders the segments' indexes so that every beginning is spread over strata and documents.

    The segments stand in a ring, with those of one stratum and one document together. Golden
    sections visit a ring evenly wherever they stop, and a random start makes all chances equal.
    """
    random = Random(seed)
    lot = cache(lambda *_: random.random())
    ring = sorted(
        range(len(documents)),
        key=lambda n: (
            lot(strata[n]),
            random.random() if documents[n] is None else lot(strata[n], documents[n]),
        ),
    )
    start = random.randrange(len(ring) or 1)
    steps = sorted(range(len(ring)), key=lambda step: step * GOLDEN_SECTION % 1)
    return [ring[(start + step) % len(ring)] for step in steps]


def within_budget(costs: Iterable[int], budget: int, overlap: float) -> tuple[int, set[int]]:
    """Returns how many segments fit, and the places of those that a second judge also rates.

    It stops at the first that does not fit, since passing over it would favour cheap segments.
    """
    count, doubled = 0, set[int]()
    for cost in costs:
        is_doubled = len(doubled) + 0.5 <= overlap * (count + 1)
        budget -= cost * (1 + is_doubled)
        if budget < 0:
            break
        if is_doubled:
            doubled.add(count)
        count += 1
    return count, doubled


def round_budget(left: int, systems: int, rounds_done: int) -> int:
    """Shares what is left equally over the rounds to come, but makes none too small to judge by."""
    rounds = min(ROUNDS - rounds_done, left // (LEAST_SEGMENTS_IN_A_ROUND * systems))
    return left // max(rounds, 1)
