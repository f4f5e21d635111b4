"""A study is any set of one project's campaigns. One campaign is the simplest study."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from django.db.models import QuerySet

from annotation.changes import count_judgements, ratings_versions
from annotation.models import TRANSLATE, Campaign, Criterion
from corpora.models import Dataset
from evaluation.frames.loading import CAMPAIGN_FRAME
from evaluation.models import DatasetMetric, Match, ScoringOptions
from ground.accounts.models import Project
from ground.derived.store import ACROSS_PROJECT, Derived
from ground.errors import InputError

T = TypeVar("T")

SECONDS_FOR_A_CAMPAIGN = 0.03
SECONDS_FOR_A_JUDGEMENT = 1 / 100_000


@dataclass(frozen=True)
class Study:
    campaigns: tuple[Campaign, ...]
    """They are in the order in which they were made, so the order of asking changes no result."""

    @property
    def project(self) -> Project:
        return self.campaigns[0].project

    @property
    def name(self) -> str:
        return self.campaigns[0].name if len(self.campaigns) == 1 else self.project.name

    @property
    def ids(self) -> list[int]:
        return [campaign.id for campaign in self.campaigns]

    @property
    def query(self) -> str:
        return urlencode({"campaign": self.ids}, doseq=True)

    def __str__(self) -> str:
        return self.name


def study_of(campaigns: Iterable[Campaign]) -> Study:
    return Study(tuple(sorted(set(campaigns), key=lambda campaign: campaign.id)))


def as_study(subject: Campaign | Study) -> Study:
    return subject if isinstance(subject, Study) else Study((subject,))


def campaigns_of(project: Project) -> QuerySet[Campaign]:
    ready = project.campaigns.exclude(state__in=[Campaign.State.PREPARING, Campaign.State.DELETING])
    ready = ready.exclude(protocol=TRANSLATE)
    return ready.filter(dataset__is_ready=True).select_related("dataset").order_by("id")


def chosen_study(project: Project, ids: Sequence[str] = ()) -> Study:
    """Returns the study of the campaigns that are named, or else of them all."""
    known = {str(campaign.id): campaign for campaign in campaigns_of(project)}
    if unknown := [id_ for id_ in ids if id_ not in known]:
        raise InputError(f"This project has no campaign with the id “{unknown[0]}”.")
    if not known:
        raise InputError("This project has no campaigns yet.")
    return study_of(known[id_] for id_ in ids or known)


def study_version(ids: Sequence[int]) -> object:
    """Describes all that a study's results rest on, in as few queries for 40 campaigns as for 1."""
    campaigns = Campaign.objects.filter(id__in=ids)
    datasets = campaigns.values("dataset")
    rows: list[QuerySet[Any]] = [
        campaigns,
        Criterion.objects.filter(campaign__in=ids),
        Dataset.objects.filter(id__in=datasets),
        DatasetMetric.objects.filter(dataset__in=datasets),
        # A dataset without texts has nothing to score, so its scoring job changes no result.
        ScoringOptions.objects.filter(dataset__in=datasets, dataset__has_text=True),
        Match.objects.filter(system__dataset__in=datasets),
        Match.objects.filter(criterion__campaign__in=ids),
    ]
    return [list(each.order_by("pk").values_list()) for each in rows], ratings_versions(ids)


class OfStudy(Generic[T]):
    """A kind of value in the derived store. Its first campaign owns it, for want of a study's row.

    `compute` takes the study and then the caller's arguments, which must be JSON.
    """

    def __init__(
        self, name: str, compute: Callable[..., T], title: str = "Computing", in_memory: int = 0
    ) -> None:
        self.kind: Derived[T] = Derived(
            ACROSS_PROJECT + name,
            lambda owner, ids, *args: compute(_load(owner, ids), *args),
            lambda _, ids, *args: study_version(ids),
            lambda owner, ids, *args: _seconds(_load(owner, ids)),
            title,
            in_memory,
        )

    def get(self, study: Study, *args: Any) -> T:
        return self.kind.get(study.campaigns[0], study.ids, *args)

    def for_page(self, study: Study, *args: Any) -> T | None:
        """Returns None if the page is to show a job's progress instead."""
        return self.kind.for_page(study.campaigns[0], study.ids, *args)


def _load(owner: Campaign, ids: list[int]) -> Study:
    return chosen_study(owner.project, [str(id_) for id_ in ids])


def _seconds(study: Study) -> float:
    return sum(
        SECONDS_FOR_A_CAMPAIGN
        + count_judgements(campaign).judgements * SECONDS_FOR_A_JUDGEMENT
        + CAMPAIGN_FRAME.seconds(campaign)
        for campaign in study.campaigns
    )
