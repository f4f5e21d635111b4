import os
import shutil
import time
from contextlib import closing, contextmanager
from threading import Event
from unittest.mock import patch

from django.core.servers.basehttp import WSGIRequestHandler

from tests.support.site import wait_for

PATIENCE_MS = 90_000
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}


def chromium_path():
    names = [os.environ.get("DAING_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    # The stand-in tunnel signs its own certificate.
    arguments = ["--disable-quic", "--disable-gpu", "--ignore-certificate-errors"]
    return playwright.chromium.launch(executable_path=chromium_path(), args=arguments)


def server_unreachable():
    """While this lasts, `live_server` hangs up on every request, a service worker's included."""

    def hang_up(handler):
        handler.close_connection = True
        return False

    return patch.object(WSGIRequestHandler, "parse_request", hang_up)


@contextmanager
def requests_ended_afterwards(live_server):
    """On leaving, turn new requests away and wait for those that have begun."""
    server, is_over, running = live_server.thread.httpd, Event(), []
    application = getattr(server.application, "unguarded", server.application)

    def guarded(environ, start_response):
        running.append(None)
        try:
            if is_over.is_set():
                start_response("503 Service Unavailable", [])
            else:
                with closing(application(environ, start_response)) as response:
                    yield from response
        finally:
            running.pop()

    guarded.unguarded = application
    server.set_app(guarded)
    yield
    is_over.set()
    wait_for(lambda: not running)


class Finger:
    """Real touch events, which scroll and tap as a phone's do. Each carries its own time."""

    def __init__(self, page):
        self.page = page
        self.session = page.context.new_cdp_session(page)
        self.clock = time.time()
        page.evaluate("window.hasFinger = true")

    def on(self, locator, share=0.5):
        locator.evaluate("node => node.scrollIntoView({ block: 'center' })")
        # A touch is aimed by the last frame that was drawn, which lags on a busy machine.
        self._until_still()
        box = locator.bounding_box()
        return [box["x"] + share * box["width"], box["y"] + box["height"] / 2]

    def tap(self, place, seconds=0.05, after=None):
        """`after` is the time since the last touch. Without it, the finger has had a rest."""
        self._touch("touchStart", place, self._rest() if after is None else after)
        self._touch("touchEnd", None, seconds)
        self._until_still()

    def double_tap(self, place):
        self.tap(place)
        self.tap(place, after=0.15)

    def swipe(self, place, across, down, end="touchEnd"):
        self._touch("touchStart", place, self._rest())
        for step in range(1, 11):
            moved = [place[0] + across * step / 10, place[1] + down * step / 10]
            self._touch("touchMove", moved, 0.02)
        self._touch(end, None, 0.2)
        self._until_still()

    def _rest(self):
        return 1 + max(0, time.time() - self.clock)

    def _touch(self, kind, place, seconds):
        self.clock += seconds
        points = [{"x": place[0], "y": place[1]}] if place else []
        event = {"type": kind, "touchPoints": points, "timestamp": self.clock}
        self.session.send("Input.dispatchTouchEvent", event)

    def _until_still(self):
        for _ in range(3):
            self.page.evaluate("new Promise(requestAnimationFrame)")
