import pytest

from annotation.campaigns.creating import create_campaign
from annotation.campaigns.practice import add_practice_item
from annotation.corrections.texts import correct
from annotation.judges.inviting import invite_judge
from annotation.judges.managing import set_excluded
from annotation.quality.measuring import quality_of
from annotation.quality.tables import judges_table
from annotation.ratings import counted_ratings
from annotation.workspace.history import work_done
from annotation.workspace.scripted import claim_items, rate_all, record
from corpora.corrections import About, Change
from tests.support.campaigns import lines, scoring, screen_of

MAJOR = {"side": "translation", "start": 0, "end": 2, "severity": "major"}

# Each protocol's answer, given whether each text on the screen seems bad.
ANSWERS = {
    "afc5": lambda bad, text: {"adequacy": 2 if bad[0] else 4, "fluency": 3, "context": None},
    "da": lambda bad, text: {"score": 20 if bad[0] else 80},
    "esa": lambda bad, text: {"spans": [MAJOR] * bad[0], "score": 50},
    "mqm": lambda bad, text: {"mqm": [MAJOR | {"category": "style"}] * bad[0]},
    "ranking": lambda bad, text: {"rank": [1 + (each and not all(bad)) for each in bad]},
    "post-edit": lambda bad, text: {"edit": "rewritten" if bad[0] else text},
}


@pytest.mark.parametrize("preset", ANSWERS)
def test_in_every_protocol_only_the_judge_who_reads_passes(make_dataset, preset):
    texts = {"A": lines("a", 20), "B": lines("b", 20)}
    dataset = make_dataset(lines("s", 20), (), texts)
    campaign = create_campaign(dataset, "x", preset=preset, control_share=0.5, judges_per_item=3)
    intact = {*texts["A"], *texts["B"]}
    for seems_bad in (lambda t: t not in intact, lambda t: False, lambda t: t in intact):

        def answer(item, seems_bad=seems_bad):
            shown = [slot.text for slot in screen_of(item).slots]
            return ANSWERS[preset]([seems_bad(text) for text in shown], shown[0])

        rate_all(invite_judge(campaign), answer)
    rows = quality_of(campaign)
    assert [row["control_test"] for row in rows] == ["passed", "failed", "failed"]
    assert rows[0]["control_pairs"] == campaign.items.filter(kind="control").count()
    assert {each.item for each in counted_ratings(campaign)} == set(
        campaign.items.filter(kind="regular").values_list("id", flat=True)
    )


def test_harshness_and_gaps_can_be_checked_by_hand(dataset):
    campaign = create_campaign(dataset, "x", preset="da", judges_per_item=3, repeat_share=0.5)
    scoring(campaign, lambda item: 40 + item.segment.position + 6 * (item.kind == "repeat"))
    scoring(campaign, lambda item: 60 + item.segment.position)
    wild = scoring(campaign, lambda item: 20 - item.segment.position)
    set_excluded(wild, True)
    harsh, kind, contrary = quality_of(campaign)
    assert [harsh["harshness"], kind["harshness"]] == pytest.approx([20, -20])
    assert [harsh["gap_with_self"], kind["gap_with_self"]] == pytest.approx([6, 0])
    assert (harsh["shared"], harsh["gap_with_others"]) == pytest.approx((24, 20))
    assert [row["correlation_with_others"] for row in (kind, contrary)] == pytest.approx([1, -1])
    assert harsh["control_test"] == "not tested"


def test_judges_who_share_no_item_are_compared_by_their_means(dataset):
    campaign = create_campaign(dataset, "x", preset="da", passage_length=4)
    scoring(campaign, 30, limit=8)
    scoring(campaign, 70)
    harsh, _ = quality_of(campaign)
    assert (harsh["harshness"], harsh["gap_with_others"]) == (40, None)


def test_work_and_time_are_those_on_the_judges_own_receipt(dataset):
    campaign = create_campaign(dataset, "x", preset="da")
    add_practice_item(campaign, dataset.segments.first().key, ["Bad."], text="Half is gone.")
    judge = invite_judge(campaign, "U Ba")
    practice, first, second, *_ = claim_items(judge)
    record(judge, practice, {"score": 1}, active_ms=20_000)
    record(judge, first, {"score": 1}, active_ms=20_000)
    record(judge, first, {"score": 2}, active_ms=30_000)
    record(judge, second, {}, skip_reason="other", active_ms=10_000)
    [row] = judges_table(campaign, {}).rows
    measures = ("judge", "rated", "skipped", "active_minutes", "median_seconds")
    assert [row[key] for key in measures] == ["J01", 1, 1, 1, 20]
    assert work_done(judge).items() >= {"rated": 1, "skipped": 1, "active_seconds": 60}.items()
    assert "U Ba" not in repr(row)


@pytest.mark.parametrize("per_screen", [1, 2])
def test_a_correction_turns_no_practice_control_or_repeat_into_other_work(dataset, per_screen):
    design = {"control_share": 0.3, "repeat_share": 0.3, "systems_per_screen": per_screen}
    campaign = create_campaign(dataset, "x", preset="da", judges_per_item=2, **design)
    add_practice_item(campaign, dataset.segments.first().key, ["Bad."], text="Half is gone.")
    scoring(campaign, lambda item: 80 if item.kind == "regular" else 10)
    scoring(campaign, 60)
    before = quality_of(campaign)
    changes = [Change(each.id, About.SOURCE, "New.") for each in dataset.segments.all()]
    correct(dataset, changes, by="me")
    assert quality_of(campaign) == before
