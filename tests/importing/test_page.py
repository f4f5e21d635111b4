import json
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from statistics import fmean

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Answer, Campaign
from corpora.models import Dataset, Segment, Upload
from ground.accounts.models import User
from importing.web import uploads
from tests.importing.studies import MEANS, tabs, workbook
from tests.support.browser import LAPTOP, PHONE

FIRST = "Trip EN-MY"


class Defaults(HTMLParser):
    """What a browser sends for a page's fields if nothing is touched."""

    def __init__(self, html):
        super().__init__()
        self.values, self.list = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        kind, name = given.get("type"), given.get("name")
        if tag == "select":
            self.list = name
        elif (
            tag == "option" and self.list and ("selected" in given or self.list not in self.values)
        ):
            self.values[self.list] = given["value"]
        elif tag == "input" and kind in ("checkbox", "radio"):
            self.values |= {name: given.get("value", "on")} if "checked" in given else {}
        elif tag == "input" and kind != "file":
            self.values[name] = given.get("value", "")

    def handle_endtag(self, tag):
        self.list = None if tag == "select" else self.list


def send(client, page, **changes):
    return client.post(page.request["PATH_INFO"], Defaults(page.text).values | changes, follow=True)


@pytest.fixture
def preview(researcher, project):
    def upload(sheets):
        file = SimpleUploadedFile("study.xlsx", workbook(sheets))
        return send(
            researcher, researcher.get(reverse("dataset-upload", args=[project.pk])), files=file
        )

    return upload


def corrected():
    sheets = tabs()
    sheets[FIRST][1][1] = "The train leaves at six o’clock."
    return sheets


def test_the_preview_shows_the_sheet_the_means_and_every_row_left_out(preview):
    page = preview(tabs()).text
    for shown in ("Google Adequacy", "My sister sells flowers.", "8.25", "row 6: a total"):
        assert shown in page
    assert "This adds 2 datasets, 8 segments, 8 references, 16 translations and 32 ratings." in page
    assert not Dataset.objects.exists()


def test_a_question_must_be_answered_before_anything_is_imported(researcher, preview):
    sheets = tabs()
    sheets[FIRST][2][4] = 88
    page = send(researcher, preview(sheets), action="import")
    assert "Nothing was imported yet" in page.text and not Dataset.objects.exists()
    send(researcher, page, action="import", answer_0="odd_scores leave-out")
    assert (Answer.objects.count(), Answer.objects.filter(value=88).count()) == (31, 0)


def test_a_role_is_corrected_in_every_tab_that_is_read_alike_and_a_tab_renamed(researcher, preview):
    changes = {"role_5": "ignore", "name_8": "style", "dataset_1": "Back"}
    send(
        researcher, send(researcher, preview(tabs()), action="preview", **changes), action="import"
    )
    assert set(Dataset.objects.values_list("name", flat=True)) == {FIRST, "Back"}
    for campaign in Campaign.objects.all():
        answers = Answer.objects.filter(criterion__campaign=campaign)
        assert (answers.count(), answers.filter(criterion__key="style").count()) == (12, 4)


def test_a_corrected_file_shows_what_changed_and_replaces_it_on_confirmation(researcher, preview):
    send(researcher, preview(tabs()), action="import")
    page = preview(corrected())
    for shown in ("leaves at six.</del>", "o’clock.</ins>", "4 ratings stay", "Replace and import"):
        assert shown in page.text
    assert not Segment.objects.filter(source__contains="clock").exists()
    assert "Replaced 1 source" in send(researcher, page, action="import").text
    assert Segment.objects.filter(source__contains="clock").count() == 1


def test_an_imported_upload_keeps_no_name_or_comment_of_a_judge(researcher, preview):
    for comment in ("Too formal", "Far too formal"):
        rows = [["segment", "system", "judge", "score", "comment"], [1, "A", "Hla", 4, comment]]
        send(researcher, preview({"Pilot": rows}), action="import")
    assert Answer.objects.get(judgement__is_current=True).judgement.comment == "Far too formal"
    kept = str(list(Upload.objects.values()))
    assert "Hla" not in kept and "formal" not in kept


def test_only_the_differences_that_were_shown_are_replaced(researcher, preview):
    early = preview(corrected())
    send(researcher, preview(tabs()), action="import")
    page = send(researcher, early, action="import")
    Segment.objects.filter(key="2", dataset__name=FIRST).update(source="Edited in another tab.")
    page = send(researcher, page, action="import")
    assert "Nothing was imported yet" in page.text and "Edited in another tab." in page.text
    assert not Segment.objects.filter(source__contains="clock").exists()


def test_a_large_corrected_file_is_confirmed_and_replaced_by_jobs(
    researcher, preview, monkeypatch, run_jobs
):
    send(researcher, preview(tabs()), action="import")
    monkeypatch.setattr(uploads, "LARGE_BYTES", 10)
    url = preview(corrected()).request["PATH_INFO"]
    run_jobs()
    page = researcher.get(url)
    for _ in range(2):
        assert "Importing study.xlsx" in send(researcher, page, action="import").text
    run_jobs()
    assert "Replaced 1 source" in researcher.get(url, follow=True).text


def test_two_clicks_at_once_import_once(transactional_db, preview):
    preview(tabs())

    def click(upload):
        try:
            uploads.start_import(upload)
            return upload.imported_into_id
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(click, [Upload.objects.get(), Upload.objects.get()])
    assert first == second is not None
    assert (Dataset.objects.count(), Answer.objects.count()) == (2, 32)


def test_a_dropped_folder_keeps_its_paths_and_loses_its_hidden_files(researcher, project):
    texts = {"set/source.txt": "တစ်။\n", "set/.DS_Store": "\0", "set/out/Bing.txt": "One.\n"}
    files = [SimpleUploadedFile(path.split("/")[-1], text.encode()) for path, text in texts.items()]
    url = reverse("dataset-upload", args=[project.pk])
    researcher.post(url, {"files": files, "paths": json.dumps(list(texts))})
    assert Upload.objects.get().file_names == ["set/source.txt", "set/out/Bing.txt"]


@pytest.mark.parametrize(("name", "higher"), [("COMET", True), ("MetricX", False)])
def test_metric_scores_are_imported_with_the_pages_defaults(researcher, make_dataset, name, higher):
    dataset = make_dataset(["က", "ခ"], systems={"A": ["a", "b"]})
    page = researcher.get(reverse("dataset-imported-scores", args=[dataset.pk]))
    file = SimpleUploadedFile("s.csv", f"segment,system,{name}\n1,A,0.5\n2,A,0.7\n".encode())
    assert f"Stored 2 scores of {name}" in send(researcher, page, files=file).text
    metric = dataset.metrics.get(kind="imported")
    assert (metric.higher_is_better, metric.uses_references) == (higher, True)


def test_import_scores_takes_the_direction_and_replaces_only_on_request(
    cli, make_dataset, tmp_path
):
    dataset = make_dataset(["က", "ခ"], systems={"A": ["a", "b"]})
    path = tmp_path / "s.csv"
    command = "import-scores", path, "--dataset", "Sample", "--metric", "Cost", "--project", "Study"
    path.write_text("segment,system,score\n1,A,3\n2,A,5\n")
    assert cli(*command, "--lower-is-better").stdout == "Stored 2 scores of Cost.\n"
    path.write_text("segment,system,score\n1,A,3\n2,A,4\n")
    assert "1 metric score" in cli(*command, check=False).stderr
    cli(*command, "--replace")
    metric = dataset.metrics.get(key="cost")
    assert sorted(metric.scores.values_list("value", flat=True)) == [3, 4]
    assert not metric.higher_is_better


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_newcomer_goes_from_a_workbook_to_its_means_in_four_actions(
    new_page, live_server, client_for, device
):
    session = client_for(User.objects.create(username="new")).cookies["sessionid"].value
    page = new_page(device, base_url=live_server.url)
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page.goto("/")
    file = {"name": "trip.xlsx", "mimeType": "application/zip", "buffer": workbook(tabs())}

    page.get_by_label("Files").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("heading", name="Check before importing").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= device["viewport"]["width"]
    page.get_by_role("button", name="Import", exact=True).click()

    page.wait_for_url("**/overview/**")
    page.get_by_role("link", name="See the scores").click()
    for system in ("Google", "Bing"):
        row = page.get_by_role("row").filter(has_text=system).first
        expect(row).to_contain_text(f"{fmean(tab[system] for tab in MEANS.values()):.2f}")


def test_dropping_a_file_opens_its_preview(researcher_page, project):
    page = researcher_page()
    page.goto(reverse("dataset-upload", args=[project.pk]))
    transfer = page.evaluate_handle("""() => {
        const transfer = new DataTransfer();
        transfer.items.add(new File(["segment,system,score\\n1,A,4\\n"], "dropped.csv"));
        return transfer;
    }""")
    page.locator("[data-drop]").dispatch_event("drop", {"dataTransfer": transfer})
    expect(page.locator(".in-brief")).to_contain_text("1 rating")
