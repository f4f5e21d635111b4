"""Describes each translation without its reference."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from corpora.checks.perplexity import MOST_CHARACTERS
from corpora.checks.registry import CHECKS
from corpora.models import Finding
from corpora.text.language_model import LanguageModel
from evaluation.frames.segment_texts import IN_USE, SEGMENTS_PER_BATCH, SegmentTexts, load_segments
from evaluation.metrics.likeness import likeness
from evaluation.stats.arrays import Floats
from ground.batching import batched

FEATURES = (
    "Likeness to the others",
    "Length",
    "Distance from the median length",
    "Grave findings",
    "Other findings",
    "Perplexity",
)
"""Before these comes one feature for each system."""
GRAVE_WEIGHT = 7
OF_SOURCE_AND_OUTPUT = [name for name, check in CHECKS.items() if check.run]


def language_model(ids: Sequence[int], system_ids: Sequence[int], language: str) -> LanguageModel:
    """It learns these segments' references, or the outputs of a segment that has none."""
    texts: list[str] = []
    room = MOST_CHARACTERS
    for batch in batched(ids, SEGMENTS_PER_BATCH):
        for segment in load_segments(batch):
            own = segment.references[IN_USE] or [*filter(None, _outputs(segment, system_ids))]
            texts += own
            if (room := room - sum(map(len, own))) < 0:
                return LanguageModel(texts, language)
    return LanguageModel(texts, language)


def describe(
    segments: Sequence[SegmentTexts], system_ids: Sequence[int], model: LanguageModel
) -> Floats:
    """The axes are segments, systems and features. A missing translation's features are NaN."""
    findings = Finding.objects.filter(segment__in=[segment.id for segment in segments])
    counts = Counter(
        (segment_id, system_id, CHECKS[name].weight >= GRAVE_WEIGHT)
        for segment_id, system_id, name in set(findings.values_list("segment", "system", "name"))
        if name in OF_SOURCE_AND_OUTPUT
    )
    outputs = [_outputs(segment, system_ids) for segment in segments]
    alike, which = np.nan_to_num(likeness(outputs)), np.eye(len(system_ids))
    table = np.full((*alike.shape, len(system_ids) + len(FEATURES)), np.nan)
    for row, (segment, texts) in enumerate(zip(segments, outputs, strict=True)):
        given = {column: text for column, text in enumerate(texts) if text is not None}
        lengths = {column: np.log1p(len(model.units(text))) for column, text in given.items()}
        median = np.median([*lengths.values()] or [0])
        # Another document may hold the same sentence, and so this segment's reference.
        own = segment.references[IN_USE]
        perplexity = {text: model.perplexity(text, own) for text in set(given.values())}
        for column, text in given.items():
            length, place = lengths[column] - median, (segment.id, system_ids[column])
            table[row, column] = (
                *which[column],
                alike[row, column],
                length,
                abs(length),
                counts[*place, True],
                counts[*place, False],
                np.log(perplexity[text]),
            )
    return table


def _outputs(segment: SegmentTexts, system_ids: Sequence[int]) -> list[str | None]:
    return [segment.translations.get(id_) for id_ in system_ids]
