"""The one request of rating: save the answers, then hand out the next work."""

from itertools import accumulate
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation.kinds.base import Row
from annotation.models import MEANT, Campaign, Item, Judge, Passage
from annotation.seats import release_passages, release_reserves
from annotation.workspace.between_rounds import NEARLY_OUT_OF_WORK, rounds_go_on, turn_round
from annotation.workspace.briefing import consent_version
from annotation.workspace.caller import TOKEN, Caller, lock_caller
from annotation.workspace.claiming import HeldWork, claim_more, review_held_work, seat_again
from annotation.workspace.completion import completion_of
from annotation.workspace.conflicts import milliseconds
from annotation.workspace.marked import add_earlier_marks
from annotation.workspace.messages import MAX_WANTED, read_request
from annotation.workspace.saving import save_judgements
from annotation.workspace.screens import PRACTICE, screens_of, unanswered_items
from ground import sql


def sync(token: str, body: Any, *, is_by_file: bool = False) -> dict[str, Any]:
    """Raises UnknownLink for a bad token and InputError for a malformed request.

    Answers that come by file are no visit: their judge is not online, and is sent no work.
    """
    request = read_request(body)
    if request["give_back"]:
        _give_back(token, request["give_back"])
    with transaction.atomic():
        caller = lock_caller(token)
        now = timezone.now()
        has_consented = caller.has_consented or _consents(caller, request)
        state = _state(caller, has_consented)
        saved = save_judgements(caller, request["judgements"], now)
        work = review_held_work(caller, saved.passage_ids, now, for_offline=request["offline"])
        # An excluded judge would fill seats with ratings that do not count.
        is_taking = state == Campaign.State.OPEN and not caller.is_excluded
        if saved.forgotten:
            if surplus := seat_again(work, saved.forgotten):
                # It locks every judge, in order, so it must wait until this one is unlocked.
                transaction.on_commit(lambda: release_passages(caller.judge_id, surplus))
        elif is_taking:
            claim_more(work, request["want"])
        _note_request(work, request, saved.count, has_consented, is_visit=not is_by_file)

    def once_more() -> Row:
        again = sync(token, body | {"judgements": [], "give_back": []}, is_by_file=is_by_file)
        return again | {"receipts": saved.receipts}

    if saved.forgotten:
        # More work is claimed in a transaction of its own, so that passages are locked in order.
        return once_more()
    awaits_round = False
    if caller.goes_in_rounds and is_taking and work.size <= NEARLY_OUT_OF_WORK:
        is_idle = bool(request["want"]) and not work.size
        if turn_round(caller, at_once=is_idle):
            return once_more()
        awaits_round = not (work.size or work.quota.is_reached) and rounds_go_on(caller)
    reply: Row = {"state": state, "passages": [], "held": [], "spare": []}
    reply |= {"next_round": True} if awaits_round else {}
    reply |= {"receipts": saved.receipts, "received": caller.judgements_received + saved.count}
    reply["restored_at"] = caller.restored_at
    # Texts are read after the commit, so that no one waits for them.
    if state == Campaign.State.OPEN and not is_by_file:
        reply |= _passages_to_send(work, request)
    if caller.ends_on_code:
        ran_out = is_taking and request["want"] and not (work.size or awaits_round)
        if ran_out or caller.has_completed or state in (Campaign.State.CLOSED, "settled"):
            reply |= completion_of(caller)
    return reply | {"now": milliseconds(timezone.now())}


def _give_back(token: str, passage_ids: list[int]) -> None:
    # This comes before the caller is locked, because it locks every judge, in order.
    judge = Judge.objects.filter(token=token).first() if TOKEN.fullmatch(token) else None
    if judge:
        release_reserves(judge, passage_ids)


def _consents(caller: Caller, request: Row) -> bool:
    """A browser repeats its consent with every request, and the wording may have changed."""
    if not (request["consent"] and request["consent_stamp"]):
        return bool(request["consent"])
    wording: str = request["consent_stamp"]
    return wording == consent_version(Campaign.objects.get(pk=caller.campaign_id))


def _state(caller: Caller, has_consented: bool) -> str:
    if caller.state == Campaign.State.PREPARING:
        return Campaign.State.PAUSED.value
    if caller.is_settled and caller.state == Campaign.State.OPEN:
        return "settled"
    lacks_consent = not has_consented and caller.asks_consent
    return "consent" if lacks_consent and caller.state == Campaign.State.OPEN else caller.state


def _note_request(
    work: HeldWork, request: Row, saved_count: int, has_consented: bool, *, is_visit: bool
) -> None:
    now = sql.moment(work.now)
    sql.execute(
        """
        UPDATE annotation_judge
        SET last_seen_at = COALESCE(%s, last_seen_at),
            claimed_up_to = %s, judgements_received = judgements_received + %s,
            consented_at = COALESCE(consented_at, %s), draws_unicode = COALESCE(%s, draws_unicode)
        WHERE id = %s
        """,
        now if is_visit else None,
        work.claimed_up_to,
        saved_count,
        now if has_consented else None,
        request["draws_unicode"],
        work.caller.judge_id,
    )


def _still_right(work: HeldWork, request: Row) -> dict[str, int]:
    """What the sender has, less the passages that were corrected since it last heard."""
    if request["last_correction"] == work.caller.last_correction:
        return dict(request["have"])
    if request["last_correction"] > work.caller.last_correction:  # A backup was restored.
        return {}
    held = Passage.objects.filter(id__in=work.unanswered)
    unchanged = held.filter(last_correction__lte=request["last_correction"])
    return {
        str(pk): request["have"].get(str(pk), 0) for pk in unchanged.values_list("id", flat=True)
    }


def held_items(work: HeldWork, passage_ids: list[int]) -> dict[int, list[Item]]:
    """As `unanswered_items`, but a stand-in gets only the screens that others skipped."""
    passages = unanswered_items(work.caller, passage_ids)
    for passage_id in passages.keys() & work.skipped_by_others.keys():
        given = work.skipped_by_others[passage_id]
        passages[passage_id] = [item for item in passages[passage_id] if item.pk in given]
    return passages


def _left_for_later(work: HeldWork, known: dict[str, int]) -> set[int]:
    """Work for weeks comes in several replies, since one would time out on a slow connection."""
    new = {each: size for each, size in work.unanswered.items() if str(each) not in known}
    before = accumulate(new.values(), initial=0)
    return {each for each, count in zip(new, before, strict=False) if count >= MAX_WANTED}


def _passages_to_send(work: HeldWork, request: Row) -> dict[str, Any]:
    caller, have = work.caller, _still_right(work, request)
    later = _left_for_later(work, request["have"])
    lacking = [each for each, size in work.unanswered.items() if have.get(str(each)) != size]
    passages = held_items(work, [each for each in lacking if each not in later])
    held = [PRACTICE, *work.unanswered] if PRACTICE in passages else list(work.unanswered)
    if PRACTICE in passages and have.get(str(PRACTICE)) == len(passages[PRACTICE]):
        del passages[PRACTICE]
    sent = [item for items in passages.values() for item in items]
    screens = screens_of(sent, caller.judge_id, caller.secret, with_units=caller.needs_units)
    if sent and caller.protocol == MEANT:
        add_earlier_marks(caller, sent, screens)
    return {
        "passages": [
            {"id": passage_id, "items": [screens[item.pk] for item in items]}
            for passage_id, items in passages.items()
        ],
        "held": held,
        "has_more": bool(later),
        "spare": work.spare,
        "last_correction": caller.last_correction,
    }
