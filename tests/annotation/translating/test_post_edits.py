import io
import zipfile

import pytest
from django.urls import reverse

from annotation.campaigns.creating import create_campaign
from annotation.judges.erasing import erase_judge
from annotation.judges.inviting import invite_judge
from annotation.screens import texts_of
from annotation.workspace.scripted import rate_all, record
from corpora.models import Reference
from evaluation.audit.decisions import decide

FAVOUR = "favour Alpha (2 references) and Beta (1 reference)"


@pytest.fixture
def campaign(make_dataset):
    systems = {"Alpha": ["It rain.", "He go home."], "Beta": ["It rain.", "Home he."]}
    dataset = make_dataset(["မိုးရွာတယ်။", "သူ အိမ်ပြန်တယ်။"], systems=systems)
    campaign = create_campaign(dataset, "Edits", preset="post-edit")
    edits = {"It rain.": "It rains.", "He go home.": "He goes home.", "Home he.": "Home he goes."}
    rate_all(
        invite_judge(campaign),
        lambda item: {"edit": edits[texts_of([item])[item.id].slots[0].text]},
    )
    return campaign


@pytest.fixture
def promote(campaign, api, run_jobs):
    def post():
        address = reverse("api-post-edit-references", args=[campaign.id])
        system = campaign.systems.get(name="Alpha")
        assert api.post(address, {"system": system.id}).json() == {"segments": 2}
        run_jobs()
        return sorted(Reference.objects.in_use().values_list("text", flat=True))

    return post


def test_whatever_shows_metrics_names_the_systems_that_are_favoured(
    campaign, promote, researcher, cli
):
    assert promote() == promote() == ["He goes home.", "It rains."]
    decide(Reference.objects.get(text="It rains."), "correct", text="It is raining.")
    assert promote() == ["He goes home.", "It is raining."]
    pages = [reverse("dataset-metrics", args=[campaign.dataset_id])]
    pages += [
        reverse(n, args=[campaign.id]) for n in ("campaign-results", "campaign-results-metrics")
    ]
    pages += [reverse("segment", args=[Reference.objects.first().segment_id])]
    for page in pages:
        assert FAVOUR in researcher.get(page).text, page
    for table in ("metrics", "summary", "segment-scores"):
        assert FAVOUR in cli("export", table, "--campaign", "Edits", "--project", "Study").stdout, (
            table
        )
    written = cli(
        "export", "segments", "--dataset", "Sample", "--format", "test-set", "--project", "Study"
    )
    card = zipfile.ZipFile(io.BytesIO(written.stdout_bytes)).read("README.md").decode()
    assert FAVOUR in card
    assert "post-edit of Alpha: 2. Post-edit of a system’s output." in card


def test_promoting_again_follows_a_changed_edit(campaign, promote):
    promote()
    item = campaign.items.get(segment__position=1)
    record(campaign.judges.get(), item, {"edit": "Rain falls."})
    assert promote() == ["He goes home.", "Rain falls."]


def test_they_are_made_and_withdrawn_on_the_page(campaign, researcher):
    address = reverse("campaign-post-edits", args=[campaign.id])
    assert address in researcher.get(reverse("campaign", args=[campaign.id])).text
    researcher.post(address, {"system": campaign.systems.get(name="Beta").id})
    assert sorted(Reference.objects.values_list("text")) == [("Home he goes.",), ("It rains.",)]
    researcher.post(address, {"withdraw": ""})
    assert not Reference.objects.exists()


def test_they_are_erased_with_their_judge(campaign, promote):
    promote()
    judge = campaign.judges.get()
    erase_judge(judge, judge.pseudonym)
    assert not Reference.objects.exists()
