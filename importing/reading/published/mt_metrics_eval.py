"""A folder in the layout of Google's mt-metrics-eval, with its human and metric scores."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count

from corpora.formats import limits
from corpora.formats.files import InputFile, read_exactly, read_lines
from ground.errors import InputError
from importing.reading.corpus import TOO_MANY_SEGMENTS, ReadSegment
from importing.reading.formats.metric_files import read_segment_scores
from importing.reading.options import ReadOptions
from importing.reading.published.directions import parts_by_pair
from importing.reading.rating_records import CriterionRecord, RatingRecord, RatingsFile
from importing.reading.records import MetricScores, Part, ReadStudy, ScoreRow

_PAIR = r"(?P<pair>[a-z]{2,3}\w*-[a-z]{2,3}\w*)"
_PATHS = {
    kind: re.compile(rf"(?:^|/){kind}/{_PAIR}{rest}$")
    for kind, rest in {
        "sources": r"(?P<name>)\.txt",
        "documents": r"(?P<name>)\.docs",
        "references": r"\.(?P<name>[^/]+)\.txt",
        "system-outputs": r"/(?P<name>[^/]+)\.txt",
        "human-scores": r"\.(?P<name>[^/]+)\.seg\.score",
        "metric-scores": r"/(?P<name>[^/]+)\.seg\.score",
    }.items()
}
_IDS = "segment-ids.txt"
_JUDGES = "mean of the judges"

Folders = dict[str, dict[str, InputFile]]
"""One language pair's files, by their folder and then by what they are named after."""


def recognises(file: InputFile) -> bool:
    return bool(_PATHS["sources"].search(_path_of(file)))


def read(files: Sequence[InputFile], options: ReadOptions, study: ReadStudy) -> None:
    by_pair: dict[str, Folders] = defaultdict(lambda: defaultdict(dict))
    ids, unread = None, []
    for file in files:
        found = ((kind, path.search(_path_of(file))) for kind, path in _PATHS.items())
        if place := next(((kind, match) for kind, match in found if match), None):
            kind, match = place
            if by_pair[match["pair"]][kind].setdefault(match["name"], file) is not file:
                raise file.error("This is of a second test set. Import one at a time.")
        elif _path_of(file).rpartition("/")[2] == _IDS:
            ids = file
        else:
            unread.append(file.name)
    parts = parts_by_pair(by_pair, options, files[0].name)
    for pair, part in parts.items():
        _read_pair(part, pair, by_pair[pair], ids if len(by_pair) == 1 else None, options)
    study.parts += parts.values()
    if others := by_pair.keys() - parts.keys():
        study.notes.append(f"Other language pairs were left out: {', '.join(sorted(others))}.")
    if unread:
        study.notes.append(
            f"Files with neither text nor segments' scores were not read: {len(unread):,}, "
            f"such as {unread[0]}."
        )


def _path_of(file: InputFile) -> str:
    return file.name.replace("\\", "/")


def _read_pair(
    part: Part, pair: str, folders: Folders, ids: InputFile | None, options: ReadOptions
) -> None:
    if not (source := folders["sources"].get("")):
        raise InputError(f"The folder has no sources/{pair}.txt.")
    lines = read_lines(source)
    if len(lines) > limits.MAX_SEGMENTS:
        raise source.error(TOO_MANY_SEGMENTS)
    keys = read_exactly(ids, len(lines)) if ids else [str(n + 1) for n in range(len(lines))]
    entries = [ReadSegment(source.name, *line) for line in zip(count(1), keys, lines)]

    def aligned(kind: str) -> Iterator[tuple[str, ReadSegment, str]]:
        for name, file in sorted(folders[kind].items()):
            part.corpus.files_of[name] = file.name
            for entry, line in zip(entries, read_exactly(file, len(entries)), strict=True):
                yield name, entry, line

    for _, entry, line in aligned("documents"):
        *domain, entry.document = line.split(None, 1) or [""]
        entry.tags = {"domain": domain[0]} if domain and domain != ["all"] else {}
    part.corpus.files_of.pop("", None)
    for name, entry, line in aligned("references"):
        entry.references |= {name: line} if line else {}
    for name, entry, line in aligned("system-outputs"):
        entry.translations[name] = line
    part.corpus.add(entries)

    ratings = RatingsFile(source.name, "mt-metrics-eval", len(entries))
    for name, file in sorted(folders["human-scores"].items()):
        if name.removesuffix("-z") in folders["human-scores"].keys() - {name}:
            part.corpus.notes.append(f"{file.name} was not read: Daing works out z-scores itself.")
        else:
            _add_ratings(ratings, name, _scores(file, entries, part), options.judge or _JUDGES)
    if ratings.ratings:
        ratings.notes.append("This layout keeps only each translation's mean, as one judge's.")
        ratings.find_segments({entry.key: entry for entry in entries})
        part.ratings = ratings
    for name, file in sorted(folders["metric-scores"].items()):
        scores = MetricScores(name, file.name, _scores(file, entries, part))
        scores.uses_references, scores.lower_is_better = not name.endswith("-src"), False
        part.scores.append(scores)


def _scores(file: InputFile, entries: list[ReadSegment], part: Part) -> list[ScoreRow]:
    """Each system has a block of lines, in the order of the segments."""
    blocks = defaultdict(list)
    for row in read_segment_scores(file):
        blocks[row.system].append(row)
    rows = []
    for system, block in blocks.items():
        if len(block) != len(entries):
            message = f"“{system}” has {len(block):,} scores for {len(entries):,} segments."
            raise file.error(message, block[0].number)
        if system in entries[0].translations:
            pairs = zip(block, entries, strict=True)
            rows += [ScoreRow(row.number, system, entry.key, row.value) for row, entry in pairs]
        elif (note := f"The scores of “{system}” were left out: its output is not there.") not in (
            part.corpus.notes
        ):
            part.corpus.notes.append(note)
    return rows


def _add_ratings(ratings: RatingsFile, name: str, rows: list[ScoreRow], judge: str) -> None:
    if not (values := [row.value for row in rows if row.value is not None]):
        return
    # Higher is better in every file of this layout, so it keeps penalties negated.
    is_penalty = min(values) < 0 and max(values) <= 0
    if is_penalty:
        ratings.notes.append(f"The {name} scores are penalties, so lower is better.")
    ratings.criteria[name] = CriterionRecord(lower_is_better=is_penalty)
    for row in rows:
        if row.value is not None and row.segment:
            value = abs(row.value) if is_penalty else row.value
            ratings.ratings.append(
                RatingRecord(row.number, row.segment, row.system, judge, name, value)
            )
