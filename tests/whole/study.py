"""A study with one of everything that a URL can name, and markup in all of its text."""

import random
from dataclasses import dataclass

from django.core.files.base import ContentFile
from django.urls import get_resolver, reverse

from annotation.campaigns.creating import create_campaign
from annotation.campaigns.practice import add_practice_item
from annotation.corrections.texts import correct
from annotation.judges.inviting import invite_judge, set_open_link
from annotation.models import Answer, Draft, Judge, Judgement
from annotation.workspace.scripted import rate_all
from corpora.changes import dataset_changed
from corpora.corrections import Change
from corpora.fetching.accounts import save_account
from corpora.fetching.plans import plan_fetch
from corpora.fetching.starting import start_fetch
from corpora.findings.reviewing import add_review
from corpora.models import Reference, System
from ground.accounts.links import invitation_link
from ground.accounts.tokens import create_api_token
from ground.jobs.queue import cancel, enqueue
from ground.jobs.workers import run_due_jobs
from importing.web.uploads import receive, start_preview

MARKUP = "\"'><x-canary>"
SERVICE_KEY = "a-secret-service-key"
JUDGE_LABEL = "Daw Hidden"


def every_route(patterns=None):
    for pattern in patterns or get_resolver().url_patterns:
        if hasattr(pattern, "url_patterns"):
            yield from every_route(pattern.url_patterns)
        else:
            yield pattern


@dataclass
class Study:
    ids: dict
    judge: Judge
    other_judge: Judge

    def url(self, route):
        ids = {**self.ids, **self.ids.get(route.name, {})}
        return reverse(route.name, kwargs={name: ids[name] for name in route.pattern.converters})


def build_study(project, owner, make_dataset, size=6):
    project.name = project.description = f"Project {MARKUP}"
    project.save()
    dataset = _dataset(make_dataset, size)
    campaign = create_campaign(
        dataset,
        f"Campaign {size} {MARKUP}",
        judges_per_item=2,
        error_tags=True,
        instructions=MARKUP,
        consent_text=MARKUP,
        content_warning=MARKUP,
    )
    campaign.criteria.filter(key="fluency").update(name=MARKUP, guidance=MARKUP)
    practice = add_practice_item(campaign, "1", [MARKUP], text=MARKUP)
    set_open_link(campaign, 50)
    judges = [invite_judge(campaign, f"{JUDGE_LABEL} {MARKUP}") for _ in range(size // 3)]
    chance = random.Random(1)

    def answer(item):
        scores = {key: chance.randint(1, 5) for key in ("adequacy", "fluency", "context")}
        return {**scores, "errors": ["number"]}

    for judge in judges:
        rate_all(judge, answer, active_ms=9000, limit=19)
    Judgement.objects.update(comment=MARKUP, reports_reference=True)
    campaign.judges.update(may_audit=True)
    other_judge = invite_judge(create_campaign(dataset, f"Other {size}", sample_size=1))

    first, last = dataset.segments.earliest("pk"), dataset.segments.latest("pk")
    correct(dataset, [Change(last.pk, "source", f"{last.source} ၁", note=MARKUP)], by=MARKUP)
    correct(dataset, [Change(first.pk, "tag", MARKUP, name="new", note=MARKUP)], by=MARKUP)
    rating = Answer.objects.filter(judgement__item__segment=first).earliest("pk")

    collected = System.objects.create(dataset=dataset, name="By hand", kind="collected")
    save_account(project, "google", key=SERVICE_KEY)
    cancel(start_fetch(plan := plan_fetch(dataset, "google", {}, f"Fetched {MARKUP}")))
    file = ContentFile(f"source,{MARKUP[2:]}\nမင်္ဂလာပါ {MARKUP},hi\n".encode(), f"{MARKUP}.csv")
    typed = {"dataset": MARKUP, "source_language": "my", "target_language": "en"}
    start_preview(upload := receive(project, typed, [file]))
    invitation = invitation_link(project, "viewer", MARKUP)
    loop = create_campaign(dataset, f"Loop {size} {MARKUP}", preset="translate")
    rate_all(invite_judge(loop), lambda item: {"translation": f"She bought 1 horse. {MARKUP}"})
    dataset_changed(dataset)
    run_due_jobs()
    cancel(job := enqueue("check", project, title=MARKUP, about=dataset))

    tagged = first.translations.earliest("pk").system_id
    ids = {
        "project_id": project.pk,
        "member_id": project.memberships.latest("pk").pk,
        "invitation_id": project.invitations.latest("pk").pk,
        "token_id": create_api_token(owner, MARKUP)[0].pk,
        "job_id": job.pk,
        "upload_id": upload.pk,
        "dataset_id": dataset.pk,
        "segment_id": first.pk,
        "answer_id": rating.pk,
        "draft_id": Draft.objects.latest("pk").pk,
        "review_id": add_review(first, "tag", MARKUP, system=tagged, note=MARKUP, by=MARKUP).pk,
        "reference_id": Reference.objects.filter(segment__dataset=dataset).earliest("pk").pk,
        "system_id": collected.pk,
        "metric_id": dataset.metrics.get(key="chrf").pk,
        "campaign_id": campaign.pk,
        "criterion_id": campaign.criteria.get(key="fluency").pk,
        "item_id": practice.pk,
        "item_key": judges[0].judgements.filter(item__kind="regular").first().item.key,
        "judge_id": judges[0].pk,
        "token": judges[0].token,
        "provider": "google",
        "extension": "csv",
        "format": "csv",
        "table": "segments",
        "figure": "scores",
        "link": {"token": invitation.split("/")[2]},
        **{
            name: {"campaign_id": loop.pk}
            for name in ("campaign-test-set", "campaign-draft", "api-drafts")
        },
        "api-draft-acceptance": {"campaign_id": loop.pk},
        "judge-join": {"token": campaign.join_token},
        **{name: {"format": "svg"} for name in ("campaign-figure", "api-campaign-figure")},
        **{name: {"format": "svg"} for name in ("study-figure", "api-study-figure")},
        **{name: {"table": "ratings"} for name in ("campaign-export", "api-campaign-table")},
        **{
            name: {"system_id": plan.system.pk}
            for name in ("system-fetch", "api-system-fetch", "api-failures")
        },
    }
    return Study(ids, judges[0], other_judge)


def _dataset(make_dataset, size):
    numbers = range(size)
    return make_dataset(
        [f"မြင်း {n + 20} ကောင် ဝယ်ခဲ့သည်။ {MARKUP}" for n in numbers],
        [f"She bought {n + 7} horses. {MARKUP}" for n in numbers],
        {
            f"{name} {MARKUP}": [f"{name} bought မြင်း {n} {MARKUP}" for n in numbers]
            for name in ("He", "They", "We")
        },
        documents=[f"{n // 2} {MARKUP}" for n in numbers],
        tags=[{MARKUP: MARKUP, "domain": ("news", "social")[n % 2]} for n in numbers],
        name=f"Dataset {size} {MARKUP}",
        origin=MARKUP,
        licence=MARKUP,
    )
