import pytest

from annotation.campaigns.creating import create_campaign
from annotation.judges.inviting import invite_judge


def test_each_judge_has_a_message_in_their_language_and_a_qr_code(dataset, researcher, api):
    campaign = create_campaign(dataset, "Alpha against Beta")
    url = f"/campaigns/{campaign.pk}/judges/"
    researcher.post(url, {"count": 1})
    researcher.post(url, {"count": 1, "language": "en"})
    burmese, english = api.get(f"/api/v1{url}").json()["results"]
    assert burmese["message"].startswith("မင်္ဂလာပါ")
    assert english["message"].startswith("Hello")
    page = researcher.get(url).text
    for judge, language in ((burmese, "my"), (english, "en")):
        assert judge["message"].endswith(f"\n{judge['link']}?lang={language}")
        assert judge["message"] in page
        assert f"{url}{judge['id']}/link.svg" in page
    changed = api.patch(f"/api/v1{url}{burmese['id']}/", {"language": "en"}).json()
    assert changed["message"].startswith("Hello")


@pytest.mark.parametrize(
    ("warning", "hosts"),
    [
        ("this computer only", "localhost 127.0.0.2:8000 [::1] 0.0.0.0 daing.localhost"),
        ("the same network", "192.168.1.5:8000 10.0.0.2 100.64.0.1 laptop laptop.local"),
        (None, "daing.example.org"),
    ],
)
def test_the_page_says_who_cannot_open_the_links(dataset, researcher, settings, warning, hosts):
    judge = invite_judge(campaign := create_campaign(dataset, "Round"))
    for host in hosts.split():
        settings.PUBLIC_URL = f"http://{host}"
        for below in ("", f"{judge.pk}/"):
            page = researcher.get(f"/campaigns/{campaign.pk}/judges/{below}").text
            assert warning in page if warning else "These links work" not in page, host
