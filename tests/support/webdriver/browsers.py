"""Starts Firefox or WebKitGTK. Neither talks to anything but loopback."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.remote.client_config import ClientConfig

from tests.support import skip_unless_ci
from tests.support.browser import PATIENCE_MS
from tests.support.site import accepts_connections, free_port, wait_for

DRIVERS = {"firefox": "geckodriver", "webkit": "WebKitWebDriver"}
FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
    # Without a screen there is no mouse, and the page asks whether there is one.
    "ui.primaryPointerCapabilities": 6,
    # These let the window be as narrow as a phone, with scroll bars that take no room.
    "toolkit.legacyUserProfileCustomizations.stylesheets": True,
    "widget.gtk.overlay-scrollbars.enabled": True,
}
REFUSES_STORAGE = {"network.cookie.cookieBehavior": 2}


def _program(name):
    return shutil.which(name) or skip_unless_ci(f"These tests need {name} on PATH")


@contextmanager
def _running(*command, **options):
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)
    try:
        yield process
    finally:
        # A browser that has hung is in its driver's group, and ends with it.
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def _firefox(folder, dead_end, preferences):
    profile = folder / "profile"
    (profile / "chrome").mkdir(parents=True)
    (profile / "chrome/userChrome.css").write_text(
        ":root, body { min-width: 0 !important } #navigator-toolbox { display: none }"
    )
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or _program("firefox")
    for argument in ("-headless", "-profile", str(profile)):
        options.add_argument(argument)
    downloads = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    downloads["browser.download.alwaysOpenPanel"] = False
    for name, value in (FIREFOX_PREFERENCES | downloads | preferences).items():
        options.set_preference(name, value)
    # Firefox never sends loopback through a proxy, so this stops all the rest.
    proxy = {"proxyType": "manual", "httpProxy": dead_end, "sslProxy": dead_end}
    options.set_capability("proxy", proxy)
    return options


def _webkit(folder):
    """Its MiniBrowser has no updates or telemetry, but its toolbar is wider than a phone."""
    (folder / ".config/gtk-3.0").mkdir(parents=True)
    (folder / ".config/gtk-3.0/gtk.css").write_text(
        "* { min-width: 0; margin: 0; padding: 0; border-width: 0; font-size: 6px }"
    )
    options = webdriver.WebKitGTKOptions()
    options.set_capability("browserName", "MiniBrowser")
    return options


@contextmanager
def started(engine, folder: Path, preferences=None):
    """The driver is started here, so that Selenium never looks for one to download."""
    with ExitStack() as stack:
        log = stack.enter_context((folder / "log.txt").open("w"))
        environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}
        port = free_port()
        command = [_program(DRIVERS[engine]), "--host=127.0.0.1", f"--port={port}"]
        if engine == "firefox":
            command.append(f"--websocket-port={free_port()}")
            # Without this, Firefox ignores the preference for its settings server.
            environment["MOZ_REMOTE_SETTINGS_DEVTOOLS"] = "1"
            # It is bound but never listens, so it refuses every connection.
            dead_end = stack.enter_context(socket.socket())
            dead_end.bind(("127.0.0.1", 0))
            options = _firefox(folder, "{}:{}".format(*dead_end.getsockname()), preferences or {})
        else:
            screen = [_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
            xvfb = stack.enter_context(_running(*screen, stdout=subprocess.PIPE, stderr=log))
            environment["DISPLAY"] = f":{int(xvfb.stdout.readline())}"
            environment |= {"NO_AT_BRIDGE": "1", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            options = _webkit(folder)
        stack.enter_context(_running(*command, env=environment, stdout=log, stderr=log))
        wait_for(lambda: accepts_connections(port))
        options.timeouts = {"script": PATIENCE_MS}
        client = ClientConfig(f"http://127.0.0.1:{port}", timeout=2 * PATIENCE_MS // 1000)
        driver = webdriver.Remote(client.remote_server_addr, options=options, client_config=client)
        stack.callback(driver.quit)
        driver.downloads = folder
        yield driver
