"""XLIFF 1.2 and 2."""

from collections.abc import Sequence

from corpora.formats import limits
from corpora.formats.files import InputFile
from corpora.formats.headers import FIRST_REFERENCE
from importing.reading.corpus import TOO_MANY_SEGMENTS, Corpus, ReadSegment
from importing.reading.directions import agree
from importing.reading.formats.markup import Element, read_units
from importing.reading.options import ReadOptions

_UNTRANSLATED = ("new", "needs-translation")


def read(files: Sequence[InputFile], corpus: Corpus, options: ReadOptions) -> None:
    for file in files:
        entries: list[ReadSegment] = []
        parts, untranslated = [], 0
        for unit in read_units(file, {"trans-unit", "unit"}):
            is_reversed = _is_reversed(file, unit, corpus)
            pieces = list(unit.find("segment")) or [unit]
            for number, piece in enumerate(pieces if unit.get("translate") != "no" else [], 1):
                source, target = _texts(piece)
                untranslated += bool(source and not target)
                if is_reversed:
                    source, target = target, source
                if not source:
                    continue
                key = unit.get("id") + (f".{number}" if len(pieces) > 1 else "")
                references = {FIRST_REFERENCE: target} if target else {}
                entries.append(
                    ReadSegment(file.name, piece.line, key, source, references=references)
                )
                parts.append(unit.inherited("file", "original") or unit.inherited("file", "id"))
            if len(entries) > limits.MAX_SEGMENTS:
                raise entries[-1].error(TOO_MANY_SEGMENTS)
        # An id is unique only within its <file>.
        has_parts = len(set(parts)) > 1
        if has_parts or len(files) > 1:
            for entry, part in zip(entries, parts, strict=True):
                entry.key = entry.key and f"{part if has_parts else file.stem}:{entry.key}"
        if untranslated:
            corpus.notes.append(
                f"{file.name}: Units that no person has translated yet give no "
                f"{'source' if is_reversed else 'reference'}: {untranslated:,}."
            )
        corpus.add(entries)


def _texts(piece: Element) -> tuple[str, str]:
    source = next((element.text() for element in piece.find("source")), "")
    target = next(piece.find("target"), None)
    if target is None or target.get("state") in _UNTRANSLATED:
        return source, ""
    is_copy = piece.get("state") == "initial" and target.text() == source
    is_machine = target.get("state-qualifier") in ("mt-suggestion", "leveraged-mt")
    is_reviewed = target.get("state") in ("translated", "signed-off", "final")
    return source, "" if is_copy or (is_machine and not is_reviewed) else target.text()


def _is_reversed(file: InputFile, unit: Element, corpus: Corpus) -> bool:
    stated = (
        unit.inherited("file", "source-language") or unit.inherited("xliff", "srclang"),
        unit.inherited("file", "target-language") or unit.inherited("xliff", "trglang"),
    )
    wanted = (corpus.source_language, corpus.target_language)
    for languages in (wanted, wanted[::-1]):
        if agree(stated, languages):
            note = (
                f"{file.name}: The languages are swapped: the file is {' to '.join(stated)}, "
                "so its targets were taken as the sources."
            )
            if languages != wanted and note not in corpus.notes:
                corpus.notes.append(note)
            return languages != wanted
    raise file.error(
        f"The file is {' to '.join(stated)}, but the dataset is {' to '.join(wanted)}.", unit.line
    )
