"""What a campaign already holds for some segments, so that nothing is added twice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from annotation.formats.marks import Mark
from annotation.models import Answer, Campaign, Candidate, Item, Judgement, Span
from ground.batching import batched_by
from importing.reading.rating_records import RatingRecord

RATINGS_PER_BATCH = 400

AnswerKey = tuple[int, int, str, str]
"""Item, slot, the judge's name and the criterion's key."""


class StoredAnswer(NamedTuple):
    id: int
    rating: RatingRecord

    def differs_from(self, rating: RatingRecord) -> bool:
        """A file that has no comment says nothing against the stored one."""
        stored = self.rating
        is_same = (stored.answer, stored.edited.strip()) == (rating.answer, rating.edited.strip())
        return not is_same or self.lacks_comment(rating)

    def lacks_comment(self, rating: RatingRecord) -> bool:
        said = set(self.rating.comment.strip().splitlines())
        return not said.issuperset(rating.comment.strip().splitlines())


class StoredWork:
    def __init__(self, campaign: Campaign, segment_ids: Sequence[int]) -> None:
        # The queries go from the segments outwards, so that none scans the whole campaign.
        found = Item.objects.filter(segment__in=segment_ids)
        is_any = campaign.id in set(found.values_list("campaign", flat=True).distinct())
        items = found.filter(campaign=campaign) if is_any else Item.objects.none()
        candidates = Candidate.objects.filter(item__in=items.filter(kind=Item.Kind.REGULAR))
        fields = "item__segment__key", "system__name", "item", "slot"
        self.places: dict[tuple[str, str, int], tuple[int, int]] = {}
        showings: Counter[tuple[str, str]] = Counter()
        for segment, system, item, slot in candidates.order_by("item").values_list(*fields):
            self.places[segment, system, showings[segment, system]] = item, slot
            showings[segment, system] += 1
        self.repeats = dict(items.filter(kind=Item.Kind.REPEAT).values_list("original", "id"))
        judgements = Judgement.objects.filter(item__in=items, is_current=True)
        self.judgements = {
            (item, judge): pk for item, judge, pk in judgements.values_list("item", "judge", "id")
        }
        self.answers = dict(_stored_answers(Answer.objects.filter(judgement__in=judgements)))

    def answer_to(self, rating: RatingRecord) -> StoredAnswer | None:
        place = self.places.get(rating.shown)
        return self.answers.get((*place, rating.judge, rating.criterion)) if place else None


def in_batches(ratings: Iterable[RatingRecord]) -> Iterator[tuple[set[str], list[RatingRecord]]]:
    """The keys of some segments and all their ratings, in the file's order."""
    for batch in batched_by(ratings, lambda rating: rating.segment, RATINGS_PER_BATCH):
        yield {rating.segment for rating in batch}, batch


def _stored_answers(answers: QuerySet[Answer]) -> Iterator[tuple[AnswerKey, StoredAnswer]]:
    marks = defaultdict(list)
    spans = Span.objects.filter(answer__in=answers)
    for answer, *mark in spans.values_list("answer", *Mark._fields):
        marks[answer].append(Mark._make(mark))
    who = "judgement__item", "slot", "judgement__judge__name", "criterion__key"
    said = "value", "not_applicable", "choices", "judgement__comment", "text"
    for pk, item, slot, judge, key, value, not_applicable, *rest in answers.values_list(
        "id", *who, *said
    ):
        record = RatingRecord(0, "", "", judge, key, value, not_applicable, marks.get(pk))
        record.choices, record.comment, record.edited = rest
        yield (item, slot, judge, key), StoredAnswer(pk, record)
