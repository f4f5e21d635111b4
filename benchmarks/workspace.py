"""What a judge's first screen costs, and how soon the next item appears, offline, on a phone.

python -m benchmarks.workspace [--slowdown 4]
"""

import argparse
import statistics
import tempfile

from playwright.sync_api import sync_playwright

from benchmarks.rig.studies import seed
from tests.support.browser import PATIENCE_MS, PHONE, launch
from tests.support.site import Site
from tests.support.workspace import Workspace

ITEMS = 200

# From the press of Next, through the write to the outbox, to the frame that shows the next item.
TIME_ONE_ITEM = """async () => {
    const [form, box] = ["#rating", ".number"].map((selector) => document.querySelector(selector));
    box.value = 50;
    box.dispatchEvent(new Event("input"));
    await new Promise((resolve) => setTimeout(resolve, 100));
    const shown = new Promise((resolve) =>
        new MutationObserver(resolve).observe(form, { attributeFilter: ["data-item", "hidden"] }));
    const start = performance.now();
    document.querySelector("#next").click();
    await shown;
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""
# A transfer's size counts its compressed body and 300 bytes for its headers.
TRANSFERS = """() => {
    const entries = performance.getEntries().filter((entry) => "transferSize" in entry);
    const firstSync = entries.findIndex((entry) => entry.name.endsWith("/sync/"));
    return entries.slice(0, firstSync + 1).map((entry) => [entry.name, entry.transferSize]);
}"""


def report_first_screen(workspace):
    transfers = workspace.page.evaluate(TRANSFERS)
    font = sum(size for name, size in transfers if name.endswith(".woff2"))
    rest = sum(size for _, size in transfers) - font
    print(
        f"First screen, in Burmese: {rest / 1000:.1f} kB and the font's {font / 1000:.1f} kB, "
        f"in {len(transfers)} requests"
    )


def report_offline_work(workspace, slowdown):
    page = workspace.page
    workspace.wait_until_ready_for_offline()
    page.context.set_offline(True)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    times = [page.evaluate(TIME_ONE_ITEM) for _ in range(ITEMS)]
    p95 = statistics.quantiles(times, n=20)[-1]
    print(f"Next item: median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms")
    page.reload()
    page.context.set_offline(False)
    workspace.wait_until_sent()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slowdown", type=float, default=1, help="Slow the browser's CPU by this.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site, sync_playwright() as driver:
        token = seed(site, 2_000)[0]
        site.start()
        page = launch(driver).new_context(**PHONE).new_page()
        page.set_default_timeout(PATIENCE_MS)
        workspace = Workspace(page, f"{site.url}/j/{token}/?lang=my").start()
        report_first_screen(workspace)
        report_offline_work(workspace, options.slowdown)
        headers = {"Authorization": f"Judge {token}"}
        done = page.request.get(f"{site.url}/api/v1/judge/", headers=headers).json()["work_done"]
        print(f"Rated offline: {ITEMS}. On the server after a reload: {done['rated']}")


if __name__ == "__main__":
    main()
