"""Every figure, by name, as SVG, PDF or PNG."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from django.conf import settings

from annotation.kinds.registry import kind_of
from annotation.kinds.spans import Spans
from annotation.models import Campaign, Criterion
from annotation.ratings import exclusions_of
from evaluation.figures import picking
from evaluation.figures.drawing import draw
from evaluation.figures.picking import GetTable, Options, Sketch
from evaluation.frames.joining import JOINED_FRAME
from evaluation.frames.studies import Study, as_study
from evaluation.tables.labels import provenance_sentence
from ground.cores import spread
from ground.derived.store import ACROSS_PROJECT, Derived

IMAGE_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}
SLICES = ("tag", "register", "length", "finding")
BURMESE_FONT = settings.ASSETS_DIR / "static/vendor/noto-sans-myanmar/regular.woff2"


class FigureKind(NamedTuple):
    title: str
    pick: Callable[[GetTable, Criterion, Options], Sketch]
    is_per_criterion: bool = True


FIGURES = {
    "scores": FigureKind("Scores with intervals", picking.scores),
    "distribution": FigureKind("Distribution of ratings", picking.distribution),
    "head-to-head": FigureKind("Head to head", picking.head_to_head),
    "agreement": FigureKind("Agreement between judges", picking.agreement),
    "metrics": FigureKind("Metric against the judges", picking.metrics),
    "errors": FigureKind("Error profile", picking.errors, is_per_criterion=False),
}


def scored_criteria(subject: Campaign | Study) -> list[Criterion]:
    """An ESA campaign's spans come before its score on the screen, and after it here."""
    study = as_study(subject)
    first, *others = study.campaigns
    criteria = JOINED_FRAME.get(study).criteria if others else first.criteria.all()
    scored = (each for each in criteria if kind_of(each).has_score)
    return sorted(scored, key=lambda criterion: criterion.kind == Spans.name)


def slice_sentence(options: Options) -> str:
    slices = ", ".join(f"{kind} {options[kind][:100]}" for kind in SLICES if options.get(kind))
    judges = options.get("judges", "")[:100]
    parts = slices and f"the segments with {slices}", judges and f"the judges with tag {judges}"
    covered = " and ".join(filter(None, parts))
    return covered and f"The results cover only {covered}."


def footnote(subject: Campaign | Study, options: Options) -> str:
    campaigns = as_study(subject).campaigns
    size = f"These are the results of {len(campaigns)} campaigns." * (len(campaigns) > 1)
    exclusions = exclusions_of(campaigns)
    sentences = provenance_sentence(subject), size, slice_sentence(options), exclusions
    return " ".join(filter(None, sentences))


def _draw(
    campaign: Campaign, sketch: Sketch, note: str, extensions: Sequence[str]
) -> dict[str, bytes]:
    return draw(sketch, note, extensions, BURMESE_FONT)


# The arguments hold all that is drawn, so an image needs no version.
IMAGES = Derived("figure", _draw)
STUDY_IMAGES = Derived(ACROSS_PROJECT + "figure", _draw)


def images_of(
    subject: Campaign | Study, sketch: Sketch, options: Options, extensions: list[str]
) -> dict[str, bytes]:
    kind, owner = _store_of(subject)
    return kind.get(owner, sketch, footnote(subject, options), extensions)


def images_of_all(
    subject: Campaign | Study, sketches: Sequence[Sketch], options: Options
) -> list[dict[str, bytes]]:
    """Give each figure in every format. Those that are not kept are drawn on every core."""
    kind, owner = _store_of(subject)
    note, extensions = footnote(subject, options), list(IMAGE_TYPES)
    missing = [sketch for sketch in sketches if not kind.is_kept(owner, sketch, note, extensions)]
    draw_one = partial(draw, note=note, extensions=extensions, font=BURMESE_FONT)
    for sketch, images in spread(draw_one, missing, len(missing), argument=tuple):
        kind.keep(images, owner, sketch, note, extensions)
    return [kind.get(owner, sketch, note, extensions) for sketch in sketches]


def _store_of(subject: Campaign | Study) -> tuple[Derived[dict[str, bytes]], Campaign]:
    first, *others = as_study(subject).campaigns
    return STUDY_IMAGES if others else IMAGES, first
