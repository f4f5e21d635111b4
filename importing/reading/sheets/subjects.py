"""Whose score of what each column holds: the system, criterion, judge and segment in its header."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from annotation.formats.scores import number_in
from corpora.formats.headers import normalise_header
from importing.reading.options import ReadOptions
from importing.reading.records import Question
from importing.reading.sheets import system_names, words
from importing.reading.sheets.cells import lowest_of
from importing.reading.sheets.contents import Columns, DraftColumn, ends_as_sentence
from importing.reading.sheets.label import Label, Words
from importing.reading.sheets.unfamiliar_names import Heading, name_the_rest
from importing.reading.sheets.uses import ABOUT_A_SYSTEM

_SCALE = re.compile(
    r"[(\[（]\s*(-?\d+)\s*(?:-|–|to|\.\.)\s*(\d+)\s*[)\]）]"
    r"|[ _]([01]) ?(?:-|–|_?to_?) ?(\d+)(?=$| )"
    r"|\(?(?:/ ?|out of )(\d+)\)?$"
)
_QUESTION_NUMBER = re.compile(r"(?:Q ?)?(\d+)[.):။] ")
_IN_BRACKETS = re.compile(r"(.*?)\s*\[(.*)\]", re.DOTALL)
_REPEAT = re.compile(r" \(\d+\)$|(?<=[^\d.])\.\d{1,2}$")
_FILLERS = {
    "comment": words.COMMENTS | words.ERRORS,
    "errors": words.ERRORS | {"type", "types", "tags", "label", "labels", "category"},
    "post-edit": words.POST_EDITS | words.OUTPUTS,
}
_JOINING_WORDS = frozenset({"of", "for", "by", "answer", "mean", "average", "avg", "meanscore"})


def find_subjects(columns: Columns, options: ReadOptions) -> list[Question]:
    guessed = [column for column in columns.of(*ABOUT_A_SYSTEM) if not _is_fully_given(column)]
    if any(column.role == "detail" for column in columns):
        return []
    is_form = _is_form(columns, guessed)
    known = system_names.known_systems(columns, options) | system_names.rated_humans(columns)
    prose: dict[tuple[str, ...], int] = {}
    headings = [_read(column, known, prose if is_form else None) for column in guessed]
    _keep_long_criteria(headings, list(known.values()))
    if _rates_one_unnamed_system(columns):
        columns.of("output")[0].role = "translation"
        columns.of("translation")[0].name = ""
    rests = system_names.tie_to_outputs({h.column: h.rest for h in headings}, columns)
    for heading in headings:
        heading.rest = rests[heading.column]
    # Beside a known criterion, a name is easier to place, and it then explains other headers.
    easy = [heading for heading in headings if heading.rest and heading.column.name]
    hard = [heading for heading in headings if heading.rest and not heading.column.name]
    questions = name_the_rest(easy, columns, options, is_form=is_form)
    _take_names_found(hard, easy)
    questions += name_the_rest([h for h in hard if h.rest], columns, options, is_form=is_form)
    if is_form:
        _number_segments(guessed)
    _name_metrics(columns, options)
    _tell_plain_scores_apart(columns)
    system_names.tie_remarks_to_scores(columns)
    questions += system_names.ask_whose(columns, options)
    return questions + system_names.ask_about_strangers(columns, options)


def _is_fully_given(column: DraftColumn) -> bool:
    return column.is_chosen and bool(column.system)


def _rates_one_unnamed_system(columns: Columns) -> bool:
    outputs = columns.of("output")
    is_plain = len(outputs) == 1 and words.role_named(outputs[0].name) in ("translation", "target")
    return is_plain and bool(columns.of("score", "errors", "post-edit", "metric"))


def _is_form(columns: Columns, guessed: Sequence[DraftColumn]) -> bool:
    """A form has no column of sentences, and says who answered or numbers its questions."""
    scores = [column for column in guessed if column.role == "score"]
    if columns.of("source", "translation", "output") or len(scores) < 2:
        return False
    if len({Label(column.typed).take_segment() for column in scores} - {""}) > 1:
        for column in columns.of("segment"):
            column.role = column.role if column.is_chosen else "ignore"
        return not columns.of("segment")
    if columns.of("segment"):
        return False
    keys = columns.keys("dataset", "judge", "system", "criterion")
    is_timed = any(words.mentions(column.typed, words.CLOCK) for column in columns[:3])
    return len(set(keys)) > 0.7 * len(keys) if columns.of("judge", "system") else is_timed


def _is_question_number(found: Words) -> bool:
    return len(found) == 2 and found[0] in ("q", "question", "s") and found[1].isdecimal()


def _read(
    column: DraftColumn, known: dict[str, str], prose: dict[tuple[str, ...], int] | None
) -> Heading:
    """Take what is familiar from a header. `prose` numbers the sentences in a form's headers."""
    given, text = column.name, _without_scale(column, _REPEAT.sub("", column.typed))
    if column.is_chosen and given:
        return Heading(column, "")
    pieces = match.groups() if (match := _IN_BRACKETS.fullmatch(text)) else (text,)
    sentences = tuple(p for p in pieces if ends_as_sentence(p) or len(words.words_in(p)) > 8)
    if prose is not None and (number := _QUESTION_NUMBER.match(text)):
        column.segment, pieces = number[1], (pieces[0][number.end() :], *pieces[1:])
        sentences = tuple(piece.removeprefix(number[0]) for piece in sentences)
    label = Label("\0".join(piece for piece in pieces if piece not in sentences))
    asked = Label("\0".join(sentences))
    if prose is not None:
        number_text = label.take_segment() or asked.take_segment()
        number_text = number_text or label.take(_is_question_number, 2)
        column.segment = "".join(filter(str.isdecimal, number_text)) or column.segment
    if system := label.take(lambda found: "".join(found) in known, 12):
        column.system = known["".join(words.words_in(system))]
    if column.role == "metric":
        column.name = _take_metric(label)
    else:
        column.judge = label.take_judge()
    if column.role == "score":
        core = asked.take(lambda found: words.core_criterion(found[0]), 1)
        column.name = words.criterion_key(label.take_criterion() or core)
    if prose is not None and sentences and not column.segment:
        column.segment = str(prose.setdefault((asked.rest,), len(prose) + 1))
    elif sentences and not column.name and column.role == "score" and prose is None:
        column.name = words.criterion_key(sentences[0])[:100].strip()
    if (
        column.role == "metric"
        and not column.name
        and words.mentions(text, words.MACHINES - {"prediction"})
    ):
        column.name = label.take(lambda found: set(found) <= words.MACHINES | words.SCORES)
    label.drop(_FILLERS.get(column.role, frozenset()) | words.SCORES | _JOINING_WORDS)
    is_plain = normalise_header(label.rest) in ("translation", "prediction", "segment")
    is_plain &= not column.name or bool(words.core_criterion(column.name))
    return Heading(column, "" if is_plain else label.rest)


def _without_scale(column: DraftColumn, text: str) -> str:
    if not (match := _SCALE.search(text[:1000])):
        return text
    *low, high = (number_in(end) or 0 for end in match.groups() if end is not None)
    if low and low[0] >= high:
        return text
    column.scale = (low[0] if low else lowest_of(column.numbers, high)), high
    return f"{text[: match.start()]} {text[match.end() :]}".strip()


def _take_metric(label: Label) -> str:
    name = label.take(lambda found: "".join(found) in words.METRICS)
    if name and "\0++" in label.text:
        name, label.text = f"{name}++", label.text.replace("\0++", "\0")
    return name


def _keep_long_criteria(headings: Sequence[Heading], systems: Sequence[str]) -> None:
    """In `Translation quality`, the first word belongs to the criterion and names nobody."""
    scores = [h for h in headings if h.column.role in ("score", "metric") and h.column.name]
    rests = Counter(normalise_header(heading.rest) for heading in scores)
    names = Counter(heading.column.name for heading in scores if heading.rest)
    for heading in scores:
        column, rest = heading.column, heading.rest
        is_alone = rests[normalise_header(rest)] == 1 and names[column.name] == 1
        is_version = column.role == "metric" and (column.system or not rest[:1].isalpha())
        is_system = system_names.looks_like_one(rest) or system_names.spelt_as(rest, systems)
        if rest and (is_alone or is_version) and not is_system:
            label = Label(_SCALE.sub("", column.typed))
            label.take_name(column.system)
            label.take_judge()
            column.name = words.criterion_key(label.rest) if column.role == "score" else label.rest
            heading.rest = ""


def _take_names_found(headings: Sequence[Heading], settled: Sequence[Heading]) -> None:
    for field in ("system", "judge"):
        names = {getattr(heading.column, field) for heading in settled} - {""}
        known = {words.words_in(name): name for name in names}
        for heading in headings if known else ():
            label = Label(heading.rest)
            if not getattr(heading.column, field) and (typed := label.take(known.get, 12)):
                setattr(heading.column, field, known.get(words.words_in(typed), typed))
                heading.rest = label.rest


def _number_segments(columns: Sequence[DraftColumn]) -> None:
    """A form that asks the same questions again has gone on to its next sentence."""
    seen: Counter[str] = Counter()
    if len({column.segment for column in columns if column.role == "score"}) < 2:
        for column in columns:
            column.segment = ""
            seen[use := column.use] += 1
            column.segment = str(seen[use])
    for before, column in pairwise(columns):
        column.segment = column.segment or before.segment


def _tell_plain_scores_apart(columns: Columns) -> None:
    """`Score` and `Rating`, side by side, are two criteria."""
    scores = [column for column in columns.of("score") if not column.name and not column.is_chosen]
    uses = Counter(column.use for column in scores)
    for column in [column for column in scores if uses[column.use] > 1 and not column.system]:
        column.name = words.criterion_key(column.typed)


def _name_metrics(columns: Columns, options: ReadOptions) -> None:
    """The researcher's name for the metric picks its columns, or names those without one."""
    metrics, wanted = columns.of("metric"), normalise_header(options.metric)
    for column in metrics:
        if not column.name and normalise_header(column.typed) == "prediction":
            column.name = options.metric or "MetricX"
    if not wanted:
        return
    named = [c for c in metrics if wanted in map(normalise_header, (c.name, c.typed))]
    is_single = len({column.name for column in metrics}) == 1
    if picked := named or [column for column in metrics if is_single or not column.name]:
        for column in metrics:
            column.role, column.name = (
                ("metric", options.metric) if column in picked else ("ignore", "")
            )
