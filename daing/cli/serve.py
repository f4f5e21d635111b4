import gc
import signal
import sys
from contextlib import nullcontext, suppress
from importlib import import_module

import click
from django.conf import settings
from django.db import OperationalError
from django.urls import reverse

from corpora.findings.jobs import check_again_after_upgrade
from evaluation.scoring.jobs import prepare_large_datasets
from ground.accounts.links import set_up_link
from ground.accounts.tokens import is_researcher
from ground.errors import InputError
from ground.jobs.workers import jobs_in_another_process
from ground.web.server import listen

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERY_ADDRESS = ("0.0.0.0", "::")


@click.command()
@click.option("--demo", is_flag=True, help="Add a sample project and print links into it.")
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--threads", type=click.IntRange(1), default=6, show_default=True)
def serve(demo: bool, host: str, port: int, threads: int) -> None:
    """Start the web server."""
    if settings.PUBLIC_URL and not settings.PUBLIC_URL.startswith(("https://", "http://")):
        raise InputError(f"DAING_PUBLIC_URL needs its scheme: https://{settings.PUBLIC_URL}")
    if host not in LOOPBACK:
        _open_to_other_machines()
    server = listen(host, port, threads, may_upload=is_researcher)
    shown_host = "127.0.0.1" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    base_url = settings.PUBLIC_URL or f"http://{shown_host}:{port}"
    _warm_up()

    if demo:
        from daing.demo import demo_links

        for holder, path in demo_links().items():
            click.echo(f"{holder}: {base_url}{path}")
    elif set_up := set_up_link():
        click.echo(f"Create the owner's account: {base_url}{set_up}")
    click.echo(f"Daing is at {base_url}, with its data in {settings.DATA_DIR}", err=True)
    click.echo("Press Ctrl-C to stop.", err=True)

    for request_to_stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request_to_stop, lambda *_: sys.exit())
    with nullcontext() if settings.REDIS_URL else jobs_in_another_process():
        server.run()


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
