"""From judges' ratings to each system's score on each segment."""

from dataclasses import dataclass, replace

import numpy as np

from evaluation.stats.arrays import (
    Floats,
    Ints,
    Mask,
    codes,
    group_means,
    joined,
    one_per_group,
    totals,
)
from evaluation.stats.intervals import MIN_OBSERVATIONS, NEGLIGIBLE
from evaluation.stats.means import Mean, mean_of


@dataclass(frozen=True)
class SegmentScores:
    """One system's scores, in ascending order of segment."""

    segments: Ints
    clusters: Ints
    raw: Floats
    z: Floats
    ratings: Floats
    campaigns: Ints | None = None
    """In a study of several campaigns, this says which one each segment belongs to."""
    campaigns_count_equally: bool = True

    def __len__(self) -> int:
        return len(self.segments)

    @property
    def strata(self) -> Ints | None:
        return self.campaigns if self.campaigns_count_equally else None

    def where(self, kept: Mask | Ints) -> "SegmentScores":
        names = ("segments", "clusters", "raw", "z", "ratings", "campaigns")
        arrays = {name: getattr(self, name) for name in names}
        return replace(self, **{name: a[kept] for name, a in arrays.items() if a is not None})

    def as_slice(self) -> "SegmentScores":
        """A campaign with a stray segment or two in a slice must not count as much as the rest."""
        if self.campaigns is None or can_count_equally(self.campaigns):
            return self
        return replace(self, campaigns_count_equally=False)

    def values(self, use_z: bool) -> Floats:
        return self.z if use_z else self.raw

    def mean(self, *, use_z: bool = False) -> Mean:
        return mean_of(self.values(use_z), self.clusters, self.strata)

    def by_campaign(self) -> dict[int, "SegmentScores"]:
        if self.campaigns is None:
            return {0: self}
        alone = replace(self, campaigns=None)
        # Segments are in the order of their campaigns.
        found, starts = np.unique(self.campaigns, return_index=True)
        rows = np.split(np.arange(len(self)), starts[1:])
        return {
            campaign: alone.where(own) for campaign, own in zip(found.tolist(), rows, strict=True)
        }


def can_count_equally(campaigns: Ints) -> bool:
    """Takes the campaign of each segment in a slice."""
    return bool((totals(codes(campaigns)) >= MIN_OBSERVATIONS).all())


def z_scores(scores: Floats, judges: Ints, given: Floats) -> Floats:
    """Standardise scores by the mean and sample deviation of what each judge gave.

    NaN stands for an answer that is no number, such as "not applicable".
    """
    known = ~np.isnan(given)
    counts = totals(judges, known)
    means = totals(judges, np.where(known, given, 0)) / np.where(counts > 0, counts, np.nan)
    squares = totals(judges, np.where(known, given - means[judges], 0) ** 2)
    deviations = np.sqrt(squares / np.maximum(counts - 1, 1))
    return (scores - means[judges]) / np.where(deviations < NEGLIGIBLE, 1, deviations)[judges]


def by_system(
    systems: Ints, segments: Ints, clusters: Ints, raw: Floats, z: Floats
) -> dict[int, SegmentScores]:
    """Average the judges on each segment, so that a much-rated segment counts once."""
    cells = codes(joined(systems, segments))
    system, segment, cluster = (one_per_group(cells, c) for c in (systems, segments, clusters))
    raw, ratings = group_means(cells, raw), totals(cells)
    z = totals(cells, np.nan_to_num(z)) / np.maximum(totals(cells, ~np.isnan(z)), 1)
    rows = {int(found): system == found for found in np.unique(system)}
    return {
        found: SegmentScores(segment[own], cluster[own], raw[own], z[own], ratings[own])
        for found, own in rows.items()
    }
