from itertools import count
from uuid import uuid4

import pytest
from rest_framework.test import APIClient

from annotation.campaigns.creating import create_campaign
from annotation.judges.inviting import invite_judge

SCALES = [{"criterion": key, "value": 3} for key in ("adequacy", "fluency", "context")]


class Phone:
    """A judge who calls the API as the outbox does."""

    def __init__(self, judge):
        self.judge = judge
        self.client = APIClient(headers={"Authorization": f"Judge {judge.token}"})

    def post(self, body):
        return self.client.post("/api/v1/judge/sync/", body)

    def get(self, path):
        return self.client.get(f"/api/v1/judge/{path}")

    def sync(self, *judgements, **fields):
        response = self.post({"judgements": judgements, "consent": True, **fields})
        assert response.status_code == 200, response.content
        return response.json()

    def take(self, want=1, **fields):
        reply = self.sync(want=want, **fields)
        return [item for passage in reply["passages"] for item in passage["items"]]

    @staticmethod
    def judgement(item, answers=SCALES, **fields):
        shown = {"item": item["key"], "ticket": item.get("ticket")}
        return {"key": str(uuid4()), **shown, "answers": answers, **fields}

    def send(self, item, answers=SCALES, **fields):
        return self.sync(self.judgement(item, answers, **fields))["receipts"][0]

    def answer(self, items):
        receipts = self.sync(*map(self.judgement, items))["receipts"]
        assert {receipt["status"] for receipt in receipts} == {"saved"}

    def finish(self, want=1):
        done = []
        while items := self.take(want):
            self.answer(items)
            done += items
        return done


@pytest.fixture
def make_campaign(make_dataset):
    """By default each passage is one sentence, in three systems' versions."""
    numbers = count(1)

    def make(size=4, systems=("Secret-A", "Secret-B", "Secret-C"), dataset=None, **options):
        name = f"Hidden name {next(numbers)}"
        dataset = dataset or make_dataset(
            [f"ဝါကျ {n} ဖြစ်သည်။" for n in range(size)],
            [f"Reference {n}." for n in range(size)],
            {
                system: [f"This is sentence {n} in version {version}." for n in range(size)]
                for version, system in enumerate(systems)
            },
            name=name,
        )
        defaults = {"passage_length": 1, "judges_per_item": 1}
        return create_campaign(dataset, name, **defaults | options)

    return make


@pytest.fixture
def phone_for():
    return lambda campaign, **fields: Phone(invite_judge(campaign, **fields))
