"""What a reader must be told about any file that leaves Daing."""

from collections.abc import Sequence
from dataclasses import replace

from annotation.formats.exported import MODEL_WRITTEN, SIMULATED
from annotation.models import Campaign
from annotation.ratings import exclusions_of
from corpora.models import Dataset
from evaluation.frames.studies import Study, as_study
from ground.tables import Column, Table

Subject = Study | Campaign | Dataset


def campaigns_in(subject: Subject) -> Sequence[Campaign]:
    return () if isinstance(subject, Dataset) else as_study(subject).campaigns


def datasets_of(subject: Subject) -> list[Dataset]:
    if isinstance(subject, Dataset):
        return [subject]
    return list(dict.fromkeys(campaign.dataset for campaign in campaigns_in(subject)))


def provenance(subject: Subject) -> str:
    """The label is empty for real text and real judges. A study takes every campaign's label."""
    labels = {
        SIMULATED: any(campaign.is_simulated for campaign in campaigns_in(subject)),
        MODEL_WRITTEN: any(dataset.is_model_written for dataset in datasets_of(subject)),
    }
    return "; ".join(label for label, applies in labels.items() if applies)


def provenance_sentence(subject: Subject) -> str:
    label = provenance(subject)
    return label and f"Not real data: {label}."


def labelled(table: Table, subject: Subject) -> Table:
    """CSV and JSON have no place for notes, so there the labels go on every row."""
    exclusions = exclusions_of(campaigns_in(subject))
    cells = {"provenance": provenance(subject), "exclusions": exclusions}
    present = {column.key for column in table.columns}
    cells = {key: text for key, text in cells.items() if text and key not in present}
    if not cells:
        return table
    sentences = [*table.notes, exclusions, provenance_sentence(subject)]
    return replace(
        table.mapped(lambda row: {**row, **cells}),
        columns=[*table.columns, *(Column(key, key, for_readers=False) for key in cells)],
        notes=list(dict.fromkeys(filter(None, sentences))),
    )
