import hmac
import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotation.judges.inviting import renew_link, revoke_link
from annotation.models import Answer, Assignment, Campaign, Judgement
from annotation.offline.reserving import reserve_work
from annotation.workspace import syncing


def answer_file(judge, judgements, token=None):
    content = {"campaign": judge.campaign_id, "judge": judge.pseudonym, "judgements": judgements}
    body = json.dumps(content, ensure_ascii=False)
    signature = hmac.new((token or judge.token).encode(), body.encode(), "sha256").hexdigest()
    return f"Daing answers {signature}\n{body}".encode()


def counts(outcome):
    return outcome["saved"], outcome["already_saved"], len(outcome["problems"])


def test_an_answer_counts_once_however_it_arrives(make_campaign, phone_for, upload):
    campaign = make_campaign(70)
    phone = phone_for(campaign)
    judgements = [phone.judgement(item) for item in phone.take(210, offline=True)]
    phone.sync(judgements[0])
    early, late = (answer_file(phone.judge, judgements[:count]) for count in (3, 210))
    assert list(map(counts, upload(campaign, late, early))) == [(209, 1, 0), (0, 3, 0)]
    assert phone.sync(judgements[-1])["receipts"][0]["status"] == "duplicate"
    assert Judgement.objects.count() == 210
    assert not Assignment.objects.filter(finished_at=None).exists()


def test_a_file_that_arrives_late_does_not_undo_a_newer_answer(make_campaign, phone_for, upload):
    phone = phone_for(campaign := make_campaign(1, preset="da"))
    item = phone.take()[0]
    old = phone.judgement(item, [{"criterion": "score", "value": 10}], made_at=1000)
    phone.send(item, [{"criterion": "score", "value": 90}])
    assert counts(upload(campaign, answer_file(phone.judge, [old]))) == (1, 0, 0)
    assert Answer.objects.get(judgement__is_current=True).value == 90


def test_a_file_is_no_visit_so_its_judge_is_still_due_a_new_address(
    make_campaign, phone_for, upload
):
    phone = phone_for(campaign := make_campaign(1))
    file = answer_file(phone.judge, [phone.judgement(phone.take()[0])])
    seen = campaign.judges.get().last_seen_at
    assert counts(upload(campaign, file)) == (1, 0, 0)
    assert campaign.judges.get().last_seen_at == seen


def test_a_damaged_or_forged_file_is_refused_and_holds_up_no_other(
    make_campaign, phone_for, upload
):
    campaign, elsewhere = make_campaign(2), make_campaign(1)
    phone, other = phone_for(campaign), phone_for(campaign)
    judgements = [phone.judgement(phone.take()[0], comment="ကောင်း")]
    sound = answer_file(phone.judge, judgements)
    refusals = {
        sound[:-20]: "damaged",
        sound[:30]: "damaged",
        sound + b"\xff": "damaged",
        b"Daing answers 0\n" + b"[" * 100_000: "damaged",
        sound.replace(b'"value": 3', b'"value": 5', 1): "was changed",
        sound.replace(b"J01", b"J02"): "J02’s present link",
        sound.replace(b"J01", b"J\\u0000"): "not from a judge",
        answer_file(phone.judge, judgements, other.judge.token): "J01’s present link",
        answer_file(phone_for(elsewhere).judge, []): f"campaign number {elsewhere.pk}",
        b"": "empty",
        b"x" * (20 * 2**20 + 1): "up to 20 MB",
    }
    resaved = sound.decode().replace("\n", "\r\n") + "\r\n"
    *refused, last = upload(campaign, *refusals, resaved.encode("utf-16"))
    for outcome, reason in zip(refused, refusals.values(), strict=True):
        assert outcome["judge"] is None
        assert reason in outcome["problems"][0]["detail"]
    assert (last["judge"], last["saved"]) == ("J01", 1)
    assert Judgement.objects.get().comment == "ကောင်း"


@pytest.mark.parametrize("end_link", [renew_link, revoke_link])
def test_a_link_that_was_ended_signs_nothing(make_campaign, phone_for, upload, end_link):
    phone = phone_for(campaign := make_campaign(1))
    file = answer_file(phone.judge, [phone.judgement(phone.take()[0])])
    end_link(phone.judge)
    assert upload(campaign, file)["judge"] is None
    assert not Judgement.objects.exists()


def test_the_page_says_what_became_of_each_file(make_campaign, phone_for, researcher):
    phone = phone_for(campaign := make_campaign(1))
    first, second, _ = phone.take()
    file = answer_file(phone.judge, [phone.judgement(first), phone.judgement(second, [])])

    def page():
        files = [SimpleUploadedFile("a.txt", file), SimpleUploadedFile("b.txt", file[:99])]
        url = f"/campaigns/{campaign.pk}/judges/answers/"
        return researcher.post(url, {"files": files}, follow=True).text

    Campaign.objects.update(state="closed")
    assert "Reopen it" in page()
    Campaign.objects.update(state="paused")
    text = page()
    assert "a.txt, from J01: 1 saved." in text
    assert "1 refused: “adequacy” needs an answer." in text
    assert "b.txt was refused. The file is damaged" in text


def test_work_kept_for_weeks_comes_in_parts_and_stays_the_judges(
    make_campaign, phone_for, api, monkeypatch
):
    campaign = make_campaign(4)
    away, other = phone_for(campaign), phone_for(campaign)
    url = f"/api/v1/campaigns/{campaign.pk}/judges/{away.judge.pk}/reserve/"
    assert [api.post(url, {"screens": 8, "days": 30}).json()["screens"] for _ in "12"] == [9, 9]
    monkeypatch.setattr(syncing, "MAX_WANTED", 5)
    first = away.sync(want=1)
    rest = away.sync(want=1, have={passage["id"]: 3 for passage in first["passages"]})
    assert [(len(r["passages"]), r["has_more"]) for r in (first, rest)] == [(2, True), (1, False)]

    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(days=29))
    assert len(other.finish()) == 3
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(days=31))
    assert len(other.finish()) == 9


def test_a_phone_fetches_all_the_work_that_was_kept_for_it(
    make_campaign, workspace_for, monkeypatch
):
    monkeypatch.setattr(syncing, "MAX_WANTED", 3)
    workspace = workspace_for(make_campaign(6, preset="da"))
    reserve_work(workspace.judge, 18)
    workspace.start().wait_until_holding(18)


def test_a_phone_that_empties_its_outbox_is_sent_no_screen_again(make_campaign, workspace_for):
    workspace = workspace_for(make_campaign(20, preset="da"))
    reserve_work(workspace.judge, 60)
    workspace.start().wait_until_holding(60)
    workspace.page.route("**/sync/", lambda route: route.abort())
    workspace.page.evaluate(
        """async () => {
            const { answer, load, queue } = await import("/static/workspace/work.js");
            await load();
            const answers = [{ criterion: "score", value: 50 }];
            for (const item of queue().slice(0, 58)) await answer(item, { answers });
        }"""
    )
    workspace.page.goto("about:blank")
    workspace.page.unroute("**/sync/")
    workspace.page.add_init_script(
        "window.replies = []; addEventListener('synced', (event) => replies.push(event.detail))"
    )
    workspace.start().wait_until_sent()
    replies = workspace.page.evaluate("replies")
    assert [len(reply["receipts"]) for reply in replies[:2]] == [50, 8]
    assert not any(reply["passages"] for reply in replies)


@pytest.mark.every_browser
def test_a_page_with_no_server_and_no_web_crypto_saves_a_file(
    make_campaign, workspace_for, upload, assert_accessible
):
    workspace = workspace_for(campaign := make_campaign(1, preset="da"), language="my")
    page = workspace.page
    page.add_init_script("delete Crypto.prototype.subtle; delete Navigator.prototype.serviceWorker")
    workspace.start().wait_until_sent()
    page.context.set_offline(True)
    page.tap("#comment summary")
    page.fill("#comment textarea", "မှန်ပါသည် 😂")
    workspace.rate(score=70)
    page.tap("#status")
    assert_accessible(page)
    first = workspace.answer_file()
    page.tap("#answers [data-action=resume]")
    workspace.rate(score=20)
    workspace.rate(score=30)
    second = workspace.answer_file()
    assert workspace.judge.token.encode() not in second
    assert list(map(counts, upload(campaign, first, second))) == [(1, 0, 0), (2, 1, 0)]

    page.context.set_offline(False)
    workspace.wait_until_sent()
    assert not page.locator(".answer-file:visible").count()
    stored = Answer.objects.order_by("pk").values_list("value", "judgement__comment")
    assert list(stored) == [(70, "မှန်ပါသည် 😂"), (20, ""), (30, "")]


def test_the_pages_signature_is_hmac_sha256_at_every_length(live_server, new_page):
    page = new_page()
    page.goto(f"{live_server.url}/healthz")
    cases = [("k" * (1 + n % 64), "a" * n + "က😂"[: n % 3]) for n in [*range(200), 300_000]]
    signed = page.evaluate(
        "cases => import('/static/workspace/signing.js').then(m => cases.map(c => m.sign(...c)))",
        [["Jefe", "what do ya want for nothing?"], *map(list, cases)],
    )
    # This is the second test case of RFC 4231.
    assert signed[0] == "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"
    assert signed[1:] == [hmac.new(k.encode(), t.encode(), "sha256").hexdigest() for k, t in cases]
