"""Burmese numbers: digits, words, ordinals, and units that stand before or after the count.

Most number words have another meaning too (နှစ် "year", သုံး "use", ထောင် "prison"), so a word on
its own is certain only before a counting word.
"""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby

from corpora.text.cleaning import clean_burmese
from corpora.text.letters import CLOSING_CONSONANT, CONSONANTS, SIGNS, STACK
from corpora.text.numbers.digits import NUMERAL, SPACED_NUMERAL, numeral
from corpora.text.numbers.mentions import Certainty, Mention, decimals, total
from corpora.text.syllables import syllables


def _spellings(table: dict[int, str]) -> dict[str, int]:
    return {word: value for value, words in table.items() for word in clean_burmese(words).split()}


CARDINALS = _spellings(
    {0: "သုည", 1: "တစ်", 2: "နှစ်", 3: "သုံး", 4: "လေး", 5: "ငါး", 6: "ခြောက်"}
    | {7: "ခုနစ် ခုနှစ် ခွန်နှစ်", 8: "ရှစ်", 9: "ကိုး"}
)
UNITS = _spellings(
    {10: "ဆယ် ဆယ့်", 100: "ရာ ရာ့", 10**3: "ထောင် ထောင့်", 10**4: "သောင်း", 10**5: "သိန်း"}
    | {10**6: "သန်း မီလီယံ မီလီယမ် မီလျံ မီလီယန်", 10**7: "ကုဋေ"}
    | {10**9: "ဘီလီယံ ဘီလီယမ် ဘီလျံ ဘီလီယန် ဘီလျှံ ဘီလီလျံ ဘီလျမ်"}
    | {10**12: "ထရီလီယံ ထရီလီယမ် ထရီလျံ ထရီလီယန်"}
)
ORDINALS = _spellings(
    {1: "ပထမ ပဌမ", 2: "ဒုတိယ", 3: "တတိယ", 4: "စတုတ္ထ စတုထ္ထ စတုတ္တ", 5: "ပဉ္စမ"}
    | {6: "ဆဋ္ဌမ ဆဌမ ဆဠမ ဆဌမ္မ", 7: "သတ္တမ", 8: "အဋ္ဌမ အဌမ", 9: "နဝမ", 10: "ဒသမ ဒဿမ"}
)
_MONTHS = _spellings(
    {1: "ဇန်နဝါရီ", 2: "ဖေဖော်ဝါရီ", 3: "မတ်လ", 4: "ဧပြီ", 5: "မေလ", 6: "ဇွန်", 7: "ဇူလိုင်"}
    | {8: "ဩဂုတ် သြဂုတ်", 9: "စက်တင်ဘာ", 10: "အောက်တိုဘာ", 11: "နိုဝင်ဘာ", 12: "ဒီဇင်ဘာ"}
)
_STAND_INS = _MONTHS | _spellings({2: "စုံတွဲ အမြွှာ အမွှာ", 12: "ဒါဇင်", 100: "ရာစု"})
_COUNTING_WORDS = (
    "ယောက် ဦး ခု ကြိမ် ခါ ကောင် လုံး စီး စင်း ချောင်း ခွက် အုပ် မျိုး ဆ ပုံ ခန်း ထပ် ဂိုး ပွဲ ဖွဲ့ နိုင်ငံ "
    "မှတ် ချက် ရပ် စောင် ပါး ပင် ထည် လက် ခွန်း ကြောင်း ဘက် နေရာ မြို့ သင်း ဆင့် ည မီတာ ကီလို တန် ဧက "
    "စက္ကန့် မိနစ် နာရီ ရက် ပတ် လ နှစ် မိုင် ပေ ကျပ် ဒေါ်လာ ရာခိုင်နှုန်း"
)
# Words that only begin or end like a number.
_NOT_NUMBERS = (
    "ရာခိုင် ရာနှုန်း ရာသီ ရာထူး ရာဇ နေရာ အရာ ဆရာ စရာ ထောင်ဒဏ် ထောင်ကျ ထောင်ချ အိမ်ထောင် တည်ထောင် "
    "ကလေး လေးစား မန္တလေး အသုံး သုံးစွဲ သုံးသပ် ကိုးကား ကိုးကွယ် ကယ်ဆယ် ခြိမ်းခြောက် သန်းခေါင် နှစ်သက် "
    "ဆရာ့ နေရာ့ အရာ့ ရှုထောင့် အိမ်ထောင့် ဒဏ်ရာ ခြေရာ အိပ်ရာ သောင်းကျန်း ခြောက်သွေ့"
)


def _any_of(words: list[str]) -> str:
    """Matches one of the words, but only as whole syllables."""
    ordered = sorted(words, key=lambda word: (word[0], -len(word.replace(" ?", ""))))
    # With each first letter written once, a search tries only the words that start with it.
    choices = "|".join(
        f"{first}(?:{'|'.join(word[1:] for word in group)})"
        for first, group in groupby(ordered, lambda word: word[0])
    )
    return f"(?:{choices})(?![{SIGNS}]|{CLOSING_CONSONANT})"


# Some corpora have a space after every syllable.
_SPACED = [" ?".join(syllables(word)) for word in (*CARDINALS, *UNITS, *ORDINALS, "ရာခိုင်")]
_WORDS = [*_SPACED, *_STAND_INS, *clean_burmese(_NOT_NUMBERS).split()]
_STARTS = "".join(sorted({word[0] for word in _WORDS}))
_TOKEN = re.compile(
    rf"(?=[{_STARTS}\d])(?:(?<!{STACK})(?:{_any_of(_WORDS)}|တ(?={_any_of(list(UNITS))}))"
    rf"|(?=\d)({SPACED_NUMERAL}|{NUMERAL}))"
)
_COUNTED = re.compile(r"\s*" + _any_of(clean_burmese(_COUNTING_WORDS).split()))
_LETTER = re.compile(f"[{CONSONANTS}]")
_NAME = re.compile(r"(?:ဦး|ဒေါ်(?!လာ)|ကို|မောင်)\S*(?:သိန်း|သန်း)$")  # a person, not a unit
_JOINS = re.compile(r"[\s()]*")
_UNIT_FIRST_JOINS = re.compile(r"[\s()]*(?:ပေါင်း)?[\s()]*")
_POINT = re.compile(r"\s*ဒ ?[သဿ] ?မ\s*")
_HALF = re.compile(r"\s*(?:(နာရီ)|နှစ်|လ|ရက်|ပတ်|ဆ|မိုင်|ပေ)?\s*ခွဲ")
_RANGE = re.compile(r"\s*(?:[-–]|မှ|နှင့်|နဲ့|ကနေ)\s*")
_MANY = re.compile(r"\s*(?:ချီ|ပေါင်း|နှင့်ချီ|နဲ့ချီ)")
_ONLY_AFTER_A_NUMBER = re.compile(_any_of(["ယောက်", "ကြိမ်", "ခု"]))
_UNITS_WITH_MORE = ("ဆယ့်", "ရာ့", "ထောင့်")
_YEAR_WORDS = ("နှစ်", "ခုနှစ်")
_EVERYDAY_WORDS = (*_YEAR_WORDS, "လေး", "သုံး", "ရာ", "ထောင်")
_LARGE = 10**4
_MOST_WORDS = 24


@dataclass(frozen=True, slots=True)
class _Token:
    word: str
    start: int
    end: int
    value: Decimal
    is_unit: bool = False
    digits: Mention | None = None


def read(text: str) -> list[Mention]:
    tokens, mentions = _tokens(text)
    numbers: list[Mention] = []
    place = 0
    while place < len(tokens):
        mention, length = _number(text, tokens[place : place + _MOST_WORDS])
        _share_unit(text, numbers, mention, tokens[place : place + length])
        numbers.append(mention)
        place += length
        if place < len(tokens) and _is_year_word_after(text, mention, tokens[place]):
            place += 1
    return sorted(mentions + numbers, key=lambda mention: mention.start)


def _tokens(text: str) -> tuple[list[_Token], list[Mention]]:
    """Return the words that may combine into numbers, and those that stand alone."""
    tokens: list[_Token] = []
    alone = []
    for match in _TOKEN.finditer(text):
        word, (start, end) = match[0].replace(" ", ""), match.span()
        if match[1]:
            digits = numeral(text, start, end)
            token = _Token(word, start, end, next(iter(digits.values), Decimal(0)), digits=digits)
        elif word in UNITS:
            token = _Token(word, start, end, Decimal(UNITS[word]), is_unit=True)
        elif word in CARDINALS or word == "တ":
            token = _Token(word, start, end, Decimal(CARDINALS.get(word, 1)))
            if match[0] == "ခု နှစ်":  # or the counting word ခု, and then "two"
                alone.append(Mention(start, end, decimals([2]), Certainty.POSSIBLE))
        else:
            if value := ORDINALS.get(word) or _STAND_INS.get(word):
                alone.append(Mention(start, end, decimals([value]), _certainty_alone(word)))
            continue
        if tokens and not token.is_unit and _POINT.fullmatch(text, tokens[-1].end, start):
            token = _with_decimals(text, tokens.pop(), token)
            while alone and alone[-1].start >= token.start:
                alone.pop()  # the point is also the word "tenth"
        tokens.append(token)
    return tokens, alone


def _with_decimals(text: str, whole: _Token, fraction: _Token) -> _Token:
    value = whole.value + fraction.value.scaleb(-len(fraction.word) if fraction.digits else -1)
    digits = Mention(whole.start, fraction.end, (value,), Certainty.CERTAIN, in_digits=True)
    return _Token(text[whole.start : fraction.end], whole.start, fraction.end, value, digits=digits)


def _certainty_alone(word: str) -> Certainty:
    value = ORDINALS.get(word, 0)
    if value in (1, 2):  # also "at first" and "deputy"
        return Certainty.LIKELY
    return Certainty.CERTAIN if 3 <= value <= 9 else Certainty.POSSIBLE


def _number(text: str, tokens: list[_Token]) -> tuple[Mention, int]:
    """Return the number that starts at the first token, and how many tokens it takes."""
    first = tokens[0]
    if _is_unit_first(text, tokens):
        count, length = _number(text, tokens[1:])
        values = [first.value * value for value in count.values]
        if _NAME.search(text, max(0, first.start - 12), first.end):
            values += count.values
        certainty = Certainty.CERTAIN if count.in_digits or length > 1 else count.certainty
        return Mention(first.start, count.end, decimals(values), certainty), length + 1

    run = tokens[: _length_of_number(text, tokens)]
    if len(run) == 1 and first.digits:
        mention = first.digits
        if first.word in ("၁", "၀") and _may_be_a_word(text, first):
            mention = replace(mention, certainty=Certainty.LIKELY)
    else:
        mention = Mention(first.start, run[-1].end, _readings(text, run), _certainty(text, run))
    return _with_half(text, mention, run[-1]), len(run)


def _may_be_a_word(text: str, token: _Token) -> bool:
    """၁ is also typed for the article in "a house", and ၀ for the letter ဝ."""
    pattern = _COUNTED if token.word == "၁" else _LETTER
    return pattern.match(text, token.end) is not None


def _is_unit_first(text: str, tokens: list[_Token]) -> bool:
    return (
        len(tokens) > 1
        and tokens[0].is_unit
        and tokens[0].value >= _LARGE
        and _UNIT_FIRST_JOINS.fullmatch(text, tokens[0].end, tokens[1].start) is not None
    )


def _length_of_number(text: str, tokens: list[_Token]) -> int:
    for length in range(1, len(tokens)):
        last, token = tokens[length - 1], tokens[length]
        following = tokens[length + 1] if length + 1 < len(tokens) else None
        if following and not (following.is_unit and _adjacent(text, token, following)):
            following = None
        if not _adjacent(text, last, token):
            return length
        if token.is_unit:
            fits = not last.is_unit or token.value > max(last.value, Decimal(100))
            # In နှစ် သန်း ၂၀ the first word is "years", and the unit belongs to what follows.
            fits &= not (last.word in _YEAR_WORDS and _counts_digits(text, tokens[length:]))
        elif following:
            fits = last.is_unit and (
                following.value < last.value or following.value > 100 >= last.value
            )
        else:
            fits = last.is_unit and not token.digits
        if not fits:
            return length
    return len(tokens)


def _counts_digits(text: str, tokens: list[_Token]) -> bool:
    return _is_unit_first(text, tokens) and tokens[1].digits is not None


def _adjacent(text: str, first: _Token, second: _Token) -> bool:
    return _JOINS.fullmatch(text, first.end, second.start) is not None


def _readings(text: str, run: list[_Token]) -> tuple[Decimal, ...]:
    readings = [run]
    if len(run) > 1 and _may_end_in_another_word(run):
        readings.append(run[:-1])
    if len(run) > 1 and _may_start_with_another_word(text, run):
        readings.append(run[1:])
    return decimals(total([(token.value, token.is_unit) for token in part]) for part in readings)


def _may_end_in_another_word(run: list[_Token]) -> bool:
    """ဆယ်နှစ် is "twelve" or "ten years". But ဆယ့်နှစ် is only twelve, and ငါးရာ only 500."""
    before, last = run[-2:]
    if last.is_unit:
        is_loose = before.end < last.start or before.digits or before.word in ("သုံး", "လေး")
        return last.word in _EVERYDAY_WORDS and bool(is_loose)
    return last.word in _EVERYDAY_WORDS and before.word not in _UNITS_WITH_MORE


def _may_start_with_another_word(text: str, run: list[_Token]) -> bool:
    """နှစ်ထောင်ချီ is "thousands of years". But နှစ်ဆယ့်ရှစ် is never eighteen."""
    first, second = run[:2]
    if first.word in _YEAR_WORDS:
        return first.end < second.start or _MANY.match(text, run[-1].end) is not None
    return first.word in ("ရာ", "ရာ့", "ထောင့်")


def _certainty(text: str, run: list[_Token]) -> Certainty:
    if any(token.digits for token in run):
        return Certainty.CERTAIN
    if _may_be_a_noun(run):
        return Certainty.POSSIBLE
    is_counted = _COUNTED.match(text, run[-1].end) is not None
    everyday = all(token.word in (*_EVERYDAY_WORDS, "တစ်", "တ") for token in run)
    if len(run) > 1 and not everyday:
        # A lone unit before a word, as in ရာငါး, is more often the end of another word.
        return Certainty.CERTAIN if run[0].word not in ("ရာ", "ထောင်") else Certainty.LIKELY
    if len(run) > 1:
        return Certainty.LIKELY if not run[0].is_unit else Certainty.POSSIBLE
    if not is_counted or run[0].value < 2 or run[0].word in ("ရာ", "ထောင်"):
        return Certainty.POSSIBLE
    # နှစ်ယောက် stays uncertain: it is often added for "we" or "they".
    is_count = run[0].value > 2 and _ONLY_AFTER_A_NUMBER.match(text, run[0].end)
    return Certainty.LIKELY if everyday and not is_count else Certainty.CERTAIN


def _may_be_a_noun(run: list[_Token]) -> bool:
    """ထောင့် is also "corner" and ရာ့ ends a possessive, unless a smaller unit follows.

    So ထောင့်တစ်ခု is "a corner" and လေးထောင့်တစ်ခု "a square", but ထောင့်ငါးရာ is 1,500.
    """
    words = [token.word for token in run]
    if words[-1] in ("ထောင့်", "ရာ့"):
        return True
    return not run[-1].is_unit and "".join(words[:-1]) in ("ထောင့်", "ရာ့", "သုံးထောင့်", "လေးထောင့်")


def _with_half(text: str, mention: Mention, last: _Token) -> Mention:
    half = _HALF.match(text, mention.end)
    if not (half and mention.values):
        return mention
    value = mention.values[0]
    more = [value + (last.value if last.is_unit else 1) / Decimal(2)]
    if half[1]:
        more.append(Decimal(30))
    return replace(mention, values=decimals([*mention.values, *more]))


def _is_year_word_after(text: str, number: Mention, token: _Token) -> bool:
    is_next = _JOINS.fullmatch(text, number.end, token.start) is not None
    # After a lone word it may still be the second half of "one or two".
    return (
        is_next
        and token.word in _YEAR_WORDS
        and not _COUNTED.match(text, token.end)
        and (number.certainty > Certainty.POSSIBLE and not _TOKEN.match(text, token.end))
    )


def _share_unit(text: str, earlier: list[Mention], mention: Mention, run: list[_Token]) -> None:
    """In ၅ မှ ၁၀ သန်း the unit belongs to both ends."""
    if earlier and run[-1].is_unit and _RANGE.fullmatch(text, earlier[-1].end, mention.start):
        low = earlier[-1]
        shared = (value * run[-1].value for value in low.values)
        earlier[-1] = replace(low, values=(*low.values, *shared))
