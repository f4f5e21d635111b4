from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.campaigns import changing, deleting, forms, growing, practice
from annotation.campaigns.progress import CONTENTS, awaited_judges, progress_of
from annotation.campaigns.serializers import CampaignSegmentsSerializer, CloneSerializer
from annotation.fields import ConfirmationForm
from annotation.kinds.post_edit import PostEdit
from annotation.limits import refuse_if_imported
from annotation.models import Campaign, Item
from annotation.round_ends import has_rounds_to_come
from annotation.rubrics.presets import PRESETS, unchanged_preset
from annotation.screens import texts_of
from corpora.models import Dataset
from ground.accounts.models import Role
from ground.accounts.routes import form_action, form_page, read_page
from ground.web.forms import errors_shown_on, posted
from ground.web.inputs import InputsForm

JUDGES_ON_PROGRESS_PAGE = 30


@form_page("datasets/{dataset_id}/campaigns/new/", "campaign-new", Role.EDITOR)
def new_campaign(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = forms.NewCampaignForm(posted(request), dataset)
    if form.is_valid():
        with errors_shown_on(form):
            return redirect("campaign", growing.start_campaign(dataset, **form.options()).id)
    context = {"dataset": dataset, "form": form}
    return render(request, "campaigns/new.html", context | protocol_cards())


def protocol_cards() -> dict[str, object]:
    # These protocols differ only in their scale, so they share one card.
    return {"presets": PRESETS, "scales": {"afc5": "1–5", "afc10": "1–10", "afc100": "0–100"}}


@read_page("campaigns/{campaign_id}/", "campaign")
def progress(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if campaign.state in (Campaign.State.PREPARING, Campaign.State.DELETING):
        return render(request, "campaigns/unready.html", {"campaign": campaign})
    work, contents = progress_of(campaign), CONTENTS.get(campaign)
    judges = list(campaign.judges.order_by("id"))
    busiest = sorted(judges, key=lambda judge: -work.answered_by.get(judge.id, 0))
    able = [judge for judge in judges if judge.token or work.answered_by.get(judge.id)]
    context = {
        "campaign": campaign,
        "progress": work,
        "contents": contents,
        "preset": unchanged_preset(campaign),
        "criteria": campaign.criteria.all(),
        "can_promote": work.answered and campaign.criteria.filter(kind=PostEdit.name).exists(),
        "segments_left_out": campaign.dataset.segments.count() - contents.segments,
        "systems": [
            (system, contents.segments_by_system.get(system.id, 0))
            for system in campaign.systems.order_by("id")
        ],
        "awaited": awaited_judges(campaign),
        "excluded_answers": sum(work.answered_by.get(j.id, 0) for j in judges if j.is_excluded),
        "rounds": campaign.rounds.prefetch_related("systems").order_by("number"),
        "has_rounds_to_come": has_rounds_to_come(campaign),
        "lacks_second_judge": campaign.overlap and len(able) == 1,
        "judge_count": len(judges),
        "judges_lacking": max(campaign.judges_per_item - len(able), 0),
        "judges": [
            (judge, work.answered_by.get(judge.id, 0), work.in_hand_by.get(judge.id, 0))
            for judge in busiest[:JUDGES_ON_PROGRESS_PAGE]
        ],
    }
    return render(request, "campaigns/progress.html", context)


@form_action("campaigns/{campaign_id}/state/", "campaign-state")
def set_state(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    changing.set_state(campaign, request.POST.get("state", ""))
    messages.success(request, f"The campaign is {campaign.state}.")
    return redirect("campaign", campaign.id)


@form_page("campaigns/{campaign_id}/settings/", "campaign-settings", Role.EDITOR)
def settings(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = forms.SettingsForm(posted(request), campaign)
    if form.is_valid():
        with errors_shown_on(form):
            if changing.change_settings(campaign, **form.settings()):
                growing.spend_budget(campaign)
            messages.success(request, "The settings were saved.")
            return redirect("campaign-settings", campaign.id)
        campaign.refresh_from_db()
    return render(request, "campaigns/settings.html", {"campaign": campaign, "form": form})


@form_page("campaigns/{campaign_id}/settings/add/", "campaign-add", Role.EDITOR)
def add_work(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    refuse_if_imported(campaign)
    is_segments = request.POST.get("add") == "segments"
    systems = forms.SystemsForm(
        None if is_segments else posted(request), campaign.dataset, campaign
    )
    segments = InputsForm(
        CampaignSegmentsSerializer, posted(request) if is_segments else None, initial=vars(campaign)
    )
    form = segments if is_segments else systems
    if form.is_valid():
        with errors_shown_on(form):
            if is_segments:
                outcome = growing.add_segments(campaign, form.cleaned_data["sample_size"])
            else:
                outcome = growing.add_systems(campaign, **form.cleaned_data)
            messages.info(request, outcome.message)
            return redirect("campaign", campaign.id)
    context = {
        "campaign": campaign,
        "systems_form": systems,
        "segments_form": segments,
        "contents": CONTENTS.get(campaign),
        "dataset_size": campaign.dataset.segments.count(),
    }
    return render(request, "campaigns/add.html", context)


@form_page("campaigns/{campaign_id}/settings/practice/", "campaign-practice", Role.EDITOR)
def practice_items(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    refuse_if_imported(campaign)
    form = forms.PracticeForm(posted(request), campaign)
    if form.is_valid():
        with errors_shown_on(form):
            practice.add_practice_item(campaign, **form.item())
            messages.success(request, "The practice item was added.")
            return redirect("campaign-practice", campaign.id)
    items = practice.practice_items(campaign)
    screens = texts_of(items)
    context = {
        "campaign": campaign,
        "form": form,
        "items": [(item, screens[item.id]) for item in items],
        "suggestions": practice.suggested_segments(campaign),
    }
    return render(request, "campaigns/practice.html", context)


@form_action(
    "campaigns/{campaign_id}/settings/practice/{item_id}/remove/", "campaign-practice-remove"
)
def remove_practice_item(request: HttpRequest, campaign: Campaign, item_id: int) -> HttpResponse:
    item = get_object_or_404(campaign.items, id=item_id, kind=Item.Kind.PRACTICE)
    practice.remove_practice_item(item, confirmed=bool(request.POST.get("confirm")))
    messages.success(request, "The practice item was removed.")
    return redirect("campaign-practice", campaign.id)


@form_page(
    "campaigns/{campaign_id}/settings/clone-or-delete/", "campaign-clone-or-delete", Role.EDITOR
)
def clone_or_delete(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    is_deletion = request.POST.get("action") == "delete"
    initial = {"name": f"{campaign.name[:190]} (copy)"}
    clone = InputsForm(CloneSerializer, None if is_deletion else posted(request), initial=initial)
    deletion = ConfirmationForm(posted(request) if is_deletion else None, campaign.name)
    if clone.is_valid():
        with errors_shown_on(clone):
            return redirect("campaign", growing.clone_campaign(campaign, **clone.cleaned_data).id)
    if deletion.is_valid():
        with errors_shown_on(deletion):
            job = deleting.delete_campaign(campaign, deletion.cleaned_data["confirm"])
            messages.success(request, f"{campaign.name} {'is being' if job else 'was'} deleted.")
            return redirect("project", campaign.project_id)
    context = {
        "campaign": campaign,
        "clone_form": clone,
        "deletion_form": deletion,
        "answers": deleting.judgements_of(campaign).count(),
    }
    return render(request, "campaigns/clone_or_delete.html", context)
