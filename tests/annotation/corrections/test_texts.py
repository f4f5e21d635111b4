from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from random import Random
from uuid import uuid4

import pytest
from django.apps import apps
from django.db import connection

from annotation.building import builder
from annotation.campaigns.creating import create_campaign
from annotation.campaigns.growing import add_systems
from annotation.campaigns.practice import add_practice_item
from annotation.campaigns.progress import CONTENTS, progress_of
from annotation.corrections.texts import Unconfirmed, correct, ratings_affected
from annotation.judges.inviting import invite_judge
from annotation.models import Item, Judgement
from annotation.ratings import counted_ratings
from annotation.workspace.scripted import claim_items, rate_all, record
from annotation.workspace.syncing import sync
from corpora.corrections import Change, Outdated
from corpora.models import Segment, Translation
from evaluation.exports.registry import build_table
from tests.support.campaigns import add_system, lines, scoring, screen_of, systems_on


@pytest.fixture
def dataset(make_dataset):
    """Alpha and Twin have the same text throughout, so they share every slot."""
    systems = {"Alpha": lines("a", 4), "Beta": lines("b", 4), "Twin": lines("a", 4)}
    return make_dataset(lines("s", 4), lines("r", 4), systems, ["one"] * 4)


def change(dataset, about, value, system=None, key="2", **more):
    segment = Segment.objects.get(dataset=dataset, key=key)
    return Change(segment.id, about, value, system and dataset.systems.get(name=system).id, **more)


def fix(dataset, *arguments, **more):
    return correct(dataset, [change(dataset, *arguments, **more)], by="owner")


def counted(campaign, key="2"):
    """The values that count for one segment, by system."""
    segment = Segment.objects.get(dataset=campaign.dataset, key=key)
    names = dict(campaign.systems.values_list("id", "name"))
    found = {}
    for rating in counted_ratings(campaign):
        if rating.segment == segment.id:
            found.setdefault(names[rating.system], []).append(rating.value)
    return found


def shown(items):
    return sorted(slot.text for item in items for slot in screen_of(item).slots)


def test_a_rated_translation_keeps_its_ratings_and_is_offered_again(dataset):
    campaign = create_campaign(dataset, "C", preset="da")
    judge = scoring(campaign, 40)
    old = campaign.items.get(segment__key="2", candidates__system__name="Beta")
    typo = change(dataset, "translation", "Mended.", "Beta")

    assert ratings_affected(dataset, [typo]) == 1
    with pytest.raises(Unconfirmed, match="1 rating would stop counting"):
        correct(dataset, [typo], by="owner", confirmed=0)
    assert not dataset.corrections.exists()
    assert correct(dataset, [typo], by="owner", confirmed=1) == 1

    assert counted(campaign) == {"Alpha": [40], "Twin": [40]}
    assert len(counted(campaign, "1")) == 3  # It showed the sentence only as context.
    assert shown([old]) == [lines("b", 4)[1]]
    assert progress_of(campaign).in_hand == 1
    assert shown(claim_items(judge)) == ["Mended."]
    rate_all(judge, lambda item: {"score": 90})
    assert counted(campaign)["Beta"] == [90]
    assert progress_of(campaign).percent == 100
    [step] = dataset.corrections.values_list("before", "after", "made_by")
    assert step == (lines("b", 4)[1], "Mended.", "owner")


def test_undoing_a_correction_makes_the_earlier_ratings_count_again(dataset):
    campaign = create_campaign(dataset, "C", preset="da")
    judge = scoring(campaign, 40)
    for about, system, text in (("translation", "Alpha", "a"), ("source", None, "s")):
        fix(dataset, about, "Mended.", system)
        rate_all(judge, lambda item: {"score": 90})
        fix(dataset, about, lines(text, 4)[1], system)
        assert counted(campaign) == {"Alpha": [40], "Beta": [40], "Twin": [40]}
        assert claim_items(judge) == []


@pytest.mark.parametrize("corrected, other", [("Alpha", "Twin"), ("Twin", "Alpha")])
def test_a_system_that_shared_the_screen_keeps_its_ratings(dataset, corrected, other):
    campaign = create_campaign(dataset, "C", preset="da", repeat_share=0.5, control_share=0.5)
    judge = scoring(campaign, 40)
    before = {item.id: screen_of(item).slots[0].text for item in campaign.items.all()}
    assert fix(dataset, "translation", "Mended.", corrected) == 1
    assert counted(campaign) == {other: [40], "Beta": [40]}
    assert {
        i.id: screen_of(i).slots[0].text for i in campaign.items.filter(id__in=before)
    } == before
    [new] = [item for item in claim_items(judge) if item.kind == "regular"]
    assert systems_on(new) == [corrected]


def test_a_source_takes_its_controls_repeats_and_practice_with_it(dataset):
    campaign = create_campaign(dataset, "C", preset="da", repeat_share=0.5, control_share=0.5)
    add_practice_item(campaign, "2", ["Practise."], text="Like this.")
    judge = scoring(campaign, 40)
    key = campaign.items.filter(kind="repeat").first().segment.key
    for each in {key, "2"}:
        earlier = list(campaign.items.filter(segment__key=each))
        assert fix(dataset, "source", "Mended.", key=each) == 3
        assert {screen_of(item).source for item in earlier} == {lines("s", 4)[int(each) - 1]}
        assert not campaign.items.filter(id__in=[i.id for i in earlier]).exclude(kind="withdrawn")
    again = claim_items(judge, 50)
    assert {screen_of(item).source for item in again} == {"Mended."}
    assert (again[0].kind, again[0].feedback["text"]) == ("practice", "Like this.")


def test_a_ranking_is_withdrawn_whole(dataset):
    campaign = create_campaign(dataset, "C", preset="ranking")
    judge = invite_judge(campaign)
    rate_all(judge, lambda item: {"rank": [1, 2]})
    assert fix(dataset, "translation", "Mended.", "Beta") == 3
    assert counted(campaign) == {}
    assert shown(claim_items(judge)) == ["Mended.", lines("a", 4)[1]]


def test_a_ranking_comes_and_goes_as_the_systems_differ_and_agree(make_dataset):
    dataset = make_dataset(["s", "t"], systems={"Alpha": ["a", "same"], "Beta": ["b", "same"]})
    campaign = create_campaign(dataset, "C", preset="ranking")
    judge = invite_judge(campaign)
    fix(dataset, "translation", "other", "Beta")
    fix(dataset, "translation", "a", "Beta", key="1")
    assert shown(claim_items(judge, 9)) == ["other", "same"]
    campaign.refresh_from_db()
    assert CONTENTS.get(campaign).unanimous == 1


def test_two_texts_that_each_were_unanimous_once_are_still_ranked(make_dataset):
    dataset = make_dataset(["s", "t"], systems={"Alpha": ["a", "x"], "Beta": ["b", "x"]})
    campaign = create_campaign(dataset, "C", preset="ranking")
    both = [change(dataset, "translation", "y", system) for system in ("Alpha", "Beta")]
    correct(dataset, both, by="owner")
    fix(dataset, "translation", "x", "Alpha")
    assert shown(claim_items(invite_judge(campaign), 9)) == ["a", "b", "x", "y"]


def test_a_late_answer_belongs_to_the_text_that_the_judge_saw(dataset):
    campaign = create_campaign(dataset, "C", preset="mqm")
    judge = invite_judge(campaign)
    [held] = [i for i in claim_items(judge, 50) if shown([i]) == [lines("b", 4)[1]]]
    fix(dataset, "translation", "X.", "Beta")
    criterion = campaign.criteria.get()
    mark = {"start": 4, "end": 7, "severity": "minor", "category": criterion.options[0]["key"]}
    late = record(judge, held, {criterion.key: [mark]})
    assert late.answers.get().spans.get().text == "b1b"
    assert counted(campaign) == {}
    assert "X." in shown(claim_items(judge, 50))


def test_a_phone_that_holds_the_passage_is_sent_it_again_once(dataset):
    judge = invite_judge(create_campaign(dataset, "C", preset="da"))
    reply = sync(judge.token, {"want": 50, "consent": True})
    have = {str(passage["id"]): len(passage["items"]) for passage in reply["passages"]}
    fix(dataset, "translation", "Mended.", "Beta")
    reply = sync(judge.token, {"have": have, "last_correction": reply["last_correction"]})
    assert "Mended." in [item["slots"][0]["text"] for item in reply["passages"][0]["items"]]
    reply = sync(judge.token, {"have": have, "last_correction": reply["last_correction"]})
    assert reply["passages"] == []


def test_a_segment_is_set_aside_and_brought_back_with_its_ratings(dataset):
    campaign = create_campaign(dataset, "C", preset="da", judges_per_item=2)
    late = add_system(dataset, "Late", lines("l", 4))
    first, second = scoring(campaign, 40), invite_judge(campaign)
    assert fix(dataset, "set-aside", "yes") == 3
    screens = [screen_of(item) for item in claim_items(second, 50)]
    assert len(screens) == 6
    assert lines("s", 4)[1] not in str(screens)
    rate_all(second, lambda item: {"score": 60})
    add_systems(campaign, [late])
    assert counted(campaign) == {}

    assert fix(dataset, "set-aside", "") == 0
    assert counted(campaign) == {"Alpha": [40], "Beta": [40], "Twin": [40]}
    assert (len(claim_items(first, 50)), len(claim_items(second, 50))) == (4, 6)


def test_tags_documents_and_references_leave_ratings_alone(dataset):
    campaign = create_campaign(dataset, "C", preset="da")
    scoring(campaign, 40)
    assert fix(dataset, "tag", "news", name="genre") == 0
    assert fix(dataset, "document", "two") == 0
    assert fix(dataset, "reference", "Mended.", name="reference") == 0
    segment = dataset.segments.get(key="2")
    assert (segment.tags, segment.document.key) == ({"genre": "news"}, "two")
    assert segment.references.get(is_current=True, version=2).text == "Mended."
    assert len(counted(campaign)) == 3


def test_a_stale_change_is_refused_and_a_repeated_one_is_made_once(dataset):
    seen = lines("s", 4)[1]
    fix(dataset, "source", "First tab.", before=seen)
    fix(dataset, "source", "First tab.", before=seen)
    with pytest.raises(Outdated):
        fix(dataset, "source", "Second tab.", before=seen)
    assert dataset.corrections.get().after == dataset.segments.get(key="2").source == "First tab."


def test_a_batch_that_was_planned_before_a_correction_is_planned_again(dataset, monkeypatch):
    read = builder.read_texts

    def read_and_be_overtaken(*arguments):
        texts = read(*arguments)
        fix(dataset, "translation", "Mended.", "Twin")
        return texts

    monkeypatch.setattr(builder, "read_texts", read_and_be_overtaken)
    campaign = create_campaign(dataset, "C", preset="da", context_size=0)
    items = Item.objects.filter(campaign=campaign, segment__key="2")
    assert sorted(map(systems_on, items)) == [["Alpha"], ["Beta"], ["Twin"]]
    assert not Judgement.objects.exists()


def test_results_follow_a_corrected_document(dataset):
    campaign = create_campaign(dataset, "C", preset="da")
    scoring(campaign, 40)
    for documents in (1, 2):
        assert {row["documents"] for row in build_table(campaign, "scores", {}).rows} == {documents}
        fix(dataset, "document", "two")


def test_an_upgrade_enters_the_audits_corrections_in_the_history(dataset):
    references = dataset.segments.get(key="2").references
    references.update(is_current=False)
    references.create(version=2, text="Audited.", reviewed_by="mya")
    migration = import_module("corpora.migrations.0004_history_of_references")
    migration.enter_reference_versions(apps, None)
    steps = dataset.corrections.values_list("before", "after", "made_by")
    assert list(steps) == [(lines("r", 4)[1], "Audited.", "mya")]


def test_judges_who_rate_during_corrections_only_count_for_what_they_saw(transactional_db, dataset):
    """Each judge's score is the number in the text that they were sent."""
    for key in "1234":
        for system in ("Alpha", "Beta", "Twin"):
            fix(dataset, "translation", "0", system, key=key)
    campaign = create_campaign(dataset, "C", preset="da", judges_per_item=3, context_size=0)
    judges = [invite_judge(campaign) for _ in range(3)]

    def rate_one(judge):
        passages = sync(judge.token, {"want": 1, "consent": True})["passages"]
        for item in passages[0]["items"][:1] if passages else ():
            answers = [{"criterion": "score", "value": int(item["slots"][0]["text"])}]
            answer = {"key": str(uuid4()), "item": item["key"], "answers": answers}
            assert sync(judge.token, {"judgements": [answer]})["receipts"][0]["status"] == "saved"
        return bool(passages)

    def work(judge):
        random = Random(1)
        with closing(connection):
            for _ in range(20):
                if judge:
                    rate_one(judge)
                else:
                    system, key = random.choice(["Alpha", "Beta", "Twin"]), random.choice("1234")
                    fix(dataset, "translation", str(random.randint(0, 3)), system, key=key)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [None, *judges]))
    for judge in judges:
        while rate_one(judge):
            pass
    for key in "1234":
        texts = Translation.objects.filter(segment__key=key).values_list("system__name", "text")
        assert counted(campaign, key) == {system: [int(text)] * 3 for system, text in texts}


@pytest.mark.parametrize("as_page", [False, True])
def test_a_screen_of_several_is_rated_again_and_returns_if_that_is_undone(dataset, as_page):
    campaign = create_campaign(dataset, "C", preset="cesa", passage_per_page=as_page)
    judge = invite_judge(campaign)
    rate_all(judge, lambda item: {"spans": [], "score": 40})
    before = counted(campaign)
    fix(dataset, "translation", "Mended.", "Beta")
    assert counted(campaign) == {}
    assert shown(claim_items(judge)) == ["Mended.", lines("a", 4)[1]]
    rate_all(judge, lambda item: {"spans": [], "score": 90})
    assert counted(campaign) == {name: [0, 90] for name in ("Alpha", "Beta", "Twin")}
    fix(dataset, "translation", lines("b", 4)[1], "Beta")
    assert counted(campaign) == before
