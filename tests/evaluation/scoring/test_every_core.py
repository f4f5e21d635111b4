from corpora.changes import dataset_changed
from corpora.datasets import batches
from corpora.models import Translation
from evaluation.models import SegmentScore
from evaluation.unknown_words.reporting import UNKNOWN_WORDS
from ground import cores

SOURCES = [f"{number} people came to the market." for number in range(20, 29)]
REFERENCES = [f"လူ {number} ယောက် ဈေးကို လာတယ်။" for number in range(20, 29)]
SYSTEMS = {"good": REFERENCES, "poor": ["လူ ၂၁ ယောက် market သို့ လာသည်။"] * 9}


def test_helpers_give_the_scores_findings_and_unknown_words_of_one_process(
    make_dataset, run_jobs, monkeypatch, caplog
):
    def results(name):
        languages = {"source_language": "en", "target_language": "my"}
        dataset = make_dataset(SOURCES, REFERENCES, SYSTEMS, name=name, **languages)
        dataset_changed(dataset)
        run_jobs()
        place = "segment__key", "system__name"
        scores = SegmentScore.objects.filter(metric__dataset=dataset)
        return (
            set(scores.values_list(*place, "metric__key", "value", "fingerprint")),
            set(dataset.findings.values_list(*place, "name", "detail", "start", "end")),
            set(
                Translation.objects.filter(system__dataset=dataset).values_list(*place, "register")
            ),
            [(row.word, row.kind, row.count) for row in UNKNOWN_WORDS.get(dataset)],
        )

    alone = results("alone")
    monkeypatch.setenv("DAING_CORES", "2")
    monkeypatch.setattr(batches, "MOST_SEGMENTS", 2)
    monkeypatch.setattr(cores, "_helpers_would_pay", lambda *_: True)
    assert results("spread") == alone and all(alone)
    assert "helper" not in caplog.text
