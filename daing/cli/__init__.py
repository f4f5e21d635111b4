import io
import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import click
import django
from django.db import OperationalError
from django.utils.module_loading import import_string

from ground import __version__
from ground.errors import InputError

COMMANDS = {
    "serve": "daing.cli.serve.serve",
    "worker": "daing.cli.worker.worker",
    "user": "ground.accounts.commands.user",
    "import-study": "importing.commands.import_study",
    "import": "importing.commands.import_dataset",
    "import-ratings": "importing.commands.import_ratings",
    "import-scores": "importing.commands.import_scores",
    "translate": "corpora.fetching.commands.translate",
    "campaign": "evaluation.planner.commands.campaign",
    "export": "evaluation.exports.commands.export",
    "report": "evaluation.report.commands.report",
    "score": "evaluation.metric_pages.commands.score",
    "backup": "daing.archive.commands.backup",
    "restore": "daing.archive.commands.restore",
}
WITHOUT_DATABASE = {"score"}


class Commands(click.Group):
    """This group loads only the command that was asked for, and words its failures plainly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name in COMMANDS and name not in self.commands:
            os.environ["DJANGO_SETTINGS_MODULE"] = "daing.settings"
            django.setup()
            command: click.Command = import_string(COMMANDS[name])
            if command.callback and name not in WITHOUT_DATABASE:
                command.callback = _with_database(command.callback)
            self.add_command(command, name)
        return self.commands.get(name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except OperationalError as error:
            raise click.ClickException(f"The database cannot be used: {error}".strip()) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from None


def _with_database(callback: Callable[..., Any]) -> Callable[..., Any]:
    from daing.database import prepare_database

    @wraps(callback)
    def prepared(*args: Any, **kwargs: Any) -> Any:
        prepare_database()
        return callback(*args, **kwargs)

    return prepared


@click.group(cls=Commands)
@click.version_option(__version__, prog_name="daing")
def main() -> None:
    """Daing: human and automatic evaluation of machine translation."""
    # Windows and the C locale would otherwise fail on Burmese.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
