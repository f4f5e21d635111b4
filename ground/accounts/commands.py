import sys

import click
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from ground.accounts.links import password_link
from ground.accounts.models import User
from ground.accounts.tokens import create_api_token
from ground.accounts.users import create_user, user_named
from ground.errors import InputError
from ground.web.links import own_url


@click.group()
def user() -> None:
    """Manage researchers' accounts."""


@user.command()
@click.argument("name")
@click.option("--password-stdin", is_flag=True, help="Read the password instead of making a link.")
def add(name: str, password_stdin: bool) -> None:
    """Add a researcher, and print the link at which they choose a password."""
    if not password_stdin:
        _print_password_link(create_user(name))
        return
    try:
        # Windows would decode a pipe by its code page, and store another password than was sent.
        password = sys.stdin.buffer.readline().decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise InputError("The password must be sent as UTF-8.") from None
    try:
        validate_password(password)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    click.echo(f"Added {create_user(name, password)}.", err=True)


@user.command()
@click.argument("name")
def reset(name: str) -> None:
    """Print a link at which a researcher chooses a new password."""
    _print_password_link(user_named(name))


@user.command()
@click.argument("name")
def token(name: str) -> None:
    """Print a new API token for a researcher."""
    click.echo(create_api_token(user_named(name), "Made by command")[1])


@user.command("list")
def list_users() -> None:
    """Print every researcher's name."""
    for person in User.objects.order_by("username"):
        click.echo(person.username)


def _print_password_link(person: User) -> None:
    click.echo(f"{person} chooses a password at this link, once, within two days:", err=True)
    click.echo(own_url() + password_link(person))
