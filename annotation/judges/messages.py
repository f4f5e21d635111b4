"""The message that invites a judge. It leaves out the campaign's name, which may name systems."""

from django.utils import translation

from annotation.models import Judge
from corpora.text.languages import is_burmese


def language_for(judge: Judge) -> str:
    dataset = judge.campaign.dataset
    has_burmese = is_burmese(dataset.source_language) or is_burmese(dataset.target_language)
    return judge.language or ("my" if has_burmese else "en")


def invitation(judge: Judge, link: str) -> str:
    language = language_for(judge)
    with translation.override(language):
        words = translation.gettext(
            "Hello. Please help our study by rating some translations. Open this link in your "
            "phone’s browser, such as Chrome or Safari. You need no account, and can stop and "
            "come back at any time. The link is yours alone: do not share it."
        )
    # The link has a line of its own, so that a chat app takes no punctuation into it.
    return f"{words}\n{link}?lang={language}"
