import threading
from copy import copy

import pytest
from django.db import IntegrityError, connection, transaction

from ground.accounts.models import Membership, Project
from ground.sqlite import base

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="Postgres has many writers"),
]


def in_thread(work):
    def run():
        work()
        connection.close()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread


def test_a_writer_gets_in_between_the_batches_of_a_long_job(monkeypatch):
    locked, is_waiting, judges = base._locked, threading.Semaphore(0), []

    def noting_judges(database, name):
        if name == "turn" and threading.current_thread() is not threading.main_thread():
            is_waiting.release()
        return locked(database, name)

    monkeypatch.setattr(base, "_locked", noting_judges)
    for _ in range(20):
        with transaction.atomic():
            Project.objects.create(name="batch")
            judges.append(in_thread(lambda: Project.objects.create(name="rating")))
            assert is_waiting.acquire(timeout=90)
    for judge in judges:
        judge.join(90)
    assert [each.name for each in Project.objects.order_by("pk")] == ["batch", "rating"] * 20


def test_a_commit_that_fails_gives_up_its_turn():
    with pytest.raises(IntegrityError), transaction.atomic():
        Membership.objects.create(project_id=404, user_id=404)
    in_thread(lambda: Project.objects.create(name="next")).join(30)
    assert Project.objects.count() == 1


@pytest.mark.parametrize("kept", [0, 1])
def test_a_migration_that_rebuilds_a_table_gives_no_id_twice(kept):
    projects = [Project.objects.create(name=name) for name in ("first", "erased")]
    Project.objects.filter(pk__gte=projects[kept].pk).delete()
    narrow = Project._meta.get_field("name")
    wide = copy(narrow)
    wide.max_length += 1
    with connection.schema_editor() as editor:
        editor.alter_field(Project, narrow, wide)
        editor.alter_field(Project, wide, narrow)
    assert Project.objects.create(name="new").pk == projects[-1].pk + 1
