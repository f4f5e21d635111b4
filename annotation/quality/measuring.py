"""Measure each judge's work, speed, harshness, consistency and control test."""

from collections import Counter, defaultdict
from statistics import fmean, median
from typing import Any

from annotation.changes import ratings_version, seconds_to_read
from annotation.models import Campaign, Item, Judgement, made_as, translations_on
from annotation.quality.comparing import Copy, Peers, against_peers, against_themselves
from annotation.quality.control_test import control_test
from annotation.quality.merits import scaled_ratings_of
from ground.derived.store import Derived

NO_PEERS = Peers(0, None, None, None)


def quality_of(campaign: Campaign) -> list[dict[str, Any]]:
    """Give a row for each judge. Gaps and harshness are in hundredths of the scale."""
    judges = list(campaign.judges.order_by("id"))
    ratings = scaled_ratings_of(campaign)
    copies = _copies(campaign)
    drops, gaps = against_themselves(ratings, copies)
    peers = against_peers(
        [rating for rating in ratings if rating.item not in copies],
        {judge.id for judge in judges if judge.is_excluded},
    )
    rated, skipped, times = _work(campaign)
    rows = []
    for judge in judges:
        control = control_test(drops.get(judge.id, ()))
        others = peers.get(judge.id, NO_PEERS)
        seconds, repeats = times[judge.id], gaps.get(judge.id, ())
        rows.append(
            {
                "id": judge.id,
                "judge": judge.pseudonym,
                "rated": rated[judge.id],
                "skipped": skipped[judge.id],
                "active_minutes": sum(seconds) / 60 if seconds else None,
                "median_seconds": median(seconds) if seconds else None,
                "harshness": others.harshness,
                "repeats": len(repeats),
                "gap_with_self": fmean(repeats) if repeats else None,
                "shared": others.shared,
                "gap_with_others": others.gap,
                "correlation_with_others": others.correlation,
                "control_pairs": control.pairs,
                "control_p_value": control.p_value,
                "control_test": control.verdict,
                "excluded": judge.is_excluded,
            }
        )
    return rows


def _copies(campaign: Campaign) -> dict[int, Copy]:
    copies = {}
    for kind in (Item.Kind.CONTROL, Item.Kind.REPEAT):
        items = campaign.items.filter(made_as(kind))
        for item, original, layout in items.values_list("id", "original", "layout"):
            damaged = layout.get("altered_slot", 0) if kind == Item.Kind.CONTROL else None
            copies[item] = Copy(original or 0, damaged, translations_on(layout))
    return copies


def _work(campaign: Campaign) -> tuple[Counter[int], Counter[int], dict[int, list[float]]]:
    """Count each judge's screens rated and skipped, and list the seconds spent on each."""
    rated: Counter[int] = Counter()
    skipped: Counter[int] = Counter()
    times: dict[int, list[float]] = defaultdict(list)
    current = Judgement.objects.filter(judge__campaign=campaign, is_current=True)
    practice = set(campaign.items.filter(made_as(Item.Kind.PRACTICE)).values_list("id", flat=True))
    for judge, item, skip_reason, active_ms in current.values_list(
        "judge", "item", "skip_reason", "active_ms"
    ):
        (skipped if skip_reason else rated)[judge] += item not in practice
        if active_ms is not None:
            times[judge].append(active_ms / 1000)
    return rated, skipped, times


QUALITY = Derived("quality", quality_of, ratings_version, seconds_to_read, "Measuring the judges")
