"""Find and convert Zawgyi, the older encoding that reuses the Myanmar code points.

Converting Unicode by mistake ruins it, and the detector alone calls many short Unicode sentences
Zawgyi. So a text is converted only when it also cannot be read as Unicode.
"""

import re
import threading
from collections.abc import Sequence
from functools import cache
from itertools import filterfalse, islice

import icu
from myanmartools import ZawgyiDetector

from corpora.text.cleaning import clean_signs
from corpora.text.letters import CONSONANTS, DIGITS, INVISIBLE, MYANMAR, SIGNS
from corpora.text.visual_order import in_storage_order

SURE = 0.95
UNLIKELY = 0.05
NEARLY_ALL = 0.9
_ENOUGH_TO_SUSPECT = 20

_LETTER = re.compile(f"[{CONSONANTS}]")
_MYANMAR = re.compile(f"[{MYANMAR}]")
_NOT_UNICODE_BURMESE = re.compile(
    f"[{SIGNS}](?<![{MYANMAR}{INVISIBLE}].)"  # a sign with nothing to sit on
    f"|\u1039(?![{CONSONANTS}])"
    "|[\u102b-\u1032\u1036-\u103a၊။၏၌၍]\u1031"  # written before its consonant
    "|[\u102b-\u1032\u1036-\u1039၊။၏၌၍][\u103b-\u103e]"
    "|\u103a(?<!\u103b.)[\u102b-\u102e\u1032\u1036\u103c\u103d]"  # but ယောကျ်ား is common
    "|[\u1033\u1034\u105a-\u109f]"  # also normal in Shan, Mon and Karen
)
# In Zawgyi these would be a medial that the consonant never takes, or a vowel with no consonant.
_ONLY_UNICODE = re.compile(
    "\u103e|[ငညနဉ]\u1037?\u103a|[တမ]ယ\u103a|[\u1031\u103b][\u102b-\u1030\u1037\u1038]"
    f"|\u103b[{CONSONANTS}]?\u1037?\u103a|(?<!\\S)\u1031?\u103c[{CONSONANTS}]"
)
_ONLY_ZAWGYI = re.compile(f"\u1039(?![{CONSONANTS}])|[\u1033\u1034\u105a-\u109f]")
# Zawgyi's asat is Unicode's stacking sign, and a stack joins consonants of one row of the alphabet.
_ROWS = ("ကခဂဃင", "စဆဇဈဉည", "ဋဌဍဎဏ", "တထဒဓန", "ပဖဗဘမ")
_UNLIKELY_STACK = re.compile("|".join(f"[{row}]\u1039[^{row}]" for row in _ROWS))
_STARTS_WITH_A_SIGN = re.compile(f"(?<![{MYANMAR}])[\u1031\u103b][{CONSONANTS}]")
_DIFFERS_BETWEEN_ENCODINGS = re.compile("[\u1031\u1033\u1034\u1039-\u103e\u105a-\u109f]")
_PHRASE = re.compile(r"[^\s၊။]+")

# ICU guesses which digits were typed for letters, and sometimes takes a real number for a word.
# The clear cases are settled first, and the other digits pass through it in disguise.
_CARRIES_A_SIGN = "[\u102b-\u1037\u1039-\u103d\u105a\u1060-\u1069\u106c-\u107d\u1085-\u108e]"
_BEFORE_CONSONANT = "[\u1031\u103b\u107e-\u1084]"
_DIGIT_FOR_LETTER = re.compile(
    f"(?<={_BEFORE_CONSONANT})[၀၇]|[၀၇](?!{_BEFORE_CONSONANT})(?={_CARRIES_A_SIGN})"
)
_LETTER_FOR_FOUR = re.compile(f"(?<=[{DIGITS}])၎(?!င)|၎(?=[{DIGITS}])")
_SPACE_BEFORE_DOT = re.compile(" (?=[\u1037\u1094\u1095])")  # typed to move the dot aside
# No text, and ICU would take time that grows with the square of its length.
_HEAP_OF_SIGNS = re.compile("([\u102b-\u103e\u105a-\u1097]{40,})")
_DISGUISE = {0x1040 + digit: 0xFDD0 + digit for digit in range(10)}
_UNDISGUISE = {disguise: digit for digit, disguise in _DISGUISE.items()}

_per_thread = threading.local()


def looks_like_zawgyi(text: str) -> bool:
    """Return True only where this text alone makes it certain."""
    if not (_NOT_UNICODE_BURMESE.search(text) and _score(text) > SURE):
        return False
    return _conversion_mends(text, convert(text))


def might_be_zawgyi(text: str) -> bool:
    """Say whether a person should look: it is Zawgyi, or may be and would then read differently."""
    if not _DIFFERS_BETWEEN_ENCODINGS.search(text):
        return False
    if _is_plainly_unicode(text):
        return False
    score = _score(text)
    is_long = len(_MYANMAR.findall(text)) >= _ENOUGH_TO_SUSPECT
    is_telling = is_long or _ONLY_ZAWGYI.search(text) or _UNLIKELY_STACK.search(text)
    if score > SURE or (score > UNLIKELY and is_telling):
        return convert(text) != clean_signs(text)
    # One Zawgyi sentence in a longer Unicode text does not move the score of the whole.
    phrases = (phrase for phrase in _PHRASE.findall(text) if len(phrase) >= _ENOUGH_TO_SUSPECT / 2)
    return any(map(looks_like_zawgyi, phrases))


def convert_column(texts: Sequence[str], *, is_output: bool) -> list[str]:
    """Convert the Zawgyi among the texts. Every other text is returned exactly as it came.

    A system's output is converted only if the whole column was saved in Zawgyi. Stray lines are
    that system's fault, and stay.
    """
    if is_output and _is_mostly_well_formed(texts):
        return list(texts)
    scores = {text: _score(text) for text in set(texts) if _NOT_UNICODE_BURMESE.search(text)}
    if _is_zawgyi_column(texts, scores):
        converted = {
            text: convert(text)
            for text in set(texts)
            if (scores[text] > UNLIKELY if text in scores else _is_well_formed_zawgyi(text))
        }
    elif is_output:
        converted = {}
    else:
        suspects = ((text, convert(text)) for text, score in scores.items() if score > SURE)
        converted = {text: new for text, new in suspects if _conversion_mends(text, new)}
    return [converted.get(text, text) for text in texts]


def convert(text: str) -> str:
    """Convert text known to be Zawgyi, keeping its numbers and any phrase that is Unicode."""
    pieces, done = [], 0
    if _ONLY_UNICODE.search(text):
        for phrase in _PHRASE.finditer(text):
            if _ONLY_UNICODE.search(phrase[0]) and not _ONLY_ZAWGYI.search(phrase[0]):
                pieces += [_transliterate(text[done : phrase.start()]), phrase[0]]
                done = phrase.end()
    return clean_signs("".join(pieces) + _transliterate(text[done:]))


def _is_mostly_well_formed(texts: Sequence[str]) -> bool:
    """This stops reading once too few texts are left to make a Zawgyi column."""
    enough = len(texts) - sum(1 for _ in filter(_LETTER.search, texts)) // 2
    well_formed = filterfalse(_NOT_UNICODE_BURMESE.search, texts)
    return next(islice(well_formed, enough, None), None) is not None


def _is_zawgyi_column(texts: Sequence[str], scores_of_malformed: dict[str, float]) -> bool:
    certain = sum(scores_of_malformed.get(text, 0) > SURE for text in texts)
    if not (certain and any(map(looks_like_zawgyi, scores_of_malformed))):
        return False
    burmese = [text for text in texts if _LETTER.search(text)]
    if certain < len(burmese) / 2:
        return False
    unicode = sum(
        _score(text) < UNLIKELY
        for text in burmese
        if scores_of_malformed.get(text, 0) <= SURE and _DIFFERS_BETWEEN_ENCODINGS.search(text)
    )
    return certain >= NEARLY_ALL * (certain + unicode)


def _is_plainly_unicode(text: str) -> bool:
    """Unicode typed in visual order counts too, though the detector takes it for Zawgyi."""
    if _ONLY_ZAWGYI.search(text) or not _ONLY_UNICODE.search(text):
        return False
    return not _NOT_UNICODE_BURMESE.search(in_storage_order(text))


def _is_well_formed_zawgyi(text: str) -> bool:
    differs = _DIFFERS_BETWEEN_ENCODINGS.search(text) and not _ONLY_UNICODE.search(text)
    return bool(differs) and _score(text) > SURE


def _conversion_mends(text: str, converted: str) -> bool:
    before, after = (len(_NOT_UNICODE_BURMESE.findall(each)) for each in (text, converted))
    # One sign out of place inside a word may be a slip on a Unicode keyboard.
    is_telling = before > 1 or _ONLY_ZAWGYI.search(text) or _STARTS_WITH_A_SIGN.search(text)
    return bool(is_telling) and after < before


def _transliterate(text: str) -> str:
    if not _MYANMAR.search(text):
        return text
    if len(pieces := _HEAP_OF_SIGNS.split(text)) > 1:
        pieces[::2] = map(_transliterate, pieces[::2])
        return "".join(pieces)
    # A transliterator must not be shared between threads.
    if not hasattr(_per_thread, "transliterator"):
        _per_thread.transliterator = icu.Transliterator.createInstance("Zawgyi-my")
    text = _SPACE_BEFORE_DOT.sub("", text)
    text = _DIGIT_FOR_LETTER.sub(lambda digit: "ဝ" if digit[0] == "၀" else "ရ", text)
    text = _LETTER_FOR_FOUR.sub("၄", text).translate(_DISGUISE)
    return str(_per_thread.transliterator.transliterate(text)).translate(_UNDISGUISE)


def _score(text: str) -> float:
    return 0 if _is_plainly_unicode(text) else float(_detector().get_zawgyi_probability(text))


@cache
def _detector() -> ZawgyiDetector:
    return ZawgyiDetector()
