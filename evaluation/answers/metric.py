"""Which automatic metric follows the judges, or that the ratings cannot tell."""

from collections.abc import Iterator
from itertools import combinations

from evaluation.answers.answer import Answer, joined, named, percent
from evaluation.frames.metric_accuracy import accuracies_of
from evaluation.frames.selection import StudySelection
from evaluation.stats.corrections import holm
from evaluation.stats.differences import against, unpaired
from evaluation.stats.intervals import ALPHA
from evaluation.stats.means import Mean
from evaluation.tables.columns import label_of
from evaluation.tables.labels import prefill_warning

COIN = 0.5
TOO_FEW = (
    "the ratings cannot tell which metric to trust: the judges have preferred one translation of a "
    "sentence to another too seldom."
)
PREFILLER_LEFT_OUT = "The metric that prefilled the judges' errors is left out of this comparison."
NONE_SHARED = (
    "the metrics cannot be compared, because no one metric has scored the rated translations of "
    "all these campaigns. Each campaign's own results give its answer."
)


def metric(selection: StudySelection) -> Iterator[Answer]:
    for criterion in selection.ordered:
        found = accuracies_of(selection, criterion)
        if found is None:
            continue
        start, options = f"On {label_of(criterion)},", {}
        if not found.by_metric:
            sentence = f"{start} {NONE_SHARED if found.left_out else TOO_FEW}"
        else:
            means = {found.labels[key]: mean for key, mean in found.by_metric.items()}
            options = {"metric": max(found.by_metric, key=lambda key: found.by_metric[key].value)}
            campaigns = len(selection.frame.campaigns)
            sentence = joined(
                f"{start} {_verdict(means)}",
                f"This rests on {found.campaigns} of the {campaigns} campaigns."
                * (found.campaigns < campaigns),
                _left_out(found.left_out),
                PREFILLER_LEFT_OUT * any(map(prefill_warning, selection.frame.campaigns)),
            )
        yield Answer(criterion.key, sentence, "correlations", "metrics" * bool(options), options)


def _verdict(means: dict[str, Mean]) -> str:
    """The leader is picked afterwards, so every test that could have been made is allowed for."""
    order = sorted(means, key=lambda label: -means[label].value)
    leader, others = order[0], order[1:]
    found = means[leader].estimate().within(0, 1)
    record = (
        "Of two translations of a sentence, it prefers the same one as the judges "
        f"{percent(means[leader].value)} of the time (likely {percent(found.low or 0)} to "
        f"{percent(found.high or 0)}), where tossing a coin would give 50%."
    )
    by_chance = holm([against(means[label], COIN).p_value or 0 for label in order])[0]
    if by_chance >= ALPHA or means[leader].value <= COIN:
        nearest = f"The nearest is {leader}." if others else f"The only one is {leader}."
        return f"no metric is shown to follow the judges better than chance. {nearest} {record}"
    if not others:
        return f"{leader} follows the judges better than chance. {record}"
    pairs = list(combinations(order, 2))
    p_values = holm([unpaired(means[a], means[b]).p_value or 0 for a, b in pairs])
    behind = [b for (a, b), p in zip(pairs, p_values, strict=True) if a == leader and p < ALPHA]
    if behind == others:
        return f"trust {leader} most: it follows the judges significantly best. {record}"
    close = [label for label in others if label not in behind]
    return joined(
        f"{leader} follows the judges most closely, but these ratings cannot tell it apart from "
        f"{named(close, 'other metric')}.",
        record,
        f"It is significantly ahead of {named(behind, 'other metric')}." if behind else "",
    )


def _left_out(labels: list[str]) -> str:
    if not labels:
        return ""
    return f"Too few of the rated translations have a score by {named(labels, 'other metric')}."
