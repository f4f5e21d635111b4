"""WMT's XML: each `doc` holds a `src`, and any number of `ref` and `hyp`, each of `seg`s."""

from collections.abc import Iterator, Sequence

from corpora.formats import limits
from corpora.formats.files import InputFile
from corpora.formats.headers import FIRST_REFERENCE
from ground.errors import InputError
from importing.reading.corpus import TOO_MANY_SEGMENTS, Corpus, ReadSegment, SwappedLanguages
from importing.reading.formats.markup import Element, read_units
from importing.reading.options import ReadOptions
from importing.reading.scripts import same_language


def read(files: Sequence[InputFile], corpus: Corpus, options: ReadOptions) -> None:
    for file in files:
        entries: list[ReadSegment] = []
        others: list[str] = []
        for document in read_units(file, {"doc"}):
            sources = list(document.find("src"))
            targets = [*document.find("ref"), *document.find("hyp")]
            fitting = [side for side in targets if _is_in(side, corpus.target_language)]
            if not sources:
                raise file.error("This <doc> has no <src>.", document.line)
            if _is_in(sources[0], corpus.source_language) and (fitting or not targets):
                entries += _entries(file, document, [sources[0], *fitting])
            else:
                others.append(" to ".join(map(_language, [sources[0], *targets[:1]])))
            if len(entries) > limits.MAX_SEGMENTS:
                raise entries[-1].error(TOO_MANY_SEGMENTS)
        if others and not any(entry.references or entry.translations for entry in entries):
            swapped = same_language(others[0].split(" ")[0], corpus.target_language)
            raise (SwappedLanguages if swapped else InputError)(
                f"The languages {'look swapped' if swapped else 'differ'}: the file is "
                f"{others[0]}, but the dataset is {corpus.source_language} to "
                f"{corpus.target_language}.",
                file=file.name,
            )
        if others:
            corpus.notes.append(
                f"{file.name}: Documents in other languages were left out: {len(others):,}."
            )
        corpus.add(entries)


def _language(side: Element) -> str:
    return side.get("lang") or side.get("language")


def _is_in(side: Element, language: str) -> bool:
    return not _language(side) or same_language(_language(side), language)


def _entries(file: InputFile, document: Element, sides: Sequence[Element]) -> Iterator[ReadSegment]:
    name = document.get("id")
    if not name:
        raise file.error("This <doc> has no id.", document.line)
    tags = {key: value for key, value in document.attributes.items() if key != "id" and value}
    segments: dict[str, ReadSegment] = {}
    for side in sides:
        for number, segment in enumerate(side.find("seg"), 1):
            entry = ReadSegment(file.name, segment.line, f"{name}:{segment.get('id') or number}")
            text = segment.text()
            if side.name == "src":
                entry.source, entry.document, entry.tags = text, name, dict(tags)
            elif side.name == "hyp":
                entry.translations[side.get("system") or file.stem] = text
            elif text:
                entry.references[f"{FIRST_REFERENCE} {side.get('translator')}".strip()] = text
            if (first := segments.setdefault(entry.key, entry)) is not entry:
                first.absorb(entry)
    for entry in segments.values():
        if entry.source or entry.references or any(entry.translations.values()):
            yield entry
