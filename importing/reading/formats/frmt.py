"""FRMT: a file for each bucket and variety, of source, tab, reference, with no header."""

import re
from collections import Counter
from collections.abc import Sequence

from corpora.formats.delimited import tabs_are_quoted
from corpora.formats.files import InputFile, read_lines
from importing.reading.corpus import Corpus, ReadSegment
from importing.reading.options import ReadOptions
from importing.reading.scripts import same_language

NAME = re.compile(
    r"[a-z]+_(?P<bucket>lexical|entity|random)_(?P<split>[a-z]+)_[a-z]+_"
    r"(?P<variety>(?P<language>[a-z]{2,3})-[a-z]+)(?:_(?P<script>simplified|traditional))?",
    re.IGNORECASE,
)


def read(files: Sequence[InputFile], corpus: Corpus, options: ReadOptions) -> None:
    segments: dict[object, ReadSegment] = {}
    for file in files:
        name = NAME.search(file.stem)
        if not name:
            raise file.error(
                "FRMT gives the bucket and variety in the file's name, such as "
                "pt_lexical_test_en_pt-BR.tsv."
            )
        variety = name["variety"]
        if name["script"]:
            # Taiwan's words in the mainland's characters are a variety of their own.
            variety += f"_{name['script'].capitalize()}"
        if not same_language(name["language"], corpus.target_language):
            raise file.error(
                f"These references are in {variety}, but the dataset translates into "
                f"{corpus.target_language}."
            )
        corpus.varieties[variety] = variety
        occurrences: Counter[str] = Counter()
        for entry in _entries(file, variety):
            entry.tags = {"bucket": name["bucket"].lower(), "split": name["split"].lower()}
            occurrences[entry.source] += 1
            identity = (*entry.tags.values(), entry.source, occurrences[entry.source])
            if (first := segments.setdefault(identity, entry)) is not entry:
                first.absorb(entry)
    corpus.add(list(segments.values()))
    corpus.origin = "FRMT (Riley et al.): Wikipedia sentences, translated for each region"


def _entries(file: InputFile, variety: str) -> list[ReadSegment]:
    entries = []
    lines = read_lines(file)
    # FRMT wraps no cell in quotation marks, but a program that saved it again may wrap them all.
    is_wrapped = all('"\t"' in line for line in lines if line) and tabs_are_quoted(lines)
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        cells = [cell.strip() for cell in line.split("\t")]
        if is_wrapped:
            cells = [cell[1:-1].replace('""', '"') for cell in cells]
        if len(cells) != 2:
            raise file.error("An FRMT line is a source, one tab and a reference.", number)
        entries.append(
            ReadSegment(file.name, number, source=cells[0], references={variety: cells[1]})
        )
    return entries
