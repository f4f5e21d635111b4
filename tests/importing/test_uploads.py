import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from corpora.models import Dataset, Reference, Segment, Translation, Upload
from importing.web import uploads
from tests.support.browser import PHONE
from tests.support.files import HELLO, RAIN, ZAWGYI, xlsx

TABLE = (
    f"source,reference,Ours\n{HELLO},Hello there.,Hi there.\n{RAIN},<b>Rain</b> falls.,It rains.\n"
)
MY_EN = {"source_language": "my", "target_language": "en"}


def file(data=TABLE, name="posts.csv"):
    return SimpleUploadedFile(name, data if isinstance(data, bytes) else data.encode())


def submit(client, page, action, **changes):
    """Send the preview's form as a browser would."""
    form = page.context["form"]
    shown = {field.name: field.value() for field in form if field.value() not in (None, False)}
    return client.post(page.request["PATH_INFO"], shown | changes | {"action": action}, follow=True)


@pytest.fixture
def preview(researcher, project):
    def upload(data=TABLE, **fields):
        url = reverse("dataset-upload", args=[project.pk])
        return researcher.post(url, {"files": file(data), **MY_EN, **fields}, follow=True)

    return upload


def test_nothing_is_saved_until_the_preview_is_accepted(researcher, preview, upload_folder):
    page = preview()
    assert "&lt;b&gt;Rain&lt;/b&gt; falls." in page.text
    assert not Dataset.objects.exists()
    done = submit(researcher, page, "import")
    assert "Added 2 segments, 2 references and 2 translations from 1 system" in done.text
    submit(researcher, page, "import")
    assert (Dataset.objects.get().name, Segment.objects.count()) == ("posts", 2)
    assert not list(upload_folder.glob("*/*"))


def test_a_corrected_column_is_imported_as_corrected(researcher, preview):
    page = submit(researcher, preview(), "preview", role_2="reference")
    submit(researcher, page, "import")
    assert Reference.objects.filter(label="reference 2").count() == 2
    assert not Translation.objects.exists()


def test_swapped_languages_are_put_right_with_one_click(researcher, preview):
    page = preview(source_language="en", target_language="my")
    assert "Swap the languages" in page.text
    submit(researcher, page, "import")
    assert not Dataset.objects.exists()
    submit(researcher, submit(researcher, page, "swap"), "import")
    assert Dataset.objects.get().source_language == "my"


def test_the_preview_shows_zawgyi_before_and_after(preview):
    page = preview(f"source\n{ZAWGYI}\n")
    assert ZAWGYI in page.text
    assert "မြန်မာနိုင်ငံမှာ" in page.text


def test_a_discarded_upload_leaves_no_file(researcher, preview, upload_folder):
    preview()
    assert list(upload_folder.glob("*/*/*"))
    researcher.post(reverse("upload-discard", args=[Upload.objects.get().pk]))
    assert not list(upload_folder.glob("*/*"))


def test_a_large_upload_is_previewed_and_imported_by_jobs(
    researcher, preview, monkeypatch, run_jobs
):
    monkeypatch.setattr(uploads, "LARGE_BYTES", 10)
    url = preview().request["PATH_INFO"]
    assert not Upload.objects.get().preview
    run_jobs()
    assert "Importing posts" in submit(researcher, researcher.get(url), "import").text
    assert not Dataset.objects.exists()
    run_jobs()
    assert "Added 2 segments" in researcher.get(url, follow=True).text


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "Hi.\r\n\r\n"},
        {"files": ("Hi.\n\n", "out.txt")},
        {"files": ("segment,system,translation\n2,Mine,\n1,Mine,Hi.\n", "out.csv")},
    ],
)
def test_a_system_is_added_by_paste_lines_or_table(researcher, make_dataset, fields):
    dataset = make_dataset([HELLO, RAIN])
    fields = {key: file(*value) if key == "files" else value for key, value in fields.items()}
    page = researcher.post(
        reverse("system-add", args=[dataset.pk]), {"system": "Mine", **fields}, follow=True
    )
    assert HELLO in page.text
    submit(researcher, page, "import")
    assert set(Translation.objects.values_list("system__name", "segment__key", "text")) == {
        ("Mine", "1", "Hi."),
        ("Mine", "2", ""),
    }


@pytest.mark.parametrize(
    "rows",
    [
        [["Burmese", "English"], [RAIN, "Rain."], [HELLO, "Hi."]],
        [["translation"], ["Hi."], ["Rain."]],
        [["Hi."], ["Rain."]],
    ],
)
def test_a_spreadsheet_of_one_system_is_matched_by_source_or_by_order(api, make_dataset, rows):
    url = reverse("api-systems", args=[make_dataset([HELLO, RAIN]).pk])
    response = api.post(url, {"name": "Mine", "files": file(xlsx(rows), "a.xlsx")}, "multipart")
    assert response.status_code == 201, response.data
    assert Translation.objects.get(system__name="Mine", segment__key="2").text == "Rain."


@pytest.mark.parametrize(
    "text, cause",
    [("Hi.", "1 lines for 2 segments"), ("source\toutput\nမရှိပါ\tNone.", "no such segment")],
)
def test_a_system_that_does_not_fit_the_segments_is_refused(api, make_dataset, text, cause):
    url = reverse("api-systems", args=[make_dataset([HELLO, RAIN]).pk])
    response = api.post(url, {"name": "Mine", "text": text})
    assert response.status_code == 400
    assert cause in response.data["detail"]
    assert (Segment.objects.count(), Translation.objects.count(), Upload.objects.count()) == (
        2,
        0,
        0,
    )


def test_the_api_imports_at_once_or_names_the_row_at_fault(api, project):
    url = reverse("api-datasets", args=[project.pk])
    bad = api.post(url, {"name": "Set", "files": file(TABLE + "a,b,c,d\n"), **MY_EN}, "multipart")
    assert (bad.status_code, bad.data["file"], bad.data["row"]) == (400, "posts.csv", 4)
    columns = '{"Ours": "output:Renamed"}'
    good = api.post(url, {"name": "Set", "files": file(), "columns": columns, **MY_EN}, "multipart")
    assert good.status_code == 201
    assert good.data["preview"]["summary"]["systems"] == ["Renamed"]
    more = api.post(reverse("api-dataset-import", args=[good.data["dataset"]]), {"text": "သွားပြီ။"})
    assert more.data["preview"]["summary"]["segments"] == 1


def test_the_api_previews_corrects_and_imports(api, api_for, project, outsider, viewer):
    made = api.post(
        reverse("api-uploads", args=[project.pk]), {"name": "Set", "text": TABLE, **MY_EN}
    )
    url = reverse("api-upload", args=[made.data["id"]])
    assert [api_for(user).get(url).status_code for user in (outsider, viewer)] == [404, 403]
    corrected = api.patch(url, {"columns": {"Ours": "ignore"}})
    assert corrected.data["preview"]["summary"]["translations"] == 0
    assert api.post(f"{url}import/").status_code == 201
    assert api.patch(url, {"name": "Late"}).status_code == 400
    assert (Reference.objects.count(), Translation.objects.count()) == (2, 0)


def test_a_researcher_uploads_and_corrects_a_file_on_a_phone(researcher_page, project):
    page = researcher_page(PHONE)
    page.goto(reverse("dataset-upload", args=[project.pk]))
    upload = {"name": "posts.csv", "mimeType": "text/csv", "buffer": TABLE.encode("utf-16")}
    page.get_by_label("Files").set_input_files(upload)
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Name for Ours").fill("Our model")
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("rowheader", name="Our model").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize(
    "change", [{"dataset": "Renamed"}, {"source_language": "en", "target_language": "my"}]
)
def test_a_preview_that_a_correction_overtook_is_not_stored(preview, change):
    preview()
    slow, corrected = Upload.objects.get(), Upload.objects.get()
    uploads.correct(corrected, change)
    uploads.write_preview(corrected)
    current = Upload.objects.get().preview
    uploads.write_preview(slow)
    assert Upload.objects.get().preview == current
