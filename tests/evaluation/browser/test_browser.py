import re
from unittest import mock

import numpy as np
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from annotation.campaigns.creating import create_campaign
from annotation.judges.inviting import invite_judge
from annotation.workspace.scripted import rate_all
from corpora.changes import dataset_changed
from corpora.models import Segment, System
from evaluation.browser import searching


@pytest.fixture
def dataset(make_dataset, run_jobs):
    dataset = make_dataset(
        ["မြန်မာ\u200bနိုင်ငံ မှာ နေတယ်။", "ကားဖြင\u103a\u1037 သွားသည်။", "လူ ၂၈ ယောက် လာတယ်။"],
        ["I live in Myanmar.", "He goes by car.", "28 people came, 100%."],
        {
            "Good": ["I live in Myanmar.", "He goes by car.", "28 people came."],
            "Poor": ["I live in Burma.", "<i>Bus</i>", "8 people came."],
        },
        ["a", "a", "b"],
        [{"domain": "chat"}, {"domain": "news", "2024": "7", 'a "b"': "true"}, {}],
    )
    dataset_changed(dataset)
    run_jobs()
    return dataset


@pytest.fixture
def found(api, dataset):
    def keys(**filters):
        response = api.get(reverse("api-segments", args=[dataset.pk]), filters)
        assert response.status_code == 200, response.data
        return "".join(row["segment"] for row in response.data["results"])

    return keys


def test_search_finds_burmese_whatever_its_spacing_mark_order_or_encoding(found):
    assert found(q="မြန်မာနိုင်ငံမှာ") == found(q="မြန် မာ") == found(q="ျမန္မာႏိုင္ငံ") == "1"
    assert found(q="ဖြင\u1037\u103aသွား") == found(q="ဖြင\u103a\u1037") == "2"
    assert found(q="တယ်") == "13"


def test_search_covers_every_text_and_takes_wildcards_literally(found):
    assert (found(q="BURMA"), found(q="burma", within="reference")) == ("1", "")
    assert (found(q="%"), found(q="_"), found(q="3")) == ("3", "", "3")


def test_search_ignores_case_and_composition_beyond_ascii(api, make_dataset):
    texts = ["L’E\u0301cole de Paris", "l’école DE paris", "L’ecole de Paris", "МОСКВА"]
    dataset = make_dataset(["က"] * 4, texts, {}, name="Accents")

    def found(query):
        rows = api.get(reverse("api-segments", args=[dataset.pk]), {"q": query}).json()["results"]
        return "".join(row["segment"] for row in rows)

    assert (found("école de"), found("l’"), found("москва")) == ("12", "123", "4")


def test_a_search_is_narrowed_by_the_other_filters(found):
    assert found(q="တယ်", document="a") == "1"


def test_segments_are_filtered_by_tag_document_and_finding(found):
    assert found(tag="domain:news") == found(tag="2024:7") == found(tag='a "b":true') == "2"
    assert found(document="a") == "12"
    poor, good = (System.objects.get(name=name).pk for name in ("Poor", "Good"))
    assert (found(finding="number", system=poor), found(finding="number", system=good)) == ("3", "")


def test_any_finding_and_no_finding_divide_what_the_other_filters_leave(found, dataset):
    dataset.findings.exclude(name="number").delete()
    good = System.objects.get(name="Good").pk

    def divided(**filters):
        return found(finding="any", **filters), found(finding="none", **filters)

    assert divided() == ("3", "12")
    assert divided(system=good) == ("", "123")
    assert divided(document="a") == ("", "12")
    assert divided(q="တယ်") == ("3", "1")
    assert divided(q="တယ်", document="b") == ("3", "")
    assert divided(score="chrf", order="lowest") == ("3", "21")


def test_segments_are_filtered_and_sorted_by_a_metric(found):
    assert found(score="chrf", maximum=10) == "2"
    assert found(score="chrf", minimum=99.9) == "12"
    assert found(score="chrf", order="lowest")[0] == "2"


def test_ratings_are_shown_for_each_system_and_can_be_filtered_by(found, api, researcher, dataset):
    campaign = create_campaign(
        dataset, "Round 1", preset="da", judges_per_item=2, control_share=0, repeat_share=0
    )
    judge, excluded = invite_judge(campaign, "Real Name"), invite_judge(campaign)

    def score(item):
        is_poor = item.candidates.filter(system__name="Poor").exists()
        return {"score": 10 * item.segment.position if is_poor else 90}

    rate_all(judge, score)
    rate_all(excluded, lambda item: {"score": 0})
    campaign.judges.filter(pk=excluded.pk).update(is_excluded=True)
    assert found(score=f"rating:{campaign.criteria.get().pk}", maximum=20, order="highest") == "21"
    segment = Segment.objects.get(key="3")
    ratings = api.get(reverse("api-segment", args=[segment.pk])).data["ratings"]
    assert [(r["system"], r["answers"][0]["value"]) for r in ratings] == [
        ("Good", 90),
        ("Poor", 30),
    ]
    page = researcher.get(reverse("segment", args=[segment.pk])).text
    assert all(part in page for part in (judge.pseudonym, "Round 1", "chrF", "<mark>"))
    assert "Real Name" not in page


@pytest.mark.parametrize("query", ["score=nope", "minimum=1", "system=x", "score=chrf&minimum=nan"])
def test_a_filter_that_makes_no_sense_is_refused(api, researcher, dataset, query):
    for client, route in ((api, "api-segments"), (researcher, "dataset-browse")):
        assert client.get(f"{reverse(route, args=[dataset.pk])}?{query}").status_code == 400


def test_the_page_escapes_text_and_its_queries_do_not_grow(
    researcher, dataset, make_dataset, run_jobs
):
    larger = make_dataset(
        ["က"] * 40, ["a"] * 40, {name: ["b"] * 40 for name in "ABC"}, name="Larger"
    )
    dataset_changed(larger)
    run_jobs()
    counts = []
    for shown in (larger, dataset):
        with CaptureQueriesContext(connection) as queries:
            page = researcher.get(reverse("dataset-browse", args=[shown.pk])).text
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert "<i>" not in page
    assert "Bus" in page


@given(
    st.lists(st.text("aAb ကခ😀", max_size=8), min_size=1, max_size=12),
    st.text("abကခ😀", min_size=1, max_size=3),
    st.integers(1, 9),
)
def test_the_search_finds_what_a_plain_comparison_does_wherever_its_steps_end(texts, query, step):
    def plain(text):
        return re.sub("(?<=[ကခ]) +| +(?=[ကခ])", "", text.lower())

    units = searching._folded("".join(f"{text}\0" for text in texts))
    needle = tuple(searching._folded(query).tolist())
    with mock.patch.object(searching, "UNITS_PER_STEP", step):
        found = searching._rows_with(needle, units, np.flatnonzero(units == 0))
        rows = {row for some in found for row in some.tolist()}
    assert rows == {row for row, text in enumerate(texts) if query in plain(text)}


def test_a_search_sees_translations_that_a_fetch_has_stored_so_far(found, dataset):
    system = dataset.systems.create(name="Fetched")
    assert found(q="pagoda") == found(q="\u200b") == ""
    system.translations.create(segment=dataset.segments.get(key="2"), text="A pagoda.")
    assert found(q="pagoda") == "2"
