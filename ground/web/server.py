"""The production web server."""

import errno
import socket
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, nullcontext, suppress
from copy import copy
from typing import Any, ClassVar

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import Error, connection
from django.http import HttpRequest
from waitress import create_server
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer
from waitress.utilities import RequestEntityTooLarge
from waitress.wasyncore import dispatcher

from ground.errors import InputError
from ground.web.middleware import body_limit, too_large
from ground.web.sharing import JudgesOnly

MayUpload = Callable[[str, str], bool]
"""It is given the Authorization and Cookie headers."""
SECONDS_DRAINED = 60
# Windows reserves ranges of ports, and refuses them with a code of its own.
_PORT_IS_TAKEN = (errno.EADDRINUSE, getattr(errno, "WSAEACCES", errno.EACCES))


class _TooLarge(RequestEntityTooLarge):
    """This replaces Waitress's own refusal with Daing's page or JSON."""

    def __init__(self, path: str, limit: int) -> None:
        self.request, self.limit = HttpRequest(), limit
        self.request.path = path

    def to_response(self, ident: str | None = None) -> Any:
        page = too_large(self.request, self.limit)
        return f"{self.code} {self.reason}", list(page.items()), page.content


class _Drain(dispatcher):
    """The rest of a refused body is read and thrown away.

    Closing a socket with unread data resets it, and the client would never see the refusal.
    """

    def __init__(self, client: socket.socket, channels: Any) -> None:
        client.shutdown(socket.SHUT_WR)
        super().__init__(client.dup(), channels)
        self.deadline = time.monotonic() + SECONDS_DRAINED

    def writable(self) -> bool:
        return time.monotonic() > self.deadline

    def handle_read(self) -> None:
        self.recv(2**16)

    def handle_close(self) -> None:
        self.close()

    handle_write = handle_error = handle_close


class _Parser(HTTPRequestParser):
    """Waitress takes in a whole body before Django sees it, so the limit is applied here too."""

    may_upload: ClassVar[MayUpload]

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        usual = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if self.chunked or self.content_length >= usual:
            self.adj: Any = copy(self.adj)
            allowed = self._researchers_limit() or usual
            self.adj.max_request_body_size = min(allowed, self.adj.max_request_body_size)

    def received(self, data: bytes) -> int:
        consumed: int = super().received(data)
        if type(self.error) is RequestEntityTooLarge:
            self.error: Any = _TooLarge(self.path, self.adj.max_request_body_size)
            self.expect_continue = False
        return consumed

    def _researchers_limit(self) -> int | None:
        """Only researchers may send more, since a body waits on disk and could fill it."""
        try:
            connection.close_if_unusable_or_obsolete()
            credentials = (self.headers.get(name, "") for name in ("AUTHORIZATION", "COOKIE"))
            if not _Parser.may_upload(*credentials):
                return None
        except (Error, ValueError):
            return None
        content_type = self.headers.get("CONTENT_TYPE", "")
        # A browser's form is let through to the page that explains the limit.
        is_form = content_type.startswith("application/x-www-form-urlencoded")
        return settings.UPLOAD_BODY_LIMIT if is_form else body_limit(content_type)


class _Channel(HTTPChannel):
    parser_class = _Parser
    has_refused = False

    def service(self) -> None:
        self.has_refused = isinstance(self.requests[0].error, _TooLarge)
        super().service()

    def writable(self) -> bool:
        """Wait for a thread that is sending. The loop would otherwise spin until it has done."""
        with self.outbuf_lock if self.total_outbufs_len else nullcontext():
            return bool(super().writable())

    def handle_close(self) -> None:
        if self.has_refused and self.socket:
            with suppress(OSError):
                _Drain(self.socket, self._map)
        super().handle_close()


class Server:
    """It listens on the first of the ports that is free."""

    def __init__(
        self, host: str, ports: Iterable[int], threads: int, may_upload: MayUpload
    ) -> None:
        _Parser.may_upload = may_upload
        BaseWSGIServer.channel_class = _Channel
        sockets = _first_free(host, ports)
        self.port: int = sockets[0].getsockname()[1]
        self._channels: dict[int, Any] = {}
        is_behind_proxy = settings.PUBLIC_URL.startswith("https://")
        self._waitress = self._serve(
            get_wsgi_application(),
            sockets=sockets,
            threads=threads,
            max_request_body_size=settings.UPLOAD_BODY_LIMIT,
            **(_trusting("x-forwarded-proto", "x-forwarded-for") if is_behind_proxy else {}),
        )

    def listen_for_judges(self) -> int:
        """Open a second port on loopback for a tunnel, with judges' routes alone, and return it."""
        listener = socket.create_server(("127.0.0.1", 0))
        self._serve(
            JudgesOnly(),
            sockets=[listener],
            _dispatcher=self._waitress.task_dispatcher,
            url_scheme="https",
            max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
            **_trusting("x-forwarded-for"),
        )
        return int(listener.getsockname()[1])

    def run(self) -> None:
        self._waitress.run()

    def _serve(self, application: Any, **options: Any) -> Any:
        # Windows cannot wait on more than 512 sockets.
        usual = {"ident": "Daing", "connection_limit": 500, "asyncore_use_poll": True}
        return create_server(application, self._channels, **usual, **options)


def _trusting(*headers: str) -> dict[str, Any]:
    return {"trusted_proxy": "*", "trusted_proxy_headers": set(headers)}


def _first_free(host: str, ports: Iterable[int]) -> list[socket.socket]:
    """Waitress would bind with SO_REUSEADDR, which on Windows takes a port that is in use."""
    for port in ports:
        try:
            found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            with ExitStack() as opened:
                sockets = [
                    opened.enter_context(socket.create_server(address, family=family))
                    for address, family in {each[4]: each[0] for each in found}.items()
                ]
                opened.pop_all()
            return sockets
        except (OSError, ValueError) as error:
            problem = f"Cannot listen on {host}, port {port}: {error}"
            if getattr(error, "errno", None) not in _PORT_IS_TAKEN:
                break
    raise InputError(problem)
