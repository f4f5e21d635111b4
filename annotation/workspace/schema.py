"""The replies of the judge's API, for its schema, and its small requests."""

from typing import Any

from rest_framework import serializers as s

from annotation.kinds.spans import MarkedSpanSerializer
from annotation.workspace.messages import MAX_JUDGEMENTS, GivenJudgementSerializer

Shape = s.Serializer[Any]


def _texts(**options: Any) -> s.ListField:
    return s.ListField(child=s.CharField(allow_null=True), **options)


def _ranges(help_text: str) -> s.ListField:
    pair = s.ListField(child=s.IntegerField())
    return s.ListField(child=pair, required=False, help_text=help_text)


def _units() -> s.ListField:
    return _ranges("Where spans are marked: the start and end of each syllable or word.")


class ReceiptSerializer(Shape):
    key = s.UUIDField(allow_null=True)
    status = s.ChoiceField(["saved", "duplicate", "refused"])
    reason = s.ChoiceField(["invalid", "unknown-item", "closed", "rubric-changed"], required=False)
    detail = s.CharField(required=False)
    zawgyi = s.BooleanField(required=False, help_text="Typed text was converted to Unicode.")
    replaced_unseen = s.BooleanField(
        required=False, help_text="It replaced a different rating that it did not name."
    )
    current = GivenJudgementSerializer(required=False, help_text="What stands, if this does not.")


class ShownSlotSerializer(Shape):
    text = s.CharField(allow_blank=True)
    before = _texts()
    after = _texts()
    units = _units()
    differences = _ranges("The stretches that set it apart from the others on the screen.")
    prefilled = MarkedSpanSerializer(many=True, required=False, help_text="A program’s errors.")


class ScreenSerializer(Shape):
    key = s.UUIDField()
    ticket = s.CharField(help_text="It shows that this judge was given the item.")
    source = s.CharField(allow_blank=True)  # type: ignore[assignment]
    before = _texts()
    after = _texts()
    units = _units()
    slots = ShownSlotSerializer(many=True)
    columns = s.ListField(
        child=s.IntegerField(allow_null=True), required=False, help_text="Each column’s slot."
    )
    page = s.IntegerField(required=False, help_text="A passage’s screens share a page by this.")
    row = s.IntegerField(required=False, help_text="The order on the page.")
    writes = s.BooleanField(required=False, help_text="It asks only for a translation.")
    reasons = s.ListField(
        child=_texts(), required=False, help_text="Each fault of a draft, with any words at fault."
    )
    tags = s.ListField(child=s.CharField(), required=False, help_text="Its rater’s error tags.")
    comment = s.CharField(required=False, help_text="Its rater’s comment.")
    marked = s.ListField(
        child=s.DictField(), required=False, help_text="The roles that the judge marked before."
    )
    practice = s.DictField(required=False, help_text="Feedback to show after the answer.")


class HeldPassageSerializer(Shape):
    id = s.IntegerField(help_text="0 holds the practice items.")
    items = ScreenSerializer(many=True)


class CompletionSerializer(Shape):
    code = s.CharField(allow_blank=True)
    url = s.CharField(allow_blank=True)


class SyncReplySerializer(Shape):
    state = s.ChoiceField(["open", "paused", "closed", "consent", "settled", "completed"])
    completion = CompletionSerializer(required=False, help_text="Only once the work is done.")
    next_round = s.BooleanField(required=False, help_text="More work may follow. Ask again soon.")
    receipts = ReceiptSerializer(many=True)
    received = s.IntegerField(help_text="How many judgements the judge has sent from any device.")
    restored_at = s.IntegerField(help_text="If it changes, send earlier judgements again.")
    now = s.IntegerField(help_text="The server’s clock, in ms since 1970.")
    passages = HeldPassageSerializer(many=True)
    held = s.ListField(child=s.IntegerField(), help_text="Every passage with work left, in order.")
    spare = s.ListField(child=s.IntegerField(), help_text="Held passages that others could use.")
    has_more = s.BooleanField(required=False, help_text="Ask again for the other held passages.")
    last_correction = s.IntegerField(required=False, help_text="It rises when a text is corrected.")


class WorkDoneSerializer(Shape):
    rated = s.IntegerField()
    skipped = s.IntegerField()
    active_seconds = s.IntegerField()
    last_received_at = s.DateTimeField(allow_null=True)


class AskedQuestionSerializer(Shape):
    name = s.CharField()
    text = s.CharField()
    choices = s.DictField(child=s.CharField(), help_text="Each value, with its label.")


class OpeningAnswersSerializer(Shape):
    answers = s.DictField(child=s.CharField(), help_text="A value for each question, by its name.")


class BriefingSerializer(Shape):
    pseudonym = s.CharField()
    source = s.CharField()  # type: ignore[assignment]
    target = s.CharField()
    side_by_side = s.BooleanField()
    systems_per_screen = s.IntegerField()
    marks_differences = s.BooleanField()
    is_prefilled = s.BooleanField()
    criteria = s.ListField(child=s.DictField())
    rubric = s.CharField()
    instructions = s.CharField(allow_blank=True)
    consent_stamp = s.CharField(allow_blank=True)
    consent_text = s.CharField(allow_blank=True)
    content_warning = s.CharField(allow_blank=True)
    work_done = WorkDoneSerializer()
    questions = AskedQuestionSerializer(many=True, help_text="Those that are still unanswered.")


class HistoryOptionsSerializer(Shape):
    limit = s.IntegerField(default=50, min_value=1, max_value=MAX_JUDGEMENTS)


class PastAnswerSerializer(Shape):
    screen = ScreenSerializer()
    judgement = GivenJudgementSerializer()


class ShownReferenceSerializer(Shape):
    text = s.CharField()


class EnrolmentSerializer(Shape):
    token = s.CharField(max_length=64, help_text="From the open link.")
    visitor = s.CharField(
        min_length=16,
        max_length=64,
        required=False,
        help_text="A random secret. Sending it again returns the same judge.",
    )
    participant = s.CharField(max_length=100, required=False, help_text="If the study needs an id.")
    session = s.CharField(max_length=100, required=False, help_text="Prolific’s SESSION_ID.")


class EnrolledJudgeSerializer(Shape):
    pseudonym = s.CharField()
    token = s.CharField()
