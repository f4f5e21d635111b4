"""Judges who enrol themselves through a campaign's open link."""

import re
from hashlib import sha256

from django.db import transaction
from django.db.models import Max
from django.http import Http404

from annotation.judges.inviting import invite_judge, new_token
from annotation.models import Campaign, Judge
from annotation.workspace.caller import TOKEN
from ground.errors import InputError

SHORTEST_SESSION = 16
_PARTICIPANT = re.compile(r"\w[\w.@+:=-]{0,99}", re.ASCII)


class NoPlaceLeft(Exception):
    """The cap is reached, the campaign is closed, or the participant's link was revoked."""


class WrongSession(InputError):
    """The participant came with a session id before, and this visitor lacks it."""


def campaign_for(join_token: str) -> Campaign:
    campaigns = Campaign.objects.filter(join_token=join_token)
    campaign = campaigns.first() if TOKEN.fullmatch(join_token) else None
    if campaign is None:
        raise Http404
    return campaign


def has_room(campaign: Campaign) -> bool:
    enrolled = campaign.judges.filter(enrolled_by_open_link=True).count()
    return campaign.state != Campaign.State.CLOSED and enrolled < campaign.join_cap


def participant_id(text: str) -> str:
    """Give "" for what is no id, such as a platform's placeholder that was never filled in."""
    return text.strip() if _PARTICIPANT.fullmatch(text.strip()) else ""


def has_place_for(campaign: Campaign, participant: str) -> bool:
    return has_room(campaign) or bool(participant and _known_as(campaign, participant))


def enrol(campaign: Campaign, visitor: str = "", participant: str = "", session: str = "") -> Judge:
    """The same `visitor`, a random secret, always gets the same judge and takes one place.

    Where the campaign records participants, their id decides who they are instead. Other
    researchers know that id but not the `session`, which therefore serves as their secret.
    """
    participant = participant_id(participant) if campaign.participant_parameter else ""
    if campaign.participant_parameter and not participant:
        raise InputError("This study needs your participant id.")
    session = session if participant and len(participant_id(session)) >= SHORTEST_SESSION else ""
    secret = session or visitor or new_token()
    seed = f"{campaign.join_token} {secret} {participant.lower()}".removesuffix(" ")
    token = sha256(seed.encode(errors="replace")).hexdigest()[:32]
    digest = session and sha256(session.encode()).hexdigest()[:16]
    judge = _found_or_new(campaign, token, participant, digest)
    return judge if judge.token == token else _go_on_with(token, judge)


def _known_as(campaign: Campaign, participant: str) -> Judge | None:
    return campaign.judges.filter(participant__iexact=participant).first()


@transaction.atomic
def _found_or_new(campaign: Campaign, token: str, participant: str, session_digest: str) -> Judge:
    campaign = Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
    judges = campaign.judges
    judge = _known_as(campaign, participant) if participant else judges.filter(token=token).first()
    if judge is None:
        if not has_room(campaign):
            raise NoPlaceLeft
        judge = invite_judge(campaign, enrolled_by_open_link=True, participant=participant)
        # It is never set later, or a made-up session would shut out a participant who has none.
        judge.token, judge.session_digest = token, session_digest
        judge.save(update_fields=["token", "session_digest"])
    if judge.session_digest not in ("", session_digest):
        raise WrongSession("This participant must come with the session id that they had.")
    return judge


@transaction.atomic
def _go_on_with(token: str, judge: Judge) -> Judge:
    """Give a participant on another device a link that replaces their last one.

    An id is no secret. So this link cannot read what earlier ones sent, and they stop working.
    """
    judge = Judge.objects.select_for_update(no_key=True).get(pk=judge.pk)
    if judge.token is None:
        raise NoPlaceLeft
    judge.token, judge.may_audit = token, False
    judge.sealed_up_to = judge.judgements.aggregate(last=Max("id", default=0))["last"]
    judge.save(update_fields=["token", "may_audit", "sealed_up_to"])
    return judge
