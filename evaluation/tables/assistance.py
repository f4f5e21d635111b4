"""What a table says about a campaign with a budget: its assisted means, and its rounds."""

from annotation.models import Criterion
from evaluation.frames.selection import StudySelection
from evaluation.tables.columns import cells, detail, interval_columns
from ground.phrases import listed
from ground.tables import Cell, Column

ASSISTED_MEAN = "Assisted mean"


def assisted_columns(selection: StudySelection) -> list[Column]:
    is_shown = any(map(selection.assisted, selection.ordered))
    return [
        Column("assisted_mean", ASSISTED_MEAN, 2, for_readers=is_shown),
        *interval_columns(2, "assisted_", for_readers=is_shown),
        detail("assisted_note"),
    ]


def assisted_cells(selection: StudySelection, criterion: Criterion, system: int) -> dict[str, Cell]:
    if not (assisted := selection.assisted(criterion)):
        return {"assisted_note": _why_not(selection, criterion, system)}
    found = assisted.estimate(system).cut_to(*selection.bounds(criterion))
    return {**cells(found, "assisted_mean", "assisted_"), "assisted_note": found.note}


def _why_not(selection: StudySelection, criterion: Criterion, system: int) -> str:
    if len(selection.frame.campaigns) > 1:
        return "each campaign has its own assisted means, and a study has none"
    if not selection.frame.campaigns[0].budget:
        return "only a campaign with a budget has assisted means"
    shortage = selection.scores(criterion)[system].mean().shortage
    return shortage or "too few segments have been rated for every system"


def assistance_sentences(selection: StudySelection) -> list[str]:
    """These follow the sentence on how systems are compared."""
    assisted = [found for found in map(selection.assisted, selection.ordered) if found]
    sentences = []
    if assisted:
        labels = dict.fromkeys(label for found in assisted for label in found.labels)
        sentences.append(_method(list(labels)))
        is_used = any(map(selection.assisted_in_tests, selection.ordered))
        sentences.append(
            "Ranks, tests and verdicts use the assisted means."
            if is_used
            else "With these options, ranks, tests and verdicts do not use the assisted means."
        )
    elif len(campaigns := selection.frame.campaigns) > 1 and any(c.budget for c in campaigns):
        sentences.append(
            "A study has no assisted means, so its ranks, tests and verdicts use the ratings alone."
        )
    if any(map(selection.is_sequential, selection.ordered)):
        sentences.append(
            "Which systems were rated depended on earlier ratings, so the tests are sequential "
            "(Lai, 1976): their p-values hold however often the results were looked at."
        )
    return sentences


def _method(labels: list[str]) -> str:
    corrected = labels and (
        f"corrects the sample's mean by a ridge regression on {listed(labels)}, fitted without "
        "each rating's own document, and "
    )
    return (
        "An assisted mean estimates the mean over all the segments from which the sample was "
        f"drawn. It {corrected or ''}allows for the segments on which a system was not rated."
    )
