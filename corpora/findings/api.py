from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from corpora.changes import follow_up
from corpora.findings.labels import KINDS
from corpora.findings.reading import select_findings
from corpora.findings.terms import MOST_TERMS, set_terms, terms_of
from corpora.models import Dataset, Finding
from ground.accounts.endpoints import Given, Pager, endpoint, operation, resource
from ground.accounts.models import Project
from ground.jobs.api import JobSerializer
from ground.jobs.models import Job
from ground.web.inputs import refuse_unknown

ABOUT = "`source`, `reference`, or a system's name or id."


class DatasetFindingSerializer(serializers.ModelSerializer[Finding]):
    segment = serializers.CharField(source="segment.key")
    about = serializers.SerializerMethodField(help_text="`source`, `reference` or a system's name.")
    check = serializers.CharField(source="name")

    class Meta:
        model = Finding
        fields = (
            *("segment", "about", "check", "detail", "start", "end"),
            *("segment_id", "reference_id", "system_id"),
        )

    def get_about(self, finding: Finding) -> str:
        return finding.system.name if finding.system else finding.about


class TermsSerializer(serializers.Serializer[Any]):
    terms = serializers.ListField(child=serializers.CharField(), max_length=MOST_TERMS)


@endpoint("GET", "datasets/{dataset_id}/findings/", "api-findings")
@operation(
    parameters=[
        OpenApiParameter("check", enum=list(KINDS)),
        OpenApiParameter("about", description=ABOUT),
    ],
    responses=DatasetFindingSerializer(many=True),
)
def findings(request: Request, dataset: Dataset, page: Pager) -> list[Finding]:
    """What the automatic checks found, in the order of the segments."""
    refuse_unknown(request.query_params, ("about", "check"))
    chosen = select_findings(dataset, request.query_params)
    return page(chosen.prefetch_related("segment", "system"))


@endpoint("POST", "datasets/{dataset_id}/findings/check/", "api-check")
@operation(responses={202: JobSerializer})
def check_again(dataset: Dataset) -> Job:
    """Checks follow every change by themselves. Use this after a cancelled run."""
    return follow_up(dataset, "check")


@resource("projects/{project_id}/terms/", "api-terms")
class Terms(APIView):
    """The project's list of abusive terms."""

    @operation(responses=TermsSerializer)
    def get(self, project: Project) -> dict[str, list[str]]:
        return {"terms": terms_of(project)}

    @operation(request=TermsSerializer, responses=TermsSerializer)
    def put(self, project: Project, given: Given) -> dict[str, list[str]]:
        set_terms(project, given["terms"])
        return {"terms": terms_of(project)}
