import json

import pytest

from corpora.changes import dataset_changed
from corpora.formats.files import InputFile
from corpora.models import Translation
from evaluation.scoring.external import register_metric, store_scores, unscored_texts
from evaluation.scoring.jobs import finish_scoring
from evaluation.scoring.tool_files import tool_files
from ground.errors import InputError
from tests.support.importing import import_scores

CLEAN = "segment,system,score\n1,good,0.75\n2,good,0.25\n1,poor,0.5\n2,poor,-1\n3,poor,None\n"


def file(text, name="scores.csv", encoding="utf-8"):
    return InputFile(name, text.encode(encoding))


def means(rows):
    return {system: row["score"] for system, row in rows.items()}


@pytest.mark.parametrize(
    "saved",
    [
        file(CLEAN),
        file(CLEAN.replace("\n", "\r\n"), encoding="utf-8-sig"),
        file(CLEAN.replace(",", "\t"), "scores.txt", "utf-16"),
        file(CLEAN.replace(",", ";").replace(".", ",")),
        file("My scores\n\n" + CLEAN.replace("segment,system,score", "Segment ID,SYSTEM,COMET")),
        file(CLEAN + "\n,,\n1,good,0.75\n"),
        file(CLEAN.replace("1,", "1.0,")),
        file(CLEAN.replace("good", "Good").replace("1,", "၁,")),
    ],
)
def test_a_table_gives_the_same_scores_however_it_was_saved(dataset, scores_of, saved):
    assert import_scores(dataset, saved, name="COMET").stored == 4
    assert means(scores_of(dataset, "comet")) == {"good": 0.5, "poor": -0.25}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "9,good,1", 'row 7: This dataset has no segment "9"'),
        (CLEAN + "3,other,1", 'row 7: This dataset has no system "other"'),
        (CLEAN + "3,good,high", 'row 7: "high" is not a score'),
        (CLEAN + "3,good,1e999", "row 7"),
        (CLEAN + "1,good,0.1", "row 7: Row 2 gives this translation another score"),
        ("segment,score\n1,1", "which system"),
        ("system,score\ngood,1", "no segment column"),
        ("segment,system,a,b\n1,good,1,2", "one of these: a, b"),
        ("good\t1\ngood\t2\n", "2 scores for"),
        ("segment,system,score\n", "no score"),
    ],
)
def test_a_bad_file_names_the_cause_and_stores_nothing(dataset, text, message):
    with pytest.raises(InputError) as error:
        import_scores(dataset, file(text), name="COMET")
    assert message in str(error.value)
    assert not dataset.metrics.filter(kind="imported").exists()


def test_an_import_cannot_replace_a_built_in_metric_or_one_with_other_settings(dataset):
    with pytest.raises(InputError, match="uses the name"):
        import_scores(dataset, file(CLEAN), name="BLEU")
    import_scores(dataset, file(CLEAN), name="COMET", version="22")
    with pytest.raises(InputError, match="other settings"):
        import_scores(dataset, file(CLEAN), name="COMET", version="20")


def test_wmt23_comet_scores_give_the_published_system_scores(public_data, make_dataset, scores_of):
    folder = public_data / "metric-scores"
    published = dict(map(str.split, (folder / "COMET-refA.sys.score").read_text().splitlines()))
    systems = {name: ["text"] * 557 for name in ("ONLINE-Y", "ONLINE-W", "AIRC")}
    dataset = make_dataset(["source"] * 557, systems=systems)
    result = import_scores(dataset, InputFile.from_path(folder / "COMET-refA.seg.score"))
    expected = {name: float(published[name]) for name in systems}
    assert means(scores_of(dataset, "comet-refa")) == pytest.approx(expected, abs=1e-6)
    assert sum("Left out" in note for note in result.notes) == 10


def test_each_tools_output_on_the_exported_files_comes_back(dataset, scores_of):
    dataset.systems.filter(name="good").update(name="../good one")
    Translation.objects.filter(system__name="poor", segment__key="1").delete()
    Translation.objects.filter(segment__key="2").update(text="two\r\nlines\u2028here")
    dataset_changed(dataset)
    finish_scoring(dataset)
    lines = {name: b"".join(own).decode().splitlines() for name, own in tool_files(dataset).items()}
    outputs = {name: lines[name] for name in ("systems/good_one.txt", "systems/poor.txt")}
    assert lines["segments.txt"] == list("2345678")
    assert {len(own) for own in (*outputs.values(), lines["source.txt"])} == {7}

    comet = {
        name: [
            {"src": "", "mt": text, "ref": reference, "COMET": len(text)}
            for text, reference in zip(own, lines["reference.txt"], strict=True)
        ]
        for name, own in outputs.items()
    }
    import_scores(dataset, file(json.dumps(comet, indent=4), "out.json"))
    records = [json.loads(line) for line in lines["metricx.jsonl"]]
    metricx = "\n".join(json.dumps(r | {"prediction": len(r["hypothesis"])}) for r in records)
    import_scores(dataset, file(metricx, "out.jsonl"))
    for system, own in zip(("../good one", "poor"), outputs.values(), strict=True):
        bleurt = file("".join(f"{len(text)}\n" for text in own), "out.txt")
        import_scores(dataset, bleurt, name="BLEURT", system=system)

    expected = sum(map(len, outputs["systems/poor.txt"])) / 7
    for key, rank in (("comet", 2), ("bleurt", 2), ("metricx", 1)):
        row = scores_of(dataset, key)["poor"]
        assert (row["score"], row["rank"]) == (pytest.approx(expected), rank)
    with pytest.raises(InputError, match="another translation"):
        import_scores(dataset, file(metricx.replace("House", "Home"), "out.jsonl"))


def test_a_score_is_set_aside_while_its_reference_is_not_the_one_scored(dataset, audit, scores_of):
    import_scores(dataset, file(CLEAN), name="COMET")
    import_scores(dataset, file(CLEAN), name="Kiwi", uses_references=False)
    audit(dataset, "2", "excluded")
    finish_scoring(dataset)
    assert means(scores_of(dataset, "comet")) == {"good": 0.75, "poor": 0.5}
    assert means(scores_of(dataset, "kiwi")) == {"good": 0.5, "poor": -0.25}
    audit(dataset, "2", "accepted")
    finish_scoring(dataset)
    assert scores_of(dataset, "comet")["good"]["n"] == 2


def test_a_missing_score_or_one_whose_text_changed_is_offered_again(dataset, scores_of):
    metric = register_metric(dataset, key="llm", label="LLM", kind="opinion", signature="one")
    (texts,) = unscored_texts(metric)
    Translation.objects.filter(system=texts[0].system_id, segment__key="1").update(text="New")
    store_scores(metric, [(text, None if text is texts[-1] else 1.0) for text in texts])
    assert [text[:2] for text in next(unscored_texts(metric))] == [texts[0][:2], texts[-1][:2]]
    row = scores_of(dataset, "llm")["good"]
    assert (row["n"], "opinion" in row["note"]) == (6, True)


@pytest.mark.parametrize("sign", ["", "-"])
def test_metricx_ranks_the_same_whether_or_not_it_was_negated(dataset, scores_of, sign):
    lines = f"good\t{sign}1\n" * 8 + f"poor\t{sign}9\n" * 8
    import_scores(dataset, file(lines, "MetricX-23.seg.score"))
    assert list(scores_of(dataset, "metricx-23")) == ["good", "poor"]
