from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotation.campaigns.growing import start_campaign
from annotation.campaigns.views import protocol_cards
from corpora.models import Dataset
from evaluation.planner.inputs import PlanForm
from evaluation.planner.proposing import PLANNING_ONLY, propose
from ground.accounts.models import Role
from ground.accounts.routes import form_page
from ground.errors import InputError
from ground.web.forms import errors_shown_on, posted


@form_page("datasets/{dataset_id}/campaigns/plan/", "campaign-plan", Role.EDITOR)
def plan_campaign(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = PlanForm(posted(request), dataset)
    if not form.offered or not dataset.has_text:
        return redirect("campaign-new", dataset.pk)
    proposal = refusal = None
    if not form.is_bound:
        try:
            proposal = propose(dataset)
        except InputError as error:
            refusal = str(error)
    elif form.is_valid():
        with errors_shown_on(form):
            options = form.options()
            proposal = propose(dataset, **options)
            if "start" in request.POST:
                design = {key: options[key] for key in options.keys() - PLANNING_ONLY}
                campaign = start_campaign(dataset, **design | proposal.settings)
                return redirect("campaign", campaign.id)
    context = {"dataset": dataset, "form": form, "proposal": proposal, "refusal": refusal}
    return render(request, "planner/plan.html", context | protocol_cards())
