"""What an import would do, as plain data for a page or the API."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from corpora.formats.files import InputFile
from evaluation.frames.segment_texts import digest
from ground.accounts.models import Project
from ground.errors import InputError
from ground.storable import made_storable
from importing.choices import Choices
from importing.pipeline import plan_of, read
from importing.planning.plan import PartPlan, Plan
from importing.reading.corpus import SwappedLanguages
from importing.reading.records import ReadStudy, Sheet
from importing.summary import summarise

_FIRST_SEGMENTS = 4
_FIRST_ROWS = 6
_LONGEST_CELL = 200


def make_preview(project: Project, files: Sequence[InputFile], choices: Choices) -> dict[str, Any]:
    study = ReadStudy()
    preview: dict[str, Any] = {"error": None, "summary": None, "segments": [], "adds_to": None}
    try:
        study = read(project, files, choices)
        if study.error:
            raise study.error
        plan = plan_of(project, study, files, choices)
    except InputError as error:
        preview["error"] = {
            "detail": made_storable(str(error)),
            "file": error.file,
            "row": error.row,
            "swapped": isinstance(error, SwappedLanguages),
        }
    else:
        preview |= {"summary": summarise(plan), "segments": _examples(plan.parts[0])}
        preview |= {"adds_to": plan.parts[0].dataset.pk, "token": token_of(plan)}
    return preview | {
        "format": study.format,
        "tables": list(map(_table, study.sheets)),
        "questions": [
            question._asdict() | {"choices": [choice._asdict() for choice in question.choices]}
            for question in study.questions
        ],
    }


def token_of(plan: Plan) -> str:
    """It ties a confirmation to the differences that were shown. It is empty if there are none."""
    differences = [difference[:5] for difference in plan.differences()]
    return digest(differences, [part.withdrawn for part in plan.parts]) if differences else ""


def _table(sheet: Sheet) -> dict[str, Any]:
    rows = [
        (number, [made_storable(cell[:_LONGEST_CELL]) for cell in cells])
        for number, cells in sheet.rows[:_FIRST_ROWS]
    ]
    columns = [
        {key: made_storable(value) for key, value in asdict(column).items()}
        | {"examples": [cells[place] for _, cells in rows[:3]]}
        for place, column in enumerate(sheet.columns)
    ]
    about = {"file": sheet.file, "sheet": sheet.name, "header_row": sheet.header_row}
    return about | {"columns": columns, "rows": rows, "row_count": sheet.row_count}


def _examples(part: PartPlan) -> list[dict[str, Any]]:
    """The first segments and the last, where files that have slipped apart show it."""
    plan, conversions = part.texts, part.texts.conversions
    entries = [e for e in plan.entries() if e.source or e.references or e.translations]
    return [
        {
            "segment": entry.key,
            "document": entry.document,
            "tags": list(entry.tags.items()),
            "source": conversions.sources.stored(entry.source)[0] or plan.stored[entry.key].source,
            "references": [
                {"name": label, "text": conversions.references[label].stored(text)[0]}
                for label, text in entry.references.items()
            ],
            "translations": [
                {"name": name, "text": conversions.translations[name].stored(text)[0]}
                for name, text in entry.translations.items()
            ],
        }
        for entry in entries[:_FIRST_SEGMENTS] + entries[_FIRST_SEGMENTS:][-1:]
    ]
