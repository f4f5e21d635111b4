"""Compare a part's ratings with its campaign's."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from annotation.kinds.registry import kind_of
from annotation.models import Campaign, Criterion
from corpora.corrections import About
from ground.phrases import counted
from importing.choices import Choices
from importing.planning.criteria import criteria_for
from importing.planning.differences import FileDifference
from importing.planning.stored_work import StoredAnswer, StoredWork, in_batches
from importing.planning.texts import TextPlan
from importing.reading.rating_records import ONLY_JUDGE, ONLY_SYSTEM, RatingRecord, RatingsFile

FEWEST_TO_BE_A_COPY = 10


@dataclass
class RatingPlan:
    file: RatingsFile
    campaign: Campaign
    criteria: dict[str, Criterion]
    pseudonyms: dict[str, str]
    """By name, for the judges who are new."""
    new: list[RatingRecord] = field(default_factory=list)
    differences: list[FileDifference] = field(default_factory=list)
    corrects_texts: bool = False
    """A text that comes back brings back its earlier ratings, which the file's then replace."""

    @property
    def added(self) -> int:
        return sum(map(self.file.is_scored, self.new))

    def to_write(self) -> list[RatingRecord]:
        """All the ratings of each segment that has a new or a differing one."""
        keys = {*(r.segment for r in self.new), *(d.segment for d in self.differences)}
        return [rating for rating in self.file.ratings if rating.segment in keys]

    def rows(self) -> int:
        """Roughly how many rows storing it writes."""
        return len(self.new) + 5 * len(self.differences)


def plan_ratings(
    file: RatingsFile,
    campaign: Campaign,
    texts: TextPlan,
    pseudonyms: dict[str, str],
    choices: Choices,
) -> RatingPlan:
    _settle_post_edits(file, texts, campaign)
    criteria = criteria_for(file, choices, campaign if campaign.pk else None)
    plan = RatingPlan(file, campaign, criteria, pseudonyms)
    if campaign.pk:
        _compare(plan, texts)
    else:
        plan.new = file.ratings
    return plan


def require_systems(file: RatingsFile, names: Collection[str], dataset: str) -> None:
    """Ratings of a system that the dataset lacks would correlate with nothing."""
    for rating in file.ratings:
        if (name := rating.system) not in names:
            lack = "Add a “system” column" if name == ONLY_SYSTEM else f"There is no “{name}”"
            known = ", ".join(sorted(names)) or "none"
            message = f"{lack}. The systems of the dataset “{dataset}” are: {known}."
            raise file.error(message, rating.row)


def _settle_post_edits(file: RatingsFile, texts: TextPlan, campaign: Campaign) -> None:
    """Daing works out an edit rate from the two texts. Without them, a file's own rate serves."""
    keys = {key for key, criterion in file.criteria.items() if criterion.kind == "text"}
    edits = [rating for rating in file.ratings if rating.criterion in keys] if keys else []
    was_rate = campaign.pk and campaign.criteria.filter(key__in=keys, kind="scale").exists()
    has_texts = texts.conversions.translations or texts.stored_systems
    if campaign.dataset.has_text and has_texts and not was_rate:
        for rating in edits:
            rating.value = None
            if rating.second:
                rating.second = replace(rating.second, value=None) if rating.second.edited else None
    elif any(rating.value is None and not rating.not_applicable for rating in edits):
        message = "Post-edits need their sources and translations. Add those, or leave them out."
        raise file.error(message, edits[0].row)
    elif edits:
        file.notes.append("Only the edit rates of the post-edits were stored, and not their text.")
        for key in keys:
            file.criteria[key].kind = "scale"
        for rating in edits:
            rating.edited = ""


def _compare(plan: RatingPlan, texts: TextPlan) -> None:
    """Ratings of a text that is being corrected stop counting, so the file's are new ones."""
    corrected = {
        (difference.segment, difference.about)
        for difference in texts.differences
        if difference.kind in (About.SOURCE, About.TRANSLATION)
    }
    plan.corrects_texts = bool(corrected)
    absent = 0
    judges = {rating.judge for rating in plan.file.ratings}
    copied: Counter[tuple[str, str]] = Counter()
    for keys, ratings in in_batches(plan.file.ratings):
        work = StoredWork(plan.campaign, [texts.stored[k].id for k in keys if k in texts.stored])
        met = set()
        for rating in ratings:
            stored = work.answer_to(rating)
            met.add(stored and stored.id)
            is_corrected = {(rating.segment, ""), (rating.segment, rating.system)} & corrected
            if not (stored or is_corrected or plan.campaign.is_only_imported):
                raise plan.file.error(
                    f"Judges now rate “{plan.campaign}” here, so a file can correct its ratings "
                    "but cannot add any. Import under another campaign name.",
                    rating.row,
                )
            if not stored or is_corrected:
                plan.new.append(rating)
            elif stored.differs_from(rating):
                plan.differences.append(_difference(plan, stored, rating))
        copied.update(_copies(work, [r for r in ratings if r.judge in plan.pseudonyms], judges))
        asked = {(rating.judge, rating.criterion) for rating in ratings}
        systems = {rating.system for rating in ratings}
        items = {place[0] for shown, place in work.places.items() if shown[1] in systems}
        absent += sum(
            key[0] in items and key[2:] in asked and answer.id not in met
            for key, answer in work.answers.items()
        )
    given = Counter(rating.judge for rating in plan.file.ratings)
    for (judge, other), count in copied.items():
        if count == given[judge] >= FEWEST_TO_BE_A_COPY:
            plan.file.notes.append(
                f"Every rating of the new judge “{judge}” equals that of “{other}”. If they are "
                "one person, use the stored name, or their ratings will count twice."
            )
    if absent:
        plan.file.notes.append(
            f"The campaign has {counted(absent, 'rating')} of these segments by these judges that "
            "the file lacks. An import deletes nothing."
        )


def _copies(
    work: StoredWork, ratings: Sequence[RatingRecord], in_file: Collection[str]
) -> Iterator[tuple[str, str]]:
    """For each rating, its judge with each judge outside the file who gave the same answer."""
    others = defaultdict(list)
    for (item, slot, judge, criterion), stored in work.answers.items() if ratings else ():
        if judge not in in_file:
            others[(item, slot), criterion].append(stored.rating)
    for rating in ratings:
        if place := work.places.get(rating.shown):
            same = (r for r in others[place, rating.criterion] if r.answer == rating.answer)
            yield from ((rating.judge, other.judge) for other in same)


def _difference(plan: RatingPlan, stored: StoredAnswer, rating: RatingRecord) -> FileDifference:
    criterion = plan.criteria[rating.criterion]
    before, after = _in_words(stored.rating, criterion), _in_words(rating, criterion)
    kind, what = "rating", rating.criterion
    if before == after and stored.lacks_comment(rating):
        kind = what = "comment"
        before, after = stored.rating.comment, rating.comment
    cause = (
        f"The campaign already has another {what} from {rating.judge} "
        f"for segment {rating.segment} of {rating.system}."
    )
    if rating.judge == ONLY_JUDGE:
        cause += " If the file is another judge’s, name them with --judge."
    about = f"{rating.system}, {rating.criterion}, {rating.judge}"
    return FileDifference(
        kind, rating.segment, about, before, after, plan.file.name, rating.row, cause
    )


def _in_words(rating: RatingRecord, criterion: Criterion) -> str:
    if rating.not_applicable:
        return "N/A"
    if kind_of(criterion).has_marks:
        marks = sorted(rating.marks or ())
        return "; ".join(f"{m.severity} {m.category} “{m.text}”" for m in marks) or "no errors"
    if rating.value is None:
        return rating.edited or ", ".join(rating.choices or ()) or "none"
    number = f"{rating.value:.15g}"
    return str(criterion.labels.get(number, number)) if criterion.is_nominal else number
