"""What a fetch would send, where and at what cost. Nothing here sends or stores anything."""

import hashlib
from collections import defaultdict, deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from django.db.models import Max
from django.utils import timezone

from corpora.fetching.accounts import (
    connection_for,
    require_model_allowed,
    require_sending_allowed,
)
from corpora.fetching.examples import draw_examples, require_unscored
from corpora.models import Dataset, Fetch, System
from corpora.providers.addresses import host_of
from corpora.providers.base import Provider, Source
from corpora.providers.options import Option, parse_options
from corpora.providers.registry import PROVIDERS, WEB_PROVIDERS
from corpora.providers.transport import Connection
from ground.errors import InputError

SYSTEM_NAME = Option("name", "The system's name")


@dataclass(frozen=True)
class CostEstimate:
    service: str
    destination: str
    """This host gets the text. It is empty if the text stays on this machine."""
    segments: int
    texts: int
    """This many texts are sent, after repeats are merged."""
    characters: int
    cost: float | None
    note: str

    @classmethod
    def of(cls, provider: Provider, sources: Sequence[Source], segments: int) -> "CostEstimate":
        return cls(
            service=provider.label,
            destination=host_of(provider.url),
            segments=segments,
            texts=len(sources),
            characters=sum(map(provider.characters, sources)),
            cost=provider.cost(sources),
            note=provider.note,
        )

    @property
    def price(self) -> str:
        if self.cost is None:
            return "not known"
        return "under US$0.01" if 0 < self.cost < 0.01 else f"US${self.cost:,.2f}"

    @property
    def digest(self) -> str:
        """The researcher agrees to these figures. If they change, the page asks again."""
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class FetchPlan:
    system: System
    """The system is not yet saved, unless the plan is for the rest of an earlier fetch."""
    examples: list[list[str]]
    url: str
    last_segment: int
    """Segments that are added later were not agreed to."""
    estimate: CostEstimate


def plan_fetch(
    dataset: Dataset,
    provider_name: str,
    options: Mapping[str, object],
    name: str = "",
    *,
    by_operator: bool = False,
) -> FetchPlan:
    provider = PROVIDERS[provider_name]
    parsed = parse_options(provider.option_list, options)
    model = parsed.get("model", provider.default_model)
    if provider_name not in WEB_PROVIDERS and not by_operator:
        require_model_allowed(model, provider.default_model)
    label = model.rstrip("/").rpartition("/")[2] if "model" in parsed else provider.label
    system = System(
        dataset=dataset,
        name=new_system_name(dataset, name, label),
        kind=System.Kind.FETCHED,
        provider=provider_name,
        model=model,
        options=parsed,
        variety=parsed.get("register", ""),
    )
    examples = []
    if other := parsed.get("examples_from"):
        examples = draw_examples(dataset, other, parsed["example_count"], system.variety)
    return _plan(system, examples, done=())


def plan_rest(system: System) -> FetchPlan:
    """Plan the segments that an earlier fetch has not translated, failed ones included."""
    fetch = fetch_of(system)
    require_unscored(system.dataset, fetch.examples)
    return _plan(system, fetch.examples, set(system.translations.values_list("segment", flat=True)))


def fetch_of(system: System) -> Fetch:
    if fetch := Fetch.objects.filter(system=system).select_related("job").first():
        return fetch
    raise InputError(f"“{system.name}” was not fetched from a service.")


def new_system_name(dataset: Dataset, given: str, label: str) -> str:
    taken = {name.casefold() for name in dataset.systems.values_list("name", flat=True)}
    if name := " ".join(SYSTEM_NAME.parse(given).split()):
        if name.casefold() in taken | {"source", "reference"}:
            raise InputError(f"The name “{name}” is taken. A new system needs a new name.")
        return name
    dated = f"{label[:150]} {timezone.localdate()}"
    names = (dated if n == 1 else f"{dated} ({n})" for n in count(1))
    return next(name for name in names if name.casefold() not in taken)


def open_provider(dataset: Dataset, name: str, options: Mapping[str, Any]) -> Provider:
    connection = Connection()
    if name in WEB_PROVIDERS:
        require_sending_allowed(dataset.project)
        connection = connection_for(dataset.project, name)
    provider = PROVIDERS[name](
        connection, dataset.source_language, dataset.target_language, options
    )
    provider.validate()
    return provider


def obstacle_to(dataset: Dataset, provider_name: str) -> str:
    """Say why no choice of options could work, if there is a reason."""
    try:
        open_provider(dataset, provider_name, {})
    except InputError as error:
        return str(error)
    return ""


def last_segment_of(dataset: Dataset) -> int:
    if not dataset.has_text or not dataset.is_ready:
        raise InputError("This dataset has no text yet.")
    return int(dataset.segments.aggregate(last=Max("id"))["last"] or 0)


def pending_sources(
    system: System, done: Collection[int], last_segment: int
) -> dict[Source, list[int]]:
    """Map each source that is to be sent to the segments that will share its translation."""
    context_size = system.options.get("context", 0)
    earlier: dict[int, deque[str]] = defaultdict(lambda: deque(maxlen=context_size))
    pending: dict[Source, list[int]] = defaultdict(list)
    rows = system.dataset.segments.order_by("position").values_list("id", "document", "source")
    for segment_id, document, text in rows.filter(id__lte=last_segment):
        context: tuple[str, ...] = ()
        if context_size and document:
            context = tuple(earlier[document])
            earlier[document].append(text)
        if segment_id not in done and text.strip():
            pending[Source(text, context)].append(segment_id)
    return pending


def _plan(system: System, examples: list[list[str]], done: Collection[int]) -> FetchPlan:
    last_segment = last_segment_of(system.dataset)
    provider = open_provider(
        system.dataset, system.provider, system.options | {"examples": examples}
    )
    pending = pending_sources(system, done, last_segment)
    if not pending:
        raise InputError(
            f"“{system.name}” has nothing left to translate. To fetch again, use another name."
        )
    estimate = CostEstimate.of(provider, list(pending), sum(map(len, pending.values())))
    return FetchPlan(system, examples, provider.url, last_segment, estimate)
