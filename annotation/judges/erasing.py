"""Erase a judge from the database, and from every copy that Daing made by itself."""

import time

from django.db import transaction

from annotation.changes import campaign_changed
from annotation.drafts import follow_drafts, forget_drafts, segments_answered_by
from annotation.judges.inviting import revoke_link
from annotation.judges.managing import set_excluded
from annotation.judges.signatures import remove_signatures
from annotation.models import Judge
from annotation.rulings import delete_rulings_on
from annotation.seats import lock_work, release_seats
from annotation.varieties import VARIETY
from ground.accounts.models import Project
from ground.bulk import delete_in_batches
from ground.errors import InputError
from ground.jobs.queue import enqueue
from ground.jobs.running import Run
from ground.sqlite.erasing import delete_upgrade_copies, empty_write_ahead_file

SECONDS_BETWEEN_ATTEMPTS = 2


def erase_judge(judge: Judge, confirmation: str = "", *, keep_ratings: bool = False) -> None:
    """Remove the judge for good. With any ratings, `confirmation` must be their pseudonym.

    `keep_ratings` leaves their answers under the pseudonym, without comments or times.
    """
    joined_at = judge.created_at
    with transaction.atomic():
        lock_work(judge.campaign)
        if confirmation.strip() != judge.pseudonym and judge.judgements.exists():
            raise InputError(
                "This judge has ratings, and erasing cannot be undone. Confirm with their "
                f"pseudonym: {judge.pseudonym}"
            )
        revoke_link(judge)
        remove_signatures(judge)
        campaign_changed(judge.campaign)
        if keep_ratings:
            _forget_the_person(judge)
        else:
            # They are excluded first, so that no table counts their half-deleted work.
            set_excluded(judge, True, "Being erased")
            release_seats(judge, finished_too=True)
            delete_rulings_on(judge)
            forget_drafts(judge)
    if not keep_ratings:
        segment_ids = list(segments_answered_by(judge))
        delete_in_batches(judge.judgements.all())
        follow_drafts(judge.campaign, segment_ids)
        judge.delete()
    campaign_changed(judge.campaign)
    delete_upgrade_copies(made_since=joined_at)
    transaction.on_commit(lambda: _clear_old_pages(judge.campaign.project))


def _clear_old_pages(project: Project) -> None:
    if not empty_write_ahead_file():
        enqueue("finish-erasing", project, title="Finishing the erasure of a judge", once=True)


def run_finishing(run: Run) -> str:
    """Wait for a long reading, such as an export, that began before the erasure."""
    while not empty_write_ahead_file():
        time.sleep(SECONDS_BETWEEN_ATTEMPTS)
        run.progress()
    return "The judge was erased."


def _forget_the_person(judge: Judge) -> None:
    # When someone was online can identify them as well as a name.
    began = judge.campaign.created_at
    judge.judgements.update(
        comment="", original_comment="", active_ms=None, made_at=0, received_at=began
    )
    judge.sheet_entries.all().delete()
    judge.assignments.update(lease_until=None)
    judge.assignments.exclude(finished_at=None).update(finished_at=began)
    Judge.objects.filter(id=judge.id).update(
        name="",
        language="",
        participant="",
        session_digest="",
        # Their variety is part of what their ratings mean.
        tags={name: value for name, value in judge.tags.items() if name == VARIETY},
        completed_at=None,
        user=None,
        may_audit=False,
        exclusion_reason="",
        consented_at=None,
        last_seen_at=None,
        draws_unicode=None,
        created_at=began,
    )
    judge.refresh_from_db()
