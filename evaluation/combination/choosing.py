"""Picks each segment's translation with a model that knows nothing of its document.

The documents are dealt into folds. A fold's perplexities come from a language model of the next
fold. Its weights are tuned without it, and without the fold whose language model has read it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpora.models import Dataset
from evaluation.combination.features import FEATURES, describe, language_model
from evaluation.combination.tuning import METHODS, Goal, unit
from evaluation.frames.layout import LAYOUT
from evaluation.frames.segment_texts import SEGMENTS_PER_BATCH, load_segments
from evaluation.metrics.learned import FEWEST_DOCUMENTS, FOLDS
from evaluation.stats.arrays import Floats, Ints
from evaluation.stats.intervals import NEGLIGIBLE
from ground.batching import batched
from ground.errors import InputError
from ground.jobs.running import report_progress

MOST_TUNED_ON = 3000
"""A few dozen weights gain little from more segments."""
NO_PICK = -1


class Choice(NamedTuple):
    segments: Ints
    """The ids are in ascending order."""
    picks: Ints
    """Each is a place in the list of systems, or `NO_PICK` where none has a translation."""
    weights: Floats
    """This is the mean over the folds."""


def choose(
    dataset: Dataset, system_ids: Sequence[int], scored: Ints, goal: Goal, method: str
) -> Choice:
    """`scored` are the ids of the goal's segments."""
    layout = LAYOUT.get(dataset)
    rows = np.searchsorted(layout.ids, scored)
    folds = _deal(layout.clusters, rows)
    features = _describe_all(dataset, system_ids, layout.ids, folds)
    picks, of_folds, count = np.full(len(folds), NO_PICK), [], folds.max() + 1
    for fold in range(count):
        report_progress(done=len(folds), message=f"Tuning, part {fold + 1} of {count}.")
        usable = np.flatnonzero(~np.isin(folds[rows], [fold, (fold - 1) % count]))
        usable = np.random.default_rng(0).permutation(usable)[:MOST_TUNED_ON]
        seen = features[rows[usable]]
        spread = (seen - seen.mean(axis=1, keepdims=True)).std(axis=(0, 1))
        spread[spread < NEGLIGIBLE] = spread[: len(system_ids)] = 1
        of_folds.append(unit(METHODS[method](seen / spread, goal.on(usable))))
        merits = features[folds == fold] / spread @ of_folds[-1]
        picks[folds == fold] = np.where(np.isnan(merits), -np.inf, merits).argmax(axis=1)
    picks[np.isnan(features[:, :, 0]).all(axis=1)] = NO_PICK
    return Choice(layout.ids, picks, np.mean(of_folds, axis=0))


def _deal(documents: Ints, scored_rows: Ints) -> Ints:
    """The documents with scores are dealt first, so that every fold has some."""
    scored = documents[scored_rows].tolist()
    if (count := min(len(set(scored)), FOLDS)) < FEWEST_DOCUMENTS:
        raise InputError(
            f"To hold documents out, it takes {FEWEST_DOCUMENTS} documents or lone segments in "
            f"which every system has a score. There are {count}."
        )
    places = {key: n for n, key in enumerate(dict.fromkeys([*scored, *documents.tolist()]))}
    return np.array([places[key] % count for key in documents.tolist()])


def _describe_all(dataset: Dataset, system_ids: Sequence[int], ids: Ints, folds: Ints) -> Floats:
    features = np.full((len(ids), len(system_ids), len(system_ids) + len(FEATURES)), np.nan)
    done, count = 0, folds.max() + 1
    for fold in range(count):
        next_fold = ids[folds == (fold + 1) % count].tolist()
        model = language_model(next_fold, system_ids, dataset.target_language)
        for batch in batched(ids[folds == fold].tolist(), SEGMENTS_PER_BATCH):
            report_progress(done=done, total=len(ids))
            if segments := load_segments(batch):
                rows = np.searchsorted(ids, [segment.id for segment in segments])
                features[rows] = describe(segments, system_ids, model)
            done += len(batch)
    return features
