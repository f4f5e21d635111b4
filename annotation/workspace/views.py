from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt

from annotation.judges.inviting import new_token
from annotation.judges.links import SESSION
from annotation.judges.questions import open_questions, take_answers
from annotation.kinds.post_edit import MAX_EDIT_LENGTH
from annotation.kinds.spans import MAX_SPANS
from annotation.models import Judge, Judgement
from annotation.rubrics.wording import campaign_text
from annotation.workspace.access import bilingual_page, judge_page, language_of
from annotation.workspace.briefing import briefing
from annotation.workspace.bundle import workspace_bundle
from annotation.workspace.enrolment import (
    NoPlaceLeft,
    WrongSession,
    campaign_for,
    enrol,
    has_place_for,
    participant_id,
)
from annotation.workspace.history import distressing_sources
from annotation.workspace.messages import MAX_COMMENT_LENGTH
from annotation.workspace.parts import PARTS, SCRIPTS, parts_for, stylesheets_of
from ground.accounts.routes import form_page, read_page
from ground.errors import InputError

JAVASCRIPT = "text/javascript; charset=utf-8"


@read_page("j/<str:token>/", "judge-link")
@judge_page
def workspace(request: HttpRequest, judge: Judge) -> HttpResponse:
    """Changes nothing, so that a chat app's preview of the link uses nothing up."""
    if open_questions(judge):
        return _questions_page(request, judge)
    config = briefing(judge) | {
        # An id alone could be used again after a judge is erased, or on another database.
        "store": f"daing-{judge.pk}-{int(judge.created_at.timestamp())}",
        "campaign": judge.campaign_id,
        "turn": judge.pk,
        "api": reverse("api-judge"),
        "worker": reverse("judge-service-worker"),
        "longest_comment": MAX_COMMENT_LENGTH,
        "longest_edit": MAX_EDIT_LENGTH,
        "most_spans": MAX_SPANS,
        "largest_request": settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        "distressing": distressing_sources(judge),
    }
    parts = parts_for(judge.campaign)
    context = {
        "judge": judge,
        "config": config,
        "script_version": workspace_bundle(language_of(request), parts).version,
        "script_parts": ".".join(sorted(parts)),
        "stylesheets": stylesheets_of(parts),
        "skip_reasons": Judgement.SkipReason.choices,
    }
    return render(request, "workspace/workspace.html", context)


# The secret in the address already shows that the sender was given the link.
@form_page("join/<str:token>/", "judge-join")
@csrf_exempt
@bilingual_page
def join(request: HttpRequest, token: str) -> HttpResponse:
    campaign = campaign_for(token)
    typed = request.POST.get("participant") or request.GET.get(campaign.participant_parameter, "")
    participant = participant_id(typed) if campaign.participant_parameter else ""
    context = {
        "has_room": has_place_for(campaign, participant),
        "visitor": new_token(),
        "asks_id": bool(campaign.participant_parameter),
        "participant": participant,
    }
    if request.method != "POST":
        return render(request, "workspace/join.html", context)
    visitor, session = request.POST.get("visitor", ""), request.GET.get(SESSION, "")
    try:
        judge = enrol(campaign, visitor, participant, session)
    except WrongSession:
        context |= {"participant": "", "is_taken": True}
        return render(request, "workspace/join.html", context, status=403)
    except NoPlaceLeft:
        return render(request, "workspace/join.html", {"has_room": False}, status=409)
    except InputError:
        return render(request, "workspace/join.html", context | {"is_mistyped": True}, status=400)
    # A browser that refuses cookies has only the address to carry its language.
    language = {"lang": language_of(request)} if "lang" in request.GET else {}
    return redirect(reverse("judge-link", args=[judge.token], query=language))


@form_page("j/<str:token>/about/", "judge-questions")
@csrf_exempt
@judge_page
def questions(request: HttpRequest, judge: Judge) -> HttpResponse:
    if request.method == "POST":
        try:
            take_answers(judge, request.POST.dict())
        except InputError:
            return _questions_page(request, judge, status=400)
    return redirect(reverse("judge-link", args=[judge.token], query=request.GET))


def _questions_page(request: HttpRequest, judge: Judge, status: int = 200) -> HttpResponse:
    context = {
        "judge": judge,
        "questions": [(each, request.POST.get(each.name)) for each in open_questions(judge)],
        "consent_text": campaign_text(judge.campaign, "consent_text"),
    }
    return render(request, "workspace/questions.html", context, status=status)


@read_page("judge-worker.js", "judge-service-worker")
@login_not_required
def service_worker(request: HttpRequest) -> HttpResponse:
    """A worker may control only the paths below its own, so it cannot come from /static/."""
    return HttpResponse((SCRIPTS / "worker.js").read_bytes(), content_type=JAVASCRIPT)


@read_page("judge-workspace.js", "judge-script")
@login_not_required
def script(request: HttpRequest) -> HttpResponse:
    parts = frozenset(request.GET["parts"].split(".") if "parts" in request.GET else PARTS)
    bundle = workspace_bundle(language_of(request), parts)
    response = HttpResponse(bundle.script, content_type=JAVASCRIPT)
    if request.GET.get("v") == bundle.version:
        response["Cache-Control"] = "public, max-age=31536000, immutable"
    return response
