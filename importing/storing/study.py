"""Carry out a plan.

A small one takes one transaction. A large one goes in short ones, so that judges can go on saving:
its new datasets stay hidden, and its campaigns show no results, until the last of them.
"""

import uuid
from contextlib import nullcontext
from datetime import timedelta

from django.db import IntegrityError
from django.db.models import Q
from django.utils import timezone

from annotation.corrections.texts import correct
from annotation.models import Campaign
from corpora.changes import dataset_changed
from corpora.datasets.deleting import erase_dataset
from corpora.datasets.editing import MAX_NAME
from corpora.models import Dataset
from evaluation.frames.snapshot import settings_of
from evaluation.models import ScoringOptions
from evaluation.scoring.external import scores_changed
from ground.errors import InputError
from importing.choices import Choices
from importing.planning.plan import PartPlan, Plan
from importing.planning.targets import DRAFT, UNKNOWN_LANGUAGE
from importing.storing.progress import STORING, Batch, StoringProgress
from importing.storing.ratings import RatingWriter, begin_campaign, finish_campaign
from importing.storing.scores import write_scores
from importing.storing.texts import TextWriter

MOST_ROWS_AT_ONCE = 10_000
_ABANDONED_AFTER = timedelta(days=1)
_DISCARDED = f"{DRAFT}discarded "


def store(plan: Plan, batch: Batch) -> None:
    """Afterwards the plan's datasets, campaigns and metrics are the stored ones."""
    is_small = sum(part.rows() for part in plan.parts) <= MOST_ROWS_AT_ONCE
    total = sum(part.steps() for part in plan.parts)
    progress = StoringProgress((lambda **_: nullcontext()) if is_small else batch, total)
    writers = [_PartWriter(part, plan.choices, progress) for part in plan.parts]
    try:
        with batch(done=total, total=total, message=STORING) if is_small else nullcontext():
            for writer in writers:
                writer.begin()
            for writer in writers:
                writer.write()
            with progress.batch(0):
                for writer in writers:
                    writer.finish()
    except BaseException as error:
        for writer in () if is_small else writers:
            writer.give_up()
        if isinstance(error, IntegrityError):
            message = "Someone else changed the same data during the import. Import again."
            raise InputError(message) from None
        raise


class _PartWriter:
    def __init__(self, part: PartPlan, choices: Choices, progress: StoringProgress) -> None:
        self.part, self.choices, self.progress = part, choices, progress
        self.dataset, self.name, self.is_new = part.dataset, part.dataset.name, not part.dataset.pk
        self.draft_name = f"{DRAFT}{self.name}"[:MAX_NAME]
        self.row = Dataset.objects.filter(pk=part.dataset.pk)
        ratings = part.ratings
        is_unfinished = ratings and ratings.campaign.state == Campaign.State.PREPARING
        has_news = ratings and (ratings.rows() or ratings.file.judge_attributes)
        self.ratings = ratings if is_unfinished or has_news else None

    def begin(self) -> None:
        if self.is_new:
            self._clear_drafts()
        with self.progress.batch(0):
            if self.is_new:
                self._make_draft()
            if self.ratings:
                begin_campaign(self.ratings)

    def write(self) -> None:
        part, by = self.part, self.choices.by

        def report(done: int, total: int) -> None:
            with self.progress.batch(0):
                pass

        if part.texts.changes:
            correct(self.dataset, part.texts.changes, by=by, progress=report)
        texts = TextWriter(self.dataset, part)
        texts.write(self.progress)
        if self.ratings:
            RatingWriter(self.ratings, texts.segments, texts.systems, by).write(self.progress)
        for scores in part.scores:
            write_scores(self.dataset, scores, texts.segments, texts.systems, self.progress)

    def finish(self) -> None:
        dataset, choices = self.dataset, self.choices
        if self.ratings:
            finish_campaign(self.ratings.campaign)
        fields = {
            n: getattr(dataset, n) for n in ("source_language", "target_language", "has_text")
        }
        is_changed = bool(self.part.texts.rows()) or not self.row.filter(**fields).exists()
        facts = "origin", "licence", "seen_in_training"
        fields |= {name: getattr(choices, name) for name in facts if getattr(choices, name)}
        if self.is_new:
            fields |= {"name": self.name, "is_ready": True}
        if not self.row.filter(name=self.draft_name if self.is_new else self.name).update(**fields):
            raise InputError(f'"{self.name}" was changed by someone else meanwhile. Import again.')
        dataset.refresh_from_db()
        if choices.tokeniser and choices.tokeniser != settings_of(dataset).tokeniser:
            ScoringOptions.objects.update_or_create(
                dataset=dataset, defaults={"tokeniser": choices.tokeniser}
            )
            is_changed = True
        if is_changed:
            dataset_changed(dataset, start_jobs=self._can_be_checked())
        if any(scores.values for scores in self.part.scores):
            scores_changed(dataset)

    def give_up(self) -> None:
        """What was added to an older dataset stays, and the same import completes it."""
        if self.is_new:
            if draft := self.row.filter(is_ready=False).first():
                erase_dataset(draft)
        elif self.row.filter(is_ready=True).exists():
            dataset_changed(self.dataset, start_jobs=self._can_be_checked())

    def _can_be_checked(self) -> bool:
        languages = self.dataset.source_language, self.dataset.target_language
        return self.dataset.has_text and UNKNOWN_LANGUAGE not in languages

    def _make_draft(self) -> None:
        dataset, corpus = self.dataset, self.part.texts.corpus
        dataset.name, dataset.is_ready, dataset.origin = self.draft_name, False, corpus.origin
        if corpus.is_widely_trained_on:
            dataset.seen_in_training = Dataset.SeenInTraining.POSSIBLY
        dataset.is_model_written = bool(self.ratings and self.ratings.file.is_model_written)
        dataset.save()
        self.row = Dataset.objects.filter(pk=dataset.pk)

    def _clear_drafts(self) -> None:
        """Erase what killed imports left. Renaming one first stops any that is still running."""
        drafts = self.dataset.project.datasets.filter(is_ready=False, name__startswith=DRAFT)
        in_the_way = Q(name=self.draft_name) | Q(created_at__lt=timezone.now() - _ABANDONED_AFTER)
        if self.ratings:
            in_the_way |= Q(campaigns__name=self.ratings.campaign.name)
        for draft in drafts.filter(in_the_way).distinct():
            if drafts.filter(pk=draft.pk).update(name=f"{_DISCARDED}{uuid.uuid4()}"):
                erase_dataset(draft)
