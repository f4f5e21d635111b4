"""What every provider offers. A provider makes one request; `sending` batches and retries."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from corpora.providers.failures import (
    RateLimited,
    Rejected,
    ServiceError,
    Stop,
    Temporary,
    TooLarge,
)
from corpora.providers.language_codes import Codes, service_code
from corpora.providers.options import Option
from corpora.providers.transport import Connection, Reply, Transport, dig, scrub
from ground.storable import is_storable


class Source(NamedTuple):
    """This is sent for one segment. Equal sources are translated once."""

    text: str
    context: tuple[str, ...] = ()


@dataclass(frozen=True)
class Failure:
    reason: str


Result = str | Failure


@dataclass(frozen=True)
class Limits:
    texts: int
    characters: int = 1_000_000
    body_bytes: int = 10_000_000
    per_minute: int | None = None
    unit: str = "characters"
    """The rate limit counts either characters or requests."""


class Provider(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    about: ClassVar[str]
    limits: ClassVar[Limits]
    option_list: ClassVar[Sequence[Option]] = ()
    default_model: ClassVar[str]
    price_note: ClassVar[str]
    dollars_per_million: ClassVar[float] = 0

    def __init__(
        self, connection: Connection, source: str, target: str, options: Mapping[str, Any]
    ) -> None:
        self.connection = connection
        self.source, self.target = source, target
        defaults = {option.name: option.default for option in self.option_list}
        self.options: dict[str, Any] = defaults | dict(options)
        self.model: str = self.options.get("model") or self.default_model
        """The exact version replaces this, where a reply names one."""
        self.usage: Counter[str] = Counter()

    @abstractmethod
    def translate(self, sources: Sequence[Source]) -> list[Result]:
        """Give one result for each source, in order, or raise a ServiceError for them all."""

    @abstractmethod
    def validate(self) -> None:
        """Raise a ServiceError for what is known to be wrong before anything is sent."""

    @abstractmethod
    def close(self) -> None: ...

    @property
    def url(self) -> str:
        """The text goes to this address, which is empty if it stays on this machine."""
        return ""

    @property
    def note(self) -> str:
        """Pages show this beside the estimate."""
        return self.price_note

    @property
    def per_minute(self) -> int | None:
        return self.connection.per_minute or self.limits.per_minute

    def characters(self, source: Source) -> int:
        return len(source.text)

    def cost(self, sources: Sequence[Source]) -> float | None:
        """Return the cost in US dollars, or None if the price is not known."""
        return sum(map(self.characters, sources)) * self.dollars_per_million / 1e6


class WebProvider(Provider):
    default_url: ClassVar[str]
    timeout: ClassVar[float] = 60

    def __init__(
        self, connection: Connection, source: str, target: str, options: Mapping[str, Any]
    ) -> None:
        super().__init__(connection, source, target, options)
        self.transport = Transport(connection, self.timeout)

    @abstractmethod
    def headers(self) -> dict[str, str]: ...

    @property
    def url(self) -> str:
        return self.connection.url or self.default_url

    def validate(self) -> None:
        if not self.connection.key:
            raise Stop(
                f"There is no key for {self.label}. Save one on the project's Services page, "
                f"or set DAING_{self.name.upper()}_API_KEY."
            )

    def close(self) -> None:
        self.transport.close()

    def check_key(self) -> str:
        """Try the key without sending any of the project's text, and say what happened."""
        self.translate([Source("Hello")])
        return "The key works."

    def request(self, path: str, body: object = None) -> Reply:
        reply = self.transport.send(self.url + path, self.headers(), body)
        if reply.status != 200:
            raise self.classify(reply)
        if reply.body is None:
            raise Temporary(f"{self.label} sent a page that is not JSON. Check the address.")
        return reply

    def classify(self, reply: Reply) -> ServiceError:
        """Give a status its usual meaning. Each provider first picks out its own exceptions."""
        if reply.status in (401, 403):
            return self.bad_key(reply)
        if reply.status == 413:
            return TooLarge(self.explain("found the text too long", reply))
        if reply.status == 429:
            return self.rate_limited(reply)
        if reply.status in (408, 409) or reply.status >= 500:
            return Temporary(self.explain("is not working at the moment", reply), reply.retry_after)
        if reply.status in (400, 422):
            return Rejected(self.explain("did not accept the request", reply))
        return Stop(self.explain("did not accept the request. Check the address and model", reply))

    def bad_key(self, reply: Reply) -> Stop:
        return Stop(self.explain("refused the key. Check it and what it may be used for", reply))

    def quota_spent(self, reply: Reply) -> Stop:
        return Stop(self.explain("says the quota is used up. Resume when there is more", reply))

    def rate_limited(self, reply: Reply) -> RateLimited:
        return RateLimited(self.explain("is limiting the rate", reply), reply.retry_after)

    def explain(self, what: str, reply: Reply) -> str:
        said = reply.get("error", "message") or reply.get("message") or reply.get("error")
        detail = f"HTTP {reply.status}"
        if reply.request_id:
            detail += f", request {self.quote(reply.request_id)}"
        if isinstance(said, str):
            detail += f": {self.quote(said)}"
        return f"{self.label} {what}. ({detail})"

    def quote(self, words: str) -> str:
        return scrub(words, self.connection.key)

    def result(self, text: object) -> Result:
        if not isinstance(text, str):
            return Failure(f"{self.label} sent no translation for this text.")
        if not is_storable(text):
            return Failure(f"{self.label} sent characters that are not valid text.")
        return text


class TranslationService(WebProvider):
    """A service that is told the two languages by code."""

    codes: ClassVar[Codes]

    def source_code(self) -> str:
        return service_code(self.source, self.codes, is_target=False)

    def target_code(self) -> str:
        return service_code(self.target, self.codes, is_target=True)

    def validate(self) -> None:
        super().validate()
        self.target_code()

    def results(self, items: object, count: int, *path: str | int) -> list[Result]:
        """Position is all that ties a result to its text, so a wrong count spoils them all."""
        if not isinstance(items, list) or len(items) != count:
            got = len(items) if isinstance(items, list) else 0
            raise Rejected(f"{self.label} sent back {got} translations for {count} texts.")
        return [self.result(dig(item, *path)) for item in items]
