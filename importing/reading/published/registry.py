"""Published test sets whose files say which languages they hold."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from corpora.formats.files import InputFile
from importing.reading.options import ReadOptions
from importing.reading.published import flores, mt_metrics_eval, wmt24pp, wmt_json
from importing.reading.records import ReadStudy


class TestSet(NamedTuple):
    label: str
    recognises: Callable[[InputFile], bool]
    read: Callable[[Sequence[InputFile], ReadOptions, ReadStudy], None]


TEST_SETS = {
    "flores": TestSet("FLORES+", flores.recognises, flores.read),
    "wmt-jsonl": TestSet("WMT JSON Lines, from 2025 on", wmt_json.recognises, wmt_json.read),
    "wmt24pp": TestSet("WMT24++", wmt24pp.recognises, wmt24pp.read),
    "mt-metrics-eval": TestSet(
        "A folder of mt-metrics-eval", mt_metrics_eval.recognises, mt_metrics_eval.read
    ),
}


def recognise_test_set(files: Sequence[InputFile]) -> str:
    """The key of the test set that one of the files belongs to, or nothing."""
    found = (name for name, known in TEST_SETS.items() if any(map(known.recognises, files)))
    return next(found, "")
