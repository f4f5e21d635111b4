from tests.support.browser import PHONE
from tests.support.workspace import Workspace

ID, CODE = "5f1e0c9ab7d34e0012c4a8d1", "C7XK29QA"
REGION = {
    "name": "region",
    "text": "Where did you grow up?",
    "text_my": "မည်သည့်ဒေသတွင် ကြီးပြင်းခဲ့ပါသနည်း။",
    "choices": ["Yangon", "Mandalay"],
    "choices_my": ["ရန်ကုန်", "မန္တလေး"],
}


def test_a_participant_finishes_through_the_tunnel_on_two_phones(site, tunnel, new_page):
    site.start("--demo", *tunnel.arguments)
    api = site.api("demo")
    [[dataset]] = site.query("SELECT MIN(dataset_id) FROM annotation_campaign")
    design = {"name": "Crowd", "preset": "da", "budget": 40, "overlap": 0, "passage_length": 1}
    made = api.post(f"datasets/{dataset}/campaigns/", json=design).raise_for_status().json()
    campaign = f"campaigns/{made['id']}/"
    link = api.put(f"{campaign}judges/open-link/", json={"cap": 5}).json()["link"]
    crowd = {
        "participant_parameter": "PROLIFIC_PID",
        "work_limit": 6,
        "completion_code": CODE,
        "completion_url": f"{tunnel.address()}/judge-done?cc={CODE}",
        "questions": [REGION],
    }
    api.patch(f"{campaign}recruiting/", json=crowd).raise_for_status()
    assert link.startswith(tunnel.address())

    def arrive(page, language):
        page.goto(f"{link}?PROLIFIC_PID={ID}&STUDY_ID=7&lang={language}")
        page.click("form[name=join] button")
        page.wait_for_url(lambda url: "/j/" in url)
        return Workspace(page, page.url.partition("?")[0])

    first = arrive(new_page(PHONE), "my")
    first.page.get_by_label("မန္တလေး").check()
    first.page.click("main button")
    first.page.click("#start")
    first.settle().rate(score=73)
    first.wait_until_sent()
    assert arrive(first.page, "my").url == first.url

    second = arrive(new_page(PHONE), "my").start()
    assert second.url != first.url
    while second.page.is_visible("#rating"):
        assert CODE not in second.page.content()
        second.rate(score=40)
    second.page.wait_for_selector("#rest[data-reason=completed] #completion")
    assert second.page.text_content("#completion code") == CODE
    assert second.page.get_attribute("#completion-link", "href") == crowd["completion_url"]
    second.page.click("#rest [data-action=answers]")
    assert " 73" not in second.page.text_content("#answer-list")

    [paid] = api.get(f"{campaign}payments.json").json()
    assert (paid["participant"], paid["completed"]) == (ID, True) and 1 < paid["rated"] <= 6
    sliced = api.get(f"{campaign}tables/ratings.json", params={"judges": "region:Mandalay"})
    assert {row["score"] for row in sliced.json()} == {73, 40}
    assert ID not in site.log.read_text("utf-8")
