"""Give new screens the errors that a program found, for the judge to keep, change or remove."""

from collections.abc import Sequence

from annotation.building.planning import PlannedScreen
from annotation.formats.found_errors import FoundError
from annotation.kinds.spans import Spans
from annotation.models import Campaign
from annotation.prefilling.marking import marks_for
from annotation.prefilling.sources import sources_of
from annotation.screens import Texts


class Prefiller:
    def __init__(self, campaign: Campaign) -> None:
        self.source = sources_of(campaign.dataset).get(campaign.prefill_from)
        self.kinds = [Spans(each) for each in campaign.criteria.filter(kind=Spans.name)]

    def fill(self, screens: Sequence[PlannedScreen], texts: Texts) -> None:
        """A segment is prefilled for all its new screens or for none, so that it favours no one."""
        new = [screen for screen in screens if screen.is_new_work]
        if not (self.source and self.kinds and new):
            return
        found = self.source.find({screen.segment_id for screen in new}, texts)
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

    def _marks(self, errors: list[FoundError], source: str, text: str) -> list[Sequence[object]]:
        return [*self.kinds[0].fitted(marks_for(errors, source, text))]
