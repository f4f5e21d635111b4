from typing import Any

from django.http import HttpRequest, HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from annotation.models import Campaign
from corpora.models import Dataset
from evaluation.exports.descriptions import Offer, offered_tables
from evaluation.exports.downloads import TABLE_FORMATS, TEST_SET, as_response, table_download
from evaluation.exports.registry import CAMPAIGN_TABLES, DATASET_TABLES
from evaluation.frames.options import CHOICES, OPTION_NAMES
from ground.accounts.endpoints import FileView, endpoint, operation
from ground.accounts.routes import read_page
from ground.tables.writers import FORMATS

FILE_NAME = "<slug:table>.<slug:format>"
FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}
RESULT_OPTIONS = [
    OpenApiParameter(name, enum=[*filter(None, CHOICES.get(name, ()))] or None)
    for name in OPTION_NAMES
]


def one_of(name: str, choices: Any) -> OpenApiParameter:
    return OpenApiParameter(name, location=OpenApiParameter.PATH, enum=list(choices))


class OfferedTableSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()


@endpoint("GET", "datasets/{dataset_id}/tables/", "api-dataset-tables")
@operation(responses=OfferedTableSerializer(many=True))
def dataset_tables(dataset: Dataset) -> list[Offer]:
    """The tables that this dataset has."""
    return offered_tables(dataset)


@endpoint("GET", "campaigns/{campaign_id}/tables/", "api-campaign-tables")
@operation(responses=OfferedTableSerializer(many=True))
def campaign_tables(campaign: Campaign) -> list[Offer]:
    """The tables that this campaign has."""
    return offered_tables(campaign)


@endpoint("GET", f"datasets/{{dataset_id}}/tables/{FILE_NAME}", "api-dataset-table", FileView)
@operation(
    parameters=[one_of("table", DATASET_TABLES), one_of("format", [*FORMATS, TEST_SET])],
    responses=FILE,
)
@read_page("datasets/{dataset_id}/export/" + FILE_NAME, "dataset-export")
def dataset_table(
    request: HttpRequest, dataset: Dataset, table: str, format: str
) -> HttpResponseBase:
    """Download a table. As JSON, it is a list with an object for each row.

    `segments` also comes as `test-set`, which is an archive with a data card.
    """
    return as_response(table_download(dataset, table, format, request.GET.dict()))


@endpoint("GET", f"campaigns/{{campaign_id}}/tables/{FILE_NAME}", "api-campaign-table", FileView)
@operation(
    parameters=[one_of("table", CAMPAIGN_TABLES), one_of("format", TABLE_FORMATS), *RESULT_OPTIONS],
    responses=FILE,
)
@read_page("campaigns/{campaign_id}/export/" + FILE_NAME, "campaign-export")
def campaign_table(
    request: HttpRequest, campaign: Campaign, table: str, format: str
) -> HttpResponseBase:
    """Download a table. `ratings` also comes as `mqm` and as `mt-metrics-eval`."""
    return as_response(table_download(campaign, table, format, request.GET.dict()))
