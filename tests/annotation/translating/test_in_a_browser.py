"""The sentences here are model-written."""

import csv
import io
import json
import zipfile

from playwright.sync_api import expect

from annotation.models import Campaign

DIGITS = str.maketrans("0123456789", "၀၁၂၃၄၅၆၇၈၉")
NUMBERS = {n: str(n).translate(DIGITS) for n in range(11, 21)}
RIGHT = {f"She bought {n} books.": f"သူမ စာအုပ် {my} အုပ် ဝယ်တယ်။" for n, my in NUMBERS.items()}
MISCOUNTED, CLUMSY = "She bought 13 books.", "She bought 17 books."
FIRST = RIGHT | {MISCOUNTED: "သူမ စာအုပ် ၃၁ အုပ် ဝယ်တယ်။", CLUMSY: "စာအုပ် ၁၇ အုပ် သူမ ရောင်းတယ်။"}


def test_ten_sources_become_an_exported_test_set(
    make_dataset, researcher_page, workspace_for, run_jobs, assert_accessible
):
    dataset = make_dataset(list(RIGHT), source_language="en", target_language="my", licence="CC0")
    page = researcher_page()
    page.goto(f"/datasets/{dataset.id}/")
    page.click("text=make references")
    page.select_option("[name=register]", "spoken")
    page.click("text=Start campaign")
    page.wait_for_selector("text=Ready for judges")
    campaign = Campaign.objects.get()

    translator = workspace_for(campaign, language="my").start()
    phone = translator.page
    translator.wait_until_ready_for_offline()
    phone.context.set_offline(True)
    translator.start()
    expect(phone.locator("#screen")).to_contain_text("စကားပြောဟန်")
    for _ in RIGHT:
        phone.fill("[data-criterion=translation] textarea", FIRST[translator.source()])
        translator.next()
    phone.context.set_offline(False)
    translator.wait_until_sent()
    run_jobs()

    def rate(count):
        for _ in range(count):
            if rater.translation() == FIRST[CLUMSY]:
                rater.page.check("input[value=word-sense]")
                rater.page.click("#comment summary")
                rater.page.fill("#comment-box textarea", "<b>Bought</b>, not sold.")
            rater.rate(score=90 if rater.translation() == RIGHT[rater.source()] else 30)
        assert rater.is_finished()
        rater.wait_until_sent()
        run_jobs()

    rater = workspace_for(campaign).start()
    rate(9)

    translator.start()
    for source, reason in ((MISCOUNTED, "ကိန်းဂဏန်း"), (CLUMSY, "<b>Bought</b>, not sold.")):
        expect(phone.locator(".reasons")).to_contain_text(reason)
        box = phone.locator("[data-criterion=translation] textarea")
        assert (translator.source(), box.input_value()) == (source, FIRST[source])
        assert_accessible(phone)
        box.fill(RIGHT[source])
        translator.next()
    translator.wait_until_sent()
    run_jobs()
    rater.start()
    rater.page.wait_for_selector("#rating:not([hidden])")
    rate(2)

    page.click(".tabs >> text=Test set")
    expect(page.locator(".lead")).to_have_text("10 of 10 segments have an accepted translation.")
    with page.expect_download() as download:
        page.click("text=Download the test set")
    archive = zipfile.ZipFile(download.value.path())

    def rows(name):
        return list(csv.DictReader(io.StringIO(archive.read(name).decode("utf-8-sig"))))

    for segments in (rows("test-set.csv"), json.loads(archive.read("test-set.json"))):
        assert {row["source"]: row["reference"] for row in segments} == RIGHT
    history = rows("history/Translating_Sample.csv")
    assert [
        (r["segment"], r["checks"], r["score"]) for r in history if r["outcome"] != "passed"
    ] == [
        ("3", "number", ""),
        ("7", "", "30.0"),
    ]
    card = archive.read("README.md").decode()
    for fact in ("Licence: CC0", "8 in round 1, 2 in round 2", "checked for perplexity: none"):
        assert fact in card
