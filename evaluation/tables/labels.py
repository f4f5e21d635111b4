"""What a reader must be told about any file that leaves Daing."""

from collections.abc import Sequence
from dataclasses import replace

from annotation.formats.exported import MODEL_ASSISTED, MODEL_WRITTEN, SIMULATED
from annotation.models import Campaign
from annotation.prefilling.sources import CHECKS
from annotation.ratings import exclusions_of
from corpora.datasets.post_edits import favour_note
from corpora.models import Dataset
from evaluation.frames.studies import Study, as_study
from ground.phrases import listed
from ground.tables import Column, Table

Subject = Study | Campaign | Dataset


def campaigns_in(subject: Subject) -> Sequence[Campaign]:
    return () if isinstance(subject, Dataset) else as_study(subject).campaigns


def datasets_of(subject: Subject) -> list[Dataset]:
    if isinstance(subject, Dataset):
        return [subject]
    return list(dict.fromkeys(campaign.dataset for campaign in campaigns_in(subject)))


def provenance(subject: Subject) -> str:
    """The label is empty for real text and unaided judges. A study takes every campaign's."""
    assisted = (MODEL_ASSISTED + campaign.prefill_from for campaign in _prefilled(subject))
    return "; ".join(dict.fromkeys([*_unreal(subject), *assisted]))


def _prefilled(subject: Subject) -> list[Campaign]:
    return [campaign for campaign in campaigns_in(subject) if campaign.prefill_from]


def _unreal(subject: Subject) -> list[str]:
    labels = {
        SIMULATED: any(campaign.is_simulated for campaign in campaigns_in(subject)),
        MODEL_WRITTEN: any(dataset.is_model_written for dataset in datasets_of(subject)),
    }
    return [label for label, applies in labels.items() if applies]


def provenance_sentence(subject: Subject) -> str:
    sentences = []
    if unreal := _unreal(subject):
        sentences.append(f"Not real data: {'; '.join(unreal)}.")
    if prefillers := dict.fromkeys(map(prefiller_of, _prefilled(subject))):
        sentences.append(f"Model-assisted: errors were prefilled by {listed(prefillers)}.")
    return " ".join(sentences)


def prefiller_of(campaign: Campaign) -> str:
    key = campaign.prefill_from
    if key == CHECKS:
        return "the automatic checks"
    metric = campaign.dataset.metrics.filter(key=key).first()
    return metric.label if metric else key


def prefill_warning(subject: Subject) -> str:
    """Say this wherever a metric is set against the judges."""
    by_metrics = (campaign for campaign in _prefilled(subject) if campaign.prefill_from != CHECKS)
    names = dict.fromkeys(map(prefiller_of, by_metrics))
    if not names:
        return ""
    return (
        f"Judges started from the errors of {listed(names)}, so agreement with it is overstated, "
        "as it may be for metrics like it."
    )


def favour_notes(subject: Subject) -> str:
    return " ".join(filter(None, map(favour_note, datasets_of(subject))))


def labelled(table: Table, subject: Subject, *, has_metrics: bool = False) -> Table:
    """CSV and JSON have no place for notes, so there the labels go on every row."""
    exclusions = exclusions_of(campaigns_in(subject))
    favour = favour_notes(subject) if has_metrics else ""
    cells = {"provenance": provenance(subject), "exclusions": exclusions, "favours": favour}
    present = {column.key for column in table.columns}
    cells = {key: text for key, text in cells.items() if text and key not in present}
    if not cells:
        return table
    sentences = [*table.notes, exclusions, favour, provenance_sentence(subject)]
    return replace(
        table.mapped(lambda row: {**row, **cells}),
        columns=[*table.columns, *(Column(key, key, for_readers=False) for key in cells)],
        notes=list(dict.fromkeys(filter(None, sentences))),
    )
