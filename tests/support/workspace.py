"""Drives a judge's workspace in a Playwright page."""

import re

_SETTLED = (
    "#rating:not([hidden]), #feedback:not([hidden]), #rest:not([hidden], [data-reason=fetching])"
)
_UNTIL_WORK_DONE_IS_FETCHED = """() => new Promise((resolve) => {
    const check = (list) => list.getEntries().some((e) => e.name.endsWith("/judge/")) && resolve();
    new PerformanceObserver(check).observe({ type: "resource", buffered: true });
})"""
# A test taps faster than anyone reads, and shuffling may put its next target under its last tap.
# The page would ignore that as a double tap, but not after typing. A Finger keeps a person's time.
_EACH_NEW_TARGET_IS_MEANT = """{
    let last = null;
    addEventListener("pointerdown", ({ target }) => {
        if (target !== last && !window.hasFinger) dispatchEvent(new Event("beforeinput"));
        last = target;
    }, { capture: true });
}"""


class Workspace:
    def __init__(self, page, url):
        self.page = page
        self.url = url
        page.add_init_script(_EACH_NEW_TARGET_IS_MEANT)

    def open(self):
        self.page.goto(self.url)
        self.page.wait_for_selector("#loading", state="hidden")
        return self

    def start(self):
        """Open the link, get past the instructions if they are shown, and wait for work."""
        self.open()
        if self.page.is_visible("#start"):
            self.page.click("#start")
        return self.settle()

    def settle(self):
        self.page.wait_for_selector(_SETTLED)
        return self

    def item(self):
        return self.page.get_attribute("#rating", "data-item")

    def source(self):
        return self.page.text_content(".source > .sentence")

    def translation(self):
        return self.page.text_content(".target > .sentence")

    def choose(self, **values):
        """By criterion key. None is "not applicable"."""
        for key, value in values.items():
            question = self.page.locator(f"[data-criterion={key}]")
            if question.locator(".number").count():
                question.locator(".number").fill(str(value))
            else:
                question.locator(f"input[value='{'n' if value is None else value}']").check()

    def moving_on(self, action):
        """Do something that finishes the item, and wait for what follows it."""
        item = self.item()
        action()
        self.page.wait_for_selector(f"#rating[data-item='{item}']", state="hidden")
        self.settle()

    def next(self):
        self.moving_on(lambda: self.page.click("#next"))

    def rate(self, **values):
        self.choose(**values)
        self.next()

    def is_finished(self):
        return self.settle().page.is_visible("#rest[data-reason=finished]")

    def has_burmese_font(self):
        fonts = """document.fonts.load('1em "Noto Sans Myanmar"', "က").then((f) => f.length)"""
        return bool(self.page.evaluate(fonts))

    def answer_file(self):
        with self.page.expect_download() as saving:
            self.page.click(".answer-file:visible button")
        return saving.value.path().read_bytes()

    def wait_until_sent(self):
        self.page.wait_for_selector("#status[data-state=sent]")

    def wait_until_holding(self, count):
        held = re.compile(rf"\b{count} on this device")
        self.page.locator("#progress-text", has_text=held).wait_for(state="attached")

    def wait_until_kept(self):
        """A read queues behind the writes before it, so the draft is stored when it returns."""
        self.page.evaluate(
            "import('/static/workspace/store.js').then(s => s.readAll()).then(() => 0)"
        )

    def wait_until_ready_for_offline(self):
        """The page has copied itself and fetched ahead. It asks for the work done last."""
        self.page.wait_for_selector("[data-offline=ready]")
        self.page.evaluate(_UNTIL_WORK_DONE_IS_FETCHED)
