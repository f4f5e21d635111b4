"""Habits of workbooks that are kept by hand. The sentences are model-written."""

import io

import openpyxl
import pytest

from ground.errors import InputError
from tests.importing.reading.layouts import SENTENCES
from tests.support.files import delimited, study_of, workbook_of

AYE, MIN = [5, 4, 2, 3], [4, 4, 5, 1]


def study(sheets, **options):
    return study_of({"a.xlsx": workbook_of(sheets)}, languages=["en", "my"], **options)


def scores(found):
    [part] = found.settled().parts
    grouped = {}
    for rating in part.ratings.ratings:
        grouped.setdefault((rating.system, rating.judge), []).append(rating.value)
    return grouped


def sheet(values, heading="Google", ending=""):
    rows = [[n + 1, SENTENCES[n][0], SENTENCES[n][1] + ending, v] for n, v in enumerate(values)]
    return [["No", "Source", heading, "Adequacy"], *rows]


def two_systems(*headers):
    rows = [[n + 1, en, my, f"{my} ၂", AYE[n], MIN[n]] for n, (en, my) in enumerate(SENTENCES[:4])]
    return {"Data": [["No", "Source", *headers], *rows]}


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("Combined", [4.5, 4, 3.5, 2], "an average"),
        ("Average", [5, 4, 4, 2], "an average"),
        ("Copy of Aye", AYE, "a copy"),
        ("Aye (2)", AYE, "a copy"),
    ],
)
def test_a_tab_made_from_other_tabs_is_no_judge(name, values, reason):
    found = study({"Aye": sheet(AYE), name: sheet(values), "Min": sheet(MIN)})
    assert scores(found) == {("Google", "Aye"): AYE, ("Google", "Min"): MIN}
    [gone] = found.left_out
    assert (gone.sheet, gone.rows) == (name, [2, 3, 4, 5])
    assert gone.reason.startswith(reason)


@pytest.mark.parametrize(
    ("name", "values"), [("Rater Z", AYE), ("Su", [4.5, 4, 3, 2]), ("Copy", [1] * 4)]
)
def test_a_third_judge_is_kept(name, values):
    found = study({"Aye": sheet(AYE), "Min": sheet(MIN), name: sheet(values)})
    assert scores(found)["Google", name] == values


@pytest.mark.parametrize("codes", [("G", "M"), ("GT", "MT"), "12", "AB", ("System 1", "System 2")])
def test_scores_may_name_translations_by_initials_or_by_order(codes):
    systems = "Google Translate", "Microsoft Translator"
    found = study(two_systems(*systems, *(f"Adequacy {code}" for code in codes)))
    assert scores(found) == {(systems[0], "judge"): AYE, (systems[1], "judge"): MIN}


def test_letters_that_could_be_initials_or_an_order_are_questioned():
    assert study(two_systems("Bing", "Amazon", "Adequacy A", "Adequacy B")).questions


def test_scores_without_text_beside_text_without_scores_are_questioned():
    sheets = two_systems("Google", "Bing", "Google Adequacy", "Microsoft Adequacy")
    [question] = study(sheets).questions
    assert [choice.label for choice in question.choices] == ["Microsoft", "Bing"]
    for choice in question.choices:
        columns = dict([choice.value.split("=")])
        assert scores(study(sheets, columns=columns))[choice.label, "judge"] == MIN


@pytest.mark.parametrize("name", ["{system}_{judge}", "{judge} {system}"])
def test_tabs_may_name_a_system_and_a_judge(name):
    wanted = {("Google", "Aye"): AYE, ("Google", "Min"): MIN}
    wanted |= {("Bing", "Aye"): AYE[::-1], ("Bing", "Min"): MIN[::-1]}
    sheets = {
        name.format(system=system, judge=judge): sheet(values, "Translation", "ပါ" * len(system))
        for (system, judge), values in wanted.items()
    }
    assert scores(study(sheets)) == wanted


def test_a_section_title_under_the_header_is_no_header():
    header, *rows = two_systems("Google", "Bing", "Adequacy", "Adequacy")["Data"]
    found = study({"Data": [header, ["Part 1: News"], *rows]})
    assert scores(found) == {("Google", "judge"): AYE, ("Bing", "judge"): MIN}


def test_an_example_for_the_judges_does_not_count():
    header, *rows = sheet(AYE)
    found = study({"Data": [header, ["e.g.", *SENTENCES[6], 5], *rows]})
    assert scores(found) == {("Google", "judge"): AYE}
    assert [gone.rows for gone in found.left_out] == [[2]]


def test_stars_are_counted():
    assert scores(study({"Data": sheet(["★★★★★", "★★★★☆", "⭐⭐", 3])})) == {
        ("Google", "judge"): AYE
    }


@pytest.mark.parametrize("heading", ["Target text (Bing Formal)", "Bing\nFormal"])
def test_a_system_is_named_without_the_rest_of_its_header(heading):
    assert scores(study({"Data": sheet(AYE, heading)})) == {("Bing Formal", "judge"): AYE}


def test_numbered_sentences_are_ids_and_no_source_text():
    rows = [["Sentence", "Google", "Bing"], ["Sentence 1", 4, 2], ["Sentence 2", 5, 3]]
    [part] = study_of({"a.csv": delimited(rows)}, languages=["en", "my"]).settled().parts
    assert not part.corpus.entries
    assert list(part.ratings.segments) == ["Sentence 1", "Sentence 2"]


@pytest.mark.parametrize("scale", ["1-5", "（1-5）"])
def test_a_scale_inside_a_header_names_no_judge(scale):
    headers = (f"Adequacy {scale} {system}" for system in ("Google", "Bing"))
    found = study(two_systems("Google", "Bing", *headers))
    assert scores(found) == {("Google", "judge"): AYE, ("Bing", "judge"): MIN}
    assert found.parts[0].ratings.criteria["adequacy"].scale == (1, 5)


@pytest.mark.parametrize(
    "above",
    [
        [None, None, None, "Human evaluation", None, "Human evaluation"],
        [None, None, None, "Scores", None, "Scores"],
        ["Data", None, "Evaluation"],
    ],
)
def test_a_heading_that_tells_no_columns_apart_is_no_part_of_a_name(above):
    rows = two_systems("Google", "Bing", "Adequacy", "Adequacy")["Data"]
    rows = [[row[place] for place in (0, 1, 2, 4, 3, 5)] for row in rows]
    found = study({"Data": [above, *rows]})
    assert scores(found) == {("Google", "judge"): AYE, ("Bing", "judge"): MIN}


def test_tabs_are_judges_though_a_repeated_sentence_has_two_translations():
    tabs = {"Aye": sheet(AYE), "Min": sheet(MIN)}
    for rows in tabs.values():
        rows[3][1] = rows[1][1]
    assert scores(study(tabs)) == {("Google", "Aye"): AYE, ("Google", "Min"): MIN}


@pytest.mark.parametrize(
    ("foot", "dropped"),
    [
        ([5, "Average", None, 3.5], ()),
        ([5, None, None, 3.5], ()),
        ([None, "Overall", None, 3.5], (0,)),
        ([None, "Result of each system", None, 3.5], (0, 2)),
    ],
)
def test_a_row_of_means_is_no_segment_whatever_it_is_called(foot, dropped):
    rows = [[c for i, c in enumerate(row) if i not in dropped] for row in [*sheet(AYE), foot]]
    found = study({"Data": rows})
    assert list(scores(found).values()) == [AYE]
    assert [gone.rows for gone in found.left_out] == [[6]]


@pytest.mark.parametrize("dropped", [(), (2,), (0, 2), (1, 2)])
def test_a_last_segment_may_score_the_mean_of_the_others(dropped):
    rows = [[c for i, c in enumerate(row) if i not in dropped] for row in sheet([*AYE, 3.5])]
    assert list(scores(study({"Data": rows})).values()) == [[*AYE, 3.5]]


def changed(sheets, change):
    book = openpyxl.load_workbook(io.BytesIO(workbook_of(sheets)))
    change(book)
    book.save(saved := io.BytesIO())
    return study_of({"a.xlsx": saved.getvalue()}, languages=["en", "my"])


def test_a_percentage_is_read_as_it_is_shown():
    def show_percentages(book):
        for cell in ("D2", "D3", "D4", "C5"):
            book["Data"][cell].number_format = "0%"

    rows = sheet([0.8, 0.07, 0.12345678, "60%"])
    rows[4][2] = 1
    found = changed({"Data": rows}, show_percentages)
    assert scores(found) == {("Google", "judge"): [80, 7, 12.345678, 60]}
    assert found.parts[0].corpus.entries[3].translations == {"Google": "100%"}


def test_a_hidden_tab_is_named():
    def hide(book):
        book["Min"].sheet_state = "hidden"

    found = changed({"Aye": sheet(AYE), "Min": sheet(MIN)}, hide)
    assert list(scores(found).values()) == [AYE]
    assert "a.xlsx: The hidden sheet “Min” was not read. Unhide it if you need it." in found.notes


@pytest.mark.parametrize(
    ("cell", "formula"),
    [("A3", "=ROW()-1"), ("B3", "=Texts!B3"), ("C3", '=GOOGLETRANSLATE("Hi")'), ("D3", "=$D$2")],
)
def test_a_formula_without_its_result_is_refused(cell, formula):
    def enter(book):
        book["Data"][cell] = formula

    with pytest.raises(InputError, match=r"row 3: .* is a formula whose result was not saved"):
        changed({"Data": sheet(AYE)}, enter).settled()


def test_a_formula_that_is_not_needed_is_no_fault():
    def enter(book):
        data = book["Data"]
        data["E1"], data["E2"], data["D6"], data["C3"] = "Total", "=D2", "=AVERAGE(D2:D5)", "=)"

    assert scores(changed({"Data": sheet(AYE)}, enter)) == {("Google", "judge"): AYE}


@pytest.mark.parametrize("date", ["5 Apr", "5-Apr", "Apr-05", "4/5/2026", "04. Mai", "5 April"])
def test_a_score_that_became_a_date_is_refused(date):
    with pytest.raises(InputError, match=r"row 3: .* turns 9/10 into a date"):
        study({"Data": sheet([5, date, 2, 3])}).settled()


def test_a_burmese_full_stop_may_follow_a_score():
    found = study({"Data": sheet(["၅။", "၄။", "၂။", "၃။"])})
    assert scores(found) == {("Google", "judge"): AYE}


@pytest.mark.parametrize("heading", ["Best", "Best system"])
def test_a_column_of_winners_does_not_name_each_rows_system(heading):
    sheets = two_systems("Google", "Bing", "Google Adequacy", "Bing Adequacy")
    rows = sheets["Data"]
    for row, cell in zip(rows, [heading, "Google", "Tie", "Bing", "Google"], strict=True):
        row.append(cell)
    rows[3][1] = rows[1][1]
    assert scores(study(sheets)) == {("Google", "judge"): AYE, ("Bing", "judge"): MIN}


def test_a_row_of_full_marks_is_no_segment():
    header, *rows = sheet(AYE)
    found = study({"Data": [header, [None, "Full marks", None, 5], *rows]})
    assert scores(found) == {("Google", "judge"): AYE}
    assert [gone.rows for gone in found.left_out] == [[2]]


def test_scores_in_whole_sentences_are_not_taken_for_translations():
    rows = sheet(["ကောင်းတယ်။", "ညံ့တယ်။", "ကောင်းတယ်။", "ကောင်းတယ်။"])
    with pytest.raises(InputError, match=r"row 2: .* import them as nominal"):
        study({"Data": rows}).settled()


def test_judges_tabs_may_space_a_text_differently():
    other = sheet(MIN)
    other[1][1], other[2][2] = other[1][1].replace(" ", "  "), other[2][2] + "\u200b"
    found = study({"Aye": sheet(AYE), "Min": other})
    assert scores(found) == {("Google", "Aye"): AYE, ("Google", "Min"): MIN}
    assert found.parts[0].corpus.entries[0].source == SENTENCES[0][0]
