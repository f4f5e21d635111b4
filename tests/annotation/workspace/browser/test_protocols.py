"""Each protocol from the link to the export: by touch in Burmese, and by keyboard in English."""

import pytest

from annotation.campaigns.practice import add_practice_item
from tests.support.browser import LAPTOP, PHONE

pytestmark = pytest.mark.every_browser

# A family of three is five code points and eight UTF-16 units. The accent is a combining mark.
ENGLISH = "👨‍👩‍👧 Her fiance\u0301 left, and 🙏 fiancé stayed"
BURMESE = "🙏 သူကျောင်းသွားတယ်"


@pytest.fixture(params=["phone", "laptop"])
def on_phone(request):
    return request.param == "phone"


@pytest.fixture
def begin(on_phone, make_dataset, make_campaign, workspace_for):
    def start(preset, *translations, source="သူ ပြန်သွားတယ်။", languages=("my", "en"), **options):
        dataset = make_dataset(
            [source],
            systems={f"s{number}": [text] for number, text in enumerate(translations)},
            source_language=languages[0],
            target_language=languages[1],
        )
        campaign = make_campaign(dataset=dataset, preset=preset, **options)
        device, language = (PHONE, "my") if on_phone else (LAPTOP, "en")
        return campaign, workspace_for(campaign, device, language).start()

    return start


def press(workspace, *keys):
    for key in keys:
        workspace.page.keyboard.press(key)


def finish(workspace, on_phone, key="Enter"):
    workspace.moving_on(lambda: workspace.page.tap("#next") if on_phone else press(workspace, key))
    workspace.wait_until_sent()
    assert workspace.is_finished()


def unit(workspace, text, side="target"):
    return workspace.page.locator(f".{side} [data-unit]").get_by_text(text, exact=True)


def scores(rows):
    return {row["criterion"]: row["score"] or row["note"] for row in rows}


def test_scales_with_fluency_first_and_error_tags(begin, on_phone, exported, assert_accessible):
    campaign, workspace = begin("afc5", "<b>She</b> left.", fluency_first=True, error_tags=True)
    page = workspace.page
    assert workspace.translation() == "<b>She</b> left."
    assert "ပြန်သွားတယ်" not in page.inner_text("main")
    if on_phone:
        for selector in ("[name=fluency-0][value='5']", "#next", "[name=adequacy-0][value='2']"):
            page.tap(selector)
        page.tap("[name=context-0][value=n]")
        page.tap("[value=pronoun]")
    else:
        press(workspace, "5", "Enter", "2", "Tab", "n", "Tab", "Tab", "Tab", "Space")
    assert workspace.source() == "သူ ပြန်သွားတယ်။"
    assert_accessible(page)
    finish(workspace, on_phone)
    given = scores(exported(campaign, "ratings"))
    assert given.items() >= {"adequacy": "2", "fluency": "5", "context": "not applicable"}.items()
    assert campaign.criteria.get(key="errors").answers.get().choices == ["pronoun"]


def test_direct_assessment_has_no_score_until_one_is_given(
    begin, on_phone, exported, assert_accessible
):
    campaign, workspace = begin("da", "He left.")
    workspace.page.click("#next")
    assert workspace.page.is_visible(".problem")
    if on_phone:
        workspace.page.tap("[type=range]")
    else:
        press(workspace, "5", "0")
    assert_accessible(workspace.page)
    finish(workspace, on_phone)
    assert scores(exported(campaign, "ratings")) == {"score": "50"}


def test_error_spans_survive_emoji_combining_marks_and_a_reload(
    begin, on_phone, exported, assert_accessible
):
    campaign, workspace = begin("esa", ENGLISH)
    page = workspace.page
    if on_phone:
        unit(workspace, "fiancé").last.tap()
        page.tap(".severity.major")
        unit(workspace, "Her").tap()
        unit(workspace, "left").tap()
        page.locator(".nudges button").nth(2).tap()
        assert_accessible(page)
        page.tap(".severity.minor")
    else:
        press(workspace, "End", "ArrowLeft", "2", "Home", "ArrowRight", "Shift+ArrowRight")
        assert_accessible(page)
        press(workspace, "1")
    workspace.choose(score=40)
    workspace.wait_until_kept()
    workspace.start()
    assert page.locator(".marks q").all_text_contents() == ["fiancé", "Her fiance\u0301"]
    finish(workspace, on_phone)
    spans = {row["severity"]: row for row in exported(campaign, "spans")}
    assert (spans["major"]["text"], spans["minor"]["text"]) == ("fiancé", "Her fiance\u0301")
    assert ENGLISH[int(spans["major"]["start"]) : int(spans["major"]["end"])] == "fiancé"


def test_mqm_marks_a_whole_burmese_syllable_and_an_omission_in_the_source(
    begin, on_phone, exported, assert_accessible
):
    campaign, workspace = begin("mqm", BURMESE, source="He went home early", languages=("en", "my"))
    page = workspace.page
    if on_phone:
        unit(workspace, "ကျောင်း").tap()
        page.select_option("select", "accuracy/mistranslation")
        page.tap(".severity.major")
    else:
        press(workspace, *["ArrowRight"] * 3, "Enter", "ArrowDown", "2")
    start, end = (unit(workspace, word, "source").bounding_box() for word in ("home", "early"))
    page.mouse.move(start["x"] + 5, start["y"] + 15)
    page.mouse.down()
    page.mouse.move(end["x"] + 5, end["y"] + 15, steps=3)
    page.mouse.up()
    page.select_option("select", "accuracy/omission")
    assert_accessible(page)
    page.click(".severity.minor")
    finish(workspace, on_phone)
    spans = {(row["side"], row["text"], row["category"]) for row in exported(campaign, "spans")}
    assert spans == {
        ("translation", "ကျောင်း", "accuracy/mistranslation"),
        ("source", "home early", "accuracy/omission"),
    }
    assert scores(exported(campaign, "ratings")) == {"mqm": "6"}


def test_ranking_with_a_tie_reaches_the_right_systems(begin, on_phone, exported, assert_accessible):
    ranks = {"He left.": "1", "He went back.": "1", "He is cheese.": "2"}
    campaign, workspace = begin("ranking", *ranks)
    for card in workspace.page.locator(".card.target").all():
        rank = ranks[card.locator(".sentence").text_content()]
        card.locator(f"[value='{rank}']").tap() if on_phone else press(workspace, rank)
    assert_accessible(workspace.page)
    finish(workspace, on_phone)
    given = {row["system"]: row["score"] for row in exported(campaign, "ratings")}
    assert given == {"s0": "1", "s1": "1", "s2": "2"}


def test_post_editing_warns_of_a_zawgyi_keyboard(begin, on_phone, exported, assert_accessible):
    campaign, workspace = begin("post-edit", "သူ သွားတယ်", source="He left", languages=("en", "my"))
    page = workspace.page
    page.click("#next")
    assert page.is_visible(".problem")
    page.fill("[name=edit-0]", "သူ ေက်ာင္း")
    assert page.is_visible(".question .notice")
    assert_accessible(page)
    page.fill("[name=edit-0]", "သူ ထွက်သွားတယ်")
    assert not page.is_visible(".question .notice")
    finish(workspace, on_phone, "Control+Enter")
    assert [row["edit"] for row in exported(campaign, "edits")] == ["သူ ထွက်သွားတယ်"]


def test_practice_gives_feedback_before_the_real_work(
    make_campaign, workspace_for, assert_accessible
):
    campaign = make_campaign(1, preset="afc10")
    add_practice_item(campaign, "1", ["Bad."], expected={"adequacy": [1, 3]}, text="Half is gone.")
    workspace = workspace_for(campaign, LAPTOP).start()
    assert workspace.page.is_visible("#practice")
    workspace.moving_on(lambda: press(workspace, "0", "9", "n", "Enter"))
    feedback = workspace.page.inner_text("#feedback")
    assert "You gave 10. The researcher would give 1–3." in feedback and "Half is gone." in feedback
    assert_accessible(workspace.page)
    press(workspace, "Tab", "Enter")
    assert workspace.translation().startswith("This is sentence")
    assert not workspace.page.is_visible("#practice")


def test_a_distressing_sentence_is_skipped_in_every_version_and_not_shown_again(
    make_campaign, workspace_for
):
    campaign = make_campaign(2, passage_length=2)
    workspace = workspace_for(campaign).start()
    source = workspace.source()
    workspace.moving_on(lambda: workspace.page.tap(".extras [value=distressing]"))
    assert workspace.source() != source
    workspace.wait_until_sent()
    assert [each.skip_reason for each in workspace.judge.judgements.all()] == ["distressing"] * 3
    workspace.page.tap("#status")
    assert source not in workspace.page.inner_text("#answer-list")
