from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batched(values: Iterable[T], size: int = 1000) -> Iterator[list[T]]:
    """This stands in for `itertools.batched`, which Python 3.11 lacks."""
    iterator = iter(values)
    while batch := list(islice(iterator, size)):
        yield batch


def batched_by(values: Iterable[T], key: Callable[[T], object], size: int) -> Iterator[list[T]]:
    """The values with one key stay in one batch, which may therefore pass the size."""
    groups = defaultdict(list)
    for value in values:
        groups[key(value)].append(value)
    batch: list[T] = []
    for group in groups.values():
        batch += group
        if len(batch) >= size:
            yield batch
            batch = []
    if batch:
        yield batch
