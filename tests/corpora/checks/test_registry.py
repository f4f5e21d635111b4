import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.checks.references import check_against_systems
from corpora.checks.registry import MOST_FLAGS, check_translation, prepare
from corpora.checks.terms import TermList

ENGLISH = "The farmers in our village are waiting for the rain before they plant rice."
BURMESE = "ကျွန်တော်တို့ရွာက လယ်သမားတွေဟာ စပါးမစိုက်ခင် မိုးရွာလာတာကို စောင့်နေကြပါတယ်။"
GERMAN = "Die Bauern in unserem Dorf warten auf den Regen, bevor sie Reis pflanzen."
SHAN = "ၵူၼ်းႁဵတ်းၼႃး ၼႂ်းဝၢၼ်ႈႁဝ်းၶႃႈ ပႂ်ႉၽူၼ်တူၵ်းယူႇ ဢွၼ်တၢင်းပႆႇသွမ်ႈၶဝ်ႈၼၼ်ႉယဝ်ႉ။"
SOURCES = {"en": ENGLISH, "my": BURMESE}


def flags(source, languages, target, terms=()):
    source_language, language = languages.split(">")
    source = prepare(source, source_language)
    return list(check_translation(source, target, language, TermList(terms)))


def names(*arguments):
    return [name for name, _ in flags(*arguments)]


@pytest.mark.parametrize(
    ("languages", "target", "expected"),
    [
        ("en>my", BURMESE, []),
        ("my>en", ENGLISH, []),
        ("en>de", GERMAN, []),
        ("en>zh", "我们村的农民在等下雨，然后再种水稻。", []),
        ("en>ja", "私たちの村の農家は、稲を植える前に雨を待っています。", []),
        ("en>ru", "Фермеры в нашей деревне ждут дождя, прежде чем сажать рис.", []),
        ("en>th", "ชาวนาในหมู่บ้านของเรากำลังรอฝนก่อนที่จะปลูกข้าว", []),
        ("en>shn", SHAN, []),
        ("en>my", BURMESE.removesuffix("။"), []),
        ("en>my", BURMESE.removesuffix("။") + " ညီမလေး", []),
        ("en>my", BURMESE.replace("စပါး", "စပါး (rice) "), []),
        ("en>my", BURMESE.replace("ရွာက", "ရွာ Bay of Bengal က"), []),
        ("en>my", "", ["empty"]),
        ("en>my", " \u200b", ["empty"]),
        ("my>en", "...", ["empty"]),
        ("en>my", ENGLISH, ["copied"]),
        ("my>en", BURMESE, ["copied"]),
        ("en>de", ENGLISH, ["copied"]),
        ("en>my", GERMAN, ["wrong-language"]),
        ("en>my", SHAN, ["wrong-language"]),
        ("my>de", ENGLISH, ["wrong-language"]),
        ("en>my", BURMESE.replace("စပါး", "ข้าว"), ["script"]),
        ("my>en", ENGLISH.replace("rice", "рис"), ["script"]),
        ("en>my", BURMESE.replace("စပါး", "rice"), ["untranslated"]),
        ("my>en", ENGLISH.replace("rice", "စပါး"), ["untranslated"]),
        (
            "en>de",
            "Die Bauern in unserem Dorf are waiting for the rain, bevor sie Reis pflanzen.",
            ["untranslated"],
        ),
        ("en>my", BURMESE[:40], ["cut-off"]),
        ("my>en", "The farmers in our village are waiting for the", ["cut-off"]),
        ("my>en", "They wait.", ["cut-off"]),
        ("my>en", ENGLISH.replace("the rain", "the rain " * 5), ["looping"]),
        ("en>my", BURMESE.replace("စပါး", "စပါး" * 8), ["looping"]),
        ("my>en", f"{ENGLISH} {GERMAN} Here is a note that nobody asked for.", ["too-long"]),
    ],
)
def test_each_fault_gets_one_finding_and_a_good_translation_none(languages, target, expected):
    assert names(SOURCES[languages[:2]], languages, target) == expected


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (
            "ကောင်းတယ် 👍🏽❤️ #မြန်မာ https://a.org/1ကိုကြည့်",
            "Good 👍🏽❤ #Myanmar see https://a.org/1.",
            [],
        ),
        ("ကောင်းတယ် 😂😂😂", "Good 😂", []),
        ("ကောင်းတယ် 😂", "Good", ["emoji"]),
        ("ကောင်းတယ်", "Good 😂", ["emoji"]),
        ("ကောင်းတယ် https://a.org/1", "Good", ["link"]),
        ("ကောင်းတယ် https://a.org/1", "Good https://a.org/2", ["link", "link"]),
        ("ကောင်းတယ် @aung", "Good", ["link"]),
        ("ကောင်းတယ် https://a.org/@aung", "Good", ["link"]),
        ("ကောင်းတယ် #မြန်မာ", "Good", ["hashtag"]),
        ("ဟားဟားဟားဟား", "hahahahahahahahahahahahaha", []),
        ("OK 👍", "OK 👍", []),
    ],
)
def test_a_post_keeps_its_emoji_links_and_hashtags(source, target, expected):
    assert names(source, "my>en", target) == expected


@pytest.mark.parametrize(
    ("source", "target", "is_flagged"),
    [
        ("သူက အရူးပဲ", "He is kind", True),
        ("သူက အ ရူးပဲ", "He is an IDIOT", False),
        ("သူက တော်တယ်", "Those idiots", True),
        ("သူက တော်တယ်", "What an ass", True),
        ("သူက တော်တယ်", "Top of the class", False),
        ("ခွေးလေး", "A puppy", False),
    ],
)
def test_a_listed_term_must_not_appear_or_vanish(source, target, is_flagged):
    found = names(source, "my>en", target, ["အရူး", "ခွေ", "idiot*", "ass", "*"])
    assert ("abusive-term" in found) == is_flagged


@pytest.mark.parametrize("target", ["ဘာကိုဆိုလိုတာလဲ", "ပြောပါ"])
def test_a_short_sentence_that_ends_with_a_particle_needs_no_full_stop(target):
    assert names("What do you mean by that?", "en>my", target) == []


def test_a_place_is_in_the_text_as_given_not_as_cleaned():
    target = "😀\u200b\u200bလူ\u200b ၂ဝ ယောက်"
    [(_, flag)] = flags("😀 30 people", "en>my", target)
    assert target[flag.start : flag.end] == "၂ဝ"


def test_a_table_of_wrong_figures_gives_a_few_findings():
    figures = " and ".join(map(str, range(200, 260)))
    assert names(figures, "en>my", figures.replace("2", "၃")).count("number") == MOST_FLAGS
    [missing] = [flag for name, flag in flags(figures, "en>my", "မရှိပါ") if name == "number"]
    assert missing.detail.endswith("“203” and 56 more are missing.")


PIECES = [*"1၀၅.,:- #@(😀ก\u200b\u103a။", "သန်း", "ဆယ့်", "နှစ်", "ဒသမ", "ခွဲ", "9" * 40, "²"]
PIECES += [" and ", " a half", " million", " ten", " third", "http://", " to "]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@settings(max_examples=400)
@given(TEXTS, st.sampled_from(["en>my", "my>en", "de>zh", "my>my"]), TEXTS)
def test_any_text_can_be_checked_and_places_lie_inside_it(source, languages, target):
    for _, flag in flags(source, languages, target):
        assert flag.detail
        assert flag.start is None or 0 <= flag.start <= flag.end <= len(target)


def against(source, reference, **outputs):
    return [
        name for name, _ in check_against_systems(prepare(source, "en"), reference, outputs, "my")
    ]


def test_a_reference_equal_to_an_output_is_suspect_only_on_a_long_sentence():
    assert against(ENGLISH, BURMESE, a=BURMESE.replace(" ", "")) == ["same-as-system"]
    assert against("It is raining in the village.", "ရွာမှာ မိုးရွာတယ်။", a="ရွာမှာ မိုးရွာတယ်။") == []


def test_a_reference_is_far_only_from_systems_that_agree():
    other, third = "မနက်ဖြန် ရုံးပိတ်သည်။", "ဈေးထဲတွင် လူများလှ၏။"
    assert against(ENGLISH, other, a=BURMESE, b=BURMESE[5:]) == ["far-from-systems"]
    assert against(ENGLISH, other, a=BURMESE, b=third) == []
    assert against(ENGLISH, other, a=BURMESE) == []


def test_an_added_hashtag_is_placed_at_itself_and_not_in_a_longer_one():
    [(name, flag)] = flags("ကောင်းတယ် #rainy", "my>en", "Good #rainy #rain")
    assert (name, flag.start, flag.end) == ("hashtag", 12, 17)
