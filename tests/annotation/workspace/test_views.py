import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from rest_framework.test import APIClient

from annotation.judges.inviting import invite_judge, own_judge, revoke_link, set_open_link
from annotation.models import Campaign, Judge


@pytest.fixture
def campaign(make_campaign):
    campaign = make_campaign()
    set_open_link(campaign, 2)
    return campaign


def test_a_link_preview_writes_nothing_and_sets_no_cookie(campaign, client):
    paths = [f"/j/{invite_judge(campaign).token}/", f"/join/{campaign.join_token}/"]
    with CaptureQueriesContext(connection) as queries:
        responses = [request(path) for path in paths for request in (client.get, client.head)]
    assert [(each.status_code, len(each.cookies)) for each in responses] == [(200, 0)] * 4
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_only_a_researcher_who_rates_is_led_back_to_the_campaign(campaign, researcher, client):
    back = f'href="{reverse("campaign", args=[campaign.id])}"'
    own = own_judge(campaign, campaign.project.memberships.get().user)
    assert back in researcher.get(f"/j/{own.token}/").text
    assert back not in client.get(f"/j/{invite_judge(campaign).token}/").text


def test_a_revoked_link_says_so_in_the_judges_language(campaign, client):
    judge = invite_judge(campaign)
    path = f"/j/{judge.token}/"
    revoke_link(judge)
    response = client.get(path, headers={"Accept-Language": "en-GB,my;q=0.8"})
    assert response.status_code == 404
    assert "ဤလင့်ခ်ကို သုံး၍မရပါ" in response.text


def test_the_chosen_language_is_remembered_and_covers_the_rubric(campaign, client):
    path = f"/j/{invite_judge(campaign).token}/"
    assert "Adequacy" in client.get(path).text
    client.get(path, {"lang": "my"})
    page = client.get(path).text
    assert "အဓိပ္ပာယ်ပြည့်စုံမှု" in page and "Adequacy" not in page


def test_the_researchers_markup_stays_text(campaign, client):
    markup = "</script><img src=x>"
    Campaign.objects.update(instructions=markup, consent_text=markup, content_warning=markup)
    campaign.criteria.update(name=markup, guidance=markup)
    page = client.get(f"/j/{invite_judge(campaign).token}/").text
    assert "&lt;img src=x" in page and "<img src=x" not in page


def test_an_open_link_enrols_up_to_its_cap_and_a_visitor_only_once(campaign, client):
    invite_judge(campaign)
    path = f"/join/{campaign.join_token}/"
    first, again, second, third, back = (client.post(path, {"visitor": v}) for v in "aabca")
    assert first.url == again.url == back.url != second.url
    assert third.status_code == 409
    assert Judge.objects.filter(enrolled_by_open_link=True).count() == 2
    assert client.get(second.url).status_code == 200


def test_the_api_enrols_too_but_not_in_a_closed_campaign(campaign):
    def enrol(token):
        return APIClient().post("/api/v1/judge/join/", {"token": token})

    assert enrol(campaign.join_token).json()["token"] == Judge.objects.get().token
    assert enrol("wrong").status_code == 404
    Campaign.objects.update(state="closed")
    assert enrol(campaign.join_token).status_code == 409


@pytest.mark.parametrize("header", ["", "Judge", "Judge ", "Judge None", "Judge \0", "Judge ကျ"])
def test_the_api_needs_a_judges_token(campaign, api, header):
    revoke_link(invite_judge(campaign))
    for client in (APIClient(headers={"Authorization": header}), api):
        assert client.post("/api/v1/judge/sync/", {}).status_code == 401
        assert client.get("/api/v1/judge/history/").status_code == 401
