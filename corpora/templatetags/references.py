from django import template
from django.utils.html import format_html

from corpora.datasets.post_edits import favour_note
from corpora.models import Dataset

register = template.Library()


@register.simple_tag
def favour_notice(dataset: Dataset) -> str:
    note = favour_note(dataset)
    return note and format_html('<p class="notice warning">{}</p>', note)
