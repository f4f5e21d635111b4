"""Decide whether the unfamiliar words above scores name systems, criteria, judges or segments."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from corpora.formats.headers import normalise_header
from importing.reading.options import DIMENSIONS, ReadOptions
from importing.reading.records import Choice, Question
from importing.reading.sheets import system_names, words
from importing.reading.sheets.contents import Columns, DraftColumn
from importing.reading.sheets.label import Label

_FIELDS = {"system": "system", "criterion": "name", "judge": "judge", "segment": "segment"}


@dataclass
class Heading:
    column: DraftColumn
    rest: str
    """The words that are not understood yet."""


def name_the_rest(
    headings: Sequence[Heading], columns: Columns, options: ReadOptions, *, is_form: bool
) -> list[Question]:
    """Unfamiliar words stand for whatever neither the sheet nor the header has said yet."""
    groups: dict[tuple[str, ...], list[Heading]] = defaultdict(list)
    for heading in headings:
        groups[heading.column.role, *_unsaid(heading.column, columns, options, is_form)].append(
            heading
        )
    questions = []
    for (role, *unsaid), group in groups.items():
        if role not in ("score", "metric"):
            for heading in group:
                system_names.tie_by_name(heading.column, heading.rest, columns)
            continue
        readings = _readings([heading.rest for heading in group], unsaid, columns, options, role)
        chosen = tuple(options.headers_name.replace(" ", "").split(","))
        reading = chosen if chosen in readings else next(iter(readings))
        for heading, names in zip(group, readings[reading], strict=True):
            for dimension, name in zip(reading, names, strict=True):
                _set(heading.column, dimension, name)
        if len(readings) > 1 and chosen not in readings:
            questions.append(_question(group, list(readings)))
    return questions


def _unsaid(
    column: DraftColumn, columns: Columns, options: ReadOptions, is_form: bool
) -> list[str]:
    is_judged = column.role != "metric"
    is_open = {
        "system": not columns.of("system", "translation") and not column.system,
        "criterion": not columns.of("criterion", "metric-name") and not column.name,
        "judge": is_judged
        and not (columns.of("judge") or options.judge or column.judge or is_form),
        "segment": is_judged and not columns.of("segment", "source") and not column.segment,
    }
    return [dimension for dimension, unsaid in is_open.items() if unsaid]


def _set(column: DraftColumn, dimension: str, name: str) -> None:
    if dimension == "criterion":
        name = f"{column.name} {name}".strip()
        name = words.criterion_key(name) if column.role == "score" else name
    elif name.isdecimal() and dimension != "segment":
        name = f"{dimension.capitalize()} {name}"
    setattr(column, _FIELDS[dimension], name)


Readings = dict[tuple[str, ...], list[tuple[str, ...]]]
"""Each header's names, by the dimensions that they could stand for. The likeliest is first."""


def _readings(
    rests: list[str], unsaid: list[str], columns: Columns, options: ReadOptions, role: str
) -> Readings:
    whole: list[tuple[str, ...]] = [(rest,) for rest in rests]
    given = options.headers_name.replace(" ", "").split(",")
    if len(given) == 1 and given[0] in unsaid:
        return {(given[0],): whole}
    open_to_words = [dimension for dimension in unsaid if dimension != "segment"]
    if len(open_to_words) > 1 and (pairs := as_pairs(rests)):
        first, second = (
            _evident(list(side), open_to_words, options) for side in zip(*pairs, strict=True)
        )
        orders = [
            order
            for order in permutations(open_to_words, 2)
            if order == tuple(given) or (first in ("", order[0]) and second in ("", order[1]))
        ]
        if "criterion" in unsaid and (first or second):
            orders = [order for order in orders if "criterion" in order][:1] or orders
        # "Bing formal" and "Google casual" may be the whole names of systems.
        unsplit: Readings = {("system",): whole} if unsaid[:2] == ["system", "judge"] else {}
        if "judge" in (first, second):
            unsplit = {}
        if orders:
            return unsplit | dict.fromkeys(orders, pairs)
    likely = _likely(rests, unsaid, columns, options, role)
    return {(dimension,): whole for dimension in likely}


def _evident(names: Sequence[str], unsaid: Sequence[str], options: ReadOptions) -> str:
    distinct = set(names)
    systems = [n for n in distinct if system_names.looks_like_one(n) or n in options.stored_systems]
    evidence = {
        "judge": all(map(words.is_judge_name, distinct)),
        "system": 2 * len(systems) >= len(distinct),
        "criterion": any(map(words.could_be_a_quality, distinct)),
    }
    return next((found for found, holds in evidence.items() if holds and found in unsaid), "")


def _likely(
    rests: list[str], unsaid: list[str], columns: Columns, options: ReadOptions, role: str
) -> list[str]:
    are_numbers = all(map(str.isdecimal, rests))
    scores = columns.of(role)
    if "segment" in unsaid and are_numbers and columns.of("system", "judge") and len(rests) > 2:
        return ["segment"]
    unsaid = [dimension for dimension in unsaid if dimension != "segment"]
    if evident := _evident(rests, unsaid, options):
        return [evident]
    if role == "metric":
        is_plain = options.metric and "system" in unsaid
        return ["system" if is_plain or ("criterion" not in unsaid and unsaid) else "criterion"]
    if "criterion" in unsaid and not are_numbers:
        others = [column for column in scores if column.name]
        is_like_others = others and (len(others) < len(scores) or "system" not in unsaid)
        if is_like_others or len(set(rests)) == 1:
            return ["criterion"]
    if "system" in unsaid and any(column.system for column in scores):
        return ["system"]
    if are_numbers:
        unsaid = [dimension for dimension in unsaid if dimension != "criterion"]
    elif "system" in unsaid and "criterion" not in unsaid:
        return ["system"]
    return unsaid or ["criterion"]


def as_pairs(rests: Sequence[str]) -> list[tuple[str, ...]]:
    """Cut each name in two, where every first half then goes with every second half."""
    starts = [[match.start() for match in words.WORD.finditer(rest)] for rest in rests]
    for cut in (-1, 1, -2, 2):
        if all(len(found) > abs(cut) for found in starts):
            pairs: list[tuple[str, ...]] = [
                (Label(f"{rest[: found[cut]]}\0").rest, Label(f"\0{rest[found[cut] :]}").rest)
                for rest, found in zip(rests, starts, strict=True)
            ]
            firsts, seconds = (
                set(map(normalise_header, side)) for side in zip(*pairs, strict=True)
            )
            is_grid = len(firsts) * len(seconds) == len(set(map(normalise_header, rests)))
            if is_grid and len(firsts) > 1 and len(seconds) > 1:
                return pairs
    return []


def _question(group: Sequence[Heading], readings: Sequence[tuple[str, ...]]) -> Question:
    examples = ", ".join(f"“{rest}”" for rest in list(dict.fromkeys(h.rest for h in group))[:4])
    choices = [
        Choice(
            ", then ".join(DIMENSIONS[dimension] for dimension in reading).capitalize(),
            "headers_name",
            ",".join(reading),
        )
        for reading in readings
    ]
    return Question(f"What do {examples} name in the headers of the scores?", choices)
