import zipfile

import pytest

from annotation.models import Judgement, Ruling
from annotation.workspace.scripted import record
from evaluation.tables.of_campaigns import CAMPAIGN_TABLES
from tests.support.exports import exported, rated_campaign, study_dataset

HUMAN_TABLES = [
    *("ratings", "spans", "scores", "distribution", "comparisons", "head-to-head", "ranking"),
    *("agreement", "judge-pairs", "tag-agreement"),
]


def tables(cli, campaign, names=HUMAN_TABLES):
    return {name: exported(cli, name, campaign) for name in names}


def export_and_import(cli, path, *arguments, format=()):
    cli("export", "ratings", "--campaign", "Live", "--output", path, *format)
    return cli("import-ratings", path, "--campaign", "Copy", *arguments).stdout


@pytest.mark.parametrize("extension", ["csv", "xlsx", "json"])
def test_exported_ratings_give_the_same_tables_with_no_options(
    extension, cli, make_dataset, project, tmp_path
):
    dataset = study_dataset(make_dataset, is_model_written=True)
    campaign = rated_campaign(dataset, error_tags=True, repeat_share=0.3, control_share=0.2)
    campaign.is_simulated = True
    campaign.save()
    item = campaign.items.filter(kind="regular").earliest("id")
    Ruling.objects.create(item=item, criterion=campaign.criteria.get(key="adequacy"), value=1)

    export_and_import(cli, tmp_path / f"ratings.{extension}")
    before = tables(cli, "Live")
    assert tables(cli, "Copy") == before
    ratings = before["ratings"]
    for column in ("note", "second_score", "ruling", "error_tags", "tag:domain"):
        assert any(row[column] for row in ratings), column
    assert len({(r["segment"], r["screen"]) for r in ratings}) < 12 * 3, "no screen is shared"


@pytest.mark.parametrize("preset", ["da", "esa", "mqm", "ranking"])
def test_every_protocol_gives_the_same_tables(preset, cli, make_dataset, tmp_path):
    systems = tuple("ABCDEFG") if preset == "ranking" else ("A", "B", "C")
    campaign = rated_campaign(study_dataset(make_dataset, 8, systems), preset, repeat_share=0.3)
    export_and_import(cli, tmp_path / "ratings.csv", "--dataset", campaign.dataset.name)
    # One table repeats the scores under the campaign's name, which the copy does not share.
    names = [*(name for name in CAMPAIGN_TABLES if name != "campaign-scores"), "ratings", "spans"]
    before = tables(cli, "Live", names)
    assert before["scores"] and before["correlations"] is not None
    assert tables(cli, "Copy", names) == before


def test_post_edits_come_back_as_their_edit_rates(cli, make_dataset, tmp_path):
    rated_campaign(study_dataset(make_dataset, 6), "post-edit")
    export_and_import(cli, tmp_path / "ratings.csv")
    for key in ("system", "mean", "z", "rank_low"):
        live, copy = ([row[key] for row in exported(cli, "scores", c)] for c in ("Live", "Copy"))
        assert live == copy


@pytest.mark.parametrize("extension", ["csv", "xlsx", "json"])
def test_comments_and_post_edited_text_come_back(extension, cli, make_dataset, tmp_path):
    campaign = rated_campaign(study_dataset(make_dataset, 3), "post-edit")
    judgements = Judgement.objects.filter(item__campaign=campaign, item__segment__key="2")
    judgements.update(comment='=မကောင်း, "really"\nA second line')
    export_and_import(cli, tmp_path / f"ratings.{extension}")
    before = tables(cli, "Live", ["edits", "comments"])
    assert before["edits"] and before["comments"]
    assert tables(cli, "Copy", ["edits", "comments"]) == before
    assert "Added 0 ratings" in export_and_import(cli, tmp_path / f"ratings.{extension}")


def test_the_report_leaves_comments_out(cli, make_dataset, tmp_path):
    rated_campaign(study_dataset(make_dataset, 2), "da")
    Judgement.objects.update(comment="A second line")
    cli("report", "--campaign", "Live", "--output", tmp_path / "report.zip")
    with zipfile.ZipFile(tmp_path / "report.zip") as report:
        assert not any(b"A second line" in report.read(name) for name in report.namelist())


def test_a_ranking_that_shows_a_system_twice_is_not_added_twice(cli, make_dataset, tmp_path):
    rated_campaign(study_dataset(make_dataset, 4, tuple("ABCDEFG")), "ranking")
    export_and_import(cli, tmp_path / "ratings.csv")
    assert "Added 0 ratings" in export_and_import(cli, tmp_path / "ratings.csv")


def test_mqm_tsv_keeps_the_spans_and_the_campaigns_own_weights(cli, make_dataset, tmp_path):
    rated_campaign(study_dataset(make_dataset, 6, ("A", "B")), "mqm")
    export_and_import(cli, tmp_path / "errors.tsv", format=("--format", "mqm"))
    spans = exported(cli, "spans", "Live")
    assert ("source-error", "0.0") in {(row["category"], row["penalty"]) for row in spans}
    assert exported(cli, "spans", "Copy") == spans


def means(cli, campaign):
    return [(row["system"], row["n"], row["mean"]) for row in exported(cli, "scores", campaign)]


def test_mqm_tsv_leaves_out_a_segment_that_a_skip_keeps_out_of_the_scores(
    cli, make_dataset, tmp_path
):
    dataset = study_dataset(make_dataset, 4, tuple("ABCD"))
    campaign = rated_campaign(dataset, "mqm", judges=1, systems_per_screen=2)
    rated = Judgement.objects.filter(item__campaign=campaign, item__segment__key="4").first()
    record(rated.judge, rated.item, {}, skip_reason="unclear", replaces=str(rated.key))
    export_and_import(cli, tmp_path / "errors.tsv", format=("--format", "mqm"))
    assert {n for _, n, _ in means(cli, "Live")} == {"3"}
    assert means(cli, "Copy") == means(cli, "Live")


@pytest.mark.parametrize("judges", [1, 2])
def test_the_post_edit_of_an_empty_translation_comes_back(judges, cli, make_dataset, tmp_path):
    systems = {"A": ["", "a horse"], "B": ["the farmer", ""]}
    rated_campaign(make_dataset(["လယ်သမား", "မြင်း"], systems=systems), "post-edit", judges=judges)
    export_and_import(cli, tmp_path / "ratings.csv")
    assert {n for _, n, _ in means(cli, "Live")} == {"2"}
    assert means(cli, "Copy") == means(cli, "Live")


def test_categories_given_as_words_come_back_as_words(cli, tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("item,judge,score\n1,a,none\n1,b,tense\n2,a,tense\n2,b,tense\n3,a,n/a\n")
    cli("import-ratings", path, "--campaign", "Live", "--nominal")
    export_and_import(cli, path)
    before = tables(cli, "Live")
    assert [row["score"] for row in before["ratings"]] == ["none", "tense", "tense", "tense", ""]
    assert tables(cli, "Copy") == before


@pytest.mark.parametrize("extension", ["csv", "xlsx", "json"])
def test_an_apostrophe_of_the_texts_own_survives(extension, cli, make_dataset, tmp_path):
    dataset = make_dataset(["'=1+1"], systems={"'=A": ["'- Yes"]}, tags=[{"=kind": "'@home"}])
    rated_campaign(dataset, "da")
    export_and_import(cli, tmp_path / f"ratings.{extension}")
    assert exported(cli, "ratings", "Copy") == exported(cli, "ratings", "Live")

    path = tmp_path / f"segments.{extension}"
    cli("export", "segments", "--dataset", dataset.name, "--output", path)
    cli("import", path, "--dataset", "Again", "--from", "my", "--to", "en")
    segment = dataset.project.datasets.get(name="Again").segments.get()
    assert (segment.source, segment.tags) == ("'=1+1", {"=kind": "'@home"})
