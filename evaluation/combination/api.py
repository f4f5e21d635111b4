"""The results are the dataset's tables `combination` and `combination-weights`."""

from rest_framework import serializers

from corpora.datasets.editing import MAX_NAME
from corpora.models import Dataset
from evaluation.combination.making import start_combining
from evaluation.combination.tuning import METHODS
from ground.accounts.endpoints import Given, endpoint, operation
from ground.jobs.api import JobSerializer
from ground.jobs.models import Job
from ground.web.inputs import Inputs


class CombinationSerializer(Inputs):
    name = serializers.CharField(
        max_length=MAX_NAME,
        label="Name of the new system",
        style={"flag": "--system", "metavar": "NEW"},
    )
    tune_on = serializers.CharField(
        default="",
        label="Tune on",
        help_text="A metric's key, or CAMPAIGN:CRITERION for the judges' scores. By default, chrf.",
        style={"metavar": "METRIC"},
    )
    method = serializers.ChoiceField(
        [(key, key.upper()) for key in METHODS],
        default="mert",
        label="Method",
        help_text="MERT raises the score of the whole corpus. PRO learns which of two translations "
        "is better, and is quicker.",
    )
    systems = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        label="Systems to choose among",
        help_text="By default, all that have the scores to tune on.",
        style={"flag": "--among", "metavar": "NAME"},
    )


@endpoint("POST", "datasets/{dataset_id}/combinations/", "api-dataset-combinations")
@operation(request=CombinationSerializer, responses={202: JobSerializer})
def combine(dataset: Dataset, given: Given) -> Job:
    """Make a system that picks one of the systems' translations for each segment."""
    return start_combining(dataset, **given)
