import socket
from urllib.parse import urlsplit

import httpx
import pytest

from tests.support.browser import PHONE
from tests.support.site import accepts_connections, wait_for
from tests.support.workspace import Workspace


def judges_page(site):
    with httpx.Client(base_url=site.url, timeout=60) as browser:
        browser.get(site.printed_link("Researcher"))
        [[campaign]] = site.query("SELECT MIN(id) FROM annotation_campaign WHERE state = 'open'")
        return browser.get(f"/campaigns/{campaign}/judges/").text


def test_only_judges_get_in_and_a_new_address_gives_new_links(site, tunnel):
    site.start("--demo", *tunnel.arguments)
    first, path = tunnel.address(), urlsplit(site.printed_link("Judge")).path
    assert site.printed_link("Judge") == first + path
    assert "Cloudflare relays" in site.log.read_text("utf-8")
    owner = {"Authorization": site.api("demo").headers["Authorization"]}
    with tunnel.client(headers=owner | {"Host": f"127.0.0.1:{site.port}"}) as outside:
        assert outside.get(path).status_code == 200
        assert outside.get("/static/icon.svg").status_code == 200
        for closed in ("/", "/api/v1/projects/", urlsplit(site.printed_link("Researcher")).path):
            assert outside.get(closed).status_code == 404
        # Wrong links from outside must not lock the researcher out.
        assert [outside.get("/j/mistyped/").status_code for _ in range(31)][-1] == 429
    page = judges_page(site)
    assert first + path in page and "Cloudflare relays" in page and "has changed" not in page

    second = tunnel.restart()
    assert second != first and f": {second}{path}\n" in site.log.read_text("utf-8")
    assert second + path in judges_page(site)

    site.interrupt_web()
    assert site.web.wait(60) == 0 and not accepts_connections(urlsplit(second).port)
    site.start_web(*tunnel.arguments)
    log = site.log.read_text("utf-8")
    assert log.count("The address has changed") == 2 and f": {tunnel.address()}{path}\n" in log
    assert "Traceback" not in log and "mistyped" not in log


def test_tailscale_is_preferred_and_its_links_stay_the_same(site, tunnel):
    site.start_web("--share")
    assert tunnel.address() == tunnel.restart()
    log = site.log.read_text("utf-8")
    assert "Tailscale relays" in log and "has changed" not in log


def test_a_researchers_upload_limit_does_not_apply_on_the_shared_port(site, tunnel):
    site.start_web(*tunnel.arguments)
    token = site.api().headers["Authorization"]
    with socket.create_connection(("127.0.0.1", tunnel.target_port()), timeout=30) as client:
        client.sendall(
            f"POST /api/v1/judge/sync/ HTTP/1.1\r\nHost: localhost\r\nAuthorization: {token}\r\n"
            f"Content-Type: multipart/form-data\r\nContent-Length: {21 * 2**20}\r\n\r\n".encode()
        )
        assert client.recv(100).split()[1] == b"413"


def test_sharing_that_cannot_work_says_why(site, tunnel):
    def refusal(*arguments):
        result = site.run("serve", "--port", site.port, *arguments, check=False)
        assert result.returncode == 1
        return result.stderr

    tunnel.fail_with("Funnel is not enabled. Visit\n  https://login.example/f/funnel?node=1")
    assert "https://login.example/f/funnel?node=1" in refusal("--share")
    site.env["PATH"] = str(site.folder)
    assert "Sharing needs cloudflared" in refusal(*tunnel.arguments)


@pytest.mark.parametrize("way", ["one tap on the new page", "pasting into the old page"])
def test_answers_on_a_phone_follow_a_new_address(site, tunnel, new_page, way):
    site.start("--demo", *tunnel.arguments)
    old_link = site.printed_link("Judge")
    judge = Workspace(new_page(PHONE), old_link).start()
    page = judge.page
    judge.wait_until_ready_for_offline()

    def stored():
        return site.query("SELECT COUNT(*) FROM annotation_judgement")[0][0]

    before = stored()
    new_link = tunnel.restart() + urlsplit(old_link).path
    for _ in range(3):
        judge.rate(adequacy=4, fluency=3, context=2)
    assert stored() == before and "last rated. Send them" in judges_page(site)

    if way == "one tap on the new page":
        page.goto(new_link)
        page.click("#moved a")
    else:
        judge.open().page.click("#status")
        for slip, advice in [("hello", "not a link"), (old_link, "still on this device")]:
            page.fill("#new-link", slip)
            page.click("#moving button")
            page.wait_for_selector(f"#toast p:has-text('{advice}')")
        page.fill("#new-link", f"Your new link is {new_link}. Thank you!")
        page.click("#moving button")
    wait_for(lambda: page.wait_for_timeout(50) or stored() == before + 3)
    page.wait_for_url(new_link)
    page.wait_for_selector("#start")
    assert not page.is_visible("#moved") and "last rated. Send them" not in judges_page(site)
    Workspace(page, new_link).start().rate(adequacy=5, fluency=5, context=5)
    wait_for(lambda: stored() == before + 4)
