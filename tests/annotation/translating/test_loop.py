"""The sentences here are model-written."""

import json
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from annotation.campaigns.creating import create_campaign
from annotation.campaigns.deleting import delete_campaign
from annotation.campaigns.growing import add_segments, clone_campaign
from annotation.corrections.texts import correct
from annotation.drafts import Loop
from annotation.judges.erasing import erase_judge
from annotation.judges.inviting import invite_judge
from annotation.judges.managing import set_excluded
from annotation.models import Assignment, Draft, Item
from annotation.rubrics.editing import add_criterion
from annotation.translating.advancing import set_accepted
from annotation.translating.reasons import REASONS
from annotation.translating.standing import standings
from annotation.workspace.scripted import claim_items, record
from annotation.workspace.syncing import sync
from corpora.checks.registry import CHECKS
from corpora.corrections import About, Change
from corpora.models import Reference, Segment
from evaluation.exports.data_card import write_test_set
from evaluation.scoring.learning import teachers
from ground.errors import InputError
from ground.jobs.models import Job
from ground.jobs.workers import run_due_jobs

SOURCE = "The committee will meet again next week to discuss the new hospital in 12 towns."
MACHINE = (
    "Das Komitee wird sich nächste Woche wieder treffen, um das neue Spital in 12 Orten zu bereden."
)
GOOD = "Kommende Woche berät der Ausschuss erneut über das neue Krankenhaus in 12 Städten."
BETTER = "In der kommenden Woche berät der Ausschuss über das neue Krankenhaus in 12 Städten."
WRONG_NUMBER = GOOD.replace("12", "13")


class Team:
    """A campaign of one segment, with a translator and a rater. Jobs run after each answer."""

    def __init__(self, dataset, **loop):
        self.campaign = create_campaign(dataset, "Loop", preset="translate", loop=loop)
        self.translator, self.rater = (invite_judge(self.campaign) for _ in range(2))

    def answer(self, judge, values, item=None, **details):
        [item] = [item] if item else claim_items(judge)
        record(judge, item, values, **details)
        self.follow()
        return item

    def follow(self):
        run_due_jobs()
        assert not Job.objects.filter(state="failed").values_list("message")

    def write(self, text, item=None):
        return self.answer(self.translator, {"translation": text}, item)

    def rate(self, score, item=None, errors=(), **details):
        return self.answer(self.rater, {"score": score, "errors": errors}, item, **details)

    def change(self, about, value):
        correct(self.campaign.dataset, [Change(Segment.objects.get().id, about, value)], by="me")
        self.follow()

    def screen(self, judge):
        return sync(judge.token, {"want": 1, "consent": True})["passages"][0]["items"][0]

    def state(self):
        [standing] = standings(self.campaign)
        return standing.stage, *(step.outcome for step in standing.steps)


def references():
    return list(Reference.objects.in_use().values_list("text", flat=True))


@pytest.fixture
def dataset(make_dataset):
    languages = {"source_language": "en", "target_language": "de"}
    return make_dataset([SOURCE], systems={"Secret-MT": [MACHINE]}, **languages)


@pytest.fixture
def team(dataset):
    return Team(dataset)


def test_a_low_rating_goes_back_with_its_reasons_and_no_score(team):
    team.write(GOOD)
    assert claim_items(team.translator) == []
    team.rate(69, errors=["tense"], comment="It is in the future.")
    assert claim_items(team.rater) == []
    screen = team.screen(team.translator)
    own = screen.keys() - {"key", "ticket", "source", "before", "after"}
    assert {key: screen[key] for key in own} == {
        "writes": True,
        "slots": [{"text": GOOD, "before": [], "after": []}],
        "reasons": [("rated-low", "")],
        "tags": ["tense"],
        "comment": "It is in the future.",
    }
    assert references() == []
    team.write(BETTER)
    team.rate(70)
    assert team.state() == ("accepted", "rated-low", "passed")
    assert [(r.text, r.label, r.origin) for r in Reference.objects.all()] == [
        (BETTER, "reference", "translated")
    ]
    assert claim_items(team.translator) == claim_items(team.rater) == []


@pytest.mark.parametrize(("effort", "outcome"), [(1, "passed"), (5, "rated-low")])
def test_a_scale_on_which_lower_is_better_passes_a_low_number(team, effort, outcome):
    add_criterion(team.campaign, name="Effort", lower_is_better=True)
    team.write(GOOD)
    team.answer(team.rater, {"score": 90, "effort": effort})
    assert team.state()[1] == outcome


def test_a_screen_takes_only_its_own_answers(team):
    for values in (
        {"score": 100},
        {"translation": " "},
        {"translation": "a" * 10_001},
        {"translation": GOOD, "score": 100},
    ):
        with pytest.raises(InputError):
            team.answer(team.translator, values)
    team.write(GOOD)
    with pytest.raises(InputError):
        team.answer(team.rater, {"translation": GOOD})


def test_a_translator_may_stand_by_a_text_that_a_check_doubts(team):
    team.write(WRONG_NUMBER)
    assert team.screen(team.translator)["reasons"][0] == ("number", "13")
    team.write(WRONG_NUMBER)
    assert team.screen(team.rater)["reasons"][0] == ("number", "13")
    assert team.state() == ("to-rate", "failed-checks", "waiting")


def test_a_machines_output_never_passes_and_the_rounds_run_out(dataset, api):
    team = Team(dataset, rounds=2)
    team.write(MACHINE.replace("bereden", "besprechen"))
    screen = team.screen(team.translator)
    assert screen["reasons"] == [("near-machine", "")]
    assert "Secret" not in json.dumps(screen)
    team.write(MACHINE)
    assert team.state() == ("failed", "failed-checks", "failed-checks")
    assert claim_items(team.translator) == claim_items(team.rater) == references() == []

    [row] = api.get(reverse("api-drafts", args=[team.campaign.id])).json()["results"]
    address = reverse("api-draft-acceptance", args=[team.campaign.id, row["drafts"][1]["id"]])
    assert [api.put(address).status_code for _ in range(2)] == [204, 204]
    assert references() == [MACHINE]
    api.delete(address)
    assert references() == []


def test_a_researcher_accepts_a_draft_on_the_page_and_takes_it_back(team, researcher):
    team.write(WRONG_NUMBER)
    address = reverse("campaign-draft", args=[team.campaign.id, Draft.objects.get().id])
    page = researcher.post(f"{address}?stage=accepted", follow=True)
    assert "Take back the acceptance" in page.text
    assert (references(), claim_items(team.translator)) == ([WRONG_NUMBER], [])
    researcher.post(address, {"undo": ""})
    assert (references(), team.state()) == ([], ("returned", "failed-checks"))


def test_the_register_and_the_perplexity_are_checked(make_dataset):
    corpus = [f"သူ စာအုပ် {n} အုပ် ဝယ်တယ်။" for n in range(120)]
    chosen = make_dataset(corpus, name="Corpus")
    make_dataset(["မိုး ရွာသည်။", "မိုး ရွာသည်။ သည်"], name="Not chosen")
    dataset = make_dataset(["It rains."], source_language="en", target_language="my")
    team = Team(dataset, register="spoken", corpus=chosen.id)
    team.write("မိုး ရွာသည်။")
    team.write("သူ စာအုပ် ဝယ်တယ်။")
    first, second = Draft.objects.order_by("id")
    assert [flag["check"] for flag in first.flags] == ["perplexity", "register"]
    assert first.checks_not_run == ["near-machine"]
    assert "register" not in [flag["check"] for flag in second.flags]
    team.rate(90)
    assert Reference.objects.get().variety == "spoken"


def test_every_check_has_a_reason_for_the_translator():
    assert {name for name, check in CHECKS.items() if check.run} <= REASONS.keys()


def test_a_translator_gets_their_own_draft_neither_by_a_lapsed_lease_nor_by_a_skip(team):
    team.write(GOOD)
    [item] = claim_items(team.rater)
    Assignment.objects.update(lease_until=timezone.now() - timedelta(days=1))
    assert claim_items(team.translator) == []
    team.answer(team.rater, {}, item, skip_reason="unclear")
    assert claim_items(team.translator) == []
    team.answer(invite_judge(team.campaign), {"score": 80})
    assert references() == [GOOD]


def test_whoever_takes_over_a_returned_draft_writes_their_own(team):
    """Its first translator may be the one who rates what they send."""
    team.write(WRONG_NUMBER)
    team.answer(team.translator, {}, skip_reason="other")
    screen = team.screen(team.rater)
    assert (screen["writes"], screen["slots"][0]["text"]) == (True, "")
    assert not screen.get("reasons")
    team.answer(team.rater, {"translation": BETTER})
    assert team.screen(team.translator)["slots"][0]["text"] == BETTER


def test_a_rater_can_put_a_slip_right(team):
    team.write(GOOD)
    item = team.rate(10)
    [returned] = claim_items(team.translator)
    team.rate(100, item)
    assert (references(), claim_items(team.translator)) == ([GOOD], [])
    team.write(BETTER, returned)  # It was written offline meanwhile.
    assert (references(), team.state()) == ([GOOD], ("accepted", "passed", "out-of-turn"))
    team.rate(10, item)
    assert references() == []
    assert team.screen(team.translator)["writes"]


def test_a_rating_counts_only_for_the_text_that_was_rated(team):
    item = team.write(GOOD)
    [old] = claim_items(team.rater)
    team.write(BETTER, item)
    team.rate(100, old)
    assert (references(), team.state()) == ([], ("to-rate", "replaced", "waiting"))
    team.rate(100)
    assert references() == [BETTER]


@pytest.mark.parametrize("who", ["translator", "rater"])
def test_an_excluded_judges_work_is_done_again_until_they_are_restored(team, who):
    team.write(GOOD)
    team.rate(90)
    set_excluded(getattr(team, who), True)
    team.follow()
    other = invite_judge(team.campaign)
    assert references() == []
    assert team.screen(other).get("writes", False) == (who == "translator")
    set_excluded(getattr(team, who), False)
    team.follow()
    assert (references(), claim_items(other)) == ([GOOD], [])


@pytest.mark.parametrize("who", ["translator", "rater"])
def test_what_an_excluded_judge_skipped_still_goes_to_another(team, who):
    if who == "rater":
        team.write(GOOD)
    team.answer(getattr(team, who), {}, skip_reason="unclear")
    set_excluded(getattr(team, who), True)
    team.follow()
    [item] = claim_items(invite_judge(team.campaign))
    assert item.layout["writes"] == (who == "translator")


def test_erasing_a_translator_leaves_no_copy_of_their_text(team):
    team.write(GOOD)
    team.rate(90)
    erase_judge(team.translator, team.translator.pseudonym)
    assert references() == []
    assert "Ausschuss" not in str(list(Item.objects.values()))
    team.follow()
    team.answer(team.rater, {"translation": BETTER})
    assert claim_items(team.rater) == []
    assert team.state() == ("to-rate", "waiting")


def test_what_an_erased_rater_passed_is_rated_once_more(team):
    team.write(GOOD)
    team.rate(90)
    erase_judge(team.rater, team.rater.pseudonym)
    team.follow()
    assert references() == []
    team.answer(invite_judge(team.campaign), {"score": 80})
    assert (references(), claim_items(invite_judge(team.campaign))) == ([GOOD], [])


def test_a_corrected_source_is_translated_again_and_undoing_that_loses_nothing(team):
    team.write(GOOD)
    team.change(About.SET_ASIDE, "yes")
    assert claim_items(team.rater) == []
    team.change(About.SET_ASIDE, "")
    team.rate(90)
    team.change(About.SOURCE, "The committee will not meet.")
    assert references() == []
    assert team.screen(team.translator)["source"] == "The committee will not meet."
    team.change(About.SOURCE, SOURCE)
    assert (references(), claim_items(team.translator)) == ([GOOD], [])


def test_an_acceptance_holds_only_for_the_source_that_the_researcher_read(team, researcher):
    team.write(GOOD)
    address = reverse("campaign-draft", args=[team.campaign.id, Draft.objects.get().id])
    researcher.post(address)
    team.change(About.SOURCE, "The committee will not meet.")
    assert (references(), team.state()) == ([], ("to-translate", "void"))
    team.change(About.SOURCE, SOURCE)
    assert references() == [GOOD]

    team.change(About.SOURCE, SOURCE.replace("12", "twelve"))
    page = researcher.get(reverse("campaign-test-set", args=[team.campaign.id]))
    assert "Accept this draft" in page.text
    researcher.post(address)
    assert (references(), claim_items(team.translator)) == ([GOOD], [])


def test_the_same_text_from_a_second_tab_uses_no_round_and_loses_no_rating(team):
    first = team.write(WRONG_NUMBER)
    team.write(WRONG_NUMBER, first)
    assert team.state() == ("returned", "failed-checks")
    second = team.write(GOOD)
    [held] = claim_items(team.rater)
    team.answer(team.translator, {"translation": GOOD}, second, comment="Is it a hospital?")
    team.rate(90, held)
    team.write(GOOD, second)
    assert (references(), team.state()) == ([GOOD], ("accepted", "failed-checks", "passed"))


@pytest.mark.parametrize(
    ("source", "output", "compared"),
    [(SOURCE, MACHINE, "1"), (SOURCE, "", "none"), ("It meets in 12 towns.", MACHINE, "none")],
)
def test_the_card_claims_only_the_checks_and_ratings_that_were_made(
    make_dataset, source, output, compared
):
    dataset = make_dataset(
        [source], (), {"MT": [output]}, source_language="en", target_language="de"
    )
    Team(dataset).write(GOOD)
    set_accepted(Draft.objects.get(), "me")
    card = ZipFile(BytesIO(b"".join(write_test_set(dataset)))).read("README.md").decode()
    assert f"Drafts compared with a machine's output: {compared}\n" in card
    assert "A researcher accepted 1 translation, whatever the checks and ratings said." in card


def test_the_ratings_of_drafts_are_nothing_to_tune_on(team, dataset):
    assert not teachers(dataset)


def test_a_clone_writes_a_second_reference_and_deleting_a_campaign_keeps_its_own(team):
    team.write(GOOD)
    team.rate(90)
    first, team.campaign = team.campaign, clone_campaign(team.campaign, "Again")
    team.translator, team.rater = (invite_judge(team.campaign) for _ in range(2))
    team.write(BETTER)
    team.rate(90)
    delete_campaign(first, first.name)
    assert dict(Reference.objects.values_list("label", "text")) == {
        "reference": GOOD,
        "reference 2": BETTER,
    }


def test_the_api_starts_it_on_sources_alone_and_refuses_what_would_not_work(api, make_dataset):
    dataset = make_dataset(["က", "ခ", "ဂ"])
    address = reverse("api-dataset-campaigns", args=[dataset.id])
    asked = {"name": "Loop", "preset": "translate", "sample_size": 2}
    for wrong in (
        {"judges_per_item": 2},
        {"budget": 5},
        {"loop": {"corpus": 999}},
        {"loop": {"rounds": 0}},
        {"preset": "da", "loop": {}},
    ):
        assert api.post(address, asked | wrong).status_code == 400
    made = api.post(address, asked | {"loop": {"register": "formal"}}).json()
    assert made["loop"] == {"register": "formal", "rounds": 3, "pass_mark": 70, "corpus": None}
    campaign = dataset.campaigns.get()
    add_segments(campaign, None)
    assert [s.stage for s in standings(campaign)] == ["to-translate"] * 3
    assert campaign.items.count() == 3


def test_the_loop_goes_on_after_a_restore(transactional_db, team, cli, tmp_path):
    team.write(GOOD)
    cli("backup", tmp_path / "backup.zip")
    call_command("flush", interactive=False)
    cli("restore", tmp_path / "backup.zip")
    assert claim_items(team.translator) == []
    team.rate(90)
    assert references() == [GOOD]


def test_a_restore_gives_no_new_draft_the_id_of_an_erased_one(
    transactional_db, team, cli, tmp_path
):
    team.write(GOOD)
    team.rate(90)
    erase_judge(team.translator, team.translator.pseudonym)
    team.follow()
    cli("backup", tmp_path / "backup.zip")
    call_command("flush", interactive=False)
    cli("restore", tmp_path / "backup.zip")
    team.answer(invite_judge(team.campaign), {"translation": BETTER})
    assert (team.state(), references()) == (("to-rate", "waiting"), [])


def test_no_page_of_the_campaign_fails(team, researcher):
    team.write(GOOD)
    team.rate(90)
    names = "judges results exports settings add practice rubric adjudication test-set"
    pages = [reverse(f"campaign-{name}", args=[team.campaign.id]) for name in names.split()]
    pages += [reverse("campaign", args=[team.campaign.id])]
    pages += [reverse(n, args=[team.campaign.project_id]) for n in ("project", "project-overview")]
    pages += [reverse("campaign-judge", args=[team.campaign.id, team.rater.id])]
    pages += [reverse("segment", args=[Reference.objects.get().segment_id])]
    for table in ("drafts", "ratings", "comments", "judgements", "judges", "scores"):
        pages.append(reverse("campaign-export", args=[team.campaign.id, table, "csv"]))
    for page in pages:
        response = researcher.get(page, follow=True)
        assert response.status_code == 200, page
        response.getvalue()


def test_the_command_takes_the_settings_of_the_loop(cli, dataset, make_dataset):
    corpus = make_dataset(["Guten Tag."], name="Corpus", source_language="de")
    create = ("campaign", "create", "--project", "Study", "--dataset", dataset.name)
    settings = ("--register", "formal", "--rounds", 2, "--pass-mark", 80, "--corpus", "Corpus")
    cli(*create, "Set", "--preset", "translate", *settings)
    cli(*create, "Usual", "--preset", "translate")
    assert [Loop(**campaign.loop) for campaign in dataset.campaigns.order_by("id")] == [
        ("formal", 2, 80, corpus.id),
        Loop(),
    ]
    assert "Only the preset" in cli(*create, "Rated", "--rounds", 2, check=False).stderr


def test_the_perplexity_check_learns_from_an_uploaded_corpus(researcher, make_dataset):
    dataset = make_dataset(["It rains."], source_language="en", target_language="my")
    lines = "\n\n".join(f"သူ စာအုပ်, {n} အုပ် ဝယ်တယ်။" for n in range(120))

    def upload(text):
        file = SimpleUploadedFile("Sample.txt", text.encode())
        address = reverse("dataset-corpus", args=[dataset.id])
        return researcher.post(address, {"corpus": file}, follow=True)

    assert "needs 100 or more lines" in upload("မိုး ရွာသည်။").text
    chosen = upload(lines).context["loop"]["corpus"].value()
    assert dataset.segments.count() == 1
    assert dataset.project.datasets.get(id=chosen).segments.count() == 120
    Team(dataset, corpus=int(chosen)).write("မိုး ရွာသည်။")
    assert [flag["check"] for flag in Draft.objects.get().flags] == ["perplexity"]
