"""TER against sacreBLEU and RIBES against NLTK, in CPU seconds, on the same tokens in one run."""

import argparse
import random
import time
from collections.abc import Callable, Sequence

from nltk.translate.ribes_score import sentence_ribes
from sacrebleu.metrics.lib_ter import translation_edit_rate

from benchmarks.rig.line_files import with_errors
from benchmarks.support import PUBLIC_DATA
from evaluation.metrics.base import Sample, Settings
from evaluation.metrics.registry import METRICS, REFERENCE_METRICS
from evaluation.metrics.ribes import ribes
from evaluation.metrics.ter import count_edits
from evaluation.metrics.tokens import word_tokeniser
from evaluation.metrics.word_pairs import Words

SECONDS_TIMED = 1

Pairs = list[tuple[Words, Words]]


def read(path: str, language: str) -> list[Words]:
    lines = (PUBLIC_DATA / path).read_text(encoding="utf-8").removesuffix("\n").split("\n")
    return [word_tokeniser(Settings(language)).lower_case_words(line) for line in lines]


def damaged(references: list[Words]) -> Pairs:
    chance, vocabulary = random.Random(1), [word for words in references for word in words]
    return [(with_errors(words, vocabulary, chance), words) for words in references]


def tatoeba(direction: str, reference: str, language: str) -> Pairs:
    references = read(f"tatoeba/{reference}.txt", language)
    return [
        pair
        for path in sorted((PUBLIC_DATA / "tatoeba" / direction).iterdir())
        for pair in zip(read(str(path), language), references, strict=True)
    ]


def timed(
    function: Callable[[Pairs], Sequence[float]], pairs: Pairs
) -> tuple[float, Sequence[float]]:
    """The best of several runs, where one is too short to time well."""
    times: list[float] = []
    while sum(times) < SECONDS_TIMED:
        start = time.process_time()
        results = function(pairs)
        times.append(time.process_time() - start)
    return min(times), results


def compare(name: str, pairs: Pairs) -> None:
    ours, edits = timed(count_edits, pairs)
    theirs, expected = timed(
        lambda each: [translation_edit_rate(*map(list, p))[0] for p in each], pairs
    )
    if edits != expected:
        raise SystemExit(f"{name}: TER differs from sacreBLEU's")
    print(f"{name}, {len(pairs)} pairs")
    print(f"  TER    {ours:7.3f} s   sacreBLEU {theirs:7.3f} s   {theirs / ours:5.1f}x, identical")
    ours, _ = timed(ribes, pairs)
    theirs, _ = timed(lambda each: [sentence_ribes([list(r)], list(t)) for t, r in each], pairs)
    print(f"  RIBES  {ours:7.3f} s   NLTK      {theirs:7.3f} s   {theirs / ours:5.1f}x")


def longest_segments(pairs: Pairs) -> None:
    translation, reference = ("".join(w for pair in pairs for w in pair[n]) for n in (0, 1))
    generator = random.Random(1)

    def emoji(kinds: int) -> list[str]:
        return [
            "".join(chr(0x1F600 + generator.randrange(kinds)) for _ in range(10_000)) for _ in "ab"
        ]

    cases = {
        **{f"{kinds} emoji": emoji(kinds) for kinds in (2, 5, 50)},
        "with errors": (translation, reference),
        "offset": (reference[600:], reference),
        "looping": ("ကက" * 5000, reference),
        "one syllable": ("က" * 9000, "က" * 10_000),
    }
    print("One segment of 10,000 characters")
    for name, (output, target) in cases.items():
        timings = []
        for key in REFERENCE_METRICS:
            scorer, start = METRICS[key].scorer(Settings("my")), time.process_time()
            scorer.score([Sample(output[:10_000], (target[:10_000],))])
            timings.append(f"{key} {time.process_time() - start:.2f} s")
        print(f"  {name:13}", ", ".join(timings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=1997, help="how many NTREX lines to use")
    lines = parser.parse_args().lines
    burmese = damaged(read("ntrex/mya.unicode.txt", "my"))
    compare("NTREX Burmese syllables, errors added", burmese[:lines])
    english = damaged(read("ntrex/newstest2019-src.eng.txt", "en"))
    compare("NTREX English, errors added", english[:lines])
    compare("Tatoeba Burmese syllables, real outputs", tatoeba("eng-mya", "burmese", "my"))
    compare("Tatoeba English, real outputs", tatoeba("mya-eng", "english", "en"))
    longest_segments(burmese)


if __name__ == "__main__":
    main()
