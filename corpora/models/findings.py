from django.db import models
from django.utils import timezone

from corpora.models.datasets import Dataset, Segment
from corpora.models.references import Reference
from corpora.models.systems import System
from ground.accounts.models import Project


class Finding(models.Model):
    """A hint from an automatic check. Judges see none, unless their campaign prefills errors."""

    class About(models.TextChoices):
        SOURCE = "source"
        REFERENCE = "reference"
        TRANSLATION = "translation"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="findings", db_index=False)
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="findings")
    about = models.CharField(max_length=11, choices=About)
    reference = models.ForeignKey(Reference, models.CASCADE, null=True, related_name="findings")
    system = models.ForeignKey(System, models.CASCADE, null=True, related_name="findings")
    name = models.CharField(max_length=30)
    """The check that found it. Django reserves `check` on models."""
    detail = models.TextField()
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["dataset", "name", "about", "system"], name="findings_by_check"),
            models.Index(fields=["dataset", "segment"], name="findings_in_order"),
        ]


class Review(models.Model):
    """The researcher's own word on a text. It is no rating, and judges never see it."""

    project_path = "dataset__project"

    class Kind(models.TextChoices):
        TAG = "tag"
        CONFIRMED = "confirmed"
        DISMISSED = "dismissed"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="reviews")
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="reviews")
    about = models.CharField(max_length=11, choices=Finding.About)
    reference = models.ForeignKey(Reference, models.CASCADE, null=True, related_name="reviews")
    system = models.ForeignKey(System, models.CASCADE, null=True, related_name="reviews")
    kind = models.CharField(max_length=9, choices=Kind)
    name = models.CharField(max_length=100)
    """This is the kind of error, or the check whose findings are confirmed or dismissed."""
    note = models.TextField(blank=True)
    findings = models.JSONField(default=list)
    """Dismissed findings are deleted, so this copy of them is what an undo restores."""
    source = models.TextField()
    text = models.TextField()
    """The review is in force only while the source and the text are still these two."""
    made_by = models.CharField(max_length=400, blank=True)
    made_at = models.DateTimeField(default=timezone.now)


class CheckedSegment(models.Model):
    """What the checks last saw of a segment, so that they only look again at what has changed."""

    segment = models.OneToOneField(Segment, models.CASCADE, primary_key=True, related_name="+")
    fingerprints = models.JSONField(default=dict)
    """For each of its texts, a hash of everything that the text's findings depend on."""


class AbusiveTerm(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="terms", db_index=False)
    text = models.CharField(max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "text"], name="one_term")]
