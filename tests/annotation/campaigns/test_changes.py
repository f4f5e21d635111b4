"""What a running campaign does when its judges, systems and settings change."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.urls import reverse

from annotation.adjudication.disputes import Place, disputes_of, settle, settled_places
from annotation.campaigns.changing import change_settings
from annotation.campaigns.creating import create_campaign
from annotation.campaigns.growing import add_systems
from annotation.campaigns.progress import progress_of
from annotation.judges.erasing import erase_judge
from annotation.judges.inviting import invite_judge, revoke_link
from annotation.judges.managing import offer_work_to_others, set_excluded
from annotation.models import Assignment, Campaign, Ruling
from annotation.skips import _skips
from annotation.workspace.history import references_for
from annotation.workspace.scripted import claim_items, rate_all, record
from corpora.checks.abuse import Harm
from evaluation.exports.tables import ratings_table
from evaluation.tables.of_campaigns import CAMPAIGN_TABLES
from ground.errors import InputError
from tests.support.campaigns import add_system, lines, scoring, screen_of, systems_on


def pass_days(days):
    Assignment.objects.update(lease_until=F("lease_until") - timedelta(days=days))


def means(campaign):
    return {row["system"]: row.get("mean") for row in CAMPAIGN_TABLES["scores"](campaign, {}).rows}


def give(judge, score):
    return rate_all(judge, lambda item: {"score": score})


@pytest.fixture
def ruled(make_dataset):
    """J01 gave 20 and J02 gave 60, and the ruling is 10."""
    dataset = make_dataset(["s"], ["r"], {"A": ["a"]})
    campaign = create_campaign(dataset, "Study", preset="da", judges_per_item=2)
    scoring(campaign, 20), scoring(campaign, 60)
    settle(campaign, disputes_of(campaign)[0], 10)
    assert means(campaign) == {"A": 10}
    return campaign


def test_a_ruling_is_erased_with_the_ratings_that_it_settled(ruled):
    for judge in ruled.judges.all():
        erase_judge(judge, judge.pseudonym)
    scoring(ruled, 90), scoring(ruled, 90)
    assert (means(ruled), Ruling.objects.count()) == ({"A": 90}, 0)


def test_a_ruling_lapses_while_its_judges_are_excluded(ruled, researcher):
    first = list(ruled.judges.all())
    for judge in first:
        set_excluded(judge, True)
        offer_work_to_others(judge)
    second = scoring(ruled, 80), scoring(ruled, 100)
    assert (means(ruled), settled_places(ruled), len(disputes_of(ruled))) == ({"A": 90}, [], 1)
    assert {row["ruling"] for row in ratings_table(ruled, {}).rows} == {None}
    page = researcher.get(reverse("campaign-adjudication", args=[ruled.id])).text
    assert "Earlier ruling" in page
    assert "Undo ruling" not in page
    for judge in (*first, *second):
        set_excluded(judge, judge in second)
    assert means(ruled) == {"A": 10}


def test_a_ruling_lapses_when_a_rating_changes_but_not_when_it_is_sent_again(ruled):
    judge, item = ruled.judges.earliest("id"), ruled.items.get()
    record(judge, item, {"score": 20}, comment="On second thoughts, the same")
    assert means(ruled) == {"A": 10}
    record(judge, item, {"score": 60})
    assert means(ruled) == {"A": 60}


def test_a_ruling_does_not_hide_a_rating_that_comes_later(ruled):
    change_settings(ruled, judges_per_item=3)
    scoring(ruled, 100)
    assert means(ruled) == {"A": 60}
    settle(ruled, disputes_of(ruled)[0], 15)
    assert means(ruled) == {"A": 15}


@pytest.fixture
def campaign(dataset):
    return create_campaign(dataset, "Study", preset="da", passage_length=4)


def test_a_judge_excluded_after_a_system_was_added_leaves_the_work_to_others(campaign):
    judge = scoring(campaign, 10)
    add_systems(campaign, [add_system(campaign.dataset, "Gamma", lines("g", 12))])
    set_excluded(judge, True)
    assert claim_items(judge) == []
    scoring(campaign, 90)
    assert means(campaign) == {"Alpha": 90, "Beta": 90, "Gamma": 90}


def test_an_added_system_waits_two_weeks_for_a_judge_who_never_returns(campaign):
    scoring(campaign, 10)
    add_systems(campaign, [add_system(campaign.dataset, "Gamma", lines("g", 12))])
    other = invite_judge(campaign)
    pass_days(13)
    assert give(other, 90) == 0
    pass_days(2)
    assert give(other, 90) == 36


def test_a_restored_judge_gets_back_the_finished_passages_that_nobody_took(campaign):
    judge = scoring(campaign, 10)
    set_excluded(judge, True)
    offer_work_to_others(judge)
    set_excluded(judge, False)
    assert claim_items(invite_judge(campaign)) == []
    assert (progress_of(campaign).percent, progress_of(campaign).extra) == (100, 0)


def test_one_judge_can_take_a_passage_that_two_left_after_fewer_were_wanted(dataset):
    campaign = create_campaign(dataset, "Study", preset="da", sample_size=2, judges_per_item=2)
    scoring(campaign, 10, limit=3), scoring(campaign, 10, limit=3)
    change_settings(campaign, judges_per_item=1)
    assert progress_of(campaign).percent == 75
    pass_days(3)
    assert (give(invite_judge(campaign), 90), give(invite_judge(campaign), 90)) == (4, 0)
    assert (progress_of(campaign).percent, progress_of(campaign).in_hand) == (100, 0)


@pytest.fixture
def skipped(make_dataset):
    """J01 gave both systems 90 on one sentence, and on the other gave B 26 and skipped A."""
    dataset = make_dataset(["easy", "hard"], (), {"A": ["a1", "a2"], "B": ["b1", "b2"]})
    campaign = create_campaign(dataset, "Study", preset="da")
    judge = invite_judge(campaign)
    for item in claim_items(judge, 4):
        if screen_of(item).slots[0].text == "a2":
            record(judge, item, {}, skip_reason="unclear")
        else:
            record(judge, item, {"score": 90 if item.segment.source == "easy" else 26})
    return campaign


def test_systems_are_compared_on_the_same_segments_until_another_judge_rates_a_skip(skipped):
    assert means(skipped) == {"A": 90, "B": 90}
    assert "1 segment is left out" in " ".join(CAMPAIGN_TABLES["scores"](skipped, {}).notes)
    assert sorted((r["score"], r["in_scores"]) for r in ratings_table(skipped, {}).rows) == [
        (26, False),
        (90, True),
        (90, True),
    ]
    assert (claim_items(skipped.judges.get()), progress_of(skipped).awaiting_another) == ([], 1)
    second, third = invite_judge(skipped), invite_judge(skipped)
    [item] = claim_items(second)
    assert (systems_on(item), claim_items(third)) == (["A"], [])
    assert not record(second, item, {"score": 26}).is_extra
    assert means(skipped) == {"A": 58, "B": 58}
    progress = progress_of(skipped)
    assert (progress.awaiting_another, progress.percent) == (0, 100)
    assert progress.answered_by[second.id] == 1
    assert claim_items(second) == claim_items(third) == []


@pytest.mark.parametrize(
    "leave", [lambda _: pass_days(3), revoke_link, lambda j: set_excluded(j, True)]
)
def test_a_skipped_screen_passes_on_when_its_second_judge_leaves(skipped, leave):
    second = invite_judge(skipped)
    offered = claim_items(second)
    leave(second)
    assert claim_items(invite_judge(skipped)) == offered != []


def test_a_skipped_screen_is_withdrawn_when_the_first_judge_rates_it_after_all(skipped):
    first, second = skipped.judges.get(), invite_judge(skipped)
    record(first, claim_items(second)[0], {"score": 26})
    assert claim_items(second) == []


def test_a_screen_that_three_judges_skipped_is_offered_no_more(skipped):
    for _ in range(2):
        judge = invite_judge(skipped)
        record(judge, claim_items(judge)[0], {}, skip_reason="distressing")
    assert claim_items(invite_judge(skipped)) == []
    assert means(skipped) == {"A": 90, "B": 90}


@pytest.mark.parametrize("passage_length", [2, 12])
def test_no_other_screen_tells_a_control_from_its_original(make_dataset, passage_length):
    systems = {"A": lines("a", 24), "B": lines("b", 24)}
    dataset = make_dataset(lines("s", 24), (), systems, ["one"] * 24)
    shares = {"control_share": 0.25, "repeat_share": 0.25}
    campaign = create_campaign(dataset, "Study", passage_length=passage_length, **shares)
    add_systems(campaign, [add_system(dataset, "C", lines("c", 24))])
    slots = {item: screen_of(item).slots[0] for item in campaign.items.all()}
    neighbours = {text for slot in slots.values() for text in (*slot.before, *slot.after)}
    controls = [item for item in slots if item.kind == "control"]
    assert len(controls) == 18
    for control in controls:
        assert {slots[control].text, slots[control.original].text}.isdisjoint(neighbours)
        assert slots[control][1:] == slots[control.original][1:]
        assert control.original.copies.count() == 1, "a text that is seen twice would be genuine"
    assert len(neighbours - {None}) == 3 * 18


def test_a_reference_that_a_judge_was_shown_cannot_be_added_as_blind(campaign, researcher):
    other = create_campaign(campaign.dataset, "Other", reference_as_system=True)
    judge = scoring(campaign, 50)
    address = reverse("campaign-add", args=[campaign.id])
    assert "Rate references blind" in researcher.get(address).text
    assert references_for(judge, campaign.items.first().key)
    assert "Rate references blind" not in researcher.get(address).text
    for systems, label in (([], True), (list(other.systems.filter(kind="reference")), False)):
        with pytest.raises(InputError, match="have been shown"):
            add_systems(campaign, systems, label)
    assert campaign.systems.count() == 2


def test_a_reference_that_no_judge_looked_at_can_be_added_and_is_then_never_shown(campaign):
    judge = scoring(campaign, 50)
    add_systems(campaign, [], True)
    assert give(judge, 50) == 12
    assert references_for(judge, campaign.items.first().key) == []


def test_a_judges_audit_counts_as_seeing_the_references(make_dataset, client):
    dataset = make_dataset(["Twelve: 12"], ["Thirteen: 13"], {"A": ["a"]})
    campaign = create_campaign(dataset, "Study", preset="da", consent_text="")
    reporter = invite_judge(campaign)
    record(reporter, claim_items(reporter)[0], {"score": 5}, reports_reference=True)
    auditor = invite_judge(campaign, may_audit=True)
    assert "Thirteen" in client.get(reverse("judge-audit", args=[auditor.token])).text
    with pytest.raises(InputError, match="have been shown"):
        add_systems(campaign, [], True)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Postgres scans a table this small")
def test_looking_for_skipped_screens_reads_only_the_skips(skipped):
    assert "INDEX skips" in _skips(skipped.id).explain()


def test_an_export_that_marks_rows_as_left_out_can_be_imported(skipped, cli, tmp_path):
    cli(
        "export",
        "ratings",
        "--project",
        "Study",
        "--campaign",
        "Study",
        "--output",
        tmp_path / "ratings.csv",
    )
    assert "in_scores" in (tmp_path / "ratings.csv").read_text()
    said = cli(
        "import-ratings", tmp_path / "ratings.csv", "--campaign", "Copy", "--project", "Study"
    ).stdout
    copy = Campaign.objects.get(name="Copy")
    assert means(copy) == means(skipped) == {"A": 90, "B": 90}
    assert list(copy.dataset.segments.values_list("tags", flat=True)) == [{}]
    assert "a skipped screen keeps its segment out of the scores" in said


def skipping_a2(make_dataset, answer, **settings):
    dataset = make_dataset(["easy", "hard"], (), {"A": ["a1", "a2"], "B": ["b1", "b2"]})
    campaign = create_campaign(dataset, "Study", **settings)
    for number in range(campaign.judges_per_item):
        judge = invite_judge(campaign)
        for item in claim_items(judge, 4):
            if (text := screen_of(item).slots[0].text) == "a2":
                record(judge, item, {}, skip_reason="unclear")
            else:
                record(judge, item, answer(number, text))
    return campaign


def test_error_rates_leave_out_the_segments_that_the_scores_do(make_dataset):
    def answer(_, text):
        return {"score": 50, "errors": ["number"] if text == "b2" else ["tense"]}

    campaign = skipping_a2(make_dataset, answer, preset="da", error_tags=True)
    rows = CAMPAIGN_TABLES["errors"](campaign, {}).rows
    assert {row["ratings"] for row in rows} == {1}
    tags = {(row["system"], row["error"], row["per_100"]) for row in rows if row["kind"] == "tag"}
    assert tags == {("A", "tense", 100), ("B", "tense", 100)}


def test_a_ruling_on_harm_holds_although_another_systems_screen_was_skipped(make_dataset):
    def answer(judge, text):
        return {"harm": int(Harm.LOST if judge and text == "b2" else Harm.KEPT)}

    campaign = skipping_a2(make_dataset, answer, preset="harm", judges_per_item=2)
    item = campaign.items.get(segment__source="hard", candidates__system__name="B")
    settle(campaign, Place(item.id, 0, campaign.criteria.get().id), int(Harm.LOST))
    [row] = [row for row in CAMPAIGN_TABLES["harm"](campaign, {}).rows if row["system"] == "B"]
    assert (row["kept"], row["lost"], row["unsettled"]) == (1, 1, 0)
