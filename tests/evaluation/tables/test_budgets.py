"""Results of campaigns with a budget: assisted means, and rounds that seek the best system."""

from functools import partial
from random import Random
from statistics import fmean

import pytest
from django.urls import reverse

from annotation.building.budgeting import spent
from annotation.campaigns.changing import change_settings
from annotation.campaigns.creating import create_campaign
from annotation.campaigns.growing import add_systems, clone_campaign, spend_budget, start_campaign
from annotation.campaigns.rounds import open_next_round
from annotation.corrections.texts import correct
from annotation.judges.inviting import invite_judge
from annotation.judges.managing import set_excluded
from annotation.round_ends import ask_for_next_round
from annotation.workspace.scripted import rate_all
from corpora.changes import dataset_changed
from corpora.corrections import About, Change
from corpora.models import Reference
from evaluation.audit.decisions import decide
from evaluation.exports.registry import build_table
from evaluation.frames.studies import study_of
from evaluation.report.methods import methods
from tests.support.campaigns import add_system, lines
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


def import_scores(cli, folder, dataset, scores):
    cells = [f"{n},{name},{x}" for name, own in scores.items() for n, x in enumerate(own, 1)]
    (file := folder / "scores.csv").write_text("\n".join(["id,system,score", *cells]))
    options = "--dataset", dataset.name, "--project", dataset.project.name
    cli("import-scores", file, *options, "--metric", "Oracle")


def test_an_imported_metric_narrows_the_intervals(dataset, truth, cli, tmp_path):
    campaign = sampled(dataset, truth, budget=200, overlap=0)
    import_scores(cli, tmp_path, dataset, {k: [x / 100 for x in own] for k, own in truth.items()})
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


def true_score(truth, item):
    return {"score": truth[item.candidates.get().system.name][item.segment.position - 1]}


def run_rounds(dataset, truth, run_jobs, budget):
    campaign = create_campaign(dataset, "Best", preset="da", budget=budget, aim="best", overlap=0)
    judge = invite_judge(campaign)
    while rate_all(judge, partial(true_score, truth)):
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


def dropped_before_hard_text(dataset, name):
    """Gamma and Delta meet only easy segments, so Gamma has the highest plain mean."""
    campaign = create_campaign(dataset, name, preset="da", budget=480, aim="best", overlap=0)
    judge, random = invite_judge(campaign), Random(3)

    def answer(item):
        ease = 20 if item.round == 1 else -20
        return {"score": LEVELS[item.candidates.get().system.name] + ease + random.randint(-3, 3)}

    rate_all(judge, answer, limit=80)
    open_next_round(campaign, [s.id for s in dataset.systems.filter(name__in=["Alpha", "Beta"])])
    rate_all(judge, answer, limit=80)
    return campaign


def methods_of(*campaigns):
    study = study_of(campaigns)
    metrics = {campaign.dataset_id: [] for campaign in campaigns}
    return " ".join(methods(study, lambda name: build_table(study, name, {}), metrics, {}))


def test_a_dropped_system_gains_nothing_by_missing_hard_segments(
    dataset, cli, tmp_path, researcher
):
    first, second = (dropped_before_hard_text(dataset, name) for name in ("One", "Two"))
    study = study_of([first, second])
    for subject, options in ((study, {}), (first, {"basis": "z"}), (first, {"test": "wmt"})):
        scores = build_table(subject, "scores", options).rows
        assert max(scores, key=lambda row: row["mean"])["system"] == "Gamma"
        assert [row["system"] for row in scores] == list(LEVELS)
        assert "Alpha is significantly better than every other" in best(subject, **options)
        assert "the order and the tests allow for that" in best(subject, **options)
    assert "use the ratings alone" in " ".join(build_table(study, "scores", {}).notes)

    failures = build_table(first, "answers", {"question": "reliability"}).rows[0]["answer"]
    assert "not all rated on the same segments" in failures
    gamma = by("system", first, "scores")["Gamma"]["mean"]
    page = researcher.get(reverse("campaign-results-scores", args=[first.id]), {"test": "wmt"})
    assert f"{gamma:.2f}" in page.text and f"<strong>{gamma:.2f}" not in page.text
    assert "The best mean is marked" not in page.text

    import_scores(cli, tmp_path, dataset, {name: [x] * COUNT for name, x in LEVELS.items()})
    found = rows(first, "correlations", metric="oracle")
    values = {row["statistic"]: row["value"] for row in found if row["level"] == "system"}
    assert values["pairwise_accuracy"] == 1 and values["pearson"] > 0.99


def test_a_biased_metric_picks_no_winner_in_a_ranking_with_identical_outputs(
    make_dataset, cli, tmp_path
):
    random = Random(4)
    leads = [random.choice([-1, 1]) if n % 2 else 0 for n in range(COUNT)]
    alpha = lines("a", COUNT)
    beta = [b if lead else a for a, b, lead in zip(alpha, lines("b", COUNT), leads, strict=True)]
    dataset = make_dataset(lines("s", COUNT), (), {"Alpha": alpha, "Beta": beta})
    liking = [lead and lead + 3 for lead in leads]
    import_scores(cli, tmp_path, dataset, {"Alpha": liking, "Beta": [0] * COUNT})

    def answer(_, n, names):
        return {"rank": [1 if (name == "Alpha") == (leads[n] > 0) else 2 for name in names]}

    campaign = rated(dataset, answer, preset="ranking", budget=COUNT, overlap=0)
    for row in rows(campaign, "scores"):
        assert row["assisted_mean"] == pytest.approx(row["mean"], abs=0.02)
    assert "no two systems differ" in best(campaign)


def test_an_assisted_mean_stays_on_the_scale(dataset):
    campaign = create_campaign(dataset, "Best", preset="da", budget=480, aim="best", overlap=0)
    judge = invite_judge(campaign)
    rate_all(
        judge, lambda item: {"score": LEVELS[item.candidates.get().system.name] + 30}, limit=80
    )
    open_next_round(campaign, [s.id for s in dataset.systems.filter(name__in=["Beta", "Delta"])])
    rate_all(judge, lambda item: {"score": 100 - item.segment.position % 2}, limit=80)
    for row in rows(campaign, "scores"):
        assert row["assisted_ci_low"] <= row["assisted_mean"] <= row["assisted_ci_high"] <= 100


def test_one_document_is_given_as_the_reason_for_no_assisted_mean(make_dataset, truth):
    systems = {name: lines(name[0], 20) for name in LEVELS}
    dataset = make_dataset(lines("s", 20), (), systems, ["only"] * 20)
    row = rows(sampled(dataset, truth, budget=60, overlap=0), "scores")[0]
    assert "one document" in row["assisted_note"]


def test_the_methods_say_what_the_rounds_and_the_overlap_really_were(dataset, truth):
    text = methods_of(dropped_before_hard_text(dataset, "Rounds"))
    assert "clearly behind" not in text and "every system's version" not in text
    assert "4 systems on 20 segments and 2 systems on 40 segments" in text

    alone = sampled(dataset, truth, budget=120)
    assert "(20%) was offered to a second judge, but none was rated twice" in methods_of(alone)
    rate_all(invite_judge(alone), lambda item: {"score": 50})
    assert "agreement comes from the 5 segments that two judges rated" in methods_of(alone)


def assisted_means(campaign):
    return {
        name: row.get("assisted_mean") for name, row in by("system", campaign, "scores").items()
    }


@pytest.fixture
def half_translated(make_dataset):
    systems = {"Alpha": lines("a", COUNT), "Beta": lines("b", COUNT // 2)}
    return make_dataset(lines("s", COUNT), (), systems)


def finish_beta(dataset):
    beta, texts = dataset.systems.get(name="Beta"), lines("b", COUNT)
    for segment in dataset.segments.filter(position__gt=COUNT // 2):
        beta.translations.create(segment=segment, text=texts[segment.position - 1])
    dataset_changed(dataset)


def flattering_the_second_half(truth):
    beta = [x + 30 * (n >= COUNT // 2) for n, x in enumerate(truth["Beta"])]
    return {"Alpha": truth["Alpha"], "Beta": beta}


@pytest.mark.parametrize("budget", [160, 170, 320])
def test_a_metric_gains_no_say_on_text_that_came_after_the_sample_was_drawn(
    half_translated, truth, cli, tmp_path, budget
):
    campaign = sampled(half_translated, truth, budget=160, overlap=0)
    finish_beta(half_translated)
    import_scores(cli, tmp_path, half_translated, flattering_the_second_half(truth))
    change_settings(campaign, budget=budget)
    spend_budget(campaign)
    rate_all(invite_judge(campaign), partial(true_score, truth))
    for name, row in by("system", campaign, "scores").items():
        assert row["assisted_ci_low"] < fmean(truth[name]) < row["assisted_ci_high"]
        assert row["assisted_ci_high"] - row["assisted_ci_low"] < row["ci_high"] - row["ci_low"]


def test_borrowed_segments_stand_only_for_what_they_were_drawn_from(
    half_translated, truth, cli, tmp_path
):
    whole = create_campaign(half_translated, "Whole", preset="da")
    drawn = sampled(half_translated, truth, budget=160, overlap=0)
    finish_beta(half_translated)
    import_scores(cli, tmp_path, half_translated, flattering_the_second_half(truth))
    like = start_campaign(half_translated, "Like", like=whole, preset="da", budget=160, overlap=0)
    for campaign in (like, clone_campaign(drawn, "Clone")):
        rate_all(invite_judge(campaign), partial(true_score, truth))
        assert assisted_means(campaign) == pytest.approx(assisted_means(drawn))
        assert assisted_means(campaign)["Beta"] == pytest.approx(fmean(truth["Beta"][:200]), abs=1)


def test_an_unfinished_system_that_is_added_moves_no_other_mean(dataset, truth, cli, tmp_path):
    truth["Alpha"] = [x - 30 * (n >= COUNT // 2) for n, x in enumerate(truth["Alpha"])]
    campaign = sampled(dataset, truth, budget=200, overlap=0)
    import_scores(cli, tmp_path, dataset, truth)
    before = assisted_means(campaign)
    add_systems(campaign, [add_system(dataset, "Late", lines("l", COUNT // 2))], budget=300)
    assert assisted_means(campaign) == pytest.approx(before | {"Late": None})


def test_rounds_drop_systems_even_if_the_budget_would_pay_for_everything(dataset, truth, run_jobs):
    campaign = run_rounds(dataset, truth, run_jobs, 10_000)
    assert campaign.settled_at and spent(campaign) < 800
    assert by("system", campaign, "scores")["Delta"]["n"] < COUNT / 4


def test_rounds_reach_every_segment_if_the_budget_allows_and_the_race_is_close(
    make_dataset, truth, run_jobs
):
    dataset = make_dataset(lines("s", 61), (), {"Alpha": lines("a", 61), "Beta": lines("b", 61)})
    truth["Beta"] = truth["Alpha"][60::-1]
    campaign = run_rounds(dataset, truth, run_jobs, 10_000)
    assert (spent(campaign), campaign.rounds.count()) == (122, 6)


@pytest.mark.parametrize("change", ["exclusion", "correction"])
def test_rounds_go_on_if_the_ratings_that_settled_them_stop_counting(
    dataset, truth, run_jobs, change
):
    campaign = run_rounds(dataset, truth, run_jobs, 1000)
    set_excluded(invite_judge(campaign), True)
    run_jobs()
    campaign.refresh_from_db()
    assert campaign.settled_at
    if change == "exclusion":
        set_excluded(campaign.judges.earliest("id"), True)
    else:
        segments = set(campaign.items.values_list("segment", flat=True))
        correct(dataset, [Change(each, About.SOURCE, "New.") for each in segments], by="me")
    run_jobs()
    campaign.refresh_from_db()
    assert not campaign.settled_at
    judge = invite_judge(campaign) if change == "exclusion" else campaign.judges.earliest("id")
    assert rate_all(judge, partial(true_score, truth), limit=1)


def test_a_study_says_that_its_verdict_does_not_use_the_assisted_means(
    dataset, truth, cli, tmp_path
):
    campaign = sampled(dataset, truth, budget=160, overlap=0)
    import_scores(cli, tmp_path, dataset, truth)
    assert "better than every other system. It has an assisted mean" in best(campaign)
    plain = best(study_of([campaign, create_campaign(dataset, "Next", preset="da")]))
    assert "no single winner" in plain and "The results of “Round” use them" in plain
    rounds = create_campaign(dataset, "Errors", preset="mqm", budget=100, aim="best")
    assert best(study_of([campaign, rounds])) == plain


def test_a_verdict_without_a_winner_says_that_it_uses_the_assisted_means(dataset):
    random = Random(1)
    campaign = rated(dataset, lambda *_: {"score": random.randint(0, 100)}, budget=100, overlap=0)
    assert "no two systems differ significantly in their assisted means" in best(campaign)
