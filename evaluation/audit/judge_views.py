from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt

from annotation.models import Judge
from annotation.rubrics.wording import campaign_text
from annotation.workspace.access import judge_page
from annotation.workspace.history import note_references_shown
from annotation.workspace.syncing import sync
from evaluation.audit import judging
from evaluation.audit.api import JudgeAuditDecisionSerializer
from evaluation.audit.decisions import LONGEST_NOTE, UNDO
from evaluation.audit.queue import entries
from ground.accounts.routes import form_page
from ground.errors import InputError
from ground.web.forms import whole_number


@form_page("j/<token>/audit/", "judge-audit")
@csrf_exempt  # The secret in the address is the credential. No cookie signs a judge in.
@judge_page
def judge_audit(request: HttpRequest, judge: Judge) -> HttpResponse:
    if not judging.may_audit(judge):
        return render(request, "audit/judge.html", {"judge": judge, "refused": True}, status=403)
    if judging.needs_consent(judge):
        return _ask_consent(request, judge)

    skipped = whole_number(request.GET.get("skip", ""))
    error = ""
    if request.method == "POST":
        try:
            return redirect(f"{request.path}?skip={skipped}&{_save(request, judge)}")
        except InputError as problem:
            error = str(problem)

    queue = judging.queue_for(judge)
    # After a refusal the same reference comes back, with what was typed.
    same = [pk for pk in queue.ids if str(pk) == request.POST.get("reference")] if error else []
    context: dict[str, object] = {
        "judge": judge,
        "dataset": judge.campaign.dataset,
        "warning": campaign_text(judge.campaign, "content_warning"),
        "left": max(0, len(queue.ids) - skipped),
        "skipped": min(skipped, len(queue.ids)),
        "held_back": queue.held_back,
        "error": error,
        "longest_note": LONGEST_NOTE,
    }
    for entry in entries(same or queue.ids[skipped : skipped + 1]):
        note_references_shown(judge.campaign)
        typed = request.POST if same else {"text": entry.reference.text}
        context |= {"entry": entry, "hints": judging.hints_for(entry), "typed": typed}
    return render(request, "audit/judge.html", context)


def _ask_consent(request: HttpRequest, judge: Judge) -> HttpResponse:
    """Consent is asked here, because the workspace would also hand out passages to rate."""
    if "consent" in request.POST:
        sync(judge.token or "", {"consent": True, "want": 0})
        return redirect(request.path)
    context = {
        "judge": judge,
        "consent": campaign_text(judge.campaign, "consent_text"),
        "warning": campaign_text(judge.campaign, "content_warning"),
    }
    return render(request, "audit/judge.html", context)


def _save(request: HttpRequest, judge: Judge) -> str:
    """Return the part of the next address that says what was done."""
    form = JudgeAuditDecisionSerializer(data=request.POST)
    if not form.is_valid():
        raise InputError(_("That could not be saved. Please try again."))
    wanted = form.validated_data
    judging.decide_as_judge(judge, **wanted)
    return f"{'undone' if wanted['decision'] == UNDO else 'saved'}={wanted['reference']}"
