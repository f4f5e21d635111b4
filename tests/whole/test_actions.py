"""An action happens once, says what it did, and leaves nothing behind that cannot be cleared."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import httpx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from annotation.campaigns.creating import create_campaign
from corpora.datasets.deleting import delete_system
from daing.projects import views
from ground.accounts.links import invitation_link
from ground.accounts.models import AccessLink, ApiToken, Project
from ground.jobs.models import Job
from ground.jobs.queue import enqueue


def filled_in(client, url, **fields):
    """What a browser would send from the page."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)[1]
    return {"csrfmiddlewaretoken": token, **fields}


@pytest.fixture
def dataset(make_dataset):
    return make_dataset(["a", "b"], ["x", "y"], {"A": ["x", "z"]})


def test_a_form_that_is_sent_twice_acts_once(researcher, project, dataset):
    campaign = create_campaign(dataset, "Round")
    for url, fields, things in [
        ("/", {"name": "Twice"}, Project.objects.filter(name="Twice")),
        (f"/projects/{project.pk}/people/", {"role": "editor"}, AccessLink.objects),
        ("/account/", {"form": "token", "name": "Script"}, ApiToken.objects),
        (f"/campaigns/{campaign.pk}/judges/", {"count": 1}, campaign.judges),
        (f"/datasets/{dataset.pk}/collect/", {"name": "B"}, dataset.systems.filter(name="B")),
    ]:
        form = filled_in(researcher, url, **fields)
        first, second = researcher.post(url, form), researcher.post(url, form)
        assert (things.count(), second.status_code, second.url) == (1, 302, first.url), url


def test_the_same_values_from_a_new_page_act_again(researcher, project):
    url = f"/projects/{project.pk}/people/"
    for _ in range(2):
        researcher.post(url, filled_in(researcher, url, role="editor"))
    assert AccessLink.objects.count() == 2


def test_a_corrected_file_of_the_same_name_and_size_is_a_new_form(researcher, project):
    url = f"/projects/{project.pk}/upload/"
    form = filled_in(researcher, url)

    def preview_of(score):
        file = SimpleUploadedFile("scores.csv", b"segment,system,score\n1,A,%d\n" % score)
        return researcher.post(url, {**form, "files": file}).url

    assert preview_of(4) == preview_of(4) != preview_of(5)
    assert project.uploads.count() == 2


def test_a_refused_form_can_be_sent_again(researcher):
    form = filled_in(researcher, "/", name="")
    assert [researcher.post("/", form).status_code for _ in range(2)] == [200, 200]


def test_a_link_is_shown_once_even_if_the_first_answer_was_lost(researcher, project):
    url = f"/projects/{project.pk}/people/"
    form = filled_in(researcher, url, role="editor")
    researcher.post(url, form)
    del researcher.cookies["messages"]
    page = researcher.post(url, form, follow=True).text
    [link] = re.findall(r'value="(http[^"]+)"', page)
    assert researcher.get(link).status_code == 200
    assert link not in researcher.get(url).text


def test_a_second_click_waits_for_the_first(live_server, researcher, monkeypatch):
    create, arrived = views.create_project, threading.Barrier(2)

    def slowly(*arguments, **fields):
        # Both get through at once only if both were let in.
        with pytest.raises(threading.BrokenBarrierError):
            arrived.wait(1)
        return create(*arguments, **fields)

    monkeypatch.setattr(views, "create_project", slowly)
    cookies = {"sessionid": researcher.cookies["sessionid"].value}
    with httpx.Client(base_url=live_server.url, cookies=cookies, timeout=60) as browser:
        form = filled_in(browser, "/", name="Twice")
        with ThreadPoolExecutor(2) as pool:
            answers = list(pool.map(lambda _: browser.post("/", data=form), range(2)))
    [made] = Project.objects.filter(name="Twice")
    assert {answer.headers["Location"] for answer in answers} == {f"/projects/{made.pk}/"}


def test_a_member_who_tries_an_invitation_does_not_use_it_up(researcher, project):
    link = invitation_link(project, "viewer")
    assert "already a member" in researcher.get(link).text
    researcher.post(link)
    assert AccessLink.objects.count() == 1


def test_a_confirmation_outlasts_the_pages_own_reload(researcher_page, dataset):
    job = enqueue("check", dataset.project, title="Counting", about=dataset)
    Job.objects.update(state=Job.State.FAILED)
    page = researcher_page()
    page.goto(f"/datasets/{dataset.pk}/")
    page.get_by_role("button", name="Resume").click()
    expect(page.locator("[data-job]")).to_be_visible()
    Job.objects.filter(pk=job.pk).update(state=Job.State.DONE)
    expect(page.locator("main:not(:has([data-job]))")).to_be_visible()
    expect(page.get_by_text("The job was resumed")).to_be_visible()
    page.reload()
    expect(page.get_by_text("The job was resumed")).to_have_count(0)


def test_a_stopped_job_can_be_dismissed_and_a_waiting_one_cannot(researcher, api, dataset):
    job = enqueue("check", dataset.project, title="Counting", about=dataset)
    assert api.post(f"/api/v1/jobs/{job.pk}/dismiss/").json()["is_dismissed"] is False
    Job.objects.update(state=Job.State.FAILED)
    url = f"/datasets/{dataset.pk}/"
    assert "Counting" in researcher.get(url).text
    researcher.post(f"/jobs/{job.pk}/dismiss/", {"next": url})
    assert "Counting" not in researcher.get(url).text
    api.post(f"/api/v1/jobs/{job.pk}/resume/")
    assert "Counting" in researcher.get(url).text


def test_a_fetch_job_goes_with_its_system(dataset):
    system = dataset.systems.get()
    enqueue("fetch", dataset.project, title="A", about=dataset, params={"system": system.pk})
    delete_system(system)
    assert not Job.objects.filter(kind="fetch").exists()


def test_a_client_that_sends_too_large_a_body_whole_is_told_so(site):
    site.start_web()
    body = b"x" * 40 * 2**20
    connection = HTTPConnection("127.0.0.1", site.port, timeout=60)
    connection.request("POST", "/api/v1/judge/sync/", body, {"Content-Type": "application/json"})
    answer = connection.getresponse()
    assert answer.status == 413
    assert json.load(answer) == {"detail": "The request is over 20 MB."}
    connection.close()
