"""A project's own list of abusive terms."""

from collections.abc import Iterable

from django.db import transaction

from corpora.changes import follow_up
from corpora.checks.terms import EXCEPTION, PAIRING, WILDCARD, terms_on
from corpora.findings.arrays import findings_changed
from corpora.models import AbusiveTerm
from corpora.text.cleaning import clean_burmese
from corpora.text.zawgyi import convert_column
from ground.accounts.models import Project
from ground.errors import InputError

MOST_TERMS = 10_000
LONGEST_TERM = 100


def terms_of(project: Project) -> list[str]:
    return list(project.terms.order_by("id").values_list("text", flat=True))


def set_terms(project: Project, lines: Iterable[str]) -> None:
    """Replace the list, and check the project's datasets again."""
    typed = [" ".join(line.split()) for line in lines]
    if sum(map(bool, typed)) > MOST_TERMS:
        raise InputError(f"The list can hold at most {MOST_TERMS:,} terms.")
    for row, term in enumerate(typed, 1):
        if len(term) > LONGEST_TERM:
            message = f"A term has at most {LONGEST_TERM} characters. Put each on its own line."
            raise InputError(message, row=row)
        if PAIRING in term and not all(side.strip(WILDCARD) for side in terms_on(term)):
            raise InputError(f"Put a term on each side of {PAIRING}.", row=row)
    cleaned = (clean_burmese(term).strip() for term in convert_column(typed, is_output=False))
    terms = list(dict.fromkeys(term for term in cleaned if term.strip(WILDCARD + EXCEPTION)))

    with transaction.atomic():
        Project.objects.select_for_update(no_key=True).get(id=project.id)
        if terms == terms_of(project):
            return
        project.terms.all().delete()
        AbusiveTerm.objects.bulk_create(AbusiveTerm(project=project, text=term) for term in terms)
        for dataset in project.datasets.filter(has_text=True, is_ready=True):
            findings_changed(dataset)
            follow_up(dataset, "check")
