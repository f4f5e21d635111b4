"""A study's tables and figures. Each address takes `campaign=ID` once for each campaign."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter

from evaluation.exports.api import FILE, RESULT_OPTIONS, OfferedTableSerializer, one_of
from evaluation.exports.descriptions import Offer, offered_tables
from evaluation.exports.downloads import as_response, table_download
from evaluation.exports.figure_views import figure_response
from evaluation.exports.registry import CAMPAIGN_TABLES
from evaluation.figures.catalogue import FIGURES, IMAGE_TYPES
from evaluation.frames.studies import Study, chosen_study
from ground.accounts.endpoints import FileView, endpoint, operation
from ground.accounts.models import Project
from ground.accounts.routes import read_page
from ground.tables.writers import FORMATS
from ground.web.inputs import refuse_unknown

STUDY = "projects/{project_id}/study/"
TABLE = STUDY + "tables/<slug:table>.<slug:format>"
FIGURE = STUDY + "figures/<slug:figure>.<slug:format>"
CAMPAIGNS = OpenApiParameter("campaign", int, many=True, description="All, if none is given.")


def asked_study(request: HttpRequest, project: Project) -> tuple[Study, dict[str, str]]:
    """Returns the study that the query names, and the query's other options."""
    options = {name: value for name, value in request.GET.dict().items() if name != "campaign"}
    return chosen_study(project, request.GET.getlist("campaign")), options


@endpoint("GET", STUDY + "tables/", "api-study-tables")
@operation(parameters=[CAMPAIGNS], responses=OfferedTableSerializer(many=True))
def study_tables(request: HttpRequest, project: Project) -> list[Offer]:
    """The tables that these campaigns have as one study."""
    return offered_tables(asked_study(request, project)[0])


@endpoint("GET", TABLE, "api-study-table", FileView)
@operation(
    parameters=[
        one_of("table", CAMPAIGN_TABLES),
        one_of("format", FORMATS),
        CAMPAIGNS,
        *RESULT_OPTIONS,
    ],
    responses=FILE,
)
@read_page(TABLE, "study-export")
def study_table(
    request: HttpRequest, project: Project, table: str, format: str
) -> HttpResponseBase:
    """Download a table of several campaigns as one study."""
    study, options = asked_study(request, project)
    return as_response(table_download(study, table, format, options))


@endpoint("GET", FIGURE, "api-study-figure", FileView)
@operation(
    parameters=[
        one_of("figure", FIGURES),
        one_of("format", IMAGE_TYPES),
        CAMPAIGNS,
        *RESULT_OPTIONS,
    ],
    responses=FILE,
)
@read_page(FIGURE, "study-figure")
def study_figure(request: HttpRequest, project: Project, figure: str, format: str) -> HttpResponse:
    """Download a figure of several campaigns as one study."""
    study, options = asked_study(request, project)
    return figure_response(study, figure, format, options)


@endpoint("GET", "projects/{project_id}/overview.<slug:format>", "api-overview", FileView)
@operation(
    parameters=[
        one_of("format", FORMATS),
        CAMPAIGNS,
        OpenApiParameter("split", description="The name of a tag, such as domain."),
    ],
    responses=FILE,
)
@read_page("projects/{project_id}/overview.<slug:format>", "project-overview-export")
def overview(request: HttpRequest, project: Project, format: str) -> HttpResponseBase:
    """Download each campaign's own scores in one table, which is also called `campaign-scores`."""
    refuse_unknown(request.GET, ("campaign", "split"))
    study, options = asked_study(request, project)
    return as_response(table_download(study, "campaign-scores", format, options))
