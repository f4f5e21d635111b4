"""What other features must know of campaigns whose judges write references.

`annotation/translating` has the loop itself.
"""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.models import Campaign, Draft, Item, Judge
from corpora.changes import dataset_changed
from corpora.findings.checking import lock_dataset
from corpora.models import Reference
from ground.jobs.queue import enqueue


class Loop(NamedTuple):
    """These are the settings in `Campaign.loop`."""

    register: str = ""
    rounds: int = 3
    pass_mark: int = 70
    corpus: int | None = None


def follow_drafts(campaign: Campaign, segment_ids: Iterable[int] = ()) -> None:
    """Have the loop act on new answers, and look again at these segments."""
    if campaign.is_translating:
        params = {"campaign": campaign.id, "segments": sorted(set(segment_ids))}
        title = f"Checking the translations of {campaign.name}"
        enqueue("drafts", campaign.project, title=title, about=campaign, params=params, once=True)


def segments_answered_by(judge: Judge) -> QuerySet[Item, int]:
    return Item.objects.filter(judgements__judge=judge).values_list("segment", flat=True)


def withdraw_references(drafts: QuerySet[Draft]) -> int:
    """Delete the references made of these drafts, but none that the audit has decided on."""
    untouched = Reference.objects.filter(is_current=True, status=Reference.Status.UNREVIEWED)
    return untouched.filter(draft__in=drafts).delete()[1].get(Reference._meta.label, 0)


def forget_drafts(judge: Judge) -> None:
    """Remove the copies of what a judge wrote, in the transaction that begins their erasure."""
    drafts = Draft.objects.filter(answer__judgement__judge=judge)
    if not (own := set(drafts.values_list("id", flat=True))):
        return
    lock_dataset(judge.campaign.dataset)
    if withdraw_references(drafts):
        dataset_changed(judge.campaign.dataset)
    for item in judge.campaign.items.filter(segment__in=segments_answered_by(judge)):
        if item.layout.get("draft") in own:
            item.layout["texts"] = [""]
            item.save(update_fields=["layout"])
