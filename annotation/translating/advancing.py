"""Move segments on: check new drafts, hand out what each needs next, and make its reference.

Each step adds only what is missing, so it may be run on any segment at any time.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils import timezone

from annotation.building.neighbours import Neighbourhood
from annotation.changes import campaign_changed
from annotation.drafts import Loop, withdraw_references
from annotation.kinds.translation import OwnTranslation
from annotation.models import Answer, Assignment, Campaign, Draft, Item, Judgement, Passage
from annotation.ratings import counted_answers
from annotation.screens import Layout, first_screen
from annotation.seats import RETURN_LEASE, lock_work, recount_seats
from annotation.skips import extend_distressing_skips
from annotation.translating.checking import NEVER_WAIVED, Checker
from annotation.translating.references import label_for, make_reference
from annotation.translating.standing import FAILURES, Stage, Standing, drafts_of, standings
from corpora.changes import dataset_changed
from corpora.findings.checking import lock_dataset
from corpora.models import Reference, Segment
from ground.batching import batched
from ground.errors import InputError
from ground.jobs.running import Run

SEGMENTS_PER_BATCH = 30


def run_following(run: Run) -> str:
    campaigns = run.job.project.campaigns.exclude(state=Campaign.State.DELETING)
    if (campaign := campaigns.filter(id=run.params["campaign"]).first()) is None:
        return "The campaign was deleted."
    with transaction.atomic():
        # With every judge locked, no answer with a lower id can still be on its way.
        lock_work(campaign)
        new = Judgement.objects.filter(judge__campaign=campaign, id__gt=campaign.followed_up_to)
        answered = dict(new.values_list("id", "item__segment"))
    segment_ids, checker = sorted({*answered.values(), *run.params["segments"]}), Checker(campaign)
    for number, batch in enumerate(batched(segment_ids, SEGMENTS_PER_BATCH)):
        if _unchecked(campaign, batch).exists():
            checker.perplexity  # noqa: B018 (The model is made before judges have to wait.)
        with run.batch(done=number * SEGMENTS_PER_BATCH, total=len(segment_ids)):
            _advance(campaign, batch, checker)
    campaigns.filter(id=campaign.id).update(
        followed_up_to=max(answered, default=campaign.followed_up_to)
    )
    return "The translations were checked."


@transaction.atomic
def set_accepted(draft: Draft, by: str) -> None:
    """Make this draft its segment's reference. With an empty `by`, the judges decide again."""
    item = draft.answer.judgement.item
    campaign = item.campaign
    if not campaign.is_translating:
        raise InputError("Only a draft of a translation campaign can be accepted.")
    lock_work(campaign)
    own = drafts_of(campaign).filter(answer__judgement__item__segment=item.segment_id)
    if own.filter(reference__isnull=False).exclude(
        reference__status=Reference.Status.UNREVIEWED, reference__is_current=True
    ):
        raise InputError("This segment’s reference has been audited. Change it in the audit.")
    source = Segment.objects.get(id=item.segment_id).source
    own.filter(accepted_source=source).update(accepted_by="")
    own.filter(id=draft.id).update(accepted_by=by, accepted_source=source)
    _advance(campaign, [item.segment_id], Checker(campaign))


def _advance(campaign: Campaign, segment_ids: Sequence[int], checker: Checker) -> None:
    lock_work(campaign)
    campaign_changed(campaign)
    lock_dataset(campaign.dataset)
    for answer in _unchecked(campaign, segment_ids).select_related("judgement__item"):
        for standing in standings(campaign, [answer.judgement.item.segment_id]):
            if repeated := _repeated_draft(standing, answer):
                Draft.objects.filter(id=repeated.id).update(answer=answer)
            else:
                _take_draft(standing, answer, checker)
    now = list(standings(campaign, segment_ids))
    _hand_out(campaign, now, segment_ids)
    if sum(_settle_reference(campaign, standing) for standing in now):
        dataset_changed(campaign.dataset)


def _unchecked(campaign: Campaign, segment_ids: Collection[int]) -> QuerySet[Answer]:
    written = counted_answers(campaign).filter(criterion__kind=OwnTranslation.name, draft=None)
    return written.filter(judgement__item__segment__in=segment_ids).order_by("id")


def _repeated_draft(standing: Standing, answer: Answer) -> Draft | None:
    """A second tab, or a new comment, sends a screen's text again, and that is no new draft."""
    place = answer.judgement.item_id, answer.judgement.judge_id
    for step in reversed(standing.steps):
        if (step.draft.answer.judgement.item_id, step.translator.id) == place:
            return step.draft if step.text == answer.text else None
    return None


def _take_draft(standing: Standing, answer: Answer, checker: Checker) -> None:
    latest, judgement, failures = standing.latest, answer.judgement, standing.having(*FAILURES)
    is_due = latest is None or (
        standing.stage == Stage.RETURNED
        and (
            judgement.judge_id == latest.translator.id
            or judgement.item.layout.get("draft") == latest.draft.id
        )
    )
    number = len(failures) + 1 if is_due else 0
    flags = checker.flags(standing.segment, answer.text)
    # A check can be wrong, so it stops a segment only once, and never in its last round.
    told = {flag["check"] for step in failures for flag in step.draft.flags}
    raised = {flag["check"] for flag in flags}
    fails = bool(raised & NEVER_WAIVED or (raised - told and number < standing.rounds))
    not_run = checker.not_run(standing.segment)
    Draft.objects.create(
        answer=answer, number=number, flags=flags, checks_not_run=not_run, failed_checks=fails
    )


def _next_screen(standing: Standing) -> Layout | None:
    if (latest := standing.latest) is None:
        return first_screen()
    if standing.stage in (Stage.ACCEPTED, Stage.FAILED):
        return None
    writes = standing.stage == Stage.RETURNED
    return {"writes": writes, "draft": latest.draft.id, "texts": [latest.text]}


def _hand_out(campaign: Campaign, now: list[Standing], segment_ids: Collection[int]) -> None:
    """Leave each segment with the one unanswered screen that it needs, or with none."""
    wanted = {s.segment.id: layout for s in now if (layout := _next_screen(s))}
    items = campaign.items.filter(segment__in=segment_ids)
    touched = {each for pair in items.values_list("passage", "former_passage") for each in pair}
    answers = Judgement.objects.filter(item=OuterRef("pk"), is_current=True, skip_reason="")
    # An excluded judge keeps their finished passages, so nobody would get what they skipped.
    kept = Assignment.objects.filter(judge__is_excluded=True, seat__isnull=False)
    closed = set(kept.filter(passage__in=touched).values_list("passage", flat=True))
    for item in items.filter(~Exists(answers), passage__isnull=False).order_by("id"):
        layout = wanted.get(item.segment_id)
        if layout and layout.items() <= item.layout.items() and item.passage_id not in closed:
            del wanted[item.segment_id]
        else:
            # It remembers its passage, so an answer that is already on a phone is still stored.
            item.former_passage_id, item.passage_id = item.passage_id, None
            item.save(update_fields=["passage", "former_passage"])
    documents = Segment.objects.filter(id__in=wanted).values("document")
    neighbourhood = Neighbourhood(campaign.context_size, document__in=documents)
    groups = defaultdict(list)
    for standing in now:
        if layout := wanted.get(segment_id := standing.segment.id):
            item = Item(campaign=campaign, segment_id=segment_id)
            item.layout = neighbourhood.around(segment_id) | layout
            translator = standing.latest.translator.id if standing.latest else None
            groups[translator, layout["writes"]].append(item)
    for (translator, writes), group in groups.items():
        for batch in batched(group, campaign.passage_length):
            touched.add(_add_passage(campaign, batch, translator, writes=writes))
    extend_distressing_skips(campaign, segment_ids)
    recount_seats(campaign, [*filter(None, touched)])


def _add_passage(
    campaign: Campaign, items: list[Item], translator: int | None, *, writes: bool
) -> int:
    """A draft that comes back is kept for its translator, and one to be rated from them."""
    last = campaign.passages.aggregate(last=Max("position"))["last"] or 0
    author = None if writes else translator
    passage = Passage.objects.create(
        campaign=campaign, position=last + 1, free_seats=1, author_id=author
    )
    for item in items:
        item.passage = passage
    Item.objects.bulk_create(items)
    if writes and translator:
        until = timezone.now() + RETURN_LEASE
        Assignment.objects.create(passage=passage, judge_id=translator, seat=1, lease_until=until)
    return passage.id


def _settle_reference(campaign: Campaign, standing: Standing) -> bool:
    """Say whether the segment's reference changed."""
    accepted = standing.latest if standing.stage == Stage.ACCEPTED else None
    if made := [step for step in standing.steps if step.draft.reference_id]:
        is_withdrawn = accepted is not made[0] and withdraw_references(
            Draft.objects.filter(id=made[0].draft.id)
        )
        if not is_withdrawn:
            return False
    if accepted is None:
        return bool(made)
    make_reference(
        accepted.draft,
        label_for(campaign),
        origin=Reference.Origin.TRANSLATED,
        variety=Loop(**campaign.loop).register,
    )
    return True
