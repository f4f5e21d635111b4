import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse

from annotation.campaigns.creating import create_campaign
from annotation.judges.inviting import invite_judge, set_open_link
from annotation.models import Campaign, Ruling
from annotation.screens import texts_of
from annotation.workspace.scripted import claim_items
from corpora.models import Dataset
from tests.support.browser import LAPTOP, PHONE
from tests.support.campaigns import add_system, lines, scoring

PAGES = (
    *("campaign", "campaign-judges", "campaign-adjudication", "campaign-settings"),
    *("campaign-rubric", "campaign-practice", "campaign-add", "campaign-clone-or-delete"),
)


@pytest.fixture
def campaign(dataset):
    campaign = create_campaign(dataset, "Study", preset="da", judges_per_item=2, sample_size=10)
    scoring(campaign, 20, active_ms=4000)
    scoring(campaign, 80, active_ms=9000)
    return campaign


def url(name, *things):
    return reverse(name, args=[thing.id for thing in things])


@pytest.mark.parametrize("name", PAGES)
def test_a_page_takes_few_queries(researcher, campaign, name, django_assert_max_num_queries):
    for _ in range(30):
        invite_judge(campaign)
    with django_assert_max_num_queries(26):
        assert researcher.get(url(name, campaign)).status_code == 200


def test_a_new_campaign_tells_answers_from_screens(researcher, dataset):
    campaign = create_campaign(dataset, "New", judges_per_item=2, sample_size=2)
    page = researcher.get(url("campaign", campaign)).text
    assert f"{2 * campaign.items.count()} answers: each screen goes to 2 judges" in page


def test_a_viewer_is_shown_no_link_or_label(client_for, api_for, viewer, campaign):
    judge = invite_judge(campaign, "Daw Hla")
    set_open_link(campaign, 5)
    pages = [client_for(viewer).get(url(name, campaign)) for name in PAGES[:3]]
    pages += [
        api_for(viewer).get(url(name, campaign))
        for name in ("api-campaign", "api-campaign-judges", "api-campaign-open-link")
    ]
    for page in pages:
        assert page.status_code == 200
        assert all(text not in page.text for text in (judge.token, campaign.join_token, "Daw Hla"))
    for address in (
        url("campaign-open-link-code", campaign),
        url("campaign-judge", campaign, judge),
    ):
        assert client_for(viewer).get(address).status_code == 403


def test_a_judge_is_not_reached_through_another_campaign(researcher, campaign):
    other = create_campaign(campaign.dataset, "Other")
    assert researcher.get(url("campaign-judge", other, campaign.judges.first())).status_code == 404


def test_saving_a_form_unchanged_keeps_the_preset_wording(researcher, campaign):
    before = Campaign.objects.values("instructions", "consent_text", "burmese").get()
    form = researcher.get(url("campaign-settings", campaign)).context["form"]
    typed = {field.name: field.value() or "" for field in form}
    assert researcher.post(url("campaign-settings", campaign), typed).status_code == 302
    assert Campaign.objects.values(*before).get() == before
    assert not campaign.judges.filter(consented_at=None).exists()


def test_a_practice_item_comes_first_with_its_range(researcher, campaign):
    typed = {"segment": "3", "translation": "<b>wrong</b>", "text": "It is off."}
    typed[f"expected_{campaign.criteria.get().id}"] = "၀ – ၂၀"
    page = researcher.post(url("campaign-practice", campaign), typed, follow=True)
    assert "&lt;b&gt;wrong" in page.text
    item = claim_items(campaign.judges.first())[0]
    assert item.feedback["expected"] == {"score": [0, 20]}
    assert texts_of([item])[item.id].slots[0].text == "<b>wrong</b>"


def test_systems_and_segments_are_added_by_form(researcher, campaign):
    gamma = add_system(campaign.dataset, "Gamma", lines("g", 12))
    researcher.post(url("campaign-add", campaign), {"add": "systems", "systems": [gamma.id]})
    researcher.post(url("campaign-add", campaign), {"add": "segments", "sample_size": ""})
    assert campaign.items.count() == 36


def test_the_delete_form_needs_the_name(researcher, campaign):
    address = url("campaign-clone-or-delete", campaign)
    assert "lost for good" in researcher.post(address, {"action": "delete"}).text
    researcher.post(address, {"action": "delete", "confirm": "Study"})
    assert not Campaign.objects.exists()


def test_imported_ratings_can_be_adjudicated_and_deleted(researcher, cli, public_data, owner):
    cli("import-ratings", public_data / "agreement/krippendorff2011.csv", "--campaign", "K")
    campaign = Campaign.objects.get()
    for name in (*PAGES[:5], "campaign-clone-or-delete"):
        assert researcher.get(url(name, campaign)).status_code == 200
    address = url("campaign-adjudication", campaign)
    case = researcher.get(address).context["cases"][0]
    assert sorted(each.value for each in case.answers) == [1, 2, 3, 4]
    researcher.post(address, case.place._asdict() | {"value": "2"})
    assert Ruling.objects.get().value == 2
    assert researcher.post(url("campaign-rate-alone", campaign)).status_code == 400
    researcher.post(url("campaign-clone-or-delete", campaign), {"action": "delete", "confirm": "K"})
    assert not Dataset.objects.exists()


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_a_researcher_runs_a_campaign_in_the_browser(live_server, researcher_page, dataset, device):
    page = researcher_page(device)
    page.goto(url("campaign-new", dataset))
    page.get_by_label("Direct assessment").check()
    page.get_by_label("Segments to sample").fill("2")
    page.get_by_label("Judges per item").fill("2")
    page.get_by_role("button", name="Start campaign").click()
    page.get_by_role("link", name="Invite judges").click()
    page.get_by_role("button", name="Make links").click()
    link = page.get_by_label("Link for J01").input_value()
    campaign = Campaign.objects.get()
    assert link == f"{live_server.url}/j/{campaign.judges.get().token}/"
    page.get_by_role("button", name="Make an open link").click()
    page.get_by_alt_text("QR code of the open link").evaluate("image => image.decode()")
    scoring(campaign, 10)
    scoring(campaign, 90)
    page.reload()  # The tab appears once there are two judges.
    page.get_by_role("link", name="Adjudication").click()
    page.get_by_label("Ruling").first.fill("40")
    with page.expect_navigation():
        page.get_by_role("button", name="Settle").first.click()
    assert Ruling.objects.get().value == 40
    assert page.get_by_role("button", name="Settle").count() == 3
    assert Axe().run(page).violations_count == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
