from collections import Counter

import pytest

from annotation.building.spreading import round_budget, spread_order, within_budget

DOCUMENTS = ["long"] * 60 + ["middle"] * 30 + [None] * 10
STRATA = ["news"] * 90 + ["posts"] * 10


def test_every_beginning_holds_each_document_and_tag_in_proportion():
    for seed in range(20):
        order = spread_order(DOCUMENTS, STRATA, seed)
        assert sorted(order) == list(range(100))
        for count in range(1, 100):
            seen = Counter(DOCUMENTS[n] for n in order[:count])
            assert all(abs(seen[d] - DOCUMENTS.count(d) * count / 100) < 3 for d in seen)


def test_every_segment_has_the_same_chance():
    chosen = Counter(n for seed in range(2000) for n in spread_order(DOCUMENTS, STRATA, seed)[:20])
    assert all(abs(chosen[n] / 2000 - 0.2) < 0.035 for n in range(100))


def test_no_segments_have_no_order():
    assert spread_order([], [], 1) == []


@pytest.mark.parametrize(
    ("overlap", "count", "doubled"), [(0, 12, set()), (0.2, 10, {2, 7}), (1, 6, set(range(6)))]
)
def test_the_budget_pays_for_second_ratings_too(overlap, count, doubled):
    assert within_budget([3] * 50, 37, overlap) == (count, doubled)


def test_a_dear_segment_is_not_passed_over_for_a_cheap_one():
    assert within_budget([3, 3, 1], 5, 0) == (1, set())


def test_rounds_share_the_budget_and_the_last_takes_the_rest():
    assert round_budget(1200, 4, 0) == 200
    assert round_budget(207, 2, 5) == 207
    assert round_budget(70, 4, 0) == 35
    assert round_budget(20, 4, 0) == 20
