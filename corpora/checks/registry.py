"""Every automatic check, and the function that runs them on a segment."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from rapidfuzz.distance import Levenshtein

from corpora.checks import abuse, lengths, numbers, scripts, social
from corpora.checks.pairs import CleanedText, Flag, Pair
from corpora.checks.terms import TermList
from corpora.text.cleaning import clean_burmese
from corpora.text.languages import is_burmese, scripts_of
from corpora.text.visual_order import in_storage_order
from corpora.text.zawgyi import might_be_zawgyi

CHECKS_VERSION = 5
"""Raise it whenever a rule changes, so that stored findings are made again."""
MOST_FLAGS = 5
"""A check reports at most this many for a text, or a table of figures would bury the rest."""


@dataclass(frozen=True)
class Check:
    label: str
    description: str
    weight: int
    """This says how strongly a finding speaks against a reference, from 0 to 10."""
    run: Callable[[Pair], Iterable[Flag]] | None = None
    """This is None for a check that needs more, or less, than a source and one translation."""
    hides: tuple[str, ...] = ()
    """These later checks are skipped, since they would only describe the same fault again."""


_VISUAL_ORDER = (
    "A sign is typed before its consonant, as in Zawgyi. Metrics read it in the right order, "
    "but judges see it as it is."
)
_ALL_BUT_SOCIAL = ("wrong-language", "script", "untranslated", "cut-off", "number", "abusive-term")

CHECKS = {
    "zawgyi": Check("Converted from Zawgyi", "Saved in Zawgyi, and converted to Unicode.", 0),
    "possibly-zawgyi": Check("Possibly Zawgyi", "Looks like Zawgyi, and was left as it is.", 6),
    "empty": Check(
        "Empty",
        "No words where the source has some.",
        10,
        lengths.check_empty,
        hides=(*_ALL_BUT_SOCIAL, "copied"),
    ),
    "copied": Check(
        "Copied", "The source, not translated.", 10, lengths.check_copied, hides=_ALL_BUT_SOCIAL[:4]
    ),
    "wrong-language": Check(
        "Wrong language", "Mostly in another language.", 9, scripts.check_language
    ),
    "looping": Check("Looping", "The same words again and again.", 8, lengths.check_looping),
    "cut-off": Check(
        "Cut off", "Stops in mid-sentence, or is far too short.", 7, lengths.check_cut_off
    ),
    "number": Check("Number", "A number changed, dropped or added.", 7, numbers.check_numbers),
    "script": Check(
        "Other script", "Letters of a script that is out of place.", 6, scripts.check_script
    ),
    "too-long": Check("Too long", "Far longer than the source.", 5, lengths.check_too_long),
    "abusive-term": Check(
        "Abusive term", "A term on the project’s list appears or vanishes.", 5, abuse.check_abuse
    ),
    "same-as-system": Check(
        "Same as a system", "A long reference that equals a system’s output.", 4
    ),
    "far-from-systems": Check(
        "Far from the systems", "The systems agree, and the reference is unlike them all.", 5
    ),
    "untranslated": Check(
        "Untranslated", "Words left as in the source.", 3, scripts.check_untranslated
    ),
    "link": Check("Link", "A link, address or mention added or lost.", 3, social.check_links),
    "emoji": Check("Emoji", "An emoji added or lost.", 2, social.check_emoji),
    "hashtag": Check("Hashtag", "A hashtag added or lost.", 2, social.check_hashtags),
}


def prepare(text: str, language: str) -> CleanedText:
    # Burmese left in an English translation must be cleaned as its source was, or they differ.
    is_shan_mon_or_karen = "Mymr" in scripts_of(language) and not is_burmese(language)
    return CleanedText(text if is_shan_mon_or_karen else clean_burmese(text), language)


def check_translation(
    source: CleanedText, translation: str, language: str, terms: TermList | None = None
) -> Iterator[tuple[str, Flag]]:
    """Yield each check's name and flag. Places are code points of the translation as given."""
    pair = Pair(source, prepare(translation, language), terms or TermList())
    hidden: set[str] = set()
    for name, check in CHECKS.items():
        if check.run is None or name in hidden:
            continue
        for flag in islice(check.run(pair), MOST_FLAGS):
            hidden.update(check.hides)
            yield name, _placed_in_original(flag, pair.target.text, translation)


def check_encoding(text: str, language: str, *, converted: bool) -> Iterator[tuple[str, Flag]]:
    if converted:
        yield "zawgyi", Flag("This was converted from Zawgyi to Unicode. The original is kept.")
    elif is_burmese(language) and might_be_zawgyi(text):
        yield "possibly-zawgyi", Flag("This looks like Zawgyi, not Unicode. It was left as it is.")
    elif is_burmese(language) and in_storage_order(text) != text:
        yield "possibly-zawgyi", Flag(_VISUAL_ORDER)


def _placed_in_original(flag: Flag, cleaned: str, original: str) -> Flag:
    if flag.start is None or flag.end is None or cleaned == original:
        return flag
    blocks = Levenshtein.opcodes(cleaned, original)

    def moved(place: int) -> int:
        for block in blocks:
            if block.src_start <= place < block.src_end:
                return min(block.dest_start + place - block.src_start, block.dest_end)
        return len(original)

    return replace(flag, start=moved(flag.start), end=moved(flag.end))
