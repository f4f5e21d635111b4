"""Compare a part's texts with its dataset's: what is new, and what the file would correct."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from corpora.corrections import About, Change
from corpora.formats import limits
from corpora.models import Reference, System, Translation
from ground.phrases import counted
from importing.planning.conversions import Conversions, Converted
from importing.planning.differences import FileDifference
from importing.planning.naming import StoredSegment
from importing.planning.targets import Target
from importing.reading.corpus import TOO_MANY_SEGMENTS, Corpus, ReadSegment
from importing.reading.spelling import same_text

_SEGMENTS_COMPARED = 50


@dataclass
class TextPlan:
    corpus: Corpus
    conversions: Conversions
    stored: dict[str, StoredSegment]
    """These are the dataset's segments by key, in order."""
    stored_systems: dict[str, System]
    new: list[ReadSegment] = field(default_factory=list)
    matched: dict[int, ReadSegment] = field(default_factory=dict)
    """These entries match stored segments, by id. Each keeps only what its segment lacks."""
    changes: list[Change] = field(default_factory=list)
    differences: list[FileDifference] = field(default_factory=list)
    """One for each of the changes."""

    def entries(self) -> list[ReadSegment]:
        return [*self.new, *self.matched.values()]

    def extended(self) -> list[tuple[StoredSegment, ReadSegment]]:
        """The stored segments that gain something."""
        return [
            (self.stored[entry.key], entry)
            for entry in self.matched.values()
            if entry.source
            or entry.document
            or entry.tags
            or entry.references
            or entry.translations
        ]

    @property
    def width(self) -> int:
        return 1 + len(self.conversions.references) + len(self.conversions.translations)

    def rows(self) -> int:
        """Roughly how many rows storing it writes."""
        return (len(self.new) + len(self.extended())) * self.width + 10 * len(self.changes)


class TextComparison:
    """Fills a plan. Other tools respace text, so `is_lenient` overlooks spaces in their files."""

    def __init__(self, plan: TextPlan, target: Target, *, is_lenient: bool) -> None:
        self.plan, self.dataset, self.is_lenient = plan, target.dataset, is_lenient
        self.may_grow = target.may_grow
        self.has_campaigns = bool(self.dataset.pk) and self.dataset.campaigns.exists()

    def run(self, *, may_add_segments: bool) -> None:
        plan = self.plan
        for entry in plan.corpus.entries:
            if segment := plan.stored.get(entry.key):
                self._compare_segment(entry, segment)
            elif self.is_lenient and not (
                self.may_grow and (entry.source or not self.dataset.has_text)
            ):
                raise entry.error(f"The dataset “{self.dataset}” has no segment “{entry.key}”.")
            elif self.dataset.has_text and not entry.source:
                known = f', and the dataset has no segment "{entry.key}"' if self.dataset.pk else ""
                raise entry.error(f"The source is empty{known}.")
            elif not may_add_segments:
                raise entry.error("The dataset has no such segment. Add the segments first.")
            else:
                plan.new.append(entry)
        if len(plan.stored) + len(plan.new) > limits.MAX_SEGMENTS:
            raise plan.new[-1].error(TOO_MANY_SEGMENTS)
        self._notice_renumbering()
        if plan.matched and self.may_grow and plan.conversions.references:
            self._compare_references()
        for name in plan.conversions.translations.keys() & plan.stored_systems.keys():
            self._compare_translations(plan.stored_systems[name])
        if self.may_grow and plan.matched:
            self._notice_renamed_systems()
        if not self.may_grow:
            for entry in plan.matched.values():
                entry.source, entry.references, entry.translations = "", {}, {}
        elif 0 < (absent := len(plan.stored) - len(plan.matched)) < len(plan.matched):
            plan.corpus.notes.append(
                f"The dataset has {counted(absent, 'segment')} that the file lacks. "
                "An import deletes nothing."
            )

    def _notice_renumbering(self) -> None:
        """A row that is inserted in a numbered sheet makes every later one look corrected."""
        differences = self.plan.differences
        sources = [found for found in differences if found.kind == About.SOURCE]
        replaced = {found.before for found in sources}
        if moved := sum(found.after in replaced for found in sources):
            advice = (
                f"The file has {counted(moved, 'stored source')} under another id. If its rows "
                "were renumbered, set the column of ids to “ignore”, so that segments are known "
                "by their text and keep their ratings."
            )
            self.plan.corpus.notes.append(advice)
            differences[0] = differences[0]._replace(cause=f"{differences[0].cause} {advice}")

    def _is_same(self, received: str, converted: Converted, text: str, original: str) -> bool:
        # Readers trim outer spaces, which a fetched translation may have.
        if text.strip() in (received, converted.get(received)) or original == received != "":
            return True
        return self.is_lenient and (
            not received or any(same_text(received, stored) for stored in (text, original))
        )

    def _differs(self, entry: ReadSegment, change: Change, cause: str, about: str = "") -> None:
        file, row = entry.place_of(about)
        file, before = self.plan.corpus.files_of.get(about, file), change.before or ""
        self.plan.changes.append(change)
        self.plan.differences.append(
            FileDifference(change.about, entry.key, about, before, change.value, file, row, cause)
        )

    def _compare_segment(self, entry: ReadSegment, segment: StoredSegment) -> None:
        self.plan.matched[segment.id] = entry
        sources, key = self.plan.conversions.sources, entry.key
        if entry.source and segment.source:
            if not self._is_same(entry.source, sources, segment.source, segment.original):
                text, original = sources.stored(entry.source)
                change = Change(segment.id, About.SOURCE, text, None, "", original, segment.source)
                cause = (
                    f"Segment {key} has another source in the dataset “{self.dataset}”."
                    if self.is_lenient
                    else f'The dataset already has a segment "{key}", with a different source.'
                )
                self._differs(entry, change, cause)
            entry.source = ""
        if not self.may_grow:
            entry.document, entry.tags = "", {}
        if entry.document == segment.document:
            entry.document = ""
        if entry.document and (segment.document or self.has_campaigns):
            place = f'the document "{segment.document}"' if segment.document else "a rated dataset"
            change = Change(segment.id, About.DOCUMENT, entry.document, before=segment.document)
            cause = f'The segment "{key}" is already in {place}, so it cannot move unasked.'
            self._differs(entry, change, cause)
            entry.document = ""
        for name, value in entry.tags.items():
            if segment.tags.get(name, value) != value:
                change = Change(segment.id, About.TAG, value, name=name, before=segment.tags[name])
                self._differs(entry, change, f'The segment "{key}" has a different "{name}".', name)
        entry.tags = {name: value for name, value in entry.tags.items() if name not in segment.tags}

    def _compare_references(self) -> None:
        """Any version counts, so that the first file still fits after an audit."""
        plan, conversions = self.plan, self.plan.conversions.references
        differing: dict[int, dict[str, str]] = defaultdict(dict)
        outdated = 0
        rows = Reference.objects.filter(segment__dataset=self.dataset).order_by("-is_current")
        fields = "segment_id", "label", "text", "original_text", "is_current"
        for segment_id, label, text, original, is_current in rows.values_list(*fields).iterator():
            if not (entry := plan.matched.get(segment_id)):
                continue
            for name, received in list(entry.references.items()):
                # Under another label, a segment's only reference is still the same one.
                is_only = len(conversions) == 1 and not plan.corpus.varieties.get(name)
                if name != label and not is_only:
                    continue
                if self._is_same(received, conversions[name], text, original):
                    del entry.references[name]
                    outdated += not is_current
                elif name == label and is_current:
                    differing[segment_id][label] = text
        for segment_id, stored in differing.items():
            entry = plan.matched[segment_id]
            for label in sorted(stored.keys() & entry.references.keys()):
                text, original = conversions[label].stored(entry.references.pop(label))
                change = Change(
                    segment_id, About.REFERENCE, text, None, label, original, stored[label]
                )
                cause = f'The segment "{entry.key}" already has a different "{label}".'
                self._differs(entry, change, cause, label)
        if outdated:
            plan.corpus.notes.append(
                f"The file has an earlier version of {counted(outdated, 'reference')}. "
                "The corrections stay."
            )

    def _compare_translations(self, system: System) -> None:
        name, converted = system.name, self.plan.conversions.translations[system.name]
        rows = Translation.objects.filter(system=system).order_by("segment_id")
        changed = []
        for pk, stored, original in rows.values_list("segment", "text", "original_text").iterator():
            entry = self.plan.matched.get(pk)
            if entry is None or name not in entry.translations:
                continue
            received = entry.translations.pop(name)
            if not self._is_same(received, converted, stored, original):
                text, original = converted.stored(received)
                change = Change(pk, About.TRANSLATION, text, system.pk, "", original, stored)
                cause = (
                    f"{name} has another translation of segment {entry.key} in “{self.dataset}”."
                    if self.is_lenient
                    else f'"{name}" already has a different translation of segment "{entry.key}".'
                )
                self._differs(entry, change, cause, name)
                changed.append(entry)
        if system.kind in (System.Kind.FETCHED, System.Kind.COMBINED, System.Kind.REFERENCE):
            self._refuse_changes(system, changed)

    def _notice_renamed_systems(self) -> None:
        """A corrected header would otherwise enter one system twice without a word."""
        plan = self.plan
        new = sorted(plan.conversions.translations.keys() - plan.stored_systems.keys())
        absent = [
            s for n, s in plan.stored_systems.items() if n not in plan.conversions.translations
        ]
        if not (new and absent):
            return
        sample = dict(islice(plan.matched.items(), _SEGMENTS_COMPARED))
        rows = Translation.objects.filter(system__in=absent, segment__in=list(sample))
        stored: dict[str, dict[int, str | None]] = defaultdict(dict)
        for system, segment, text in rows.values_list("system__name", "segment", "text"):
            stored[system][segment] = text
        for name in new:
            own = {pk: entry.translations.get(name) for pk, entry in sample.items()}
            plan.corpus.notes += [
                f"The new system “{name}” begins with the same translations as “{other}”. If they "
                "are one, rename the stored system on its page and use that name in the file."
                for other, texts in stored.items()
                if texts == own
            ]

    def _refuse_changes(self, system: System, changed: Sequence[ReadSegment]) -> None:
        """Such a system's record says where its text came from, and must stay true."""
        entries = self.plan.entries() if self.may_grow else []
        touched = [*changed, *(entry for entry in entries if system.name in entry.translations)]
        if touched and not system.options.get("imported"):
            raise self.plan.corpus.error(
                touched[0],
                system.name,
                f'"{system}" did not come from a file, so a file cannot add to it or change it. '
                "Give this system a new name.",
            )
