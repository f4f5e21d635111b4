"""Scores with a neural metric's own program, since their libraries conflict with Daing's."""

import hashlib
import logging
import math
import re
import tempfile
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import Any

from evaluation.metrics.base import Metric, Sample, Score, Scorer, Settings
from evaluation.metrics.neural.installed import command_of, default_model, how_to_set_up, version_of
from evaluation.metrics.neural.tools import BLEURT, COMET, METRICX, RESULTS, Tool
from ground.errors import InputError
from ground.programs import KILLED, Ending, run_program

ADVICE = {
    "requires -r/--references": "This model needs references.",
    "not supported by COMET": (
        "The model could not be found or downloaded. Check its name and the connection. Some "
        "models also need their licence accepted on Hugging Face, and HF_TOKEN set."
    ),
}
logger = logging.getLogger(__name__)


def short_name(model: str) -> str:
    """COMET keeps a model in NAME/checkpoints/model.ckpt."""
    path = PurePath(model)
    is_generic = path.parts[-2:] == ("checkpoints", "model.ckpt")
    return (path.parent.parent.name if is_generic else path.name) or model


class NeuralScorer(Scorer):
    """Its parameters are `model` and `with_references`. No parameter can name a command."""

    batch_size = 2000
    """The program loads its model again for each batch."""
    failure = "The model gave no score that is a number."

    def __init__(self, tool: Tool, settings: Settings) -> None:
        self.tool = tool
        self.with_references = settings.parameters.get("with_references", True)
        self.model = settings.parameters.get("model") or default_model(tool, self.with_references)

    @cached_property
    def settings(self) -> str:  # type: ignore[override]
        """A model on disk is known by its contents, since training may replace it in place."""
        path = self._path
        model = f"{short_name(self.model)}|sha256:{_digest(path)}" if path else self.model
        parts = [f"tool:{self.tool.key}", f"model:{model}"]
        if version := version_of(self.tool, self._command[0]):
            parts.append(f"version:{version}")
        parts += [f"{name[2:]}:{_value(name, self._command)}" for name in self.tool.signed_options]
        return "|".join([*parts, f"ref:{'first' if self.with_references else 'none'}"])

    def signature(self, reference_counts: Sequence[int] = (1,)) -> str:
        return self.settings

    def score(self, samples: Sequence[Sample]) -> list[Score | None]:
        if not samples:
            return []
        with tempfile.TemporaryDirectory(prefix="daing-", ignore_cleanup_errors=True) as name:
            folder = Path(name)
            arguments = self.tool.prepare(folder, samples, str(self._path or self.model))
            # MetricX would otherwise leave a copy of every text in the user's cache.
            variables = {"HF_DATASETS_CACHE": str(folder / "cache")}
            watch = partial(self._watch, len(samples))
            ending = run_program([*self._command, *arguments], folder, watch, variables)
            if ending.status:
                raise InputError(self._explain(ending))
            try:
                scores = self.tool.read((folder / RESULTS).read_text("utf-8"))
            except (OSError, ValueError, KeyError, TypeError, AttributeError):
                raise InputError(f"{self.tool.label} wrote no scores that can be read.") from None
        if len(scores) != len(samples):
            raise InputError(
                f"{self.tool.label} gave {len(scores):,} scores for {len(samples):,} translations, "
                "so none of them was kept."
            )
        return [score if math.isfinite(score.value) else None for score in scores]

    @cached_property
    def _command(self) -> list[str]:
        if not (command := command_of(self.tool)):
            raise InputError(how_to_set_up(self.tool))
        options = self.tool.options.items()
        return command + [f"{name}={usual}" for name, usual in options if not _value(name, command)]

    @cached_property
    def _path(self) -> Path | None:
        return local_path(self.model)

    def _watch(self, size: int, output: str) -> None:
        steps = re.findall(self.tool.progress, output) if self.tool.progress else []
        done, total = map(int, steps[-1]) if steps else (0, 1)
        self.on_wait(min(size, size * done // max(total, 1)))

    def _explain(self, ending: Ending) -> str:
        logger.warning("%s ended with %s: %s", self.tool.label, *ending)
        if ending.status in KILLED:
            return f"{self.tool.label} was killed. It may need more memory."
        last_line = (ending.last_output.strip().splitlines() or ["nothing"])[-1][:300]
        advice = [text for sign, text in ADVICE.items() if sign in ending.last_output]
        return " ".join([f"{self.tool.label} failed.", *advice, f"It said: {last_line}"])


def local_path(model: str) -> Path | None:
    try:
        path = Path(model).expanduser()
        return path.absolute() if path.exists() else None
    except (OSError, RuntimeError):
        return None


def _value(option: str, command: Sequence[str]) -> str:
    values = re.findall(rf"\0{option}[=\0]([^\0]+)", "\0".join(command))
    return values[-1] if values else ""


def _digest(model: Path) -> str:
    """Only a folder's own files and TensorFlow's variables count, so a wrong one is not walked."""
    files = sorted([*model.glob("*"), *model.glob("variables/*")]) if model.is_dir() else [model]
    whole = hashlib.sha256()
    try:
        for path in filter(Path.is_file, files):
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: whole)
    except OSError as error:
        raise InputError(f"The model cannot be read: {error.strerror}.") from None
    return whole.hexdigest()[:12]


def _metric(tool: Tool, description: str, **more: Any) -> Metric:
    # Their ranges differ from model to model, so intervals are not cut off.
    shared: dict[str, Any] = {"bounds": (-math.inf, math.inf), "digits": 3, "uses_source": True}
    scorer = partial(NeuralScorer, tool)
    return Metric(tool.key, tool.label, description, scorer, kind="neural", **shared, **more)


NEURAL_METRICS = (
    _metric(COMET, "A neural model, trained on human ratings, that also reads the source."),
    _metric(BLEURT, "A neural model, trained on human ratings, that reads only the reference."),
    _metric(
        METRICX,
        "A neural model that predicts an MQM penalty, from 0 to 25.",
        higher_is_better=False,
    ),
)
