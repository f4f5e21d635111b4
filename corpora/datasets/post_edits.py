"""What a reader of metrics must know where post-edits serve as references."""

from collections import Counter

from corpora.models import Dataset, Reference
from corpora.models.references import references_in_use
from ground.phrases import counted, listed


def favour_note(dataset: Dataset) -> str:
    """It is empty where no reference in use is a post-edit."""
    # Most sites have none, and SQLite would find that out by reading every segment.
    if not Reference.objects.filter(origin=Reference.Origin.POST_EDIT).exists():
        return ""
    edits = references_in_use(dataset).filter(origin=Reference.Origin.POST_EDIT)
    counts = Counter(each for ids in edits.values_list("favours", flat=True) for each in ids)
    systems = dataset.systems.filter(id__in=counts).order_by("id")
    if not systems:
        return ""
    favoured = listed(f"{each.name} ({counted(counts[each.id], 'reference')})" for each in systems)
    return (
        f"Some references of {dataset.name} are post-edits of a system's output, so metrics that "
        f"use references favour {favoured}."
    )
