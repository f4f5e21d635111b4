"""The one store for data that is computed from a dataset or a campaign, and kept to save time.

The owner's rows stay the truth: a value that is missing or out of date is computed again.
"""

import hashlib
import threading
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar
from uuid import UUID, uuid4
from weakref import WeakValueDictionary

from django.db import OperationalError, connection, transaction
from django.db.models import F, Model, QuerySet

from ground import __version__
from ground.derived import files, waiting
from ground.derived.models import KeptValue
from ground.derived.reading_once import one_reading
from ground.jobs.queue import subject_of
from ground.jobs.running import report_progress

T = TypeVar("T")
Owner: TypeAlias = Any
"""A dataset or a campaign: any model with a `project` and a `revision`."""

KINDS: dict[str, "Derived[Any]"] = {}
MOST_KEPT_OF_A_KIND = 100
ACROSS_PROJECT = "across-"
"""A kind whose name starts so draws on more of the project than its owner, and any change to the
project's datasets or campaigns removes its values."""

_computing: WeakValueDictionary[object, threading.Lock] = WeakValueDictionary()


class Dated(NamedTuple, Generic[T]):
    value: T | None
    as_of: datetime | None = None
    """This is set only if the value's inputs have changed since it was computed."""


@dataclass(frozen=True)
class Derived(Generic[T]):
    """A kind of derived value. Its functions take the owner and then the caller's arguments."""

    name: str
    compute: Callable[..., T]
    version: Callable[..., object] = lambda *_: None
    """Describes those inputs that can change while the owner's revision stays the same."""
    seconds: Callable[..., float] = lambda *_: 0
    """Estimates how long computing would take. A kind that can be slow takes JSON arguments."""
    title: str = ""
    """What its job is called."""
    in_memory: int = 0
    """If this is set, each process holds so many values in memory, and no file is written."""
    should_keep: Callable[..., bool] = lambda *_: True
    """Takes a new value before the other arguments, and says whether to keep it."""
    held: dict[UUID, T] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        KINDS[self.name] = self

    @one_reading()
    def get(self, owner: Owner, *args: Any, must_keep: bool = False) -> T:
        """Return the current value, however long that takes."""
        version, value = self._look_up(owner, args)
        return self._make(owner, args, version, must_keep) if value is None else value

    @one_reading()
    def for_page(self, owner: Owner, *args: Any) -> T | None:
        """Return the current value, or None if the page is to show a job's progress instead."""
        version, value = self._look_up(owner, args)
        seconds = self.seconds(owner, *args) if value is None else 0
        if waiting.leaves_to_job(self.name, self.title, owner, args, seconds):
            return None
        return self._make(owner, args, version) if value is None else value

    def latest(self, owner: Owner) -> Dated[T]:
        """Like `for_page`, but an earlier value stands in, with its date, while the job works.

        Such values change with every rating, so a quick one is not worth keeping.
        """
        if self.seconds(owner) <= waiting.SECONDS_IN_A_PAGE:
            return Dated(self.compute(owner))
        row = self._rows(owner, ()).first()
        if row is None or (earlier := self._read(row)) is None:
            return Dated(self.for_page(owner))
        if row.version == self._version(owner, ()):
            return Dated(earlier)
        waiting.ask_for_job(self.name, self.title, owner, ())
        return Dated(earlier, row.made_at)

    def earlier(self, owner: Owner, *args: Any) -> T | None:
        """Return what was last kept in this revision of the owner, for `compute` to build on."""
        row = self._rows(owner, args).first()
        return self._read(row) if row else None

    def is_kept(self, owner: Owner, *args: Any) -> bool:
        return self._look_up(owner, args)[1] is not None

    def keep(self, value: T, owner: Owner, *args: Any) -> None:
        """Keep a value that was computed elsewhere, unless the owner has changed since."""
        with suppress(OSError, OperationalError):
            self._keep(value, owner, owner.revision, args, self._version(owner, args))

    def prepare(self, owner: Owner, *args: Any) -> None:
        """Queue the job now if a page would have to wait for it."""
        if self.seconds(owner, *args) > waiting.SECONDS_IN_A_PAGE and not self.is_kept(
            owner, *args
        ):
            waiting.ask_for_job(self.name, self.title, owner, args)

    def _look_up(self, owner: Owner, args: tuple[Any, ...]) -> tuple[str, T | None]:
        # The version is read before the inputs, so a value is never older than its version says.
        version = self._version(owner, args)
        return version, self._kept_at(version, owner, args)

    def _version(self, owner: Owner, args: tuple[Any, ...]) -> str:
        return _digest((__version__, self.version(owner, *args)))

    def _kept_at(self, version: str, owner: Owner, args: tuple[Any, ...]) -> T | None:
        row = self._rows(owner, args).filter(version=version).first()
        return self._read(row) if row else None

    def _rows(self, owner: Owner, args: tuple[Any, ...]) -> QuerySet[KeptValue]:
        revision = _row_of(owner).values("revision")[:1]
        return _kept_for(owner).filter(kind=self.name, arguments=_key(args), revision=revision)

    def _read(self, row: KeptValue) -> T | None:
        return self.held.get(row.token) if self.in_memory else files.read(row.token)

    def _make(
        self, owner: Owner, args: tuple[Any, ...], version: str, must_keep: bool = False
    ) -> T:
        # A page asks for its figures all at once, so one request computes and the rest wait.
        # A transaction must not wait, because the other request may be waiting for it in turn.
        lock = _computing.setdefault((self.name, subject_of(owner), _key(args)), threading.Lock())
        is_contended = lock.locked()
        with nullcontext() if connection.in_atomic_block else lock:
            if is_contended and (value := self._kept_at(version, owner, args)) is not None:
                return value
            report_progress()
            owner = _row_of(owner).first() or owner
            revision = owner.revision
            value = self.compute(owner, *args)
            if self.should_keep(value, owner, *args):
                # A full disk is no reason to withhold an answer, but it does fail a job.
                with nullcontext() if must_keep else suppress(OSError, OperationalError):
                    self._keep(value, owner, revision, args, version)
            return value

    def _keep(self, value: T, owner: Owner, revision: int, args: Any, version: str) -> None:
        row = KeptValue(
            token=uuid4(),
            project_id=owner.project_id,
            owner=subject_of(owner),
            revision=revision,
            kind=self.name,
            arguments=_key(args),
            version=version,
        )
        if self.in_memory:
            # Processes share one row, so that they do not keep replacing each other's.
            same = self._rows(owner, args).filter(version=version, revision=revision).first()
            self.held[(same or row).token] = value
            for token in list(self.held)[: -self.in_memory]:
                self.held.pop(token, None)
            if same:
                return
        unwanted = [row.token]
        try:
            if not self.in_memory:
                files.write(row.token, value)
            with transaction.atomic():
                # What was erased while it was being read must not come back as a file.
                if not _row_of(owner).select_for_update(no_key=True).filter(revision=revision):
                    return
                own = _kept_for(owner).filter(kind=self.name)
                replaced = _delete(own.filter(arguments=row.arguments))
                row.save(force_insert=True)
                replaced += _delete(own.order_by("-made_at")[MOST_KEPT_OF_A_KIND:])
            unwanted = replaced
        finally:
            _discard(unwanted)


@transaction.atomic
def changed(owner: Owner) -> None:
    """Raise the owner's revision, and remove all that was derived from it."""
    if _row_of(owner).update(revision=F("revision") + 1):
        owner.refresh_from_db(fields=["revision"])
    shared = KeptValue.objects.filter(project=owner.project_id, kind__startswith=ACROSS_PROJECT)
    _discard(_delete(_kept_for(owner) | shared))


def forget(owner: Owner, kind: str, *args: Any) -> None:
    """Remove one value, whose subject is being deleted while its owner stays unchanged."""
    _discard(_delete(_kept_for(owner).filter(kind=kind, arguments=_key(args))))


def remove_unclaimed_files() -> None:
    files.remove_all_but(KeptValue.objects.values_list("token", flat=True))


def _row_of(owner: Owner) -> QuerySet[Any]:
    rows: QuerySet[Any] = type(owner).objects.filter(pk=owner.pk)
    return rows


def _kept_for(owner: Owner) -> QuerySet[KeptValue]:
    return KeptValue.objects.filter(owner=subject_of(owner))


def _delete(rows: QuerySet[KeptValue]) -> list[UUID]:
    tokens = list(rows.values_list("token", flat=True))
    KeptValue.objects.filter(token__in=tokens).delete()
    return tokens


def _discard(tokens: list[UUID]) -> None:
    files.remove(tokens)
    for kind in list(KINDS.values()):
        for token in tokens:
            kind.held.pop(token, None)


def _key(args: tuple[Any, ...]) -> str:
    return _digest([each.pk if isinstance(each, Model) else each for each in args])


def _digest(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=16).hexdigest()
