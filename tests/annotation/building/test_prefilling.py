"""Errors that a program marked first, from their source to the report."""

import json

import pytest

from annotation.campaigns.creating import create_campaign
from annotation.campaigns.growing import add_systems
from annotation.corrections.texts import correct
from annotation.formats.found_errors import FoundError, from_lines
from annotation.formats.marks import Mark
from annotation.judges.inviting import invite_judge
from annotation.prefilling.marking import marks_for
from annotation.prefilling.outcomes import outcomes
from annotation.rubrics.editing import edit_criterion
from annotation.screens import prefilled_in
from annotation.workspace.scripted import rate_all
from annotation.workspace.syncing import sync
from corpora.corrections import About, Change
from corpora.models import Review, Translation
from evaluation.exports.registry import build_table
from evaluation.metrics.model_judge import read_errors
from evaluation.report.layout import prefilling_sentences
from ground.errors import InputError
from tests.support.campaigns import add_system, lines, screen_of

SIZE = 8
OUTPUTS = {
    name: [f"🙏 the {name} saw the dog {'very ' * n}late." for n in range(SIZE)]
    for name in ("cat", "hen")
}


@pytest.fixture
def pets(make_dataset):
    return make_dataset(lines("s", SIZE), systems=OUTPUTS, name="Pets")


@pytest.fixture
def import_xcomet(pets, cli, tmp_path):
    """As xCOMET does, a span takes in the space before it, and a clean text has no `errors`."""

    def run(span=None, check=True, with_errors=True):
        error = {"text": "the", "confidence": 0.4, "severity": "critical", "start": 13, "end": 17}
        entries = {
            f"{name}.txt": [
                {"src": "s", "mt": text, "COMET": n / 10 + (name == "hen") / 20}
                | ({"errors": [error | (span or {})]} if name == "cat" and with_errors else {})
                for n, text in enumerate(texts)
            ]
            for name, texts in OUTPUTS.items()
        }
        path = tmp_path / "x.json"
        path.write_text(json.dumps(entries))
        return cli(
            "import-scores",
            "--project",
            "Study",
            path,
            "--dataset",
            "Pets",
            "--metric",
            "xCOMET",
            check=check,
        )

    return run


def prefilled(campaign):
    """By the text on the screen."""
    return {
        slot.text: marks
        for item in campaign.items.all()
        for slot, marks in zip(screen_of(item).slots, prefilled_in(item.layout), strict=False)
    }


def test_xcomets_errors_are_shown_recorded_and_labelled(
    pets, import_xcomet, cli, project, researcher, tmp_path
):
    import_xcomet(with_errors=False)
    import_xcomet()
    options = "--dataset", "Pets", "--preset", "cesa", "--prefill-from", "xcomet"
    cli("campaign", "create", "--project", "Study", "C", *options)
    campaign = project.campaigns.get()
    judge = invite_judge(campaign)
    [screen, *_] = sync(judge.token, {"want": 1, "consent": True})["passages"][0]["items"]
    second_the = Mark("translation", 14, 17, "the", "major", "")._asdict()
    assert sorted(map(len, (slot["prefilled"] for slot in screen["slots"]))) == [0, 1]
    assert [second_the] in [slot["prefilled"] for slot in screen["slots"]]

    wider = second_the | {"end": 21, "text": "the dog"}
    elsewhere = second_the | {"start": 2, "end": 5}
    choices = [[second_the]] * 4 + [[wider]] * 2 + [[], [elsewhere]]

    def answer(item):
        texts, n = [slot.text for slot in screen_of(item).slots], item.segment.position - 1
        return {
            "spans": tuple(choices[n] if "cat" in text else [] for text in texts),
            "score": tuple(10 * n + 5 * ("hen" in text) for text in texts),
        }

    rate_all(judge, answer)
    rows = list(build_table(campaign, "prefilled", {}).rows)
    assert [(row["outcome"], row.get("prefilled_text"), row.get("text")) for row in rows[3:]] == [
        ("kept", "the", "the"),
        *[("changed", "the", "the dog")] * 2,
        *[("removed", "the", None)] * 2,
        ("added", None, "the"),
    ]
    assert rows[0]["provenance"] == "model-assisted by xcomet"
    assert "kept 4 of those errors, changed 2 and removed 2, and added 1" in " ".join(
        prefilling_sentences(campaign)
    )
    own = [r for r in build_table(campaign, "correlations", {}).rows if r["metric"] == "xcomet"]
    assert own and all("prefilled" in row["note"] for row in own)
    assert not any("trust xCOMET" in r["answer"] for r in build_table(campaign, "answers", {}).rows)
    page = researcher.get(f"/campaigns/{campaign.id}/results/metrics/").text
    assert "Model-assisted" in page and "errors of xCOMET, so agreement with it is over" in page

    cli(
        "export", "ratings", "--project", "Study", "--campaign", "C", "--output", tmp_path / "r.csv"
    )
    cli("import-ratings", "--project", "Study", tmp_path / "r.csv", "--campaign", "Copy")
    notes = build_table(project.campaigns.get(name="Copy"), "scores", {}).notes
    assert any(note.startswith("Model-assisted: errors were prefilled by") for note in notes)


@pytest.mark.parametrize("span", [{"severity": "awful"}, {"start": 900}, {"end": None}])
def test_a_span_that_xcomet_cannot_have_written_is_refused(pets, import_xcomet, span):
    assert "not what comet-score" in import_xcomet(span, check=False).stderr
    assert not pets.metrics.filter(key="xcomet").exists()


def test_no_system_gains_from_having_been_left_unread(pets, import_xcomet):
    import_xcomet()
    Translation.objects.filter(text=OUTPUTS["hen"][0]).update(text="Changed since.")
    campaign = create_campaign(pets, "C", preset="mqm", prefill_from="xcomet")
    assert prefilled(campaign).keys() == {*OUTPUTS["cat"][1:], *OUTPUTS["hen"][1:]}
    with pytest.raises(InputError, match="xCOMET has not read fox"):
        add_systems(campaign, [add_system(pets, "fox", lines("f", SIZE))])
    assert campaign.systems.count() == 2


@pytest.mark.parametrize("preset", ["esa", "cesa", "mqm"])
def test_a_corrected_text_keeps_the_errors_whose_words_remain(pets, import_xcomet, preset):
    import_xcomet()
    campaign = create_campaign(pets, "C", preset=preset, prefill_from="xcomet")
    first, second, third = pets.segments.order_by("position").values_list("id", flat=True)[:3]
    cat, moved, rewritten = pets.systems.get(name="cat"), "So the cat bit the dog.", "A cat bit."
    changes = [
        Change(first, About.TRANSLATION, moved, cat.id),
        Change(second, About.TRANSLATION, rewritten, cat.id),
        Change(third, About.SOURCE, "Another source."),
    ]
    correct(pets, changes, by="me")
    assert not campaign.items.exclude(layout__has_key="prefilled").exists()
    marks = prefilled(campaign)
    assert [mark[:5] for mark in marks[moved]] == [("translation", 15, 18, "the", "major")]
    assert marks[rewritten] == []


def test_controls_are_prefilled_like_any_screen(pets, import_xcomet):
    import_xcomet()
    campaign = create_campaign(pets, "C", preset="cesa", prefill_from="xcomet", control_share=0.5)
    controls = campaign.items.filter(kind="control")
    assert controls and all(len(prefilled_in(item.layout)) == 2 for item in controls)
    for text, marks in prefilled(campaign).items():
        assert all(text[mark.start : mark.end] == mark.text for mark in marks)


def test_the_checks_prefill_what_was_not_dismissed_and_follow_the_rubric(make_dataset):
    texts = ["He paid 70 dollars.", "She paid 90 dollars.", ""]
    systems = dict(zip("abc", ([text] for text in texts), strict=True))
    dataset = make_dataset(["သူ ဒေါ်လာ ၅၀ ပေးခဲ့သည်။"], systems=systems)
    segment = dataset.segments.get()
    Review.objects.create(
        dataset=dataset,
        segment=segment,
        system=dataset.systems.get(name="b"),
        about="translation",
        kind=Review.Kind.DISMISSED,
        name="number",
        source=segment.source,
        text=texts[1],
    )
    campaign = create_campaign(dataset, "C", preset="mqm", prefill_from="checks")
    assert prefilled(campaign) == {
        texts[0]: [Mark("translation", 8, 10, "70", "major", "accuracy/mistranslation")],
        texts[1]: [],
        texts[2]: [Mark("missing", 0, 0, "", "major", "accuracy/omission")],
    }
    options = [{"key": "other", "name": "Other"}]
    edit_criterion(campaign.criteria.get(), options=options, weights={"minor": 1})
    assert prefilled(campaign)[texts[0]] == [Mark("translation", 8, 10, "70", "minor", "other")]


@pytest.mark.parametrize(
    ("preset", "source", "message"),
    [("da", "checks", "only where judges mark them"), ("esa", "chrf", "Choose from: checks")],
)
def test_prefilling_that_cannot_work_is_refused(pets, preset, source, message):
    with pytest.raises(InputError, match=message):
        create_campaign(pets, "C", preset=preset, prefill_from=source)
    assert not pets.campaigns.exists()


def test_a_models_quotations_are_found_in_the_texts():
    quoted = [("he", "Style"), ("he", "style"), ("at\nhome", "other"), ("invented", "other")]
    quoted += [("မနက်", "accuracy/omission"), ("morning", "Accuracy/Omission")]
    errors = [{"span": span, "category": kind, "severity": "minor"} for span, kind in quoted]
    found = from_lines(read_errors(json.dumps({"errors": errors})).detail)
    marks = marks_for(found, "မနက်က ပြောသည်", "Then he said he was at  home")
    assert [mark[:4] for mark in marks] == [
        ("translation", 5, 7, "he"),
        ("translation", 13, 15, "he"),
        ("translation", 20, 28, "at  home"),
        ("source", 0, 4, "မနက်"),
        ("missing", 0, 0, ""),
    ]


def test_a_span_that_cuts_a_syllable_takes_all_of_it():
    [mark] = marks_for([FoundError("major", "", "ောင်", 4)], "", "သူကျောင်းသွားတယ်")
    assert mark.text == "ကျောင်း"


def test_an_error_that_is_kept_is_not_taken_for_a_change_of_its_neighbour():
    wide, narrow = (Mark("translation", 0, end, "x" * end, "minor", "") for end in (9, 3))
    omission = Mark("missing", 0, 0, "", "minor", "")
    found = outcomes([wide, narrow, omission], [narrow, omission._replace(severity="major")])
    assert [each[:2] for each in found] == [
        ("kept", narrow),
        ("changed", omission),
        ("removed", wide),
    ]


def test_the_form_offers_each_source_and_the_campaigns_page_counts_its_screens(
    pets, import_xcomet, researcher
):
    import_xcomet()
    address = f"/datasets/{pets.id}/campaigns/new/"
    form = researcher.get(address).context["form"]
    assert [key for key, _ in form.fields["prefill_from"].choices] == ["", "xcomet", "checks"]
    typed = {field.name: field.value() for field in form if field.value() is not None}
    page = researcher.post(
        address, typed | {"preset": "cesa", "prefill_from": "xcomet"}, follow=True
    )
    assert f"{SIZE} screens, from xcomet" in page.text and "up to 3 on a screen" in page.text
