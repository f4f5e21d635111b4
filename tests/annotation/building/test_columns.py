"""Several translations on a screen, from the builder to the tables."""

from collections import Counter

import pytest

from annotation.campaigns.creating import create_campaign
from annotation.campaigns.growing import add_systems, clone_campaign
from annotation.judges.inviting import invite_judge
from annotation.models import Candidate
from annotation.quality.measuring import quality_of
from annotation.workspace.scripted import rate_all
from corpora.text.differences import distinctive
from evaluation.exports.registry import build_table
from evaluation.report.layout import layout_sentences
from ground.errors import InputError
from tests.support.campaigns import add_system, lines, screen_of, systems_on


@pytest.fixture
def study(make_dataset):
    def make(systems, size=12, **options):
        outputs = {name: lines(name, size) for name in systems}
        dataset = make_dataset(lines("s", size), systems=outputs, documents=["one"] * size)
        return create_campaign(dataset, "C", **{"preset": "da"} | options)

    return make


def by_text(scores):
    """Answer each slot by the first letter of its text."""
    return lambda item: {"score": tuple(scores[slot.text[0]] for slot in screen_of(item).slots)}


def means(campaign):
    return {row["system"]: row["mean"] for row in build_table(campaign, "scores", {}).rows}


@pytest.mark.parametrize(
    ("systems", "most", "width"), [("abc", 3, 3), ("abcd", 3, 2), ("abcdef", 6, 6)]
)
def test_each_system_is_shown_once_and_stands_everywhere_equally_often(study, systems, most, width):
    campaign = study(systems, 60, systems_per_screen=most)
    assert {len(screen_of(item).slots) for item in campaign.items.all()} == {width}
    places = Counter(Candidate.objects.values_list("system__name", "slot"))
    assert places.total() == 60 * len(systems)
    assert len(places) == len(systems) * width
    assert all(abs(count - 60 / width) <= 2 for count in places.values())


def test_scores_reach_their_systems_and_survive_an_export(study, cli, project, tmp_path):
    campaign = study("abc", systems_per_screen=3)
    add_systems(campaign, [add_system(campaign.dataset, "twin", lines("a", 12))])
    assert campaign.items.count() == 12
    rate_all(invite_judge(campaign), by_text({"a": 90, "b": 50, "c": 10}))
    assert means(campaign) == {"a": 90, "twin": 90, "b": 50, "c": 10}
    cli(
        "export", "ratings", "--project", "Study", "--campaign", "C", "--output", tmp_path / "r.csv"
    )
    cli("import-ratings", "--project", "Study", tmp_path / "r.csv", "--campaign", "Copy")
    assert means(project.campaigns.get(name="Copy")) == means(campaign)
    assert "up to 3 different translations" in next(layout_sentences(campaign))


def test_controls_tell_a_reader_from_a_clicker(study):
    campaign = study("abc", 24, systems_per_screen=3, control_share=0.5, judges_per_item=2)
    genuine = {text for mark in "abc" for text in lines(mark, 24)}

    def reading(item):
        return {"score": tuple(80 if s.text in genuine else 20 for s in screen_of(item).slots)}

    rate_all(invite_judge(campaign), reading)
    rate_all(invite_judge(campaign), lambda item: {"score": 80})
    reader, clicker = quality_of(campaign)
    assert (reader["control_pairs"], clicker["control_pairs"]) == (12, 12)
    assert reader["control_p_value"] < 0.001 and clicker["control_test"] != reader["control_test"]


def test_post_editing_time_is_shared_among_the_translations(study):
    campaign = study("abc", 3, preset="post-edit", systems_per_screen=3)
    rate_all(invite_judge(campaign), lambda item: {"edit": "New."}, active_ms=30_000)
    rows = build_table(campaign, "post-editing", {}).rows
    assert [{v for k, v in row.items() if k.startswith("median")} for row in rows] == [{10}] * 3


def test_a_ranking_in_pairs_leaves_no_system_out(study):
    campaign = study("abc", 2, preset="ranking", systems_per_screen=2)
    for segment in campaign.dataset.segments.all():
        pairs = [systems_on(item) for item in segment.items.exclude(passage=None)]
        assert [len(pair) for pair in pairs] == [2, 2] and {*pairs[0], *pairs[1]} == {*"abc"}


def test_each_column_of_a_page_is_one_system_and_a_clone_keeps_the_layout(study):
    original = study("abcd", 10, systems_per_screen=2, passage_per_page=True)
    campaign = clone_campaign(original, "Clone")
    add_systems(campaign, [add_system(campaign.dataset, "e", lines("e", 10))])
    pages = Counter(
        (item.passage_id, item.layout["page"], *item.layout["systems"])
        for item in campaign.items.all()
    )
    assert list(pages.values()) == [5] * 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"systems_per_screen": 0}, "from 1 to 6"),
        ({"systems_per_screen": 7}, "from 1 to 6"),
        ({"preset": "ranking", "systems_per_screen": 1}, "at least two translations"),
        ({"marks_differences": True}, "only with several"),
    ],
)
def test_a_layout_that_cannot_be_shown_is_refused(study, options, message):
    with pytest.raises(InputError, match=message):
        study("ab", 1, **options)


def test_only_what_half_of_the_others_lack_is_distinctive():
    texts = ["the cat sat down"] * 3 + ["the 🙏 dog sat  down"]
    assert distinctive(texts) == [[], [], [], [(4, 9)]]
    assert distinctive(["သူ သွားတယ်", "သူသွား တယ်"]) == [[], []]
    assert distinctive(["alone"]) == [[]]
