"""The numbers of one table, in which a comma has one meaning throughout."""

from annotation.formats.scores import could_be_thousands
from corpora.formats.grid import CellGrid
from importing.reading.options import DECIMAL_MARKS, ReadOptions
from importing.reading.records import Choice, Question
from importing.reading.sheets.cells import BARE_LIST, CellScore, score_in
from importing.reading.sheets.contents import Columns


class Numbers:
    def __init__(self, grid: CellGrid, columns: Columns, options: ReadOptions) -> None:
        places = [column.place for column in columns.of("score", "metric")]
        cells = {cell for place in places for row in grid.rows if "," in (cell := row.cells[place])}
        # Beside 4,5,3 the cell 4,5 is two scores. Beside 4,5 the cell 1,234 is a small number.
        self.commas_divide = any(map(BARE_LIST.fullmatch, cells))
        has_decimal_commas = not self.commas_divide and any(score_in(cell, "") for cell in cells)
        self.decimal_mark = options.decimal_mark or ("," if has_decimal_commas else "")
        self.questions: list[Question] = []

    def score(self, text: str, row: int) -> CellScore | None:
        if not self.decimal_mark and "," in text and could_be_thousands(text):
            either = f"{text.replace(',', '.')} or {text.replace(',', '')}"
            choices = [Choice(label, "decimal_mark", mark) for mark, label in DECIMAL_MARKS.items()]
            question = Question(f"The score “{text}” could mean {either}.", choices, row=row)
            self.questions.append(question)
            self.decimal_mark = choices[0].value
        return score_in(text, self.decimal_mark)
