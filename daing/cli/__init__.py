import gc
import io
import os
import sys
from collections.abc import Callable
from functools import wraps
from pkgutil import resolve_name
from typing import Any

import click

from ground import __version__
from ground.errors import InputError

COMMANDS = {
    "serve": ("daing.cli.serve.serve", "Start the web server."),
    "worker": ("daing.cli.worker.worker", "Run jobs that are announced through Redis."),
    "user": ("ground.accounts.commands.user", "Manage researchers' accounts."),
    "import-study": ("importing.commands.import_study", "Import texts and ratings together."),
    "import": ("importing.commands.import_dataset", "Import a dataset, or add to one."),
    "import-ratings": ("importing.commands.import_ratings", "Import ratings."),
    "import-scores": ("importing.commands.import_scores", "Import a metric's scores."),
    "translate": ("corpora.fetching.commands.translate", "Fetch translations from a service."),
    "campaign": ("evaluation.planner.commands.campaign", "Start a campaign."),
    "combine": ("evaluation.combination.commands.combine", "Choose among systems' translations."),
    "export": ("evaluation.exports.commands.export", "Write a table or a figure."),
    "report": ("evaluation.report.commands.report", "Write a report."),
    "score": ("evaluation.metric_pages.commands.score", "Score a file of translations."),
    "neural": ("evaluation.metric_pages.neural_commands.neural", "Set up COMET, and run it."),
    "backup": ("daing.archive.commands.backup", "Write everything to one archive."),
    "restore": ("daing.archive.commands.restore", "Load an archive into an empty database."),
}
"""Each command has its summary here, so that listing them loads none."""
WITHOUT_DJANGO = {"score"}


class Commands(click.Group):
    """This group loads only the command that was asked for, and words its failures plainly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name in COMMANDS and name not in self.commands:
            os.environ["DJANGO_SETTINGS_MODULE"] = "daing.settings"
            # Loading makes many objects and no garbage, so collecting would only cost time.
            gc.disable()
            try:
                self.add_command(_load(name), name)
            finally:
                gc.freeze()
                gc.enable()
        return self.commands.get(name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None
        except (BrokenPipeError, click.exceptions.Exit):
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from None
        except Exception as error:
            from django.db import OperationalError

            if not isinstance(error, OperationalError):
                raise
            raise click.ClickException(f"The database cannot be used: {error}".strip()) from None


def _load(name: str) -> click.Command:
    if name not in WITHOUT_DJANGO:
        import django

        django.setup()
    command: click.Command = resolve_name(":".join(COMMANDS[name][0].rsplit(".", 1)))
    # A group's own callback also runs for --help, which must not make or upgrade a database.
    for each in command.commands.values() if isinstance(command, click.Group) else [command]:
        if each.callback and name not in WITHOUT_DJANGO:
            each.callback = _with_database(each.callback)
    return command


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
