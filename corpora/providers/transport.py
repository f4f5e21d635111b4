"""One HTTP exchange with a service. Nothing that leaves this file holds the key."""

import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from functools import cached_property
from typing import TYPE_CHECKING, Any

from corpora.providers.addresses import resolve
from corpora.providers.failures import Stop, Temporary

if TYPE_CHECKING:  # It is slow to load, and most commands send nothing.
    import httpx

MAX_REPLY_BYTES = 5_000_000
CONNECT_SECONDS = 10
REQUEST_ID_HEADERS = ("x-request-id", "x-requestid", "x-trace-id")


@dataclass(frozen=True)
class Connection:
    key: str = field(default="", repr=False)
    url: str = ""
    """Empty means the service's own address."""
    region: str = ""
    per_minute: int | None = None
    """This is the account's rate limit, where it is not the provider's default."""
    is_typed: bool = False
    """A researcher chose the address, so it is not trusted."""
    allow_private: bool = False


@dataclass(frozen=True)
class Reply:
    status: int
    headers: "httpx.Headers"
    body: Any
    """The body is None where it is empty or not JSON."""

    def get(self, *path: str | int) -> Any:
        return dig(self.body, *path)

    @property
    def request_id(self) -> str:
        return next((self.headers[name] for name in REQUEST_ID_HEADERS if name in self.headers), "")

    @property
    def retry_after(self) -> float | None:
        for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
            if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value := self.headers.get(name, "")):
                return float(value) / per_second
        try:
            date = parsedate_tz(self.headers.get("retry-after", ""))
            return max(0, math.ceil(mktime_tz(date) - time.time())) if date else None
        except (ValueError, OverflowError):
            return None


def dig(value: Any, *path: str | int) -> Any:
    """Return a part of a JSON value, or None where the value has another shape."""
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def encode(body: object) -> bytes:
    # Escaped Burmese takes twice the bytes, and services limit bytes.
    return json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()


def scrub(message: str, key: str) -> str:
    """Make a service's words fit to store. Some quote the key, whole or with its middle masked."""
    pieces = {key[:8], key[-4:], *(key[i : i + 8] for i in range(len(key) - 7))} - {""}
    words = message.split(maxsplit=80)[:80]
    kept = " ".join("[key]" if any(p in word for p in pieces) else word for word in words)
    return re.sub(r"[\x00-\x1f\ud800-\udfff]", "", kept)[:300]


class Transport:
    def __init__(self, connection: Connection, timeout: float) -> None:
        self.connection = connection
        self.timeout = timeout

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        return httpx.Client(
            timeout=httpx.Timeout(self.timeout, connect=CONNECT_SECONDS),
            follow_redirects=False,
            # A proxy would look the name up again, past the address check.
            trust_env=not self.connection.is_typed,
            headers={"Accept-Encoding": "identity", "User-Agent": "Daing"},
        )

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()

    def send(self, address: str, headers: Mapping[str, str], body: object = None) -> Reply:
        """POST the body, or GET if there is none."""
        import httpx

        url = httpx.URL(address)
        if not all(re.fullmatch(r"[ -~]*", value) for value in headers.values()):
            raise Stop("The key or region holds a character that none has. Enter it again.")
        for host in self._hosts(url):
            request = self._client.build_request(
                "GET" if body is None else "POST",
                url.copy_with(host=host),
                content=None if body is None else encode(body),
                headers={
                    **headers,
                    "Host": url.netloc.decode(),
                    "Content-Type": "application/json; charset=utf-8",
                },
                # The certificate must be the name's, though the request goes to its IP address.
                extensions={} if host == url.host else {"sni_hostname": url.raw_host.decode()},
            )
            # The library's own messages can quote a header, so they are neither kept nor chained.
            try:
                return self._exchange(request)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    raise Stop(f"The certificate of {url.host} is not valid.") from None
            except httpx.TimeoutException:
                raise Temporary(f"{url.host} did not answer in {self.timeout:g} s.") from None
            except httpx.HTTPError:
                raise Temporary(f"The connection to {url.host} broke.") from None
        raise Temporary(f"Could not connect to {url.host}.")

    def _hosts(self, url: "httpx.URL") -> list[str]:
        if self.connection.is_typed:
            return resolve(url, allow_private=self.connection.allow_private)
        return [url.host]

    def _exchange(self, request: "httpx.Request") -> Reply:
        import httpx

        deadline = time.monotonic() + self.timeout
        content = bytearray()
        with closing(self._client.send(request, stream=True)) as response:
            if 300 <= response.status_code < 400:
                raise Stop("The address redirects to another. Give the final address instead.")
            for chunk in response.iter_raw():
                content += chunk
                if len(content) > MAX_REPLY_BYTES:
                    raise Stop("The reply is far too large to be a translation. Check the address.")
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("The reply is trickling in.")
        try:
            body = json.loads(content)
        except (ValueError, RecursionError):
            body = None
        if dig(body, 0, "error"):  # Gemini wraps its error in an array.
            body = body[0]
        return Reply(response.status_code, response.headers, body)
