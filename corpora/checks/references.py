"""Compare a reference with what the systems gave for the same source."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from statistics import median

from corpora.checks.pairs import CleanedText, Flag
from corpora.text.cleaning import clean

LONG_SENTENCE = 60
"""This is about twelve English words. People and machines often agree on a shorter sentence."""
SHORT_SENTENCE = 20
"""Below this, two good translations may have nothing in common."""
NEAR_MACHINE = 0.9
"""A translation that shares this much with a system's is that output, or a light edit of it."""
SYSTEMS_AGREE = 0.5
FAR = 0.4
"""A reference is far if it is under this share as like the systems as they are like each other."""


def check_against_systems(
    source: CleanedText, reference: str, outputs: Mapping[str, str], language: str
) -> Iterator[tuple[str, Flag]]:
    """`outputs` are the systems' translations by name."""
    wanted = _unspaced(reference, language)
    if source.length < SHORT_SENTENCE or not wanted:
        return
    given = {name: _unspaced(text, language) for name, text in outputs.items() if text.strip()}

    same = sorted(name for name, text in given.items() if text == wanted)
    if same and source.length >= LONG_SENTENCE:
        yield "same-as-system", Flag(f"This is word for word the output of {', '.join(same)}.")

    own = _trigrams(wanted)
    if len(given) > 1 and all(_overlap(own, _trigrams(text)) < FAR for text in given.values()):
        systems = [_trigrams(text) for text in given.values()]
        nearest = max(_overlap(own, system) for system in systems)
        agreement = median(_overlap(*pair) for pair in combinations(systems, 2))
        if agreement >= SYSTEMS_AGREE and nearest < FAR * agreement:
            detail = (
                f"The systems are {agreement:.0%} alike, "
                f"but this is at most {nearest:.0%} like any of them."
            )
            yield "far-from-systems", Flag(detail)


def check_near_machine(
    source: CleanedText, translation: str, outputs: Mapping[str, str], language: str
) -> Iterator[tuple[str, Flag]]:
    if source.length < LONG_SENTENCE or not outputs:
        return
    own = _trigrams(_unspaced(translation, language))
    nearness, name = max(
        (_overlap(own, _trigrams(_unspaced(text, language))), name)
        for name, text in outputs.items()
    )
    if nearness >= NEAR_MACHINE:
        yield "near-machine", Flag(f"This is {nearness:.0%} like the output of {name}.")


def _unspaced(text: str, language: str) -> str:
    return "".join(clean(text, language).split())


def _trigrams(text: str) -> set[str]:
    folded = text.casefold()
    return {folded[start : start + 3] for start in range(max(1, len(folded) - 2))}


def _overlap(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second))
