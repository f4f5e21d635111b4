"""A paid participant ends on a code or an address, which they are not sent any earlier."""

from django.utils import timezone

from annotation.kinds.base import Row
from annotation.models import Judge
from annotation.seats import release_seats
from annotation.workspace.caller import Caller
from annotation.workspace.history import work_done

COMPLETED = "completed"


def completion_of(caller: Caller) -> Row:
    """Call it once no more work will come. It gives nothing to a judge who has not earned it."""
    judge = Judge.objects.select_related("campaign").get(pk=caller.judge_id)
    if not judge.completed_at:
        done = work_done(judge)
        if judge.is_excluded or not done["rated"] + done["skipped"]:
            return {}
        Judge.objects.filter(pk=judge.pk, completed_at=None).update(completed_at=timezone.now())
        if judge.assignments.filter(finished_at=None, seat__isnull=False).exists():
            release_seats(judge)
    ending = {"code": judge.campaign.completion_code, "url": judge.campaign.completion_url}
    return {"state": COMPLETED, "completion": ending}
