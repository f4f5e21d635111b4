"""Plans, starts and runs a chat model as judge."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.db import transaction

from corpora.fetching.accounts import connection_for, require_sending_allowed
from corpora.fetching.pacing import SharedGate
from corpora.fetching.plans import CostEstimate, last_segment_of
from corpora.models import Dataset
from corpora.providers.options import parse_options
from evaluation.frames.segment_texts import scored_systems
from evaluation.frames.snapshot import settings_of
from evaluation.metrics.model_judge import TASKS, ChatJudge, JudgeScorer, question
from evaluation.metrics.registry import METRICS
from evaluation.models import DatasetMetric
from evaluation.scoring.external import (
    REMOVED,
    Pending,
    columns_for_model,
    pending_samples,
    register_metric,
    score_pending,
)
from ground.errors import InputError
from ground.jobs.models import Job
from ground.jobs.queue import enqueue, jobs_about
from ground.jobs.running import Run


@dataclass(frozen=True)
class JudgingRequest:
    """The researcher agreed to this. It is stored in the job's parameters, so it holds no key."""

    task: str
    options: dict[str, Any]
    systems: list[int]
    with_references: bool
    campaigns_only: bool
    last_segment: int
    url: str = ""

    @property
    def parameters(self) -> dict[str, Any]:
        """The metric keeps these, so that its form can be filled in again."""
        names = ("task", "with_references", "campaigns_only")
        return self.options | {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class JudgingPlan:
    request: JudgingRequest
    metric: DatasetMetric
    """It is not yet saved, unless the same judge has scored this dataset before."""
    estimate: CostEstimate


def plan_judging(
    dataset: Dataset,
    task: str,
    options: Mapping[str, object],
    systems: Sequence[int] = (),
    with_references: bool = False,
    campaigns_only: bool = False,
) -> JudgingPlan:
    parsed = parse_options(TASKS[task].options, options)
    available = list(scored_systems(dataset).values_list("id", flat=True))
    if not set(systems) <= set(available):
        raise InputError("Choose among this dataset's systems.")
    chosen, last = sorted(systems or available), last_segment_of(dataset)
    request = JudgingRequest(task, parsed, chosen, with_references, campaigns_only, last)
    scorer = _scorer(dataset, request)
    metric = _metric_for(dataset, request, scorer)
    pending = list(_pending(metric, request, {}))
    if not pending:
        raise InputError("There is no translation among these that this judge has not scored.")
    questions = [question(sample) for sample, _ in pending]
    estimate = CostEstimate.of(scorer.provider, questions, sum(len(texts) for _, texts in pending))
    return JudgingPlan(replace(request, url=scorer.provider.url), metric, estimate)


@transaction.atomic
def start_judging(plan: JudgingPlan) -> Job:
    """Call this only once the researcher has agreed to the plan's estimate."""
    dataset, names = plan.metric.dataset, [*METRICS[plan.request.task].columns, "signature"]
    columns = {name: getattr(plan.metric, name) for name in names}
    metric = register_metric(dataset, **columns, parameters=plan.request.parameters)
    params = {"metric": metric.pk, "request": asdict(plan.request)}
    earlier = jobs_about(dataset).filter(kind="opinion", params__metric=metric.pk)
    earlier.exclude(state__in=Job.ACTIVE).delete()
    title = f"Asking {plan.request.options['model']} about {dataset.name}"
    return enqueue("opinion", dataset.project, title=title, about=dataset, params=params, once=True)


def run_judging(run: Run) -> str:
    metrics = DatasetMetric.objects.select_related("dataset__project")
    metric = metrics.filter(pk=run.params["metric"], dataset__project=run.job.project).first()
    if metric is None:
        return REMOVED
    request, checkpoint = JudgingRequest(**run.params["request"]), run.job.checkpoint
    scorer = _scorer(metric.dataset, request)
    if scorer.provider.url != request.url:
        raise InputError("The service's address has changed since you agreed. Start again.")
    scorer.gate = gate = SharedGate(scorer.provider, run)
    scorer.has_worked = metric.scores.exists()
    run.progress(total=run.job.done + sum(1 for _ in _pending(metric, request, checkpoint)))
    with closing(scorer.provider), closing(gate):
        score_pending(run, metric, scorer, _pending(metric, request, checkpoint))
    if scorer.failure and not scorer.has_worked:
        raise InputError(scorer.failure)
    if missing := run.job.checkpoint.get("missing"):
        return f"Replies that could not be read, and are missing scores: {missing:,}."
    return ""


def _scorer(dataset: Dataset, request: JudgingRequest) -> JudgeScorer:
    require_sending_allowed(dataset.project)
    connection = connection_for(dataset.project, ChatJudge.name)
    settings = replace(settings_of(dataset), parameters=request.parameters, connection=connection)
    scorer = JudgeScorer(request.task, settings)
    scorer.provider.validate()
    return scorer


def _pending(
    metric: DatasetMetric, request: JudgingRequest, checkpoint: Mapping[str, Any]
) -> Iterator[Pending]:
    """A resumed job skips all that it has asked, so that no unreadable reply is paid for twice."""
    positions = dict(metric.dataset.segments.values_list("id", "position"))
    # A job that 0.2.0 stopped has `after`: the position of the last segment that it finished.
    after = checkpoint.get("after", 0)
    segments = metric.dataset.segments.filter(id__lte=request.last_segment, position__gt=after)
    if request.campaigns_only:
        segments = segments.filter(items__kind="regular").distinct()
    wanted = set(segments.values_list("id", flat=True))
    system_id, segment_id = checkpoint.get("last", (0, 0))
    asked = (positions.get(segment_id, 0), system_id)
    for sample, texts in pending_samples(
        metric, lambda text: text.segment_id in wanted and text.system_id in request.systems
    ):
        if (positions[texts[0].segment_id], texts[0].system_id) > asked:
            yield sample, texts


def _metric_for(dataset: Dataset, request: JudgingRequest, scorer: JudgeScorer) -> DatasetMetric:
    """Other settings make another metric, so that scores that were paid for are never replaced."""
    signatures = [scorer.settings, scorer.signature_at(None)]
    if same := dataset.metrics.filter(signature__in=signatures).order_by("id").first():
        return same
    metric, model = METRICS[request.task], request.options["model"]
    columns = columns_for_model(dataset, metric, model, request.with_references)
    return DatasetMetric(dataset=dataset, signature=scorer.settings, **columns)
