import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.text.language_model import POSSIBLE_UNITS, LanguageModel

TEXTS = st.text("abc ", max_size=10)


def test_a_perplexity_can_be_worked_by_hand():
    # Each unit and the end were seen once, so each has 0.25 / 3 and a share of what is left.
    alone = 0.25 / 3 + 0.75 / POSSIBLE_UNITS
    first = 0.25 + 0.75 * (0.25 + 0.75 * alone)
    end = 0.75 * 0.75 * alone
    assert LanguageModel(["ကခ"], "my").perplexity("က") == pytest.approx((first * end) ** -0.5)


@given(st.lists(TEXTS, max_size=6), TEXTS, TEXTS)
def test_a_text_is_scored_as_if_it_had_never_been_learnt(others, text, reference):
    model = LanguageModel([*others, text, text.upper(), reference], "en")
    unseen = [o for o in others if o.split() not in (text.split(), reference.split())]
    expected = LanguageModel(unseen, "en").perplexity(text)
    assert [model.perplexity(text, [reference]) for _ in range(2)] == [expected] * 2


def test_burmese_is_read_in_syllables_whatever_its_spacing():
    model = LanguageModel(["ဒီနေ့ မိုး ရွာတယ်။", "မနေ့က မိုး ရွာတယ်။"], "my")
    assert model.perplexity("မိုးရွာတယ်။") == model.perplexity("မိုး ရွာ တယ်။")
    assert model.perplexity("မိုးရွာတယ်။") < model.perplexity("တယ်ရွာမိုး။")
