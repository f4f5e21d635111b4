"""How text is prepared for scoring, in each language."""

from collections.abc import Callable
from functools import cache, lru_cache

from corpora.text.cleaning import CLEANING_VERSION, clean
from corpora.text.languages import base_language, is_burmese, scripts_of
from corpora.text.syllables import syllables
from evaluation.metrics.base import Settings
from evaluation.metrics.options import available_tokeniser

# Spaces do not separate words in these scripts, so 13a would score whole phrases.
UNSPACED_SCRIPTS = {
    *("Hani", "Hira", "Kana", "Bopo", "Yiii", "Tibt", "Thai", "Laoo", "Khmr", "Mymr"),
    *("Lana", "Tale", "Talu", "Tavt", "Java", "Bali"),
}
TEXTS_KEPT = 4096
WORDS_KEPT = 65_536


class Tokeniser:
    """Every metric asks for the same texts in turn, so the latest texts' tokens are kept."""

    def __init__(self, name: str, signature: str, spaced: Callable[[str], str]) -> None:
        self.name, self.signature = name, signature
        keep = lru_cache(maxsize=TEXTS_KEPT)
        self.spaced = keep(spaced)
        """This returns the text with a space between its tokens."""
        self.words = keep(lambda text: tuple(self.spaced(text).split()))
        self.lower_case_words = keep(self._lower_case_words)

    def _lower_case_words(self, text: str) -> tuple[str, ...]:
        lowered = (spaced := self.spaced(text)).lower()
        return self.words(text) if lowered == spaced else tuple(lowered.split())


AS_WRITTEN = Tokeniser("space", "tok:space", str)
SYLLABLES = Tokeniser(
    "syllable",
    f"tok:syllable|clean:{CLEANING_VERSION}",
    lambda text: " ".join(syllables(clean(text, "my"))),
)


def word_tokeniser(settings: Settings) -> Tokeniser:
    """These are the language's own words, whichever tokeniser was chosen."""
    if is_burmese(settings.language) and not settings.raw:
        return SYLLABLES
    return _named(_sacrebleu_tokeniser(settings.language))


def chosen_tokeniser(settings: Settings) -> Tokeniser:
    """BLEU, RIBES and METEOR count these tokens."""
    name = "flores101" if settings.tokeniser == "spm" else settings.tokeniser
    return _named(name) if name else word_tokeniser(settings)


@cache
def sacrebleu_version() -> str:
    from importlib.metadata import version

    return version("sacrebleu")


@cache
def _named(name: str) -> Tokeniser:
    """Pages need only the signature, and must open even if the tokeniser has been uninstalled."""
    return Tokeniser(name, f"tok:{name}", lambda text: _loaded(name)(text.rstrip()))


@cache
def _loaded(name: str) -> Callable[[str], str]:
    from sacrebleu import BLEU

    tokenise: Callable[[str], str] = BLEU(tokenize=available_tokeniser(name)).tokenizer
    return _word_by_word(tokenise) if name == "13a" else tokenise


def _word_by_word(tokenise: Callable[[str], str]) -> Callable[[str], str]:
    """No rule of 13a looks past a space, and words repeat far more often than sentences."""

    @lru_cache(maxsize=WORDS_KEPT)
    def known(word: str) -> str:
        if word.isalnum():
            return word
        ends_a_clause = word[:-1].isalpha() and word[-1] in ",.?!:;"
        return f"{word[:-1]} {word[-1]}" if ends_a_clause else tokenise(word)

    return lambda text: " ".join(filter(None, map(known, text.split(" "))))


def _sacrebleu_tokeniser(language: str) -> str:
    scripts = scripts_of(language)
    # Raw Burmese is scored as sacreBLEU would score it.
    if is_burmese(language) or not UNSPACED_SCRIPTS.intersection(scripts[:1]):
        return "13a"
    return "zh" if scripts == ("Hani",) and base_language(language) != "yue" else "char"


def edit_tokeniser(settings: Settings) -> Tokeniser:
    """The edit rates count these tokens, which by custom leave punctuation on its word."""
    tokeniser = word_tokeniser(settings)
    return AS_WRITTEN if tokeniser.name == "13a" else tokeniser
