import csv
import io

import pytest


def scores(result):
    return {
        row["metric"]: float(row["score"]) for row in csv.DictReader(io.StringIO(result.stdout))
    }


@pytest.fixture
def write(tmp_path):
    def to_file(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return to_file


def test_raw_gives_the_figures_published_on_uncleaned_burmese(cli, public_data):
    folder = public_data / "tatoeba"
    arguments = ["score", "--reference", folder / "burmese.txt", "--to", "my"]
    arguments += ["--translation", folder / "eng-mya/nllb-200-3.3B.txt"]
    raw = scores(cli(*arguments, "--raw"))
    assert (round(raw["bleu"], 1), round(raw["chrf"], 3), round(raw["chrf++"], 3)) == (
        0.3,
        40.082,
        30.851,
    )
    result = cli(*arguments)
    assert result.stdout.startswith("metric,score,signature\nbleu,")
    assert list(scores(result)) == ["bleu", "chrf", "chrf++", "ribes", "ter", "character", "meteor"]
    assert scores(result)["bleu"] > 10


def test_a_long_file_is_scored_in_parts_on_every_core(cli, public_data, every_core, monkeypatch):
    folder = public_data / "tatoeba"
    arguments = ["score", "--reference", folder / "burmese.txt", "--to", "my"]
    arguments += ["--translation", folder / "eng-mya/nllb-200-3.3B.txt"]
    whole = scores(cli(*arguments))
    monkeypatch.setattr("evaluation.scoring.files.LINES_AT_ONCE", 50)
    # Helpers load their own copy, so this process must score nothing.
    monkeypatch.setattr("evaluation.metrics.batches._scores", None)
    assert scores(cli(*arguments)) == pytest.approx(whole, abs=1e-10)


def test_a_zawgyi_reference_is_converted_unless_raw(cli, public_data, write):
    zawgyi, unicode = (
        write(name, "\n".join((public_data / "ntrex" / name).read_text("utf-8").split("\n")[:50]))
        for name in ("newstest2019-ref.mya.txt", "mya.unicode.txt")
    )
    arguments = ["score", "--reference", zawgyi, "--translation", unicode, "--to", "mya"]
    result = cli(*arguments, "--metric", "chrf")
    assert scores(result)["chrf"] > 99
    assert "from Zawgyi" in result.stderr
    assert scores(cli(*arguments, "--metric", "chrF", "--raw"))["chrf"] < 40


def test_several_references_may_follow_one_option_and_may_have_gaps(cli, write):
    first, second = write("a", "one two\n\n\nend\n"), write("b", "x\r\nthree\r\n\r\nend", "utf-16")
    output = write("output", "one two\nthree\nunscored\nend\n")
    result = cli("score", "--reference", first, second, "--translation", output, "--to", "en")
    assert scores(result)["ter"] == 0
    assert "nrefs:var" in result.stdout
    assert "Left out 1 of 4" in result.stderr


@pytest.mark.parametrize(
    ("reference", "output", "language", "message"),
    [
        ("a\nb\n", "a\n", "en", "line counts differ"),
        ("", "", "en", "no reference"),
        ("a", "a" * 10_001, "en", "row 1: The line is longer"),
        ("မင်္ဂလာပါ", "မင်္ဂလာပါ", "en", "Burmese script"),
        ("မင်္ဂလာပါ", "????????? ????", "my", "output, row 1"),
        ("a", "a", "nonsense!", "nonsense!"),
        ("Hello.", "Hello.", "my", "no Burmese"),
    ],
)
def test_bad_input_names_the_cause(cli, write, reference, output, language, message):
    files = ["--reference", write("reference", reference), "--translation", write("output", output)]
    result = cli("score", *files, "--to", language, check=False)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize(("metric", "needed"), [("similarity", "--source"), ("bleu", "reference")])
def test_a_metric_says_which_file_it_needs(cli, write, metric, needed):
    arguments = ["--translation", write("output", "a"), "--to", "en", "--metric", metric]
    assert needed in cli("score", *arguments, check=False).stderr
