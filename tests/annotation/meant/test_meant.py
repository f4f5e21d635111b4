"""Every sentence and verdict here is model-written, and each score can be worked by hand."""

import io
import zipfile

import pytest
from django.core.management import call_command
from django.urls import reverse

from annotation.campaigns.creating import create_campaign
from annotation.campaigns.growing import add_systems
from annotation.corrections.texts import correct
from annotation.judges.inviting import invite_judge
from annotation.offline.sheet_layout import why_no_sheet
from annotation.rubrics.editing import edit_criterion
from annotation.workspace.history import recent_answers
from annotation.workspace.scripted import claim_items, rate_all, record
from annotation.workspace.syncing import sync
from corpora.corrections import Change
from corpora.formats.files import InputFile
from evaluation.exports.descriptions import offered_tables
from evaluation.exports.registry import build_table
from evaluation.report.archive import report_download
from ground.errors import InputError
from tests.support.campaigns import add_system, scoring, screen_of
from tests.support.importing import import_ratings
from tests.support.results import by, rows

SOURCE = "မနေ့က ခွေးက လူကို ကိုက်တယ်။"
MARKS = [("event", "ကိုက်တယ်"), ("who", "ခွေးက"), ("what", "လူကို"), ("when", "မနေ့က")]
C, P, W, M = "correct", "partial", "wrong", "missing"
# Each has a translation, its verdicts in the order of the marks, what it added, and its score.
CASES = {
    "Faithful": ("The dog bit the man yesterday.", [C, C, C, C], [], 100),
    "Exchanged": ("The man bit the dog yesterday.", [C, W, W, C], [], 50),
    "Vague": ("An animal bit the man.", [C, P, C, M], [], 500 / 7),
    "Padded": ("The dog bit the man yesterday at home.", [C] * 4, [("where", "at home")], 800 / 9),
    "Empty": ("", [M, M, M, M], [], 0),
}
SCORES = {name: pytest.approx(case[3]) for name, case in CASES.items()}


def filler(whole, role, words, verdict):
    start = whole.index(words)
    end = start + len(words)
    return {"role": role, "verdict": verdict, "start": start, "end": end, "text": words}


def fillers(text, verdicts, added=()):
    marked = [filler(SOURCE, *mark, said) for mark, said in zip(MARKS, verdicts, strict=False)]
    return marked + [filler(text, *each, "added") for each in added]


def verdicts_on(item):
    text = screen_of(item).slots[0].text
    return {"meant": fillers(*next(case[:3] for case in CASES.values() if case[0] == text))}


def means(campaign):
    return {name: row.get("mean") for name, row in by("system", campaign, "scores").items()}


def exported(campaign, name):
    return list(build_table(campaign, name, {}).rows)


@pytest.fixture
def dataset(make_dataset):
    return make_dataset([SOURCE], (), {name: [case[0]] for name, case in CASES.items()})


@pytest.fixture
def campaign(dataset):
    return create_campaign(dataset, "Roles", preset="meant")


@pytest.fixture
def judge(campaign):
    judge = invite_judge(campaign)
    rate_all(judge, verdicts_on)
    return judge


def item_of(campaign, system):
    return campaign.items.get(candidates__system__name=system)


def test_the_scores_are_those_worked_by_hand(campaign, judge):
    assert means(campaign) == SCORES
    assert {row["system"]: row["score"] for row in exported(campaign, "ratings")} == SCORES
    wholes = {row["system"]: row for row in rows(campaign, "roles") if row["role"] == "all"}
    assert {name: row["f"] for name, row in wholes.items()} == SCORES
    assert (wholes["Vague"]["precision"], wholes["Vague"]["recall"]) == (250 / 3, 62.5)
    assert (wholes["Padded"]["precision"], wholes["Padded"]["recall"]) == (80, 100)


def test_the_results_name_the_roles_that_each_system_loses(campaign, judge):
    table = rows(campaign, "roles")
    lost = {(r["system"], r["role"]): r["lost_share"] for r in table if r["system"] != "Empty"}
    assert {place: share for place, share in lost.items() if share} == {
        ("Exchanged", "who"): 1,
        ("Exchanged", "what"): 1,
        ("Exchanged", "all"): 0.5,
        ("Vague", "who"): 0.5,
        ("Vague", "when"): 1,
        ("Vague", "all"): 0.375,
    }
    assert [(r["system"], r["role"]) for r in table if r["added"]] == [
        ("Padded", "where"),
        ("Padded", "all"),
    ]
    assert (
        "Exchanged lost 50% of the 4 events and roles that judges marked, and added 0. Its largest "
        "losses were of “who” (100% of 1) and “what” (100% of 1)."
    ) in [cell for row in exported(campaign, "answers") for cell in row.values()]


def test_a_wrong_filler_costs_as_much_as_a_missing_and_an_added_one(campaign, judge):
    added = [("who", "The man"), ("what", "the dog")]
    given = fillers(CASES["Exchanged"][0], [C, M, M, C], added)
    record(judge, item_of(campaign, "Exchanged"), {"meant": given})
    assert means(campaign)["Exchanged"] == 50


def test_the_same_words_can_play_a_role_in_two_events(make_dataset):
    source = "She came and left."
    campaign = create_campaign(make_dataset([source], (), {"A": ["x"]}), "Two", preset="meant")
    marks = [("event", "left", M), ("who", "She", M), ("event", "came", C), ("who", "She", C)]
    given = [filler(source, *mark) for mark in marks]
    judge = invite_judge(campaign)
    rate_all(judge, lambda item: {"meant": given})
    assert means(campaign) == {"A": pytest.approx(200 / 3)}
    assert recent_answers(judge, 1)[0]["judgement"]["answers"][0]["roles"] == given
    listed = [
        (r["event"], r["role"], r["text"], r["verdict"]) for r in exported(campaign, "fillers")
    ]
    assert listed == [(event, *mark) for event, mark in zip((1, 1, 2, 2), marks, strict=True)]


EVENT, WHO = fillers("", [C, C])


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ([], "must begin with an event"),
        ([WHO, EVENT], "must begin with an event"),
        ([EVENT | {"verdict": "added"}], "must begin with an event"),
        ([EVENT, WHO, WHO], "twice"),
        ([EVENT, WHO | {"role": "whence"}], "takes only these roles"),
        ([EVENT | {"verdict": "fine"}], "must be one of"),
        ([EVENT | {"verdict": None}], "required"),
        ([EVENT | {"end": 99}], "within its text"),
        ([EVENT, WHO | {"verdict": "added"}], "do not hold its text"),
    ],
)
def test_an_answer_that_cannot_be_scored_is_refused(campaign, given, problem):
    judge = invite_judge(campaign)
    claim_items(judge)
    with pytest.raises(InputError, match=problem):
        record(judge, item_of(campaign, "Faithful"), {"meant": given})


def test_unlike_marks_are_pointed_out(campaign, judge):
    def notes():
        return " ".join(build_table(campaign, "roles", {}).notes)

    assert "same marks" not in notes()
    record(judge, item_of(campaign, "Faithful"), {"meant": None})
    assert "In 1 segment, a judge did not use the same marks" in notes()
    assert "Faithful" not in by("system", campaign, "roles")


def marks_sent(judge):
    passages = sync(judge.token, {"want": 9, "consent": True})["passages"]
    screens = [screen for passage in passages for screen in passage["items"]]
    return [[(each["role"], each["text"]) for each in s.get("marked", ())] for s in screens]


def test_marks_are_reused_after_a_correction_unless_the_source_changed(dataset, campaign, judge):
    segment, system = dataset.segments.get(), dataset.systems.get(name="Exchanged")
    correct(dataset, [Change(segment.id, "translation", "A dog bit.", system.id)], by="owner")
    assert "Exchanged" not in by("system", campaign, "roles")
    assert [r["score"] for r in exported(campaign, "withdrawn")] == [50]
    assert marks_sent(judge) == [MARKS]

    correct(dataset, [Change(segment.id, "source", f"ဪ {SOURCE}")], by="owner")
    assert rows(campaign, "roles") == []
    assert marks_sent(judge) == [[]] * 5

    correct(dataset, [Change(segment.id, "source", SOURCE)], by="owner")
    assert by("system", campaign, "roles")["Vague"]["f"] == SCORES["Vague"]


def test_a_later_system_comes_with_only_the_judges_own_marks(dataset):
    campaign = create_campaign(dataset, "Pair", preset="meant", judges_per_item=2)
    first, second = invite_judge(campaign), invite_judge(campaign)
    rate_all(first, verdicts_on)
    add_systems(campaign, [add_system(dataset, "Late", ["A dog bit."])])
    assert marks_sent(first) == [MARKS]
    assert marks_sent(second) == [[]] * 6


def test_rounds_find_the_best_system_within_a_budget(make_dataset):
    systems = {name: [CASES[name][0]] * 60 for name in ("Faithful", "Exchanged", "Vague")}
    dataset = make_dataset([SOURCE] * 60, (), systems)
    campaign = create_campaign(dataset, "Best", preset="meant", budget=90, aim="best", overlap=0)
    assert 0 < rate_all(invite_judge(campaign), verdicts_on) <= 90
    assert means(campaign) == {name: SCORES[name] for name in systems}
    campaign.refresh_from_db()
    assert campaign.settled_at


def test_what_cannot_work_is_refused(dataset, campaign):
    for setting in ({"systems_per_screen": 2}, {"passage_per_page": True}):
        with pytest.raises(InputError, match="one translation at a time"):
            create_campaign(dataset, "Columns", preset="meant", **setting)
    assert "Who did what to whom" in why_no_sheet(campaign)
    with pytest.raises(InputError, match="are taken"):
        edit_criterion(campaign.criteria.get(), options=[{"key": "event", "name": "Verb"}])


def test_the_exported_ratings_import_to_the_same_results(campaign, judge, api, project, tmp_path):
    record(judge, item_of(campaign, "Empty"), {"meant": None})
    content = api.get(f"/api/v1/campaigns/{campaign.pk}/tables/ratings.csv").getvalue()
    copy = import_ratings(project, InputFile("ratings.csv", content), "Copy").campaign
    assert means(copy) == means(campaign) == SCORES | {"Empty": None}
    assert sorted(map(str, rows(copy, "roles"))) == sorted(map(str, rows(campaign, "roles")))
    assert exported(copy, "fillers") == exported(campaign, "fillers")
    with pytest.raises(InputError, match="as Daing exported them"):
        import_ratings(
            project, InputFile("ratings.csv", content.replace(b"partial", b"so-so")), "Bad"
        )


def test_a_backup_keeps_every_verdict(transactional_db, campaign, judge, cli, tmp_path):
    before = exported(campaign, "fillers")
    cli("backup", tmp_path / "backup.zip")
    call_command("flush", interactive=False)
    cli("restore", tmp_path / "backup.zip")
    assert len(before) == 21
    assert exported(campaign, "fillers") == before


def test_two_judges_give_every_table_and_page(make_dataset, project, owner, client):
    systems = {name: [case[0]] * 6 for name, case in CASES.items()}
    dataset = make_dataset([SOURCE] * 6, [CASES["Faithful"][0]] * 6, systems)
    campaign = create_campaign(dataset, "Two", preset="meant", judges_per_item=2, repeat_share=0.2)
    rate_all(invite_judge(campaign), verdicts_on)

    def stricter(item):
        event, *rest = verdicts_on(item)["meant"]
        return {"meant": None if item.segment.key == "1" else [event | {"verdict": M}, *rest]}

    rate_all(invite_judge(campaign), stricter)
    other = create_campaign(dataset, "Scores", preset="da")
    scoring(other, 70)
    event = next(r for r in rows(campaign, "roles") if r["role"] == "event")
    assert (event["marked"], event["missing"]) == (11, 5)
    assert event["ci_low"] < event["lost_share"] == pytest.approx(5 / 11)
    for offer in offered_tables(campaign):
        exported(campaign, offer.name)
    assert {row["below"] for row in rows(campaign, "reliability")} == {50}

    client.force_login(owner)

    def page(name, subject):
        response = client.get(reverse(name, args=[subject.pk]))
        assert response.status_code == 200
        return response.content.decode()

    assert "ကိုက်တယ်</mark> missing event" in page("campaign-adjudication", campaign)
    assert "MEANT" in page("campaign-results-agreement", campaign)
    assert "Share lost" in page("project-overview-roles", project)
    assert ">Roles<" in page("campaign-results", campaign)
    assert ">Roles<" not in page("campaign-results", other)
    report = zipfile.ZipFile(io.BytesIO(b"".join(report_download(campaign, {}).chunks)))
    assert "Lo and Wu" in report.read("methods.txt").decode()
    assert {"tables/csv/roles.csv", "data/fillers.csv"} <= set(report.namelist())


def test_the_planner_turns_hours_into_a_budget(dataset, cli):
    options = "--project", "Study", "--preset", "meant", "--judges", "1", "--hours", "1"
    cli("campaign", "create", "Planned", "--dataset", dataset.name, *options)
    campaign = dataset.campaigns.get()
    assert campaign.budget and rate_all(invite_judge(campaign), verdicts_on) == len(CASES)
