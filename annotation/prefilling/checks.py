"""The automatic checks' findings as errors.

The checks are run afresh, because stored findings lag behind an import or a correction.
"""

from collections.abc import Collection

from annotation.formats.found_errors import OMISSION, FoundError
from annotation.screens import Texts
from corpora.checks.pairs import Flag
from corpora.checks.registry import check_translation, prepare
from corpora.checks.terms import TermList
from corpora.findings.reviews import dismissed_in
from corpora.models import Dataset

_OF_THE_WHOLE = ("copied", "wrong-language")

# "Too long" is left out, because it cannot say which words are too many.
_ERRORS = {
    "empty": ("major", OMISSION),
    "copied": ("major", "non-translation"),
    "wrong-language": ("major", "non-translation"),
    "looping": ("major", "accuracy/addition"),
    "cut-off": ("major", OMISSION),
    "number": ("major", "accuracy/mistranslation"),
    "script": ("major", "fluency/encoding"),
    "abusive-term": ("major", "accuracy/addition"),
    "untranslated": ("minor", "accuracy/untranslated"),
    **dict.fromkeys(("link", "emoji", "hashtag"), ("minor", "accuracy/addition")),
}


def errors_by_checks(
    dataset: Dataset, segment_ids: Collection[int], texts: Texts
) -> dict[tuple[int, int], list[FoundError]]:
    terms = TermList(sorted(dataset.project.terms.values_list("text", flat=True)))
    dismissed = dismissed_in(dataset, segment_ids)
    sources = {each: prepare(texts.sources[each], dataset.source_language) for each in segment_ids}
    return {
        (segment, system): [
            _error(name, flag, text)
            for name, flag in check_translation(
                sources[segment], text, dataset.target_language, terms
            )
            if name in _ERRORS and (segment, None, system, name) not in dismissed
        ]
        for (segment, system), text in texts.translations.items()
        if segment in sources
    }


def _error(name: str, flag: Flag, text: str) -> FoundError:
    severity, category = _ERRORS[name]
    if name in _OF_THE_WHOLE:
        return FoundError(severity, category, text, 0)
    # A finding that has no place in the translation is about something that it lacks.
    if flag.start is None or category == OMISSION:
        return FoundError(severity, OMISSION, "")
    return FoundError(severity, category, text[flag.start : flag.end], flag.start)
