from django.db import models

from corpora.models.datasets import Dataset


class KeptArray(models.Model):
    """Names a file of numbers that were worked out from the dataset, and can be again."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="arrays", db_index=False)
    subject = models.CharField(max_length=120)
    state = models.CharField(max_length=32)
    """A digest of what it was made from."""
    file = models.UUIDField()
    """Random, so that a database which was restored never finds another history's numbers."""
    parts = models.JSONField()
    """The name and the length of each run of rows."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "subject"], name="one_array")]
