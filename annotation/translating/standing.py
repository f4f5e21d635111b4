"""Say where each segment stands, from its drafts and their ratings as they are now.

No verdict is stored, so a change of mind, an exclusion or a corrected source needs no undoing.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.db.models import QuerySet, TextChoices

from annotation.drafts import Loop
from annotation.kinds.registry import kind_of
from annotation.models import Answer, Campaign, Draft, Item, Judge, made_as
from annotation.ratings import counted_answers
from corpora.models import Segment
from ground.batching import batched


class Outcome(TextChoices):
    WAITING = "waiting", "Waiting for a rating"
    FAILED_CHECKS = "failed-checks", "Failed a check"
    RATED_LOW = "rated-low", "Rated too low"
    PASSED = "passed"
    ACCEPTED = "accepted", "Accepted by a researcher"
    REPLACED = "replaced", "Changed by its translator"
    OUT_OF_TURN = "out-of-turn", "Came out of turn"
    VOID = "void", "Its source was corrected, or its translator excluded"


class Stage(TextChoices):
    TO_TRANSLATE = "to-translate", "To translate"
    TO_RATE = "to-rate", "To rate"
    RETURNED = "returned", "Sent back"
    ACCEPTED = "accepted"
    FAILED = "failed", "Out of rounds"


FAILURES = (Outcome.FAILED_CHECKS, Outcome.RATED_LOW)


@dataclass
class DraftRating:
    judge: Judge
    comment: str
    score: float
    """This is the lowest of its scales, each as a percentage of the way from worst to best."""
    tags: dict[str, str]
    """This gives the names of the chosen tags, by their keys."""


@dataclass
class Step:
    draft: Draft
    rating: DraftRating | None
    outcome: Outcome

    @property
    def text(self) -> str:
        return self.draft.answer.text

    @property
    def translator(self) -> Judge:
        return self.draft.answer.judgement.judge


@dataclass
class Standing:
    segment: Segment
    rounds: int
    steps: list[Step]

    def having(self, *outcomes: Outcome) -> list[Step]:
        return [step for step in self.steps if step.outcome in outcomes]

    @property
    def latest(self) -> Step | None:
        """This is the draft that was accepted, or else the last one that counts."""
        accepted = self.having(Outcome.ACCEPTED) or self.having(Outcome.PASSED)
        return next(reversed(accepted or self.having(Outcome.WAITING, *FAILURES)), None)

    @property
    def has_later_draft(self) -> bool:
        """A translator may correct a draft after it was accepted, and the researcher decides."""
        return bool(self.steps) and self.steps[-1].outcome == Outcome.OUT_OF_TURN

    @property
    def stage(self) -> Stage:
        if (latest := self.latest) is None:
            return Stage.TO_TRANSLATE
        if latest.outcome in FAILURES:
            return Stage.RETURNED if len(self.having(*FAILURES)) < self.rounds else Stage.FAILED
        return Stage.TO_RATE if latest.outcome == Outcome.WAITING else Stage.ACCEPTED


def standings(campaign: Campaign, segment_ids: Collection[int] | None = None) -> Iterator[Standing]:
    """Go through the campaign's segments that are in use, or those among these, in order."""
    if not campaign.is_translating:
        return
    loop = Loop(**campaign.loop)
    work = campaign.items.exclude(made_as(Item.Kind.PRACTICE))
    if segment_ids is not None:
        work = work.filter(segment__in=segment_ids)
    segments = Segment.in_use.filter(id__in=work.values("segment")).order_by("position")
    for batch in batched(segments, 500):
        ratings, steps = _ratings(campaign, batch), defaultdict(list)
        drafts = drafts_of(campaign).filter(answer__judgement__item__segment__in=batch)
        related = "answer__judgement__item", "answer__judgement__judge"
        sources = {segment.id: segment.source for segment in batch}
        for draft in drafts.select_related(*related).order_by("id"):
            rating, segment_id = ratings.get(draft.id), draft.answer.judgement.item.segment_id
            outcome = _outcome(draft, rating, loop, sources[segment_id])
            steps[segment_id].append(Step(draft, rating, outcome))
        yield from (Standing(segment, loop.rounds, steps[segment.id]) for segment in batch)


def drafts_of(campaign: Campaign) -> QuerySet[Draft]:
    return Draft.objects.filter(answer__judgement__item__campaign=campaign)


def _outcome(draft: Draft, rating: DraftRating | None, loop: Loop, source: str) -> Outcome:
    judgement = draft.answer.judgement
    if draft.accepted_by and draft.accepted_source == source:
        return Outcome.ACCEPTED
    if judgement.judge.is_excluded or judgement.item.kind == Item.Kind.WITHDRAWN:
        return Outcome.VOID
    if not draft.number:
        return Outcome.OUT_OF_TURN
    if draft.failed_checks:
        return Outcome.FAILED_CHECKS
    if rating:
        return Outcome.PASSED if rating.score >= loop.pass_mark else Outcome.RATED_LOW
    return Outcome.WAITING if judgement.is_current else Outcome.REPLACED


def _ratings(campaign: Campaign, segments: list[Segment]) -> dict[int, DraftRating]:
    """Give each draft's rating by the draft's id. Of several judges, the strictest decides."""
    answers = counted_answers(campaign).filter(
        judgement__item__segment__in=segments, judgement__item__passage__isnull=False
    )
    given: dict[int, list[Answer]] = defaultdict(list)
    related = "criterion", "judgement__item", "judgement__judge"
    for answer in answers.select_related(*related).order_by("id"):
        if not answer.judgement.item.layout.get("writes"):
            given[answer.judgement_id].append(answer)
    rated = [(own[0].judgement.item.layout["draft"], _rating(own)) for own in given.values()]
    return dict(sorted(rated, key=lambda pair: -pair[1].score))


def _rating(answers: list[Answer]) -> DraftRating:
    scores = []
    tags: dict[str, str] = {}
    for answer in answers:
        kind = kind_of(answer.criterion)
        tags |= {key: kind.option_names[key] for key in answer.choices or ()}
        lowest, highest = kind.bounds(1)
        if answer.value is not None and lowest is not None and highest is not None:
            worst = highest if answer.criterion.lower_is_better else lowest
            scores.append(100 * abs(answer.value - worst) / (highest - lowest))
    judgement = answers[0].judgement
    return DraftRating(judgement.judge, judgement.comment, min(scores, default=0), tags)
