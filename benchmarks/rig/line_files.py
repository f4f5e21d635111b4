"""Test sets as files of lines, which Daing's commands and sacreBLEU's both read."""

import random
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from benchmarks.rig.studies import NTREX
from benchmarks.support import PUBLIC_DATA
from corpora.text.syllables import syllables


@dataclass
class LineFiles:
    languages: tuple[str, str]
    source: Path
    references: list[Path]
    systems: list[Path]

    def import_arguments(self, name):
        arguments = ["import", "--dataset", name, "--source", self.source]
        arguments += ["--from", self.languages[0], "--to", self.languages[1]]
        for option, paths in (("--reference", self.references), ("--system", self.systems)):
            for path in paths:
                arguments += [option, f"{path.stem}={path}"]
        return arguments

    def write_ratings(self, path):
        """Three judges give every translation a random score."""
        chance, count = random.Random(1), len(self.source.read_text("utf-8").splitlines())
        rows = (
            f"{segment},{system.stem},{judge},{chance.randint(30, 90)}\n"
            for segment, system, judge in product(range(1, count + 1), self.systems, "abc")
        )
        path.write_text("segment,system,judge,score\n" + "".join(rows), "utf-8")


def wmt23(pair):
    """Real systems, against the first reference."""
    folder = PUBLIC_DATA.resolve() / "wmt23"
    outputs = sorted((folder / "system-outputs" / pair).glob("*.txt"))
    return LineFiles(
        tuple(pair.split("-")),
        folder / "sources" / f"{pair}.txt",
        [folder / "references" / f"{pair}.refA.txt"],
        [path for path in outputs if not path.stem.startswith("ref")],
    )


def ntrex(folder, systems, segments=None):
    """English to Burmese. Each system is the reference with errors, the later ones with more.

    Past NTREX's own length, each sentence comes again with a number, so that no two are the same.
    """
    english, burmese = (path.read_text("utf-8").strip().split("\n") for path in NTREX)
    sentences = [
        [unit for phrase in line.split() for unit in (*syllables(phrase), " ")] for line in burmese
    ]
    vocabulary = [unit for units in sentences for unit in units if not unit.isascii()]
    chance = random.Random(1)

    def written(name, line_at):
        with (folder / f"{name}.txt").open("w", encoding="utf-8") as file:
            for number in range(segments or len(english)):
                lap, place = divmod(number, len(english))
                file.write(f"{lap}. {line_at(place)}\n" if lap else f"{line_at(place)}\n")
        return Path(file.name)

    def system(number):
        share = 0.1 + 0.2 * number / max(systems - 1, 1)
        return written(
            f"system{number}",
            lambda place: "".join(with_errors(sentences[place], vocabulary, chance, share)).strip(),
        )

    folder.mkdir(exist_ok=True)
    return LineFiles(
        ("en", "my"),
        written("source", english.__getitem__),
        [written("reference", burmese.__getitem__)],
        [system(number) for number in range(systems)],
    )


def tatoeba():
    folder = PUBLIC_DATA.resolve() / "tatoeba"
    systems = sorted((folder / "mya-eng").iterdir())
    return LineFiles(("my", "en"), folder / "burmese.txt", [folder / "english.txt"], systems)


def with_errors(reference, vocabulary, chance, share=0.2):
    """Change this share of the tokens, drop and add a twentieth each, and move two runs."""
    tokens = []
    for token in reference:
        if chance.random() >= 0.05:
            tokens.append(chance.choice(vocabulary) if chance.random() < share else token)
        if chance.random() < 0.05:
            tokens.append(chance.choice(vocabulary))
    for _ in range(2):
        start = chance.randint(0, len(tokens))
        run = tokens[start : start + chance.randint(1, 6)]
        del tokens[start : start + len(run)]
        place = chance.randint(0, len(tokens))
        tokens[place:place] = run
    return tokens or reference[:1]
