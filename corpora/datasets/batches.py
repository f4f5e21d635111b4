"""Cut a dataset into batches that take about equally long, whatever its texts and systems."""

from collections.abc import Iterator

from django.db.models import Max, Sum
from django.db.models.functions import Length

from corpora.models import Dataset, Translation, all_segments
from ground.batching import batched

MOST_SEGMENTS = 400
CHARACTERS_PER_BATCH = 200_000
SEGMENTS_PER_QUERY = 2000


def batches_of_ids(dataset: Dataset) -> list[list[int]]:
    """The ids are those of the segments in use, in order. The first ones stand for them all."""
    ids = list(dataset.segments.order_by("position").values_list("id", flat=True))
    first = Translation.objects.filter(segment__in=ids[:MOST_SEGMENTS])
    characters = first.aggregate(total=Sum(Length("text")))["total"] or 1
    size = CHARACTERS_PER_BATCH * len(ids[:MOST_SEGMENTS]) // characters
    return list(batched(ids, min(max(size, 1), MOST_SEGMENTS)))


def position_ranges(dataset: Dataset) -> Iterator[tuple[int, int]]:
    last = all_segments(dataset).aggregate(last=Max("position"))["last"] or 0
    for first in range(0, last + 1, SEGMENTS_PER_QUERY):
        yield first, first + SEGMENTS_PER_QUERY - 1
