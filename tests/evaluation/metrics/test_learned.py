import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from evaluation.metrics import learned
from evaluation.metrics.base import Sample, Settings
from evaluation.metrics.features import FEATURES, Describer
from evaluation.metrics.learned import RatedTranslation, predict, train, verdict
from ground.errors import InputError


def examples(features_of, chrf_of, documents=20):
    generator = np.random.default_rng(1)
    return [
        RatedTranslation(
            segment // 3,
            segment,
            str(system),
            human,
            features_of(human, generator),
            chrf_of(human, generator),
        )
        for segment in range(documents * 3)
        for system, human in enumerate(generator.normal(size=3))
    ]


@pytest.mark.parametrize("pairs", [1, 30, 5000])
def test_its_weights_are_those_of_scikit_learn(pairs):
    gaps = np.random.default_rng(2).normal([1, 0.2, -3, 0], [1, 5, 0.1, 0], size=(pairs, 4))
    model = LogisticRegression(C=learned.INVERSE_REGULARISATION, fit_intercept=False, tol=1e-10)
    model.fit(np.vstack([gaps, -gaps]), np.repeat([1, 0], pairs))
    assert learned.fit_pairs(gaps) == pytest.approx(model.coef_[0], abs=1e-4)


def test_it_finds_the_feature_that_the_judges_follow():
    training = train(examples(lambda h, g: [g.normal(), -h, 7], lambda h, g: g.normal()), 0.5)
    noise, signal, constant = training["weights"]
    assert signal < -5 * abs(noise)
    assert constant == 0
    assert training["results"]["pairs"]["learned"]["value"] > 0.95
    assert verdict(training) == "The learned metric beats chrF on held-out documents."


def test_noise_that_it_could_memorise_earns_nothing_on_held_out_documents():
    rated = examples(lambda h, g: g.normal(size=300), lambda h, g: h)
    training = train(rated, 0.5)
    human = [example.human for example in rated]
    as_stored = [predict(training, e.features, e.document) for e in rated]
    as_if_unseen = [predict(training, e.features, document=-1) for e in rated]
    assert np.corrcoef(as_stored, human)[0, 1] < 0.2 < 0.5 < np.corrcoef(as_if_unseen, human)[0, 1]
    assert "does not beat chrF" in verdict(training)


def test_too_few_clear_pairs_are_refused():
    with pytest.raises(InputError, match="There are 0, from 0"):
        train(examples(lambda h, g: [h], lambda h, g: h), least_gap=100)


def test_features_tell_precision_from_recall_and_use_the_closest_reference():
    sample = Sample("b a", ("x y z", "a b c d"), "Es kostet 25 Euro.")
    [row] = Describer(Settings("en", source_language="de")).describe([sample])
    found = dict(zip(FEATURES, row, strict=True))
    assert (found["word_precision"], found["word_recall"], found["word_order"]) == (1, 0.5, 0)
    assert (found["too_short"], found["too_long"], found["findings"]) == (0.5, 0, 1)
