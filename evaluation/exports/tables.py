"""What the judges said, row by row. Judges are pseudonyms throughout."""

import json
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby

from annotation.formats.exported import TAG_PREFIX
from annotation.formats.scores import write_scale
from annotation.kinds.mqm import penalty
from annotation.kinds.post_edit import PostEdit
from annotation.kinds.registry import KINDS, kind_of
from annotation.kinds.roles import ADDED, EVENT, Roles
from annotation.kinds.spans import Spans
from annotation.models import Campaign, Criterion
from annotation.prefilling.outcomes import outcomes
from annotation.ratings import exclusion_note
from annotation.skips import uneven_segments
from evaluation.exports.drafts import drafts_table
from evaluation.exports.history import comments_table, judgements_table
from evaluation.exports.rated import Rated, answer_cells, campaign_segments, plain_number, rated
from evaluation.exports.withdrawn import withdrawn_table
from evaluation.frames.slices import chosen_judges, chosen_segments
from ground.errors import InputError
from ground.tables import Cell, Column, Row, Table

Options = Mapping[str, str]
WHO = [Column("segment", "Segment"), Column("system", "System"), Column("judge", "Judge")]


def _who(rating: Rated) -> dict[str, Cell]:
    return {"segment": rating.segment.key, "system": rating.system, "judge": rating.judge}


def _details(*keys: str) -> list[Column]:
    return [Column(key, key, for_readers=False) for key in keys]


def _chosen(
    campaign: Campaign, options: Options, kind: str = ""
) -> tuple[Iterator[Rated], list[str]]:
    """The ratings in the options' slice, of one kind if that is given, and the notes on them."""
    criteria = list(campaign.criteria.all())
    keys = [criterion.key for criterion in criteria]
    if (key := options.get("criterion")) and key not in keys:
        raise InputError(f"There is no criterion “{key}”. This campaign has: {', '.join(keys)}.")
    wanted = {c.id for c in criteria if kind in ("", c.kind) and (not key or key == c.key)}
    segment_ids, note = chosen_segments(campaign.dataset, options)
    ratings = rated(campaign, segment_ids) if wanted else ()
    judge_ids, judges_note = chosen_judges(campaign, options.get("judges", ""))
    if judge_ids is not None:
        judges = {judge.pseudonym for judge in campaign.judges.filter(id__in=judge_ids)}
        ratings = (rating for rating in ratings if rating.judge in judges)
    notes = list(filter(None, [note, judges_note, exclusion_note(campaign)]))
    return (rating for rating in ratings if rating.criterion.id in wanted), notes


def ratings_table(campaign: Campaign, options: Options) -> Table:
    """A row for each rating that counts. The further columns let it be imported without loss."""
    kinds = set(campaign.criteria.values_list("kind", flat=True))
    dataset = campaign.dataset
    target = dataset.target_language
    columns = [*WHO, Column("criterion", "Criterion"), Column("score", "Score")]
    columns += [Column("note", "Note"), *_details("document", "type", "scale", "better")]
    columns += _details("screen", "slot", "second_score", "ruling")
    uneven = {
        segment.key for segment in dataset.segments.in_bulk(uneven_segments(campaign)).values()
    }
    if uneven:
        columns += _details("in_scores")
    for name, kind in KINDS.items():
        columns += _details(*kind.export_columns) if name in kinds else []
    if PostEdit.name in kinds and options.get("text") != "no":
        columns.append(Column("edit", "Post-edit", language=target, for_readers=False))
    columns += _details("comment")
    tag_sets = campaign_segments(campaign).order_by().values_list("tags", flat=True).distinct()
    tags = sorted({tag for tags in tag_sets.iterator(2000) for tag in tags})
    columns += _details(*(TAG_PREFIX + tag for tag in tags))
    if dataset.has_text and options.get("text") != "no":
        columns += [
            Column("source", "Source", language=dataset.source_language, for_readers=False),
            Column("translation", "Translation", language=target, for_readers=False),
            *_details("source_language", "target_language"),
        ]
    ratings, notes = _chosen(campaign, options)
    rows = _rating_rows(campaign, ratings)
    if uneven:
        rows = ({**row, "in_scores": row["segment"] not in uneven} for row in rows)
    return Table("ratings", "Ratings", columns, rows, notes)


def _rating_rows(campaign: Campaign, chosen: Iterator[Rated]) -> Iterator[Row]:
    dataset = campaign.dataset
    about = {criterion.id: _about(criterion) for criterion in campaign.criteria.all()}
    for _, group in groupby(chosen, lambda r: (r.segment.key, r.system, r.judge, r.screen)):
        ratings = list(group)
        first = ratings[0]
        tags = {r.criterion.key: r.given.choices for r in ratings if r.given.choices is not None}
        shared: dict[str, Cell] = {
            **_who(first),
            **{TAG_PREFIX + tag: value for tag, value in first.segment.tags.items()},
            "document": first.segment.document,
            "screen": first.screen,
            "slot": first.slot,
            "error_tags": json.dumps(tags, ensure_ascii=False) if tags else None,
            "comment": first.comment or None,
            "source": first.segment.source,
            "translation": first.translation,
            "source_language": dataset.source_language,
            "target_language": dataset.target_language,
        }
        # Error tags and ESA's spans ride on the rows of the scores, so that each row is a rating.
        scored = [r for r in ratings if kind_of(r.criterion).has_score]
        spans = next(
            (r for r in scored if kind_of(r.criterion).is_aside and r.ruling is None), None
        )
        if spans and len(scored) > 1:
            scored.remove(spans)
            shared |= kind_of(spans.criterion).cells(spans.given) | _second_errors(spans)
        for rating in scored or ratings[:1]:
            yield shared | about[rating.criterion.id] | _answer(rating)


def _about(criterion: Criterion) -> dict[str, Cell]:
    low, high = criterion.minimum, criterion.maximum
    kind = "scale" if criterion.kind == PostEdit.name else criterion.kind
    return {
        "criterion": criterion.key,
        "type": "nominal" if criterion.is_nominal else kind,
        "scale": None if low is None or high is None or low == high else write_scale(low, high),
        "better": "lower" if criterion.lower_is_better else "higher",
    }


def _answer(rating: Rated) -> dict[str, Cell]:
    return {
        **answer_cells(rating.criterion, rating.given),
        **_second_errors(rating),
        "second_score": rating.second and plain_number(rating.second.value),
        "ruling": plain_number(rating.ruling),
    }


def _second_errors(rating: Rated) -> dict[str, Cell]:
    cells = kind_of(rating.criterion).cells(rating.second) if rating.second else {}
    return {"second_errors": cells["errors"]} if "errors" in cells else {}


def spans_table(campaign: Campaign, options: Options) -> Table:
    columns = [
        *WHO,
        Column("criterion", "Criterion", for_readers=False),
        Column("side", "In"),
        *_details("start", "end"),
        Column("text", "Marked text", language=campaign.dataset.target_language),
        Column("severity", "Severity"),
        Column("category", "Category"),
        Column("penalty", "Penalty", digits=1),
    ]
    ratings, notes = _chosen(campaign, options, Spans.name)
    rows = (
        _who(rating)
        | mark._asdict()
        | {"criterion": rating.criterion.key}
        | {"penalty": penalty(rating.criterion.weights, mark.category, mark.severity)}
        for rating in ratings
        for mark in rating.given.marks
    )
    notes.append("Start and end count code points from 0; the end is not included.")
    return Table("spans", "Error spans", columns, rows, notes)


def prefilled_table(campaign: Campaign, options: Options) -> Table:
    language = campaign.dataset.target_language
    columns = [*WHO, Column("outcome", "The judge"), Column("side", "In")]
    for prefix, title in (("prefilled_", "Prefilled"), ("", "Final")):
        columns += [
            *_details(f"{prefix}start", f"{prefix}end"),
            Column(f"{prefix}text", f"{title} text", language=language),
            *(Column(prefix + name, f"{title} {name}") for name in ("severity", "category")),
        ]
    ratings, notes = _chosen(campaign, options, Spans.name)
    rows = (
        _who(rating)
        | {"outcome": name, "side": old and old.side}
        | {f"prefilled_{key}": cell for key, cell in (old._asdict() if old else {}).items()}
        | (new._asdict() if new else {})
        for rating in ratings
        if rating.prefilled is not None
        for name, old, new in outcomes(rating.prefilled, rating.given.marks)
    )
    notes.append("An error was changed if a final one overlaps it, and is not just the same.")
    return Table("prefilled", "Prefilled errors", columns, rows, notes)


def fillers_table(campaign: Campaign, options: Options) -> Table:
    columns = [*WHO, Column("event", "Event"), Column("role", "Role"), *_details("start", "end")]
    columns += [Column("text", "Marked text"), Column("verdict", "Verdict")]
    ratings, notes = _chosen(campaign, options, Roles.name)

    def rows() -> Iterator[Row]:
        for rating in ratings:
            event = 0
            for filler in Roles(rating.criterion).as_sent(rating.given):
                is_added = filler["verdict"] == ADDED
                event += filler["role"] == EVENT and not is_added
                yield _who(rating) | filler | {"event": None if is_added else event}

    notes.append("What was added is marked in the translation, and the rest in the source.")
    return Table("fillers", "Marked events and roles", columns, rows(), notes)


def edits_table(campaign: Campaign, options: Options) -> Table:
    language = campaign.dataset.target_language
    columns = [
        *WHO,
        Column("translation", "Translation", language=language),
        Column("edit", "Post-edit", language=language),
        Column("hter", "HTER", digits=1),
    ]
    ratings, notes = _chosen(campaign, options, PostEdit.name)
    rows = (
        _who(r) | {"translation": r.translation, "edit": r.given.text, "hter": r.given.value}
        for r in ratings
    )
    return Table("edits", "Post-edits", columns, rows, notes)


CAMPAIGN_TABLES: dict[str, Callable[[Campaign, Options], Table]] = {
    "ratings": ratings_table,
    "spans": spans_table,
    "prefilled": prefilled_table,
    "fillers": fillers_table,
    "edits": edits_table,
    "drafts": drafts_table,
    "comments": comments_table,
    "judgements": judgements_table,
    "withdrawn": withdrawn_table,
}
