"""Neural metrics, with a stand-in for their programs. `test_real_comet.py` runs COMET itself."""

import json
import shlex
import sys
from pathlib import Path

import psutil
import pytest
from django.urls import reverse

from annotation.campaigns.creating import create_campaign
from annotation.screens import prefilled_in
from corpora.changes import dataset_changed
from corpora.models import Reference, Translation
from evaluation.metrics.neural.scorer import NeuralScorer
from evaluation.scoring.external import remove_metric
from evaluation.scoring.neural import start_neural
from ground.errors import InputError
from ground.jobs.models import Job
from ground.jobs.queue import cancel, resume
from ground.jobs.running import run_job
from tests.support.site import wait_for

PROGRAM = Path(__file__).parents[2] / "fakes" / "neural_program.py"
COMET = "comet:wmt22-comet-da"


@pytest.fixture
def commands(tmp_path):
    def line(tool):
        return shlex.join([sys.executable, "-S", str(PROGRAM), tool, str(tmp_path / "runs")])

    return {f"DAING_{tool.upper()}_COMMAND": line(tool) for tool in ("comet", "bleurt", "metricx")}


@pytest.fixture
def runs(commands, tmp_path, monkeypatch):
    """Name the stand-ins as the operator would, and list what they have been given."""
    for name, command in commands.items():
        monkeypatch.setenv(name, command)
    (record := tmp_path / "runs").touch()
    return lambda: [json.loads(line) for line in record.read_text().split("\n")[:-1]]


def values(dataset, key=COMET):
    scores = dataset.metrics.get(key=key).scores.filter(is_stale=False)
    return list(scores.order_by("system", "segment").values_list("value", flat=True))


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_nothing_is_left(run):
    assert len(run["pids"]) == 3
    wait_for(lambda: not any(map(is_alive, run["pids"])), 20)
    assert not Path(run["folder"]).exists()


@pytest.mark.parametrize(
    ("tool", "key", "first"),
    [
        ("comet", COMET, "long"),
        ("bleurt", "bleurt:BLEURT-20", "long"),
        ("metricx", "metricx:metricx-24-hybrid-large-v2p6", "short"),
    ],
)
def test_texts_with_line_breaks_stay_aligned_and_rank_the_right_way(
    tool, key, first, runs, make_dataset, api, run_jobs, scores_of
):
    systems = {
        "long": ["a\nb\r\nc", "d\u2028e\x85f\rg", "no reference"],
        "short": ["", "\nhi", "x"],
    }
    dataset = make_dataset(["က\nခ", "ဂ", "ဃ"], ["r\n\nr", "rr"], systems)
    started = api.post(reverse("api-dataset-neural", args=[dataset.pk]), {"metric": tool})
    assert started.status_code == 202
    run_jobs()
    assert values(dataset, key) == [5.004, 7.002, 0.004, 2.002]
    scores = scores_of(dataset, key)
    assert scores["long"]["score"] == pytest.approx(6.003) and next(iter(scores)) == first
    assert key.partition(":")[2] in scores["long"]["signature"]
    assert not [name for name in runs()[-1]["variables"] if name.startswith("DAING_")]


def test_only_what_changed_is_scored_again(runs, dataset, run_jobs):
    start_neural(dataset, "comet")
    run_jobs()
    earlier = len(runs())
    start_neural(dataset, "comet")
    dataset_changed(dataset)
    run_jobs()
    assert len(runs()) == earlier

    Translation.objects.filter(system__name="good", segment__key="1").update(text="New.")
    Reference.objects.filter(segment__key="2").update(text="Other.")
    dataset_changed(dataset)
    run_jobs()
    [run] = runs()[earlier:]
    assert len(run["outputs"]) == 3 and run["outputs"][0] == "New."
    assert len(values(dataset)) == 16 and values(dataset)[:2] == [4.037, 35.006]

    remove_metric(dataset.metrics.get(key=COMET))
    dataset_changed(dataset)
    run_jobs()
    assert not dataset.metrics.filter(kind="neural") and not Job.objects.filter(kind="neural")


def test_a_checkpoint_that_was_replaced_shares_no_scores(runs, dataset, run_jobs, tmp_path):
    model, signatures = tmp_path / "mine.ckpt", set()
    for weights in ("first", "second"):
        model.write_text(weights)
        start_neural(dataset, "comet", str(model))
        run_jobs()
        signatures.add(dataset.metrics.get(kind="neural", key="comet:mine.ckpt").signature)
        assert len(runs()[-1]["outputs"]) == 16
    assert len(runs()) == 4 and len(signatures) == 2 and str(tmp_path) not in str(signatures)


def test_without_references_each_tool_takes_its_own_way(runs, make_dataset, run_jobs):
    dataset = make_dataset(["က"], systems={"a": ["abc"]})
    with pytest.raises(InputError, match="BLEURT needs references"):
        start_neural(dataset, "bleurt")
    start_neural(dataset, "comet")
    start_neural(dataset, "metricx")
    run_jobs()
    assert values(dataset, "comet:wmt22-cometkiwi-da-no-ref") == [3]
    assert runs()[-1]["options"]["qe"]


def test_the_operators_options_win_and_are_signed(runs, commands, dataset, run_jobs, monkeypatch):
    name = "DAING_METRICX_COMMAND"
    monkeypatch.setenv(name, f"{commands[name]} --max_input_length 512")
    monkeypatch.setenv("DAING_METRICX_MODEL", "google/other")
    start_neural(dataset, "metricx")
    run_jobs()
    assert runs()[-1]["options"]["max_input_length"] == "512"
    signature = dataset.metrics.get(key="metricx:other").signature
    assert signature == "tool:metricx|model:google/other|max_input_length:512|ref:first"


def test_a_researcher_chooses_no_command_and_on_a_server_no_model(
    runs, dataset, api, run_jobs, settings, monkeypatch
):
    url = reverse("api-dataset-neural", args=[dataset.pk])
    assert api.post(url, {"command": "echo"}).status_code == 400
    api.post(url, {"model": (odd := "--to_json=a b; $HOME")})
    run_jobs()
    assert runs()[-1]["options"]["model"] == odd

    settings.ALLOW_PRIVATE_ADDRESSES = False
    assert "DAING_LOCAL_MODELS" in api.post(url, {"model": "some/other"}).content.decode()
    assert api.post(url, {}).status_code == 202
    monkeypatch.setenv("DAING_LOCAL_MODELS", "some/other")
    assert api.post(url, {"model": "some/other"}).status_code == 202


def test_a_tool_that_is_not_set_up_says_how_to(dataset, researcher, cli):
    page = researcher.get(reverse("dataset-neural", args=[dataset.pk]))
    assert "daing neural setup" in page.text and not page.context["tools"]
    options = "--project", "Study", "--dataset", "Sample", "--metric", "bleurt"
    assert "DAING_BLEURT_COMMAND" in cli("neural", "score", *options, check=False).stderr


@pytest.mark.parametrize(
    ("model", "output", "command", "message"),
    [
        ("mistyped", "a", None, "Check its name"),
        ("", "drop", None, "gave 1 scores for 2 translations"),
        ("", "a", "no-such-program", "no-such-program: "),
        ("", "a", shlex.join([sys.executable, "-c", "pass"]), "wrote no scores"),
    ],
)
def test_a_failure_names_its_cause_and_stores_nothing(
    model, output, command, message, runs, make_dataset, run_jobs, monkeypatch
):
    if command:
        monkeypatch.setenv("DAING_COMET_COMMAND", command)
    dataset = make_dataset(["က", "ခ"], ["r", "s"], {"a": [output, "b"]})
    job = start_neural(dataset, "comet", model)
    run_jobs()
    job.refresh_from_db()
    assert job.state == "failed" and message in job.message
    assert not dataset.metrics.filter(kind="neural", scores__isnull=False)
    assert dataset.metrics.filter(kind="neural").exists() == (output == "drop")


def test_a_score_that_is_no_number_is_missing(runs, make_dataset, run_jobs):
    dataset = make_dataset(["က", "ခ"], ["r", "s"], {"a": ["overflow", "b"]})
    job = start_neural(dataset, "comet")
    run_jobs()
    job.refresh_from_db()
    assert values(dataset) == [1.001] and job.message.endswith("no score: 1.")


def test_cancelling_ends_the_program_and_keeps_whole_batches(
    runs, make_dataset, run_jobs, monkeypatch
):
    monkeypatch.setattr(NeuralScorer, "batch_size", 2)
    dataset = make_dataset(list("ကခဂဃ"), list("rrrr"), {"a": ["a", "bb", "hang", "dddd"]})
    job = start_neural(dataset, "comet")
    # The third is done only by the program's own progress bar.
    run_job(job.pk, lambda running: running.done == 3 and cancel(job))
    assert (job.state, job.done, job.total) == ("cancelled", 3, 4)
    assert_nothing_is_left(runs()[-1])

    Translation.objects.filter(text="hang").update(text="ccc")
    dataset_changed(dataset)
    run_jobs()
    assert values(dataset) == [1.001, 2.001]
    resume(job)
    run_jobs()
    assert runs()[-1]["outputs"] == ["ccc", "dddd"] and len(values(dataset)) == 4


def test_a_killed_command_leaves_no_process_and_no_text(runs, commands, site):
    site.env |= commands
    (site.folder / "text").write_text("hang\n")
    files = "--source text --translation text --from de --to en --metric comet"
    process = site.spawn(*site.command, "score", *files.split())
    [run] = wait_for(runs)
    process.kill()
    assert_nothing_is_left(run)


def test_the_page_starts_it_and_its_errors_can_prefill(runs, make_dataset, researcher, run_jobs):
    text = "\n It is\r\nall wrong here."
    dataset = make_dataset(["က"], ["r"], {"a": [text]})
    url = reverse("dataset-neural", args=[dataset.pk])
    for _ in range(2):
        assert researcher.post(url, {"metric": "comet", "model": ""}).status_code == 302
    assert Job.objects.filter(kind="neural").count() == 1
    run_jobs()
    assert "1 scored by COMET (wmt22-comet-da)" in researcher.get(url).text
    overview = researcher.get(reverse("dataset-metrics", args=[dataset.pk]))
    assert "tool:comet|model:Unbabel/wmt22-comet-da|ref:first" in overview.text
    campaign = create_campaign(dataset, "C", preset="esa", prefill_from=COMET, control_share=0)
    [[mark]] = prefilled_in(campaign.items.get(kind="regular").layout)
    assert (text[mark.start : mark.end], mark.severity) == ("wrong", "major")


def test_commands_score_a_dataset_and_a_file(runs, dataset, cli, tmp_path):
    cli("neural", "score", "--project", "Study", "--dataset", "Sample")
    assert len(values(dataset)) == 16
    (path := tmp_path / "text").write_text("ab\nabcd\n")
    files = "--source", path, "--translation", path, "--from", "de", "--to", "en"
    printed = cli("score", *files, "--reference", path, "--metric", "comet").stdout
    _, score, signature = printed.splitlines()[1].split(",")
    assert float(score) == pytest.approx(3.003) and signature.endswith("comet-da|ref:first")
    assert "kiwi-da|ref:none" in cli("score", *files, "--metric", "comet").stdout


def test_a_queue_of_its_own_waits_for_its_own_worker(runs, commands, site):
    if not site.postgres:
        pytest.skip("Workers need Postgres and Redis")
    site.env["DAING_NEURAL_QUEUE"] = "gpu"
    site.start_redis()
    (site.folder / "d.csv").write_text("source,reference,system:a\nHallo,Hello,Hi\n")
    site.run("import", "d.csv", "--dataset", "D", "--from", "de", "--to", "en")
    site.start_worker()
    assert "queue “gpu”" in site.run("neural", "score", "--dataset", "D").stderr
    wait_for(lambda: site.query("SELECT 1 FROM jobs_job WHERE kind='neural' AND sent_at < now()"))

    # Only this worker has the command, so the job would fail on the other.
    site.env |= commands
    site.start_worker("--queue", "gpu")
    wait_for(site.jobs_are_over)
    assert site.query("SELECT state FROM jobs_job WHERE kind = 'neural'") == [("done",)]
    assert runs()[-1]["outputs"] == ["Hi"]
