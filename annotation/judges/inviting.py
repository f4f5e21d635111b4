"""Give judges their links, and take them back."""

import secrets
from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import F

from annotation.limits import check_and_save, refuse_if_imported
from annotation.models import Campaign, Judge
from annotation.seats import lock_work, release_reserves, release_seats
from annotation.varieties import VARIETY
from ground.accounts.models import User
from ground.errors import InputError
from ground.storable import is_storable

MOST_INVITED_AT_ONCE = 200
LONGEST_NAME = 200
MOST_TAGS = 50


def new_token() -> str:
    # The token is hex, because chat apps drop a final - or _ from a link, or read _..._ as italics.
    return secrets.token_hex(16)


def checked_label(name: str) -> str:
    if len(name) > LONGEST_NAME:
        raise InputError(f"A judge’s label can have up to {LONGEST_NAME} characters.")
    return name.strip()


def tag_name(typed: str) -> str:
    return VARIETY if typed.strip().lower() == VARIETY else typed.strip()


def checked_tags(tags: Mapping[str, str]) -> dict[str, str]:
    tags = {tag_name(name): value.strip() for name, value in tags.items()}
    for name, value in tags.items():
        is_short = max(len(name), len(value)) <= LONGEST_NAME
        if not (name and value and is_short and is_storable(name + value)) or ":" in name:
            raise InputError("Give each tag a short name and a value, such as variety: pt-BR.")
    if len(tags) > MOST_TAGS:
        raise InputError(f"A judge can have up to {MOST_TAGS} tags.")
    return tags


@transaction.atomic
def invite_judge(campaign: Campaign, name: str = "", **fields: object) -> Judge:
    refuse_if_imported(campaign)
    name = checked_label(name)
    # The update takes the row's lock, so that two invitations never get one number.
    Campaign.objects.filter(id=campaign.id).update(judges_invited=F("judges_invited") + 1)
    campaign.refresh_from_db(fields=["judges_invited"])
    return campaign.judges.create(
        name=name, pseudonym=f"J{campaign.judges_invited:02}", token=new_token(), **fields
    )


@transaction.atomic
def invite_judges(campaign: Campaign, names: Sequence[str], **fields: object) -> list[Judge]:
    if not 0 < len(names) <= MOST_INVITED_AT_ONCE:
        raise InputError(f"Invite from 1 to {MOST_INVITED_AT_ONCE} judges at a time.")
    _share_researchers_work(campaign)
    return [invite_judge(campaign, name, **fields) for name in names]


def _share_researchers_work(campaign: Campaign) -> None:
    """A researcher who tried the campaign while alone in it may have fetched all of it ahead."""
    for judge in campaign.judges.exclude(user=None):
        release_reserves(judge)


def own_judge(campaign: Campaign, user: User) -> Judge:
    """Give the judge as whom a researcher rates their own campaign, the same one each time."""
    with transaction.atomic():
        Campaign.objects.select_for_update(no_key=True).get(id=campaign.id)
        judge = campaign.judges.filter(user=user).first()
        judge = judge or invite_judge(campaign, user.get_username(), user=user)
    if judge.token is None:
        renew_link(judge)
    return judge


@transaction.atomic
def revoke_link(judge: Judge) -> None:
    """Their ratings stay. The passages that they had not finished go to other judges."""
    lock_work(judge.campaign)
    judge.token = None
    judge.save(update_fields=["token"])
    release_seats(judge)


def renew_link(judge: Judge) -> None:
    """The old link stops working. The new one carries on where the judge left off."""
    refuse_if_imported(judge.campaign)
    judge.token = new_token()
    judge.save(update_fields=["token"])


def set_open_link(campaign: Campaign, cap: int) -> None:
    """Let up to `cap` judges enrol themselves. 0 ends the link; those who enrolled stay."""
    refuse_if_imported(campaign)
    campaign.join_cap = cap
    campaign.join_token = (campaign.join_token or new_token()) if cap else None
    check_and_save(campaign, "join_cap", "join_token")
    if cap:
        _share_researchers_work(campaign)
