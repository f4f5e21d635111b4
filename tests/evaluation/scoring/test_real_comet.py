"""Daing's scores against those of COMET's own command, run by hand on the same texts."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from annotation.formats.found_errors import from_lines
from evaluation.scoring.neural import start_neural
from ground.jobs.models import Job
from ground.jobs.running import run_job
from tests import support

ENVIRONMENT = Path(os.environ.get("DAING_TEST_COMET", ""))
pytestmark = pytest.mark.skipif(
    not ENVIRONMENT.name,
    reason="Set DAING_TEST_COMET to the folder that `daing neural setup` made, as .ci/run does",
)

# These sentences are model-written. Each text is given as it is stored, and then on one line.
SOURCES = ["မင်္ဂလာပါ။\nနေကောင်းလား။", "ကျေးဇူးတင်ပါတယ်။", "မိုးရွာနေတယ်။"]
REFERENCES = ["Hello.\r\nHow are you?", "Thank you.", "It is raining."]
SYSTEMS = {"a": ["Hi.\u2028Are you well?", "Thanks a lot.", "It rains."], "b": ["Go", "", "Sun 🙏"]}
BY_HAND = {
    "source": "မင်္ဂလာပါ။ နေကောင်းလား။\nကျေးဇူးတင်ပါတယ်။\nမိုးရွာနေတယ်။\n",
    "reference": "Hello. How are you?\nThank you.\nIt is raining.\n",
    "a": "Hi. Are you well?\nThanks a lot.\nIt rains.\n",
    "b": "Go\n\nSun 🙏\n",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comet")
    for name, text in (BY_HAND | {"letters": "".join(BY_HAND.values())}).items():
        (folder / name).write_text(text, "utf-8")
    builder = Path(support.__file__).with_name("tiny_comet.py")
    python = [ENVIRONMENT / "bin" / "python", "-I", "-X", "utf8"]
    subprocess.run([*python, builder, folder, folder / "letters"], check=True)
    return folder


@pytest.mark.parametrize("name", ["tiny", "tiny-x"])
def test_scores_and_errors_equal_comets_own(name, folder, make_dataset, monkeypatch):
    command, model = ENVIRONMENT / "bin" / "comet-score", folder / name / "checkpoints/model.ckpt"
    # COMET computes in half precision, where a text's neighbours in a batch change its last digit.
    options = f"-s source -r reference -t a b --model {model} --to_json own.json --batch_size 1"
    subprocess.run([command, *options.split()], cwd=folder, check=True)
    own = json.loads((folder / "own.json").read_text("utf-8"))

    monkeypatch.setenv("DAING_COMET_COMMAND", f"{command} --batch_size 1")
    dataset = make_dataset(SOURCES, REFERENCES, SYSTEMS)
    job = start_neural(dataset, "comet", str(model))
    run_job(job.pk)
    job.refresh_from_db()
    assert (job.state, job.message, job.done) == (Job.State.DONE, "", 6)

    metric = dataset.metrics.get(key=f"comet:{name}")
    assert f"|model:{name}|sha256:" in metric.signature and "|version:2.2.7|" in metric.signature
    stored = metric.scores.order_by("system__name", "segment__position")
    entries = [*own["a"], *own["b"]]
    assert len({entry["COMET"] for entry in entries}) > 4
    assert [score.value for score in stored] == [entry["COMET"] for entry in entries]
    errors = [[(e["severity"], e["start"]) for e in entry.get("errors", ())] for entry in entries]
    assert any(errors) == (name == "tiny-x")
    assert [[(e.severity, e.start) for e in from_lines(s.detail)] for s in stored] == errors
