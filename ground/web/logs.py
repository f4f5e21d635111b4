import logging
import re

SECRET_PATH = re.compile(r"/(j|join|link)/[^/\s]+")
# An open link's query may hold a participant's id.
_PRIVATE_QUERY = re.compile(r"(/join/[^?\s]+)\?\S+")


class SecretFreeFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return SECRET_PATH.sub(r"/\1/[secret]", _PRIVATE_QUERY.sub(r"\1", super().format(record)))
