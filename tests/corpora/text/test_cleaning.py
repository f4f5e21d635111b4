import re
import unicodedata
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.checks import lines
from corpora.text.cleaning import _BEYOND_BURMESE, _composed, clean
from corpora.text.register import register_of


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("မြန်\u200bမာ\u200c\ufeff", "မြန်မာ"),
        ("ဖြင\u103a\u1037", "ဖြင\u1037\u103a"),
        ("\u1025\u102eး", "\u1026း"),
        ("ကိုု", "ကို"),
        ("က\u102f\u102d", "ကို"),
        ("\u1040န်ကြီး", "ဝန်ကြီး"),
        ("ဘ\u1040", "ဘဝ"),
        ("၂\u101d\u101d၂", "၂၀၀၂"),
        ("၁\u101d,\u101d\u101d\u101d", "၁၀,၀၀၀"),
        ("\u1047ေး", "ရေး"),
        ("\u1044င်း", "၎င်း"),
        ("ယာ\u1025်", "ယာဉ်"),
        ("၁ \u101d , \u101d \u101d ၇ ကျပ်", "၁ ၀ , ၀ ၀ ၇ ကျပ်"),
        ("ေဆးေသာက်ပါ", "ဆေးသောက်ပါ"),
        ("အေမ ေစျးသွားေနတယ်", "အမေ ဈေးသွားနေတယ်"),
        ("ကေလး", "ကလေး"),
        ("မေရာက်ဘူး", "မရောက်ဘူး"),
        ("ြမန်မာလို ေြပာပါ အြပင်မှာ", "မြန်မာလို ပြောပါ အပြင်မှာ"),
        ("ေကြာင် ၁၀ေကာင်", "ကြောင် ၁၀ကောင်"),
        ("ေမတ္တာ ေ\u1040ပါ", "မေတ္တာ ဝေပါ"),
        ("ဒီနေရာမှာ ေနေပးပါ လေ", "ဒီနေရာမှာ နေပေးပါ လေ"),
    ],
)
def test_burmese_that_looks_the_same_becomes_the_same(typed, meant):
    assert clean(typed, "my") == meant


@pytest.mark.parametrize(
    "text",
    [
        *("ချောချော", "ကျွန်ုပ်", "ယောက်ျား", "၇ရက်", "၁၇း၃၀", "၂၀ဝန်းကျင်", "နှုန်း၀.၅", "👩\u200d💻"),
        *("နေရာ", "မြကန်သာ", "အမေကပြောတယ်", "၂ ၀ ဝန်း ကျင်", "၅ ဝက်"),
    ],
)
def test_correct_text_is_left_alone(text):
    assert clean(text, "my") == text


def test_real_sentences_typed_in_visual_order_are_put_right(public_data):
    sentences = {clean(line, "my") for line in lines(public_data / "tatoeba/burmese.txt")}
    typed = {re.sub("([က-အ][ျ-ှ]*)ေ", r"ေ\1", sentence): sentence for sentence in sentences}
    changed = [text for text, sentence in typed.items() if text != sentence]
    mended = [text for text in changed if clean(text, "my") == typed[text]]
    # The others, such as အေမ alone, are also well-formed as they stand.
    assert len(mended) > 0.9 * len(changed) > 100


def test_other_languages_are_not_touched():
    assert clean("می\u200cروم e\u0301", "fa") == "می\u200cروم e\u0301"


@pytest.mark.parametrize(("typed", "meant"), [("ေေရ", "ရေ"), ("သူ ြြမင်", "သူ မြင်"), ("ရေေ", "ရေ")])
def test_a_sign_that_is_typed_twice_counts_once(typed, meant):
    assert clean(typed, "my") == meant


# A heap of signs that nobody would type can change again, so these are syllables with slips.
SLIPS = ("ရေ", "ေရ", "ေေရ", "ြမင်", "ြြမင်", "ကုိ", "ကိိ", "မှွ", "နင့်", "၀င်", "၇ာ", "၂ဝ ", " ", "\u200b")


@given(st.lists(st.sampled_from(SLIPS), max_size=6).map("".join))
def test_cleaning_twice_changes_nothing_more(text):
    assert clean(clean(text, "my"), "my") == clean(text, "my")


@pytest.mark.parametrize(
    ("text", "register"),
    [
        ("သူ ကျောင်းသို့ သွားသည်။", "literary"),
        ("“ကောင်း၏။”", "literary"),
        ("သူ ကျောင်းသွားတယ် 😂 #ကျောင်း", "spoken"),
        ("ဟုတ်ကဲ့ရှင\u103a\u1037", "spoken"),
        ("မိုးရွာတယ်။ ထီးယူပါ။", "spoken"),
        ("ထီးယူပါ။", "unknown"),
        ("Hello.", "unknown"),
        ("", "unknown"),
    ],
)
def test_the_ending_gives_the_register(text, register):
    assert register_of(text) == register


def test_the_shortcut_past_nfc_misses_no_change():
    letters = _BEYOND_BURMESE.sub("", "".join(map(chr, range(0x10000))))
    pairs = ["".join(pair) for pair in product(letters + "\u0301", repeat=2)]
    assert list(map(_composed, pairs)) == [unicodedata.normalize("NFC", pair) for pair in pairs]
