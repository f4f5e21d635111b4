"""Whatever changes, each kind of derived data gives what a fresh computation gives."""

import numpy as np
import pytest
from django.db.models import Model
from django.urls import reverse

from annotation.adjudication.disputes import reopen, settle
from annotation.campaigns.changing import change_settings
from annotation.campaigns.deleting import delete_campaign
from annotation.judges.erasing import erase_judge
from annotation.judges.inviting import invite_judge
from annotation.judges.managing import set_excluded
from annotation.models import Campaign
from annotation.rulings import Place
from annotation.workspace.scripted import record
from corpora.changes import dataset_changed
from corpora.collecting.systems import save_translation, start_collecting
from corpora.datasets.deleting import delete_dataset, delete_system
from corpora.datasets.editing import update_system
from corpora.models import Dataset, Reference
from evaluation.exports.registry import build_table
from evaluation.figures import picking
from evaluation.frames import answer_columns as answers
from evaluation.frames.scores import dataset_metrics
from evaluation.scoring.jobs import request_scoring
from evaluation.scoring.options import set_scoring_options
from ground.derived.models import KeptValue
from ground.derived.store import KINDS
from ground.jobs.queue import due_jobs
from tests.support.results import outputs, rated

TEXTS = [f"လူ {n} ယောက် လာတယ်။" for n in "၁၂၃"]


def readings():
    """The owners and arguments with which each kind is read."""
    dataset, campaigns = Dataset.objects.get(), list(Campaign.objects.order_by("id"))
    of_dataset, of_campaigns = [(dataset,)], [(campaign,) for campaign in campaigns]
    ids = [campaign.id for campaign in campaigns]
    return {
        **dict.fromkeys(
            ("layout", "findings", "registers", "sources-harm", "tag-choices"), of_dataset
        ),
        **dict.fromkeys(("search", "unknown-words", "dataset-frame", "likeness"), of_dataset),
        **dict.fromkeys(("answers", "campaign-frame", "contents"), of_campaigns),
        **dict.fromkeys(("quality", "disputes", "post-edits"), of_campaigns),
        "scores": [(dataset, metric) for metric in dataset_metrics(dataset) if metric.is_current],
        "metric-summaries": [(dataset, {}), (dataset, {"finding": "none"})],
        "across-word-candidates": of_dataset,
        "fingerprints": of_dataset,
        "across-frame": [(campaigns[0], ids)],
        "across-page": [(campaigns[0], ids, "project", "scores", {})],
        "across-figure": [(campaigns[0], sketch_of(campaigns[0]), "", ["svg"])],
        "figure": [(campaigns[0], sketch_of(campaigns[0]), "", ["svg"])],
    }


def sketch_of(campaign):
    criterion = campaign.criteria.get()
    return picking.scores(lambda name: build_table(campaign, name, {}), criterion, {})


def plain(value):
    """Something that compares by content. The order of a campaign's answers has no meaning."""
    if isinstance(value, answers.Answers):
        return sorted(map(repr, zip(*map(list, value.columns.values()), strict=True)))
    if isinstance(value, Model):
        return value.pk
    if isinstance(value, np.ndarray):
        return repr(value.tolist())
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items() if key not in ("_lock", "_results")}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return plain(vars(value)) if hasattr(value, "__dict__") else repr(value)


def read_all():
    return {
        name: [plain(KINDS[name].get(*arguments)) for arguments in calls]
        for name, calls in readings().items()
    }


@pytest.fixture
def campaigns(make_dataset, run_jobs, monkeypatch):
    monkeypatch.setattr(answers, "SECONDS_WORTH_KEEPING", 0)
    texts = outputs(3, "A", "B")
    tags = [{"domain": "news"}, {"domain": "news"}, {"domain": "chat"}]
    dataset = make_dataset(TEXTS, texts["A"], texts, tags=tags)
    dataset_changed(dataset)
    scored = rated(dataset, lambda judge, n, _: {"score": 30 * judge + n}, judges=2)
    edited = rated(dataset, lambda *_: {"edit": "New words."}, preset="post-edit", name="Edits")
    run_jobs()
    return scored, edited


def changes(scored, edited):
    """Each step makes one change, in the way that a page does, and yields its name."""
    dataset, item, judge = scored.dataset, scored.items.first(), scored.judges.earliest("id")
    place = Place(item.id, 0, scored.criteria.get().id)
    yield record(judge, item, {"score": 100}), "a change of mind"
    yield settle(scored, place, 5), "a ruling"
    yield settle(scored, place, 95), "another ruling"
    yield reopen(scored, place), "no ruling"
    yield set_excluded(judge, True), "an exclusion"
    yield invite_judge(scored), "a new judge"
    yield change_settings(scored, name="Renamed", judges_per_item=3), "new settings"
    yield erase_judge(judge, judge.pseudonym), "an erasure"
    yield record(edited.judges.get(), edited.items.first(), {"edit": "Other."}), "a post-edit"
    yield set_excluded(edited.judges.get(), True), "no post-edits"
    yield update_system(dataset.systems.get(name="A"), name="Z"), "a system's name"
    typed = start_collecting(dataset, "Typed")
    yield save_translation(typed, dataset.segments.first(), "9 ယောက် came"), "a translation"
    yield delete_system(typed), "a deleted system"
    Reference.objects.update(text="Some people came.")
    dataset.segments.update(tags={"domain": "law"}, source="လူများ လာသည်။")
    yield dataset_changed(dataset), "new references and sources"
    yield set_scoring_options(dataset, chrf_beta=3), "a metric's setting"
    yield delete_campaign(edited, edited.name), "a deleted campaign"


def test_every_kind_equals_a_fresh_computation_after_each_change(campaigns, run_jobs):
    reverse("projects")  # This registers every kind.
    seen = [read_all()]
    assert seen[0].keys() == KINDS.keys(), "A new kind needs a line in `readings`."
    for _, change in changes(*campaigns):
        for moment in ("before its jobs", "after its jobs"):
            seen.append(read_all())
            KeptValue.objects.exclude(kind__endswith="figure").delete()
            assert seen[-1] == read_all(), (change, moment)
            request_scoring(Dataset.objects.get())
            if not due_jobs():
                break
            run_jobs()
    unchanged = [name for name in KINDS if all(each[name] == seen[0][name] for each in seen)]
    assert not unchanged, "No change tests these."


@pytest.mark.parametrize("deleted", ["judge", "campaign", "dataset"])
def test_nothing_that_was_derived_outlives_an_erasure(campaigns, settings, tmp_path, deleted):
    settings.CACHE_DIR, campaign = tmp_path, campaigns[0]
    read_all()
    owner = "" if deleted == "dataset" else f"campaign:{campaign.pk}"
    tokens = set(KeptValue.objects.filter(owner__endswith=owner).values_list("token", flat=True))

    def copies():
        held = {token for kind in KINDS.values() for token in kind.held}
        return [t for t in tokens if t in held or list(tmp_path.glob(f"{t}*"))]

    assert len(copies()) > 5
    if deleted == "judge":
        erase_judge(campaign.judges.earliest("id"), "J01")
    elif deleted == "campaign":
        delete_campaign(campaign, campaign.name)
    else:
        delete_dataset(campaign.dataset, confirmation=campaign.dataset.name)
    assert not copies()
