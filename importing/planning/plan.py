"""What an import would do. Every refusal happens here, before anything is written."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from annotation.corrections.texts import ratings_affected
from corpora.corrections import About
from corpora.formats import limits
from corpora.models import Dataset
from ground.accounts.models import Project
from ground.errors import InputError
from importing.choices import Choices
from importing.planning import naming
from importing.planning.conversions import find_conversions
from importing.planning.differences import FileDifference, refusal
from importing.planning.pseudonyms import choose_pseudonyms
from importing.planning.ratings import RatingPlan, plan_ratings, require_systems
from importing.planning.reference import human_systems
from importing.planning.scores import ScorePlan, ScorePlanner
from importing.planning.targets import UNKNOWN_LANGUAGE, Target, own_name, target_of
from importing.planning.texts import TextComparison, TextPlan
from importing.reading.corpus import ReadSegment
from importing.reading.records import LeftOut, Part, ReadStudy


@dataclass
class PartPlan:
    name: str
    """The name that the files give it, which a researcher's choice of another refers to."""
    dataset: Dataset
    texts: TextPlan
    ratings: RatingPlan | None = None
    scores: list[ScorePlan] = field(default_factory=list)
    humans: dict[str, str] = field(default_factory=dict)
    """The systems that are references, each with the label that it has as one."""
    withdrawn: int = 0
    """How many stored ratings are of texts that the file corrects."""
    by_likeness: bool = False
    """Some rows have no ids, and were taken for corrections because they resemble segments."""

    def differences(self) -> list[FileDifference]:
        of_ratings = self.ratings.differences if self.ratings else []
        of_scores = [difference for plan in self.scores for difference in plan.differences]
        return [*self.texts.differences, *of_ratings, *of_scores]

    def steps(self) -> int:
        """How many segments, ratings and scores its progress counts."""
        ratings = len(self.ratings.to_write()) if self.ratings else 0
        scores = sum(len(plan.values) for plan in self.scores)
        return len(self.texts.new) + len(self.texts.extended()) + ratings + scores

    def rows(self) -> int:
        scores = sum(len(plan.values) for plan in self.scores)
        return self.texts.rows() + scores + (self.ratings.rows() if self.ratings else 0)


@dataclass
class Plan:
    study: ReadStudy
    choices: Choices
    parts: list[PartPlan]

    def differences(self) -> list[FileDifference]:
        return [difference for part in self.parts for difference in part.differences()]

    def require_consent(self) -> None:
        """An import of texts alone has always been the way to update tags, so it needs none."""
        differences = self.differences()
        if self.choices.expects == "texts" and all(d.kind == About.TAG for d in differences):
            return
        if differences and not self.choices.replace:
            withdrawn = sum(part.withdrawn for part in self.parts)
            raise refusal(differences, withdrawn, any(part.by_likeness for part in self.parts))


def make_plan(project: Project, study: ReadStudy, choices: Choices, fallback: str) -> Plan:
    """`fallback` names a study whose tabs and columns do not."""
    names = [own_name(part, study, choices, fallback) for part in study.parts]
    if unknown := choices.names.keys() - set(names):
        raise InputError(f"Nothing here is called “{min(unknown)}”. There is: {', '.join(names)}.")
    targets = [
        target_of(project, part, name, len(names) == 1, choices)
        for part, name in zip(study.parts, names, strict=True)
    ]
    _require_distinct(targets)
    parts = zip(study.parts, names, targets, strict=True)
    return Plan(study, choices, [_plan_part(study, *each, choices) for each in parts])


def _require_distinct(targets: Sequence[Target]) -> None:
    datasets = [target.dataset.name for target in targets if target.may_grow]
    campaigns = [target.campaign.name for target in targets if target.campaign]
    for names in (datasets, campaigns):
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise InputError(f"Two parts of the study would be called “{twice}”. Rename one.")


def _plan_part(
    study: ReadStudy, part: Part, name: str, target: Target, choices: Choices
) -> PartPlan:
    dataset, campaign, corpus, file = target.dataset, target.campaign, part.corpus, part.ratings
    naming.add_rated_entries(part)
    pseudonyms = choose_pseudonyms(file, part, campaign) if file and campaign else {}
    systems = naming.settle_systems(part, dataset)
    stored = naming.stored_segments(dataset)
    _decide_on_text(part, target, stored)
    humans = human_systems(part, target, choices.reference)
    # Spans count characters of the text as it was judged, so marked text is left as it is.
    is_marked = bool(file and any(rating.marks for rating in file.ratings))
    conversions = find_conversions(corpus, keep_zawgyi=choices.keep_zawgyi or is_marked)
    if choices.adds_system and not conversions.translations:
        raise corpus.entries[0].error("No column holds a system's translations.")
    unkeyed = [entry for entry in corpus.entries if not entry.key]
    naming.settle_keys(part, dataset, stored, conversions.sources, add_similar=choices.add_similar)
    _leave_out_set_aside(study, part, {segment.key for segment in stored if segment.is_set_aside})

    _check_systems(part, target, set(systems))
    judges = {rating.judge for rating in file.ratings} if file else set()
    if campaign and campaign.pk and judges <= pseudonyms.keys():
        _keep_stored_tags(part, stored)
    texts = TextPlan(corpus, conversions, {segment.key: segment for segment in stored}, systems)
    comparison = TextComparison(texts, target, is_lenient=choices.expects in ("ratings", "scores"))
    comparison.run(may_add_segments=not choices.adds_system)
    plan = PartPlan(name, dataset, texts, humans=humans)
    if texts.changes:
        plan.withdrawn = ratings_affected(dataset, texts.changes)
        corrected = {d.segment for d in texts.differences if d.kind == About.SOURCE}
        plan.by_likeness = any(entry.key in corrected for entry in unkeyed)
    if file and campaign:
        plan.ratings = plan_ratings(file, campaign, texts, pseudonyms, choices)
    if part.scores:
        plan.scores = list(map(ScorePlanner(dataset, texts, humans, choices).plan, part.scores))
    return plan


def _check_systems(part: Part, target: Target, stored: set[str]) -> None:
    entries = part.corpus.entries
    names = stored | set(part.corpus.system_names() if target.may_grow else ())
    if file := part.ratings:
        is_self_contained = not target.dataset.has_text or any(entry.source for entry in entries)
        if not (target.may_grow and is_self_contained):
            require_systems(file, names, target.dataset.name)
        names |= {rating.system for rating in file.ratings}
    if len(names) > max(limits.MAX_SYSTEMS, len(stored)):
        raise entries[0].error(f"A dataset can have at most {limits.MAX_SYSTEMS} systems.")


def _decide_on_text(part: Part, target: Target, stored: Sequence[naming.StoredSegment]) -> None:
    """A dataset has the source of every segment, or else it only names what was rated."""
    dataset, corpus = target.dataset, part.corpus
    if not target.may_grow:
        return
    with_source = {entry.key for entry in corpus.entries if entry.source}
    is_whole = all(entry.source for entry in corpus.entries)
    if not dataset.pk:
        dataset.has_text = is_whole or not part.ratings
    elif not dataset.has_text:
        dataset.has_text = is_whole and all(segment.key in with_source for segment in stored)
        if not dataset.has_text and not part.ratings:
            raise InputError(
                f'"{dataset}" only holds imported ratings. To add its text, give the id and the '
                "source of every segment. Otherwise choose another name."
            )
    if not dataset.has_text and any(map(_has_text, corpus.entries)):
        corpus.notes.append("The text was not stored, because some segments have no source.")
        for entry in corpus.entries:
            entry.source, entry.references, entry.translations = "", {}, {}
    if with_source and UNKNOWN_LANGUAGE in (dataset.source_language, dataset.target_language):
        corpus.notes.append("The file does not name its languages, so its text was not checked.")
    # Metrics split words by language, so without one a reference could only mislead.
    if dataset.target_language == UNKNOWN_LANGUAGE and corpus.reference_labels():
        corpus.notes.append("The references were left out. Import again with the languages.")
        for entry in corpus.entries:
            entry.references = {}


def _keep_stored_tags(part: Part, stored: Sequence[naming.StoredSegment]) -> None:
    """A new judge's sheet may have its own date or remark where the first had another."""
    tags, kept = {segment.key: segment.tags for segment in stored}, set()
    for entry in part.corpus.entries:
        for name, value in tags.get(entry.key, {}).items():
            if entry.tags.pop(name, value) != value:
                kept.add(name)
    part.corpus.notes += [f"The tag “{name}” keeps its stored values." for name in sorted(kept)]


def _has_text(entry: ReadSegment) -> bool:
    return bool(entry.source or entry.references or any(entry.translations.values()))


def _leave_out_set_aside(study: ReadStudy, part: Part, keys: set[str]) -> None:
    if not (file := part.ratings) or not keys:
        return
    if rows := sorted({rating.row for rating in file.ratings if rating.segment in keys}):
        reason = "a rating of a segment that is set aside"
        file.left_out[reason] = rows
        study.left_out.append(LeftOut(file.name, part.name, reason, rows))
        file.ratings = [rating for rating in file.ratings if rating.segment not in keys]
