"""Several translations on a screen, and a passage as one page."""

import pytest

from annotation.models import Judgement
from annotation.rubrics.presets import PRESETS
from tests.support.browser import LAPTOP, PHONE

pytestmark = pytest.mark.every_browser

SOURCE = "The doctor told her to take two tablets every morning."
TEXTS = [
    "ဆရာဝန်က မနက်တိုင်း ဆေးနှစ်လုံး သောက်ရန် ပြောသည်။",
    "ဆရာဝန်က ညတိုင်း ဆေးနှစ်လုံး သောက်ရန် ပြောသည်။",
    "ဆရာဝန်က မနက်တိုင်း ဆေးသုံးလုံး သောက်ရန် ပြောသည်။",
]
PROTOCOLS = ["afc5", "afc10", "afc100", "da", "esa", "cesa", "mqm", "ranking", "post-edit"]
PROTOCOLS += ["harm", "tags"]


@pytest.fixture
def clinic(make_dataset):
    systems = {f"s{number}": [text] for number, text in enumerate(TEXTS)}
    return make_dataset([SOURCE], systems=systems, source_language="en", target_language="my")


def text_of(card):
    return card.locator(":scope > .sentence").text_content()


def answer(card, preset, number):
    """Give the translation of system `number` an answer that no other gets, and return it."""
    given = {}
    for criterion in PRESETS[preset].criteria:
        key, kind = criterion["key"], criterion.get("kind", "scale")
        question = card.locator(f"[data-criterion={key}]")
        # After a scroll, a click may land where the last did. A key says that it is no double tap.
        card.page.keyboard.press("Shift")
        if kind == "spans":
            unit = card.locator(":scope > .sentence [data-unit]").nth(number)
            unit.click()
            if "options" in criterion:
                question.locator("select").select_option("style")
            question.locator(".severity.major").click()
            given[key] = [unit.text_content()]
        elif kind == "text":
            question.locator("textarea").fill(given.setdefault(key, f"edit {number}"))
        elif kind == "choice":
            given[key] = [criterion["options"][number]["key"]]
            question.locator("input").nth(number).check()
        elif criterion.get("maximum") == 100:
            question.locator(".number").fill(str(given.setdefault(key, number + 1)))
        else:
            question.locator(f"[value='{given.setdefault(key, number + 1)}']").check()
    return given


def stored(campaign):
    """What each system was given, by criterion."""
    [judgement] = Judgement.objects.filter(judge__campaign=campaign)
    systems = dict(judgement.item.candidates.values_list("slot", "system__name"))
    given = {name: {} for name in systems.values()}
    for each in judgement.answers.all():
        value = each.value or each.text or each.choices or [s.text for s in each.spans.all()]
        given[systems[each.slot]][each.criterion.key] = value
    return given


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
@pytest.mark.parametrize("preset", PROTOCOLS)
def test_each_protocol_is_completed_offline_with_three_translations(
    preset, device, clinic, make_campaign, workspace_for, assert_accessible
):
    options = {"preset": preset, "systems_per_screen": 3, "marks_differences": True}
    campaign = make_campaign(dataset=clinic, **options)
    workspace = workspace_for(campaign, device, "my" if device is PHONE else "en").start()
    page = workspace.page
    workspace.wait_until_ready_for_offline()
    page.context.set_offline(True)
    workspace.start()
    assert workspace.source() == SOURCE
    assert sorted(page.locator("[data-differs]").all_text_contents()) == sorted(
        ["မ", "နက်"] * 2 + ["နှစ်"] * 2 + ["ည", "သုံး"]
        if preset in ("esa", "cesa", "mqm")
        else ["မနက်"] * 2 + ["နှစ်"] * 2 + ["ည", "သုံး"]
    )
    cards = page.locator(".card.target").all()
    given = {}
    for card in cards:
        number = TEXTS.index(text_of(card))
        given[f"s{number}"] = answer(card, preset, number)
    source, *boxes = (each.bounding_box() for each in (page.locator(".source > p"), *cards))
    if device is PHONE:
        assert source["y"] >= 0
    else:
        assert len({box["y"] for box in boxes}) == 1
        assert source["x"] + source["width"] < boxes[0]["x"] < boxes[1]["x"] < boxes[2]["x"]
    assert page.evaluate("document.documentElement.scrollWidth") <= device["viewport"]["width"]
    if preset in ("afc10", "cesa"):
        assert_accessible(page)
    workspace.next()
    assert not Judgement.objects.exists()
    page.context.set_offline(False)
    workspace.wait_until_sent()
    assert stored(campaign) == given


def test_an_omission_is_marked_in_the_source_for_one_translation_only(
    clinic, make_campaign, workspace_for
):
    campaign = make_campaign(dataset=clinic, preset="mqm", systems_per_screen=3)
    workspace = workspace_for(campaign).start()
    first, second, third = workspace.page.locator(".card.target").all()
    first.locator(":scope > .sentence [data-unit]").first.tap()
    second.get_by_text("Mark in the original").tap()
    second.locator(".source-copy").get_by_text("her", exact=True).tap()
    assert workspace.page.locator(".span-editor:visible").count() == 1
    second.locator("select").select_option("accuracy/omission")
    second.locator(".severity.minor").tap()
    for card in (first, third):
        card.get_by_text("No errors").tap()
    marked = f"s{TEXTS.index(text_of(second))}"
    workspace.next()
    workspace.wait_until_sent()
    assert stored(campaign) == {f"s{n}": {"mqm": []} for n in range(3)} | {marked: {"mqm": ["her"]}}


@pytest.fixture
def paged(make_dataset, make_campaign):
    """Two systems agree on the second sentence."""
    systems = {f"s{s}": [f"Line {n} by {s}." for n in range(3)] for s in range(3)}
    systems["s1"][1] = systems["s0"][1]
    dataset = make_dataset([f"ဝါကျ {n}" for n in range(3)], systems=systems)
    options = {"passage_length": 3, "passage_per_page": True, "systems_per_screen": 3}
    return make_campaign(dataset=dataset, preset="afc5", **options)


def rate_row(row):
    for card in row.locator(".card.target").all():
        answer(card, "afc5", int(text_of(card)[-2]))


def test_a_passage_is_one_page_whose_rows_are_saved_and_skipped_apart(
    paged, workspace_for, exported, assert_accessible
):
    workspace = workspace_for(paged, LAPTOP).start()
    page, rows = workspace.page, workspace.page.locator(".row")
    assert rows.locator(".source > .sentence").all_text_contents() == ["ဝါကျ 0", "ဝါကျ 1", "ဝါကျ 2"]
    top, bottom = ([text_of(c)[-2] for c in rows.nth(n).locator(".target").all()] for n in (0, 2))
    assert top == bottom
    assert "The same as Translation" in rows.nth(1).inner_text()
    rate_row(rows.nth(1))
    rows.nth(1).get_by_text("Add a comment").click()
    rows.nth(1).locator("textarea").fill("second")
    assert_accessible(page)
    page.click("#next")
    assert rows.nth(0).locator(".problem:visible").count() == 1
    rows.nth(2).get_by_text("Skip").click()
    page.click("#skip-reasons [value=unclear]")
    rows.nth(2).wait_for(state="detached")
    workspace.start()
    rate_row(rows.nth(0))
    workspace.next()
    workspace.wait_until_sent()
    saved = Judgement.objects.order_by("item__segment").values_list("skip_reason", "comment")
    assert list(saved) == [("", ""), ("", "second"), ("unclear", "")]
    adequacy = [row for row in exported(paged, "ratings") if row["criterion"] == "adequacy"]
    assert [row["score"] for row in adequacy] == ["1", "2", "3", "1", "1", "3"]


def test_stopping_saves_a_pages_finished_rows_and_a_phone_shows_one_at_a_time(paged, workspace_for):
    workspace = workspace_for(paged, LAPTOP).start()
    page = workspace.page
    rate_row(page.locator(".row").nth(0))
    page.click("#open-menu")
    page.get_by_text("Stop for now").click()
    page.get_by_text("You can close this page").wait_for()
    assert Judgement.objects.get().answers.count() == 9
    page.set_viewport_size(PHONE["viewport"])
    assert workspace.start().source() == "ဝါကျ 1"
    assert page.locator(".row").count() == 1


def test_a_half_rated_page_stays_after_its_first_row_is_skipped(
    make_dataset, make_campaign, workspace_for
):
    systems = {f"s{s}": [f"Line {n} by {s}." for n in range(3)] for s in range(4)}
    dataset = make_dataset([f"ဝါကျ {n}" for n in range(3)], systems=systems)
    options = {"passage_length": 3, "passage_per_page": True, "systems_per_screen": 2}
    workspace = workspace_for(make_campaign(dataset=dataset, **options), LAPTOP).start()
    page, rows = workspace.page, workspace.page.locator(".row")
    texts = page.locator(".target > .sentence")
    others = texts.all_text_contents()[2:]
    rows.first.get_by_text("Skip").click()
    workspace.moving_on(lambda: page.click("#skip-reasons [value=unclear]"))
    assert texts.all_text_contents() == others
    rate_row(rows.last)
    workspace.wait_until_kept()
    workspace.start()
    assert texts.all_text_contents() == others
    assert rows.last.locator(":checked").count() == 6


@pytest.mark.parametrize("device", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_six_ranks_stand_in_one_line(device, make_campaign, workspace_for):
    campaign = make_campaign(1, tuple("ABCDEF"), preset="ranking", systems_per_screen=6)
    card = workspace_for(campaign, device).start().page.locator(".card.target").first
    assert len({point.bounding_box()["y"] for point in card.locator(".point").all()}) == 1


def test_a_text_runs_the_way_that_most_of_it_does(make_dataset, make_campaign, workspace_for):
    ways = {"مرحبا بالعالم ဟုရေးခဲ့သည်။": "ltr", "Google تعلن عن هاتف": "rtl", "مرحبا": "rtl"}
    dataset = make_dataset([SOURCE], systems={text: [text] for text in ways})
    campaign = make_campaign(dataset=dataset, preset="post-edit", systems_per_screen=3)
    for card in workspace_for(campaign).start().page.locator(".card.target").all():
        text, box = card.locator(".sentence").all()
        for node in (text, box):
            assert node.evaluate("node => getComputedStyle(node).direction") == ways[text_of(card)]


def test_a_paragraph_stands_beside_its_translation(make_dataset, make_campaign, workspace_for):
    dataset = make_dataset([" ".join(TEXTS * 3)], systems={"s": [" ".join([SOURCE] * 9)]})
    page = workspace_for(make_campaign(dataset=dataset), LAPTOP).start().page
    source, target = (page.locator(f".card.{side}").bounding_box() for side in ("source", "target"))
    assert source["y"] == target["y"]
    assert page.evaluate("document.documentElement.scrollHeight") < 1000


def test_prefilled_errors_are_kept_changed_or_removed_but_never_passed_unseen(
    make_dataset, make_campaign, workspace_for, exported, assert_accessible
):
    systems = {f"s{n}": [f"He paid {n}0 dollars."] for n in (6, 7, 8)}
    dataset = make_dataset(["သူ ဒေါ်လာ ၅၀ ပေးခဲ့သည်။"], systems=systems)
    options = {"preset": "mqm", "systems_per_screen": 3, "prefill_from": "checks"}
    campaign = make_campaign(dataset=dataset, **options)
    workspace = workspace_for(campaign).start()
    page = workspace.page
    kept, changed, removed = (page.locator(".target", has_text=f"{n}0") for n in (6, 7, 8))
    assert sorted(page.locator(".marked").all_text_contents()) == ["60", "70", "80"]
    changed.locator(".marked").tap()
    changed.locator(".severity.minor").tap()
    removed.locator(".marks").get_by_text("Remove").tap()
    removed.get_by_text("No errors").tap()
    page.tap("#next")
    assert "checked them" in kept.locator(".problem:visible").inner_text()
    assert_accessible(page)
    kept.get_by_text("I have checked").tap()
    workspace.next()
    workspace.wait_until_sent()
    outcomes = {row["system"]: row["outcome"] for row in exported(campaign, "prefilled")}
    assert outcomes == {"s6": "kept", "s7": "changed", "s8": "removed"}


def test_prefilled_errors_that_were_all_removed_do_not_come_back_on_reloading(
    make_dataset, make_campaign, workspace_for
):
    dataset = make_dataset(["သူ ဒေါ်လာ ၅၀ ပေးခဲ့သည်။"], systems={"s": ["He paid 60 dollars."]})
    workspace = workspace_for(make_campaign(dataset=dataset, preset="mqm", prefill_from="checks"))
    page = workspace.start().page
    page.locator(".marks").get_by_text("Remove").tap()
    workspace.wait_until_kept()
    workspace.start()
    assert page.locator(".marked").count() == 0
    page.tap("#next")
    assert "No errors" in page.locator(".problem:visible").inner_text()
