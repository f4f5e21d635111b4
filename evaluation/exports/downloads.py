"""One way to any exported file, for commands, pages and the API alike."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from annotation.ratings import counted_answers
from evaluation.exports.data_card import write_test_set
from evaluation.exports.mqm_tsv import write_mqm
from evaluation.exports.mt_metrics_eval import write_mt_metrics_eval
from evaluation.exports.options import OF_RESULTS, check_options, check_table_options
from evaluation.exports.registry import Options, build_table, check_ready, wants_comments
from evaluation.tables.labels import Subject, campaigns_in, datasets_of
from ground.errors import InputError
from ground.tables.writers import FORMATS, format_named

OTHER_TOOLS = {"mqm": "MQM TSV", "mt-metrics-eval": "mt-metrics-eval"}
TEST_SET = "test-set"
TABLE_FORMATS = [*FORMATS, *OTHER_TOOLS, TEST_SET]


class Download(NamedTuple):
    name: str
    content_type: str
    chunks: Iterable[bytes]
    notes: Iterable[str] = ()


def file_name(subject: Subject, what: str, extension: str) -> str:
    return f"{slugify(subject.name)[:60] or 'daing'}-{slugify(what)[:80]}.{extension}"


def table_download(subject: Subject, table: str, format_name: str, options: Options) -> Download:
    if format_name == TEST_SET:
        return _test_set(subject, table, options)
    is_of_campaign = bool(campaigns_in(subject))
    unrated = (each for each in campaigns_in(subject) if not counted_answers(each).exists())
    notes = [f"The campaign “{campaign}” has no ratings yet." for campaign in unrated]
    if format_name in OTHER_TOOLS:
        narrowing = () if format_name == "mqm" else OF_RESULTS
        check_options(options, OTHER_TOOLS[format_name], narrowing)
        return _for_other_tool(subject, table, format_name, options)._replace(notes=notes)
    format = format_named(format_name)
    built = build_table(subject, table, options)
    check_table_options(options, table, is_of_campaign=is_of_campaign)
    built = replace(built, notes=[*notes, *built.notes])
    name = file_name(subject, table, format.extension)
    return Download(name, format.content_type, format.write(built), built.notes)


def _test_set(subject: Subject, table: str, options: Options) -> Download:
    check_options(options, "a test set", ())
    [dataset, *others] = datasets_of(subject)
    if table != "segments" or others:
        raise InputError("Only one dataset’s segments can be written as a test set.")
    return Download(file_name(dataset, TEST_SET, "zip"), "application/zip", write_test_set(dataset))


def _for_other_tool(subject: Subject, table: str, tool: str, options: Options) -> Download:
    if table != "ratings" or len(campaigns_in(subject)) != 1:
        raise InputError(f"Only one campaign’s ratings can be written for {OTHER_TOOLS[tool]}.")
    subject = campaigns_in(subject)[0]
    check_ready(subject)
    if tool == "mqm":
        content_type = "text/tab-separated-values; charset=utf-8"
        chunks = write_mqm(subject, with_comments=wants_comments(options))
        return Download(file_name(subject, tool, "tsv"), content_type, chunks)
    chunks = write_mt_metrics_eval(subject, options)
    return Download(file_name(subject, tool, "zip"), "application/zip", chunks)


def as_response(download: Download) -> StreamingHttpResponse:
    # The first chunk is made now, while a failure can still be answered with its message.
    chunks: Iterator[bytes] = iter(download.chunks)
    first = next(chunks, b"")
    disposition = content_disposition_header(True, download.name) or ""
    return StreamingHttpResponse(
        chain([first], chunks),
        content_type=download.content_type,
        headers={"Content-Disposition": disposition},
    )


def save(chunks: Iterable[bytes], path: Path) -> None:
    """A failure leaves no half-written file, and keeps an earlier one of that name."""
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as stream:
            stream.writelines(chunks)
        return
    path = path.resolve()
    if not os.access(path.parent, os.W_OK):
        raise InputError("Its folder does not exist, or cannot be written to.", file=str(path))
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".daing-") as folder:
        partial = Path(folder) / path.name
        with partial.open("wb") as file:
            file.writelines(chunks)
        partial.replace(path)
