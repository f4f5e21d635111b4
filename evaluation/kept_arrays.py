"""Arrays kept in files, because a page has no time to read a million rows.

The rows stay the truth. An array that is missing, cut short or out of date is made again.
"""

import os
import time
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.db import IntegrityError, transaction
from numpy.typing import NDArray

from corpora.models import Dataset
from evaluation.models import KeptArray

Parts = dict[str, NDArray[Any]]

# A file is written before the row that names it.
SECONDS_UNCLAIMED = 600


def kept_arrays(
    dataset: Dataset,
    subject: str,
    state: str,
    make: Callable[[], Parts],
    still_holds: Callable[[], bool] = lambda: True,
) -> Parts:
    """What `make` gives: arrays of one type, by name. They must not be changed.

    The state is read before the rows. If it can come back after a change, `still_holds` must say
    whether it lasted while they were read.
    """
    if kept := dataset.arrays.filter(subject=subject, state=state).first():
        with suppress(OSError, ValueError, EOFError):
            return _load(kept)
    parts = make()
    if still_holds():
        # A full disk, or a dataset deleted meanwhile, is no reason to withhold the answer.
        with suppress(OSError, IntegrityError):
            _keep(KeptArray(dataset=dataset, subject=subject, state=state), parts)
    return parts


def is_kept(dataset: Dataset, states: Mapping[str, str]) -> bool:
    """Whether each of these subjects has a file for its state."""
    rows = dataset.arrays.values_list("subject", "state", "file")
    return states.items() <= {(subject, state) for subject, state, f in rows if _path(f).exists()}


def remove_unclaimed_files() -> None:
    claimed = set(map(_path, KeptArray.objects.values_list("file", flat=True)))
    for path in set(settings.ARRAYS_DIR.glob("*.npy")) - claimed:
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - SECONDS_UNCLAIMED:
                path.unlink()


def _path(file: uuid.UUID) -> Path:
    return Path(settings.ARRAYS_DIR, f"{file}.npy")


def _load(kept: KeptArray) -> Parts:
    rows = np.asarray(np.load(_path(kept.file), mmap_mode="r"))
    parts, start = {}, 0
    for name, length in kept.parts:
        parts[name], start = rows[start : start + length], start + length
    return parts


def _keep(kept: KeptArray, parts: Parts) -> None:
    kept.file, kept.parts = uuid.uuid4(), [(name, len(part)) for name, part in parts.items()]
    settings.ARRAYS_DIR.mkdir(exist_ok=True)
    earlier = kept.dataset.arrays.filter(subject=kept.subject)
    unwanted = [kept.file]
    try:
        with _path(kept.file).open("wb") as file:
            np.save(file, np.concatenate(list(parts.values()) or [np.zeros(0)]))
            file.flush()
            os.fsync(file.fileno())
        with transaction.atomic():
            replaced = list(earlier.values_list("file", flat=True))
            earlier.delete()
            kept.save()
        unwanted = replaced
    finally:
        for name in unwanted:
            _path(name).unlink(missing_ok=True)
