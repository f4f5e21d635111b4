"""The sentences and verdicts here are model-written."""

import pytest
from playwright.sync_api import expect

from annotation.campaigns.creating import create_campaign
from annotation.models import Campaign
from tests.annotation.meant.test_meant import CASES, MARKS, SCORES, SOURCE, means
from tests.support.browser import LAPTOP, PHONE
from tests.support.results import by
from tests.support.workspace import Workspace

GREETING = "မင်္ဂလာပါ။"
SYSTEMS = ("Exchanged", "Vague", "Padded")


@pytest.fixture
def dataset(make_dataset):
    systems = {name: [CASES[name][0], f"Hello {n}."] for n, name in enumerate(SYSTEMS)}
    return make_dataset([SOURCE, GREETING], (), systems, ["one", "one"])


def mark(page, side, role, words):
    """Tap the first and the last syllable or word, and then the role."""
    pieces = page.locator(f".{side} > .sentence > span")
    texts = pieces.all_text_contents()
    places = range(len(texts))
    ends = next((a, b) for a in places for b in places if "".join(texts[a : b + 1]) == words)
    for end in ends:
        pieces.nth(end).tap()
    page.tap(f"[data-role={role}]")


def judge(workspace, count):
    page, text = workspace.page, workspace.translation()
    verdicts, added = next(case[1:3] for case in CASES.values() if case[0] == text)
    expect(page.locator(".filler")).to_have_count(count)
    for number, verdict in enumerate(verdicts[:count]):
        page.locator(".filler").nth(number).locator(f"[value={verdict}]").check()
    for role, words in added:
        mark(page, "target", role, words)


def test_a_judge_completes_meant_offline(
    dataset, researcher_page, workspace_for, assert_accessible
):
    researcher = researcher_page()
    researcher.goto(f"/datasets/{dataset.id}/campaigns/new/")
    researcher.check("[name=preset][value=meant]")
    researcher.click("text=Start campaign")
    researcher.wait_for_selector("text=Ready for judges")
    campaign = Campaign.objects.get()
    workspace = workspace_for(campaign, language="my").start()
    page = workspace.page
    workspace.wait_until_ready_for_offline()
    page.context.set_offline(True)
    workspace.start()

    expect(page.locator(".target")).to_be_hidden()
    for role, words in MARKS[:3]:
        mark(page, "source", role, words)
    assert_accessible(page)
    page.click("[data-turn]")
    page.click("#next")
    expect(page.locator(".roles > .problem")).to_contain_text("ပါမပါ ဖြေပါ")
    judge(workspace, 3)
    assert_accessible(page)
    first = workspace.item()
    workspace.next()

    # On the second translation the judge sees that they forgot the time.
    page.click("[data-turn]")
    mark(page, "source", *MARKS[3])
    page.click("[data-turn]")
    judge(workspace, 4)
    workspace.next()
    assert workspace.item() == first
    expect(page.locator(".filler :checked")).to_have_count(3)
    verdict = next(case[1][3] for case in CASES.values() if case[0] == workspace.translation())
    page.locator(".filler").nth(3).locator(f"[value={verdict}]").check()
    workspace.next()
    judge(workspace, 4)
    workspace.next()

    assert workspace.source() == GREETING
    page.check(".roles [type=checkbox]")
    for _ in SYSTEMS:
        page.click(".roles > .hint")  # Otherwise the next press is taken for a double tap.
        workspace.next()
    page.context.set_offline(False)
    workspace.wait_until_sent()
    assert means(campaign) == {name: SCORES[name] for name in SYSTEMS}

    researcher.click(".tabs >> text=Results")
    researcher.click("text=See every role")
    who = researcher.locator("[data-table=roles] tr", has_text="Who")
    expect(who.locator("td")).to_contain_text(["0.0", "50.0", "100.0"])
    assert "same marks" not in researcher.content()


def test_keys_mark_and_judge_and_an_answer_can_be_changed_elsewhere(
    dataset, workspace_for, new_page
):
    campaign = create_campaign(dataset, "Keys", preset="meant")
    workspace = workspace_for(campaign, LAPTOP).start()
    page, system = workspace.page, workspace.translation()
    system = next(name for name, case in CASES.items() if case[0] == system)
    # The last syllables are the event, and the first is the time.
    for key in ("End", "ArrowLeft", "Shift+ArrowLeft", "1", "Home", "5"):
        page.keyboard.press(key)
    workspace.wait_until_kept()
    workspace.start()
    expect(page.locator(".filler q")).to_have_text(["ကိုက်တယ်", "မ"])
    page.press("[data-turn]", "Enter")
    for key in "14":
        page.keyboard.press(key)
    workspace.moving_on(lambda: page.keyboard.press("Enter"))
    workspace.wait_until_sent()
    assert by("system", campaign, "roles")[system]["f"] == pytest.approx(200 / 3)

    phone = Workspace(new_page(PHONE), workspace.url).start()
    expect(phone.page.locator(".filler q")).to_have_text(["ကိုက်တယ်", "မ"])
    phone.moving_on(lambda: phone.page.click("#back"))
    phone.page.locator(".filler.role [value=partial]").check()
    phone.next()
    phone.wait_until_sent()
    assert by("system", campaign, "roles")[system]["f"] == 75
