import re

import pytest

from benchmarks.checks import lines
from corpora.text.cleaning import clean
from corpora.text.zawgyi import convert, convert_column, looks_like_zawgyi, might_be_zawgyi

ZAWGYI = "ျမန္မာႏိုင္ငံမွာ ေနပါတယ္။"
UNICODE = "မြန်မာနိုင်ငံမှာ နေပါတယ်။"


@pytest.fixture(scope="module")
def ntrex(public_data):
    received = lines(public_data / "ntrex/newstest2019-ref.mya.txt")
    return received, convert_column(received, is_output=False)


def test_nearly_all_of_ntrex_is_converted_and_none_of_it_twice(ntrex):
    received, converted = ntrex
    assert sum(map(str.__ne__, received, converted)) >= 0.995 * 1996
    assert convert_column(converted, is_output=False) == converted


def test_conversion_changes_no_number_in_ntrex(ntrex):
    # A lone digit may have been typed for a letter.
    for received, converted in zip(*ntrex, strict=True):
        for number in re.findall(r"[1-9၁-၉]\d+(?![\u1000-\u103f])", received):
            assert number in converted


@pytest.mark.parametrize("name", ["udhr_mya_unicode_src", "udhr_shn", "udhr_mnw"])
def test_unicode_burmese_shan_and_mon_are_never_converted(public_data, name):
    texts = lines(public_data / f"zawgyi/{name}.txt")
    assert convert_column(texts, is_output=False) == texts
    assert not any(map(might_be_zawgyi, texts))
    assert not any(looks_like_zawgyi(word) for text in texts for word in text.split())
    among_zawgyi = convert_column([*texts, *[ZAWGYI] * 3000], is_output=False)
    assert among_zawgyi[: len(texts)] == texts


def test_googles_pairs_convert_as_published(public_data):
    rows = [row.split("\t") for row in lines(public_data / "zawgyi/zawgyi_unicode_test.tsv")[1:]]
    assert [convert(row[1]) for row in rows] == [clean(row[2], "my") for row in rows]


@pytest.mark.parametrize("number", ["၄", "၀.၅", "၂-၀", "၁၇း၃၀", "၁၀၀"])
def test_a_number_at_either_end_survives(number):
    assert convert(f"{number} {ZAWGYI} {number}") == f"{number} {UNICODE} {number}"


def test_a_digit_between_letters_survives():
    assert convert("လူ၄ဦး လူ၁၀ေယာက္ ပြဲ၇ႀကိမ္") == "လူ၄ဦး လူ၁၀ယောက် ပွဲ၇ကြိမ်"


def test_a_unicode_phrase_in_a_zawgyi_line_is_kept():
    assert convert(f"အမေရိကန် {ZAWGYI}") == f"အမေရိကန် {UNICODE}"


@pytest.mark.parametrize("text", ["မသိဘူး။", "ေကာင်းတယ်", "ဘာကိုဆိုလိုတာလဲ။", "Hello", "", "၁၂၃"])
def test_short_unicode_that_fools_the_detector_is_left_alone(text):
    assert convert_column([text], is_output=False) == [text]
    assert not might_be_zawgyi(text)


def test_stray_zawgyi_is_converted_in_a_reference_but_only_reported_in_an_output():
    column = [UNICODE, ZAWGYI, UNICODE]
    assert convert_column(column, is_output=False) == [UNICODE] * 3
    assert convert_column(column, is_output=True) == column
    assert might_be_zawgyi(ZAWGYI)


def test_an_output_is_converted_however_many_lines_without_burmese_come_first():
    others = ["OK", ""] * 10
    assert convert_column([*others, ZAWGYI], is_output=True) == [*others, UNICODE]


def test_an_output_saved_in_zawgyi_is_converted():
    assert convert_column([ZAWGYI, "", "OK", ZAWGYI], is_output=True) == [
        UNICODE,
        "",
        "OK",
        UNICODE,
    ]


def test_one_zawgyi_sentence_in_a_long_unicode_text_is_suspected():
    assert might_be_zawgyi(f"{UNICODE} {UNICODE} {UNICODE} {ZAWGYI}")


@pytest.mark.parametrize("text", ["ဟုတ်ဲ့။", "ကေျးဇူးပဲ။"])
def test_unicode_with_one_slip_of_the_finger_is_not_converted(text):
    assert convert_column([text], is_output=False) == [text]


@pytest.mark.parametrize("text", ["ဗုဒၶ", "မဂၤလာပါ ဆရာ", "ဟုတ္ကဲ့"])
def test_short_zawgyi_on_which_the_detector_is_unsure_is_suspected(text):
    assert might_be_zawgyi(text)


def test_unicode_in_visual_order_is_not_converted_as_zawgyi():
    column = ["ေတွ့ေနေသးတယ်", "ေရ ချမ်းေနေသးလား", "ေဈး ြကီးေနလား"] * 5
    assert convert_column(column, is_output=False) == column


def test_no_real_sentence_in_visual_order_is_damaged_by_conversion(public_data):
    sentences = [clean(line, "my") for line in lines(public_data / "tatoeba/burmese.txt")]
    typed = [re.sub("([က-အ][ျ-ှ]*)ေ", r"ေ\1", sentence) for sentence in sentences]
    for sentence, text, stored in zip(
        sentences, typed, convert_column(typed, is_output=False), strict=True
    ):
        assert stored in (text, sentence)
