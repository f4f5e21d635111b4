import pytest
from django.urls import reverse

from annotation.campaigns.creating import create_campaign
from annotation.judges.inviting import invite_judge
from annotation.models import Campaign, Judgement
from annotation.workspace.scripted import rate_all
from corpora.datasets import deleting
from corpora.datasets.tables import segments_table, translations_table
from corpora.models import Dataset, Reference, Segment, System
from ground.errors import InputError
from ground.tables.writers import FORMATS
from tests.support.files import HELLO, RAIN, input_files
from tests.support.importing import import_texts


@pytest.fixture
def dataset(make_dataset):
    systems = {"A": ["Hi.", "=)"], "B": ["Hey.", None]}
    tags = [{"domain": "chat"}, {}]
    return make_dataset([HELLO, RAIN], ["Hello.", "-Rain."], systems, ["d", None], tags)


@pytest.fixture
def rated(dataset):
    campaign = create_campaign(dataset, "Round 1", preset="da")
    assert rate_all(invite_judge(campaign), lambda item: {"score": 50})
    return dataset


def test_the_page_shows_each_systems_coverage_and_the_next_step(researcher, dataset, make_dataset):
    page = researcher.get(reverse("dataset", args=[dataset.pk])).text
    assert "1 of 2" in page
    assert "Next: have people rate" in page
    bare = make_dataset([HELLO], name="Bare")
    assert "Next: add translations" in researcher.get(reverse("dataset", args=[bare.pk])).text


def test_a_dataset_that_is_still_being_imported_is_hidden(researcher, api, project, make_dataset):
    draft = make_dataset([HELLO], is_ready=False)
    assert researcher.get(reverse("dataset", args=[draft.pk])).status_code == 404
    assert api.get(reverse("api-datasets", args=[project.pk])).data["results"] == []
    assert researcher.get(reverse("campaign-new", args=[draft.pk])).status_code == 404
    started = api.post(f"/api/v1/datasets/{draft.pk}/campaigns/", {"name": "Too early"})
    assert started.status_code == 404


def test_origin_licence_training_and_varieties_are_recorded(researcher, api, dataset):
    url = reverse("dataset-settings", args=[dataset.pk])
    facts = {"name": "New", "origin": "Posts", "licence": "CC0", "seen_in_training": "no"}
    researcher.post(url, facts)
    researcher.post(url, {"varieties": "save", "variety_0": "spoken"})
    assert facts.items() <= api.get(reverse("api-dataset", args=[dataset.pk])).data.items()
    assert api.get(reverse("api-reference-sets", args=[dataset.pk])).data == [
        {"label": "reference", "segments": 2, "variety": "spoken"}
    ]


def test_a_name_that_is_taken_is_refused(api, dataset, make_dataset):
    make_dataset([HELLO], name="Other")
    system = reverse("api-system", args=[System.objects.get(name="A").pk])
    assert (
        api.patch(reverse("api-dataset", args=[dataset.pk]), {"name": "Other"}).status_code == 400
    )
    assert api.patch(system, {"name": "b"}).status_code == 400
    assert api.patch(system, {"name": "C"}).data["name"] == "C"
    project = reverse("api-project", args=[dataset.project_id])
    for url in (system, reverse("api-dataset", args=[dataset.pk]), project):
        assert api.patch(url, {"nmae": "D"}).data == {"nmae": "There is no such field."}
        assert api.patch(url, {**api.get(url).data, "name": "D"}).data["name"] == "D"


def test_deleting_ratings_takes_the_datasets_name(researcher, api, rated):
    page = reverse("dataset-delete", args=[rated.pk])
    assert "would delete ratings" in researcher.post(page, {"confirm": "yes"}).text
    assert api.delete(reverse("api-dataset", args=[rated.pk])).status_code == 400
    assert Judgement.objects.exists()
    researcher.post(page, {"confirm": rated.name})
    assert not any(model.objects.exists() for model in (Dataset, Segment, Campaign, Judgement))


def test_a_large_dataset_vanishes_at_once_and_is_erased_by_a_job(
    api, dataset, monkeypatch, run_jobs
):
    monkeypatch.setattr(deleting, "_LARGE", 1)
    url = reverse("api-dataset", args=[dataset.pk])
    assert (api.delete(url).status_code, api.get(url).status_code) == (204, 404)
    assert Segment.objects.exists()
    run_jobs()
    assert not Dataset.objects.exists()


@pytest.mark.parametrize("whole_project", [False, True])
def test_a_deletion_that_stops_halfway_gives_no_scores_and_takes_no_ratings(
    api, client, rated, monkeypatch, whole_project
):
    def stop(*arguments):
        raise InputError("Stopped.")

    campaign = rated.campaigns.get()
    link = reverse("judge-link", args=[campaign.judges.get().token])
    scores = f"/api/v1/campaigns/{campaign.pk}/tables/scores.csv"
    assert (api.get(scores).status_code, client.get(link).status_code) == (200, 200)
    monkeypatch.setattr(deleting, "delete_in_batches", stop)
    route, thing = ("api-project", rated.project) if whole_project else ("api-dataset", rated)
    api.delete(f"{reverse(route, args=[thing.pk])}?confirm={thing.name}")
    assert "is being deleted" in api.get(scores).data["detail"]
    assert client.get(link).status_code == 404
    reopened = api.patch(reverse("api-campaign", args=[campaign.pk]), {"state": "open"})
    assert reopened.status_code == 400


def test_only_a_system_that_is_in_no_campaign_can_be_deleted(api, rated):
    spare = System.objects.create(dataset=rated, name="Spare")
    spare.translations.create(segment=rated.segments.first(), text="Hi.")
    refused = api.delete(reverse("api-system", args=[System.objects.get(name="A").pk]))
    assert "Round 1" in refused.data["detail"]
    assert api.delete(reverse("api-system", args=[spare.pk])).status_code == 204
    assert rated.systems.count() == 2


def test_the_segments_table_has_the_references_that_are_scored(dataset):
    Reference.objects.filter(text="-Rain.").update(status="excluded")
    Reference.objects.create(segment=Segment.objects.get(key="1"), label="pt-BR", text="Oi.")
    assert list(segments_table(dataset, {}).rows) == [
        {
            "segment": "1",
            "document": "d",
            "source": HELLO,
            "domain": "chat",
            "reference": "Hello.",
            "reference pt-BR": "Oi.",
        },
        {"segment": "2", "document": None, "source": RAIN},
    ]


@pytest.mark.parametrize("format", ["csv", "xlsx", "json"])
def test_exported_tables_import_as_the_same_dataset(project, dataset, format):
    tables = (segments_table, translations_table)
    files = {
        f"{t.__name__}.{format}": b"".join(FORMATS[format].write(t(dataset, {}))) for t in tables
    }
    copy = import_texts(project, input_files(files), "Copy").dataset
    for table in tables:
        assert list(table(copy, {}).rows) == list(table(dataset, {}).rows)
