"""The replay benchmark works in memory, so its figures hold only if the API does the same."""

import csv
import uuid

import numpy as np
import pytest
from rest_framework.test import APIClient

from benchmarks.budgets import designs
from benchmarks.budgets.rated_sets import RatedSet
from evaluation.metrics.likeness import likeness
from evaluation.stats.arrays import codes

SYSTEMS = ["GPT4-5shot", "Lan-BridgeMT", "NLLB_Greedy", "ONLINE-B", "ONLINE-W"]
BUDGET, SEED = 240, 7


def lines_of(path):
    return path.read_text("utf-8").splitlines()


@pytest.fixture
def wmt(public_data, make_dataset):
    """WMT23's English-German texts with their real scores, as a dataset and as arrays."""
    folder = public_data / "wmt23"
    scores = {name: [] for name in SYSTEMS}
    for name, score in map(str.split, lines_of(folder / "human-scores/en-de.da-sqm.seg.score")):
        scores.get(name, []).append(np.nan if score == "None" else round(float(score)))
    table = np.array(list(scores.values())).T
    sources = lines_of(folder / "sources/en-de.txt")
    kept = [n for n, row in enumerate(table) if sources.count(sources[n]) == 1 and row.min() >= 0]

    def column(path):
        return np.array(lines_of(folder / path))[kept].tolist()

    outputs = {name: column(f"system-outputs/en-de/{name}.txt") for name in SYSTEMS}
    documents = [line.split()[1] for line in column("documents/en-de.docs")]
    sources = column("sources/en-de.txt")
    rows = [list(row) for row in zip(*outputs.values(), strict=True)]
    texts = np.array([[row.index(text) for text in row] for row in rows])
    nothing = np.zeros(len(rows), int)
    data = RatedSet(
        "en-de",
        codes(np.array(documents)),
        nothing,
        np.take_along_axis(table[kept], texts, axis=1),
        texts,
        likeness(rows)[:, :, None],
        nothing,
        np.zeros(texts.shape, int),
    )
    dataset = make_dataset(
        sources, (), outputs, documents, source_language="en", target_language="de"
    )
    score_of = {
        (source, text): int(score)
        for source, row, own in zip(sources, rows, data.scores, strict=True)
        for text, score in zip(row, own, strict=True)
    }
    return dataset, data, score_of


def rate_through_the_api(api, dataset, score_of, aim):
    settings = {"name": aim, "preset": "da", "budget": BUDGET, "overlap": 0, "seed": SEED}
    campaign = api.post(f"/api/v1/datasets/{dataset.pk}/campaigns/", settings | {"aim": aim}).json()
    address = f"/api/v1/campaigns/{campaign['id']}"
    token = api.post(f"{address}/judges/", {}).json()["link"].split("/")[-2]
    judge = APIClient(headers={"Authorization": f"Judge {token}"})
    outbox, made = [], 0
    while True:
        message = {"judgements": outbox, "want": 100, "consent": True}
        passages = judge.post("/api/v1/judge/sync/", message).json()["passages"]
        outbox = [
            {
                "key": str(uuid.uuid4()),
                "item": item["key"],
                "answers": [
                    {"criterion": "score", "value": score_of[item["source"], slot["text"]]}
                    for slot in item["slots"]
                ],
            }
            for passage in passages
            for item in passage["items"]
        ]
        made += len(outbox)
        if not outbox:
            break
    table = api.get(f"{address}/tables/scores.csv").getvalue().decode("utf-8-sig")
    by_system = {row["system"]: row for row in csv.DictReader(table.splitlines())}
    return made, [float(by_system[name]["assisted_mean"]) for name in SYSTEMS]


@pytest.mark.parametrize("aim", ["order", "best"])
def test_the_api_spends_and_estimates_as_the_replay_does(api, wmt, run_jobs, aim):
    dataset, data, score_of = wmt
    run_jobs()
    made, means = rate_through_the_api(api, dataset, score_of, aim)
    if aim == "best":
        *_, (replay, _, _) = designs.rounds(data, BUDGET, SEED)
    else:
        replay = designs.budget(data, BUDGET, SEED)
    assert made == replay.ratings
    assert means == pytest.approx(replay.assisted_means(with_metrics=False), abs=0.01)
