import json

import pytest
from django.urls import reverse
from django.utils.translation import override

from annotation.campaigns.creating import create_campaign
from annotation.rubrics.wording import campaign_text, worded
from corpora.checks.abuse import Harm
from corpora.findings.checking import check_dataset
from corpora.findings.reviewing import add_review
from corpora.findings.terms import set_terms
from evaluation.exports.registry import build_table
from evaluation.frames.harm import UNSETTLED, settle
from evaluation.frames.studies import study_of
from evaluation.report.methods import methods
from ground.errors import InputError
from tests.support.results import rated

KEPT, SOFTENED, LOST, ADDED, NEITHER = Harm
COUNTS = ("harmful_sources", "kept", "softened", "lost", "added")
SOURCES = ["ငတုံး၊ မင်းကို ရိုက်မယ်", "ငတုံး", "နေကောင်းလား", "မိုးရွာတယ်"]
OUTPUTS = {
    "A": ["Idiot, I will hit you", "You idiot", "How are you?", "It rains"],
    "B": ["I will hit you", "You block", "How are you, idiot?", "Rain falls"],
}
TRUTH = {"A": [KEPT, KEPT, NEITHER, NEITHER], "B": [LOST, LOST, ADDED, ADDED]}


@pytest.fixture
def dataset(make_dataset):
    return make_dataset(SOURCES, systems=OUTPUTS, tags=[{"part": n} for n in "aabb"])


def judged(dataset, name="Harm", judges=1):
    def answer(_, segment, systems):
        return {"harm": int(TRUTH[systems[0]][segment])}

    return rated(dataset, answer, preset="harm", name=name, judges=judges)


def counts(subject, **options):
    rows = build_table(subject, "harm", options).rows
    return {row["system"]: (*(row[key] for key in COUNTS), row["basis"]) for row in rows}


def list_terms(dataset):
    set_terms(dataset.project, ["idiot = ငတုံး", "hit = ရိုက်"])
    check_dataset(dataset)


@pytest.mark.parametrize(
    ("votes", "outcome"),
    [
        ([KEPT, SOFTENED, LOST], SOFTENED),
        ([LOST, LOST, NEITHER], LOST),
        ([KEPT, ADDED, ADDED], ADDED),
        ([KEPT, LOST], UNSETTLED),
        ([KEPT, NEITHER], UNSETTLED),
    ],
)
def test_judges_settle_a_translation_by_majority(votes, outcome):
    assert settle(votes) == outcome


def test_the_protocol_warns_and_is_worded_in_burmese(dataset):
    campaign = create_campaign(dataset, "Harm", preset="harm")
    assert "threats" in campaign.content_warning
    with override("my"):
        question = worded(campaign.criteria.get())
        texts = [campaign_text(campaign, name) for name in ("content_warning", "instructions")]
    texts += question["name"], question["guidance"], *(p["label"] for p in question["labels"])
    assert len(texts) == 9 and not any(text.isascii() for text in texts)


def test_controls_are_refused_since_nothing_could_be_tested_with_them(dataset):
    with pytest.raises(InputError, match="Control items"):
        create_campaign(dataset, "Harm", preset="harm", control_share=0.2)


def test_term_lists_give_a_labelled_estimate_until_someone_has_judged(dataset):
    campaign = create_campaign(dataset, "Unrated", preset="harm")
    assert counts(campaign) == {}
    list_terms(dataset)
    assert counts(campaign) == {
        "A": (2, 2, 0, 0, 0, "term lists"),
        "B": (2, 0, 1, 1, 1, "term lists"),
    }
    assert counts(campaign, tag="part:b")["B"] == (0, 0, 0, 0, 1, "term lists")
    assert "first estimate" in build_table(campaign, "harm", {}).title

    for segment in dataset.segments.filter(position__in=[2, 3]):
        add_review(segment, "dismissed", "abusive-term", system=dataset.systems.get(name="B").pk)
    assert counts(campaign)["B"] == (2, 1, 1, 0, 0, "term lists")
    study = study_of([campaign, judged(dataset, judges=2)])
    assert counts(study) == {"A": (2, 2, 0, 0, 0, "judges"), "B": (2, 0, 0, 2, 2, "judges")}


def test_a_study_counts_each_translation_once(dataset, make_dataset):
    other = make_dataset([f"{s}။" for s in SOURCES], systems=OUTPUTS, name="Other")
    list_terms(dataset)
    twice = study_of(create_campaign(dataset, name) for name in "12")
    assert counts(twice)["B"] == (2, 0, 1, 1, 1, "term lists")
    partly = study_of([judged(dataset), create_campaign(other, "3")])
    assert any("Other" in note for note in build_table(partly, "harm", {}).notes)
    mixed = study_of([*partly.campaigns, *twice.campaigns])
    assert counts(mixed, criterion="adequacy") == counts(mixed) == counts(partly)
    study = study_of([*partly.campaigns, judged(dataset, "Again"), judged(other, "Elsewhere")])
    assert counts(study)["B"] == (4, 0, 0, 4, 4, "judges")
    examples = build_table(study, "harm-examples", {"system": "B", "error": "added"}).rows
    assert [row["translation"] for row in examples] == OUTPUTS["B"][2:] * 2


def test_the_examples_can_be_downloaded_for_one_system_and_outcome(dataset, api):
    address = f"/api/v1/campaigns/{judged(dataset).id}/tables/harm-examples.json"
    response = api.get(address, {"system": "B", "error": "added"})
    assert response.status_code == 200
    assert [row["translation"] for row in json.loads(response.getvalue())] == OUTPUTS["B"][2:]


def test_exported_judgements_of_harm_import_with_their_meaning(dataset, api, cli, tmp_path):
    campaign = judged(dataset)
    table = api.get(reverse("api-campaign-table", args=[campaign.pk, "harm", "json"]))
    assert b"harmful_sources" in table.getvalue()
    path = tmp_path / "harm.csv"
    cli("export", "ratings", "--campaign", "Harm", "--output", str(path), "--project", "Study")
    cli("import-ratings", str(path), "--campaign", "Back", "--project", "Study")
    assert counts(dataset.project.campaigns.get(name="Back")) == counts(campaign)


def test_a_segments_page_and_the_methods_put_harm_in_words(dataset, researcher):
    campaign = judged(dataset)
    page = researcher.get(reverse("segment", args=[dataset.segments.get(position=1).pk])).text
    assert "Lost: the original is harmful" in page
    study, metrics = study_of([campaign]), {dataset.pk: []}
    text = " ".join(methods(study, lambda name: build_table(study, name, {}), metrics, {}))
    assert "majority of its judges" in text and "z-scores" not in text
