"""A judge's own translation of the source. It is asked alone, on a screen that says `writes`."""

from annotation.kinds.base import Kind, Row, Shown
from annotation.kinds.post_edit import PostEdit
from corpora.formats.limits import MAX_CHARACTERS


class OwnTranslation(Kind):
    name = "translate"
    script = "translation"
    field_name = PostEdit.field_name
    field = PostEdit.field
    needs_texts = True
    has_score = has_stored_score = has_typed_score = is_scale = False

    def read(self, sent: str | None, shown: Shown) -> Row:
        if not (sent and sent.strip()):
            raise self.refusal("needs a text")
        if len(sent) > MAX_CHARACTERS:
            raise self.refusal(f"takes at most {MAX_CHARACTERS:,} characters")
        return {"text": sent.strip()}

    def task(self) -> tuple[str, None]:
        return "translated each source", None
