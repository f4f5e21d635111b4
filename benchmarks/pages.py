"""How long each researcher page takes at 100,000 segments, three systems and 100,000 ratings.

python -m benchmarks.pages [--postgres URL] [--archive FILE]

Building the study, with every check and metric, takes most of the time. An --archive keeps it.
"""

import argparse
import html
import random
import re
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from itertools import count, cycle
from pathlib import Path
from urllib.parse import parse_qs, urljoin, urlsplit

from benchmarks.rig.crowd import answer_to
from benchmarks.rig.studies import seed
from tests.support.site import Site, wait_for

SIZE = 100_000
LIMIT_MS = 500
MOST_PAGES = 500
ROUNDS = 2
# Reached through forms, not links.
FILTERED = [
    *(
        f"/datasets/1/browse/?{query}"
        for query in ("q=minister", "q=ဝန်ကြီး&system=1", "q=é&within=", "q=သည်&finding=any")
    ),
    "/datasets/1/browse/?finding=none",
    "/datasets/1/browse/?finding=any&system=1",
    "/datasets/1/browse/?score=chrf",
    "/datasets/1/browse/?score=rating:1&order=lowest",
    "/datasets/1/metrics/?length=short",
    "/campaigns/1/results/?length=short",
    "/campaigns/1/results/?finding=none",
    "/campaigns/1/results/?test=wmt",
    "/campaigns/1/results/metrics/?length=long&finding=any&test=wmt",
]
RESULTS = [
    f"/campaigns/1/results/{tab}"
    for tab in ("", "scores/", "comparisons/", "agreement/", "metrics/", "errors/", "slices/")
]


def kind_of(url):
    """Pages that differ only in values, or in ids other than a campaign's, are of one kind."""
    parts = urlsplit(url)
    names = sorted(parse_qs(parts.query, keep_blank_values=True))
    return re.sub(r"(?<!campaigns/)\d+", "N", parts.path), *names


def timed(browser, url):
    started = time.perf_counter()
    response = browser.get(url).raise_for_status()
    return 1000 * (time.perf_counter() - started), response


def slowest_until_open(browser, url):
    """Reloads a page that says it is waiting, as a browser does."""
    milliseconds, response = timed(browser, url)
    if "data-waiting" not in response.text:
        return milliseconds
    time.sleep(1)
    return max(milliseconds, slowest_until_open(browser, url))


def crawl(site, browser):
    """Yields each kind of page, its first and later openings in ms, and its job's seconds."""
    waiting, seen = ["/", RESULTS[0], *FILTERED], set()
    while waiting and len(seen) < MOST_PAGES:
        url = waiting.pop(0)
        if kind_of(url) in seen or re.search(r"^/(j|join|api)/|\.[\w-]+$", urlsplit(url).path):
            continue
        if len(kind_of(url)) > 3 and url not in FILTERED:
            continue  # Links lead on to every combination of options.
        seen.add(kind_of(url))
        times, waited, began_a_job = [], 0, False
        for _ in range(3):
            milliseconds, response = timed(browser, url)
            times.append(milliseconds)
            # A page may hand its work to a job, and is then measured with the result too.
            started = time.perf_counter()
            began_a_job |= not site.jobs_are_over()
            wait_for(site.jobs_are_over, 900)
            waited += time.perf_counter() - started
        yield url, times[0], max(times[1:]), waited * began_a_job
        links = re.findall(r'<a [^>]*href="([/?][^"]*)"', response.text)
        waiting += [urljoin(url, html.unescape(link)) for link in links]


def beyond_links(site, browser):
    """Figures, which load after their page, and the estimate of a fetch, which sends nothing."""
    for page in RESULTS:
        for url in re.findall(r'<img [^>]*src="([^"]*)"', browser.get(page).text):
            yield url, timed(browser, html.unescape(url))[0]
    form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    started = time.perf_counter()
    estimate = browser.post("/datasets/1/fetch/?provider=google", data=form).raise_for_status()
    assert f"{SIZE:,}" in estimate.text
    yield "the estimate of a fetch", 1000 * (time.perf_counter() - started)


def changes(site):
    """The ways in which results go out of date while a campaign runs."""
    api, chance = site.api(), random.Random(4)
    [(judge, token)] = site.query("SELECT id, token FROM annotation_judge ORDER BY id LIMIT 1")
    excluded, references = cycle([True, False]), count(1)

    def sync(**message):
        headers = {"Authorization": f"Judge {token}"}
        return api.post("judge/sync/", json=message, headers=headers).raise_for_status().json()

    def rate():
        sync(judgements=[answer_to(sync(want=1)["passages"][0]["items"][0], chance)])

    def exclude_or_restore():
        api.patch(
            f"campaigns/1/judges/{judge}/", json={"is_excluded": next(excluded)}
        ).raise_for_status()

    def exclude_a_reference():
        decision = {"decision": "exclude"}
        api.post(f"references/{next(references)}/audit/", json=decision).raise_for_status()

    return {
        "a new rating": rate,
        "a judge is excluded or restored": exclude_or_restore,
        "a change of text, beside its jobs": exclude_a_reference,
    }


def measure(name, site):
    site.env["DAING_GOOGLE_API_KEY"] = "never sent"
    with closing(site.start().browser()) as browser:
        wait_for(site.jobs_are_over, 900)
        times = defaultdict(list)
        for url, first, later, waited in crawl(site, browser):
            job = f" (its job took {waited:.1f} s)" if waited else ""
            print(f"{name}: {first:6.0f} ms first, {later:5.0f} ms later  {url}{job}", flush=True)
            times["first"].append(first)
            times["later"].append(later)
        for label, milliseconds in beyond_links(site, browser):
            print(f"{name}: {milliseconds:6.0f} ms, {label}", flush=True)
        for change, make in changes(site).items():
            for url in RESULTS * ROUNDS:
                make()
                times[f"after {change}"].append(milliseconds := slowest_until_open(browser, url))
                print(f"{name}: {milliseconds:6.0f} ms after {change}  {url}", flush=True)
    for when, found in times.items():
        quick = sum(milliseconds < LIMIT_MS for milliseconds in found)
        spread = f"median {statistics.median(found):.0f} ms, slowest {max(found):.0f} ms"
        print(f"{name}: {quick} of {len(found)} under {LIMIT_MS} ms, {when}; {spread}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", help="A server on which databases may be created.")
    parser.add_argument("--archive", type=Path, help="Where the study is kept between runs.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        archive = (options.archive or Path(folder, "study.zip")).resolve()
        if not archive.exists():
            with Site(folder) as site:
                seed(site, SIZE, ratings=SIZE, in_full=True)
                site.run("backup", archive)
        for postgres in dict.fromkeys([None, options.postgres]):
            with Site(Path(folder, "restored"), postgres) as site:
                site.run("restore", archive)
                measure("Postgres" if postgres else "SQLite", site)


if __name__ == "__main__":
    main()
