"""One judge on several devices and tabs, and several people on one phone."""

import json
import time
from datetime import UTC, datetime
from uuid import uuid4

import pytest

from annotation.judges.inviting import set_open_link
from annotation.models import Answer, Judge, Judgement
from tests.support.browser import LAPTOP, PHONE
from tests.support.workspace import Workspace

SYNC = "**/judge/sync/"
HOUR = 3_600_000


@pytest.fixture
def phone(make_campaign, workspace_for):
    return workspace_for(make_campaign(1, ["Only"], preset="da"), service_workers="block")


def standing():
    return Answer.objects.get(judgement__is_current=True).value


def change(workspace, score):
    workspace.page.click("#status")
    workspace.page.get_by_role("button", name="Change", exact=True).click()
    workspace.rate(score=score)


def shift_clock(workspace, milliseconds):
    workspace.page.add_init_script(
        f"{{ const n = Date.now; Date.now = () => n() + {milliseconds} }}"
    )


def test_a_change_on_another_device_is_shown_and_a_report_does_not_undo_it(phone, new_page):
    phone.start().rate(score=30)
    phone.wait_until_sent()
    page = phone.page
    page.click("#status")
    page.get_by_role("button", name="Check the reference").click()
    page.wait_for_selector("#report")
    laptop = Workspace(new_page(LAPTOP), phone.url).start()
    change(laptop, 50)
    laptop.wait_until_sent()
    page.click("#report")
    page.locator("#answer-list", has_text="Score 50").wait_for()
    assert (standing(), Judgement.objects.get(is_current=True).reports_reference) == (50, True)
    change(laptop, 70)
    laptop.wait_until_sent()
    phone.start().page.click("#status")
    page.locator("#answer-list", has_text="Score 70").wait_for()


def test_a_second_tab_moves_on_from_an_item_that_the_first_has_answered(
    make_campaign, workspace_for
):
    first = workspace_for(make_campaign(1, preset="da")).start()
    second = Workspace(first.page.context.new_page(), first.url).start()
    second.moving_on(lambda: first.rate(score=30))
    assert second.item() == first.item()


@pytest.mark.parametrize("shift", [HOUR, -HOUR], ids=["fast", "slow"])
@pytest.mark.parametrize("phone_is_later", [False, True], ids=["earlier", "later"])
def test_the_later_answer_stands_whatever_the_clock_says(phone, new_page, shift, phone_is_later):
    shift_clock(phone, shift)
    opened = time.monotonic()
    phone.start().wait_until_sent()
    laptop = Workspace(new_page(LAPTOP), phone.url).start()
    phone.page.context.set_offline(True)
    first, second = (laptop, phone) if phone_is_later else (phone, laptop)
    first.rate(score=30 if first is phone else 50)
    # A device knows the server's clock to within the time that a reply takes. None took this long.
    second.page.wait_for_timeout(1000 * (time.monotonic() - opened))
    second.rate(score=30 if second is phone else 50)
    laptop.wait_until_sent()
    phone.page.context.set_offline(False)
    phone.page.locator("#toast p", has_text="another device").wait_for()
    assert standing() == (30 if phone_is_later else 50)
    phone.page.click("#status")
    assert f"Score {standing():g}" in phone.page.inner_text("#answer-list")


def test_unsent_answers_in_the_form_of_the_last_release_arrive_in_order(phone):
    phone.start().wait_until_sent()
    item, made_at = phone.item(), phone.page.evaluate("Date.now()") + HOUR
    judgements = [
        {"key": str(uuid4()), "item": item, "made_at": made_at + score, "comment": ""}
        | {"answers": [{"criterion": "score", "slot": 0, "value": score}], "skip_reason": ""}
        for score in range(1, 6)
    ]
    changes = [
        ["outbox", each["key"], {"key": each["key"], "judgement": each}] for each in judgements
    ]
    phone.page.evaluate("c => import('/static/workspace/store.js').then(s => s.write(c))", changes)
    phone.start().wait_until_sent()
    assert (Judgement.objects.count(), standing()) == (5, 5)


def test_a_change_that_a_restored_server_lacks_is_sent_again(phone):
    phone.start().rate(score=30)
    change(phone, 50)
    phone.wait_until_sent()
    phone.wait_until_kept()
    Judgement.objects.filter(is_current=True).delete()
    Judgement.objects.update(is_current=True)
    Judge.objects.update(judgements_received=1)
    with phone.page.expect_response(lambda reply: "score" in (reply.request.post_data or "")):
        phone.open()
    assert standing() == 50


def test_requests_stay_small_and_a_refusal_is_said(make_campaign, workspace_for):
    workspace = workspace_for(make_campaign(1, preset="post-edit"), service_workers="block").start()
    page, sizes, first = workspace.page, [], workspace.item()

    def proxy(route):
        sizes.append(len(json.loads(route.request.post_data)["judgements"]))
        route.fulfill(status=413) if len(route.request.post_data) > 45_000 else route.continue_()

    page.route(SYNC, lambda route: route.fulfill(status=403))
    for length in (49_000, 30_000, 30_000):
        page.fill("[name=edit-0]", "ééééééééé " * (length // 10))
        workspace.next()
    assert "error 403" in page.inner_text("#turned-away")
    page.route(SYNC, proxy)
    page.locator("#refusal", has_text="too large").wait_for()
    page.locator("#status", has_not_text="unsent").wait_for()
    assert (max(sizes), Judgement.objects.count(), workspace.item()) == (1, 2, first)
    assert not page.is_visible("#turned-away")


def test_a_break_says_what_is_unsent_and_dates_the_receipt_locally(make_campaign, workspace_for):
    campaign = make_campaign(1, preset="da")
    workspace = workspace_for(campaign, timezone_id="Asia/Yangon", service_workers="block").start()
    page = workspace.page
    page.context.set_offline(True)
    workspace.rate(score=10)
    page.tap("#open-menu")
    page.get_by_text("Stop for now").tap()
    assert "not yet received: 1" in page.inner_text("#rest")
    assert "can close" not in page.inner_text("#rest")
    page.context.set_offline(False)
    page.get_by_text("You can close this page").wait_for()
    Judgement.objects.update(received_at=datetime(2026, 3, 1, 20, 0, tzinfo=UTC))
    page.evaluate("dispatchEvent(new Event('online'))")
    page.locator("#done-last", has_text="2026-03-02 02:30").wait_for()


@pytest.mark.every_browser
def test_two_people_on_one_phone_each_get_their_own_link(make_campaign, live_server, new_page):
    campaign = make_campaign(1)
    set_open_link(campaign, 3)
    page, links = new_page(PHONE), []
    for is_remembered in (True, True, False):
        page.goto(f"{live_server.url}/join/{campaign.join_token}/")
        page.set_checked("[name=shared]", not is_remembered)
        page.tap(".primary")
        page.wait_for_selector("#start")
        links.append(page.inner_text("#welcome .own-link code"))
    assert links == [f"{live_server.url}/j/{j.token}/" for j in Judge.objects.order_by("pk")]
    page.goto(f"{live_server.url}/join/{campaign.join_token}/")
    returning = page.get_by_role("button", name="Go on where I stopped")
    assert returning.count() == 2
    returning.first.tap()
    page.wait_for_url(links[0])


def test_a_distressing_sentence_is_no_neighbour_on_any_device(
    make_campaign, workspace_for, new_page
):
    phone = workspace_for(make_campaign(2, passage_length=2, context_size=1)).start()
    skipped = [phone.source(), phone.translation()[:18]]
    phone.moving_on(lambda: phone.page.tap(".extras [value=distressing]"))
    phone.wait_until_sent()
    for workspace in (phone, Workspace(new_page(LAPTOP), phone.url).start()):
        assert not any(text in workspace.page.text_content("#screen") for text in skipped)
        assert workspace.page.is_disabled("#back")


@pytest.mark.every_browser
def test_no_button_is_cut_off_at_the_largest_text_in_burmese(make_campaign, workspace_for):
    workspace = workspace_for(make_campaign(1, fluency_first=True), language="my")
    page = workspace.page
    page.add_init_script("localStorage.setItem('daing-size', '4')")
    cut_off = """() => [...document.querySelectorAll(".bar .button")].filter((button) => {
        const text = document.createRange();
        text.selectNodeContents(button);
        const [inner, outer] = [text, button].map((each) => each.getBoundingClientRect());
        return inner.left < outer.left || inner.right > outer.right || outer.right > 360;
    }).length"""
    workspace.start().choose(fluency=3)
    assert page.evaluate(cut_off) == 0
    page.tap("#next")
    assert page.evaluate(cut_off) == 0
