"""Make references of accepted translations, and of post-edits."""

from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import F

from annotation.drafts import withdraw_references
from annotation.kinds.post_edit import PostEdit
from annotation.models import Answer, Campaign, Draft
from annotation.ratings import counted_answers, systems_by_screen
from annotation.translating.standing import drafts_of
from corpora.changes import dataset_changed
from corpora.findings.checking import lock_dataset
from corpora.formats.headers import reference_label
from corpora.formats.limits import MAX_CHARACTERS
from corpora.models import Reference, System
from ground.batching import batched
from ground.errors import InputError


def make_reference(draft: Draft, label: str, **fields: Any) -> None:
    """Call it under `lock_dataset`, and call `dataset_changed` afterwards.

    A reference that the segment already has under this label stays, and none is made.
    """
    answer = draft.answer
    text = {"text": answer.text.strip(), "original_text": answer.original_text}
    reference, is_new = Reference.objects.get_or_create(
        text | fields, segment_id=answer.judgement.item.segment_id, label=label, is_current=True
    )
    if is_new:
        draft.reference = reference
        draft.save()


def label_for(campaign: Campaign) -> str:
    """A translation campaign keeps to one label, which no other reference had when it began."""
    made = drafts_of(campaign).filter(reference__isnull=False)
    if own := made.values_list("reference__label", flat=True).first():
        return str(own)
    others = Reference.objects.filter(segment__dataset=campaign.dataset_id)
    taken = set(others.values_list("label", flat=True).distinct())
    return next(label for label in map(reference_label, count(1)) if label not in taken)


def promote_post_edits(campaign: Campaign, system: System) -> int:
    """Make a reference of each segment's first post-edit of the system, and count those it has.

    Doing it again follows the edits that were added or changed since.
    """
    if not campaign.criteria.filter(kind=PostEdit.name):
        raise InputError("This campaign does not ask for post-edits.")
    answers = counted_answers(campaign).filter(
        criterion__kind=PostEdit.name,
        judgement__item__candidates__system=system,
        judgement__item__candidates__slot=F("slot"),
    )
    first: dict[int, Answer] = {}
    for answer in answers.select_related("judgement__item").order_by("judgement__judge", "id"):
        if 0 < len(answer.text.strip()) <= MAX_CHARACTERS:
            first.setdefault(answer.judgement.item.segment_id, answer)
    systems, made = systems_by_screen(campaign), drafts_of(campaign).filter(reference__isnull=False)
    # The label outlasts a change of the system's name.
    earlier = made.filter(reference__favours=[system.id]).values_list("reference__label", flat=True)
    label = earlier.first() or f"post-edit of {system.name}"[:200]
    wanted = {answer.id for answer in first.values()}
    outdated = set(made.filter(reference__label=label).values_list("answer", flat=True)) - wanted
    if not (first or outdated):
        raise InputError(f"No translation by {system.name} has been post-edited in this campaign.")
    for ids in batched(outdated, 500):
        withdraw_post_edits(campaign, answer__in=ids)
    for batch in batched(first.values(), 100):
        with transaction.atomic():
            lock_dataset(campaign.dataset)
            done = set(made.filter(answer__in=batch).values_list("answer", flat=True))
            for answer in (each for each in batch if each.id not in done):
                make_reference(
                    Draft.objects.filter(answer=answer).first() or Draft(answer=answer),
                    label,
                    origin=Reference.Origin.POST_EDIT,
                    favours=systems[answer.judgement.item_id, answer.slot],
                )
            dataset_changed(campaign.dataset)
    given = made.values_list("reference__segment", "reference__favours")
    return len({segment for segment, favours in given if system.id in favours})


@transaction.atomic
def withdraw_post_edits(campaign: Campaign, **where: Any) -> int:
    lock_dataset(campaign.dataset)
    promoted = drafts_of(campaign).filter(reference__origin=Reference.Origin.POST_EDIT, **where)
    if withdrawn := withdraw_references(promoted):
        dataset_changed(campaign.dataset)
    return withdrawn
