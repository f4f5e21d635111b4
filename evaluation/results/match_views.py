from collections import defaultdict
from typing import Any, NamedTuple

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from rest_framework import serializers
from rest_framework.views import APIView

from evaluation.frames.studies import campaigns_of
from evaluation.results.matches import KINDS, Matched, matches_of, set_matches
from ground.accounts.endpoints import Given, operation, resource
from ground.accounts.models import Project, Role
from ground.accounts.routes import form_page
from ground.errors import InputError

ADDRESS = "projects/{project_id}/study/matches/"


class MatchSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(KINDS)
    id = serializers.IntegerField()
    campaigns = serializers.ListField(child=serializers.CharField(), read_only=True)
    name = serializers.CharField(read_only=True)
    study_name = serializers.CharField(
        max_length=200, allow_blank=True, help_text="Leave it empty to restore the name."
    )


class MatchesSerializer(serializers.Serializer[Any]):
    matches = MatchSerializer(many=True)


@transaction.atomic
def _save(project: Project, matches: list[Given]) -> None:
    for kind in KINDS:
        set_matches(project, kind, {m["id"]: m["study_name"] for m in matches if m["kind"] == kind})


@resource(ADDRESS, "api-study-matches")
class Matches(APIView):
    @operation(responses=MatchesSerializer)
    def get(self, project: Project) -> Given:
        """The name under which each system and criterion counts in a study."""
        return {"matches": matches_of(project)}

    @operation(request=MatchesSerializer, responses=MatchesSerializer)
    def post(self, project: Project, given: Given) -> Given:
        """Correct some of the matches. The rest stay as they are."""
        _save(project, given["matches"])
        return {"matches": matches_of(project)}


class SameName(NamedTuple):
    name: str
    members: list[Matched]
    campaigns: int


@form_page(ADDRESS, "study-matches", Role.EDITOR)
def page(request: HttpRequest, project: Project) -> HttpResponse:
    error = ""
    if request.method == "POST":
        try:
            _save(project, _typed(request))
        except InputError as refusal:
            error = str(refusal)
        else:
            messages.success(request, "The match is saved.")
            return redirect("study-matches", project.pk)
    same: dict[str, dict[str, list[Matched]]] = {kind: defaultdict(list) for kind in KINDS}
    for entry in matches_of(project):
        same[entry.kind][entry.study_name].append(entry)
    sections = [
        (title, kind, [_group(*pair) for pair in sorted(same[kind].items())])
        for title, kind in zip(("Systems", "Criteria"), KINDS, strict=True)
    ]
    total = campaigns_of(project).count()
    context = {"project": project, "sections": sections, "total": total, "error": error}
    return render(request, "results/matches.html", context)


def _group(name: str, members: list[Matched]) -> SameName:
    return SameName(name, members, sum(len(member.campaigns) for member in members))


def _typed(request: HttpRequest) -> list[Given]:
    pairs = zip(request.POST.getlist("id"), request.POST.getlist("study_name"), strict=False)
    rows = [
        {"kind": request.POST.get("kind"), "id": id_, "study_name": name} for id_, name in pairs
    ]
    checked = MatchSerializer(data=rows, many=True)
    if not checked.is_valid():
        raise InputError("A name can have at most 200 ordinary characters.")
    return list(checked.validated_data)
