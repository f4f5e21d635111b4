"""What slices and statistics need to know of every segment of a dataset, as arrays."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from django.db.models import Count, Max, TextField
from django.db.models.functions import Cast, Length

from corpora.models import Dataset
from daing.jobs.queue import jobs_about
from evaluation.kept_arrays import Parts, kept_arrays
from evaluation.scoring.texts import cluster_of, digest
from evaluation.stats.arrays import Ints

LAYOUT, CHECKS = "layout", "checks"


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
    parts = kept_arrays(dataset, LAYOUT, layout_state(dataset), partial(_read_layout, dataset))
    return Layout(parts.pop("ids"), parts.pop("clusters"), parts.pop("lengths"), parts)


def layout_state(dataset: Dataset) -> str:
    """An import appends segments first, and raises the revision when it has finished."""
    revision = Dataset.objects.filter(id=dataset.id).values_list("revision").first()
    return digest(revision, dataset.segments.aggregate(Max("position")))


def checks_of(dataset: Dataset) -> Parts:
    """For each `register:name` and `finding:name`: rows of segment, system and id, or else 0."""
    return kept_arrays(dataset, CHECKS, checks_state(dataset), partial(_read_checks, dataset))


def checks_state(dataset: Dataset) -> str:
    """The checks fill in findings and registers after the revision has risen."""
    jobs = jobs_about(dataset).filter(kind="check").aggregate(Max("id"), Max("finished_at"))
    findings = dataset.findings.aggregate(Count("id"), Max("id"))
    return digest(layout_state(dataset), findings, repr(jobs))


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
    return _as_arrays(found)


def _read_checks(dataset: Dataset) -> Parts:
    found: dict[str, list[int]] = defaultdict(list)
    for register, segment in dataset.segments.exclude(register="").values_list("register", "id"):
        found[f"register:{register}"] += segment, 0, 0
    findings = dataset.findings.order_by("segment", "id")
    for name, segment, system, id_ in findings.values_list("name", "segment", "system", "id"):
        found[f"finding:{name}"] += segment, system or 0, id_
    return {name: cells.reshape(-1, 3) for name, cells in _as_arrays(found).items()}


def _as_arrays(found: Mapping[str, list[int]]) -> Parts:
    return {name: np.array(numbers, dtype=np.int64) for name, numbers in found.items()}
