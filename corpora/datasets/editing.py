"""Changes to what a dataset and its systems are called, and to what is recorded about them."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Count, Max

from corpora.changes import dataset_changed
from corpora.datasets.batches import position_ranges
from corpora.models import Dataset, Reference, System
from ground.errors import InputError

MAX_NAME = 200


def checked_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(f"A name must have between 1 and {MAX_NAME} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError("A name cannot hold line breaks or control characters.")
    return name


def update_dataset(dataset: Dataset, **changes: Any) -> None:
    _update(dataset, changes, "The project has a dataset with that name already.")


def update_system(system: System, **changes: Any) -> None:
    others = system.dataset.systems.exclude(pk=system.pk).values_list("name", flat=True)
    taken = "The dataset has a system with that name already."
    if changes.get("name", "").strip().casefold() in {name.casefold() for name in others}:
        raise InputError(taken)
    _update(system, changes, taken)
    dataset_changed(system.dataset)


def _update(thing: Dataset | System, changes: dict[str, Any], name_is_taken: str) -> None:
    if "name" in changes:
        changes["name"] = checked_name(changes["name"])
    try:
        with transaction.atomic():
            type(thing).objects.filter(pk=thing.pk).update(**changes)
    except IntegrityError:
        raise InputError(name_is_taken) from None
    finally:
        thing.refresh_from_db()


def reference_sets(dataset: Dataset) -> list[dict[str, Any]]:
    """Each reference label, with its variety and how many segments have it."""
    current = Reference.objects.filter(segment__dataset=dataset, is_current=True)
    sets = current.values_list("label").annotate(Count("id"), Max("variety")).order_by("label")
    return [
        {"label": label, "segments": count, "variety": variety} for label, count, variety in sets
    ]


def set_varieties(dataset: Dataset, varieties: Mapping[str, str]) -> None:
    """Say which register or regional variety the references with each label are in."""
    stored = {found["label"]: found["variety"] for found in reference_sets(dataset)}
    if unknown := set(varieties) - set(stored):
        raise InputError(f'The dataset has no references called "{min(unknown)}".')
    changes = {label: variety for label, variety in varieties.items() if variety != stored[label]}
    for label, variety in changes.items():
        references = Reference.objects.filter(label=label, segment__dataset=dataset)
        for positions in position_ranges(dataset):
            references.filter(segment__position__range=positions).update(variety=variety)
    if changes:
        dataset_changed(dataset)
