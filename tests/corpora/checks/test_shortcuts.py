"""A quick test may spare a text a slow search only if the search would find nothing."""

import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.checks import lengths, pairs

EVERY_CHARACTER = "".join(map(chr, range(0x20000)))
PHRASES = st.text("ab cကခ😀", max_size=9)


def test_no_emoji_passes_for_prose():
    starts = regex.findall(r"[\p{Extended_Pictographic}\p{Regional_Indicator}]", EVERY_CHARACTER)
    others = ["1\u20e3", "WwW.a", "HTTP://a", "a@b.c", "＃a", "＠a"]
    assert [text for text in starts + others if pairs.CleanedText(text, "en").is_all_prose] == []


@settings(derandomize=True, deadline=None, max_examples=300)
@given(PHRASES, PHRASES, st.integers(0, 9), PHRASES, st.sampled_from([6, 24]))
def test_no_loop_is_missed(before, unit, times, after, shortest):
    text = before + unit * times + after
    if not lengths._may_loop(text, shortest):
        for loop in lengths._LOOP.finditer(text):
            assert len(loop[0]) < shortest
            assert len(loop[1]) <= 2 or len(loop[0]) < 5 * len(loop[1])
