"""One study on a shared laptop, with a judge online, one cut off and one in a spreadsheet."""

from statistics import mean

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.sheets import Sheet, saved_by_libreoffice
from tests.support.site import wait_for
from tests.support.workspace import Workspace
from tests.whole.test_study import download, follow, press, rows_of, wait_for_jobs

SEGMENTS = 3
SYSTEMS = {"Alpha": "She bought {} horses.", "Beta": "{} horse buy."}
TEXTS = {
    (str(n), name): text.format(n) for n in range(1, SEGMENTS + 1) for name, text in SYSTEMS.items()
}
HARSHNESS = {"J01": 0, "J02": 1, "J03": 2}


def score(judge, translation):
    return 3 * len(translation) + int(max(filter(str.isdigit, translation))) * 5 - HARSHNESS[judge]


def rate(judge, workspace, count):
    for _ in range(count):
        workspace.rate(score=score(judge, workspace.translation()))


def sign_in(site, page):
    page.goto(site.printed_link("Create the owner's account"))
    page.get_by_label("Name").fill("Researcher")
    for field in page.locator("[type=password]").all():
        field.fill("tea-leaf salad")
    press(page, "Create account")


def start_campaign(site, page, folder):
    lines = [f"မြင်း {n} ကောင် ဝယ်ခဲ့သည်။,{TEXTS[n, 'Alpha']},{TEXTS[n, 'Beta']}" for n in "123"]
    (file := folder / "horses.csv").write_text("\n".join(["source,Alpha,Beta", *lines]), "utf-8")
    page.get_by_label("Name").fill("Horses")
    press(page, "Create project")
    follow(page, "Import a file")
    page.get_by_label("Files").set_input_files(file)
    press(page, "Preview")
    press(page, "Import")
    wait_for_jobs(site, page)
    page.goto(f"{site.url}/datasets/1/campaigns/new/")
    page.locator("[name=name]").fill("Main")
    page.locator("[name=preset][value=da]").check()
    page.locator("[name=judges_per_item]").fill("3")
    press(page, "Start campaign")
    follow(page, "Judges")
    page.get_by_label("How many").fill("3")
    press(page, "Make links")


def link_in_message(page, judge):
    return page.get_by_label(f"Message for {judge}").input_value().split("\n")[-1]


def test_three_judges_reach_the_results_in_three_ways(site, tunnel, new_page, tmp_path):
    site.start(*tunnel.arguments)
    page = new_page()
    sign_in(site, page)
    start_campaign(site, page, tmp_path)
    judges_page = page.url
    online, cut_off = (
        Workspace(new_page(PHONE), link_in_message(page, judge)).start() for judge in ("J01", "J02")
    )
    assert online.url.startswith(tunnel.address())
    for workspace in (online, cut_off):
        workspace.wait_until_ready_for_offline()
    rate("J01", online, 2)
    online.wait_until_sent()

    # The laptop is shut. Both phones go on, and the address is another one afterwards.
    site.web.terminate()
    site.web.wait(60)
    rate("J01", online, 2)
    rate("J02", cut_off, 3)
    site.start_web(*tunnel.arguments)
    page.goto(judges_page)
    online.url = link_in_message(page, "J01")
    assert online.url.startswith(tunnel.address()) and not cut_off.url.startswith(tunnel.address())
    online.page.goto(online.url)
    online.page.click("#moved a")
    stored = "SELECT COUNT(*) FROM annotation_judgement"
    wait_for(lambda: online.page.wait_for_timeout(50) or site.query(stored) == [(4,)])
    online.page.wait_for_selector("#start")
    rate("J01", online.start(), 2)
    assert online.is_finished()

    # The second judge never hears of the new address, and opens the old link again.
    rate("J02", cut_off.start(), 3)
    (answers := tmp_path / "answers.txt").write_bytes(cut_off.answer_file())

    follow(page, "J03")
    follow(page, "Make a rating sheet, or keep work for weeks offline")
    with page.expect_download() as downloading:
        press(page, "Download a rating sheet")
    sheet = Sheet(downloading.value.path().read_bytes())
    for index, text in enumerate(sheet.column("#translation")):
        sheet.fill(index, score=score("J03", text))
    returned = saved_by_libreoffice(sheet.sort("score").saved(), tmp_path, "ods")

    follow(page, "Judges page")
    for outcome in ("6 saved.", "0 saved, 6 already saved."):
        page.get_by_label("Files from any of the judges").set_input_files([answers, returned])
        press(page, "Upload answers")
        for name in ("answers.txt, from J02", "sheet.ods, from J03"):
            expect(page.locator("#notices")).to_contain_text(f"{name}: {outcome}")

    follow(page, "Export")
    ratings = rows_of(download(page, "ratings.csv"))
    assert sorted((r["judge"], r["segment"], r["system"], float(r["score"])) for r in ratings) == [
        (judge, *key, score(judge, text)) for judge in HARSHNESS for key, text in TEXTS.items()
    ]
    means = {row["system"]: float(row["mean"]) for row in rows_of(download(page, "scores.csv"))}
    for system in SYSTEMS:
        given = [score(judge, TEXTS[n, system]) for judge in HARSHNESS for n in "123"]
        assert means[system] == pytest.approx(mean(given))
    follow(page, "Results")
    expect(page.locator("main")).to_contain_text("Alpha")
    assert "Traceback" not in site.log.read_text("utf-8")
