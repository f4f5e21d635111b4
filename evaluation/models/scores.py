from django.db import models

from corpora.models import Dataset, Segment, System


class ScoringOptions(models.Model):
    dataset = models.OneToOneField(Dataset, models.CASCADE, related_name="scoring_options")
    chrf_beta = models.PositiveSmallIntegerField(default=2)
    tokeniser = models.CharField(max_length=20, blank=True, default="")
    """This is the name of one of sacreBLEU's, or empty for the language's own."""
    terms = models.JSONField(default=list)
    """Lexical accuracy uses these. Each term holds every variety's words for one thing."""
    inputs = models.CharField(max_length=32, blank=True)
    """A digest of the data and settings that were last scored to the end."""


class DatasetMetric(models.Model):
    """A metric as it is applied to one dataset."""

    project_path = "dataset__project"

    class Kind(models.TextChoices):
        REFERENCE = "reference", "Against references"
        POST_EDIT = "post-edit", "From post-edits"
        LEARNED = "learned", "Learned from the judges"
        IMPORTED = "imported", "Imported"
        SIMILARITY = "similarity", "Against the source"
        OPINION = "opinion", "A model's opinion"
        NEURAL = "neural", "A neural metric"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="metrics", db_index=False)
    key = models.CharField(max_length=100)
    """The `metric` column of every table."""
    label = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=Kind)
    signature = models.TextField()
    higher_is_better = models.BooleanField(default=True)
    uses_references = models.BooleanField(default=True)
    digits = models.PositiveSmallIntegerField(default=3)
    parameters = models.JSONField(default=dict)
    """Its scorer is made with these: a model's name, a prompt, or learned weights."""
    inputs = models.CharField(max_length=32, blank=True)
    """A digest of the data and settings that its scores were last checked against."""
    version = models.PositiveIntegerField(default=0)
    """This rises whenever imported scores or a model's scores are stored."""

    is_current = False
    """`evaluation.frames.snapshot.take_snapshot` sets this."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "key"], name="one_metric_per_key")
        ]

    def __str__(self) -> str:
        return self.label


class SegmentScore(models.Model):
    metric = models.ForeignKey(DatasetMetric, models.CASCADE, related_name="scores", db_index=False)
    reference_set = models.CharField(max_length=60, blank=True)
    """This names the set of references that it is against. Empty means all that are in use."""
    system = models.ForeignKey(System, models.CASCADE, related_name="scores")
    segment = models.ForeignKey(Segment, models.CASCADE, related_name="scores")
    value = models.FloatField()
    counts = models.BinaryField()
    """Numbers that add up over segments to give a corpus score, as little-endian doubles."""
    fingerprint = models.BigIntegerField()
    """This is a hash of its texts and settings, so that only what changes is scored again."""
    is_stale = models.BooleanField(default=False)
    """Its texts have changed, but it was imported or came from a model, so it is kept."""
    detail = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["metric", "reference_set", "system", "segment"], name="one_segment_score"
            )
        ]
        indexes = [
            models.Index(fields=["metric"], condition=models.Q(detail__gt=""), name="naming_errors")
        ]
