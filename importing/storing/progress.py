from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from django.db import transaction

STORING = "Storing"

Batch = Callable[..., AbstractContextManager[None]]
"""It opens a transaction, and is told how much is `done` of the `total`. A job's is `Run.batch`."""


def plain_batch(**progress: Any) -> AbstractContextManager[None]:
    return transaction.atomic()


@dataclass
class StoringProgress:
    """It counts segments, ratings and scores through all the parts of a study."""

    open_batch: Batch
    total: int
    done: int = 0

    def batch(self, size: int) -> AbstractContextManager[None]:
        self.done += size
        return self.open_batch(done=self.done, total=self.total, message=STORING)
