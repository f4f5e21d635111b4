"""Tell literary from spoken Burmese by how its sentences end."""

import re
from typing import Literal

from corpora.text.cleaning import clean_burmese
from corpora.text.letters import LETTERS, SIGNS

Register = Literal["literary", "spoken", "unknown"]

LITERARY_ENDINGS = ("သည်", "၏", "မည်", "သနည်း", "မည်နည်း", "လော", "အံ့", "တည်း", "ချေ")
SPOKEN_ENDINGS = (
    *("တယ်", "မယ်", "ဘူး", "လား", "လဲ", "နော်", "ပဲ", "ပေါ့", "တာ", "တဲ့"),
    *("မှာ", "လေ", "ဗျ", "ဗျာ", "ရှင့်", "ကွ", "ကွာ", "ဟယ်"),
)
_LITERARY = tuple(map(clean_burmese, LITERARY_ENDINGS))
_SPOKEN = tuple(map(clean_burmese, SPOKEN_ENDINGS))
_UP_TO_LAST_WORD = re.compile(f".*[{LETTERS}{SIGNS}၏]", re.DOTALL)
_HASHTAG = re.compile(r"#\S+")
_ENDING_LENGTH = 24


def register_of(text: str) -> Register:
    """The last sentence that has a telling ending decides. Emoji and hashtags are passed over."""
    for sentence in reversed(text.split("။")):
        if words := _UP_TO_LAST_WORD.match(_HASHTAG.sub("", sentence)):
            ending = clean_burmese(words[0][-_ENDING_LENGTH:])
            if ending.endswith(_LITERARY):
                return "literary"
            if ending.endswith(_SPOKEN):
                return "spoken"
    return "unknown"
