"""Whether each system writes the register or regional variety that it was asked for (FRMT)."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain

import numpy as np

from corpora.datasets.batches import batches_of_ids
from corpora.formats.headers import normalise_header
from corpora.models import Dataset, System
from corpora.models.references import references_in_use
from corpora.text.languages import is_burmese
from corpora.text.register import register_of
from evaluation.frames.comparing import Comparer, formula_of, shared_segments
from evaluation.frames.layout import LAYOUT
from evaluation.frames.packed_scores import PackedScores
from evaluation.frames.segment_texts import VARIETY, load_segments, scored_systems
from evaluation.frames.snapshot import Snapshot
from evaluation.metrics.lexical import LexicalTerms
from evaluation.models import DatasetMetric
from evaluation.stats.arrays import Ints
from ground.tables import Cell

REGISTERS = ("literary", "spoken")
BUCKET = "bucket:"
EVERY_BUCKET = "all"
MOST_BUCKETS = 20

Record = dict[str, Cell]


def reference_varieties(dataset: Dataset) -> list[str]:
    names = references_in_use(dataset).exclude(variety="").values_list("variety", flat=True)
    return sorted(names.distinct())


def known_varieties(dataset: Dataset) -> list[str]:
    asked = scored_systems(dataset).exclude(variety="").values_list("variety", flat=True)
    registers = REGISTERS if is_burmese(dataset.target_language) else ()
    names = (*asked, *registers, *reference_varieties(dataset))
    return sorted({normalise_header(name): name for name in names}.values())


def asked_of(system: System, varieties: Collection[str]) -> str:
    """Returns the system's variety as references spell it. A name like `mt-pt-BR` gives it too."""
    if system.variety:
        same = [v for v in varieties if normalise_header(v) == normalise_header(system.variety)]
        return same[0] if same else system.variety
    name = _as_words(system.name)
    named = [variety for variety in varieties if _as_words(variety) in name]
    return named[0] if len(named) == 1 else ""


def _as_words(name: str) -> str:
    return "".join(letter if letter.isalnum() else " " for letter in f" {name.casefold()} ")


def largest_buckets(
    tags: Mapping[str, Ints], within: Collection[int] | None = None
) -> dict[str, Ints]:
    """Gives the segments of each value of the `bucket` tag, in order of name."""
    found = {tag.removeprefix(BUCKET): ids for tag, ids in tags.items() if tag.startswith(BUCKET)}
    if within is not None:
        found = {name: np.intersect1d(ids, list(within)) for name, ids in found.items()}
    names = [name for name, ids in found.items() if len(ids) and name not in ("", EVERY_BUCKET)]
    largest = sorted(names, key=lambda name: (-len(found[name]), name))[:MOST_BUCKETS]
    return {name: found[name] for name in sorted(largest)}


def buckets_of(dataset: Dataset, segment_ids: Collection[int] | None) -> dict[str, set[int]]:
    """The first bucket has all the segments, and then each value of the `bucket` tag has one."""
    layout = LAYOUT.get(dataset)
    everything = set(layout.ids.tolist() if segment_ids is None else segment_ids)
    buckets = largest_buckets(layout.tags, segment_ids)
    return {EVERY_BUCKET: everything, **{name: set(ids.tolist()) for name, ids in buckets.items()}}


def matched_scores(
    comparer: Comparer,
    metric: DatasetMetric,
    systems: Sequence[System],
    segment_ids: Collection[int] | None,
) -> Iterator[Record]:
    """Only segments with every variety's reference and every system's translation are scored."""
    varieties = reference_varieties(metric.dataset)
    if len(varieties) < 2:
        return
    ids = [system.id for system in systems]
    counts = {
        v: PackedScores(metric.dataset, metric, VARIETY + v).counts(ids, segment_ids)
        for v in varieties
    }
    systems = [s for s in systems if all(s.id in counts[variety] for variety in varieties)]
    shared = shared_segments(counts[variety][s.id] for variety in varieties for s in systems)
    formula = formula_of(metric, comparer.settings)
    for bucket, members in buckets_of(metric.dataset, segment_ids).items():
        chosen = shared[np.isin(shared, list(members))]
        for system in systems if len(chosen) else ():
            bootstrap = comparer.bootstrap(chosen)
            scores = {v: bootstrap.score(counts[v][system.id].on(chosen), formula) for v in counts}
            asked = asked_of(system, varieties)
            row: Record = {"bucket": bucket, "system": system.id, "asked": asked, "n": len(chosen)}
            row |= {f"against_{variety}": score.value for variety, score in scores.items()}
            if matched := scores.pop(asked, None):
                mismatched = max(scores.values(), key=lambda score: score.value)
                gap = matched - mismatched
                low, high = bootstrap.interval(gap) or (None, None)
                row |= {"matched": matched.value, "mismatched": mismatched.value, "gap": gap.value}
                row |= {"ci_low": low, "ci_high": high, "note": bootstrap.shortage}
            else:
                row["note"] = "not asked for one of the references' varieties"
            yield row


def variety_control(
    snapshot: Snapshot, systems: Sequence[System], segment_ids: Collection[int] | None
) -> Iterator[Record]:
    """Counts the terms and, for Burmese, the registers produced. Neither needs a reference."""
    dataset = snapshot.dataset
    has_registers = is_burmese(dataset.target_language)
    if not snapshot.options.terms and not has_registers:
        return
    terms = LexicalTerms(snapshot.options.terms, dataset.source_language, dataset.target_language)
    listed = {variety for term in snapshot.options.terms for variety in term["forms"]}
    varieties = known_varieties(dataset)
    asked = {system.id: asked_of(system, varieties) for system in systems}
    buckets = buckets_of(dataset, segment_ids)
    tallies: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    for segment in chain.from_iterable(map(load_segments, batches_of_ids(dataset))):
        own_buckets = [name for name, members in buckets.items() if segment.id in members]
        for system_id, text in segment.translations.items():
            if system_id not in asked or not own_buckets:
                continue
            marks = ["n"]
            if listed and (used := terms.varieties_used(segment.source, text)):
                marks += ["with_term", *(["right_term"] if asked[system_id] in used else [])]
            if has_registers:
                marks.append(register_of(text))
            for bucket in own_buckets:
                tallies[bucket, system_id].update(marks)

    for bucket in buckets:
        for system_id, variety in asked.items():
            if not (tally := tallies.get((bucket, system_id))):
                continue
            row: Record = {"bucket": bucket, "system": system_id, "asked": variety, "n": tally["n"]}
            if listed:
                row["with_term"] = tally["with_term"]
            if variety in listed and tally["with_term"]:
                row["lexical_accuracy"] = 100 * tally["right_term"] / tally["with_term"]
            if has_registers:
                row |= {register: tally[register] for register in (*REGISTERS, "unknown")}
            if has_registers and variety in REGISTERS:
                row["register_as_asked"] = 100 * tally[variety] / tally["n"]
            if not variety:
                row["note"] = "not asked for a variety"
            elif variety in listed and not tally["with_term"]:
                row["note"] = "no output has a listed term"
            yield row
