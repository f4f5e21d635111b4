from collections import Counter
from csv import DictReader
from random import Random

import pytest

from annotation.building.budgeting import spent
from annotation.campaigns.changing import change_settings
from annotation.campaigns.creating import create_campaign
from annotation.campaigns.deleting import delete_campaign
from annotation.campaigns.growing import add_systems, clone_campaign, spend_budget, start_campaign
from annotation.campaigns.progress import progress_of
from annotation.campaigns.rounds import open_next_round, settle
from annotation.corrections.texts import correct
from annotation.judges.inviting import invite_judge
from annotation.models import Assignment, Item, Judgement, Round
from annotation.workspace.scripted import claim_items, rate_all, record
from annotation.workspace.syncing import sync
from corpora.corrections import About, Change
from ground.errors import InputError
from tests.support.campaigns import add_system, lines, scoring, screen_of, systems_on


@pytest.fixture
def dataset(make_dataset):
    """Twelve documents of ten segments. Gamma copies Alpha on every other segment."""
    alpha, own = lines("a", 120), lines("g", 120)
    gamma = [(alpha if n % 2 else own)[n] for n in range(120)]
    systems = {"Alpha": alpha, "Beta": lines("b", 120), "Gamma": gamma}
    documents = [f"d{n // 10}" for n in range(120)]
    return make_dataset(lines("s", 120), lines("r", 120), systems, documents)


def create(dataset, **options):
    return create_campaign(dataset, "Study", preset="da", **options)


def translations_rated(campaign):
    judgements = Judgement.objects.filter(item__campaign=campaign, item__kind=Item.Kind.REGULAR)
    return sum(len(each.item.layout["systems"]) for each in judgements.select_related("item"))


@pytest.mark.parametrize(
    "options",
    [{}, {"overlap": 0}, {"overlap": 1}, {"judges_per_item": 2}, {"control_share": 0.2}],
)
def test_judges_rate_nearly_all_of_the_budget_and_no_more(dataset, options):
    campaign = create(dataset, budget=100, **options)
    for _ in range(3):
        scoring(campaign, 50)
    assert 94 < translations_rated(campaign) == spent(campaign) <= 100
    assert progress_of(campaign).percent == 100


def test_identical_translations_are_rated_once_beside_their_sources_neighbours(dataset):
    campaign = create(dataset, budget=1000, overlap=0)
    assert Counter(tuple(systems_on(item)) for item in campaign.items.all()) == {
        ("Alpha", "Gamma"): 60,
        ("Alpha",): 60,
        ("Gamma",): 60,
        ("Beta",): 120,
    }
    screen = screen_of(campaign.items.filter(segment__source=lines("s", 6)[5]).first())
    assert screen.before == lines("s", 5)[3:]
    assert screen.slots[0].before == [None, None]


def test_a_campaign_that_stops_early_is_spread_over_documents(dataset):
    campaign = create(dataset, budget=300, overlap=0)
    first = campaign.items.filter(passage__position__lte=5)
    documents = Counter(dict(first.values_list("segment", "segment__document")).values())
    assert len(documents) == 12
    assert max(documents.values()) <= 3


def test_whole_documents_keep_their_translated_neighbours(dataset):
    campaign = create(dataset, budget=100, overlap=0, samples_documents=True)
    documents = Counter(dict(campaign.items.values_list("segment", "segment__document")).values())
    assert list(documents.values()) == [10, 10, 10]
    assert all(screen_of(campaign.items.first()).slots[0].after)


@pytest.mark.parametrize("options", [{"budget": 1000}, {"overlap": 0.2, "passage_length": 2}])
def test_a_fifth_of_the_segments_is_rated_twice(dataset, options):
    campaign = create(dataset, **options)
    for _ in range(3):
        scoring(campaign, 50)
    judges = Counter(s for s, _ in {*Judgement.objects.values_list("item__segment", "judge")})
    assert Counter(judges.values()) == {1: 96, 2: 24}


@pytest.mark.parametrize(
    ("options", "message"), [({"budget": 1}, "too small"), ({"aim": "best"}, "Give a budget")]
)
def test_a_design_that_cannot_work_is_refused(dataset, options, message):
    with pytest.raises(InputError, match=message):
        create(dataset, **options)
    assert not dataset.campaigns.exists()


def test_rounds_take_new_segments_for_their_own_systems_until_the_budget_is_spent(dataset):
    campaign = create(dataset, budget=150, aim="best")
    two = dataset.systems.exclude(name="Gamma").values_list("id", flat=True)
    while open_next_round(campaign, two):
        pass
    assert 146 < spent(campaign) <= 150
    assert [each.is_last for each in campaign.rounds.order_by("number")] == [False] * 5 + [True]
    rounds = set(campaign.items.values_list("segment", "round"))
    assert len(rounds) == len(dict(rounds))
    assert set(campaign.items.filter(candidates__system__name="Gamma").values_list("round")) == {
        (1,)
    }


def fifty(judge, **options):
    return rate_all(judge, lambda item: {"score": 50}, **options)


def test_every_pair_of_judges_shares_a_like_part_of_the_overlap(dataset):
    campaign = create(dataset, budget=1000, overlap=0.3, passage_length=1)
    judges, random = [invite_judge(campaign) for _ in range(4)], Random(1)
    for judge in judges:
        sync(judge.token, {})
    while sum(fifty(judge, limit=3) for judge in random.sample(judges, 4)):
        pass
    seats = Assignment.objects.filter(passage__least_seats=2).order_by("passage", "judge")
    ids = list(seats.values_list("judge", flat=True))
    pairs = Counter(zip(ids[::2], ids[1::2], strict=True))
    assert (len(pairs), pairs.total()) == (6, 36)
    assert max(pairs.values()) - min(pairs.values()) <= 2


def test_a_lone_judge_goes_through_every_round_without_a_worker(dataset):
    campaign = create(dataset, budget=100, aim="best")
    judge = invite_judge(campaign)
    fifty(judge)
    assert campaign.rounds.count() > 1
    assert campaign.rounds.latest("number").is_last
    assert "next_round" not in sync(judge.token, {"want": 5})


def test_a_judge_waits_for_those_at_work_but_not_for_one_who_is_offline(dataset):
    campaign = create(dataset, budget=300, aim="best", overlap=0)
    away, here = invite_judge(campaign), invite_judge(campaign)
    sync(away.token, {"want": 300, "offline": True, "consent": True})
    reply = sync(here.token, {"want": 5, "consent": True})
    assert (reply["held"], reply["next_round"]) == ([], True)
    campaign.judges.filter(id=away.id).update(last_seen_at=campaign.created_at.replace(year=2020))
    assert {item.round for item in claim_items(here)} == {2}
    record(away, campaign.items.filter(round=1).first(), {"score": 10})
    assert progress_of(campaign).answered == 1


def test_the_next_round_is_asked_for_before_the_judge_runs_out(dataset, run_jobs):
    campaign = create(dataset, budget=300, aim="best", overlap=0)
    judge = invite_judge(campaign)
    fifty(judge, limit=campaign.items.count() - 2)
    assert campaign.rounds.count() == 1
    run_jobs()
    assert campaign.rounds.count() == 2


def test_a_settled_campaign_gives_no_work_and_takes_late_answers(dataset):
    campaign = create(dataset, budget=300, aim="best")
    judge = invite_judge(campaign)
    [item, *_] = claim_items(judge)
    settle(campaign)
    reply = sync(judge.token, {"want": 5})
    assert (reply["state"], reply["passages"]) == ("settled", [])
    assert record(judge, item, {"score": 10}).is_current


def test_an_added_system_takes_the_place_of_work_that_nobody_has(dataset):
    campaign = create(dataset, budget=100, overlap=0)
    judge = scoring(campaign, 50, limit=10)
    outcome = add_systems(campaign, [add_system(dataset, "Delta", lines("d", 120))])
    assert "given up" in outcome.message
    fifty(judge)
    assert 80 < translations_rated(campaign) <= 100
    late = add_system(dataset, "Late", lines("l", 120))
    needed = spent(campaign) + campaign.items.values("segment").distinct().count()
    with pytest.raises(InputError, match=f"at least {needed},"):
        add_systems(campaign, [late])
    add_systems(campaign, [late], budget=needed)
    fifty(judge)
    assert translations_rated(campaign) == needed


def test_a_correction_keeps_the_round_and_its_systems_and_the_budget(dataset):
    campaign = create(dataset, budget=100, aim="best", overlap=0, passage_length=1)
    alpha, beta, _ = dataset.systems.order_by("name")
    while open_next_round(campaign, [alpha.id, beta.id]):
        pass
    scoring(campaign, 50, limit=60)
    segments = [campaign.items.filter(round=n).first().segment_id for n in (1, 2)]
    correct(dataset, [Change(each, About.SOURCE, "New.") for each in segments], by="me")
    renewed = campaign.items.filter(segment__in=segments, kind=Item.Kind.REGULAR)
    assert Counter(n for n, _ in renewed.values_list("round", "candidates")) == {
        1: 3,
        2: 2,
    }
    scoring(campaign, 50)
    assert spent(campaign) <= 100


def test_a_changed_budget_or_overlap_gives_the_sample_that_it_would_have_given(dataset):
    def segments(campaign):
        return set(campaign.items.values_list("segment", flat=True))

    campaign = create(dataset, budget=60)
    change_settings(campaign, budget=200, overlap=0)
    spend_budget(campaign)
    fresh = create_campaign(dataset, "Fresh", preset="da", budget=200, overlap=0)
    assert segments(campaign) == segments(fresh) == segments(clone_campaign(fresh, "Copy"))
    change_settings(campaign, overlap=0.5)
    assert 170 < spent(campaign) <= 200
    scoring(campaign, 50)
    with pytest.raises(InputError, match="needs a budget of at least"):
        change_settings(campaign, judges_per_item=3)


def test_a_system_that_is_added_joins_every_round_and_reopens_the_question(dataset):
    campaign = create(dataset, budget=300, aim="best", overlap=0)
    open_next_round(campaign, dataset.systems.exclude(name="Gamma").values_list("id", flat=True))
    settle(campaign)
    add_systems(campaign, [add_system(dataset, "Delta", lines("d", 120))])
    placed = set(campaign.items.values_list("round", "candidates__system__name"))
    assert {(1, "Delta"), (2, "Delta")} <= placed
    assert (2, "Gamma") not in placed
    assert claim_items(invite_judge(campaign))
    delete_campaign(campaign)
    assert not Round.objects.exists()


@pytest.mark.parametrize("options", [{"preset": "ranking"}, {"systems_per_screen": 2}])
def test_screens_with_several_translations_cost_as_many(dataset, options):
    assert 94 < spent(create_campaign(dataset, "Study", budget=100, **options)) <= 100


def test_agreement_comes_from_the_overlap(dataset, api):
    campaign = create(dataset, budget=200)
    for _ in range(2):
        scoring(campaign, lambda item: item.id % 100)
    table = api.get(f"/api/v1/campaigns/{campaign.id}/tables/agreement.csv")
    rows = list(DictReader(table.getvalue().decode("utf-8-sig").splitlines()))
    assert float(rows[0]["value"]) == pytest.approx(1)


def test_an_overlap_that_is_lowered_after_the_last_round_goes_to_another(dataset):
    campaign = create(dataset, budget=120, aim="best", overlap=0.2)
    judge = scoring(campaign, 50)
    change_settings(campaign, overlap=0)
    fifty(judge)
    assert 114 < translations_rated(campaign) <= 120


def test_rounds_cannot_take_the_segments_of_another_campaign(dataset):
    other = create(dataset, sample_size=20)
    with pytest.raises(InputError, match="draw their own segments"):
        start_campaign(dataset, "Best", like=other, budget=100, aim="best")


def test_a_budget_that_is_raised_after_the_last_round_is_spent_in_rounds_too(dataset):
    campaign = create(dataset, budget=100, aim="best", overlap=0, systems=dataset.systems.all()[:2])
    both = campaign.systems.values_list("id", flat=True)
    while open_next_round(campaign, both):
        pass
    change_settings(campaign, budget=200)
    assert open_next_round(campaign, both).allowance == 100 // 3
