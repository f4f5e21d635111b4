"""Share out the overlap, so that each judge does a like part of it, with each of the others."""

from collections import Counter

from annotation.workspace.caller import Caller
from ground import sql

# A judge may be waiting for a partner who has left, so only this many passages wait for one.
MOST_AWAITING_A_PARTNER = 2
PASSAGES_CONSIDERED = 50


def next_in_overlap(caller: Caller) -> tuple[int | None, bool]:
    """Choose a passage of the overlap for the judge, and say whether they are due for one."""
    offered = sql.rows(
        """
        SELECT p.id, a.judge_id FROM annotation_passage p
        LEFT JOIN annotation_assignment a ON a.passage_id = p.id AND a.seat IS NOT NULL
        WHERE p.campaign_id = %s AND p.free_seats > 0 AND p.least_seats > 1
          AND (a.judge_id IS NULL OR a.judge_id <> %s)
        ORDER BY p.position LIMIT %s
        """,
        caller.campaign_id,
        caller.judge_id,
        PASSAGES_CONSIDERED,
    )
    if not offered:
        return None, False
    held, partners = _partners(caller)
    share_of_seats = 2 * caller.overlap / (1 + caller.overlap)
    is_due = partners.total() + 0.5 <= share_of_seats * (held + 1)
    awaiting = partners.pop(None, 0)
    fresh = [passage for passage, holder in offered if holder is None]
    begun = [(passage, holder) for passage, holder in offered if holder is not None]
    if not begun:
        return fresh[0], is_due
    passage, holder = min(begun, key=lambda each: partners[each[1]])
    is_even = partners[holder] <= min((partners[each] for each in _others(caller)), default=0)
    if is_even or not fresh or awaiting >= MOST_AWAITING_A_PARTNER:
        return passage, is_due
    return fresh[0], is_due


def _partners(caller: Caller) -> tuple[int, Counter[int | None]]:
    """Count the judge's passages, and those in the overlap by partner. None is no partner yet."""
    counts = sql.rows(
        """
        SELECT p.least_seats, other.judge_id, COUNT(*) FROM annotation_assignment own
        JOIN annotation_passage p ON p.id = own.passage_id
        LEFT JOIN annotation_assignment other
          ON other.passage_id = p.id AND other.seat IS NOT NULL AND other.id <> own.id
        WHERE own.judge_id = %s AND own.seat IS NOT NULL
        GROUP BY p.least_seats, other.judge_id
        """,
        caller.judge_id,
    )
    partners = Counter({partner: count for seats, partner, count in counts if seats > 1})
    return sum(count for _, _, count in counts), partners


def _others(caller: Caller) -> list[int]:
    found = sql.rows(
        """
        SELECT id FROM annotation_judge
        WHERE campaign_id = %s AND id <> %s
          AND token IS NOT NULL AND NOT is_excluded AND last_seen_at IS NOT NULL
        """,
        caller.campaign_id,
        caller.judge_id,
    )
    return [judge_id for (judge_id,) in found]
