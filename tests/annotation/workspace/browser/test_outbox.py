"""Whatever the network and the campaign do, an answer arrives, and arrives once."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db.models import F

from annotation.judges.inviting import invite_judge, renew_link
from annotation.models import Answer, Assignment, Campaign, Judgement
from annotation.workspace.scripted import rate_all
from tests.support.browser import LAPTOP, PHONE, server_unreachable
from tests.support.workspace import Workspace

SYNC = "**/judge/sync/"


@pytest.fixture
def campaign(make_campaign):
    return make_campaign(1, preset="da")


def stored_scores():
    return sorted(Answer.objects.values_list("value", flat=True))


@contextmanager
def network_off(context):
    """Playwright's switch does not reach a service worker, so the server hangs up as well."""
    context.set_offline(True)
    with server_unreachable():
        yield
    context.set_offline(False)


def wait_for_status(workspace, text):
    workspace.page.locator("#status", has_text=text).wait_for()


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_fifty_items_rated_offline_and_a_reload_give_exactly_fifty(
    make_campaign, workspace_for, device
):
    workspace = workspace_for(make_campaign(70, preset="da"), device).start()
    page = workspace.page
    workspace.wait_until_holding(201)
    workspace.wait_until_ready_for_offline()
    with network_off(page.context):
        for score in range(50):
            page.focus(".number")
            page.keyboard.type(str(score))
            workspace.moving_on(lambda: page.keyboard.press("Enter"))
        upcoming = workspace.item()
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        with page.expect_event("requestfailed", lambda request: request.method == "POST"):
            page.reload()
        wait_for_status(workspace, "50 unsent")
        assert (workspace.item(), Judgement.objects.count()) == (upcoming, 0)
    workspace.wait_until_sent()
    assert (Judgement.objects.count(), stored_scores()) == (50, list(range(50)))


def test_without_a_service_worker_answers_outlive_the_tab_and_the_lease(campaign, workspace_for):
    workspace = workspace_for(campaign, service_workers="block").start()
    context = workspace.page.context
    with network_off(context):
        for score in (10, 20, 30):
            workspace.rate(score=score)
        workspace.page.close()
        Assignment.objects.update(lease_until=F("lease_until") - timedelta(days=3))
        assert rate_all(invite_judge(campaign), lambda item: {"score": 99}) == 3
    context.clear_cookies()
    Workspace(context.new_page(), workspace.url).start().wait_until_sent()
    assert stored_scores() == [10, 20, 30, 99, 99, 99]


def test_a_lost_receipt_or_a_captive_portal_neither_loses_nor_doubles(campaign, workspace_for):
    workspace = workspace_for(campaign, service_workers="block").start()

    def lose_the_reply(route):
        route.fetch()
        route.fulfill(status=200, body="<h1>Buy more data</h1>")

    workspace.page.route(SYNC, lose_the_reply)
    workspace.choose(score=10)
    with workspace.page.expect_response(lambda reply: "score" in (reply.request.post_data or "")):
        workspace.moving_on(lambda: workspace.page.dblclick("#next"))
    wait_for_status(workspace, "1 unsent")
    assert stored_scores() == [10]
    workspace.page.unroute_all(behavior="wait")
    workspace.wait_until_sent()
    assert stored_scores() == [10]


@pytest.mark.every_browser
def test_a_refusal_is_shown_and_sent_again_when_the_campaign_reopens(
    campaign, workspace_for, assert_accessible
):
    workspace = workspace_for(campaign).start()
    workspace.wait_until_ready_for_offline()
    Campaign.objects.update(state="closed")
    workspace.rate(score=10)
    wait_for_status(workspace, "1 refused")
    workspace.page.click("#status")
    assert "The study had closed" in workspace.page.inner_text("#answer-list")
    assert_accessible(workspace.page)
    Campaign.objects.update(state="open")
    workspace.start().wait_until_sent()
    assert stored_scores() == [10]


@pytest.mark.every_browser
def test_unsent_answers_arrive_through_a_new_link(campaign, workspace_for, live_server):
    workspace = workspace_for(campaign).start()
    workspace.wait_until_ready_for_offline()
    renew_link(workspace.judge)
    workspace.rate(score=10)
    workspace.page.wait_for_selector("#rest[data-reason=revoked]")
    Workspace(workspace.page, f"{live_server.url}/j/{workspace.judge.token}/").start()
    workspace.wait_until_sent()
    assert stored_scores() == [10]


@pytest.mark.every_browser
def test_an_answer_on_a_scale_that_has_changed_is_asked_again(campaign, workspace_for):
    workspace = workspace_for(campaign).start()
    workspace.wait_until_ready_for_offline()
    item = workspace.item()
    campaign.criteria.update(maximum=5, labels={})
    workspace.choose(score=4)
    with workspace.page.expect_event("load"):
        workspace.page.click("#next")
    assert (workspace.settle().item(), stored_scores()) == (item, [])
    workspace.rate(score=0)
    workspace.wait_until_sent()
    assert stored_scores() == [0]


def test_answers_that_a_restored_server_lacks_are_sent_again(campaign, workspace_for):
    workspace = workspace_for(campaign).start()
    workspace.rate(score=10)
    workspace.wait_until_sent()
    Judgement.objects.all().delete()
    workspace.rate(score=20)
    workspace.wait_until_sent()
    assert stored_scores() == [10, 20]


@pytest.mark.every_browser
def test_the_page_opens_again_with_no_server_and_keeps_its_answers_and_font(
    campaign, workspace_for
):
    workspace = workspace_for(campaign).start()
    workspace.wait_until_ready_for_offline()
    with network_off(workspace.page.context):
        for score in (10, 20):
            workspace.rate(score=score)
            upcoming = workspace.item()
            assert workspace.start().item() == upcoming
        wait_for_status(workspace, "2 unsent")
        assert workspace.has_burmese_font()
        assert not Judgement.objects.exists()
    workspace.wait_until_sent()
    assert stored_scores() == [10, 20]


def test_a_judge_who_holds_everything_shares_it_with_one_invited_later(
    make_campaign, workspace_for
):
    campaign = make_campaign(4, preset="da")
    first = workspace_for(campaign).start()
    first.wait_until_holding(12)
    late = workspace_for(campaign).start()
    assert "nothing to rate just now" in late.page.inner_text("#rest h1")
    first.rate(score=10)
    first.wait_until_holding(5)
    first.wait_until_sent()
    late.start().wait_until_holding(6)


def test_an_item_that_went_to_another_judge_leaves_the_screen(campaign, workspace_for):
    workspace = workspace_for(campaign).start()
    workspace.wait_until_ready_for_offline()
    Assignment.objects.update(lease_until=F("lease_until") - timedelta(days=3))
    rate_all(invite_judge(campaign), lambda item: {"score": 99})
    workspace.open().page.wait_for_selector("#rest[data-reason=taken]")
