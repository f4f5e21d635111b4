"""Any number of tags from a list. It gives no score."""

from annotation.kinds.base import Given, Kind, Row, Shown
from ground.errors import InputError
from ground.web.parsing import Several, Text


class Choice(Kind):
    name = script = "choice"
    settings = ("options",)
    add_label = "Add tags"
    starting_fields = {"is_required": False}
    field_name = "choices"
    field = Several(child=Text(), required=False, max_length=1000)
    has_score = has_stored_score = has_typed_score = is_scale = False
    export_columns = ("error_tags",)

    def check(self) -> None:
        if not self.criterion.options:
            raise InputError("Give one or more tags.")

    def read(self, sent: list[str] | None, shown: Shown) -> Row:
        offered, chosen = self.option_names, set(sent or ())
        if chosen - offered.keys():
            raise self.refusal(f"takes only these choices: {', '.join(offered)}")
        return {"choices": [key for key in offered if key in chosen]}

    def task(self) -> tuple[str, None]:
        return "tagged the kinds of error", None

    def in_words(self, given: Given) -> str:
        names = self.option_names
        return ", ".join(names.get(key, key) for key in given.choices or ()) or "none"
