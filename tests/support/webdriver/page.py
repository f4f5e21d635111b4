"""The part of Playwright's `Page` and `Locator` that the judge's tests use. A tap is a click."""

import re
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace
from unittest.mock import patch

from selenium.common.exceptions import JavascriptException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from annotation.workspace import views
from annotation.workspace.bundle import Bundle, workspace_bundle
from tests.support.browser import PATIENCE_MS, server_unreachable
from tests.support.site import wait_for

_FIND = """
const says = (node, pattern) => new RegExp(...pattern).test(node.textContent.replace(/\\s+/g, " "));
const isVisible = (node) => node.checkVisibility({ visibilityProperty: true })
  && node.getBoundingClientRect().height > 0;
let nodes = [document];
for (const [step, value] of arguments[0]) nodes = {
  css: () => [...new Set(nodes.flatMap((node) => [...node.querySelectorAll(value)]))],
  visible: () => nodes.filter(isVisible),
  nth: () => [nodes.at(value)].filter(Boolean),
  has: () => nodes.filter((node) => says(node, value)),
  text: () => nodes.flatMap((node) => [node, ...node.querySelectorAll("body *")]).filter(
    (node) => node.tagName && says(node, value) && ![...node.children].some((c) => says(c, value))),
}[step]();
"""
_AIM = """(node) => {
  const middle = () => {
    const box = node.getClientRects()[0];
    return [box.x + box.width / 2, box.y + box.height / 2].map(Math.floor);
  };
  const isHit = () => node.contains(document.elementFromPoint(...middle()));
  if (!isHit()) node.scrollIntoView({ block: "center" });
  return !node.disabled && isHit() && middle();
}"""
_NOTE_ERRORS = """window.errors = [];
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
  addEventListener(type, (e) => errors.push(`${e.message ?? e.reason ?? e.violatedDirective}`));
"""
_EMPTY_STORAGE = """async () => {
  localStorage.clear();
  for (const worker of await navigator.serviceWorker.getRegistrations()) await worker.unregister();
  for (const name of await caches.keys()) await caches.delete(name);
  for (const { name } of await indexedDB.databases()) indexedDB.deleteDatabase(name);
}"""


def _pattern(text, exact=False):
    if isinstance(text, re.Pattern):
        return [text.pattern, ""]
    return [f"^ ?{re.escape(text)} ?$", ""] if exact else [re.escape(text), "i"]


def _until(condition, what):
    def holds():
        # A node may be drawn again, or the page replaced, while it is being asked about.
        with suppress(StaleElementReferenceException, JavascriptException):
            return condition()

    try:
        return wait_for(holds, PATIENCE_MS / 1000)
    except TimeoutError:
        condition()
        raise TimeoutError(f"Waited for {what}") from None


class Locator:
    def __init__(self, page, steps=()):
        self.page = page
        self.steps = list(steps)

    def _then(self, step, value=None):
        return Locator(self.page, [*self.steps, [step, value]])

    def _ask(self, expression):
        return self.page.driver.execute_script(f"{_FIND} return {expression}", self.steps)

    def locator(self, selector, has_text=None):
        found = self
        for number, css in enumerate(selector.split(":visible")):
            found = found._then("visible") if number else found
            found = found._then("css", css) if css else found
        return found._then("has", _pattern(has_text)) if has_text else found

    def get_by_text(self, text, exact=False):
        return self._then("text", _pattern(text, exact))

    def get_by_role(self, role, name, exact=False):
        return self.locator(f"{role}:visible")._then("has", _pattern(name, exact))

    def nth(self, number):
        return self._then("nth", number)

    first = property(lambda self: self.nth(0))
    last = property(lambda self: self.nth(-1))

    def count(self):
        return self._ask("nodes.length")

    def all(self):
        return [self.nth(number) for number in range(self.count())]

    def all_text_contents(self):
        return self._ask("nodes.map((node) => node.textContent)")

    def is_visible(self):
        return self._ask("nodes.slice(0, 1).some(isVisible)")

    def wait_for(self, state="visible"):
        measure = self.is_visible if state in ("visible", "hidden") else self.count
        is_wanted = state in ("visible", "attached")
        _until(lambda: bool(measure()) == is_wanted, f"{self.steps} to be {state}")

    def evaluate(self, function):
        return _until(lambda: self._ask(f"nodes[0] && [({function})(nodes[0])]"), self.steps)[0]

    def text_content(self):
        return self.evaluate("node => node.textContent")

    def inner_text(self):
        return self.evaluate("node => node.innerText")

    def get_attribute(self, name):
        return self.evaluate(f"node => node.getAttribute({name!r})")

    def is_checked(self):
        return self.evaluate("node => node.checked")

    def bounding_box(self):
        return self.evaluate("node => node.getBoundingClientRect().toJSON()")

    def focus(self):
        self.evaluate("node => node.focus()")

    def click(self):
        aim = f"nodes[0] && isVisible(nodes[0]) && ({_AIM})(nodes[0])"
        self.page.mouse.click(*_until(lambda: self._ask(aim), f"{self.steps} to take a click"))

    tap = click

    def set_checked(self, is_wanted=True):
        if self.is_checked() != is_wanted:
            self.click()
        assert self.is_checked() == is_wanted

    check = set_checked

    def fill(self, text):
        """As in Playwright, the text is put in whole, as a phone's keyboard does it."""
        self.wait_for()
        self.evaluate("node => (node.focus(), node.select())")
        self.page.evaluate(
            """(text) => {
                document.activeElement.dispatchEvent(new InputEvent("beforeinput"));
                document.execCommand("insertText", false, text);
            }""",
            text,
        )

    def select_option(self, value):
        self.evaluate(f"n => (n.value = {value!r}, n.dispatchEvent(new Event('change')))")


class Keyboard:
    def __init__(self, driver):
        self.driver = driver

    def press(self, chord):
        names = [re.sub(r"(?<=.)([A-Z])", r"_\1", name) for name in chord.split("+")]
        # WebDriver's ENTER is the one on the number pad.
        names = ["Return" if name == "Enter" else name for name in names]
        keys = [getattr(Keys, name.upper()) if len(name) > 1 else name for name in names]
        actions = ActionChains(self.driver)
        for key in keys:
            actions.key_down(key)
        for key in reversed(keys):
            actions.key_up(key)
        actions.perform()

    def type(self, text):
        ActionChains(self.driver).send_keys(text.replace("\n", Keys.RETURN)).perform()


class Mouse:
    """Steps are sent together when the button comes up."""

    def __init__(self, driver):
        self.actions = ActionBuilder(driver, duration=0)

    def move(self, x, y, steps=1):
        self.actions.pointer_action.move_to_location(x, y)

    def down(self):
        self.actions.pointer_action.pointer_down()

    def up(self):
        self.actions.pointer_action.pointer_up()
        self.actions.perform()

    def click(self, x, y):
        self.move(x, y)
        self.down()
        self.up()


class Page:
    """It stands for its context too. A browser is used again, so `close` empties its storage."""

    def __init__(self, driver, viewport):
        self.driver = driver
        self.context = self
        self.keyboard = Keyboard(driver)
        self.mouse = Mouse(driver)
        self.errors = []
        self._root = Locator(self)
        self._first_scripts = _NOTE_ERRORS
        self._outage = ExitStack()
        self._bundle = patch.object(views, "workspace_bundle", self._with_first_scripts)
        self._bundle.start()
        self.set_viewport_size(viewport)

    def _with_first_scripts(self, *arguments):
        """WebKit's driver cannot run a script before the page's, so the server puts it there."""
        script = self._first_scripts + workspace_bundle(*arguments).script
        return Bundle(script, str(hash(script)))

    def add_init_script(self, script):
        self._first_scripts += f"{{ {script} }}\n"

    def __getattr__(self, name):
        """As in Playwright, `page.click(selector)` is `page.locator(selector).click()`."""
        method = getattr(Locator, name)
        if name in ("locator", "get_by_text", "get_by_role"):
            return getattr(self._root, name)
        return lambda selector, *rest: method(self.locator(selector), *rest)

    def set_viewport_size(self, size):
        self.viewport_size = wanted = size

        def fits():
            inner = self.evaluate("({ width: innerWidth, height: innerHeight })")
            if inner == wanted:
                return True
            outer = self.driver.get_window_size()
            self.driver.set_window_size(*(outer[k] + wanted[k] - inner[k] for k in wanted))
            return False

        _until(fits, f"a window of {size}")

    def set_offline(self, is_offline):
        self._outage.close()
        if is_offline:
            self._outage.enter_context(server_unreachable())
        else:
            self.evaluate("dispatchEvent(new Event('online'))")

    @property
    def url(self):
        return self.driver.current_url

    def goto(self, url):
        self.errors += self.evaluate("window.errors ?? []")
        # WebKit's driver can return before the page's modules have run.
        with self.expect_event("load"):
            self.driver.get(url)

    def evaluate(self, source, argument=None):
        script = f"const it = ({source}); return typeof it == 'function' ? it(arguments[0]) : it"
        return self.driver.execute_script(script, argument)

    def wait_for_selector(self, selector, state="visible"):
        self.locator(selector).wait_for(state)

    def wait_for_url(self, url):
        _until(lambda: self.url == url, url)

    @contextmanager
    def expect_event(self, event):
        assert event == "load"
        self.evaluate("window.isOld = true")
        yield
        _until(lambda: self.evaluate("!window.isOld && document.readyState == 'complete'"), event)

    @contextmanager
    def expect_download(self):
        def finished():
            return [path for path in self.driver.downloads.glob("J*.txt") if path.stat().st_size]

        yield (saving := SimpleNamespace())
        [path] = _until(finished, "a download")
        # WebKit's MiniBrowser will not save under a name that is taken.
        path = path.replace(path.with_name("latest download"))
        saving.value = SimpleNamespace(path=lambda: path)

    def close(self):
        self._outage.close()
        self._bundle.stop()
        if origin := re.match(r"http://[^/]+", self.url):
            self.goto(f"{origin[0]}/j/nobody/")
            self.driver.delete_all_cookies()
            with suppress(JavascriptException):  # The browser may refuse all storage.
                self.evaluate(_EMPTY_STORAGE)
        self.driver.get("about:blank")
