"""The rules that hold for ratings whatever file they came from."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from corpora.formats import damage, limits
from corpora.formats.headers import FIRST_REFERENCE
from ground.storable import is_storable
from importing.reading.odd_scores import question_odd_scores
from importing.reading.options import ReadOptions
from importing.reading.rating_records import RatingRecord, RatingsFile
from importing.reading.records import Question

MAX_JUDGES = 20_000
MAX_CRITERIA = 50
MAX_CATEGORIES = 200
_LONGEST = {
    "segment": limits.MAX_ID_CHARACTERS,
    "document": limits.MAX_ID_CHARACTERS,
    "tag’s name": limits.MAX_ID_CHARACTERS,
    "system": limits.MAX_NAME_CHARACTERS,
    "judge": 200,
    "criterion": 100,
    "severity": 30,
    "category": 200,
}


def settle_ratings(ratings: RatingsFile, options: ReadOptions, *, is_typed: bool) -> list[Question]:
    """Check them, and leave one for each translation, judge and criterion."""
    if not ratings.ratings:
        return []
    _apply_options(ratings, options)
    questions = question_odd_scores(ratings, options) if is_typed else []
    check(ratings)
    _number_showings(ratings)
    # These tools show an item to a judge again only on purpose.
    is_intended = ratings.format in ("pearmut", "wmt-jsonl") and options.repeats == "refuse"
    settle_repeats(ratings, "repeat" if is_intended else options.repeats)
    _check_screens(ratings)
    return questions


def _apply_options(result: RatingsFile, options: ReadOptions) -> None:
    for key, criterion in result.criteria.items():
        if criterion.kind == "scale":
            criterion.scale = options.scale or criterion.scale
            criterion.lower_is_better |= options.lower_is_better or key == "mqm"
            criterion.is_nominal |= options.nominal


def check(result: RatingsFile) -> None:
    counts = {
        "segments": (len(result.segments), limits.MAX_SEGMENTS),
        "systems": (len({rating.system for rating in result.ratings}), limits.MAX_SYSTEMS),
        "judges": (len({rating.judge for rating in result.ratings}), MAX_JUDGES),
        "criteria": (len(result.criteria), MAX_CRITERIA),
        "categories": (max(len(c.labels) for c in result.criteria.values()), MAX_CATEGORIES),
    }
    for things, (count, limit) in counts.items():
        if count > limit:
            raise result.error(f"There are {count:,} {things}. The limit is {limit:,}.")
    seen = {("source", text) for text in _only_asking(result)}
    for row, what, text in _texts(result):
        if (what, text) not in seen:
            seen.add((what, text))
            if fault := _fault(what, text):
                raise result.error(fault, row)
    check_scales(result)


def check_scales(result: RatingsFile) -> None:
    for rating in result.ratings:
        _check_answer(result, rating)


def _only_asking(result: RatingsFile) -> list[str]:
    """A post can be just "????". Burmese that was lost would be lost from most sources."""
    sources = [segment.source for segment in result.segments.values() if segment.source]
    asking = [
        text for text in sources if len(text) <= limits.MAX_CHARACTERS and not text.strip("?!")
    ]
    return asking if 2 * len(asking) <= len(sources) else []


def _texts(result: RatingsFile) -> Iterator[tuple[int, str, str]]:
    for key, segment in result.segments.items():
        yield segment.row, "segment", key
        yield segment.row, "document", segment.document
        yield segment.row, "source", segment.source
        yield segment.row, "reference", segment.references.get(FIRST_REFERENCE, "")
        for name, text in segment.tags.items():
            yield segment.row, "tag’s name", name
            yield segment.row, "tag", text
    named = set()
    for rating in result.ratings:
        if (names := (rating.system, rating.judge, rating.criterion)) not in named:
            named.add(names)
            for part, name in zip(("system", "judge", "criterion"), names, strict=True):
                yield rating.row, part, name
        rated = result.segments.get(rating.segment)
        translation = rated and rated.translations.get(rating.system)
        if translation or rating.comment or rating.edited:
            yield rating.row, "translation", translation or ""
            yield rating.row, "comment", rating.comment
            yield rating.row, "post-edit", rating.edited
        for tag in rating.choices or ():
            yield rating.row, "category", tag
        for mark in (*(rating.marks or ()), *((rating.second and rating.second.marks) or ())):
            yield rating.row, "severity", mark.severity
            yield rating.row, "category", mark.category
            yield rating.row, "span", mark.text
            if not 0 <= mark.start <= mark.end <= 2 * limits.MAX_CHARACTERS:
                raise result.error("An error span lies outside its text.", rating.row)


def _fault(what: str, text: str) -> str:
    if not text:
        return (
            f"The {what} is empty." if what in ("segment", "system", "judge", "criterion") else ""
        )
    if len(text) > (longest := _LONGEST.get(what, limits.MAX_CHARACTERS)):
        return f"The {what} has {len(text):,} characters. The limit is {longest:,}."
    if not is_storable(text):
        return f"The {what} holds a NUL or half of a character."
    if what in ("segment", "system", "judge", "criterion", "source"):
        if damage.looks_lost(text):
            return damage.LOST_BURMESE
        if damage.looks_misread(text):
            return damage.MISREAD_BURMESE
        if text in damage.SPREADSHEET_ERRORS:
            return f"The {what} is {text}, a spreadsheet's error."
    return ""


def _check_answer(result: RatingsFile, rating: RatingRecord) -> None:
    criterion = result.criteria[rating.criterion]
    if not criterion.scale or criterion.labels or criterion.kind == "spans":
        return
    low, high = criterion.scale
    for value in (rating.value, rating.ruling, rating.second.value if rating.second else None):
        if value is not None and not low <= value <= high:
            outside = f"is outside the scale {low:g} to {high:g}"
            raise result.error(f"The {rating.criterion} {value:g} {outside}.", rating.row)


def settle_repeats(result: RatingsFile, policy: str) -> None:
    """Leave one rating for each segment, system, judge and criterion."""
    groups: dict[tuple[object, ...], list[RatingRecord]] = {}
    for rating in result.ratings:
        key = *rating.shown, rating.judge, rating.criterion
        groups.setdefault(key, []).append(rating)
    rows = {rating.row for rating in result.ratings}
    used: set[int] = set()
    result.ratings = []
    for group in groups.values():
        kept = group if len(group) == 1 else _settled(result, group, policy)
        result.ratings.append(kept[0])
        used.update(rating.row for rating in kept)
    for row in sorted(rows - used):
        result.leave_out(row, "the same judge rated the same translation in another row")


def _settled(result: RatingsFile, group: list[RatingRecord], policy: str) -> list[RatingRecord]:
    """The rating that counts, then any that went into it."""
    first = group[0]
    if policy == "repeat":
        first.second = group[1]
        return group[:2]
    other = next((rating for rating in group if rating.answer != first.answer), None)
    if other is None:
        return [first]
    if policy == "last":
        return [group[-1]]
    values = [rating.value for rating in group if rating.value is not None]
    criterion = result.criteria[first.criterion]
    if policy == "mean" and values and criterion.kind == "scale" and not criterion.is_nominal:
        first.value, first.not_applicable = fmean(values), False
        return group
    raise result.error(
        f"{first.judge} already gave another {first.criterion} to segment {first.segment} of "
        f"{first.system}, in row {first.row}. Correct one of them, or choose what to do with "
        "repeats: last, mean or repeat.",
        other.row,
    )


def _number_showings(result: RatingsFile) -> None:
    screens: dict[str, dict[str, int]] = defaultdict(dict)
    own: dict[tuple[str, str], set[int]] = defaultdict(set)
    placed = []
    for rating in result.ratings:
        if rating.screen and result.criteria[rating.criterion].kind == "rank":
            order = screens[rating.segment]
            placed.append((rating, order.setdefault(rating.screen[0], len(order))))
            own[rating.segment, rating.system].add(placed[-1][1])
    for rating, place in placed:
        rating.showing = sum(other < place for other in own[rating.segment, rating.system])


def _check_screens(result: RatingsFile) -> None:
    """Systems that shared a screen got one answer between them."""
    screens: dict[tuple[str, str, int], RatingRecord] = {}
    answers: dict[tuple[object, ...], RatingRecord] = {}
    for rating in result.ratings:
        first = screens.setdefault(rating.shown, rating)
        same = rating
        if rating.screen:
            key = rating.segment, rating.screen, rating.judge, rating.criterion
            same = answers.setdefault(key, rating)
        if first.screen != rating.screen or same.answer != rating.answer:
            row = first.row if first.screen != rating.screen else same.row
            raise result.error(
                f"This row contradicts row {row} about a screen that the judge rated once. "
                "If you have edited the file, empty its “screen” column.",
                rating.row,
            )
