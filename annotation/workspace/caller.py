"""What one sync needs to know about its judge and campaign, read in one query."""

import json
import re
from typing import NamedTuple

from annotation.kinds.registry import KINDS
from ground import sql

TOKEN = re.compile(r"[\w-]{1,64}", re.ASCII)
_WITH_UNITS = ", ".join(f"'{name}'" for name, kind in KINDS.items() if kind.needs_units)

# Until Postgres has counted a new campaign's ratings, it may prefer the judge's index, and read all
# that the judge has done for every item. Adding 0 leaves it only the item's index.
THEIR_JUDGEMENT = "annotation_judgement WHERE item_id = i.id AND judge_id + 0 = %s AND is_current"
"""This finds the caller's current judgement of the item `i`."""


class UnknownLink(Exception):
    """The token belongs to no judge: it was mistyped, replaced or revoked."""


class Caller(NamedTuple):
    judge_id: int
    secret: str
    claimed_up_to: int
    judgements_received: int
    has_consented: bool
    is_excluded: bool
    campaign_id: int
    state: str
    protocol: str
    has_english_consent: bool
    burmese: str
    """The campaign's own Burmese texts, as JSON."""
    systems_per_screen: int
    judges_per_item: int
    source_language: str
    target_language: str
    last_correction: int
    overlap: float
    goes_in_rounds: bool
    is_settled: bool
    sealed_up_to: int
    is_participant: bool
    work_limit: int | None
    ends_on_code: bool
    has_completed: bool
    restored_at: int
    varieties: str
    """The varieties that share the seats, as JSON."""
    needs_units: bool

    @property
    def asks_consent(self) -> bool:
        """A researcher may have written the text in Burmese alone."""
        return self.has_english_consent or bool(json.loads(self.burmese).get("consent_text"))


def lock_caller(token: str) -> Caller:
    """Call in a transaction: it locks the judge, so that their requests run one at a time."""
    found = TOKEN.fullmatch(token) and sql.rows(
        f"""
        SELECT j.id, j.secret, j.claimed_up_to, j.judgements_received,
               j.consented_at IS NOT NULL, j.is_excluded,
               c.id, c.state, c.protocol, c.consent_text <> '', CAST(c.burmese AS TEXT),
               c.systems_per_screen, c.judges_per_item, d.source_language, d.target_language,
               c.last_correction, c.overlap, c.aim = 'best', c.settled_at IS NOT NULL,
               j.sealed_up_to, j.participant <> '',
               CASE WHEN j.enrolled_by_open_link THEN c.work_limit END,
               j.enrolled_by_open_link AND c.completion_code || c.completion_url <> '',
               j.completed_at IS NOT NULL, c.restored_at, CAST(c.varieties AS TEXT),
               EXISTS (SELECT 1 FROM annotation_criterion
                       WHERE campaign_id = c.id AND kind IN ({_WITH_UNITS}))
        FROM annotation_judge j
        JOIN annotation_campaign c ON c.id = j.campaign_id
        JOIN corpora_dataset d ON d.id = c.dataset_id
        WHERE j.token = %s {sql.locking("j")}
        """,
        token,
    )
    if not found:
        raise UnknownLink
    return Caller(*found[0])
