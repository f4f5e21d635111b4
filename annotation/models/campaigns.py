import uuid
from collections.abc import Mapping
from typing import Any

from django.db import models
from django.utils import timezone

from corpora.models import Dataset, Segment, System
from ground.accounts.models import Project

TRANSLATE = "translate"
MEANT = "meant"


class Campaign(models.Model):
    project_path = "project"

    class State(models.TextChoices):
        PREPARING = "preparing"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"
        DELETING = "deleting", "Being deleted"

    class Aim(models.TextChoices):
        ORDER = "order", "The order of all the systems"
        BEST = "best", "Which system is best"

    project = models.ForeignKey(Project, models.CASCADE, related_name="campaigns")
    dataset = models.ForeignKey(Dataset, models.RESTRICT, related_name="campaigns")
    name = models.CharField(max_length=200)
    protocol = models.CharField(max_length=30)
    """This names the preset that the rubric began as."""
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    systems = models.ManyToManyField(System, related_name="campaigns")
    is_ranking = models.BooleanField(default=False)
    """An answer means something only beside the others on its screen."""
    systems_per_screen = models.PositiveSmallIntegerField(default=1)
    """Up to this many different translations of a segment share one screen."""
    marks_differences = models.BooleanField(default=False)
    passage_per_page = models.BooleanField(default=False)
    """On a wide screen, a passage's segments are rated on one page."""
    prefill_from = models.CharField(max_length=100, blank=True)
    """Screens open with the errors that this found: "checks", or the key of a metric."""
    judges_per_item = models.PositiveSmallIntegerField(default=1)
    budget = models.PositiveIntegerField(null=True, blank=True)
    """Judges rate at most this many translations, apart from controls, repeats and practice."""
    aim = models.CharField(max_length=10, choices=Aim, default=Aim.ORDER)
    overlap = models.FloatField(default=0)
    """A second judge also rates this share of the segments."""
    settled_at = models.DateTimeField(null=True, blank=True)
    """The best system was found at this time, and judges were told that they can stop."""
    sample_size = models.PositiveIntegerField(null=True, blank=True)
    """The campaign should hold this many segments. None means all of them."""
    samples_documents = models.BooleanField(default=False)
    sample_tag = models.CharField(max_length=500, blank=True)
    """Only segments with this tag, written as `name:value`, are sampled."""
    seed = models.PositiveIntegerField(default=1)
    passage_length = models.PositiveSmallIntegerField(default=5)
    context_size = models.PositiveSmallIntegerField(default=2)
    """This many neighbouring sentences are shown on each side."""
    control_share = models.FloatField(default=0)
    repeat_share = models.FloatField(default=0)
    loop = models.JSONField(default=dict)
    """Where judges write references, this holds the settings of `annotation.drafts.Loop`."""
    followed_up_to = models.BigIntegerField(default=0)
    """That loop has acted on every judgement up to this id."""
    batches_built = models.PositiveIntegerField(default=0)
    """A batch of new items checks this count, to see if another was written in the meantime."""
    last_correction = models.BigIntegerField(default=0)
    """This is the id of the dataset's latest correction that changed any of the items."""
    restored_at = models.BigIntegerField(default=0)
    """It was last restored from a backup at this time, in milliseconds since 1970."""
    instructions = models.TextField(blank=True)
    consent_text = models.TextField(blank=True)
    content_warning = models.TextField(blank=True)
    burmese = models.JSONField(default=dict)
    """This holds the researcher's own Burmese for the three texts above, by field name."""
    join_token = models.CharField(max_length=64, null=True, unique=True)
    """This is the secret in the open link, by which up to `join_cap` judges enrol themselves."""
    join_cap = models.PositiveIntegerField(default=0)
    participant_parameter = models.CharField(max_length=50, blank=True)
    """The open link's address gives each participant's id under this name."""
    work_limit = models.PositiveIntegerField(null=True, blank=True)
    """A judge who joined by the open link is given at most this many screens."""
    completion_code = models.CharField(max_length=100, blank=True)
    completion_url = models.CharField(max_length=500, blank=True)
    questions = models.JSONField(default=list)
    """Judges answer these before they start. Each is a `judges.questions.Question`."""
    varieties = models.JSONField(default=list)
    """Judges of these varieties share every passage's seats evenly."""
    judges_invited = models.PositiveIntegerField(default=0)
    """This count numbers the pseudonyms, so that an erased judge's is never given to another."""
    imported_from = models.CharField(max_length=20, blank=True)
    """If the ratings were made elsewhere, this names the format of their file."""
    is_carried_on = models.BooleanField(default=False)
    """Its ratings were imported, and it has since been opened to judges here."""
    references_were_shown = models.BooleanField(default=False)
    """A judge has seen a reference, so none can be added as blind any more."""
    is_simulated = models.BooleanField(default=False)
    revision = models.PositiveIntegerField(default=0)
    """It rises with every change but a judgement, ruling or exclusion: see `annotation.changes`."""
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_campaign_per_name")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_translating(self) -> bool:
        return self.protocol == TRANSLATE

    @property
    def is_only_imported(self) -> bool:
        return bool(self.imported_from) and not self.is_carried_on

    @property
    def prefills(self) -> bool:
        """Imported ratings keep the label, but the errors that their judges saw are not here."""
        return bool(self.prefill_from) and not self.imported_from

    @property
    def keeps_columns(self) -> bool:
        """Each column of a page is one system's, so a text may be rated on two pages.

        A budget does not pay for that, and a rank is only of its own row.
        """
        return self.passage_per_page and not self.is_ranking and self.budget is None

    @property
    def rates_single_segments(self) -> bool:
        """Its segments are spread out, and only the sources of their neighbours are shown."""
        return self.budget is not None and not self.samples_documents


class Round(models.Model):
    """In a round, the systems that may still be the best are rated on the next segments."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    systems = models.ManyToManyField(System, related_name="rounds")
    allowance = models.PositiveIntegerField()
    """This is its part of the budget."""
    is_built = models.BooleanField(default=False)
    is_last = models.BooleanField(default=False)
    """The budget or the segments ran out after it."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="one_round_per_number")
        ]


class Pool(models.Model):
    """A campaign with a budget drew segments from these, with equal chances.

    It gains another if it draws again after the dataset or its own systems have changed.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pools")
    segment_ids = models.JSONField()
    """They are in ascending order. Some may since have been set aside or deleted."""


class Passage(models.Model):
    """A passage is a run of segments that one judge takes whole, for every system."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="passages", db_index=False)
    position = models.PositiveIntegerField()
    round = models.PositiveSmallIntegerField(default=0)
    least_seats = models.PositiveSmallIntegerField(default=1)
    """It is 2 in the overlap, which two judges rate even where each item has only one."""
    author = models.ForeignKey(
        "Judge", models.SET_NULL, null=True, related_name="+", db_index=False
    )
    """This judge wrote the passage's translations, and so is never given it."""
    free_seats = models.PositiveSmallIntegerField()
    """The assignments imply this count. It is stored so that claiming never scans them."""
    size = models.PositiveIntegerField(default=0)
    """The number of items is stored, so that counting progress never scans them."""
    last_correction = models.BigIntegerField(default=0)
    """A phone that fetched the passage before this correction is sent it again."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "position"], name="one_passage_per_place")
        ]
        indexes = [
            models.Index(
                fields=["campaign", "position"],
                condition=models.Q(free_seats__gt=0),
                name="passages_with_a_free_seat",
            )
        ]


class Item(models.Model):
    """An item is one screen that a judge answers."""

    project_path = "campaign__project"

    class Kind(models.TextChoices):
        REGULAR = "regular"
        PRACTICE = "practice"
        REPEAT = "repeat"
        CONTROL = "control"
        WITHDRAWN = "withdrawn"
        """Its text was corrected, or its segment set aside. Its layout keeps what it showed."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="items", db_index=False)
    passage = models.ForeignKey(Passage, models.CASCADE, null=True, related_name="items")
    """Practice items, imported ratings and rankings in which every system agrees have none."""
    segment = models.ForeignKey(Segment, models.RESTRICT, related_name="items")
    round = models.PositiveSmallIntegerField(default=0)
    """This is its round's number, which all of a segment's items share, or 0 without rounds."""
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    """The browser knows an item by this. Ids run in system order, and would give systems away."""
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.REGULAR)
    original = models.ForeignKey("self", models.CASCADE, null=True, related_name="copies")
    """A repeat or a control was made from this item."""
    layout = models.JSONField(default=dict)
    """This `screens.Layout` says which texts are shown. It is empty for imported ratings."""
    altered_text = models.TextField(blank=True)
    """A control shows this in place of the translation."""
    feedback = models.JSONField(default=dict)
    """This holds a practice item's expected answers and their explanation."""
    former_kind = models.CharField(max_length=10, choices=Kind, blank=True)
    former_passage = models.ForeignKey(
        Passage, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    """A withdrawn item remembers its passage, to take late answers and to be put back."""

    class Meta:
        indexes = [models.Index(fields=["campaign", "kind"])]


def made_as(kind: Item.Kind, path: str = "") -> models.Q:
    """Match the items of this kind, withdrawn or not, in a query that reaches them by `path`."""
    return models.Q(**{f"{path}kind": kind}) | models.Q(**{f"{path}former_kind": kind})


def translations_on(layout: Mapping[str, Any]) -> int:
    return len(layout.get("systems") or layout.get("texts") or ()) or 1


class Candidate(models.Model):
    """A candidate is a system's place on a screen. Systems with the same screen share a slot."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="candidates", db_index=False)
    slot = models.PositiveSmallIntegerField(default=0)
    system = models.ForeignKey(System, models.RESTRICT, related_name="candidates")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "system"], name="one_candidate")]


class FormerCandidate(models.Model):
    """A candidate whose ratings do not count, because they are of a text that it no longer has."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="former_candidates")
    slot = models.PositiveSmallIntegerField(default=0)
    system = models.ForeignKey(System, models.RESTRICT, related_name="former_candidates")
