"""A page that waits for a job reloads itself, but never in the way of what its reader is doing."""

import pytest
from playwright.sync_api import expect

from evaluation.browser import searching
from ground.jobs.models import Job
from ground.jobs.queue import enqueue


def open_paused(page, url):
    """The page's timers then run only when the test says."""
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.goto(url)


@pytest.fixture
def dataset(make_dataset):
    return make_dataset(["A heron.", "An ibis."])


@pytest.fixture
def listing(researcher_page, dataset):
    """A page that lists a job which has since ended."""
    enqueue("check", dataset.project, title="Counting", about=dataset)
    open_paused(page := researcher_page(), f"/datasets/{dataset.pk}/")
    expect(page.locator("[data-job]")).to_contain_text("Counting")
    Job.objects.update(state=Job.State.DONE)
    return page


@pytest.fixture
def waiting(researcher_page, dataset, monkeypatch, run_jobs):
    """A page that shows a notice in place of what has since become ready."""
    monkeypatch.setattr(searching, "SECONDS_TO_FOLD_A_TEXT", 1)
    open_paused(page := researcher_page(), f"/datasets/{dataset.pk}/browse/?q=ibis")
    expect(page.get_by_role("heading", name="Getting ready to search")).to_be_visible()
    run_jobs()
    return page


def test_an_ended_job_leaves_the_page(listing):
    listing.clock.resume()
    expect(listing.locator("main:not(:has([data-job]))")).to_be_visible()


def test_a_notice_gives_way_to_the_result(waiting):
    waiting.clock.resume()
    expect(waiting.get_by_text("An ibis.")).to_be_visible()


@pytest.mark.parametrize("role, name", [("link", "Browse"), ("button", "Cancel")])
def test_an_ended_job_does_not_cancel_a_link_or_a_form(listing, role, name):
    # With no content, the page stays, as it does until a slow answer comes.
    listing.route(
        lambda url: url.endswith(("/browse/", "/cancel/")) and "/api/" not in url,
        lambda route: route.fulfill(status=204),
    )
    listing.get_by_role(role, name=name, exact=True).click()
    listing.clock.resume()
    expect(listing.get_by_text("Ended. Reload")).to_be_visible()


def test_a_notice_does_not_wipe_what_is_being_typed(waiting):
    waiting.locator("[name=q]").fill("heron")
    waiting.clock.resume()
    expect(waiting.get_by_role("link", name="Reload")).to_be_visible()
    expect(waiting.locator("[name=q]")).to_have_value("heron")
