"""Start, clone and add to campaigns for a request: at once if it is quick, else by a job."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db import transaction

from annotation.building.blind_reference import Labels
from annotation.building.budgeting import keep_within_budget, trim_to_budget
from annotation.building.builder import Builder
from annotation.building.sampling import segments_in
from annotation.campaigns import creating
from annotation.campaigns.changing import CHOSEN_STATES, set_budget
from annotation.campaigns.progress import CONTENTS
from annotation.campaigns.rounds import reopen
from annotation.campaigns.serializers import SCREEN_FIELDS
from annotation.limits import check_and_save, refuse_if_imported
from annotation.models import Campaign, Item
from annotation.rubrics.wording import CAMPAIGN_TEXTS
from annotation.seats import lock_work
from corpora.models import Dataset, System
from ground.errors import InputError
from ground.jobs.models import Job
from ground.jobs.queue import enqueue

MOST_TRANSLATIONS_AT_ONCE = 5000
MOST_SEGMENTS_SAMPLED_AT_ONCE = 20_000
SAMPLE_FIELDS = ("sample_size", "samples_documents", "sample_tag", "seed")
CLONED_FIELDS = (
    *("project_id", "dataset_id", "protocol", "is_ranking", "judges_per_item", "burmese"),
    *("passage_length", "context_size", "control_share", "repeat_share"),
    *("budget", "aim", "overlap"),
    *("participant_parameter", "work_limit", "questions", "varieties"),
    *SCREEN_FIELDS,
    *SAMPLE_FIELDS,
    "loop",
    *CAMPAIGN_TEXTS,
)


class AddedWork(NamedTuple):
    message: str
    job: Job | None = None


def start_campaign(
    dataset: Dataset, name: str, *, like: Campaign | None = None, **options: Any
) -> Campaign:
    """With `like`, the campaign takes another's segments instead of drawing its own."""
    if like:
        if like.dataset_id != dataset.id:
            raise InputError("The campaign whose segments you want is on another dataset.")
        if options.get("aim") == Campaign.Aim.BEST:
            raise InputError("Rounds draw their own segments, and cannot take another campaign’s.")
        options |= {field: getattr(like, field) for field in SAMPLE_FIELDS}
        if like.budget is not None and options.get("budget") is None:
            options["sample_size"] = segments_in(like).count()
    campaign = creating.define_campaign(dataset, name, **options)
    _build(campaign, like)
    return campaign


def clone_campaign(original: Campaign, name: str) -> Campaign:
    """Copy the rubric, settings, systems, segments and practice, but no judges or ratings."""
    _check_can_grow(original, or_closed=True)
    fields = {field: getattr(original, field) for field in CLONED_FIELDS}
    clone = Campaign(name=name.strip(), state=Campaign.State.PREPARING, **fields)
    with transaction.atomic():
        check_and_save(clone)
        clone.systems.set(original.systems.all())
        for criterion in original.criteria.all():
            criterion.pk, criterion.campaign = None, clone
            criterion.save()
        practice = original.items.filter(kind=Item.Kind.PRACTICE).order_by("id")
        for item in practice.values("segment_id", "kind", "layout", "feedback"):
            clone.items.create(**item)
    _build(clone, None if clone.aim == Campaign.Aim.BEST else original)
    return clone


def add_systems(
    campaign: Campaign,
    systems: Sequence[System],
    reference_as_system: Labels = False,
    budget: int | None = None,
) -> AddedWork:
    """With no new system, this adds the translations that have arrived for the present ones.

    Where there is a budget, which may be raised here, the last passages make room for them.
    """
    _check_can_grow(campaign)
    with transaction.atomic():
        lock_work(campaign)
        earlier = set(campaign.systems.all())
        set_budget(campaign, budget)
        creating.enter_systems(campaign, systems, reference_as_system)
        for system in systems:
            if not system.translations.filter(segment__in=segments_in(campaign)).exists():
                raise InputError(f"{system.name} has translated none of this campaign’s segments.")
        given_up = _make_room(campaign, set(campaign.systems.all()) - earlier)
    outcome = _add(campaign, "translations")
    note = f" Segments given up to stay within the budget: {given_up:,}." if given_up else ""
    return outcome._replace(message=outcome.message + note)


def _make_room(campaign: Campaign, added: Collection[System]) -> int:
    """Fit new translations into the budget, and return how many segments were given up."""
    if campaign.budget is None:
        return 0
    if added:
        # It is compared with the others on all that they were rated on.
        for each in campaign.rounds.all():
            each.systems.add(*added)
        reopen(campaign)
    before = segments_in(campaign).count()
    creating.copy_blind_references(campaign)
    keep_within_budget(campaign, Builder(campaign).translations_to_come())
    return before - segments_in(campaign).count()


def spend_budget(campaign: Campaign) -> None:
    """Add the segments that fit after a change of settings. Rounds see to that by themselves."""
    is_running = campaign.state in CHOSEN_STATES
    if campaign.budget is not None and campaign.aim == Campaign.Aim.ORDER and is_running:
        _add(campaign, "segments")


def add_segments(campaign: Campaign, total: int | None) -> AddedWork:
    """Grow to `total` segments, or to all. A repeated request adds nothing more."""
    _check_can_grow(campaign)
    held = segments_in(campaign).count()
    if total is not None and total < held:
        raise InputError(f"It has {held:,} segments already, and none can be taken out.")
    campaign.sample_size = total
    check_and_save(campaign, "sample_size")
    return _add(campaign, "segments")


def fill_in_translations(campaign: Campaign) -> str:
    before = CONTENTS.get(campaign)
    creating.copy_blind_references(campaign)
    Builder(campaign).add_translations()
    if campaign.budget is not None:
        with transaction.atomic():
            lock_work(campaign)
            trim_to_budget(campaign)
    after = CONTENTS.get(campaign)
    if after == before:
        return "The campaign already has every translation of its segments."
    return f"The translations were added. New screens to rate: {after.items - before.items:,}."


def fill_in_segments(campaign: Campaign) -> str:
    before = segments_in(campaign).count()
    creating.build_campaign(campaign)
    added = segments_in(campaign).count() - before
    if not added and campaign.budget is not None:
        return "No segment was added. The budget decides how many there are: see the settings."
    if not added and campaign.sample_size is None:
        # "All" would misdescribe a sample that could not grow.
        campaign.sample_size = before if before < campaign.dataset.segments.count() else None
        campaign.save(update_fields=["sample_size"])
    if not added:
        return "No segment was added. Only those that all of its systems have translated can be."
    return f"Segments added: {added:,}."


ADDITIONS = {"translations": fill_in_translations, "segments": fill_in_segments}


def _add(campaign: Campaign, what: str) -> AddedWork:
    if _is_quick(campaign):
        return AddedWork(ADDITIONS[what](campaign))
    return _queue(campaign, what, f"Adding {what} to")


def _build(campaign: Campaign, like: Campaign | None) -> None:
    if _is_quick(campaign):
        creating.build_or_discard(campaign, like)
    else:
        _queue(campaign, "campaign", "Building", like=like.id if like else None)


def _is_quick(campaign: Campaign) -> bool:
    segments = campaign.dataset.segments.count()
    translations = min(campaign.sample_size or segments, segments) * (campaign.systems.count() or 1)
    translations = min(translations, campaign.budget or translations)
    return translations <= MOST_TRANSLATIONS_AT_ONCE and segments <= MOST_SEGMENTS_SAMPLED_AT_ONCE


def _queue(campaign: Campaign, step: str, doing: str, **params: Any) -> AddedWork:
    job = enqueue(
        "build-campaign",
        campaign.project,
        title=f"{doing} {campaign.name}",
        about=campaign,
        params={"campaign": campaign.id, "step": step, **params},
        once=True,
    )
    return AddedWork("The work is being added. Judges can carry on meanwhile.", job)


def _check_can_grow(campaign: Campaign, *, or_closed: bool = False) -> None:
    refuse_if_imported(campaign)
    if campaign.state in (Campaign.State.PREPARING, Campaign.State.DELETING):
        raise InputError("The campaign is still being built, or is being deleted.")
    if campaign.state == Campaign.State.CLOSED and not or_closed:
        raise InputError("The campaign is closed. Reopen it first.")
