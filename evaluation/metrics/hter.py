"""HTER (Snover et al., 2006): TER against a judge's own correction of the translation."""

import math
from collections.abc import Iterable, Sequence

from evaluation.metrics import ter
from evaluation.metrics.base import CountingScorer, Counts, Metric, Sample, Settings, against_each


def scorer(settings: Settings) -> CountingScorer:
    """Its references are the post-edits of the one translation being scored."""
    against = ter.scorer(settings)

    def count_each(pairs: list[tuple[str, str]]) -> Iterable[Counts]:
        return against.count([Sample(translation, (edit,)) for translation, edit in pairs])

    def count(samples: Sequence[Sample]) -> list[Counts]:
        # The mean, since the closest edit would favour translations that more judges saw.
        return [
            [sum(column) / len(rows) for column in zip(*rows, strict=True)]
            for rows in against_each(samples, str, count_each)
        ]

    return CountingScorer(f"refs:post-edits|judges:mean|{against.settings}", count, ter.edit_rate)


METRIC = Metric(
    "hter",
    "HTER",
    "Edits that the judges made when post-editing, per 100 words of their result.",
    higher_is_better=False,
    bounds=(0, math.inf),
    uses_references=False,
    kind="post-edit",
    scorer=scorer,
)
