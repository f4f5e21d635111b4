"""Write a part's segments, references and translations."""

import json
from collections.abc import Sequence

from corpora.changes import dataset_changed
from corpora.models import Dataset, Document, Reference, Segment, System, Translation, all_segments
from ground.batching import batched
from ground.bulk import insert_rows, update_statistics
from importing.planning.naming import StoredSegment
from importing.planning.plan import PartPlan
from importing.reading.corpus import ReadSegment
from importing.storing.progress import StoringProgress

ROWS_PER_BATCH = 2500
MANY_SEGMENTS = 20_000


class TextWriter:
    def __init__(self, dataset: Dataset, part: PartPlan) -> None:
        self.dataset, self.part, self.plan = dataset, part, part.texts
        self.systems = {name: system.pk for name, system in self.plan.stored_systems.items()}
        self.segments = {key: segment.id for key, segment in self.plan.stored.items()}
        self.documents = dict(dataset.documents.values_list("key", "id"))
        self.position = max((segment.position for segment in self.plan.stored.values()), default=0)

    def write(self, progress: StoringProgress) -> None:
        plan, extended = self.plan, self.plan.extended()
        step = max(1, min(ROWS_PER_BATCH // plan.width, 900))
        with progress.batch(0):
            self._add_systems()
        for pairs in batched(extended, step):
            with progress.batch(len(pairs)):
                dataset_changed(self.dataset, start_jobs=False)
                self._extend_segments(pairs)
                self._add_texts([entry for _, entry in pairs])
        for entries in batched(plan.new, step):
            with progress.batch(len(entries)):
                # Nothing has been derived from a dataset that is still hidden.
                if self.dataset.is_ready:
                    dataset_changed(self.dataset, start_jobs=False)
                self._add_segments(entries)
                self._add_texts(entries)
        if len(extended) + len(plan.new) >= MANY_SEGMENTS:
            update_statistics(Segment, Reference, System, Translation)

    def _add_systems(self) -> None:
        ratings = self.part.ratings
        rated = dict.fromkeys(rating.system for rating in ratings.new) if ratings else {}
        for name in {**self.plan.conversions.translations, **rated}:
            if name in self.systems:
                continue
            # Such a system translated the Zawgyi, not the source that judges will see.
            in_zawgyi = self.plan.conversions.given_zawgyi[name]
            options = {"sources_given_in_zawgyi": in_zawgyi} if in_zawgyi else {}
            system = System.objects.create(dataset=self.dataset, name=name, options=options)
            self.systems[name] = system.pk
        for name, label in self.part.humans.items():
            System.objects.filter(pk=self.systems[name]).update(
                kind=System.Kind.REFERENCE, options={"reference": label, "imported": True}
            )

    def _add_documents(self, entries: Sequence[ReadSegment]) -> None:
        keys = dict.fromkeys(entry.document for entry in entries)
        added = [
            Document(dataset=self.dataset, key=key)
            for key in keys
            if key and key not in self.documents
        ]
        self.documents |= {
            document.key: document.pk for document in Document.objects.bulk_create(added)
        }

    def _add_segments(self, entries: Sequence[ReadSegment]) -> None:
        self._add_documents(entries)
        sources, first = self.plan.conversions.sources, self.position + 1
        insert_rows(
            Segment,
            ["dataset_id", "key", "position", "document_id", "tags", "source", "original_source"],
            [
                (
                    self.dataset.pk,
                    entry.key,
                    position,
                    self.documents.get(entry.document),
                    json.dumps(entry.tags) if entry.tags else "{}",
                    *sources.stored(entry.source),
                )
                for position, entry in enumerate(entries, first)
            ],
        )
        self.position += len(entries)
        added = all_segments(self.dataset).filter(position__range=(first, self.position))
        self.segments.update(added.values_list("key", "id"))

    def _extend_segments(self, pairs: Sequence[tuple[StoredSegment, ReadSegment]]) -> None:
        """Fill in what they lack. Nothing is replaced here, so no history is kept."""
        self._add_documents([entry for _, entry in pairs])
        # The tags are read afresh, because a correction may have changed others since the plan.
        tagged = Segment.objects.only("tags").in_bulk([s.id for s, entry in pairs if entry.tags])
        placed, filled = [], []
        for segment, entry in pairs:
            if segment.id in tagged:
                tagged[segment.id].tags |= entry.tags
            if entry.document:
                placed.append(Segment(pk=segment.id, document_id=self.documents[entry.document]))
            if entry.source:
                source, original = self.plan.conversions.sources.stored(entry.source)
                filled.append(Segment(pk=segment.id, source=source, original_source=original))
        Segment.objects.bulk_update(tagged.values(), ["tags"])
        Segment.objects.bulk_update(placed, ["document"])
        Segment.objects.bulk_update(filled, ["source", "original_source"])

    def _add_texts(self, entries: Sequence[ReadSegment]) -> None:
        conversions, varieties = self.plan.conversions, self.plan.corpus.varieties
        pairs = [(self.segments[entry.key], entry) for entry in entries]
        insert_rows(
            Reference,
            ["segment_id", "label", "variety", "text", "original_text"],
            [
                (pk, label, varieties.get(label, ""), *conversions.references[label].stored(text))
                for pk, entry in pairs
                for label, text in entry.references.items()
            ],
        )
        insert_rows(
            Translation,
            ["segment_id", "system_id", "text", "original_text"],
            [
                (pk, self.systems[name], *conversions.translations[name].stored(text))
                for pk, entry in pairs
                for name, text in entry.translations.items()
            ],
        )
