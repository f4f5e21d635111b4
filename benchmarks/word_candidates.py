"""How often are the candidates right for English words of NTREX that the lexicon never saw?

Each word is held out with every sentence that has it, and is judged against those sentences'
Burmese references. Run `python -m benchmarks.word_candidates [EMBEDDING_MODEL]`.
"""

import sys
from collections import defaultdict
from random import Random

from benchmarks.support import PUBLIC_DATA
from corpora.text.cleaning import clean
from evaluation.metrics.base import Settings
from evaluation.metrics.similarity import SimilarityScorer
from evaluation.unknown_words.sorting import Vocabulary
from evaluation.unknown_words.spotting import Spotter, words_in
from evaluation.word_candidates.suggesting import References, Suggester, accuracy

WORDS = 1000


def main() -> None:
    english, burmese = (
        (PUBLIC_DATA / "ntrex" / name).read_text("utf-8").removesuffix("\n").split("\n")
        for name in ("newstest2019-src.eng.txt", "mya.unicode.txt")
    )
    burmese = [clean(line, "my") for line in burmese]
    vocabulary, lines, spellings = Vocabulary(Spotter("en", "my")), defaultdict(set), {}
    for number, line in enumerate(english):
        vocabulary.read(line, set())
        for word, _ in words_in(line):
            lines[word.casefold()].add(number)
            spellings[word.casefold()] = word
    models = (SimilarityScorer(Settings("", parameters={"model": name})) for name in sys.argv[1:])
    embed = next((model.embed for model in models), None)
    suggester = Suggester(zip(english, burmese, strict=True), ("en", "my"), embed)

    groups = defaultdict(list)
    # The rule that selects a candidate was chosen on a first sample, so another is measured.
    keys, random = sorted(key for key in lines if key.isalpha()), Random(1)
    tried = set(random.sample(keys, WORDS))
    for key in random.sample([key for key in keys if key not in tried], WORDS):
        word, hidden = spellings[key], lines[key]
        is_name = vocabulary.sort(word, is_kept_by_reference=False)[0] in ("name", "acronym")
        references = References(word, [burmese[n] for n in hidden])
        found = suggester.suggest(word, is_name, hidden, references)
        groups["Names" if is_name else "Other words"].append((found, references))
    print("| Words | Method | Has a candidate | One is right | The first is right | By chance |")
    print("|---|---|---|---|---|---|")
    for group, words in sorted(groups.items()):
        for row in accuracy(words):
            shares = (f"{row[key]:.1%}" for key in ("offered", "coverage", "accuracy", "chance"))
            print(f"| {group} ({row['words']}) | {row['method']} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
