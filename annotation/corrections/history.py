"""Corrections as a reader sees them, whether they are of a segment or of an imported score."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from django.db.models import QuerySet

from annotation.models import Answer, Judgement
from corpora.corrections import TEXTS, About
from corpora.models import Correction, Segment

SCORE = "score"


@dataclass(frozen=True)
class HistoryStep:
    about: str
    what: str
    before: str
    after: str
    made_by: str
    made_at: datetime
    segment: Segment | None
    system: int | None = None
    name: str = ""
    note: str = ""
    id: int | None = None

    @property
    def is_text(self) -> bool:
        return self.about in TEXTS

    @property
    def has_values(self) -> bool:
        return self.about not in (About.SET_ASIDE, About.DELETION)

    @property
    def sides(self) -> list[tuple[str, str, str]]:
        """The old value and the new, each in three parts, of which the middle one differs.

        They are cut at spaces, because markup inside a Burmese syllable would break its shape.
        """
        old, new = self.before.split(" "), self.after.split(" ")
        start = _words_shared(old, new)
        end = _words_shared(old[start:][::-1], new[start:][::-1])
        cut = [(w[:start], w[start : len(w) - end], w[len(w) - end :]) for w in (old, new)]
        return [(" ".join([*a, ""]), " ".join(b), " ".join(["", *c])) for a, b, c in cut]


def _words_shared(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))


def newest_first(corrections: QuerySet[Correction]) -> QuerySet[Correction]:
    return corrections.order_by("-id").prefetch_related("segment", "system")


def step_of(row: Correction) -> HistoryStep:
    what = {
        About.SOURCE: "Source",
        About.REFERENCE: "Reference" if row.name == "reference" else f"Reference “{row.name}”",
        About.TRANSLATION: f"Translation by {row.system}",
        About.TAG: f"Tag “{row.name}”",
        About.DOCUMENT: "Document",
        About.SET_ASIDE: "Set aside" if row.after else "Brought back",
        About.DELETION: f"Segment {row.name} deleted",
    }[About(row.about)]
    about = row.segment, row.system_id, row.name, row.note, row.id
    return HistoryStep(row.about, what, row.before, row.after, row.made_by, row.made_at, *about)


def history_of(segment: Segment) -> list[HistoryStep]:
    """Newest first."""
    steps = [*map(step_of, newest_first(segment.corrections.all())), *_score_steps(segment)]
    return sorted(steps, key=lambda step: step.made_at, reverse=True)


def _score_steps(segment: Segment) -> Iterator[HistoryStep]:
    """They are read from the judgements, so that erasing a judge leaves none of their scores."""
    judgements = Judgement.objects.filter(item__segment=segment).select_related("judge__campaign")
    judgements = judgements.prefetch_related("answers__criterion", "answers__spans")
    for new in judgements.exclude(corrected_by=""):
        old = judgements.filter(item=new.item_id, judge=new.judge_id, id__lt=new.id).latest("id")
        members = [
            *new.item.candidates.values_list("slot", "system__name"),
            *new.item.former_candidates.values_list("slot", "system__name"),
        ]
        later = {(answer.slot, answer.criterion_id): answer for answer in new.answers.all()}
        changes = [("Comment", 0, old.comment, new.comment)]
        for answer in old.answers.all():
            now = later.get((answer.slot, answer.criterion_id))
            changes.append((answer.criterion.name, answer.slot, _said(answer), _said(now)))
        for name, slot, before, after in changes:
            if before != after:
                systems = ", ".join(system for place, system in members if place == slot)
                what = f"{name} for {systems}, from {new.judge} in {new.judge.campaign}"
                yield HistoryStep(
                    SCORE, what, before, after, new.corrected_by, new.received_at, segment
                )


def _said(answer: Answer | None) -> str:
    if answer is None:
        return ""
    if answer.not_applicable:
        return "not applicable"
    number = "" if answer.value is None else f"{answer.value:.15g}"
    label = answer.criterion.labels.get(number, number) if answer.criterion.is_nominal else number
    marks = [f"“{span.text}” ({span.severity} {span.category})" for span in answer.spans.all()]
    return ", ".join(filter(None, [label, answer.text, *(answer.choices or ()), *marks]))
