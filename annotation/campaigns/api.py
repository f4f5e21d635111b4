from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.campaigns import changing, deleting, growing, practice
from annotation.campaigns import serializers as shapes
from annotation.campaigns.progress import CONTENTS, progress_of
from annotation.campaigns.serializers import CampaignSerializer
from annotation.models import Campaign, Item
from annotation.rubrics.presets import PRESETS
from corpora.models import Dataset, System
from ground.accounts.endpoints import Given, Pager, endpoint, operation, resource
from ground.accounts.models import Project
from ground.errors import InputError
from ground.jobs.api import JobSerializer
from ground.jobs.models import Job


def confirmation(description: str) -> OpenApiParameter:
    return OpenApiParameter("confirm", str, description=description)


@endpoint("GET", "projects/{project_id}/campaigns/", "api-project-campaigns")
@operation(responses=CampaignSerializer(many=True))
def project_campaigns(project: Project, page: Pager) -> list[Campaign]:
    return page(project.campaigns.prefetch_related("systems").order_by("id"))


@resource("datasets/{dataset_id}/campaigns/", "api-dataset-campaigns")
class DatasetCampaigns(APIView):
    @operation(responses=CampaignSerializer(many=True))
    def get(self, dataset: Dataset, page: Pager) -> list[Campaign]:
        return page(dataset.campaigns.prefetch_related("systems").order_by("id"))

    @operation(request=shapes.NewCampaignSerializer, responses={201: CampaignSerializer})
    def post(self, dataset: Dataset, given: Given) -> Campaign:
        """Start a campaign. A large one stays `preparing` until its job has built the items."""
        if "systems" in given:
            given["systems"] = systems_by_id(dataset, given["systems"])
        if "like" in given:
            given["like"] = dataset.campaigns.filter(id=given["like"]).first()
            if given["like"] is None:
                raise InputError("`like` must be the id of a campaign on this dataset.")
        return growing.start_campaign(dataset, **given)


@resource("campaigns/{campaign_id}/", "api-campaign")
class OneCampaign(APIView):
    @operation(responses=CampaignSerializer)
    def get(self, campaign: Campaign) -> Campaign:
        return campaign

    @operation(request=shapes.CampaignChangeSerializer, responses=CampaignSerializer)
    def patch(self, campaign: Campaign, given: Given) -> Campaign:
        """Change its settings, or open, pause or close it."""
        state = given.pop("state", None)
        with transaction.atomic():
            is_redesigned = changing.change_settings(campaign, **given)
            if state:
                changing.set_state(campaign, state)
        if is_redesigned:
            growing.spend_budget(campaign)
        return campaign

    @operation(
        parameters=[confirmation("The campaign's name. Needed if it has ratings.")],
        responses={202: JobSerializer, 204: None},
    )
    def delete(self, request: Request, campaign: Campaign) -> Job | None:
        return deleting.delete_campaign(campaign, request.query_params.get("confirm", ""))


@endpoint("GET", "presets/", "api-presets")
@operation(responses=shapes.PresetSerializer(many=True))
def presets() -> list[dict[str, Any]]:
    return [{"key": key, **vars(preset)} for key, preset in PRESETS.items()]


@endpoint("GET", "campaigns/{campaign_id}/progress/", "api-campaign-progress")
@operation(responses=shapes.CampaignProgressSerializer)
def progress(campaign: Campaign) -> dict[str, Any]:
    return asdict(progress_of(campaign)) | asdict(CONTENTS.get(campaign))


@endpoint("POST", "campaigns/{campaign_id}/clone/", "api-campaign-clone")
@operation(request=shapes.CloneSerializer, responses={201: CampaignSerializer})
def clone(campaign: Campaign, given: Given) -> Campaign:
    """Copy the rubric, settings, systems, segments and practice, but no judges or ratings."""
    return growing.clone_campaign(campaign, **given)


@endpoint("POST", "campaigns/{campaign_id}/systems/", "api-campaign-systems")
@operation(request=shapes.CampaignSystemsSerializer, responses=shapes.AddedWorkSerializer)
def add_systems(campaign: Campaign, given: Given) -> growing.AddedWork:
    """Add systems, and any translations that the present ones have gained."""
    systems = systems_by_id(campaign.dataset, given.pop("systems", []))
    return growing.add_systems(campaign, systems, **given)


@endpoint("POST", "campaigns/{campaign_id}/segments/", "api-campaign-segments")
@operation(request=shapes.CampaignSegmentsSerializer, responses=shapes.AddedWorkSerializer)
def add_segments(campaign: Campaign, given: Given) -> growing.AddedWork:
    return growing.add_segments(campaign, given.get("sample_size"))


@resource("campaigns/{campaign_id}/practice/", "api-practice-items")
class PracticeItems(APIView):
    @operation(responses=shapes.PracticeItemSerializer(many=True))
    def get(self, campaign: Campaign) -> Response:
        return Response([_practice_item(item) for item in practice.practice_items(campaign)])

    @operation(
        request=shapes.PracticeItemSerializer, responses={201: shapes.PracticeItemSerializer}
    )
    def post(self, campaign: Campaign, given: Given) -> Response:
        return Response(_practice_item(practice.add_practice_item(campaign, **given)), 201)


@endpoint("DELETE", "campaigns/{campaign_id}/practice/{item_id}/", "api-practice-item")
@operation(parameters=[confirmation("`true`, if it has answers.")])
def remove_practice_item(request: Request, campaign: Campaign, item_id: int) -> None:
    item = get_object_or_404(campaign.items, id=item_id, kind=Item.Kind.PRACTICE)
    practice.remove_practice_item(item, confirmed=request.query_params.get("confirm") == "true")


def systems_by_id(dataset: Dataset, ids: list[int]) -> list[System]:
    found = dataset.systems.in_bulk(ids)
    if missing := set(ids) - found.keys():
        raise InputError(f"The dataset has no system with the id {min(missing)}.")
    return list(found.values())


def _practice_item(item: Item) -> dict[str, Any]:
    shown = {"id": item.id, "segment_key": item.segment.key, "translations": item.layout["texts"]}
    return shown | practice.feedback_for(item)
