"""What a reader of metrics must know where post-edits serve as references."""

from collections import Counter, defaultdict

from corpora.models import Dataset, Reference, System, Translation
from corpora.models.references import references_in_use
from ground.phrases import counted, listed


def favour_note(dataset: Dataset) -> str:
    """It is empty where no reference in use is a post-edit."""
    # Most sites have none, and SQLite would find that out by reading every segment.
    if not Reference.objects.filter(origin=Reference.Origin.POST_EDIT).exists():
        return ""
    edits = references_in_use(dataset).filter(origin=Reference.Origin.POST_EDIT)
    outputs = Translation.objects.filter(segment__in=edits.values("segment"))
    outputs = outputs.exclude(system__kind=System.Kind.REFERENCE)
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    for segment_id, system_id, text in outputs.values_list("segment", "system", "text"):
        texts[segment_id][system_id] = text
    counts: Counter[int] = Counter()
    for segment_id, ids in edits.values_list("segment", "favours"):
        # A system outside the campaign, such as a combination, may have the same text.
        edited = {texts[segment_id].get(each) for each in ids}
        counts.update({*ids, *(each for each, text in texts[segment_id].items() if text in edited)})
    systems = dataset.systems.filter(id__in=counts).order_by("id")
    if not systems:
        return ""
    favoured = listed(f"{each.name} ({counted(counts[each.id], 'reference')})" for each in systems)
    return (
        f"Some references of {dataset.name} are post-edits of a system's output, so metrics that "
        f"use references favour {favoured}."
    )
