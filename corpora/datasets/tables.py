"""A dataset's own text as tables. Each can be imported again."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from corpora.datasets.batches import position_ranges
from corpora.formats.headers import FIRST_REFERENCE, reference_label
from corpora.models import Dataset, Translation
from corpora.models.references import references_in_use
from ground.tables import Cell, Column, Row, Table


def segments_table(dataset: Dataset, options: Mapping[str, str]) -> Table:
    scored = references_in_use(dataset)
    labels = sorted(scored.values_list("label", flat=True).distinct())
    labels.sort(key=lambda label: label != FIRST_REFERENCE)
    keys = _reference_keys(labels)
    names = dict.fromkeys(
        name for tags in dataset.segments.values_list("tags", flat=True).iterator() for name in tags
    )
    taken = {"segment", "document", "source", FIRST_REFERENCE, *keys.values()}
    tag_keys = {name: f"tag {name}" if name in taken else name for name in sorted(names)}

    def rows() -> Iterator[Row]:
        for positions in position_ranges(dataset):
            references: dict[int, dict[str, Cell]] = defaultdict(dict)
            for pk, label, text in scored.filter(segment__position__range=positions).values_list(
                "segment_id", "label", "text"
            ):
                references[pk][keys.get(label, label)] = text
            segments = dataset.segments.filter(position__range=positions).order_by("position")
            for pk, key, document, source, tags in segments.values_list(
                "id", "key", "document__key", "source", "tags"
            ):
                tagged = {tag_keys.get(name, name): value for name, value in tags.items()}
                yield {
                    "segment": key,
                    "document": document,
                    "source": source,
                    **tagged,
                    **references[pk],
                }

    target = dataset.target_language
    columns = [
        Column("segment", "Segment"),
        Column("document", "Document"),
        Column("source", "Source", language=dataset.source_language),
        Column(FIRST_REFERENCE, "Reference", language=target),
        *(Column(key, key.capitalize(), language=target) for key in list(keys.values())[1:]),
        *(Column(key, key) for key in tag_keys.values()),
    ]
    notes = []
    if labels and labels[0] != FIRST_REFERENCE:
        notes.append(f'The column "reference" holds the references called "{labels[0]}".')
    return Table("segments", "Segments", columns, rows(), notes)


def _reference_keys(labels: list[str]) -> dict[str, str]:
    """The first label fills the column `reference`, which scripts rely on."""
    keys: dict[str, str] = {}
    for number, label in enumerate(labels, 1):
        key = label if label.startswith(FIRST_REFERENCE) else f"{FIRST_REFERENCE} {label}"
        keys[label] = key if number > 1 and key not in keys.values() else reference_label(number)
    return keys


def translations_table(dataset: Dataset, options: Mapping[str, str]) -> Table:
    names = dict(dataset.systems.values_list("id", "name"))

    def rows() -> Iterator[Row]:
        for positions in position_ranges(dataset):
            translations = Translation.objects.filter(
                segment__dataset=dataset,
                segment__is_set_aside=False,
                segment__position__range=positions,
            ).order_by("segment__position", "system_id")
            for key, system, text in translations.values_list("segment__key", "system_id", "text"):
                if system in names:
                    yield {"segment": key, "system": names[system], "translation": text}

    columns = [
        Column("segment", "Segment"),
        Column("system", "System"),
        Column("translation", "Translation", language=dataset.target_language),
    ]
    return Table("translations", "Translations", columns, rows())


DATASET_TABLES: dict[str, Callable[[Dataset, Mapping[str, str]], Table]] = {
    "segments": segments_table,
    "translations": translations_table,
}
