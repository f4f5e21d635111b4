"""Answers to work that was given out after the backup which has been restored."""

import json
import zipfile
from pathlib import Path

import pytest
from django.core.management import call_command

from annotation.campaigns.growing import add_systems
from annotation.campaigns.progress import progress_of
from annotation.corrections.texts import correct
from annotation.judges.inviting import invite_judge, renew_link, set_open_link
from annotation.judges.managing import describe_judge
from annotation.models import Answer, Assignment, Judge, Judgement
from annotation.offline.reserving import reserve_work
from annotation.recruiting.settings import set_recruiting
from annotation.workspace.enrolment import enrol
from corpora.corrections import Change
from tests.annotation.offline.test_answer_files import answer_file, counts
from tests.annotation.offline.test_sheets import problems, scores, sheet_for
from tests.annotation.workspace.conftest import Phone
from tests.support.campaigns import add_system

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def back_up(cli, tmp_path):
    """Make a backup, and give the function that loses the database and restores it."""

    def restore():
        call_command("flush", interactive=False)
        cli("restore", tmp_path / "backup.zip")

    def make():
        cli("backup", tmp_path / "backup.zip")
        return restore

    return make


def statuses(reply):
    return [receipt.get("reason", receipt["status"]) for receipt in reply["receipts"]]


def keys(items):
    return {item["key"] for item in items}


def test_late_answers_count_once_and_take_their_seats(make_campaign, phone_for, upload, back_up):
    campaign = make_campaign(4)
    first, away = phone_for(campaign), phone_for(campaign)
    restore = back_up()
    first.take(3)
    items = away.take(6, offline=True)
    judgements = [away.judgement(item) for item in items[:5]]
    restore()

    assert counts(upload(campaign, answer_file(away.judge, judgements[:2]))) == (2, 0, 0)
    reply = away.sync(*judgements, want=1)
    assert statuses(reply) == ["duplicate"] * 2 + ["saved"] * 3
    assert [passage["items"] for passage in reply["passages"]] == [items[5:]]
    progress = progress_of(campaign)
    assert (progress.answered, progress.in_hand, progress.extra) == (5, 1, 0)
    assert len(rest := first.finish()) == 6 and not keys(rest) & keys(items)


def test_a_seat_that_was_taken_since_makes_the_answers_extra(make_campaign, phone_for, back_up):
    campaign = make_campaign(1)
    away, other = phone_for(campaign), phone_for(campaign)
    restore = back_up()
    items = away.take()
    restore()
    other.finish()
    away.answer(items[:1])
    away.answer(items[1:])
    progress = progress_of(campaign)
    assert (progress.answered, progress.extra, Judgement.objects.count()) == (3, 3, 6)


def test_what_another_judge_was_shown_cannot_be_answered(make_campaign, phone_for, back_up):
    campaign = make_campaign(1)
    away, other, elsewhere = phone_for(campaign), phone_for(campaign), phone_for(make_campaign())
    restore = back_up()
    item = away.take()[0]
    late = phone_for(campaign)
    restore()
    namesake = phone_for(campaign)
    assert namesake.judge.pseudonym == late.judge.pseudonym
    for phone in (other, elsewhere, namesake):
        assert phone.send(item)["reason"] == "unknown-item"
    assert away.send(item, ticket="")["reason"] == "unknown-item"
    assert not Judgement.objects.exists() and not Assignment.objects.exists()


def test_an_answer_stays_with_the_text_that_was_shown(make_campaign, phone_for, upload, back_up):
    phone = phone_for(campaign := make_campaign(2, systems=["A"], preset="da"))
    first, second = campaign.dataset.segments.order_by("position")
    restore = back_up()
    correct(campaign.dataset, [Change(first.pk, "source", "အသစ်။")], by="")
    items, sheet = phone.take(2), sheet_for(phone.judge).fill(0, score=10).fill(1, score=20)
    restore()
    changes = [Change(first.pk, "source", "အခြား။"), Change(second.pk, "source", "အခြား။")]
    correct(campaign.dataset, changes, by="")

    answers = [{"criterion": "score", "value": 20}]
    reply = phone.sync(*(phone.judgement(item, answers) for item in items))
    assert sorted(statuses(reply)) == ["saved", "unknown-item"]
    [(row, problem)] = problems(upload(campaign, sheet.saved())).items()
    assert sheet.column("#original")[row - 2] == "အသစ်။" and "restored backup" in problem
    item = Judgement.objects.get(is_current=True).item
    assert (item.kind, item.layout["source"]) == ("withdrawn", second.source)


@pytest.mark.parametrize("systems_per_screen", [1, 3])
def test_a_sheet_gives_each_text_its_score(make_campaign, upload, back_up, systems_per_screen):
    campaign = make_campaign(4, preset="da", systems_per_screen=systems_per_screen)
    other, judge = invite_judge(campaign), invite_judge(campaign)
    restore, screens = back_up(), 6 // systems_per_screen
    renew_link(judge)
    unused, sheet = sheet_for(other, screens), sheet_for(judge, screens)
    restore()

    for index in range(6):
        sheet.fill(index, score=10 * index)
    meant = dict(zip(sheet.column("#translation"), sheet.column("score"), strict=True))
    outcomes = upload(campaign, sheet.sort("#translation").saved(), sheet.saved())
    assert list(map(counts, outcomes)) == [(screens, 0, 0), (0, screens, 0)]
    assert scores() == meant and judge.judgements.filter(is_extra=False).count() == screens
    assert sheet_for(other, screens).column("#code") == unused.column("#code")


def test_a_sheet_for_other_scales_or_a_lost_judge_is_refused(make_campaign, upload, back_up):
    judge = invite_judge(campaign := make_campaign(2, preset="da"))
    restore = back_up()
    sheets = [sheet_for(invite_judge(campaign), 3)]
    campaign.criteria.update(maximum=10)
    sheets.append(sheet_for(judge, 3))
    restore()
    invite_judge(campaign)
    for sheet in sheets:
        assert "restored backup" in problems(upload(campaign, sheet.fill(0, score=7).saved()))[None]
    assert not Judgement.objects.exists()


def test_late_answers_use_up_a_participants_limit(make_campaign, back_up):
    set_open_link(campaign := make_campaign(6), 5)
    set_recruiting(campaign, participant_parameter="id", work_limit=6)
    first, phone = (Phone(enrol(campaign, "", name)) for name in "ab")
    restore = back_up()
    first.take(6, offline=True)
    items = phone.take(6, offline=True)
    restore()
    assert len(phone.take(6, offline=True)) == 6
    phone.answer(items[:4])
    assert keys(phone.finish(6)) == keys(items[4:])
    assert len(first.finish(6)) == 6 and progress_of(campaign).answered == 12


def test_a_judge_whose_variety_was_lost_keeps_their_answers(make_campaign, phone_for, back_up):
    set_recruiting(campaign := make_campaign(1), varieties=["literary", "spoken"])
    phone = phone_for(campaign)
    restore = back_up()
    describe_judge(phone.judge, tags={"variety": "spoken"})
    items = phone.take()
    restore()
    phone.answer(items)
    describe_judge(Judge.objects.get(), tags={"variety": "spoken"})
    assert phone.take() == []
    assert (progress_of(campaign).answered, progress_of(campaign).extra) == (3, 0)


def test_a_backup_from_before_the_upgrade_knows_the_same_tickets(cli):
    archive = Path(__file__).parents[2] / "daing" / "archives" / "0.2.0.zip"
    manifest = json.loads(zipfile.Path(archive, "manifest.json").read_text())
    secrets = []
    for _ in range(2):
        call_command("flush", interactive=False)
        cli("restore", archive)
        secrets.append(set(Judge.objects.values_list("secret", flat=True)))
    assert secrets[0] == secrets[1]
    assert len(secrets[0]) == manifest["tables"]["annotation.judge"]["rows"]


def test_a_phone_sends_again_what_a_file_did_not_hold(
    make_campaign, workspace_for, upload, back_up
):
    workspace = workspace_for(campaign := make_campaign(2, preset="da"))
    other = Phone(invite_judge(campaign))
    restore = back_up()
    other.take()
    workspace.start().rate(score=10)
    workspace.wait_until_sent()
    workspace.page.route("**/sync/", lambda route: route.abort())
    workspace.rate(score=20)
    workspace.rate(score=30)
    file = workspace.answer_file()
    workspace.wait_until_kept()
    workspace.page.goto("about:blank")
    restore()

    # Another judge has the seat, so the server does not ask this one for the missing answer.
    other.take(6, offline=True)
    assert counts(upload(campaign, file)) == (2, 0, 0)
    workspace.page.unroute("**/sync/")
    with workspace.page.expect_response(lambda r: '"value":10' in (r.request.post_data or "")):
        workspace.open()
    assert sorted(Answer.objects.values_list("value", flat=True)) == [10, 20, 30]


def test_a_phone_keeps_an_answer_to_a_lost_item_and_drops_the_other_lost_items(
    make_campaign, workspace_for, back_up
):
    workspace = workspace_for(campaign := make_campaign(1, systems=["A"], preset="da"))
    page = workspace.page

    def add(*texts):
        add_systems(campaign, [add_system(campaign.dataset, text, [text]) for text in texts])
        reserve_work(workspace.judge)

    Phone(workspace.judge).send(Phone(workspace.judge).take()[0], [], skip_reason="other")
    restore = back_up()
    add("Lost one.", "Lost two.")
    workspace.start().wait_until_holding(2)
    page.route("**/sync/", lambda route: route.abort())
    workspace.rate(score=10)
    workspace.wait_until_kept()
    page.goto("about:blank")
    restore()
    campaign.refresh_from_db()
    add("Made since.")

    page.unroute("**/sync/")
    workspace.open()
    page.wait_for_selector(".target > .sentence:has-text('Made since.')")
    page.tap("#status:has-text('1 refused')")
    assert "no longer has this item" in page.text_content("#answer-list")
    assert not Answer.objects.exists()
