"""A campaign as a test set in the folder layout of Google's mt-metrics-eval."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from string import ascii_uppercase
from typing import Any

from django.db.models import QuerySet

from annotation.models import Campaign
from annotation.ratings import exclusion_note
from corpora.models.references import references_in_use
from evaluation.exports.registry import Options, build_table
from evaluation.exports.zipping import Member, plain_names, zipped
from evaluation.frames.scores import segment_scores, system_scores
from evaluation.scoring.freshness import current_metrics
from evaluation.tables.labels import provenance_sentence
from ground.batching import batched

# The tool splits file names at dots and hyphens, and gives "all" and "src" meanings of their own.
_REFERENCE_NAME = re.compile(r"(?!(all|src)$)[A-Za-z0-9]+")

README = """\
Ratings from Daing, in the layout of mt-metrics-eval.

Each file follows the order of the dataset's segments; segment-ids.txt names them. None marks a
translation that nobody rated. Higher is better in every file, so penalties, ranks and edit rates
are negated. A metric is included only if it has scored every segment of every system.
"""


def write_mt_metrics_eval(campaign: Campaign, options: Options) -> Iterator[bytes]:
    return zipped(_Layout(campaign, options).members())


def _file(lines: Iterable[str]) -> Iterator[bytes]:
    for batch in batched(lines):
        yield "".join(" ".join(line.splitlines()) + "\n" for line in batch).encode()


def _number(value: Any, sign: int) -> str:
    return "None" if value is None else repr(sign * float(value) + 0.0)


class _Layout:
    def __init__(self, campaign: Campaign, options: Options) -> None:
        self.campaign, self.options, self.dataset = campaign, options, campaign.dataset
        self.metrics = current_metrics(self.dataset)
        self.segments = self.dataset.segments.order_by("position")
        self.keys = dict(self.segments.values_list("id", "key"))
        self.systems = sorted(campaign.systems.all(), key=lambda system: system.name)
        self.names = plain_names(system.name for system in self.systems)
        self.reference_names = self._name_references()
        codes = self.dataset.source_language, self.dataset.target_language
        self.pair = "-".join(code.replace("-", "_") for code in codes)

    def _name_references(self) -> dict[str, str]:
        """The tool knows a system as human only by its having the name of a reference."""
        labels = references_in_use(self.dataset).values_list("label", flat=True).distinct()
        rated = {s.reference_label: s.name for s in self.systems if s.reference_label is not None}
        taken = {name.casefold() for name in self.names.values()}
        usual = (f"ref{ending}" for ending in chain(ascii_uppercase, count(len(ascii_uppercase))))
        free = (name for name in usual if name.casefold() not in taken)
        names = {}
        for label in sorted(labels):
            own = self.names.get(rated.get(label, ""), "")
            names[label] = own if _REFERENCE_NAME.fullmatch(own) else next(free)
            if label in rated:
                self.names[rated[label]] = names[label]
        return names

    def members(self) -> Iterator[Member]:
        notes = provenance_sentence(self.campaign), exclusion_note(self.campaign)
        yield from self._human_scores()
        yield "README.txt", ["\n".join([README, *filter(None, notes), ""]).encode()]
        yield "segment-ids.txt", _file(self.keys.values())
        rows = self.segments.values_list("key", "document__key", "tags").iterator(2000)
        documents = (
            "\t".join("_".join(name.split()) for name in (tags.get("domain") or "all", doc or key))
            for key, doc, tags in rows
        )
        yield f"documents/{self.pair}.docs", _file(documents)
        if self.dataset.has_text:
            yield from self._texts()
        yield from self._metric_scores()

    def _in_order(self, texts: QuerySet[Any]) -> Iterator[bytes]:
        by_segment = dict(texts.values_list("segment", "text"))
        yield from _file(by_segment.get(segment, "") for segment in self.keys)

    def _texts(self) -> Iterator[Member]:
        sources = self.segments.values_list("source", flat=True)
        yield f"sources/{self.pair}.txt", _file(sources.iterator(2000))
        references = references_in_use(self.dataset)
        for label, name in self.reference_names.items():
            path = f"references/{self.pair}.{name}.txt"
            yield path, self._in_order(references.filter(label=label))
        for system in self.systems:
            path = f"system-outputs/{self.pair}/{self.names[system.name]}.txt"
            yield path, self._in_order(system.translations.all())

    def _human_scores(self) -> Iterator[Member]:
        by_segment: dict[Any, dict[Any, Any]] = defaultdict(dict)
        for row in build_table(self.campaign, "segment-scores", self.options).rows:
            by_segment[row["criterion"]][row["system"], row["segment"]] = row
        scores = build_table(self.campaign, "scores", self.options).rows
        by_system = {(row["criterion"], row["system"]): row for row in scores}
        criteria = [c for c in self.campaign.criteria.all() if c.key in by_segment]
        names = plain_names((criterion.key for criterion in criteria), r"[^\w\u1000-\u109f]+")
        for criterion in criteria:
            sign, rows = -1 if criterion.lower_is_better else 1, by_segment[criterion.key]
            for column, suffix in (("mean", ""), ("z", "-z")):
                stem = f"human-scores/{self.pair}.{names[criterion.key]}{suffix}"
                lines = (
                    f"{plain}\t{_number(rows.get((name, key), {}).get(column), sign)}"
                    for name, plain in self.names.items()
                    for key in self.keys.values()
                )
                yield f"{stem}.seg.score", _file(lines)
                means = {n: by_system.get((criterion.key, n), {}).get(column) for n in self.names}
                yield f"{stem}.sys.score", self._system_lines(means, sign)

    def _system_lines(self, scores: Mapping[str, Any], sign: int) -> Iterator[bytes]:
        return _file(f"{self.names[name]}\t{_number(v, sign)}" for name, v in scores.items())

    def _metric_scores(self) -> Iterator[Member]:
        systems = [system for system in self.systems if system.kind != system.Kind.REFERENCE]
        names = plain_names((metric.key for metric in self.metrics), r"[^\w+]+")
        for metric in self.metrics:
            scores = segment_scores(metric)
            wanted = [(system, segment) for system in systems for segment in self.keys]
            if not wanted or any((system.id, segment) not in scores for system, segment in wanted):
                continue
            sign = 1 if metric.higher_is_better else -1
            against = "all" if metric.uses_references else "src"
            stem = f"metric-scores/{self.pair}/{names[metric.key]}-{against}"
            lines = (
                f"{self.names[system.name]}\t{_number(scores[system.id, segment], sign)}"
                for system, segment in wanted
            )
            yield f"{stem}.seg.score", _file(lines)
            totals = system_scores(metric, system_ids=[system.id for system in systems])
            means = {system.name: totals[system.id].score for system in systems}
            yield f"{stem}.sys.score", self._system_lines(means, sign)
