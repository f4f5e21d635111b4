from collections.abc import Iterable
from typing import Any

from django import template
from django.conf import settings

from ground.web.sharing import earlier_address

register = template.Library()
register.filter(earlier_address)


@register.simple_tag
def sharing(judges: Iterable[Any]) -> dict[str, Any]:
    return {
        "address": settings.SHARED_URL,
        "privacy": settings.SHARING_PRIVACY,
        "to_tell": [
            judge.pseudonym
            for judge in judges
            if judge.token and not judge.user_id and earlier_address(judge.last_seen_at)
        ],
    }
