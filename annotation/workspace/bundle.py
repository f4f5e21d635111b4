"""Joins the workspace's ES modules into one script, in the judge's language, without Node.

Fetched one by one, their headers and separate compression would take a quarter of what the first
screen may cost. The modules keep to `import { a, b } from "./x.js";` and to exporting declarations.
So that spaces can be dropped safely, they also end statements with semicolons, nest no template
literals, and write no space or quote in a regular expression.
"""

import json
import re
import zlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from django.utils import translation

from annotation.workspace.parts import PARTS, SCRIPTS

_IMPORT = re.compile(r'^import (\{[\w,\s]+\}) from "(.+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|function|async function) (\w+))", re.MULTILINE)
SAID = re.compile(r'(?<=\bsay\()\s*("(?:[^"\\]|\\.)*")')
_COMMENT_OR_INDENT = re.compile(r"^ *(?:(?://.*|/\*\*.*\*/)\n)?", re.MULTILINE)
_STRING_OR_SPARE_SPACE = re.compile(
    r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`)"""
    r"| // .*|\s+(?=[=,;:{}()\[\]?&|<>])|(?<=[=,;:{}()\[\]?&|<>])\s+"
)


class Bundle(NamedTuple):
    script: str
    version: str


@lru_cache(maxsize=64)
def workspace_bundle(language: str, optional: frozenset[str] = frozenset(PARTS)) -> Bundle:
    parts: dict[Path, str] = {}
    for path in [*(PARTS[name] for name in PARTS if name in optional), SCRIPTS / "main.js"]:
        _add(path.resolve(), parts)
    with translation.override(language):
        script = SAID.sub(_translated, _STRING_OR_SPARE_SPACE.sub(r"\1", "".join(parts.values())))
    return Bundle(script, f"{zlib.crc32(script.encode()):08x}")


def _translated(literal: re.Match[str]) -> str:
    return json.dumps(translation.gettext(json.loads(literal[1])), ensure_ascii=False)


def _add(path: Path, parts: dict[Path, str]) -> str:
    """Add the module after those that it imports, and return the name that holds its exports."""

    def imported(match: re.Match[str]) -> str:
        return f"const {match[1]} = {_add((path.parent / match[2]).resolve(), parts)};"

    name = f"${path.stem}"
    if path not in parts:
        source = _IMPORT.sub(imported, _COMMENT_OR_INDENT.sub("", path.read_text("utf-8")))
        body, exports = _EXPORT.sub("", source), ", ".join(_EXPORT.findall(source))
        parts[path] = f"const {name} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"
    return name
