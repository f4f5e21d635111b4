from typing import cast
from uuid import UUID

from django.http import Http404
from django.utils import translation
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework.exceptions import Throttled
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.judges.questions import open_questions, take_answers
from annotation.models import Item, Judge
from annotation.workspace import access, schema
from annotation.workspace.briefing import briefing
from annotation.workspace.caller import UnknownLink
from annotation.workspace.enrolment import NoPlaceLeft, campaign_for, enrol
from annotation.workspace.history import TooEarly, recent_answers, references_for, work_done
from annotation.workspace.messages import SyncSerializer
from annotation.workspace.syncing import sync
from ground.accounts.endpoints import resource
from ground.web.api import validated
from ground.web.throttle import has_guessed_too_often, note_wrong_guess


class JudgeView(APIView):
    authentication_classes = [access.JudgeAuthentication]
    permission_classes = [access.IsJudge]

    @property
    def judge(self) -> Judge:
        return cast(Judge, self.request.auth)


@resource("judge/sync/", "api-judge-sync")
class Sync(APIView):
    authentication_classes = [access.UncheckedJudgeToken]
    permission_classes = [access.IsJudge]
    parser_classes = [JSONParser]

    @extend_schema(request=SyncSerializer, responses=schema.SyncReplySerializer)
    def post(self, request: Request) -> Response:
        """Save judgements and get the next work. A request can safely be sent twice."""
        try:
            return Response(sync(str(request.auth), request.data))
        except UnknownLink:
            raise access.unknown_link() from None


@resource("judge/", "api-judge")
class Briefing(JudgeView):
    @extend_schema(
        parameters=[OpenApiParameter("lang", enum=["en", "my"])],
        responses=schema.BriefingSerializer,
    )
    def get(self, request: Request) -> Response:
        """The instructions and rubric, and the work done so far."""
        with translation.override(access.language_of(request._request)):
            questions = [each._asdict() for each in open_questions(self.judge)]
            own = {"work_done": work_done(self.judge), "questions": questions}
            return Response(briefing(self.judge) | own)


@resource("judge/about/", "api-judge-questions")
class OpeningAnswers(JudgeView):
    @extend_schema(request=schema.OpeningAnswersSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Answer the opening questions. An answer that is already stored does not change."""
        take_answers(self.judge, validated(schema.OpeningAnswersSerializer, request)["answers"])
        return Response(status=204)


@resource("judge/history/", "api-judge-history")
class History(JudgeView):
    @extend_schema(
        parameters=[schema.HistoryOptionsSerializer],
        responses=schema.PastAnswerSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        """The judge's latest answers, newest first."""
        limit = schema.HistoryOptionsSerializer().run_validation(request.query_params)["limit"]
        return Response(recent_answers(self.judge, limit))


@resource("judge/items/<uuid:item_key>/references/", "api-judge-references")
class ItemReferences(JudgeView):
    @extend_schema(
        responses={
            200: schema.ShownReferenceSerializer(many=True),
            409: OpenApiResponse(description="Some translation of the sentence is unrated."),
        }
    )
    def get(self, request: Request, item_key: UUID) -> Response:
        """The references of a sentence, once the judge has rated every translation of it."""
        try:
            return Response(references_for(self.judge, item_key))
        except Item.DoesNotExist:
            raise Http404 from None
        except TooEarly:
            return Response({"detail": "Rate the other translations of this sentence first."}, 409)


@resource("judge/join/", "api-judge-join")
class Enrolment(APIView):
    authentication_classes = []
    permission_classes = []

    @extend_schema(
        request=schema.EnrolmentSerializer,
        responses={
            201: schema.EnrolledJudgeSerializer,
            409: OpenApiResponse(description="No place is left."),
        },
    )
    def post(self, request: Request) -> Response:
        """Become a judge through a campaign's open link."""
        if has_guessed_too_often(request._request):
            raise Throttled
        given = validated(schema.EnrolmentSerializer, request)
        try:
            judge = enrol(campaign_for(given.pop("token")), **given)
        except Http404:
            note_wrong_guess(request._request)
            raise
        except NoPlaceLeft:
            return Response({"detail": "This study has all the judges that it needs."}, 409)
        return Response(schema.EnrolledJudgeSerializer(judge).data, 201)
