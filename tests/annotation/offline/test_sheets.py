import io
from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.utils import timezone

from annotation.campaigns.deleting import delete_campaign
from annotation.campaigns.practice import add_practice_item
from annotation.corrections.segments import change_segments
from annotation.corrections.texts import correct
from annotation.judges.erasing import erase_judge
from annotation.judges.inviting import invite_judge, renew_link
from annotation.models import Answer, Assignment, Judgement, SheetEntry
from annotation.offline.sheet_writing import rating_sheet
from annotation.screens import texts_of
from corpora.corrections import Change
from ground.errors import InputError
from tests.support.sheets import Sheet, saved_by_libreoffice

AWKWARD = ["=1+1", "007", "1/2", "@home", "TRUE", "<r>a</r>", 'two\n"lines"', "a_x000D_\x07b", "'x"]


def sheet_for(judge, *arguments):
    return Sheet(rating_sheet(judge, *arguments).getvalue())


def scores(criterion="score"):
    """Give the scores that count, by the text that was rated."""
    answers = Answer.objects.filter(judgement__is_current=True, criterion__key=criterion)
    return {
        texts_of([a.judgement.item])[a.judgement.item_id].slots[a.slot].text: a.value
        for a in answers
    }


def problems(outcome):
    return {problem["row"]: problem["detail"] for problem in outcome["problems"]}


def test_a_sheet_is_blind_shuffled_and_explains_itself(make_campaign, api):
    campaign = make_campaign(12, control_share=0.2)
    add_practice_item(campaign, "1", ["A worked one."], expected={"fluency": [4, 5]}, text="Why")
    judge = invite_judge(campaign, "Daw Private", language="en")
    data = api.post(f"/api/v1/campaigns/{campaign.pk}/judges/{judge.pk}/sheet/").getvalue()
    archive = ZipFile(io.BytesIO(data))
    everything = b"".join(map(archive.read, archive.namelist())).decode()
    for secret in ("Secret", "Hidden name", "Private", "Reference", "control", judge.token):
        assert secret not in everything
    for words in (campaign.instructions, campaign.consent_text, "A worked one.", "Fluency: 4–5"):
        assert words in everything
    sheet = Sheet(data)
    assert len(sheet.rows) == campaign.items.exclude(kind="practice").count()
    assert len({text[-2] for text in sheet.column("#translation")[::3]}) > 1
    assert sheet.tab.row_dimensions[1].height > 40
    assert sheet.tab.data_validations.dataValidation[0].formula1.startswith('"1,2,3,4,5')
    assert sheet_for(invite_judge(make_campaign(1))).tab["B1"].value.startswith("မူရင်း")


@pytest.mark.parametrize(
    "form",
    ["xlsx", "ods", "csv:Text - txt - csv (StarCalc):59,34,76,1,,0,false,true,false,false,false,2"],
)
def test_a_sorted_sheet_that_libreoffice_saved_gives_each_text_its_score(
    make_campaign, make_dataset, upload, tmp_path, form
):
    texts = [*AWKWARD, "မြန်မာစာ ၁၂၃။"]
    dataset = make_dataset([f"-{n} ကောင်" for n in range(10)], [], {"A": texts})
    campaign = make_campaign(dataset=dataset, preset="da")
    data = rating_sheet(invite_judge(campaign)).getvalue()
    sheet = Sheet(data)
    for index, source in enumerate(sheet.column("#original")):
        sheet.fill(index, score=10 * int(source[1]))
    saved = saved_by_libreoffice(sheet.sort("score").saved(), tmp_path, form)
    outcome = upload(campaign, saved.read_bytes(), name=saved.name)
    assert not outcome["problems"]
    assert scores() == {text: 10 * n for n, text in enumerate(texts)}
    assert bool(SheetEntry.objects.first().saved_at) == (form in ("xlsx", "ods"))


def test_a_sheet_comes_back_in_parts_and_with_changes(make_campaign, phone_for, upload):
    phone = phone_for(campaign := make_campaign(1, preset="da"))
    sheet = sheet_for(phone.judge)
    a, b, c = sheet.column("#translation")
    assert "No row is filled in" in upload(campaign, sheet.saved())["notes"][0]
    first = sheet.fill(0, score=10).fill(1, score="၂၀").saved()
    assert upload(campaign, first)["saved"] == 2
    assert sheet_for(phone.judge).column("#code") == sheet.column("#code")[2:]

    on_phone = Judgement.objects.get(answers__value=20)
    changed = [{"criterion": "score", "value": 25}]
    phone.send({"key": str(on_phone.item.key)}, changed, replaces=str(on_phone.key))
    outcome = upload(campaign, sheet.fill(0, score=15).fill(2, score=0).saved())
    assert (outcome["saved"], outcome["already_saved"]) == (2, 1)
    assert "uploaded before" in upload(campaign, first)["notes"][0]
    assert scores() == {a: 15, b: 25, c: 0}

    renew_link(phone.judge)
    outcome = upload(
        campaign, sheet.fill(0, score=10).fill(1, score=20).fill(2, score=None).saved()
    )
    assert "keep their earlier answers: 1" in outcome["notes"][0]
    assert scores() == {a: 10, b: 25, c: 0}
    assert Assignment.objects.get().finished_at


def hours_ago(hours):
    return timezone.now() - timedelta(hours=hours)


@pytest.mark.parametrize("hours_ahead", [0, 6.5])
def test_an_older_sheet_that_comes_late_only_fills_gaps(make_campaign, upload, hours_ahead):
    sheet = sheet_for(invite_judge(campaign := make_campaign(1, preset="da")))
    a, b, _ = sheet.column("#translation")
    first = sheet.fill(0, score=10).saved_at(hours_ago(3 - hours_ahead))
    second = sheet.fill(0, score=50).fill(1, score=20).saved_at(hours_ago(2 - hours_ahead))
    third = sheet.fill(0, score=10).fill(1, score=None).saved_at(hours_ago(1 - hours_ahead))
    *_, late = upload(campaign, first, third, second)
    assert scores() == {a: 10, b: 20}
    assert "later answers stand for 1 of" in late["notes"][0]


def test_a_sheet_does_not_undo_what_was_answered_on_the_phone_since(
    make_campaign, phone_for, upload
):
    phone = phone_for(campaign := make_campaign(1, preset="da"))
    old = sheet_for(phone.judge).fill(0, score=10).saved_at(hours_ago(12))
    for item in phone.take(3):
        phone.send(item, [{"criterion": "score", "value": 90}])
    assert "later answers stand for 1 of" in upload(campaign, old)["notes"][0]
    assert set(scores().values()) == {90}


def test_a_file_without_a_date_is_older_if_it_lacks_answers(make_campaign, upload):
    sheet = sheet_for(invite_judge(campaign := make_campaign(1, preset="da")))
    a, b, _ = sheet.column("#translation")
    older = sheet.fill(0, score=10).as_csv()
    upload(campaign, sheet.fill(0, score=15).fill(1, score=20).as_csv(), older)
    assert scores() == {a: 15, b: 20}
    outcome = upload(campaign, sheet.fill(1, score=25).as_csv())
    assert scores() == {a: 15, b: 25}
    assert "replaced earlier answers for 1 of" in outcome["notes"][0]


def test_a_sheet_that_is_fetched_again_opens_no_round(make_campaign):
    campaign = make_campaign(60, preset="da", budget=150, aim="best", overlap=0)
    judge = invite_judge(campaign)
    assert sheet_for(judge).column("#code") == sheet_for(judge).column("#code")
    assert campaign.rounds.count() == 1


def test_each_wrong_row_is_named_and_the_others_are_saved(make_campaign, upload):
    sheet = sheet_for(invite_judge(campaign := make_campaign(4)))
    good = {"adequacy": 4, "fluency": 3, "context": "N/A"}
    rows = [
        (good | {"comment": "Fine"}, None),
        ({"skip": "It is distressing"}, None),
        (good | {"fluency": 6}, "from 1 to 5, not “6”"),
        (good | {"fluency": 3.5}, "not “3.5”"),
        (good | {"fluency": "n/a"}, "not “n/a”"),
        ({"adequacy": 4}, "“Fluency” has no score"),
        (good | {"skip": "other"}, "skipped, but has scores"),
        ({"skip": "no"}, "not a reason"),
        (good | {"translation": "Improved."}, "not the one that was sent out"),
        (good | {"original": "????? ??????"}, "question marks"),
        (good | {"code": None}, "code is missing"),
    ]
    for index, (values, _) in enumerate(rows):
        sheet.fill(index, **values)
    sheet.tab.append([3 if cell.value == 4 else cell.value for cell in sheet.tab[2]])
    found = problems(upload(campaign, sheet.saved()))
    assert "copy of row 2" in found.pop(14)
    assert list(found) == list(range(4, 13))
    assert all(rows[row - 2][1] in detail for row, detail in found.items())
    assert Judgement.objects.get().skip_reason == "distressing"
    sheet.tab.delete_rows(14)
    assert upload(campaign, sheet.saved())["saved"] == 1
    assert Answer.objects.get(not_applicable=True).judgement.comment == "Fine"


def test_sorting_only_some_columns_stores_no_score_for_another_text(make_campaign, upload):
    sheet = sheet_for(invite_judge(campaign := make_campaign(3, preset="da")))
    meant = {text: 10 * index for index, text in enumerate(sheet.column("#translation"))}
    for index in range(9):
        sheet.fill(index, score=10 * index)
    sheet.sort("score", only=["#original", "#translation", "score"])
    assert len(problems(upload(campaign, sheet.saved()))) == 8
    assert len(scores()) == 1
    assert scores().items() <= meant.items()


def test_sheets_take_seats_and_by_default_an_even_share(make_campaign, phone_for, researcher):
    campaign = make_campaign(6)
    first, second, phone = invite_judge(campaign), invite_judge(campaign), phone_for(campaign)
    shared = [set(sheet_for(judge).column("#translation")) for judge in (first, first, second)]
    assert shared[0] == shared[1]
    assert (len(shared[0]), len(shared[2]), shared[0] & shared[2]) == (6, 6, set())
    assert len(phone.finish()) == 6
    url = f"/campaigns/{campaign.pk}/judges/{phone.judge.pk}/offline/"
    assert "No work is free for J03" in researcher.post(url, {"days": 7, "sheet": ""}).text


def test_a_budget_bounds_the_sheet(make_campaign):
    campaign = make_campaign(30, preset="da", budget=12)
    assert 0 < len(sheet_for(invite_judge(campaign), 2000).rows) <= 12


def test_a_sheet_belongs_to_one_judge_and_one_campaign(make_campaign, upload):
    campaign = make_campaign(1, preset="da", judges_per_item=2)
    one, two = (sheet_for(invite_judge(campaign)).fill(0, score=1) for _ in "12")
    assert "not made for" in problems(upload(make_campaign(1), one.saved()))[None]
    one.tab.append([cell.value for cell in two.tab[2]])
    assert "rows of J01 and J02" in problems(upload(campaign, one.saved()))[None]
    campaign.criteria.update(maximum=10)
    assert "scales have changed" in problems(upload(campaign, two.saved()))[None]
    assert not Judgement.objects.exists()


def test_a_text_corrected_meanwhile_keeps_the_rating_of_what_was_shown(make_campaign, upload):
    sheet = sheet_for(invite_judge(campaign := make_campaign(1, preset="da")))
    correct(campaign.dataset, [Change(campaign.dataset.segments.get().pk, "source", "အသစ်။")], by="")
    assert upload(campaign, sheet.fill(0, score=5).saved())["saved"] == 1
    assert Judgement.objects.get().item.kind == "withdrawn"


@pytest.mark.parametrize(
    "options", [{"preset": "esa"}, {"preset": "ranking"}, {"fluency_first": True}]
)
def test_a_protocol_that_a_sheet_cannot_follow_gets_none(make_campaign, api, options):
    judge = invite_judge(campaign := make_campaign(1, **options))
    response = api.post(f"/api/v1/campaigns/{campaign.pk}/judges/{judge.pk}/sheet/")
    assert (response.status_code, Assignment.objects.count()) == (400, 0)
    assert "A sheet" in response.text


def test_entries_go_with_their_judge_or_campaign(make_campaign):
    campaign = make_campaign(1, judges_per_item=3)
    judges = [invite_judge(campaign) for _ in range(3)]
    for judge in judges:
        sheet_for(judge)
    erase_judge(judges[0])
    erase_judge(judges[1], keep_ratings=True)
    assert SheetEntry.objects.count() == 3
    delete_campaign(campaign)
    assert not SheetEntry.objects.exists()


def test_a_screen_of_several_translations_has_a_row_for_each(make_campaign, upload):
    campaign = make_campaign(2, preset="da", systems_per_screen=3)
    sheet = sheet_for(invite_judge(campaign))
    assert sheet.column("#") == [1, 1, 1, 2, 2, 2]
    meant = {text: index for index, text in enumerate(sheet.column("#translation")[:3])}
    for index in range(5):
        sheet.fill(index, score=index)
    outcome = upload(campaign, sheet.sort("#translation").saved())
    assert list(problems(outcome).values()) == ["All 3 rows with its number need their scores."]
    assert scores() == meant


def test_sheets_go_from_round_to_round_until_the_best_is_found(make_campaign, upload):
    campaign = make_campaign(150, preset="da", budget=450, aim="best", overlap=0)
    judge, sent = invite_judge(campaign), []
    with pytest.raises(InputError, match="found its best system"):
        for _ in range(20):
            sheet = sheet_for(judge, 2000)
            for index, text in enumerate(sheet.column("#translation")):
                sheet.fill(index, score=40 * int(text[-2]) + index % 7)
            sent.append(upload(campaign, sheet.saved())["saved"])
    assert sum(sent) == campaign.items.count() < 450
    assert len(sent) == campaign.rounds.count()


@pytest.mark.parametrize("is_dated", [True, False])
def test_a_sheet_that_repeats_the_phones_answers_reports_no_conflict(
    make_campaign, phone_for, upload, is_dated
):
    phone = phone_for(campaign := make_campaign(1, preset="da"))
    sheet = sheet_for(phone.judge).fill(0, score=90).fill(1, score=90)
    for item in phone.take(3):
        phone.send(item, [{"criterion": "score", "value": 90}])
    outcome = upload(campaign, sheet.saved_at(hours_ago(12)) if is_dated else sheet.as_csv())
    assert (outcome["problems"], outcome["notes"]) == ([], [])
    assert list(scores().values()) == [90] * 3


def test_a_sheet_keeps_the_time_and_the_report_that_a_phone_gave(make_campaign, phone_for, upload):
    phone = phone_for(campaign := make_campaign(1, systems=["A"], preset="da"))
    sheet, answers = sheet_for(phone.judge), [{"criterion": "score", "value": 90}]
    phone.send(phone.take()[0], answers, active_ms=60_000, reports_reference=True, made_at=1)
    upload(campaign, sheet.fill(0, score=20).as_csv())
    current = Judgement.objects.get(is_current=True, answers__value=20)
    assert (current.active_ms, current.reports_reference) == (60_000, True)


def test_the_letter_wa_is_read_as_the_zero_that_it_looks_like(make_campaign, upload):
    sheet = sheet_for(invite_judge(campaign := make_campaign(1, preset="da")))
    for index, typed in enumerate(["၇\u101d", "၁\u101d\u101d", "\u101d"]):
        sheet.fill(index, score=typed)
    assert not upload(campaign, sheet.saved())["problems"]
    assert scores() == dict(zip(sheet.column("#translation"), [70, 100, 0], strict=True))


def test_a_deleted_segments_rows_are_not_blamed_on_the_judge(make_campaign, upload):
    sheet = sheet_for(invite_judge(campaign := make_campaign(2, preset="da")))
    for index in range(6):
        sheet.fill(index, score=50)
    first = campaign.dataset.segments.first()
    change_segments(campaign.dataset, [first], "delete", by="me", confirmed=0)
    outcome = upload(campaign, sheet.saved())
    assert outcome["saved"] == 3
    assert ["deleted" in detail for detail in problems(outcome).values()] == [True] * 3


@pytest.mark.parametrize(
    "form",
    [None, "xlsx", "ods", "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,,,2"],
)
def test_a_score_typed_as_a_percentage_is_what_the_judge_saw(make_campaign, upload, tmp_path, form):
    sheet = sheet_for(invite_judge(campaign := make_campaign(2, preset="da")))
    typed = [(1, "0%"), (1, "0.0%"), (0.57, "0%"), (1, "General"), (1, '0"%"'), (0, "0%")]
    for row, (value, number_format) in zip(sheet.rows, typed, strict=True):
        row["score"].value, row["score"].number_format = value, number_format
    data = sheet.saved()
    data = saved_by_libreoffice(data, tmp_path, form).read_bytes() if form else data
    assert not upload(campaign, data)["problems"]
    assert scores() == dict(zip(sheet.column("#translation"), [100, 100, 57, 1, 1, 0], strict=True))


def test_a_percentage_is_no_point_on_another_scale(make_campaign, upload):
    sheet = sheet_for(invite_judge(campaign := make_campaign(1)))
    sheet.fill(0, adequacy=1, fluency=5, context=5).rows[0]["adequacy"].number_format = "0%"
    assert "not “100%”" in problems(upload(campaign, sheet.saved()))[2]


@pytest.mark.parametrize(("cell", "tag"), [("D1", "score"), ("E1", "#skip"), ("F1", "#comment")])
def test_answers_under_a_changed_header_are_not_dropped(make_campaign, upload, cell, tag):
    sheet = sheet_for(invite_judge(campaign := make_campaign(1, preset="da")))
    sheet.fill(0, score=5, comment="Odd").fill(1, skip="other").tab[cell] = "Mine"
    assert f"must end with [{tag}]" in problems(upload(campaign, sheet.saved()))[None]
    assert not Judgement.objects.exists()


def test_a_tab_without_its_headers_is_not_passed_over(make_campaign, upload):
    sheet = sheet_for(invite_judge(campaign := make_campaign(1, preset="da")))
    sheet.book.copy_worksheet(sheet.tab)
    sheet.fill(0, score=5).tab.delete_rows(1)
    assert "lost its row of headers" in problems(upload(campaign, sheet.saved()))[None]
