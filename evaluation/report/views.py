from django.http import HttpRequest, HttpResponseBase

from annotation.models import Campaign
from evaluation.exports.api import FILE, RESULT_OPTIONS
from evaluation.exports.downloads import as_response
from evaluation.exports.study_views import CAMPAIGNS, STUDY, asked_study
from evaluation.report.archive import report_download
from ground.accounts.endpoints import FileView, endpoint, operation
from ground.accounts.models import Project
from ground.accounts.routes import read_page


@endpoint("GET", "campaigns/{campaign_id}/report.zip", "api-campaign-report", FileView)
@operation(parameters=RESULT_OPTIONS, responses=FILE)
@read_page("campaigns/{campaign_id}/report.zip", "campaign-report")
def campaign_report(request: HttpRequest, campaign: Campaign) -> HttpResponseBase:
    """Download the report, methods paragraph, tables, figures and ratings as one archive."""
    return as_response(report_download(campaign, request.GET.dict()))


@endpoint("GET", STUDY + "report.zip", "api-study-report", FileView)
@operation(parameters=[CAMPAIGNS, *RESULT_OPTIONS], responses=FILE)
@read_page(STUDY + "report.zip", "study-report")
def study_report(request: HttpRequest, project: Project) -> HttpResponseBase:
    """Download one report on several campaigns as one study."""
    return as_response(report_download(*asked_study(request, project)))
