"""Makes a combined system. Its `options` hold its results, as they were when it was made."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from django.db.models import QuerySet

from corpora.changes import dataset_changed
from corpora.datasets.editing import checked_name
from corpora.fetching.plans import last_segment_of, new_system_name
from corpora.findings.checking import check_dataset, lock_dataset
from corpora.models import Dataset, System, Translation
from evaluation.combination.choosing import Choice, choose
from evaluation.combination.features import FEATURES
from evaluation.combination.measures import Measure, find_measure, measures_of
from evaluation.combination.tables import ORACLE, verdict
from evaluation.combination.tuning import oracle
from evaluation.frames.comparing import without_unfinished
from evaluation.frames.layout import LAYOUT
from evaluation.frames.segment_texts import IN_USE, original_systems
from evaluation.frames.snapshot import EXTERNAL_KINDS
from evaluation.metrics.bootstrap import Bootstrap
from evaluation.models import SegmentScore
from evaluation.scoring.computing import update_scores
from evaluation.scoring.storage import ScoreRecord, insert_scores
from ground.bulk import insert_rows
from ground.errors import InputError
from ground.jobs.models import Job
from ground.jobs.queue import enqueue
from ground.jobs.running import Run, report_progress
from ground.phrases import listed

TEXT_COLUMNS = ("system_id", "segment_id", "text", "original_text")


def start_combining(
    dataset: Dataset,
    name: str,
    tune_on: str = "",
    method: str = "mert",
    systems: Sequence[str] = (),
) -> Job:
    """Without `systems`, it takes every system that has the scores to tune on."""
    last_segment_of(dataset)
    name, offered = _free_name(dataset, name), {s.name: s.id for s in original_systems(dataset)}
    if unknown := [each for each in systems if each not in offered]:
        raise InputError(
            f"“{unknown[0]}” is not one of the systems that can be combined, which references and "
            f"other combinations never are. Choose from: {', '.join(offered) or 'none'}."
        )
    if len(set(systems or offered)) < 2:
        raise InputError("It takes two or more systems to choose among.")
    params = {
        "dataset": dataset.id,
        "name": name,
        "tune_on": find_measure(measures_of(dataset), tune_on).key,
        "method": method,
        "systems": sorted({offered[each] for each in systems}),
    }
    title = f"Combining systems into {name}"
    return enqueue("combine", dataset.project, title=title, about=dataset, params=params, once=True)


def run_combining(run: Run) -> str:
    if "verdict" in run.job.checkpoint:
        return str(run.job.checkpoint["verdict"])
    if not (dataset := run.job.project.datasets.filter(id=run.params["dataset"]).first()):
        raise InputError("The dataset has been deleted.")
    name, method = _free_name(dataset, run.params["name"]), run.params["method"]
    check_dataset(dataset, lambda done: run.progress())
    update_scores(dataset, lambda done, total: run.progress())
    measures = measures_of(dataset)
    target = find_measure(measures, run.params["tune_on"])
    inputs, left_out = _inputs(dataset, target, run.params["systems"])
    ids = [system.id for system in inputs]
    if len(ids) < 2:
        raise InputError(
            f"Too few scores by {target.label} leave out {listed(left_out) or 'a system'}. "
            "Name the systems to choose among, or tune on something else."
        )
    if not (tuning := target.goal(ids)):
        raise InputError(
            f"No segment has a score by {target.label} for all of these systems. "
            "Choose other systems, or something else to tune on."
        )
    choice = choose(dataset, ids, *tuning, method)
    measures.sort(key=lambda measure: measure is not target)
    names = [system.name for system in inputs]
    options = {
        "method": method,
        "inputs": [
            {"id": system.id, "name": system.name, "picked": int((choice.picks == place).sum())}
            for place, system in enumerate(inputs)
        ],
        "left_out": left_out,
        "weights": list(zip([*names, *FEATURES], choice.weights.tolist(), strict=True)),
        "results": list(_results(measures, ids, choice)),
    }
    system = System(dataset=dataset, name=name, kind=System.Kind.COMBINED, options=options)
    _store(run, system, ids, choice)
    return verdict(system)


def _free_name(dataset: Dataset, name: str) -> str:
    if name.strip().casefold() == ORACLE:
        raise InputError(f"The results have a row called “{ORACLE}”, so choose another name.")
    return new_system_name(dataset, checked_name(name), "")


def _inputs(
    dataset: Dataset, target: Measure, wanted: Sequence[int]
) -> tuple[list[System], list[str]]:
    """Give the systems to choose among, and the names of those that lack too many scores."""
    systems = original_systems(dataset).in_bulk(wanted or None)
    if len(systems) < len(wanted):
        raise InputError("One of the systems has been deleted.")
    kept = wanted or sorted(without_unfinished(target.read(list(systems))[0]))
    return [systems.pop(id_) for id_ in kept], [system.name for system in systems.values()]


def _results(
    measures: Sequence[Measure], system_ids: Sequence[int], choice: Choice
) -> Iterator[dict[str, Any]]:
    """A pick has the score of the translation that it is, so no judge need rate it again."""
    for measure in measures:
        report_progress(message=f"Scoring by {measure.label}.")
        if not (found := measure.goal(system_ids)):
            continue
        (segments, goal), formula = found, measure.formula
        picks, best = choice.picks[np.searchsorted(choice.segments, segments)], goal.best_system()
        always_best = np.full(len(picks), best)
        bootstrap = Bootstrap(LAYOUT.get(measure.dataset).clusters_of(segments))
        own, rival = (bootstrap.score(goal.picked(each), formula) for each in (picks, always_best))
        yield {
            **{name: getattr(measure, name) for name in ("key", "label", "sign", "note")},
            "n": len(segments),
            "score": own.value,
            "systems": [formula(totals) for totals in goal.counts.sum(axis=0).tolist()],
            "best": best,
            "oracle": measure.sign * goal.score(oracle(goal, [picks, always_best])),
            "interval": bootstrap.interval(own - rival),
        }


def _store(run: Run, system: System, system_ids: Sequence[int], choice: Choice) -> None:
    """Scores that cost money or time come along with their translations."""
    dataset = system.dataset
    picked = {
        (system_ids[pick], segment)
        for segment, pick in zip(choice.segments.tolist(), choice.picks.tolist(), strict=True)
        if pick >= 0
    }

    def rows_of(rows: QuerySet[Any], columns: Sequence[str]) -> list[Any]:
        found = rows.filter(system__in=system_ids).values_list(*columns, named=True).iterator()
        return [row for row in found if (row.system_id, row.segment_id) in picked]

    texts = rows_of(Translation.objects.all(), TEXT_COLUMNS)
    external = SegmentScore.objects.filter(metric__kind__in=EXTERNAL_KINDS, reference_set=IN_USE)
    scores = rows_of(external, ScoreRecord._fields)
    with run.batch(checkpoint={"verdict": verdict(system)}):
        lock_dataset(dataset)
        if not Dataset.objects.filter(id=dataset.id, revision=dataset.revision).exists():
            raise InputError("The dataset changed meanwhile, so nothing was stored. Try again.")
        _free_name(dataset, system.name)
        system.save()
        insert_rows(Translation, TEXT_COLUMNS, (row._replace(system_id=system.id) for row in texts))
        insert_scores(
            [row._replace(system_id=system.id, counts=bytes(row.counts)) for row in scores]
        )
        dataset_changed(dataset)
