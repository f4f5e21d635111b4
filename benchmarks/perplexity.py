"""How often the perplexity check flags real lines, and the same lines shuffled.

python -m benchmarks.perplexity
"""

from collections.abc import Iterator
from random import Random
from statistics import fmean

from benchmarks.support import PUBLIC_DATA
from corpora.checks.perplexity import PerplexityCheck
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


if __name__ == "__main__":
    main()
