"""Files become a study, the study a plan, and the plan stored rows.

The page, the API, the job and the commands all come through here.
"""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from corpora.formats.files import InputFile
from corpora.models import Dataset
from ground.accounts.models import Project
from importing.choices import Choices
from importing.files import unpacked
from importing.planning.plan import Plan, make_plan
from importing.planning.targets import with_known_dataset
from importing.reading.records import ReadStudy
from importing.reading.study import read_study
from importing.storing.progress import Batch, plain_batch
from importing.storing.study import store
from importing.summary import summarise


class Imported(NamedTuple):
    plan: Plan
    summary: dict[str, Any]

    @property
    def dataset(self) -> Dataset:
        """The first, if a study has several."""
        return self.plan.parts[0].dataset


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes millions of small objects and no cycles, so collecting would only cost time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_collector_paused()
def read(project: Project, files: Sequence[InputFile], choices: Choices) -> ReadStudy:
    files, choices = unpacked(files), with_known_dataset(project, choices)
    study = read_study(files, choices)
    tabs = {sheet.name for sheet in study.sheets}
    if choices.stored_keys and not choices.sheet and len(tabs) > 1 and choices.dataset in tabs:
        # A whole study was given to one of its datasets, which takes its own tab.
        return read_study(files, replace(choices, sheet=choices.dataset))
    return study


@_collector_paused()
def plan_of(
    project: Project, study: ReadStudy, files: Sequence[InputFile], choices: Choices
) -> Plan:
    # An uploaded folder's files have paths that begin with its name.
    name = choices.file_name or Path(files[0].name.partition("/")[0]).stem
    return make_plan(project, study, choices, name)


def check(project: Project, files: Sequence[InputFile], choices: Choices) -> Plan:
    """Read and check everything, and store nothing."""
    plan = plan_of(project, read(project, files, choices).settled(), files, choices)
    plan.require_consent()
    return plan


def carry_out(plan: Plan, batch: Batch = plain_batch) -> Imported:
    store(plan, batch)
    return Imported(plan, summarise(plan))


def import_files(
    project: Project, files: Sequence[InputFile], choices: Choices, batch: Batch = plain_batch
) -> Imported:
    return carry_out(check(project, files, choices), batch)
