"""Arrays kept in files, because a page has no time to read a million rows.

The rows stay the truth. An array that is missing, cut short or out of date is made again.
"""

import hashlib
import os
import time
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.db import IntegrityError, OperationalError, transaction
from django.db.models import QuerySet
from numpy.typing import NDArray

from corpora.models import Dataset, KeptArray

Parts = dict[str, NDArray[Any]]
"""Arrays of one type, by name."""

TEXTS = "texts"
"""The one subject that holds users' words."""
# A file is written before the row that names it.
SECONDS_UNCLAIMED = 600


@dataclass(frozen=True)
class Kept:
    dataset: Dataset
    subject: str
    state: object
    """Differs whenever the arrays might. It is read before the rows, so is never newer."""

    def get(self, make: Callable[[], Parts]) -> Parts:
        parts = self.load()
        if parts is None:
            self.save(parts := make())
        return parts

    def load(self) -> Parts | None:
        if kept := self.dataset.arrays.filter(subject=self.subject, state=self._digest).first():
            with suppress(OSError, ValueError, EOFError):
                rows = np.asarray(np.load(_path(kept.file), mmap_mode="r"))
                parts, start = {}, 0
                for name, length in kept.parts:
                    parts[name], start = rows[start : start + length], start + length
                return parts
        return None

    def save(self, parts: Parts) -> None:
        file, lengths = uuid.uuid4(), [(name, len(part)) for name, part in parts.items()]
        earlier = self.dataset.arrays.filter(subject=self.subject)
        unwanted = [file]
        try:
            # A full disk, or a dataset deleted meanwhile, is no reason to withhold an answer.
            with suppress(OSError, IntegrityError, OperationalError):
                _write(_path(file), parts)
                with transaction.atomic():
                    replaced = _delete_rows(earlier)
                    self.dataset.arrays.create(
                        subject=self.subject, state=self._digest, file=file, parts=lengths
                    )
                unwanted = replaced
        finally:
            _remove(map(_path, unwanted))

    @property
    def _digest(self) -> str:
        return hashlib.blake2b(repr(self.state).encode(), digest_size=16).hexdigest()


def forget_arrays(dataset: Dataset, subject: str = "") -> None:
    """All, or those whose subject starts so. What has been deleted must not live on in a file."""
    _remove(map(_path, _delete_rows(dataset.arrays.filter(subject__startswith=subject))))


def remove_unclaimed_files() -> None:
    claimed = set(map(_path, KeptArray.objects.values_list("file", flat=True)))
    for path in set(settings.ARRAYS_DIR.glob("*.npy")) - claimed:
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - SECONDS_UNCLAIMED:
                path.unlink()


def _path(file: uuid.UUID) -> Path:
    return Path(settings.ARRAYS_DIR, f"{file}.npy")


def _write(path: Path, parts: Parts) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        np.save(file, np.concatenate(list(parts.values()) or [np.zeros(0)]))
        file.flush()
        os.fsync(file.fileno())


def _delete_rows(rows: QuerySet[KeptArray]) -> list[uuid.UUID]:
    files = list(rows.values_list("file", flat=True))
    rows.filter(file__in=files).delete()
    return files


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        # Windows cannot remove a file that is being read. It is then removed as unclaimed.
        with suppress(OSError):
            path.unlink()
