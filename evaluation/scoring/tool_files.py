"""The input files of COMET, BLEURT and MetricX."""

import json
import re
from collections.abc import Iterable, Iterator

from corpora.models import Dataset, System
from corpora.models.references import references_in_use
from evaluation.frames.segment_texts import (
    IN_USE,
    SegmentTexts,
    batches,
    scored_systems,
)
from evaluation.metrics.base import Sample
from evaluation.metrics.neural.tools import metricx_record, one_line
from ground.errors import InputError

INSTRUCTIONS = """\
Every file has a line for each segment in segments.txt: those that all the systems translated{also}.

COMET
  comet-score -s source.txt {reference_option} -t systems/*.txt --to_json comet.json
  Import comet.json.
{bleurt}
MetricX-24
  python -m metricx24.predict --input_file metricx.jsonl --output_file out/metricx.jsonl{qe} \\
    --tokenizer TOKENIZER --model_name_or_path MODEL --max_input_length 1536 --batch_size 1
  Import out/metricx.jsonl. Lower is better.
"""
BLEURT = """
BLEURT, once for each system
  python -m bleurt.score_files -candidate_file=systems/NAME.txt -reference_file=reference.txt \\
    -bleurt_checkpoint=BLEURT-20 -scores_file=NAME.txt
  Import each NAME.txt under the same metric name, and choose its system.
"""


def file_stems(systems: Iterable[System]) -> dict[int, str]:
    """Safe on any file system and in a shell, and different for each system."""
    stems: dict[int, str] = {}
    for system in systems:
        stem = re.sub(r"[^A-Za-z0-9._-]+", "_", system.name).strip("._-")[:80] or "system"
        while stem.lower() in map(str.lower, stems.values()):
            stem += f"-{system.id}"
        stems[system.id] = stem
    return stems


def exported_segments(dataset: Dataset) -> Iterator[SegmentTexts]:
    systems = systems_with_output(dataset)
    needs_reference = references_in_use(dataset).exists()
    for segments in batches(dataset):
        for segment in segments:
            has_reference = bool(segment.references.get(IN_USE))
            if len(segment.translations) == len(systems) and has_reference == needs_reference:
                yield segment


def systems_with_output(dataset: Dataset) -> list[System]:
    return [system for system in scored_systems(dataset) if system.translations.exists()]


def tool_files(dataset: Dataset) -> dict[str, Iterable[bytes]]:
    """Each file's path has its lines. These tools take one reference: the first is given."""
    systems = systems_with_output(dataset)
    segments = list(exported_segments(dataset)) if systems else []
    if not segments:
        raise InputError("There is no segment that every system has translated.")
    keys = dict(dataset.segments.values_list("id", "key"))
    references = [one_line(text) for s in segments for text in s.references.get(IN_USE, ())[:1]]
    sources = [one_line(segment.source) for segment in segments]
    records = (
        {
            "segment": keys[s.id],
            "system": system.name,
            **metricx_record(
                Sample(s.translations[system.id], s.references.get(IN_USE, ()), s.source)
            ),
        }
        for system in systems
        for s in segments
    )
    files: dict[str, Iterable[str]] = {
        "README.txt": _instructions(dataset, bool(references)).splitlines(),
        "segments.txt": (one_line(keys[segment.id]) for segment in segments),
        "source.txt": sources,
        **({"reference.txt": references} if references else {}),
        "metricx.jsonl": (json.dumps(record, ensure_ascii=False) for record in records),
    }
    for system_id, stem in file_stems(systems).items():
        files[f"systems/{stem}.txt"] = [one_line(s.translations[system_id]) for s in segments]
    return {path: (f"{line}\n".encode() for line in lines) for path, lines in files.items()}


def _instructions(dataset: Dataset, has_references: bool) -> str:
    text = INSTRUCTIONS.format(
        also=" and that have a reference" if has_references else "",
        reference_option="-r reference.txt" if has_references else "--model REFERENCE_FREE_MODEL",
        bleurt=BLEURT if has_references else "",
        qe="" if has_references else " --qe",
    )
    return f"This text is model-written.\n\n{text}" if dataset.is_model_written else text
