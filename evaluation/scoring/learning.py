"""Trains the learned metric on a campaign's ratings, and scores with it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import fmean, pstdev

from django.db.models import QuerySet

from annotation.kinds.registry import WITH_STORED_SCORES, kind_of
from annotation.models import TRANSLATE, Criterion
from annotation.ratings import counted_ratings
from corpora.checks.registry import CHECKS_VERSION
from corpora.models import Dataset
from corpora.models.references import references_in_use
from evaluation.frames.segment_texts import (
    SEGMENTS_PER_BATCH,
    digest,
    load_segments,
)
from evaluation.frames.snapshot import Kind
from evaluation.metrics import chrf, learned
from evaluation.metrics.base import Sample, Settings
from evaluation.metrics.features import Describer
from evaluation.models import DatasetMetric
from evaluation.scoring.storage import delete_metric
from ground.batching import batched
from ground.errors import InputError

# WMT's rule for direct assessment: 25 points in 100.
CLEAR_SHARE_OF_SCALE = 0.25
NO_REFERENCES = "The learned metric compares with references, and {} has none."


def teachers(dataset: Dataset) -> QuerySet[Criterion]:
    """It can learn from any criterion in the project whose dataset has the same two languages."""
    return (
        Criterion.objects.filter(
            campaign__project=dataset.project_id,
            campaign__dataset__source_language=dataset.source_language,
            campaign__dataset__target_language=dataset.target_language,
            campaign__dataset__has_text=True,
            kind__in=WITH_STORED_SCORES,
            is_nominal=False,
        )
        .exclude(campaign__state="preparing")
        .exclude(campaign__protocol=TRANSLATE)
        .select_related("campaign__dataset")
        .order_by("-campaign_id", "position")
    )


def find_teacher(dataset: Dataset, campaign: str, criterion: str = "") -> Criterion:
    """Find a criterion by its campaign's name and its key. Without a key, take the first."""
    criteria = teachers(dataset).filter(campaign__name=campaign)
    found = (criteria.filter(key=criterion) if criterion else criteria).first()
    if found is None:
        choices = ", ".join(f"{c.campaign.name} ({c.key})" for c in teachers(dataset)) or "none"
        raise InputError(f"Choose a campaign and criterion to learn from. There are: {choices}.")
    return found


def check_references(dataset: Dataset, criterion: Criterion) -> None:
    for needed in (dataset, criterion.campaign.dataset):
        if not references_in_use(needed).exists():
            raise InputError(NO_REFERENCES.format(needed.name))


def learn_metric(
    dataset: Dataset, criterion: Criterion, progress: Callable[[int, int], None]
) -> DatasetMetric:
    """Replaces the dataset's learned metric. The scoring job then applies it to every system."""
    check_references(dataset, criterion)
    human = human_scores(criterion)
    gap = least_gap(criterion, list(human.values()))
    training = learned.train(list(_examples(criterion.campaign.dataset, human, progress)), gap)
    campaign = criterion.campaign
    parts = [
        f"campaign:{campaign.name}|criterion:{criterion.key}|gap:{gap:g}",
        f"pairs:{training['pairs']}|folds:{len(training['fold_weights'])}",
        Describer(Settings(dataset.target_language)).tokeniser.signature,
        f"checks:{CHECKS_VERSION}|weights:{digest([round(w, 6) for w in training['weights']])[:8]}",
        *(["ratings:simulated"] if campaign.is_simulated else []),
        *(["ratings:model-assisted"] if campaign.prefill_from else []),
    ]
    teacher = {"campaign": campaign.name, "criterion": criterion.name, "gap": gap}
    teacher["criterion_id"] = criterion.id
    for earlier in dataset.metrics.filter(kind=Kind.LEARNED):
        delete_metric(earlier)
    return dataset.metrics.create(
        **learned.METRIC.columns,
        signature="|".join(parts),
        parameters={**training, **teacher, "is_simulated": campaign.is_simulated},
    )


def least_gap(criterion: Criterion, scores: list[float]) -> float:
    """A clear gap is one minor error, one place in a ranking, or a quarter of a scale."""
    if not kind_of(criterion).is_scale:
        return 1.0
    if criterion.minimum is not None and criterion.maximum is not None:
        return CLEAR_SHARE_OF_SCALE * (criterion.maximum - criterion.minimum)
    # A scale of unknown range is taken to be four standard deviations long.
    return CLEAR_SHARE_OF_SCALE * 4 * pstdev(scores or [0])


def human_scores(criterion: Criterion) -> dict[tuple[int, int], float]:
    """Give the mean rating by system and segment, turned so that higher is better."""
    values: dict[tuple[int, int], list[float]] = defaultdict(list)
    for rating in counted_ratings(criterion.campaign):
        value = rating.value if rating.ruling is None else rating.ruling
        if rating.criterion == criterion.id and value is not None:
            values[rating.system, rating.segment].append(value)
    sign = -1 if is_penalty(criterion) else 1
    return {place: sign * fmean(own) for place, own in values.items()}


def is_penalty(criterion: Criterion) -> bool:
    return criterion.lower_is_better or bool(kind_of(criterion).meaning)


def _examples(
    dataset: Dataset, human: dict[tuple[int, int], float], progress: Callable[[int, int], None]
) -> Iterator[learned.RatedTranslation]:
    settings = Settings(dataset.target_language, source_language=dataset.source_language)
    describer, baseline = Describer(settings), chrf.scorer(settings, word_order=0)
    rated = sorted({segment_id for _, segment_id in human})
    for number, ids in enumerate(batched(rated, SEGMENTS_PER_BATCH)):
        progress(number * SEGMENTS_PER_BATCH, len(rated))
        texts = [
            (segment, text)
            for segment in load_segments(ids)
            for text in segment.texts()
            if text[:2] in human and text.references
        ]
        samples = [Sample(text.translation, text.references, text.source) for _, text in texts]
        for (segment, text), features, score in zip(
            texts, describer.describe(samples), baseline.score(samples), strict=True
        ):
            yield learned.RatedTranslation(
                segment.cluster,
                segment.id,
                text.translation,
                human[text[:2]],
                features,
                score.value,
            )
