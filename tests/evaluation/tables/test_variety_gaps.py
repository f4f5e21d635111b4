import pytest
from django.urls import reverse
from scipy.stats import ttest_rel

from annotation.judges.inviting import invite_judge
from annotation.models import Campaign
from annotation.recruiting.settings import set_recruiting
from annotation.workspace.scripted import rate_all
from corpora.models import Dataset
from tests.support import studies
from tests.support.results import by, outputs, rated, rows, sources

OWN, OTHER = [90, 80, 90, 100, 80, 90], [40, 50, 30, 40, 50, 30]


@pytest.fixture
def imported(cli, project, tmp_path):
    def run(name="study", column="rater_region", systems=("ref-BR", "ref-PT"), harshness=0):
        lines = [f"segment,system,judge,{column},score"]
        for judge, less in (("BR", 0), ("PT", harshness)):
            for system in systems:
                scores = enumerate(OWN if system.endswith(judge) else OTHER, 1)
                lines += [f"{n},{system},{judge}1,{judge},{score - less}" for n, score in scores]
        (path := tmp_path / f"{name}.csv").write_text("\n".join(lines))
        cli("import-ratings", str(path), "--campaign", name)
        return Campaign.objects.get(name=name)

    return run


@pytest.mark.parametrize("systems", [("ref-BR", "ref-PT"), ("mt-pt-BR", "mt-pt-PT")])
def test_judges_regions_give_matched_and_mismatched_scores(imported, researcher, systems):
    campaign = imported(systems=systems)
    found = by("system", campaign, "variety-gaps")
    assert list(found) == ["all", *systems]
    for row in found.values():
        assert (round(row["matched"], 2), round(row["mismatched"], 2)) == (88.33, 40.00)
        assert row["p_uncorrected"] == pytest.approx(ttest_rel(OWN, OTHER).pvalue)
        assert row["significant"] and row["ci_low"] < row["gap"] < row["ci_high"]
    page = researcher.get(reverse("campaign-results-varieties", args=[campaign.id])).text
    assert "88.33" in page and "40.00" in page
    assert ">Varieties</a>" in researcher.get(reverse("campaign-results", args=[campaign.id])).text


def test_harshness_cancels_over_all_systems_however_many_each_variety_has(imported):
    campaign = imported(systems=("a-BR", "b-BR", "c-BR", "a-PT", "plain"), harshness=20)
    gaps = {
        name: round(row["gap"], 2) for name, row in by("system", campaign, "variety-gaps").items()
    }
    assert gaps == {"all": 48.33, "a-BR": 68.33, "b-BR": 68.33, "c-BR": 68.33, "a-PT": 28.33}


def test_a_variety_is_not_taken_for_its_opposite(imported):
    campaign = imported(column="rater_variety")
    for code, variety in (("BR", "standard"), ("PT", "non-standard")):
        campaign.judges.filter(tags__variety=code).update(tags={"variety": variety})
        campaign.dataset.systems.filter(name=f"ref-{code}").update(name=f"MT {variety}")
    found = {row["variety"]: round(row["gap"], 2) for row in rows(campaign, "variety-gaps")}
    assert found == {"": 48.33, "standard": 48.33, "non-standard": 48.33}


def test_any_tag_of_the_judges_can_be_the_split(imported):
    campaign = imported(column="rater_group")
    assert rows(campaign, "variety-gaps") == []
    assert rows(campaign, "variety-gaps", split="group")[0]["mismatched"] == 40
    row = by("system", campaign, "contrasts", split="group")["ref-PT"]
    assert (row["group_a"], row["mean_a"], round(row["mean_b"], 2)) == ("BR", 40, 88.33)
    assert row["p_uncorrected"] == pytest.approx(ttest_rel(OWN, OTHER).pvalue)


def test_a_study_pools_its_campaigns(imported):
    row = studies.rows([imported("one"), imported("two", harshness=20)], "variety-gaps")[0]
    assert (round(row["matched"], 2), row["mismatched"], row["n_matched"]) == (83.33, 35, 12)


def test_a_study_without_varieties_has_no_tab(make_dataset, researcher):
    dataset = make_dataset(sources(2), sources(2), outputs(2, "A", "B"))
    campaign = rated(dataset, lambda *_: {"score": 50})
    campaign.judges.update(tags={"region": "north"})
    assert "Varieties" not in researcher.get(reverse("campaign-results", args=[campaign.id])).text


def test_literary_and_spoken_references_are_rated_blind_by_bucket(cli, api, tmp_path):
    lines = ["source,reference literary,reference spoken,bucket"] + [
        f"He went {n} times.,သူ {n} ကြိမ် သွားသည်။,သူ {n} ခါ သွားတယ်။,{'lexical' if n % 2 else 'random'}"
        for n in range(12)
    ]
    (path := tmp_path / "texts.csv").write_text("\n".join(lines), "utf-8")
    cli("import", str(path), "--dataset", "Registers", "--from", "en", "--to", "my")
    labels = ["literary", "spoken"]
    url = reverse("api-dataset-campaigns", args=[Dataset.objects.get().id])
    made = api.post(url, {"name": "Blind", "preset": "da", "reference_as_system": labels})
    assert made.status_code == 201, made.text
    campaign = Campaign.objects.get()
    set_recruiting(campaign, varieties=["literary", "spoken"])
    for variety in campaign.varieties:

        def score(item, variety=variety):
            is_other = item.candidates.get().system.variety != variety
            return {"score": 90 - 30 * (is_other and item.segment.tags["bucket"] == "lexical")}

        assert rate_all(invite_judge(campaign, tags={"variety": variety}), score) == 24
    gaps = {(r["bucket"], r["variety"]): r["gap"] for r in rows(campaign, "variety-gaps")}
    assert gaps == {
        (bucket, variety): gap
        for bucket, gap in (("all", 15), ("lexical", 30), ("random", 0))
        for variety in ("", "literary", "spoken")
    }
