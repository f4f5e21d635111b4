"""The columns that hold sources, references and the systems' translations."""

import re
from statistics import mean

from corpora.formats.damage import MYANMAR, looks_lost
from corpora.formats.headers import meaning_of, normalise_header
from corpora.text.zawgyi import convert
from importing.reading.directions import Direction
from importing.reading.options import ReadOptions
from importing.reading.records import Choice, Question
from importing.reading.references import NAMED_REFERENCE, label_references
from importing.reading.scripts import same_language, scripts_differ
from importing.reading.sheets import words
from importing.reading.sheets.contents import Columns, DraftColumn
from importing.reading.sheets.label import Label

_TEXT = {"text", "sentence", "sentences", "post", "content", "စာသား", "ဝါကျ"}
_BY_ANYONE = {"translation", "ဘာသာပြန်", "ဘာသာပြန်ချက်"}
_TAG_WORDS = re.compile(
    r"(?:^|[\W_])(?:domain|bucket|genre|topic|category|tags?|type|register|style|split|url|link"
    r"|notes?|comments?|remarks?|date|author|title|label|licen[cs]e|origin|score|rating|judge"
    r"|rater|annotator|length|level|difficulty|context|description|id|prompt|instructions?"
    r"|section|platform|site|website|publisher|speaker|region|dialect|subject|theme)(?:$|[\W_\d])"
    r"|အမျိုးအစား|ကဏ္ဍ|မှတ်ချက်|ခေါင်းစဉ်",
    re.IGNORECASE,
)
_LONGEST_BURMESE_HEADER = 25
# What follows a language's name: "language", "text", a script's code, "sentence", "translation".
_QUALIFIER = re.compile(r"ဘာသာ(?!ပြန်)(?:စကား)?|စာ$|[_-](?:Latn|Mymr)\b|(?=ဝါကျ|စာသား|ဘာသာပြန်)")
_SOURCE_WORDS = re.compile("source|src|orig|text|raw|clean|zawgyi|unicode|မူရင်း", re.IGNORECASE)
_NUMBERED = re.compile(r"[^\s\d]{1,10} ?\d+")
"""`Sentence 1` and `S1` stand for a sentence, and are not its text."""
_NESTED = re.compile(r"^(?:translations?|outputs?|systems?|mt)\.", re.IGNORECASE)


def role_by_language(header: str, direction: Direction) -> str:
    """A role, or one of `text`, `target` and `in-source`, which depend on the other columns."""
    role = _from_words(header, direction)
    if not role and len(header) <= _LONGEST_BURMESE_HEADER and MYANMAR.search(header):
        unicode = convert(header)  # It may have been typed in Zawgyi.
        return words.role_named(unicode) or _from_words(unicode, direction)
    return role


def _from_words(header: str, direction: Direction) -> str:
    source, target = direction
    if normalise_header(header) in _TEXT:
        return "text"
    if NAMED_REFERENCE.fullmatch(header) and not _TAG_WORDS.search(header):
        return "reference"
    is_source = same_language(header, source, other=target)
    if is_source or same_language(header, target):
        return "in-source" if is_source else "target"
    parts = header_parts(header)
    for language, role in ((source, "in-source"), (target, "target")):
        rest = "".join(part for part in parts if not same_language(part, language))
        if parts and not rest:
            return role
        if len(rest) < len("".join(parts)):
            meaning = meaning_of(rest)
            if meaning in ("source", "reference"):
                return meaning
            if meaning == "translation" and rest.lower() not in _BY_ANYONE and role == "target":
                return "translation"
            if meaning in ("translation", "target") or rest.casefold() in _TEXT:
                return role
    return ""


def header_parts(header: str) -> list[str]:
    return [part for part in re.split(r"[\s_.()/:-]+", _QUALIFIER.sub(" ", header)) if part]


def name_by_language(columns: Columns, direction: Direction) -> None:
    taken = {column.role for column in columns if column.is_chosen} - {"reference"}
    for column in columns.of(""):
        if not words.role_named(column.typed):
            role = role_by_language(column.typed, direction)
            column.role = "" if role in taken else role


def release_numbers(columns: Columns) -> None:
    """Numbers are never a reference or a translation, unless the sources are numbers too."""
    if any(column.is_numeric for column in columns.of("source")):
        return
    for column in columns.of("reference", "translation", "target", "in-source", "text"):
        is_numbered = (
            column.role == "text" and column.sample and all(map(_NUMBERED.fullmatch, column.sample))
        )
        if (column.is_numeric or is_numbered) and not column.is_chosen:
            is_id = column.role == "text" and not columns.of("segment")
            column.role = "segment" if is_id else ""


def settle_source(
    columns: Columns, direction: Direction, options: ReadOptions, *, has_header: bool
) -> list[Question]:
    def is_in_source(column: DraftColumn) -> bool:
        return column.share_in(direction[0]) >= 0.5

    # Beside `text` or `Burmese`, a column called `source` often names a website.
    if any(map(is_in_source, columns.of("in-source", "text"))):
        for column in columns.of("source"):
            if not column.is_chosen and not (column.is_prose and is_in_source(column)):
                column.role, column.name = "tag", column.header.lower()
    for column in columns.of("in-source") + columns.of("text"):
        column.role = "" if columns.of("source") else "source"
    for column in columns.of("segment"):
        # Translators' tools call the text itself a segment.
        is_text = not column.is_chosen and column.ends_as_sentences and is_in_source(column)
        if is_text and not columns.of("source"):
            column.role = "source"
    if columns.of("source") or options.expects == "scores":
        return []
    are_told_apart = all(direction) and scripts_differ(*direction)
    has_other_texts = columns.of("reference", "translation", "target")
    adds_by_id = options.stored_keys and not are_told_apart
    if columns.of("segment") and (options.expects == "ratings" or adds_by_id):
        return []
    has_numbers = options.expects != "texts" and any(column.is_numeric for column in columns)
    fitting = [
        column
        for column in columns.of("")
        if column.sample and not column.is_numeric and not column.is_ids and is_in_source(column)
        if column.is_prose or (are_told_apart and not has_numbers and not columns.of("score"))
        if are_told_apart or not words.is_system_name(column.typed)
    ]
    plain = [column for column in fitting if not _is_remark(column) and not _is_tag_name(column)]
    full = [column for column in plain if column.share_filled > 0.5]
    # A column of social media posts may well be called "comment".
    if not full and not columns.of("score") and not (has_other_texts and columns.of("segment")):
        full = [column for column in fitting if column.is_prose and column.share_filled >= 0.9]
    fitting = full or ([] if columns.of("score") else plain)
    if has_numbers or columns.of("score") or len(fitting) > 1:
        fitting = [column for column in fitting if column.ends_as_sentences or not column.is_labels]
    if not fitting or (options.adds_system and not are_told_apart):
        return []
    fitting[0].role = "source"
    if len(fitting) == 1 or not has_header or (options.expects == "study" and not are_told_apart):
        return []
    choices = [Choice(c.header, "columns", f"{c.header}=source") for c in fitting]
    return [Question("Which column holds the source text?", choices)]


def _is_tag_name(column: DraftColumn) -> bool:
    return bool(_TAG_WORDS.search(column.typed))


def _is_remark(column: DraftColumn) -> bool:
    if words.mentions(column.typed, words.COMMENTS | words.ERRORS):
        return True
    return not words.is_system_name(column.typed) and column.is_remarks


def settle_targets(
    columns: Columns, direction: Direction, options: ReadOptions, *, has_header: bool
) -> None:
    has_row_each = any(not column.name for column in columns.of("system"))
    if not has_row_each:
        columns.guess_again("translation", instead="output")
    for column in columns.of("target"):
        if has_row_each and not columns.of("translation"):
            column.role = "translation"
        elif meaning_of(column.typed) == "target" and columns.of("reference") and not has_row_each:
            column.role = "output"
        else:
            column.role, column.is_unsure = "reference", True
    for column in columns.of(""):
        is_edit = options.expects != "texts" and words.mentions(column.typed, words.POST_EDITS)
        if is_edit and column.is_prose and not _is_remark(column):
            column.role = "post-edit"
        elif not _holds_translations(column, columns, direction[1], options):
            continue
        elif not has_row_each:
            column.role = "output" if has_header or columns.of("reference") else "reference"
        elif not columns.of("translation") and column.is_prose:
            segments = columns.segment_keys()
            is_shared = len(set(segments)) < len(segments) and column.follows(segments)
            column.role = (
                "" if is_shared and not words.is_system_name(column.typed) else "translation"
            )
    if not columns.of("output", "translation"):
        columns.guess_again("post-edit", instead="output")
    if options.adds_system:
        _take_as_system(columns, options)


def _holds_translations(
    column: DraftColumn, columns: Columns, target: str, options: ReadOptions
) -> bool:
    """A bad system is one too: it may copy the source, or say the same thing every time."""
    if not column.sample or column.is_numeric or _is_remark(column):
        return False
    in_target, is_tag_name = column.share_in(target), _is_tag_name(column)
    is_system = words.is_system_name(column.typed) or column.typed in options.stored_systems
    if is_system and (column.is_prose or (in_target and not is_tag_name)):
        return True
    if is_tag_name or (options.expects in ("ratings", "scores") and not columns.of("source")):
        return False
    if all(map(looks_lost, column.sample)):
        return True  # The damage is then reported.
    sources, references = (
        [text for other in columns.of(role) for text in other.sample[:3]]
        for role in ("source", "reference")
    )
    if sources and set(sources) <= set(column.sample):
        return not _SOURCE_WORDS.search(column.typed)
    if not in_target:
        return False
    if set(references) & set(column.sample) or (in_target >= 0.5 and column.ends_as_sentences):
        return True
    texts = references or sources
    if in_target < 0.5 or len(set(column.sample)) <= len(column.sample) / 2:
        return False
    if texts and 4 * mean(map(len, column.sample)) < min(map(len, texts)):
        return False  # These are labels, though of several words.
    is_word_list = any(not other.is_prose for other in columns.of("source", "reference"))
    return column.is_prose or (is_word_list and len(column.sample) > 10)


def _take_as_system(columns: Columns, options: ReadOptions) -> None:
    """Where a system is being added, a lone column in the target language is that system."""
    guessed = [column for column in columns if not column.is_chosen]
    if not columns.of("output", "translation"):
        fitting = [column for column in guessed if column.role == "reference"] or guessed
        if fitting and meaning_of(fitting[-1].typed) in (None, "target"):
            fitting[-1].role = "output"
    outputs = columns.of("output")
    if len(outputs) == 1 and outputs[0] in guessed:
        outputs[0].name = options.system_name


def name_texts(columns: Columns, options: ReadOptions, *, shorten: bool) -> None:
    """With `shorten`, the system in `Google translation` is Google."""
    label_references(columns)
    for column in columns.of("tag", "judge-attribute"):
        column.name = column.name or column.header.lower()
    for column in columns.of("output"):
        if column.name:
            continue
        column.name = _NESTED.sub("", " ".join(column.header.split()))
        if shorten and column.name not in options.stored_systems and not meaning_of(column.name):
            label = Label(column.name)
            label.drop(words.OUTPUTS)
            is_own = any(map(str.isalpha, label.rest)) and label.rest.casefold() != "machine"
            is_whole = label.text.startswith(label.rest) or label.text.rstrip(")]").endswith(
                label.rest
            )
            # The letters in OPUS-MT and mT5 are part of the name.
            if is_own and is_whole and not re.search(r"-MT\b|\bm[Tt]\d", column.name):
                column.name = label.rest
