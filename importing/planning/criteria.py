"""The rubric of an imported campaign."""

from collections.abc import Iterator

from annotation.formats.marks import category_name
from annotation.kinds import mqm
from annotation.kinds.choice import Choice
from annotation.kinds.roles import ADDED, VERDICTS, Roles
from annotation.models import MEANT, Campaign, Criterion
from annotation.rubrics.presets import ERROR_TAGS
from importing.reading.options import ReadOptions
from importing.reading.rating_checks import check_scales
from importing.reading.rating_records import CriterionRecord, RatingRecord, RatingsFile

# Google's published scores charge for a "Source error", and for neither of the last two here.
IMPORTED_WEIGHTS = {
    **{key: weight for key, weight in mqm.DEFAULT_WEIGHTS.items() if key != "source-error"},
    "critical": 10.0,
    "undecided": 0.0,
    "source-issue": 0.0,
    "accuracy/creative-reinterpretation": 0.0,
}
_NAMES = {"mqm": "MQM", "spans": "Errors", "errors": "Kinds of error", "edit": "HTER"}


def criteria_for(
    file: RatingsFile, options: ReadOptions, campaign: Campaign | None
) -> dict[str, Criterion]:
    """The campaign's criteria where it has them, and unsaved ones for the rest."""
    stored = {criterion.key: criterion for criterion in campaign.criteria.all()} if campaign else {}
    criteria = {}
    for position, (key, record) in enumerate(file.criteria.items(), len(stored)):
        criterion = stored.get(key) or _new_criterion(key, position, record, options)
        if key in stored:
            _check_same_meaning(file, criterion, record, options)
        ratings = list(_with_repeats(file, key))
        if record.labels:
            _number_labels(criterion, record, ratings)
        elif criterion.minimum is not None and criterion.maximum is not None:
            record.scale = criterion.minimum, criterion.maximum
        check = _check_verdicts if criterion.kind == Roles.name else _check_severities
        check(file, criterion, ratings)
        _add_options(criterion, ratings)
        criterion.allows_not_applicable |= any(rating.not_applicable for rating in ratings)
        criteria[key] = criterion
    check_scales(file)
    return criteria


def protocol_of(file: RatingsFile) -> str:
    """The preset that is most like the file."""
    kinds = {record.kind for record in file.criteria.values()}
    if Roles.name in kinds:
        return MEANT
    if "spans" in kinds:
        return "mqm" if "mqm" in file.criteria else "esa"
    return "ranking" if "rank" in kinds else "imported"


def _with_repeats(file: RatingsFile, key: str) -> Iterator[RatingRecord]:
    for rating in file.ratings:
        if rating.criterion == key:
            yield from filter(None, (rating, rating.second))


def _new_criterion(
    key: str, position: int, record: CriterionRecord, options: ReadOptions
) -> Criterion:
    low, high = record.scale or (None, None)
    weights = {**(record.weights or IMPORTED_WEIGHTS), **options.weights}
    return Criterion(
        key=key,
        position=position,
        kind=record.kind,
        name=_NAMES.get(key, key[:1].upper() + key[1:]),
        minimum=low,
        maximum=high,
        weights=weights if record.kind == "spans" else {},
        lower_is_better=record.lower_is_better,
        is_nominal=record.is_nominal,
    )


def _check_same_meaning(
    file: RatingsFile, criterion: Criterion, record: CriterionRecord, options: ReadOptions
) -> None:
    has_labels = criterion.is_nominal and bool(criterion.labels)
    differences = {
        "kind": record.kind != criterion.kind or bool(record.labels) != has_labels,
        "scale": record.scale not in (None, (criterion.minimum, criterion.maximum)),
        "direction": record.lower_is_better and not criterion.lower_is_better,
        "level of measurement": record.is_nominal and not criterion.is_nominal,
        "set of weights": record.kind == "spans"
        and any(
            criterion.weights.get(k) != w for k, w in (record.weights | options.weights).items()
        ),
    }
    for what, differs in differences.items():
        if differs:
            raise file.error(
                f"The campaign already has “{criterion.key}”, with another {what}. "
                "Import under a new campaign name."
            )


def _number_labels(
    criterion: Criterion, record: CriterionRecord, ratings: list[RatingRecord]
) -> None:
    """A word keeps the number that it got in an earlier file."""
    numbers = {label: int(number) for number, label in criterion.labels.items()}
    for label in record.labels:
        numbers.setdefault(label, len(numbers) + 1)
    for rating in ratings:
        if rating.value is not None:
            rating.value = numbers[record.labels[int(rating.value) - 1]]
    criterion.labels = {str(number): label for label, number in numbers.items()}
    criterion.minimum, criterion.maximum = 1, len(numbers)


def _check_severities(file: RatingsFile, criterion: Criterion, ratings: list[RatingRecord]) -> None:
    rows = {mark.severity: r.row for r in reversed(ratings) for mark in r.marks or ()}
    for severity, row in rows.items():
        if (key := "-".join(severity.split())) not in criterion.weights:
            advice = f"Correct it, or give it one, as in {key}=5."
            raise file.error(f"The severity “{severity}” has no weight. {advice}", row)
    if "critical" in rows:
        weight = criterion.weights["critical"]
        file.notes.append(f"A critical error costs {weight:g}. Tools differ on this weight.")


def _check_verdicts(file: RatingsFile, criterion: Criterion, ratings: list[RatingRecord]) -> None:
    for rating in ratings:
        verdicts = {mark.severity for mark in rating.marks or ()}
        if not (rating.not_applicable or verdicts - {ADDED}) or verdicts - VERDICTS.keys():
            problem = f"“{criterion.key}” needs its events and roles, as Daing exported them."
            raise file.error(problem, rating.row)


def _add_options(criterion: Criterion, ratings: list[RatingRecord]) -> None:
    names = ERROR_TAGS if criterion.kind == Choice.name else mqm.CATEGORIES
    used = {mark.category for rating in ratings for mark in rating.marks or ()}
    used.update(tag for rating in ratings for tag in rating.choices or ())
    known = Roles(criterion).role_names if criterion.kind == Roles.name else {}
    new = sorted(used - {"", *known, *(option["key"] for option in criterion.options)})
    criterion.options += [{"key": key, "name": names.get(key, category_name(key))} for key in new]
