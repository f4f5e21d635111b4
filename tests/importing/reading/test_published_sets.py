import json

import pytest

from corpora.formats.files import InputFile
from ground.errors import InputError
from importing.reading.corpus import SwappedLanguages
from importing.reading.options import ReadOptions
from importing.reading.published.registry import TEST_SETS, recognise_test_set
from importing.reading.records import ReadStudy

EN_MY = {"source_language": "en", "target_language": "my"}
RAIN, SUN = "မိုးရွာတယ်။", "နေပူတယ်။"


def read(files, **options):
    files = [
        InputFile(name, (t if isinstance(t, str) else "\n".join(map(json.dumps, t))).encode())
        for name, t in files.items()
    ]
    study = ReadStudy()
    TEST_SETS[recognise_test_set(files)].read(files, ReadOptions(**options), study)
    return study


def texts(part):
    return [(e.key, e.source, e.references, e.translations) for e in part.corpus.entries]


def left_out(study):
    return {(rows.file, rows.reason): rows.rows for rows in study.left_out}


def flores(code, script, *sentences):
    common = {
        "iso_639_3": code,
        "iso_15924": script,
        "url": "https://example.org/a",
        "topic": "sky",
    }
    return [{"id": number, "text": text, **common} for number, text in sentences]


FLORES = {
    "eng_Latn.jsonl": flores("eng", "Latn", (0, "It rains."), (1, "It is sunny.")),
    "mya_Mymr.jsonl": flores("mya", "Mymr", (1, SUN), (0, RAIN), (2, RAIN)),
}


def test_flores_files_are_joined_by_id_in_either_direction():
    study = read(FLORES, **EN_MY)
    assert texts(study.parts[0]) == [
        ("0", "It rains.", {"reference": RAIN}, {}),
        ("1", "It is sunny.", {"reference": SUN}, {}),
    ]
    assert left_out(study) == {("mya_Mymr.jsonl", "its id has no source"): [3]}
    corpus = read(FLORES, languages=("my", "en")).parts[0].corpus
    assert (corpus.source_language, corpus.entries[0].source) == ("my", SUN)
    assert (corpus.entries[0].document, corpus.entries[0].tags) == (
        "https://example.org/a",
        {"topic": "sky"},
    )


def test_flores_splits_keep_their_ids_apart():
    files = {f"{split}/{name}": t for split in ("dev", "devtest") for name, t in FLORES.items()}
    entries = read(files, **EN_MY).parts[0].corpus.entries
    assert [entry.key for entry in entries] == ["dev:0", "dev:1", "devtest:0", "devtest:1"]


def test_flores_in_three_languages_asks_for_two():
    with pytest.raises(InputError, match="Name two languages, the source first, from: en, my, th"):
        read(FLORES | {"tha_Thai.jsonl": flores("tha", "Thai", (0, "ฝนตก"))})


def document(name, source, reference, target="mya_Mymr"):
    languages = {"src_lang": "eng_Latn", "tgt_lang": target, "prompt_instruction": "Translate."}
    return {"doc_id": name, "src_text": source, "refs": {"refA": {"ref": reference}}, **languages}


GENMT = [
    document("d0", "It rains.", RAIN),
    document("d1", "Rain.\n\nSun.", f"{RAIN}\n\n{SUN}"),
    document("c0", "It rains.", "Prší.", "cs_CZ"),
]
SYSTEM = [
    {"doc_id": "d1", "hypothesis": "မိုး\n\nနေ", "metadata": {"tokens": 4}},
    {"doc_id": "d0", "hypothesis": "FAILED"},
    {"doc_id": "c0", "hypothesis": "Déšť."},
]


def test_wmts_documents_become_paragraphs_with_their_references_and_systems():
    study = read({"genmt.jsonl": GENMT, "Sys.jsonl": SYSTEM}, **EN_MY)
    assert texts(study.parts[0]) == [
        ("d0", "It rains.", {"refA": RAIN}, {}),
        ("d1_#_0", "Rain.", {"refA": RAIN}, {"Sys": "မိုး"}),
        ("d1_#_1", "Sun.", {"refA": SUN}, {"Sys": "နေ"}),
    ]
    assert sorted(rows for rows in left_out(study).values()) == [[2], [3], [3]]


def test_each_of_wmts_pairs_is_a_part_unless_one_is_asked_for():
    parts = read({"genmt.jsonl": GENMT}).parts
    assert [part.corpus.target_language for part in parts] == ["my", "cs-CZ"]
    with pytest.raises(SwappedLanguages):
        read({"genmt.jsonl": GENMT}, source_language="my", target_language="en")


def test_a_wmt_document_whose_paragraphs_do_not_line_up_stays_whole():
    study = read({"genmt.jsonl": GENMT[1:2], "Sys.jsonl": [{"doc_id": "d1", "hypothesis": "မိုး"}]})
    assert texts(study.parts[0]) == [
        ("d1", "Rain.\n\nSun.", {"refA": f"{RAIN}\n\n{SUN}"}, {"Sys": "မိုး"})
    ]


def test_a_wmt_system_is_added_to_a_stored_test_set():
    study = read({"Sys.jsonl": SYSTEM}, stored_keys=["d0", "d1_#_0", "d1_#_1"], **EN_MY)
    assert [row[::3] for row in texts(study.parts[0])] == [
        ("d1_#_0", {"Sys": "မိုး"}),
        ("d1_#_1", {"Sys": "နေ"}),
    ]
    with pytest.raises(InputError, match="Add the test set"):
        read({"Sys.jsonl": SYSTEM}, **EN_MY)


def test_wmts_human_scores_come_with_their_spans():
    error = {"start_i": 1, "end_i": 4, "severity": "major"}
    line = {
        "scores": {"A": [{"score": 40, "annotator": "j1", "errors": [error]}]},
        "src_text": RAIN,
        "tgt_text": {"A": " Snow falls.", "refA": "It rains."},
        "doc_id": "my-en_#_news_#_weather_#_0",
    }
    (part,) = read({"humeval.jsonl": [line]}).parts
    score, spans = part.ratings.ratings
    assert (score.judge, score.value, spans.marks[0][1:4]) == ("j1", 40, (0, 4, "Snow"))
    (entry,) = part.corpus.entries
    assert (entry.document, entry.references) == ("my-en_#_news_#_weather", {"refA": "It rains."})


def test_wmt24pp_leaves_out_its_bad_sources():
    common = {"lp": "en-my_MM", "domain": "news", "document_id": "d", "original_target": SUN}
    lines = [
        {"segment_id": n, "is_bad_source": n == 0, "source": "Rain.", "target": RAIN, **common}
        for n in range(2)
    ]
    study = read({"en-my_MM.jsonl": lines}, **EN_MY)
    assert texts(study.parts[0]) == [("1", "Rain.", {"reference": RAIN}, {})]
    assert list(left_out(study).values()) == [[1]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [({"refs": ["x"]}, "“refs” is not an object"), ({"src_text": ["x"]}, "“src_text” is not text")],
)
def test_a_damaged_line_is_named(line, cause):
    with pytest.raises(InputError, match=f"genmt.jsonl, row 2: {cause}"):
        read({"genmt.jsonl": [GENMT[0], GENMT[1] | line]})


FOLDER = {
    "set/sources/en-my.txt": "Rain.\nSun.\n",
    "set/documents/en-my.docs": "news\td1\nsocial d2\n",
    "set/references/en-my.refA.txt": f"{RAIN}\n{SUN}\n",
    "set/system-outputs/en-my/A-1.2.txt": "မိုး\n\n",
    "set/human-scores/en-my.mqm.seg.score": "A-1.2\t-5.0\nA-1.2\tNone\ngone\t-1\ngone\t-1\n",
    "set/human-scores/en-my.mqm.sys.score": "A-1.2\t-5.0\n",
    "set/metric-scores/en-my/Kiwi-src.seg.score": "A-1.2\t0.5\nA-1.2\t0.1\n",
}


def test_a_folder_of_mt_metrics_eval_gives_texts_penalties_and_metric_scores():
    (part,) = read(FOLDER).parts
    assert texts(part) == [
        ("1", "Rain.", {"refA": RAIN}, {"A-1.2": "မိုး"}),
        ("2", "Sun.", {"refA": SUN}, {"A-1.2": ""}),
    ]
    assert [(e.document, e.tags["domain"]) for e in part.corpus.entries][1] == ("d2", "social")
    assert [(r.segment, r.criterion, r.value) for r in part.ratings.ratings] == [("1", "mqm", 5)]
    assert part.ratings.criteria["mqm"].lower_is_better
    (scores,) = part.scores
    assert (scores.uses_references, [row[2:4] for row in scores.rows]) == (
        False,
        [("1", 0.5), ("2", 0.1)],
    )
    assert "“gone” were left out" in part.corpus.notes[0]


def test_a_block_of_scores_that_is_cut_short_is_refused():
    with pytest.raises(InputError, match="has 1 scores for 2 segments"):
        read(FOLDER | {"set/metric-scores/en-my/Kiwi-src.seg.score": "A-1.2\t0.5\n"})
