"""What slices and statistics need to know of every segment of a dataset, as arrays."""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from django.db.models import TextField
from django.db.models.functions import Cast, Length

from corpora.changes import current_revision
from corpora.kept_arrays import Kept, Parts
from corpora.models import Dataset
from evaluation.scoring.texts import cluster_of
from evaluation.stats.arrays import Ints


@dataclass(frozen=True)
class Layout:
    ids: Ints
    """Ascending, as are those of each tag."""
    clusters: Ints
    lengths: Ints
    tags: dict[str, Ints]
    """By `name:value`."""

    def clusters_of(self, segments: Ints) -> Ints:
        """Their documents. A segment without one gets a number of its own."""
        return self.clusters[np.searchsorted(self.ids, segments)]


def layout_of(dataset: Dataset) -> Layout:
    parts = kept_layout(dataset).get(partial(_read_layout, dataset))
    return Layout(parts.pop("ids"), parts.pop("clusters"), parts.pop("lengths"), parts)


def kept_layout(dataset: Dataset) -> Kept:
    return Kept(dataset, "layout", current_revision(dataset))


def _read_layout(dataset: Dataset) -> Parts:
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
    return {name: np.array(numbers, dtype=np.int64) for name, numbers in found.items()}
