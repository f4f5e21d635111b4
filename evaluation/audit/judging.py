"""The audit as an invited judge gets it: no outputs, no system names, no one else's comments."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotation.building.sampling import available_picks
from annotation.models import Campaign, Judge
from annotation.round_ends import has_rounds_to_come
from annotation.skips import screens_to_offer
from annotation.workspace.briefing import consent_version
from corpora.models import Reference, System
from evaluation.audit.decisions import UNDO, decide, reviewer_name
from evaluation.audit.queue import AuditEntry, suspects
from ground.errors import InputError

JUDGE_DECISIONS = ("accept", "correct", "exclude", UNDO)
_MEANING = gettext_noop("Its meaning may differ from the original.")
_LETTERS = gettext_noop("Some of it may be in another language.")
_EXTRAS = gettext_noop("An emoji, link or hashtag may be missing or added.")
_TOO_MUCH = gettext_noop("It may say more than the original.")
_TOO_LITTLE = gettext_noop("Part of it may be missing.")
HINTS = {
    "number": gettext_noop("A number may be wrong or missing."),
    "possibly-zawgyi": gettext_noop("It may be typed in Zawgyi."),
    "same-as-system": gettext_noop("It may have been made by a machine."),
    "abusive-term": gettext_noop("An abusive word may be missing or added."),
    **dict.fromkeys(("empty", "cut-off"), _TOO_LITTLE),
    **dict.fromkeys(("looping", "too-long"), _TOO_MUCH),
    **dict.fromkeys(("copied", "wrong-language", "script", "untranslated"), _LETTERS),
    **dict.fromkeys(("emoji", "link", "hashtag"), _EXTRAS),
}


@dataclass(frozen=True)
class JudgeQueue:
    ids: list[int]
    held_back: int
    """Suspect references that wait until this judge has rated their segments."""


def may_audit(judge: Judge) -> bool:
    return judge.may_audit and not judge.is_excluded


def needs_consent(judge: Judge) -> bool:
    return bool(consent_version(judge.campaign)) and judge.consented_at is None


def queue_for(judge: Judge) -> JudgeQueue:
    found, to_rate = suspects(judge.campaign.dataset), _segments_to_rate(judge)
    ids = [pk for pk, segment_id in found.items() if segment_id not in to_rate]
    return JudgeQueue(ids, len(found) - len(ids))


def hints_for(entry: AuditEntry) -> list[str]:
    hints = [_(HINTS.get(finding.name, _MEANING)) for finding in entry.findings]
    if entry.reports:
        hints.append(_("A judge has reported it."))
    return list(dict.fromkeys(hints))


def decide_as_judge(judge: Judge, reference: int, decision: str, text: str, note: str) -> None:
    references = Reference.objects.filter(segment__dataset=judge.campaign.dataset_id)
    found = references.filter(id=reference).first()
    if not (found and (_is_own(judge, found) or reference in queue_for(judge).ids)):
        raise InputError(_("This reference no longer needs your review. Nothing was changed."))
    decide(found, decision, text=text, note=note, judge=judge)


def _is_own(judge: Judge, reference: Reference) -> bool:
    """A judge may send a decision again, or go back and change it."""
    current = reference.segment.references.get(label=reference.label, is_current=True)
    return current.reviewed_by == reviewer_name(None, judge)


def _segments_to_rate(judge: Judge) -> set[int]:
    """Seeing a reference first would sway a rating, and give away one that is rated blind."""
    campaign = judge.campaign
    # A judge who has not begun may only ever audit, but could still go on to rate a blind one.
    is_blind = campaign.systems.filter(kind=System.Kind.REFERENCE).exists()
    if campaign.state == Campaign.State.CLOSED or not (is_blind or judge.assignments.exists()):
        return set()
    own = judge.assignments.filter(passage=OuterRef("passage"))
    others = campaign.passages.filter(assignments__finished_at=None, assignments__seat__gte=0)
    skipped = screens_to_offer(campaign.id, campaign.judges_per_item, to_judge=judge.id)
    may_come = Q(passage__free_seats__gt=0) | Q(passage__in=others) | Q(passage__in=list(skipped))
    items = campaign.items.filter(
        Exists(own.filter(finished_at=None)) | (~Exists(own) & may_come), passage__isnull=False
    )
    in_later_rounds = available_picks(campaign) if has_rounds_to_come(campaign) else []
    return {*items.values_list("segment_id", flat=True), *(pick.id for pick in in_later_rounds)}
