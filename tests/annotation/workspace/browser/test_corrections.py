"""A researcher corrects text in one browser while a judge works in another."""

from django.urls import reverse

from annotation.corrections.carrying_on import start_tagging_pass
from annotation.judges.inviting import invite_judge
from annotation.workspace.scripted import claim_items, rate_all, record

TYPO, MENDED = "She bougth a horse.", "She bought a horse."


def test_a_typo_is_corrected_in_a_rated_translation_while_a_judge_is_offline(
    make_dataset, make_campaign, workspace_for, researcher_page, exported
):
    dataset = make_dataset(["မြင်း ဝယ်တယ်။"], systems={"A": [TYPO]})
    campaign = make_campaign(dataset=dataset, preset="da", judges_per_item=2)
    rate_all(invite_judge(campaign), lambda item: {"score": 30})
    workspace = workspace_for(campaign).start()
    workspace.wait_until_ready_for_offline()

    workspace.page.context.set_offline(True)
    assert workspace.translation() == TYPO
    workspace.rate(score=40)
    page = researcher_page()
    page.goto(reverse("dataset-browse", args=[dataset.pk]))
    page.get_by_role("link", name="Edit the translation by A").click()
    page.get_by_label("Translation by A").fill(MENDED)
    page.get_by_role("button", name="Save, and stop counting 1 rating").click()
    page.get_by_text("no longer counted: 1 rating").wait_for()
    assert len(exported(campaign, "withdrawn")) == 1

    workspace.page.context.set_offline(False)
    workspace.page.locator(".target > .sentence", has_text=MENDED).wait_for()
    workspace.rate(score=90)
    workspace.wait_until_sent()
    for table, rows in (("withdrawn", [(TYPO, "30"), (TYPO, "40")]), ("ratings", [(MENDED, "90")])):
        assert [(row["translation"], row["score"]) for row in exported(campaign, table)] == rows


def test_a_phone_that_is_online_drops_the_typo_that_it_had_fetched_ahead(
    make_dataset, make_campaign, workspace_for, api
):
    dataset = make_dataset(list("123"), systems={"A": ["One.", "Two.", TYPO]}, documents=["d"] * 3)
    workspace = workspace_for(make_campaign(dataset=dataset, preset="da", passage_length=3)).start()
    workspace.wait_until_ready_for_offline()
    wanted = {"about": "translation", "system": dataset.systems.get().pk, "value": MENDED}
    api.post(reverse("api-segment-corrections", args=[dataset.segments.get(key="3").pk]), wanted)
    for _ in range(2):
        workspace.rate(score=50)
        workspace.wait_until_sent()
    assert workspace.translation() == MENDED


def test_a_pass_for_error_tags_asks_for_nothing_else(make_campaign, workspace_for, exported):
    tagging = start_tagging_pass(make_campaign(1, preset="da"))
    workspace = workspace_for(tagging).start()
    workspace.rate(errors="number")
    workspace.wait_until_sent()
    assert [row["error_tags"] for row in exported(tagging, "ratings")] == ['{"errors": ["number"]}']


def test_a_distressing_skip_that_arrives_after_its_source_was_corrected_still_holds(
    make_dataset, make_campaign, workspace_for, api
):
    dataset = make_dataset(["1"], systems={"A": ["One."]})
    workspace = workspace_for(campaign := make_campaign(dataset=dataset, preset="da"))
    [item] = claim_items(workspace.judge)
    wanted = {"about": "source", "value": "2"}
    api.post(reverse("api-segment-corrections", args=[dataset.segments.get().pk]), wanted)
    record(workspace.judge, item, {}, skip_reason="distressing")
    workspace.open().page.click("#start")
    workspace.page.wait_for_selector("#rest[data-reason=finished]")
    workspace.wait_until_sent()
    assert campaign.items.get(passage__isnull=False).judgements.get().skip_reason == "distressing"
