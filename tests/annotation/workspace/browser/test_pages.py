import gzip

import pytest

from annotation.campaigns.changing import change_settings
from annotation.campaigns.growing import add_systems
from annotation.judges.inviting import set_open_link
from annotation.models import Answer, Judge, Judgement
from tests.support.browser import LAPTOP, PHONE
from tests.support.workspace import Workspace


@pytest.mark.every_browser
def test_a_judge_goes_back_changes_comments_skips_and_resumes_by_keyboard(
    make_campaign, workspace_for
):
    workspace = workspace_for(make_campaign(1), LAPTOP).start()
    keys, first = workspace.page.keyboard, workspace.item()
    workspace.moving_on(lambda: keys.type("123\n"))
    second = workspace.item()
    workspace.moving_on(lambda: keys.press("b"))
    assert workspace.item() == first
    keys.type("5cA slip")
    workspace.moving_on(lambda: keys.press("Control+Enter"))
    assert workspace.item() == second
    workspace.moving_on(lambda: keys.type("s\n"))
    keys.press("4")
    workspace.wait_until_kept()
    workspace.start().wait_until_sent()
    assert workspace.page.is_checked("[name=adequacy-0][value='4']")

    changed = Judgement.objects.get(item__key=first, is_current=True)
    assert list(changed.answers.order_by("pk").values_list("value", flat=True)) == [5, 2, 3]
    assert changed.comment == "A slip"
    assert changed.active_ms > Judgement.objects.get(is_current=False).active_ms > 0
    assert Judgement.objects.get(item__key=second).skip_reason == "unclear"


def test_another_device_shows_the_work_done_and_can_change_it_and_report_a_reference(
    make_campaign, workspace_for, new_page, assert_accessible
):
    phone = workspace_for(make_campaign(1, ["Only"], preset="da")).start()
    phone.rate(score=10)
    phone.wait_until_sent()
    laptop = Workspace(new_page(LAPTOP), phone.url).start()
    page = laptop.page
    page.locator("#done-rated", has_text="1").wait_for()
    assert_accessible(page)
    page.click("#status")
    page.get_by_role("button", name="Change").click()
    laptop.rate(score=20)
    page.click("#status")
    page.get_by_role("button", name="Check the reference").click()
    page.get_by_text("Reference 0.").wait_for()
    assert page.evaluate("document.activeElement.id") == "references-title"
    page.fill("#reference-comment", "Cut off")
    assert_accessible(page)
    page.click("#report")
    page.get_by_text("Saved. Thank you.").wait_for()
    laptop.wait_until_sent()
    answer = Answer.objects.get(judgement__is_current=True)
    assert answer.value == 20
    assert (answer.judgement.reports_reference, answer.judgement.comment) == (True, "Cut off")


def test_the_first_run_in_burmese_with_large_text_in_the_dark(
    make_campaign, workspace_for, assert_accessible
):
    workspace = workspace_for(make_campaign(1), color_scheme="dark").open()
    page = workspace.page
    with page.expect_event("load"):
        page.tap("#language")
    page.wait_for_selector("html[lang=my] #start")
    assert workspace.has_burmese_font()
    assert not page.is_visible("#font-advice")
    assert_accessible(page)
    page.tap("#open-menu")
    page.tap("[name=size][value='4']")
    assert_accessible(page)
    page.keyboard.press("Escape")
    page.tap("#start")
    workspace.settle().choose(adequacy=3)
    assert page.evaluate("getComputedStyle(document.body).fontSize") == "24px"
    assert_accessible(page)
    page.tap(".extras [value=distressing]")
    page.wait_for_selector("#rest[data-reason=finished]")
    workspace.wait_until_sent()
    assert {each.skip_reason for each in Judgement.objects.all()} == {"distressing"}
    assert Judge.objects.filter(draws_unicode=True, consented_at__isnull=False).exists()


@pytest.mark.every_browser
def test_a_judge_whose_phone_garbles_burmese_is_warned_and_noted(make_campaign, workspace_for):
    workspace = workspace_for(make_campaign(1)).open()
    workspace.page.tap("[name=font][value=no]")
    assert workspace.page.is_visible("#font-advice")
    workspace.page.tap("#start")
    workspace.settle()
    assert Judge.objects.get().draws_unicode is False


def test_a_new_consent_text_is_put_to_the_judge_again(make_campaign, workspace_for):
    campaign = make_campaign(1, preset="da")
    workspace = workspace_for(campaign).start()
    workspace.wait_until_ready_for_offline()
    change_settings(campaign, consent_text="New terms.")
    workspace.choose(score=10)
    workspace.page.tap("#next")
    workspace.page.get_by_text("New terms.").wait_for()
    assert (Judge.objects.get().consented_at, Judgement.objects.count()) == (None, 1)
    workspace.page.tap("#start")
    workspace.settle().rate(score=20)
    workspace.wait_until_sent()
    assert Judge.objects.get().consented_at


def test_a_judge_who_was_done_gets_a_system_that_is_added(make_campaign, workspace_for):
    campaign = make_campaign(1, ["First"], preset="da")
    workspace = workspace_for(campaign).start()
    workspace.rate(score=10)
    assert workspace.is_finished()
    system = campaign.dataset.systems.create(name="Second")
    system.translations.create(segment=campaign.dataset.segments.get(), text="A new version.")
    add_systems(campaign, [system])
    workspace.page.evaluate("dispatchEvent(new Event('online'))")
    workspace.page.wait_for_selector("#rating")
    assert workspace.translation() == "A new version."


def test_opening_the_open_link_again_takes_no_second_place(
    make_campaign, live_server, new_page, assert_accessible
):
    campaign = make_campaign(1)
    set_open_link(campaign, 1)
    page, links = new_page(PHONE), []
    for label in ("Join as a new judge", "Go on where I stopped"):
        page.goto(f"{live_server.url}/join/{campaign.join_token}/")
        assert_accessible(page)
        page.get_by_text(label).tap()
        page.wait_for_selector("#start")
        links.append(page.url)
    assert links == [f"{live_server.url}/j/{Judge.objects.get().token}/"] * 2


def test_a_judge_can_clear_a_device_and_their_sent_work_stays(make_campaign, workspace_for):
    workspace = workspace_for(make_campaign(1, preset="da")).start()
    page = workspace.page
    workspace.wait_until_ready_for_offline()
    workspace.rate(score=10)
    workspace.wait_until_sent()
    page.on("dialog", lambda dialog: dialog.accept())
    page.tap("#open-menu")
    page.tap("#forget")
    page.wait_for_url("about:blank")
    page.goto(workspace.url.split("/j/")[0] + "/healthz")
    assert page.evaluate("indexedDB.databases()") == []
    assert not page.evaluate(
        "url => caches.match(url, { ignoreSearch: true, ignoreVary: true }).then(Boolean)",
        workspace.url,
    )
    assert Judgement.objects.count() == 1


@pytest.mark.parametrize("preset", ["mqm", "cesa"])
def test_the_first_screen_costs_under_45_kb_and_asks_no_other_origin(
    preset, make_campaign, workspace_for, live_server
):
    every_part = {"systems_per_screen": 3, "marks_differences": True, "passage_per_page": True}
    workspace = workspace_for(make_campaign(2, preset=preset, **every_part), language="my")
    responses = {}
    workspace.page.on("response", lambda response: responses.setdefault(response.url, response))
    workspace.start()
    first_screen = list(responses.values())
    assert all(response.url.startswith(live_server.url) for response in first_screen)
    rest = [response for response in first_screen if not response.url.endswith(".woff2")]
    assert len(rest) == len(first_screen) - 1
    sizes = [len(gzip.compress(each.body(), 6)) + len(str(each.headers)) for each in rest]
    assert sum(sizes) < 45_000
