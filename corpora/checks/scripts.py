"""Text in the wrong script or language, and words left as they were."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import icu
import regex

from corpora.checks.pairs import CleanedText, Flag, Pair, blanked, quoted
from corpora.text.languages import base_language, is_burmese, language_name
from corpora.text.zawgyi import might_be_zawgyi

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_LATIN_WORD = regex.compile(r"\p{Latin}+(?:['’./_-]\p{Latin}+)*")
_GLOSS = re.compile(r"\([^()]{0,120}\)|\[[^\[\]]{0,120}\]|\{[^{}]{0,120}\}|<[^<>]{0,120}>")
_NAME = regex.compile(r"\p{Lu}[\p{Latin}'’.-]{0,40}+(?: (?:\p{Ll}{1,3} ){0,2}\p{Lu}\p{Latin}*+)*")
_NOT_BURMESE_LETTER = re.compile(
    "[\u1022\u1028\u1033-\u1035\u105a-\u109f\ua9e0-\ua9ff\uaa60-\uaa7f]"
)
_SYMBOLS = frozenset(("mph", "kph", "kmh", "rpm", "ppm", "mmol", "kcal", "lbs", "bit", "etc"))
_ENGLISH_WORDS = frozenset(
    regex.findall(
        r"\w+",
        "the and of that with for from this have has had were are is been be it he she they you we "
        "his her their not but by at which who would what there will to in on as was a an i or my "
        "our your them before after about when said should because into than",
    )
)
# The ones among them that other languages in the Latin script seldom have.
_ONLY_ENGLISH = _ENGLISH_WORDS - {"a", "an", "i", "in", "on", "as", "was", "to", "is", "he", "or"}
_ONLY_ENGLISH -= {"my", "we", "of", "at", "by", "be", "for", "will", "her", "has", "had", "are"}
_ENOUGH_LETTERS = 12
_ENOUGH_WORDS = 12
_COPIED_RUN = 5


def check_script(pair: Pair) -> Iterator[Flag]:
    if not _may_have_other_scripts(pair.target):
        return
    for match in _outside((*pair.target.scripts, "Latn")).finditer(pair.target.prose):
        script = icu.Script.getScript(ord(match[0][0]))
        is_symbol = script.getShortName() == "Grek" and len(match[0]) == 1
        if not is_symbol and match[0] not in pair.source.text:
            name = script.getName().replace("_", " ")
            yield Flag(f"{quoted(match[0])} is in the {name} script.", *match.span())
            return


def check_language(pair: Pair) -> Iterator[Flag]:
    target = pair.target
    expected = language_name(target.language)
    if _is_mostly_another_script(target):
        yield Flag(f"Most of this is not written in the script of {expected}.")
    elif is_burmese(target.language):
        letters = len(_NOT_BURMESE_LETTER.findall(target.text))
        if letters >= max(3, len(target.unspaced) / 25) and not might_be_zawgyi(target.text):
            yield Flag("This has many letters that Burmese lacks. It may be Shan, Mon or Karen.")
    elif "Latn" in target.scripts and base_language(target.language) == "en":
        if _ENGLISH_WORDS.isdisjoint(target.prose.split()):  # Splitting is the quicker.
            words = _lower_case_words(target)
            if len(words) >= _ENOUGH_WORDS and _ENGLISH_WORDS.isdisjoint(words):
                yield Flag("This has none of the commonest English words.")
    elif "Latn" in target.scripts:
        english = len(_ONLY_ENGLISH.intersection(_words(target.prose)))
        if english >= 3 and english >= len(set(_lower_case_words(target))) / 8:
            yield Flag(f"This looks like English, not {expected}.")


def check_untranslated(pair: Pair) -> Iterator[Flag]:
    if not (pair.source.scripts and pair.target.scripts):
        return
    if base_language(pair.source.language) == base_language(pair.target.language):
        return
    shares_script = pair.source.scripts[0] in pair.target.scripts
    if not (shares_script or _may_have_other_scripts(pair.target)):
        return
    prose = blanked(_GLOSS, pair.target.prose)  # translators add the original term in brackets
    if shares_script:
        places = _copied_runs(pair.source, prose)
    elif pair.source.scripts[0] == "Latn":
        places = _copied_latin_words(pair.source, prose)
    else:
        foreign = _outside((*pair.target.scripts, "Latn")).finditer(prose)
        places = [match.span() for match in foreign if match[0] in pair.source.text]
    if places:
        words = ", ".join(dict.fromkeys(prose[start:end] for start, end in places))
        yield Flag(f"Left as in the source: {quoted(words)}.", *places[0])


def _is_mostly_another_script(target: CleanedText) -> bool:
    if not _may_have_other_scripts(target):
        return False
    prose = target.prose
    if "Latn" not in target.scripts:
        prose = _NAME.sub("", _GLOSS.sub("", prose))  # names are often kept in Latin
    foreign = sum(map(len, _outside(target.scripts).findall(prose)))
    return foreign >= _ENOUGH_LETTERS and foreign > 0.7 * sum(map(len, _WORD.findall(prose)))


def _copied_latin_words(source: CleanedText, prose: str) -> list[tuple[int, int]]:
    candidates = [
        match
        for match in _LATIN_WORD.finditer(blanked(_NAME, prose))
        if len(match[0]) >= 3 and match[0].islower() and match[0] not in _SYMBOLS
    ]
    return [match.span() for match in candidates if match[0] in _vocabulary(source)]


def _copied_runs(source: CleanedText, prose: str) -> list[tuple[int, int]]:
    """Languages that share a script share words too, so only a run of them is telling."""
    copied = _runs_of_source(source)
    if copied.isdisjoint(_runs(_words(prose))):
        return []
    for at, run in enumerate(_runs(_words(prose))):
        if run in copied and sum(word[0].isupper() for word in run) <= 1:
            words = list(_WORD.finditer(prose))
            return [(words[at].start(), words[at + _COPIED_RUN - 1].end())]
    return []


def _runs(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[skipped:] for skipped in range(_COPIED_RUN)), strict=False)


def _lower_case_words(side: CleanedText) -> list[str]:
    return list(filter(str.islower, _words(side.prose)))


# These three remember their last text, which the next check or translation asks for again.
@lru_cache(maxsize=1)
def _words(prose: str) -> list[str]:
    return list(_WORD.findall(prose))


@lru_cache(maxsize=1)
def _runs_of_source(source: CleanedText) -> set[tuple[str, ...]]:
    return set(_runs(_WORD.findall(source.prose)))


@lru_cache(maxsize=1)
def _vocabulary(source: CleanedText) -> set[str]:
    return {*_LATIN_WORD.findall(source.prose.lower()), *_WORD.findall(source.prose.lower())}


def _may_have_other_scripts(side: CleanedText) -> bool:
    return bool(side.scripts and _quickly_outside(side.scripts).search(side.prose))


@lru_cache(maxsize=64)
def _outside(scripts: tuple[str, ...]) -> regex.Pattern[str]:
    """Matches a run of characters that belong to none of the scripts."""
    allowed = "".join(rf"\p{{Script={script}}}" for script in scripts)
    return regex.compile(rf"[^{allowed}\p{{Common}}\p{{Inherited}}]+")


@lru_cache(maxsize=64)
def _quickly_outside(scripts: tuple[str, ...]) -> re.Pattern[str]:
    """`re` knows no scripts, but is far quicker with ranges. It takes in all past U+FFFF."""
    runs = _outside(scripts).finditer("".join(map(chr, range(0x10000))))
    ranges = "".join(rf"\u{run.start():04x}-\u{run.end() - 1:04x}" for run in runs)
    return re.compile(rf"[{ranges}\U00010000-\U0010ffff]")
