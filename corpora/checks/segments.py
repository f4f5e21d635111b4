"""Run every check on a batch of segments. This needs no database, so any process can do it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from corpora.checks.pairs import CleanedText, Flag
from corpora.checks.references import check_against_systems
from corpora.checks.registry import check_encoding, check_translation, prepare
from corpora.checks.terms import TermList
from corpora.text.languages import is_burmese
from corpora.text.register import register_of

_SEEN_BY_SYSTEMS = " Any system that translated it before then was given the Zawgyi."


class Text(NamedTuple):
    about: str
    """This is "source", "reference" or "translation"."""
    text: str
    is_converted: bool


class Question(NamedTuple):
    source: str
    outputs: Mapping[str, str]
    """These are the systems' translations by name."""
    texts: Sequence[Text]
    """Only these of the segment's texts are checked."""


class Verdict(NamedTuple):
    flags: list[tuple[str, Flag]]
    register: str


@dataclass(frozen=True)
class Rules:
    source_language: str
    target_language: str
    terms: TermList

    def check(self, questions: Sequence[Question]) -> list[dict[Text, Verdict]]:
        return [dict(self._verdicts(question)) for question in questions]

    def _verdicts(self, question: Question) -> Iterator[tuple[Text, Verdict]]:
        source = prepare(question.source, self.source_language)
        for text in dict.fromkeys(question.texts):  # Systems often agree.
            language = self.source_language if text.about == "source" else self.target_language
            flags = list(self._flags(source, question.outputs, text, language))
            yield text, Verdict(flags, register_of(text.text) if is_burmese(language) else "")

    def _flags(
        self, source: CleanedText, outputs: Mapping[str, str], text: Text, language: str
    ) -> Iterator[tuple[str, Flag]]:
        for name, flag in check_encoding(text.text, language, converted=text.is_converted):
            if name == "zawgyi" and text.about == "source" and outputs:
                flag = replace(flag, detail=flag.detail + _SEEN_BY_SYSTEMS)
            yield name, flag
        if text.about != "source":
            yield from check_translation(source, text.text, language, self.terms)
        if text.about == "reference":
            yield from check_against_systems(source, text.text, outputs, language)
