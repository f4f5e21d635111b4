"""METEOR (Banerjee and Lavie, 2005) with exact and stem matches, and no synonyms.

Words are paired as NLTK pairs them, and the parameters are those of Lavie and Agarwal (2007).
The scores are not comparable with those of Meteor 1.5.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from corpora.text.languages import base_language
from evaluation.metrics.base import CountingScorer, Counts, Metric, Sample, Settings, against_each
from evaluation.metrics.tokens import WORDS_KEPT, chosen_tokeniser
from evaluation.metrics.word_pairs import Words

ALPHA = 0.9
BETA = 3
GAMMA = 0.5

STEMMERS = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "es": "spanish", "eu": "basque", "fi": "finnish", "fr": "french",
    "ga": "irish", "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian",
    "it": "italian", "lt": "lithuanian", "nb": "norwegian", "ne": "nepali", "nl": "dutch",
    "no": "norwegian", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian",
    "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip

Stage = Callable[[str], str]


def meteor(translation: Sequence[str], reference: Sequence[str], stages: Sequence[Stage]) -> float:
    """Each stage gives the form by which the words that are still unpaired are compared."""
    partners: dict[int, int] = {}
    for form_of in stages:
        taken = set(partners.values())
        free: dict[str, list[int]] = {}
        for position, word in enumerate(reference):
            if position not in taken:
                free.setdefault(form_of(word), []).append(position)
        for index in reversed(range(len(translation))):
            if index not in partners and (places := free.get(form_of(translation[index]))):
                partners[index] = places.pop()
    if not partners:
        return 0.0
    precision, recall = len(partners) / len(translation), len(partners) / len(reference)
    chunks = sum(partners.get(index - 1) != place - 1 for index, place in partners.items())
    mean = precision * recall / (ALPHA * precision + (1 - ALPHA) * recall)
    return mean * (1 - GAMMA * (chunks / len(partners)) ** BETA)


@cache
def _stemmer(language: str) -> Stage:
    import snowballstemmer

    # A stemmer keeps state as it works, so threads cannot share one.
    return lru_cache(WORDS_KEPT)(lambda word: snowballstemmer.stemmer(language).stemWord(word))


def scorer(settings: Settings) -> CountingScorer:
    tokeniser = chosen_tokeniser(settings)
    stages: list[Stage] = [str]
    variant = "match:exact"
    if stemmer := STEMMERS.get(base_language(settings.language)):
        stages.append(_stemmer(stemmer))
        variant = f"match:exact+stem|stem:snowball-{stemmer}"

    def score_each(pairs: list[tuple[Words, Words]]) -> list[float]:
        return [meteor(ours, theirs, stages) for ours, theirs in pairs]

    def count(samples: Sequence[Sample]) -> list[Counts]:
        scores = against_each(samples, tokeniser.lower_case_words, score_each)
        return [(max(own), 1) for own in scores]

    parameters = f"alpha:{ALPHA}|beta:{BETA}|gamma:{GAMMA}"
    return CountingScorer(
        f"case:lc|{tokeniser.signature}|{variant}|syn:no|{parameters}|align:nltk", count
    )


METRIC = Metric(
    "meteor",
    "METEOR",
    "Words and word stems shared with the reference, less a penalty for scattered matches.",
    digits=3,
    bounds=(0, 1),
    scorer=scorer,
)
