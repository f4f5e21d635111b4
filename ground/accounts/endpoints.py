"""An operation of the API is declared once, for the schema and for the work around its function.

    @endpoint("POST", "campaigns/{campaign_id}/clone/", "api-campaign-clone")
    @operation(request=CloneSerializer, responses={201: CampaignSerializer})
    def clone(campaign: Campaign, given: Given) -> Campaign:

The function gets the rows of its address, as a page does, and whichever of these it names:

    request  the request
    given    the validated body
    by       the user's name
    page     a function that cuts a list down to the page that was asked for

Its result goes through the serializer of the first response, and None is answered with 204. An
address that takes several methods is an APIView, with `resource` in place of `endpoint`.
"""

from collections.abc import Callable
from functools import partial, wraps
from inspect import signature
from typing import Any, cast

from django.http import HttpResponseBase
from django.urls import URLPattern
from drf_spectacular.utils import extend_schema
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import ListSerializer
from rest_framework.views import APIView

from ground.accounts.models import Role
from ground.accounts.routes import View, route, with_rows
from ground.web.api import validated
from ground.web.paging import ApiPagination

Given = dict[str, Any]
Pager = Callable[[Any], list[Any]]

ENDPOINTS: list[URLPattern] = []


class UploadView(APIView):
    parser_classes = [MultiPartParser]


class _AnyAccept(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class FileView(APIView):
    """The address names the format, so `Accept: text/csv` is no reason to refuse."""

    content_negotiation_class = _AnyAccept


def resource(address: str, name: str) -> Callable[[View], View]:
    def register(view: Any) -> Any:
        if hasattr(view, "get") and "page" in signature(view.get).parameters:
            view.pagination_class = ApiPagination  # The schema reads this.
        ENDPOINTS.append(route(address, view.as_view(), name))
        return view

    return register


def endpoint(
    method: str, address: str, name: str, base: type[APIView] = APIView
) -> Callable[[View], View]:
    def register(handler: View) -> View:
        resource(address, name)(type(handler.__name__, (base,), {method.lower(): handler}))
        return handler

    return register


def operation(
    request: Any = None, responses: Any = None, role: Role | None = None, **schema: Any
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """This takes the arguments of `extend_schema`, and a role if the usual one is not enough."""
    inputs = request
    by_status = responses if isinstance(responses, dict) else {200: responses}
    status, shape = next(iter(by_status.items()))

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        parameters = signature(function).parameters

        @extend_schema(request=inputs, responses=responses or {204: None}, **schema)
        @wraps(function)
        def respond(view: APIView, request: Request, **arguments: Any) -> HttpResponseBase:
            arguments = with_rows(request, arguments, parameters, role)
            if "given" in parameters:
                arguments["given"] = validated(inputs, request)
            pages = ApiPagination()
            page = partial(cast(Any, pages.paginate_queryset), request=request)
            offered = {"self": view, "request": request, "by": str(request.user), "page": page}
            arguments |= {name: offered[name] for name in offered if name in parameters}
            result = function(**arguments)
            if isinstance(result, HttpResponseBase):
                return result
            if result is None:
                return Response(status=204)
            is_list = isinstance(shape, ListSerializer)
            serializer = type(shape.child) if is_list else shape
            data = serializer(result, many=is_list, context={"request": request}).data
            if "page" in parameters:
                return pages.get_paginated_response(data)
            return Response(data, status)

        return respond

    return decorate
