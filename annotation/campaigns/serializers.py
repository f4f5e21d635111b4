from typing import Any

from rest_framework import serializers

from annotation.campaigns.changing import CHOSEN_STATES
from annotation.drafts import Loop
from annotation.fields import setting, switch, text
from annotation.limits import LIMITS, MOST_PER_SCREEN
from annotation.models import Campaign
from annotation.rubrics.presets import DEFAULT_PRESET, PRESETS
from annotation.rubrics.translating import REGISTERS
from ground.jobs.api import JobSerializer
from ground.web.inputs import Inputs, row_id

SCREEN_FIELDS = ("systems_per_screen", "marks_differences", "passage_per_page", "prefill_from")


def _share(name: str, **about: Any) -> serializers.FloatField:
    return serializers.FloatField(min_value=0, max_value=LIMITS[name][1], required=False, **about)


class LoopSerializer(Inputs):
    register = serializers.ChoiceField(
        list(REGISTERS),
        help_text="Translators are asked for it, and literary and spoken Burmese are checked.",
        allow_blank=True,
        default="",
    )
    rounds = serializers.IntegerField(
        help_text="The most translations of one segment, the first included.",
        min_value=1,
        max_value=10,
        default=Loop().rounds,
    )
    pass_mark = serializers.IntegerField(
        help_text="A translation that is rated lower, out of 100, is sent back.",
        min_value=1,
        max_value=100,
        default=Loop().pass_mark,
    )
    corpus = row_id(
        help_text="The dataset from which the perplexity check learns. Without it, all of them.",
        allow_null=True,
        default=None,
    )


class OneOrSeveral(serializers.ListField):
    def to_internal_value(self, data: Any) -> list[Any]:
        return [*filter(None, super().to_internal_value([data] if isinstance(data, str) else data))]


class CampaignSerializer(serializers.ModelSerializer[Campaign]):
    class Meta:
        model = Campaign
        fields = read_only_fields = (
            *("id", "name", "project", "dataset", "protocol", "state", "systems"),
            *("budget", "aim", "overlap", "settled_at"),
            *("judges_per_item", "sample_size", "samples_documents", "sample_tag", "seed"),
            *("passage_length", "context_size", "control_share", "repeat_share"),
            *SCREEN_FIELDS,
            *("instructions", "consent_text", "content_warning", "burmese"),
            *("imported_from", "is_carried_on", "is_simulated", "created_at", "loop"),
        )


class CampaignTextsSerializer(Inputs):
    instructions = text(rows=3)
    consent_text = text(
        help_text="Judges agree to it before they start, and again if it changes. Empty asks "
        "nothing.",
        rows=5,
    )
    content_warning = text(rows=2)


class CampaignChangeSerializer(CampaignTextsSerializer):
    name = serializers.CharField(max_length=200, required=False)
    state = serializers.ChoiceField(CHOSEN_STATES, required=False)
    judges_per_item = setting(
        "judges_per_item", "Judges per item", "Raising it hands finished passages to more judges."
    )
    budget = setting(
        "budget",
        "Budget",
        "The most translations that judges rate in all. Raising it adds segments, and lowering it "
        "gives up the last ones.",
    )
    overlap = _share(
        "overlap",
        label="Overlap",
        help_text="The share of segments that a second judge also rates, from 0 to 1.",
    )
    burmese = CampaignTextsSerializer(required=False)


class CampaignSystemsSerializer(Inputs):
    budget = setting("budget", "Budget", "Raise it here, if the campaign has one, to make room.")
    systems = serializers.ListField(child=row_id(), max_length=200, required=False)
    reference_as_system = OneOrSeveral(
        child=serializers.CharField(max_length=200, allow_blank=True),
        help_text="The label of a reference that judges rate blind, or several.",
        max_length=50,
        required=False,
    )


class NewCampaignSerializer(CampaignSystemsSerializer, CampaignTextsSerializer):
    name = serializers.CharField(max_length=200)
    preset = serializers.ChoiceField(list(PRESETS), required=False, initial=DEFAULT_PRESET)
    error_tags = switch(
        "Offer one-tap error tags",
        "Word sense, number, pronoun, omission and twelve more. Not for rankings.",
    )
    fluency_first = switch("Ask for fluency before showing the source")
    budget = setting(
        "budget",
        "Budget",
        "The most translations that judges rate in all. It spreads single segments over the "
        "dataset, and has identical translations rated once.",
    )
    aim = serializers.ChoiceField(
        Campaign.Aim.choices,
        label="What you want to know",
        help_text="To find the best, work goes in rounds that drop systems. It needs a budget.",
        required=False,
        initial=Campaign.Aim.ORDER.value,
    )
    overlap = _share(
        "overlap",
        label="Overlap",
        help_text="The share of segments that a second judge also rates, from 0 to 1. With a "
        "budget and several judges it is 0.2, unless you say otherwise.",
        allow_null=True,
    )
    systems_per_screen = serializers.IntegerField(
        label="Translations on a screen",
        help_text="With several, judges read the source only once. Leave it empty for the "
        "protocol’s own number: 3 for cESA, 5 for a ranking and 1 for the rest.",
        min_value=1,
        max_value=MOST_PER_SCREEN,
        required=False,
        allow_null=True,
    )
    marks_differences = switch(
        "Mark where the translations differ", "By word, and by syllable in Burmese."
    )
    passage_per_page = switch(
        "Rate a passage as one page", "On a laptop. A phone shows one segment at a time."
    )
    prefill_from = text(
        "Prefill errors from",
        "For ESA, cESA and MQM: the checks, or a metric that names errors, such as a model’s MQM "
        "or xCOMET. Judges keep, change or remove them, and results are labelled model-assisted.",
        longest=100,
        metavar="checks|METRIC",
    )
    judges_per_item = setting(
        "judges_per_item", "Judges per item", "Agreement needs two or more. To rate alone, use 1."
    )
    sample_size = setting(
        "sample_size",
        "Segments to sample",
        "Leave it empty for all. Only segments that every chosen system translated are used.",
    )
    samples_documents = switch("Sample whole documents")
    sample_tag = text("Only segments with this tag", "Such as domain:news.", longest=500)
    seed = setting("seed", "Seed", "The same seed gives the same sample.")
    like = row_id(required=False, help_text="A campaign whose segments it takes.")
    passage_length = setting(
        "passage_length", "Segments in a passage", "One judge rates every system on a passage."
    )
    context_size = setting("context_size", "Neighbouring sentences on each side")
    control_share = _share("control_share", help_text="Damaged copies that test the judges.")
    repeat_share = _share("repeat_share", help_text="Screens that are shown twice.")
    loop = LoopSerializer(required=False, help_text="Only for the preset `translate`.")
    burmese = CampaignTextsSerializer(required=False)


class CampaignSegmentsSerializer(Inputs):
    sample_size = setting(
        "sample_size",
        "Segments in all",
        "The sample grows with the same seed. Leave it empty to add every segment.",
    )


class CloneSerializer(Inputs):
    name = serializers.CharField(label="Name of the copy", max_length=200)


class AddedWorkSerializer(Inputs):
    message = serializers.CharField()
    job = JobSerializer(allow_null=True)


class CampaignProgressSerializer(Inputs):
    wanted = serializers.IntegerField(help_text="Each screen, once for each of its judges.")
    answered = serializers.IntegerField()
    in_hand = serializers.IntegerField()
    skipped = serializers.IntegerField()
    awaiting_another = serializers.IntegerField(help_text="Skipped screens on offer to others.")
    extra = serializers.IntegerField()
    answered_by = serializers.DictField(child=serializers.IntegerField(), help_text="By judge id.")
    segments = serializers.IntegerField()
    items = serializers.IntegerField()
    controls = serializers.IntegerField()
    repeats = serializers.IntegerField()
    unanimous = serializers.IntegerField()
    prefilled = serializers.IntegerField()
    segments_by_system = serializers.DictField(child=serializers.IntegerField())


class PresetSerializer(Inputs):
    key = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()


class PracticeItemSerializer(Inputs):
    id = serializers.IntegerField(read_only=True)
    segment_key = serializers.CharField(max_length=500)
    translations = serializers.ListField(child=serializers.CharField(allow_blank=True))
    expected = serializers.DictField(
        child=serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2),
        required=False,
        help_text="The lowest and highest fair score, by criterion key.",
    )
    text_my = text("Explanation in Burmese", rows=3, lang="my")
    text = text("Explanation", "Shown after the judge has answered.", rows=3)
