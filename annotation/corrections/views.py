from typing import Any
from urllib.parse import quote

from django.contrib import messages
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation.corrections import carrying_on, scores, segments, zawgyi
from annotation.corrections.history import newest_first, step_of
from annotation.corrections.inputs import (
    CarryOnForm,
    LabelsForm,
    SegmentsChangeSerializer,
    TextForm,
    ZawgyiChangeSerializer,
    score_form,
)
from annotation.corrections.texts import (
    Unconfirmed,
    correct,
    ratings_affected,
    require_confirmation,
)
from annotation.corrections.typed import language_of, stored_value
from annotation.models import Answer, Campaign
from corpora.corrections import TEXTS, About, Change, Outdated
from corpora.findings.columns import column_named
from corpora.models import Dataset, Segment
from ground.accounts.models import Role
from ground.accounts.routes import form_action, form_page, read_page
from ground.errors import InputError
from ground.phrases import counted
from ground.web.forms import errors_shown_on, local_address, posted, whole_number
from ground.web.inputs import InputsForm
from ground.web.paging import page_of


@form_page("segments/{segment_id}/correct/", "segment-correct", Role.EDITOR)
def correct_text(request: HttpRequest, segment: Segment) -> HttpResponse:
    """The query names the text. With `version`, the form begins as it was before that step."""
    dataset, about = segment.dataset, request.GET.get("about", About.SOURCE)
    if about not in TEXTS:
        raise Http404
    system_id = whole_number(request.GET.get("system", "")) or None
    name = request.GET.get("name", "")
    place = segment.pk, about, system_id, name
    stored = stored_value(segment, place)
    back = _back(request, reverse("segment", args=[segment.pk]))
    form = TextForm(posted(request), segment, place, stored)
    if version := whole_number(request.GET.get("version", "")):
        form.initial["value"] = get_object_or_404(segment.corrections, pk=version).before
    if form.is_valid():
        with errors_shown_on(form):
            changes, confirmed = form.changes(), form.cleaned_data["ratings"] or 0
            try:
                lost = correct(dataset, changes, by=str(request.user), confirmed=confirmed)
                messages.success(request, _outcome(changes, lost))
                return redirect(back)
            except Unconfirmed:
                form.add_error(None, "Nothing is saved yet, because more ratings have arrived.")
            except Outdated as error:
                form.add_error(None, f"{error} To replace their text with yours, save again.")
    is_outdated = form.is_bound and form.cleaned_data.get("seen") != stored
    any_change = Change(segment.pk, about, f"{stored}.", system_id, name)
    ratings = ratings_affected(dataset, [any_change])
    _resend(form, ratings=ratings, seen=quote(stored))
    system = dataset.systems.filter(pk=system_id).first() if system_id else None
    language = language_of(segment, about)
    field = form.fields["value"]
    field.label = f"Translation by {system}" if system else about.capitalize()
    field.widget.attrs |= {"class": "sentence", "lang": language, "dir": "auto", "autofocus": True}
    context = {"about": about, "system": system, "ratings": ratings, "language": language}
    context |= {"theirs": stored, "is_outdated": is_outdated}
    return _render(request, "text", form, back, dataset=dataset, segment=segment, **context)


@form_page("segments/{segment_id}/labels/", "segment-labels", Role.EDITOR)
def correct_labels(request: HttpRequest, segment: Segment) -> HttpResponse:
    back = _back(request, reverse("segment", args=[segment.pk]))
    form = LabelsForm(posted(request), segment)
    if form.is_valid():
        with errors_shown_on(form):
            changes = form.changes()
            correct(segment.dataset, changes, by=str(request.user))
            messages.success(request, _outcome(changes, 0))
            return redirect(back)
    return _render(request, "labels", form, back, dataset=segment.dataset, segment=segment)


@form_page("segments/{segment_id}/answers/{answer_id}/correct/", "answer-correct", Role.EDITOR)
def correct_score(request: HttpRequest, segment: Segment, answer_id: int) -> HttpResponse:
    answer = get_object_or_404(Answer, pk=answer_id, judgement__item__segment=segment)
    back = reverse("segment", args=[segment.pk])
    value = None if answer.value is None else f"{answer.value:.15g}"
    initial = {"value": value, "not_applicable": answer.not_applicable}
    form = score_form(posted(request), answer.criterion, initial)
    form.fields["value"].widget.attrs["autofocus"] = True
    if form.is_valid():
        with errors_shown_on(form):
            scores.correct_score(answer, by=str(request.user), **form.cleaned_data)
            messages.success(request, "Saved. The earlier score is in the history.")
            return redirect(back)
    context = {"dataset": segment.dataset, "segment": segment, "answer": answer}
    return _render(request, "score", form, back, **context)


@form_page("datasets/{dataset_id}/browse/change/", "segments-change", Role.EDITOR)
def change_segments(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    """Browse sends the choice here. Anything but bringing back is then confirmed."""
    back = _back(request, reverse("dataset-browse", args=[dataset.pk]))
    action, listed = request.POST.get("action", ""), ",".join(request.POST.getlist("segments"))
    if action not in segments.ACTIONS:
        return redirect(back)
    try:
        ids = {*filter(None, map(whole_number, listed.split(",")))}
        chosen = segments.chosen_segments(dataset, list(ids), action)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(back)
    is_confirmed = "ratings" in request.POST or action == segments.BRING_BACK
    data = request.POST if is_confirmed else None
    form = InputsForm(SegmentsChangeSerializer, data, only="note ratings action")
    if form.is_valid():
        note, confirmed = form.cleaned_data["note"], form.cleaned_data["ratings"] or 0
        try:
            segments.change_segments(
                dataset, chosen, action, by=str(request.user), confirmed=confirmed, note=note
            )
            done = {"set-aside": "Set aside", "bring-back": "Brought back", "delete": "Deleted"}
            messages.success(request, f"{done[action]} {counted(len(chosen), 'segment')}.")
            is_gone = action == segments.DELETE and back.startswith("/segments/")
            return redirect("dataset-browse", dataset.pk) if is_gone else redirect(back)
        except Unconfirmed:
            form.add_error(None, "More ratings have arrived. Look at the new number.")
    ratings = segments.ratings_at_stake(dataset, chosen, action)
    _resend(form, ratings=ratings, action=action)
    context = {"chosen": chosen, "listed": listed, "action": action, "ratings": ratings}
    return _render(request, "segments", form, back, dataset=dataset, **context)


@form_page("datasets/{dataset_id}/findings/zawgyi/change/", "zawgyi-change", Role.EDITOR)
def change_zawgyi(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    back = _back(request, reverse("dataset-zawgyi", args=[dataset.pk]))
    form = InputsForm(ZawgyiChangeSerializer, posted(request))
    if not form.is_valid():
        return redirect(back)
    given, by = form.cleaned_data, str(request.user)
    column, action = column_named(dataset, given["about"]), given["change"]
    confirmed = given["ratings"] or 0
    try:
        if given["id"]:
            zawgyi.change_one(column, action, given["id"], by=by, confirmed=confirmed)
            messages.success(request, "Restored." if action == "restore" else "Converted.")
        else:
            require_confirmation(zawgyi.ratings_in_column(column, action), confirmed)
            zawgyi.start_column_change(column, action, by=by, confirmed=confirmed)
    except Unconfirmed as error:
        _resend(form, **error.facts)
        return _render(request, "zawgyi", form, back, dataset=dataset, **error.facts)
    return redirect(back)


@form_page("campaigns/{campaign_id}/settings/carry-on/", "campaign-carry-on", Role.EDITOR)
def carry_on(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if not campaign.is_only_imported:
        return redirect("campaign", campaign.pk)
    form = CarryOnForm(posted(request), campaign)
    if form.is_valid():
        with errors_shown_on(form):
            carrying_on.carry_on(campaign, form.cleaned_data["judges_per_item"], form.scales())
            return redirect("campaign", campaign.pk)
        campaign.refresh_from_db()
    return _render(request, "carry_on", form, "", campaign=campaign)


@form_action("campaigns/{campaign_id}/tagging-pass/", "campaign-tagging-pass")
def start_tagging_pass(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return redirect("campaign", carrying_on.start_tagging_pass(campaign).pk)


@read_page("datasets/{dataset_id}/browse/history/", "dataset-corrections")
def show_history(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    page = page_of(request, newest_first(dataset.corrections.all()))
    context = {"dataset": dataset, "page": page, "steps": [step_of(row) for row in page]}
    return render(request, "corrections/history.html", context)


def _render(
    request: HttpRequest, name: str, form: BaseForm, back: str, **context: Any
) -> HttpResponse:
    context |= {"form": form, "back": back}
    return render(request, f"corrections/{name}.html", context, status=400 if form.errors else 200)


def _resend(form: BaseForm, **values: Any) -> None:
    """Make hidden fields say what this page shows, whatever an earlier page sent."""
    form.initial = {**form.initial, **values}
    if form.is_bound:
        form.data = {**{key: form.data[key] for key in form.data}, **values}


def _outcome(changes: list[Change], lost: int) -> str:
    if not changes:
        return "Nothing was changed."
    parts = ["Saved."]
    if any(change.original for change in changes):
        parts.append("What you typed was in Zawgyi, and is now Unicode.")
    if lost:
        parts.append(f"Kept with the old text and no longer counted: {counted(lost, 'rating')}.")
    return " ".join(parts)


def _back(request: HttpRequest, default: str) -> str:
    return local_address(request.GET.get("next", ""), default)
