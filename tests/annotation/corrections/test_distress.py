"""A judge who found a sentence distressing is not given the screens that it gains later."""

import pytest

from annotation.campaigns.creating import create_campaign
from annotation.campaigns.growing import add_systems
from annotation.corrections.texts import correct
from annotation.judges.inviting import invite_judge
from annotation.workspace.scripted import claim_items, record
from corpora.corrections import About, Change
from ground.jobs.workers import run_due_jobs
from tests.support.campaigns import add_system, lines, scoring


@pytest.fixture
def dataset(make_dataset):
    return make_dataset(lines("s", 1), (), {"A": lines("a", 1), "B": lines("b", 1)})


@pytest.fixture
def campaign(dataset):
    return create_campaign(dataset, "Study", preset="da")


def skipping(campaign, reason="distressing"):
    judge = invite_judge(campaign)
    for item in claim_items(judge):
        record(judge, item, {}, skip_reason=reason)
    return judge


def correct_source(campaign, text="Corrected."):
    change = Change(campaign.dataset.segments.get().id, About.SOURCE, text)
    correct(campaign.dataset, [change], by="me")


def correct_translation(campaign):
    segment, system = campaign.dataset.segments.get(), campaign.systems.get(name="A")
    correct(campaign.dataset, [Change(segment.id, About.TRANSLATION, "New.", system.id)], by="me")


def add_a_system(campaign):
    add_systems(campaign, [add_system(campaign.dataset, "C", lines("c", 1))])


@pytest.mark.parametrize(
    ("change", "screens"), [(correct_source, 2), (correct_translation, 2), (add_a_system, 3)]
)
def test_new_screens_of_the_sentence_go_to_another_judge(campaign, change, screens):
    judge = skipping(campaign)
    change(campaign)
    assert claim_items(judge) == []
    assert scoring(campaign, 50).judgements.count() == screens


def test_undoing_a_correction_does_not_bring_the_sentence_back(campaign):
    correct_source(campaign)
    judge = skipping(campaign)
    correct_source(campaign, lines("s", 1)[0])
    assert claim_items(judge) == []


def test_a_corrected_sentence_that_was_unclear_is_asked_again(campaign):
    judge = skipping(campaign, "unclear")
    correct_source(campaign)
    assert len(claim_items(judge)) == 2


def test_a_rating_that_was_waiting_on_a_phone_still_counts(campaign):
    judge = invite_judge(campaign)
    first, second = claim_items(judge)
    record(judge, first, {}, skip_reason="distressing")
    add_a_system(campaign)
    assert record(judge, second, {"score": 50}, age_ms=60_000).is_current


def test_another_judges_translation_of_the_sentence_is_not_given_to_rate(make_dataset):
    dataset = make_dataset(["The dog barked."], source_language="en", target_language="de")
    campaign = create_campaign(dataset, "Loop", preset="translate")
    judge, translator = skipping(campaign), invite_judge(campaign)
    record(translator, claim_items(translator)[0], {"translation": "Der Hund bellte."})
    run_due_jobs()
    assert claim_items(judge) == claim_items(translator) == []
    assert len(claim_items(invite_judge(campaign))) == 1
