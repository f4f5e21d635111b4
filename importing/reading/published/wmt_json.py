"""WMT's JSON Lines since 2025: the test set, each system's file, and the human scores."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from corpora.formats import limits
from corpora.formats.files import InputFile
from importing.reading.corpus import Corpus, ReadSegment
from importing.reading.directions import OTHER_PAIR
from importing.reading.options import ReadOptions
from importing.reading.published.directions import parts_by_pair
from importing.reading.published.lines import PublishedLine, keys_in, lines_of
from importing.reading.published.wmt_ratings import JOINT, add_rated_segments
from importing.reading.records import Part, ReadStudy

_BETWEEN_PARAGRAPHS = re.compile(r"\n\n+|(?<=</p>)\s*(?=<p[ >])")
_FAILED = "FAILED"
_UNALIGNED = "a translation with more or fewer paragraphs than its source"


def recognises(file: InputFile) -> bool:
    keys = keys_in(file)
    is_system = "hypothesis" in keys and not keys & {"source", "src", "reference", "score"}
    is_test_set = "src_text" in keys and bool(keys & {"refs", "prompt_instruction", "scores"})
    return "doc_id" in keys and (is_system or is_test_set)


def read(files: Sequence[InputFile], options: ReadOptions, study: ReadStudy) -> None:
    sources: list[PublishedLine] = []
    outputs: dict[str, list[PublishedLine]] = defaultdict(list)
    for line in (line for file in files for line in lines_of(file)):
        document = line.text("doc_id", required=True)
        if "hypothesis" in line.fields:
            outputs[document].append(line)
        if "src_text" in line.fields or "hypothesis" not in line.fields:
            sources.append(line)
    if sources:
        _add_test_set(sources, outputs, options, study)
    elif options.stored_keys:
        _add_to_stored(outputs, options, study)
    else:
        message = "This holds only a system's translations. Add the test set's own file."
        raise files[0].error(message)
    for line in (line for lines in outputs.values() for line in lines):
        line.leave_out(study, "its document is not in the dataset")


def _add_test_set(
    sources: list[PublishedLine],
    outputs: dict[str, list[PublishedLine]],
    options: ReadOptions,
    study: ReadStudy,
) -> None:
    by_pair: dict[str, list[PublishedLine]] = defaultdict(list)
    for line in sources:
        by_pair[_pair_of(line)].append(line)
    parts = parts_by_pair(by_pair, options, sources[0].file)
    for pair, lines in by_pair.items():
        if pair not in parts:
            for line in lines:
                line.leave_out(study, OTHER_PAIR)
            continue
        documents = {line.text("doc_id"): line for line in lines if "scores" not in line.fields}
        translated = {name: outputs.pop(name, []) for name in documents}
        parts[pair].corpus.add(
            [
                entry
                for line in lines
                if "scores" not in line.fields
                for entry in _entries(line, translated[line.text("doc_id")], options, study)
            ]
        )
        add_rated_segments(parts[pair], [line for line in lines if "scores" in line.fields])
    study.parts += parts.values()


def _pair_of(line: PublishedLine) -> str:
    languages = [line.text(key).replace("-", "_") for key in ("src_lang", "tgt_lang")]
    return "-".join(languages) if all(languages) else line.text("doc_id").split(JOINT)[0]


def _entries(
    line: PublishedLine, outputs: list[PublishedLine], options: ReadOptions, study: ReadStudy
) -> list[ReadSegment]:
    """A document is cut into paragraphs, as WMT's judges saw it, if all its texts line up."""
    name, source = line.text("doc_id"), line.text("src_text", required=True)
    references = {
        label: line.as_text(found.get("ref") if isinstance(found, dict) else found, label)
        for label, found in line.mapping("refs").items()
    }
    texts = [source, *references.values(), *(text for _, _, text in _outputs(outputs, options))]
    lines_up = len({len(_paragraphs(text)) for text in texts if text}) == 1
    is_long = max(map(len, texts)) > limits.MAX_CHARACTERS
    sources = _paragraphs(source) if lines_up or is_long else [source]
    if max(map(len, sources)) > limits.MAX_CHARACTERS:
        line.leave_out(study, f"a paragraph of over {limits.MAX_CHARACTERS:,} characters")
        return []
    tags = line.tags("domain", "collection_id")
    entries = [
        ReadSegment(line.file, line.row, key, text, name, dict(tags))
        for key, text in zip(_keys(name, len(sources)), sources, strict=True)
    ]
    for label, text in references.items():
        for entry, piece in _aligned(entries, text, line, study):
            entry.references |= {label: piece} if piece else {}
    _add_outputs(entries, outputs, options, study)
    return entries


def _add_to_stored(
    outputs: dict[str, list[PublishedLine]], options: ReadOptions, study: ReadStudy
) -> None:
    part = Part("", Corpus(options.source_language, options.target_language))
    stored = set(options.stored_keys)
    entries: list[ReadSegment] = []
    for name in list(outputs):
        count = 0
        while f"{name}{JOINT}{count}" in stored:
            count += 1
        keys = [f"{name}{JOINT}{number}" for number in range(count)] or [name] * (name in stored)
        if keys:
            lines = outputs.pop(name)
            own = [ReadSegment(lines[0].file, lines[0].row, key) for key in keys]
            _add_outputs(own, lines, options, study)
            entries += (entry for entry in own if entry.translations)
    part.corpus.add(entries)
    study.parts.append(part)


def _add_outputs(
    entries: list[ReadSegment], lines: list[PublishedLine], options: ReadOptions, study: ReadStudy
) -> None:
    for line in lines:
        if not any(_outputs([line], options)):
            line.leave_out(study, "the system failed to translate it")
    for line, system, text in _outputs(lines, options):
        for entry, piece in _aligned(entries, text, line, study):
            entry.absorb(ReadSegment(line.file, line.row, entry.key, translations={system: piece}))


def _outputs(
    lines: list[PublishedLine], options: ReadOptions
) -> Iterator[tuple[PublishedLine, str, str]]:
    for line in lines:
        if line.fields["hypothesis"] not in (None, _FAILED):
            yield line, options.system_name or PurePath(line.file).stem, line.text("hypothesis")


def _aligned(
    entries: list[ReadSegment], text: str, line: PublishedLine, study: ReadStudy
) -> list[tuple[ReadSegment, str]]:
    pieces = _paragraphs(text) if text and len(entries) > 1 else [text] * len(entries)
    if len(pieces) != len(entries):
        line.leave_out(study, _UNALIGNED)
        return []
    return list(zip(entries, pieces, strict=True))


def _paragraphs(text: str) -> list[str]:
    return [piece.strip() for piece in _BETWEEN_PARAGRAPHS.split(text) if piece.strip()] or [""]


def _keys(document: str, count: int) -> list[str]:
    return [document] if count == 1 else [f"{document}{JOINT}{n}" for n in range(count)]
