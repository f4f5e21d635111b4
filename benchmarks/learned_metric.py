"""The learned metric beside chrF on held-out TED talks, with `ref` as the reference."""

import os
from collections import defaultdict
from statistics import fmean

import django

from benchmarks.support import PUBLIC_DATA


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "daing.settings"
    django.setup()
    from annotation.kinds.mqm import DEFAULT_WEIGHTS, penalty
    from corpora.formats.files import InputFile
    from evaluation.metrics import learned
    from evaluation.metrics.base import Sample, Settings
    from evaluation.metrics.chrf import scorer
    from evaluation.metrics.features import FEATURES, Describer
    from importing.reading.formats.mqm import read_mqm
    from importing.reading.options import ReadOptions

    file = InputFile.from_path(PUBLIC_DATA / "mqm" / "mqm_ted_ende.tsv")
    ted = read_mqm(file, ReadOptions())
    penalties = defaultdict(list)
    for rating in ted.ratings:
        marks = rating.marks or ()
        total = sum(penalty(DEFAULT_WEIGHTS, mark.category, mark.severity) for mark in marks)
        penalties[rating.segment, rating.system].append(total)

    settings = Settings("de", source_language="en")
    describe, chrf = Describer(settings).describe, scorer(settings, word_order=0)
    documents = list(dict.fromkeys(segment.document for segment in ted.segments.values()))
    numbers = {key: number for number, key in enumerate(ted.segments)}
    examples = []
    for (key, system), own in penalties.items():
        if system != "ref":
            segment, translation = ted.segments[key], ted.translations[key, system]
            references = (ted.translations[key, "ref"],)
            examples.append(
                learned.RatedTranslation(
                    documents.index(segment.document),
                    numbers[key],
                    translation,
                    -fmean(own),
                    describe(Sample(translation, references, segment.source)),
                    chrf.segment(translation, references),
                )
            )
    training = learned.train(examples, least_gap=1)

    print(f"{len(examples)} translations, {training['pairs']} pairs, {len(documents)} documents")
    for statistic, estimates in training["results"].items():
        for name, found in estimates.items():
            interval = f"{found['low']:.3f} to {found['high']:.3f}"
            print(f"tau over {statistic:9}{name:11}{found['value']:6.3f}  ({interval})")
    print(learned.verdict(training))
    for label, weight in zip(FEATURES.values(), training["weights"], strict=True):
        print(f"{weight:7.3f}  {label}")


if __name__ == "__main__":
    main()
