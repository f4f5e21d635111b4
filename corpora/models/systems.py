from django.db import models
from django.utils import timezone

from corpora.models.datasets import Dataset, Segment, without_set_aside


class System(models.Model):
    project_path = "dataset__project"

    class Kind(models.TextChoices):
        IMPORTED = "imported"
        FETCHED = "fetched"
        COLLECTED = "collected", "Collected by hand"
        COMBINED = "combined"
        REFERENCE = "reference", "Reference, rated blind"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="systems", db_index=False)
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.IMPORTED)
    provider = models.CharField(max_length=50, blank=True)
    model = models.CharField(max_length=500, blank=True)
    options = models.JSONField(default=dict)
    variety = models.CharField(max_length=50, blank=True)
    """The register or regional variety that it was asked for."""
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "name"], name="one_system_per_name")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def reference_label(self) -> str | None:
        """A system that is a reference, rated blind, stands for the one with this label."""
        return self.options.get("reference") if self.kind == self.Kind.REFERENCE else None


class Translation(models.Model):
    """A failure is no row. An empty output is a row."""

    system = models.ForeignKey(System, models.CASCADE, related_name="translations", db_index=False)
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="translations")
    text = models.TextField(blank=True)
    original_text = models.TextField(blank=True)
    """The text as received, where Zawgyi was converted."""
    register = models.CharField(max_length=10, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["system", "segment"], name="one_translation")
        ]


def translations_in_use(system: System) -> models.QuerySet[Translation]:
    return without_set_aside(system.translations.all(), system.dataset_id)
