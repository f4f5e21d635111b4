"""Find what each column holds, from its header and from its cells."""

from annotation.formats.exported import DAING_COLUMNS, JUDGE_PREFIX, TAG_PREFIX
from corpora.formats.damage import LOST_BURMESE, looks_lost
from corpora.formats.files import distinct_names
from corpora.formats.grid import CellGrid
from corpora.formats.headers import normalise_header
from importing.reading.directions import Direction, direction_in, known_language
from importing.reading.options import ReadOptions
from importing.reading.records import Question
from importing.reading.sheets import key_columns, score_columns, text_columns, words
from importing.reading.sheets.contents import Columns, DraftColumn
from importing.reading.sheets.subjects import find_subjects
from importing.reading.sheets.uses import ABOUT_A_SYSTEM, NAMED_ROLES, apply_use
from importing.reading.spelling import plain_name

_MAY_REPEAT = (*NAMED_ROLES, *ABOUT_A_SYSTEM, "judge-attribute", "detail", "ignore")
_MOST_LISTED = 20


def named_columns(grid: CellGrid, sheet: str, options: ReadOptions) -> Columns:
    """The columns, with the roles that the researcher or a plain header gives them."""
    chosen = {normalise_header(header): use for header, use in options.columns.items()}
    columns = Columns(
        DraftColumn(header, typed=grid.header[place], place=place, rows=grid.rows)
        for place, header in enumerate(distinct_names(grid.header))
    )
    for column in columns:
        keys = f"{sheet}!{column.header}", column.header
        exact = (options.columns.get(key) for key in keys)
        if use := next(
            filter(None, (*exact, *(chosen.get(normalise_header(k)) for k in keys))), ""
        ):
            apply_use(column, use)
            column.is_chosen = True
    _ignore_side_table(columns, grid)
    taken = {column.role for column in columns if not column.name} - {"", *_MAY_REPEAT}
    is_export = {"screen", "slot", "better", "score"} <= set(map(normalise_header, grid.header))
    for column in columns.of(""):
        for prefix, role in ((TAG_PREFIX, "tag"), (JUDGE_PREFIX, "judge-attribute")):
            is_prefixed = options.expects != "texts" and column.typed.casefold().startswith(prefix)
            if is_prefixed and (is_export or role == "tag" or not column.is_numeric):
                column.role, column.name = role, column.typed[len(prefix) :]
        if is_export and column.typed.casefold() in DAING_COLUMNS:
            column.role, column.name = "detail", column.typed.casefold()
        elif is_export and column.typed.casefold() == "comment":
            column.role = "comment"
        elif not column.role and (role := words.role_named(column.typed)) not in taken:
            column.role = role if is_export else _borne_out(role, column, options)
    return columns


def _ignore_side_table(columns: Columns, grid: CellGrid) -> None:
    """A small table of means may stand to the right of the rows, beyond an empty column."""
    for place in grid.after_gaps:
        side = columns[place:]
        is_small = all(column.share_filled <= 0.5 and not column.is_chosen for column in side)
        if is_small and (
            words.role_named(side[0].typed) == "system"
            or any(words.mentions(column.typed, words.SUMMARIES) for column in side[:2])
        ):
            for column in side:
                column.role = "ignore"


def _borne_out(role: str, column: DraftColumn, options: ReadOptions) -> str:
    """The role that a header suggests, unless the cells say otherwise."""
    sample = column.sample
    if not sample:
        return role
    if column.is_labels and not column.is_numeric:
        if all(all(direction_in(cell, options.languages)[0]) for cell in sample):
            is_named = role == "language-pair" or words.mentions(column.typed, words.LANGUAGES)
            return "language-pair" if is_named else role
        are_codes = len(set(sample)) < len(sample) / 2 and all(map(known_language, set(sample)))
        if role in ("source", "target") and are_codes:
            return f"{role}-language"
    if role in ("source-language", "target-language"):
        return role if any(map(known_language, sample)) else ""
    if role in ("system", "criterion", "dataset", "metric-name") and column.ends_as_sentences:
        return ""
    if role in ("dataset", "metric-name") and column.is_numeric:
        return "" if role == "metric-name" else role
    return "" if role == "language-pair" or (role == "score" and column.ends_as_sentences) else role


def find_roles(
    columns: Columns, grid: CellGrid, direction: Direction, options: ReadOptions, *, is_tiered: bool
) -> list[Question]:
    """Give every column its role. Where two readings are likely, take the first and ask."""
    has_header = grid.header_row is not None
    text_columns.name_by_language(columns, direction)
    text_columns.release_numbers(columns)
    key_columns.settle_ids(columns, has_header=has_header)
    score_columns.find_named(columns, options)
    questions = text_columns.settle_source(columns, direction, options, has_header=has_header)
    questions += key_columns.settle_keys(columns, options)
    text_columns.settle_targets(columns, direction, options, has_header=has_header)
    score_columns.find_others(columns, options)
    text_columns.name_texts(columns, options, shorten=is_tiered or columns.is_rated)
    questions += find_subjects(columns, options)
    for column in columns.of(""):
        _keep_or_ignore(column, columns, options, has_header=has_header)
    return questions


def _keep_or_ignore(
    column: DraftColumn, columns: Columns, options: ReadOptions, *, has_header: bool
) -> None:
    """What is left describes the segment or the judge, or is of no use."""
    column.role, column.name = "tag", column.header.lower().removeprefix("tags.")
    is_index = column.typed in ("column 1", "Unnamed: 0") and all(map(str.isdigit, column.sample))
    is_stray = has_header and (column.share_filled < 0.5 or columns.is_rated)
    if not column.sample or (column.is_unnamed and (is_index or is_stray)):
        column.role, column.name = "ignore", ""
    if column.role == "ignore" or not (columns.is_rated or options.expects == "scores"):
        return
    is_clerical = words.mentions(column.typed, words.CLOCK | words.PEOPLE - {"user", "participant"})
    is_of_segment = column.follows(columns.segment_keys()) and not columns.is_form
    judges = columns.keys("judge") if columns.of("judge") else range(len(column.cells))
    if (columns.of("judge") or columns.is_form) and not is_clerical and column.follows(judges):
        is_said = words.mentions(column.typed, words.JUDGES) or (
            words.mentions(column.typed, words.ABOUT_PEOPLE) and not is_of_segment
        )
        # A value that each judge has alone, such as an address, would give the judge away.
        is_shared = not is_of_segment and column.is_labels and len(column.values) < len(set(judges))
        if (is_said or is_shared) and not words.mentions(column.typed, words.NAMING):
            others = [word for word in words.words_in(column.typed) if word not in words.JUDGES]
            column.role, column.name = "judge-attribute", " ".join(others) or column.name
            return
    is_measure = column.is_numeric and options.expects == "ratings"
    is_per_answer = words.mentions(column.typed, words.CLOCK | words.DERIVED)
    if not is_of_segment or is_measure or (is_per_answer and options.expects != "texts"):
        column.role, column.name = "ignore", ""


def fault_of(columns: Columns, grid: CellGrid, options: ReadOptions) -> str:
    """Why the columns cannot be read together, if they cannot."""
    if any(map(looks_lost, grid.header)):
        return LOST_BURMESE
    if not grid.rows and options.expects in ("study", "texts"):
        return "There are no rows of data."
    if clash := _clash(columns):
        return clash
    found = "Found: " + ", ".join(f'"{column.header}"' for column in columns[:_MOST_LISTED]) + "."
    if options.expects == "scores":
        return score_columns.metric_fault(columns, options)
    if columns.is_rated:
        if options.judge and any(column.role == "judge" or column.judge for column in columns):
            return "The file names its own judges, so do not give one."
        return ""
    is_bare = options.expects == "ratings" or (
        options.expects == "study" and not columns.of("source")
    )
    if grid.header_row is None and is_bare and not columns.of("reference", "output"):
        return "No row names the columns. They should be: segment, system, judge, score."
    if options.expects == "ratings":
        return f"There is no “score” column. Rename one, or say which it is. {found}"
    adds_texts = columns.of("reference", "output", "translation", "metric")
    if not columns.of("source") and not (
        adds_texts and (columns.of("segment") or options.stored_keys)
    ):
        return f'No column holds the source text. Name one "source". {found}'
    if bool(columns.of("system")) != bool(columns.of("translation")) and not columns.of("metric"):
        return 'The columns "system" and "translation" go together, but one is missing.'
    return ""


def _clash(columns: Columns) -> str:
    first_of: dict[str, DraftColumn] = {}
    first_named: dict[str, DraftColumn] = {}
    for column in columns:
        twin = first_named.setdefault(column.typed.casefold(), column)
        if column.role in ("ignore", "errors", "comment") or twin.role == "ignore":
            continue
        first = first_of.setdefault(plain_name(column.use), column)
        is_lost = column.role == "tag" and twin.role not in _MAY_REPEAT
        if twin is not column and (is_lost or first is twin):
            return f'Two columns are called "{column.typed}". Rename one, or leave it out.'
        if first is column:
            continue
        if column.role in ("segment", "system", "judge"):
            both = f"“{first.header}” and “{column.header}”"
            return f"Both {both} could be the {column.role}. Rename one."
        return (
            f'The columns "{first.header}" and "{column.header}" both hold the '
            f"{column.name or column.role.replace('-', ' ')}. Rename one, or leave it out."
        )
    return ""
