import csv
from random import Random

import numpy as np
import pytest
from django.core.management import call_command

from corpora.changes import dataset_changed
from corpora.datasets.deleting import delete_system
from corpora.datasets.editing import update_system
from corpora.findings.texts import load_texts
from corpora.text.language_model import LanguageModel
from evaluation.combination import choosing
from evaluation.combination.features import FEATURES, describe
from evaluation.combination.making import start_combining
from evaluation.exports.descriptions import offered_tables
from evaluation.exports.registry import build_table
from evaluation.frames.predictors import LIKENESS
from evaluation.frames.segment_texts import batches
from evaluation.scoring.jobs import finish_scoring

SIZE = 30
PROJECT = "--project", "Study"
WORDS = ["the", "old", "cat", "dog", "sleeps", "eats", "in", "near", "warm", "house", "river"]


def sentences(seed):
    chance = Random(seed)
    return [" ".join(chance.choices(WORDS, k=10)) + "." for _ in range(SIZE)]


SOURCES, REFERENCES = [f"ဒီနေ့ မိုး ရွာ နေတယ် {'က' * n}။" for n in range(SIZE)], sentences(0)
DOCUMENTS = [f"d{number // 3}" for number in range(SIZE)]
# Each system breaks off in a third of the segments, and never in the same one as another.
OUTPUTS = {
    name: [text[:9] if n % 3 == turn else text for n, text in enumerate(REFERENCES)]
    for turn, name in enumerate("ABC")
}


@pytest.fixture
def dataset(make_dataset):
    return make_dataset(SOURCES, REFERENCES, OUTPUTS, DOCUMENTS)


@pytest.fixture
def combine(cli):
    def run(*options, name="New", dataset="Sample", **more):
        return cli("combine", "--dataset", dataset, "--system", name, *options, *PROJECT, **more)

    return run


@pytest.fixture
def import_csv(cli, tmp_path):
    def run(command, header, value, *options):
        rows = (
            f"{n + 1},{name},{value(text)}\n"
            for name, texts in OUTPUTS.items()
            for n, text in enumerate(texts)
        )
        (path := tmp_path / "values.csv").write_text(f"segment,system,{header}\n{''.join(rows)}")
        cli(command, path, "--dataset", "Sample", *options, *PROJECT)

    return run


def scores(dataset, table="combination", **options):
    rows = build_table(dataset, table, options).rows
    return {(row["system"], row["metric"]): row["score"] for row in rows}


def texts_of(dataset, name="New"):
    translations = dataset.systems.get(name=name).translations.order_by("segment__position")
    return list(translations.values_list("text", flat=True))


@pytest.mark.parametrize(("metric", "method"), [("chrf", "mert"), ("TER", "mert"), ("bleu", "pro")])
def test_it_avoids_each_systems_failures(dataset, combine, metric, method):
    result = combine("--tune-on", metric, "--method", method)
    assert texts_of(dataset) == REFERENCES
    printed = [(row["system"], row["metric"]) for row in csv.DictReader(result.stdout.split("\n"))]
    assert printed == [(name, metric.lower()) for name in ("New", "A", "B", "C", "oracle")]


def test_the_scores_are_those_of_the_stored_translations(make_dataset, combine):
    dataset = make_dataset(SOURCES, REFERENCES, {str(n): sentences(n) for n in (1, 2, 3)})
    assert "New does not" in combine().stderr
    reported, measured = scores(dataset), scores(dataset, "metrics")
    assert {key: reported[key] for key in measured} == pytest.approx(measured)
    for (_, metric), score in measured.items():
        sign = 1 if dataset.metrics.get(key=metric).higher_is_better else -1
        assert sign * reported["oracle", metric] > sign * score


def test_a_documents_references_have_no_say_in_its_picks(make_dataset, combine, monkeypatch):
    """They do move the other folds' weights, which shows that the test can see a leak."""
    outputs, tuned = {str(n): sentences(n) for n in (1, 2, 3)}, []
    monkeypatch.setattr(choosing, "unit", lambda weights: tuned.append(weights) or weights)
    picks = []
    for name, first in (("One", outputs["1"][:3]), ("Two", outputs["2"][:3])):
        dataset = make_dataset(SOURCES, first + REFERENCES[3:], outputs, DOCUMENTS, name=name)
        combine("--method", "pro", dataset=name)
        picks.append(texts_of(dataset)[:3])
    assert picks[0] == picks[1]
    is_same = [np.array_equal(*pair) for pair in zip(tuned[:5], tuned[5:], strict=True)]
    assert is_same == [True, False, False, False, False]


def test_a_copy_of_its_reference_elsewhere_does_not_vouch_for_a_translation(dataset):
    ids = list(dataset.systems.values_list("id", flat=True))
    first = next(batches(dataset))[:1]
    with_copy, without = (LanguageModel(REFERENCES[start:], "en") for start in (0, 1))
    assert np.array_equal(describe(first, ids, with_copy), describe(first, ids, without))


def test_findings_are_features(make_dataset, run_jobs):
    outputs = {"empty": [""], "whole": ["It is raining today."]}
    dataset = make_dataset(["ဒီနေ့ မိုး ရွာ နေတယ်။"], systems=outputs)
    dataset_changed(dataset)
    run_jobs()
    ids = [dataset.systems.get(name=name).id for name in outputs]
    [found] = describe(next(batches(dataset)), ids, LanguageModel([], "en"))
    assert found[:, 2 + FEATURES.index("Grave findings")].tolist() == [1, 0]


def test_it_follows_judges_where_there_are_no_references(make_dataset, combine, import_csv):
    dataset = make_dataset(SOURCES, systems=OUTPUTS, documents=DOCUMENTS)
    assert "nothing to tune on" in combine(check=False).stderr
    penalty = lambda text: 5 if len(text) < 10 else 1  # noqa: E731
    import_csv("import-ratings", "penalty", penalty, "--campaign", "Pilot")
    assert "New beats" in combine("--tune-on", "Pilot").stderr
    assert texts_of(dataset) == REFERENCES
    found = scores(dataset)
    assert [found[name, "Pilot:penalty"] for name in ("New", "A", "oracle")] == [1, 7 / 3, 1]


def test_imported_scores_can_be_tuned_on_and_come_along(dataset, combine, import_csv):
    import_csv("import-scores", "score", lambda text: int(len(text) < 10), "--metric", "brevity")
    combine("--tune-on", "brevity")
    assert texts_of(dataset) == [text[:9] for text in REFERENCES]
    assert scores(dataset, "metrics")["New", "brevity"] == scores(dataset)["New", "brevity"] == 1


def test_gaps_are_filled_and_an_unfinished_system_is_left_out(make_dataset, combine):
    outputs = {name: [None, None, *texts[2:]] for name, texts in OUTPUTS.items()}
    outputs["B"][1] = "Only this."
    dataset = make_dataset(SOURCES, REFERENCES, outputs | {"D": REFERENCES[:5]}, DOCUMENTS)
    combine()
    assert texts_of(dataset) == ["Only this.", *REFERENCES[2:]]
    assert "Too few scores kept D out" in build_table(dataset, "combination", {}).notes[0]


def test_a_combination_is_no_input_and_has_no_vote(dataset, combine):
    before = LIKENESS.get(dataset).by_system
    combine()
    combine("--method", "pro", name="Later")
    assert {name for name, _ in scores(dataset, system="Later")} == {"Later", *"ABC", "oracle"}
    assert "never are" in combine("--among", "A", "--among", "New", name="X", check=False).stderr
    dataset.refresh_from_db()
    after = LIKENESS.get(dataset).by_system
    assert all(np.array_equal(after[id_], own) for id_, own in before.items())
    assert after[dataset.systems.get(name="New").id] == pytest.approx(np.max([*before.values()], 0))
    assert set(load_texts([dataset.segments.first().id])[0].outputs) == set("ABC")


def test_refusals_name_their_cause_and_store_nothing(dataset, make_dataset, combine):
    short = make_dataset(SOURCES, REFERENCES, OUTPUTS, "ab" * 15, name="Short")
    for options, more, cause in [
        ((), {"name": "a"}, "is taken"),
        ((), {"name": "Oracle"}, "another name"),
        ((), {"name": ""}, "A name must"),
        (("--tune-on", "blue"), {}, "Choose from: chrf, bleu"),
        (("--among", "A", "--among", "A"), {}, "two or more"),
        ((), {"dataset": "Short"}, "There are 2."),
    ]:
        result = combine(*options, **more, check=False)
        assert result.exit_code
        assert cause in result.stderr
    assert dataset.systems.count() == short.systems.count() == 3


def test_a_change_meanwhile_stores_nothing(dataset, run_jobs, monkeypatch):
    finish_scoring(dataset)
    job = start_combining(dataset, "New")
    monkeypatch.setattr(choosing, "unit", lambda weights: dataset_changed(dataset) or weights)
    run_jobs()
    job.refresh_from_db()
    assert "changed meanwhile" in job.message
    assert dataset.systems.count() == 3


def test_the_page_and_the_api(dataset, researcher, api, run_jobs):
    finish_scoring(dataset)
    assert "combination" not in [offer.name for offer in offered_tables(dataset)]
    page = f"/datasets/{dataset.id}/combine/"
    assert page in researcher.get(f"/datasets/{dataset.id}/").text
    for _ in range(2):
        researcher.post(page, {"name": "<b>New", "tune_on": "chrf", "method": "mert"})
    given = {"name": "Pair", "systems": ["A", "B"], "method": "pro"}
    assert api.post(f"/api/v1/datasets/{dataset.id}/combinations/", given).status_code == 202
    run_jobs()
    assert not dataset.project.jobs.exclude(state="done").exists()
    assert "combination" in [offer.name for offer in offered_tables(dataset)]
    update_system(dataset.systems.get(name="A"), name="Alpha")
    delete_system(dataset.systems.get(name="B"))
    assert {name for name, _ in scores(dataset, system="Pair")} == {"Pair", "Alpha", "B", "oracle"}
    text = researcher.get(page).text
    assert "&lt;b&gt;New beats the best single system" in text
    assert "Is from Alpha" in text


@pytest.mark.parametrize("method", ["mert", "pro"])
@pytest.mark.parametrize("texts", [REFERENCES, [""] * SIZE], ids=["perfect", "empty"])
def test_systems_that_never_differ_combine_into_the_same(make_dataset, combine, method, texts):
    dataset = make_dataset(SOURCES, REFERENCES, {"A": texts, "B": texts}, DOCUMENTS)
    assert "New does not beat" in combine("--method", method).stderr
    assert texts_of(dataset) == texts


def test_it_survives_a_backup_whole(transactional_db, dataset, combine, import_csv, cli, tmp_path):
    """An input is deleted first, so that a later system could be mistaken for it."""
    import_csv("import-scores", "score", len, "--metric", "size")
    combine()
    delete_system(dataset.systems.get(name="C"))

    def exports():
        tables = "combination", "combination-weights", "translations", "metrics", "segment-scores"
        asked = "--dataset", "Sample", *PROJECT
        results = {table: cli("export", table, *asked) for table in tables}
        return {table: (result.stdout, result.stderr) for table, result in results.items()}

    before = exports()
    assert "New,size," in before["metrics"][0] and "Is from C" in before["combination-weights"][0]
    cli("backup", tmp_path / "backup.zip")
    call_command("flush", interactive=False)
    cli("restore", tmp_path / "backup.zip")
    assert exports() == before
    assert texts_of(dataset) == REFERENCES
    combine(name="Later")
    assert {name for name, _ in scores(dataset, system="Later")} == {"Later", *"AB", "oracle"}
    assert {name for name, _ in scores(dataset, system="New")} == {"New", *"ABC", "oracle"}


def test_a_refusal_names_the_system_that_lacks_too_many_scores(make_dataset, combine):
    make_dataset(SOURCES, REFERENCES, {"A": OUTPUTS["A"], "B": OUTPUTS["B"][:20]}, DOCUMENTS)
    assert "Too few scores by chrF leave out B." in combine(check=False).stderr
    combine("--among", "A", "--among", "B")
