from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation.campaigns.growing import start_campaign
from annotation.campaigns.serializers import LoopSerializer, NewCampaignSerializer
from annotation.drafts import Loop
from annotation.models import TRANSLATE, Campaign, Draft
from annotation.translating import references
from annotation.translating.advancing import set_accepted
from annotation.translating.checking import corpus_of
from annotation.translating.standing import Stage, drafts_of, standings
from corpora.checks.perplexity import FEWEST_TEXTS
from corpora.models import Dataset, System
from corpora.text.languages import is_burmese
from ground.accounts.models import Role
from ground.accounts.routes import form_action, form_page, read_page
from ground.phrases import counted
from ground.web.forms import cleaned, errors_shown_on, posted
from ground.web.inputs import InputsForm
from ground.web.paging import page_of

SEGMENTS_PER_PAGE = 25


class LoopForm(InputsForm):
    corpus = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)

    def __init__(self, data: Any, dataset: Dataset, corpus: str | None) -> None:
        super().__init__(LoopSerializer, data, initial={"corpus": corpus})
        language, datasets = dataset.target_language, dataset.project.datasets.filter(is_ready=True)
        having = datasets.filter(source_language=language) | datasets.filter(
            target_language=language
        ).exclude(id=dataset.id)
        self.offer(
            "corpus", [("", "All of this project’s text"), *having.values_list("id", "name")]
        )
        self.fields["corpus"].help_text = "The perplexity check learns usual wording from it."
        own = ("literary", "spoken") if is_burmese(language) else ("formal", "informal")
        self.offer("register", [("", "Any"), *((name, name.capitalize()) for name in own)])


@form_page("datasets/{dataset_id}/campaigns/translate/", "campaign-new-translate", Role.EDITOR)
def new_campaign(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    initial = {"name": f"Translating {dataset.name}"[:200]}
    only = "name sample_size sample_tag"
    form = InputsForm(NewCampaignSerializer, posted(request), only=only, initial=initial)
    loop = LoopForm(posted(request), dataset, request.GET.get("corpus"))
    if form.is_valid() and loop.is_valid():
        with errors_shown_on(form):
            options = {"preset": TRANSLATE, "loop": loop.cleaned_data, **form.cleaned_data}
            return redirect("campaign", start_campaign(dataset, **options).id)
    return render(request, "translating/new.html", {"dataset": dataset, "form": form, "loop": loop})


@read_page("campaigns/{campaign_id}/test-set/", "campaign-test-set")
def test_set(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if not campaign.is_translating:
        raise Http404
    found, chosen = list(standings(campaign)), request.GET.get("stage", "")
    counts = Counter(standing.stage for standing in found)
    shown = [standing for standing in found if chosen in ("", standing.stage)]
    context = {
        "campaign": campaign,
        "loop": Loop(**campaign.loop),
        "total": len(found),
        "accepted": counts[Stage.ACCEPTED],
        "stages": [(stage, counts[stage]) for stage in Stage],
        "chosen": chosen,
        "page": page_of(request, shown, SEGMENTS_PER_PAGE),
        "lacks_judges": campaign.judges.filter(is_excluded=False).exclude(token=None).count() < 2,
        "lacks_corpus": sum(rows.count() for rows in corpus_of(campaign)) < FEWEST_TEXTS,
        "fewest_texts": FEWEST_TEXTS,
        "lacks_machine": not campaign.dataset.systems.exclude(kind=System.Kind.REFERENCE).exists(),
    }
    return render(request, "translating/test_set.html", context)


@form_action("campaigns/{campaign_id}/test-set/{draft_id}/", "campaign-draft")
def accept(request: HttpRequest, campaign: Campaign, draft_id: int) -> HttpResponse:
    draft: Draft = get_object_or_404(drafts_of(campaign), id=draft_id)
    is_undoing = "undo" in request.POST
    set_accepted(draft, "" if is_undoing else str(request.user))
    done = "The judges decide again." if is_undoing else "That draft is now the reference."
    messages.success(request, done)
    return redirect(reverse("campaign-test-set", args=[campaign.id], query=request.GET))


@form_action("campaigns/{campaign_id}/post-edits/", "campaign-post-edits")
def promote(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if "withdraw" in request.POST:
        count = references.withdraw_post_edits(campaign)
        messages.success(request, f"References withdrawn: {count:,}.")
    else:
        form = forms.Form(request.POST)
        form.fields["system"] = forms.ModelChoiceField(campaign.systems.all())
        system = cleaned(form)["system"]
        count = references.promote_post_edits(campaign, system)
        messages.success(
            request,
            f"The post-edits of {system} are now references for {counted(count, 'segment')}."
            + f" Metrics will favour {system}, and say so." * bool(count),
        )
    return redirect("campaign", campaign.id)
