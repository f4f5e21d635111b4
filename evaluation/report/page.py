"""The report as one HTML file that needs nothing else: no script, no server and no network."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from django.conf import settings
from django.template.loader import render_to_string

from evaluation.answers.questions import QUESTIONS
from evaluation.figures.catalogue import BURMESE_FONT
from evaluation.frames.studies import Study
from evaluation.report.methods import TRAINING
from evaluation.tables.labels import datasets_of, provenance_sentence
from ground import __version__
from ground.tables import Table

# Each section's figures and tables, in order.
SECTIONS = {
    "Scores": (["scores", "distribution"], ["summary", "scores", "ranking", "post-editing"]),
    "Comparisons": (["head-to-head"], ["comparisons"]),
    "Reliability": ([], ["reliability"]),
    "Kinds of text": ([], ["campaign-scores", "orders", "contrasts"]),
    "Agreement": (["agreement"], ["agreement", "tag-agreement"]),
    "Automatic metrics": (["metrics"], ["metrics", "correlations", "disagreements"]),
    "Where systems go wrong": (["errors"], ["errors", "roles", "harm", "slices"]),
}
LONGEST_UNFOLDED = 45


class Picture(NamedTuple):
    figure: str
    description: str
    svg: bytes = b""

    def encoded(self) -> str:
        return b64encode(self.svg).decode()


def report_page(
    study: Study,
    methods: Sequence[str],
    tables: Mapping[str, Table],
    pictures: Sequence[Picture],
    has_changed: bool,
) -> str:
    sections = []
    for title, (figures, names) in SECTIONS.items():
        sized = [(tables[name], len(list(tables[name].rows))) for name in names if name in tables]
        shown = [(table, size, size > LONGEST_UNFOLDED) for table, size in sized if size]
        drawn = [picture for picture in pictures if picture.figure in figures]
        if shown or drawn:
            sections.append({"title": title, "tables": shown, "pictures": drawn})
    context = {
        "study": study,
        "datasets": [(each, TRAINING[each.seen_in_training]) for each in datasets_of(study)],
        "provenance": provenance_sentence(study),
        "has_changed": has_changed,
        "answers": [
            (QUESTIONS[str(question)].wording, [row["answer"] for row in rows])
            for question, rows in groupby(tables["answers"].rows, lambda row: row["question"])
        ],
        "answer_notes": tables["answers"].notes,
        "methods": methods,
        "sections": sections,
        "version": __version__,
        "font": b64encode(BURMESE_FONT.read_bytes()).decode(),
        "style": (settings.ASSETS_DIR / "static/exports/report.css").read_text(encoding="utf-8"),
    }
    return render_to_string("report/report.html", context)
