"""What a judge did is what is stored, whatever their finger or their keys did on the way."""

import pytest

from annotation.models import Answer, Judgement, Span
from tests.support.browser import LAPTOP, Finger
from tests.support.site import wait_for


def stored(item=None):
    answers = Answer.objects.filter(judgement__is_current=True).order_by("pk")
    answers = answers.filter(judgement__item__key=item) if item else answers
    return list(answers.values_list("value", flat=True))


def unit(page, text):
    return page.locator(".target [data-unit]").get_by_text(text, exact=True)


def test_only_a_tap_or_a_sideways_drag_moves_a_slider(make_campaign, workspace_for):
    workspace = workspace_for(make_campaign(1, preset="afc100")).start()
    page, finger = workspace.page, Finger(workspace.page)
    page.set_viewport_size({"width": 360, "height": 520})
    slider, box = page.locator("[type=range]").first, page.locator(".number").first

    def scrolls():
        finger.swipe(finger.on(slider, 0.2), 6, -80)
        return page.evaluate("scrollY") > 0

    # On a busy machine, a swipe can come before the smaller window is drawn, and scroll nothing.
    wait_for(scrolls, 20)
    assert box.input_value() == ""
    workspace.choose(adequacy=90, fluency=1, context=2)
    for across, down in [(0, -80), (25, 60)]:
        finger.swipe(finger.on(slider, 0.2), across, down)
    finger.tap(finger.on(slider, 0.2), seconds=1)
    finger.swipe(finger.on(slider, 0.2), 80, 0, end="touchCancel")
    page.set_viewport_size({"width": 740, "height": 360})
    page.set_viewport_size({"width": 360, "height": 740})
    assert (box.input_value(), slider.input_value()) == ("90", "90")
    finger.swipe(finger.on(slider, 0.5), -170, 12)
    assert box.input_value() == "0"
    finger.tap(finger.on(slider, 0.5))
    workspace.next()
    workspace.wait_until_sent()
    assert stored() == [50, 1, 2]


def test_a_scroll_or_a_long_press_chooses_no_point_and_marks_no_error(make_campaign, workspace_for):
    workspace = workspace_for(make_campaign(1, preset="esa", error_tags=True)).start()
    page, finger = workspace.page, Finger(workspace.page)
    for target in (unit(page, "sentence"), page.locator(".chip").first):
        finger.swipe(finger.on(target), 20, -70)
        finger.tap(finger.on(target), seconds=1)
    assert page.locator("#screen :checked, .selected").count() == 0
    finger.swipe(finger.on(unit(page, "This")), 90, 0)
    assert page.inner_text(".quoted").startswith("This is")


@pytest.mark.parametrize("button", ["#next", ".extras [value=distressing]"])
def test_the_second_tap_of_a_double_tap_answers_nothing(make_campaign, workspace_for, button):
    workspace = workspace_for(make_campaign(2, passage_length=2)).start()
    page, finger = workspace.page, Finger(workspace.page)
    workspace.wait_until_holding(6)
    workspace.choose(adequacy=3, fluency=3, context=3)
    place = finger.on(page.locator(button))
    workspace.moving_on(lambda: finger.tap(place))
    page.evaluate(
        """([x, y]) => Object.assign(document.querySelector("#screen .point").style,
            { position: "fixed", left: `${x - 20}px`, top: `${y - 20}px`, zIndex: 9 })""",
        place,
    )
    finger.tap(place, after=0.2)
    assert page.locator("#screen :checked").count() == 0
    finger.tap(place)
    page.wait_for_selector("#screen :checked")


def test_a_double_tap_on_skip_chooses_no_reason_and_one_on_a_tag_chooses_it(
    make_campaign, workspace_for
):
    workspace = workspace_for(make_campaign(1, preset="da", error_tags=True)).start()
    page, finger = workspace.page, Finger(workspace.page)
    finger.double_tap(finger.on(page.locator(".chip").first))
    assert page.locator("#screen :checked").count() == 1
    page.evaluate("document.querySelector('#skip-reasons').style.marginBottom = 0")
    page.evaluate("document.querySelector('#skip-reasons [data-action=close]').remove()")
    finger.double_tap(finger.on(page.locator("#skip")))
    assert page.is_visible("#skip-reasons")


def test_a_double_press_of_enter_passes_no_screen_of_optional_tags(make_campaign, workspace_for):
    workspace = workspace_for(make_campaign(1, preset="tags"), LAPTOP).start()
    workspace.page.evaluate(
        """() => new MutationObserver((_, observer) => {
            observer.disconnect();
            document.activeElement.dispatchEvent(window.secondPress);
        }).observe(document.querySelector("#rating"), { attributeFilter: ["data-item"] })"""
    )
    workspace.page.evaluate(
        "window.secondPress = new KeyboardEvent('keydown', { key: 'Enter', bubbles: true })"
    )
    workspace.page.keyboard.press("Space")
    workspace.moving_on(lambda: workspace.page.keyboard.press("Enter"))
    workspace.wait_until_sent()
    assert Judgement.objects.count() == 1


def test_the_keys_that_scroll_change_no_answer(make_campaign, workspace_for):
    workspace = workspace_for(make_campaign(1), LAPTOP).start()
    for key in ("ArrowDown", "1", "2", "3", "ArrowDown", "ArrowDown", "ArrowUp"):
        workspace.page.keyboard.press(key)
    workspace.next()
    workspace.wait_until_sent()
    assert stored() == [1, 2, 3]


def test_a_blind_fluency_score_is_final_once_the_original_is_shown(make_campaign, workspace_for):
    workspace = workspace_for(make_campaign(1, fluency_first=True), LAPTOP).start()
    page = workspace.page
    page.on("dialog", lambda dialog: dialog.accept())
    workspace.moving_on(lambda: page.keyboard.type("5\n23\n"))
    workspace.wait_until_sent()
    given = dict(Answer.objects.values_list("criterion__key", "value"))
    assert given == {"fluency": 5, "adequacy": 2, "context": 3}
    for keys in ("b", "s\n", "b"):
        workspace.moving_on(lambda keys=keys: page.keyboard.type(keys))
    assert page.is_disabled("[name=fluency-0][value='5']:checked")


def test_a_mark_opens_for_change_and_is_never_stored_twice(
    make_campaign, workspace_for, assert_accessible
):
    workspace = workspace_for(make_campaign(1, preset="esa")).start()
    page = workspace.page
    for first, last, severity in [("This", "sentence", "minor"), ("sentence", "This", "major")]:
        unit(page, first).tap()
        unit(page, last).tap()
        page.tap(f".severity.{severity}")
    assert page.locator(".marks li").all_inner_texts()[0].startswith("This is sentence\nMajor")
    unit(page, "is").tap()
    assert page.inner_text(".quoted") == "This is sentence"
    assert page.inner_text(".severity[aria-current=true]") == "Major"
    assert_accessible(page)
    page.locator(".nudges button").nth(2).tap()
    page.tap(".severity.minor")
    page.focus(".markable")
    for key in ("Home", "Shift+ArrowRight", "2"):
        page.keyboard.press(key)
    unit(page, "version").tap()
    page.tap(".severity.minor")
    page.locator(".mark").last.press("Enter")
    page.locator(".span-editor").get_by_text("Remove").tap()
    workspace.rate(score=50)
    workspace.wait_until_sent()
    assert list(Span.objects.values_list("text", "severity")) == [("This is", "major")]


def test_a_change_is_saved_by_going_back_and_forward_leads_to_the_work(
    make_campaign, workspace_for, assert_accessible
):
    workspace = workspace_for(make_campaign(1, preset="da")).start()
    page = workspace.page
    items = []
    for score in (10, 20):
        items.append(workspace.item())
        workspace.rate(score=score)
    upcoming = workspace.item()
    workspace.moving_on(lambda: page.tap("#back"))
    assert page.inner_text("#next") == "Forward"
    assert_accessible(page)
    workspace.choose(score=25)
    assert "not saved" in page.inner_text("#status")
    workspace.moving_on(lambda: page.tap("#back"))
    for item in (items[1], upcoming):
        workspace.next()
        assert workspace.item() == item
    workspace.wait_until_sent()
    assert (stored(), Judgement.objects.count()) == ([10, 25], 3)


def test_a_change_left_unsaved_comes_up_again_and_half_a_change_is_asked_about(
    make_campaign, workspace_for
):
    workspace = workspace_for(make_campaign(1, preset="da")).start()
    page, first, asked = workspace.page, workspace.item(), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    workspace.rate(score=10)
    workspace.moving_on(lambda: page.tap("#back"))
    workspace.choose(score="")
    workspace.wait_until_kept()
    assert workspace.start().item() == first
    workspace.moving_on(lambda: page.get_by_text("Go to new work").tap())
    workspace.wait_until_sent()
    assert "not finished" in asked[0] and stored() == [10]


def test_a_skip_over_a_rating_and_an_empty_edit_are_asked_about(make_campaign, workspace_for):
    workspace = workspace_for(make_campaign(1, preset="post-edit"), LAPTOP).start()
    page, first, asked = workspace.page, workspace.item(), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.fill("[name=edit-0]", " ")
    page.click("#next")
    page.fill("[name=edit-0]", "Better.")
    workspace.next()
    workspace.moving_on(lambda: page.click("#back"))
    page.click("#skip")
    page.keyboard.press("Enter")
    workspace.wait_until_sent()
    assert "is empty" in asked[0] and "removes the rating" in asked[1]
    assert (workspace.item(), Answer.objects.get().text) == (first, "Better.")
    assert Judgement.objects.count() == 1


def test_the_browsers_back_and_forward_move_between_items(make_campaign, workspace_for):
    workspace = workspace_for(make_campaign(1, preset="da")).start()
    page, first = workspace.page, workspace.item()
    workspace.rate(score=10)
    second = workspace.item()
    workspace.moving_on(page.go_back)
    assert workspace.item() == first
    workspace.choose(score=15)
    workspace.moving_on(page.go_forward)
    workspace.wait_until_sent()
    assert (workspace.item(), stored()) == (second, [15])


def test_a_comment_on_a_reference_outlives_close_and_a_change(make_campaign, workspace_for):
    workspace = workspace_for(make_campaign(1, ["Only"], preset="da"), LAPTOP).start()
    page = workspace.page
    workspace.rate(score=10)
    page.click("#status")
    page.get_by_role("button", name="Change", exact=True).click()
    for comment, button, score in [("Cut", "[data-action=close]", 20), ("Cut off", "#report", 30)]:
        workspace.choose(score=score)
        page.click("#check-reference")
        page.fill("#reference-comment", comment)
        page.click(f"#references {button}")
        page.wait_for_function(
            "text => document.querySelector('#comment textarea').value === text", arg=comment
        )
    workspace.rate(score=40)
    workspace.wait_until_sent()
    current = Judgement.objects.get(is_current=True)
    assert (current.comment, current.reports_reference, stored()) == ("Cut off", True, [40])
