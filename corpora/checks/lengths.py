"""Output that is empty, copied, looping, far too long or cut off."""

import re
from collections.abc import Iterator

import numpy as np
import regex

from corpora.checks.pairs import CleanedText, Flag, Pair, quoted
from corpora.text.languages import base_language, is_burmese
from corpora.text.register import LITERARY_ENDINGS, SPOKEN_ENDINGS

_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_LOWER_CASE_OR_CASELESS_WORD = regex.compile(r"(?<![\p{L}\p{M}])[\p{Ll}\p{Lo}]")
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}…။។།;--၊]", flags=regex.V1)
_CLOSERS = "\"'”’“‘»«›)]}）」』*"
_BURMESE_ENDINGS = (
    *(*LITERARY_ENDINGS, *SPOKEN_ENDINGS),
    *("ပါ", "ပြီ", "စေ", "စို့", "နဲ့", "သေး", "ဟင်", "ဟုတ်ကဲ့", "ပါရှင်", "တယ်ရှင်", "ပါဦး", "အုံး"),
)
# In talk, a name or a word of address often follows the verb.
_ADDRESS_AFTER_ENDING = re.compile(r"(?:တယ်|မယ်|ဘူး|လား|လဲ|ပါစေ|ပါ|နော်)[ ၊]+\S{1,14}$")
# These also end a subject or a clause, so a text that is cut may well stop at one.
_WEAK_ENDINGS = ("မှာ", "တဲ့", "တာ", "လေ", "နဲ့", "၏", "လဲ", "ပဲ")
_NO_FULL_STOP = ("th", "lo")
_DANGLING_ENGLISH = re.compile(r"\b(?:the|an?|of|and|or|but|than|whose|its|their|my|your)$")
_LONGEST_UNIT = 120
_LOOP = re.compile(rf"(.{{1,{_LONGEST_UNIT}}}?)\1{{2,}}", re.DOTALL)
_SHORTEST_LOOP = 24
_OPENING = 12

LONG_SENTENCE = 40
TOO_SHORT = ((2 * LONG_SENTENCE, 0.62), (LONG_SENTENCE, 0.48))
"""Each pair is a source length, and the least share of it that a translation may have."""
TOO_LONG = 2.5


def check_empty(pair: Pair) -> Iterator[Flag]:
    if not pair.target.text.strip() and pair.source.text.strip():
        yield Flag("There is no text.")
    elif not any(map(str.isalnum, pair.target.prose)) and _LETTERS.search(pair.source.prose):
        yield Flag("There are no words.")


def check_copied(pair: Pair) -> Iterator[Flag]:
    if base_language(pair.source.language) == base_language(pair.target.language):
        return
    if not _have_same_letters(pair.source.prose, pair.target.prose):
        return
    # A name or a single word is often the same in both languages.
    words = len(_LOWER_CASE_OR_CASELESS_WORD.findall(pair.source.prose))
    shares_script = not set(pair.source.scripts).isdisjoint(pair.target.scripts)
    if "Latn" in pair.target.scripts and not shares_script and pair.source.unspaced.isascii():
        return  # the source was already in Latin letters
    if words >= (2 if shares_script else 1) or len(_LETTERS.findall(pair.source.prose)) > 4:
        yield Flag("This is a copy of the source.")


def check_looping(pair: Pair) -> Iterator[Flag]:
    loop = _longest_loop(pair.target.prose)
    if loop and not _longest_loop(pair.source.prose.lower(), shortest=_SHORTEST_LOOP // 4):
        times = len(loop[0]) // len(loop[1])
        end = min(loop.end(), len(pair.target.text))
        yield Flag(f"{quoted(loop[1].strip())} is repeated {times} times.", loop.start(), end)


def check_too_long(pair: Pair) -> Iterator[Flag]:
    source, target = pair.source.length, pair.target.length
    if target > TOO_LONG * source and target - source > LONG_SENTENCE:
        times = f"{target / source:.1f} times" if source else "far more than"
        yield Flag(f"This is {times} the length expected from the source.")


def check_cut_off(pair: Pair) -> Iterator[Flag]:
    source, target = pair.source, pair.target
    if not source.length:
        return
    share = target.length / source.length
    end = len(target.text.rstrip())
    if share < _most_if_cut(source, target):
        yield Flag("This seems to stop in mid-sentence.", _last_word(target.text, end), end)
    elif any(source.length >= length and share < least for length, least in TOO_SHORT):
        yield Flag(f"This is only {share:.0%} of the length expected from the source.")


def _most_if_cut(source: CleanedText, target: CleanedText) -> float:
    """A text shorter than this share of the expected length is cut, given how it ends."""
    ending = target.prose.rstrip().rstrip(_CLOSERS + " ")
    if _has_full_stop(target) or base_language(target.language) in _NO_FULL_STOP:
        return 0
    is_complete = _has_full_stop(source)
    if is_burmese(target.language):
        # Much Burmese leaves out the full stop, and ends with a particle instead.
        if ending.endswith(_BURMESE_ENDINGS):
            if not is_complete or source.length < LONG_SENTENCE:
                return 0
            return 0.85 if ending.endswith(_WEAK_ENDINGS) else 0.7
        if is_complete:
            return 0.85 if _ADDRESS_AFTER_ENDING.search(ending) else 1.25
        return 0.7 if source.length >= LONG_SENTENCE / 2 else 0
    if is_complete:
        return 1.25 if _DANGLING_ENGLISH.search(ending) or ending.endswith(",") else 0.9
    if base_language(target.language) == "en" and _DANGLING_ENGLISH.search(ending):
        return 0.9
    return 0


def _has_full_stop(side: CleanedText) -> bool:
    ending = side.prose.rstrip().rstrip(_CLOSERS + " \u00a0\u202f")
    return bool(ending) and _SENTENCE_END.match(ending[-1]) is not None


def _last_word(text: str, end: int) -> int:
    return text.rfind(" ", 0, end) + 1


def _have_same_letters(first: str, second: str) -> bool:
    """Most texts already differ in their openings."""
    shorter, longer = sorted((_letters(first[:_OPENING]), _letters(second[:_OPENING])))
    return longer.startswith(shorter) and _letters(first) == _letters(second)


def _letters(prose: str) -> str:
    return "".join(_LETTERS.findall(prose)).casefold()


def _may_loop(text: str, shortest: int) -> bool:
    """Say whether a phrase may come three times running. This spares most texts a slow search.

    Row n of a table marks the characters that come again n places later. A loop of a unit of n
    characters is then an unbroken run of marks, as long as all its units but one.
    """
    size, rows = len(text), min(_LONGEST_UNIT, len(text) // 3)
    low_bytes = text.encode("utf-32-le", "surrogatepass")[::4] + bytes(rows)
    shifted = np.ndarray((rows + 1, size), np.uint8, low_bytes, strides=(1, 1))
    marks = (shifted[1:] == shifted[0]).tobytes()
    least = b"\1" * (shortest // 2)
    place = marks.find(least)
    while place >= 0:
        if marks.startswith(b"\1\1" * (place // size + 1), place):
            return True
        place = marks.find(least, place + len(least))
    return False


def _longest_loop(prose: str, shortest: int = _SHORTEST_LOOP) -> re.Match[str] | None:
    if not _may_loop(prose + " ", shortest):
        return None
    loops = (
        loop
        for loop in _LOOP.finditer(prose + " ")
        if len(loop[0]) >= shortest or (len(loop[1]) > 2 and len(loop[0]) >= 5 * len(loop[1]))
        if _LETTERS.search(loop[1])
    )
    return max(loops, key=lambda loop: len(loop[0]), default=None)
