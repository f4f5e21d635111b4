"""Reorder Unicode Burmese that was typed as it is written by hand, with ေ or ြ first.

Unicode stores both signs after their consonant. Between two consonants a sign could belong to
either, so it is moved only when the rest of the text shows how its writer types.
"""

import re

from corpora.text.letters import ASAT, CONSONANTS, DIGITS, KILLED, STACK

_VOWEL_E, _MEDIAL_RA = "\u1031", "\u103c"
_MEDIALS = "\u103b-\u103e"
# The second range holds the letters and medials of Shan, Mon and Karen.
_CARRIES_A_SIGN = f"{CONSONANTS}\u103f\u1050-\u109f\ua9e0-\ua9ff\uaa60-\uaa7f"
_DIGIT_FOR_LETTER = f"(?<![{DIGITS}])[၀၇](?![{DIGITS}])"
_KINZI = f"(?:င{ASAT}{STACK})?"
_NEVER_WITH_E = "[\u102d-\u1030\u1032\u1036]|[ာါ]း"

_TAKES_E = (
    f"{_KINZI}(?:[{CONSONANTS}ဿ]|{_DIGIT_FOR_LETTER})(?:{STACK}[{CONSONANTS}])?[{_MEDIALS}]*+"
    f"(?!{KILLED}|{_NEVER_WITH_E})"
)
_TAKES_RA = f"{_KINZI}[ကခဂဃငတဒပဖဗဘမသ](?!{KILLED})"
# No syllable ends in ာက်, ာင်, ာ် or a bare tone mark without a ေ, so the ေ in front is its own.
_LACKS_ITS_E = f"[{CONSONANTS}][{_MEDIALS}]*(?:[ာါ][ကင]?\u1037?{ASAT}|[\u1037း](?!{ASAT}))"


class _Sign:
    def __init__(self, sign: str, takes_it: str, is_misplaced: str) -> None:
        self.sign = sign
        self.before_consonant = re.compile(f"{sign}({takes_it})")
        self.misplaced = re.compile(f"{sign}(?:{is_misplaced}){takes_it}(?:{sign}{takes_it})*")
        self.typed_twice = re.compile(f"{sign}(?<![{_CARRIES_A_SIGN}{_MEDIALS}{DIGITS}].){sign}+")

    def put_in_order(self, text: str) -> str:
        if not self.misplaced.search(text):
            return text
        text = self.typed_twice.sub(self.sign, text)
        if len(self.before_consonant.findall(text)) == text.count(self.sign):
            return self._moved(text)
        return self.misplaced.sub(lambda run: self._moved(run[0]), text)

    def _moved(self, text: str) -> str:
        return self.before_consonant.sub(rf"\1{self.sign}", text)


_RA = _Sign(_MEDIAL_RA, _TAKES_RA, f"(?<![{_CARRIES_A_SIGN}].)")
_E = _Sign(
    _VOWEL_E,
    _TAKES_E,
    f"(?<![{_CARRIES_A_SIGN}{_MEDIALS}၀၇].)|(?<=[{DIGITS}]{{2}}.)|(?={_LACKS_ITS_E})",
)


def in_storage_order(text: str) -> str:
    """Well-formed text is returned as it is."""
    return _E.put_in_order(_RA.put_in_order(text))
