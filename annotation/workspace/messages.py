"""What a judge's device sends. These serializers both parse it and describe it in the schema."""

from contextlib import suppress
from copy import deepcopy
from typing import Any
from uuid import UUID

from rest_framework.serializers import BooleanField, DictField, UUIDField

from annotation.kinds.registry import KINDS
from annotation.models import Judgement
from ground.errors import InputError
from ground.web.parsing import Message, Several, Text, Whole, one_of

MAX_JUDGEMENTS = 200
MAX_WANTED = 500
MAX_ANSWERS = 1000
MAX_COMMENT_LENGTH = 2000
MAX_ACTIVE_MS = 24 * 3600 * 1000
LARGEST = 2**53


def _count(limit: int = LARGEST, **options: Any) -> Whole:
    return Whole(min_value=0, max_value=limit, **options)


class GivenAnswerSerializer(Message):
    criterion = Text(max_length=100)
    slot = _count(default=0)
    not_applicable = BooleanField(default=False)

    def get_fields(self) -> dict[str, Any]:
        own = {kind.field_name: deepcopy(kind.field) for kind in KINDS.values()}
        return super().get_fields() | own


class GivenJudgementSerializer(Message):
    key = UUIDField(help_text="Made by the sender. A key that is sent again is stored once.")
    item = UUIDField()
    ticket = Text(default="", help_text="The item’s. It is needed only after a restore.")
    answers = Several(child=GivenAnswerSerializer(), default=list, max_length=MAX_ANSWERS)
    skip_reason = one_of(Judgement.SkipReason.values, default="", allow_blank=True)
    comment = Text(default="", max_length=MAX_COMMENT_LENGTH, trim_whitespace=True)
    reports_reference = BooleanField(default=False)
    active_ms = _count(MAX_ACTIVE_MS, allow_null=True, default=None, help_text="Over all visits.")
    replaces = UUIDField(required=False, help_text="The judgement that the judge was changing.")
    made_at = _count(required=False, help_text="In ms since 1970, by the server’s clock.")
    age_ms = _count(default=0, help_text="How long before sending it was made.")
    rubric = Text(default="", help_text="Refuse it if this is no longer the rubric.")


class _Judgements(Several):
    """A judgement that cannot be parsed gets a `problem`, so that it holds up no other."""

    def run_child_validation(self, data: list[Any]) -> list[dict[str, Any]]:
        return [self._parsed(each) for each in data]

    def _parsed(self, judgement: Any) -> dict[str, Any]:
        try:
            return dict(self.child.run_validation(judgement))
        except InputError as error:
            unread: dict[str, Any] = {"key": None, "item": None, "problem": error}
        with suppress(KeyError, TypeError, ValueError):
            unread["key"] = UUID(str(judgement["key"]))
        return unread


class SyncSerializer(Message):
    judgements = _Judgements(
        child=GivenJudgementSerializer(), default=list, max_length=MAX_JUDGEMENTS
    )
    want = _count(MAX_WANTED, default=0, help_text="Unanswered items to hold.")
    have = DictField(
        child=Whole(),
        default=dict,
        help_text="By passage id, the unanswered items that need not be sent again.",
    )
    last_correction = _count(default=0, help_text="As in the last reply with work.")
    give_back = Several(
        child=_count(),
        default=list,
        max_length=MAX_WANTED,
        help_text="Passages that were fetched ahead, and that the sender has dropped.",
    )
    offline = BooleanField(default=False, help_text="Keep all held work for 48 hours.")
    consent = BooleanField(default=False)
    consent_stamp = Text(default="", help_text="Consent to this wording only.")
    draws_unicode = BooleanField(default=None, allow_null=True)


read_request = SyncSerializer().run_validation
