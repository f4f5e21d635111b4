import csv
import io

import pytest
from axe_playwright_python.sync_playwright import Axe

from annotation.judges.inviting import invite_judge
from tests.support.browser import PHONE
from tests.support.workspace import Workspace

WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
SMALL_TARGETS = """() =>
    [...document.querySelectorAll("button, a, select, summary, textarea, input")]
    .map((control) => control.closest("label") ?? control)
    .filter((control) => control.checkVisibility())
    .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
    .map((control) => control.outerHTML)"""


@pytest.fixture
def workspace_for(live_server, new_page):
    def make(campaign, device=PHONE, language="en", **options):
        judge = invite_judge(campaign)
        url = f"{live_server.url}/j/{judge.token}/?lang={language}"
        workspace = Workspace(new_page(device, **options), url)
        workspace.judge = judge
        return workspace

    return make


@pytest.fixture
def exported(api):
    def rows(campaign, table):
        response = api.get(f"/api/v1/campaigns/{campaign.pk}/tables/{table}.csv")
        assert response.status_code == 200
        return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))

    return rows


@pytest.fixture
def assert_accessible(engine):
    def check(page):
        # axe is slow, and what it reads is the same in every browser. Sizes are not.
        if engine == "chromium":
            results = Axe().run(page, options={"runOnly": WCAG_AA, "resultTypes": ["violations"]})
            assert results.violations_count == 0, results.generate_report()
        assert page.evaluate(SMALL_TARGETS) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    return check
