import gc
import os
import signal
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module

import click
from django.conf import settings
from django.db import OperationalError
from django.urls import reverse

from corpora.findings.jobs import check_again_after_upgrade
from daing.cli.sharing import announce
from daing.cli.tunnels import PROGRAMS, Tunnel
from evaluation.scoring.jobs import prepare_large_datasets
from ground.accounts.links import set_up_link
from ground.accounts.tokens import is_researcher
from ground.errors import InputError
from ground.jobs.workers import jobs_in_another_process
from ground.web.links import note_own_url
from ground.web.server import Server

LOOPBACK = ("127.0.0.1", "localhost", "::1")
# A socket for every IPv6 address takes no IPv4, so each family has its own loopback.
LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}
USUAL_PORTS = range(8000, 9000)


@click.command()
@click.option("--demo", is_flag=True, help="Add a sample project and print links into it.")
@click.option("--share", is_flag=True, help="Let judges in from anywhere, through a tunnel.")
@click.option(
    "--tunnel",
    "tunnel_name",
    type=click.Choice(list(PROGRAMS)),
    help="The program that --share uses, if both are installed.",
)
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(1, 65535), help="[default: the first free from 8000]")
@click.option("--threads", type=click.IntRange(1), default=6, show_default=True)
@click.option("--no-browser", is_flag=True, envvar="DAING_NO_BROWSER", help="Open no browser.")
def serve(
    demo: bool,
    share: bool,
    tunnel_name: str | None,
    host: str,
    port: int | None,
    threads: int,
    no_browser: bool,
) -> None:
    """Start the web server."""
    if settings.PUBLIC_URL and not settings.PUBLIC_URL.startswith(("https://", "http://")):
        raise InputError(f"DAING_PUBLIC_URL needs its scheme: https://{settings.PUBLIC_URL}")
    if tunnel_name and not share:
        raise InputError("--tunnel goes with --share.")
    if share and settings.PUBLIC_URL:
        raise InputError("Use either --share or DAING_PUBLIC_URL, since each gives judges a link.")
    tunnel = Tunnel(tunnel_name) if share else None
    if host not in LOOPBACK:
        _open_to_other_machines()
    server = Server(host, _ports(port), threads, may_upload=is_researcher)
    base_url = settings.PUBLIC_URL or f"http://{host_in_links(host)}:{server.port}"
    note_own_url(base_url)
    _warm_up()

    _stop_on_signals()
    with ExitStack() as running:
        if tunnel:
            settings.SHARING_PRIVACY = tunnel.program.privacy
            click.echo(f"Starting {tunnel.name}. {tunnel.program.privacy}", err=True)
            on_address = partial(announce, base_url=base_url)
            running.enter_context(tunnel.kept_open(server.listen_for_judges(), on_address))
        first_page = _print_ways_in(base_url, demo)
        click.echo(f"Daing is at {base_url}, with its data in {settings.DATA_DIR}", err=True)
        click.echo("Press Ctrl-C to stop.", err=True)
        if not (no_browser or settings.PUBLIC_URL) and _has_a_screen():
            # Some browsers keep the caller waiting until they are closed.
            threading.Thread(target=webbrowser.open, args=[first_page], daemon=True).start()
        if not settings.REDIS_URL:
            running.enter_context(jobs_in_another_process())
        server.run()


def host_in_links(host: str) -> str:
    host = LOOPBACK_OF.get(host, host)
    return f"[{host}]" if ":" in host else host


def _ports(asked: int | None) -> Sequence[int]:
    if asked:
        return [asked]
    # A proxy in front of Daing would not find it on another port.
    return USUAL_PORTS[:1] if settings.PUBLIC_URL else USUAL_PORTS


def _print_ways_in(base_url: str, demo: bool) -> str:
    """Return the page at which the researcher should begin."""
    if demo:
        from daing.demo import demo_links

        links = demo_links()
        click.echo(f"Researcher: {base_url}{links['Researcher']}")
        click.echo(f"Judge: {settings.SHARED_URL or base_url}{links['Judge']}")
        return base_url + links["Researcher"]
    if set_up := set_up_link():
        click.echo(f"Create the owner's account: {base_url}{set_up}")
    return base_url + (set_up or "/")


def _stop_on_signals() -> None:
    """Stop in good order, so that no tunnel is left open. SIGBREAK is Windows's Ctrl-Break."""
    for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: sys.exit())


def _has_a_screen() -> bool:
    """Without one, a text browser would take over the terminal."""
    hints = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, hints))


def _warm_up() -> None:
    """Do now what would otherwise hold up the first pages."""
    reverse("projects")  # Loads every view.
    import_module("scipy.stats")
    gc.freeze()  # The collector would otherwise walk all those modules in the middle of a page.
    with suppress(OperationalError):  # A full disk must not keep the server from starting.
        check_again_after_upgrade()
        prepare_large_datasets()


def _open_to_other_machines() -> None:
    if not settings.PRIVATE_ADDRESSES_CHOICE:
        settings.ALLOW_PRIVATE_ADDRESSES = False
    if not settings.PUBLIC_URL:
        # Phones on the same network use whatever address this machine has there.
        settings.ALLOWED_HOSTS = ["*"]
