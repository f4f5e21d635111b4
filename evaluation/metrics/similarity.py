"""How close a text's meaning is to its source's: the cosine of their sentence embeddings."""

from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from corpora.text.cleaning import CLEANING_VERSION, clean
from evaluation.metrics.base import Metric, Sample, Score, Scorer, Settings
from ground.errors import InputError

DEFAULT_MODEL = "sentence-transformers/LaBSE"
CHANCE_PERCENTILE = 95
FEWEST_PAIRS_FOR_CHANCE = 8
PAIRS_FOR_CHANCE = 64
NEIGHBOURS = 2
CLEARLY_BETTER = 0.1
MOST_REMEMBERED = 10_000
LONGEST_WORD = 1000

T = TypeVar("T")


def is_installed() -> bool:
    return find_spec("sentence_transformers") is not None


def require_installed() -> None:
    if not is_installed():
        raise InputError("This needs Daing's optional `models` extra, which is not installed.")


def spread_sample(rows: Sequence[T]) -> Sequence[T]:
    """The sample for the chance level is spread out, so that few of its rows share a subject."""
    return rows[:: len(rows) // PAIRS_FOR_CHANCE + 1]


def better_neighbour(fits: Sequence[float]) -> int | None:
    """Return the place of a source that fits clearly better than the first, the text's own."""
    best = max(range(len(fits)), key=fits.__getitem__)
    return best if fits[best] > fits[0] + CLEARLY_BETTER else None


class SimilarityScorer(Scorer):
    """This loads its model on first use, and embeds a text that comes again only once."""

    batch_size = 32

    def __init__(self, settings: Settings) -> None:
        self.name = settings.parameters.get("model") or DEFAULT_MODEL
        self.settings = f"model:{self.name}|against:source|long:mean|clean:{CLEANING_VERSION}"
        self.languages = settings.source_language, settings.language
        self._known: dict[str, NDArray[np.float32]] = {}

    def score(self, samples: Sequence[Sample]) -> list[Score]:
        pairs = [(sample.source, sample.translation) for sample in samples]
        return [Score.averaged(cosine) for cosine in self.similarities(pairs)]

    def similarities(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Each pair is a source and a target. An empty text is similar to no other."""
        if not pairs:
            return []
        sources, targets = self._embed_pairs(pairs)
        return [float(cosine) for cosine in (sources * targets).sum(axis=1).clip(-1, 1)]

    def chance_level(self, pairs: Sequence[tuple[str, str]]) -> float | None:
        """Unrelated texts seldom exceed this. It depends on the model, languages and subject."""
        by_target = {target: source for source, target in dict(pairs).items() if target.strip()}
        if len(by_target) < FEWEST_PAIRS_FOR_CHANCE:
            return None
        sources, targets = self._embed_pairs([(s, t) for t, s in by_target.items()])
        mismatched = (sources @ targets.T)[~np.eye(len(by_target), dtype=bool)]
        return float(np.percentile(mismatched, CHANCE_PERCENTILE))

    def _embed_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[NDArray[np.float32]]:
        sides = zip(zip(*pairs, strict=True), self.languages, strict=True)
        return [self.embed([clean(t, language).strip() for t in side]) for side, language in sides]

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if len(self._known) > MOST_REMEMBERED:
            self._known.clear()
        if new := {text: self._pieces(text) for text in texts if text not in self._known}:
            flat = [piece for pieces in new.values() for piece in pieces]
            vectors = iter(self._model.encode(flat, batch_size=16, normalize_embeddings=True))
            for text, pieces in new.items():
                total = np.sum([len(piece) * next(vectors) for piece in pieces], axis=0)
                self._known[text] = total / (np.linalg.norm(total) or 1)
        return np.stack([self._known[text] for text in texts])

    def _pieces(self, text: str) -> list[str]:
        """The model would drop whatever is past its length, so a long text goes in equal parts."""
        tokens = self._model.tokenizer(
            text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        starts = [start for start, _ in tokens["offset_mapping"]]
        parts = len(starts) // (self._model.max_seq_length - 4) + 1
        cuts = [0, *(starts[len(starts) * n // parts] for n in range(1, parts)), len(text)]
        return [text[start:end] for start, end in pairwise(cuts)]

    @cached_property
    def _model(self) -> Any:
        require_installed()
        from sentence_transformers import SentenceTransformer

        try:
            model = SentenceTransformer(self.name, trust_remote_code=False)
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"The model {self.name} could not be loaded. {cause}") from None
        splitter = model.tokenizer.backend_tokenizer.model
        if hasattr(splitter, "max_input_chars_per_word"):
            # LaBSE reads over 100 unspaced characters, common in Burmese, as one unknown word.
            splitter.max_input_chars_per_word = LONGEST_WORD
        return model


METRIC = Metric(
    "similarity",
    "Meaning similarity",
    "Compares a translation with its source, so it needs no reference. It finds unrelated output, "
    "but barely notices a missing “not”, rewards an untranslated copy, and is not shown to measure "
    "quality.",
    SimilarityScorer,
    digits=3,
    bounds=(-1, 1),
    uses_references=False,
    uses_source=True,
    kind="similarity",
)
