"""A dataset as a test set to publish: its texts, their history, and a card that describes them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from django.db.models import Count

from annotation.drafts import Loop
from annotation.models import Campaign
from annotation.translating.standing import Outcome, Stage, standings
from corpora.datasets.post_edits import favour_note
from corpora.models import Dataset, Reference
from corpora.models.references import references_in_use
from corpora.text.languages import language_name
from evaluation.exports.registry import build_table
from evaluation.exports.zipping import Member, plain_names, zipped
from evaluation.tables.labels import provenance_sentence
from ground.errors import InputError
from ground.phrases import counted
from ground.tables import Table
from ground.tables.writers import FORMATS
from ground.tables.writers.markdown import escape_markdown

NOT_RECORDED = "Not recorded"


def write_test_set(dataset: Dataset) -> Iterator[bytes]:
    keys = set(references_in_use(dataset).values_list("segment__key", flat=True))
    if not keys:
        raise InputError(f"“{dataset}” has no references yet, so it is not a test set.")
    segments = build_table(dataset, "segments", {})
    rows = [row for row in segments.rows if row["segment"] in keys]
    campaigns = [each for each in dataset.campaigns.order_by("id") if each.is_translating]
    names = plain_names(campaign.name for campaign in campaigns)
    # Comments were written for a translator, and may say who someone is.
    tables = {
        "test-set.csv": replace(segments, rows=rows),
        **{
            f"history/{names[campaign.name]}.csv": build_table(
                campaign, "drafts", {"comments": "no"}
            )
            for campaign in campaigns
        },
    }
    card = "\n\n".join(filter(None, _card(dataset, len(keys), campaigns, segments)))
    members: list[Member] = [("README.md", [f"{card}\n".encode()])]
    # A CSV guards cells that a spreadsheet would run, so programs get the exact text too.
    members.append(("test-set.json", FORMATS["json"].write(tables["test-set.csv"])))
    return zipped(members + [(name, FORMATS["csv"].write(each)) for name, each in tables.items()])


def _card(dataset: Dataset, size: int, campaigns: list[Campaign], segments: Table) -> Iterator[str]:
    source, target = dataset.source_language, dataset.target_language
    references, lacking = references_in_use(dataset), dataset.segments.count() - size
    documents = references.aggregate(n=Count("segment__document", distinct=True))["n"]
    yield f"# Data card: {escape_markdown(dataset.name)}"
    yield provenance_sentence(dataset)
    facts = {
        "Languages": f"{language_name(source)} ({source}) to {language_name(target)} ({target})",
        "Segments": f"{size:,}" + f" ({lacking:,} more have no reference)" * bool(lacking),
        "Documents": f"{documents:,}" if documents else NOT_RECORDED,
        "Origin of the sources": dataset.origin or NOT_RECORDED,
        "Licence": dataset.licence or NOT_RECORDED,
        "In training data": dataset.get_seen_in_training_display(),
    }
    yield "\n".join(f"- {name}: {escape_markdown(fact)}" for name, fact in facts.items())
    yield "## References"
    groups = references.values_list("label", "origin", "variety").annotate(Count("id"))
    yield "\n".join(
        f"- {escape_markdown(label)}: {count:,}. {Reference.Origin(origin).label}."
        + f" Variety: {escape_markdown(variety)}." * bool(variety)
        for label, origin, variety, count in sorted(groups)
    )
    if corrected := references.filter(version__gt=1).count():
        yield f"Corrected since they were made or uploaded: {corrected:,}."
    yield escape_markdown(favour_note(dataset))
    for campaign in campaigns:
        yield f"## How the campaign “{escape_markdown(campaign.name)}” made its references"
        yield from _method(campaign)
    yield "## Files"
    yield " ".join(
        [
            "`test-set.csv` and `test-set.json` hold the segments.",
            *map(escape_markdown, segments.notes),
        ]
    )
    yield "`history` has every draft with its checks and rating, by pseudonym." * bool(campaigns)


def _method(campaign: Campaign) -> Iterator[str]:
    loop, found = Loop(**campaign.loop), list(standings(campaign))
    steps = [step for standing in found for step in standing.steps]
    accepted = [s.latest for s in found if s.latest and s.stage == Stage.ACCEPTED]
    scores = [step.rating.score for step in accepted if step.rating]
    overruled = sum(step.outcome == Outcome.ACCEPTED for step in accepted)
    yield (
        "Each translation was checked automatically, and then rated by another person. One that "
        f"failed a check or was rated under {loop.pass_mark} out of 100 was sent back, for up to "
        f"{counted(loop.rounds, 'round')} in all."
        + f" The {loop.register} register was asked for."
        * bool(loop.register)
        + f" A researcher accepted {counted(overruled, 'translation')}, whatever the checks and "
        "ratings said." * bool(overruled)
    )
    rounds = Counter(step.draft.number for step in accepted if step.draft.number)
    checks = Counter(name for step in steps for name in {f["check"] for f in step.draft.flags})
    not_run = Counter(name for step in steps for name in step.draft.checks_not_run)
    facts = {
        "Translators": len({step.translator.id for step in steps}),
        "Judges who rated": len({step.rating.judge.id for step in steps if step.rating}),
        "Segments": _tally(Counter(standing.stage.label.lower() for standing in found)),
        "Accepted": ", ".join(f"{n:,} in round {number}" for number, n in sorted(rounds.items())),
        "Mean rating of accepted translations": f"{fmean(scores):.1f}" if scores else "",
        "Drafts": len(steps),
        "Drafts compared with a machine's output": len(steps) - not_run["near-machine"],
        "Drafts checked for perplexity": len(steps) - not_run["perplexity"],
        "Checks raised": _tally(checks),
    }
    yield "\n".join(f"- {name}: {fact or 'none'}" for name, fact in facts.items())


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items()))
