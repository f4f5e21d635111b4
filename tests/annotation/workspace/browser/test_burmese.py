"""Each browser has its own way to shape Burmese, and to break its lines."""

import pytest

from tests.support.browser import LAPTOP, PHONE

pytestmark = pytest.mark.every_browser

# It has stacks, kinzi, medials that wrap a consonant, and vowels that are drawn before theirs.
SYLLABLES = "ကမ္ဘာ့|ကျောင်း|သား|များ|သည် |မင်္ဂ|လာ|ဒုံ|မြို့|တော်|တက္က|သိုလ်|တွင်|အင်္ဂ|လိပ်|စာ|ကို|ပြော|ကြ|သည်|။"
TEXT = SYLLABLES.replace("|", "")
# A canvas shapes a text whole, and never breaks it. So it says how wide the text should be.
SHAPED_WIDTHS = """(texts) => {
    const sentence = document.querySelector(".target > .sentence");
    const { fontSize, fontFamily } = getComputedStyle(sentence);
    const canvas = document.createElement("canvas").getContext("2d");
    canvas.font = `${fontSize} ${fontFamily}`;
    return texts.map((text) => canvas.measureText(text).width);
}"""
# The width of the sentence on one line, and the syllables that any narrower line breaks.
LAYOUT = """(syllables) => {
    const sentence = document.querySelector(".target > .sentence");
    sentence.style.width = "max-content";
    const { width } = sentence.getBoundingClientRect();
    const letters = [];
    const walker = document.createTreeWalker(sentence, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); )
        for (let n = 0; n < node.length; n++) letters.push([node, n]);
    const ranges = syllables.map((syllable) => {
        const own = letters.splice(0, syllable.length);
        const range = document.createRange();
        range.setStart(...own[0]);
        range.setEnd(own.at(-1)[0], own.at(-1)[1] + 1);
        return range;
    });
    const broken = new Set();
    // Each word fits in the narrowest of these, so no break is forced.
    for (let narrow = 180; narrow < 340; narrow += 5) {
        sentence.style.width = `${narrow}px`;
        for (const range of ranges) {
            const tops = [...range.getClientRects()].filter((box) => box.width).map((box) => box.y);
            if (Math.max(...tops) - Math.min(...tops) > 10) broken.add(range.toString());
        }
    }
    sentence.style.width = "";
    return [width, [...broken]];
}"""


@pytest.mark.parametrize(
    "preset, device",
    [("esa", PHONE), ("esa", LAPTOP), ("da", PHONE)],
    ids=["phone", "laptop", "da"],
)
def test_burmese_is_shaped_with_no_gap_and_breaks_only_between_syllables(
    preset, device, make_dataset, make_campaign, workspace_for, assert_accessible
):
    languages = {"source_language": "en", "target_language": "my"}
    dataset = make_dataset(["The students spoke English."], systems={"s": [TEXT]}, **languages)
    workspace = workspace_for(make_campaign(dataset=dataset, preset=preset), device, "my").open()
    page = workspace.page
    assert workspace.has_burmese_font()
    page.click("#start")
    workspace.settle().wait_until_sent()
    workspace.judge.refresh_from_db()
    assert workspace.judge.draws_unicode is True

    if preset == "esa":
        page.locator(".target [data-unit]").get_by_text("ကျောင်း", exact=True).click()
        page.click(".severity.major")
    letter, stacked, kinzi, whole = page.evaluate(SHAPED_WIDTHS, ["က", "က္က", "င်္က", TEXT])
    assert [stacked, kinzi] == pytest.approx([letter, letter], abs=1)
    width, broken = page.evaluate(LAYOUT, SYLLABLES.split("|"))
    assert width == pytest.approx(whole, abs=letter / 2)
    assert broken == []
    assert workspace.translation() == TEXT
    assert_accessible(page)
