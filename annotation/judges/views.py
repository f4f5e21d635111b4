from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotation.fields import ConfirmationForm, paragraph
from annotation.judges import inviting, links, managing
from annotation.judges.api import InvitationSerializer, JudgeChangeSerializer
from annotation.judges.erasing import erase_judge
from annotation.judges.inviting import MOST_INVITED_AT_ONCE
from annotation.judges.messages import invitation, language_for
from annotation.limits import LIMITS
from annotation.models import Campaign, Judge
from annotation.quality.measuring import QUALITY
from annotation.quality.tables import NOTES
from annotation.ratings import exclusion_note
from ground.accounts.access import signed_in_user
from ground.accounts.models import Role
from ground.accounts.routes import form_action, form_page, read_page
from ground.errors import InputError
from ground.web.forms import cleaned, errors_shown_on, posted
from ground.web.inputs import InputsForm
from ground.web.paging import page_of

JUDGES_PER_PAGE = 100
LATEST_REMARKS = 30
NOTHING_FREE = (
    "All the work is done or held by other judges, who share it when they next rate. To free some "
    "now, release it on a judge’s page, add segments, or raise the judges per item."
)


class TagsField(forms.CharField):
    """Tags are typed one on each line."""

    def __init__(self) -> None:
        help_text = "One on each line, such as “variety: pt-BR”. Results can be sliced by them."
        super().__init__(required=False, help_text=help_text, widget=forms.Textarea({"rows": 2}))

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return "\n".join(f"{name}: {value[name]}" for name in sorted(value))
        return value

    def clean(self, value: Any) -> dict[str, str]:
        lines = [line.partition(":") for line in super().clean(value).splitlines() if line.strip()]
        try:
            return inviting.checked_tags({name: value for name, _, value in lines})
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class DetailsForm(InputsForm):
    tags = TagsField()


class InvitationForm(DetailsForm):
    count = forms.IntegerField(
        label="How many", min_value=1, max_value=MOST_INVITED_AT_ONCE, initial=1, required=False
    )
    names = paragraph(
        "Private labels, if you want them",
        "One on each line. No export has them, but they are stored: leave out real names where "
        "judges may be at risk.",
        rows=2,
    )

    def labels(self) -> list[str]:
        names = [line.strip() for line in self.cleaned_data["names"].splitlines() if line.strip()]
        return names + [""] * ((self.cleaned_data["count"] or 1) - len(names))


class OpenLinkForm(forms.Form):
    cap = forms.IntegerField(
        label="Most judges who may join", min_value=0, max_value=int(LIMITS["join_cap"][1])
    )


_details_form = partial(DetailsForm, JudgeChangeSerializer, only="name language may_audit")
_exclusion_form = partial(InputsForm, JudgeChangeSerializer, only="exclusion_reason")


@form_page("campaigns/{campaign_id}/judges/", "campaign-judges")
@never_cache
def judges(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = InvitationForm(InvitationSerializer, posted(request), only="language")
    form.order_fields(["count", "names"])
    if form.is_valid():
        with errors_shown_on(form):
            shared = {name: form.cleaned_data[name] for name in ("language", "tags")}
            invited = inviting.invite_judges(campaign, form.labels(), **shared)
            pseudonyms = ", ".join(judge.pseudonym for judge in invited)
            messages.success(request, f"Made a link for {pseudonyms}. Send each judge their own.")
            if not campaign.passages.filter(free_seats__gt=0).exists():
                messages.warning(request, NOTHING_FREE)
            return redirect("campaign-judges", campaign.id)
    summary = QUALITY.latest(campaign)
    quality = {row["id"]: row for row in summary.value or ()}
    page = page_of(request, campaign.judges.order_by("id"), JUDGES_PER_PAGE)
    rows = [(judge, quality.get(judge.id), _invitation(request, judge)) for judge in page]
    context = {
        "campaign": campaign,
        "form": form,
        "open_link_form": OpenLinkForm(initial={"cap": campaign.join_cap or 10}),
        "open_link": links.open_link(request, campaign),
        "enrolled": campaign.judges.filter(enrolled_by_open_link=True).count(),
        "reach": links.reach(request),
        "page": page,
        "rows": rows,
        "has_work": any(row["rated"] or row["skipped"] for row in quality.values()),
        "as_of": summary.as_of,
        "notes": [*NOTES, *filter(None, [exclusion_note(campaign)])],
    }
    return render(request, "judges/judges.html", context)


def _invitation(request: HttpRequest, judge: Judge) -> dict[str, str] | None:
    if link := links.personal_link(request, judge):
        return {"link": link, "message": invitation(judge, link), "language": language_for(judge)}
    return None


@form_action("campaigns/{campaign_id}/judges/me/", "campaign-rate-alone")
def rate_alone(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return redirect("judge-link", inviting.own_judge(campaign, signed_in_user(request)).token)


@form_action("campaigns/{campaign_id}/judges/open-link/", "campaign-open-link")
def set_open_link(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    cap = 0 if "end" in request.POST else cleaned(OpenLinkForm(request.POST))["cap"]
    inviting.set_open_link(campaign, cap)
    messages.success(request, "The open link is ready." if cap else "The open link has ended.")
    return redirect("campaign-judges", campaign.id)


@read_page("campaigns/{campaign_id}/judges/open-link.svg", "campaign-open-link-code", Role.EDITOR)
def open_link_code(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return links.qr_code(links.open_link(request, campaign))


@read_page("campaigns/{campaign_id}/judges/{judge_id}/link.svg", "campaign-judge-code", Role.EDITOR)
def personal_link_code(request: HttpRequest, campaign: Campaign, judge: Judge) -> HttpResponse:
    return links.qr_code(links.personal_link(request, judge))


@form_page("campaigns/{campaign_id}/judges/{judge_id}/", "campaign-judge", Role.EDITOR)
@never_cache
def judge_page(request: HttpRequest, campaign: Campaign, judge: Judge) -> HttpResponse:
    action = request.POST.get("action")
    erasure = ConfirmationForm(request.POST if action == "erase" else None, judge.pseudonym)
    if erasure.is_valid():
        with errors_shown_on(erasure):
            keep = "keep_ratings" in request.POST
            erase_judge(judge, erasure.cleaned_data["confirm"], keep_ratings=keep)
            messages.success(request, f"{judge.pseudonym} was erased.")
            return redirect("campaign-judges", campaign.id)
    elif request.method == "POST" and action != "erase":
        messages.success(request, _act(request, judge))
        return redirect("campaign-judge", campaign.id, judge.id)
    current = judge.judgements.filter(is_current=True)
    remarks = current.exclude(comment="", skip_reason="").select_related("item__segment")
    context = {
        "campaign": campaign,
        "judge": judge,
        "invitation": _invitation(request, judge),
        "reach": links.reach(request),
        "audit_link": links.audit_link(request, judge),
        "form": _details_form(initial=vars(judge)),
        "exclusion_form": _exclusion_form(),
        "erasure_form": erasure,
        "answers": current.count(),
        "passages_to_offer": managing.passages_to_offer(judge),
        "remarks": remarks.order_by("-id")[:LATEST_REMARKS],
    }
    return render(request, "judges/judge.html", context)


def _act(request: HttpRequest, judge: Judge) -> str:
    match request.POST.get("action"):
        case "describe":
            managing.describe_judge(judge, **cleaned(_details_form(request.POST)))
            return "Saved."
        case "revoke":
            inviting.revoke_link(judge)
            return "The link no longer works. Their ratings stay."
        case "renew":
            inviting.renew_link(judge)
            return "Send them the new link. Any earlier one no longer works."
        case "exclude":
            reason = cleaned(_exclusion_form(request.POST))["exclusion_reason"]
            managing.set_excluded(judge, True, reason)
            return "Their ratings no longer count. Every table says so."
        case "restore":
            managing.set_excluded(judge, False)
            return "Their ratings count again."
        case "release":
            return f"Passages offered to other judges: {managing.offer_work_to_others(judge):,}."
    raise InputError("That is not something that can be done to a judge.")
