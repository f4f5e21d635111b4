from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from daing.projects.deleting import delete_project
from ground.accounts.access import signed_in_user
from ground.accounts.endpoints import Given, Pager, endpoint, operation, resource
from ground.accounts.links import invitation_link, live_links
from ground.accounts.members import change_role, create_project
from ground.accounts.models import AccessLink, Membership, Project, Role
from ground.web.api import validated
from ground.web.inputs import Inputs
from ground.web.links import absolute_url


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        fields = ("id", "name", "description", "created_at")
        read_only_fields = ("created_at",)
        extra_kwargs = {"description": {"label": "Description (optional)", "style": {"rows": 2}}}


class MemberSerializer(serializers.ModelSerializer[Membership]):
    name = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Membership
        fields = ("id", "name", "role")


class ColleagueInvitationSerializer(serializers.ModelSerializer[AccessLink]):
    role = serializers.ChoiceField(Role.choices, initial=Role.EDITOR)

    class Meta:
        model = AccessLink
        fields = ("id", "label", "role", "expires_at")
        read_only_fields = ("expires_at",)
        extra_kwargs = {"label": {"label": "Who is it for?"}}


class InvitedSerializer(Inputs):
    url = serializers.URLField()


@resource("projects/", "api-projects")
class Projects(APIView):
    """Your projects."""

    @operation(responses=ProjectSerializer(many=True))
    def get(self, request: Request, page: Pager) -> list[Project]:
        own = Project.objects.filter(memberships__user=signed_in_user(request))
        return page(own.order_by("pk"))

    @operation(request=ProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request, given: Given) -> Project:
        return create_project(signed_in_user(request), **given)


@resource("projects/{project_id}/", "api-project")
class OneProject(APIView):
    @operation(responses=ProjectSerializer)
    def get(self, project: Project) -> Project:
        return project

    @operation(request=ProjectSerializer, responses=ProjectSerializer, role=Role.OWNER)
    def patch(self, request: Request, project: Project) -> Project:
        row = Project.objects.filter(pk=project.pk)
        row.update(**validated(ProjectSerializer, request, partial=True))
        return row.get()

    @operation(
        parameters=[OpenApiParameter("confirm", required=True, description="The project's name.")],
        role=Role.OWNER,
    )
    def delete(self, request: Request, project: Project) -> None:
        delete_project(project, request.query_params.get("confirm", ""))


@endpoint("GET", "projects/{project_id}/members/", "api-members")
@operation(responses=MemberSerializer(many=True))
def members(project: Project, page: Pager) -> list[Membership]:
    return page(project.memberships.select_related("user").order_by("pk"))


@resource("projects/{project_id}/members/{member_id}/", "api-member")
class OneMember(APIView):
    @operation(request=MemberSerializer, responses=MemberSerializer, role=Role.OWNER)
    def put(self, project: Project, member: Membership, given: Given) -> Membership:
        change_role(member, given["role"])
        return member

    @operation(role=Role.OWNER)
    def delete(self, project: Project, member: Membership) -> None:
        change_role(member, None)


@resource("projects/{project_id}/invitations/", "api-invitations")
class Invitations(APIView):
    @operation(responses=ColleagueInvitationSerializer(many=True), role=Role.OWNER)
    def get(self, project: Project, page: Pager) -> list[AccessLink]:
        return page(live_links().filter(project=project).order_by("pk"))

    @operation(ColleagueInvitationSerializer, {201: InvitedSerializer}, role=Role.OWNER)
    def post(self, request: Request, project: Project, given: Given) -> dict[str, str]:
        return {"url": absolute_url(request, invitation_link(project, **given))}


@endpoint("DELETE", "projects/{project_id}/invitations/{invitation_id}/", "api-invitation")
@operation(role=Role.OWNER)
def withdraw_invitation(project: Project, invitation_id: int) -> None:
    """Withdraw an invitation."""
    get_object_or_404(live_links(), project=project, pk=invitation_id).delete()
