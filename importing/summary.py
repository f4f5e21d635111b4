"""What an import does, as plain data that a page, the API and a command can all show."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import Any

from annotation.kinds.mqm import penalty
from annotation.kinds.registry import kind_of
from corpora.corrections import About
from importing.planning.plan import PartPlan, Plan
from importing.planning.ratings import RatingPlan
from importing.planning.texts import TextPlan
from importing.reading.records import Sheet

Summary = dict[str, Any]

_EXAMPLES = 3
_DIFFERENCES_SHOWN = 50
_TOTALLED = ("segments", "known_segments", "documents", "references", "translations", "retagged")


def summarise(plan: Plan) -> Summary:
    study, parts = plan.study, [_part(part) for part in plan.parts]
    notes = list(study.notes)
    for part in plan.parts:
        own = part.texts.corpus.notes + (part.ratings.file.notes if part.ratings else [])
        notes += [f"{part.dataset}: {note}" if len(parts) > 1 else note for note in own]
    return {
        **{key: sum(part[key] for part in parts) for key in _TOTALLED},
        "systems": list(dict.fromkeys(name for part in parts for name in part["systems"])),
        "zawgyi": [column for part in parts for column in part["zawgyi"]],
        "differences": sum(sum(part["differences"].values()) for part in parts),
        "withdrawn": sum(part["withdrawn"] for part in parts),
        "parts": parts,
        "columns": list(map(_described, study.sheets)),
        "left_out": [rows._asdict() for rows in study.left_out],
        "notes": list(dict.fromkeys(notes)),
    }


def _part(part: PartPlan) -> Summary:
    texts, dataset, differences = part.texts, part.dataset, part.differences()
    entries = texts.entries()
    translations = Counter(name for entry in entries for name in entry.translations)
    retagged = {entry.key for entry in texts.matched.values() if entry.tags}
    return {
        "part": part.name,
        "name": dataset.name,
        "dataset": dataset.pk,
        "source_language": dataset.source_language,
        "target_language": dataset.target_language,
        "has_text": dataset.has_text,
        "segments": len(texts.new),
        "known_segments": len(texts.matched),
        "sources": sum(bool(entry.source) for entry in texts.matched.values()),
        "documents": len({entry.document for entry in entries} - {""}),
        "references": sum(len(entry.references) for entry in entries),
        "translations": translations.total(),
        "systems": list(translations),
        "retagged": len(retagged | {d.segment for d in differences if d.kind == About.TAG}),
        "zawgyi": _converted(texts),
        "ratings": part.ratings and _ratings(part.ratings),
        "metrics": [
            {
                "id": scores.metric.pk,
                "key": scores.metric.key,
                "label": scores.metric.label,
                "scores": scores.found,
                "stored": len(scores.values),
            }
            for scores in part.scores
        ],
        "differences": dict(Counter(str(difference.kind) for difference in differences)),
        "changes": [difference._asdict() for difference in differences[:_DIFFERENCES_SHOWN]],
        "withdrawn": part.withdrawn,
        "by_likeness": part.by_likeness,
    }


def _ratings(plan: RatingPlan) -> Summary:
    file = plan.file
    replaced = sum(difference.kind == "rating" for difference in plan.differences)
    return {
        "name": plan.campaign.name,
        "campaign": plan.campaign.pk,
        "format": file.format,
        "rows_read": file.rows_read,
        "rows_kept": file.rows_kept,
        "unchanged": max(0, sum(map(file.is_scored, file.ratings)) - plan.added - replaced),
        "added": plan.added,
        "criteria": list(file.criteria),
        "judges": list(dict.fromkeys(rating.judge for rating in file.ratings)),
        "judge_tags": sorted({name for tags in file.judge_attributes.values() for name in tags}),
        **_means(plan),
    }


def _means(plan: RatingPlan) -> Summary:
    """As in the results, the judges of a segment are averaged first, and then the segments."""
    numeric = {
        key: criterion
        for key, criterion in plan.criteria.items()
        if kind_of(criterion).has_stored_score
        and not kind_of(criterion).is_ranking
        and not criterion.is_nominal
    }
    values: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for rating in plan.file.ratings:
        if not (criterion := numeric.get(rating.criterion)) or rating.not_applicable:
            continue
        value = rating.value if rating.ruling is None else rating.ruling
        if rating.marks is not None and rating.ruling is None:
            value = sum(penalty(criterion.weights, m.category, m.severity) for m in rating.marks)
        if value is not None and plan.file.is_scored(rating):
            values[rating.system, rating.criterion][rating.segment].append(value)
    means = {key: fmean(sum(own) / len(own) for own in v.values()) for key, v in values.items()}
    criteria = list(dict.fromkeys(criterion for _, criterion in means))
    return {
        "averaged": criteria,
        "means": [
            {"system": system, "means": [means.get((system, key)) for key in criteria]}
            for system in dict.fromkeys(rating.system for rating in plan.file.ratings)
        ],
    }


def _described(sheet: Sheet) -> str:
    """Guesses are always stated, so that a wrong one is seen."""
    uses = []
    for column in sheet.columns:
        details = [column.name, column.system, column.judge]
        named = [f' "{detail}"' for detail in details if detail not in ("", column.header)]
        uses.append(f'"{column.header}" as {column.role}{"".join(named)}')
    place = ", ".join(filter(None, [sheet.file, sheet.name])) or "Files"
    return f"{place}: read {', '.join(uses)}."


def _converted(plan: TextPlan) -> list[Summary]:
    conversions, entries = plan.conversions, plan.entries()
    columns = [("source", conversions.sources, [entry.source for entry in entries])]
    columns += [
        (name, converted, [getattr(entry, side).get(name, "") for entry in entries])
        for side in ("references", "translations")
        for name, converted in getattr(conversions, side).items()
        if converted
    ]
    return [
        {
            "column": name,
            "count": len(found),
            "examples": [{"before": text, "after": converted[text]} for text in found[:_EXAMPLES]],
        }
        for name, converted, texts in columns
        if (found := [text for text in texts if text in converted])
    ]
