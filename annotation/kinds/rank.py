"""A place among the translations on one screen. The best is 1, and ties are allowed."""

from collections.abc import Sequence

from annotation.kinds.base import Kind, Row


class Rank(Kind):
    name = script = "rank"
    needs_texts = True
    is_scale = False
    is_ranking = True
    meaning = "is the mean rank, with ties averaged"
    score_label = "Mean rank"

    def read_together(self, rows: Sequence[Row]) -> None:
        """1, 1, 3 says what 1, 1, 2 says. Stored apart, they would count as a disagreement."""
        places = sorted({row["value"] for row in rows})
        for row in rows:
            row["value"] = places.index(row["value"]) + 1

    def bounds(self, slot_count: int | None) -> tuple[float, float | None]:
        return 1, slot_count

    def task(self) -> tuple[str, None]:
        return "ranked translations side by side, with ties allowed", None
