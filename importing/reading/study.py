"""The one way to read any files: file -> grid -> column roles -> records."""

from collections import defaultdict
from collections.abc import Sequence

from corpora.formats import limits
from corpora.formats.files import InputFile, check_part_count, check_size
from corpora.formats.grid import read_tabs
from corpora.formats.headers import normalise_header
from corpora.formats.workbook import is_workbook
from ground.errors import InputError
from importing.reading import rating_checks, text_checks
from importing.reading.corpus import Corpus, SwappedLanguages, with_text
from importing.reading.derived_tabs import without_derived
from importing.reading.directions import agree, describe, filled_in, guess_languages
from importing.reading.formats import line_files, metric_files
from importing.reading.formats.registry import (
    RATING_READERS,
    TEXT_READERS,
    detect_format,
    format_named,
    tool_of,
)
from importing.reading.joining import join
from importing.reading.options import ReadOptions
from importing.reading.published.registry import TEST_SETS, recognise_test_set
from importing.reading.rating_records import ONLY_JUDGE, RatingsFile
from importing.reading.records import LeftOut, Part, Piece, ReadStudy
from importing.reading.sheets.segments import Spellings
from importing.reading.sheets.tables import name_finder, read_tables

_NOTHING = {"ratings": "There are no ratings.", "scores": "It holds no scores."}


def read_study(files: Sequence[InputFile], options: ReadOptions) -> ReadStudy:
    """Bad input is not raised but kept in the result, for the preview. See `ReadStudy.settled`."""
    study = ReadStudy()
    try:
        options.check()
        _read(files, options, study)
        _check(study, files[0].name, options)
    except InputError as error:
        study.error = error
    # Each tab of a workbook raises the same doubts, and one answer settles them all.
    firsts = {tuple(question.choices): question for question in reversed(study.questions)}
    study.questions = [q for q in study.questions if firsts[tuple(q.choices)] is q]
    study.notes = list(dict.fromkeys(study.notes))
    return study


def _read(files: Sequence[InputFile], options: ReadOptions, study: ReadStudy) -> None:
    check_size(sum(len(file.data) for file in files))
    given = format_named(options.format)
    study.format = given or (recognise_test_set(files) if options.expects != "scores" else "")
    most = limits.MAX_FILES_IN_A_FOLDER if study.format == "mt-metrics-eval" else limits.MAX_FILES
    if not 0 < len(files) <= most:
        raise InputError(f"Give between 1 and {most:,} files.")
    if study.format in TEST_SETS:
        TEST_SETS[study.format].read(files, options, study)
        for ratings in filter(None, (part.ratings for part in study.parts)):
            _settle(ratings, options, study)
        return
    groups = defaultdict(list)
    for file in files:
        groups[given or detect_format(file, options, is_alone=len(files) == 1)].append(file)
    if "lines" in groups and len(groups) > 1 and options.expects == "texts":
        raise groups["lines"][0].error(
            "Files of lines cannot be imported together with other formats. Import the dataset "
            "first, then add this file as a system."
        )
    pieces, spellings = [], Spellings()
    for study.format, group in groups.items():
        if study.format == "lines" or study.format in TEXT_READERS:
            pieces.append(Piece(_read_texts(group, options, study), group[0].name))
        else:
            name = study.format
            for file in group:
                pieces += _read_file(file, name, options, study, spellings)
                check_part_count(len(pieces), file.name)
    study.notes += spellings.notes()
    study.parts = join(without_derived(pieces, study), options, study)


def _read_file(
    file: InputFile, name: str, options: ReadOptions, study: ReadStudy, spellings: Spellings
) -> list[Piece]:
    if name == "metric":
        scores = [metric_files.read(file, options)]
        return [Piece(Part("", Corpus(*options.direction), scores=scores), file.name)]
    if name == "table":
        tabs = read_tabs(file, name_finder(options), quotes_are_text=options.quotes_are_text)
        if is_workbook(file) and not options.format and options.expects in ("study", "ratings"):
            name = tool_of([row.cells for tab in tabs for row in tab.rows[:5]]) or name
        if name == "table":
            return read_tables(tabs, options, study, spellings)
    study.format = name
    ratings = RATING_READERS[name](file, options)
    _settle(ratings, options, study)
    entries = with_text(ratings.segments.values())
    sources = [entry.source for entry in entries[:200]]
    targets = [text for entry in entries[:200] for text in entry.translations.values()]
    direction = options.direction_of("", file.stem) or filled_in(
        options.direction, ratings.languages
    )
    guessed = guess_languages(sources, targets, english=False)
    corpus = Corpus(*filled_in(direction, guessed), name, entries)
    return [Piece(Part("", corpus, ratings), file.name)]


def _settle(ratings: RatingsFile, options: ReadOptions, study: ReadStudy) -> None:
    rating_checks.settle_ratings(ratings, options, is_typed=False)
    study.left_out += [LeftOut(ratings.name, "", *gone) for gone in ratings.left_out.items()]


def _read_texts(files: Sequence[InputFile], options: ReadOptions, study: ReadStudy) -> Part:
    """These formats are read in a given direction, so both are tried if either may be meant."""
    fixed = options.direction_of("", files[0].stem) or options.direction
    pair = options.pair or filled_in(fixed, ("en", "my") if fixed[0] != "my" else ("my", "en"))
    ways = [fixed] if all(fixed) else [way for way in (pair, pair[::-1]) if agree(way, fixed)]
    for way in ways[:-1]:
        try:
            trial = _read_texts_as(files, way, options, ReadStudy(study.format))
            if not trial.corpus.entries:
                raise files[0].error("There are no segments in it.")
            text_checks.check_languages(trial.corpus)
        except SwappedLanguages:
            continue
        ways = [way]
    if not ways:
        raise files[0].error("Name the source language and the target language.")
    part = _read_texts_as(files, ways[-1], options, study)
    if not all(fixed):
        texts = [t for e in part.corpus.entries[:200] for t in (e.source, *e.references.values())]
        texts += [t for e in part.corpus.entries[:200] for t in e.translations.values()]
        if not options.pair and not any(
            guess_languages([text], [], english=False)[0] for text in texts
        ):
            raise files[0].error("Name the two languages.")
        study.notes.append(f"{files[0].name} was taken as {describe(part.direction)}.")
    return part


def _read_texts_as(
    files: Sequence[InputFile], direction: Sequence[str], options: ReadOptions, study: ReadStudy
) -> Part:
    corpus = Corpus(direction[0], direction[1], study.format)
    if study.format == "lines":
        line_files.read(files, corpus, options, study)
    else:
        TEXT_READERS[study.format](files, corpus, options)
    unkeyed = {str(n): entry for n, entry in enumerate(corpus.entries, 1) if not entry.key}
    return Part("", corpus, unkeyed=unkeyed)


def _check(study: ReadStudy, file: str, options: ReadOptions) -> None:
    _check_choices_were_used(study, options)
    for part in study.parts:
        if part.ratings and not part.ratings.ratings:
            part.ratings = None
        _fill_in_direction(part, options, study)
    wanted = [part for part in study.parts if _has_what_is_expected(part, options)]
    if not wanted:
        reasons = "; ".join(f"{len(gone.rows):,}: {gone.reason}" for gone in study.left_out)
        message = _NOTHING.get(options.expects, "There are no segments in it.")
        raise InputError(message + (reasons and f" Rows left out: {reasons}."), file=file)
    study.parts = wanted
    for part in wanted:
        is_from_a_tool = part.corpus.format in RATING_READERS
        if part.corpus.entries and options.expects in ("study", "texts") and not is_from_a_tool:
            text_checks.check_texts(part.corpus)
            if all(part.direction) and not options.keep_languages:
                text_checks.check_languages(part.corpus)
        if part.ratings and any(rating.judge == ONLY_JUDGE for rating in part.ratings.ratings):
            study.notes.append("No judge is named, so the ratings were taken as one judge's.")


def _has_what_is_expected(part: Part, options: ReadOptions) -> bool:
    found = {"texts": part.corpus.entries, "ratings": part.ratings, "scores": part.scores}
    return bool(found.get(options.expects, any(found.values())))


def _fill_in_direction(part: Part, options: ReadOptions, study: ReadStudy) -> None:
    """Ratings without text cannot show their direction."""
    direction = part.direction
    if not all(direction) and options.pair:
        ways = [way for way in (options.pair, options.pair[::-1]) if agree(direction, way)]
        direction = ways[0] if ways else direction
        if len(ways) > 1 and not all(options.direction):
            study.notes.append(f"Nothing shows the direction, so it is {describe(direction)}.")
    part.corpus.source_language, part.corpus.target_language = direction


def _check_choices_were_used(study: ReadStudy, options: ReadOptions) -> None:
    found = {
        normalise_header(name)
        for sheet in study.sheets
        for column in sheet.columns
        for name in (column.header, f"{sheet.name}!{column.header}")
    }
    for header in options.columns:
        if normalise_header(header) not in found:
            raise InputError(f'There is no column or file called "{header}".')
