from collections import Counter

import pytest

from annotation.building import builder
from annotation.building.sampling import segments_in
from annotation.campaigns.creating import build_campaign, create_campaign, define_campaign
from annotation.campaigns.progress import CONTENTS
from annotation.judges.inviting import invite_judge
from annotation.models import Campaign, Candidate, Item
from annotation.rubrics.presets import PRESETS
from annotation.workspace.ordering import in_rating_order
from corpora.models import Reference, Segment, Translation
from ground.errors import InputError
from tests.support.campaigns import lines, screen_of, systems_on


def keys_in(campaign):
    return set(segments_in(campaign).values_list("key", flat=True))


def test_the_default_rubric_is_three_questions_on_five_labelled_points(dataset):
    criteria = create_campaign(dataset, "Study").criteria.all()
    assert [
        (c.key, c.minimum, c.maximum, len(c.labels), c.allows_not_applicable) for c in criteria
    ] == [
        ("adequacy", 1, 5, 5, False),
        ("fluency", 1, 5, 5, False),
        ("context", 1, 5, 5, True),
    ]


@pytest.mark.parametrize("preset", [name for name in PRESETS if name != "translate"])
def test_every_translation_is_on_exactly_one_screen(dataset, preset):
    # Controls need a score to compare, and the harm protocol has only categories.
    controls = 0 if preset == "harm" else 0.3
    campaign = create_campaign(dataset, "Study", preset=preset, control_share=controls)
    placed = Counter(Candidate.objects.values_list("item__segment", "system"))
    assert placed == Counter(Translation.objects.values_list("segment", "system"))
    assert campaign.state == "open"
    assert all(passage.size == passage.items.count() for passage in campaign.passages.all())


def test_a_passage_holds_every_version_of_consecutive_segments(make_dataset):
    systems = {"A": lines("a", 8), "B": lines("b", 8)}
    campaign = create_campaign(make_dataset(lines("s", 8), (), systems, ["d"] * 8), "Study")
    held = [
        sorted(each.items.values_list("segment__position", flat=True))
        for each in campaign.passages.all()
    ]
    assert sorted(held) == [[1, 1, 2, 2, 3, 3, 4, 4], [5, 5, 6, 6, 7, 7, 8, 8]]


def test_a_sample_depends_on_the_seed_alone_and_a_larger_one_contains_it(dataset, make_dataset):
    twin = make_dataset(lines("s", 12), (), {"Other": lines("o", 12)}, name="Twin")
    sample = keys_in(create_campaign(dataset, "a", sample_size=5, seed=7))
    assert len(sample) == 5
    assert sample == keys_in(create_campaign(twin, "b", sample_size=5, seed=7))
    assert sample != keys_in(create_campaign(dataset, "c", sample_size=5, seed=8))
    assert sample < keys_in(create_campaign(dataset, "d", sample_size=9, seed=7))


def test_a_sample_can_be_of_whole_documents_or_of_one_tag(make_dataset):
    tags = [{"domain": "News" if n < 3 else "social"} for n in range(12)]
    dataset = make_dataset(lines("s", 12), (), {"A": lines("a", 12)}, list("aaabbbcccddd"), tags)
    campaign = create_campaign(dataset, "a", sample_size=6, samples_documents=True)
    assert list(Counter(segments_in(campaign).values_list("document")).values()) == [3, 3]
    assert keys_in(create_campaign(dataset, "b", sample_tag="domain: news")) == {"1", "2", "3"}


def test_only_segments_that_every_system_translated_are_used(make_dataset):
    dataset = make_dataset(["x", "y", "z"], (), {"A": ["a", "", "c"], "B": ["d", "e", None]})
    campaign = create_campaign(dataset, "Study", sample_size=10)
    assert keys_in(campaign) == {"1", "2"}
    assert campaign.sample_size == 2


def test_systems_share_a_screen_only_if_their_neighbours_are_the_same_too(make_dataset):
    systems = {"A": ["one", "two", "three", "alone"], "B": ["ONE", "two", "three", "alone"]}
    dataset = make_dataset(lines("s", 4), (), systems, ["d", "d", "d", None])
    campaign = create_campaign(dataset, "Study", context_size=1)
    shared = [item.segment.key for item in campaign.items.all() if systems_on(item) == ["A", "B"]]
    assert sorted(shared) == ["3", "4"]
    screens = [repr(screen_of(item)) for item in campaign.items.all()]
    assert len(screens) == len(set(screens)) == 6


def test_repeated_sentences_stay_separate_segments(make_dataset):
    dataset = make_dataset(["same", "same"], (), {"A": ["text", "text"]})
    assert create_campaign(dataset, "Study").items.count() == 2


def test_a_screen_shows_neighbours_from_its_own_document_and_system(make_dataset):
    dataset = make_dataset(list("pqrs"), (), {"A": ["P", "Q", None, "S"]}, list("abbb"))
    item = create_campaign(dataset, "Study").items.get(segment__key="2")
    assert screen_of(item)[:4] == ("q", [], ["r", "s"], [("Q", [], [None, "S"])])
    Translation.objects.create(system=dataset.systems.get(), segment=Segment.objects.get(key="3"))
    assert screen_of(item).slots[0].after == [None, "S"]


def test_a_ranking_merges_equal_texts_and_does_not_show_a_single_one(make_dataset):
    systems = {"A": ["x", "same"], "B": ["x", "same"], "C": ["y", "same"]}
    campaign = create_campaign(make_dataset(["p", "q"], (), systems), "Study", preset="ranking")
    item = campaign.items.get(passage__isnull=False)
    texts = [slot.text for slot in screen_of(item).slots]
    shown = {each.system.name: texts[each.slot] for each in item.candidates.all()}
    assert (len(texts), shown) == (2, {"A": "x", "B": "x", "C": "y"})
    assert (CONTENTS.get(campaign).items, CONTENTS.get(campaign).unanimous) == (1, 1)


def test_a_ranking_of_many_systems_is_split_and_its_slots_are_shuffled(make_dataset):
    systems = {name: lines(name, 20) for name in "abcdefg"}
    campaign = create_campaign(make_dataset(lines("s", 20), (), systems), "Study", preset="ranking")
    assert {len(screen_of(item).slots) for item in campaign.items.all()} == {3, 4}
    assert len(set(Candidate.objects.filter(system__name="a").values_list("slot"))) > 2


def test_controls_and_repeats_copy_a_screen_in_their_own_passage(dataset):
    campaign = create_campaign(dataset, "Study", control_share=0.5, repeat_share=0.5)
    copies = campaign.items.exclude(kind="regular")
    assert Counter(item.kind for item in copies) == {"control": 12, "repeat": 12}
    for item in copies:
        copy, original = screen_of(item), screen_of(item.original)
        assert item.passage_id == item.original.passage_id
        assert (copy[:3], copy.slots[0][1:]) == (original[:3], original.slots[0][1:])
        assert (copy == original) == (item.kind == "repeat")
        assert not item.candidates.exists()


def test_controls_and_repeats_are_as_likely_early_as_late(dataset):
    campaign = create_campaign(
        dataset, "Study", control_share=0.25, repeat_share=0.25, passage_length=12
    )
    items = list(campaign.items.all())
    thirds = Counter(
        (item.kind, 3 * place // len(items))
        for judge_id in range(200)
        for place, item in enumerate(in_rating_order(items, judge_id))
        if item.kind != "regular"
    )
    assert len(thirds) == 6
    assert all(330 < count < 470 for count in thirds.values())


def test_no_system_always_comes_first_and_a_judge_keeps_their_order(dataset):
    campaign = create_campaign(dataset, "Study", passage_length=12)
    items, judge = list(campaign.items.all()), invite_judge(campaign)
    ordered = in_rating_order(items, judge.id)
    assert [item.segment.position for item in ordered] == sorted([*range(1, 13)] * 2)
    assert in_rating_order(reversed(ordered[5:]), judge.id) == ordered[5:]
    firsts = Counter(systems_on(in_rating_order(items, n)[0])[0] for n in range(60))
    assert min(firsts["Alpha"], firsts["Beta"]) > 15


def test_a_blind_reference_is_a_copy_that_a_correction_does_not_change(dataset):
    Reference.objects.filter(segment__key="2").update(status="excluded")
    first = create_campaign(dataset, "a", reference_as_system=True)
    blind = first.systems.get(kind="reference")
    assert (blind.name, blind.candidates.count()) == ("reference (blind)", 11)
    assert blind in create_campaign(dataset, "b", reference_as_system=True).systems.all()
    assert blind not in create_campaign(dataset, "c").systems.all()
    Reference.objects.filter(segment__key="1").update(text="corrected")
    later = create_campaign(dataset, "d", reference_as_system=True).systems.get(kind="reference")
    assert later.translations.get(segment__key="1").text == "corrected"
    assert blind.translations.get(segment__key="1").text == lines("r", 1)[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"preset": "stars"}, "no preset"),
        ({"systems": []}, "at least one system"),
        ({"judges_per_item": 0}, "Judges per item"),
        ({"control_share": float("nan")}, "Control share"),
        ({"sample_tag": "domain:law", "reference_as_system": True}, "nothing to rate"),
        ({"preset": "ranking", "error_tags": True}, "ranking"),
        ({"preset": "da", "fluency_first": True}, "fluency"),
        ({"reference_as_system": "second"}, "no reference"),
    ],
)
def test_bad_options_name_their_cause_and_change_nothing(dataset, options, cause):
    with pytest.raises(InputError, match=cause):
        create_campaign(dataset, "Study", **options)
    assert (Campaign.objects.count(), dataset.systems.count()) == (0, 2)


def test_an_interrupted_build_finishes_with_nothing_twice(dataset, monkeypatch):
    monkeypatch.setattr(builder, "ITEMS_PER_BATCH", 4)
    campaign = define_campaign(dataset, "Study", sample_size=9, passage_length=2)

    def stop(**progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), monkeypatch.context() as patch:
        patch.setattr(builder, "report_progress", stop)
        build_campaign(campaign)
    assert (campaign.state, campaign.passages.count()) == ("preparing", 1)
    build_campaign(campaign)
    assert campaign.items.count() == 18
    assert keys_in(campaign) == keys_in(create_campaign(dataset, "Whole", sample_size=9))


def test_two_builds_at_once_do_not_both_write(dataset):
    campaign = define_campaign(dataset, "Study")
    late = builder.Builder(Campaign.objects.get())
    build_campaign(campaign)
    with pytest.raises(InputError, match="same time"):
        late._add_passages([])
    assert Item.objects.count() == 24


def test_queries_do_not_grow_with_the_items_in_a_batch(make_dataset, django_assert_max_num_queries):
    dataset = make_dataset(lines("s", 150), (), {name: lines(name, 150) for name in "abc"})
    with django_assert_max_num_queries(65):
        assert create_campaign(dataset, "Study").items.count() == 450
