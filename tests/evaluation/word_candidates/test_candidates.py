"""The sentences and the expected Burmese spellings are model-written."""

import pytest
from django.urls import reverse

from evaluation.exports.registry import build_table
from evaluation.metrics.base import Settings
from evaluation.metrics.similarity import SimilarityScorer
from evaluation.word_candidates.suggesting import References, Suggester
from evaluation.word_candidates.transliteration import transliterations

KNOWN = {
    "The teacher came.": "ဆရာလာတယ်။",
    "A teacher sleeps.": "ဆရာအိပ်တယ်။",
    "The dog came.": "ခွေးလာတယ်။",
    "A dog sleeps.": "ခွေးအိပ်တယ်။",
}
UNKNOWN = {"I saw Peter and teachers.": "ပီတာနဲ့ ဆရာတွေကို တွေ့တယ်။", "Two rivers.": "မြစ် နှစ်စင်း။"}
OUTPUTS = ["Peter နဲ့ teachers ကို တွေ့တယ်။", "rivers နှစ်ခု။"]


@pytest.fixture
def dataset(make_dataset):
    """The words that it needs are only in another dataset, of the other direction."""
    make_dataset(list(KNOWN.values()), list(KNOWN), name="Other")
    languages = {"source_language": "en", "target_language": "my"}
    return make_dataset(list(UNKNOWN), list(UNKNOWN.values()), {"A": OUTPUTS}, **languages)


def rows(dataset, table="word-candidates"):
    return list(build_table(dataset, table, {}).rows)


def test_a_name_is_transliterated_and_a_plural_gets_its_singulars_translation(dataset):
    selected = {
        row["word"]: (row["method"], row["candidate"], row["in_reference"])
        for row in rows(dataset)
        if row["selected"]
    }
    assert selected["Peter"] == ("transliteration", "ပီတာ", True)
    assert selected["teachers"] == ("edit-distance", "ဆရာ", True)
    assert selected["rivers"][::2] == ("transliteration", False)
    shares = {
        row["method"]: [round(3 * row[key]) for key in ("offered", "coverage", "accuracy")]
        for row in rows(dataset, "word-candidate-accuracy")
    }
    assert shares == {
        "transliteration": [3, 1, 1],
        "edit-distance": [1, 1, 1],
        "selected": [3, 2, 2],
        "oracle": [3, 2, 2],
    }


def test_a_segments_own_reference_gives_no_candidate_even_from_another_dataset(make_dataset):
    sources, references = ["A river.", "One river!"], ["မြစ်။", "မြစ် တစ်စင်း။"]
    make_dataset(references, sources, name="Other")
    languages = {"source_language": "en", "target_language": "my"}
    left = make_dataset(sources, references, {"A": ["river ။"] * 2}, **languages)
    assert {row["method"] for row in rows(left)} == {"transliteration"}
    suggester = Suggester(zip(sources, references, strict=True), ("en", "my"), None)
    assert suggester.suggest("river", False, set(), []).selected.text == "မြစ်"


def test_burmese_words_are_found_inside_unspaced_sentences():
    suggester = Suggester(((my, en) for en, my in KNOWN.items()), ("my", "en"), None)
    assert suggester.suggest("ဆရာမ", False, set(), []).selected.text == "teacher"


@pytest.mark.models
def test_embeddings_find_a_known_word_of_like_meaning():
    model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    embed = SimilarityScorer(Settings("", parameters={"model": model})).embed
    selected = (
        Suggester(KNOWN.items(), ("en", "my"), embed).suggest("puppy", False, set(), []).selected
    )
    assert (selected.method, selected.known_word, selected.text) == ("embedding", "dog", "ခွေး")


@pytest.mark.parametrize(
    ("word", "languages", "written"),
    [
        ("Scotland", ("en", "my"), ["စကော့လန်", "စကော့လန်း"]),
        ("Kyaw", ("en", "my"), ["ကျော်"]),
        ("Khin", ("en", "my"), ["ခင်", "ခင်း"]),
        ("Myanmar", ("en", "my"), ["မြန်မာ", "မြန်မား"]),
        ("Smith", ("en", "my"), ["စမစ်"]),
        ("Mbeki", ("en", "my"), ["မဘီကီ", "မဘီကီး"]),
        ("BBC", ("en", "my"), ["ဘီဘီစီ"]),
        ("အောင်ဆန်း", ("my", "en"), ["Aung San", "Aungsan"]),
        ("Obama", ("en", "ru"), ["Обама"]),
        ("Obama", ("en", "de"), ["Obama"]),
        ("Obama", ("en", "zh"), []),
    ],
)
def test_transliteration(word, languages, written):
    assert transliterations(word, *languages) == written


def test_a_candidate_must_be_whole_syllables_or_words_of_the_reference():
    found = References("teacher", ["ဆ ရာတွေ", "Daw aung san."])
    assert "ဆရာ" in found and "Aung San" in found and "တွေ Daw" not in found
    found = References("teacher", ["ဆရားတွေ", "Sandra"])
    assert "ဆရာ" not in found and "San" not in found


def test_the_page_waits_for_its_job_and_then_lists_the_words(dataset, client, owner, run_jobs):
    client.force_login(owner)
    address = reverse("dataset-word-candidates", args=[dataset.id])
    assert "being found" in client.get(address).text
    run_jobs()
    page = client.get(address).text
    assert "ပီတာ" in page and "in the reference" in page and "oracle" in page
