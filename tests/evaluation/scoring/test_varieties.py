import pytest
import sacrebleu

from corpora.formats.files import InputFile
from corpora.models import Reference
from evaluation.scoring.jobs import finish_scoring
from evaluation.scoring.options import label_varieties
from evaluation.scoring.terms import save_terms
from ground.errors import InputError


@pytest.fixture
def frmt(public_data, make_dataset):
    """The FRMT sample, with each variety's references standing in for a system."""
    rows = {
        variety: [
            (path.parent.name.removesuffix("_bucket"), *line.split("\t"))
            for path in sorted((public_data / "frmt").glob(f"*/*{variety}.tsv"))
            for line in path.read_text(encoding="utf-8").splitlines()
        ]
        for variety in ("pt-BR", "pt-PT")
    }
    buckets, sources, brazilian = zip(*rows["pt-BR"], strict=True)
    european = [text for _, _, text in rows["pt-PT"]]
    dataset = make_dataset(
        sources,
        brazilian,
        {"mt-pt-br": brazilian, "ignores it": brazilian, "untold": european},
        tags=[{"bucket": bucket} for bucket in buckets],
        source_language="en",
        target_language="pt",
    )
    for segment, text in zip(dataset.segments.order_by("position"), european, strict=True):
        Reference.objects.create(segment=segment, label="second", text=text)
    label_varieties(dataset, {"reference": "pt-BR", "second": "pt-PT"}, {"ignores it": "PT-pt"})
    finish_scoring(dataset)
    return dataset, brazilian, european


def test_the_frmt_sample_gives_matched_and_mismatched_scores_by_bucket(frmt, rows_of):
    dataset, brazilian, european = frmt
    rows = {(r["metric"], r["bucket"], r["system"]): r for r in rows_of(dataset, "varieties")}
    assert len(rows) == 2 * 4 * 3
    across = sacrebleu.corpus_chrf(brazilian[4:8], [european[4:8]]).score
    obeys, ignores = (rows["chrf", "lexical", name] for name in ("mt-pt-br", "ignores it"))
    assert (obeys["matched"], obeys["mismatched"], obeys["n"]) == (100, across, 4)
    assert (ignores["asked"], ignores["gap"]) == ("pt-PT", across - 100)
    assert rows["bleu", "all", "mt-pt-br"]["ci_low"] > 0
    untold = rows["chrf", "all", "untold"]
    assert (untold.get("matched"), untold["against_pt-PT"]) == (None, 100)


def test_lexical_accuracy_counts_only_outputs_with_a_term(frmt, rows_of):
    dataset = frmt[0]
    terms = "English;PT-BR;pt_PT\ngym|gyms;academia|academias;ginásio | ginásios\n"
    assert save_terms(dataset, InputFile("terms.csv", terms.encode("utf-16"))) == 1
    rows = {r["system"]: r for r in rows_of(dataset, "variety-control") if r["bucket"] == "all"}
    assert [row.get("lexical_accuracy") for row in rows.values()] == [100, 0, None]
    assert 2 <= rows["untold"]["with_term"] < rows["untold"]["n"]


@pytest.mark.parametrize(
    ("terms", "message"),
    [("literary,other\na,b", "has: literary, spoken"), ("literary,spoken\na,b\nc,", "row 3")],
)
def test_a_bad_term_list_names_the_cause(make_dataset, terms, message):
    dataset = make_dataset(["a"], source_language="en", target_language="my")
    with pytest.raises(InputError) as error:
        save_terms(dataset, InputFile("terms.csv", terms.encode()))
    assert message in str(error.value)


def test_the_register_produced_is_counted_without_references(make_dataset, rows_of):
    outputs = ["သူ သွားသည်။", "သူ သွားတယ်။", "သူ စားတယ်။", "မင်္ဂလာပါ"]
    dataset = make_dataset(
        list("abcd"), (), {"chat": outputs}, source_language="en", target_language="my"
    )
    label_varieties(dataset, {}, {"chat": "Spoken"})
    (row,) = rows_of(dataset, "variety-control")
    assert (row["literary"], row["spoken"], row["unknown"], row["register_as_asked"]) == (
        1,
        2,
        1,
        50,
    )


def test_a_bucket_keeps_its_name_even_if_it_looks_like_a_number(make_dataset, rows_of):
    names, outputs = ["1.1", "1.10", "null", "true"], {"chat": ["သူ သွားတယ်။"] * 4}
    tags = [{"bucket": name} for name in names]
    dataset = make_dataset(
        list("abcd"), (), outputs, tags=tags, source_language="en", target_language="my"
    )
    found = {row["bucket"]: row["n"] for row in rows_of(dataset, "variety-control")}
    assert found == {"all": 4, **dict.fromkeys(names, 1)}
