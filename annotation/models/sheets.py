from django.db import models

from annotation.models.campaigns import Item
from annotation.models.judges import Judge


class SheetEntry(models.Model):
    """An entry is a screen on a judge's rating sheets, where it has a row for each translation."""

    judge = models.ForeignKey(Judge, models.CASCADE, related_name="sheet_entries", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="sheet_entries")
    code = models.CharField(max_length=20, unique=True)
    """Its rows carry this code, which nobody can work out for another judge."""
    rubric = models.CharField(max_length=8)
    consent_stamp = models.CharField(max_length=8, blank=True)
    judgement_key = models.UUIDField(null=True)
    """This is the judgement that a sheet last gave, and that a changed row replaces."""
    content = models.CharField(max_length=16, blank=True)
    """A digest of that judgement shows whether the rows have changed since."""
    files = models.JSONField(default=list)
    """These are digests of the files that it was read from, so that an old one undoes nothing."""
    saved_at = models.DateTimeField(null=True)
    """The newest of those files was saved then, by the clock of the judge's device."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["judge", "item", "rubric"], name="one_sheet_entry")
        ]
