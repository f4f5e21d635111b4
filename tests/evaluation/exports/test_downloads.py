import codecs
import io
import json
import zipfile

import openpyxl
import pytest
from django.urls import reverse

from annotation.models import Judge, Judgement
from evaluation.exports import rated
from evaluation.exports.descriptions import OFFERS
from evaluation.exports.downloads import save, table_download
from evaluation.exports.registry import CAMPAIGN_TABLES, DATASET_TABLES
from evaluation.exports.zipping import plain_names
from ground.errors import InputError
from tests.support.exports import JUDGE_NAMES, exported, rated_campaign, study_dataset
from tests.support.latex import compile_latex

REQUIRED_COLUMNS = {
    "segments": "segment document source reference",
    "translations": "segment system translation",
    "metrics": "system metric score signature",
    "findings": "segment about check detail",
    "ratings": "segment system judge criterion score",
    "scores": "criterion system n mean ci_low ci_high z rank_low rank_high",
    "agreement": "criterion statistic value",
    "comparisons": "criterion system_a system_b difference p_value significant",
    "correlations": "criterion metric level statistic value",
}
EVERY_TABLE = [*DATASET_TABLES, *CAMPAIGN_TABLES]


@pytest.fixture
def campaign(make_dataset):
    return rated_campaign(study_dataset(make_dataset, 6), error_tags=True, control_share=0.3)


def content(campaign, table, format):
    return b"".join(table_download(campaign, table, format, {}).chunks)


def test_the_documented_columns_are_always_there(campaign, cli):
    for table, columns in REQUIRED_COLUMNS.items():
        header = cli("export", table, "--campaign", "Live").stdout.splitlines()[0]
        assert set(columns.split()) <= set(header.split(",")), table


def test_no_table_names_a_judge_and_all_of_them_compile_as_latex(campaign, cli, tmp_path):
    cli("export", "metrics", "--dataset", campaign.dataset.name)
    secrets = [*JUDGE_NAMES, *campaign.judges.values_list("token", flat=True)]
    for table in EVERY_TABLE:
        text = content(campaign, table, "json").decode()
        assert not [secret for secret in secrets if secret in text], table
    body = "\\clearpage\n".join(content(campaign, t, "latex").decode() for t in EVERY_TABLE)
    compile_latex(tmp_path, body)


def test_every_table_is_described_on_the_export_pages():
    assert set(EVERY_TABLE) <= set(OFFERS)


def test_made_up_data_is_labelled_in_every_format(make_dataset):
    campaign = rated_campaign(study_dataset(make_dataset, 4, is_model_written=True), "mqm")
    campaign.is_simulated = True
    label = "simulated ratings; model-written text"
    for format in ("csv", "json", "latex", "markdown"):
        assert label in content(campaign, "scores", format).decode()
        assert "model-written text" in content(campaign.dataset, "segments", format).decode()
    book = openpyxl.load_workbook(io.BytesIO(content(campaign, "ratings", "xlsx")))
    assert label in [cell.value for cell in book["ratings"][2]]
    assert label in content(campaign, "ratings", "mqm").decode()


def test_an_excluded_judge_is_only_among_all_submissions(campaign, cli):
    Judge.objects.filter(pseudonym="J02").update(is_excluded=True)
    ratings = exported(cli, "ratings", "Live")
    assert {row["judge"] for row in ratings} == {"J01"}
    assert "J02" in ratings[0]["exclusions"]
    submissions = exported(cli, "judgements", "Live")
    assert len(submissions) == Judgement.objects.count()
    assert {row["kind"] for row in submissions if row["systems"]} == {"regular", "control"}
    assert json.loads(submissions[0]["answers"])[0]["criterion"] == "adequacy"
    assert [row["comment"] for row in exported(cli, "comments", "Live")] == [
        "I live in Secretville"
    ]


def test_comments_are_left_out_of_any_file_on_request(make_dataset, cli):
    rated_campaign(study_dataset(make_dataset), preset="mqm")
    for asked in (["ratings"], ["ratings", "--format", "mqm"], ["judgements"], ["comments"]):
        command = "export", *asked, "--campaign", "Live"
        assert "Secretville" in cli(*command).stdout
        assert "Secretville" not in cli(*command, "--option", "comments=no").stdout
    withdrawn = cli("export", "withdrawn", "--campaign", "Live", "--option", "comments=no").stdout
    assert withdrawn.strip().endswith("error_tags")


def test_ratings_are_read_in_batches_as_they_are_written(
    campaign, monkeypatch, django_assert_max_num_queries
):
    whole = list(rated.rated(campaign))
    monkeypatch.setattr(rated, "ITEMS_PER_BATCH", 2)
    with django_assert_max_num_queries(11):
        assert next(rated.rated(campaign)) == whole[0]
    assert list(rated.rated(campaign)) == whole


def test_a_file_gets_excels_mark_and_standard_output_does_not(campaign, cli, tmp_path):
    cli("export", "scores", "--campaign", "Live", "--output", tmp_path / "scores.csv")
    printed = cli("export", "scores", "--campaign", "Live").stdout_bytes
    assert (tmp_path / "scores.csv").read_bytes() == codecs.BOM_UTF8 + printed


def test_options_slice_a_table(campaign, cli):
    options = "--option", "tag=domain:news", "--option", "criterion=fluency"
    rows = exported(cli, "scores", "Live", *options)
    assert {(row["criterion"], row["n"]) for row in rows} == {("fluency", "3")}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("scores", "either --dataset or --campaign"),
        ("scores --campaign Lve", "This project has: “Live”"),
        ("scores --dataset Sample", "a table of a campaign"),
        ("scors --campaign Live", "Choose from: answers, summary, scores"),
        ("scores --campaign Live --option test", "KEY=VALUE"),
        ("scores --campaign Live --option tset=wmt", "no option “tset”"),
        ("scores --campaign Live --format mqm", "Only one campaign’s ratings"),
        ("ratings --campaign Live --format mqm", "has none"),
        ("ratings --campaign Live --output no/such/folder.csv", "folder does not exist"),
    ],
)
def test_a_mistaken_command_says_what_to_do(arguments, message, make_dataset, cli):
    rated_campaign(study_dataset(make_dataset, 2), "da", judges=1)
    result = cli("export", *arguments.split(), check=False)
    assert result.exit_code != 0 and message in result.stderr and not result.stdout


def test_a_failed_export_keeps_the_earlier_file(tmp_path):
    def failing():
        yield b"half"
        raise InputError("stop")

    (tmp_path / "out.csv").write_text("whole")
    with pytest.raises(InputError):
        save(failing(), tmp_path / "out.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["whole"]


def test_pages_and_the_api_stream_the_same_file(campaign, researcher, api, client_for, outsider):
    arguments = campaign.id, "ratings", "csv"
    page = researcher.get(reverse("campaign-export", args=arguments))
    answer = api.get(reverse("api-campaign-table", args=arguments), headers={"Accept": "text/csv"})
    assert page.streaming and answer.streaming
    assert page.getvalue() == answer.getvalue() == content(campaign, "ratings", "csv")
    assert page["Content-Disposition"] == 'attachment; filename="live-ratings.csv"'
    assert client_for(outsider).get(reverse("campaign-export", args=arguments)).status_code == 404
    unknown = api.get(reverse("api-campaign-table", args=[campaign.id, "scores", "docx"]))
    assert unknown.status_code == 400


def test_the_export_pages_offer_only_what_the_protocol_has(campaign, researcher, api):
    page = researcher.get(reverse("campaign-exports", args=[campaign.id])).text
    assert all(f'value="{name}"' in page for name in ("tag-agreement", "figure:scores", "fluency"))
    assert 'value="spans"' not in page and "tool:mqm" not in page
    offered = api.get(reverse("api-dataset-tables", args=[campaign.dataset_id])).json()
    page = researcher.get(reverse("dataset-exports", args=[campaign.dataset_id])).text
    assert offered and all(f'value="{table["name"]}"' in page for table in offered)


def test_mt_metrics_eval_gets_a_block_for_each_system_with_higher_always_better(
    make_dataset, cli, tmp_path
):
    dataset = make_dataset(
        ["က", "ခ\nခ"], ["a cat", "a dog"], {"My system": ["a cat", "dog"], "../B": ["a", "b"]}
    )
    (tmp_path / "r.csv").write_text("item,system,judge,mqm\n2,My system,r,5\n1,../B,r,0\n")
    cli("import-ratings", tmp_path / "r.csv", "--campaign=C", "--dataset", dataset.name)
    data = cli("export", "ratings", "--campaign=C", "--format=mt-metrics-eval").stdout_bytes
    archive = zipfile.ZipFile(io.BytesIO(data))

    def lines(path):
        return archive.read(path).decode().splitlines()

    assert lines("human-scores/my-en.mqm.seg.score") == [
        *("_B\t0.0", "_B\tNone", "My_system\tNone", "My_system\t-5.0")
    ]
    assert lines("human-scores/my-en.mqm.sys.score") == ["_B\t0.0", "My_system\t-5.0"]
    assert lines("metric-scores/my-en/chrf-all.seg.score")[2] == "My_system\t100.0"
    assert lines("sources/my-en.txt") == ["က", "ခ ခ"]
    assert lines("references/my-en.refA.txt") == ["a cat", "a dog"]
    assert lines("system-outputs/my-en/My_system.txt") == ["a cat", "dog"]
    assert lines("documents/my-en.docs") == ["all\t1", "all\t2"]


def test_names_that_would_share_a_file_are_told_apart():
    assert list(plain_names(["a b", "a/b", "A_B"]).values()) == ["a_b", "a_b_2", "A_B_3"]


@pytest.mark.parametrize(("human", "name"), [("ref", "ref"), ("ref.B", "refA")])
def test_mt_metrics_eval_gets_one_name_for_a_rated_reference(project, cli, tmp_path, human, name):
    rows = [
        f"{s}\td\t1\t1\tr\tကြောင်\t{t}\tNo-error\tNo-error"
        for s, t in ((human, "cat"), ("A", "cut"))
    ]
    (tmp_path / "r.tsv").write_text("\n".join(rows))
    cli("import-ratings", tmp_path / "r.tsv", "--campaign=C", "--from=my", "--to=en")
    data = cli("export", "ratings", "--campaign=C", "--format=mt-metrics-eval").stdout_bytes
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert archive.read(f"references/my-en.{name}.txt") == b"cat\n"
    assert archive.read(f"system-outputs/my-en/{name}.txt") == b"cat\n"
    assert f"{name}\t0.0" in archive.read("human-scores/my-en.mqm.sys.score").decode()
