import numpy as np
import pytest
import statsmodels.api as sm

from benchmarks.budgets.simulation import simulate
from evaluation.stats.assisted import Predictors, assist
from evaluation.stats.differences import at_any_time, difference
from evaluation.stats.scores import by_system
from evaluation.stats.standings import standings

SEGMENTS = np.arange(600)


def scores_of(values, rated):
    segments, systems = cells = np.nonzero(np.broadcast_to(rated, values.shape))
    return by_system(systems, segments, segments // 3, values[cells], values[cells])


def assisted_by(values, rated, *metrics):
    columns = np.stack(metrics or [np.full(values.shape, np.nan)], axis=2)
    return assist(scores_of(values, rated), Predictors(SEGMENTS, SEGMENTS // 3, columns, "abc"))


def width(estimate):
    return estimate.high - estimate.low


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture
def values(random):
    return random.normal([50, 48, 40], 10, (600, 3)) + random.normal(0, 10, (600, 1))


@pytest.fixture
def sample():
    return (SEGMENTS % 6 == 0)[:, None]


def test_with_no_scores_the_assisted_mean_is_the_plain_one(values, sample):
    found, plain = assisted_by(values, sample), scores_of(values, sample)
    expected = plain[1].mean().estimate()
    assert (found.estimate(1).low, found.estimate(1).high) == pytest.approx(
        (expected.low, expected.high)
    )
    assert found.difference(0, 1).p_value == pytest.approx(difference(plain[0], plain[1]).p_value)
    assert found.labels == []


def test_systems_on_different_segments_get_the_levels_of_a_two_way_regression(values):
    rated = SEGMENTS[:, None] < [90, 60, 20]
    segments, systems = np.nonzero(rated)
    design = np.hstack([np.eye(3)[systems], np.eye(90)[segments, 1:]])
    fit = sm.OLS(values[rated], design).fit().params
    levels = list(assisted_by(values, rated).levels.values())
    assert levels == pytest.approx(fit[:3] + fit[3:].sum() / 90)


def test_a_good_metric_narrows_means_and_differences(values, sample, random):
    good = assisted_by(values, sample, values + random.normal(0, 4, values.shape))
    plain = assisted_by(values, sample)
    assert width(good.estimate(0)) < 0.7 * width(plain.estimate(0))
    assert good.difference(0, 1).error < 0.7 * plain.difference(0, 1).error


def test_a_metrics_liking_for_a_system_its_scale_and_its_sign_change_nothing(
    values, sample, random
):
    metric = values + random.normal(0, 4, values.shape)
    fair, biased = (assisted_by(values, sample, m) for m in (metric, [0, 0, 900] - 7 * metric))
    assert biased.levels == pytest.approx(fair.levels)


def test_a_misleading_metric_leaves_the_mean_unbiased(values, random):
    metric = values * [1, 1, -1] + random.normal(0, 4, values.shape)
    samples = (random.permutation(SEGMENTS)[:, None] < 30 for _ in range(300))
    levels = np.array([list(assisted_by(values, s, metric).levels.values()) for s in samples])
    errors = levels.std(axis=0) / np.sqrt(len(levels))
    assert (abs(levels.mean(axis=0) - values.mean(axis=0)) < 3 * errors).all()


def test_a_score_of_only_the_rated_segments_is_not_used(values, sample):
    found = assisted_by(values, sample, np.where(sample, values, np.nan), values)
    assert found.labels == ["b"]


def test_a_metric_alone_cannot_part_systems_that_judges_rated_alike(values, sample):
    values[:, 1] = np.where(sample[:, 0], values[:, 0], values[:, 0] - 30)
    assert assisted_by(values, sample, values).difference(0, 1).p_value == 1


@pytest.mark.parametrize("rated", [SEGMENTS[:, None] < 4, SEGMENTS[:, None] % 3 == [0, 1, 2]])
def test_too_few_or_unshared_segments_have_no_assisted_mean(values, rated):
    assert assisted_by(values, rated, values) is None


def test_looking_after_every_document_finds_a_false_difference_only_in_the_usual_test(random):
    usual, sequential = 0, 0
    for _ in range(60):
        values = random.normal(0, 1, (600, 2))
        looks = [scores_of(values, SEGMENTS[:, None] < count) for count in range(9, 300, 9)]
        gaps = [difference(look[0], look[1]) for look in looks]
        usual += any(gap.p_value < 0.05 for gap in gaps)
        sequential += any(at_any_time(gap).p_value < 0.05 for gap in gaps)
    assert sequential <= 3 < 12 < usual


def test_the_field_halves_and_beaten_systems_leave_it(random):
    values = random.normal(0, 1, (600, 1)) + random.normal([0, 0, 0, 0, -9], 1, (600, 5))
    found = standings(scores_of(values, SEGMENTS[:, None] < 30), is_sequential=True)
    assert [len(found.contenders(share)) for share in (0.1, 0.5, 0.9)] == [4, 3, 2]
    assert found.contenders(0.5) == found.order[:3]


def test_no_system_is_dropped_on_ratings_too_few_to_test(random):
    values = random.normal([0, 0, 0, 0, -1], 1, (600, 5))
    found = standings(scores_of(values, SEGMENTS[:, None] < 4), is_sequential=True)
    assert found.contenders(0.5) == found.order


def test_simulated_studies_keep_their_error_rates():
    seen = {key: np.mean(outcomes) for key, outcomes in simulate(30).items()}
    assert all(0.88 < share < 0.995 for (_, name), share in seen.items() if "interval" in name)
    assert seen["best", "Equal systems get a winner"] == 0
