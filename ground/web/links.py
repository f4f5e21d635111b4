from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest


def absolute_url(request: HttpRequest, path: str) -> str:
    """Give the whole address of a path, so that it can be sent to someone else."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def judges_url(request: HttpRequest, path: str) -> str:
    """Give the address at which a judge can best reach a path. Only judges' paths are shared."""
    return settings.SHARED_URL + path if settings.SHARED_URL else absolute_url(request, path)


def note_own_url(url: str) -> None:
    with suppress(OSError):  # A full disk must not keep the server from starting.
        (settings.DATA_DIR / "address").write_text(url, "utf-8")


def own_url() -> str:
    """Give the address for a command's links: the one at which Daing was last served."""
    noted = settings.DATA_DIR / "address"
    last: str = noted.read_text("utf-8") if noted.exists() else ""
    return settings.PUBLIC_URL or last or "http://127.0.0.1:8000"
