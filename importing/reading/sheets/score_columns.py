"""Which columns hold what judges and metrics said, and which numbers are only ids or counts."""

from corpora.formats.headers import normalise_header
from importing.reading.options import ReadOptions
from importing.reading.sheets import words
from importing.reading.sheets.cells import is_unscored
from importing.reading.sheets.contents import Columns, DraftColumn
from importing.reading.sheets.label import Label

_COUNTS = frozenset({"count", "counts", "number", "num", "n", "id", "ids", "no"})


def find_named(columns: Columns, options: ReadOptions) -> None:
    """Take the columns whose headers speak of a score, a criterion, a judge or a metric."""
    for column in columns.of("score"):
        is_words = column.sample and not column.is_numeric and not options.nominal
        if is_words and options.expects == "texts" and not column.is_chosen:
            column.role = ""
    for column in columns.of(""):
        header = column.typed
        if not column.is_numeric:
            if options.expects != "texts" and _is_scored_in_words_or_not_yet(column):
                column.role = "score"
        elif words.mentions(header, words.METRICS):
            column.role = "metric"
        elif _is_clerical(column) or words.mentions(header, words.DERIVED):
            continue
        elif words.is_criterion_name(header) or _names_a_score(header):
            column.role = "score"


def _is_scored_in_words_or_not_yet(column: DraftColumn) -> bool:
    header = column.typed
    if words.mentions(header, words.COMMENTS | words.ERRORS):
        return False
    if all(map(is_unscored, column.sample)) and not words.mentions(header, words.HUMANS):
        return words.is_criterion_name(header) or _names_a_score(header)
    criteria = set(map(words.core_criterion, (*words.words_in(header), normalise_header(header))))
    is_named = criteria & {"adequacy", "fluency"} or (
        words.is_system_name(header) and words.mentions(header, frozenset({"score", "rating"}))
    )
    if is_named and len(column.values) < 11 and 2 * len(column.values) <= len(column.sample):
        return True
    return bool(is_named) and column.is_labels and (not column.is_prose or len(column.values) < 11)


def _names_a_score(header: str) -> bool:
    label = Label(header)
    return words.mentions(header, words.SCORES | words.HUMANS) or bool(
        label.take_judge() or label.take_segment()
    )


def _is_clerical(column: DraftColumn) -> bool:
    """A header of a few words that names an id or a count. A whole question may use any word."""
    header = column.typed
    if column.is_unnamed or words.role_named(header) in ("segment", "document", "system", "judge"):
        return True
    if len(words.words_in(header)) > 5:
        return False
    if words.is_criterion_name(header) or words.is_system_name(header):
        return words.mentions(header, _COUNTS | words.CLOCK | {"length", "words", "tokens"})
    is_errors = words.mentions(header, words.ERRORS) and not words.mentions(header, words.SCORES)
    return is_errors or words.mentions(header, words.BOOKKEEPING | words.ABOUT_PEOPLE)


def find_others(columns: Columns, options: ReadOptions) -> None:
    """With the texts and keys known, settle the other numbers, and the words beside them."""
    if options.expects == "scores":
        _find_metrics(columns, options)
        return
    if options.expects == "texts":
        _keep_as_tags(columns)
    else:
        _find_unfamiliar(columns, options)
    _sort_out_scores(columns)
    for column in columns.of("metric") if columns.of("post-edit") else ():
        # Daing works out HTER from the post-edit itself.
        is_derived = not column.is_chosen and "hter" in words.words_in(column.typed)
        column.role = "ignore" if is_derived else column.role
    if options.expects == "ratings" and not columns.is_rated:
        columns.guess_again("metric", instead="score")
    if columns.of("metric-name"):
        for column in columns.of("score"):
            _as_metric_or_criterion(column, columns)
    if not columns.of("metric"):
        columns.guess_again("metric-name")
    can_be_tagged = options.expects != "texts" and columns.of("judge", "system", "output")
    if columns.is_rated or can_be_tagged:
        _find_remarks(columns)
    if columns.of("score") and not columns.of("output", "translation"):
        _take_target_as_rated(columns)


def _keep_as_tags(columns: Columns) -> None:
    """In a file of texts, a number describes the segment unless it plainly rates a translation."""
    has_translations = columns.of("output", "translation")
    segments = columns.segment_keys() if columns.of("score") else []
    is_rated = any(
        column.is_chosen or _plainly_rates(column.typed) or not column.follows(segments)
        for column in columns.of("score")
    )
    if not (has_translations and is_rated):
        columns.guess_again("score", "judge", "criterion")
    if not has_translations:
        columns.guess_again("metric")


def _plainly_rates(header: str) -> bool:
    criteria = set(map(words.core_criterion, words.words_in(header))) & {"adequacy", "fluency"}
    names_someone = words.is_system_name(header) or words.mentions(
        header, words.JUDGES | words.HUMANS
    )
    return bool(criteria) or names_someone


def _find_unfamiliar(columns: Columns, options: ReadOptions) -> None:
    named = columns.of("score")
    has_plain_score = any(words.role_named(column.typed) == "score" for column in named)
    segments = columns.segment_keys()
    repeats = columns.of("segment", "source") and len(set(segments)) <= len(segments) / 2
    is_about_outputs = columns.of("output", "translation", "system", "judge")
    may_be_rated = named or is_about_outputs or not columns.of("source")
    for column in columns.of(""):
        is_system = words.is_system_name(column.typed) or column.typed in options.stored_systems
        if _is_clerical(column) or words.mentions(column.typed, words.DERIVED):
            continue
        if not column.is_numeric:
            is_answer = column.is_labels and not words.mentions(column.typed, words.COMMENTS)
            if options.nominal and is_answer and not has_plain_score:
                is_tag = column.follows(segments) and not words.is_criterion_name(column.typed)
                column.role = "" if is_tag and repeats else "score"
        elif is_system and not has_plain_score:
            column.role = "score"
        elif has_plain_score or not may_be_rated or column.is_counter:
            continue
        elif not named or (_is_on_the_scale(column, named) and not _is_fixed(column, segments)):
            column.role = "score"
    if not columns.of("score"):
        # Some files keep only the mean of their judges, or only a z-score.
        means = [c for c in columns.of("") if c.is_numeric and _is_raw_mean(c.typed)]
        means = means or [c for c in columns.of("") if c.is_numeric and _is_z_score(c.typed)]
        for column in means if may_be_rated else ():
            column.role = "score"
    for column in columns.of("score"):
        is_count = column.is_counter and max(column.numbers) - min(column.numbers) < len(
            column.rows
        )
        if is_count and not column.is_chosen and not words.is_criterion_name(column.typed):
            column.role = column.role if words.role_named(column.typed) else ""


def _sort_out_scores(columns: Columns) -> None:
    """Some columns of scores were not given by a judge."""
    guessed = {c: set(words.words_in(c.typed)) for c in columns.of("score") if not c.is_chosen}
    has_raw = any("raw" in found for found in guessed.values())
    has_range = {"min"} in guessed.values() and {"max"} in guessed.values()
    is_long = columns.of("system") or any(words.role_named(c.typed) for c in columns.of("output"))
    for column, found in guessed.items():
        # Beside the raw score, WMT's `score` is the z-score.
        is_derived = has_raw and found == {"score"}
        if is_derived or (has_range and found in ({"min"}, {"max"})):
            column.role = "ignore"
        elif is_long and found & words.MACHINES and found <= words.MACHINES | words.SCORES:
            column.role = "metric"


def _is_z_score(header: str) -> bool:
    return normalise_header(header) in ("z", "zscore")


def _is_raw_mean(header: str) -> bool:
    found = set(words.words_in(header))
    is_mean = found & {"mean", "average", "avg", "meanscore"}
    return bool(is_mean) and not found & {"z", "zscore", *words.BOOKKEEPING}


def _is_on_the_scale(column: DraftColumn, named: list[DraftColumn]) -> bool:
    known = [number for other in named for number in other.numbers]
    top = max(5, *known) if known else float("inf")
    return 2 * sum(number <= 2 * top for number in column.numbers) > len(column.numbers)


def _is_fixed(column: DraftColumn, segments: list[tuple[str, ...]]) -> bool:
    """A number that no system or judge changes describes the segment."""
    is_shown_often = len(segments) - len(set(segments)) > 5 and len(set(segments)) > 1
    return is_shown_often and column.follows(segments)


def _as_metric_or_criterion(column: DraftColumn, columns: Columns) -> None:
    """A column called `metric` may name criteria such as fluency."""
    for names in columns.of("metric-name"):
        if not names.is_chosen and not any(words.mentions(n, words.METRICS) for n in names.values):
            names.role = "criterion"
        elif not column.is_chosen:
            column.role = "metric"


def _find_remarks(columns: Columns) -> None:
    for column in columns.of(""):
        if column.is_numeric or "severity" in column.typed.lower():
            continue
        is_comment = words.mentions(column.typed, words.COMMENTS)
        is_errors = words.mentions(column.typed, words.ERRORS) and not is_comment
        answers = {cell.casefold() for cell in column.sample}
        is_yes_or_no = answers and answers <= {"yes", "no", "true", "false"}
        if column.has_spans or (is_errors and not is_yes_or_no and _are_tags(column)):
            column.role = "errors"
        elif not is_yes_or_no and (
            is_comment or is_errors or (column.is_remarks and column.is_prose)
        ):
            column.role = "comment"
    # An empty column says that there were no errors only where others like it were filled in.
    if not any(column.sample or column.is_chosen for column in columns.of("errors")):
        columns.guess_again("errors")
    if not columns.is_rated:
        columns.guess_again("comment")


def _are_tags(column: DraftColumn) -> bool:
    """Tags are a few words each, where a description runs on."""
    pieces = [piece for cell in column.sample for piece in cell.replace(";", ",").split(",")]
    is_short = 10 * sum(len(piece.split()) > 3 for piece in pieces) <= len(pieces)
    return is_short and not column.ends_as_sentences


def _take_target_as_rated(columns: Columns) -> None:
    """Where nothing else was rated, `target` or `English` is the translation and no reference."""
    unsure = [column for column in columns.of("reference") if column.is_unsure]
    if len(unsure) == 1 and not any(words.is_system_name(c.typed) for c in columns.of("score")):
        unsure[0].role = "translation"


def _find_metrics(columns: Columns, options: ReadOptions) -> None:
    """Every score in a file of metrics' scores is a metric's."""
    wanted = normalise_header(options.metric)
    for column in columns.of("", "score"):
        if not column.is_chosen:
            is_wanted = normalise_header(column.typed) == wanted
            is_scores = column.is_numeric and not _is_clerical(column)
            column.role = "metric" if column.role or is_wanted or is_scores else ""
    if not columns.of("metric") and len(others := columns.of("")) == 1:
        # The only candidate holds the scores, so the refusal can name its first bad cell.
        others[0].role = "metric"
    if any(column.is_chosen for column in columns.of("metric")):
        columns.guess_again("metric", instead="ignore")


def metric_fault(columns: Columns, options: ReadOptions) -> str:
    if not columns.of("segment", "source"):
        return "There is no segment column."
    names = list(dict.fromkeys(column.name for column in columns.of("metric")))
    if not names or (options.metric and len(names) > 1):
        advice = f" Or give the metric the name of one of these: {', '.join(names)}." * bool(names)
        return f"Call exactly one column score.{advice}"
    return ""
