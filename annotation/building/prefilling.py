"""Give new screens the errors that a program found, for the judge to keep, change or remove."""

from collections.abc import Collection, Sequence

from annotation.building.planning import PlannedScreen
from annotation.formats.found_errors import OMISSION, FoundError
from annotation.kinds.spans import Spans
from annotation.models import Campaign, FormerCandidate
from annotation.prefilling.marking import marks_for
from annotation.prefilling.sources import Found, sources_of
from annotation.screens import Texts, prefilled_in


class Prefiller:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.source = sources_of(campaign.dataset).get(campaign.prefill_from)
        self.kinds = [Spans(each) for each in campaign.criteria.filter(kind=Spans.name)]

    def fill(self, screens: Sequence[PlannedScreen], texts: Texts) -> None:
        """A segment is prefilled for all its new screens or for none, so that it favours no one."""
        new = [screen for screen in screens if screen.is_new_work]
        if not (self.source and self.kinds and new):
            return
        segment_ids = {screen.segment_id for screen in new}
        found = {**self._before_corrections(segment_ids), **self.source.find(segment_ids, texts)}
        unread = {
            screen.segment_id
            for screen in new
            if any((screen.segment_id, each) not in found for each in screen.layout["systems"])
        }
        for screen in (screen for screen in new if screen.segment_id not in unread):
            source = texts.sources[screen.segment_id]
            shown = [(screen.segment_id, each) for each in screen.layout["systems"]]
            marks = [self._marks(found[each], source, texts.translations[each]) for each in shown]
            screen.layout["prefilled"] = marks
            if screen.control:
                # A control keeps the errors of the text that it was made from, or it would show.
                layout, damaged = screen.control
                slot = layout["altered_slot"]
                own = self._marks(found[shown[(slot + 1) % len(shown)]], source, damaged)
                layout["prefilled"] = [*marks[:slot], own, *marks[slot + 1 :]]

    def _before_corrections(self, segment_ids: Collection[int]) -> Found:
        """A metric has not read a text that was just corrected, so its earlier errors serve."""
        found = {}
        former = FormerCandidate.objects.filter(
            item__campaign=self.campaign,
            item__segment__in=segment_ids,
            item__layout__has_key="prefilled",
        )
        for each in former.select_related("item").order_by("item"):
            marks = prefilled_in(each.item.layout)[each.slot]
            found[each.item.segment_id, each.system_id] = [
                FoundError(severity, category if side == "translation" else OMISSION, text, start)
                for side, start, _, text, severity, category in marks
            ]
        return found

    def _marks(self, errors: list[FoundError], source: str, text: str) -> list[Sequence[object]]:
        return [*self.kinds[0].fitted(marks_for(errors, source, text))]
