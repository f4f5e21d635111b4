"""A page leaves slow reading to a job, and never waits for one that is not coming."""

from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.workspace.scripted import record
from corpora.changes import dataset_changed
from evaluation.browser import searching
from evaluation.frames import answer_columns as answers
from evaluation.frames import loading, studies
from evaluation.scoring.jobs import finish_scoring
from ground.derived import waiting
from ground.derived.models import KeptValue
from ground.jobs.models import Job
from ground.jobs.queue import cancel, resume
from tests.support.results import outputs, rated, sources


@pytest.fixture(params=["results", "changed dataset", "overview", "by rating", "search"])
def url(request, make_dataset, monkeypatch):
    if request.param == "changed dataset":
        monkeypatch.setattr(loading, "SECONDS_TO_READ_A_SEGMENT", 0.1)
    elif request.param == "overview":
        monkeypatch.setattr(studies, "SECONDS_FOR_A_CAMPAIGN", 1)
    else:
        monkeypatch.setattr(answers, "SECONDS_FOR_AN_ANSWER", 0.1)
    dataset = make_dataset(sources(6), systems=outputs(6, "Heron", "Ibis"))
    campaign = rated(dataset, lambda *_: {"score": 50})
    if request.param == "overview":
        # New metric scores would rightly make the answers wait for a second job.
        finish_scoring(dataset)
    browse = f"/datasets/{dataset.pk}/browse/"
    if request.param == "search":
        monkeypatch.setattr(searching, "SECONDS_TO_FOLD_A_TEXT", 0.1)
    return {
        "results": f"/campaigns/{campaign.pk}/results/",
        "changed dataset": f"/campaigns/{campaign.pk}/results/",
        "overview": f"/projects/{dataset.project_id}/overview/",
        "by rating": f"{browse}?score=rating:{campaign.criteria.get().pk}",
        "search": f"{browse}?q=3",
    }[request.param]


@pytest.mark.parametrize("outcome", ["it runs", "it is cancelled", "no worker comes"])
def test_a_page_waits_for_its_job_and_then_opens(url, client_for, viewer, run_jobs, outcome):
    client = client_for(viewer)
    for _ in range(2):
        assert "data-waiting" in client.get(url).text
    job = Job.objects.get(kind="derive")
    if outcome == "it runs":
        run_jobs()
        # So that the page cannot be open only because the job has just ended.
        Job.objects.update(finished_at=timezone.now() - timedelta(hours=1))
    elif outcome == "it is cancelled":
        cancel(job)
    else:
        Job.objects.update(due_at=timezone.now() - timedelta(minutes=1))
    opened = client.get(url)
    assert "Ibis" in opened.text
    assert "data-waiting" not in opened.text and "No segment" not in opened.text


def test_work_too_long_for_any_request_stays_with_its_job(url, researcher, run_jobs, monkeypatch):
    monkeypatch.setattr(waiting, "SECONDS_WITHOUT_A_JOB", 0)
    researcher.get(url)
    cancel(job := Job.objects.get(kind="derive"))
    page = researcher.get(url).text
    assert "data-waiting" in page and "Resume" in page
    assert Job.objects.get(kind="derive").state == "cancelled"
    resume(job)
    run_jobs()
    assert "data-waiting" not in researcher.get(url).text


def test_a_job_that_cannot_keep_its_result_says_so(url, researcher, run_jobs, settings, tmp_path):
    settings.CACHE_DIR = tmp_path / "no" / "such" / "folder"
    researcher.get(url)
    run_jobs()
    assert "Ibis" in researcher.get(url).text
    if url.endswith(("q=3", "overview/")):
        assert "cannot be written" in Job.objects.get(kind="derive").message


def test_a_stored_study_page_follows_new_ratings(make_dataset, researcher):
    dataset = make_dataset(sources(6), systems=outputs(6, "Heron"))
    campaign = rated(dataset, lambda _, segment, __: {"score": 10 * segment + 1})
    rated(dataset, lambda *_: {"score": 26}, name="Second")
    url = f"/projects/{dataset.project_id}/overview/scores/"
    assert "26.0" in researcher.get(url).text
    assert KeptValue.objects.filter(kind="across-page").exists()
    assert "26.0" in researcher.get(url).text
    record(campaign.judges.get(), campaign.items.get(segment__position=1), {"score": 73})
    assert "32.0" in researcher.get(url).text


@pytest.mark.parametrize("section", ["", "scores/"])
def test_each_of_many_changes_of_text_leaves_the_reading_to_a_job(
    make_dataset, researcher, run_jobs, monkeypatch, section
):
    monkeypatch.setattr(loading, "SECONDS_TO_READ_A_SEGMENT", 0.1)
    dataset = make_dataset(sources(6), systems=outputs(6, "Heron", "Ibis"))
    url = f"/campaigns/{rated(dataset, lambda *_: {'score': 50}).pk}/results/{section}"
    for _ in range(waiting.JOBS_IN_A_ROW + 2):
        dataset_changed(dataset)
        assert "data-waiting" in researcher.get(url).text
        run_jobs()
        assert "data-waiting" not in researcher.get(url).text
