"""All of NTREX from every service, through real Redis and a worker killed half-way in each."""

import shutil
import threading
import time
from contextlib import ExitStack
from dataclasses import replace
from queue import SimpleQueue

import pytest
from redis import Redis

from tests.fakes.server import Answer, html_page, translation_of
from tests.fakes.services import FAKES
from tests.support import skip_unless_ci
from tests.support.site import wait_for

SOURCES = {"my": "mya.unicode.txt", "en": "newstest2019-src.eng.txt"}
SEGMENTS = 1997
# A lease short enough to wait for would also run out under a live worker on a busy machine.
LET_LEASES_RUN_OUT = "UPDATE jobs_job SET due_at = created_at, sent_at = NULL"


def make_trouble(fake, stalled, to_kill):
    """Start with each fault that passes. Half-way, bill for a batch but hold back the reply."""
    polite = replace(fake.rate_limit(), headers={"Retry-After": "1"})
    faults = [fake.rate_limit(), polite, html_page(502), Answer(500, b"")]
    fake.script.extend(answer for fault in faults for answer in (fault, None))

    def stall_half_way():
        if fake.name not in stalled and len(fake.billed_texts) > SEGMENTS // 2:
            stalled[fake.name] = fake.billed[-1]
            to_kill.put(killed := threading.Event())
            killed.wait(120)

    fake.after_billing = stall_half_way


@pytest.mark.parametrize(("source", "target"), [("my", "en"), ("en", "my")])
def test_every_segment_gets_one_translation_on_its_own_row(site, public_data, source, target):
    if not shutil.which("redis-server"):
        skip_unless_ci("This test needs redis-server on PATH")
    stalled, to_kill = {}, SimpleQueue()
    with ExitStack() as running:
        fakes = [running.enter_context(fake()) for fake in FAKES.values()]
        for fake in fakes:
            make_trouble(fake, stalled, to_kill)
            site.env |= fake.environment
        site.env["no_proxy"] = "127.0.0.1"
        file = public_data / "ntrex" / SOURCES[source]
        site.run("import", "--source", file, "--dataset", "N", "--from", source, "--to", target)
        site.start_redis()
        site.start_web()
        api = running.enter_context(site.api())
        for name in FAKES:
            request = {"provider": name, "name": name, "confirm": True}
            api.post("datasets/1/fetches/", json=request).raise_for_status()
        assert Redis.from_url(site.env["REDIS_URL"]).delete("celery"), "no message was lost"

        def start_worker():
            site.query(LET_LEASES_RUN_OUT)
            return site.start_worker("--concurrency", len(fakes))

        for _ in fakes:
            worker = start_worker()
            killed = to_kill.get(timeout=300)
            worker.kill()
            worker.wait()
            killed.set()
        start_worker()

        def ended_jobs():
            time.sleep(0.5)
            jobs = api.get("projects/1/jobs/").json()["results"]
            return not {"queued", "running"} & {job["state"] for job in jobs} and jobs

        jobs = wait_for(ended_jobs, 300)
        assert {job["state"] for job in jobs} == {"done"}
        assert {job["kind"] for job in jobs} >= {"fetch", "check", "score"}

        def table(name):
            text = api.get(f"datasets/1/tables/{name}.json").raise_for_status()
            return text.json()

        sources = {row["segment"]: row["source"] for row in table("segments")}
        stored = [(r["system"], r["segment"], r["translation"]) for r in table("translations")]
    assert len(sources) == SEGMENTS
    expected = [(n, key, translation_of(text)) for n in FAKES for key, text in sources.items()]
    assert sorted(stored) == sorted(expected)
    # Each kill cost one batch, though the worker was running the other services' jobs too.
    for fake in fakes:
        assert sorted(fake.billed_texts) == sorted([*set(sources.values()), *stalled[fake.name]])
        assert fake.key not in site.log.read_text()
