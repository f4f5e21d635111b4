"""Tie each score to the translation that it is about, by the system's name or by its place."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

from rapidfuzz.distance import DamerauLevenshtein

from importing.reading.options import ReadOptions
from importing.reading.records import Choice, Question, SheetColumn
from importing.reading.sheets import words
from importing.reading.sheets.contents import Columns, DraftColumn
from importing.reading.sheets.label import Label

_GENERIC = words.OUTPUTS | {"system", "sys", "model", "engine", "platform", "candidate"}


def looks_like_one(name: str) -> bool:
    is_letter = len(name) == 1 and name.isupper()
    return is_letter or words.is_system_name(name)


def known_systems(columns: Columns, options: ReadOptions) -> dict[str, str]:
    """The names that a header may use, by their words run together."""
    slots = [column for column in columns.of("system") if column.name]
    outputs = columns.of("output")
    if len(slots) == len(outputs):
        for slot, output in zip(slots, outputs, strict=True):
            slot.name = slot.name if slot.is_chosen else output.name
    stored = () if columns.of("system") else options.stored_systems
    names = [*stored, *(column.name for column in outputs or slots)]
    return {
        "".join(words.words_in(name)): name
        for name in names
        if words.role_named(name) not in ("translation", "target")
    }


def rated_humans(columns: Columns) -> dict[str, str]:
    """Beside `Google fluency`, `Human fluency` rates a human translation as one more system."""
    headers = [column.typed for column in columns.of("score")]
    outputs = [column.name for column in columns.of("output")]
    others = [header for header in headers if not words.mentions(header, words.HUMANS)]
    if columns.of("system") or not any(
        words.is_system_name(header) or systems_named(header, outputs) for header in others
    ):
        return {}
    names: dict[str, str] = {}
    for header in headers:
        if not words.is_system_name(header) and not systems_named(header, outputs):
            typed = Label(header).take(lambda found: found[0] in words.HUMANS, 1)
            names |= {typed.casefold(): typed} if typed else {}
    references = columns.of("reference")
    if len(names) == len(references) == 1 and not references[0].is_chosen:
        references[0].name = min(names.values())
    return names


def spelt_as(typed: str, names: Sequence[str]) -> str:
    """The one name that this is short for, or is a misspelling of."""
    own = set(words.words_in(typed)) - _GENERIC
    short = "".join(word for word in words.words_in(typed) if word in own)
    if not short:
        return ""
    spellings = {name: [w for w in words.words_in(name) if w not in _GENERIC] for name in names}
    tests = (
        lambda other: "".join(other) == short,
        lambda other: own <= set(other),
        lambda other: len(short) > 1 and short == "".join(word[0] for word in other),
        lambda other: len(short) > 2 and "".join(other).startswith(short),
        lambda other: own - set(other) == {"translate"} or own - set(other) == {"translator"},
        lambda other: _is_misspelt(short, "".join(other)),
        lambda other: typed.isupper() and _is_abbreviation(short, "".join(other)),
    )
    for fits in tests:
        if found := [name for name, other in spellings.items() if other and fits(other)]:
            return found[0] if len(found) == 1 else ""
    return ""


def systems_named(text: str, systems: Sequence[str]) -> set[str]:
    """The systems that a note speaks of. `Bing` means each of Bing's, and `FB` is Facebook."""
    found = set(words.words_in(text))
    named = {name for name in systems if len(name) > 1 and set(words.words_in(name)) <= found}
    named = named or {
        n for n in systems if len(n) > 1 and found.intersection(words.words_in(n)[:1])
    }
    capitals = [word for word in words.WORD.findall(text[:200]) if word.isupper() and len(word) > 1]
    return (named | {spelt_as(word, systems) for word in capitals}) - {""}


def _is_misspelt(one: str, other: str) -> bool:
    has_same_digits = [c for c in one if c.isdigit()] == [c for c in other if c.isdigit()]
    is_close = len(other) > 4 and DamerauLevenshtein.distance(one, other) == 1
    # The last letter is what tells "Team A" from "Team B".
    return has_same_digits and is_close and (len(one) != len(other) or one[:-1] != other[:-1])


def _is_abbreviation(short: str, name: str) -> bool:
    letters = iter(name)
    return 1 < len(short) < 5 and short[0] == name[0] and all(c in letters for c in short)


def tie_to_outputs(rests: dict[DraftColumn, str], columns: Columns) -> dict[DraftColumn, str]:
    """Give a system to the columns that lack one, and return what is left of their headers."""
    texts = columns.of("output") or [column for column in columns.of("system") if column.name]
    names = [column.name for column in texts]
    rests = dict(rests)
    for column, rest in rests.items():
        is_numbered = len(texts) > 1 or not rest.isdecimal()
        if not column.system and is_numbered and (name := spelt_as(rest, names)):
            column.system, rests[column] = name, ""
    loose = [column for column in rests if not column.system]
    if len(texts) == 1:
        for column in loose:
            if not looks_like_one(rests[column]):
                column.system = names[0]
    elif texts:
        _tie_by_place(loose, rests, texts)
        _tie_by_code(rests, names)
    return rests


def _tie_by_code(rests: dict[DraftColumn, str], names: Sequence[str]) -> None:
    """Headers may call the translations by their initials, or count them as 1, 2 or A, B."""
    loose = [column for column in rests if not column.system and column.role == "score"]
    unrated = [name for name in names if all(column.system != name for column in rests)]
    codes = {column: _code_in(rests[column]) for column in loose}
    by_initials = {
        code: name
        for name in unrated
        for initials in ["".join(word[:1] for word in words.words_in(name))]
        for code in (initials, initials[:1])
    }
    by_number = {str(number): name for number, name in enumerate(names, 1)}
    by_letter = dict(zip(ascii_lowercase, names, strict=False))
    fitting = [
        systems
        for meanings in (by_initials, by_number, by_letter)
        for systems in [[meanings.get(code, "") for code in codes.values()]]
        if set(systems) == set(unrated) and len(set(codes.values())) == len(unrated)
    ]
    if fitting and all(systems == fitting[0] for systems in fitting):
        for column, system in zip(loose, fitting[0], strict=True):
            column.system, rests[column] = system, ""


def _code_in(rest: str) -> str:
    """`System B` has the code b."""
    found = words.words_in(rest)
    return "".join([word for word in found if word not in _GENERIC] or found)


def _tie_by_place(
    loose: Sequence[DraftColumn], rests: dict[DraftColumn, str], texts: Sequence[DraftColumn]
) -> None:
    """Scores stand after their translation, or before it, or repeat in the translations' order."""
    scores = [column for column in rests if column.role in ("score", "metric")] or list(rests)
    if not loose or not scores:
        return
    if scores[0].place < texts[0].place:
        beside = {c: next((t for t in texts if t.place > c.place), texts[-1]) for c in rests}
    else:
        beside = {c: next((t for t in texts[::-1] if t.place < c.place), texts[0]) for c in rests}
    is_interleaved = len({beside[column] for column in scores}) > 1
    kinds = {column: (column.use, rests[column].casefold()) for column in loose}
    counts, seen = Counter(kinds.values()), Counter[object]()
    blocks = {(beside[column], rests[column].casefold()) for column in loose if rests[column]}
    is_own_name = (
        len(blocks) == len({text for text, _ in blocks}) == len({r for _, r in blocks}) > 1
    )
    for column in loose:
        # A lone column of notes is about the whole row, and so is any lone column at the end.
        is_apart = column.role == "comment" or column.place > scores[-1].place
        if is_interleaved and not (is_apart and counts[kinds[column]] == 1):
            column.system = beside[column].name
            rests[column] = "" if is_own_name else rests[column]
        elif counts[kinds[column]] == len(texts):
            column.system = texts[seen[kinds[column]]].name
            seen[kinds[column]] += 1


def tie_by_name(column: DraftColumn, rest: str, columns: Columns) -> None:
    """A comment or a list of errors is about a system or by a judge that the scores name."""
    for field in ("system", "judge"):
        names = list({getattr(score, field) for score in columns.of("score")} - {""})
        if not getattr(column, field):
            setattr(column, field, spelt_as(rest, names))


def tie_remarks_to_scores(columns: Columns) -> None:
    """Remarks whose header comes again belong to the scores that they follow."""
    remarks = columns.of("comment", "errors", "post-edit")
    counts = Counter(column.use for column in remarks)
    for column in [column for column in remarks if counts[column.use] > 1]:
        before = [score for score in columns.of("score") if score.place < column.place]
        is_among_scores = (
            any(other.place < before[-1].place for other in remarks) if before else False
        )
        follows_more = len(before) < len(columns.of("score"))
        if before and not column.is_chosen and (is_among_scores or follows_more):
            column.system = column.system or before[-1].system
            column.judge = column.judge or before[-1].judge


def ask_whose(columns: Columns, options: ReadOptions) -> list[Question]:
    """A score beside several systems' translations must be about one of them."""
    outputs = [column.name for column in columns.of("output")]
    systems = outputs or sorted({column.system for column in columns.of("score")} - {""})
    # A header that only says "Translation" is likelier to stand above the rated text.
    systems.sort(key=lambda name: not words.role_named(name))
    is_open = not any(score.system and not score.is_chosen for score in columns.of("score"))
    questions = []
    for column in columns.of("score", "metric", "errors", "post-edit"):
        if column.system or not systems or columns.of("translation"):
            continue
        if len(systems) == 1:
            column.system = systems[0]
            continue
        is_answer = column.role == "score" and (is_open or column.is_chosen)
        if is_answer and (options.expects != "texts" or column.is_chosen) and column.sample:
            none = Choice("None of them", "columns", f"{column.header}=tag")
            questions.append(_which_system(column, systems, none))
            column.system = systems[0]
        else:
            # Errors that are listed for the whole row are kept as a comment on it.
            is_remark = column.role == "errors" and bool(columns.of("score"))
            column.role, column.name, column.judge = "comment" if is_remark else "", "", ""
    return questions


def ask_about_strangers(columns: Columns, options: ReadOptions) -> list[Question]:
    """A system with scores and no text, beside one with text and no scores, may be the same."""
    scores = [column for column in columns.of("score") if column.sample]
    rated = {column.system for column in columns.of("score")}
    unrated = [column.name for column in columns.of("output") if column.name not in rated]
    known = {"", *options.stored_systems, *(c.name for c in columns.of("output", "reference"))}
    return [
        _which_system(column, [column.system, *unrated])
        for column in scores
        if unrated and column.system not in known and not column.is_chosen
    ]


def _which_system(column: DraftColumn, systems: Sequence[str], *others: Choice) -> Question:
    uses = {s: SheetColumn("", column.role, column.name, s, column.judge).use for s in systems}
    choices = [Choice(system, "columns", f"{column.header}={use}") for system, use in uses.items()]
    return Question(f"Which system does “{column.header}” score?", [*choices, *others])
