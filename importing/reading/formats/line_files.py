"""Line-aligned text: a file for the sources, and one for each reference and system."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice, repeat, zip_longest
from pathlib import PurePath

from corpora.formats import limits
from corpora.formats.files import PASTED, InputFile, read_aligned, read_exactly, read_lines
from ground.errors import InputError
from importing.reading.corpus import TOO_MANY_SEGMENTS, Corpus, ReadSegment
from importing.reading.directions import direction_of_text
from importing.reading.formats import alt
from importing.reading.formats.pasted import read_pasted
from importing.reading.options import ReadOptions
from importing.reading.records import SHOWN_ROWS, Choice, Question, ReadStudy, Sheet, SheetColumn
from importing.reading.references import label_references, varieties_of
from importing.reading.scripts import same_language, sample_of, scripts_differ, share_in_language
from importing.reading.sheets.uses import NAMED_ROLES, apply_use
from importing.reading.sheets.words import is_system_name

LINE_ROLES = ("source", "reference", "output", "segment", "document", "tag", "ignore")
_BY_WORD = {
    "document": {"doc", "docs", "document", "documents"},
    "source": {"src", "source", "sources"},
    "reference": {"ref", "refs", "reference", "references", "human", "gold", "tgt", "target"},
    "output": {"hyp", "out", "output", "sys", "system", "mt", "pred"},
}


def read(
    files: Sequence[InputFile], corpus: Corpus, options: ReadOptions, study: ReadStudy
) -> None:
    lines = {file.name: _lines(file, options) for file in files}
    uses = [SheetColumn(file.name) for file in files]
    study.questions += _guess_roles(uses, lines, corpus, options)
    first_rows = list(enumerate(islice(zip_longest(*lines.values(), fillvalue=""), SHOWN_ROWS), 1))
    rows = [(number, list(cells)) for number, cells in first_rows]
    study.sheets.append(Sheet("", "", uses, None, rows, max(map(len, lines.values()))))
    used = [(file, use) for file, use in zip(files, uses, strict=True) if use.role != "ignore"]
    _check_uses([use for _, use in used])
    corpus.varieties |= varieties_of(uses)
    corpus.files_of |= {use.name: file.name for file, use in used if use.role in NAMED_ROLES}
    source = next((file for file, use in used if use.role == "source"), None)
    if not source and not (options.stored_keys and used):
        raise InputError("Say which of the files holds the source text.")
    columns = _columns(
        [file for file, _ in used], None if source else len(options.stored_keys), options
    )
    for (file, _), column in zip(used, columns, strict=True):
        if _skips_lines(column, lines[file.name]):
            corpus.notes.append(f"{file.name}: its empty lines were skipped, so that it lines up.")
        if file.is_pasted and (joined := sum("\n" in cell for cell in column)):
            corpus.notes.append(f"Cells in quotation marks that hold several lines: {joined:,}.")
    if len(columns[0]) - columns[0].count("") > limits.MAX_SEGMENTS:
        raise used[0][0].error(TOO_MANY_SEGMENTS)
    keys = repeat("") if source else iter(options.stored_keys)
    entries = []
    for number, cells in enumerate(zip(*columns, strict=True), 1):
        entry = ReadSegment((source or used[0][0]).name, number, next(keys))
        for (_, use), cell in zip(used, cells, strict=True):
            _fill(entry, use, cell)
        if entry.source or not source:
            entries.append(entry)
        elif entry.references or any(entry.translations.values()):
            raise entry.error("The source is empty, but this line of another file is not.")
    corpus.add(entries)


def _holds_cells(file: InputFile, options: ReadOptions) -> bool:
    return file.is_pasted and not options.quotes_are_text


def _lines(file: InputFile, options: ReadOptions) -> list[str]:
    return read_pasted(file, None) if _holds_cells(file, options) else read_lines(file)


def _columns(
    files: Sequence[InputFile], count: int | None, options: ReadOptions
) -> list[list[str]]:
    """Each file's lines, equally many. `count` is how many, where the dataset says."""
    plain = [file for file in files if not _holds_cells(file, options)]
    if count is None and plain:
        found = read_aligned(plain)
        count = len(found[0])
    else:
        found = [read_exactly(file, count or 0) for file in plain]
    return [read_pasted(f, count) if _holds_cells(f, options) else found.pop(0) for f in files]


def _skips_lines(column: Sequence[str], lines: Sequence[str]) -> bool:
    return "" in lines[: len(column)] and "" not in column


def _fill(entry: ReadSegment, use: SheetColumn, line: str) -> None:
    if line.startswith("SNT.") and (parsed := alt.parse_line(line)):
        if entry.key not in ("", parsed[0]):
            raise InputError(
                f"This line has the id {parsed[0]}, but its segment is {entry.key}.",
                file=use.header,
                row=entry.row,
            )
        entry.key, entry.document, line = parsed
    if use.role == "output":
        entry.translations[use.name] = line
    elif not line:
        return
    elif use.role == "source":
        entry.source = line
    elif use.role == "reference":
        entry.references[use.name] = line
    elif use.role == "segment":
        entry.key = line
    elif use.role == "tag":
        entry.tags[use.name] = line
    else:
        # WMT's document files give the domain first.
        domain, _, entry.document = line.rpartition("\t")
        if domain:
            entry.tags["domain"] = domain


def _guess_roles(
    uses: Sequence[SheetColumn],
    lines: Mapping[str, list[str]],
    corpus: Corpus,
    options: ReadOptions,
) -> list[Question]:
    samples = {name: sample_of(texts) for name, texts in lines.items()}
    for use in uses:
        if choice := options.columns.get(use.header):
            apply_use(use, choice)
        elif options.adds_system:
            use.role, use.name = "output", options.system_name
    has_source, questions = any(use.role == "source" for use in uses), []
    if len(uses) == 1 and not uses[0].role:
        questions = _guess_alone(uses[0], lines[uses[0].header], corpus, options)
    for use in uses:
        if not use.role:
            role = _from_name(use.header, corpus)
            use.role = "" if role == "source" and has_source else role
    unknown = [use for use in uses if not use.role]
    source, target = corpus.source_language, corpus.target_language
    if unknown and scripts_differ(source, target) and not any(u.role == "source" for u in uses):
        max(unknown, key=lambda use: share_in_language(samples[use.header], source)).role = "source"
    for use in uses:
        use.role = use.role or "output"
        if use.role in ("output", "tag"):
            use.name = use.name or PurePath(use.header).stem
    label_references(uses)
    return questions


def _guess_alone(
    use: SheetColumn, lines: list[str], corpus: Corpus, options: ReadOptions
) -> list[Question]:
    """A lone file holds new sources, unless it translates the segments that are stored."""
    use.role = "source"
    if not options.stored_keys or options.keep_languages:
        return []
    pair = corpus.source_language, corpus.target_language
    direction = direction_of_text(sample_of(lines), pair)
    if direction == pair[::-1]:
        use.role = "output" if is_system_name(PurePath(use.header).name) else "reference"
    elif direction != pair and len(lines) == len(options.stored_keys) and use.header == PASTED:
        labels = {"source": "New segments", "reference": "References"}
        choices = [Choice(text, "columns", f"{use.header}={role}") for role, text in labels.items()]
        return [Question("There is a line for each segment. What are the lines?", choices)]
    return []


def _from_name(name: str, corpus: Corpus) -> str:
    path = PurePath(name)
    words = re.split(r"[\W_\d]+", path.name.lower().removesuffix(".txt"))
    for role, known in _BY_WORD.items():
        if known & set(words):
            return role
    # `test.my` and `english.txt` name a language; `google.my-en.txt` names a system.
    in_source = any(same_language(word, corpus.source_language) for word in words)
    in_target = any(same_language(word, corpus.target_language) for word in words)
    if in_source == in_target or is_system_name(path.name):
        return ""
    return "source" if in_source else "reference"


def _check_uses(uses: Sequence[SheetColumn]) -> None:
    seen: dict[tuple[str, str], SheetColumn] = {}
    for use in uses:
        if use.role not in LINE_ROLES:
            raise InputError(f'A file of lines cannot be "{use.role}".', file=use.header)
        if (first := seen.setdefault((use.role, use.name.casefold()), use)) is not use:
            raise InputError(
                f"This file and {first.header} both hold the {use.name or use.role}. "
                "Say which is which.",
                file=use.header,
            )
