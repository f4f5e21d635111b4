"""Choose a campaign's segments and group them into passages."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from random import Random
from typing import NamedTuple, TypeVar

from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Campaign, Item
from corpora.models import Segment, Translation

T = TypeVar("T")


class Pick(NamedTuple):
    """A pick is a segment that could be sampled, with all that sampling needs to know of it."""

    position: int
    id: int
    key: str
    document: str | None


def segments_in(campaign: Campaign) -> QuerySet[Segment]:
    return Segment.objects.filter(id__in=_rated(campaign).values("segment"))


def lacking_from(campaign: Campaign, picks: Iterable[Pick]) -> list[Pick]:
    # This is done in Python, because Postgres answers a long NOT IN with a scan for each row.
    held = set(_rated(campaign).values_list("segment", flat=True))
    return [pick for pick in picks if pick.id not in held]


def _rated(campaign: Campaign) -> QuerySet[Item]:
    return campaign.items.filter(kind=Item.Kind.REGULAR)


def available_picks(campaign: Campaign, like: Campaign | None = None) -> list[Pick]:
    return lacking_from(campaign, eligible_picks(campaign, like))


def eligible_picks(campaign: Campaign, like: Campaign | None = None) -> list[Pick]:
    if like:
        return picks_of(segments_in(like))
    system_ids = campaign.systems.values_list("id", flat=True)
    return translated_by(campaign.dataset_id, system_ids, campaign.sample_tag)


def record_pools(campaign: Campaign, like: Campaign | None) -> None:
    """Note what the segments that are about to be added stand for, since a dataset can grow."""
    pools = list(like.pools.order_by("id").values_list("segment_ids", flat=True)) if like else []
    known = list(campaign.pools.values_list("segment_ids", flat=True))
    for ids in pools or [sorted(pick.id for pick in eligible_picks(campaign, like))]:
        if ids not in known:
            campaign.pools.create(segment_ids=ids)


def translated_by(dataset_id: int, system_ids: Iterable[int], tag: str) -> list[Pick]:
    """Find the segments that all these systems have translated, and that have the tag if any."""
    segments = Segment.in_use.filter(dataset_id=dataset_id)
    for system_id in system_ids:
        translations = Translation.objects.filter(system_id=system_id, segment=OuterRef("pk"))
        segments = segments.filter(Exists(translations))
    picks = picks_of(segments)
    if not tag:
        return picks
    wanted = _folded(*tag.partition(":")[::2])
    tagged = {
        segment_id
        for segment_id, tags in segments.values_list("id", "tags").iterator()
        if any(_folded(name, str(value)) == wanted for name, value in tags.items())
    }
    return [pick for pick in picks if pick.id in tagged]


def _folded(name: str, value: str) -> tuple[str, str]:
    return name.strip().casefold(), value.strip().casefold()


def picks_of(segments: QuerySet[Segment]) -> list[Pick]:
    return [Pick(*row) for row in segments.values_list("position", "id", "key", "document__key")]


def draw(picks: Sequence[Pick], count: int, seed: int, *, by_document: bool) -> list[Pick]:
    """Take the first `count` in an order fixed by the seed and the researcher's own ids.

    So a sample is the same on any installation, and a larger one contains a smaller one.
    """

    def lot(pick: Pick) -> tuple[bytes, int]:
        unit = f"document {pick.document}" if by_document and pick.document else pick.key
        return blake2b(f"{seed} {unit}".encode(), digest_size=8).digest(), pick.position

    return sorted(picks, key=lot)[: max(count, 0)]


def cut(document: list[T], length: int) -> list[list[T]]:
    """Cut a document evenly, into runs of at most this length."""
    size, parts = len(document), math.ceil(len(document) / length)
    return [document[size * n // parts : size * (n + 1) // parts] for n in range(parts)]


def group_into_passages(picks: Iterable[Pick], length: int, seed: int) -> list[list[int]]:
    """Group the segments' ids. Long documents are cut evenly, and short ones share a passage.

    The order is random, so that a campaign stopped half way is still a fair sample.
    """
    runs: list[list[int]] = []
    documents: dict[str, list[int]] = defaultdict(list)
    for pick in sorted(picks):
        if pick.document is None:
            runs.append([pick.id])
        else:
            documents[pick.document].append(pick.id)
    for ids in documents.values():
        runs += cut(ids, length)
    Random(seed).shuffle(runs)
    passages: list[list[int]] = []
    roomiest: list[int] = []
    for run in runs:
        if roomiest and len(roomiest) + len(run) <= length:
            roomiest += run
        else:
            passages.append(run)
            roomiest = min(roomiest or run, run, key=len)
    return passages
