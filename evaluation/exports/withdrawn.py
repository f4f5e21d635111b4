"""The ratings of texts that have since been corrected or set aside."""

from collections.abc import Iterator, Mapping

from annotation.corrections.withdrawn import Withdrawn, withdrawn_ratings
from annotation.kinds.base import Given
from annotation.kinds.registry import kind_of
from annotation.models import Answer, Campaign, FormerCandidate
from evaluation.exports.rated import answer_cells
from ground.batching import batched
from ground.tables import Column, Row, Table

SEGMENTS_PER_BATCH = 200


def withdrawn_table(campaign: Campaign, options: Mapping[str, str]) -> Table:
    dataset = campaign.dataset

    def rows() -> Iterator[Row]:
        systems = dict(dataset.systems.values_list("id", "name"))
        former = FormerCandidate.objects.filter(item__campaign=campaign)
        places = sorted(set(former.values_list("item__segment__position", "item__segment")))
        for batch in batched((segment for _, segment in places), SEGMENTS_PER_BATCH):
            for rating in withdrawn_ratings(dataset, batch):
                if rating.judgement.item.campaign_id == campaign.id:
                    shared = _shared(rating, systems[rating.system])
                    yield from ({**shared, **_given(answer)} for answer in rating.answers)

    columns = [
        Column("segment", "Segment"),
        Column("system", "System"),
        Column("judge", "Judge"),
        Column("criterion", "Criterion"),
        Column("score", "Score"),
        Column("note", "Note"),
        Column("reason", "Why it does not count"),
        Column("source", "Source as rated", language=dataset.source_language),
        Column("translation", "Translation as rated", language=dataset.target_language),
        Column("edit", "Post-edit", language=dataset.target_language),
        Column("errors", "Error spans", for_readers=False),
        Column("error_tags", "Error tags"),
        Column("comment", "Comment", language="my"),
    ]
    notes = ["These ratings are in no score. Spans count code points of the texts in their row."]
    return Table("withdrawn", "Withdrawn ratings", columns, rows(), notes)


def _shared(rating: Withdrawn, system: str) -> Row:
    segment = rating.judgement.item.segment
    return {
        "segment": segment.key,
        "system": system,
        "judge": rating.judgement.judge.pseudonym,
        "reason": "set aside" if segment.is_set_aside else "corrected",
        "source": rating.source,
        "translation": rating.translation,
        "comment": rating.judgement.comment,
    }


def _given(answer: Answer) -> Row:
    tags = ", ".join(answer.choices or ())
    given = Given.of(answer)
    scored = given._replace(value=kind_of(answer.criterion).score(given))
    cells = answer_cells(answer.criterion, scored)
    return {"criterion": answer.criterion.key, "error_tags": tags, **cells}
