"""A campaign's current answers as columns. Only those given since they were last kept are read.

The columns hold excluded judges' answers and no rulings, so that neither has them read again.
"""

from dataclasses import dataclass, field

import numpy as np
from django.db.models import OuterRef, QuerySet, Subquery

from annotation.changes import JudgementCount, count_judgements
from annotation.kinds.post_edit import PostEdit
from annotation.models import Campaign, Criterion, Judgement
from annotation.ratings import answer_columns, counted_answers
from corpora.models import Dataset, Translation
from evaluation.metrics import hter
from evaluation.metrics.base import CountingScorer, Sample, Settings
from ground.batching import batched
from ground.columns import Columns
from ground.derived.reading_once import once_per_reading
from ground.derived.store import Derived

MOST_JUDGEMENTS_CAUGHT_UP = 10_000
SECONDS_FOR_AN_ANSWER = 1 / 125_000
SECONDS_FOR_AN_EDIT = 1 / 2000
# Catching up on a few judgements is quicker than writing the columns out again.
SECONDS_WORTH_KEEPING = 0.016


@dataclass(frozen=True)
class Answers:
    columns: Columns
    rules: object
    count: JudgementCount
    judgements_read: int = field(compare=False)


def seconds_to_catch_up(campaign: Campaign) -> float:
    earlier = _usable_earlier(campaign, _rules(campaign))
    last = earlier.count.last_judgement if earlier else 0
    return _seconds_for(_judgements(campaign).filter(id__gt=last).count(), campaign)


def _seconds_for(judgements: int, campaign: Campaign) -> float:
    is_edit = (kind == PostEdit.name for (kind,) in campaign.criteria.values_list("kind"))
    return judgements * sum(SECONDS_FOR_AN_ANSWER + SECONDS_FOR_AN_EDIT * each for each in is_edit)


@once_per_reading
def _rules(campaign: Campaign) -> object:
    """Returns all that decides which number a stored answer gives."""
    criteria = list(campaign.criteria.values_list("id", "kind", "weights"))
    if all(kind != PostEdit.name for _, kind, _ in criteria):
        return criteria
    dataset = Dataset.objects.get(id=campaign.dataset_id)
    return criteria, dataset.revision, _edit_scorer(dataset).settings


def _usable_earlier(campaign: Campaign, rules: object) -> Answers | None:
    earlier = ANSWERS.earlier(campaign)
    return earlier if earlier and earlier.rules == rules else None


def _judgements(campaign: Campaign) -> QuerySet[Judgement]:
    return Judgement.objects.filter(judge__campaign=campaign)


def _catch_up(campaign: Campaign) -> Answers:
    rules = _rules(campaign)
    earlier, count = _usable_earlier(campaign, rules), count_judgements(campaign)
    if earlier:
        then, added = earlier.count, count.judgements - earlier.count.judgements
        newer = _judgements(campaign).filter(
            id__range=(then.last_judgement + 1, count.last_judgement)
        )
        items = list(newer.values_list("item", flat=True)[:MOST_JUDGEMENTS_CAUGHT_UP])
        # The numbers differ if there are too many, or if an older judgement has gone or appeared.
        # On Postgres, a judgement can become visible after one with a higher id.
        if len(items) == added:
            same, fresh = (
                ~np.isin(earlier.columns["item"], items),
                _read(campaign, list(set(items))),
            )
            columns = {name: np.append(earlier.columns[name][same], fresh[name]) for name in fresh}
            return Answers(columns, rules, count, added)
    return Answers(_read(campaign, None), rules, count, count.judgements)


def _read(campaign: Campaign, items: list[int] | None) -> Columns:
    table = answer_columns(campaign, items)
    table["edits"], table["length"] = np.full((2, len(table["answer"])), np.nan)
    if edited := list(campaign.criteria.filter(kind=PostEdit.name)):
        scorer = _edit_scorer(campaign.dataset)
        counts = _count_edits(campaign, edited, items, scorer)
        for row in np.flatnonzero(np.isin(table["answer"], list(counts))).tolist():
            own = counts[int(table["answer"][row])]
            table["value"][row] = scorer.from_counts(own)
            table["edits"][row], table["length"][row] = own[:2]
    return table


def _edit_scorer(dataset: Dataset) -> CountingScorer:
    return hter.scorer(Settings(dataset.target_language))


def _count_edits(
    campaign: Campaign, edited: list[Criterion], items: list[int] | None, scorer: CountingScorer
) -> dict[int, list[float]]:
    shown = Translation.objects.filter(
        segment=OuterRef("judgement__item__segment"),
        system__candidates__item=OuterRef("judgement__item"),
        system__candidates__slot=OuterRef("slot"),
    )
    answers = counted_answers(campaign, with_excluded=True)
    answers = answers.filter(criterion__in=edited, not_applicable=False)
    if items is not None:
        answers = answers.filter(judgement__item__in=items)
    rows = answers.values_list("id", "text", Subquery(shown.values("text")[:1]))
    samples = {
        answer: Sample(translation, (edit,))
        for answer, edit, translation in rows
        if translation is not None
    }
    scores = (
        s for batch in batched(samples.values(), scorer.batch_size) for s in scorer.score(batch)
    )
    return {answer: list(score.counts) for answer, score in zip(samples, scores, strict=True)}


ANSWERS: Derived[Answers] = Derived(
    "answers",
    _catch_up,
    version=lambda campaign: (_rules(campaign), count_judgements(campaign)),
    should_keep=lambda answers, campaign: (
        _seconds_for(answers.judgements_read, campaign) > SECONDS_WORTH_KEEPING
    ),
)
