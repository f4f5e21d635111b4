import math
from functools import partial
from random import Random
from zipfile import ZipFile

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect
from scipy.stats import ttest_1samp

from annotation.building.budgeting import spent
from annotation.campaigns.creating import create_campaign
from annotation.campaigns.progress import CONTENTS
from annotation.campaigns.rounds import settle
from annotation.judges.inviting import invite_judge
from annotation.models import Campaign
from annotation.workspace.syncing import sync
from evaluation.planner.proposing import propose
from evaluation.stats.power import Spread, detectable, spread_of
from ground.errors import InputError
from tests.support.browser import LAPTOP, PHONE
from tests.support.campaigns import lines, scoring


@pytest.fixture
def dataset(make_dataset):
    systems = {"Alpha": lines("a", 150), "Beta": lines("b", 150), "Copy": lines("b", 150)}
    return make_dataset(lines("s", 150), (), systems)


def test_34_pairs_detect_half_a_deviation_as_in_cohens_tables():
    assert detectable(Spread(1, 0), 34, 34, 2) == pytest.approx(0.5, abs=0.01)


def test_the_estimated_difference_is_found_four_times_in_five_despite_documents():
    random = np.random.default_rng(1)

    def gaps(*shape):
        return random.normal(0, 3, (*shape, 1)) + random.normal(0, 4, (*shape, 5))

    pilot = np.column_stack([gaps(2000).ravel(), np.zeros(10_000)])
    spread = spread_of(pilot, np.arange(10_000) // 5)
    assert spread == pytest.approx((5, 9 / 25), rel=0.06)
    studies = gaps(2000, 20).mean(axis=2) + detectable(spread, 100, 20, 3)
    assert 0.76 < np.mean(ttest_1samp(studies, 0, axis=1).pvalue < 0.05 / 3) < 0.84


def test_a_pilot_gives_the_speed_and_the_spread(dataset):
    two = list(dataset.systems.exclude(name="Copy"))
    assert not propose(dataset, preset="da", systems=two).is_speed_measured
    pilot, random = create_campaign(dataset, "Pilot", preset="da", systems=two), Random(1)
    scoring(pilot, lambda item: round(random.gauss(50, 10)), active_ms=12_000)
    plan = propose(dataset, preset="da", systems=two, judges=2, hours=0.4)
    assert (plan.pilot, plan.seconds_per_translation) == (pilot, 12)
    assert (plan.budget, plan.segments, plan.translations_each) == (240, 100, 120)
    assert plan.detectable_difference == pytest.approx(2.83 * math.sqrt(200 / 100), rel=0.15)
    assert not propose(dataset, preset="mqm", pilot=pilot).is_speed_measured


def test_the_apis_proposal_is_what_the_campaign_gets(api, dataset):
    base = f"/api/v1/datasets/{dataset.id}/campaigns/"
    plan = api.post(f"{base}plan/", {"preset": "da", "judges": 1, "hours": 1}).json()
    assert (plan["budget"], plan["overlap"], plan["segments"]) == (180, 0, 90)
    assert (plan["criterion"], plan["pilot"]) == ("score", None)
    settings = {key: plan[key] for key in ("aim", "budget", "overlap")}
    made = api.post(base, {"name": "Study", "preset": "da", **settings}).json()
    assert api.get(f"/api/v1/campaigns/{made['id']}/progress/").json()["segments"] == 90
    api.patch(f"/api/v1/campaigns/{made['id']}/", {"budget": 200})
    assert api.get(f"/api/v1/campaigns/{made['id']}/progress/").json()["segments"] == 100
    for wrong in ({"hours": 0}, {"pilot": 999}, {"judges": 1, "overlap": 0.5}, {"systems": []}):
        assert api.post(f"{base}plan/", wrong).status_code == 400


def test_every_protocol_can_be_planned(api, dataset):
    for preset in {each["key"] for each in api.get("/api/v1/presets/").json()} - {"translate"}:
        reply = api.post(f"/api/v1/datasets/{dataset.id}/campaigns/plan/", {"preset": preset})
        assert reply.json()["segments"] > 10


def test_the_command_plans_and_starts_a_campaign(cli, dataset, tmp_path):
    project = ("--project", "Study")
    create = ("campaign", "create", "Main", "--dataset", dataset.name, "--preset", "da", *project)
    assert "budget is 360 " in cli(*create, "--hours", 1, "--dry-run").stdout
    assert cli(*create, "--aim", "best", check=False).exit_code == 1
    assert not Campaign.objects.exists()
    assert "first round" in cli(*create, "--budget", 200, "--aim", "best").stdout
    campaign = Campaign.objects.get(budget=200, aim="best", overlap=0.2, state="open")
    scoring(campaign, 50, limit=20)
    cli("report", "--campaign", "Main", "--output", tmp_path / "report.zip", *project)
    with ZipFile(tmp_path / "report.zip") as report:
        [name, *_] = [name for name in report.namelist() if "methods" in name]
        methods = " ".join(report.read(name).decode().split())
    assert "budget of 200 rated translations" in methods
    assert "The rounds had 3 systems on" in methods


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_page_follows_the_form_and_starts_what_it_proposed(researcher_page, dataset, device):
    page = researcher_page(device)
    page.goto(reverse("dataset", args=[dataset.id]))
    page.get_by_role("link", name="Start a campaign").first.click()
    page.get_by_label("Which system is best").check()
    page.get_by_label("Direct assessment").check()
    page.get_by_label("Hours that each can give").fill("0.5")
    expect(page.locator("#proposal")).to_contain_text("180 translations")
    assert Axe().run(page).violations_count == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert not Campaign.objects.exists()
    page.get_by_role("button", name="Start campaign").click()
    expect(page.get_by_text("Round 1", exact=True)).to_be_visible()
    assert Campaign.objects.values_list("aim", "budget").get() == ("best", 180)


def test_a_judge_is_told_to_wait_for_a_round_and_then_to_stop(live_server, new_page, dataset):
    campaign = create_campaign(dataset, "Study", budget=100, aim="best", overlap=0)
    sync(invite_judge(campaign).token, {"want": 300, "offline": True, "consent": True})
    page = new_page(PHONE)
    page.goto(f"{live_server.url}/j/{invite_judge(campaign).token}/?lang=en")
    page.locator("[data-action=start]").click()
    expect(page.get_by_text("More work is on its way")).to_be_visible()
    settle(campaign)
    expect(page.get_by_text("so you can stop")).to_be_visible()


@pytest.mark.parametrize(
    ("design", "reason"),
    [
        ({"preset": "harm", "aim": "best"}, "needs a score"),
        ({"preset": "meant", "systems_per_screen": 3}, "one translation at a time"),
        ({"preset": "ranking", "systems_per_screen": 1}, "at least two translations"),
        ({"preset": "translate"}, "where judges write references"),
        ({"preset": "da", "prefill_from": "checks"}, "only where judges mark them"),
        ({"preset": "esa", "prefill_from": "xcomet"}, "has found no errors"),
        ({"preset": "ranking", "error_tags": True}, "a ranking cannot have them"),
        ({"preset": "mqm", "fluency_first": True}, "no fluency question"),
        ({"preset": "ranking", "systems": ["Alpha"]}, "at least two systems"),
        ({"aim": "best", "systems": ["Alpha"]}, "at least two systems"),
        ({"preset": "ranking", "systems": ["Beta", "Copy"]}, "two different ways"),
        ({"reference_as_system": ["gold"]}, "no reference"),
        ({"sample_tag": "news"}, "name:value"),
        ({"loop": {"rounds": 2}}, "settings of a loop"),
        ({"budget": 3, "overlap": 1}, "too small"),
    ],
)
def test_a_design_that_cannot_start_gets_no_plan(dataset, design, reason):
    design = {"budget": 100, **design}
    if "systems" in design:
        design["systems"] = list(dataset.systems.filter(name__in=design["systems"]))
    for attempt in (propose, partial(create_campaign, name="Study")):
        with pytest.raises(InputError, match=reason):
            attempt(dataset, **design)


@pytest.fixture
def patchy(make_dataset):
    """Beta copies Alpha on every other segment, and a third of the references are missing."""
    alpha = lines("a", 120)
    beta = [own if n % 2 else alpha[n] for n, own in enumerate(lines("b", 120))]
    references = [text if n % 3 else None for n, text in enumerate(lines("r", 120))]
    documents = [f"d{n // 6}" for n in range(120)]
    return make_dataset(lines("s", 120), references, {"Alpha": alpha, "Beta": beta}, documents)


@pytest.mark.parametrize(
    "design",
    [
        {"preset": "ranking"},
        {"reference_as_system": ["reference"]},
        {"samples_documents": True},
        {"samples_documents": True, "context_size": 0},
        {"samples_documents": True, "systems_per_screen": 2},
    ],
)
def test_the_plan_counts_the_segments_and_the_work_that_the_campaign_gets(patchy, design):
    design = {"budget": 1000, "overlap": 0, **design}
    plan = propose(patchy, judges=1, **design)
    campaign = create_campaign(patchy, "Study", **design)
    assert (plan.segments, plan.translations_each) == (
        CONTENTS.get(campaign).segments,
        spent(campaign),
    )
    is_blind = "reference_as_system" in design
    assert ("40 segments that cannot be used" in plan.paragraphs[0]) == is_blind


def test_a_budget_that_is_too_small_for_a_passage_of_a_document_is_called_so(patchy):
    for attempt in (propose, partial(create_campaign, name="Study")):
        with pytest.raises(InputError, match="A budget of 4 is too small"):
            attempt(patchy, budget=4, samples_documents=True)


def test_the_page_opens_with_the_reason_why_there_is_no_plan(make_dataset, researcher):
    dataset = make_dataset(lines("s", 2), (), {"Alpha": ["a", None], "Beta": [None, "b"]})
    page = researcher.get(reverse("campaign-plan", args=[dataset.id]))
    assert "no segment has been translated by all" in page.text
