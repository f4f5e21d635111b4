"""The Asian Language Treebank: a file for each language, of `SNT.document.number`, tab, text."""

import re
from collections.abc import Sequence

from corpora.formats.files import InputFile, read_lines
from corpora.formats.headers import FIRST_REFERENCE
from importing.reading.corpus import Corpus, ReadSegment
from importing.reading.options import ReadOptions
from importing.reading.scripts import same_language, sample_of, share_in_language

_TITLE_LINES = 5
_LINE = re.compile(r'("?)(SNT\.(\w+)\.\d+)\1(?:[\s,;]\s*(.*))?', re.DOTALL | re.IGNORECASE)


def parse_line(line: str) -> tuple[str, str, str] | None:
    """The id, the document and the text."""
    if not (match := _LINE.fullmatch(line)):
        return None
    text = match[4] or ""
    # ALT's sentences have quotation marks of their own. A CSV writer gives itself away.
    is_csv = match[1] or line.startswith((",", ";"), match.end(2))
    if is_csv and text.startswith('"') and text.endswith('"'):
        text = text[1:-1].replace('""', '"')
    return match[2].upper(), match[3], text


def read(files: Sequence[InputFile], corpus: Corpus, options: ReadOptions) -> None:
    sources, references = [], []
    for file in files:
        entries = _entries(file, corpus.notes)
        if _is_source(file, entries, corpus):
            sources += entries
            continue
        for entry in entries:
            entry.references, entry.source = {FIRST_REFERENCE: entry.source}, ""
        references += entries
    if not sources:
        raise files[0].error("None of the ALT files is in the source language.")
    keys = {entry.key for entry in sources}
    paired = [entry for entry in references if entry.key in keys]
    corpus.add(sources + paired)
    if unpaired := len(references) - len(paired):
        corpus.notes.append(f"References whose id has no source were left out: {unpaired:,}.")
    if references and (bare := len(keys - {entry.key for entry in paired})):
        corpus.notes.append(f"Sources whose id has no reference: {bare:,}.")
    corpus.origin = (
        "Asian Language Treebank (ALT), NICT: Wikinews articles, translated from English"
    )
    corpus.is_widely_trained_on = True


def _entries(file: InputFile, notes: list[str]) -> list[ReadSegment]:
    entries: list[ReadSegment] = []
    for number, line in enumerate(read_lines(file), 1):
        if not line:
            continue
        parsed = parse_line(line)
        if not parsed and not entries and "SNT" not in line and number <= _TITLE_LINES:
            notes.append(f"{file.name}: Row {number} has no id, and was taken as a title.")
            continue
        if not parsed:
            raise file.error(
                "An ALT line starts with an id such as SNT.80188.1, then a tab.", number
            )
        key, document, text = parsed
        if text:
            entries.append(ReadSegment(file.name, number, key, text, document))
    return entries


def _is_source(file: InputFile, entries: Sequence[ReadSegment], corpus: Corpus) -> bool:
    languages = (corpus.source_language, corpus.target_language)
    words = re.split(r"[\W_]+", file.stem + file.suffix)
    named = [any(same_language(word, language) for word in words) for language in languages]
    texts = sample_of(entry.source for entry in entries)
    written = [share_in_language(texts, language) >= 0.5 for language in languages]
    for is_source, is_target in (written, named):
        if is_source != is_target:
            return is_source
    raise file.error(
        f"It is unclear which language this file is in. Name it data_{languages[0]}.txt or "
        f"data_{languages[1]}.txt."
    )
