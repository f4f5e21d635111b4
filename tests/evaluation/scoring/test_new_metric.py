"""A metric needs nothing but its scorer and a line in the registry."""

import pytest

from corpora.changes import dataset_changed
from evaluation.frames import snapshot as state
from evaluation.metrics.base import Metric, Score, Scorer
from evaluation.metrics.registry import METRICS
from evaluation.scoring.jobs import finish_scoring


class SourceLength(Scorer):
    batch_size = 2

    def __init__(self, settings):
        self.settings = "unit:characters"

    def score(self, samples):
        assert len(samples) <= self.batch_size
        return [Score.averaged(len(s.source)) if s.translation else None for s in samples]


@pytest.fixture
def register():
    def change(*metrics):
        METRICS.pop("trial", None)
        METRICS.update({metric.key: metric for metric in metrics})
        state._scorer_settings.cache_clear()

    yield change
    change()


def test_a_metric_of_the_source_is_scored_follows_changes_and_goes_with_its_line(
    make_dataset, scores_of, register
):
    dataset = make_dataset(["a", "bb", "cccccc"], systems={"one": ["x", "y", "z"]})
    finish_scoring(dataset)
    usual = set(dataset.metrics.all())
    register(Metric("trial", "Trial", "", SourceLength, uses_source=True, uses_references=False))
    finish_scoring(dataset)
    assert scores_of(dataset, "trial")["one"]["score"] == 3

    dataset.segments.filter(key="1").update(source="aaaa")
    dataset.systems.get().translations.filter(segment__key="2").update(text="")
    dataset_changed(dataset)
    finish_scoring(dataset)
    row = scores_of(dataset, "trial")["one"]
    assert (row["score"], row["n"], row["signature"]) == (5, 2, "unit:characters")

    register()
    finish_scoring(dataset)
    assert set(dataset.metrics.all()) == usual
