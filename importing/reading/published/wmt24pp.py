"""WMT24++: a line for each segment, with its language pair and a post-edited reference."""

from collections.abc import Sequence
from pathlib import PurePath

from corpora.formats.files import InputFile
from corpora.formats.headers import FIRST_REFERENCE
from importing.reading.corpus import ReadSegment
from importing.reading.directions import OTHER_PAIR
from importing.reading.options import ReadOptions
from importing.reading.published.directions import parts_by_pair
from importing.reading.published.lines import PublishedLine, keys_in, lines_of
from importing.reading.records import ReadStudy

# People add a system's output to the published lines under one of these.
_OUTPUTS = ("hypothesis", "prediction", "translation", "output", "mt")


def recognises(file: InputFile) -> bool:
    return {"lp", "segment_id", "is_bad_source", "source", "target"} <= keys_in(file)


def read(files: Sequence[InputFile], options: ReadOptions, study: ReadStudy) -> None:
    lines = [line for file in files for line in lines_of(file)]
    pairs = dict.fromkeys(line.text("lp", required=True) for line in lines)
    parts = parts_by_pair(pairs, options, files[0].name)
    entries: dict[str, list[ReadSegment]] = {pair: [] for pair in parts}
    for line in lines:
        if line.text("lp") not in parts:
            line.leave_out(study, OTHER_PAIR)
        elif line.text("is_bad_source").casefold() == "true" or line.text("domain") == "canary":
            line.leave_out(study, "WMT24++ marks its source as bad")
        else:
            entries[line.text("lp")].append(_entry(line, options))
    for pair, part in parts.items():
        part.corpus.add(entries[pair])
        part.corpus.origin = "WMT24++ (Deutsch et al.)"
    study.parts += parts.values()
    study.notes.append("The reference is the post-edited “target”, and not “original_target”.")


def _entry(line: PublishedLine, options: ReadOptions) -> ReadSegment:
    key, source = (line.text(name, required=True) for name in ("segment_id", "source"))
    entry = ReadSegment(
        line.file, line.row, key, source, line.text("document_id"), line.tags("domain")
    )
    if reference := line.text("target"):
        entry.references[FIRST_REFERENCE] = reference
    if output := next((name for name in _OUTPUTS if line.fields.get(name) is not None), ""):
        system = options.system_name or line.text("system") or PurePath(line.file).stem
        entry.translations[system] = line.text(output)
    return entry
