"""A whole study in browsers, against real processes, with the figures that others published."""

import csv
import io

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.fakes.services import FakeGoogle
from tests.support.browser import LAPTOP, PHONE
from tests.support.site import wait_for
from tests.support.workspace import Workspace

# BLEU and chrF are the OPUS-MT leaderboard's. RIBES is from NTT's scorer.
PUBLISHED = {
    "nllb-200-3.3B": (41.3, 58.630, 58.018, 0.822258),
    "nllb-200-distilled-600M": (40.2, 57.436, 57.034, 0.824953),
    "opus-mt-sit-eng-2021-10-01": (24.4, 46.875, 46.292, 0.751650),
}
TOLERANCES = {"bleu": 0.05, "chrf": 0.0005, "chrf++": 0.0005, "ribes": 1e-6}
SAMPLE = 4


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def wait_for_jobs(site, page):
    """Also for the page, which reloads itself when a job that it lists has ended."""
    wait_for(site.jobs_are_over, 300)
    expect(page.locator("main:not(:has([data-job]))")).to_be_visible()


def download(page, name):
    table, format = name.split(".")
    page.locator(f".chooser [value='{table}']").check()
    page.get_by_label("Format").first.select_option(format)
    with page.expect_download() as downloading:
        page.get_by_role("button", name="Download", exact=True).click()
    return downloading.value.path().read_bytes()


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def score_for(translation):
    """A judge's mind that the test can read back from the exports."""
    return len(translation) % 5 + 1


def test_tatoeba_goes_from_upload_through_three_judges_to_tables(site, new_page, public_data):
    with FakeGoogle() as google:
        site.env.update(google.environment)
        site.start()
        page = new_page()
        page.goto(site.printed_link("Create the owner's account"))
        page.get_by_label("Name").fill("သီတာ")
        for field in page.locator("[type=password]").all():
            field.fill("tea-leaf salad")
        press(page, "Create account")
        page.get_by_label("Name").fill("Everyday Burmese")
        press(page, "Create project")

        follow(page, "Import a file")
        page.get_by_label("Files").set_input_files(public_data / "tatoeba" / "mya-eng.csv")
        page.get_by_text("Name and direction").click()
        page.get_by_label("Translated from").select_option("my")
        page.get_by_label("Translated into").select_option("en")
        press(page, "Preview")
        expect(page.locator(".in-brief")).to_contain_text("216")
        press(page, "Import")
        wait_for_jobs(site, page)
        dataset_url = page.url

        page.locator("a[href*='/fetch/']").first.click()
        press(page, "See the estimate")
        assert not google.billed_texts
        press(page, "Send and translate")
        wait_for_jobs(site, page)

    page.goto(dataset_url)
    follow(page, "Export")
    translations = {
        (row["segment"], row["system"]): row["translation"]
        for row in rows_of(download(page, "translations.csv"))
    }
    assert len(translations) == 4 * 216
    metrics = {(r["system"], r["metric"]): r for r in rows_of(download(page, "metrics.csv"))}
    for system, figures in PUBLISHED.items():
        for (metric, tolerance), figure in zip(TOLERANCES.items(), figures, strict=True):
            assert float(metrics[system, metric]["score"]) == pytest.approx(figure, abs=tolerance)
            assert metrics[system, metric]["signature"]

    follow(page, "Everyday Burmese")
    follow(page, "Start a campaign")
    follow(page, "set everything yourself")
    page.locator("[name=name]").fill("Main")
    page.get_by_label("Google").uncheck()
    page.locator("[name=sample_size]").fill(str(SAMPLE))
    page.locator("[name=judges_per_item]").fill("3")
    press(page, "Start campaign")
    follow(page, "Judges")
    page.get_by_label("How many").fill("3")
    press(page, "Make links")
    links = [field.input_value() for field in page.locator(".links input").all()]

    for link, device in zip(links, (PHONE, PHONE, LAPTOP), strict=True):
        judge_page, responses = new_page(device), []
        judge_page.on("response", lambda response, seen=responses: seen.append(response))
        workspace = Workspace(judge_page, f"{link}?lang=en").start()
        while not workspace.is_finished():
            workspace.rate(adequacy=score_for(workspace.translation()), fluency=4, context=None)
        workspace.wait_until_sent()
        received = "".join(
            r.text() for r in responses if "/api/" in r.url or r.url == workspace.url
        )
        assert "passages" in received
        assert "nllb" not in received and "opus-mt" not in received

    follow(page, "Results")
    expect(page.locator("main")).to_contain_text("Which system is best?")
    follow(page, "Metrics")
    expect(page.locator("main")).to_contain_text("BLEU")
    follow(page, "Export")
    ratings = [r for r in rows_of(download(page, "ratings.csv")) if r["criterion"] == "adequacy"]
    assert len({(r["segment"], r["system"], r["judge"]) for r in ratings}) == SAMPLE * 3 * 3
    assert all(
        float(r["score"]) == score_for(translations[r["segment"], r["system"]]) for r in ratings
    )

    segments = {rating["segment"] for rating in ratings}
    header, *scores = openpyxl.load_workbook(
        io.BytesIO(download(page, "scores.xlsx"))
    ).active.values
    scores = [dict(zip(header, row, strict=True)) for row in scores]
    assert {row["system"]: row["mean"] for row in scores if row["criterion"] == "adequacy"} == {
        system: sum(score_for(translations[segment, system]) for segment in segments) / SAMPLE
        for system in PUBLISHED
    }
    agreement = {
        (row["criterion"], row["statistic"]): row["value"]
        for row in rows_of(download(page, "agreement.csv"))
    }
    assert float(agreement["adequacy", "alpha_ordinal"]) == 1
