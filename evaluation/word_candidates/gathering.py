"""Give a dataset's unknown words their candidates, from the parallel text of its project."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from corpora.models import Dataset, Reference
from corpora.text.cleaning import clean
from corpora.text.languages import base_language
from evaluation.metrics import similarity
from evaluation.metrics.base import Settings
from evaluation.unknown_words.reporting import UNKNOWN_WORDS, UnknownWord
from evaluation.word_candidates.suggesting import Embed, References, Suggester, Word, accuracy
from ground.batching import batched
from ground.derived.store import ACROSS_PROJECT, Derived
from ground.jobs.running import report_progress
from ground.tables import Row

MOST_PAIRS = 20_000
MOST_WORDS = 2000
SEGMENTS_PER_BATCH = 500
SECONDS = 10


class Suggestions(NamedTuple):
    words: list[Word]
    """The most frequent come first."""
    accuracy: list[Row]


def embedding_model(dataset: Dataset) -> str:
    """A model is a large download, so only one that the researcher has chosen is used."""
    metric = dataset.metrics.filter(key=similarity.METRIC.key).first()
    if metric is None or not similarity.is_installed():
        return ""
    return str(metric.parameters.get("model") or similarity.DEFAULT_MODEL)


def _suggest(dataset: Dataset) -> Suggestions:
    left: dict[str, list[UnknownWord]] = defaultdict(list)
    for row in UNKNOWN_WORDS.get(dataset):
        if row.kind != "number":
            left[row.word if row.word.isupper() else row.word.casefold()].append(row)
    if not left:
        return Suggestions([], [])
    languages = dataset.source_language, dataset.target_language
    pairs = list(islice(dict.fromkeys(_parallel_text(dataset)), MOST_PAIRS))
    # A sentence may come again under another id, or in the dataset of the other direction.
    places = defaultdict(list)
    for place, pair in enumerate(pairs):
        for text in pair:
            places[text].append(place)
    suggester = Suggester(pairs, languages, _embedder(dataset))
    judged = []
    for rows in islice(left.values(), MOST_WORDS):
        word, is_name = rows[0].word, rows[0].kind in ("name", "acronym")
        sources, references = _texts(dataset, {each for row in rows for each in row.segments})
        hidden = {place for text in (*sources, *references) for place in places.get(text, ())}
        translated = References(word, references)
        judged.append((suggester.suggest(word, is_name, hidden, translated), translated))
        report_progress(done=len(judged), total=min(len(left), MOST_WORDS))
    return Suggestions([word for word, _ in judged], list(accuracy(judged)))


def _parallel_text(dataset: Dataset) -> Iterator[tuple[str, str]]:
    """The dataset's own pairs come first, and those of the other direction are turned round."""
    source, target = wanted = _base_languages(dataset)
    others = dataset.project.datasets.filter(is_ready=True).exclude(id=dataset.id).order_by("id")
    for each in (dataset, *others):
        if (own := _base_languages(each)) in (wanted, (target, source)):
            references = Reference.objects.in_use().filter(segment__in=each.segments.all())
            rows = references.order_by("id").values_list("segment__source", "text")
            for pair in rows[:MOST_PAIRS].iterator():
                first, second = pair if own == wanted else pair[::-1]
                yield clean(first, source), clean(second, target)


def _base_languages(dataset: Dataset) -> tuple[str, str]:
    return base_language(dataset.source_language), base_language(dataset.target_language)


def _texts(dataset: Dataset, segment_ids: set[int]) -> tuple[list[str], list[str]]:
    source, target = _base_languages(dataset)
    sources, references = [], []
    for ids in batched(sorted(segment_ids), SEGMENTS_PER_BATCH):
        segments, in_use = dataset.segments.filter(id__in=ids), Reference.objects.in_use()
        sources += [clean(text, source) for text in segments.values_list("source", flat=True)]
        texts = in_use.filter(segment__in=ids).order_by("id").values_list("text", flat=True)
        references += [clean(text, target) for text in texts if text.strip()]
    return sources, references


def _embedder(dataset: Dataset) -> Embed | None:
    if not (model := embedding_model(dataset)):
        return None
    return similarity.SimilarityScorer(Settings("", parameters={"model": model})).embed


CANDIDATES = Derived(
    ACROSS_PROJECT + "word-candidates",
    _suggest,
    embedding_model,
    lambda _: SECONDS,
    "Finding candidate translations",
)
