from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from ground.errors import InputError


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def posted(request: HttpRequest) -> QueryDict | None:
    """Get a form's data. Unlike `request.POST or None`, this binds a form that is all empty."""
    return request.POST if request.method == "POST" else None


@contextmanager
def errors_shown_on(form: BaseForm) -> Iterator[None]:
    """Put an InputError on the form, so that the page comes back with what was typed."""
    try:
        yield
    except InputError as error:
        form.add_error(None, str(error))


def cleaned(form: BaseForm) -> dict[str, Any]:
    """Read a small form that has no page of its own to come back to. A misfit is an InputError."""
    for field in form:
        if field.errors:
            raise InputError(f"{field.label}: {field.errors[0]}")
    return form.cleaned_data


def whole_number(typed: str) -> int:
    """Read a count or an id from a request. Anything else gives 0, which is no row's id."""
    return int(typed) if typed.isdecimal() and len(typed) < 19 else 0


def local_address(target: str, default: str) -> str:
    """An address that a request names is followed only if it is on this site."""
    is_local = target.startswith("/") and url_has_allowed_host_and_scheme(target, None)
    return target if is_local else default


def redirect_to_next(request: HttpRequest) -> HttpResponse:
    return redirect(local_address(request.POST.get("next", ""), "projects"))
