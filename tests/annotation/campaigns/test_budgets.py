from collections import Counter

import pytest

from annotation.building.budgeting import spent
from annotation.campaigns.creating import create_campaign
from annotation.campaigns.progress import progress_of
from annotation.campaigns.rounds import open_next_round
from annotation.models import Item, Judgement
from ground.errors import InputError
from tests.support.campaigns import lines, scoring, screen_of, systems_on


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
