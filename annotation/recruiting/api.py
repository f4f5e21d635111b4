from django.http import HttpRequest, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter
from rest_framework.views import APIView

from annotation.models import Campaign
from annotation.recruiting.payments import RATES, payments_file
from annotation.recruiting.settings import RecruitingSerializer, set_recruiting
from ground.accounts.endpoints import FileView, Given, endpoint, operation, resource
from ground.accounts.models import Role
from ground.accounts.routes import read_page

PAYMENTS_FILE = "campaigns/{campaign_id}/payments.<slug:format>"


@resource("campaigns/{campaign_id}/recruiting/", "api-campaign-recruiting")
class Recruiting(APIView):
    @operation(responses=RecruitingSerializer, role=Role.EDITOR)
    def get(self, campaign: Campaign) -> Campaign:
        return campaign

    @operation(request=RecruitingSerializer, responses=RecruitingSerializer)
    def patch(self, campaign: Campaign, given: Given) -> Campaign:
        """Set up a paid crowd, opening questions, or work that is shared by variety."""
        set_recruiting(campaign, **given)
        return campaign


@endpoint("GET", PAYMENTS_FILE, "api-campaign-payments", FileView)
@operation(
    parameters=[OpenApiParameter(name, float) for name in RATES],
    responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    role=Role.EDITOR,
)
@read_page(PAYMENTS_FILE, "campaign-payments", Role.EDITOR)
def payments(request: HttpRequest, campaign: Campaign, format: str) -> HttpResponse:
    """Download each judge's work and what they are owed, with participants' ids."""
    return payments_file(campaign, format, request.GET.dict())
