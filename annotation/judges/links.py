from io import BytesIO
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from annotation.models import Campaign, Judge
from ground.web.links import judges_url

SESSION = "SESSION_ID"
"""Under this name Prolific gives an id that is for one participant in one study."""
_LOCAL_NAMES = (".local", ".lan", ".internal", ".home.arpa")


def personal_link(request: HttpRequest, judge: Judge) -> str | None:
    """Whoever has a link can rate, so a project's viewers are given none."""
    return _link(request, "judge-link", judge.token)


def audit_link(request: HttpRequest, judge: Judge) -> str | None:
    return _link(request, "judge-audit", judge.token) if judge.may_audit else None


def open_link(request: HttpRequest, campaign: Campaign) -> str | None:
    return _link(request, "judge-join", campaign.join_token)


def reach(request: HttpRequest) -> str:
    """Say where the links can be opened: on this "computer", on its "network", or "anywhere"."""
    if settings.SHARED_URL:
        return "anywhere"
    host = urlsplit(judges_url(request, "/")).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        if host.rpartition(".")[2] == "localhost":
            return "computer"
        return "anywhere" if "." in host and not host.endswith(_LOCAL_NAMES) else "network"
    if address.is_loopback or address.is_unspecified:
        return "computer"
    return "anywhere" if address.is_global else "network"


def qr_code(link: str | None) -> HttpResponse:
    if link is None:
        raise Http404
    image = BytesIO()
    segno.make(link, error="m").save(image, kind="svg", scale=6, light="white")
    return HttpResponse(image.getvalue(), "image/svg+xml", headers={"Cache-Control": "no-store"})


def _link(request: HttpRequest, route: str, token: str | None) -> str | None:
    if token and getattr(request, "can_edit", False):
        return judges_url(request, reverse(route, args=[token]))
    return None
