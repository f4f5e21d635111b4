"""FLORES+: a file for each language and split, whose lines are joined by their ids."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from corpora.formats.files import InputFile
from corpora.formats.headers import reference_label
from ground.errors import InputError
from importing.reading.corpus import Corpus, ReadSegment
from importing.reading.directions import known_language
from importing.reading.options import ReadOptions
from importing.reading.published.lines import PublishedLine, keys_in, lines_of
from importing.reading.records import Part, ReadStudy
from importing.reading.scripts import same_language

_SPLITS = ("dev", "devtest")


def recognises(file: InputFile) -> bool:
    return {"id", "iso_639_3", "text"} <= keys_in(file)


def read(files: Sequence[InputFile], options: ReadOptions, study: ReadStudy) -> None:
    by_language: dict[str, list[PublishedLine]] = defaultdict(list)
    for line in (line for file in files for line in lines_of(file)):
        code = f"{line.text('iso_639_3', required=True)}-{line.text('iso_15924')}".strip("-")
        by_language[known_language(code) or code].append(line)
    source, target = _direction(list(by_language), options, study)
    sources = by_language.pop(_closest(by_language, source, target), [])
    targets = by_language.pop(_closest(by_language, target, source), [])
    if not sources and not (targets and options.stored_keys):
        raise InputError(f"Add FLORES+'s file for the source language, {source}.")
    for line in (line for lines in by_language.values() for line in lines):
        line.leave_out(study, "another language")

    # Ids start again in each split.
    has_splits = len(set(map(_split_of, sources or targets))) > 1
    corpus = Corpus(source, target, origin="FLORES+", is_widely_trained_on=True)
    corpus.add([_with_source(line, has_splits) for line in sources])
    known = {entry.key for entry in corpus.entries} or set(options.stored_keys)
    labels: dict[tuple[str, str], str] = {}
    references = []
    for line in targets:
        variety = line.text("glottocode"), line.text("variant")
        label = labels.setdefault(variety, reference_label(len(labels) + 1))
        if (key := _key_of(line, has_splits)) not in known:
            line.leave_out(study, "its id has no source")
        elif text := line.text("text"):
            references.append(ReadSegment(line.file, line.row, key, references={label: text}))
    corpus.add(references)
    study.parts.append(Part("", corpus))


def _direction(found: list[str], options: ReadOptions, study: ReadStudy) -> tuple[str, str]:
    """FLORES+ has no direction of its own, so the order in which languages were given decides."""
    source, target = options.directions.get("", (options.source_language, options.target_language))
    if source and target:
        return source, target
    given = source or target
    others = [code for code in options.languages or found if not same_language(code, given)]
    if len(others) > 2 - bool(given):
        raise InputError(f"Name two languages, the source first, from: {', '.join(found[:20])}.")
    source = source or (others.pop(0) if others else "")
    target = target or (others.pop(0) if others else "")
    if target and not given:
        study.notes.append(f"FLORES+ goes either way. It was taken as {source} to {target}.")
    return source, target


def _closest(by_language: dict[str, list[PublishedLine]], language: str, other: str) -> str:
    alike = (code for code in by_language if same_language(code, language, other=other))
    return language if language in by_language else next(alike, "")


def _split_of(line: PublishedLine) -> str:
    folder = PurePosixPath(line.file.replace("\\", "/")).parent.name
    return line.text("split") or (folder if folder in _SPLITS else "")


def _key_of(line: PublishedLine, has_splits: bool) -> str:
    number = line.text("id", required=True)
    return f"{_split_of(line)}:{number}" if has_splits else number


def _with_source(line: PublishedLine, has_splits: bool) -> ReadSegment:
    tags = line.tags("domain", "topic") | ({"split": _split_of(line)} if has_splits else {})
    source = line.text("text", required=True)
    return ReadSegment(
        line.file, line.row, _key_of(line, has_splits), source, line.text("url"), tags
    )
