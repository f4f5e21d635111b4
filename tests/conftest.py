import os
import re
from contextlib import ExitStack
from importlib.util import find_spec

import pytest
from click.testing import CliRunner
from django.core.cache import cache
from django.db import connection
from django.test import Client
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers
from rest_framework.test import APIClient

from annotation.models import Item, Judge
from benchmarks.support import PUBLIC_DATA
from corpora.models import Dataset, Document, Reference, Segment, System, Translation
from daing.cli import main
from ground import sql
from ground.accounts.models import Membership, Project, Role, User
from ground.accounts.tokens import create_api_token
from ground.jobs.workers import run_due_jobs
from tests.fakes.tunnel import Tunnel
from tests.support import skip_unless_ci
from tests.support.browser import (
    LAPTOP,
    PATIENCE_MS,
    chromium_path,
    launch,
    requests_ended_afterwards,
)
from tests.support.site import Site

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# Hypothesis also draws on the constants of the loaded modules, which earlier tests decide.
# It has no setting for this.
assert providers._get_local_constants
providers._get_local_constants = providers.Constants


def pytest_runtest_setup(item):
    if item.get_closest_marker("models") and not find_spec("sentence_transformers"):
        skip_unless_ci("The `models` extra is absent: run `make .venv/has-models`")


def pytest_addoption(parser):
    parser.addoption(
        "--engine",
        choices=["firefox", "webkit"],
        help="Run only the tests marked every_browser, and in this browser instead of Chromium",
    )


def pytest_configure(config):
    if config.getoption("engine"):
        config.option.markexpr = "every_browser"


def pytest_collection_modifyitems(items):
    for item in items:
        if {"chromium", "new_page"} & set(item.fixturenames):
            item.add_marker("browser")


@pytest.fixture(autouse=True)
def empty_cache(settings, tmp_path_factory):
    cache.clear()
    settings.CACHE_DIR = tmp_path_factory.getbasetemp() / "arrays"


@pytest.fixture(autouse=True)
def no_negated_subqueries():
    """Once such a subquery outgrows its memory, Postgres scans it for every row, for minutes."""

    def check(execute, sql, *arguments):
        assert not re.search(r"NOT \([^()]* IN \(SELECT", str(sql)), sql
        return execute(sql, *arguments)

    with connection.execute_wrapper(check):
        yield


@pytest.fixture(autouse=True)
def same_order_of_items(request):
    """A judge's order is drawn from these ids, so they must not depend on earlier tests."""
    if {"db", "transactional_db", "live_server"}.isdisjoint(request.fixturenames):
        return
    request.getfixturevalue("db")
    for table in (Item._meta.db_table, Judge._meta.db_table):
        if connection.vendor == "postgresql":
            sql.rows("SELECT setval(pg_get_serial_sequence(%s, 'id'), 1, false)", table)
        else:
            sql.execute("DELETE FROM sqlite_sequence WHERE name = %s", table)


@pytest.fixture(autouse=True)
def no_request_outlives_its_test(request):
    """On Postgres, it could deadlock with the emptying of the tables."""
    with ExitStack() as stack:
        if "live_server" in request.fixturenames:
            request.getfixturevalue("transactional_db")
            stack.enter_context(requests_ended_afterwards(request.getfixturevalue("live_server")))
        yield


@pytest.fixture(scope="session")
def public_data():
    if not PUBLIC_DATA.is_dir():
        skip_unless_ci("The public test data is absent: set DAING_PUBLIC_DATA")
    return PUBLIC_DATA


@pytest.fixture
def owner(db):
    return User.objects.create(username="owner", is_site_owner=True)


@pytest.fixture
def project(owner):
    project = Project.objects.create(name="Study")
    Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    return project


@pytest.fixture
def editor(project):
    user = User.objects.create(username="editor")
    return Membership.objects.create(project=project, user=user, role=Role.EDITOR).user


@pytest.fixture
def viewer(project):
    user = User.objects.create(username="viewer")
    return Membership.objects.create(project=project, user=user, role=Role.VIEWER).user


@pytest.fixture
def outsider(db):
    return User.objects.create(username="outsider")


@pytest.fixture
def client_for(db):
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def api_for(db):
    def with_token(user):
        return APIClient(headers={"Authorization": f"Bearer {create_api_token(user, 'test')[1]}"})

    return with_token


@pytest.fixture
def researcher(client_for, owner):
    return client_for(owner)


@pytest.fixture
def api(api_for, owner):
    return api_for(owner)


@pytest.fixture
def make_dataset(project):
    """Store lists of lines as a dataset. None in a list means that the segment has no such row."""

    def make(sources, references=(), systems=None, documents=None, tags=None, **fields):
        defaults = {"name": "Sample", "source_language": "my", "target_language": "en"}
        dataset = Dataset.objects.create(**{"project": project, **defaults, **fields})
        stored = {
            key: Document.objects.create(dataset=dataset, key=key)
            for key in dict.fromkeys(filter(None, documents or ()))
        }
        segments = Segment.objects.bulk_create(
            Segment(
                dataset=dataset,
                key=str(index + 1),
                position=index + 1,
                source=source,
                document=stored.get(documents[index]) if documents else None,
                tags=tags[index] if tags else {},
            )
            for index, source in enumerate(sources)
        )

        def present(lines):
            return [pair for pair in zip(segments, lines, strict=False) if pair[1] is not None]

        Reference.objects.bulk_create(
            Reference(segment=segment, text=text) for segment, text in present(references)
        )
        for name, lines in (systems or {}).items():
            system = System.objects.create(dataset=dataset, name=name)
            Translation.objects.bulk_create(
                Translation(system=system, segment=segment, text=text)
                for segment, text in present(lines)
            )
        return dataset

    return make


@pytest.fixture
def run_jobs(db):
    return run_due_jobs


@pytest.fixture
def cli(db):
    """Run a `daing` command in this process, on the test database."""

    def run(*arguments, check=True, input=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
        assert not check or result.exit_code == 0, result.stderr
        return result

    return run


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "site", os.environ.get("DATABASE_URL")) as site:
        yield site


@pytest.fixture
def tunnel(site):
    """Start the site with `tunnel.arguments` to share it through the stand-in."""
    return Tunnel(site)


@pytest.fixture(scope="module")
def chromium():
    if not chromium_path():
        skip_unless_ci("Browser tests need Chromium on PATH or in DAING_CHROMIUM")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def engine(pytestconfig):
    return pytestconfig.getoption("engine") or "chromium"


@pytest.fixture(scope="session")
def driver(engine, tmp_path_factory):
    from tests.support.webdriver.browsers import started

    with started(engine, tmp_path_factory.mktemp(engine)) as driver:
        yield driver


@pytest.fixture
def new_page(engine, request):
    """Open a page in a fresh profile. A script error or a breach of the CSP fails the test."""
    return request.getfixturevalue("chromium_pages" if engine == "chromium" else "driven_page")


@pytest.fixture
def driven_page(driver):
    from tests.support.webdriver.page import Page

    pages = []

    def open_page(device=LAPTOP):
        assert not pages, "Firefox and WebKit have one page for each test"
        pages.append(Page(driver, device["viewport"]))
        return pages[0]

    yield open_page
    for page in pages:
        page.close()
        assert not page.errors


@pytest.fixture
def chromium_pages(chromium):
    contexts, errors = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_page(device=LAPTOP, **options):
        contexts.append(context := chromium.new_context(**device, **options))
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on("console", note_breach)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def researcher_page(new_page, live_server, researcher):
    """A `new_page` on which the project's owner is signed in."""

    def open_page(*arguments, **options):
        page = new_page(*arguments, base_url=live_server.url, **options)
        session = {"name": "sessionid", "value": researcher.cookies["sessionid"].value}
        page.context.add_cookies([session | {"url": live_server.url}])
        return page

    return open_page


@pytest.fixture
def every_core(monkeypatch):
    """However small the work, two or more tasks go to helper processes."""
    monkeypatch.setenv("DAING_CORES", "2")
    monkeypatch.setattr("ground.cores.SECONDS_WORTH_HELPERS", -1)
