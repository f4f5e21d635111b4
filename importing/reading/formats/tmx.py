"""Translation memories. They have no direction, so either language can be the source."""

from collections.abc import Sequence

from corpora.formats import limits
from corpora.formats.files import InputFile
from corpora.formats.headers import reference_label
from importing.reading.corpus import TOO_MANY_SEGMENTS, Corpus, ReadSegment
from importing.reading.formats.markup import Element, read_units
from importing.reading.options import ReadOptions
from importing.reading.references import variety_of
from importing.reading.scripts import same_language


def read(files: Sequence[InputFile], corpus: Corpus, options: ReadOptions) -> None:
    for file in files:
        entries, sourceless = [], 0
        languages: set[str] = set()
        for unit in read_units(file, {"tu"}):
            texts = [
                (variant.get("lang"), text)
                for variant in unit.find("tuv")
                if (text := "".join(segment.text() for segment in variant.find("seg")))
            ]
            languages.update(language for language, _ in texts)
            entry = _entry(file, unit, texts, corpus)
            if entry.source:
                entries.append(entry)
            sourceless += not entry.source
            if len(entries) > limits.MAX_SEGMENTS:
                raise entry.error(TOO_MANY_SEGMENTS)
        if not entries or (len(languages) > 1 and not any(entry.references for entry in entries)):
            raise file.error(
                f"No unit is in {corpus.source_language} and {corpus.target_language}. "
                f"The file has: {', '.join(sorted(languages)[:20]) or 'no units'}."
            )
        if sourceless:
            corpus.notes.append(f"{file.name}: Units with no source were left out: {sourceless:,}.")
        corpus.add(entries)


def _entry(
    file: InputFile, unit: Element, texts: Sequence[tuple[str, str]], corpus: Corpus
) -> ReadSegment:
    key = unit.get("tuid")
    source, target = corpus.source_language, corpus.target_language
    sources = (text for code, text in texts if same_language(code, source, other=target))
    entry = ReadSegment(file.name, unit.line, key, next(sources, ""), key.rpartition(":")[0])
    entry.tags = {
        name.lower().removeprefix("x-"): value
        for note in unit.find("prop")
        if (name := note.get("type")) and (value := note.text())
    }
    targets = [(code, text) for code, text in texts if same_language(code, target, other=source)]
    by_region = len(targets) > 1 and len({code for code, _ in targets}) == len(targets)
    for number, (code, text) in enumerate(targets, 1):
        variety = variety_of(code) if by_region else ""
        label = variety or reference_label(number)
        entry.references[label], corpus.varieties[label] = text, variety
    return entry
