"""A corrected copy of the translation. Its score is its HTER, which `evaluation` works out."""

from annotation.kinds.base import Given, Kind, Row, Shown
from ground.tables import Cell
from ground.web.parsing import Text

MAX_EDIT_LENGTH = 50_000


class PostEdit(Kind):
    name = "text"
    script = "post_edit"
    field_name = "text"
    field = Text(required=False, max_length=MAX_EDIT_LENGTH)
    needs_texts = True
    has_stored_score = has_typed_score = is_scale = False
    bin_edges = (0, 10, 20, 30, 50, 75)
    adjacent_within = 10
    meaning = "is the mean of the segments' HTER"
    score_label = "Mean HTER"

    def read(self, sent: str | None, shown: Shown) -> Row:
        if sent is None:
            raise self.refusal("needs a text")
        return {"text": sent}

    def bounds(self, slot_count: int | None) -> tuple[float, None]:
        return 0, None

    def task(self) -> tuple[str, None]:
        return "post-edited each translation", None

    def cells(self, given: Given) -> dict[str, Cell]:
        return {"edit": given.text or None}
