"""A finished import's summary, in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ground.phrases import counted, listed
from importing.summary import Summary


def outcome_of(summary: Summary) -> list[str]:
    """What was stored, and every row that was not."""
    lines = [line for part in summary["parts"] for line in _part(part)]
    for rows in summary["left_out"]:
        place = f" of {rows['sheet']}" if rows["sheet"] else ""
        first = f"first at row {min(rows['rows'])}{place}"
        lines.append(f"Left out {len(rows['rows']):,} ({first}): {rows['reason']}.")
    return lines


def notes_of(summary: Summary) -> list[str]:
    tags = {
        tag for part in summary["parts"] for tag in (part["ratings"] or {}).get("judge_tags", ())
    }
    return [
        *summary["notes"],
        *(
            f'Converted {counted(column["count"], "text")} in "{column["column"]}" from Zawgyi to '
            "Unicode. The originals are kept."
            for column in summary["zawgyi"]
        ),
        *(
            f"“{tag}” describes the judges, and the results pool them all. For one group, choose "
            f"it under Judges on the results page, or export with --option judges={tag}:VALUE."
            for tag in sorted(tags)
        ),
    ]


def row_ranges(rows: Sequence[int]) -> str:
    """Write row numbers as ranges, as in "2, 5–9, 12"."""
    runs = groupby(enumerate(sorted(rows)), lambda pair: pair[1] - pair[0])
    ranges = ([row for _, row in run] for _, run in runs)
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in ranges)


def _part(part: Summary) -> Iterator[str]:
    name, ratings = part["name"], part["ratings"]
    if added := _texts_added(part):
        yield f'Added {listed(added)} to "{name}".'
    elif not (ratings or part["metrics"] or part["differences"]):
        yield f'Nothing was added: "{name}" has all of this already.'
    if kinds := part["differences"]:
        replaced = listed(counted(count, kind) for kind, count in kinds.items())
        yield f'Replaced {replaced} in "{name}".'
    if part["withdrawn"]:
        yield f"{counted(part['withdrawn'], 'rating')} of the old text stopped counting."
    if ratings:
        read = f"{ratings['rows_kept']:,} of {ratings['rows_read']:,} rows"
        yield f"Kept {read}, read as {ratings['format']}."
        sentence = f"Added {ratings['added']:,} ratings to the campaign “{ratings['name']}”"
        if known := ratings["unchanged"]:
            sentence += f"; {known:,} were there already"
        yield f"{sentence}. Criteria: {', '.join(ratings['criteria'])}."
    for metric in part["metrics"]:
        known = metric["scores"] - metric["stored"]
        already = f"; {known:,} were there already" if known else ""
        yield f"Stored {counted(metric['stored'], 'score')} of {metric['label']}{already}."


def _texts_added(part: Summary) -> list[str]:
    if not part["has_text"]:
        return []
    nouns = "segment", "source", "document", "reference", "translation"
    added = [counted(part[f"{noun}s"], noun) for noun in nouns if part[f"{noun}s"]]
    if part["systems"]:
        added[-1] += f" from {counted(len(part['systems']), 'system')}"
    if part["retagged"]:
        added.append(f"new tags for {counted(part['retagged'], 'segment')}")
    return added


def in_brief(summary: Summary, *, is_done: bool = False) -> str:
    """The whole import in a sentence or two."""
    parts = summary["parts"]
    rated = [part["ratings"] for part in parts if part["ratings"]]
    counts = {
        "dataset": sum(is_done or not part["dataset"] for part in parts)
        * bool(summary["segments"]),
        "segment": summary["segments"],
        "source": sum(part["sources"] for part in parts),
        "reference": summary["references"],
        "translation": summary["translations"],
        "rating": sum(ratings["added"] for ratings in rated),
        "metric score": sum(metric["stored"] for part in parts for metric in part["metrics"]),
    }
    added = [counted(count, noun) for noun, count in counts.items() if count]
    if summary["retagged"]:
        added.append(f"new tags for {counted(summary['retagged'], 'segment')}")
    adds, replaces, leaves = (
        ("Imported", "Replaced", "Left out")
        if is_done
        else ("This adds", "It replaces", "It leaves out")
    )
    sentences = [f"{adds} {listed(added)}."] if added else []
    if differences := summary["differences"]:
        sentences.append(f"{replaces} {counted(differences, 'stored value')}.")
    sentences = sentences or ["There is nothing new in this file."]
    if rows := sum(len(own["rows"]) for own in summary["left_out"]):
        reasons = dict.fromkeys(own["reason"] for own in summary["left_out"])
        sentences.append(f"{leaves} {counted(rows, 'row')} ({'; '.join(list(reasons)[:3])}).")
    return " ".join(sentences)
