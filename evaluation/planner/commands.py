from typing import Any

import click

from annotation.campaigns.growing import start_campaign
from annotation.campaigns.progress import CONTENTS
from annotation.campaigns.serializers import SCREEN_FIELDS, LoopSerializer
from annotation.drafts import Loop
from evaluation.planner.inputs import PlanSerializer, possible_pilots
from evaluation.planner.proposing import PLANNING_ONLY, propose
from ground.accounts.command_project import project_for_command, project_option
from ground.accounts.named import named
from ground.errors import InputError
from ground.jobs.inline import finishing_jobs
from ground.phrases import counted
from ground.web.inputs import command_options

OPTIONS = (
    "preset budget aim judges hours overlap reference_as_system error_tags fluency_first "
    "judges_per_item sample_size samples_documents sample_tag seed passage_length context_size "
    f"control_share repeat_share {' '.join(SCREEN_FIELDS)}"
)


@click.group()
def campaign() -> None:
    """Start a campaign, in which judges rate a dataset's translations."""


@campaign.command()
@click.argument("name")
@click.option("--dataset", "dataset_name", required=True, metavar="NAME")
@click.option("--system", "systems", multiple=True, metavar="NAME", help="By default, all.")
@command_options(PlanSerializer, OPTIONS)
@command_options(LoopSerializer, "register rounds pass_mark")
@click.option("--corpus", metavar="NAME", help="The dataset that teaches the perplexity check.")
@click.option("--pilot", metavar="NAME", help="A campaign that shows the speed and the spread.")
@click.option("--dry-run", is_flag=True, help="Print the plan, and start nothing.")
@project_option
def create(
    name: str, dataset_name: str, dry_run: bool, project_name: str | None, **options: Any
) -> None:
    """Start a campaign. With --budget, or --judges and --hours, Daing plans its design."""
    project = project_for_command(project_name, create=False)
    datasets = project.datasets.filter(is_ready=True)
    dataset = named(datasets, dataset_name)
    if options["corpus"] is not None:
        options["corpus"] = named(datasets, options["corpus"]).id
    loop = Loop(**{key: value for key in Loop._fields if (value := options.pop(key))})
    given = {key: value for key, value in options.items() if value not in (None, ())}
    if loop != Loop():
        given["loop"] = loop._asdict()
    if "systems" in given:
        given["systems"] = [named(dataset.systems.all(), each) for each in given["systems"]]
    if "pilot" in given:
        given["pilot"] = named(possible_pilots(dataset), given["pilot"])
    design = {key: given[key] for key in given.keys() - PLANNING_ONLY}
    sentences = []
    if "budget" in given and "hours" in given:
        raise InputError("Give either --budget or --hours, since the hours set the budget.")
    if "budget" in given or "hours" in given:
        proposal = propose(dataset, **given)
        design |= proposal.settings
        sentences = [f"The budget is {proposal.budget:,} translations.", *proposal.paragraphs]
    elif dry_run or given.keys() & PLANNING_ONLY:
        raise InputError("A plan needs --hours or --budget.")
    if not dry_run:
        with finishing_jobs():
            made = start_campaign(dataset, name, **design)
        made.refresh_from_db()
        screens = counted(CONTENTS.get(made).items, "screen")
        first = " in its first round" if made.rounds.exists() else ""
        sentences.append(f"“{made}” is open, with {screens}{first}. Invite judges on its page.")
    click.echo("\n".join(sentences))
