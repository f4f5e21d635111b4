import pytest
import sacrebleu

from annotation.models import Judgement
from corpora.changes import dataset_changed
from corpora.models import System, Translation
from evaluation.exports.registry import build_table
from evaluation.frames import scores as reading
from evaluation.frames.snapshot import take_snapshot
from evaluation.metrics import ter
from evaluation.models import SegmentScore
from evaluation.scoring import computing
from evaluation.scoring.jobs import finish_scoring, request_scoring
from evaluation.scoring.options import set_scoring_options
from evaluation.tables.of_datasets import DATASET_TABLES
from ground.jobs.running import Stopped


@pytest.fixture
def scored_by_ter(monkeypatch):
    seen, count_edits = [], ter.count_edits
    monkeypatch.setattr(ter, "count_edits", lambda pairs: seen.extend(pairs) or count_edits(pairs))
    return seen


def texts(dataset, system, keys=None):
    rows = Translation.objects.filter(system__name=system, system__dataset=dataset).order_by("id")
    rows = [row for row in rows if keys is None or row.segment.key in keys]
    references = [row.segment.references.get(is_current=True).text for row in rows]
    return [row.text for row in rows], [references]


def test_the_job_gives_the_published_tatoeba_scores(public_data, make_dataset, run_jobs, rows_of):
    def lines(name):
        return (public_data / "tatoeba" / f"{name}.txt").read_text(encoding="utf-8").splitlines()

    published = {
        "nllb-200-3.3B": (41.3, 58.630, 58.018, 0.822258),
        "nllb-200-distilled-600M": (40.2, 57.436, 57.034, 0.824953),
        "opus-mt-sit-eng-2021-10-01": (24.4, 46.875, 46.292, 0.751650),
    }
    systems = {name: lines(f"mya-eng/{name}") for name in published}
    dataset = make_dataset(lines("burmese"), lines("english"), systems)
    dataset_changed(dataset)
    run_jobs()
    found = {(row["system"], row["metric"]): row["score"] for row in rows_of(dataset)}
    digits = {"bleu": 1, "chrf": 3, "chrf++": 3, "ribes": 6}
    for name, expected in published.items():
        assert tuple(round(found[name, key], places) for key, places in digits.items()) == expected
    calls = [
        r["significant"] for r in rows_of(dataset, "metric-comparisons") if r["metric"] == "bleu"
    ]
    assert calls == [False, True, True]


def test_systems_are_compared_on_the_segments_that_all_translated(dataset, scores_of):
    Translation.objects.filter(system__name="poor", segment__key__in="12").delete()
    System.objects.create(dataset=dataset, name="not fetched yet")
    dataset_changed(dataset)
    finish_scoring(dataset)
    rows = scores_of(dataset, "bleu", systems="good,poor,not fetched yet")
    assert rows["good"]["score"] == sacrebleu.corpus_bleu(*texts(dataset, "good", "345678")).score
    assert (rows["good"]["n"], rows["good"]["documents"]) == (6, 3)
    assert "score" not in rows["not fetched yet"]
    assert rows["not fetched yet"]["note"]
    assert scores_of(dataset, "bleu", systems="good")["good"]["n"] == 8


def test_systems_with_nothing_in_common_get_no_score_and_a_reason(make_dataset, scores_of):
    dataset = make_dataset(["a", "b"], ["x", "y"], {"one": ["x"], "two": [None, "y"]})
    finish_scoring(dataset)
    rows = scores_of(dataset, "chrf").values()
    assert [(row.get("score"), "in common" in row["note"]) for row in rows] == [(None, True)] * 2


def test_a_dataset_without_references_has_no_metrics(make_dataset, rows_of):
    dataset = make_dataset(["a"], systems={"one": ["x"]})
    finish_scoring(dataset)
    assert rows_of(dataset) == reading.dataset_metrics(dataset) == []


def test_a_reference_rated_as_a_system_is_not_scored(dataset, scores_of):
    System.objects.filter(name="good").update(kind="reference")
    dataset_changed(dataset)
    finish_scoring(dataset)
    assert list(scores_of(dataset, "chrf")) == ["poor"]


def test_no_score_is_shown_between_a_change_and_its_job(dataset, audit, rows_of, researcher):
    shown = f"{rows_of(dataset)[0]['score']:.1f}"
    page = f"/datasets/{dataset.id}/metrics/"
    assert shown in researcher.get(page).text
    state = take_snapshot(dataset).state
    audit(dataset, "1", text="Something else.")
    assert {(row.get("score"), row["note"]) for row in rows_of(dataset)} == {
        (None, "being recomputed")
    }
    assert rows_of(dataset, "segment-scores") == []
    assert not reading.score_rows(dataset).exists()
    metric = reading.dataset_metrics(dataset)[0]
    systems = list(dataset.systems.values_list("id", flat=True))
    assert reading.segment_scores(metric) == reading.system_scores(metric, systems) == {}
    assert take_snapshot(dataset).state != state
    assert shown not in researcher.get(page).text


def test_a_correction_scores_only_its_own_segment_again(dataset, audit, scores_of, scored_by_ter):
    before = scores_of(dataset, "ter")["good"]["score"]
    audit(dataset, "1", text="The old cat sleeps in a warm house.")
    finish_scoring(dataset)
    assert {words[2] for _, words in scored_by_ter} == {"cat"}
    row = scores_of(dataset, "ter")["good"]
    assert row["score"] == sacrebleu.corpus_ter(*texts(dataset, "good")).score < before
    assert (row["audited_score"], row["audited_n"], row["uploaded_score"]) == (0, 1, before)


def test_an_excluded_reference_stops_counting_until_it_is_taken_back(dataset, audit, scores_of):
    before = scores_of(dataset, "chrf")
    audit(dataset, "8", "excluded")
    finish_scoring(dataset)
    row = scores_of(dataset, "chrf")["poor"]
    assert row["score"] == sacrebleu.corpus_chrf(*texts(dataset, "poor", "1234567")).score
    assert (row["n"], row["uploaded_n"], row.get("audited_n")) == (7, 8, None)
    audit(dataset, "8", "unreviewed")
    finish_scoring(dataset)
    assert scores_of(dataset, "chrf") == before


def test_only_the_audited_one_of_two_references_counts_as_audited(dataset, scores_of):
    text = "House cat is sleeping now now now"
    dataset.segments.get(key="1").references.create(label="second", text=text, status="accepted")
    dataset_changed(dataset)
    finish_scoring(dataset)
    rows = scores_of(dataset, "chrf")
    assert rows["poor"]["audited_score"] == 100
    assert rows["good"]["audited_score"] < 50
    assert rows["good"]["signature"].startswith("nrefs:var|")


def test_the_page_and_the_table_say_when_the_audit_changes_the_ranking(dataset, audit, researcher):
    page = f"/datasets/{dataset.id}/metrics/"
    audit(dataset, "1", "accepted")
    finish_scoring(dataset)
    assert "changes no metric's ranking" in researcher.get(page).text
    audit(dataset, "1", text="House cat is sleeping now now now")
    finish_scoring(dataset)
    text = researcher.get(page).text
    assert "The ranking changes on audited references" in text
    assert "Audited only" in text
    assert "1. poor, 2. good" in DATASET_TABLES["metrics"](dataset, {}).notes[0]


def test_a_stopped_run_is_taken_up_where_it_stopped(make_dataset, scores_of, scored_by_ter):
    lines = [f"line {number}" for number in range(250)]
    dataset = make_dataset(lines, lines, {"copy": lines})

    def stop_after_a_batch(done, total):
        if done:
            raise Stopped

    with pytest.raises(Stopped):
        computing.update_scores(dataset, stop_after_a_batch)
    assert "score" not in scores_of(dataset, "ter")["copy"]
    finish_scoring(dataset)
    assert scores_of(dataset, "ter")["copy"]["n"] == len(scored_by_ter) == 250


def test_a_change_during_a_run_is_not_lost(dataset, audit, scores_of):
    audit(dataset, "1", text="First thoughts.")
    changes = ["The old cat sleeps in a warm house."]

    def change_once(done, total):
        if changes:
            audit(dataset, "1", text=changes.pop())

    computing.update_scores(dataset, change_once)
    assert scores_of(dataset, "ter")["good"]["audited_score"] == 0


def test_another_beta_scores_chrf_again_and_nothing_else(dataset, scores_of, scored_by_ter):
    set_scoring_options(dataset, chrf_beta=3)
    finish_scoring(dataset)
    row = scores_of(dataset, "chrf")["poor"]
    assert row["score"] == sacrebleu.corpus_chrf(*texts(dataset, "poor"), beta=3).score
    assert "beta:3" in row["signature"]
    assert scored_by_ter == []


def test_a_subset_gets_the_corpus_score_of_that_subset(dataset):
    bleu = reading.dataset_metrics(dataset)[0]
    ids = list(dataset.segments.filter(key__in="23456").values_list("id", flat=True))
    good = dataset.systems.get(name="good").id
    found = reading.system_scores(bleu, [good], ids)[good]
    assert found == (sacrebleu.corpus_bleu(*texts(dataset, "good", "23456")).score, 5)


def test_hter_follows_the_post_edits_that_count(dataset, rate, scores_of, run_jobs):
    campaign = rate(dataset, "post-edit", lambda text: {"text": text.replace(" a ", " the ")})
    request_scoring(dataset)
    run_jobs()
    assert {name: row["score"] for name, row in scores_of(dataset, "hter").items()} == {
        "poor": 0,
        "good": 12.5,
    }
    Judgement.objects.filter(answers__text__contains="House").delete()
    assert "score" not in scores_of(dataset, "hter")["good"]
    assert "score" in scores_of(dataset, "bleu")["good"]
    Judgement.objects.filter(judge__campaign=campaign).delete()
    finish_scoring(dataset)
    assert scores_of(dataset, "hter") == {}


def test_hter_counts_a_post_edit_that_deletes_everything_as_the_results_do(
    dataset, rate, scores_of
):
    campaign = rate(dataset, "post-edit", lambda text: {"text": "" if "cat" in text else text})
    finish_scoring(dataset)
    results = build_table(campaign, "post-editing", {}).rows
    assert all(row["hter"] for row in results)
    assert {name: (row["score"], row["n"]) for name, row in scores_of(dataset, "hter").items()} == {
        row["system"]: (pytest.approx(row["hter"]), row["n"]) for row in results
    }


def test_deleting_a_dataset_before_its_job_runs_is_no_failure(dataset, run_jobs, project):
    dataset_changed(dataset)
    dataset.delete()
    run_jobs()
    assert project.jobs.get(kind="score").state == "done"
    assert not SegmentScore.objects.exists()
