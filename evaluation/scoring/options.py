from collections.abc import Mapping
from typing import Any

from django.db import transaction

from corpora.changes import dataset_changed
from corpora.models import Dataset, Reference
from evaluation.frames.segment_texts import scored_systems
from evaluation.metrics.options import available_tokeniser
from evaluation.models import ScoringOptions
from ground.errors import InputError

LONGEST_VARIETY = 50


@transaction.atomic
def set_scoring_options(dataset: Dataset, **options: Any) -> None:
    """Change `chrf_beta`, `tokeniser` or both. An empty tokeniser is the language's own."""
    available_tokeniser(options.get("tokeniser", ""))
    ScoringOptions.objects.update_or_create(dataset=dataset, defaults=options)
    dataset_changed(dataset)


def label_varieties(
    dataset: Dataset, references: Mapping[str, str], systems: Mapping[str, str]
) -> None:
    """Gives a variety to references, by their label, and to systems, by their name."""
    with transaction.atomic():
        for label, variety in references.items():
            same_label = Reference.objects.filter(segment__dataset=dataset, label=label)
            if not same_label.update(variety=variety.strip()):
                raise InputError(f'This dataset has no reference labelled "{label}".')
        for name, variety in systems.items():
            if not scored_systems(dataset).filter(name=name).update(variety=variety.strip()):
                raise InputError(f'This dataset has no system "{name}".')
        dataset_changed(dataset)
