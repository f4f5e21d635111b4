"""Rows that have a score and yet must not count: averages, examples and controls."""

import math
import re
from collections.abc import Sequence
from statistics import fmean

from corpora.formats.grid import Row
from corpora.formats.headers import normalise_header
from importing.reading.sheets import words
from importing.reading.sheets.cells import score_in
from importing.reading.sheets.contents import ID, Columns, DraftColumn, ends_as_sentence

SUMMARY = "a total or an average of other rows"
BELOW = "it stands below the table and is no segment"
EXAMPLE = "an example for the judges"
LABEL = "it has a label, but no id and no translation"
_EXAMPLES = words.vocabulary("example,ex,eg,sample,practice,ဥပမာ,နမူနာ")
# Appraise and WMT's direct assessment give these names.
_CONTROLS = {"bad", "badref", "ref"}
_ITEM_TYPES = {"tgt", "system", "chk", "repeat", "", *_CONTROLS}
_FORMULA = re.compile(r"(?:of:)?=(?:ROUND\()?(?:AVERAGE|SUM|MEDIAN|STDEV|COUNT)", re.IGNORECASE)
_BESIDE_A_SUMMARY = words.SCORES | {"overall", "all", "of", "the", "per", "for", "grand"}
_LAST_ROWS = 10


def rows_that_do_not_count(columns: Columns) -> dict[int, str]:
    """The reason for each, by row number."""
    reasons = _controls(columns) | _examples(columns) if columns.is_rated else {}
    scores = columns.of("score", "metric")
    # Daing's own export has no averages, so there "Total" can only be a segment's id.
    if scores and not columns.of("detail"):
        reasons |= dict.fromkeys(_labelled_summaries(columns, scores), SUMMARY)
        rest = [row for row in scores[0].rows if row.number not in reasons]
        reasons |= dict.fromkeys(_unlabelled_summaries(rest, columns, scores), SUMMARY)
        reasons = dict.fromkeys(_below_the_table(columns, reasons), BELOW) | reasons
        reasons = dict.fromkeys(_labels(columns, scores), LABEL) | reasons
    return reasons


def _controls(columns: Columns) -> dict[int, str]:
    for column in columns:
        if normalise_header(column.typed) in ("type", "itemtype") and not column.is_chosen:
            kinds = {cell: normalise_header(cell) for cell in set(column.cells)}
            if set(kinds.values()) <= _ITEM_TYPES:
                pairs = zip(column.rows, column.cells, strict=True)
                return {r.number: f"a control ({c})" for r, c in pairs if kinds[c] in _CONTROLS}
    return {}


def _examples(columns: Columns) -> dict[int, str]:
    """A sheet for judges may show them a filled-in row, above the rows that are numbered."""
    if not (ids := columns.first("segment")):
        return {}
    first = next((i for i, cell in enumerate(ids.cells) if cell.isdecimal()), 0)
    above = zip(ids.rows[:first], ids.cells, strict=False)
    return {row.number: EXAMPLE for row, cell in above if words.mentions(cell, _EXAMPLES)}


def _names_a_summary(cell: str, systems: set[str]) -> bool:
    """`Average`, `Mean score` and `Google average` do, but `Max is here` does not."""
    if len(cell) > 40 or not words.mentions(cell, words.SUMMARIES):
        return False
    allowed = words.SUMMARIES | _BESIDE_A_SUMMARY | systems
    rest = [word for word in words.words_in(re.sub(r"\(.*\)", "", cell)) if word not in allowed]
    return normalise_header(cell) in words.SUMMARIES or all(map(words.is_criterion_word, rest))


def _labelled_summaries(columns: Columns, scores: Sequence[DraftColumn]) -> list[int]:
    texts = columns.of("source", "reference", "output", "translation")
    systems = {w for c in columns.of("system") for name in c.values for w in words.words_in(name)}
    ids = columns.of("segment")
    found = []
    for column in columns:
        if column in scores:
            labels = {cell for cell in column.values if _FORMULA.match(cell)}
        elif column.role in ("comment", "errors", "detail"):
            continue
        else:
            labels = {
                c for c in column.values if not c.isdecimal() and _names_a_summary(c, systems)
            }
        # A judge may be called Min or Max, and then gives whole scores to real segments.
        if column.role in ("judge", "system"):
            labels = {c for c in labels if not words.mentions(c, frozenset({"min", "max", "sd"}))}
        for row in column.rows if labels else ():
            if (label := row.cells[column.place]) in labels:
                has_content = any(row.cells[c.place] not in ("", label, "-") for c in texts + ids)
                is_key = column.role in ("segment", "judge", "system")
                if is_key or not (has_content or (column.role in ("", "tag") and not texts + ids)):
                    found.append(row.number)
    return found


def _unlabelled_summaries(
    rows: Sequence[Row], columns: Columns, scores: Sequence[DraftColumn]
) -> list[int]:
    """A last row whose scores are each the mean or the sum of those above it."""
    keys = columns.of("segment", "source", "output", "translation", "judge")
    translations = columns.of("output", "translation")
    found: list[int] = []
    for end in range(len(rows) - 1, max(1, len(rows) - _LAST_ROWS), -1):
        row = rows[end]
        is_labelled = _has_any(row, keys)
        if is_labelled and not _could_be_a_label(row, rows[0], columns):
            break
        marks = translations if is_labelled and translations else keys
        above = [other for other in rows[:end] if not marks or _has_any(other, marks)]
        verdicts = [
            _sums_up(row.cells[column.place], [other.cells[column.place] for other in above])
            for column in scores
            if row.cells[column.place]
        ]
        # Unless it alone lacks an id, a row of whole scores may equal the means by chance.
        is_unlike = any(row.cells[c.place] not in {r.cells[c.place] for r in above} for c in scores)
        is_whole = all(row.cells[column.place].isdecimal() for column in scores)
        is_no_chance = (keys and not is_labelled) or (is_unlike and not is_whole)
        if verdicts and all(verdicts) and is_no_chance:
            found.append(row.number)
        elif not keys:
            break
    return found


def _has_any(row: Row, columns: Sequence[DraftColumn]) -> bool:
    return any(row.cells[column.place] for column in columns)


def _could_be_a_label(row: Row, first: Row, columns: Columns) -> bool:
    """A row of means may have any name, or even a running number, but it has no translation."""
    if _has_any(row, columns.of("output", "translation", "judge")):
        return False
    if translations := columns.of("output", "translation"):
        return _has_any(first, translations)
    source = columns.first("source")
    if not source or _has_any(row, columns.of("segment")):
        return False
    return source.ends_as_sentences and not ends_as_sentence(row.cells[source.place])


def _labels(columns: Columns, scores: Sequence[DraftColumn]) -> list[int]:
    """A row such as `Full marks` may stand anywhere among the numbered translations."""
    ids, source = columns.first("segment"), columns.first("source")
    outputs = columns.of("output")
    if not (ids and source and outputs and ids.share_filled > 0.5):
        return []
    others = [ids, *outputs, *columns.of("reference", "judge")]
    return [
        row.number
        for row, text in zip(source.rows, source.cells, strict=True)
        if not _has_any(row, others) and text and not ends_as_sentence(text)
        if _has_any(row, scores)
    ]


def _below_the_table(columns: Columns, reasons: dict[int, str]) -> list[int]:
    """Counts and small tables follow the last segment, after an empty row or a row of averages."""
    ids, rows = columns.first("segment"), columns[0].rows
    translations = columns.of("output", "translation")
    if ids:
        are_numbers = 2 * sum(map(str.isdecimal, ids.sample)) > len(ids.sample)
        is_segment = [cell[:1].isdecimal() if are_numbers else bool(cell) for cell in ids.cells]
    else:
        is_segment = [any(row.cells[c.place] for c in translations) for row in rows]
    counted = [
        found and row.number not in reasons for row, found in zip(rows, is_segment, strict=True)
    ]
    if True not in counted:
        return []
    last = len(rows) - 1 - counted[::-1].index(True)
    # Where rows above have no id either, those below may be the last segment's other systems.
    is_usual = all(is_segment[: last + 1])
    for index in range(last + 1, len(rows)):
        row, above = rows[index], rows[index - 1]
        lacks_text = ids and translations and not any(row.cells[c.place] for c in translations)
        is_apart = row.number > above.number + 1 or lacks_text
        if reasons.get(above.number) == SUMMARY or (is_usual and is_apart):
            return [row.number for row in rows[index:] if not _could_be_data(row, columns)]
    return []


def _could_be_data(row: Row, columns: Columns) -> bool:
    """A row with an id, or a sentence with its translation, is a segment, wherever it stands."""
    texts = [row.cells[column.place] for column in columns.of("source", "output", "translation")]
    has_id = any(ID.fullmatch(row.cells[column.place]) for column in columns.of("segment"))
    return has_id or sum(map(ends_as_sentence, texts)) > 1


def _sums_up(cell: str, above: Sequence[str]) -> bool:
    score = score_in(cell)
    values = [found.value for text in above if (found := score_in(text))]
    if not score or not values:
        return False
    decimals = len(cell.replace(",", ".").partition(".")[2])
    return any(
        math.isclose(score.value, total, abs_tol=0.51 * 10.0 ** -min(decimals, 9))
        for total in (fmean(values), sum(values))
    )
