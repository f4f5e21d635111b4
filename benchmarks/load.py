"""Rating cycles a second, beside Pearmut and as a campaign grows.

python -m benchmarks.load [--postgres URL] [--pearmut-venv DIR] [--sections peer,growth,beside]
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.rig.crowd import Crowd
from benchmarks.rig.studies import NTREX, seed, study_csv
from benchmarks.support import PUBLIC_DATA
from tests.support.site import Site, wait_for

AT_ONCE = 20
ROUNDS = 3


def running_study(stack, postgres, segments, ratings=0):
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    site = stack.enter_context(Site(folder, postgres))
    tokens = seed(site, segments, ratings=ratings)[:AT_ONCE]
    # Starting queues a job for the arrays that seeding skipped. `beside` measures with jobs.
    wait_for(site.start().jobs_are_over, 900)
    return site, tokens


def rate_for(seconds, site, tokens):
    with Crowd([site.port], tokens) as crowd:
        time.sleep(seconds)
    return crowd


def describe(crowd):
    failed = len(crowd.failures) + len(crowd.refusals)
    return f"{crowd.cycles_per_second:.0f} cycles/s, p95 {crowd.p95_ms:.0f} ms, {failed} failed"


def pearmut_rate(venv):
    """Returns None without the script that drives Pearmut, which is not in the repository."""
    script = PUBLIC_DATA.parent / "tools" / "bench_pearmut.py"
    if not script.is_file():
        print(f"Pearmut is not measured, because there is no {script}")
        return None
    command = [sys.executable, script]
    command += ["--sections", "load", "--modes", "task-based", "--scales", "10"]
    command += ["--src", NTREX[0], "--tgt", NTREX[1]]
    command += ["--venv", venv] if venv else ["--python", "python3.12"]
    pearmut = json.loads(subprocess.check_output(command))["load"][0]["runs"][1]
    theirs = pearmut["cycles_per_s"]
    print(f"Pearmut, 20,000 items: {theirs:.0f} cycles/s, p95 {pearmut['p95_ms']:.0f} ms")
    return theirs


def peer(options, databases):
    theirs = pearmut_rate(options.pearmut_venv)
    with ExitStack() as stack:
        studies = {name: running_study(stack, url, 20_000) for name, url in databases.items()}
        rounds = [{name: rate_for(8, *studies[name]) for name in studies} for _ in range(ROUNDS)]
    for name in studies:
        crowds = sorted((each[name] for each in rounds), key=lambda c: c.cycles_per_second)
        crowd = crowds[ROUNDS // 2]
        ratio = f": {crowd.cycles_per_second / theirs:.1f} times Pearmut" if theirs else ""
        print(f"{name}, 20,000 items: {describe(crowd)}{ratio}")


def growth(options, databases):
    sizes = {
        "2,000 items": (2_000, 0),
        "200,000 items": (200_000, 0),
        "200,000 items and a million ratings": (200_000, 1_000_000),
    }
    for name, postgres in databases.items():
        with ExitStack() as stack:
            studies = {size: running_study(stack, postgres, *sizes[size]) for size in sizes}
            # In turn, so that a slow minute on the machine falls on every size alike.
            rounds = [{size: rate_for(4, *studies[size]) for size in sizes} for _ in range(ROUNDS)]
        rates = {s: statistics.median(r[s].cycles_per_second for r in rounds) for s in sizes}
        for size, rate in rates.items():
            cost = rates["2,000 items"] / rate
            print(f"{name}, {size}: {rate:.0f} cycles/s: a cycle costs {cost:.2f} times as much")


def beside(options, databases):
    """Judges rate while a researcher imports, waits for metrics, exports and backs up."""
    for name, postgres in databases.items():
        with ExitStack() as stack:
            site, tokens = running_study(stack, postgres, 20_000)
            api = site.api()
            with Crowd([site.port], tokens, pause=0.2) as crowd:
                api.post(
                    "projects/1/datasets/",
                    data={"name": "More", "source_language": "en", "target_language": "my"},
                    files={"files": ("more.csv", study_csv(3_000, with_references=True))},
                ).raise_for_status()
                api.get("datasets/1/tables/translations.csv").raise_for_status()
                api.get("campaigns/1/tables/ratings.xlsx").raise_for_status()
                site.run("backup", Path(site.folder, "backup.zip"))
                wait_for(site.jobs_are_over, 900)
            print(f"{name}, beside an import, metrics, exports and a backup: {describe(crowd)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", help="A server on which databases may be created.")
    parser.add_argument("--pearmut-venv", help="An environment that has pearmut installed.")
    parser.add_argument("--sections", default="peer,growth,beside")
    options = parser.parse_args()
    databases = {"SQLite": None, **({"Postgres": options.postgres} if options.postgres else {})}
    sys.stdout.reconfigure(line_buffering=True)
    for section in options.sections.split(","):
        {"peer": peer, "growth": growth, "beside": beside}[section](options, databases)


if __name__ == "__main__":
    main()
