"""Bring a dataset's findings and register tags up to date, looking only at what has changed."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from django.db import IntegrityError, transaction

from corpora.checks.registry import CHECKS, CHECKS_VERSION
from corpora.checks.segments import Question, Rules, Text, Verdict
from corpora.checks.terms import TermList
from corpora.datasets.batches import batches_of_ids
from corpora.findings.arrays import findings_changed
from corpora.findings.reviews import undismissed
from corpora.findings.texts import (
    StoredText,
    fingerprint,
    key_of,
    load_texts,
    stored_fingerprints,
)
from corpora.models import CheckedSegment, Dataset, Finding, Reference, Segment, Translation
from corpora.text.cleaning import CLEANING_VERSION
from ground.batching import batched
from ground.bulk import insert_rows
from ground.cores import spread

BATCH = 250
_ATTEMPTS = 3
_MODELS: dict[str, type[Segment | Reference | Translation]] = {
    "source": Segment,
    "reference": Reference,
    "translation": Translation,
}
_FINDING_COLUMNS = (
    *("dataset_id", "segment_id", "about", "reference_id", "system_id"),
    *("name", "detail", "start", "end"),
)


@dataclass
class _Changes:
    """What is to be checked in a batch of segments, with their fingerprints before and after."""

    ids: Sequence[int]
    before: dict[int, dict[str, str]]
    after: dict[int, dict[str, str]] = field(default_factory=dict)
    texts: dict[int, list[StoredText]] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)


def check_dataset(dataset: Dataset, report: Callable[[int], None] = lambda done: None) -> None:
    """`report` is told how many segments are done after each batch, and may raise to stop."""
    if not dataset.has_text:
        return
    checker, batches, done = _Checker(dataset), batches_of_ids(dataset), 0

    def heartbeat() -> None:
        report(done)

    changed = map(checker.changes_in, batches)
    for changes, verdicts in spread(
        checker.rules.check, changed, len(batches), heartbeat, attrgetter("questions")
    ):
        checker.store(changes, verdicts)
        done += len(changes.ids)
        report(done)


def check_again(segment: Segment) -> None:
    """Check one segment now, whether or not its texts have changed."""
    CheckedSegment.objects.filter(segment=segment).delete()
    checker = _Checker(segment.dataset)
    changes = checker.changes_in([segment.id])
    checker.store(changes, checker.rules.check(changes.questions))


def rules_have_changed(dataset: Dataset) -> bool:
    """The last segment tells for all, because every run ends with it."""
    last = dataset.segments.order_by("position").values_list("id", flat=True).last()
    if last is None or not dataset.has_text:
        return False
    [segment] = load_texts([last])
    source, mark = next(segment.fingerprinted(_Checker(dataset).version))
    return stored_fingerprints([segment.id])[segment.id].get(source.key, mark) != mark


def lock_dataset(dataset: Dataset) -> None:
    """Whatever writes texts and findings together takes this first, so that none can deadlock."""
    list(Dataset.objects.select_for_update(no_key=True).filter(id=dataset.id).values("id"))


class _Checker:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        terms = sorted(dataset.project.terms.values_list("text", flat=True))
        languages = (dataset.source_language, dataset.target_language)
        self.rules = Rules(*languages, TermList(terms))
        self.version = fingerprint(CHECKS_VERSION, CLEANING_VERSION, *languages, *terms)

    def changes_in(self, ids: Sequence[int]) -> _Changes:
        changes = _Changes(ids, stored_fingerprints(list(ids)))
        for segment in load_texts(ids):
            marked = [(text, text.key, mark) for text, mark in segment.fingerprinted(self.version)]
            before, now = changes.before[segment.id], {key: mark for _, key, mark in marked}
            if now != before:
                texts = [text for text, key, mark in marked if before.get(key) != mark]
                changes.after[segment.id], changes.texts[segment.id] = now, texts
                contents = [text.content for text in texts]
                changes.questions.append(Question(segment.source.text, segment.outputs, contents))
        return changes

    def store(self, changes: _Changes, verdicts: list[dict[Text, Verdict]]) -> None:
        """If the batch has changed while it was being checked, it is read and checked again."""
        failures = 0
        while True:
            try:
                if _store(self.dataset, changes, verdicts):
                    return
            except IntegrityError:  # A system or a segment was deleted.
                failures += 1
                if failures >= _ATTEMPTS:
                    raise
            changes = self.changes_in(changes.ids)
            verdicts = self.rules.check(changes.questions)


def _store(dataset: Dataset, changes: _Changes, verdicts: list[dict[Text, Verdict]]) -> bool:
    """False if these segments were checked, set aside or deleted meanwhile: read them again."""
    if not changes.after:
        return True
    segment_ids = list(changes.after)
    # Judges wait for SQLite's one writer, so all that can be is made ready beforehand.
    findings: list[Finding] = []
    registers: dict[tuple[str, str], list[int]] = defaultdict(list)
    for (segment_id, texts), verdict_on in zip(changes.texts.items(), verdicts, strict=True):
        for text in texts:
            verdict = verdict_on[text.content]
            findings += _findings(dataset, segment_id, text, verdict)
            registers[text.about, verdict.register].append(text.row_id)
    fingerprints = [(pk, json.dumps(now)) for pk, now in changes.after.items()]
    with transaction.atomic():
        lock_dataset(dataset)
        if Segment.in_use.filter(id__in=segment_ids).count() < len(segment_ids):
            return False
        stored = stored_fingerprints(segment_ids)
        if any(stored[pk] != changes.before[pk] for pk in segment_ids):
            return False
        _delete_outdated(changes)
        rows = map(attrgetter(*_FINDING_COLUMNS), undismissed(dataset, findings))
        insert_rows(Finding, _FINDING_COLUMNS, rows)
        for (about, register), row_ids in registers.items():
            texts_of_kind = _MODELS[about].objects.filter(id__in=row_ids)
            texts_of_kind.exclude(register=register).update(register=register)
        columns = "segment_id", "fingerprints"
        insert_rows(CheckedSegment, columns, fingerprints, replace_on=columns[:1])
        findings_changed(dataset)
    return True


def _findings(
    dataset: Dataset, segment_id: int, text: StoredText, verdict: Verdict
) -> list[Finding]:
    return [
        Finding(
            dataset_id=dataset.id,
            segment_id=segment_id,
            about=text.about,
            reference_id=text.row_id if text.about == Finding.About.REFERENCE else None,
            system_id=text.system_id,
            name=name,
            detail=flag.detail,
            start=flag.start,
            end=flag.end,
        )
        for name, flag in verdict.flags
    ]


def _delete_outdated(changes: _Changes) -> None:
    findings = Finding.objects.filter(segment_id__in=list(changes.after), name__in=list(CHECKS))
    outdated = []
    for pk, segment_id, about, reference_id, system_id in findings.values_list(
        "id", "segment_id", "about", "reference_id", "system_id"
    ):
        key = key_of(about, system_id or reference_id or segment_id)
        now = changes.after[segment_id].get(key)
        if now is None or now != changes.before[segment_id].get(key):
            outdated.append(pk)
    for ids in batched(outdated, BATCH):
        Finding.objects.filter(id__in=ids).delete()
