"""A file without ids is matched to the stored segments by what it says."""

import pytest

from corpora.formats.files import InputFile
from corpora.models import Correction, Reference, Segment
from ground.errors import InputError
from importing.choices import Choices
from importing.pipeline import import_files
from importing.planning.stored_work import StoredWork
from tests.support.importing import import_texts

LINES = [
    "The train leaves at six.",
    "My sistr sells flowers in the market.",
    "We walked to the lake.",
    "This soup is too salty.",
]
FIXED = "My sister sells flowers in the market."
NEW = "Nobody answered the door."


@pytest.fixture
def load(project):
    def run(lines, header="source", **options):
        file = InputFile("a.csv", "\n".join([header, *lines]).encode())
        return import_texts(project, [file], "Set", "en", "de", **options)

    return run


def sources():
    return list(Segment.objects.order_by("position").values_list("source", flat=True))


@pytest.mark.parametrize(
    ("lines", "added"),
    [
        ([LINES[0], FIXED, *LINES[2:]], []),
        ([LINES[3], LINES[2], LINES[0], FIXED], []),
        ([LINES[0], NEW, FIXED, *LINES[2:]], [NEW]),
        ([LINES[0], FIXED, NEW, *LINES[2:]], [NEW]),
        ([LINES[0], FIXED], []),
        ([FIXED], []),
    ],
)
def test_a_typos_correction_does_not_become_a_new_segment(load, lines, added):
    load(LINES)
    with pytest.raises(InputError, match=r"1 difference .* 1 source.*--add-similar"):
        load(lines)
    load(lines, replace=True)
    assert sources() == [LINES[0], FIXED, *LINES[2:], *added]


def test_every_line_can_be_corrected_at_once(load):
    load([line.lower() + " ." for line in LINES])
    load(LINES, replace=True)
    assert sources() == LINES


def test_a_rewritten_source_is_known_by_its_place_and_its_reference(load):
    load([f"{line},Satz {n}" for n, line in enumerate(LINES)], "source,reference")
    lines = [LINES[0], NEW, *LINES[2:]]
    load([f"{line},Satz {n}" for n, line in enumerate(lines)], "source,reference", replace=True)
    assert sources() == lines


def test_a_later_batch_of_similar_sentences_is_new(load):
    load([f"The bus number {n} is late." for n in range(10)])
    load([f"The bus number {n} is late." for n in range(10, 20)])
    load(["The bus number 20 is late."])
    assert (len(sources()), Correction.objects.count()) == (21, 0)


def test_a_similar_sentence_can_be_declared_new(load):
    load(LINES)
    load([*LINES[:1], FIXED, *LINES[2:]], add_similar=True)
    assert sources() == [*LINES, FIXED]


def test_a_segment_that_the_file_lacks_stays_and_is_mentioned(load):
    load(LINES)
    notes = load([*LINES[:3], NEW], replace=True).summary["notes"]
    assert sources() == [*LINES, NEW]
    assert "1 segment that the file lacks" in " ".join(notes)


def test_references_documents_and_tags_are_replaced_with_their_history(load):
    header = "id,source,reference,document,domain"
    load([f"1,{FIXED},Alt,first,news"], header)
    assert load([f"1,{FIXED},Alt,first,chat"], header).summary["retagged"] == 1
    load([f"1,{FIXED},Neu,second,chat"], header, replace=True)
    history = Correction.objects.values_list("about", "before", "after")
    assert set(history) == {
        ("tag", "news", "chat"),
        ("reference", "Alt", "Neu"),
        ("document", "first", "second"),
    }
    assert Reference.objects.in_use().get().text == "Neu"


@pytest.mark.parametrize("other", [f"{NEW},Der Zug.", f"{FIXED},Die Bahn."])
def test_a_file_that_goes_back_to_an_earlier_text_gives_it_its_own_scores(project, other):
    def study(texts, score):
        text = f"id,source,Google,Google Adequacy\n1,{texts},{score}\n2,{LINES[2]},Der See.,3\n"
        choices = Choices(source_language="en", target_language="de", replace=True)
        [part] = import_files(project, [InputFile("a.csv", text.encode())], choices).plan.parts
        stored = StoredWork(part.ratings.campaign, Segment.objects.values_list("id", flat=True))
        return stored.answer_to(part.ratings.file.ratings[0]).rating.value

    assert study(f"{FIXED},Der Zug.", 1) == 1
    assert study(other, 2) == 2
    assert study(f"{FIXED},Der Zug.", 5) == 5
