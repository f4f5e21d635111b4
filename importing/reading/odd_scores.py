"""Question a score that lies far from all the others."""

from collections import defaultdict
from collections.abc import Sequence

from importing.reading.options import ODD_SCORES, ReadOptions
from importing.reading.rating_records import RatingRecord, RatingsFile
from importing.reading.records import Choice, Question

ODD_SCORE = "a score far from all the others"
_USUAL_TOPS = (5, 7, 10, 100)
_FEWEST_TO_JUDGE_BY = 5


def question_odd_scores(ratings: RatingsFile, options: ReadOptions) -> list[Question]:
    """Without a scale, nothing else would stop a 44 that was typed for a 4."""
    by_criterion = defaultdict(list)
    for rating in ratings.ratings if options.odd_scores != "keep" else ():
        criterion = ratings.criteria[rating.criterion]
        is_open = not (criterion.scale or criterion.is_nominal or criterion.lower_is_better)
        if is_open and rating.value is not None:
            by_criterion[rating.criterion].append(rating)
    questions = []
    for key, own in by_criterion.items():
        if not (odd := _far_from_the_rest(own)):
            continue
        gone = set(map(id, odd))
        if options.odd_scores == "leave-out":
            ratings.ratings = [rating for rating in ratings.ratings if id(rating) not in gone]
            for row in sorted({rating.row for rating in odd}):
                ratings.leave_out(row, ODD_SCORE)
            continue
        rest = [rating.value or 0 for rating in own if id(rating) not in gone]
        more = f", and {len(odd) - 1} more like it," if len(odd) > 1 else ""
        text = (
            f"The {key} {odd[0].value:g}{more} is far from the other scores, which run from "
            f"{min(rest):g} to {max(rest):g}. Correct it in the file, or say what to do."
        )
        choices = [Choice(label, "odd_scores", value) for value, label in ODD_SCORES.items()]
        questions.append(Question(text, choices, ratings.name, odd[0].row))
    return questions


def _far_from_the_rest(ratings: Sequence[RatingRecord]) -> list[RatingRecord]:
    """The few scores that are well outside a usual scale on which all the others lie."""
    values = [rating.value or 0.0 for rating in ratings]
    for top in _USUAL_TOPS:
        inside = [value for value in values if 0 <= value <= top]
        outside = [rating for rating in ratings if not 0 <= (rating.value or 0) <= top]
        if len(inside) < _FEWEST_TO_JUDGE_BY or len(outside) > max(1, len(values) // 25):
            continue
        # Penalties are mostly zero and have a long tail, and z-scores are not whole.
        is_typed = all((2 * value).is_integer() for value in inside)
        if not is_typed or 3 * inside.count(0) > len(inside):
            return []
        if all(not 0 <= (rating.value or 0) <= 2 * top for rating in outside):
            return outside
    return []
