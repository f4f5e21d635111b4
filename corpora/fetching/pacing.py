"""Decides when a job may send its next request.

One database row keeps every worker that uses a key within that key's rate limit. And the jobs of
one process take turns, each from sending a request until its results are stored, so that a killed
worker has paid for at most one request that is lost.
"""

import time

from django.db import transaction
from django.utils.crypto import salted_hmac

from corpora.fetching.accounts import require_sending_allowed
from corpora.fetching.turns import Turns
from corpora.models import Pace
from corpora.providers.base import Provider
from ground.jobs.running import Run, Stopped

# A second over the minute allows for the time that a request takes to arrive.
WINDOW_SECONDS = 61.0
SECONDS_BETWEEN_CHECKS = 1.0
_turns = Turns()


class SharedGate:
    """The turn lasts until the next `enter`, or `close`."""

    def __init__(self, provider: Provider, run: Run) -> None:
        self.provider = provider
        self.run = run
        account = f"{provider.name} {provider.url} {provider.connection.key}"
        digest = salted_hmac("daing.pace", account, algorithm="sha256").hexdigest()
        self.row = Pace.objects.filter(pk=Pace.objects.get_or_create(account_hash=digest)[0].pk)
        self.reason = ""

    def enter(self, amount: int) -> None:
        while (wait := self._take_turn(amount)) > 0:
            _turns.leave(self)
            reason = self.reason or "Keeping to the service's rate limit."
            self.run.progress(message=f"{reason} Going on in {wait:.0f} s.")
            self.run.sleep(wait)
        self.reason = ""
        # Either may have changed since the last request.
        if not self.run.row.exists():
            raise Stopped
        if self.provider.url:
            require_sending_allowed(self.run.job.project)

    def hold(self, seconds: float, reason: str) -> None:
        self.reason = reason
        until = time.time() + seconds
        self.row.filter(held_until__lt=until).update(held_until=until)

    def close(self) -> None:
        _turns.leave(self)

    def _take_turn(self, amount: int) -> float:
        """Go to the back of the line. At its front, return how long the service wants to wait."""
        _turns.leave(self)
        # A model on this machine costs nothing, and may take minutes over a batch.
        while self.provider.url and not _turns.wait(self, SECONDS_BETWEEN_CHECKS):
            self.run.check()
        if limit := self.provider.per_minute:
            return self._reserve(amount, limit)
        return self.row.get().held_until - time.time()

    @transaction.atomic
    def _reserve(self, amount: int, limit: int) -> float:
        """Count the amount as sent and return 0, or return how long to wait."""
        pace = self.row.select_for_update().get()
        now = time.time()
        if pace.held_until > now:
            return pace.held_until - now
        recent = [(at, sent) for at, sent in pace.recent if at > now - WINDOW_SECONDS]
        if recent and sum(sent for _, sent in recent) + amount > limit:
            return float(recent[0][0]) + WINDOW_SECONDS - now
        self.row.update(recent=[*recent, (now, amount)])
        return 0
