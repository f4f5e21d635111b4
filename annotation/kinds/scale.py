"""A whole number between two ends, given with buttons or a slider."""

from annotation.kinds.base import Kind
from ground.errors import InputError

WIDEST_SCALE = 1000


class Scale(Kind):
    name = script = "scale"
    settings = (
        *("minimum", "maximum", "labels", "lower_is_better"),
        *("is_required", "allows_not_applicable", "is_asked_before_source"),
    )
    imported_settings = ("lower_is_better",)
    add_label = "Add a scale"
    starting_fields = {"minimum": 1, "maximum": 5}

    def check(self) -> None:
        low, high = self.bounds(None)
        if low is None or high is None or not -WIDEST_SCALE <= low < high <= WIDEST_SCALE:
            raise InputError(
                f"A scale runs from a lower to a higher number, within ±{WIDEST_SCALE}."
            )
        points = {str(point) for point in range(int(low), int(high) + 1)}
        for point in (*self.criterion.labels, *self.criterion.burmese.get("labels", ())):
            if point not in points:
                raise InputError(f"The label “{point}” is not on the scale {low:g} to {high:g}.")

    def task(self) -> tuple[str, str]:
        low, high = self.bounds(None)
        scale = "" if low is None or high is None else f" from {low:g} to {high:g}"
        return "scored", scale + (" (lower is better)" if self.criterion.lower_is_better else "")
