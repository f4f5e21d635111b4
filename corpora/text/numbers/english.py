"""English numbers: digits, cardinals, ordinals and the words that stand for a number."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile

from corpora.text.numbers.digits import NUMERAL, numeral
from corpora.text.numbers.mentions import Certainty, Mention, decimals, total


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * place for place, word in enumerate(words.split())}


CARDINALS = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen",
    0,
) | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth "
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    1,
) | _numbered(
    "twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10
)
UNITS = {"hundred": 100, "thousand": 10**3, "lakh": 10**5, "lakhs": 10**5, "million": 10**6}
UNITS |= {"crore": 10**7, "crores": 10**7, "billion": 10**9, "trillion": 10**12}

_SHORT_UNITS = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_SPANS = {"dozen": 12, "decade": 10, "decades": 10, "century": 100, "centuries": 100}
_SPANS |= {"week": 7, "weeks": 7}
_MONTHS = "january february march april may june july august september october november december"
_STAND_INS: dict[str, tuple[int | Decimal, ...]] = {
    **dict.fromkeys(("a", "an", "once", "single", "each", "every", "per", "another"), (1,)),
    **dict.fromkeys(("both", "twice", "pair", "couple", "duo", "dual", "twin", "twins"), (2,)),
    **dict.fromkeys(("double", "doubled", "doubles", "doubling", "bilateral", "twofold"), (2,)),
    **dict.fromkeys(("thrice", "triple", "tripled", "trio", "treble", "threefold"), (3,)),
    **dict.fromkeys(("quadruple", "quadrupled", "quartet", "fourfold", "foursome"), (4,)),
    **dict.fromkeys(("quarter", "quarters", "quarterly"), (4, 3, 15, 25)),
    **dict.fromkeys(("dozen", "dozens", "noon", "midnight", "midday"), (12,)),
    **dict.fromkeys(("decade", "decades", "tens", "tenfold"), (10,)),
    **dict.fromkeys(("century", "centuries", "hundredth", "centenary"), (100,)),
    **dict.fromkeys(("nil", "goalless"), (0,)),
    **{f"{word}s": (value, 10 * value) for word, value in UNITS.items()},
    **{f"{word}s": (value,) for word, value in ORDINALS.items() if value > 2},
    **{f"{w[:-1]}ies": (v, 1900 + v) for w, v in CARDINALS.items() if w.endswith("ty")},
    **{month[:3]: (value,) for month, value in _numbered(_MONTHS, 1).items()},
    **{month: (value,) for month, value in _numbered(_MONTHS, 1).items()},
    **{roman: (value,) for roman, value in _numbered("ii iii iv v vi vii viii ix x", 2).items()},
    **{word: (value,) for word, value in _numbered("primary secondary tertiary", 1).items()},
    "half": (Decimal("0.5"), 30, 50),
    "week": (7,),
    "fortnight": (2, 14),
}

_TOKEN = re.compile(rf"[A-Za-z]+|(?=\d)(?:{NUMERAL})")
_NUMBER_WORDS = frozenset((*CARDINALS, *ORDINALS, *UNITS))
_KNOWN_WORDS = _NUMBER_WORDS.union(_STAND_INS)
_JOINS = re.compile(r"[\s\-‐‑]*")
_RANGE = re.compile(r"\s*(?:[-–]|to|and|or)\s*[$£€]?")
_HALF_A = re.compile(r"half[ -](?:a[ -])?$", re.IGNORECASE)
_MOST_WORDS = 24


def read(text: str) -> list[Mention]:
    tokens = list(_TOKEN.finditer(text))
    words = [token[0].lower() for token in tokens]
    mentions: list[Mention] = []
    wholes: dict[int, Decimal] = {}
    after = 0
    for place, word in enumerate(words):
        if place < after or (word not in _KNOWN_WORDS and word.isalpha()):
            continue
        if word in _NUMBER_WORDS or word[0].isdigit():
            mention, after = _number(text, tokens, words, place, wholes)
            if mention.values and _HALF_A.search(text, max(0, mention.start - 8), mention.start):
                mention = replace(mention, values=(mention.values[0] / 2, *mention.values))
            _share_unit(text, mentions, mention)
            mentions.append(_as_year(text, mentions, mention))
        else:
            values = decimals(_STAND_INS[word])
            mentions.append(Mention(*tokens[place].span(), values, Certainty.POSSIBLE))
    return mentions


def _number(
    text: str, tokens: list[re.Match[str]], words: list[str], first: int, wholes: dict[int, Decimal]
) -> tuple[Mention, int]:
    """Return the number that starts at a token, and the place of the token after it.

    `wholes` gathers, by place, the value of any number with a fraction that a token is part of.
    It is only one more reading of each part: "at one point two men came" has no fraction.
    """
    stop = first + 1
    while stop < min(len(tokens), first + _MOST_WORDS) and _JOINS.fullmatch(
        text, tokens[stop - 1].end(), tokens[stop].start()
    ):
        stop += 1
    run = words[first:stop]
    length = _length_of_number(run)
    used, rest = [word for word in run[:length] if word != "and"], run[length:]
    start, end = tokens[first].start(), tokens[first + length - 1].end()

    if used[0][0].isdigit():
        mention = numeral(text, *tokens[first].span())
        if length > 1 and mention.values:
            terms = [(mention.values[0], False), *map(_term, used[1:])]
            mention = replace(mention, end=end, values=(total(terms),), parts=())
    else:
        value = total([_term(word) for word in used])
        mention = Mention(start, end, (value,), _certainty(used))
    if mention.values and (fraction := _with_fraction(mention.values[0], used[-1], rest)):
        whole, further = fraction
        wholes.update(dict.fromkeys(range(first, first + length + further), whole))
    more = _other_readings(mention, rest) + ([wholes[first]] if first in wholes else [])
    return replace(mention, values=decimals([*mention.values, *more])), first + length


def _length_of_number(run: list[str]) -> int:
    length = 1
    while length < len(run) and run[length - 1] not in ORDINALS:
        last, word = run[length - 1], run[length]
        skip = 1 if word == "and" and last in UNITS else 0
        word, after = [*run[length + skip : length + skip + 2], "", ""][:2]
        value = CARDINALS.get(word) or ORDINALS.get(word)
        if word in UNITS and not skip:
            fits = UNITS[word] > UNITS.get(last, 0)
        elif value and last in UNITS:
            fits = after != last and not run[0][0].isdigit()
        else:
            fits = bool(value and value < 10 and CARDINALS.get(last, 0) >= 20)
        if not fits:
            break
        length += 1 + skip
    return length


def _term(word: str) -> tuple[Decimal, bool]:
    if word in UNITS:
        return Decimal(UNITS[word]), True
    return Decimal(CARDINALS[word] if word in CARDINALS else ORDINALS[word]), False


def _certainty(words: list[str]) -> Certainty:
    if words in (["one"], ["zero"]):
        return Certainty.POSSIBLE
    return Certainty.LIKELY if words in (["first"], ["second"]) else Certainty.CERTAIN


def _with_fraction(value: Decimal, last: str, after: list[str]) -> tuple[Decimal, int] | None:
    """Add "and a half" or "point two five" and any unit, and say how many words those take."""
    if after[:3] == ["and", "a", "half"]:
        value, length = value + Decimal(UNITS.get(last, 1)) / 2, 3
    elif after[:1] == ["point"] and (decimal := list(takewhile(CARDINALS.__contains__, after[1:]))):
        value += Decimal("0." + "".join(str(CARDINALS[word]) for word in decimal))
        length = 1 + len(decimal)
    else:
        return None
    if length < len(after) and after[length] in UNITS:
        return value * UNITS[after[length]], length + 1
    return value, length


def _other_readings(mention: Mention, after: list[str]) -> list[Decimal]:
    if not (after and mention.values):
        return []
    value = mention.values[0]
    if after[0] == "s" and value < 100:
        return [1900 + value]
    if factor := _SHORT_UNITS.get(after[0]) or _SPANS.get(after[0]):
        return [value * factor]
    return []


def _as_year(text: str, earlier: list[Mention], mention: Mention) -> Mention:
    """Join "nineteen" and "forty-eight", taking the first half out of `earlier`."""
    if not earlier or earlier[-1].in_digits or mention.in_digits:
        return mention
    century, year = earlier[-1], mention.values[0]
    is_next = _JOINS.fullmatch(text, century.end, mention.start)
    if not (is_next and century.certainty and 15 <= century.values[0] <= 20 and 10 <= year <= 99):
        return mention
    earlier.pop()
    values, parts = (100 * century.values[0] + year,), (century.values, mention.values)
    return Mention(century.start, mention.end, values, Certainty.CERTAIN, parts)


def _share_unit(text: str, earlier: list[Mention], mention: Mention) -> None:
    """In "5 to 10 million" the unit belongs to both ends."""
    if earlier and _RANGE.fullmatch(text, earlier[-1].end, mention.start):
        low = earlier[-1]
        if unit := UNITS.get(text[mention.start : mention.end].split()[-1].lower()):
            earlier[-1] = replace(low, values=(*low.values, *(v * unit for v in low.values)))
