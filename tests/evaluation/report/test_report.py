import io
import re
import zipfile

from django.urls import reverse

from annotation.campaigns.creating import create_campaign
from annotation.models import Judge
from corpora.changes import dataset_changed
from evaluation.exports.registry import build_table
from evaluation.frames.studies import study_of
from evaluation.report.methods import methods
from evaluation.scoring import freshness
from ground.derived.models import KeptValue
from tests.support.exports import JUDGE_NAMES, rated_campaign, study_dataset
from tests.support.latex import compile_latex


def test_the_report_holds_everything_for_a_paper_and_nothing_about_who_judged(
    make_dataset, cli, tmp_path
):
    dataset = study_dataset(make_dataset, 6, origin="<b>ALT</b> & 100% more", is_model_written=True)
    rated_campaign(dataset, "mqm")
    cli("report", "--campaign", "Live", "--output", tmp_path / "report.zip")
    archive = zipfile.ZipFile(tmp_path / "report.zip")
    files = {name: archive.read(name) for name in archive.namelist()}

    figures = ["scores", "distribution", "head-to-head", "agreement", "metrics"]
    figures = [*(f"{name}-mqm" for name in figures), "errors-category"]
    expected = {f"figures/{name}.{kind}" for name in figures for kind in ("svg", "pdf", "png")}
    expected |= {"tables/xlsx/scores.xlsx", "tables/latex/metrics.tex", "settings.json"}
    assert expected | {"data/ratings.csv", "data/mqm.tsv", "methods.md"} <= set(files)
    for secret in (*JUDGE_NAMES, "Secretville"):
        assert not [name for name, data in files.items() if secret.encode() in data]

    page = files["report.html"].decode()
    addresses = re.findall(r'(?:src=|href=|url\()"([^"]{1,5})', page)
    assert "data:" in addresses and all(a == "data:" or a.startswith("#") for a in addresses)
    assert "<script" not in page and "&lt;b&gt;ALT" in page and "model-written text" in page
    assert re.search(r"BLEU \(.*tok:13a", files["methods.txt"].decode())
    latex = [data.decode() for name, data in files.items() if name.endswith(".tex")]
    compile_latex(tmp_path, "\\clearpage\n".join(latex), "xelatex")


def test_the_same_data_gives_the_same_archive_by_button_and_by_api(cli, researcher, api, tmp_path):
    (tmp_path / "r.csv").write_text("item,judge,score\n1,a,3\n2,a,4\n")
    cli("import-ratings", tmp_path / "r.csv", "--campaign", "C")
    campaign_id = Judge.objects.get().campaign_id
    first = researcher.get(reverse("campaign-report", args=[campaign_id])).getvalue()
    KeptValue.objects.all().delete()
    assert api.get(reverse("api-campaign-report", args=[campaign_id])).getvalue() == first
    assert zipfile.ZipFile(io.BytesIO(first)).testzip() is None


def test_the_methods_come_from_the_campaigns_real_settings(make_dataset):
    dataset = study_dataset(make_dataset, licence="CC BY 4.0", seen_in_training="possibly")
    settings = {"sample_size": 6, "seed": 42, "control_share": 0.3, "reference_as_system": True}
    campaign = rated_campaign(dataset, "afc10", judges=3, **settings)
    Judge.objects.filter(pseudonym="J03").update(is_excluded=True)
    options = {"correction": "none"}
    text = " ".join(
        methods(
            study_of([campaign]),
            lambda t: build_table(campaign, t, options),
            {campaign.dataset_id: []},
            options,
        )
    )
    for fact in (
        "(Burmese to English)",
        "6 of the dataset's 12 segments, a random sample (seed 42)",
        "origin was not recorded",
        "Licence: CC BY 4.0.",
        "may have been trained on this text",
        "the human reference, rated blind",
        "adequacy, fluency and context from 1 to 10",
        "2 judges gave",
        "control items, which no score counts",
        "excluded 1 judge (J03)",
        "no correction for many comparisons",
        "for fluency (Krippendorff's alpha",
        "had not been closed",
    ):
        assert fact in text


def test_the_methods_say_that_a_shared_translation_is_rated_again_on_another_page(make_dataset):
    dataset = make_dataset(["မြင်း"], systems={name: ["a horse"] for name in "ABCD"})
    campaign = rated_campaign(dataset, "da", judges=1, systems_per_screen=2, passage_per_page=True)
    paragraphs = methods(
        study_of([campaign]), lambda name: build_table(campaign, name, {}), {dataset.id: []}, {}
    )
    assert "shared on one page was rated once for them all" in paragraphs[1]
    assert "gave 2 ratings" in paragraphs[1]


def test_a_campaign_without_ratings_has_no_report(make_dataset, cli, tmp_path):
    create_campaign(study_dataset(make_dataset, 2), "New")
    result = cli("report", "--campaign", "New", "--output", tmp_path / "r.zip", check=False)
    assert "no ratings yet" in result.stderr and not list(tmp_path.iterdir())


def test_the_button_waits_for_metrics_rather_than_leaving_them_out(
    make_dataset, researcher, monkeypatch
):
    monkeypatch.setattr(freshness, "MOST_SCORED_AT_ONCE", 1)
    campaign = rated_campaign(study_dataset(make_dataset, 2), "da", judges=1)
    dataset_changed(campaign.dataset)
    answer = researcher.get(reverse("campaign-report", args=[campaign.id]))
    assert answer.status_code == 400 and "brought up to date" in answer.text
