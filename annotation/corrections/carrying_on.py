"""Open a campaign of imported ratings to judges here.

Its items gain layouts and passages. An imported judge takes a seat on each passage that they
rated whole, so new judges are asked only for the ratings that are still wanted.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from copy import deepcopy
from random import Random

from django.db import transaction
from django.db.models import Count, Exists, Max, Min, OuterRef, Q

from annotation.building import sampling
from annotation.building.builder import Builder
from annotation.building.neighbours import Neighbourhood
from annotation.campaigns import growing
from annotation.changes import campaign_changed
from annotation.corrections.items import systems_to_show
from annotation.corrections.texts import lock_campaigns
from annotation.formats.exported import EDITS
from annotation.kinds import mqm
from annotation.kinds.post_edit import PostEdit
from annotation.kinds.registry import kind_of, scales_of
from annotation.kinds.scale import WIDEST_SCALE, Scale
from annotation.limits import MOST_PER_SCREEN, check_and_save
from annotation.models import (
    Campaign,
    Candidate,
    Criterion,
    FormerCandidate,
    Item,
    Judgement,
    Passage,
    Span,
)
from annotation.rubrics import presets
from annotation.screens import neighbours_in
from annotation.seats import recount_seats
from corpora.models import Segment, Translation
from ground.batching import batched
from ground.errors import InputError
from ground.jobs.models import Job
from ground.jobs.queue import enqueue
from ground.jobs.running import Run, report_progress

PASSAGES_PER_BATCH = 25
Scales = Mapping[str, Sequence[int]]


def scales_to_settle(campaign: Campaign) -> dict[Criterion, tuple[int, int]]:
    """The scales whose ends the file did not give, each with the range of its ratings."""
    found = {}
    for criterion in (each for each in scales_of(campaign) if each.key != EDITS):
        low, high = criterion.minimum, criterion.maximum
        if low is None or high is None or low % 1 or high % 1 or low == high:
            answers = criterion.answers.filter(judgement__is_current=True)
            given = answers.aggregate(low=Min("value", default=0), high=Max("value", default=1))
            found[criterion] = math.floor(given["low"]), math.ceil(given["high"])
    return found


def carry_on(campaign: Campaign, judges_per_item: int, scales: Scales) -> Job | None:
    """A large campaign is opened by the job that this returns. Asking twice does nothing more."""
    with transaction.atomic():
        lock_campaigns(campaign.dataset)
        campaign.refresh_from_db()
        if campaign.is_carried_on:
            return None
        _check(campaign)
        _settle_scales(campaign, scales)
        _word_for_judges(campaign)
        campaign.is_carried_on, campaign.state = True, Campaign.State.PREPARING
        campaign.judges_per_item = judges_per_item
        check_and_save(campaign)
        if campaign.items.count() > growing.MOST_TRANSLATIONS_AT_ONCE:
            title, params = f"Opening {campaign.name}", {"campaign": campaign.id}
            return enqueue("carry-on", campaign.project, title=title, about=campaign, params=params)
        _build(campaign)
    return None


def run_carrying_on(run: Run) -> str:
    preparing = run.job.project.campaigns.filter(state=Campaign.State.PREPARING)
    if campaign := preparing.filter(id=run.params["campaign"]).first():
        _build(campaign)
    return "The campaign is open."


def start_tagging_pass(campaign: Campaign) -> Campaign:
    """A campaign beside this one, which asks only for the kinds of error in its translations."""
    name = f"{campaign.name[:180]}: error tags"
    same = campaign.dataset.campaigns.filter(name=name, protocol=presets.TAGS_ONLY)
    if earlier := same.exclude(state=Campaign.State.DELETING).first():
        return earlier
    if campaign.state in (Campaign.State.PREPARING, Campaign.State.DELETING):
        raise InputError("The campaign is still being built, or is being deleted.")
    systems = list(campaign.systems.all())
    return growing.start_campaign(
        campaign.dataset, name, like=campaign, preset=presets.TAGS_ONLY, systems=systems
    )


def _check(campaign: Campaign) -> None:
    if not campaign.imported_from:
        raise InputError("This campaign was made here, so it takes judges already.")
    if campaign.state != Campaign.State.CLOSED:
        raise InputError("The campaign is still being imported, or is being deleted.")
    candidates = Candidate.objects.filter(item__campaign=campaign)
    texts = Translation.objects.filter(system=OuterRef("system"), segment=OuterRef("item__segment"))
    for rated in (candidates, FormerCandidate.objects.filter(item__campaign=campaign)):
        textless = rated.filter(~Exists(texts) | Q(item__segment__source=""))
        if lacking := textless.values_list("system__name", "item__segment__key").first():
            raise InputError(
                f"Judges need the text, and {lacking[0]} has none for segment {lacking[1]}. "
                "Upload the sources and translations to the dataset first."
            )
    if campaign.criteria.filter(key=EDITS, kind=Scale.name).exists():
        raise InputError("Only edit rates were imported. Start a post-editing campaign instead.")
    ranks = [kind_of(criterion).is_ranking for criterion in campaign.criteria.all()]
    slots = candidates.values("item").annotate(n=Count("slot", distinct=True), last=Max("slot"))
    is_ranking = any(ranks)
    odd = (row["last"] != (row["n"] - 1 if is_ranking else 0) for row in slots.iterator())
    if (is_ranking and not all(ranks)) or any(odd):
        raise InputError(
            "Daing cannot show these screens as the imported judges saw them. "
            "Start a new campaign on the same segments instead."
        )


def _settle_scales(campaign: Campaign, scales: Scales) -> None:
    for criterion, (lowest, highest) in scales_to_settle(campaign).items():
        low, high = scales.get(criterion.key, (0, 0))
        if not -WIDEST_SCALE <= low <= lowest <= highest <= high <= WIDEST_SCALE or low == high:
            raise InputError(
                f"Give the lowest and highest point of “{criterion.key}”, within ±{WIDEST_SCALE}. "
                f"Its ratings run from {lowest} to {highest}."
            )
        criterion.minimum, criterion.maximum = low, high
        criterion.save()


def _word_for_judges(campaign: Campaign) -> None:
    """A question that a preset also asks takes that preset's wording and choices."""
    known = [(p, fields) for p in presets.PRESETS.values() for fields in p.criteria]
    for criterion in campaign.criteria.all():
        criterion.is_required = kind_of(criterion).has_score
        for preset, fields in known:
            model = Criterion(**deepcopy(fields))
            if _question(model) == _question(criterion):
                if criterion.is_required:
                    campaign.instructions = campaign.instructions or preset.instructions
                _take_wording(criterion, model)
                break
        criterion.save()
    campaign.consent_text = campaign.consent_text or presets.CONSENT_TEXT
    campaign.content_warning = campaign.content_warning or presets.CONTENT_WARNING


def _question(criterion: Criterion) -> tuple[object, ...]:
    if not kind_of(criterion).is_typed_scale:
        return criterion.key, criterion.kind
    how = criterion.lower_is_better, criterion.is_nominal
    return criterion.key, criterion.minimum, criterion.maximum, *how


def _take_wording(criterion: Criterion, model: Criterion) -> None:
    if criterion.kind == PostEdit.name:
        criterion.name = model.name
    criterion.guidance = criterion.guidance or model.guidance
    criterion.labels = criterion.labels or model.labels
    listed = {option["key"] for option in criterion.options}
    criterion.options += [option for option in model.options if option["key"] not in listed]
    # Judges are offered every severity that has a weight, and an import gives them all one.
    marks = Span.objects.filter(answer__criterion=criterion)
    wanted = {*model.weights, *marks.values_list("severity", flat=True).distinct()}
    for severity in mqm.SEVERITIES.keys() - wanted:
        criterion.weights.pop(severity, None)


def _build(campaign: Campaign) -> None:
    """It skips what is done, so an interrupted job can be run again."""
    passages = _plan_passages(campaign)
    neighbourhood = Neighbourhood(campaign.context_size, dataset_id=campaign.dataset_id)
    for number, batch in enumerate(batched(passages, PASSAGES_PER_BATCH)):
        report_progress(done=number * PASSAGES_PER_BATCH, total=len(passages))
        _store_passages(campaign, batch, neighbourhood)
    preparing = Campaign.objects.filter(id=campaign.id, state=Campaign.State.PREPARING)
    preparing.update(state=Campaign.State.OPEN)
    campaign_changed(campaign)
    campaign.refresh_from_db()


def _plan_passages(campaign: Campaign) -> list[list[int]]:
    """Segments share a passage only if the same judges rated all of their translations."""
    placed = campaign.items.filter(Q(passage__isnull=False) | Q(former_passage__isnull=False))
    done = set(placed.values_list("segment", flat=True))
    sizes = Counter(campaign.items.filter(kind=Item.Kind.REGULAR).values_list("segment", flat=True))
    judgements = Judgement.objects.filter(
        judge__campaign=campaign, is_current=True, item__kind=Item.Kind.REGULAR
    )
    judges = defaultdict(set)
    for segment, judge, n in judgements.values_list("item__segment", "judge").annotate(Count("id")):
        if n == sizes[segment]:
            judges[segment].add(judge)
    groups = defaultdict(list)
    for pick in sampling.picks_of(Segment.objects.filter(id__in=campaign.items.values("segment"))):
        if pick.id not in done:
            groups[frozenset(judges[pick.id])].append(pick)
    passages = sorted(
        passage
        for picks in groups.values()
        for passage in sampling.group_into_passages(picks, campaign.passage_length, campaign.seed)
    )
    Random(campaign.seed).shuffle(passages)
    return passages


@transaction.atomic
def _store_passages(
    campaign: Campaign, batch: Sequence[list[int]], neighbourhood: Neighbourhood
) -> None:
    lock_campaigns(campaign.dataset)
    last = campaign.passages.aggregate(last=Max("position"))["last"] or 0
    passages = Passage.objects.bulk_create(
        Passage(campaign=campaign, position=last + n + 1, free_seats=0) for n in range(len(batch))
    )
    place = {pk: passage.id for passage, ids in zip(passages, batch, strict=True) for pk in ids}
    items = [i for i in Item.objects.filter(segment__in=place) if i.campaign_id == campaign.id]
    members = defaultdict(list)
    for candidate in Candidate.objects.filter(item__in=items):
        members[candidate.item_id].append((candidate.slot, candidate.system_id))
    for item in items:
        item.layout |= neighbourhood.around(item.segment_id)
        if item.kind != Item.Kind.WITHDRAWN:
            item.layout["systems"] = systems_to_show(members[item.original_id or item.id])
        # Each imported judge was shown repeats of their own, so new judges are not asked for them.
        slots = len(item.layout.get("systems") or item.layout["texts"])
        if slots > 1 or campaign.is_ranking:
            item.layout["gaps"] = neighbours_in(item.layout)
        if slots > campaign.systems_per_screen:
            campaign.systems_per_screen = min(slots, MOST_PER_SCREEN)
            campaign.save(update_fields=["systems_per_screen"])
        if item.original_id is None and slots > campaign.is_ranking:
            field = "former_passage_id" if item.kind == Item.Kind.WITHDRAWN else "passage_id"
            setattr(item, field, place[item.segment_id])
    Item.objects.bulk_update(items, ["layout", "passage", "former_passage"], batch_size=100)
    former = FormerCandidate.objects.filter(item__in=items).values_list("item__segment", flat=True)
    if corrected := {segment: place[segment] for segment in former}:
        Builder(campaign, near=corrected).offer_again(corrected)
    recount_seats(campaign, [passage.id for passage in passages])
