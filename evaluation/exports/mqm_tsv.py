"""Error spans in the layout of Google's MQM files, which Marot and mt-metrics-eval read."""

import json
from collections import Counter
from collections.abc import Iterator

from annotation.formats.marks import Mark, category_name
from annotation.formats.mqm_cells import write_cell, write_sentence
from annotation.kinds.spans import Spans
from annotation.models import Campaign
from annotation.skips import uneven_segments
from evaluation.exports.rated import Rated, campaign_segments, rated
from evaluation.tables.labels import provenance
from ground.batching import batched
from ground.errors import InputError

HEADER = "system doc doc_id seg_id rater source target category severity comment"


def write_mqm(campaign: Campaign, *, with_comments: bool = True) -> Iterator[bytes]:
    criterion = campaign.criteria.filter(kind=Spans.name).first()
    if criterion is None:
        raise InputError(f"MQM TSV holds error spans, and the campaign “{campaign}” has none.")
    # Further columns, which other tools ignore, for what the layout has no place for.
    # The weights' bare quotation marks also show on import that those of sentences wrap no cell.
    weights = json.dumps(criterion.weights, sort_keys=True)
    further = {"provenance": provenance(campaign), "weights": weights}
    # Other tools average every row, which would favour a system whose hardest text was skipped.
    in_scores = set(campaign_segments(campaign).values_list("id", flat=True))
    in_scores -= uneven_segments(campaign)
    ratings = (each for each in rated(campaign, in_scores) if each.criterion.id == criterion.id)
    lines = _lines(ratings, {name: cell for name, cell in further.items() if cell}, with_comments)
    return ("".join(batch).encode() for batch in batched(lines))


def _lines(ratings: Iterator[Rated], further: dict[str, str], with_comments: bool) -> Iterator[str]:
    yield "\t".join([*HEADER.split(), *further]) + "\n"
    numbers: Counter[str] = Counter()
    last = None
    for rating in ratings:
        segment = rating.segment
        document = segment.document or segment.key
        if segment.key != last:
            last = segment.key
            numbers[document] += 1
        who = [rating.system, document, str(numbers[document]), segment.key, rating.judge]
        for index, error in enumerate(_errors(rating)):
            comment = rating.comment if with_comments and not index else ""
            rest = comment, *further.values()
            yield "\t".join([*map(write_cell, who), *error, *map(write_cell, rest)]) + "\n"


def _errors(rating: Rated) -> list[list[str]]:
    """The cells for source, target, category and severity."""
    source, target = rating.segment.source, rating.translation
    return [
        [
            _with_span(source, mark, "source"),
            _with_span(target, mark, "translation"),
            write_cell(category_name(mark.category or _usual_category(mark))),
            write_cell(mark.severity.capitalize()),
        ]
        for mark in rating.given.marks
    ] or [[write_sentence(source), write_sentence(target), "No-error", "No-error"]]


def _usual_category(mark: Mark) -> str:
    return "accuracy/omission" if mark.side == "missing" else "other"


def _with_span(text: str, mark: Mark, side: str) -> str:
    return write_sentence(text, (mark.start, mark.end) if mark.side == side and text else None)
