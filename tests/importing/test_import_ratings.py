import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.campaigns.creating import create_campaign
from annotation.models import Answer, Campaign
from annotation.ratings import counted_ratings
from corpora.formats.files import InputFile
from corpora.models import Dataset, Segment, Translation
from ground.accounts.models import Project
from ground.errors import InputError
from ground.jobs.models import Job
from importing.web import uploads
from tests.support.importing import import_ratings, stopping_after

HEADER = "segment,system,judge,score\n"
FIRST = HEADER + "1,A,Hla,4\n1,B,Hla,2\n2,A,Hla,5\n"
MQM = "system\tseg_id\trater\tcategory\tseverity\nA\t1\tr\t{}\t{}\n"


@pytest.fixture
def load(project):
    def run(text, name="Imported", dataset=None, **options):
        file = InputFile("ratings.csv", text.encode())
        return import_ratings(project, file, name, dataset, **options)

    return run


def stored():
    fields = "judgement__item__segment__key", "judgement__item__candidates__system__name"
    return sorted(Answer.objects.values_list(*fields, "judgement__judge__pseudonym", "value"))


def test_ratings_need_no_dataset_and_judges_get_pseudonyms(load):
    campaign = load(FIRST).campaign
    assert stored() == [("1", "A", "J01", 4), ("1", "B", "J01", 2), ("2", "A", "J01", 5)]
    assert (campaign.state, campaign.dataset.has_text) == ("closed", False)
    assert campaign.judges.get().name == "Hla"


def test_appraises_user_names_do_not_live_on_in_segment_ids(load):
    load("hla,A,7,TGT,eng,mya,60,1,2\n")
    load("hla,A,7,TGT,eng,mya,60,1,2\nmya,A,7,TGT,eng,mya,80,1,2\n")
    assert stored() == [("J01:7", "A", "J01", 60), ("J02:7", "A", "J02", 80)]


def test_importing_a_file_twice_adds_nothing_twice(load):
    load(FIRST)
    assert load(FIRST).ratings_added == 0
    assert load(FIRST.replace("Hla", "hla").replace("2,A", "2.0,A")).ratings_added == 0
    assert (len(stored()), Dataset.objects.count()) == (3, 1)


def test_an_id_with_a_point_goes_to_the_stored_segment_that_has_it(load):
    load(HEADER + "1,A,Hla,1\n1.0,A,Hla,2\n1.1,A,Hla,3\n2,A,Hla,4\n")
    load(HEADER + "1.0,A,Mya,5\n2.0,A,Mya,5\n3.0,A,Mya,5\n")
    assert [key for key, _, judge, _ in stored() if judge == "J02"] == ["1.0", "2", "3"]


def test_each_judges_file_can_be_added_to_the_same_campaign(load):
    load(FIRST)
    campaign = load(HEADER + "1,a,Mya,3\n3,C,Mya,1\n").campaign
    assert {("1", "A", "J02", 3), ("3", "C", "J02", 1)} < set(stored())
    assert (campaign.items.count(), campaign.judges_per_item) == (4, 2)


def test_words_keep_their_numbers_from_file_to_file(load):
    load(HEADER + "1,A,Hla,tense\n", nominal=True)
    campaign = load(HEADER + "1,A,Mya,tense\n2,A,Mya,article\n", nominal=True).campaign
    assert [row[3] for row in stored()] == [1, 1, 2]
    assert campaign.criteria.get().labels == {"1": "tense", "2": "article"}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (HEADER + "9,Z,Mya,1\n1,A,Hla,3\n", {}, "row 3: The campaign already has another score"),
        (HEADER + "9,A,Mya,7\n", {}, "row 2: The score 7 is outside the scale 1 to 5"),
        (HEADER + "9,A,Mya,1\n", {"lower_is_better": True}, "another direction"),
    ],
)
def test_a_file_that_contradicts_the_campaign_changes_nothing(text, options, message, load):
    load(FIRST, scale=(1, 5))
    before = stored()
    with pytest.raises(InputError, match=message):
        load(text, **options)
    assert (stored(), Segment.objects.count()) == (before, 2)


def test_an_interrupted_import_shows_no_results_and_is_finished_by_running_it_again(
    load, cli, make_dataset, as_if_large
):
    dataset = make_dataset(["က", "ခ"], systems={"A": ["a", "b"], "B": ["c", "d"]})
    with pytest.raises(KeyboardInterrupt):
        load(FIRST, dataset=dataset, batch=stopping_after(2))
    result = cli("export", "scores", "--campaign", "Imported", "--project", "Study", check=False)
    assert "still being prepared" in result.stderr
    assert (load(FIRST).ratings_added, len(stored())) == (1, 3)


def test_ratings_attach_to_a_dataset(load, make_dataset):
    dataset = make_dataset(["က", "ခ", "ဂ"], systems={"Only": ["a", "b", "c"]})
    load("item,judge,score\n2,Hla,4\n", dataset=dataset)
    assert stored() == [("2", "Only", "J01", 4)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,A,Hla,4\n7,A,Hla,4\n", "row 3: .* has no segment “7”"),
        (HEADER + "1,Z,Hla,4\n", "row 2: There is no “Z”. .* are: A, B"),
        ("item,judge,score\n1,Hla,4\n", "Add a “system” column"),
        ("item,system,judge,score,source\n1,A,Hla,4,ခ\n", "another source"),
        ("item,system,judge,score,mt\n1,A,Hla,4,b\n", "another translation"),
    ],
)
def test_ratings_of_other_text_do_not_attach_to_a_dataset(text, message, load, make_dataset):
    dataset = make_dataset(["က"], systems={"A": ["a"], "B": ["b"]})
    with pytest.raises(InputError, match=message):
        load(text, dataset=dataset)
    assert not Campaign.objects.exists()


def test_a_campaign_that_judges_rate_here_takes_no_imports(load, make_dataset):
    create_campaign(make_dataset(["က"], systems={"A": ["a"]}), "Imported")
    with pytest.raises(InputError, match="Choose another name"):
        load(FIRST)


def test_text_in_the_file_is_kept_with_zawgyi_converted(load):
    zawgyi = "ကၽြန္ေတာ္ ေက်ာင္းသား ျဖစ္ပါတယ္"
    text = f"item,judge,score,source,mt,reference\n1,Hla,4,{zawgyi},I study,I am a student\n"
    segment = load(text, target_language="en").campaign.dataset.segments.get()
    assert (segment.source, segment.original_source) == ("ကျွန်တော် ကျောင်းသား ဖြစ်ပါတယ်", zawgyi)
    assert (Translation.objects.get().text, segment.references.count()) == ("I study", 1)
    assert set(Job.objects.values_list("kind", flat=True)) == {"check", "score"}


@pytest.mark.parametrize(
    ("category", "severity", "weights", "penalty"),
    [
        ("Non-translation!", "Major", {}, 25),
        ("Fluency/Punctuation", "Minor", {}, 0.1),
        ("Source error", "Major", {}, 5),
        ("Source issue", "Major", {}, 0),
        ("Other", "Critical", {}, 10),
        ("Other", "Critical", {"critical": 25}, 25),
    ],
)
def test_imported_errors_get_googles_weights(category, severity, weights, penalty, load):
    campaign = load(MQM.format(category, severity), weights=weights).campaign
    assert [rating.value for rating in counted_ratings(campaign)] == [penalty]


def test_an_unknown_severity_is_not_silently_free(load):
    with pytest.raises(InputError, match="row 2: The severity “majr” has no weight"):
        load(MQM.format("Other", "Majr"))


def test_the_number_of_queries_does_not_grow_with_each_rating(load, django_assert_max_num_queries):
    text = HEADER + "".join(f"{n},A,j{n % 7},3\n" for n in range(390))
    with django_assert_max_num_queries(60):
        load(text)


def test_the_command_reports_bad_input_and_leaves_nothing_behind(cli, tmp_path):
    (tmp_path / "r.csv").write_text(FIRST)
    result = cli("import-ratings", tmp_path / "r.csv", "--campaign=C", "--scale=1-4", check=False)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "r.csv, row 4: The score 5 is outside the scale 1 to 4." in result.stderr
    assert not Project.objects.exists()


def upload(text, **fields):
    return {"file": SimpleUploadedFile("ratings.csv", text.encode()), "campaign": "C", **fields}


def test_the_page_reports_the_rows_kept_and_shows_mistakes_on_the_form(researcher, project):
    def send(text, **fields):
        url = reverse("dataset-upload", args=[project.id])
        preview = researcher.post(url, {"files": upload(text)["file"]}).url
        return researcher.post(preview, {"action": "import", **fields}, follow=True).text

    assert "row 4: The score 5" in send(FIRST, scale="1-4")
    page = send(FIRST + "3,A,Hla,\n")
    assert "Kept 3 of 4 rows" in page and "no score" in page


def test_the_api_accounts_for_every_row(api, project):
    url = reverse("api-ratings-import", args=[project.id])
    body = api.post(url, upload(FIRST + "3,A,Hla,\n"), format="multipart").json()
    assert (body["rows_read"], body["rows_kept"], body["ratings_added"]) == (4, 3, 3)
    assert body["left_out"] == [{"reason": "no score", "rows": [5]}]


def test_another_projects_dataset_cannot_be_named(api, researcher, project, make_dataset):
    theirs = make_dataset(["က"], systems={"A": ["a"]}, project=Project.objects.create(name="Other"))
    text = HEADER + "1,A,Hla,4\n"
    url = reverse("api-ratings-import", args=[project.id])
    assert api.post(url, upload(text, dataset=theirs.id), format="multipart").status_code == 400
    researcher.post(reverse("dataset-add", args=[theirs.id]), {"files": upload(text)["file"]})
    assert not Campaign.objects.exists()


def test_a_large_file_is_imported_by_a_job_that_removes_it(
    api, researcher, project, run_jobs, monkeypatch, upload_folder
):
    monkeypatch.setattr(uploads, "LARGE_WITH_RATINGS", 10)
    url = reverse("api-ratings-import", args=[project.id])
    assert api.post(url, upload(FIRST, scale="1-5"), format="multipart").status_code == 202
    assert api.post(url, upload(FIRST + "x,A,Hla,y\n"), format="multipart").status_code == 202
    run_jobs()
    page = researcher.get(reverse("dataset-upload", args=[project.id])).text
    assert "Kept 3 of 3 rows" in page and "row 5: The score “y” is not a number" in page
    # The refused file waits for its reading to be corrected on the page.
    assert (len(stored()), len(list(upload_folder.glob("*/*")))) == (3, 1)


def test_a_study_without_text_queues_no_scoring_job(load, researcher):
    campaign = load(FIRST).campaign
    load(FIRST + "3,C,Mya,1\n")
    for page in (f"/campaigns/{campaign.pk}/results/", f"/datasets/{campaign.dataset_id}/metrics/"):
        assert researcher.get(page).status_code == 200
    assert not Job.objects.filter(kind="score").exists()
