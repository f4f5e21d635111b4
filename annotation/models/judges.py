import secrets

from django.db import models
from django.utils import timezone

from annotation.models.campaigns import Campaign
from ground.accounts.models import User


def new_secret() -> str:
    return secrets.token_hex(16)


class Judge(models.Model):
    project_path = "campaign__project"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="judges", db_index=False)
    name = models.CharField(max_length=200, blank=True)
    """This is the researcher's private label for the judge. It is in no export."""
    tags = models.JSONField(default=dict)
    """They describe the judge, as by their region or variety, and are in no export either."""
    participant = models.CharField(max_length=100, blank=True)
    """This is their id on a crowd platform. Only the payment table has it."""
    session_digest = models.CharField(max_length=16, blank=True)
    """If they came with a session id, whoever comes again with their id must have the same."""
    sealed_up_to = models.BigIntegerField(default=0)
    """Their present link cannot read the judgements up to this id, which an earlier link sent."""
    completed_at = models.DateTimeField(null=True)
    """They were given the completion code at this time, and get no more work."""
    language = models.CharField(max_length=10, blank=True)
    """Their invitation and rating sheet are in this language. Empty means the dataset decides."""
    pseudonym = models.CharField(max_length=20)
    token = models.CharField(max_length=64, null=True, unique=True)
    """This is the secret in their link. Revoked and imported judges have none."""
    secret = models.CharField(max_length=32, default=new_secret)
    """Their `workspace.tickets` are made from this. It never changes, and nobody is shown it."""
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="judges")
    """This is set when a researcher rates their own campaign."""
    enrolled_by_open_link = models.BooleanField(default=False)
    may_audit = models.BooleanField(default=False)
    is_excluded = models.BooleanField(default=False)
    exclusion_reason = models.TextField(blank=True)
    consented_at = models.DateTimeField(null=True)
    last_seen_at = models.DateTimeField(null=True)
    judgements_received = models.PositiveIntegerField(default=0)
    """Changes of mind count too, so a phone can tell that another device has sent something."""
    claimed_up_to = models.PositiveIntegerField(default=0)
    """The search for their next passage starts after this position."""
    draws_unicode = models.BooleanField(null=True)
    """This is their answer to the font check. False means that their phone garbles Burmese."""
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "pseudonym"], name="one_pseudonym")
        ]

    def __str__(self) -> str:
        return self.pseudonym
