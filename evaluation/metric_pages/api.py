"""Scores themselves are read as tables, under `datasets/<id>/tables/`."""

from typing import Any

from rest_framework import serializers
from rest_framework.views import APIView

from corpora.datasets.received import input_file
from corpora.models import Dataset
from evaluation.frames.snapshot import Snapshot, take_snapshot
from evaluation.metric_pages.forms import (
    ScoreFilesSerializer,
    ScoringSerializer,
    VarietyTermsSerializer,
)
from evaluation.metrics.base import Settings
from evaluation.models import DatasetMetric
from evaluation.scoring.external import remove_metric, scores_changed
from evaluation.scoring.files import score_files
from evaluation.scoring.jobs import start_learning
from evaluation.scoring.learning import find_teacher
from evaluation.scoring.options import LONGEST_VARIETY, label_varieties, set_scoring_options
from evaluation.scoring.terms import save_terms
from ground.accounts.endpoints import Given, UploadView, endpoint, operation, resource
from ground.jobs.api import JobSerializer
from ground.jobs.models import Job
from ground.web.inputs import Inputs


class LearnSerializer(Inputs):
    campaign = serializers.CharField(help_text="Its name.")
    criterion = serializers.CharField(default="", help_text="Its key. By default, the first.")


class VarietiesSerializer(Inputs):
    references = serializers.DictField(
        child=serializers.CharField(max_length=LONGEST_VARIETY, allow_blank=True),
        default=dict,
        help_text="The variety of each reference label.",
    )
    systems = serializers.DictField(
        child=serializers.CharField(max_length=LONGEST_VARIETY, allow_blank=True),
        default=dict,
        help_text="The variety that each system was asked for, by its name.",
    )


class FileScoresSerializer(Inputs):
    scores = serializers.ListField(child=serializers.DictField())
    notes = serializers.ListField(child=serializers.CharField())


@resource("datasets/{dataset_id}/metrics/", "api-dataset-metrics")
class Scoring(APIView):
    @operation(responses=ScoringSerializer)
    def get(self, dataset: Dataset) -> Snapshot:
        """A dataset's metrics, and whether their scores are up to date."""
        return take_snapshot(dataset)

    @operation(request=ScoringSerializer, responses=ScoringSerializer)
    def put(self, dataset: Dataset, given: Given) -> Snapshot:
        """Change the options that are given, and keep the others."""
        set_scoring_options(dataset, **given.get("options", {}))
        return take_snapshot(dataset)

    @operation(responses={202: JobSerializer})
    def post(self, dataset: Dataset) -> Job:
        """Bring the scores up to date."""
        return scores_changed(dataset)


@endpoint("DELETE", "metrics/{metric_id}/", "api-metric")
@operation()
def remove(metric: DatasetMetric) -> None:
    """Remove a metric that was added to a dataset, with its scores."""
    remove_metric(metric)


@endpoint("POST", "datasets/{dataset_id}/metrics/learned/", "api-dataset-learned-metric")
@operation(request=LearnSerializer, responses={202: JobSerializer})
def learn(dataset: Dataset, given: Given) -> Job:
    """Learn a metric from a campaign's ratings."""
    return start_learning(dataset, find_teacher(dataset, **given))


@endpoint("POST", "datasets/{dataset_id}/metrics/varieties/", "api-dataset-varieties")
@operation(request=VarietiesSerializer)
def varieties(dataset: Dataset, given: Given) -> None:
    """Label references and systems with a register or regional variety."""
    label_varieties(dataset, **given)


@resource("datasets/{dataset_id}/metrics/terms/", "api-dataset-variety-terms")
class VarietyTerms(UploadView):
    @operation(request=VarietyTermsSerializer, responses=VarietyTermsSerializer)
    def put(self, dataset: Dataset, given: Given) -> dict[str, int]:
        """Replace the term list for lexical accuracy."""
        return {"terms": save_terms(dataset, input_file(given["file"]))}

    @operation()
    def delete(self, dataset: Dataset) -> None:
        save_terms(dataset, None)


@endpoint("POST", "score/", "api-score-files", UploadView)
@operation(request=ScoreFilesSerializer, responses=FileScoresSerializer)
def score_uploads(given: Given) -> dict[str, Any]:
    """Score line-aligned files, as `daing score` does. Nothing is stored."""
    table = score_files(
        input_file(given["translation"]),
        [input_file(upload) for upload in given["reference"]],
        Settings(given["to"], given["raw"], given["beta"], tokeniser=given["tokeniser"]),
        given["metric"],
        while_waiting=True,
    )
    return {"scores": table.rows, "notes": table.notes}
