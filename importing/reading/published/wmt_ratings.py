"""WMT's human evaluation file: a line for each segment, with every system's text and scores."""

from collections.abc import Sequence
from typing import Any

from annotation.formats.exported import ESA_SPANS
from annotation.formats.marks import marks_from_json
from annotation.formats.scores import json_number
from ground.errors import InputError
from importing.reading.corpus import ReadSegment
from importing.reading.published.lines import PublishedLine
from importing.reading.rating_records import CriterionRecord, RatingRecord, RatingsFile
from importing.reading.records import Part

JOINT = "_#_"
"""It joins the language pair, domain, document and paragraph in an id."""
_HUMAN = ("refA", "refB", "refC", "refPE")


def add_rated_segments(part: Part, lines: Sequence[PublishedLine]) -> None:
    if not lines:
        return
    ratings = part.ratings = RatingsFile(lines[0].file, "wmt-jsonl", len(lines))
    ratings.criteria["score"] = CriterionRecord(scale=(0, 100))
    entries = [_entry(line) for line in lines]
    for line, entry in zip(lines, entries, strict=True):
        for system, given in line.mapping("scores").items():
            if system not in entry.translations or not isinstance(given, list):
                raise line.error(f"“{system}” lacks its translation or its list of scores.")
            for answer in given:
                ratings.ratings += _ratings(line, entry, system, answer)
    if any(rating.marks for rating in ratings.ratings):
        ratings.criteria[ESA_SPANS] = CriterionRecord(kind="spans", lower_is_better=True)
    ratings.ratings = [rating for rating in ratings.ratings if rating.criterion in ratings.criteria]
    part.corpus.add(entries)
    ratings.find_segments({entry.key: entry for entry in entries})


def _entry(line: PublishedLine) -> ReadSegment:
    key = line.text("doc_id")
    pieces = key.split(JOINT)
    entry = ReadSegment(line.file, line.row, key, line.text("src_text", required=True))
    if len(pieces) > 3:
        entry.document, entry.tags = JOINT.join(pieces[:-1]), {"domain": pieces[1]}
    for system, text in line.mapping("tgt_text").items():
        if text is not None:
            entry.translations[system] = line.as_text(text, system)
    entry.references = {name: text for name in _HUMAN if (text := entry.translations.get(name))}
    return entry


def _ratings(
    line: PublishedLine, entry: ReadSegment, system: str, answer: Any
) -> list[RatingRecord]:
    if not isinstance(answer, dict) or (score := json_number(answer.get("score"))) is None:
        raise line.error(f"A rating of “{system}” has no number for “score”.")
    who = line.row, entry.key, system, line.as_text(answer.get("annotator"), "annotator")
    # The spans count from the start of the text as it was, with any spaces before it.
    shown = str(line.fields["tgt_text"][system])
    lead = len(shown) - len(shown.lstrip())
    try:
        marks = marks_from_json(answer.get("errors") or [], shown)
    except InputError as error:
        raise line.error(error.message) from None
    text = entry.translations[system]
    for place, mark in enumerate(marks):
        start, end = (min(max(at - lead, 0), len(text)) for at in (mark.start, mark.end))
        marks[place] = mark._replace(start=start, end=end, text=text[start:end])
    return [RatingRecord(*who, "score", score), RatingRecord(*who, ESA_SPANS, marks=marks)]
