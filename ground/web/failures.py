"""What a visitor is told when a request cannot be served: a page, or JSON under /api/."""

import logging
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from rest_framework.response import Response

from ground.errors import Conflict, InputError

HEADINGS = {
    403: "You cannot do that here",
    404: "There is nothing here",
    413: "That is too large",
    429: "Too many tries",
    500: "Something went wrong",
    503: "Daing cannot save just now",
}
logger = logging.getLogger(__name__)


def failure(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    # The page is rendered without the request, so it needs no session and no database.
    context = {"heading": HEADINGS.get(status, "That did not work"), "message": message}
    is_for_judge = request.path.startswith(("/j/", "/join/")) or hasattr(request, "is_shared")
    template = "workspace/failure.html" if is_for_judge else "failure.html"
    return HttpResponse(render_to_string(template, context), status=status)


class FailurePagesMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, InputError):
            return failure(request, 400, str(error))
        if isinstance(error, OperationalError | InterfaceError):
            logger.error("The database failed on %s: %s", request.path, error)
            return failure(request, 503, "The database is away or full. Try again shortly.")
        return None


def api_failure(error: Exception, context: dict[str, Any]) -> Response | None:
    from rest_framework.views import exception_handler

    if isinstance(error, Conflict):
        return Response({"detail": str(error), **error.facts}, status=409)
    if isinstance(error, InputError):
        return Response({"detail": str(error), "file": error.file, "row": error.row}, status=400)
    if isinstance(error, RecursionError):
        return Response({"detail": "The request is nested too deeply."}, status=400)
    return exception_handler(error, context)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, 400, "Daing cannot read this request, or does not serve this address.")


def forbidden(request: HttpRequest, exception: PermissionDenied) -> HttpResponse:
    return failure(request, 403, str(exception) or "Ask the project's owner for access.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, 404, "It may have been deleted, or it belongs to someone else.")


def server_error(request: HttpRequest) -> HttpResponse:
    return failure(request, 500, "This is a fault in Daing. The server's log has the cause.")


def form_expired(request: HttpRequest, reason: str = "") -> HttpResponse:
    return failure(request, 403, "The form has expired. Go back, reload the page and try again.")
