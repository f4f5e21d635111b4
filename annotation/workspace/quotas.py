"""Which passages a judge may take, where their work is limited or seats go by variety.

In any other campaign, nothing here makes a query.
"""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate

from annotation.models import Judge
from annotation.varieties import VARIETY, is_same_variety
from annotation.workspace.caller import Caller
from ground import sql


class Quota:
    def __init__(self, caller: Caller) -> None:
        self.caller = caller
        self.varieties: list[str] = json.loads(caller.varieties)
        self.is_reached = caller.has_completed
        """The judge has their code, or the next passage would take them past their limit."""

    def allows_more(self, held: int) -> bool:
        if self.caller.has_completed or (self.varieties and not self._peers):
            return False
        return bool(self.fitting([1], held))

    def fitting(self, sizes: Sequence[int], held: int) -> int:
        """Count the passages, of these sizes and in this order, that fit beside `held` screens."""
        limit = self.caller.work_limit
        if limit is None or not sizes:
            return len(sizes)
        before = self._answered + held
        count = sum(before + total <= limit for total in accumulate(sizes))
        # A passage may have outgrown the limit, and someone must still rate it.
        count = max(count, not before)
        self.is_reached |= not count
        return count

    def seat_condition(self, passage: str, holder: str = "0") -> str:
        """SQL that is true if the judge's variety has a seat to spare, or the `holder`'s seat."""
        if not self.varieties:
            return "TRUE"
        if not self._peers:
            return "FALSE"
        peers = ", ".join(map(str, self._peers))
        return f"""(
            SELECT COUNT(seat) FROM annotation_assignment
            WHERE passage_id = {passage} AND judge_id IN ({peers}) AND judge_id <> {holder}
        ) < {self._seats_each}"""

    def may_join(self, judge_ids: set[int]) -> bool:
        """Say whether a screen that these judges rate still lacks one of the caller's variety."""
        return not self.varieties or len(judge_ids.intersection(self._peers)) < self._seats_each

    def was_overtaken(self, passage_ids: Iterable[int]) -> bool:
        """On Postgres, a query that waited for a lock does not see the seats taken meanwhile."""
        if not self.varieties:
            return False
        ids = list(passage_ids)
        query = f"SELECT 1 FROM annotation_passage p WHERE p.id IN ({sql.marks(ids)})"
        return bool(sql.rows(f"{query} AND NOT {self.seat_condition('p.id')}", *ids))

    @property
    def _seats_each(self) -> int:
        return self.caller.judges_per_item // len(self.varieties)

    @cached_property
    def _answered(self) -> int:
        [(count,)] = sql.rows(
            """
            SELECT COUNT(*) FROM annotation_judgement j JOIN annotation_item i ON i.id = j.item_id
            WHERE j.judge_id = %s AND j.is_current AND 'practice' NOT IN (i.kind, i.former_kind)
            """,
            self.caller.judge_id,
        )
        return int(count)

    @cached_property
    def _peers(self) -> list[int]:
        """The ids of the judges of their variety, or none if it has no seats."""
        judges = Judge.objects.filter(campaign=self.caller.campaign_id).values_list("id", "tags")
        varieties = {id_: tags.get(VARIETY, "") for id_, tags in judges}
        for seated in self.varieties:
            if is_same_variety(seated, varieties[self.caller.judge_id]):
                alike = {each for each in set(varieties.values()) if is_same_variety(seated, each)}
                return [id_ for id_, variety in varieties.items() if variety in alike]
        return []
