import csv
import io

import pytest
from django.urls import reverse

from corpora.changes import dataset_changed
from corpora.checks import segments
from corpora.findings import checking
from corpora.findings.checking import check_dataset
from corpora.findings.jobs import check_again_after_upgrade
from corpora.findings.tables import counts_table, registers_table
from corpora.models import Finding, Reference, System, Translation
from ground.jobs.models import Job

SOURCES = ["လူ နှစ်ဆယ့်ရှစ်ယောက် လာတယ်။", "သူသည် အရူး ဖြစ်သည်။"]
GOOD = ["Twenty-eight people came.", "He is an idiot."]
BAD = ["<b>Eight</b> people came.", "He is a kind man."]


@pytest.fixture
def dataset(make_dataset):
    dataset = make_dataset(SOURCES, GOOD, {"good": GOOD, "bad": BAD})
    check_dataset(dataset)
    return dataset


def found(dataset):
    return sorted(dataset.findings.values_list("segment__key", "system__name", "name"), key=str)


def test_the_export_names_the_segment_the_system_and_the_check(dataset, cli):
    printed = cli("export", "findings", "--dataset", dataset.name, "--project", "Study").stdout
    [row] = csv.DictReader(io.StringIO(printed))
    assert list(row.items())[:3] == [("segment", "1"), ("about", "bad"), ("check", "number")]
    assert BAD[0][int(row["start"]) : int(row["end"])] == "Eight"


@pytest.mark.parametrize("way", ["server", "command"])
def test_findings_made_by_earlier_rules_are_made_again(dataset, monkeypatch, run_jobs, cli, way):
    check_again_after_upgrade()
    assert not Job.objects.exists()
    dataset.findings.update(detail="An earlier rule's words.")
    monkeypatch.setattr(checking, "CHECKS_VERSION", checking.CHECKS_VERSION + 1)
    if way == "server":
        check_again_after_upgrade()
        run_jobs()
    else:
        cli("export", "findings", "--dataset", dataset.name, "--project", "Study")
    assert "Eight" in dataset.findings.get().detail


def test_only_what_changed_is_checked_again(dataset, monkeypatch):
    [before] = dataset.findings.all()
    system = System.objects.create(dataset=dataset, name="new")
    Translation.objects.create(system=system, segment=before.segment, text="")
    checked, real = [], segments.check_translation
    monkeypatch.setattr(segments, "check_translation", lambda *a: checked.append(a[1]) or real(*a))
    check_dataset(dataset)
    assert sorted(checked) == ["", GOOD[0]]  # the reference is compared with the new output
    assert found(dataset) == [("1", "bad", "number"), ("1", "new", "empty")]
    assert dataset.findings.filter(id=before.id).exists()


def test_a_finding_goes_when_its_text_is_put_right_and_others_jobs_findings_stay(dataset, run_jobs):
    [old] = dataset.findings.all()
    Finding.objects.create(
        dataset=dataset, segment=old.segment, system=old.system, about=old.about, name="meaning"
    )
    Translation.objects.filter(text=BAD[0]).update(text="28 people came.")
    dataset_changed(dataset)
    run_jobs()
    assert found(dataset) == [("1", "bad", "meaning")]


def test_two_runs_at_once_store_each_finding_once(make_dataset, monkeypatch):
    dataset = make_dataset(SOURCES, systems={"bad": BAD})
    store = checking._store

    def overtaken(*arguments):
        monkeypatch.setattr(checking, "_store", store)
        check_dataset(dataset)
        return store(*arguments)

    monkeypatch.setattr(checking, "_store", overtaken)
    check_dataset(dataset)
    assert found(dataset) == [("1", "bad", "number")]


def test_a_reference_entered_as_a_system_does_not_make_itself_suspect(make_dataset):
    source = "The farmers in our village are waiting for the rain before they plant rice."
    text = "Die Bauern in unserem Dorf warten auf den Regen, bevor sie Reis pflanzen."
    dataset = make_dataset(
        [source], [text], {"a": [text]}, source_language="en", target_language="de"
    )
    check_dataset(dataset)
    assert found(dataset) == [("1", None, "same-as-system")]
    dataset.systems.update(kind=System.Kind.REFERENCE)
    check_dataset(dataset)
    assert found(dataset) == []


def test_every_burmese_text_gets_a_register(dataset, make_dataset):
    assert [s.register for s in dataset.segments.order_by("position")] == ["spoken", "literary"]
    assert set(Reference.objects.values_list("register", flat=True)) == {""}
    languages = {"source_language": "en", "target_language": "my"}
    reverse_way = make_dataset(GOOD, SOURCES, {"a": ["လာပါ။", SOURCES[1]]}, name="b", **languages)
    check_dataset(reverse_way)
    assert registers_table(reverse_way, {}).rows == [
        {"about": "reference", "literary": 1, "spoken": 1, "unknown": 0},
        {"about": "a", "literary": 1, "spoken": 0, "unknown": 1},
    ]


def test_counts_include_the_systems_with_no_finding(dataset):
    rates = {row["about"]: row["per_100"] for row in counts_table(dataset, {}).rows}
    assert rates == {"reference": 0, "good": 0, "bad": 50}


def test_changing_the_term_list_checks_the_projects_datasets_again(
    dataset, researcher, api, run_jobs
):
    url = reverse("project-terms", args=[dataset.project_id])
    researcher.post(url, {"terms": " အရူး \r\n\r\nidiot*\r\nအရူး"})
    run_jobs()
    assert ("2", "bad", "abusive-term") in found(dataset)
    url = reverse("api-terms", args=[dataset.project_id])
    assert api.get(url).json() == {"terms": ["အရူး", "idiot*"]}
    assert "row 2" in str(api.put(url, {"terms": ["a", "b" * 101]}, format="json").json())
    api.put(url, {"terms": []}, format="json")
    run_jobs()
    assert found(dataset) == [("1", "bad", "number")]


def test_the_page_marks_the_place_and_keeps_markup_as_text(dataset, researcher):
    url = reverse("dataset-findings", args=[dataset.id])
    assert "&lt;b&gt;<mark>Eight</mark>&lt;/b&gt;" in researcher.get(url).text
    assert "Nothing matches" in researcher.get(url, {"about": "good"}).text
    assert researcher.get(url, {"check": "nonsense"}).status_code == 400


def test_the_api_filters_by_check_and_system(dataset, api):
    url = reverse("api-findings", args=[dataset.id])
    [finding] = api.get(url, {"check": "number", "about": "bad"}).json()["results"]
    assert (finding["segment"], finding["about"]) == ("1", "bad")
    assert api.get(url, {"about": "reference"}).json()["count"] == 0
    assert api.get(url, {"about": "nobody"}).status_code == 400


def test_checking_and_listing_take_few_queries(
    make_dataset, researcher, django_assert_max_num_queries
):
    dataset = make_dataset(SOURCES * 50, BAD * 50, {"bad": BAD * 50})
    with django_assert_max_num_queries(21):
        check_dataset(dataset)
    with django_assert_max_num_queries(20):
        assert "100 findings" in researcher.get(reverse("dataset-findings", args=[dataset.id])).text
