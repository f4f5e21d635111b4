"""Derived values as files in the cache folder, which only Daing itself writes.

A file holds a pickle and then the bytes of its arrays. Those are mapped into memory and not read,
so opening a million scores takes no time.
"""

import mmap
import os
import pickle
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO
from uuid import UUID

from django.conf import settings

ALIGNMENT = 64
# A file is written before the row that names it, so a new file may have no row yet.
SECONDS_UNCLAIMED = 600


def write(token: UUID, value: object) -> None:
    arrays: list[pickle.PickleBuffer] = []
    pickled = pickle.dumps(value, protocol=5, buffer_callback=arrays.append)
    settings.CACHE_DIR.mkdir(exist_ok=True)
    with _path(token).open("wb") as file:
        pickle.dump((pickled, [array.raw().nbytes for array in arrays]), file)
        for array in arrays:
            file.write(bytes(-file.tell() % ALIGNMENT))
            file.write(array.raw())
        file.flush()
        os.fsync(file.fileno())


def read(token: UUID) -> Any:
    """Return the value, or None if its file is missing, cut short or from other code."""
    with suppress(Exception), _path(token).open("rb") as file:
        pickled, sizes = pickle.load(file)
        arrays, end = [], file.tell()
        content = _content(file)
        for size in sizes:
            end += -end % ALIGNMENT + size
            arrays.append(content[end - size : end])
        if end == len(content):
            return pickle.loads(pickled, buffers=arrays)
    return None


def _content(file: BinaryIO) -> memoryview:
    if sys.platform == "win32":
        # A mapped file could not be removed there, and it may hold an erased judge's ratings.
        file.seek(0)
        return memoryview(file.read())
    return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def remove(tokens: Iterable[UUID]) -> None:
    for token in tokens:
        # Windows cannot remove a file that is being read. It is removed later, as unclaimed.
        with suppress(OSError):
            _path(token).unlink()


def remove_all_but(tokens: Iterable[UUID]) -> None:
    claimed = set(map(_path, tokens))
    for path in set(settings.CACHE_DIR.glob("*")) - claimed:
        with suppress(OSError):
            # Release 0.2.0 wrote NumPy files, and they may hold what has since been erased.
            if path.suffix == ".npy" or path.stat().st_mtime < time.time() - SECONDS_UNCLAIMED:
                path.unlink()


def _path(token: UUID) -> Path:
    return Path(settings.CACHE_DIR, f"{token}.pickle")
