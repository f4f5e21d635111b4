"""Time checks, metrics and reports as whole processes, against sacreBLEU and Daing 0.2.0.

    mkdir ../daing-0.2.0 && git archive 47e57fe | tar -x -C ../daing-0.2.0
    python -m benchmarks.scoring --old ../daing-0.2.0 [--segments 100000] [ROW...]

Every database exists, empty, before the clock starts. Quick commands take the best of three runs.
"""

import random
import shutil
import sys
import tempfile
import time
import traceback
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import click
import psutil

from benchmarks.rig.crowd import Crowd
from benchmarks.rig.line_files import ntrex, tatoeba, wmt23
from benchmarks.rig.studies import seed, study_csv
from evaluation.metrics.base import Sample, Settings
from evaluation.metrics.registry import METRICS
from tests.support.site import Site, wait_for

PAGES = ("/datasets/1/", "/datasets/1/browse/", "/campaigns/1/", "/campaigns/1/results/")
SECONDS_BESIDE = 12


class Timing(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    """This is the most that the process and its children held together."""

    def __str__(self):
        return f"{self.seconds:.2f} s ({self.processor_seconds:.1f} s of processor)"


def timed(site, command):
    def children_seconds():
        times = psutil.Process().cpu_times()
        return times.children_user + times.children_system

    started, before, most = time.perf_counter(), children_seconds(), 0
    process = site.spawn(*command)
    with ThreadPoolExecutor(1) as watcher:
        ending = watcher.submit(lambda: (process.wait(), time.perf_counter())[1])
        while not wait([ending], 0.5).done:
            with suppress(psutil.NoSuchProcess):
                family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
                most = max(most, sum(each.memory_info().rss for each in family))
    if process.returncode:
        raise click.ClickException(site.log.read_text()[-2000:])
    return Timing(ending.result() - started, children_seconds() - before, most / 1e6)


def show(work, ours, theirs, result, target):
    click.echo(f"| {work} | {ours} | {theirs} | {result} | {target} |")


def compare(work, ours, theirs, name, target):
    ratio = f"{ours.seconds / theirs.seconds:.2f}" if theirs else ""
    show(work, ours, f"{name}: {theirs}" if theirs else "", ratio, target)


class Benchmark:
    def __init__(self, stack, old, segments):
        self.stack, self.old, self.segments = stack, old, segments
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self._empty = {}

    def site(self, checkout=None):
        """Give an empty installation of this version, or of the one in `checkout`."""
        site = self.stack.enter_context(Site(tempfile.mkdtemp(dir=self.folder)))
        site.env.pop("PYTHONDONTWRITEBYTECODE", None)
        if checkout:
            site.env["PYTHONPATH"] = str(checkout)
        if checkout not in self._empty:
            site.run("user", "add", "researcher")
            site.run("--help")
            self._empty[checkout] = shutil.copytree(site.folder / "data", site.folder / "empty")
        shutil.copytree(self._empty[checkout], site.folder / "data", dirs_exist_ok=True)
        return site

    def both_versions(self):
        return [self.site(), *([self.site(self.old)] if self.old else [])]

    def against_old(self, work, sites, arguments, target, runs=1):
        ours, *old = (
            min(timed(site, [*site.command, *arguments]) for _ in range(runs)) for site in sites
        )
        compare(work, ours, old[0] if old else None, "0.2.0", target)
        return ours

    @cached_property
    def test_sets(self):
        return {
            "WMT23 Hebrew-English": wmt23("he-en"),
            "WMT23 English-German": wmt23("en-de"),
            "NTREX in Burmese": ntrex(self.folder / "ntrex", 10),
        }

    def sacrebleu(self, site, files, systems):
        command = [sys.executable, "-m", "sacrebleu", *files.references, "-i", *systems]
        return timed(site, [*command, "-m", "bleu", "chrf"])

    def row_import(self):
        for name, files in self.test_sets.items():
            site = self.site()
            ours = timed(site, [*site.command, *files.import_arguments("Test")])
            work = f"Import, checks and seven metrics: {name}, {len(files.systems)} systems"
            compare(work, ours, self.sacrebleu(site, files, files.systems), "sacreBLEU", "1.0")

    def row_score(self):
        site = self.site()
        for name, files in self.test_sets.items():
            command = [*site.command, "score", "--reference", *files.references]
            command += ["--translation", files.systems[0], "--to", files.languages[1]]
            command += ["--metric", "bleu", "--metric", "chrf"]
            ours = min(timed(site, command) for _ in range(3))
            theirs = min(self.sacrebleu(site, files, files.systems[:1]) for _ in range(3))
            compare(f"`daing score`, BLEU and chrF: {name}", ours, theirs, "sacreBLEU", "0.5")

    def row_large(self):
        """Unknown words are timed here too, since they need the same dataset."""
        files, sites = ntrex(self.folder / "large", 3, self.segments), self.both_versions()
        size = f"{self.segments:,} segments"
        work = f"Import, checks and seven metrics: {size}, 3 systems"
        ours = self.against_old(work, sites, files.import_arguments("Large"), "0.2")
        show("The most memory that its processes held", f"{ours.megabytes:.0f} MB", "", "", "1 GB")
        arguments = ["export", "unknown-words", "--dataset", "Large", "--output", "words.csv"]
        self.against_old(f"Unknown words: {size}", sites, arguments, "0.33")

    def row_report(self):
        sites, files, ratings = self.both_versions(), tatoeba(), self.folder / "ratings.csv"
        files.write_ratings(ratings)
        for site in sites:
            site.run(*files.import_arguments("Tatoeba"))
            site.run("import-ratings", ratings, "--campaign", "Rated", "--dataset", "Tatoeba")
            # Matplotlib lists the machine's fonts when it is first used.
            timed(site, [sys.executable, "-c", "import matplotlib.font_manager"])
        arguments = ["report", "--campaign", "Rated", "--output", "report.zip"]
        self.against_old("A report on 1,944 ratings", sites, arguments, "0.33")

    def row_help(self):
        self.against_old("`daing --help`", self.both_versions(), ["--help"], "0.33", runs=3)

    def row_beside(self):
        site = self.site()
        tokens = seed(site, 2000, ratings=1000)
        site.start_web()
        api = site.api()
        browser = site.browser()
        for page in PAGES:
            browser.get(page).raise_for_status()
        wait_for(site.jobs_are_over)

        def latencies(judges, goes_on):
            pages, until = [], time.monotonic() + SECONDS_BESIDE
            with Crowd([site.port], judges, pause=0.2) as crowd:
                while time.monotonic() < until and goes_on():
                    for page in PAGES:
                        pages.append(browser.get(page).raise_for_status().elapsed.total_seconds())
                        time.sleep(0.05)
            assert not crowd.failures, crowd.failures
            return {"Pages": pages, "Ratings": crowd.latencies}

        idle = latencies(tokens[:2], lambda: True)
        api.post(
            "projects/1/datasets/",
            data={"name": "Large", "source_language": "en", "target_language": "my"},
            files={"files": ("large.csv", study_csv(12_000, with_references=True))},
        ).raise_for_status()
        wait_for(lambda: site.query("SELECT 1 FROM evaluation_segmentscore LIMIT 1"))
        busy = latencies(tokens[2:4], lambda: not site.jobs_are_over())
        site.web.terminate()
        site.web.wait()
        measures = {"median": median, "95th percentile": lambda times: quantiles(times, n=20)[-1]}
        for kind in idle:
            for name, measure in measures.items():
                beside, alone = (1000 * measure(times[kind]) for times in (busy, idle))
                work = f"{kind} on SQLite beside checks and scoring, {name}"
                show(
                    work, f"{beside:.0f} ms", f"Idle: {alone:.0f} ms", f"{beside / alone:.2f}", 1.5
                )

    def row_emoji(self):
        """Only the scoring's processor time is counted, on the slowest of three mixtures."""
        chance = random.Random(1)

        def text(kinds):
            return "".join(chr(0x1F600 + chance.randrange(kinds)) for _ in range(10_000))

        for metric in (METRICS["ribes"], METRICS["character"]):
            scorer, seconds = metric.scorer(Settings("my")), []
            for kinds in (2, 5, 50):
                sample, started = Sample(text(kinds), (text(kinds),)), time.process_time()
                scorer.score([sample])
                seconds.append(time.process_time() - started)
            show(f"{metric.label} on 10,000 mixed emoji", f"{max(seconds):.2f} s", "", "", "0.3 s")


ROWS = [name.removeprefix("row_") for name in vars(Benchmark) if name.startswith("row_")]


@click.command(help=__doc__)
@click.argument("rows", nargs=-1, type=click.Choice(ROWS))
@click.option(
    "--old",
    type=click.Path(exists=True, file_okay=False, resolve_path=True),
    help="A checkout of 0.2.0. Without it, nothing is compared with that version.",
)
@click.option("--segments", default=100_000, help="The size of the large dataset.")
def main(rows, old, segments):
    show("Work", "Daing", "Compared with", "Ratio", "Target, at most")
    click.echo("|---|---|---|---|---|")
    with ExitStack() as stack:
        benchmark, failed = Benchmark(stack, old, segments), []
        for row in rows or ROWS:
            try:
                getattr(benchmark, f"row_{row}")()
            except Exception:  # The other rows are still worth having.
                traceback.print_exc()
                failed.append(row)
    if failed:
        raise click.ClickException(f"These rows failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
