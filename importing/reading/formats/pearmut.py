"""Pearmut's log, with a line for each submitted document, or the same from its dashboard."""

import json
from typing import Any

from annotation.formats.marks import marks_from_json
from annotation.formats.scores import json_number
from corpora.formats.files import InputFile, decode
from corpora.formats.headers import FIRST_REFERENCE
from ground.errors import InputError
from importing.reading.corpus import ReadSegment
from importing.reading.options import ReadOptions
from importing.reading.rating_records import ONLY_SYSTEM, CriterionRecord, RatingRecord, RatingsFile
from importing.reading.sheets.words import criterion_key
from importing.reading.spelling import same_text, same_words

_RESET = "__RESET__"
_NOT_STUDY_ITEMS = ("welcome_", "random_", "goodbye_")
_TAGS = ("domain", "bucket")

JsonObject = dict[str, Any]


def read_pearmut(file: InputFile, options: ReadOptions) -> RatingsFile:
    result = RatingsFile(file.name, "pearmut")
    entries = _entries(result, decode(file))
    result.rows_read = len(entries)
    unnamed: dict[tuple[str, ...], int] = {}
    for row, entry in _current(result, entries):
        before = len(result.ratings)
        try:
            _read_document(result, row, entry, unnamed)
        except InputError as error:
            raise result.error(error.message, row) from None
        except UnicodeError:
            raise result.error("A text here has half of a character.", row) from None
        if len(result.ratings) == before:
            result.leave_out(row, "a form, a tutorial or an attention check")
    _settle_spans(result)
    return result


def _entries(result: RatingsFile, text: str) -> list[tuple[int, JsonObject]]:
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError):
        whole = None
    if isinstance(whole, dict) and "user_id" not in whole:
        if len(whole) != 1:
            raise result.error("The file has several campaigns. Download one at a time.")
        whole = next(iter(whole.values()))
    entries: list[tuple[int, Any]] = []
    if isinstance(whole, list):
        entries = list(enumerate(whole, 1))
    else:
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        entries = [(n, _line(result, n, line)) for n, line in enumerate(lines, 1) if line.strip()]
    for row, entry in entries:
        if not isinstance(entry, dict) or not {"user_id", "annotation"} <= entry.keys():
            raise result.error("A Pearmut entry has “user_id” and “annotation”.", row)
    return entries


def _line(result: RatingsFile, row: int, line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise result.error("This line is not valid JSON. The file may be cut off.", row) from None


def _current(
    result: RatingsFile, entries: list[tuple[int, JsonObject]]
) -> list[tuple[int, JsonObject]]:
    by_user: dict[str, dict[tuple[str, ...], tuple[int, JsonObject]]] = {}
    for row, entry in entries:
        work = by_user.setdefault(str(entry["user_id"]), {})
        place = str(entry.get("item_i", f"line {row}"))
        if entry["annotation"] == _RESET:
            for earlier in (*(number for number, _ in work.values()), row):
                result.leave_out(earlier, "the judge's work was reset")
            work.clear()
        elif place.startswith(_NOT_STUDY_ITEMS):
            result.leave_out(row, "a form, a tutorial or an attention check")
        else:
            # A dynamic campaign serves the same place again, with other systems.
            screen = place, *_systems_in(entry)
            if screen in work:
                result.leave_out(work[screen][0], "replaced by the same judge's later rating")
            work[screen] = row, entry
    return sorted((pair for work in by_user.values() for pair in work.values()), key=lambda p: p[0])


def _systems_in(entry: JsonObject) -> list[str]:
    items = entry["item"] if isinstance(entry.get("item"), list) else []
    texts = [item.get("tgt") for item in items if isinstance(item, dict)]
    answers = entry["annotation"] if isinstance(entry["annotation"], list) else []
    # The log may keep every system's text, and then only the answers say which were shown.
    shown = (a for a, t in zip(answers, texts, strict=False) if isinstance(t, dict))
    return sorted({system for answer in shown if isinstance(answer, dict) for system in answer})


def _read_document(
    result: RatingsFile, row: int, entry: JsonObject, unnamed: dict[tuple[str, ...], int]
) -> None:
    items, annotations = entry.get("item"), entry["annotation"]
    if not (
        isinstance(items, list) and isinstance(annotations, list) and len(items) == len(annotations)
    ):
        raise InputError("“item” and “annotation” are not lists of the same length.")
    if not all(isinstance(item, dict) for item in items):
        raise InputError("An entry of “item” is not an object.")
    # Each judge has their own `item_i`, so a document without ids is known by all of its text.
    sources = tuple(str(item.get("src", "")) for item in items)
    of_no_system = (item["tgt"] for item in items if isinstance(item.get("tgt"), str))
    number = unnamed.setdefault((*sources, *of_no_system), len(unnamed) + 1)
    keys = [str(item.get("item_id", f"{number}:{i}")) for i, item in enumerate(items, 1)]
    for key, source, item, annotation in zip(keys, sources, items, annotations, strict=True):
        if not isinstance(annotation, dict) or "validation" in item or "tgt" not in item:
            continue
        document = str(item.get("doc_id", keys[0] if len(items) > 1 else ""))
        tags = {name: str(item[name]) for name in _TAGS if item.get(name)}
        references = {FIRST_REFERENCE: str(item["ref"])} if item.get("ref") else {}
        segment = ReadSegment(result.name, row, key, source, document, tags, references)
        segment = result.segments.setdefault(key, segment)
        if not same_text(segment.source, source):
            raise InputError(f"Item {key} has another source here than in row {segment.row}.")
        texts = item["tgt"]
        if not isinstance(texts, dict):
            texts, annotation = {ONLY_SYSTEM: texts}, {ONLY_SYSTEM: annotation}
        for system, answers in annotation.items():
            if not isinstance(answers, dict) or not isinstance(texts.get(system), str):
                raise InputError(f"“{system}” lacks its translation or its answers.")
            _add_translation(segment, system, texts[system])
            who = row, key, system, str(entry["user_id"])
            _read_answers(result, who, answers, texts[system], str(entry.get("comment") or ""))


def _add_translation(segment: ReadSegment, system: str, text: str) -> None:
    """Ratings of two different texts must not be averaged as one translation's."""
    earlier = segment.translations.get(system)
    if earlier and text and not same_words(earlier, text):
        raise InputError(f"Segment {segment.key} has two different translations by {system}.")
    segment.translations[system] = earlier or text


def _read_answers(
    result: RatingsFile,
    who: tuple[int, str, str, str],
    answers: JsonObject,
    text: str,
    comment: str,
) -> None:
    sliders = answers.get("sliders") or {}
    if not isinstance(sliders, dict):
        raise InputError("“sliders” is not an object.")
    comment = "\n".join(filter(None, (comment, str(answers.get("textfield") or ""))))
    given = {criterion_key(name): value for name, value in sliders.items()}
    given = {k: v for k, v in {"score": answers.get("score"), **given}.items() if v is not None}
    for key, value in given.items():
        if (score := json_number(value)) is None:
            raise InputError(f"The {key} {json.dumps(value)[:60]} is not a JSON number.")
        result.criteria.setdefault(key, CriterionRecord(scale=(0, 100) if key == "score" else None))
        result.ratings.append(RatingRecord(*who, key, score, comment=comment))
    marks = marks_from_json(answers.get("error_spans") or [], text)
    if given or marks:
        result.ratings.append(RatingRecord(*who, "spans", marks=marks, comment=comment))


def _settle_spans(result: RatingsFile) -> None:
    """Pearmut logs an empty list of spans even where it never asked for any."""
    marks = [mark for rating in result.ratings for mark in rating.marks or ()]
    if not marks:
        result.ratings = [rating for rating in result.ratings if rating.marks is None]
        return
    key = "mqm" if any(mark.category for mark in marks) else "spans"
    result.criteria[key] = CriterionRecord(kind="spans", lower_is_better=True)
    for rating in result.ratings:
        if rating.marks is not None:
            rating.criterion = key
