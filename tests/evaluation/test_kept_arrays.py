"""Kept arrays only save time: whatever happens to their files, the numbers are the rows'."""

import os

import numpy as np
import pytest
import sacrebleu

from corpora.changes import dataset_changed
from corpora.models import Translation
from daing.jobs.models import Job
from evaluation.kept_arrays import kept_arrays, remove_unclaimed_files
from evaluation.models import KeptArray
from evaluation.scoring import jobs, reading
from evaluation.scoring.preparing import has_arrays

REFERENCES = [f"the river rose {n} feet in the night" for n in range(6)]
OUTPUTS = [f"the river rose by {n} feet at night" for n in range(6)]


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.ARRAYS_DIR = tmp_path / "cache"
    return settings.ARRAYS_DIR


@pytest.fixture
def dataset(make_dataset, run_jobs):
    dataset = make_dataset(["source"] * 6, REFERENCES, {"A": OUTPUTS})
    dataset_changed(dataset)
    run_jobs()
    return dataset


def chrf(dataset):
    metric = next(m for m in reading.dataset_metrics(dataset) if m.key == "chrf")
    (found,) = reading.system_scores(metric, [dataset.systems.get().id]).values()
    return found.score


def test_scores_are_read_without_their_rows(dataset, django_assert_max_num_queries):
    with django_assert_max_num_queries(6) as queries:
        assert chrf(dataset) == sacrebleu.corpus_chrf(OUTPUTS, [REFERENCES]).score
    assert not any("segmentscore" in query["sql"] for query in queries.captured_queries)


@pytest.mark.parametrize("kept_bytes", [None, 0, 40, -8])
def test_a_file_that_is_missing_or_cut_short_is_made_again(dataset, folder, kept_bytes):
    for path in folder.iterdir():
        path.unlink() if kept_bytes is None else path.write_bytes(path.read_bytes()[:kept_bytes])
    assert chrf(dataset) == sacrebleu.corpus_chrf(OUTPUTS, [REFERENCES]).score


def test_a_folder_that_cannot_be_written_changes_no_number(dataset, settings, tmp_path):
    settings.ARRAYS_DIR = tmp_path / "no" / "such" / "folder"
    assert chrf(dataset) == sacrebleu.corpus_chrf(OUTPUTS, [REFERENCES]).score


def test_a_change_replaces_the_files(dataset, folder, run_jobs):
    before = set(folder.iterdir())
    Translation.objects.filter(segment__position=1).update(text="a flood")
    dataset_changed(dataset)
    run_jobs()
    assert chrf(dataset) == sacrebleu.corpus_chrf(["a flood", *OUTPUTS[1:]], [REFERENCES]).score
    after = set(folder.iterdir())
    assert len(after) == len(before)
    assert not after & before


def test_counts_too_large_for_two_bytes_stay_exact(dataset):
    metric = next(m for m in reading.dataset_metrics(dataset) if m.key == "ter")
    metric.scores.filter(segment__position=1).update(counts=np.array([70_000.0, 0.5]).tobytes())
    KeptArray.objects.all().delete()
    (counts,) = reading.packed_scores(metric).counts([dataset.systems.get().id]).values()
    assert counts.counts[0].tolist() == [70_000, 0.5]


def test_what_was_read_during_a_change_is_not_kept(dataset):
    found = kept_arrays(dataset, "x", "same", lambda: {"a": np.array([1])}, lambda: False)
    assert found["a"].tolist() == [1]
    assert kept_arrays(dataset, "x", "same", lambda: {"a": np.array([2])})["a"].tolist() == [2]
    assert kept_arrays(dataset, "x", "same", lambda: {"a": np.array([3])})["a"].tolist() == [2]


def test_only_old_files_that_no_row_names_are_removed(dataset, folder):
    claimed = set(folder.iterdir())
    (old := folder / "old.npy").touch()
    (new := folder / "new.npy").touch()
    for path in (old, *claimed):
        os.utime(path, (0, 0))
    remove_unclaimed_files()
    assert set(folder.iterdir()) == {new, *claimed}


def test_a_large_dataset_without_its_arrays_gets_a_job(dataset, monkeypatch, run_jobs):
    monkeypatch.setattr(jobs, "LARGE", 6)
    jobs.prepare_large_datasets()
    assert not Job.objects.filter(state__in=Job.ACTIVE).exists()
    KeptArray.objects.all().delete()
    assert not has_arrays(dataset)
    jobs.prepare_large_datasets()
    run_jobs()
    assert has_arrays(dataset)
