"""How fast judges are and how much their ratings vary: measured in a pilot, or else guessed."""

import math

import numpy as np
from django.db.models import QuerySet

from annotation.kinds.registry import kind_of
from annotation.models import Campaign, Criterion, Item, Judgement, translations_on
from corpora.models import Dataset
from evaluation.frames.loading import CAMPAIGN_FRAME
from evaluation.stats.arrays import codes, joined
from evaluation.stats.power import Spread, spread_of

FEWEST_JUDGEMENTS = 20
MOST_JUDGEMENTS_TIMED = 2000

# These are guesses for one sentence, and the proposal says so wherever it uses them.
GUESSED_SECONDS = {"da": 20, "ranking": 15, "harm": 20, "esa": 45}
GUESSED_SECONDS |= {"meant": 60, "mqm": 90, "post-edit": 90}
USUAL_SECONDS = 35
CHARACTERS_IN_A_SENTENCE = 150
GUESSED_SHARE_OF_SCALE = 0.25
GUESSED_PENALTY_SPREAD = 5
GUESSED_LIKENESS = 0.05


def usual_pilot(dataset: Dataset, preset: str) -> Campaign | None:
    """The latest campaign on the dataset that has real ratings by the same protocol."""
    campaigns = dataset.campaigns.filter(protocol=preset, is_simulated=False)
    ready = campaigns.exclude(state__in=[Campaign.State.PREPARING, Campaign.State.DELETING])
    return next(
        (
            each
            for each in ready.order_by("-id")
            if _ratings(each)[FEWEST_JUDGEMENTS - 1 :].exists()
        ),
        None,
    )


def measured_seconds(pilot: Campaign, question: Criterion) -> float | None:
    """The mean active time for a translation, if the pilot asked this question too."""
    if not pilot.criteria.filter(key=question.key).exists():
        return None
    timed = _ratings(pilot).filter(active_ms__gt=0).order_by("-id")[:MOST_JUDGEMENTS_TIMED]
    rows = list(timed.values_list("active_ms", "item__layout"))
    if len(rows) < FEWEST_JUDGEMENTS:
        return None
    milliseconds = sum(time or 0 for time, _ in rows)
    return milliseconds / 1000 / sum(translations_on(layout) for _, layout in rows)


def guessed_seconds(preset: str, characters: float) -> float:
    sentences = max(characters / CHARACTERS_IN_A_SENTENCE, 1)
    return GUESSED_SECONDS.get(preset, USUAL_SECONDS) * sentences


def measured_spread(pilot: Campaign, criterion: Criterion) -> Spread | None:
    """It takes one rating of each translation, because most will have only one in the study."""
    frame = CAMPAIGN_FRAME.get(pilot)
    own = next((each for each in frame.criteria if each.key == criterion.key), None)
    if own is None or not len(ratings := frame.ratings[own.id].scored()):
        return None
    segments, rows = np.unique(ratings.segment, return_inverse=True)
    first = np.unique(codes(joined(rows, ratings.system)), return_index=True)[1]
    scores = np.full((len(segments), len(frame.systems)), np.nan)
    scores[rows[first], ratings.system[first]] = ratings.score[first]
    theirs, ours = _width(own), _width(criterion)
    stretch = ours / theirs if ours and theirs else 1
    return spread_of(scores * stretch, frame.clusters_of(segments))


def guessed_spread(criterion: Criterion, systems: int) -> Spread | None:
    if width := _width(criterion):
        return Spread(width * GUESSED_SHARE_OF_SCALE, GUESSED_LIKENESS)
    if kind_of(criterion).is_ranking:
        # Ranks given at random would differ by this much.
        return Spread(math.sqrt(systems * (systems + 1) / 6), GUESSED_LIKENESS)
    return Spread(GUESSED_PENALTY_SPREAD, GUESSED_LIKENESS) if criterion.weights else None


def _width(criterion: Criterion) -> float | None:
    if criterion.minimum is None or criterion.maximum is None:
        return None
    return criterion.maximum - criterion.minimum


def _ratings(campaign: Campaign) -> QuerySet[Judgement]:
    return Judgement.objects.filter(
        judge__campaign=campaign,
        judge__is_excluded=False,
        item__kind=Item.Kind.REGULAR,
        is_current=True,
        skip_reason="",
    )
