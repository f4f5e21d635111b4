from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers

from annotation.models import Campaign, Judge
from annotation.offline import reserving
from annotation.offline.outcome import ReturnedFile
from annotation.offline.returning import take_files
from annotation.offline.sheet_writing import rating_sheet
from ground.accounts.endpoints import Given, UploadView, endpoint, operation
from ground.web.inputs import Inputs


class ReservationSerializer(Inputs):
    screens = serializers.IntegerField(
        label="Screens",
        help_text=f"Leave it empty for their even share, up to {reserving.LARGEST_SHARE}. "
        "It is rounded up to whole passages.",
        min_value=1,
        max_value=reserving.MOST_SCREENS,
        required=False,
        allow_null=True,
    )
    days = serializers.IntegerField(
        label="Days",
        help_text="No other judge takes this work for so long. Later answers still count.",
        min_value=1,
        max_value=reserving.MOST_DAYS,
        default=reserving.USUAL_DAYS,
    )


class ReservedSerializer(Inputs):
    screens = serializers.IntegerField()
    until = serializers.DateTimeField()


class ReturnedFilesSerializer(Inputs):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True))


class RowProblemSerializer(Inputs):
    row = serializers.IntegerField(allow_null=True)
    detail = serializers.CharField()


class ReturnedFileSerializer(Inputs):
    file = serializers.CharField()
    judge = serializers.CharField(allow_null=True, help_text="Null if the whole file was refused.")
    saved = serializers.IntegerField()
    already_saved = serializers.IntegerField()
    problems = RowProblemSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())


@endpoint("POST", "campaigns/{campaign_id}/judges/{judge_id}/reserve/", "api-reserve-work")
@operation(request=ReservationSerializer, responses=ReservedSerializer)
def reserve(campaign: Campaign, judge: Judge, given: Given) -> dict[str, Any]:
    """Keep work for a judge who will be offline. Their page fetches it when it is next open."""
    reserved = reserving.reserve_work(judge, **given)
    return {"screens": len(reserved.items), "until": reserved.until}


@endpoint("POST", "campaigns/{campaign_id}/judges/{judge_id}/sheet/", "api-rating-sheet")
@operation(
    request=ReservationSerializer,
    responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
)
def sheet(campaign: Campaign, judge: Judge, given: Given) -> FileResponse:
    """Keep work for a judge, and get it as a rating sheet."""
    return rating_sheet(judge, **given)


@endpoint("POST", "campaigns/{campaign_id}/judges/answers/", "api-returned-files", UploadView)
@operation(request=ReturnedFilesSerializer, responses=ReturnedFileSerializer(many=True))
def upload_answers(campaign: Campaign, given: Given) -> list[ReturnedFile]:
    """Save what is sound in answer files and rating sheets, and list each file's problems."""
    return take_files(campaign, given["files"])
