"""Store ratings as the rows that a judge's own work would have made."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import connection
from django.db.models import Count, Max
from django.utils import timezone

from annotation.changes import campaign_changed
from annotation.corrections.scores import AnswerChange, correct_answers
from annotation.formats.marks import Mark
from annotation.models import Answer, Campaign, Candidate, Item, Judge, Judgement, Ruling, Span
from annotation.round_ends import ask_for_next_round
from annotation.rubrics.presets import PRESETS
from annotation.rulings import record_settled_ratings, rulings_of
from ground.bulk import insert_records, insert_rows
from ground.errors import InputError
from importing.planning.criteria import protocol_of
from importing.planning.ratings import RatingPlan
from importing.planning.stored_work import AnswerKey, StoredWork, in_batches
from importing.reading.rating_records import RatingRecord
from importing.storing.progress import StoringProgress


def begin_campaign(plan: RatingPlan) -> None:
    """Until it is finished it shows no results, because half of an import would look right."""
    campaign, file = plan.campaign, plan.file
    if campaign.pk:
        _lock(campaign)
    else:
        campaign.protocol, campaign.imported_from = protocol_of(file), file.format
        campaign.dataset_id = campaign.dataset.pk
        campaign.save()
    if campaign.is_only_imported:
        campaign.state = Campaign.State.PREPARING
        if protocol_of(file) == "ranking":
            campaign.is_ranking = True
            campaign.systems_per_screen = PRESETS["ranking"].systems_per_screen
    campaign.is_simulated |= file.is_simulated
    campaign.prefill_from = campaign.prefill_from or file.prefill_from
    layout = "is_ranking", "systems_per_screen", "prefill_from"
    campaign.save(update_fields=["state", "is_simulated", *layout])
    for criterion in plan.criteria.values():
        criterion.campaign = campaign
        criterion.save()
    _add_judges(plan)


def finish_campaign(campaign: Campaign) -> None:
    _lock(campaign)
    record_settled_ratings(rulings_of(campaign))
    counts = campaign.judges.filter(token=None).annotate(received=Count("judgements"))
    judges = [Judge(id=pk, judgements_received=n) for pk, n in counts.values_list("id", "received")]
    Judge.objects.bulk_update(judges, ["judgements_received"], batch_size=500)
    if not campaign.is_only_imported:
        ask_for_next_round(campaign)
        return
    current = Judgement.objects.filter(judge__campaign=campaign, is_current=True)
    most = current.values("item").annotate(judges=Count("id")).aggregate(most=Max("judges"))["most"]
    campaign.state, campaign.judges_per_item = Campaign.State.CLOSED, most or 1
    campaign.save(update_fields=["state", "judges_per_item"])


def _lock(campaign: Campaign) -> None:
    """Two imports into one campaign take turns, and neither undoes its deletion."""
    row = Campaign.objects.filter(id=campaign.id).exclude(state=Campaign.State.DELETING)
    if not row.select_for_update(no_key=True).values_list("id"):
        raise InputError("The campaign was deleted while its ratings were being imported.")
    campaign_changed(campaign)


def _add_judges(plan: RatingPlan) -> None:
    campaign, tags = plan.campaign, plan.file.judge_attributes
    known = [judge for judge in campaign.judges.all() if judge.name in tags] if tags else []
    for judge in known:
        judge.tags |= tags[judge.name]
    Judge.objects.bulk_update(known, ["tags"], batch_size=500)
    Judge.objects.bulk_create(
        Judge(campaign=campaign, name=name, pseudonym=pseudonym, tags=tags.get(name, {}))
        for name, pseudonym in plan.pseudonyms.items()
    )
    highest = max((int(pseudonym[1:]) for pseudonym in plan.pseudonyms.values()), default=0)
    behind = Campaign.objects.filter(id=campaign.id, judges_invited__lt=highest)
    behind.update(judges_invited=highest)


class RatingWriter:
    """Each batch reads afresh what is stored, so that an interrupted import can be run again."""

    def __init__(
        self, plan: RatingPlan, segments: Mapping[str, int], systems: Mapping[str, int], by: str
    ) -> None:
        self.plan, self.campaign, self.by = plan, plan.campaign, by
        self.segments, self.systems = segments, systems
        self.judges = dict(self.campaign.judges.values_list("name", "id"))
        self.criteria = {key: criterion.id for key, criterion in plan.criteria.items()}

    def write(self, progress: StoringProgress) -> None:
        self.campaign.systems.add(*{self.systems[rating.system] for rating in self.plan.new})
        for keys, ratings in in_batches(self.plan.to_write()):
            with progress.batch(len(ratings)):
                _lock(self.campaign)
                ids = [self.segments[key] for key in keys]
                work = StoredWork(self.campaign, ids)
                if changes := self._changes(work, ratings):
                    correct_answers(self.campaign, changes, by=self.by)
                    work = StoredWork(self.campaign, ids)
                self._add(work, [rating for rating in ratings if not work.answer_to(rating)])

    def _changes(self, work: StoredWork, ratings: Sequence[RatingRecord]) -> list[AnswerChange]:
        if not (self.plan.differences or self.plan.corrects_texts):
            return []
        comments, changes = _comments(((r.shown, r.judge), r) for r in ratings), []
        for rating in ratings:
            if (stored := work.answer_to(rating)) and stored.differs_from(rating):
                comment = (
                    comments[rating.shown, rating.judge] if stored.lacks_comment(rating) else None
                )
                changes.append(AnswerChange(stored.id, _fields(rating), rating.marks, comment))
        return changes

    def _add(self, work: StoredWork, ratings: Sequence[RatingRecord]) -> None:
        self._add_items(work, ratings)
        new = {(*work.places[r.shown], r.judge, r.criterion): r for r in ratings}
        Ruling.objects.bulk_create(
            (
                Ruling(item_id=item, slot=slot, criterion_id=self.criteria[key], value=r.ruling)
                for (item, slot, _, key), r in new.items()
                if r.ruling is not None
            ),
            ignore_conflicts=True,
        )
        seconds = {key: rating.second for key, rating in new.items() if rating.second}
        self._add_repeat_items(work, {k[0]: self.segments[new[k].segment] for k in seconds})
        new |= {(work.repeats[k[0]], k[1], k[2], k[3]): rating for k, rating in seconds.items()}
        self._add_judgements(work, new)
        self._add_answers(work, new)

    def _add_items(self, work: StoredWork, ratings: Sequence[RatingRecord]) -> None:
        screens: dict[tuple[str, str, str], dict[tuple[str, str, int], int]] = defaultdict(dict)
        for rating in ratings:
            if rating.shown not in work.places:
                screen, slot = rating.screen or ("", 0)
                key = rating.segment, screen, "" if screen else rating.system
                screens[key][rating.shown] = slot
        own = {"campaign_id": self.campaign.id}
        records = [{**own, "segment_id": self.segments[key[0]]} for key in screens]
        candidates = []
        for item, slots in zip(insert_records(Item, records), screens.values(), strict=True):
            for shown, slot in slots.items():
                work.places[shown] = item, slot
                candidates.append((item, slot, self.systems[shown[1]]))
        insert_rows(Candidate, ("item_id", "slot", "system_id"), candidates)

    def _add_repeat_items(self, work: StoredWork, segments_by_item: dict[int, int]) -> None:
        originals = [item for item in segments_by_item if item not in work.repeats]
        own = {"campaign_id": self.campaign.id, "kind": Item.Kind.REPEAT.value}
        repeats = [{**own, "segment_id": segments_by_item[i], "original_id": i} for i in originals]
        work.repeats.update(zip(originals, insert_records(Item, repeats), strict=True))

    def _add_judgements(self, work: StoredWork, new: dict[AnswerKey, RatingRecord]) -> None:
        said = _comments(((key[0], self.judges[key[2]]), rating) for key, rating in new.items())
        # A second file may add a criterion, with a comment, to a judgement that is stored.
        more = {
            work.judgements[k]: text for k, text in said.items() if text and k in work.judgements
        }
        commented = Judgement.objects.only("comment").in_bulk(more).values()
        for judgement in commented:
            if more[judgement.id] not in judgement.comment:
                judgement.comment = f"{judgement.comment}\n{more[judgement.id]}".strip()
        Judgement.objects.bulk_update(commented, ["comment"])
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        keys = [key for key in said if key not in work.judgements]
        records = [
            {"item_id": key[0], "judge_id": key[1], "comment": said[key], "received_at": now}
            for key in keys
        ]
        work.judgements.update(zip(keys, insert_records(Judgement, records), strict=True))

    def _add_answers(self, work: StoredWork, new: dict[AnswerKey, RatingRecord]) -> None:
        answers = [
            {
                "judgement_id": work.judgements[item, self.judges[judge]],
                "slot": slot,
                "criterion_id": self.criteria[criterion],
                **_fields(rating),
            }
            for (item, slot, judge, criterion), rating in new.items()
        ]
        stored = zip(insert_records(Answer, answers), new.values(), strict=True)
        spans = [(answer, *mark) for answer, rating in stored for mark in rating.marks or ()]
        insert_rows(Span, ("answer_id", *Mark._fields), spans)


def _fields(rating: RatingRecord) -> dict[str, object]:
    return {
        "value": rating.value if rating.marks is None else None,
        "not_applicable": rating.not_applicable,
        "choices": rating.choices,
        "text": rating.edited,
    }


def _comments(by_judgement: Iterable[tuple[Any, RatingRecord]]) -> dict[Any, str]:
    """A judgement has one comment, so those beside its several scores are joined."""
    said: dict[Any, dict[str, None]] = defaultdict(dict)
    for key, rating in by_judgement:
        said[key][rating.comment] = None
    return {key: "\n".join(filter(None, own)) for key, own in said.items()}
