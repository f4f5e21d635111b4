from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from rest_framework.serializers import ValidationError, as_serializer_error

from annotation.judges import links
from annotation.limits import refuse_if_imported
from annotation.models import Campaign
from annotation.recruiting import settings
from annotation.recruiting.payments import RATES
from ground.accounts.models import Role
from ground.accounts.routes import form_page
from ground.errors import InputError
from ground.web.forms import errors_shown_on, posted
from ground.web.inputs import InputsForm

FIELDS = "participant_parameter work_limit completion_code completion_url varieties"


class LinesField(forms.CharField):
    """A list is typed with one entry on each line."""

    def __init__(self, label: str, help_text: str, *, required: bool = False) -> None:
        widget = forms.Textarea({"rows": 3})
        super().__init__(label=label, help_text=help_text, required=required, widget=widget)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class CheckedForm(InputsForm):
    """The serializer's own checks apply too, and their messages stand at their fields."""

    inputs: Any

    def clean(self) -> dict[str, Any]:
        if self.errors or self.cleaned_data.get("DELETE"):
            return self.cleaned_data
        given = {name: value for name, value in self.cleaned_data.items() if name != "DELETE"}
        try:
            return dict(self.inputs().run_validation(given))
        except ValidationError as error:
            for name, reasons in as_serializer_error(error).items():
                # The reasons against a list's entries are given by their places.
                [first, *_] = next(iter(reasons.values())) if isinstance(reasons, dict) else reasons
                self.add_error(name, str(first))
        except InputError as error:
            self.add_error(None, str(error))
        return self.cleaned_data


class RecruitingForm(CheckedForm):
    inputs = settings.RecruitingSerializer
    varieties = LinesField(
        "Varieties",
        "One on each line, such as literary and spoken. Leave it empty to give work to anyone.",
    )


class QuestionForm(CheckedForm):
    inputs = settings.QuestionSerializer
    choices = LinesField("Choices", "One on each line.", required=True)
    choices_my = LinesField("Choices in Burmese", "In the same order, or leave it empty.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(self.inputs, *args, only="name text text_my choices choices_my", **kwargs)


QuestionForms = forms.formset_factory(
    QuestionForm, can_delete=True, can_delete_extra=False, max_num=settings.MOST_QUESTIONS
)


@form_page("campaigns/{campaign_id}/judges/recruiting/", "campaign-recruiting", Role.EDITOR)
@never_cache
def recruiting(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    refuse_if_imported(campaign)
    form = RecruitingForm(RecruitingForm.inputs, posted(request), only=FIELDS, of=campaign)
    questions = QuestionForms(posted(request), initial=campaign.questions)
    if form.is_valid() and questions.is_valid():
        with errors_shown_on(form):
            seats = campaign.judges_per_item
            kept = [each for each in questions.cleaned_data if each and not each.get("DELETE")]
            settings.set_recruiting(campaign, questions=kept, **form.cleaned_data)
            raised = f" Each item now goes to {campaign.judges_per_item} judges."
            messages.success(request, "Saved." + raised * (campaign.judges_per_item != seats))
            return redirect("campaign-recruiting", campaign.id)
    campaign.refresh_from_db()
    context = {
        "campaign": campaign,
        "form": form,
        "questions": questions,
        "address": _address_for_platform(request, campaign),
        "reach": links.reach(request),
        "largest_passage": settings.largest_passage(campaign),
        "rates": RATES,
    }
    return render(request, "recruiting/recruiting.html", context)


def _address_for_platform(request: HttpRequest, campaign: Campaign) -> str | None:
    link, name = links.open_link(request, campaign), campaign.participant_parameter
    if not (link and name):
        return link
    if name != settings.PROLIFIC:
        return f"{link}?{name}="
    return f"{link}?" + "&".join(each + "={{%" + each + "%}}" for each in (name, links.SESSION))
