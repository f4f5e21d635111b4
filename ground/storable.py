"""JSON and files can carry a NUL or half of a character, but a database cannot."""

import re

UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def is_storable(text: str) -> bool:
    return not UNSTORABLE.search(text)


def made_storable(text: str) -> str:
    """Use this for a message or a preview, which may quote a file that was refused."""
    return text.replace("\0", "").encode(errors="replace").decode()
