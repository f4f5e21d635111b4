"""What slices and statistics need to know of every segment of a dataset, as arrays."""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
from django.db.models import Max, TextField
from django.db.models.functions import Cast, Length

from corpora.models import Dataset
from evaluation.frames.segment_texts import cluster_of
from evaluation.stats.arrays import Ints
from ground.derived.store import Derived


@dataclass(frozen=True)
class SegmentLayout:
    ids: Ints
    """The ids are in ascending order, as are those of each tag."""
    clusters: Ints
    lengths: Ints
    tags: dict[str, Ints]
    """The keys are written as `name:value`."""

    def clusters_of(self, segments: Ints) -> Ints:
        """Returns each segment's document. A segment without one gets a number of its own."""
        return self.clusters[np.searchsorted(self.ids, segments)]


def _read_layout(dataset: Dataset) -> SegmentLayout:
    found: dict[str, list[int]] = defaultdict(list, ids=[], clusters=[], lengths=[])
    # Most segments repeat a few sets of tags, so each set is decoded once.
    tags_in = cache(lambda text: {f"{name}:{value}" for name, value in json.loads(text).items()})
    segments = dataset.segments.order_by("id")
    rows = segments.values_list("id", "document", Length("source"), Cast("tags", TextField()))
    for segment, document, length, tags in rows.iterator(5000):
        found["ids"].append(segment)
        found["clusters"].append(cluster_of(segment, document))
        found["lengths"].append(length)
        for tag in tags_in(tags):
            found[tag].append(segment)
    arrays = {name: np.array(numbers, dtype=np.int64) for name, numbers in found.items()}
    return SegmentLayout(arrays.pop("ids"), arrays.pop("clusters"), arrays.pop("lengths"), arrays)


def size_of(dataset: Dataset) -> int:
    """The last position estimates the number of segments, and takes no time to find."""
    return dataset.segments.aggregate(last=Max("position"))["last"] or 0


LAYOUT = Derived("layout", _read_layout)
