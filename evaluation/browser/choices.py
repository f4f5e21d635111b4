"""What a dataset can be filtered by."""

from collections import Counter

from annotation.kinds.registry import kind_of
from annotation.models import Criterion
from corpora.findings.labels import KINDS
from corpora.models import Dataset
from evaluation.frames.scores import dataset_metrics
from ground.derived.store import Derived

Choices = list[tuple[str, str]]
RATING = "rating:"
_VALUES_PER_TAG = 50


def _tag_choices(dataset: Dataset) -> Choices:
    """The commonest values of each tag, as `name:value`."""
    values: dict[str, Counter[str]] = {}
    for tags in dataset.segments.exclude(tags={}).values_list("tags", flat=True).distinct():
        for name, value in tags.items():
            values.setdefault(name, Counter())[value] += 1
    return [
        (f"{name}:{value}", f"{name}: {value[:60]}")
        for name in sorted(values)
        for value in sorted(value for value, _ in values[name].most_common(_VALUES_PER_TAG))
    ]


TAG_CHOICES = Derived("tag-choices", _tag_choices)


def finding_choices() -> Choices:
    kinds = [(name, kind.label) for name, kind in KINDS.items()]
    return [("any", "Any finding"), ("none", "No finding"), *kinds]


def score_choices(dataset: Dataset) -> Choices:
    criteria = Criterion.objects.filter(campaign__dataset=dataset, is_nominal=False)
    return [(metric.key, metric.label) for metric in dataset_metrics(dataset)] + [
        (f"{RATING}{criterion.pk}", f"{criterion.name} ({criterion.campaign.name})")
        for criterion in criteria.select_related("campaign").order_by("campaign_id", "position")
        if kind_of(criterion).has_typed_score
    ]
