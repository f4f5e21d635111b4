"""Flag a text that is far less usual than the texts that a language model has learnt."""

import math
from collections.abc import Iterable, Iterator
from random import Random

from corpora.checks.pairs import Flag
from corpora.text.language_model import LanguageModel

FEWEST_TEXTS = 100
MOST_CHARACTERS = 500_000
"""A model of this size is made in a second or two, so none needs to be stored."""
TEXTS_FOR_LIMIT = 500
SHARE_WITHIN_LIMIT = 0.99


class PerplexityCheck:
    """Its limit comes from the corpus's own texts, each scored by a model of all the others."""

    def __init__(self, corpus: Iterable[str], language: str) -> None:
        texts = sorted({text for text in corpus if text.strip()})
        Random(1).shuffle(texts)
        del texts[math.ceil(len(texts) * MOST_CHARACTERS / (sum(map(len, texts)) or 1)) :]
        self.model = LanguageModel(texts, language)
        self.limit = math.inf
        if len(texts) >= FEWEST_TEXTS:
            usual = sorted(map(self.model.perplexity, texts[:TEXTS_FOR_LIMIT]))
            self.limit = usual[math.ceil(SHARE_WITHIN_LIMIT * len(usual)) - 1]

    def flags(self, text: str, without: Iterable[str] = ()) -> Iterator[Flag]:
        """`without` holds other translations of the same source, which must not vouch for it."""
        if (perplexity := self.model.perplexity(text, without)) > self.limit:
            yield Flag(f"Its perplexity is {perplexity:,.1f}, and the limit is {self.limit:,.1f}.")
