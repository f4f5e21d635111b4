"""The one interface of every metric: a scorer takes a batch of samples and gives each a score.

A score comes with counts that add up. A system's score on any set of segments, and so on any
resample of them, then comes from the sum of those counts.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from itertools import islice
from typing import Any, NamedTuple, TypeVar

import numpy as np

from corpora.providers.transport import Connection

T = TypeVar("T")
R = TypeVar("R")
Counts = Sequence[float]


@dataclass(frozen=True)
class Settings:
    language: str
    raw: bool = False
    """Raw Burmese is scored as sacreBLEU would score it, with no clean-up and no syllables."""
    chrf_beta: int = 2
    source_language: str = ""
    tokeniser: str = ""
    """This is the name of one of sacreBLEU's. Without one, the language decides."""
    parameters: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """These belong to one metric: its model, its prompt or its learned weights."""
    connection: Connection = field(default_factory=Connection, compare=False)


class Sample(NamedTuple):
    """A translation as it was received, with the texts that its metric says it uses."""

    translation: str
    references: tuple[str, ...] = ()
    source: str = ""
    document: int = 0


class Score(NamedTuple):
    value: float
    counts: Counts
    detail: str = ""

    @classmethod
    def averaged(cls, value: float, detail: str = "") -> "Score":
        """Use this where a system's score is the mean of its segments' scores."""
        return cls(value, (value, 1), detail)


def added_up(rows: Iterable[Counts]) -> Counts:
    return [sum(column) for column in zip(*rows, strict=True)]


def mean_of(counts: Counts) -> float:
    return counts[0] / counts[1]


def of_each_row(formula: Callable[[Any], Any], table: Any) -> Any:
    """Score every row of counts in one call. A formula takes an array in place of each count."""
    return formula(list(np.transpose(table)))


def taking_arrays(formula: Callable[[Counts], float]) -> Callable[[Any], Any]:
    """Use this for a formula that can work only on single numbers."""

    @wraps(formula)
    def each(counts: Any) -> Any:
        if isinstance(counts[0], np.ndarray):
            return np.array([formula(row) for row in np.transpose(counts).tolist()])
        return formula(counts)

    return each


class Scorer(ABC):
    """Pages make a scorer only to read its settings, so it loads a model only when it scores."""

    settings: str
    """The signature names all that affects a score. When it changes, scores are made again."""
    from_counts: Callable[[Counts], float] = staticmethod(mean_of)
    batch_size = 16
    """A job passes at most this many samples at once, and can be stopped between batches."""
    failure = ""
    """This says why the last sample without a score got none."""
    on_wait: Callable[[int], None] = staticmethod(lambda done: None)
    """A scorer with slow batches tells this how many samples are done. It may raise to stop."""

    @abstractmethod
    def score(self, samples: Sequence[Sample]) -> Sequence[Score | None]:
        """Give one result for each sample, in order. None is a missing score."""

    def signature(self, reference_counts: Sequence[int] = (1,)) -> str:
        distinct = set(reference_counts)
        return f"nrefs:{distinct.pop() if len(distinct) == 1 else 'var'}|{self.settings}"

    def total(self, scores: Iterable[Score]) -> float:
        return self.from_counts(added_up(score.counts for score in scores))


@dataclass
class CountingScorer(Scorer):
    """This scorer is made from a function that counts translations against their references."""

    settings: str
    count: Callable[[Sequence[Sample]], Iterable[Counts]]
    from_counts: Callable[[Counts], float] = mean_of
    from_segment_counts: Callable[[Counts], float] | None = None
    """Set this where one segment is scored by another rule than a corpus."""
    batch_size = 2000

    def score(self, samples: Sequence[Sample]) -> list[Score]:
        if not samples:
            return []
        rows = list(self.count(samples))
        values = of_each_row(self.from_segment_counts or self.from_counts, rows)
        return list(map(Score, values.tolist(), rows))

    def segment(self, translation: str, references: Sequence[str]) -> float:
        return self.score([Sample(translation, tuple(references))])[0].value


def against_each(
    samples: Sequence[Sample],
    split: Callable[[str], T],
    compare: Callable[[list[tuple[T, T]]], Iterable[R]],
) -> list[list[R]]:
    """Compare every translation with each of its references in one call, and group the results."""
    pairs = [(split(s.translation), split(text)) for s in samples for text in s.references]
    results = iter(compare(pairs))
    return [list(islice(results, len(sample.references))) for sample in samples]


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    description: str
    scorer: Callable[[Settings], Scorer]
    higher_is_better: bool = True
    digits: int = 1
    bounds: tuple[float, float] = (0, 100)
    uses_references: bool = True
    uses_source: bool = False
    kind: str = "reference"
    """This is a `DatasetMetric.Kind`. The default kind is computed for every dataset."""

    @property
    def columns(self) -> dict[str, Any]:
        """A dataset's row for this metric starts with these values."""
        names = ("key", "label", "kind", "higher_is_better", "digits", "uses_references")
        return {name: getattr(self, name) for name in names}
