from urllib.parse import unquote

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from drf_spectacular.types import OpenApiTypes

from corpora.collecting import sheets, systems
from corpora.collecting.inputs import SheetSerializer, collection_form
from corpora.corrections import Outdated
from corpora.datasets.contents import systems_of
from corpora.datasets.received import input_file
from corpora.fetching.accounts import forbids_sending
from corpora.models import Dataset, Segment, System, translations_in_use
from ground.accounts.access import signed_in_user
from ground.accounts.endpoints import endpoint, operation
from ground.accounts.models import Role
from ground.accounts.routes import form_page, read_page
from ground.errors import InputError
from ground.tables.writers import FORMATS
from ground.web.forms import errors_shown_on, posted, whole_number
from ground.web.inputs import InputsForm


@form_page("datasets/{dataset_id}/collect/", "dataset-collect", Role.EDITOR)
def collections(request: HttpRequest, dataset: Dataset) -> HttpResponse:
    form = collection_form(posted(request), dataset)
    if form.is_valid():
        with errors_shown_on(form):
            system = systems.start_collecting(dataset, **form.cleaned_data)
            return redirect("system-collect", system.pk)
    collected = systems_of(dataset).filter(kind=System.Kind.COLLECTED)
    context = {
        "dataset": dataset,
        "form": form,
        "systems": collected,
        "total": dataset.segments.count(),
        "suggestions": systems.SUGGESTED_NAMES,
    }
    return render(request, "collecting/start.html", context)


@form_page("systems/{system_id}/collect/", "system-collect", Role.EDITOR)
def step(request: HttpRequest, system: System) -> HttpResponse:
    """Shows the segment `at` a position, or else the first without a translation `after` one."""
    if system.kind != System.Kind.COLLECTED:
        return redirect("dataset-collect", system.dataset_id)
    segments, remaining = system.dataset.segments, systems.untranslated(system)
    segment: Segment | None
    if at := whole_number(request.GET.get("at", "")):
        segment = get_object_or_404(segments, position=at)
    else:
        segment = remaining.filter(position__gt=whole_number(request.GET.get("after", ""))).first()
    saved_texts = system.translations.values_list("text", flat=True)
    saved = segment and saved_texts.filter(segment=segment).first()
    typed, by = request.POST.get("translation"), signed_in_user(request).username
    if typed is not None and at and segment:
        try:
            if not typed.strip() and "nothing" not in request.POST:
                raise InputError("Paste the translation first, or skip this segment.")
            text = "" if "nothing" in request.POST else typed
            seen = unquote(request.POST.get("seen", ""))
            systems.save_translation(system, segment, text, by=by, before=seen)
            # Someone who is looking through the translations goes on to the next one.
            following = segments.filter(position__gt=at).order_by("position").first()
            if following and "seen" in request.POST:
                return redirect(f"{request.path}?at={following.position}")
            return redirect(f"{request.path}?after={at}")
        except Outdated as error:
            messages.error(request, f"{error} It now reads “{saved}”. To replace it, save again.")
        except InputError as error:
            messages.error(request, str(error))
    sheet_form = InputsForm(
        SheetSerializer, request.POST if "sheet" in request.POST else None, request.FILES or None
    )
    if sheet_form.is_valid():
        with errors_shown_on(sheet_form):
            given = sheet_form.cleaned_data
            file = input_file(given["file"])
            count, notes = sheets.upload_sheet(system, file, replace=given["replace"], by=by)
            messages.success(request, " ".join([f"Translations saved: {count:,}.", *notes]))
            return redirect(request.path)
    if sheet_form.errors:  # On a phone they are below the fold.
        sheet_form.fields["file"].widget.attrs["autofocus"] = True
    context: dict[str, object] = {
        "dataset": system.dataset,
        "system": system,
        "segment": segment,
        "done": translations_in_use(system).count(),
        "total": segments.count(),
        "sheet_form": sheet_form,
        "forbids_sending": forbids_sending(system.dataset.project),
    }
    if segment:
        ahead = remaining if saved is None else segments.order_by("position")
        previous = segments.filter(position__lt=segment.position).order_by("position").last()
        context |= {
            "text": saved if typed is None else typed,
            "saved": saved,
            "is_in_a_campaign": bool(systems.in_a_campaign(system, [segment.pk])),
            "previous": previous,
            "previous_text": previous and saved_texts.filter(segment=previous).first(),
            "following": ahead.filter(position__gt=segment.position).first(),
        }
    else:
        context["first_skipped"] = remaining.first()
        context["first"] = segments.order_by("position").first()
    return render(request, "collecting/step.html", context)


@endpoint("GET", "systems/{system_id}/collect/sheet.<slug:extension>", "api-sheet")
@operation(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
@read_page("systems/{system_id}/collect/sheet.<slug:extension>", "system-sheet")
def download_sheet(request: HttpRequest, system: System, extension: str) -> StreamingHttpResponse:
    """The untranslated segments, as xlsx or csv."""
    if extension not in ("xlsx", "csv"):
        raise Http404
    writer = FORMATS[extension]
    name = f"{slugify(system.name) or 'system'}-to-fill.{extension}"
    return StreamingHttpResponse(
        writer.write(sheets.sheet_to_fill(system)),
        content_type=writer.content_type,
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )
