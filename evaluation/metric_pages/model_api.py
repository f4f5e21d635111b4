"""The API of the metrics that run on request: similarity, neural metrics and the model judge."""

from rest_framework import serializers
from rest_framework.response import Response

from corpora.fetching.api import EstimateSerializer
from corpora.fetching.forms import ConsentSerializer
from corpora.models import Dataset
from evaluation.metric_pages.worst_scores import worst_first
from evaluation.metrics.model_judge import TASKS
from evaluation.metrics.neural.tools import COMET, TOOLS
from evaluation.metrics.similarity import DEFAULT_MODEL
from evaluation.models import DatasetMetric, SegmentScore
from evaluation.scoring.model_judge import plan_judging, start_judging
from evaluation.scoring.neural import start_neural
from evaluation.scoring.similarity import start_similarity
from ground.accounts.endpoints import Given, Pager, endpoint, operation
from ground.jobs.api import JobSerializer
from ground.jobs.models import Job
from ground.web.inputs import Inputs


class SimilaritySerializer(Inputs):
    model = serializers.CharField(
        default=DEFAULT_MODEL,
        allow_blank=True,
        max_length=200,
        help_text="A sentence-transformers name or a folder on the server. "
        "LaBSE is a 1.9 GB download.",
    )


class NeuralSerializer(Inputs):
    metric = serializers.ChoiceField(list(TOOLS), default=COMET.key)
    model = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=500,
        help_text=f"Leave it out for the usual one, such as {COMET.model}.",
    )
    without_references = serializers.BooleanField(
        label="Score without the references",
        default=False,
        help_text="For a model that needs none, such as CometKiwi.",
    )


class NewOpinionsSerializer(ConsentSerializer):
    task = serializers.ChoiceField(list(TASKS))
    options = serializers.DictField(
        child=serializers.CharField(allow_blank=True, allow_null=True), default=dict
    )
    systems = serializers.ListField(child=serializers.IntegerField(), default=list)
    campaigns_only = serializers.BooleanField(
        label="Only segments that are in a campaign",
        default=False,
        help_text="Enough to see how well the model agrees with your judges.",
    )
    with_references = serializers.BooleanField(
        label="Show it the references",
        default=False,
        help_text="Segments without one are then left out.",
    )


class PlannedOpinionsSerializer(Inputs):
    estimate = EstimateSerializer()
    metric = serializers.CharField()
    job = JobSerializer(allow_null=True)


class ScoreDetailSerializer(serializers.Serializer[SegmentScore]):
    segment = serializers.CharField(source="segment.key")
    system = serializers.CharField(source="system.name")
    score = serializers.FloatField(source="value")
    detail = serializers.CharField(help_text="The errors that a model reported, one on each line.")


@endpoint("POST", "datasets/{dataset_id}/metrics/similarity/", "api-dataset-similarity")
@operation(request=SimilaritySerializer, responses={202: JobSerializer})
def compare_meanings(dataset: Dataset, given: Given) -> Job:
    return start_similarity(dataset, given["model"])


@endpoint("POST", "datasets/{dataset_id}/metrics/neural/", "api-dataset-neural")
@operation(request=NeuralSerializer, responses={202: JobSerializer})
def score_with_neural_metric(dataset: Dataset, given: Given) -> Job:
    """Start COMET, BLEURT or MetricX. It scores only what it has not scored before."""
    return start_neural(dataset, **given)


@endpoint("POST", "datasets/{dataset_id}/metrics/opinions/", "api-dataset-opinions")
@operation(NewOpinionsSerializer, {200: PlannedOpinionsSerializer, 202: PlannedOpinionsSerializer})
def ask_model(dataset: Dataset, given: Given) -> Response:
    """Estimate a run of a chat model as judge and, with `confirm`, start it."""
    is_confirmed = given.pop("confirm")
    plan = plan_judging(dataset, **given)
    job = start_judging(plan) if is_confirmed else None
    body = {"estimate": plan.estimate, "metric": plan.metric.key, "job": job}
    return Response(PlannedOpinionsSerializer(body).data, status=202 if job else 200)


@endpoint("GET", "metrics/{metric_id}/worst/", "api-worst-scores")
@operation(responses=ScoreDetailSerializer(many=True))
def worst_scores(metric: DatasetMetric, page: Pager) -> list[SegmentScore]:
    """A metric's scores, worst first."""
    return page(worst_first(metric).prefetch_related("segment", "system"))
