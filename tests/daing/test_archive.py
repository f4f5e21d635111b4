import json
import os
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection
from django.db.models import F
from filelock import FileLock, Timeout

from annotation.models import Answer
from benchmarks.rig.crowd import Crowd
from benchmarks.rig.studies import seed
from daing.archive import restoring
from daing.database import MIGRATION_LOCK_ID
from ground.accounts.models import Project
from ground.jobs.models import Job
from tests.support.site import Site, wait_for

# One archive for each released shape of the database, with the exports that it gave then.
RELEASED = sorted(Path(__file__).with_name("archives").glob("*.zip"))
DEMO_TABLES = {
    "segments": ("--dataset", "News and posts into English"),
    "translations": ("--dataset", "News and posts into English"),
    "metrics": ("--dataset", "News and posts into English"),
    "findings": ("--dataset", "News and posts into Burmese"),
    "ratings": ("--campaign", "Finished example"),
    "scores": ("--campaign", "Finished example"),
    "agreement": ("--campaign", "Finished example"),
}


def tables_in(path):
    """The time of the last restore is left out, since it is all that a restore changes."""
    with zipfile.ZipFile(path) as archive:
        listed = json.loads(archive.read("manifest.json"))["tables"]["annotation.campaign"]
        tables = {
            name: [json.loads(line) for line in archive.open(name)]
            for name in archive.namelist()
            if name.startswith("tables/")
        }
    if "restored_at" in listed["columns"]:
        for campaign in tables["tables/annotation.campaign.jsonl"]:
            del campaign[listed["columns"].index("restored_at")]
    return tables


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return target


@pytest.mark.parametrize("archive", RELEASED, ids=lambda path: path.stem)
def test_a_released_archive_opens_whole(transactional_db, cli, archive):
    cli("restore", archive)
    for table, rows in json.loads(archive.with_suffix(".json").read_text("utf-8")).items():
        arguments = (table, *DEMO_TABLES[table], "--project", "Demo", "--format", "json")
        now = json.loads(cli("export", *arguments).stdout)
        assert [{column: row[column] for column in rows[0]} for row in now] == rows
    assert Project.objects.create(name="New").pk > Project.objects.get(name="Demo").pk


def test_a_queued_job_of_a_kind_that_is_gone_is_dropped(transactional_db, cli, run_jobs, tmp_path):
    kinds = ["campaign-digest", "results", "overview", "search", "unknown-words"]
    manifest = json.loads(zipfile.Path(RELEASED[0], "manifest.json").read_text())
    listed, jobs = manifest["tables"]["jobs.job"], "tables/jobs.job.jsonl"
    job = dict(zip(listed["columns"], tables_in(RELEASED[0])[jobs][0], strict=True))
    rows = [job | {"id": n, "kind": kind, "state": "queued"} for n, kind in enumerate(kinds, 1)]
    listed["rows"] = len(rows)
    members = {
        "manifest.json": json.dumps(manifest),
        jobs: "".join(json.dumps(list(row.values())) + "\n" for row in rows),
    }
    cli("restore", rewritten(RELEASED[0], tmp_path / "queued.zip", members.get))
    run_jobs()
    assert not Job.objects.exclude(state="done").exists()
    assert not Job.objects.filter(kind__in=kinds).exists()


def test_moving_between_databases_keeps_every_row_export_and_link(site, tmp_path):
    """From SQLite to Postgres when the suite runs on Postgres."""

    def exports(of):
        api = of.api("demo")
        owners = {"--dataset": "datasets/1", "--campaign": "campaigns/2"}
        return {
            table: api.get(f"{owners[option]}/tables/{table}.csv").raise_for_status().text
            for table, (option, _) in DEMO_TABLES.items()
        }

    with Site(tmp_path / "laptop") as laptop:
        laptop.start("--demo")
        before = exports(laptop)
        laptop.run("backup", tmp_path / "laptop.zip")
        link = laptop.printed_link("Judge").replace(laptop.url, site.url)
    site.start()
    site.run("restore", tmp_path / "laptop.zip")
    site.run("backup", tmp_path / "server.zip")
    assert tables_in(tmp_path / "server.zip") == tables_in(tmp_path / "laptop.zip")
    assert exports(site) == before
    assert httpx.get(link, timeout=60).status_code == 200


def test_a_backup_made_while_judges_write_is_of_one_moment(site, tmp_path, public_data):
    tokens = seed(site, 3000)[:3]
    site.start_web()
    with Crowd([site.port], tokens) as crowd:
        wait_for(lambda: crowd.acknowledged)
        earlier = len(crowd.acknowledged)
        site.run("backup", tmp_path / "backup.zip")
    assert not crowd.failures
    tables = tables_in(tmp_path / "backup.zip")
    judgements = len(tables["tables/annotation.judgement.jsonl"])
    assert earlier <= judgements < len(crowd.acknowledged)
    assert len(tables["tables/annotation.answer.jsonl"]) == judgements


def test_damage_is_refused_and_leaves_the_database_empty(transactional_db, cli, tmp_path):
    whole = RELEASED[-1].read_bytes()
    (cut := tmp_path / "cut.zip").write_bytes(whole[: len(whole) // 2])
    middle = whole.index(b"tables/annotation.answer.jsonl") + 200
    (flipped := tmp_path / "flipped.zip").write_bytes(whole[:middle] + b"!!" + whole[middle + 2 :])

    def without_a_rating(name, content):
        return content.partition(b"\n")[2] if name.endswith(".answer.jsonl") else content

    short = rewritten(RELEASED[-1], tmp_path / "short.zip", without_a_rating)
    for path in (cut, flipped, short):
        assert "damaged" in cli("restore", path, check=False).stderr
        assert not Project.objects.exists()


def test_a_rating_without_its_judgement_is_refused(transactional_db, cli, tmp_path):
    def orphaned(name, content):
        return content.replace(b"[1, ", b"[999999, ", 1) if ".judgement." in name else content

    path = rewritten(RELEASED[-1], tmp_path / "orphan.zip", orphaned)
    assert "damaged" in cli("restore", path, check=False).stderr
    assert not Project.objects.exists()
    cli("restore", RELEASED[-1])
    with pytest.raises(IntegrityError):
        Answer.objects.update(judgement_id=F("judgement_id") + 999999)


def test_awkward_values_come_back_as_they_were(transactional_db, cli, tmp_path):
    texts = ["", "\\N", "a\tb\r\nc\r", "\n\\.\n", "\\x41 \\n \\", '"%s",', "မြန်\u2028\x85\x1c😀"]
    values = [None, 0.1 + 0.2, -1e-300, 1e22, 0.0, -25.0, 1 / 3]
    cli("restore", RELEASED[-1])
    for answer, text, value in zip(Answer.objects.order_by("pk"), texts, values, strict=False):
        answer.text, answer.value, answer.choices = text, value, [text, {text: None}]
        answer.save()
    cli("backup", tmp_path / "first.zip")
    call_command("flush", interactive=False)
    cli("restore", tmp_path / "first.zip")
    restored = Answer.objects.order_by("pk").values_list("text", "value", "choices")[: len(texts)]
    assert list(restored) == [(t, v, [t, {t: None}]) for t, v in zip(texts, values, strict=True)]
    cli("backup", tmp_path / "second.zip")
    assert tables_in(tmp_path / "second.zip") == tables_in(tmp_path / "first.zip")


def test_no_other_process_can_migrate_during_a_restore(
    transactional_db, cli, monkeypatch, settings
):
    def could_migrate():
        if connection.vendor == "sqlite":
            with suppress(Timeout), FileLock(settings.DATA_DIR / "migrate.lock", timeout=0):
                return True
            return False
        with closing(connection.copy()) as other, other.cursor() as cursor:
            cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [MIGRATION_LOCK_ID])
            return cursor.fetchone()[0]

    seen = []
    monkeypatch.setattr(restoring, "_load", lambda *_: seen.append(could_migrate()) or 0)
    cli("restore", RELEASED[-1])
    assert [*seen, could_migrate()] == [False, True]


def test_a_newer_versions_archive_is_refused(cli, tmp_path):
    def from_the_future(name, content):
        return content.replace(b'"jobs": "0', b'"jobs": "9')

    newer = rewritten(RELEASED[-1], tmp_path / "newer.zip", from_the_future)
    assert "newer Daing" in cli("restore", newer, check=False).stderr


def test_a_database_that_has_data_is_refused(cli, project):
    assert "already has data" in cli("restore", RELEASED[-1], check=False).stderr


def test_a_backup_never_replaces_another_kind_of_file(cli, tmp_path):
    (thesis := tmp_path / "thesis.txt").write_text("Chapter one")
    assert cli("backup", thesis, check=False).exit_code == 1
    assert thesis.read_text() == "Chapter one"


@pytest.mark.skipif("DATABASE_URL" in os.environ, reason="Only SQLite is copied")
def test_sqlite_is_copied_before_it_is_migrated(site):
    site.run("user", "add", "thida")
    site.manage("migrate", "sessions", "zero")
    assert "old one is kept" in site.run("user", "list").stderr
    (copy,) = Path(site.env["DAING_DATA_DIR"]).glob("before-upgrade-*.sqlite3")
    assert b"thida" in copy.read_bytes()
    assert b'CREATE TABLE "django_session"' not in copy.read_bytes()
