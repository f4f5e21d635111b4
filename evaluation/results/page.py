"""What the results pages share. One campaign and a whole study have the same pages."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode

import numpy as np
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotation.kinds.registry import kind_of
from annotation.kinds.roles import Roles
from annotation.models import Campaign
from evaluation.frames.judge_varieties import varieties_of
from evaluation.frames.loading import CAMPAIGN_FRAME
from evaluation.frames.options import OPTION_NAMES, read_options
from evaluation.frames.selection import Selection, StudySelection
from evaluation.frames.slices import KINDS
from evaluation.frames.studies import OfStudy, Study, as_study, campaigns_of, chosen_study
from evaluation.results.filters import METHOD_LABELS, Field, method_fields, slice_fields
from evaluation.results.grids import without
from evaluation.scoring.jobs import request_scoring
from evaluation.stats.arrays import count_distinct
from evaluation.tables.columns import label_of
from evaluation.tables.labels import favour_notes, provenance_sentence
from evaluation.tables.of_campaigns import select, table_of
from ground.accounts.models import Project
from ground.accounts.routes import read_page
from ground.derived.reading_once import one_reading
from ground.derived.store import Derived
from ground.errors import InputError
from ground.tables import Table
from ground.web.inputs import refuse_unknown

Context = dict[str, Any]
Build = Callable[["ResultsPage"], Context]


class Section(NamedTuple):
    label: str
    """A section without a label has no tab."""
    build: Build
    is_slow: bool


SECTIONS: dict[str, Section] = {}


def route_of(section: str, *, of_campaign: bool) -> str:
    start = "campaign-results" if of_campaign else "project-overview"
    return start if section == "answers" else f"{start}-{section}"


class ResultsPage:
    """`scope` is "campaign", "project" for all its campaigns, or "chosen" for some of them."""

    def __init__(self, study: Study, scope: str, section: str, given: Mapping[str, str]) -> None:
        self.study, self.scope, self.section, self.given = study, scope, section, given
        self.asked = select(study, given)
        self.whole = self.narrowed(criterion="")
        """This selection has every criterion, and `one` has only the chosen one."""
        rated = [c for c in self.asked.ordered if len(self.asked.ratings(c))]
        self.criterion = next(iter(rated or self.asked.numeric or self.whole.numeric), None)
        self.one = self.narrowed(criterion=self.criterion.key if self.criterion else "")
        names = (*KINDS, "judges", "below", *METHOD_LABELS)
        self.shared = {name: given[name] for name in names if given.get(name)}

    def narrowed(self, **changes: str) -> StudySelection:
        options = replace(self.asked.options, **{"metric": "", **changes})
        return type(self.asked)(self.asked.frame, options)

    def table(self, name: str) -> Table:
        """The table has no column for the criterion, because the page names it once."""
        return without(table_of(self.one, name), "criterion")

    def options(self, **changes: str) -> dict[str, str]:
        options = {**self.shared, "criterion": self.one.options.criterion, **changes}
        return {name: value for name, value in options.items() if value}

    def url(self, section: str, **changes: str) -> str:
        of_campaign, first = self.scope == "campaign", self.study.campaigns[0]
        route = route_of(section, of_campaign=of_campaign)
        path = reverse(route, args=[first.id if of_campaign else first.project_id])
        query = self.study.query * (self.scope == "chosen"), urlencode(self.options(**changes))
        return f"{path}?{'&'.join(filter(None, query))}"

    @cached_property
    def sections(self) -> list[str]:
        """Lists the sections that have something to show, and the one that is open."""
        whole, frame = self.whole, self.whole.frame
        applies = {
            "scores": whole.numeric,
            "comparisons": whole.ordered and len(frame.systems) > 1,
            "reliability": any(not kind_of(c).is_ranking for c in whole.ordered),
            "slices": whole.ordered,
            "varieties": whole.ordered and varieties_of(whole),
            "roles": any(criterion.kind == Roles.name for criterion in frame.criteria),
            "harm": any(criterion.key == "harm" for criterion in frame.criteria),
            "metrics": whole.ordered and any(c.dataset.has_text for c in frame.campaigns),
            "agreement": any(map(_can_have_agreement, whole.parts)),
        }
        return [name for name in SECTIONS if applies.get(name, True) or name == self.section]

    @cached_property
    def counts(self) -> dict[str, int]:
        return self.whole.remember("counts", self._counts)

    def _counts(self) -> dict[str, int]:
        parts = [self.whole.ratings(c) for c in self.whole.numeric or self.whole.criteria]
        if not parts:
            return dict.fromkeys(("ratings", "segments", "judges"), 0)
        return {
            "ratings": sum(int((~part.is_copy).sum()) for part in parts),
            "segments": count_distinct(np.concatenate([part.segment for part in parts])),
            "judges": count_distinct(np.concatenate([part.judge for part in parts])),
        }

    def context(self) -> Context:
        frame, given = self.whole.frame, self.given
        for part in self.whole.parts:
            if not part.frame.of_dataset.is_scored:
                request_scoring(part.frame.campaign.dataset)
        criteria = {c.key: label_of(c) for c in frame.criteria if kind_of(c).has_score}
        chosen = self.one.options.criterion
        is_side_score = self.criterion not in self.whole.numeric
        slices, methods = slice_fields(frame, given), method_fields(frame, given)
        context = {
            "criterion": self.criterion,
            "criterion_name": criteria.get(chosen),
            "criterion_field": Field("criterion", "Criterion", criteria, chosen),
            "slice_fields": slices,
            "method_fields": methods,
            "is_filtered": any(field.is_changed for field in (*slices, *methods)),
            "slice_note": f"{self.whole.slice_note} {self.whole.judges_note}".strip(),
            "counts": self.counts,
            "has_ratings": any(len(ratings) for ratings in frame.ratings.values()),
            "exclusion_note": frame.exclusion_note,
            "provenance": provenance_sentence(self.study),
            "favour_note": favour_notes(self.study),
            # A table is downloaded with all its criteria, and a figure with the chosen one.
            "download_options": self.options(criterion=chosen * is_side_score),
            "figure_options": {"criterion": chosen},
        }
        if self.counts["ratings"]:
            context |= SECTIONS[self.section].build(self)
        current = "errors" if self.section == "examples" else self.section
        tabs = [(SECTIONS[name].label, self.url(name), name == current) for name in self.sections]
        return context | {"sections": [tab for tab in tabs if tab[0]]}


def _can_have_agreement(part: Selection) -> bool:
    """A lone judge can agree only with their own repeats."""
    return len(part.frame.judges) > 1 or bool(part.frame.repeats)


def _compute(study: Study, scope: str, section: str, given: dict[str, str]) -> Context | str:
    """A refusal is kept too, so that the page can show what a job found wrong with the options."""
    try:
        return ResultsPage(study, scope, section, given).context()
    except InputError as error:
        return str(error)


PAGES = OfStudy("page", _compute, "Working out the results")


@one_reading()
def section_context(study: Study, scope: str, section: str, given: Mapping[str, str]) -> Context:
    """Returns what a section shows, or else the job to wait for.

    In one reading, scores that arrive meanwhile cannot outdate the frame that was found ready.
    """
    read_options(given)
    options = {name: given[name] for name in (*OPTION_NAMES, "page") if given.get(name)}
    first, *others = study.campaigns
    found: Context | str | None
    awaited: Derived[Any]
    if others or SECTIONS[section].is_slow:
        found, awaited = PAGES.for_page(study, scope, section, options), PAGES.kind
    elif CAMPAIGN_FRAME.for_page(first) is None:
        found, awaited = None, CAMPAIGN_FRAME
    else:
        found = _compute(study, scope, section, options)
    if isinstance(found, str):
        raise InputError(found)
    return found or {"waiting_for": awaited, "waiting_about": first}


def results_page(
    section: str, label: str = "", *, address: str = "", is_slow: bool = False
) -> Callable[[Build], Build]:
    """Makes a campaign's page and a study's of a function that runs only if there are ratings."""
    address = address or f"{section}/" * (section != "answers")
    template = f"results/{section}.html"

    @read_page(f"campaigns/{{campaign_id}}/results/{address}", route_of(section, of_campaign=True))
    def of_campaign(request: HttpRequest, campaign: Campaign) -> HttpResponse:
        if campaign.is_translating:
            return redirect("campaign-test-set", campaign.id)
        return render(request, template, _of_campaign(request, campaign, section))

    @read_page(f"projects/{{project_id}}/overview/{address}", route_of(section, of_campaign=False))
    def of_study(request: HttpRequest, project: Project) -> HttpResponse:
        return render(request, template, _of_study(request, project, section))

    def register(build: Build) -> Build:
        SECTIONS[section] = Section(label, build, is_slow)
        return build

    return register


def _of_campaign(request: HttpRequest, campaign: Campaign, section: str) -> Context:
    refuse_unknown(request.GET, OPTION_NAMES)
    if campaign.state == Campaign.State.DELETING:
        raise Http404
    context = {"layout": "layouts/campaign.html", "campaign": campaign, "name": campaign.name}
    if campaign.state == Campaign.State.PREPARING:
        return {**context, "is_preparing": True}
    return context | section_context(as_study(campaign), "campaign", section, request.GET.dict())


def _of_study(request: HttpRequest, project: Project, section: str) -> Context:
    refuse_unknown(request.GET, (*OPTION_NAMES, "campaign"))
    context: Context = {"layout": "layouts/project.html", "project": project, "name": project.name}
    if not (campaigns := list(campaigns_of(project))):
        return context
    study = chosen_study(project, request.GET.getlist("campaign"))
    scope = "project" if len(study.campaigns) == len(campaigns) else "chosen"
    context |= {"campaigns": campaigns, "study": study, "is_chosen": scope == "chosen"}
    return context | section_context(study, scope, section, request.GET.dict())
