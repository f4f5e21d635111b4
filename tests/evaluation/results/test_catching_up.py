"""Results that are brought up to date item by item must be those of reading everything."""

import pytest

from annotation.judges.inviting import invite_judge
from annotation.models import Judgement
from annotation.workspace.scripted import record
from evaluation.results import ratings, study
from evaluation.results.tables import CAMPAIGN_TABLES
from tests.support.results import outputs, rated, rows, sources


@pytest.fixture
def campaign(make_dataset):
    dataset = make_dataset(sources(6), systems=outputs(6, "A", "B"))
    campaign = rated(dataset, lambda judge, segment, _: {"score": 9 * segment + judge}, judges=2)
    rows(campaign, "scores")
    return campaign


def assert_as_if_read_afresh(campaign):
    kept = {name: rows(campaign, name) for name in CAMPAIGN_TABLES}
    study._studies.clear()
    assert kept == {name: rows(campaign, name) for name in CAMPAIGN_TABLES}


def test_only_the_items_judged_since_are_read_again(campaign, monkeypatch):
    asked, read = [], ratings.rating_columns
    monkeypatch.setattr(
        ratings, "rating_columns", lambda c, items: asked.append(items) or read(c, items=items)
    )
    item, judge = campaign.items.first(), campaign.judges.first()
    record(judge, item, {"score": 100})
    assert_as_if_read_afresh(campaign)
    assert asked == [[item.id]]


def test_a_skip_takes_an_earlier_rating_back(campaign):
    old = Judgement.objects.first()
    Judgement.objects.filter(id=old.id).update(is_current=False)
    Judgement.objects.create(item=old.item, judge=old.judge, skip_reason="other")
    assert sum(row["ratings"] for row in rows(campaign, "scores")) == 23
    assert_as_if_read_afresh(campaign)


def test_a_judgement_that_is_committed_after_a_later_one_is_not_missed(campaign):
    judge, (early, late) = invite_judge(campaign), campaign.items.all()[:2]
    last = Judgement.objects.latest("id").id
    for count, (pk, item) in enumerate([(last + 9, late), (last + 5, early)], 25):
        judgement = Judgement.objects.create(id=pk, item=item, judge=judge)
        judgement.answers.create(criterion=campaign.criteria.get(), value=1)
        assert sum(row["ratings"] for row in rows(campaign, "scores")) == count
