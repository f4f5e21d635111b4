"""Stands in for COMET, BLEURT or MetricX, with their options and files.

Run it as `neural_program.py TOOL RECORD ...`. Each run adds a line to the file RECORD. A score is
the translation's length plus a thousandth of the reference's. Some words make it misbehave.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

OPTIONS = {
    "comet": "-s -t --model --to_json",
    "bleurt": "-candidate_file -reference_file -bleurt_checkpoint -scores_file",
    "metricx": "--tokenizer --model_name_or_path --max_input_length --batch_size --input_file "
    "--output_file",
}


def lines(path):
    with Path(path).open(encoding="utf-8") as file:
        return [line.strip() for line in file]


tool, record, *arguments = sys.argv[1:]
parser = argparse.ArgumentParser()
for option in OPTIONS[tool].split():
    parser.add_argument(option, required=True)
if tool == "comet":
    parser.add_argument("-r")
    parser.add_argument("--num_workers")
    parser.add_argument("--only_system", action="store_true")
if tool == "metricx":
    parser.add_argument("--qe", action="store_true")
given = parser.parse_args(arguments)

if tool == "comet":
    outputs = lines(given.t)
    references = lines(given.r) if given.r else [""] * len(outputs)
    if given.model == "mistyped":
        raise KeyError("Model 'mistyped' not supported by COMET.")
elif tool == "bleurt":
    outputs, references = lines(given.candidate_file), lines(given.reference_file)
else:
    records = [json.loads(line) for line in lines(given.input_file)]
    outputs = [each["hypothesis"] for each in records]
    references = ["" if given.qe else each["reference"] for each in records]

run = {"outputs": outputs, "options": vars(given), "variables": [*os.environ], "pids": []}
if "hang" in outputs:
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
    run |= {"pids": [os.getppid(), os.getpid(), child.pid], "folder": str(Path.cwd())}
with Path(record).open("a", encoding="utf-8") as file:
    print(json.dumps(run), file=file)
if "hang" in outputs:
    print("\rPredicting DataLoader 0:  50%|#####     | 1/2 [00:01<00:01]", file=sys.stderr)
    time.sleep(120)

scores = [
    float("nan") if output == "overflow" else len(output) + len(reference) / 1000
    for output, reference in zip(outputs, references, strict=True)
    if output != "drop"
]
if tool == "comet":
    entries = [{"mt": mt, "COMET": score} for mt, score in zip(outputs, scores, strict=False)]
    for entry in entries:
        if (start := entry["mt"].find(" wrong")) >= 0:
            entry["errors"] = [{"start": start, "end": start + 6, "severity": "major"}]
    Path(given.to_json).write_text(json.dumps({given.t: entries}))
elif tool == "bleurt":
    Path(given.scores_file).write_text("".join(f"{score}\n" for score in scores))
else:
    Path(given.output_file).write_text("".join(f'{{"prediction": {s}}}\n' for s in scores))
