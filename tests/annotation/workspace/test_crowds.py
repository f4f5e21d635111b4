import csv
import io
import logging
from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse

from annotation.campaigns.changing import change_settings, set_state
from annotation.campaigns.growing import add_systems
from annotation.judges.erasing import erase_judge
from annotation.judges.inviting import revoke_link, set_open_link
from annotation.judges.managing import describe_judge, set_excluded
from annotation.models import Assignment, Judge, Judgement
from annotation.recruiting.payments import payment_table
from annotation.recruiting.settings import set_recruiting
from annotation.workspace.enrolment import enrol
from evaluation.exports.registry import CAMPAIGN_TABLES, build_table
from ground.errors import InputError
from ground.web.logs import SecretFreeFormatter
from tests.annotation.workspace.conftest import SCALES, Phone
from tests.support.campaigns import add_system

ID, CODE, ADDRESS = "5f1e0c9ab7d34e0012c4a8d1", "C7XK29QA", "https://crowd.example/done?cc=C7XK29QA"
REGION = {"name": "region", "text": "Where?", "choices": ["north", "south"]}


@pytest.fixture
def make_crowd(make_campaign):
    def make(size=8, limit=6, **options):
        campaign = make_campaign(size, **options)
        set_open_link(campaign, 20)
        ending = {"completion_code": CODE, "completion_url": ADDRESS}
        set_recruiting(campaign, participant_parameter="PROLIFIC_PID", work_limit=limit, **ending)
        return campaign

    return make


@pytest.fixture
def crowd(make_crowd):
    return make_crowd()


def joined(campaign, participant=ID, device=""):
    return Phone(enrol(campaign, device, participant))


def settings_url(campaign):
    return reverse("api-campaign-recruiting", args=[campaign.id])


def test_an_id_in_the_address_is_one_judge_and_takes_one_place(crowd, client):
    set_open_link(crowd, 1)
    path = f"/join/{crowd.join_token}/"
    address = f"{path}?PROLIFIC_PID={ID}&STUDY_ID=1&SESSION_ID=2"
    assert client.get(address).status_code == 200 and not Judge.objects.exists()
    first, double_tap = (client.post(address, {"visitor": "a"}) for _ in range(2))
    assert first.url == double_tap.url and ID not in first.url
    assert 'name="join"' in client.get(address).text
    assert client.post(path, {"participant": f" {ID.upper()} "}).status_code == 302
    assert [judge.participant for judge in Judge.objects.all()] == [ID]
    assert client.post(f"{path}?PROLIFIC_PID=other").status_code == 409
    revoke_link(Judge.objects.get())
    assert client.post(address, {"visitor": "a"}).status_code == 409


def test_an_id_that_came_with_a_session_opens_only_with_that_session(crowd, client, researcher):
    page = researcher.get(reverse("campaign-recruiting", args=[crowd.id]))
    template = page.context["address"].replace("{{%PROLIFIC_PID%}}", ID)
    address = template.replace("{{%SESSION_ID%}}", session := "60d9aadeb86739de712faee0")
    phone, laptop = (client.post(address, {"visitor": device}) for device in "ab")
    assert phone.url == laptop.url
    for other in (template, template.partition("&")[0], address[:-1] + "1"):
        refused = client.post(other, {"visitor": "a"})
        assert refused.status_code == 403 and "has already joined" in refused.text
    joining = {"token": crowd.join_token, "participant": ID}
    assert client.post("/api/v1/judge/join/", joining, "application/json").status_code == 400
    again = client.post("/api/v1/judge/join/", joining | {"session": session}, "application/json")
    assert again.json()["token"] in phone.url and client.get(phone.url).status_code == 200
    assert session not in str(list(Judge.objects.values()))


def test_a_made_up_session_does_not_shut_out_a_participant_who_has_none(crowd):
    own = enrol(crowd, "phone", ID).token
    assert enrol(crowd, "", ID, "x" * 24).token != own == enrol(crowd, "phone", ID).token


@pytest.mark.parametrize("given", ["", "{{%PROLIFIC_PID%}}", "=1+1", "a b", "x" * 101])
def test_without_a_real_id_the_page_asks_for_one(crowd, client, given):
    path = f"/join/{crowd.join_token}/"
    assert 'id="participant"' in client.get(path, {"PROLIFIC_PID": given}).text
    assert client.post(path, {"participant": given}).status_code == 400
    assert not Judge.objects.exists()


def test_another_device_goes_on_but_can_neither_read_nor_replace_earlier_answers(crowd, client):
    first = joined(crowd, device="phone")
    items = first.take(6)
    earlier = first.judgement(items[0], comment="my secret")
    first.sync(earlier, first.judgement(items[1], [], skip_reason="distressing"))

    second = joined(crowd, device="laptop")
    assert second.judge.pk == first.judge.pk and first.post({}).status_code == 401
    assert second.get("history/").json() == []
    assert items[1]["source"] not in str(client.get(f"/j/{second.judge.token}/").context["config"])
    lowest = [answer | {"value": 1} for answer in SCALES]
    for clock in ({"made_at": 1}, {}):
        probe = second.judgement(items[0], lowest, **clock)
        for _ in range(2):
            assert set(second.sync(probe)["receipts"][0]) == {"key", "status"}
    assert Judgement.objects.get(key=earlier["key"]).is_current
    assert len(second.finish(6)) == 4 and len(second.get("history/").json()) == 4

    again = joined(crowd, device="phone")
    assert again.judge.token == first.judge.token and second.get("history/").status_code == 401
    assert again.get("history/").json() == []
    change = again.judgement(items[0], lowest, replaces=earlier["key"])
    again.sync(change)
    assert Judgement.objects.get(key=change["key"]).is_current


@pytest.mark.parametrize(("limit", "given"), [(3, 3), (6, 6), (8, 6), (100, 24)])
@pytest.mark.parametrize("offline", [False, True])
def test_the_code_comes_only_when_the_work_is_done(make_crowd, client, limit, given, offline):
    crowd = make_crowd(limit=limit)
    phone = joined(crowd)
    seen = client.get(f"/j/{phone.judge.token}/").text + phone.get("").text
    seen += client.get(f"/join/{crowd.join_token}/").text
    for _ in range(given):
        seen += str(phone.sync(want=0))
        reply = phone.sync(want=200, offline=offline)
        seen += str(reply) + str(phone.sync(give_back=reply["held"]))
        phone.answer(reply["passages"][0]["items"][:1])
    assert CODE not in seen
    reply = phone.sync(want=5)
    assert (reply["state"], reply["completion"]) == ("completed", {"code": CODE, "url": ADDRESS})
    set_recruiting(crowd, work_limit=None)
    assert joined(crowd).sync(want=200)["passages"] == []


def test_invited_judges_have_no_limit_and_no_code(crowd, phone_for):
    phone = phone_for(crowd)
    assert len(phone.finish()) == 24 and "completion" not in phone.sync(want=5)
    assert "completion" not in joined(crowd).sync(want=5)


def test_a_pause_or_an_exclusion_gives_no_code_but_closing_does(crowd):
    phone, excluded = joined(crowd), joined(crowd, "other")
    for each in (phone, excluded):
        each.answer(each.take()[:1])
    set_excluded(excluded.judge, True)
    set_state(crowd, "paused")
    assert "completion" not in phone.sync(want=5)
    set_state(crowd, "closed")
    assert phone.sync()["completion"]["code"] == CODE and "completion" not in excluded.sync(want=5)


def test_work_that_was_abandoned_goes_to_the_next_participant_within_their_limit(make_crowd):
    crowd = make_crowd(size=2, limit=3)
    for name in "ab":
        joined(crowd, name).take()
    late = joined(crowd)
    assert late.take() == []
    Assignment.objects.update(lease_until=F("lease_until") - timedelta(minutes=91))
    assert len(late.finish()) == 3


def test_a_new_system_does_not_wait_for_participants_who_have_their_code(make_crowd):
    crowd = make_crowd(size=1, limit=3)
    assert len(joined(crowd).finish()) == 3
    add_systems(crowd, [add_system(crowd.dataset, "New", ["Another text."])])
    assert len(joined(crowd, "next").finish()) == 4


def test_a_crowd_goes_through_a_budget_in_rounds(make_crowd):
    crowd = make_crowd(size=60, limit=21, budget=120, aim="best")
    work = []
    while done := (phone := joined(crowd, f"p{len(work)}")).finish(5):
        work.append(len(done))
        assert phone.sync(want=5)["state"] == "completed"
    assert crowd.rounds.count() > 1 and max(work) == 21 and 100 < sum(work) <= 120


def test_only_editors_see_ids_and_only_in_the_payments(crowd, api, api_for, viewer, cli):
    phone = joined(crowd)
    while items := phone.take():
        phone.sync(*(phone.judgement(item, active_ms=60_000) for item in items))
    other = joined(crowd, "left-early")
    other.answer(other.take()[:1])
    url = reverse("api-campaign-payments", args=[crowd.id, "csv"])
    rates = {"per_completion": "1.50", "per_screen": "0.015", "per_hour": "9"}
    text = api.get(url, rates).content.decode("utf-8-sig")
    rows = [(r["participant"], float(r["amount"])) for r in csv.DictReader(io.StringIO(text))]
    assert rows == [(ID, 2.49), ("left-early", 0.02)]
    assert ID in cli("export", "payments", "--campaign", crowd.name, "--project", "Study").stdout
    for wrong in ("-1", "nan", "1e999", "1,5"):
        assert api.get(url, {"per_hour": wrong}).status_code == 400
    assert api_for(viewer).get(url).status_code == 403
    set_excluded(phone.judge, True, f"The platform rejected {ID}")
    assert ID not in api_for(viewer).get(reverse("api-campaign-judges", args=[crowd.id])).text
    for name in CAMPAIGN_TABLES:
        assert ID not in str(list(build_table(crowd, name, {}).rows)), name

    describe_judge(phone.judge, tags={"region": "north", "variety": "spoken"})
    erase_judge(phone.judge, phone.judge.pseudonym, keep_ratings=True)
    assert ID not in str(list(Judge.objects.values())) + api.get(url).text
    assert (phone.judge.tags, phone.judge.completed_at) == ({"variety": "spoken"}, None)


def test_half_a_hundredth_of_hourly_pay_is_rounded_up(crowd):
    phone = joined(crowd)
    phone.send(phone.take()[0], active_ms=110_000)
    # 110 seconds at 9 an hour are exactly 0.275.
    assert [row["amount"] for row in payment_table(crowd, {"per_hour": "9"}).rows] == [0.28]


def test_logs_lose_the_id():
    record = logging.makeLogRecord({"msg": f'"GET /join/abc/?PROLIFIC_PID={ID} HTTP/1.1" 500'})
    assert SecretFreeFormatter().format(record) == '"GET /join/[secret]/ HTTP/1.1" 500'


@pytest.mark.parametrize(
    "wrong",
    [
        {"work_limit": 2},
        {"completion_url": "javascript:alert(1)"},
        {"participant_parameter": "lang"},
        {"participant_parameter": "PID={{%PROLIFIC_PID%}}"},
        {"varieties": ["spoken"]},
        {"varieties": ["pt-BR", "br"]},
        {"questions": [REGION, REGION]},
        {"questions": [REGION | {"name": "Variety"}], "varieties": ["north", "east"]},
        {"questions": [REGION | {"choices_my": ["မြောက်"]}]},
        {"questions": [REGION | {"choices": ["a", "a"]}]},
    ],
)
def test_settings_that_cannot_work_are_refused_whole(crowd, api, wrong):
    before = api.get(settings_url(crowd)).json()
    assert api.patch(settings_url(crowd), {"completion_code": "X"} | wrong).status_code == 400
    assert api.get(settings_url(crowd)).json() == before


def test_opening_answers_become_tags_once(crowd, api, client, phone_for):
    question = REGION | {"text_my": "ဘယ်မှာလဲ", "choices_my": ["မြောက်", "တောင်"]}
    assert api.patch(settings_url(crowd), {"questions": [question]}).status_code == 200
    crowd.refresh_from_db()
    phone, by_api = joined(crowd), phone_for(crowd)
    link = f"/j/{phone.judge.token}/"
    assert "တောင်" in client.get(link, {"lang": "my"}).text
    for answer, status in (("east", 400), ("south", 302), ("north", 302)):
        assert client.post(f"{link}about/", {"region": answer}).status_code == status
    assert 'id="rating"' in client.get(link).text
    assert list(by_api.get("").json()["questions"][0]["choices"]) == ["north", "south", "unstated"]
    by_api.client.post("/api/v1/judge/about/", {"answers": {"region": "unstated"}})
    tags = [judge.tags for judge in Judge.objects.order_by("id")]
    assert tags == [{"region": "south"}, {"region": "unstated"}]
    assert phone_for(crowd, tags={"region": "north"}).get("").json()["questions"] == []


def test_the_page_saves_edits_and_removes_questions(crowd, researcher):
    def post(initial, *questions, **fields):
        data = {"form-TOTAL_FORMS": len(questions), "form-INITIAL_FORMS": initial, **fields}
        data |= {f"form-{n}-{k}": v for n, each in enumerate(questions) for k, v in each.items()}
        response = researcher.post(reverse("campaign-recruiting", args=[crowd.id]), data)
        crowd.refresh_from_db()
        return response

    typed = REGION | {"choices": "north\r\n\r\n south "}
    assert "at least 2" in post(0, typed | {"choices": "north"}).text
    assert "100 characters" in post(0, typed | {"choices": "north\n" + "x" * 101}).text
    assert "longest has 3" in post(0, typed, work_limit=1).text and crowd.questions == []
    assert post(0, typed, varieties="literary\nspoken").status_code == 302
    assert (crowd.questions[0]["choices"], crowd.judges_per_item) == (["north", "south"], 2)
    assert post(1, typed, {}).status_code == 302 and len(crowd.questions) == 1
    assert post(1, typed | {"DELETE": "on"}, {}).status_code == 302 and crowd.questions == []


def test_each_passage_goes_to_a_judge_of_each_variety(make_campaign, phone_for):
    campaign = make_campaign()
    set_recruiting(campaign, varieties=["pt-BR", "pt-PT"])
    first, second, other, unknown = (
        phone_for(campaign, tags={"variety": each} if each else {})
        for each in ("pt-BR", "br", "pt-PT", "")
    )
    assert unknown.take() == [] and unknown.get("").json()["questions"][0]["name"] == "variety"
    first.take(), other.take()
    assert len(second.finish(200)) == 9
    Assignment.objects.filter(judge=other.judge).update(lease_until=campaign.created_at)
    assert second.take() == []
    Assignment.objects.filter(judge=first.judge).update(lease_until=campaign.created_at)
    assert len(second.finish()) == 3
    describe_judge(other.judge, tags={"variety": "pt-BR"})
    describe_judge(unknown.judge, tags={"variety": "PT"})
    assert other.take() == [] and len(unknown.finish(200)) == 12
    with pytest.raises(InputError, match="multiple of 2"):
        change_settings(campaign, judges_per_item=3)


def test_a_skipped_screen_goes_to_a_judge_of_the_same_variety(make_campaign, phone_for):
    campaign = make_campaign(1)
    set_recruiting(campaign, varieties=["pt-BR", "pt-PT"])
    skipping, portuguese, other, brazilian = (
        phone_for(campaign, tags={"variety": each}) for each in ("pt-BR", "pt-PT", "pt-PT", "br")
    )
    skipped, *rest = skipping.take()
    skipping.send(skipped, [], skip_reason="unclear")
    skipping.answer(rest)
    portuguese.finish()
    assert other.take() == []
    assert [item["key"] for item in brazilian.finish()] == [skipped["key"]]
