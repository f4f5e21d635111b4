from typing import Any

from django.forms import RadioSelect
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from corpora.datasets import deleting, editing
from corpora.datasets.contents import counts_of, systems_of
from corpora.models import Dataset, System
from ground.accounts.endpoints import Given, Pager, operation, resource
from ground.accounts.models import Project
from ground.web.api import validated

VARIETY_HELP = "A register or regional variety, such as literary, spoken or pt-BR."


class DatasetSerializer(serializers.ModelSerializer[Dataset]):
    class Meta:
        model = Dataset
        read_only_fields = ("source_language", "target_language", "has_text", "created_at")
        fields: tuple[str, ...] = (
            *("id", "name", "origin", "licence", "seen_in_training", "is_model_written"),
            *read_only_fields,
        )
        extra_kwargs = {
            "origin": {
                "help_text": "Where the text comes from, and who translated the references.",
                "style": {"rows": 3},
            },
            "licence": {"help_text": "Such as CC BY 4.0."},
            "seen_in_training": {
                "label": "Could the systems have been trained on this text?",
                "help_text": "Public corpora such as ALT may be in a system's training data, "
                "which raises its scores.",
                "initial": Dataset.SeenInTraining.UNKNOWN,
                "style": {"widget": RadioSelect},
            },
            "is_model_written": {
                "label": "A language model wrote this text",
                "help_text": "Pages and exports then say so.",
            },
        }


class DatasetDetailSerializer(DatasetSerializer):
    counts = serializers.SerializerMethodField()

    class Meta(DatasetSerializer.Meta):
        fields = (*DatasetSerializer.Meta.fields, "counts")

    def get_counts(self, dataset: Dataset) -> dict[str, int]:
        return counts_of(dataset)


class SystemSerializer(serializers.ModelSerializer[System]):
    kind = serializers.CharField(read_only=True)
    translated = serializers.IntegerField(read_only=True)

    class Meta:
        model = System
        read_only_fields = ("provider", "model", "options", "created_at")
        fields = ("id", "name", "variety", "kind", "translated", *read_only_fields)
        extra_kwargs = {
            "name": {"help_text": "Judges never see it."},
            "variety": {
                "label": "Variety that it was asked for",
                "help_text": f"Optional. {VARIETY_HELP}",
            },
        }


class ReferenceSetSerializer(serializers.Serializer[Any]):
    label = serializers.CharField()  # type: ignore[assignment]
    variety = serializers.CharField(max_length=50, allow_blank=True)
    segments = serializers.IntegerField(read_only=True)


class DatasetList(APIView):
    """The importer, which is a layer above, adds the POST to this and to `SystemList`."""

    @operation(responses=DatasetSerializer(many=True))
    def get(self, project: Project, page: Pager) -> list[Dataset]:
        return page(project.datasets.filter(is_ready=True).order_by("pk"))


@resource("datasets/{dataset_id}/", "api-dataset")
class OneDataset(APIView):
    @operation(responses=DatasetDetailSerializer)
    def get(self, dataset: Dataset) -> Dataset:
        return dataset

    @operation(request=DatasetDetailSerializer, responses=DatasetDetailSerializer)
    def patch(self, request: Request, dataset: Dataset) -> Dataset:
        editing.update_dataset(dataset, **validated(DatasetDetailSerializer, request, partial=True))
        return dataset

    @operation(
        parameters=[OpenApiParameter("confirm", description="Its name, where it has ratings.")]
    )
    def delete(self, request: Request, dataset: Dataset) -> None:
        """Delete the dataset with its systems, campaigns and ratings."""
        deleting.delete_dataset(dataset, confirmation=request.query_params.get("confirm", ""))


class SystemList(APIView):
    @operation(responses=SystemSerializer(many=True))
    def get(self, dataset: Dataset, page: Pager) -> list[System]:
        return page(systems_of(dataset))


@resource("systems/{system_id}/", "api-system")
class OneSystem(APIView):
    @operation(responses=SystemSerializer)
    def get(self, system: System) -> System:
        return systems_of(system.dataset).get(pk=system.pk)

    @operation(request=SystemSerializer, responses=SystemSerializer)
    def patch(self, request: Request, system: System) -> System:
        editing.update_system(system, **validated(SystemSerializer, request, partial=True))
        return systems_of(system.dataset).get(pk=system.pk)

    @operation()
    def delete(self, system: System) -> None:
        deleting.delete_system(system)


@resource("datasets/{dataset_id}/reference-sets/", "api-reference-sets")
class ReferenceSets(APIView):
    @operation(responses=ReferenceSetSerializer(many=True))
    def get(self, dataset: Dataset) -> list[dict[str, Any]]:
        return editing.reference_sets(dataset)

    @operation(request=ReferenceSetSerializer, responses=ReferenceSetSerializer(many=True))
    def post(self, dataset: Dataset, given: Given) -> list[dict[str, Any]]:
        """Set the variety of the references with one label."""
        editing.set_varieties(dataset, {given["label"]: given["variety"]})
        return editing.reference_sets(dataset)
