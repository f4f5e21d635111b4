"""Tie the segment scores of COMET, BLEURT, MetricX or any other tool to translations."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property

from corpora.corrections import About
from corpora.formats.damage import LOST_BURMESE, looks_lost
from corpora.models import Dataset, System
from evaluation.frames.segment_texts import SEGMENTS_PER_BATCH, Text, load_segments
from evaluation.frames.snapshot import Kind
from evaluation.metrics.base import Score
from evaluation.metrics.registry import known_metric
from evaluation.models import DatasetMetric
from evaluation.scoring.external import external_fingerprint
from evaluation.scoring.tool_files import exported_segments, file_stems, systems_with_output
from ground.batching import batched
from ground.errors import InputError
from importing.choices import LONGEST_METRIC, Choices
from importing.planning.differences import FileDifference
from importing.planning.texts import TextPlan
from importing.reading.records import MetricScores, ScoreRow
from importing.reading.spelling import other_spellings, plain_id

# Tables with a column for each metric also have these.
COLUMN_NAMES = {"system", "segment", "criterion", "n", "mean", "z", "ratings", "note", "source"}

Place = tuple[str, str]
"""A segment's key and a system's name."""


@dataclass
class ScorePlan:
    metric: DatasetMetric
    """It has no id if it is still to be made."""
    found: int
    """How many scores the file has for this dataset."""
    values: dict[Place, Score]
    """Those that are new, or that differ from the stored ones."""
    differences: list[FileDifference] = field(default_factory=list)


class ScorePlanner:
    """It works by keys and names, because the same import may be about to store the texts."""

    def __init__(
        self, dataset: Dataset, texts: TextPlan, humans: Container[str], choices: Choices
    ) -> None:
        self.humans = humans
        self.dataset, self.texts, self.choices = dataset, texts, choices
        self.notes = texts.corpus.notes
        self.keys = dict.fromkeys([*texts.stored, *(entry.key for entry in texts.new)])
        self.arriving = {(e.key, name) for e in texts.entries() for name in e.translations}
        self.corrected = {
            difference.segment
            for difference in texts.differences
            if difference.kind in (About.SOURCE, About.REFERENCE, About.TRANSLATION)
        }
        self.is_strict = choices.expects == "scores"
        """A study may score what it has no text for. A file of scores alone must fit."""

    def plan(self, scores: MetricScores) -> ScorePlan:
        rows = self._placed(scores)
        scored = {place: row for place, row in rows.items() if row.value is not None}
        if missing := len(rows) - len(scored):
            self.notes.append(f"{scores.name}: rows without a score: {missing:,}.")
        metric = self._metric(scores, sum(row.value or 0 for row in scored.values()))
        plan = ScorePlan(metric, 0, {})
        for places in batched(sorted(scored), SEGMENTS_PER_BATCH * 4):
            self._compare(plan, {place: scored[place] for place in places}, scores.file)
        if self.is_strict and not plan.found:
            raise InputError("It holds no score for this dataset's systems.", file=scores.file)
        if lacking := len(scored) - plan.found:
            self.notes.append(
                f"{metric.label}: left out {lacking:,} scores that have no translation."
            )
        direction = "Higher" if metric.higher_is_better else "Lower"
        self.notes.append(f"{direction} scores of {metric.label} are taken as better.")
        return plan

    def _metric(self, scores: MetricScores, total: float) -> DatasetMetric:
        choices, label = self.choices, scores.name
        key = "-".join(label.lower().split())
        if not key or max(len(key), len(label)) > LONGEST_METRIC:
            message = f"Give the metric a name, of up to {LONGEST_METRIC} characters."
            raise InputError(message, file=scores.file)
        if known_metric(key) or key in COLUMN_NAMES:
            if self.is_strict:
                message = f'Daing uses the name "{key}" itself. Choose another.'
                raise InputError(message, file=scores.file)
            key, label = f"{key}-imported", f"{label} (imported)"
        earlier = self.dataset.metrics.filter(key=key).first() if self.dataset.pk else None
        if earlier and earlier.kind != Kind.IMPORTED:
            raise InputError(f"This dataset already has another kind of metric called {key}.")
        # mt-metrics-eval stores MetricX negated, so that there higher is always better.
        is_penalty = total >= 0 and ("metricx" in key or key.split("-")[0] in ("ter", "hter"))
        is_penalty = is_penalty if scores.lower_is_better is None else scores.lower_is_better
        uses_references = not choices.without_references and scores.uses_references is not False
        higher = earlier.higher_is_better if earlier else not is_penalty
        if choices.higher_is_better or (choices.lower_is_better and self.is_strict):
            higher = choices.higher_is_better
        signature = f"imported|metric:{key}|version:{choices.version.strip() or 'not given'}"
        signature += f"|refs:{'yes' if uses_references else 'no'}"
        if earlier and (earlier.signature, earlier.higher_is_better) != (signature, higher):
            raise InputError(
                f"{earlier.label} was imported with other settings ({earlier.signature}, "
                f"{'higher' if earlier.higher_is_better else 'lower'} is better). Give the same "
                "settings, choose another name, or remove it first."
            )
        return earlier or DatasetMetric(
            key=key,
            label=label,
            signature=signature,
            higher_is_better=higher,
            uses_references=uses_references,
        )

    def _system_names(self) -> dict[str, str]:
        """A system's name by each way that a file may write it."""
        stored, given = self.texts.stored_systems, self.choices.system
        names = {name: name for name in (*stored, *self.texts.conversions.translations)}
        if given and given not in names:
            raise InputError(f'This dataset has no system "{given}".')
        only = {"": given or next(iter(names))} if given or len(names) == 1 else {}
        by_id = {system.id: name for name, system in stored.items()}
        stems = file_stems(systems_with_output(self.dataset)) if stored else {}
        return {stem: by_id[id_] for id_, stem in stems.items()} | names | only

    def _order(self, length: int) -> list[str]:
        """Scores without ids follow all the segments, or those that the tools' files held."""
        keys = list(self.keys)
        if length == len(keys) or not self.dataset.pk:
            return keys
        by_id = {segment.id: key for key, segment in self.texts.stored.items()}
        return [by_id[segment.id] for segment in exported_segments(self.dataset)]

    @cached_property
    def _by_plain_id(self) -> dict[str, str]:
        return {plain_id(key): key for key in self.keys}

    def _placed(self, scores: MetricScores) -> dict[Place, ScoreRow]:
        names, file = self._system_names(), scores.file
        blocks: dict[str, list[ScoreRow]] = defaultdict(list)
        for row in scores.rows:
            blocks[row.system].append(row)
        stored_names = self.texts.stored_systems.keys()
        names |= other_spellings(blocks.keys() - (names.keys() - stored_names), stored_names)
        placed: dict[Place, ScoreRow] = {}
        order: list[str] = []
        for name, block in blocks.items():
            system, first = names.get(name) or names.get(" ".join(name.split())), block[0]
            # mt-metrics-eval's files also score references, which are no systems here.
            if not system and self.is_strict and (not name or first.segment is not None):
                raise InputError(_unknown_system(name), file=file, row=first.number)
            stored = self.texts.stored_systems.get(system or "")
            is_human = system in self.humans or (stored and stored.kind == System.Kind.REFERENCE)
            if not system or is_human:
                self.notes.append(
                    f'Left out the metric scores of "{name}", which is no scored system here.'
                )
                continue
            if first.segment is None and len(block) != len(order):
                order = self._order(len(block))
            if first.segment is None and len(block) != len(order):
                raise InputError(
                    f'There are {len(block):,} scores for "{system}", but the dataset has '
                    f"{len(self.keys):,} segments.",
                    file=file,
                    row=first.number,
                )
            for index, row in enumerate(block):
                key = order[index] if row.segment is None else row.segment
                if key not in self.keys and not (key := self._by_plain_id.get(plain_id(key), "")):
                    message = f'This dataset has no segment "{row.segment}".'
                    raise InputError(message, file=file, row=row.number)
                if (earlier := placed.setdefault((key, system), row)).value != row.value:
                    message = f"Row {earlier.number} gives this translation another score."
                    raise InputError(message, file=file, row=row.number)
        stored_segments = self.texts.stored
        if aside := {
            p for p in placed if p[0] in stored_segments and stored_segments[p[0]].is_set_aside
        }:
            self.notes.append(f"Left out {len(aside):,} scores of segments that are set aside.")
        return {place: row for place, row in placed.items() if place not in aside}

    def _compare(self, plan: ScorePlan, rows: dict[Place, ScoreRow], file: str) -> None:
        stored, metric = self.texts.stored, plan.metric
        keys = {stored[key].id: key for key, _ in rows if key in stored}
        names = {system.id: name for name, system in self.texts.stored_systems.items()}
        texts = {
            (keys[text.segment_id], names.get(text.system_id)): text
            for segment in (load_segments(list(keys)) if keys else ())
            for text in segment.texts()
        }
        scores = metric.scores.filter(segment__in=list(keys)) if metric.pk else None
        fields = "system", "segment", "fingerprint", "value", "detail"
        earlier = {row[:3]: row[3:] for row in scores.values_list(*fields)} if scores else {}
        for place, row in rows.items():
            text, value = texts.get(place), row.value or 0.0
            if text is None and place not in self.arriving:
                if self.is_strict:
                    raise InputError(
                        "The system has not translated this.", file=file, row=row.number
                    )
                continue
            plan.found += 1
            before, errors = None, ""
            if text and place[0] not in self.corrected:
                _require_same_text(row, text, file)
                key = (*text[:2], external_fingerprint(metric, text))
                before, errors = earlier.get(key, (before, errors))
            if before != value or row.errors not in ("", errors):
                plan.values[place] = Score.averaged(value, row.errors)
            if before not in (None, value):
                about = f"{place[1]}, {metric.label}"
                cause = f"Segment {place[0]} of {place[1]} already has another {metric.label}."
                shown = f"{before:.15g}", f"{value:.15g}"
                plan.differences.append(
                    FileDifference("metric score", place[0], about, *shown, file, row.number, cause)
                )


def _require_same_text(row: ScoreRow, text: Text, file: str) -> None:
    if row.translation is not None and row.translation.split() != text.translation.split():
        raise InputError("This scores another translation.", file=file, row=row.number)
    if row.reference and row.reference.split() not in map(str.split, text.references):
        message = "This was scored against a reference that is no longer in use."
        raise InputError(message, file=file, row=row.number)


def _unknown_system(name: str) -> str:
    if not name:
        return "Say which system these scores are for, or add a system column."
    return LOST_BURMESE if looks_lost(name) else f'This dataset has no system "{name}".'
