"""Enter a reference as a system, so that judges rate it without knowing."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef

from corpora.findings.arrays import findings_changed
from corpora.models import Dataset, Reference, References, System, Translation
from corpora.models.references import references_in_use
from ground.errors import InputError

BATCH = 2000

Labels = bool | str | Sequence[str]
"""These name the references to be rated. True means the first."""


def reference_labels(dataset: Dataset) -> list[str]:
    return sorted(references_in_use(dataset).values_list("label", flat=True).distinct())


def reference_systems(dataset: Dataset, labels: Labels) -> list[System]:
    """Those that are new are not stored yet, so that a plan can ask for them too."""
    if isinstance(labels, bool):
        return [_reference_system(dataset)] if labels else []
    listed = [labels] if isinstance(labels, str) else labels
    systems: list[System] = []
    for label in dict.fromkeys(filter(None, listed)):
        systems.append(_reference_system(dataset, label, systems))
    return systems


def _reference_system(dataset: Dataset, label: str = "", others: Sequence[System] = ()) -> System:
    """The system that stands for a reference. `copy_references` gives it its translations.

    A copy never changes, so once the reference has been corrected it gets a new system.
    """
    labels = reference_labels(dataset)
    if not labels:
        raise InputError("This dataset has no reference to enter as a system.")
    label = label or labels[0]
    if label not in labels:
        raise InputError(f"There is no reference “{label}”. Choose from {', '.join(labels)}.")
    earlier = dataset.systems.filter(kind=System.Kind.REFERENCE, options__reference=label).last()
    if earlier and not _is_out_of_date(earlier, label):
        return earlier
    taken = {system.name for system in (*dataset.systems.all(), *others)}
    stem = f"{label[:180]} (blind)"
    names = (stem, *(f"{stem} {number}" for number in range(2, len(taken) + 2)))
    varieties = references_in_use(dataset).filter(label=label).values_list("variety", flat=True)
    return System(
        dataset=dataset,
        name=next(name for name in names if name not in taken),
        kind=System.Kind.REFERENCE,
        options={"reference": label},
        variety=max(varieties.distinct()),
    )


def copy_references(system: System) -> None:
    """Copy the references that the system lacks. Excluded references are left out."""
    copied = Translation.objects.filter(system=system, segment=OuterRef("segment"))
    missing = _references_of(system).filter(~Exists(copied), label=system.options["reference"])
    rows = missing.order_by("id").values_list("id", "segment_id", "text", "register")
    last = 0
    while batch := list(rows.filter(id__gt=last)[:BATCH]):
        Translation.objects.bulk_create(
            (
                Translation(system=system, segment_id=segment_id, text=text, register=register)
                for _, segment_id, text, register in batch
            ),
            ignore_conflicts=True,
        )
        findings_changed(system.dataset)  # The copies bring their registers.
        last = batch[-1][0]


def _references_of(system: System) -> References:
    """Those of segments that are set aside are copied too, in case they are brought back."""
    return Reference.objects.in_use().filter(segment__dataset=system.dataset_id)


def _is_out_of_date(system: System, label: str) -> bool:
    same = _references_of(system).filter(
        label=label, segment=OuterRef("segment"), text=OuterRef("text")
    )
    return system.translations.filter(~Exists(same)).exists()
