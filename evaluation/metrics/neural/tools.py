"""The command lines and files of COMET, BLEURT and MetricX."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from annotation.formats.found_errors import of_xcomet
from evaluation.metrics.base import Sample, Score


@dataclass(frozen=True)
class Tool:
    key: str
    label: str
    model: str
    model_without_references: str
    """This is empty if the tool always needs a reference."""
    prepare: Callable[[Path, Sequence[Sample], str], list[str]]
    """It writes the samples into a folder, and returns the arguments that run a model on them."""
    read: Callable[[str], list[Score]]
    options: Mapping[str, str] = field(default_factory=dict)
    """These are added unless the operator's command has them."""
    signed_options: tuple[str, ...] = ()
    """These affect the scores, so the signature names them."""
    progress: str = ""
    """This pattern finds the steps done, and their number, in what the tool prints."""


RESULTS = "results.json"
"""Each tool writes its own format to this file, whatever its name says."""


def one_line(text: str) -> str:
    return " ".join(text.splitlines()).strip()


def metricx_record(sample: Sample) -> dict[str, str]:
    return {
        "source": one_line(sample.source),
        "hypothesis": one_line(sample.translation),
        "reference": one_line("".join(sample.references[:1])),
    }


def _written(path: Path, texts: Iterable[str]) -> str:
    path.write_bytes("".join(f"{one_line(text)}\n" for text in texts).encode())
    return str(path)


def _prepare_comet(folder: Path, samples: Sequence[Sample], model: str) -> list[str]:
    arguments = [
        *("-s", _written(folder / "source.txt", (s.source for s in samples))),
        *("-t", _written(folder / "translation.txt", (s.translation for s in samples))),
    ]
    if samples[0].references:
        arguments += ["-r", _written(folder / "reference.txt", (s.references[0] for s in samples))]
    return [*arguments, f"--model={model}", f"--to_json={folder / RESULTS}", "--only_system"]


def _read_comet(results: str) -> list[Score]:
    [entries] = json.loads(results).values()
    return [Score.averaged(float(entry["COMET"]), of_xcomet(entry)) for entry in entries]


def _prepare_bleurt(folder: Path, samples: Sequence[Sample], model: str) -> list[str]:
    candidates = _written(folder / "translation.txt", (s.translation for s in samples))
    references = _written(folder / "reference.txt", (s.references[0] for s in samples))
    return [
        f"-candidate_file={candidates}",
        f"-reference_file={references}",
        f"-bleurt_checkpoint={model}",
        f"-scores_file={folder / RESULTS}",
    ]


def _prepare_metricx(folder: Path, samples: Sequence[Sample], model: str) -> list[str]:
    records = (json.dumps(metricx_record(sample)) for sample in samples)
    return [
        f"--input_file={_written(folder / 'input.jsonl', records)}",
        f"--output_file={folder / RESULTS}",
        f"--model_name_or_path={model}",
        *([] if samples[0].references else ["--qe"]),
    ]


def _read_metricx(results: str) -> list[Score]:
    records = map(json.loads, results.strip().split("\n"))
    return [Score.averaged(float(record["prediction"])) for record in records]


COMET = Tool(
    "comet",
    "COMET",
    "Unbabel/wmt22-comet-da",
    "Unbabel/wmt22-cometkiwi-da",
    _prepare_comet,
    _read_comet,
    # Its loading processes gain nothing here, and need more shared memory than Docker gives.
    options={"--num_workers": "0"},
    progress=r"Predicting DataLoader[^\r\n]*\| *(\d+)/(\d+)",
)
BLEURT = Tool(
    "bleurt",
    "BLEURT",
    "BLEURT-20",
    "",
    _prepare_bleurt,
    lambda results: [Score.averaged(float(line)) for line in results.split()],
)
METRICX = Tool(
    "metricx",
    "MetricX",
    "google/metricx-24-hybrid-large-v2p6",
    "google/metricx-24-hybrid-large-v2p6",
    _prepare_metricx,
    _read_metricx,
    options={"--tokenizer": "google/mt5-xl", "--max_input_length": "1536", "--batch_size": "1"},
    signed_options=("--max_input_length",),
    progress=r"[\r\n] *\d+%\|[^\r\n]*\| *(\d+)/(\d+)",
)
TOOLS = {tool.key: tool for tool in (COMET, BLEURT, METRICX)}
