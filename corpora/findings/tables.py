from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from corpora.findings.arrays import REGISTER_COUNTS
from corpora.findings.columns import columns_of
from corpora.findings.reading import select_findings, tallies
from corpora.findings.reviews import reviews_in_force
from corpora.findings.zawgyi import conversion_of, converted_rows, for_review
from corpora.models import Dataset
from ground.tables import Column, Row, Table

HINTS = "Findings are hints from automatic checks, not errors that a person has confirmed."
REGISTERS = ("literary", "spoken", "unknown")
_NAME_OF_COLUMN = Coalesce("system__name", "about")
_SEGMENT, _ABOUT, _CHECK = (Column(key, key.title()) for key in ("segment", "about", "check"))


def _rows(columns: Sequence[Column], stored: QuerySet[Any, Any]) -> Iterator[Row]:
    keys = [column.key for column in columns]
    return (dict(zip(keys, values, strict=True)) for values in stored.iterator())


def findings_table(dataset: Dataset, options: Mapping[str, str]) -> Table:
    findings = select_findings(dataset, options).order_by("segment__position", "id")
    columns = [_SEGMENT, _ABOUT, _CHECK, Column("detail", "Detail")]
    columns += [Column(key, key, for_readers=False) for key in ("kind", "label", "start", "end")]
    fields = "segment__key", _NAME_OF_COLUMN, "name", "detail", "about", "reference__label"
    rows = _rows(columns, findings.values_list(*fields, "start", "end"))
    return Table("findings", "Findings", columns, rows, [HINTS])


def reviews_table(dataset: Dataset, options: Mapping[str, str]) -> Table:
    columns = [_SEGMENT, _ABOUT, *(Column(key, key.title()) for key in ("kind", "name", "note"))]
    columns.append(Column("source", "Source", language=dataset.source_language))
    columns.append(Column("text", "Text", language=dataset.target_language))
    reviews = reviews_in_force(dataset).order_by("segment__position", "id")
    fields = "segment__key", _NAME_OF_COLUMN, "kind", "name", "note", "source", "text"
    rows = _rows(columns, reviews.values_list(*fields))
    note = "These are the researcher's own tags and verdicts on findings, and not judges' ratings."
    return Table("reviews", "The researcher's tags and verdicts", columns, rows, [note])


def counts_table(dataset: Dataset, options: Mapping[str, str]) -> Table:
    columns = [_CHECK, _ABOUT, Column("findings", "Findings"), Column("texts", "Texts")]
    columns.append(Column("per_100", "Per 100 texts", digits=1))
    rows: list[Row] = [
        {
            "check": tally.check,
            "about": tally.column.name,
            "findings": tally.findings,
            "texts": tally.texts,
            "per_100": tally.per_100,
        }
        for tally in tallies(dataset)
    ]
    return Table("finding-counts", "Findings by system and check", columns, rows, [HINTS])


def registers_table(dataset: Dataset, options: Mapping[str, str]) -> Table:
    counts = REGISTER_COUNTS.get(dataset)
    rows: list[Row] = [
        {"about": column.name, **{name: counts[column.key, name] for name in REGISTERS}}
        for column in columns_of(dataset)
        if any(counts[column.key, name] for name in REGISTERS)
    ]
    columns = [_ABOUT, *(Column(name, name.title()) for name in REGISTERS)]
    note = "Numbers of Burmese texts, tagged by how their sentences end."
    return Table("registers", "Register", columns, rows, [note])


def zawgyi_table(dataset: Dataset, options: Mapping[str, str]) -> Table:
    def rows() -> Iterator[Row]:
        for column in columns_of(dataset):
            for row in for_review(column, converted_rows(column)).iterator():
                text = conversion_of(column, row)
                place = {"segment": text.segment, "about": column.name}
                yield {**place, "original": text.original, "converted": text.unicode}

    texts = (Column(key, key.title(), language="my") for key in ("original", "converted"))
    return Table("zawgyi", "Texts converted from Zawgyi", [_SEGMENT, _ABOUT, *texts], rows())


DATASET_TABLES = {
    "findings": findings_table,
    "reviews": reviews_table,
    "finding-counts": counts_table,
    "registers": registers_table,
    "zawgyi": zawgyi_table,
}
