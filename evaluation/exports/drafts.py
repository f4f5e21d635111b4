"""The history of the references that a campaign's judges wrote."""

from collections.abc import Iterable, Iterator, Mapping

from annotation.models import Campaign
from annotation.translating.standing import Standing, standings
from ground.tables import Column, Row, Table


def drafts_table(campaign: Campaign, options: Mapping[str, str]) -> Table:
    """A row for each draft, and one for each segment that has none yet."""
    columns = [
        Column("segment", "Segment"),
        Column("stage", "Stage"),
        Column("round", "Round"),
        Column("translator", "Translator"),
        Column("translation", "Translation", language=campaign.dataset.target_language),
        Column("checks", "Checks raised"),
        Column("judge", "Rated by"),
        Column("score", "Score", digits=0),
        Column("error_tags", "Error tags"),
        Column("outcome", "Outcome"),
        Column("comment", "Comment"),
    ]
    return Table("drafts", "Drafts", columns, _rows(standings(campaign)))


def _rows(found: Iterable[Standing]) -> Iterator[Row]:
    for standing in found:
        about: Row = {"segment": standing.segment.key, "stage": standing.stage.value}
        if not standing.steps:
            yield about
        for step in standing.steps:
            rating = step.rating
            yield {
                **about,
                "round": step.draft.number or None,
                "translator": step.translator.pseudonym,
                "translation": step.text,
                "checks": " ".join(dict.fromkeys(flag["check"] for flag in step.draft.flags)),
                "judge": rating.judge.pseudonym if rating else None,
                "score": rating.score if rating else None,
                "error_tags": " ".join(rating.tags) if rating else None,
                "outcome": step.outcome.value,
                "comment": rating.comment if rating else None,
            }
