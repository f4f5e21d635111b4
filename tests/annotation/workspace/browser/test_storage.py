"""Storage that is missing, refused, stuck or full, as in a chat app's browser."""

import json

import pytest

from annotation.judges.inviting import set_open_link
from annotation.models import Answer, Campaign
from tests.support.browser import PHONE
from tests.support.workspace import Workspace

MISSING = """
    for (const name of ["indexedDB", "localStorage", "caches", "BroadcastChannel"])
        Object.defineProperty(window, name, { value: undefined });
    delete Navigator.prototype.serviceWorker;
    delete Navigator.prototype.storage;"""
REFUSED = """
    const refuse = function () { throw new DOMException("Denied", "SecurityError"); };
    for (const name of ["indexedDB", "localStorage", "caches"])
        Object.defineProperty(window, name, { get: refuse });
    Object.defineProperty(navigator, "serviceWorker", { get: refuse });
    window.BroadcastChannel = refuse;"""
STUCK = "IDBFactory.prototype.open = () => ({});"
# A browser may refuse a record at once, or abort its transaction later.
FILLING = """
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (record) {
        if (!window.full?.includes(this.name)) return put.call(this, record);
        if (window.failsAtOnce) throw new DOMException("Full", "QuotaExceededError");
        put.call(this, record).onsuccess = () => this.transaction.abort();
    };"""
ASKS_BEFORE_CLOSING = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"


@pytest.fixture
def workspace(make_campaign, workspace_for):
    return workspace_for(make_campaign(1, preset="da"))


@pytest.fixture
def filling(workspace):
    workspace.page.add_init_script(FILLING)
    workspace.start().wait_until_ready_for_offline()
    return workspace


def standing():
    return sorted(Answer.objects.filter(judgement__is_current=True).values_list("value", flat=True))


def assert_held_back(workspace, score):
    page, item = workspace.page, workspace.item()
    workspace.choose(score=score)
    page.click("#next")
    page.get_by_text("could not be saved").wait_for()
    assert workspace.item() == item
    assert "not saved anywhere: 1" in page.inner_text("#unsafe")
    assert page.evaluate(ASKS_BEFORE_CLOSING)


@pytest.mark.every_browser
@pytest.mark.parametrize("fault", [MISSING, REFUSED, STUCK], ids=["missing", "refused", "stuck"])
def test_with_no_storage_a_judge_goes_on_online_and_is_told_what_is_not_safe(
    fault, workspace, assert_accessible
):
    page = workspace.page
    page.add_init_script(fault)
    assert "even offline" not in workspace.open().page.inner_text("#welcome")
    page.click("#start")
    workspace.settle().rate(score=10)
    assert standing() == [10]
    page.click("#open-menu")
    page.click("#save-offline")
    page.locator("#toast p", has_text="cannot keep answers").wait_for()

    page.context.set_offline(True)
    assert_held_back(workspace, 20)
    assert_accessible(page)
    page.click("#status")
    assert "safe on this device" not in page.inner_text("main")
    [saved] = json.loads(workspace.answer_file().splitlines()[1])["judgements"]
    assert saved["answers"][0]["value"] == 20
    page.locator("#toast p", has_text="Look for J01.txt").wait_for()

    page.context.set_offline(False)
    workspace.wait_until_sent()
    assert standing() == [10, 20]
    assert not page.is_visible("#unsafe") and not page.evaluate(ASKS_BEFORE_CLOSING)
    workspace.start().rate(score=30)
    assert standing() == [10, 20, 30]


def test_with_no_storage_an_answer_that_the_server_refuses_is_said_to_be_unsafe(workspace):
    workspace.page.add_init_script(MISSING)
    workspace.start().wait_until_sent()
    Campaign.objects.update(state="closed")
    workspace.rate(score=10)
    assert "not saved anywhere: 1" in workspace.page.inner_text("#unsafe")
    assert workspace.page.evaluate(ASKS_BEFORE_CLOSING)


@pytest.mark.every_browser
@pytest.mark.parametrize("fails_at_once", [True, False], ids=["throws", "aborts"])
def test_a_store_that_fills_up_takes_what_it_missed_once_there_is_room(filling, fails_at_once):
    page = filling.page
    page.context.set_offline(True)
    filling.rate(score=10)
    page.evaluate(
        "at => Object.assign(window, { full: ['outbox'], failsAtOnce: at }) && 0", fails_at_once
    )
    assert_held_back(filling, 20)
    page.evaluate("window.full = []")
    page.click("#status")
    page.click("#answers [data-action=resume]")
    filling.rate(score=30)
    assert not page.is_visible("#unsafe") and not page.is_visible("#volatile")
    filling.start().page.locator("#status", has_text="3 unsent").wait_for()
    page.context.set_offline(False)
    filling.wait_until_sent()
    assert standing() == [10, 20, 30]


@pytest.mark.every_browser
def test_a_store_with_room_only_for_the_answer_keeps_it_and_does_not_ask_again(filling):
    page = filling.page
    page.context.set_offline(True)
    page.evaluate("window.full = ['items']")
    filling.rate(score=10)
    assert page.is_visible("#volatile") and not page.is_visible("#unsafe")
    upcoming = filling.item()
    assert filling.start().item() == upcoming
    page.context.set_offline(False)
    filling.wait_until_sent()
    assert standing() == [10]


def tell_chromium(workspace, command, **parameters):
    origin = workspace.url.split("/j/")[0]
    workspace.session = workspace.page.context.new_cdp_session(workspace.page)
    workspace.session.send(command, {"origin": origin, **parameters})


def test_a_real_quota_that_is_used_up_loses_nothing(workspace):
    tell_chromium(workspace, "Storage.overrideQuotaForOrigin", quotaSize=1)
    workspace.start().rate(score=10)
    assert workspace.page.is_visible("#volatile")
    assert standing() == [10]
    workspace.page.context.set_offline(True)
    assert_held_back(workspace, 20)


def test_answers_outlive_a_store_that_is_emptied_under_the_open_page(filling):
    page = filling.page
    page.context.set_offline(True)
    filling.rate(score=10)
    tell_chromium(filling, "Storage.clearDataForOrigin", storageTypes="indexeddb")
    with page.expect_event("requestfailed"):
        page.evaluate("dispatchEvent(new Event('focus'))")
    filling.rate(score=20)
    filling.start().page.locator("#status", has_text="2 unsent").wait_for()
    page.context.set_offline(False)
    filling.wait_until_sent()
    assert standing() == [10, 20]


def test_a_broken_cache_does_not_keep_the_page_from_the_network(filling):
    [worker] = filling.page.context.service_workers
    worker.evaluate("() => { caches.match = () => Promise.reject(new Error('Unreadable')) }")
    filling.start().rate(score=10)
    filling.wait_until_sent()
    assert standing() == [10]


@pytest.fixture
def refusing_page(engine, request, tmp_path):
    """Firefox is really set to refuse all cookies, which takes its storage away too."""
    if engine != "firefox":
        page = request.getfixturevalue("new_page")(PHONE)
        page.add_init_script(REFUSED)
        request.getfixturevalue("monkeypatch").setattr(
            "django.http.HttpResponse.set_cookie", lambda *_, **__: None
        )
        yield page
        return
    from tests.support.webdriver.browsers import REFUSES_STORAGE, started
    from tests.support.webdriver.page import Page

    with started(engine, tmp_path, REFUSES_STORAGE) as driver:
        yield (page := Page(driver, PHONE["viewport"]))
        page.close()
    assert not page.errors


@pytest.mark.every_browser
def test_with_no_cookies_a_judge_joins_and_rates_in_their_language(
    make_campaign, live_server, refusing_page
):
    set_open_link(campaign := make_campaign(1, preset="da"), 1)
    page = refusing_page
    page.goto(f"{live_server.url}/join/{campaign.join_token}/?lang=my")
    page.click(".primary")
    page.click("html[lang=my] #start")
    Workspace(page, page.url).settle().rate(score=10)
    assert standing() == [10]
    assert page.is_visible("#volatile")
    assert page.evaluate("document.cookie") == ""
