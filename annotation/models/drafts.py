from django.db import models

from annotation.models.judgements import Answer
from corpora.models import Reference


class Draft(models.Model):
    """A draft is a judge's translation or post-edit, as a text that may become a reference."""

    project_path = "answer__criterion__campaign__project"

    answer = models.OneToOneField(Answer, models.CASCADE, related_name="draft")
    number = models.PositiveSmallIntegerField(default=0)
    """This is its round, from 1. It is 0 for a post-edit, and for a draft that came out of turn."""
    flags = models.JSONField(default=list)
    """Each has a `check`, a `detail` for the researcher, and any `text` that it points at."""
    checks_not_run = models.JSONField(default=list)
    """These had nothing to compare it with."""
    failed_checks = models.BooleanField(default=False)
    accepted_by = models.CharField(max_length=400, blank=True)
    """This researcher accepted it, whatever the checks and judges said."""
    accepted_source = models.TextField(blank=True)
    """The acceptance holds while the segment has this source."""
    reference = models.OneToOneField(Reference, models.SET_NULL, null=True, related_name="draft")
