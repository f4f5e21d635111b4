"""Every process that works on a job is killed in turn, and none may lose work or stay behind."""

from contextlib import suppress

import psutil

from tests.support.site import wait_for

SEGMENTS = 3000
SCORES = "SELECT COUNT(*) FROM evaluation_segmentscore"


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def spawned_by(process):
    with suppress(psutil.NoSuchProcess):
        return [each for each in process.children() if "spawn_main" in " ".join(each.cmdline())]
    return []


def test_no_kill_loses_a_score_or_leaves_a_process_behind(site):
    site.env |= {"DAING_CORES": "2", "DAING_JOB_LEASE_SECONDS": "2"}
    words = "people came to the old market by the river before the long rains began in the hills"
    rows = (
        f"Es kamen {n} Leute.,{n} {words} {words},{n + 1} {words} too {words}\n"
        for n in range(1000, 1000 + SEGMENTS)
    )
    table = "source,reference,heron\n" + "".join(rows)
    site.start()

    def runner():
        if site.postgres:
            return psutil.Process(site.worker.pid)
        return wait_for(lambda: spawned_by(psutil.Process(site.web.pid)))[0]

    def kill_and_expect_no_orphan(process):
        family = process.children(recursive=True)
        process.kill()
        wait_for(lambda: not any(map(is_alive, family)), 30)

    api = site.api()
    project = api.post("projects/", json={"name": "Kills"}).json()["id"]
    choices = {"name": "Market", "source_language": "de", "target_language": "en"}
    files = {"files": ("market.csv", table.encode())}
    api.post(f"projects/{project}/datasets/", data=choices, files=files).raise_for_status()

    wait_for(lambda: spawned_by(runner()))[0].kill()
    wait_for(lambda: site.query(SCORES) > [(0,)])
    assert not site.jobs_are_over()
    kill_and_expect_no_orphan(first := runner())
    if site.postgres:
        site.start_worker()
    wait_for(lambda: runner() != first)
    kill_and_expect_no_orphan(psutil.Process(site.web.pid))
    site.web.wait()
    site.start_web()
    wait_for(site.jobs_are_over, 240)

    assert site.query("SELECT DISTINCT state FROM jobs_job") == [("done",)]
    assert site.query(SCORES) == [(7 * SEGMENTS,)]
    assert site.query("SELECT COUNT(*) FROM corpora_finding WHERE name = 'number'") == [(SEGMENTS,)]
    # Python itself complains in a child whose parent was killed before it could say what to run.
    log = site.log.read_text()
    assert log.count("Traceback") == log.count("pickle.load(from_parent)"), log
