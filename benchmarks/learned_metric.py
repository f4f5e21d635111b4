"""The learned metric beside chrF on held-out TED talks, with `ref` as the reference."""

import os

import django


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "daing.settings"
    django.setup()
    from benchmarks.ted import read_ted
    from evaluation.metrics import learned
    from evaluation.metrics.base import Sample, Settings
    from evaluation.metrics.chrf import scorer
    from evaluation.metrics.features import FEATURES, Describer

    segments, penalties = read_ted()
    settings = Settings("de", source_language="en")
    describe, chrf = Describer(settings).describe, scorer(settings, word_order=0)
    documents = list(dict.fromkeys(segment.document for segment in segments.values()))
    numbers = {key: number for number, key in enumerate(segments)}
    examples = []
    for (key, system), penalty in penalties.items():
        if system != "ref":
            segment = segments[key]
            translation, references = segment.translations[system], (segment.translations["ref"],)
            examples.append(
                learned.RatedTranslation(
                    documents.index(segment.document),
                    numbers[key],
                    translation,
                    -penalty,
                    describe([Sample(translation, references, segment.source)])[0],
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
