from django.db import models
from django.db.models import Q
from django.utils import timezone

from corpora.models.datasets import Dataset, Segment


class References(models.QuerySet["Reference"]):
    def in_use(self) -> "References":
        """Each one's latest version, unless the audit has excluded it."""
        return self.filter(is_current=True).exclude(status=Reference.Status.EXCLUDED)


class Reference(models.Model):
    """One version of a reference. A correction is a new row."""

    project_path = "segment__dataset__project"

    class Status(models.TextChoices):
        UNREVIEWED = "unreviewed"
        ACCEPTED = "accepted"
        CORRECTED = "corrected"
        EXCLUDED = "excluded"

    class Origin(models.TextChoices):
        UPLOADED = "", "Uploaded"
        TRANSLATED = "translated", "Translated by a judge"
        POST_EDIT = "post-edit", "Post-edit of a system’s output"

    segment = models.ForeignKey(Segment, models.CASCADE, related_name="references", db_index=False)
    label = models.CharField(max_length=200, default="reference")
    """Tells a segment's references apart: usually the column or file that it came from."""
    variety = models.CharField(max_length=50, blank=True)
    origin = models.CharField(max_length=10, choices=Origin, blank=True)
    favours = models.JSONField(default=list)
    """A post-edit was made from the output of the systems with these ids."""
    version = models.PositiveIntegerField(default=1)
    is_current = models.BooleanField(default=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.UNREVIEWED)
    text = models.TextField()
    original_text = models.TextField(blank=True)
    """The text as received, where Zawgyi was converted."""
    register = models.CharField(max_length=10, blank=True)
    reviewed_by = models.CharField(max_length=400, blank=True)
    """A researcher's user name, or a judge's pseudonym and campaign."""
    reviewed_at = models.DateTimeField(null=True)
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = References.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["segment", "label", "version"], name="one_reference_per_version"
            ),
            models.UniqueConstraint(
                fields=["segment", "label"],
                condition=Q(is_current=True),
                name="one_current_reference",
            ),
        ]
        indexes = [
            models.Index(fields=["segment"], condition=~Q(status="unreviewed"), name="reviewed"),
            models.Index(fields=["segment"], condition=Q(origin="post-edit"), name="post_edits"),
        ]


def references_in_use(dataset: Dataset) -> References:
    return Reference.objects.in_use().filter(segment__dataset=dataset, segment__is_set_aside=False)
