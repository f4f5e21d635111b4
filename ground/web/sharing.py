"""The shared address, at which a tunnel lets judges in from anywhere.

The tunnel is given a port of its own, and the application on that port knows only judges' routes.
So nothing in a request decides whether it came from outside.
"""

import json
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpResponse, HttpResponseBase
from django.utils import timezone

from ground.folders import replacing
from ground.web.middleware import CONTENT_SECURITY_POLICY

JUDGES_PATHS = ("j/", "join/", "judge-", "api/v1/judge/")
# A page that a phone kept from an earlier address sends its answers to the present one. That is
# safe to allow from anywhere, because the API takes only the judge's token, and never a cookie.
_FROM_AN_EARLIER_ADDRESS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Max-Age": "7200",
}
_TO_A_LATER_ADDRESS = f"{CONTENT_SECURITY_POLICY}; connect-src 'self' https:"


class JudgesOnly(WSGIHandler):
    def get_response(self, request: Any) -> HttpResponseBase:
        request.urlconf = settings.SHARED_URLCONF
        request.is_shared = True
        request.META["HTTP_HOST"] = urlsplit(settings.SHARED_URL).netloc or "localhost"
        request.COOKIES.pop(settings.SESSION_COOKIE_NAME, None)
        is_api = request.path.startswith("/api/v1/judge/")
        if is_api and request.method == "OPTIONS":
            return HttpResponse(status=204, headers=_FROM_AN_EARLIER_ADDRESS)
        response = super().get_response(request)
        if is_api:
            response["Access-Control-Allow-Origin"] = "*"
        response["Content-Security-Policy"] = _TO_A_LATER_ADDRESS
        return response


def share_at(address: str) -> bool:
    """Put the address in judges' links from now on. Returns whether it replaces another."""
    history = _history()
    settings.ALLOWED_HOSTS.append(urlsplit(address).hostname or "")
    settings.SHARED_URL = address
    if history and history[-1][1] == address:
        return False
    with replacing(_history_file()) as file:
        file.write(json.dumps([*history, (timezone.now().timestamp(), address)]).encode())
    return bool(history)


def earlier_address(moment: datetime | None) -> str | None:
    """The address that was shared at that moment, if another has since taken its place."""
    if not (moment and settings.SHARED_URL):
        return None
    until_then = [address for since, address in _history() if since <= moment.timestamp()]
    return until_then[-1] if until_then and until_then[-1] != settings.SHARED_URL else None


def _history_file() -> Path:
    return Path(settings.DATA_DIR, "shared_addresses.json")


def _history() -> list[tuple[float, str]]:
    try:
        return list(json.loads(_history_file().read_bytes()))
    except (FileNotFoundError, ValueError):
        return []
