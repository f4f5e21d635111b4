import pytest

from benchmarks.checks import ntrex
from benchmarks.planted_faults import FAULTS
from corpora.checks.registry import check_translation, prepare


def details(source, source_language, target, target_language):
    flags = check_translation(prepare(source, source_language), target, target_language)
    return [flag.detail for name, flag in flags if name == "number"]


@pytest.mark.parametrize(
    ("english", "burmese"),
    [
        ("twenty-eight people", "လူ နှစ်ဆယ့်ရှစ်ယောက်"),
        ("28 people", "လူ နှစ် ဆယ့် ရှစ် ယောက်"),
        ("the fourth day", "စတုတ္ထနေ့"),
        ("the third of 7 billion", "တ တိ ယ ခု နစ် ဘီ လီ ယံ"),
        ("the 8th album", "ရှစ်ခုမြောက် အယ်လ်ဘမ်"),
        ("142 million", "၁၄၂ သန်း"),
        ("200 million", "သန်း ၂၀၀"),
        ("120 million", "သန်းပေါင်း တစ်ရာ့နှစ်ဆယ်"),
        ("1.5 million kyat", "ကျပ် ၁၅ သိန်း"),
        ("three lakh", "သုံးသိန်း"),
        ("150,000", "တစ်သိန်းခွဲ"),
        ("350,000", "၃ သိန်း ၅ သောင်း"),
        ("2 billion", "သန်း နှစ်ထောင်"),
        ("$3.2bn", "ဒေါ်လာ ၃ ဒသမ ၂ ဘီလီယံ"),
        ("5 to 10 million", "၅ သန်းမှ ၁၀ သန်း"),
        ("two hundred and five", "နှစ်ရာ့ငါး"),
        ("ten years", "ဆယ်နှစ်"),
        ("twelve days", "ဆယ့်နှစ်ရက်"),
        ("in 2018", "၂၀၁၈ ခုနှစ်တွင်"),
        ("in 2002", "၂ဝဝ၂ ခုနှစ်"),
        ("at 19:30", "ည ၇ နာရီခွဲ"),
        ("5 percent", "၅ ရာခိုင်နှုန်း"),
        ("3 March", "၃ ရက် ၃ လ"),
        ("two decades", "အနှစ် ၂၀"),
        ("a house", "အိမ် ၁လုံး"),
        ("The child uses fish every year", "ကလေးက နှစ်တိုင်း ငါးကို သုံးတယ်"),
        ("the deputy minister", "ဒုတိယဝန်ကြီး"),
        ("thousands of years", "နှစ်ထောင်ချီ"),
        ("two and a half million", "၂.၅ သန်း"),
        ("a million and a half", "၁၅ သိန်း"),
        ("one point five million", "၁.၅ သန်း"),
        ("three point one four percent", "၃.၁၄ ရာခိုင်နှုန်း"),
        ("at one point three men came", "လူ သုံးယောက် လာသည်"),
        ("half a million", "ငါးသိန်း"),
        ("by .5 percent", "၀.၅ ရာခိုင်နှုန်း"),
        ("in nineteen forty-eight", "၁၉၄၈ ခုနှစ်"),
        ("in 2002", "၂ ၀ ၀ ၂ ခု နှစ်"),
        ("call 09123456789", "၀၉ ၁၂၃ ၄၅၆ ၇၈၉ ကို ခေါ်ပါ"),
        ("call 09-123-456789", "၀၉ ၁၂၃၄၅၆၇၈၉ ကို ခေါ်ပါ"),
        ("COVID-19 spreads", "ကိုဗစ် ပျံ့နှံ့သည်"),
    ],
)
def test_the_same_number_written_another_way_passes_in_both_directions(english, burmese):
    assert details(english, "en", burmese, "my") == details(burmese, "my", english, "en") == []


@pytest.mark.parametrize(
    ("english", "burmese"),
    [
        ("eight people", "လူ နှစ်ဆယ့်ရှစ်ယောက်"),
        ("eighteen people", "လူ နှစ်ဆယ့်ရှစ်ယောက်"),
        ("ten people", "လူ နှစ်ဆယ်"),
        ("ten people", "လူ ခုနှစ်ဆယ်"),
        ("twenty people", "လူ နှစ်ဆယ့်လေးယောက်"),
        ("a thousand people", "လူ နှစ်ထောင်"),
        ("five people", "လူ ငါးရာ"),
        ("one child", "ကလေး သုံးယောက်"),
        ("call 09123456789", "၀၉ ၁၂၃ ၄၅၆ ၇၈၀ ကို ခေါ်ပါ"),
        ("the sixth day", "စတုတ္ထနေ့"),
        ("the first day", "စတုတ္ထနေ့"),
        ("the second day", "ပထမနေ့"),
        ("200 billion", "သန်း ၂၀၀"),
        ("3 million", "၃ သိန်း"),
        ("in 2018", "၂၀၁၉ ခုနှစ်"),
        ("one point five million", "၁.၆ သန်း"),
        ("2.5 miles", "၅.၂ မိုင်"),
        ("385 miles away", "မိုင်များစွာ ဝေးသည်"),
        ("people came", "လူငါးယောက် လာသည်"),
        ("COVID-19 and COVID-19", "ကိုဗစ် COVID-19 နှင့် COVID-18"),
    ],
)
def test_a_changed_or_dropped_number_is_found_in_both_directions(english, burmese):
    assert len(details(english, "en", burmese, "my")) == 1
    assert len(details(burmese, "my", english, "en")) == 1


def test_the_explanation_gives_the_value_of_a_burmese_number():
    [detail] = details("နှစ်ဆယ့်ရှစ်ယောက်", "my", "eight people", "en")
    assert detail.endswith("(28), but this has “eight”.")


@pytest.mark.parametrize(
    ("english", "other", "language", "is_flagged"),
    [
        ("1,234.5 km", "1.234,5 km", "de", False),
        ("12,500 people", "12 500 personnes", "fr", False),
        ("3 dogs", "drei Hunde", "de", False),
        ("2.5 million", "250万", "zh", False),
        ("in 2018", "في ٢٠١٨", "ar", False),
        ("in 2018", "في ٢٠١٩", "ar", True),
        ("3 dogs", "4 Hunde", "de", True),
        ("since 1987", "seit langem", "de", True),
    ],
)
def test_other_languages_are_compared_by_their_digits(english, other, language, is_flagged):
    assert bool(details(english, "en", other, language)) == is_flagged


@pytest.fixture(scope="module")
def news(public_data):
    return ntrex(public_data)


@pytest.mark.parametrize(
    ("check", "most"), [("number", 0.035), ("script", 0.002), ("cut-off", 0.07)]
)
def test_few_human_translations_of_news_are_flagged(news, check, most):
    assert sum(check in names for names in news.flagged) <= most * len(news.pairs)


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("digit changed", 0.97),
        ("number word changed", 0.85),
        ("ordinal changed", 0.8),
        ("half kept", 0.9),
    ],
)
def test_faults_planted_in_news_are_caught(news, name, least):
    caught, planted = news.recall(next(fault for fault in FAULTS if fault.name == name))
    assert planted > 50
    assert caught >= least * planted
