"""Everything for a paper, in one archive."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from django.db.models import Count, Max

from annotation.kinds.spans import Spans
from annotation.models import Campaign
from annotation.ratings import counted_answers, exclusion_note
from evaluation.exports import tables as raw
from evaluation.exports.descriptions import offered_tables
from evaluation.exports.downloads import Download, file_name
from evaluation.exports.mqm_tsv import write_mqm
from evaluation.exports.options import OF_RESULTS, check_options
from evaluation.exports.registry import Options, build_table, check_ready
from evaluation.exports.zipping import Member, plain_names, zipped
from evaluation.figures import catalogue, drawing, picking
from evaluation.frames.studies import Study, as_study
from evaluation.report.methods import methods
from evaluation.report.page import Picture, report_page
from evaluation.scoring.freshness import current_metrics
from evaluation.tables.columns import label_of
from evaluation.tables.labels import datasets_of, provenance
from ground import __version__
from ground.cores import start_helpers
from ground.errors import InputError
from ground.tables import Table
from ground.tables.writers import FORMATS
from ground.tables.writers.latex import escape_latex, with_script_macros
from ground.tables.writers.markdown import escape_markdown

# A row for each segment or error is data, which nobody would set in LaTeX.
LONG_TABLES = ("segment-scores", "error-examples")
# Judges' own words and working times could tell who they are.
PRIVATE_TABLES = ("comments", "judgements", "withdrawn")
METRIC_TABLES = ("metrics", "metric-comparisons")
SETTINGS = (
    *("name", "protocol", "state", "imported_from", "judges_per_item", "sample_size", "sample_tag"),
    *("budget", "aim", "overlap"),
    *("samples_documents", "seed", "passage_length", "context_size", "control_share"),
    *("repeat_share", "instructions", "consent_text"),
)
DATASET_SETTINGS = (
    *("name", "source_language", "target_language", "origin", "licence", "seen_in_training"),
)
CRITERION_SETTINGS = (
    *("key", "kind", "name", "guidance", "minimum", "maximum", "labels", "options", "weights"),
    *("lower_is_better", "is_nominal", "allows_not_applicable", "is_asked_before_source"),
)


def report_download(subject: Campaign | Study, options: Options) -> Download:
    check_options(options, "the report", (*OF_RESULTS, "systems"))
    chunks = zipped(_Report(as_study(subject), options).members())
    return Download(file_name(subject, "report", "zip"), "application/zip", chunks)


class _Report:
    def __init__(self, study: Study, options: Options) -> None:
        check_ready(study)
        self.study, self.options = study, options
        self.began_with = self._ratings_now()
        self.rated = [campaign for campaign, now in self.began_with.items() if now["count"]]
        if not self.rated:
            what = "campaign" if len(study.campaigns) == 1 else "study"
            raise InputError(f"The {what} “{study}” has no ratings yet.")
        start_helpers(drawing.MODULES, most=len(catalogue.FIGURES))
        self.metrics = {dataset.id: current_metrics(dataset) for dataset in datasets_of(study)}
        offered = [offer.name for offer in offered_tables(study)]
        self.data_tables = [
            name
            for name in offered
            if name in (*LONG_TABLES, *raw.CAMPAIGN_TABLES) and name not in PRIVATE_TABLES
        ]
        names = [name for name in offered if name not in (*self.data_tables, *PRIVATE_TABLES)]
        names += METRIC_TABLES if any(self.metrics.values()) else ()
        # Computed once, so that the files, the figures and the page all agree.
        self.tables = {name: self._computed(name, options) for name in names}
        self.methods = methods(study, self.tables.__getitem__, self.metrics, options)

    def _ratings_now(self) -> dict[Campaign, dict[str, Any]]:
        return {
            campaign: counted_answers(campaign).aggregate(count=Count("id"), last=Max("id"))
            for campaign in self.study.campaigns
        }

    def _computed(self, name: str, options: Options) -> Table:
        table = build_table(self.study, name, options)
        return replace(table, rows=list(table.rows))

    def members(self) -> Iterator[Member]:
        yield from self._methods()
        yield "settings.json", [self._settings()]
        for name, table in self.tables.items():
            for format_name, format in FORMATS.items() if table.rows else ():
                yield f"tables/{format_name}/{name}.{format.extension}", format.write(table)
        yield from self._data()
        pictures: list[Picture] = []
        yield from self._figures(pictures)
        has_changed = self._ratings_now() != self.began_with
        page = report_page(self.study, self.methods, self.tables, pictures, has_changed)
        yield "report.html", [page.encode()]

    def _methods(self) -> Iterator[Member]:
        latex = "\n\n".join(map(escape_latex, self.methods))
        texts = {
            "txt": "\n\n".join(self.methods),
            "md": "\n\n".join(map(escape_markdown, self.methods)),
            "tex": with_script_macros(f"\\begin{{sloppypar}}\n{latex}\n\\end{{sloppypar}}"),
        }
        for extension, text in texts.items():
            yield f"methods.{extension}", [f"{text}\n".encode()]

    def _settings(self) -> bytes:
        own = [self._settings_of(campaign) for campaign in self.study.campaigns]
        settings = own[0] if len(own) == 1 else {"campaigns": own}
        settings |= {"daing": __version__, "options": dict(self.options)}
        return json.dumps(settings, ensure_ascii=False, indent=2, sort_keys=True).encode()

    def _settings_of(self, campaign: Campaign) -> dict[str, Any]:
        def fields(row: object, names: tuple[str, ...]) -> dict[str, Any]:
            return {name: getattr(row, name) for name in names}

        names = ("name", "protocol", "imported_from") if campaign.imported_from else SETTINGS
        return {
            "provenance": provenance(campaign),
            "exclusions": exclusion_note(campaign),
            "campaign": fields(campaign, names),
            "dataset": fields(campaign.dataset, DATASET_SETTINGS),
            "criteria": [fields(c, CRITERION_SETTINGS) for c in campaign.criteria.all()],
            "signatures": {m.key: m.signature for m in self.metrics[campaign.dataset_id]},
        }

    def _data(self) -> Iterator[Member]:
        for name in (name for name in self.data_tables if name in LONG_TABLES):
            table = build_table(self.study, name, self.options)
            yield f"data/{name}.csv", FORMATS["csv"].write(table)
        # Each campaign's ratings stay in a file of their own, which imports as it was.
        folders = plain_names(campaign.name for campaign in self.rated)
        for campaign in self.rated:
            is_alone = len(self.study.campaigns) == 1
            yield from self._raw(campaign, "data" if is_alone else f"data/{folders[campaign.name]}")

    def _raw(self, campaign: Campaign, folder: str) -> Iterator[Member]:
        # The raw data is never sliced, because z-scores come from all of it.
        # Comments are left out, because they can tell who a judge is.
        options = {"text": self.options.get("text", ""), "comments": "no"}
        for name in (offer.name for offer in offered_tables(campaign)):
            if name in self.data_tables and name not in LONG_TABLES:
                table = build_table(campaign, name, options)
                yield f"{folder}/{name}.csv", FORMATS["csv"].write(table)
        if campaign.criteria.filter(key="mqm", kind=Spans.name).exists():
            yield f"{folder}/mqm.tsv", write_mqm(campaign, with_comments=False)

    def _figures(self, pictures: list[Picture]) -> Iterator[Member]:
        figures = [figure for figure in self._sketches() if not figure[2].is_empty]
        drawn = catalogue.images_of_all(self.study, [each[2] for each in figures], self.options)
        for (path, picture, _), images in zip(figures, drawn, strict=True):
            pictures.append(picture._replace(svg=images["svg"]))
            for extension, image in images.items():
                yield f"figures/{path}.{extension}", [image]

    def _sketches(self) -> Iterator[tuple[str, Picture, picking.Sketch]]:
        @cache
        def table(name: str) -> Table:
            return self.tables.get(name) or self._computed(name, self.options)

        criteria = catalogue.scored_criteria(self.study)
        stems = plain_names(criterion.key for criterion in criteria)
        for name, kind in catalogue.FIGURES.items():
            if kind.is_per_criterion:
                for criterion in criteria:
                    picture = Picture(name, f"{kind.title}: {label_of(criterion)}")
                    sketch = kind.pick(table, criterion, self.options)
                    yield f"{name}-{stems[criterion.key]}", picture, sketch
        for errors, (title, _) in picking.ERROR_KINDS.items() if criteria else ():
            sketch = picking.errors(table, criteria[0], {"kind": errors})
            yield f"errors-{errors}", Picture("errors", title), sketch
