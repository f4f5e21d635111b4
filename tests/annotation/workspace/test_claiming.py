from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from annotation.campaigns.changing import change_settings
from annotation.judges.inviting import invite_judges, revoke_link, set_open_link
from annotation.models import Assignment, Campaign, Judgement, Passage
from annotation.seats import recount_seats, release_seats


def pass_time(hours):
    Assignment.objects.update(lease_until=F("lease_until") - timedelta(hours=hours))


def keys(items):
    return {item["key"] for item in items}


def in_threads(work, arguments):
    def run(argument):
        try:
            return work(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(run, arguments))


def test_one_judge_gets_every_version_of_a_passage_and_the_same_order_on_return(
    make_campaign, phone_for
):
    phone = phone_for(make_campaign(passage_length=2))
    items = phone.take()
    assert sorted(Counter(item["source"] for item in items).values()) == [3, 3]
    phone.answer(items[:2])
    assert phone.take() == items[2:]


def test_what_the_browser_already_has_is_not_sent_again(make_campaign, phone_for):
    phone = phone_for(make_campaign())
    [held] = phone.sync(want=1)["held"]
    reply = phone.sync(want=6, have={held: 3})
    assert [passage["id"] for passage in reply["passages"]] == reply["held"][1:]
    assert len(phone.sync(have={held: 2})["passages"]) == 2


@pytest.mark.django_db(transaction=True)
def test_judges_of_one_variety_never_race_into_the_same_passage(make_campaign, phone_for):
    campaign = make_campaign(16, judges_per_item=2, varieties=["literary", "spoken"])
    phones = [phone_for(campaign, tags={"variety": "spoken"}) for _ in range(6)]
    done = in_threads(lambda phone: phone.finish(), phones)
    assert Counter(Counter(item["key"] for items in done for item in items).values()) == {1: 48}


@pytest.mark.django_db(transaction=True)
def test_judges_at_work_together_fill_every_seat_and_overfill_none(make_campaign, phone_for):
    campaign = make_campaign(24, judges_per_item=3)
    phones = [phone_for(campaign) for _ in range(8)]
    done = in_threads(lambda n: phones[n].finish(want=[1, 200][n % 2]), range(8))
    assert Counter(Counter(item["key"] for items in done for item in items).values()) == {3: 72}
    assert Judgement.objects.filter(is_extra=False).count() == 216
    assert not Passage.objects.filter(free_seats__gt=0).exists()
    assert not Assignment.objects.filter(finished_at=None).exists()


@pytest.mark.django_db(transaction=True)
def test_one_request_sent_many_times_at_once_saves_and_claims_once(make_campaign, phone_for):
    phone = phone_for(make_campaign())
    judgements = [phone.judgement(item) for item in phone.take()]
    copies = [type(phone)(phone.judge) for _ in range(6)]
    replies = in_threads(lambda copy: copy.sync(*judgements, want=3), copies)
    statuses = Counter(receipt["status"] for reply in replies for receipt in reply["receipts"])
    assert statuses == {"saved": 3, "duplicate": 15}
    assert (Judgement.objects.count(), Assignment.objects.count()) == (3, 2)


def test_fetching_ahead_leaves_every_other_judge_a_share(make_campaign, phone_for):
    campaign = make_campaign(20)
    phones = [phone_for(campaign) for _ in range(4)]
    assert [len(phone.take(200)) // 3 for phone in phones] == [5, 5, 5, 5]


def test_every_judge_holds_200_items_where_their_share_is_that_large(make_campaign, phone_for):
    campaign = make_campaign(201)
    phones = [phone_for(campaign) for _ in range(3)]
    assert [len(phone.take(200)) for phone in phones] == [201, 201, 201]


def test_spare_work_moves_to_an_idle_judge_only_once_it_is_given_back(make_campaign, phone_for):
    campaign = make_campaign(6)
    first = phone_for(campaign)
    alone = first.sync(want=200)
    assert (len(alone["held"]), alone["spare"]) == (6, [])
    late = phone_for(campaign)
    spare = first.sync(want=200)["spare"]
    assert (spare, late.take(200)) == (alone["held"][3:], [])
    after = first.sync(want=200, give_back=[alone["held"][0], *spare])
    assert (after["held"], after["spare"]) == (alone["held"][:3], [])
    assert late.sync(want=200)["held"] == spare


@pytest.mark.parametrize("ids", [["1"], [2**70], [True], 3])
def test_only_passage_ids_can_be_given_back(make_campaign, phone_for, ids):
    assert phone_for(make_campaign()).post({"give_back": ids}).status_code == 400


def test_there_is_no_limit_where_every_judge_has_a_seat_of_their_own(make_campaign, phone_for):
    campaign = make_campaign(70, judges_per_item=2)
    phones = [phone_for(campaign), phone_for(campaign)]
    assert [len(phone.take(200)) for phone in phones] == [201, 201]


def test_an_open_link_keeps_work_for_judges_yet_to_come(make_campaign, phone_for):
    campaign = make_campaign(20)
    set_open_link(campaign, 5)
    assert len(phone_for(campaign).take(200)) == 4 * 3


def test_saving_for_offline_takes_more_than_a_share_and_keeps_it_for_two_days(
    make_campaign, phone_for
):
    campaign = make_campaign(72)
    traveller, *others = [phone_for(campaign) for _ in range(4)]
    assert len(traveller.take(200)) == 18 * 3
    assert len(traveller.take(200, offline=True)) == 201
    pass_time(47)
    assert len(others[0].finish()) == 5 * 3


def test_work_fetched_ahead_goes_to_an_idle_judge_after_eight_silent_hours(
    make_campaign, phone_for
):
    campaign = make_campaign(6)
    absent, keen = phone_for(campaign), phone_for(campaign)
    held = absent.take(200)
    assert (len(held), len(keen.finish())) == (9, 9)
    pass_time(7)
    assert keen.take() == []
    pass_time(2)
    assert keys(keen.finish()) == keys(held[3:])
    assert absent.take(200) == held[:3]


def test_the_lease_on_work_fetched_ahead_runs_from_the_last_contact(make_campaign, phone_for):
    campaign = make_campaign()
    first = phone_for(campaign)
    held = first.take(200)
    pass_time(7)
    first.answer(held[:1])
    pass_time(7)
    assert phone_for(campaign).take() == []


def test_a_judge_invited_later_takes_nothing_from_one_who_is_rating_offline(
    make_campaign, phone_for
):
    campaign = make_campaign()
    offline = phone_for(campaign)
    held = offline.take(200)
    assert (len(held), phone_for(campaign).finish()) == (12, [])
    offline.answer(held)
    assert Counter(Judgement.objects.values_list("is_extra", flat=True)) == {False: 12}


def test_a_researcher_who_tried_the_campaign_leaves_the_rest_to_those_they_invite(
    make_campaign, phone_for, django_user_model
):
    campaign = make_campaign()
    own = phone_for(campaign, user=django_user_model.objects.first())
    held = own.take(200)
    [judge] = invite_judges(campaign, ["Su"])
    assert keys(type(own)(judge).finish()) == keys(held[3:])
    assert own.finish() == held[:3]


def test_fewer_judges_per_item_holds_for_work_that_was_only_fetched(make_campaign, phone_for):
    campaign = make_campaign(judges_per_item=2)
    first, second = phone_for(campaign), phone_for(campaign)
    assert len(first.take(200)) == len(second.take(200)) == 12
    change_settings(campaign, judges_per_item=1)
    assert (len(second.take(200)), len(first.finish())) == (3, 12)
    pass_time(49)
    assert phone_for(campaign).take() == []


def test_a_lapsed_seat_stays_with_its_judge_while_other_work_is_free(make_campaign, phone_for):
    campaign = make_campaign(2)
    slow, other = phone_for(campaign), phone_for(campaign)
    items = slow.take()
    pass_time(49)
    assert not keys(other.take()) & keys(items)
    slow.answer(items)
    assert not Judgement.objects.filter(is_extra=True).exists()


def test_work_that_arrives_after_the_seat_was_taken_is_kept_as_extra(make_campaign, phone_for):
    campaign = make_campaign(1)
    slow, other = phone_for(campaign), phone_for(campaign)
    items = slow.take()
    slow.answer(items[:1])
    assert other.take() == []
    pass_time(49)
    assert keys(other.finish()) == keys(items)
    slow.answer(items[1:])
    stored = Counter(Judgement.objects.values_list("judge", "is_extra"))
    assert stored == {(slow.judge.pk, True): 3, (other.judge.pk, False): 3}


def test_working_renews_the_lease(make_campaign, phone_for):
    campaign = make_campaign(1)
    slow, other = phone_for(campaign), phone_for(campaign)
    items = slow.take()
    pass_time(49)
    slow.answer(items[:1])
    assert other.take() == []


def test_a_revoked_judges_seat_goes_to_one_who_had_passed_it(make_campaign, phone_for):
    campaign = make_campaign(3)
    gone, other = phone_for(campaign), phone_for(campaign)
    items = gone.take()
    assert len(other.finish()) == 6
    revoke_link(gone.judge)
    assert gone.post({}).status_code == 401
    assert keys(other.finish()) == keys(items)


def test_a_judge_who_gets_a_released_seat_back_carries_on(make_campaign, phone_for):
    phone = phone_for(make_campaign(1))
    items = phone.take()
    phone.answer(items[:1])
    assert release_seats(phone.judge) == 1
    assert Judgement.objects.get().is_extra
    assert phone.finish() == items[1:]
    assert Judgement.objects.filter(is_extra=False).count() == 3


def test_more_seats_go_to_other_judges_and_never_twice_to_one(make_campaign, phone_for):
    campaign = make_campaign(2)
    first, second = phone_for(campaign), phone_for(campaign)
    assert (len(first.finish()), len(second.finish())) == (6, 0)
    Campaign.objects.update(judges_per_item=2)
    recount_seats(campaign)
    assert (len(first.finish()), len(second.finish())) == (0, 6)


def test_an_excluded_judge_takes_no_more_seats(make_campaign, phone_for):
    assert phone_for(make_campaign(), is_excluded=True).take() == []


@pytest.mark.parametrize(
    "texts", [{}, {"consent_text": "", "burmese": {"consent_text": "သဘောတူလား"}}]
)
def test_no_work_is_given_before_consent(make_campaign, phone_for, texts):
    phone = phone_for(make_campaign(**texts))
    assert phone.sync(want=3, consent=False)["state"] == "consent"
    assert not Assignment.objects.exists()
    phone.sync()
    assert len(phone.take(consent=False)) == 3


def test_empty_consent_texts_ask_nothing(make_campaign, phone_for):
    campaign = make_campaign(consent_text="", burmese={"consent_text": "", "instructions": "ဖတ်ပါ"})
    assert len(phone_for(campaign).take(consent=False)) == 3


def test_a_cycle_takes_few_queries_and_none_reads_a_whole_table(make_campaign, phone_for):
    phone = phone_for(make_campaign(30))
    judgements = [phone.judgement(item) for item in phone.take()]
    with CaptureQueriesContext(connection) as captured:
        assert len(phone.sync(*judgements, want=3)["held"]) == 1
    statements = [query["sql"] for query in captured if "SAVEPOINT" not in query["sql"]]
    assert len(statements) <= 15
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            plans = [
                step[-1]
                for statement in statements
                if statement.lstrip().startswith(("SELECT", "UPDATE"))
                for step in cursor.execute(f"EXPLAIN QUERY PLAN {statement}").fetchall()
            ]
        assert not [step for step in plans if step.startswith("SCAN")]
        assert any("passages_with_a_free_seat" in step for step in plans)
        by_one_broad_column = [s for s in plans if s.endswith(("(judge_id=?)", "(system_id=?)"))]
        assert not by_one_broad_column
