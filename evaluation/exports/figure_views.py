from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import OpenApiParameter

from annotation.models import Campaign
from corpora.models import Dataset
from evaluation.exports.api import FILE, RESULT_OPTIONS, one_of
from evaluation.exports.downloads import Download, file_name
from evaluation.exports.options import OF_RESULTS, check_options
from evaluation.exports.registry import build_table
from evaluation.figures import picking
from evaluation.figures.catalogue import FIGURES, IMAGE_TYPES, images_of, scored_criteria
from evaluation.figures.picking import ERROR_KINDS, Options
from evaluation.tables.labels import Subject
from ground.accounts.endpoints import FileView, endpoint, operation
from ground.accounts.routes import read_page
from ground.errors import InputError

ADDRESS = "campaigns/{campaign_id}/figures/<slug:figure>.<slug:format>"
# Matplotlib styles an SVG inline, and embeds a dense cloud of points as a picture.
SVG_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


@endpoint("GET", ADDRESS, "api-campaign-figure", FileView)
@operation(
    parameters=[
        one_of("figure", FIGURES),
        one_of("format", IMAGE_TYPES),
        OpenApiParameter("kind", enum=list(ERROR_KINDS), description="What `errors` counts."),
        *RESULT_OPTIONS,
    ],
    responses=FILE,
)
@read_page(ADDRESS, "campaign-figure")
def show_figure(request: HttpRequest, campaign: Campaign, figure: str, format: str) -> HttpResponse:
    """Download a figure."""
    return figure_response(campaign, figure, format, request.GET.dict())


def figure_response(subject: Subject, figure: str, format: str, options: Options) -> HttpResponse:
    download = figure_download(subject, figure, format, options)
    response = HttpResponse(download.chunks, content_type=download.content_type)
    response["Content-Disposition"] = content_disposition_header(False, download.name) or ""
    if format == "svg":
        response["Content-Security-Policy"] = SVG_POLICY
    return response


def figure_download(subject: Subject, name: str, extension: str, options: Options) -> Download:
    name = name.replace("_", "-")
    if name not in FIGURES or isinstance(subject, Dataset):
        raise InputError(f"The figures are those of a campaign: {', '.join(FIGURES)}.")
    if extension not in IMAGE_TYPES:
        raise InputError(f"A figure comes as {', '.join(IMAGE_TYPES)}.")
    check_options(options, "a figure", OF_RESULTS)
    if options.get("kind") and options["kind"] not in picking.ERROR_KINDS:
        raise InputError(f"The option kind is one of: {', '.join(picking.ERROR_KINDS)}.")
    criteria = scored_criteria(subject)
    criterion = next((c for c in criteria if options.get("criterion") in (None, "", c.key)), None)
    if criterion is None:
        known = ", ".join(criterion.key for criterion in criteria)
        raise InputError(f"There is no such criterion to draw. This campaign has: {known}.")
    kind = FIGURES[name]
    chosen = {**options, "criterion": criterion.key if kind.is_per_criterion else ""}
    sketch = kind.pick(lambda table: build_table(subject, table, chosen), criterion, chosen)
    image = images_of(subject, sketch, options, [extension])[extension]
    what = f"{name}-{chosen['criterion']}"
    return Download(file_name(subject, what, extension), IMAGE_TYPES[extension], [image])
