import csv
import io

import openpyxl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from ground.errors import InputError
from importing.reading.corpus import SwappedLanguages
from tests.support.files import (
    HELLO,
    RAIN,
    RICE,
    THANKS,
    delimited,
    json_lines,
    ods,
    read,
    texts_of,
    texts_study,
    xlsx,
)

HEADER = ["segment", "document", "domain", "source", "reference", "Google"]
ROWS = [
    ["007", "d1", "news", HELLO, "Hello, you; there.", "NA"],
    ["2", "d1", "news", f"{THANKS}\u2028{RAIN}", '"Thanks," he said.', "007"],
    ["3", "", "social", f"{RAIN}\n{RICE}", 'A 5" nail', "=)"],
    ["4", "d2", "social", RICE, '"Have you eaten', "null"],
]
TABLE = [HEADER, *ROWS]
EXPECTED = [
    (r[0], r[1], r[3], {"domain": r[2]}, {"reference": r[4]}, {"Google": r[5]}) for r in ROWS
]
TITLE = [["My study, 2026"], ["Source:", "Facebook"], []]
PADDED = [
    [],
    [""] * 7,
    *[[*row, ""] for row in TABLE[:3]],
    [""] * 7,
    *[[*r, ""] for r in TABLE[3:]],
]

SAVED = {
    "clean.csv": delimited(TABLE),
    "bom.csv": delimited(TABLE, "utf-8-sig"),
    "utf-16.csv": delimited(TABLE, "utf-16"),
    "utf-16-big.csv": b"\xfe\xff" + delimited(TABLE, "utf-16-be"),
    "crlf.csv": delimited(TABLE).replace(b"\n", b"\r\n"),
    "cr.csv": delimited(TABLE).replace(b"\n", b"\r"),
    "no-last-newline.csv": delimited(TABLE)[:-1],
    "semicolons.csv": delimited(TABLE, delimiter=";"),
    "sep-line.csv": b"sep=;\n" + delimited(TABLE, delimiter=";"),
    "all-quoted.csv": delimited(TABLE, quoting=csv.QUOTE_ALL),
    "tabs-called.csv": delimited(TABLE, delimiter="\t"),
    "excel.tsv": delimited(TABLE, delimiter="\t", lineterminator="\r\n"),
    "excel-unicode.txt": delimited(TABLE, "utf-16", delimiter="\t", lineterminator="\r\n"),
    "case.CSV": delimited(
        [[" SEGMENT", "Document ", "Domain", "SOURCE", "Reference", "Google"], *ROWS]
    ),
    "aliases.csv": delimited([["segment_id", "doc_id", "domain", "src", "ref", "Google"], *ROWS]),
    "languages.csv": delimited(
        [["ID", "Article", "domain", "Burmese", "English", "Google"], *ROWS]
    ),
    "burmese.csv": delimited([["စဉ်", "စာတမ်း", "domain", "မြန်မာ", "အင်္ဂလိပ်", "Google"], *ROWS]),
    "zawgyi.csv": delimited([["စဥ္", "doc", "domain", "ျမန္မာ", "အဂၤလိပ္", "Google"], *ROWS]),
    "pasted text": delimited([["ID", "doc", "domain", "Burmese", "English", "Google"], *ROWS]),
    "reordered.csv": delimited([row[::-1] for row in TABLE]),
    "title.csv": delimited(TITLE + TABLE),
    "title-semicolons.csv": delimited(TITLE + TABLE, delimiter=";"),
    "title.tsv": delimited(TITLE + TABLE, delimiter="\t"),
    "empty-rows.csv": delimited(PADDED),
    "joined.csv": delimited(TABLE[:3], "utf-8-sig") + delimited([HEADER, *ROWS[2:]], "utf-8-sig"),
    "clean.xlsx": xlsx(TABLE),
    "title.xlsx": xlsx(TITLE + PADDED),
    "second-sheet.xlsx": xlsx(TABLE, Notes=[["Read me first"]]),
    "clean.ods": ods(TABLE),
    "title.ods": ods(TITLE[:2] + TABLE),
    "clean.jsonl": json_lines(TABLE),
    "windows.jsonl": json_lines(TABLE).decode().replace("\n", "\r\n\r\n").encode("utf-16"),
    "array.json": b"[" + b",\n".join(json_lines(TABLE).splitlines()) + b"]",
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_same_dataset_as_a_clean_one(name):
    assert texts_of(read({name: SAVED[name]})) == EXPECTED


@pytest.mark.parametrize("name, separator", [("a.tsv", "\t"), ("a.csv", ","), ("a.csv", ";")])
def test_lone_quotation_marks_in_a_typed_file_are_text(name, separator):
    references = ['"Hello', 'A 5" nail', '"Go" he said', "Fine", '"Stop']
    lines = [f"source{separator}reference", *(f"{HELLO}{separator}{text}" for text in references)]
    corpus = read({name: "\n".join(lines)})
    assert [entry.references["reference"] for entry in corpus.entries] == references


def test_a_quotation_that_runs_over_rows_of_a_corpus_tsv_does_not_join_them():
    corpus = read(
        {"a.tsv": f'source\treference\n{HELLO}\t"One.\n{RAIN}\tTwo."\n{RICE}\t"Three."\n'}
    )
    assert [e.references["reference"] for e in corpus.entries] == ['"One.', 'Two."', '"Three."']


SENTENCE = st.text("ab ,;\"\n\t='\u2028", min_size=1, max_size=8).map(lambda text: f"a{text}b")


@given(st.lists(st.tuples(SENTENCE, SENTENCE), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_whatever_a_csv_library_writes_is_read_back(pairs, delimiter):
    rows = [[str(n), HELLO + one, other] for n, (one, other) in enumerate(pairs)]
    # A row whose every line could be a row is read otherwise, or refused as unclear.
    for lines in (delimiter.join(row).split("\n") for row in rows):
        assume(len(lines) == 1 or any(line.count(delimiter) < 2 for line in lines if line))
    data = delimited([["id", "source", "reference"], *rows], delimiter=delimiter)
    found = read({"a.csv": data}, keep_languages=True).entries
    assert [[e.key, e.source, e.references["reference"]] for e in found] == rows


@given(
    st.text('source,id\t;"\n\r{}[]<>:1က?', max_size=40), st.sampled_from(["csv", "txt", "jsonl"])
)
def test_any_text_is_read_or_refused_with_a_message(text, suffix):
    try:
        assert read({f"a.{suffix}": text}).entries
    except InputError as error:
        assert error.message.endswith(".")


def test_a_row_for_each_system_gives_the_same_as_a_column_for_each():
    wide = [
        ["source", "reference", "Alpha", "Beta"],
        [HELLO, "Hi.", "Hello.", "Hey."],
        [HELLO, "Hello.", "Hi there.", "Good day."],
    ]
    by_system = [[row[0], row[1], wide[0][i], row[i]] for i in (2, 3) for row in wide[1:]]
    merged = [
        [*(row[:2] if i == 2 else ["", ""]), wide[0][i], row[i]] for row in wide[1:] for i in (2, 3)
    ]
    expected = texts_of(read({"a.csv": delimited(wide)}))
    assert [translations["Beta"] for *_, translations in expected] == ["Hey.", "Good day."]
    for rows in (by_system, merged):
        data = delimited([["source", "reference", "system", "translation"], *rows])
        assert texts_of(read({"a.csv": data})) == expected


def test_a_merged_cell_gives_its_value_to_every_row():
    workbook = openpyxl.load_workbook(
        io.BytesIO(xlsx([["document", "source"], ["d", HELLO], [None, RAIN], [None, RICE]]))
    )
    workbook["Data"].merge_cells("A2:A3")
    workbook.save(saved := io.BytesIO())
    assert [entry.document for entry in read({"a.xlsx": saved.getvalue()}).entries] == [
        "d",
        "d",
        "",
    ]


def test_an_empty_cell_is_a_gap_in_a_column_but_an_empty_output_in_a_row():
    wide = {"a.csv": f"source,google\n{HELLO},Hello.\n{RAIN},\n"}
    assert read(wide).entries[1].translations == {}
    assert "not translated: 1" in texts_study(wide).notes[0]
    assert read(wide, empty_is_output=True).entries[1].translations == {"google": ""}
    long = {"a.csv": f"source,system,translation\n{RAIN},google,\n"}
    assert read(long).entries[0].translations == {"google": ""}


@pytest.mark.parametrize(
    "header, row, roles",
    [
        ("text,source,likes", f"{HELLO},facebook,12", "source tag tag"),
        ("No.,segment_id,source", f"1,a7,{HELLO}", "ignore segment source"),
        ("source,gpt (context),gpt notes", f"{HELLO},Hi there.,Too short", "source output tag"),
        ("source,target", f"{HELLO},Hello.", "source reference"),
        ("source,target,reference", f"{HELLO},Hi.,Hello.", "source output reference"),
        (
            "source,ref_A,ref_B,notes",
            f"{HELLO},Hi.,Hello.,Check it",
            "source reference reference tag",
        ),
        ("Source (Burmese),English translation", f"{HELLO},Hello.", "source reference"),
        ("Post A,Our team,mood", f"{HELLO},Good day to you,happy", "source output tag"),
        (f"1,{RAIN},It rains.", f"2,{HELLO},Hello there.", "segment source reference"),
    ],
)
def test_columns_are_guessed_from_headers_and_cells(header, row, roles):
    [layout] = texts_study({"a.csv": f"{header}\n{row}\n"}).sheets
    assert " ".join(column.role for column in layout.columns) == roles


def test_guesses_can_be_corrected():
    columns = {"A": "reference:spoken", "b": "source", "C": "output:Ours", "google": "ignore"}
    corpus = read({"a.csv": f"A,B,C,Google\nHi,{HELLO},Hey,Yo\n"}, columns=columns)
    assert texts_of(corpus) == [("", "", HELLO, {}, {"spoken": "Hi"}, {"Ours": "Hey"})]
    assert corpus.varieties == {"spoken": "spoken"}


def test_nested_json_gives_references_and_systems():
    nested = (
        f'{{"id": 1.10, "src": "{HELLO}", "references": ["A", "B"], "translations": {{"x": "C"}}}}'
    )
    assert texts_of(read({"a.jsonl": nested})) == [
        ("1.10", "", HELLO, {}, {"reference": "A", "reference 2": "B"}, {"x": "C"})
    ]
    pair = f'{{"translation": {{"en": "Hello.", "my": "{HELLO}"}}}}'
    assert texts_of(read({"a.jsonl": pair})) == [("", "", HELLO, {}, {"reference": "Hello."}, {})]


START = f"id,source,reference\n1,{HELLO},Hello.\n"


@pytest.mark.parametrize(
    "data, row, cause",
    [
        (f"{START}1,{RAIN},Hello.\n", 3, "different source from that in row 2"),
        (f"{START}1,{HELLO},Hi.\n", 3, "different reference"),
        (f"{START}2,{RAIN},It\0 rains.\n", 3, "NUL"),
        (f"{START}2,???? ???????,It rains.\n", 3, "question marks"),
        ("id,source,reference\n1,????????,Hello.\n", 2, "question marks"),
        (f"{START}2,{RAIN.encode().decode('cp1252', 'replace')},Rain.\n", 3, "garbled"),
        (f"{START}2,{RAIN},#NAME?\n", 3, "spreadsheet error"),
        (f"{START}2,{RAIN},Rain, again.\n", 3, "4 cells"),
        (f"{START}2,{RAIN}\n{RICE},Rain.\n", 3, "broken in two"),
        (f'{START}2,{RAIN},"One.\n3,{RICE},Two."\n', 3, "quotation mark"),
        (f"{START},,Orphan.\n", 3, "source is empty"),
        (f"{START}2,{RAIN},{'a' * 10_001}\n", 3, "limit of 10,000"),
        (START.encode() + b"2,x,caf\xe9\n", 3, "not UTF-8"),
        (f"source,source\n{HELLO},{RAIN}\n", 1, "Two columns are called"),
        (f"source,src\n{HELLO},{RAIN}\n", 1, "both hold"),
        ("reference,domain\nHello.,news\n", 1, "No column holds the source"),
        (f"source,system,translation\n{HELLO},,Hi.\n", 2, "no system name"),
        (f"source,source_lang,target_lang\n{HELLO},mya,tha\n", 2, "languages differ"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_damaged_or_ambiguous_file_is_refused_with_its_row_and_cause(data, row, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read({"a.csv": data})
    assert (refusal.value.file, refusal.value.row) == ("a.csv", row)


@pytest.mark.parametrize(
    ("name", "data"), [("a.csv", ""), ("a.jsonl", ""), ("a.jsonl", "\n\n"), ("a.json", "[]")]
)
def test_an_empty_table_is_called_empty(name, data):
    with pytest.raises(InputError, match="The file is empty"):
        read({name: data})


def test_question_marks_that_a_person_or_a_system_wrote_are_kept():
    data = f"source,reference,google\n{HELLO},Hi.,Hi.\n{RAIN}????,Rain????,Rain.\n????,????,Hm.\n"
    assert read({"a.csv": data}).entries[2].source == "????"
    outputs = f"source,google\nHello.,{HELLO}\nRain.,???? ????\nRice.,{RICE}\n"
    assert read({"a.csv": outputs}, ("en", "my")).entries[1].translations == {"google": "???? ????"}


def test_a_lost_column_is_reported_whatever_it_is_called():
    with pytest.raises(InputError, match="question marks"):
        read({"a.csv": "source,Team B\nHello.,???? ???\n"}, ("en", "my"))


def test_ids_that_a_data_frame_wrote_as_decimals_are_whole_again():
    for ids, expected in (("1.0 2.0", "1 2"), ("1.0 1.1", "1.0 1.1")):
        data = "id,source\n" + "".join(f"{key},{HELLO}\n" for key in ids.split())
        assert [entry.key for entry in read({"a.csv": data}).entries] == expected.split()


def test_swapped_languages_are_noticed_unless_the_researcher_insists():
    contents = {"a.csv": f"source,reference\nHello.,{HELLO}\n"}
    with pytest.raises(SwappedLanguages):
        read(contents)
    assert read(contents, keep_languages=True).entries[0].source == "Hello."


def test_columns_named_after_languages_serve_either_direction():
    [entry] = read({"a.csv": f"Burmese,English\n{HELLO},Hello.\n"}, ("en", "my")).entries
    assert (entry.source, entry.references) == ("Hello.", {"reference": HELLO})


def test_a_data_frames_documents_are_whole_numbers_again():
    corpus = read({"frame.csv": f"segment,document,source\n1,80188.0,{HELLO}\n2,,{RAIN}\n"})
    assert [entry.document for entry in corpus.entries] == ["80188", ""]
