"""Summaries of a campaign, each stored with a stamp of the state that it was made from."""

from contextlib import suppress
from typing import Any

from django.db import IntegrityError, OperationalError
from django.utils import timezone

from annotation.models import Campaign


def current_digest(campaign: Campaign, name: str, stamp: str) -> Any | None:
    return campaign.digests.filter(name=name, stamp=stamp).values_list("rows", flat=True).first()


def store_digest(campaign: Campaign, name: str, stamp: str, rows: Any) -> None:
    made = {"stamp": stamp, "rows": rows, "made_at": timezone.now()}
    campaign.digests.update_or_create(name=name, defaults=made)


def try_storing_digest(campaign: Campaign, name: str, stamp: str, rows: Any) -> None:
    """For a page: a full disk, or a campaign deleted meanwhile, is no reason to fail it."""
    with suppress(IntegrityError, OperationalError):
        store_digest(campaign, name, stamp, rows)
