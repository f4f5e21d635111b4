"""What the checks have found in a whole dataset, kept for the pages that need all of it."""

from collections import Counter, defaultdict
from functools import partial

import numpy as np
from django.db.models import Count, F

from corpora.findings.columns import About, TextColumn
from corpora.kept_arrays import Kept, Parts
from corpora.models import Dataset, Translation
from corpora.text.languages import is_burmese


def findings_changed(dataset: Dataset) -> None:
    """Call after writing findings or registers. A change of text needs only `dataset_changed`."""
    Dataset.objects.filter(pk=dataset.pk).update(findings_revision=F("findings_revision") + 1)


def findings_state(dataset: Dataset) -> list[int]:
    rows = Dataset.objects.filter(pk=dataset.pk).values_list("revision", "findings_revision")
    return list(rows.first() or ())


def kept_findings(dataset: Dataset) -> Kept:
    return Kept(dataset, "findings", findings_state(dataset))


def findings_of(dataset: Dataset) -> Parts:
    """For each `finding:name` and `register:name`: rows of segment, system and id, or else 0."""
    return kept_findings(dataset).get(partial(_read_findings, dataset))


def count_registers(dataset: Dataset) -> Counter[tuple[str, str]]:
    """By column key and register."""
    kept = Kept(dataset, "registers", findings_state(dataset))
    counts = kept.get(partial(_count_registers, dataset))
    return Counter({name.partition(":")[::2]: int(count[0]) for name, count in counts.items()})


def prepare_findings(dataset: Dataset) -> None:
    findings_of(dataset)
    count_registers(dataset)


def _read_findings(dataset: Dataset) -> Parts:
    found: dict[str, list[int]] = defaultdict(list)
    for register, segment in dataset.segments.exclude(register="").values_list("register", "id"):
        found[f"register:{register}"] += segment, 0, 0
    findings = dataset.findings.order_by("segment", "id")
    for name, segment, system, id_ in findings.values_list("name", "segment", "system", "id"):
        found[f"finding:{name}"] += segment, system or 0, id_
    return {name: np.array(cells, np.int64).reshape(-1, 3) for name, cells in found.items()}


def _count_registers(dataset: Dataset) -> Parts:
    counts = {}
    for about in (About.SOURCE.value, About.REFERENCE.value):
        column = TextColumn(dataset, about)
        if is_burmese(column.language):
            for register, count in column.rows().values_list("register").annotate(Count("id")):
                counts[f"{about}:{register}"] = np.array([count])
    if is_burmese(dataset.target_language):
        outputs = Translation.objects.filter(system__dataset=dataset)
        for pk, register, count in outputs.values_list("system", "register").annotate(Count("id")):
            counts[f"{pk}:{register}"] = np.array([count])
    return counts
