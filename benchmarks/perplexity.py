"""How often the perplexity check flags real lines, and the same lines shuffled.

It also counts the human translations that are taken for a machine's.

python -m benchmarks.perplexity
"""

import csv
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from statistics import fmean

from benchmarks.support import PUBLIC_DATA
from corpora.checks.perplexity import PerplexityCheck
from corpora.checks.references import LONG_SENTENCE, check_near_machine
from corpora.checks.registry import prepare
from corpora.text.languages import language_name

FILES = {
    "my": ("ntrex/mya.unicode.txt", "tatoeba/burmese.txt"),
    "en": ("ntrex/newstest2019-src.eng.txt", "tatoeba/english.txt"),
}


def lines_of(name: str) -> list[str]:
    return (PUBLIC_DATA / name).read_text("utf-8").removesuffix("\n").split("\n")


def trials(language: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """Give the lines that make the model and set its limit, and the other lines that test it."""
    news, talk = map(lines_of, FILES[language])
    # Lines of one article share their names, so the cut falls between two articles.
    documents = lines_of("ntrex/DOCUMENT_IDS.tsv")
    cut = documents.index(documents[len(news) // 2])
    # A Tatoeba sentence often stands beside its variants, so these are not dealt out in turn.
    half = len(talk) // 2
    yield "NTREX | NTREX", news[:cut], news[cut:]
    yield "Tatoeba | Tatoeba", talk[:half], talk[half:]
    yield "NTREX | Tatoeba", news[:cut], talk[half:]
    yield "Tatoeba | NTREX", talk[:half], news[cut:]


def taken_for_machines(name: str, source_language: str, language: str) -> str:
    outputs: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    with (PUBLIC_DATA / name).open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            outputs[row["source"], row["reference"]][row["system"]] = row["translation"]
    flagged = [
        any(check_near_machine(cleaned, reference, own, language))
        for (source, reference), own in outputs.items()
        if (cleaned := prepare(source, source_language)).length >= LONG_SENTENCE
    ]
    return f"{name}: {sum(flagged)} of {len(flagged)} long references are near a machine's output"


def main() -> None:
    print("| Language | Learnt from | Tested on | Lines | Real | Units shuffled | Words shuffled |")
    for language in FILES:
        for name, learnt, others in trials(language):
            check, random = PerplexityCheck(learnt, language), Random(1)
            real = sorted(set(others) - set(learnt))
            units = ["".join(random.sample(u, len(u))) for u in map(check.model.units, real)]
            words = [" ".join(random.sample(w, len(w))) for w in map(str.split, real)]
            shares = (
                fmean(any(check.flags(text)) for text in texts) for texts in (real, units, words)
            )
            cells = " | ".join(f"{share:.1%}" for share in shares)
            print(f"| {language_name(language)} | {name} | {len(real):,} | {cells} |")
    print(taken_for_machines("tatoeba/eng-mya.csv", "en", "my"))
    print(taken_for_machines("tatoeba/mya-eng.csv", "my", "en"))
    print(taken_for_machines("flores-documents/mya-eng.csv", "my", "en"))


if __name__ == "__main__":
    main()
