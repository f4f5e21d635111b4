"""HTER (Snover et al., 2006): TER against a judge's own correction of the translation."""

import math
from collections.abc import Sequence

from evaluation.metrics import ter
from evaluation.metrics.base import CountingScorer, Counts, Metric, Sample, Settings, one_by_one


def scorer(settings: Settings) -> CountingScorer:
    """Its references are the post-edits of the one translation being scored."""
    against = ter.scorer(settings)

    @one_by_one
    def count(translation: str, post_edits: Sequence[str]) -> Counts:
        # The mean, since the closest edit would favour translations that more judges saw.
        rows = list(against.count([Sample(translation, (edit,)) for edit in post_edits]))
        return [sum(column) / len(rows) for column in zip(*rows, strict=True)]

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
