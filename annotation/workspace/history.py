"""What a judge has done so far, as they may see it."""

from typing import Any
from uuid import UUID

from django.db.models import Count, Max, Prefetch, Q, QuerySet, Sum

from annotation.kinds.base import Given
from annotation.kinds.registry import kind_of
from annotation.models import Answer, Campaign, Item, Judge, Judgement, Span, made_as
from annotation.workspace.answers import rubric_version
from annotation.workspace.screens import screens_of
from corpora.models import Reference, System


class TooEarly(Exception):
    """Seeing a reference now would sway the ratings that are still to come."""


def work_done(judge: Judge) -> dict[str, Any]:
    """Controls and repeats are work like any other, and leaving them out would reveal them."""
    is_real = ~made_as(Item.Kind.PRACTICE, "item__")
    totals = _current(judge).aggregate(
        rated=Count("pk", filter=is_real & Q(skip_reason="")),
        skipped=Count("pk", filter=is_real & ~Q(skip_reason="")),
        milliseconds=Sum("active_ms", default=0),
        last_received_at=Max("received_at"),
    )
    totals["active_seconds"] = round(totals.pop("milliseconds") / 1000)
    return totals


def recent_answers(judge: Judge, limit: int) -> list[dict[str, Any]]:
    """Newest first, each in the form in which it can be changed and sent again."""
    criteria = list(judge.campaign.criteria.all())
    judgements = list(with_answers(_readable(judge)).order_by("-pk")[:limit])
    with_units = any(kind_of(criterion).needs_units for criterion in criteria)
    items = [each.item for each in judgements]
    screens = screens_of(items, judge.pk, judge.secret, with_units=with_units)
    rubric = {"rubric": rubric_version(criteria)}
    return [
        {"screen": screens[judgement.item_id], "judgement": as_sent(judgement) | rubric}
        for judgement in judgements
    ]


def with_answers(judgements: QuerySet[Judgement]) -> QuerySet[Judgement]:
    """Fetches all that `as_sent` reads."""
    answers = Answer.objects.select_related("criterion").order_by("pk")
    spans = Span.objects.order_by("pk")
    return judgements.select_related("item").prefetch_related(
        Prefetch("answers", answers), Prefetch("answers__spans", spans)
    )


def as_sent(judgement: Judgement) -> dict[str, Any]:
    names = ("key", "made_at", "skip_reason", "comment", "reports_reference", "active_ms")
    return {name: getattr(judgement, name) for name in names} | {
        "item": judgement.item.key,
        "answers": [_as_sent(answer) for answer in judgement.answers.all()],
    }


def distressing_sources(judge: Judge) -> list[str]:
    """The sentences that the judge's page must not show again, even as neighbours."""
    skipped = _readable(judge).filter(skip_reason=Judgement.SkipReason.DISTRESSING)
    return sorted(set(skipped.values_list("item__segment__source", flat=True)))


def shows_references(campaign: Campaign) -> bool:
    """Never where a reference is rated blind: showing it would identify that system."""
    return (
        not campaign.is_translating
        and not campaign.systems.filter(kind=System.Kind.REFERENCE).exists()
        and Reference.objects.filter(segment__dataset=campaign.dataset_id).exists()
    )


def note_references_shown(campaign: Campaign) -> None:
    """From now on no reference can be added as blind, because a judge might recognise it."""
    if not campaign.references_were_shown:
        Campaign.objects.filter(id=campaign.id).update(references_were_shown=True)


def references_for(judge: Judge, item_key: UUID) -> list[dict[str, str]]:
    """Raises Item.DoesNotExist unless the judge has answered the item."""
    answered = Item.objects.filter(judgements__judge=judge, judgements__is_current=True)
    item = answered.get(key=item_key)
    if item.passage_id is None or not shows_references(judge.campaign):
        return []
    versions = Item.objects.filter(passage=item.passage_id, segment=item.segment_id)
    if versions.exclude(judgements__judge=judge).exists():
        raise TooEarly
    shown = Reference.objects.in_use().filter(segment=item.segment_id).order_by("label")
    if shown:
        note_references_shown(judge.campaign)
    return [{"text": reference.text} for reference in shown]


def _current(judge: Judge) -> QuerySet[Judgement]:
    return Judgement.objects.filter(judge=judge, is_current=True)


def _readable(judge: Judge) -> QuerySet[Judgement]:
    return _current(judge).filter(pk__gt=judge.sealed_up_to)


def _as_sent(answer: Answer) -> dict[str, Any]:
    sent: dict[str, Any] = {"criterion": answer.criterion.key, "slot": answer.slot}
    if answer.not_applicable:
        return sent | {"not_applicable": True}
    kind = kind_of(answer.criterion)
    return sent | {kind.field_name: kind.as_sent(Given.of(answer))}
