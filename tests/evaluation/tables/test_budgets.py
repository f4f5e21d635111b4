"""Results of campaigns with a budget: assisted means, and rounds that seek the best system."""

from random import Random
from statistics import fmean

import pytest

from annotation.building.budgeting import spent
from annotation.campaigns.creating import create_campaign
from annotation.judges.inviting import invite_judge
from annotation.round_ends import ask_for_next_round
from annotation.workspace.scripted import rate_all
from corpora.changes import dataset_changed
from corpora.models import Reference
from evaluation.audit.decisions import decide
from evaluation.exports.registry import build_table
from tests.support.campaigns import lines
from tests.support.results import by, rated, rows

COUNT = 400
LEVELS = {"Alpha": 70, "Beta": 62, "Gamma": 55, "Delta": 30}


@pytest.fixture
def truth():
    random = Random(1)
    return {
        name: [round(level + random.uniform(-25, 25)) for _ in range(COUNT)]
        for name, level in LEVELS.items()
    }


@pytest.fixture
def dataset(make_dataset):
    systems = {name: lines(name[0], COUNT) for name in LEVELS}
    return make_dataset(lines("s", COUNT), (), systems, [f"d{n // 4}" for n in range(COUNT)])


def sampled(dataset, truth, **settings):
    return rated(dataset, lambda _, n, names: {"score": truth[names[0]][n]}, **settings)


def best(campaign, **options):
    return build_table(campaign, "answers", {"question": "best", **options}).rows[0]["answer"]


def test_an_imported_metric_narrows_the_intervals(dataset, truth, cli, tmp_path):
    campaign = sampled(dataset, truth, budget=200, overlap=0)
    scores = [f"{n + 1},{name},{own[n] / 100}" for name, own in truth.items() for n in range(COUNT)]
    (file := tmp_path / "scores.csv").write_text("\n".join(["id,system,score", *scores]))
    options = "--dataset", dataset.name, "--project", dataset.project.name
    cli("import-scores", file, *options, "--metric", "Oracle")
    for name, row in by("system", campaign, "scores").items():
        low, high = row["assisted_ci_low"], row["assisted_ci_high"]
        assert low < fmean(truth[name]) < high
        assert high - low < 0.6 * (row["ci_high"] - row["ci_low"])
    notes = " ".join(build_table(campaign, "scores", {}).notes)
    assert "Oracle" in notes and "verdicts use the assisted means" in notes
    assert "an assisted mean of" in best(campaign)
    assert "a mean z-score of" in best(campaign, basis="z")
    assert rows(campaign, "summary")[0]["score_assisted_mean"] == pytest.approx(70, abs=3)


@pytest.mark.parametrize("change", ["post-edits", "audit"])
def test_references_that_follow_the_sample_do_not_move_the_assisted_means(
    make_dataset, run_jobs, change
):
    random = Random(2)
    texts = [[f"w{random.randrange(10**5)}" for _ in range(10)] for _ in range(120)]
    right = {name: [random.randint(3, 9) for _ in texts] for name in ("Alpha", "Beta")}
    outputs = {
        name: [" ".join(words[:n] + [name] * (10 - n)) for words, n in zip(texts, own, strict=True)]
        for name, own in right.items()
    }
    dataset = make_dataset(lines("s", 120), list(map(" ".join, texts)), outputs)
    truth = {name: [10 * n for n in own] for name, own in right.items()}
    campaign = sampled(dataset, truth, budget=60, overlap=0)

    def means():
        dataset_changed(dataset)
        run_jobs()
        return [row["assisted_mean"] for row in rows(campaign, "scores")]

    before = means()
    assert "chrF" in " ".join(build_table(campaign, "scores", {}).notes)
    for segment in dataset.segments.filter(id__in=campaign.items.values("segment")):
        edit = " ".join([texts[segment.position - 1][-1], outputs["Alpha"][segment.position - 1]])
        if change == "audit":
            decide(segment.references.get(), "correct", text=edit)
        else:
            Reference.objects.create(segment=segment, label="edit", text=edit, origin="post-edit")
    after = means()
    if change == "audit":
        assert after == pytest.approx(before)
    else:
        assert "chrF" not in " ".join(build_table(campaign, "scores", {}).notes)


def test_a_campaign_without_a_budget_says_why_it_has_no_assisted_mean(dataset, truth):
    campaign = sampled(dataset, truth, sample_size=10)
    row = rows(campaign, "scores")[0]
    assert row.get("assisted_mean") is None and "with a budget" in row["assisted_note"]
    assert "assisted" not in best(campaign)


def run_rounds(dataset, truth, run_jobs, budget):
    campaign = create_campaign(dataset, "Best", preset="da", budget=budget, aim="best", overlap=0)
    judge = invite_judge(campaign)

    def answer(item):
        return {"score": truth[item.candidates.get().system.name][item.segment.position - 1]}

    while rate_all(judge, answer):
        ask_for_next_round(campaign)
        run_jobs()
        campaign.refresh_from_db()
    return campaign


def test_rounds_drop_systems_and_stop_when_the_question_is_settled(dataset, truth, run_jobs):
    campaign = run_rounds(dataset, truth, run_jobs, 1000)
    counts = {name: row["n"] for name, row in by("system", campaign, "scores").items()}
    assert counts["Alpha"] == counts["Beta"] > counts["Delta"]
    assert campaign.settled_at and spent(campaign) < 800
    assert "Alpha is significantly better than every other" in best(campaign)
    assert best(campaign).endswith("the judges can stop.")
    assert all(row["method"].startswith("sequential") for row in rows(campaign, "comparisons"))


def test_a_close_race_uses_the_budget_and_is_not_called_settled(dataset, truth, run_jobs):
    truth["Beta"] = truth["Alpha"][::-1]
    campaign = run_rounds(dataset, truth, run_jobs, 200)
    assert not campaign.settled_at and 196 < spent(campaign) <= 200
    assert "not settled, and the budget" in best(campaign)
    assert set(list(by("system", campaign, "scores"))[:2]) == {"Alpha", "Beta"}


def test_a_rival_that_only_another_system_beats_is_ruled_out_as_in_the_figure(dataset, truth):
    campaign = sampled(dataset, truth, budget=300, overlap=0, aim="best")
    ranks = {name: row["rank_low"] for name, row in by("system", campaign, "scores").items()}
    assert ranks == {"Alpha": 1, "Beta": 1, "Gamma": 1, "Delta": 2}
    assert "Gamma and Delta. Even so, Delta cannot be the best" in best(campaign)
