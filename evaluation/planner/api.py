from annotation.campaigns.api import systems_by_id
from corpora.models import Dataset
from evaluation.planner.inputs import PlanSerializer, ProposalSerializer, possible_pilots
from evaluation.planner.proposing import Proposal, propose
from ground.accounts.endpoints import Given, endpoint, operation
from ground.errors import InputError


@endpoint("POST", "datasets/{dataset_id}/campaigns/plan/", "api-campaign-plan")
@operation(request=PlanSerializer, responses=ProposalSerializer)
def plan(dataset: Dataset, given: Given) -> Proposal:
    """Propose a design. To start it, create a campaign with its `aim`, `budget` and `overlap`."""
    if "systems" in given:
        given["systems"] = systems_by_id(dataset, given["systems"])
    if "pilot" in given:
        given["pilot"] = possible_pilots(dataset).filter(id=given["pilot"]).first()
        if given["pilot"] is None:
            raise InputError("`pilot` must be the id of a campaign in this project.")
    return propose(dataset, **given)
