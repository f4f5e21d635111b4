"""Google's MQM ratings of TED talks, which several benchmarks read."""

from collections import defaultdict
from statistics import fmean

from annotation.kinds.mqm import DEFAULT_WEIGHTS, penalty
from benchmarks.support import PUBLIC_DATA
from corpora.formats.files import InputFile
from importing.reading.corpus import ReadSegment
from importing.reading.formats.mqm import read_mqm
from importing.reading.options import ReadOptions


def read_ted() -> tuple[dict[str, ReadSegment], dict[tuple[str, str], float]]:
    """Returns the segments by their ids, and the mean penalty by segment and system."""
    ted = read_mqm(InputFile.from_path(PUBLIC_DATA / "mqm" / "mqm_ted_ende.tsv"), ReadOptions())
    penalties = defaultdict(list)
    for rating in ted.ratings:
        marks = rating.marks or ()
        total = sum(penalty(DEFAULT_WEIGHTS, mark.category, mark.severity) for mark in marks)
        penalties[rating.segment, rating.system].append(total)
    return ted.segments, {cell: fmean(own) for cell, own in penalties.items()}
