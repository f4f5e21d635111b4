import socket
import sys
from contextlib import ExitStack, suppress

import httpx
import pytest

from daing.cli import serve
from tests.support.site import wait_for


def test_the_demo_signs_both_holders_in_and_is_built_once(site):
    site.start("--demo")
    for restarted in (False, True):
        with httpx.Client(base_url=site.url, follow_redirects=True, timeout=120) as browser:
            assert browser.get(site.printed_link("Researcher")).text.count(">Demo<") == 1
            results = browser.get("/campaigns/2/results/").text
            assert all(word in results for word in ("Heron", "Simulated", "Model-written", "chrF"))
            ratings = browser.get("/campaigns/2/export/ratings.csv").text.lower()
            assert "simulated" in ratings and "model-written" in ratings
            assert browser.get("/static/vendor/noto-sans-myanmar/regular.woff2").status_code == 200
        assert "စတင်" in httpx.get(site.printed_link("Judge") + "?lang=my", timeout=60).text
        if restarted or sys.platform == "win32":
            site.interrupt_web()
        else:
            site.web.terminate()
        assert site.web.wait(60) == 0
        if not restarted:
            site.start_web("--demo")
    assert "Traceback" not in site.log.read_text("utf-8")
    assert "/j/" not in site.log.read_text("utf-8").replace(site.printed_link("Judge"), "")


def test_a_body_past_the_limit_is_refused_before_it_is_sent(site):
    site.start("--demo")
    with httpx.Client(timeout=60) as browser:
        browser.get(site.printed_link("Researcher"))
        session = f"Cookie: sessionid={browser.cookies['sessionid']}"
    token = f"Authorization: {site.api('demo').headers['Authorization']}"

    def status(content_type, megabytes, sender):
        with socket.create_connection(("127.0.0.1", site.port), timeout=30) as client:
            client.sendall(
                f"POST /api/v1/projects/ HTTP/1.1\r\nHost: localhost\r\n{sender}\r\n"
                f"Content-Type: {content_type}\r\nContent-Length: {megabytes * 2**20}\r\n"
                f"{'Expect: 100-continue' if megabytes == 500 else 'Accept: */*'}\r\n\r\n".encode()
            )
            return int(client.recv(100).split()[1])

    for sender in (token, session):
        assert status("multipart/form-data", 500, sender) == 100
        assert status("multipart/form-data", 600, sender) == 413
        assert status("application/json", 21, sender) == 413
    for stranger in (
        "From: nobody",
        "Authorization: Bearer guess",
        "Cookie: sessionid=" + "x" * 32,
    ):
        assert status("multipart/form-data", 21, stranger) == 413
        assert status("application/x-www-form-urlencoded", 21, stranger) == 413


def test_a_server_that_cannot_work_says_why(site):
    site.start_web()
    busy = site.run("serve", "--port", site.port, check=False)
    assert busy.returncode == 1 and "Cannot listen" in busy.stderr
    site.env["DAING_PUBLIC_URL"] = "daing.example.org"
    assert "https://daing.example.org" in site.run("serve", check=False).stderr


@pytest.mark.parametrize(
    ("host", "shown"),
    [("0.0.0.0", "127.0.0.1"), ("::", "[::1]"), ("::1", "[::1]"), ("localhost", "localhost")],
)
def test_the_printed_address_is_of_the_family_that_is_listened_on(host, shown):
    assert serve.host_in_links(host) == shown


def test_without_a_port_it_finds_a_free_one_and_opens_the_browser_there(site):
    del site.env["DAING_NO_BROWSER"]
    opened, browser = site.folder / "opened", site.folder / "browser.py"
    browser.write_text(f"import sys; print(sys.argv[1], file=open({str(opened)!r}, 'w'))")
    site.env["BROWSER"] = f'"{sys.executable}" "{browser}" %s'
    with ExitStack() as held:
        with suppress(OSError):  # Then something else has it.
            held.enter_context(socket.create_server(("127.0.0.1", 8000)))
        site.spawn(*site.command, "serve")
        link = wait_for(lambda: opened.exists() and opened.read_text().strip())
    port = httpx.URL(link).port
    assert port > 8000 and link == site.printed_link("Create the owner's account")
    assert httpx.get(link, timeout=60).status_code == 200
    assert httpx.URL(site.run("user", "add", "mya").stdout.strip()).port == port


def test_the_production_settings_pass_the_deployment_checks(site):
    site.env["DAING_PUBLIC_URL"] = "https://daing.example"
    assert "no issues (0 silenced)" in site.manage("check", "--deploy")


def test_behind_an_https_proxy_only_the_public_address_is_served(site):
    site.env["DAING_PUBLIC_URL"] = "https://daing.example"
    site.start_web()

    def get(host, scheme):
        headers = {"Host": host, "X-Forwarded-Proto": scheme}
        return httpx.get(f"{site.url}/sign-in/", headers=headers, timeout=60)

    assert site.printed_link("Create the owner's account").startswith("https://daing.example/")
    assert "Secure" in get("daing.example", "https").headers["Set-Cookie"]
    assert get("daing.example", "http").headers["Location"] == "https://daing.example/sign-in/"
    assert get("elsewhere.example", "https").status_code == 400
