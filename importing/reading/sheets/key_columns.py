"""The columns that say which segment, system, judge and criterion a row is about."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from corpora.formats import limits
from corpora.formats.headers import normalise_header
from importing.reading.options import ReadOptions
from importing.reading.records import Choice, Question
from importing.reading.sheets import words
from importing.reading.sheets.contents import Columns, DraftColumn
from importing.reading.sheets.uses import ROLES

_COUNTERS = {"no", "number", "#", "index", "idx", "line", "lineno", "row", "srno", "စဉ်", "စဥ်"}
_SLOTS = {"system", "sys", "model", "engine", "platform"}
_COLLECTIONS = frozenset({"domain", "split", "set", "subset", "genre", "batch", "testset", "task"})


def settle_ids(columns: Columns, *, has_header: bool) -> None:
    """Of several columns for one role, the one with the plainest name and fitting cells has it."""
    for role in ("segment", "document", "system", "judge"):
        rivals = [column for column in columns.of(role) if not column.is_chosen]
        if len(rivals) < 2 or (role == "system" and len({c.typed for c in rivals}) == 1):
            continue
        ranks = {column: _rank(column) for column in rivals}
        best = min(ranks.values())
        winners = [column for column in rivals if ranks[column] == best]
        for column in set(rivals) - set(winners[:1] if role == "segment" else winners):
            column.role = "ignore" if normalise_header(column.typed) in _COUNTERS else ""
    if not has_header and not columns.of("segment"):
        for column in [column for column in columns.of("") if column.sample and column.is_ids][:1]:
            column.role = "segment"


def _rank(column: DraftColumn) -> tuple[bool, bool, int]:
    name = normalise_header(column.typed)
    is_useless = column.role == "segment" and len(column.values) < min(2, len(column.rows))
    # Beside Google's `doc`, `doc_id` is the segment's number in that document.
    plainness = 0 if name in (column.role, "doc") else 2 + (name in _COUNTERS)
    if plainness and name.startswith((column.role[:3], "sent", "sid")):
        plainness = 1
    return is_useless or not column.sample, column.ends_as_sentences, plainness


def settle_keys(columns: Columns, options: ReadOptions) -> list[Question]:
    """Find the keys whose headers are unfamiliar, by how their cells vary."""
    could_be_rated = bool(columns.of("score")) or (
        options.expects != "texts" and any(column.is_numeric for column in columns.of("", "metric"))
    )
    if not could_be_rated:
        columns.guess_again("judge", "criterion")
    _number_slots(columns)
    _drop_row_ids(columns)
    labels = [c for c in columns.of("") if c.is_labels and not _is_about_an_answer(c)]
    if could_be_rated:
        _take_first(columns, "criterion", labels, _holds_criteria)
        _take_first(columns, "judge", labels, _holds_judges)
    if not columns.of("system") and labels:
        segments = columns.segment_keys()
        fitting = [c for c in labels if _holds_systems(c, columns, segments, options)]
        _take_first(columns, "system", fitting, lambda column: True)
        _drop_row_ids(columns)
    questions = _tell_rows_apart(columns, labels, options, could_be_rated=could_be_rated)
    if options.expects != "study":
        _keep_datasets_together(columns)
    return questions


def _take_first(
    columns: Columns, role: str, labels: Sequence[DraftColumn], fits: Callable[[DraftColumn], bool]
) -> None:
    if not columns.of(role) and (found := [c for c in labels if not c.role and fits(c)]):
        found[0].role = role


def _is_about_an_answer(column: DraftColumn) -> bool:
    return words.mentions(column.typed, words.COMMENTS | words.ERRORS | words.CLOCK)


def _holds_criteria(column: DraftColumn) -> bool:
    names = set(map(normalise_header, column.values))
    is_whole = column.share_filled == 1 and all(map(words.is_criterion_name, column.values))
    return is_whole and any(map(words.core_criterion, names))


def _holds_judges(column: DraftColumn) -> bool:
    *person, last = words.words_in(column.typed) or [""]
    names = normalise_header(column.typed), "".join(person) if last in words.NAMING else ""
    is_asked = words.mentions(column.typed, frozenset({"yourname"}))
    is_named = is_asked or not words.PEOPLE.isdisjoint(names)
    if is_named and not all(map(words.is_system_name, column.values)):
        return column.share_filled > 0.5
    return all(map(words.is_judge_name, column.values))


def _holds_systems(
    column: DraftColumn, columns: Columns, segments: Sequence[object], options: ReadOptions
) -> bool:
    """`Platform` may also say where a post was found. Then each segment has only one."""
    names = set(column.sample)
    is_named = words.mentions(column.typed, words.PROVIDERS | {"system", "model", "engine"})
    are_known = [words.is_system_name(name) or name in options.stored_systems for name in names]
    if not (is_named or 2 * sum(are_known) > len(names)) or column.share_filled < 0.9:
        return False
    if len(column.values) > limits.MAX_SYSTEMS or (column.is_numeric and not is_named):
        return False
    # A column such as `Best` names systems whose translations stand under their own headers.
    headers = [set(words.words_in(c.typed)) for c in columns.of("", "output") if c.is_prose]
    are_headers = [any(set(words.words_in(name)) <= own for own in headers) for name in names]
    if sum(are_headers) > 1:
        return False
    sources = columns.keys("source") if columns.of("source") else segments
    if not column.follows(segments) or not column.follows(sources):
        return True
    has_own_columns = any(words.is_system_name(other.typed) for other in columns.of("", "score"))
    return all(are_known) and options.expects != "texts" and not has_own_columns


def _number_slots(columns: Columns) -> None:
    """A blind sheet has `System 1` and `System 2`, which name whose translations stand beside."""
    found = [
        column
        for column in columns.of("", "system")
        if not column.is_chosen and _SLOTS.intersection(words.words_in(column.typed)[:1])
        if column.is_labels and not column.is_numeric
        if not words.mentions(column.typed, words.OUTPUTS | words.COMMENTS | words.ERRORS)
    ]
    stems = {tuple(word for word in words.words_in(c.typed) if len(word) > 1) for c in found}
    names = set().union(*(column.values for column in found))
    # Short translations may stand under the same headers, but those do not recur.
    if len(found) > 1 and len(stems) == 1 and 2 * len(names) <= len(found) * len(found[0].rows):
        for column in found:
            column.role, column.name = "system", column.header


def _drop_row_ids(columns: Columns) -> None:
    """An id that numbers rows or tasks would keep the systems or judges of one source apart."""
    ids, source = columns.first("segment"), columns.first("source")
    if not ids or not source or ids.is_chosen or ids.typed.casefold().startswith("seg"):
        return
    for others in (columns.of("system"), columns.of("judge"), columns.of("criterion")):
        if others and others[0].follows(ids.cells):
            seen = defaultdict(set)
            for text, other in zip(source.cells, others[0].cells, strict=True):
                seen[text].add(other)
            if "" not in seen and 2 * sum(len(found) > 1 for found in seen.values()) > len(seen):
                ids.role = "ignore"


def _tell_rows_apart(
    columns: Columns,
    labels: Sequence[DraftColumn],
    options: ReadOptions,
    *,
    could_be_rated: bool,
) -> list[Question]:
    """Where most rows would be taken for repeats, a column that tells them apart is a key."""
    labels = [column for column in labels if not column.role and not column.is_numeric]
    if not labels or not columns.of("segment", "source") or options.repeats != "refuse":
        return []
    keys = list(
        zip(columns.segment_keys(), columns.keys("system", "judge", "criterion"), strict=True)
    )
    if len(set(keys)) > 0.7 * len(keys):
        return []
    for column in labels:
        is_few = 1 < len(column.values) <= min(len(keys) / 2, limits.MAX_SYSTEMS)
        if not is_few or len(set(zip(keys, column.cells, strict=True))) < 0.95 * len(keys):
            continue
        has_other_texts = {
            role: any(not text.follows(keys) for text in columns.of(*roles))
            for role, roles in (("dataset", ["source"]), ("system", ["translation", "target"]))
        }
        roles = [role for role, differs in has_other_texts.items() if differs][:1]
        if not roles and words.mentions(column.typed, _COLLECTIONS) and columns.of("segment"):
            roles = ["dataset"]
        elif not roles and could_be_rated:
            roles = ["system", "judge", "criterion", "dataset"][bool(columns.of("translation")) :]
        if not (roles := [role for role in roles if not columns.of(role)]):
            continue
        column.role = roles[0]
        choices = [Choice(ROLES[role], "columns", f"{column.header}={role}") for role in roles]
        text = f"Only “{column.header}” tells some rows apart. What does it hold?"
        return [Question(text, choices)] if len(roles) > 1 else []
    return []


def _keep_datasets_together(columns: Columns) -> None:
    """Where one dataset is wanted, its parts are tags, unless their ids start again."""
    for column in columns.of("dataset"):
        if not column.is_chosen:
            column.role = ""
            if columns.of("segment") and not column.follows(columns.segment_keys()):
                column.role = "dataset"
