import numpy as np
import pytest
from django.db import connection
from django.db.models import F

from annotation.models import Campaign, Criterion, Item
from corpora.models import Dataset, Document, Segment
from ground import sql
from ground.bulk import delete_in_batches, insert_records, insert_rows
from ground.columns import read_columns
from ground.ids import go_on_after, last_id

COLUMNS = ("dataset_id", "key", "position", "source")


@pytest.fixture
def dataset(project):
    dataset = Dataset.objects.create(project=project, name="Many")
    insert_rows(Segment, COLUMNS, ((dataset.pk, f"s{n}", n, "100%s") for n in range(1500)))
    return dataset


def test_rows_get_defaults_and_can_replace_stored_ones(dataset):
    again = [(dataset.pk, "s7", 7, "New"), (dataset.pk, "extra", 1500, "Extra")]
    insert_rows(Segment, COLUMNS, again, replace_on=("dataset_id", "key"))
    stored = list(dataset.segments.order_by("position").values_list("source", "tags"))
    assert stored[6:8] == [("100%s", {}), ("New", {})]
    assert len(stored) == 1501


def test_records_get_their_ids_in_order_and_a_fresh_default_each(dataset):
    campaign = Campaign.objects.create(project=dataset.project, dataset=dataset, name="C")
    segments = list(dataset.segments.order_by("-position").values_list("id", flat=True))
    ids = insert_records(Item, [{"campaign_id": campaign.pk, "segment_id": s} for s in segments])
    assert dict(Item.objects.values_list("id", "segment")) == dict(zip(ids, segments, strict=True))
    assert Item.objects.values("key").distinct().count() == 1500


def test_postgres_counts_a_table_again_when_its_ids_double(
    dataset, django_capture_on_commit_callbacks
):
    if connection.vendor != "postgresql":
        pytest.skip("Only Postgres plans by statistics.")
    go_on_after(Document, 2 ** max(last_id(Document).bit_length() + 1, 8) - 2)
    counted = []
    for key in "abc":
        with django_capture_on_commit_callbacks(execute=True):
            insert_records(Document, [{"dataset_id": dataset.pk, "key": key}])
        counted += sql.rows("SELECT reltuples FROM pg_class WHERE relname = 'corpora_document'")
    assert counted[1:] == [(2,), (2,)]


def test_a_batch_is_undone_when_its_callback_raises(dataset):
    sizes = []

    def stop_at_the_third(size):
        sizes.append(size)
        if len(sizes) == 3:
            raise RuntimeError

    with pytest.raises(RuntimeError):
        delete_in_batches(dataset.segments.all(), stop_at_the_third, size=100)
    assert (sizes, dataset.segments.count()) == ([100] * 3, 1300)


def test_the_private_sql_compiler_gives_what_the_orm_gives(dataset):
    rows = dataset.segments.annotate(twice=F("position") * 2).order_by("-position")
    fields = {"a": "twice", "b": "id", "c": "document", "d": "dataset__project"}
    expected = np.array(list(rows.values_list(*fields.values())), dtype=float)
    np.testing.assert_array_equal(list(read_columns(rows, fields).values()), expected.T)
    assert [len(column) for column in read_columns(rows.none(), fields).values()] == [0] * 4


def test_the_private_converters_give_what_the_orm_gives(dataset):
    campaign = Campaign.objects.create(project=dataset.project, dataset=dataset, name="C")
    Criterion.objects.create(campaign=campaign, key="k", kind="scale", position=0)
    Item.objects.create(campaign=campaign, segment=dataset.segments.first())
    for model in (Campaign, Criterion, Item):
        [row] = sql.rows(f"SELECT {sql.columns_of(model, 't')} FROM {model._meta.db_table} t")
        ours, theirs = sql.instance(model, row), model.objects.get()
        for field in model._meta.concrete_fields:
            assert repr(getattr(ours, field.attname)) == repr(getattr(theirs, field.attname))
