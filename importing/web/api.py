"""The import endpoints. They differ only in what they expect, and share their fields."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpora.datasets import api as datasets
from corpora.datasets.editing import MAX_NAME
from corpora.formats import limits
from corpora.models import Dataset, Upload
from ground.accounts.access import signed_in_user
from ground.accounts.endpoints import Given, UploadView, endpoint, operation, resource
from ground.accounts.models import Project, Role
from ground.errors import InputError
from ground.jobs.api import JobSerializer
from ground.web.api import validated
from ground.web.inputs import Inputs
from importing.choices import LONGEST_METRIC, ChoicesSerializer
from importing.sentences import notes_of
from importing.web import uploads


class FilesSerializer(ChoicesSerializer):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), required=False
    )
    text = serializers.CharField(
        required=False, trim_whitespace=False, help_text="Lines or a table, in place of a file."
    )


class UploadChangeSerializer(ChoicesSerializer):
    name = serializers.CharField(max_length=MAX_NAME, help_text="The dataset to make or add to.")


class NewDatasetSerializer(FilesSerializer, UploadChangeSerializer):
    pass


class NewUploadSerializer(FilesSerializer):
    name = serializers.CharField(max_length=MAX_NAME, required=False, help_text="The dataset.")
    expects = serializers.ChoiceField(
        ["study", "texts", "ratings", "scores"],
        required=False,
        help_text="By default, texts if a `name` is given, and otherwise a study.",
    )


class NewSystemSerializer(FilesSerializer):
    name = serializers.CharField(required=False, max_length=limits.MAX_NAME_CHARACTERS)


class RatingsUploadSerializer(ChoicesSerializer):
    file = serializers.FileField()
    campaign = serializers.CharField(max_length=MAX_NAME, help_text="The campaign's name.")
    dataset = serializers.IntegerField(required=False, help_text="The id of the rated dataset.")


class ScoreImportSerializer(ChoicesSerializer):
    file = serializers.FileField()
    name = serializers.CharField(max_length=LONGEST_METRIC, required=False, allow_blank=True)
    lower_is_better = serializers.BooleanField(allow_null=True, default=None)
    uses_references = serializers.BooleanField(allow_null=True, default=None)


class UploadSerializer(serializers.ModelSerializer[Upload]):
    job = JobSerializer(allow_null=True, help_text="Set where the files are large.")
    dataset = serializers.IntegerField(
        source="imported_into_id",
        allow_null=True,
        help_text="Set once the import is done. `preview.summary.parts` lists all of a study's.",
    )

    class Meta:
        model = Upload
        fields = (
            *("id", "file_names", "dataset_name", "source_language", "target_language"),
            *("options", "preview", "job", "dataset"),
        )


class RowsLeftOutSerializer(Inputs):
    reason = serializers.CharField()
    rows = serializers.ListField(child=serializers.IntegerField())


class ImportedRatingsSerializer(Inputs):
    campaign = serializers.IntegerField(help_text="The first of `campaigns`.")
    campaigns = serializers.ListField(child=serializers.IntegerField())
    dataset = serializers.IntegerField()
    format = serializers.CharField()
    rows_read = serializers.IntegerField()
    rows_kept = serializers.IntegerField()
    ratings_added = serializers.IntegerField()
    left_out = RowsLeftOutSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())


class ImportedScoresSerializer(Inputs):
    id = serializers.IntegerField()
    metric = serializers.CharField()
    stored = serializers.IntegerField()
    notes = serializers.ListField(child=serializers.CharField())


IMPORT_RESPONSES = {201: UploadSerializer, 202: UploadSerializer}


def _receive(request: Request, project: Project, typed: dict[str, Any]) -> Upload:
    files = [typed.pop("file")] if "file" in typed else typed.pop("files", [])
    text = typed.pop("text", "")
    return uploads.receive(project, typed | {"by": signed_in_user(request).username}, files, text)


def _import_at_once(upload: Upload) -> Upload:
    try:
        uploads.start_import(upload)
    except InputError:
        uploads.discard(upload)
        raise
    return upload


def _import_response(upload: Upload) -> Response:
    return Response(UploadSerializer(upload).data, 201 if upload.imported_into_id else 202)


def _imported(request: Request, project: Project, typed: dict[str, Any]) -> Response:
    return _import_response(_import_at_once(_receive(request, project, typed)))


def _named(typed: dict[str, Any]) -> dict[str, Any]:
    return {"dataset" if key == "name" else key: value for key, value in typed.items()}


@endpoint("POST", "projects/{project_id}/studies/", "api-study-import")
@operation(request=FilesSerializer, responses=IMPORT_RESPONSES)
def import_study(request: Request, project: Project, given: Given) -> Response:
    """Import texts and ratings together. Each tab becomes a dataset and a campaign."""
    return _imported(request, project, given | {"expects": "study"})


@resource("projects/{project_id}/datasets/", "api-datasets")
class Datasets(datasets.DatasetList):
    @operation(request=NewDatasetSerializer, responses=IMPORT_RESPONSES)
    def post(self, request: Request, project: Project, given: Given) -> Response:
        """Import without a preview, adding to the dataset if it exists. 202 means a job runs."""
        return _imported(request, project, _named(given) | {"expects": "texts"})


@resource("datasets/{dataset_id}/systems/", "api-systems")
class Systems(datasets.SystemList):
    @operation(request=NewSystemSerializer, responses=IMPORT_RESPONSES)
    def post(self, request: Request, dataset: Dataset, given: Given) -> Response:
        """Add systems from files or text: a line for each segment, or a table."""
        given |= {"adds_system": True, "system_name": given.pop("name", "")}
        if given.get("text") and not given["system_name"]:
            raise InputError("Give the system a name.")
        given |= {"expects": "texts", "dataset": dataset.name}
        return _imported(request, dataset.project, given)


@endpoint("POST", "datasets/{dataset_id}/import/", "api-dataset-import")
@operation(request=FilesSerializer, responses=IMPORT_RESPONSES)
def add_to_dataset(request: Request, dataset: Dataset, given: Given) -> Response:
    """Add whatever the dataset lacks. With `replace`, also correct what differs."""
    given |= {"expects": "texts", "dataset": dataset.name}
    return _imported(request, dataset.project, given)


@endpoint("POST", "projects/{project_id}/ratings/", "api-ratings-import", UploadView)
@operation(RatingsUploadSerializer, {201: ImportedRatingsSerializer, 202: JobSerializer})
def import_ratings(request: Request, project: Project, given: Given) -> object:
    """Import ratings. A large file is answered with the job that imports it."""
    if (dataset_id := given.get("dataset")) is not None:
        if not (dataset := project.datasets.filter(id=dataset_id, is_ready=True).first()):
            raise InputError(f"This project has no dataset {dataset_id}.")
        given["dataset"] = dataset.name
    upload = _import_at_once(_receive(request, project, given | {"expects": "ratings"}))
    if not upload.imported_into_id:
        return Response(JobSerializer(upload.job).data, status=202)
    summary = upload.preview["summary"]
    parts = [part["ratings"] for part in summary["parts"] if part["ratings"]]
    return parts[0] | {
        **{key: sum(part[key] for part in parts) for key in ("rows_read", "rows_kept")},
        "ratings_added": sum(part["added"] for part in parts),
        "campaigns": [part["campaign"] for part in parts],
        "dataset": upload.imported_into_id,
        "left_out": summary["left_out"],
        "notes": notes_of(summary),
    }


@endpoint(
    "POST", "datasets/{dataset_id}/metrics/imported/", "api-dataset-score-imports", UploadView
)
@operation(request=ScoreImportSerializer, responses={201: ImportedScoresSerializer})
def import_scores(request: Request, dataset: Dataset, given: Given) -> object:
    """Import another tool's segment scores."""
    given |= {"expects": "scores", "dataset": dataset.name}
    given["metric"] = given.pop("name", "") or given.get("metric", "")
    if given["lower_is_better"] is False:
        given["higher_is_better"] = True
    if given.pop("uses_references") is False:
        given["without_references"] = True
    upload = _receive(request, dataset.project, given)
    try:
        uploads.finish(upload)
    finally:
        uploads.discard(upload)
    summary = upload.preview["summary"]
    metric = summary["parts"][0]["metrics"][0]
    return metric | {
        "metric": metric["key"],
        "stored": metric["scores"],
        "notes": notes_of(summary),
    }


@endpoint("POST", "projects/{project_id}/uploads/", "api-uploads")
@operation(request=NewUploadSerializer, responses={201: UploadSerializer})
def new_upload(request: Request, project: Project, given: Given) -> Upload:
    """Upload files for a preview. Nothing changes until they are imported."""
    given.setdefault("expects", "texts" if "name" in given else "study")
    upload = _receive(request, project, _named(given))
    uploads.start_preview(upload)
    return upload


@resource("uploads/{upload_id}/", "api-upload")
class OneUpload(APIView):
    @operation(responses=UploadSerializer, role=Role.EDITOR)
    def get(self, upload: Upload) -> Upload:
        return upload

    @operation(request=UploadChangeSerializer, responses=UploadSerializer)
    def patch(self, request: Request, upload: Upload) -> Upload:
        """Correct the guesses, answer a question or agree to `replace`, and get a new preview."""
        uploads.correct(upload, _named(validated(UploadChangeSerializer, request, partial=True)))
        uploads.start_preview(upload)
        return upload

    @operation()
    def delete(self, upload: Upload) -> None:
        uploads.discard(upload)


@endpoint("POST", "uploads/{upload_id}/import/", "api-upload-import")
@operation(responses=IMPORT_RESPONSES)
def import_upload(upload: Upload) -> Response:
    uploads.start_import(upload)
    return _import_response(upload)
