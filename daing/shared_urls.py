"""The routes of the shared address. A route that is not a judge's does not exist there."""

from django.urls import URLPattern, include, path

from daing import urls
from ground.accounts.endpoints import ENDPOINTS
from ground.accounts.routes import PAGES
from ground.web.sharing import JUDGES_PATHS


def _for_judges(routes: list[URLPattern], prefix: str = "") -> list[URLPattern]:
    return [route for route in routes if f"{prefix}{route.pattern}".startswith(JUDGES_PATHS)]


urlpatterns = [path("api/v1/", include(_for_judges(ENDPOINTS, "api/v1/"))), *_for_judges(PAGES)]

handler400, handler403 = urls.handler400, urls.handler403
handler404, handler500 = urls.handler404, urls.handler500
