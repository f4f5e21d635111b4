import io
import zipfile

import pytest
from django.urls import reverse

from annotation.campaigns.creating import create_campaign
from annotation.judges.erasing import erase_judge
from annotation.judges.inviting import invite_judge
from annotation.judges.managing import set_excluded
from annotation.screens import texts_of
from annotation.translating.references import promote_post_edits
from annotation.workspace.scripted import rate_all, record
from corpora.datasets.post_edits import favour_note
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


def test_promoting_again_follows_a_renamed_system_and_the_exclusion_of_its_only_editor(
    campaign, promote
):
    promote()
    judge, system = campaign.judges.get(), campaign.systems.get(name="Alpha")
    system.name = "Renamed"
    record(judge, campaign.items.get(segment__position=1), {"edit": "Rain falls."})
    assert promote_post_edits(campaign, system) == 2
    assert sorted(Reference.objects.values_list("label", "text")) == [
        ("post-edit of Alpha", "He goes home."),
        ("post-edit of Alpha", "Rain falls."),
    ]
    set_excluded(judge, True)
    assert (promote_post_edits(campaign, system), Reference.objects.count()) == (0, 0)


def test_a_second_campaign_counts_only_the_references_that_it_gave(campaign, promote):
    promote()
    second = create_campaign(campaign.dataset, "Again", preset="post-edit")
    rate_all(invite_judge(second), lambda item: {"edit": "Other words."})
    assert promote_post_edits(second, second.systems.get(name="Alpha")) == 0


def test_a_later_system_with_the_same_text_is_favoured_too(campaign, promote):
    promote()
    later = campaign.dataset.systems.create(name="Later")
    for segment, text in zip(
        campaign.dataset.segments.all(), ["Rain.", "He go home."], strict=True
    ):
        later.translations.create(segment=segment, text=text)
    assert "Beta (1 reference) and Later (1 reference)." in favour_note(campaign.dataset)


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
