"""The judges' corrections, which HTER is measured against."""

from collections import defaultdict

from django.db.models import QuerySet

from annotation.changes import count_judgements
from annotation.kinds.post_edit import PostEdit
from annotation.models import Answer, Campaign
from annotation.ratings import counted_answers, systems_by_screen
from corpora.models import Dataset
from ground.derived.reading_once import once_per_reading
from ground.derived.store import Derived

PostEdits = dict[tuple[int, int], tuple[str, ...]]


def post_edits(dataset: Dataset) -> PostEdits:
    """The keys are a system's id and a segment's id."""
    found: PostEdits = defaultdict(tuple)
    for campaign in _campaigns(dataset):
        systems = systems_by_screen(campaign)
        rows = _answers(campaign).order_by("id")
        for item_id, slot, segment_id, text in rows.values_list(
            "judgement__item_id", "slot", "judgement__item__segment_id", "text"
        ):
            for system_id in systems.get((item_id, slot), ()):
                found[system_id, segment_id] += (text,)
    return dict(found)


@once_per_reading
def post_edit_versions(dataset: Dataset) -> list[list[int]]:
    """The result changes whenever the post-edits do, and is empty where there are none."""
    return [version for campaign in _campaigns(dataset) if (version := EDITS_VERSION.get(campaign))]


def _version(campaign: Campaign) -> list[int]:
    excluded = campaign.judges.filter(is_excluded=True).values_list("id", flat=True)
    return [campaign.id, campaign.revision, *count_judgements(campaign), *sorted(excluded)]


# Postgres may read every campaign's judgements to find one answer, so it is asked only once.
EDITS_VERSION = Derived(
    "post-edits",
    lambda campaign: _version(campaign) if _answers(campaign).exists() else [],
    _version,
)


def are_simulated(dataset: Dataset) -> bool:
    return _campaigns(dataset).filter(is_simulated=True).exists()


def _campaigns(dataset: Dataset) -> QuerySet[Campaign]:
    return dataset.campaigns.filter(criteria__kind=PostEdit.name).distinct().order_by("id")


def _answers(campaign: Campaign) -> QuerySet[Answer]:
    return counted_answers(campaign).filter(criterion__kind=PostEdit.name, not_applicable=False)
