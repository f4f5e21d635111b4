"""Say what kind of word was left untranslated, from how the dataset's sources use it."""

from collections import Counter, defaultdict
from functools import cached_property

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from evaluation.unknown_words.spotting import Spotter, dictionary_of, split_unspaced, words_in

KINDS = {
    "name": "Names",
    "acronym": "Acronyms",
    "number": "Numbers",
    "misspelling": "Likely misspellings",
    "other": "Other words",
}
# A spelling that the sources use this often is meant, whatever a dictionary says.
USES_TO_BE_KNOWN = 3
USES_OF_A_COMMON_WORD = 5000
MOST_SUGGESTIONS = 3
LONGEST_SHORT_WORD = 7
LONGEST_ACRONYM = 6

_SENTENCE_START = regex.compile(r"(?:^|[.!?:…\"“‘(\[–—])\s*$")
_NEXT_CAPITAL = regex.compile(r" \p{Lu}\p{Ll}")
_TITLE = regex.compile(r"\b(?:Mr|Mrs|Ms|Dr|Prof|St)\.\s*$")
# The English word list is American.
_BRITISH = {"our": "or", "is": "iz", "ys": "yz", "tre": "ter", "ence": "ense", "mme": "m"}
_BRITISH |= {"lled": "led", "lling": "ling", "ae": "e", "oe": "e", "ogue": "og"}
# Burmese has no capitals. A name is known by its honorific, or by the kind of place after it.
_HONORIFICS = ("ဦး", "ဒေါ်", "မောင်", "ဒေါက်တာ", "မစ္စတာ", "မစ္စ")
_PLACES = ("မြို့", "ရွာ", "ပြည်နယ်", "တိုင်းဒေသကြီး", "နိုင်ငံ", "ခရိုင်", "မြစ်")
_BURMESE_NAME = regex.compile(rf"^(?:{'|'.join(_HONORIFICS)})\p{{L}}.|.(?:{'|'.join(_PLACES)})$")


class Vocabulary:
    def __init__(self, spotter: Spotter) -> None:
        self.spotter = spotter
        self.uses: Counter[str] = Counter()
        self.in_lower_case: Counter[str] = Counter()
        self.as_name: Counter[str] = Counter()

    @property
    def dictionary(self) -> dict[str, int]:
        return dictionary_of(self.spotter.language)

    def add(self, other: "Vocabulary") -> None:
        self.uses.update(other.uses)
        self.in_lower_case.update(other.in_lower_case)
        self.as_name.update(other.as_name)

    def read(self, prose: str, left: set[str]) -> None:
        """Take in one source, and the words of it that any system left."""
        if self.spotter.is_unspaced:
            self.uses.update(split_unspaced(prose, self.spotter.language))
            self.as_name.update(word for word in left if _is_marked_as_name(word, prose))
            return
        words = words_in(prose)
        self.uses.update([word.casefold() for word, _ in words])
        self.in_lower_case.update([word.casefold() for word, _ in words if word.islower()])
        for word, start in words:
            if not word.islower() and (
                not _starts_sentence(prose, start) or self._leads_name(prose, word, start)
            ):
                self.as_name[word.casefold()] += 1

    def sort(self, word: str, *, is_kept_by_reference: bool) -> tuple[str, list[str]]:
        """Give the word's kind and, for a misspelling, the nearest known words."""
        key = word.casefold()
        if word[0].isdigit():
            return "number", []
        if self._is_acronym(word):
            return "acronym", []
        if self.as_name[key] > self.in_lower_case[key] and not word.isupper():
            return "name", []
        is_known = self._is_known(key)
        is_never_lower = word != word.lower() and not self.in_lower_case[key]
        if is_never_lower and (is_kept_by_reference or not is_known):
            return "name", []
        if not is_known and (nearest := self._nearest(key)):
            return "misspelling", nearest
        return "other", []

    def _leads_name(self, prose: str, word: str, start: int) -> bool:
        """Tells "Maxine Waters" from "Yesterday Obama", by how rare the first word is."""
        is_rare = self.dictionary.get(word.casefold(), 0) < USES_OF_A_COMMON_WORD
        return is_rare and bool(_NEXT_CAPITAL.match(prose, start + len(word)))

    def _is_acronym(self, word: str) -> bool:
        letters = "".join(filter(str.isalpha, word)).removesuffix("s")
        if not (letters.isupper() and 1 < len(letters) <= LONGEST_ACRONYM):
            return False
        # An ordinary word in capitals is shouting. Short ones, like US and WHO, are taken as meant.
        return len(letters) <= 3 or not self.in_lower_case[word.casefold()]

    def _is_known(self, key: str) -> bool:
        if self.uses[key] >= USES_TO_BE_KNOWN:
            return True
        if self.spotter.is_unspaced:
            # ICU leaves a word whole only if its dictionary has it.
            return len(split_unspaced(key, self.spotter.language)) == 1
        return all(map(self._is_listed, key.replace("’", "'").split("-")))

    def _is_listed(self, part: str) -> bool:
        spellings = (part, *(part.replace(*change) for change in _BRITISH.items()))
        return part.isdigit() or any(each in self.dictionary for each in spellings)

    @cached_property
    def _known_by_length(self) -> dict[int, list[str]]:
        known = defaultdict(list)
        usual = {word for word, uses in self.uses.items() if uses >= USES_TO_BE_KNOWN}
        for word in usual | self.dictionary.keys():
            known[len(word)].append(word)
        return known

    def _nearest(self, key: str) -> list[str]:
        if len(key) < 3:
            return []
        edits = 1 if len(key) <= LONGEST_SHORT_WORD else 2
        near = [
            (distance, -self.uses[word], -self.dictionary.get(word, 0), word)
            for length in range(len(key) - edits, len(key) + edits + 1)
            for word, distance, _ in process.extract(
                key,
                self._known_by_length.get(length, []),
                scorer=OSA.distance,
                score_cutoff=edits,
                limit=None,
            )
        ]
        return [word for *_, word in sorted(near)[:MOST_SUGGESTIONS]]


def _starts_sentence(prose: str, start: int) -> bool:
    before = prose[max(start - 12, 0) : start]
    return bool(_SENTENCE_START.search(before)) and not _TITLE.search(before)


def _is_marked_as_name(word: str, prose: str) -> bool:
    unspaced = "".join(prose.split())
    return bool(
        _BURMESE_NAME.search(word)
        or any(honorific + word in unspaced for honorific in _HONORIFICS)
        or any(word + place in unspaced for place in _PLACES)
    )
