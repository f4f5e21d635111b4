from django.contrib import messages
from django.db.models import Max
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import dateformat, timezone

from annotation.models import Campaign, Judge
from annotation.offline.api import ReservationSerializer
from annotation.offline.outcome import ReturnedFile
from annotation.offline.reserving import reserve_work
from annotation.offline.returning import take_files
from annotation.offline.sheet_layout import why_no_sheet
from annotation.offline.sheet_writing import rating_sheet
from ground.accounts.models import Role
from ground.accounts.routes import form_action, form_page
from ground.errors import InputError
from ground.web.forms import errors_shown_on, posted
from ground.web.inputs import InputsForm

PROBLEMS_SHOWN = 20


@form_page("campaigns/{campaign_id}/judges/{judge_id}/offline/", "campaign-offline", Role.EDITOR)
def offline_work(request: HttpRequest, campaign: Campaign, judge: Judge) -> HttpResponseBase:
    form = InputsForm(ReservationSerializer, posted(request))
    if form.is_valid():
        with errors_shown_on(form):
            if "sheet" in request.POST:
                return rating_sheet(judge, **form.cleaned_data)
            items, until = reserve_work(judge, **form.cleaned_data)
            messages.success(
                request,
                f"Screens kept for {judge.pseudonym} until {dateformat.format(until, 'j F')}: "
                f"{len(items):,}. Ask them to open their link while they have a connection.",
            )
            return redirect("campaign-judges", campaign.id)
    held = judge.assignments.filter(finished_at=None, seat__isnull=False)
    context = {
        "campaign": campaign,
        "judge": judge,
        "form": form,
        "why_no_sheet": why_no_sheet(campaign),
        **held.filter(lease_until__gt=timezone.now()).aggregate(until=Max("lease_until")),
    }
    return render(request, "offline/work.html", context)


@form_action("campaigns/{campaign_id}/judges/answers/", "campaign-returned-files")
def upload_answers(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    try:
        for outcome in take_files(campaign, request.FILES.getlist("files")):
            _report(request, outcome)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("campaign-judges", campaign.id)


def _report(request: HttpRequest, outcome: ReturnedFile) -> None:
    if outcome.judge is None:
        messages.error(request, f"{outcome.file} was refused. {outcome.problems[0]}")
        return
    summary = f"{outcome.file}, from {outcome.judge}: {outcome.saved:,} saved"
    if outcome.already_saved:
        summary += f", {outcome.already_saved:,} already saved"
    messages.success(request, " ".join([f"{summary}.", *outcome.notes]))
    if problems := outcome.problems:
        lines = [f"Not saved from {outcome.file}:", *map(str, problems[:PROBLEMS_SHOWN])]
        if more := len(problems[PROBLEMS_SHOWN:]):
            lines.append(f"There are {more:,} more. Correct these, and upload the file again.")
        messages.error(request, "\n".join(lines))
