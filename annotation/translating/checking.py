"""Run the automatic checks on a translation that a judge has handed in."""

from collections.abc import Iterator
from functools import cached_property
from math import inf

from django.db.models import QuerySet

from annotation.drafts import Loop
from annotation.models import Campaign
from corpora.checks.pairs import Flag
from corpora.checks.perplexity import PerplexityCheck
from corpora.checks.references import LONG_SENTENCE, check_near_machine
from corpora.checks.registry import check_encoding, check_translation, prepare
from corpora.checks.terms import TermList
from corpora.findings.terms import terms_of
from corpora.models import Reference, Segment, System
from corpora.text.languages import is_burmese
from corpora.text.register import register_of

MOST_CORPUS_ROWS = 20_000
NEVER_WAIVED = {"empty", "near-machine"}
"""A judge who sees only the source and the text could not tell that it is a machine's."""


class Checker:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.loop = Loop(**campaign.loop)
        self.terms = TermList(terms_of(campaign.project))

    @cached_property
    def perplexity(self) -> PerplexityCheck:
        texts = (text for rows in corpus_of(self.campaign) for text in rows[:MOST_CORPUS_ROWS])
        return PerplexityCheck(texts, self.campaign.dataset.target_language)

    def flags(self, segment: Segment, text: str) -> list[dict[str, str]]:
        return [
            {"check": name, "detail": flag.detail, "text": text[flag.start or 0 : flag.end or 0]}
            for name, flag in self._run(segment, text)
        ]

    def not_run(self, segment: Segment) -> list[str]:
        source = prepare(segment.source, self.campaign.dataset.source_language)
        can_run = {
            "near-machine": source.length >= LONG_SENTENCE and _outputs(segment),
            "perplexity": self.perplexity.limit < inf,
        }
        return [name for name in can_run if not can_run[name]]

    def _run(self, segment: Segment, text: str) -> Iterator[tuple[str, Flag]]:
        dataset, wanted = self.campaign.dataset, self.loop.register
        source, language = prepare(segment.source, dataset.source_language), dataset.target_language
        yield from check_encoding(text, language, converted=False)
        yield from check_translation(source, text, language, self.terms)
        yield from check_near_machine(source, text, _outputs(segment), language)
        references = segment.references.values_list("text", flat=True)
        yield from (("perplexity", flag) for flag in self.perplexity.flags(text, references))
        if is_burmese(language) and {wanted, register_of(text)} == {"literary", "spoken"}:
            yield "register", Flag(f"It was to be {wanted}, and its ending is not.")


def _outputs(segment: Segment) -> dict[str, str]:
    machines = segment.translations.exclude(system__kind=System.Kind.REFERENCE)
    return {
        name: text for name, text in machines.values_list("system__name", "text") if text.strip()
    }


def corpus_of(campaign: Campaign) -> list[QuerySet[Segment, str] | QuerySet[Reference, str]]:
    """Find what people wrote in the target language, in the chosen dataset or the whole project."""
    language, datasets = campaign.dataset.target_language, campaign.project.datasets.all()
    if chosen := datasets.filter(id=Loop(**campaign.loop).corpus or 0):
        datasets = chosen
    sources = Segment.in_use.filter(dataset__in=datasets.filter(source_language=language))
    references = Reference.objects.in_use().filter(
        segment__dataset__in=datasets.filter(target_language=language), segment__is_set_aside=False
    )
    return [
        sources.exclude(source="").order_by("id").values_list("source", flat=True),
        references.order_by("id").values_list("text", flat=True),
    ]
