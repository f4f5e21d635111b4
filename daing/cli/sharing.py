"""Tells the researcher where judges can reach Daing, and which links to send again."""

from contextlib import closing

import click
from django.conf import settings
from django.db import Error, connection
from django.urls import reverse

from annotation.models import Campaign
from ground.web.sharing import share_at

MOST_LINKS_PRINTED = 20


def announce(address: str, base_url: str) -> None:
    if not address:
        settings.SHARED_URL = ""
        return
    if share_at(address):
        click.echo("The address has changed, so send judges their new links.")
        try:
            # This may be the tunnel's thread, which would otherwise hold its connection for days.
            with closing(connection):
                _print_links(address, base_url)
        except Error:
            click.echo("They are on each campaign’s Judges page.")
    click.echo(f"Judges reach Daing at: {address}")


def _print_links(address: str, base_url: str) -> None:
    for campaign in Campaign.objects.exclude(state=Campaign.State.CLOSED).order_by("pk"):
        judges = campaign.judges.filter(user=None).exclude(token=None).order_by("pk")
        links = {
            judge.pseudonym: reverse("judge-link", args=[judge.token])
            for judge in judges[:MOST_LINKS_PRINTED]
        }
        if campaign.join_token:
            links["Open link"] = reverse("judge-join", args=[campaign.join_token])
        if links:
            page = base_url + reverse("campaign-judges", args=[campaign.pk])
            click.echo(f"All links for “{campaign.name}” are at {page}")
        for holder, path in links.items():
            click.echo(f"  {holder}: {address}{path}")
