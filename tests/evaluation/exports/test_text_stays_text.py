"""What people type must not become a formula or markup in any export, and must come back."""

import csv
import io
import re
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.campaigns.creating import create_campaign
from annotation.formats.mqm_cells import read_sentence, write_sentence
from annotation.judges.inviting import invite_judge
from annotation.models import Campaign, Judgement
from annotation.workspace.scripted import rate_all
from tests.support.exports import exported

TEXTS = [
    *("=1+1 horses", "+95 9 123", "- Yes, he said", "@SUM(A1)", "＝1+1", "'=1+1", '"=1+1"'),
    *('"Go," she said', "press <v> or </V> or <\\v>", "<b>bold</b> \\input{x}", "'tis so"),
]
FORMULA = re.compile(r"\s*[=+\-@＝](?![\d.e-]*$)")


def marked_campaign(make_dataset, texts):
    """Some spans start at the first character, some inside, and some ratings have none."""
    dataset = make_dataset(
        texts,
        texts,
        {"=A <b>": texts, "@B": [f"{text} b" for text in texts], "-C": [f"{t} c" for t in texts]},
        documents=[f"+story {n // 2}" for n in range(len(texts))],
        tags=[{"=kind": "=news"}] * len(texts),
        source_language="de",
        name="=Posts <b>",
    )
    for segment in dataset.segments.all():
        dataset.segments.filter(id=segment.id).update(key=f"={segment.key}+1")
    campaign = create_campaign(dataset, "Live", preset="mqm")
    starts = iter([0, 1, None, 1] * len(texts))

    def answer(item):
        start = next(starts)
        span = {"side": "translation", "start": start, "end": 4, "severity": "minor"}
        return {"mqm": [] if start is None else [span | {"category": "accuracy/mistranslation"}]}

    rate_all(invite_judge(campaign, "Judge"), answer)
    Judgement.objects.update(comment="=2+2 <v>")
    return campaign


def formulas(data, delimiter=","):
    """Read as a spreadsheet would, which takes quotation marks off in TSV too."""
    rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter)
    return [cell for row in rows for cell in row if FORMULA.match(cell)]


def stored(name):
    dataset = Campaign.objects.get(name=name).dataset
    fields = "segment__key", "segment__document__key", "segment__source", "text"
    return {s.name: sorted(s.translations.values_list(*fields)) for s in dataset.systems.all()}


@pytest.mark.parametrize("texts", [TEXTS, ['"Yes, sir"', '"Open', 'shut"'], ["  indented"]])
def test_mqm_tsv_holds_no_formula_and_gives_back_the_same_text(texts, make_dataset, cli, tmp_path):
    marked_campaign(make_dataset, texts)
    path = tmp_path / "errors.tsv"
    cli("export", "ratings", "--campaign=Live", "--format=mqm", "--output", path)
    assert not formulas(path.read_bytes(), "\t")

    cli("import-ratings", path, "--campaign=Copy")
    assert stored("Copy") == stored("Live")
    assert exported(cli, "spans", "Copy") == exported(cli, "spans", "Live") != []
    assert {j.comment for j in Judgement.objects.all()} == {"=2+2 <v>"}


def test_quoted_sentences_come_back_from_a_campaign_with_the_usual_weights(cli, tmp_path):
    path = tmp_path / "errors.tsv"
    header = "system\tdoc\tseg_id\trater\tsource\ttarget\tcategory\tseverity\tremark\n"
    path.write_text(header + 'A\td\t1\tr\tJa\t"Yes, <v>sir</v>"\tOther\tMinor\t6" long\n')
    cli("import-ratings", path, "--campaign=Live")
    cli("export", "ratings", "--campaign=Live", "--format=mqm", "--output", path)
    cli("import-ratings", path, "--campaign=Copy")
    assert stored("Copy") == {"A": [("1", "d", "Ja", '"Yes, sir"')]}


@given(st.lists(st.lists(st.sampled_from([*"='\"-1 a<>\\/", "<v>", "</v>", "v>"])).map("".join)))
def test_any_text_and_span_survive_a_cell(pieces):
    before, inside, after = [*pieces, "", "", ""][:3]
    text = before + inside + after
    assert read_sentence(write_sentence(text)) == [text]
    span = len(before), len(before + inside)
    assert read_sentence(write_sentence(text, span)) == [before, inside, after]


def test_other_tools_see_one_text_in_all_of_a_segments_rows():
    assert write_sentence("=1+1", (0, 2)) == "'<v>=1</v>+1"
    assert write_sentence("=1+1") == "'=1+1"
    assert write_sentence('"Go," she said', (1, 3)) == '"<v>Go</v>," she said'


def test_no_file_of_the_report_holds_a_formula_or_markup(make_dataset, cli, tmp_path):
    marked_campaign(make_dataset, TEXTS)
    cli("report", "--campaign=Live", "--output", tmp_path / "report.zip")
    archive = zipfile.ZipFile(tmp_path / "report.zip")
    assert {"data/mqm.tsv", "data/spans.csv", "tables/xlsx/scores.xlsx"} <= {*archive.namelist()}
    for name in archive.namelist():
        data, kind = archive.read(name), name.rpartition(".")[2]
        if kind == "csv":
            assert not formulas(data), name
        elif kind == "tsv":
            assert not formulas(data, "\t"), name
        elif kind == "xlsx":
            book = openpyxl.load_workbook(io.BytesIO(data))
            assert all(c.data_type != "f" for sheet in book for row in sheet for c in row), name
        elif kind in ("html", "svg", "md", "tex"):
            assert b"<b>" not in data, name
            assert kind != "tex" or b"\\input{x}" not in data, name
